//! Picks features by the face that they are in: "the hole in the upright", "the cross hole".

use glam::DVec3;

use super::ask::{Ask, ROUNDING};
use super::feature::{Feature, Kind};
use super::refuse;
use super::select::{Found, best};
use super::survey::Survey;
use super::walls::Section;
use crate::Result;
use crate::language::directions::FACES;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};

#[rustfmt::skip]
pub const WORDS: [Word; 17] = [
    OnFoot, OnUpright, OnLongLeg, OnShortLeg, Leg, OnWeb, OnFlange, OnFlanges, OnBoss, OnLeft, OnRight, OnFront, OnBack,
    OnBottom, OnEnd, OnSide, Vertical,
];

/// Those of `found` that are in the face that the step names, or all of them if it names none.
pub fn narrowed<'a>(survey: &Survey, ask: &mut Ask, mut found: Found<'a>) -> Result<Found<'a>> {
    let Some(word) = ask.step.any_of(&WORDS) else { return Ok(found) };
    let (noun, base, section) = (found[0].noun(), survey.base(), Section::of(survey));
    let size = |direction: DVec3| survey.extent(direction)[1] - survey.extent(direction)[0];
    let longest = base.axes.into_iter().max_by(|a, b| size(*a).total_cmp(&size(*b))).unwrap_or(DVec3::X);
    let is_round = base.radius().is_some();
    let in_boss = |feature: &Feature| survey.of_kind(Kind::Boss).any(|boss| survey.carries(boss, feature));
    let (legs, side) = (ask.stated(Leg), FACES.iter().find(|(face, _)| *face == word).map(|(_, side)| *side));
    found.retain(|feature| {
        let along = |direction| parallel(feature.axis(), direction);
        let in_arm = section.as_ref().and_then(|section| is_named_arm(survey, section, word, &legs, feature.axis()));
        match (word, in_arm, side) {
            (_, Some(is_named), _) => is_named,
            (OnLongLeg | OnShortLeg | Leg, ..) => false,
            (OnBoss, ..) => in_boss(feature),
            (OnFoot | OnFlange | OnFlanges, ..) => along(base.axis()) && !in_boss(feature),
            (OnBottom | Vertical, ..) => along(DVec3::Z),
            (OnEnd, ..) => along(if is_round { base.axis() } else { longest }),
            (_, _, Some(side)) if !is_round => along(side),
            _ => !along(if is_round { base.axis() } else { DVec3::Z }),
        }
    });
    if found.is_empty() {
        return refuse(format!("the part has no {noun} in that face"));
    }
    Ok(match side.filter(|_| !ask.has(Both) && !is_round) {
        Some(side) => best(found, None, |feature| feature.extent(side)[1]),
        None => found,
    })
}

/// Whether the arm of a section that faces along `normal` is the one that `word` names. `None` if it names no arm.
pub fn is_named_arm(survey: &Survey, section: &Section, word: Word, legs: &[f64], normal: DVec3) -> Option<bool> {
    let size = |direction: DVec3| survey.extent(direction)[1] - survey.extent(direction)[0];
    let (length, other) = (section.tip(normal).map(size), size(normal));
    Some(match word {
        OnFoot | OnWeb => parallel(normal, section.web.inward),
        OnUpright | OnFlange | OnFlanges => parallel(normal, section.flanges[0].inward),
        OnLongLeg => length.is_some_and(|length| length > other),
        OnShortLeg => length.is_some_and(|length| length < other),
        Leg => length.is_some_and(|length| legs.iter().any(|leg| (leg - length).abs() < ROUNDING)),
        _ => return None,
    })
}
