//! The backbone's four sources of described examples.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use anyhow::Result;
use billet::Part;
use billet::language::primitives::frame::stock;
use billet::language::primitives::{Change, Code, Frame, MAX_CODES, Pair, Primitives};
use billet::language::program::{Instruction, Program};
use billet::language::vocabulary::{END, Token, Word};
use billet::language::{prompt, quantity};
use billet::part::{Loop, Step};
use glam::{DMat3, DVec3};
use rand::RngExt;

use super::describe::{Voice, caption, vary};
use super::design::Design;
use super::edits::edit;
use super::files;
use super::material::{Material, Real, generated};
use crate::Invocation;
use crate::backbone::{Example, Rng, Source, Split};
use crate::dice::Dice;

/// The longest answer that is taught. Longer ones are slow to write and seldom right.
const ANSWER_CODES: usize = 96;

struct Shared {
    material: Material,
    primitives: Primitives,
    /// CAD-Editor's training pairs, if the user has them.
    edit_pairs: Vec<files::EditPair>,
}

struct Drawn(Arc<Shared>, fn(&Shared, &mut Dice, Split) -> Option<Example>);

impl Source for Drawn {
    fn draw(&self, rng: &mut Rng, split: Split) -> Option<Example> {
        self.1(&self.0, &mut Dice::new(rng.random()), split)
    }
}

/// Loads what the sources share, unless one that is still open has.
fn shared(invocation: &Invocation) -> Result<Arc<Shared>> {
    static OPEN: Mutex<Weak<Shared>> = Mutex::new(Weak::new());
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(shared) = open.upgrade() {
        return Ok(shared);
    }
    let ((runtime, bundle), folder) = (invocation.exported()?, invocation.data_folder()?);
    let primitives = Primitives::load(&runtime, &bundle)?;
    let shared = Arc::new(Shared {
        material: Material::load(folder)?,
        primitives,
        edit_pairs: files::edit_pairs(folder, "train")?,
    });
    *open = Arc::downgrade(&shared);
    Ok(shared)
}

/// Generated and real parts, with captions written from their geometry.
pub fn described(invocation: &Invocation) -> Result<Box<dyn Source>> {
    Ok(Box::new(Drawn(shared(invocation)?, |shared, dice, split| {
        let design = shared.design(dice, split, 0.3)?;
        let voice = if dice.chance(if design.likeness.is_some() { 0.75 } else { 0.3 }) {
            Voice::Brief
        } else {
            Voice::Annotator
        };
        shared.text(&caption(dice, &design, voice), &design)
    })))
}

/// Captions that people wrote, with their own parts.
pub fn captioned(invocation: &Invocation) -> Result<Box<dyn Source>> {
    Ok(Box::new(Drawn(shared(invocation)?, |shared, dice, split| {
        let Real { design, caption } = dice.any(shared.real(split))?;
        match split {
            Split::Training => shared.text(&vary(dice, caption.as_ref()?), &varied(dice, design.clone())),
            Split::HeldOut => shared.text(caption.as_ref()?, design),
        }
    })))
}

/// Captions that people wrote, with the parts that were sketched for them.
pub fn sketched(invocation: &Invocation) -> Result<Box<dyn Source>> {
    Ok(Box::new(Drawn(shared(invocation)?, |shared, dice, split| {
        let all = &shared.material.sketched;
        let (held_out, training) = all.split_at(all.len() / 100);
        let Real { design, caption } = dice.any(if split == Split::Training { training } else { held_out })?;
        shared.text(&vary(dice, caption.as_ref()?), &varied(dice, design.clone()))
    })))
}

/// Described edits of generated and real parts.
pub fn redrawn(invocation: &Invocation) -> Result<Box<dyn Source>> {
    Ok(Box::new(Drawn(shared(invocation)?, |shared, dice, split| {
        if split == Split::Training && !shared.edit_pairs.is_empty() && dice.chance(0.5) {
            let pair = dice.any(&shared.edit_pairs)?;
            let [before, after] = [&pair.original_sequence, &pair.edited_sequence].map(|text| files::part_of(text));
            let before = before?;
            return shared.edit(&pair.instruction, &before, &differences(&before, &after?));
        }
        let design = shared.design(dice, split, 0.3)?;
        let design = if dice.chance(0.4) { design.with_holes_cut() } else { design };
        let edit = (0..3).find_map(|_| edit(dice, &design, split))?;
        if edit.needs_drawing && dice.chance(0.12) {
            // A part too large to show: a bare `redraw` tells the engine why the edit cannot be made.
            let prompt = prompt::for_edit(None, &quantity::lex(&edit.instruction).ok()?);
            return Some(Example { prompt, answer: vec![Word::Redraw.token(), END] });
        }
        let (changes, request) = (edit.changes(&design.part)?, quantity::lex(&edit.instruction).ok()?);
        let Some(program) = edit.guesses.confirmed(&request, &design.part, &edit.part()) else {
            return shared.edit(&edit.instruction, &design.part, &changes);
        };
        let prompt = prompt::for_edit(Some(&shared.primitives.encode(&design.part).ok()??), &request);
        Some(Example { prompt, answer: program.tokens() })
    })))
}

/// The codes of a random part, for the prompts of edits that do not depend on it.
pub fn random_codes(primitives: &Primitives, rng: &mut Rng) -> Option<Vec<Vec<Code>>> {
    let design = generated(rng.random());
    primitives.encode(&if rng.random_bool(0.6) { design.with_holes_cut() } else { design }.part).ok()?
}

/// The changes from one part to another whose steps are not matched up.
pub fn differences(before: &Part, after: &Part) -> Vec<Change<Pair>> {
    let frame = Frame::around(before);
    let (old, mut new) = (frame.draw(before), frame.draw(after).into_iter().peekable());
    let mut changes = Vec::new();
    for (index, pair) in old.iter().enumerate() {
        match new.next_if(|next| next == pair || !old[index + 1..].contains(next)) {
            Some(next) if next == *pair => {}
            Some(next) => changes.push(Change::Redraw(index, next)),
            None => changes.push(Change::Drop(index)),
        }
    }
    changes.extend(new.map(Change::Shape));
    changes
}

/// In other proportions, which no caption pins down. Without this, captions are learnt by heart.
fn varied(dice: &mut Dice, design: Design) -> Design {
    let (plane, [low, high]) = (design.part.steps[0].plane, stock(&design.part));
    let size = plane.direction_to_local(high - low).abs();
    let has_arcs = |step: &Step| step.loops().flat_map(Loop::edges).any(|edge| edge.is_arc());
    // Words such as "square", "cube" and "semicircular" do pin proportions down.
    let is_like = |a: f64, b: f64| (a / b).ln().abs() < 0.15;
    let is_rigid = |axis: DVec3| {
        let mut across = design.part.steps.iter().filter(|step| step.plane.normal.dot(axis).abs() < 0.5);
        across.any(|step| has_arcs(step) && step.loops().any(|ring| matches!(ring, Loop::Path(_))))
    };
    let mut factor = |axis: DVec3, is_pinned: bool, spread: f64| {
        axis.abs() * if is_pinned || is_rigid(axis) { 1.0 } else { dice.ratio(1.0 / spread, spread) }
    };
    let is_even = is_like(size.x, size.y) || matches!(design.part.steps[0].faces[0].boundary, Loop::Circle { .. });
    let factors = factor(plane.x_axis, is_even, 1.1)
        + factor(plane.y_axis(), is_even, 1.15)
        + factor(plane.normal, is_even && is_like(size.x, size.z), 1.4);
    design.stretched(factors)
}

impl Shared {
    fn real(&self, split: Split) -> &[Real] {
        if split == Split::Training { &self.material.training } else { &self.material.validation }
    }

    fn design(&self, dice: &mut Dice, split: Split, real_share: f64) -> Option<Design> {
        if !dice.chance(real_share) {
            return Some(Design::random(dice));
        }
        let design = dice.any(self.real(split))?.design.clone();
        let mirror = DMat3::from_diagonal(DVec3::new(dice.sign(), dice.sign(), 1.0));
        let design = if dice.chance(0.3) { design.tumbled(dice) } else { design.turned(mirror) };
        Some(varied(dice, design))
    }

    fn text(&self, caption: &str, design: &Design) -> Option<Example> {
        let changes: Vec<_> = design.drawing()?.into_iter().map(Change::Shape).collect();
        // Words that give sizes are for features to answer.
        let request = quantity::lex(caption)
            .ok()
            .filter(|lexed| lexed.quantities.iter().all(|quantity| quantity.unit_mm().is_none()))?;
        Some(Example { prompt: prompt::for_text(&request), answer: self.answer(&changes, ANSWER_CODES)? })
    }

    fn edit(&self, instruction: &str, part: &Part, changes: &[Change<Pair>]) -> Option<Example> {
        let prompt = prompt::for_edit(Some(&self.primitives.encode(part).ok()??), &quantity::lex(instruction).ok()?);
        Some(Example { prompt, answer: self.answer(changes, MAX_CODES)? })
    }

    fn answer(&self, changes: &[Change<Pair>], most_codes: usize) -> Option<Vec<Token>> {
        let instruction = |change: &Change<Pair>| {
            let (head, index, codes) =
                match change.try_map(|pair| self.primitives.encode_pairs(std::slice::from_ref(pair)).ok()??.pop())? {
                    Change::Shape(codes) => (Word::Shape, None, codes),
                    Change::Redraw(index, codes) => (Word::Redraw, Some(index), codes),
                    Change::Drop(index) => (Word::Drop, Some(index), Vec::new()),
                };
            Some(Instruction { subject: index.map(|index| index + 1), codes, ..Instruction::new(head) })
        };
        let steps: Vec<Instruction> = changes.iter().map(instruction).collect::<Option<_>>()?;
        (!steps.is_empty() && steps.iter().map(|step| step.codes.len()).sum::<usize>() <= most_codes)
            .then(|| Program { steps }.tokens())
    }
}
