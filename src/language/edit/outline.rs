//! Edits that draw a loop anew: in another shape, or without some of its bites.

use glam::{DVec2, dvec2};

use super::ask::Ask;
use super::bites::{BiteKind, Bitten};
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::near;
use super::prism::Prism;
use super::survey::Survey;
use super::{refuse, revise, select};
use crate::language::features::site;
use crate::language::vocabulary::Word::{self, *};
use crate::part::{Dimension, Loop};
use crate::targets::figure;
use crate::{Part, Result};

/// The width of a new rectangle or slot, over its length, where the old outline has no longer side.
const USUAL_WIDTH: f64 = 0.6;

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

pub fn remove_bites<'a>(draft: &mut Draft<'a>, ask: &mut Ask, (noun, kind): (Word, BiteKind)) -> Result<()> {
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
    for (solid, bitten) in &outlines {
        let is_chosen = |feature: &Feature| feature.pieces == solid.pieces && select::holds(&found, feature);
        let chosen: Vec<_> =
            candidates.iter().zip(&bites).filter(|each| is_chosen(each.0)).map(|each| *each.1).collect();
        if chosen.is_empty() {
            continue;
        }
        let Some(plain) = bitten.without(&chosen) else { return refuse("nothing would be left of the outline") };
        // What was in a tab or on it goes with it.
        let own = survey.prism(solid);
        let is_stranded = |other: &&Feature| {
            let centre = own.locate(other.centre);
            !plain.contains(centre) && chosen.iter().any(|bite| bite.outline.contains(centre))
        };
        survey.neighbours(solid).into_iter().filter(is_stranded).for_each(|other| draft.remove(other));
        redraw(draft, solid, &plain);
    }
    ask.say(format!("removed {}", select::name(&found)));
    Ok(())
}

/// Gives a feature a new outline, drawn as in its first piece's sketch, in place of the old one and its detours.
fn redraw(draft: &mut Draft, feature: &Feature, ring: &Loop) {
    let (prisms, own) = (&draft.survey.prisms, draft.survey.prism(feature));
    for &piece in &feature.pieces {
        let prism = &prisms.all[piece];
        draft.items[piece].prism.ring =
            if prism.plane == own.plane { ring.clone() } else { own.seen_from(ring, prism) };
        prisms.detours(piece).for_each(|detour| draft.items[detour].removed = true);
    }
}

/// Carries out a `change` that names a shape.
pub fn reshape(survey: &Survey, ask: &mut Ask, shape: Word) -> Result<Part> {
    let mut part = revise(survey, ask, &|draft, ask| {
        let features = subjects(draft.survey, ask)?;
        let name = select::name(&features);
        features.iter().try_for_each(|feature| reshape_one(draft, ask, feature, shape, &name))?;
        ask.all_read(features[0].noun())
    })?;
    // A square hole has no diameter.
    let old = survey.prisms.part;
    let addresses: Vec<_> = subjects(survey, ask)?.iter().map(|feature| survey.prism(feature).address).collect();
    let perimeter = |part: &Part, [step, face, ring]: [usize; 3]| {
        part.steps[step].faces[face].loops().nth(ring).map_or(0.0, Loop::perimeter)
    };
    let sized_them = |dimension: &&Dimension| {
        let mut driven = old.clone();
        driven.drive(&dimension.name, dimension.value + 1.0).is_ok()
            && addresses.iter().any(|address| !near(perimeter(old, *address), perimeter(&driven, *address)))
    };
    let outdated: Vec<_> = old.dimensions.iter().filter(sized_them).map(|dimension| &dimension.name).collect();
    part.dimensions.retain(|dimension| !outdated.contains(&&dimension.name));
    Ok(part)
}

fn subjects<'a>(survey: &'a Survey, ask: &mut Ask) -> Result<select::Found<'a>> {
    if select::is_picking(ask) { select::features(survey, ask) } else { Ok(vec![survey.base()]) }
}

fn reshape_one(draft: &mut Draft, ask: &mut Ask, feature: &Feature, shape: Word, name: &str) -> Result<()> {
    let prism = draft.survey.prism(feature);
    if prism.is_detour() || feature.is_open_sided() {
        return refuse(format!("{name} is open at the side, so it cannot take another shape"));
    }
    let old = draft.survey.prisms.as_drawn(feature.pieces[0]);
    let along = prism.flatten(feature.axes[0]);
    let [low, high] = site::moved(old, |point| dvec2(point.dot(along), point.dot(along.perp()))).bounds();
    let (length, width) = ((high - low).max_element(), (high - low).min_element());
    let is_oblong = matches!(shape, Rect | Slot | Dee) && !ask.has(Side);
    // What passed through a hole must pass through its successor, so a cut keeps its width and a solid its length.
    let usual = match (is_oblong, width > 0.9 * length, feature.solid) {
        (true, true, true) => dvec2(length, USUAL_WIDTH * length),
        (true, true, false) => dvec2(width / USUAL_WIDTH, width),
        (false, _, false) => DVec2::splat(width),
        _ => dvec2(length, width),
    };

    let (ring, is_sized) = ask.outline(usual, is_oblong && shape != Rect)?;
    let [new_low, new_high] = ring.bounds();
    let drawn = new_high - new_low;
    let scale = match shape {
        _ if is_sized => DVec2::ONE,
        Rect if is_oblong => usual / drawn,
        _ => DVec2::splat(usual.x / drawn.max_element()),
    };
    let (middle, origin) =
        (low.midpoint(high), if shape == Polygon { DVec2::ZERO } else { new_low.midpoint(new_high) });
    let mut ring = site::moved(&ring, |point| along.rotate((point - origin) * scale + middle));
    if let Loop::Circle { radius, .. } = &mut ring {
        *radius = drawn.x * scale.x / 2.0;
    }
    redraw(draft, feature, &ring);

    let [x, y] = (drawn * scale).to_array().map(figure);
    let shape = match shape {
        Rect | Cube => "rectangle".into(),
        Polygon => format!("polygon of {} sides", ring.curve_count()),
        other => other.prose(),
    };
    ask.say(format!("outline of {name}: a {shape}, {x} × {y} mm"));
    if !is_sized {
        ask.assume("the new outline takes its size from the old one");
    }
    Ok(())
}
