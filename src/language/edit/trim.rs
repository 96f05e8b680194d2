//! Takes [bites](super::bites) away from an outline.

use super::ask::Ask;
use super::bites::{Bite, BiteKind, Bitten};
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::{self, Relation};
use super::prism::Prism;
use super::survey::Survey;
use super::{place, refuse, select};
use crate::Result;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};
use crate::part::Loop;

/// The kind of bite that a step's noun can mean.
pub fn bite_named(ask: &Ask) -> Option<(Word, BiteKind)> {
    let nouns = [
        (TheTab, BiteKind::Tab),
        (TheEnd, BiteKind::End),
        (TheNotch, BiteKind::Notch),
        (TheGroove, BiteKind::Notch),
        (TheCorners, BiteKind::Corner),
    ];
    nouns.into_iter().find(|(noun, _)| ask.has(*noun))
}

pub fn remove<'a>(draft: &mut Draft<'a>, ask: &mut Ask, (noun, kind): (Word, BiteKind)) -> Result<()> {
    let survey = draft.survey;
    let bitten = |solid: &'a Feature| Some((solid, Bitten::of(survey.prisms.as_drawn(solid.pieces[0]))?));
    let outlines: Vec<(&Feature, Bitten)> = survey.solids().filter_map(bitten).collect();
    let (mut candidates, mut bites) = (Vec::new(), Vec::new());
    for (solid, bitten) in &outlines {
        for bite in bitten.bites.iter().filter(|bite| bite.kind == kind) {
            let prism = Prism { ring: bite.outline.clone(), ..survey.prism(solid).clone() };
            candidates.push(Feature { kind: Kind::Bite(kind), ..Feature::of(&[&prism], solid.pieces.clone()) });
            bites.push(bite);
        }
    }
    let found = select::among(survey, ask, noun, vec![candidates.iter().collect()])?;
    ask.say(format!("removed {}", select::name(&found)));
    for (solid, bitten) in &outlines {
        let is_chosen = |feature: &Feature| feature.pieces == solid.pieces && select::holds(&found, feature);
        let chosen: Vec<_> =
            candidates.iter().zip(&bites).filter(|each| is_chosen(each.0)).map(|each| *each.1).collect();
        if !chosen.is_empty() {
            remove_from(draft, ask, solid, bitten, &chosen)?;
        }
    }
    Ok(())
}

fn remove_from(draft: &mut Draft, ask: &mut Ask, solid: &Feature, bitten: &Bitten, chosen: &[&Bite]) -> Result<()> {
    let survey = draft.survey;
    let reaches = |other: &&Feature| {
        let mut outward = chosen.iter().filter(|bite| bite.outline.signed_area() > 0.0);
        other.kind != Kind::Base && outward.any(|bite| relation(survey, solid, other, &bite.outline) != Relation::Apart)
    };
    let in_bites: Vec<_> = survey.neighbours(solid).into_iter().filter(reaches).collect();
    let is_squared = chosen[0].kind == BiteKind::End && !in_bites.is_empty();
    let Some(plain) = bitten.without(chosen, is_squared) else { return refuse("nothing would be left of the outline") };
    if is_squared {
        ask.assume("the end is made square and keeps its length, as there are features in it");
    }
    let is_stranded = |other: &&Feature| relation(survey, solid, other, &plain) == Relation::Apart;
    place::take_along(draft, ask, &in_bites.into_iter().filter(is_stranded).collect::<Vec<_>>());
    draft.redraw(solid, &plain);
    Ok(())
}

/// How a feature lies to a loop of a solid's sketch. One on another axis counts as a point.
fn relation(survey: &Survey, solid: &Feature, other: &Feature, ring: &Loop) -> Relation {
    let (own, theirs) = (survey.prism(solid), survey.prism(other));
    match () {
        _ if parallel(solid.axis(), other.axis()) => loops::relation(&theirs.seen_from(&theirs.ring, own), ring),
        _ if ring.contains(own.locate(other.centre)) => Relation::Within,
        _ => Relation::Apart,
    }
}
