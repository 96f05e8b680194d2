//! Carries out one program, and holds the result against the request.

use std::collections::VecDeque;

use glam::DVec3;

use super::{fit, objections, relations};
use crate::language::features::{self, Choices, Job, Size};
use crate::language::program::{Instruction, Program, Value};
use crate::language::quantity::Lexed;
use crate::language::reading::Reading;
use crate::language::vocabulary::Word;
use crate::language::{described, edit};
use crate::targets::figure;
use crate::{Control, Error, Outcome, Part, Report, Result, Targets, geometry};

/// Work on a part with no more curves than this is over before a cancel could tell.
const QUICK_CURVES: usize = 24;
const MOST_ENLARGEMENTS: i32 = 3;

/// Everything that a program is carried out in.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub request: &'a Lexed,
    /// The part to edit.
    pub start: Option<&'a Part>,
    pub selection: Option<DVec3>,
    /// Those given beside the words.
    pub targets: Targets,
}

/// The values of what a request leaves open.
#[derive(Clone, Default)]
pub struct Freedom {
    pub choices: Choices,
    /// For changes with no amount: the factor on each key.
    pub factors: Vec<(Word, f64)>,
}

pub struct Attempt {
    pub part: Part,
    pub report: Report,
    /// The sizes of new features.
    pub sizes: Vec<Size>,
}

impl Setting<'_> {
    /// Whether the request gives any number that could be a size.
    pub fn has_sizes(&self) -> bool {
        self.request.quantities.iter().any(|quantity| quantity.may_be_size())
    }

    /// Does a job in this setting. On a large part it goes to another thread, so that a cancel need not wait for it.
    pub(super) fn patiently<T: Send + 'static>(
        &self,
        control: Control,
        job: impl FnOnce(&Setting) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Some(start) = self.start.filter(|part| part.curve_count() > QUICK_CURVES) else { return job(self) };
        let (request, start, selection, targets) = (self.request.clone(), start.clone(), self.selection, self.targets);
        geometry::cancellable(&control, move || {
            job(&Setting { request: &request, start: Some(&start), selection, targets })
        })
    }

    /// The part that a program of features gives. `variation` picks the proportions of sizes that are left open.
    pub fn execute(&self, program: &Program, variation: u64) -> Result<Outcome> {
        if relations::has_any(program) {
            let (request, program) = relations::resolved(self.request, program, self.start)?;
            return Setting { request: &request, ..*self }.execute(&program, variation);
        }
        objections::refuse(program, self)?;
        let mut notes = Report::default();
        let pointed = program.with_head(Word::Target).flat_map(|step| step.values(Word::Value));
        let targets = objections::targets(
            self.targets,
            pointed.map(|value| value.resolve(&self.request.quantities)),
            &mut notes,
        )?;
        let freedom = Freedom { choices: Choices { variation, ..Choices::default() }, factors: Vec::new() };
        let fitted = if targets.is_empty() { None } else { fit::program(self, program, &freedom, &targets) };
        let Attempt { part, mut report, .. } = fitted.map_or_else(|| self.with_room(program, freedom), Ok)?;
        report.understood.extend(notes.understood);
        report.unmet.extend(notes.unmet.into_iter().chain(objections::unbuilt(program, self.request)));
        let outcome = measured(part, report, &targets)?;
        if outcome.report.met() && self.start.is_some_and(|start| start.steps == outcome.part.steps) {
            return Err(Error::Refused("the request changes nothing: the part is already as it asks".into()));
        }
        objections::check_sizes(program, self.request, &outcome.part)?;
        Ok(outcome)
    }

    /// The finished part. A body whose size is left open grows until its features fit.
    fn with_room(&self, program: &Program, mut freedom: Freedom) -> Result<Attempt> {
        let stated =
            |step: &Instruction| step.arguments.iter().filter(|each| matches!(each.1, Some(Value::Pointer(_)))).count();
        let is_open = program.with_head(Word::Body).any(|body| stated(body) < 2);
        self.attempt(program, &freedom, true).or_else(|refusal| {
            let enlarged = |enlargements| {
                freedom.choices.enlargements = enlargements;
                self.attempt(program, &freedom, true).ok()
            };
            (1..=MOST_ENLARGEMENTS).filter(|_| is_open).find_map(enlarged).ok_or(refusal)
        })
    }

    /// The outcome for a part that the model drew.
    pub fn described(&self, mut part: Part) -> Result<Outcome> {
        let mut report = Report::default();
        let targets = objections::targets(self.targets, self.request.quantities.iter().cloned(), &mut report)?;
        if !targets.is_empty() {
            part = fit::drawn(part, &targets, self.start.is_none());
        }
        report.understood.insert(0, described::summary(&part));
        if self.start.is_some() {
            report.assumed.push("the request gives no sizes, so the changed steps are as the model drew them".into());
        } else if targets.is_empty() {
            let [low, high] = geometry::measure(&part)?.bounds;
            let sizes = (high - low).to_array().map(figure).join(" × ");
            report.assumed.push(format!("the request gives no sizes, so the part is {sizes} mm"));
        }
        let sizes = self.request.quantities.iter().filter(|quantity| quantity.may_be_size());
        report.unmet.extend(sizes.map(|quantity| objections::unused(self.request, quantity)));
        measured(part, report, &targets)
    }

    /// Runs the steps in order. With `is_final` they are checked, and the part gets its named dimensions.
    pub(super) fn attempt(&self, program: &Program, freedom: &Freedom, is_final: bool) -> Result<Attempt> {
        let mut reading = Reading::beside(self.start, self.request, program).with_factors(&freedom.factors);
        let mut part = self.start.cloned().unwrap_or_default();
        if !is_final {
            part.dimensions.clear();
        }
        let (mut sizes, mut faults, mut done) = (Vec::new(), Vec::new(), 0);
        let mut working: Vec<_> =
            (0..program.steps.len()).filter(|position| program.steps[*position].works()).collect();
        // Any other change to the outside would change the wall again.
        for changes in working.chunk_by_mut(|a, b| [*a, *b].iter().all(|at| program.steps[*at].head == Word::Change)) {
            changes.sort_by_key(|position| program.steps[*position].has(Word::Wall));
        }
        let builds = |position: &usize| features::builds(&program.steps[*position]);
        let mut queue: VecDeque<_> = working
            .chunk_by(|first, second| builds(first) && builds(second))
            .map(|positions| (positions, true))
            .collect();
        while let Some((positions, is_first_try)) = queue.pop_front() {
            let mut trial = reading.clone();
            let next = if builds(&positions[0]) {
                let job = Job::new(&part, program, positions);
                job.build(&trial, &freedom.choices, is_final).map(|built| {
                    sizes.extend(built.sizes().cloned());
                    if is_final { job.finish(built, &mut trial) } else { built.part }
                })
            } else {
                edit::apply(&part, &program.steps[positions[0]], self.selection, &mut trial)
            };
            match next {
                Ok(next) => (part, reading, done) = (next, trial, done + 1),
                // "Pocket 12 deep, plate 20 thick" fits only once the later change is made.
                Err(Error::Refused(_)) if is_first_try && !queue.is_empty() => queue.push_back((positions, false)),
                Err(Error::Refused(why) | Error::InvalidPart(why)) => faults.push(why),
                Err(other) => return Err(other),
            }
        }
        if !faults.is_empty() && (done == 0 || !is_final) {
            return Err(Error::Refused(faults.join("; ")));
        }
        faults.into_iter().for_each(|why| reading.miss(why));
        Ok(Attempt { part, report: reading.report, sizes })
    }
}

fn measured(part: Part, mut report: Report, targets: &Targets) -> Result<Outcome> {
    let measures = geometry::measure(&part)?;
    (report.area_mm2, report.volume_mm3) = (measures.area, measures.volume);
    report.unmet.extend(targets.missed(measures.area, measures.volume));
    Ok(Outcome { part, report })
}
