//! `evaluate wording`: the whole engine on the held-out families, judged by the solids that their labels make.

use std::path::Path;

use anyhow::Result;
use billet::engine::{Engine, EngineOptions};
use billet::language::answer::same_solid;
use billet::language::grammar::Task;
use billet::runtime::RuntimeOptions;
use billet::{Control, Outcome, Part, Request};
use rand::SeedableRng;

use super::{EDIT, FOLDER, Sample, held_out};
use crate::Invocation;
use crate::backbone::Rng;

#[derive(Default)]
struct Tally {
    right: usize,
    flagged: usize,
    silent: usize,
    /// Requests that cannot be met, and how many of them were reported so.
    unmeetable: usize,
    caught: usize,
    /// Edits that suit none of the parts at hand.
    untried: usize,
}

impl Tally {
    /// `expected` is `None` if the request cannot be met.
    fn judge(&mut self, engine: &Engine, sample: &Sample, start: Option<&Part>, expected: Option<&Outcome>) {
        let words = sample.request.text.clone();
        let request = start.map_or(Request::text(&words), |part| Request::edit(part.clone(), &words));
        let made = engine.run(&request, Control::default()).map(|mut outcomes| outcomes.swap_remove(0));
        let met = made.as_ref().ok().filter(|made| made.report.met());
        self.unmeetable += usize::from(expected.is_none());
        let (count, fault) = match (expected, met) {
            (None, None) => (&mut self.caught, None),
            (None, Some(_)) => (&mut 0, Some("not flagged")),
            (Some(expected), Some(made)) if same_solid(expected, made, start.is_none()) => (&mut self.right, None),
            (Some(_), Some(_)) => (&mut self.silent, Some("silent-wrong")),
            (Some(_), None) => (&mut self.flagged, Some("flagged")),
        };
        *count += 1;
        if let Some(fault) = fault {
            let said = made.map_or_else(
                |error| error.to_string(),
                |made| [made.report.understood, made.report.unmet].concat().join("; "),
            );
            log::info!("{fault}: {sample}\n    {said}");
        }
    }

    fn print(&self, name: &str) {
        let buildable = self.right + self.flagged + self.silent;
        let share = |count: usize| 100.0 * count as f64 / buildable.max(1) as f64;
        println!(
            "{name}: of {buildable} that can be met, {:.1}% right, {:.1}% flagged, {:.1}% silently wrong; {} of {} that cannot were flagged; {} untried",
            share(self.right),
            share(self.flagged),
            share(self.silent),
            self.caught,
            self.unmeetable,
            self.untried
        );
    }
}

pub fn evaluate(invocation: &Invocation) -> Result<()> {
    let runtime = RuntimeOptions { device: invocation.device, ..Default::default() };
    let engine = Engine::new(EngineOptions { runtime, models: Some(invocation.models.clone()), ..Default::default() })?;
    let (folder, mut rng) = (Path::new(FOLDER), Rng::seed_from_u64(0));
    let meets =
        |sample: &Sample, start: Option<&Part>| sample.execute(start).ok().filter(|outcome| outcome.report.met());

    let (mut text, mut parts) = (Tally::default(), Vec::new());
    for sample in held_out(folder, Task::Text, &mut rng)? {
        let expected = meets(&sample, None);
        text.judge(&engine, &sample, None, expected.as_ref());
        parts.extend(expected.map(|outcome| outcome.part));
    }
    // Of the parts that an edit suits, the one with most in it tells a wrong selection best.
    parts.sort_by_key(|part| std::cmp::Reverse(part.steps.len()));
    let mut edits = Tally::default();
    for sample in held_out(folder, EDIT, &mut rng)? {
        match parts.iter().find_map(|part| Some((part, meets(&sample, Some(part))?))) {
            Some((part, expected)) => edits.judge(&engine, &sample, Some(part), Some(&expected)),
            None if sample.is_unmeetable() => edits.judge(&engine, &sample, parts.first(), None),
            None => edits.untried += 1,
        }
    }
    text.print("New parts");
    edits.print("Edits");
    Ok(())
}
