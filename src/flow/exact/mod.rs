//! Exact results: draws parts, keeps the sound ones that differ, and fits each to the targets.

mod design;
mod fit;
mod form;
mod model;
mod naming;
mod regular;
mod tidy;

#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use glam::DVec2;

use super::condition::slenderness;
use super::pose::axis_of;
use super::{Condition, Flow, Sampler, draw, tokens};
use crate::geometry::{self, Inspection};
use crate::targets::figure;
use crate::{Control, Error, Outcome, Part, Report, Result, Targets};
use design::Design;
use fit::{CLOSE, Fitter, Trial};

/// Rounds, each of a few more attempts than parts are wanted, before settling for the nearest parts.
const ROUNDS: usize = 16;
/// From this round on, a part may be lopsided, or look like one already chosen.
const LENIENT_ROUND: usize = 3;
/// The logarithm of the factor by which fitting may change any one size against the rest, and its growth each round.
const ALLOWANCE: f64 = 0.6;
const ALLOWANCE_GROWTH: f64 = 0.2;

/// A tidied draw that is one body, with no idle step.
struct Candidate {
    design: Design,
    drawn: Trial,
    through_holes: usize,
    is_balanced: bool,
}

/// Whether the centre of mass lies on a middle plane of the bounds, as it does in most designed parts and in few stray
/// draws. The plane halfway along a lone extrusion does not count.
fn is_balanced(part: &Part, measures: &geometry::Measures) -> bool {
    let [low, high] = measures.bounds;
    let offset = (measures.centre_of_mass - low.midpoint(high)) / (high - low);
    let is_trivial = |axis: usize| part.steps.iter().all(|step| axis_of(step.plane.normal) == axis);
    (0..3).any(|axis| offset[axis].abs() < 1e-6 && !is_trivial(axis))
}

fn is_sound(found: &Inspection) -> bool {
    found.bodies == 1 && found.idle_steps.is_empty()
}

fn wanted_slenderness(targets: &Targets) -> Option<f64> {
    Some(slenderness(targets.area_mm2?, targets.volume_mm3?))
}

impl Candidate {
    fn new(drawn: &Part) -> Option<Self> {
        geometry::validate(drawn).ok()?;
        let design = Design::new(drawn)?;
        let solid = design.solid(&design.drawn);
        let found = geometry::inspect(&solid).ok().filter(is_sound)?;
        let is_balanced = is_balanced(&solid, &found.measures);
        let figures = DVec2::new(found.measures.area.ln(), found.measures.volume.ln());
        Some(Self {
            drawn: Trial { dimensions: design.drawn, figures },
            design,
            through_holes: found.through_holes,
            is_balanced,
        })
    }

    /// The part in millimetres, as near to the targets as `allowance` lets it come. `None` if fitting spoils it.
    fn fitted(&self, targets: &Targets, allowance: f64, control: Control) -> Result<Option<Outcome>> {
        let fitter = Fitter { design: &self.design, control };
        let wanted = wanted_slenderness(targets);
        let reshaped = wanted.map_or(Ok(self.drawn), |wanted| fitter.reshape(self.drawn, wanted, allowance))?;
        let scaled = reshaped.scaled_to(targets);
        let is_exact = wanted.is_none_or(|wanted| (reshaped.slenderness() - wanted).abs() < CLOSE);
        let rounded = if is_exact { fitter.rounded(&scaled, targets)? } else { None };
        for trial in rounded.into_iter().chain([scaled]) {
            let part = self.design.part(&trial.dimensions);
            match geometry::inspect(&part) {
                Ok(found) if is_sound(&found) && found.through_holes == self.through_holes => {
                    return Ok(Some(Outcome { part, report: report(targets, &found) }));
                }
                Err(Error::Limit(why)) => return Err(Error::Limit(format!("the targets are out of range: {why}"))),
                _ => {}
            }
        }
        Ok(None)
    }
}

fn report(targets: &Targets, found: &Inspection) -> Report {
    let geometry::Measures { area, volume, .. } = found.measures;
    let mut report =
        Report { area_mm2: area, volume_mm3: volume, unmet: targets.missed(area, volume), ..Report::default() };
    for (name, unit, target, measured) in
        [("area", "mm²", targets.area_mm2, area), ("volume", "mm³", targets.volume_mm3, volume)]
    {
        match target {
            Some(target) => report.understood.push(format!("{name} {} {unit}", figure(target))),
            None => report
                .assumed
                .push(format!("no {name} was given, so it is the drawn shape's: {} {unit}", figure(measured))),
        }
    }
    if let (Some(line), Some(wanted)) = (report.unmet.first_mut(), wanted_slenderness(targets)) {
        let kind = if wanted < slenderness(area, volume) { "round" } else { "thin" };
        *line += &format!(": no part that was drawn could be made {kind} enough, and this is among the nearest");
    }
    report
}

/// How far an outcome is from the targets' proportions.
fn shortfall(targets: &Targets, outcome: &Outcome) -> f64 {
    let reached = slenderness(outcome.report.area_mm2, outcome.report.volume_mm3);
    wanted_slenderness(targets).map_or(0.0, |wanted| (reached - wanted).abs())
}

pub(super) fn generate(
    flow: &Flow,
    targets: &Targets,
    count: usize,
    seed: u64,
    sampler: &Sampler,
    control: Control,
) -> Result<Vec<Outcome>> {
    let wanted = wanted_slenderness(targets);
    let [least, most] = flow.settings.slenderness;
    let asked = wanted.map(|wanted| wanted.max(least).min(most));
    // Past what the network knows, a wall must thin by one and a half times the excess, and other sizes give way too.
    let excess = wanted.zip(asked).map_or(0.0, |(wanted, asked)| 2.0 * (wanted - asked).max(0.0));
    let (mut chosen, mut misses, mut signatures) = (Vec::<Outcome>::new(), Vec::new(), Vec::new());
    let mut waiting: Vec<Candidate> = Vec::new();
    let (mut seeds, mut drawn) = (draw::seeds(seed), VecDeque::new());
    let round_length = count + count / 4 + 1;
    for attempt in 0..ROUNDS * round_length {
        // Most jobs end within their first round, so each attempt takes a like share of the progress that is left.
        let progress = |attempt: usize| -(-2.5 * attempt as f64 / round_length as f64).exp_m1();
        let control = control.stage(progress(attempt), progress(attempt + 1));
        let round = attempt / round_length;
        let is_lenient = round >= LENIENT_ROUND;
        let candidate = match waiting.pop_if(|_| is_lenient) {
            None => {
                if drawn.is_empty() {
                    let condition = Condition::Proportions(asked);
                    drawn = flow.draw_abreast(condition, &mut seeds, sampler, control.stage(0.0, 0.9))?.into();
                }
                drawn.pop_front().and_then(|drawn| Candidate::new(&tokens::decode(&drawn).ok()?))
            }
            earlier => earlier,
        };
        let Some(candidate) = candidate else { continue };
        let signature = candidate.design.signature();
        if !is_lenient && (!candidate.is_balanced || signatures.contains(&signature)) {
            waiting.push(candidate);
            continue;
        }
        let allowance = ALLOWANCE + ALLOWANCE_GROWTH * round as f64 + excess;
        match candidate.fitted(targets, allowance, control.stage(0.9, 1.0))? {
            Some(outcome) if chosen.iter().chain(&misses).any(|other| other.part == outcome.part) => {}
            Some(outcome) if outcome.report.met() => {
                chosen.push(outcome);
                signatures.push(signature);
            }
            other => misses.extend(other),
        }
        if chosen.len() == count {
            return Ok(chosen);
        }
    }
    misses.sort_by(|a, b| shortfall(targets, a).total_cmp(&shortfall(targets, b)));
    chosen.extend(misses.into_iter().take(count - chosen.len()));
    if chosen.is_empty() {
        return Err(Error::Refused("none of the parts that were drawn is a valid solid at this size".into()));
    }
    Ok(chosen)
}

/// Tidies a part in DeepCAD's scale and fits it to the targets, as is done to each draw. `None` if it is unsound.
pub fn fit(drawn: &Part, targets: &Targets) -> Result<Option<Outcome>> {
    Candidate::new(drawn).map_or(Ok(None), |candidate| candidate.fitted(targets, ALLOWANCE, Control::default()))
}
