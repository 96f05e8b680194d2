//! Meets a target area and volume with the sizes that a request leaves open. Stated sizes never move.

use glam::{DMat2, DVec2};

use super::execute::{Attempt, Freedom, Setting};
use crate::language::features::{self, Size};
use crate::language::program::{Instruction, Program, Value};
use crate::language::vocabulary::Role;
use crate::language::vocabulary::Word::{self, *};
use crate::{Part, Targets, geometry};

const ROUNDS: usize = 40;
/// The most that a round changes a size, as a logarithm.
const STRIDE: f64 = 0.7;
const NUDGE: f64 = 1e-5;
/// A fit may not change a size by more than this logarithm, which would leave foils and needles.
const FURTHEST: f64 = 12.0;
const DEPTHS: [Word; 4] = [Extrude, Overall, Depth, CounterboreDepth];

/// Sizes that are scaled together.
#[derive(Clone)]
enum Knob {
    /// Of new features.
    Sizes(Vec<Size>),
    /// Of an edit's changes that have no amount.
    Keys(Vec<Word>),
}

/// The program's part with the targets met, if any of its free sizes can do that.
pub fn program(setting: &Setting, program: &Program, freedom: &Freedom, targets: &Targets) -> Option<Attempt> {
    let unfitted = setting.attempt(program, freedom, false).ok();
    if unfitted.as_ref().and_then(|attempt| misses(&attempt.part, targets)).is_some_and(|misses| misses.length() < 1e-6)
    {
        return None;
    }
    let sizes = unfitted.map_or(Vec::new(), |attempt| attempt.sizes);
    let mut frozen = freedom.clone();
    frozen.choices.values.extend(sizes.iter().map(|size| (size.id, size.value)));
    let own = plans(program, &sizes).into_iter().map(|knobs| (program.clone(), knobs));
    let added = setting.start.iter().flat_map(|_| further_changes(program));
    own.chain(added).find_map(|(program, knobs)| {
        let turned = |logs: &[f64]| {
            let mut freedom = frozen.clone();
            for (knob, log) in knobs.iter().zip(logs) {
                match knob {
                    Knob::Sizes(sizes) => {
                        sizes.iter().for_each(|size| *freedom.choices.values.entry(size.id).or_default() *= log.exp())
                    }
                    Knob::Keys(keys) => freedom.factors.extend(keys.iter().map(|key| (*key, log.exp()))),
                }
            }
            freedom
        };
        let logs =
            solve(knobs.len(), |logs| misses(&setting.attempt(&program, &turned(logs), false).ok()?.part, targets))?;
        let mut attempt =
            setting.attempt(&program, &turned(&logs), true).ok().filter(|attempt| attempt.report.met())?;
        attempt.report.assumed.push("sizes that the request leaves open were fitted to the targets".into());
        Some(attempt)
    })
}

/// A drawn part, stretched along its extrusions and, if it `may_scale`, scaled, so as to meet the targets.
pub fn drawn(part: Part, targets: &Targets, may_scale: bool) -> Part {
    let axis = part.steps[0].plane.normal;
    let shaped = |scale: f64, stretch: f64| {
        let mut part = Part::new(part.steps.clone());
        for step in &mut part.steps {
            // A sketch across the axis keeps its shape, and moves with its middle.
            let level = step.plane.origin.dot(axis);
            if step.plane.normal.cross(axis).length() < 1e-9 {
                step.span = step.span.map(|offset| offset * stretch.exp());
                step.plane.origin += axis * level * stretch.exp_m1();
            } else {
                let [low, high] = step.extent(axis);
                step.plane.origin += axis * low.midpoint(high) * stretch.exp_m1();
            }
        }
        part.scale(scale.exp());
        part
    };
    let both = targets.area_mm2.is_some() && targets.volume_mm3.is_some();
    let turned = |logs: &[f64]| {
        if may_scale { shaped(logs[0], logs.get(1).copied().unwrap_or(0.0)) } else { shaped(0.0, logs[0]) }
    };
    let bodies = |part: &Part| geometry::inspect(part).map(|inspection| inspection.bodies).ok();
    let fitted =
        solve(if both && may_scale { 2 } else { 1 }, |logs| misses(&turned(logs), targets)).map(|logs| turned(&logs));
    match fitted.filter(|fitted| bodies(fitted) == bodies(&part)) {
        Some(fitted) => Part { name: part.name, ..fitted },
        None if both && may_scale => drawn(part, &Targets { area_mm2: None, ..*targets }, true),
        None => part,
    }
}

/// Sets of knobs to try, those that best keep the part's character first.
fn plans(program: &Program, sizes: &[Size]) -> Vec<Vec<Knob>> {
    let free = |test: &dyn Fn(&Size) -> bool| {
        sizes.iter().filter(|size| !size.stated && test(size)).cloned().collect::<Vec<_>>()
    };
    let of_body = |size: &Size| program.steps[size.id.0].head == Body;
    let (all, depths) = (free(&|_| true), free(&|size| DEPTHS.contains(&size.id.1)));
    let mut plans = Vec::new();
    if sizes.iter().any(|size| size.stated && of_body(size)) {
        plans.push(vec![free(&of_body)]);
    }
    plans.extend([vec![all.clone()], vec![all.clone(), depths], all.into_iter().map(|size| vec![size]).collect()]);
    let mut plans: Vec<Vec<_>> = plans
        .into_iter()
        .map(|plan| plan.into_iter().filter(|sizes| !sizes.is_empty()).map(Knob::Sizes).collect())
        .collect();
    let open = open_keys(program);
    if !open.is_empty() {
        plans.splice(
            0..0,
            [vec![Knob::Keys(open.clone())], open.into_iter().map(|key| Knob::Keys(vec![key])).collect()],
        );
    }
    plans.retain(|plan| !plan.is_empty());
    plans
}

fn open_keys(program: &Program) -> Vec<Word> {
    let arguments =
        program.steps.iter().filter(|step| matches!(step.head, Change | Scale)).flat_map(|step| &step.arguments);
    let mut keys: Vec<_> = arguments
        .filter(|(key, value)| *value == Some(Value::Literal(0)) && key.role() != Role::Count)
        .map(|(key, _)| *key)
        .collect();
    keys.sort();
    keys.dedup();
    keys
}

/// An edit that leaves no size open is fitted by the part's main sizes, of those that it does not state.
fn further_changes(program: &Program) -> Vec<(Program, Vec<Knob>)> {
    let of_part = |step: &&Instruction| {
        step.head == Scale
            || step.head == Change && !step.arguments.iter().any(|(key, _)| (TheHole..=TheFeature).contains(key))
    };
    let is_stated = |key: Word| {
        let same: &[Word] = if key == Extrude {
            &[Extrude, Overall, Depth, Factor]
        } else {
            &[Length, Width, Side, SizeX, SizeY, Diameter, Radius, Flats, Factor]
        };
        program.steps.iter().filter(of_part).any(|step| step.any_of(same).is_some())
    };
    let plans: [&[&[Word]]; 7] = [
        &[&[Extrude]],
        &[&[Wall]],
        &[&[Length]],
        &[&[Diameter]],
        &[&[Extrude], &[Length, Width]],
        &[&[Extrude], &[Diameter]],
        &[&[Factor]],
    ];
    let is_allowed =
        |key: &Word| if *key == Factor { !program.steps.iter().any(Instruction::works) } else { !is_stated(*key) };
    let plan = |knobs: &[&[Word]]| {
        let mut keys = knobs.concat();
        keys.sort();
        let arguments = keys.iter().map(|key| (*key, Some(Value::Literal(0)))).collect();
        let step = Instruction { arguments, ..Instruction::new(if keys == [Factor] { Scale } else { Change }) };
        // Before new features, whose stated places and depths then hold on the fitted body.
        let mut program = program.clone();
        let has_new = program.steps.iter().position(features::builds);
        program.steps.insert(has_new.unwrap_or(program.steps.len()), step);
        (program, knobs.iter().map(|keys| Knob::Keys(keys.to_vec())).collect())
    };
    plans.into_iter().filter(|knobs| knobs.concat().iter().all(is_allowed)).map(plan).collect()
}

/// The logarithms of the area and the volume over their targets; zero where there is none.
fn misses(part: &Part, targets: &Targets) -> Option<DVec2> {
    let measures = geometry::measure(part).ok()?;
    let miss = |measured: f64, target: Option<f64>| target.map_or(0.0, |target| (measured / target).ln());
    Some(DVec2::new(miss(measures.area, targets.area_mm2), miss(measures.volume, targets.volume_mm3)))
}

/// Gauss-Newton with the shortest step, halved until it helps.
fn solve(knobs: usize, misses: impl Fn(&[f64]) -> Option<DVec2>) -> Option<Vec<f64>> {
    // A change of exactly nothing would be refused.
    let mut logs = vec![1e-3; knobs];
    let mut miss = misses(&logs)?;
    for _ in 0..ROUNDS {
        if miss.length() < 1e-9 {
            break;
        }
        let slope = |knob: usize| {
            let mut nudged = logs.clone();
            nudged[knob] += NUDGE;
            misses(&nudged).map_or(DVec2::ZERO, |moved| (moved - miss) / NUDGE)
        };
        let slopes: Vec<_> = (0..knobs).map(slope).collect();
        let gram = slopes
            .iter()
            .fold(DMat2::IDENTITY * 1e-10, |sum, slope| sum + DMat2::from_cols(slope * slope.x, slope * slope.y));
        let weights = gram.inverse() * -miss;
        let step: Vec<_> = slopes.iter().map(|slope| slope.dot(weights)).collect();
        let share = (STRIDE / step.iter().fold(0.0, |most: f64, change| most.max(change.abs()))).min(1.0);
        let better = (0..6).find_map(|halvings| {
            let tried: Vec<_> =
                logs.iter().zip(&step).map(|(log, change)| log + change * share / f64::from(1 << halvings)).collect();
            let tried_miss = misses(&tried).filter(|tried| tried.length() < 0.999 * miss.length())?;
            Some((tried, tried_miss))
        });
        let Some(better) = better else { break };
        (logs, miss) = better;
    }
    (miss.length() < 1e-5 && logs.iter().all(|log| log.abs() < FURTHEST)).then_some(logs)
}
