//! The size that "the same as the other" stands for.

use super::ask::Ask;
use super::feature::{Feature, Kind};
use super::survey::Survey;
use super::walls::Section;
use super::{refuse, select};
use crate::language::program::Instruction;
use crate::language::reading::Reading;
use crate::language::vocabulary::Word::{self, *};
use crate::{Part, Result};

/// The millimetres that `key` takes in a step that has `alike`: those of the features that the step leaves alone, or
/// for the part itself those of its other side or leg.
pub fn twin_size(part: &Part, step: &Instruction, key: Word, reading: &mut Reading) -> Result<f64> {
    let (survey, ask) = (&Survey::of(part)?, &mut Ask::new(step, None, reading));
    if step.head == Change && select::means_body(survey, ask) {
        let sides = match Section::of(survey).filter(Section::is_angle) {
            Some(angle) => [true, false].map(|along_web| survey.extent(angle.direction(along_web).0)),
            None => [0, 1].map(|axis| survey.base().extents[axis]),
        };
        let [first, second] = sides.map(|[low, high]| high - low);
        return match key {
            _ if key == Width || ask.has(OnShortLeg) => Ok(first.max(second)),
            Length => Ok(first.min(second)),
            _ => refuse(format!("the request does not say what the {} is to match", key.prose())),
        };
    }
    if step.head != Change && (step.head != Cut || step.shape() != Some(Circle)) {
        return refuse("only a new round hole can take its size from the others: give the sizes as numbers");
    }
    let chosen = if step.head == Change { select::features(survey, ask)? } else { Vec::new() };
    let kind = chosen.first().map_or(Kind::Hole, |feature| feature.kind);
    let others: Vec<_> = survey.of_kind(kind).filter(|other| !select::holds(&chosen, other)).collect();
    let size = |other: &Feature| match key {
        Width => other.size(1),
        Depth | Extrude => other.size(2),
        _ => other.size(0),
    };
    match select::groups(&others).as_slice() {
        [only] => Ok(size(only[0])),
        [] => refuse("the part has nothing whose size could be matched"),
        _ => refuse("the part has several sizes that could be matched: give the size as a number"),
    }
}
