//! The wording as sources of examples for the backbone.

use std::path::Path;

use anyhow::Result;
use billet::language::grammar::Task;
use billet::language::primitives::{Code, Primitives};
use billet::language::prompt;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{EDIT, FOLDER, Sample, Wording, held_out};
use crate::backbone::{Example, Rng, Source, Split};
use crate::{Invocation, captions};

/// Parts that edits are shown with. A feature edit reads the same whatever the part, so any will do.
const PARTS: usize = 3000;
const LARGE_PART_SHARE: f64 = 0.8;

struct Requests {
    task: Task,
    wording: Wording,
    held_out: Vec<Sample>,
    parts: Vec<Vec<Vec<Code>>>,
}

/// New parts made of features.
pub fn sized(_: &Invocation) -> Result<Box<dyn Source>> {
    open(Task::Text, Vec::new())
}

/// Edits of features and sizes.
pub fn changed(invocation: &Invocation) -> Result<Box<dyn Source>> {
    let (runtime, bundle) = invocation.exported()?;
    let (primitives, mut rng) = (Primitives::load(&runtime, &bundle)?, Rng::seed_from_u64(0));
    open(EDIT, (0..PARTS).filter_map(|_| captions::random_codes(&primitives, &mut rng)).collect())
}

fn open(task: Task, parts: Vec<Vec<Vec<Code>>>) -> Result<Box<dyn Source>> {
    let folder = Path::new(FOLDER);
    let held_out = held_out(folder, task, &mut Rng::seed_from_u64(0))?;
    Ok(Box::new(Requests { task, wording: Wording::read(folder)?, held_out, parts }))
}

impl Source for Requests {
    fn draw(&self, rng: &mut Rng, split: Split) -> Option<Example> {
        let sample = match split {
            Split::Training => self.wording.draw(self.task, rng).ok()?,
            Split::HeldOut => self.held_out.choose(rng)?.clone(),
        };
        let part = self.parts.choose(rng).filter(|_| !rng.random_bool(LARGE_PART_SHARE));
        let prompt = match self.task {
            Task::Text => prompt::for_text(&sample.request),
            Task::Edit { .. } => prompt::for_edit(part.map(Vec::as_slice), &sample.request),
        };
        Some(Example { prompt, answer: sample.program.tokens() })
    }
}
