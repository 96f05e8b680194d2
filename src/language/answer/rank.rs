//! Chooses among the model's readings of a request by what each of them builds.

use super::{Setting, objections, same_solid};
use crate::language::program::Program;
use crate::language::search::Candidate;
use crate::language::vocabulary::Word;
use crate::{Control, Error, Outcome, Result};

/// What a reading loses, in nats, for each sign of a misreading: sizes that do not fit, or a number left over.
const PENALTY: f32 = 3.5;
/// An answer with a smaller share of the belief than this is not reported as met.
const SURE: f32 = 0.7;

/// Readings that come to the same thing.
struct Group<'a> {
    program: &'a Program,
    result: Result<Outcome>,
    weight: f32,
}

/// The most believable program and its result. `candidates` come most probable first.
pub fn best<'a>(
    setting: &Setting,
    candidates: &'a [Candidate],
    control: Control,
) -> Result<(&'a Program, Result<Outcome>)> {
    let mut groups: Vec<Group> = Vec::new();
    let mut untried: f32 = candidates.iter().map(|candidate| candidate.log_probability.exp()).sum();
    // What the beam never reached is mostly wrong in ways that would show.
    let unreached = (1.0 - untried).max(0.0) * (-PENALTY).exp();
    for (index, Candidate { program, log_probability }) in candidates.iter().enumerate() {
        if groups.iter().any(|group| group.weight > 20.0 * untried) {
            break;
        }
        let control = control.stage(index as f64 / candidates.len() as f64, 1.0);
        control.reached(0.0)?;
        untried -= log_probability.exp();
        let owned = program.clone();
        let result = setting.patiently(control, move |setting| Ok(setting.execute(&owned, 0)))?;
        let weight = (log_probability - PENALTY * faults(program, &result) as f32).exp();
        log::trace!("`{}`, with log-probability {log_probability}", program.display(&setting.request.quantities));
        let agrees = |group: &&mut Group| match (&group.result, &result) {
            (Ok(known), Ok(new)) => {
                known.report.met() == new.report.met() && same_solid(known, new, setting.start.is_none())
            }
            (known, new) => known.is_err() && new.is_err(),
        };
        match groups.iter_mut().find(agrees) {
            Some(group) => group.weight += weight,
            None => groups.push(Group { program, result, weight }),
        }
    }
    groups.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let total = groups.iter().map(|group| group.weight).sum::<f32>() + unreached;
    let mut groups = groups.into_iter();
    let mut best = groups
        .next()
        .ok_or_else(|| Error::Refused("the request is too involved to read: split it into several".into()))?;
    let shown = best.program.display(&setting.request.quantities);
    log::debug!("read as `{shown}`, with weight {:.4} of {total:.4}", best.weight);
    // Where the words give no sizes, many parts would do.
    if let Ok(outcome) = &mut best.result
        && best.weight < SURE * total
        && (setting.has_sizes() || setting.start.is_some())
    {
        let other = groups.find_map(|group| group.result.ok()).map(|other| {
            let differences =
                other.report.understood.into_iter().filter(|sentence| !outcome.report.understood.contains(sentence));
            differences.collect::<Vec<_>>().join("; ")
        });
        let other =
            other.filter(|other| !other.is_empty()).map_or(String::new(), |other| format!(" (it might mean {other})"));
        outcome.report.unmet.push(doubt(&other));
    }
    Ok((best.program, best.result))
}

pub fn doubt(other_reading: &str) -> String {
    format!("the request could not be read with confidence{other_reading}: check the part, or reword it")
}

/// The signs of a misreading. What the model itself declares it cannot build is none.
fn faults(program: &Program, result: &Result<Outcome>) -> usize {
    let declared: usize = program.with_head(Word::Unsupported).map(|step| step.arguments.len().max(1)).sum();
    match result {
        Ok(outcome) => outcome.report.unmet.len().saturating_sub(declared).min(2),
        Err(_) => usize::from(!objections::declines(program) && declared == 0),
    }
}
