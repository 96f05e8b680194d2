//! Moves, copies and removes features.

use std::collections::HashSet;

use glam::DAffine3;

use super::ask::Ask;
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::NEAR;
use super::prism::hull;
use super::survey::Survey;
use super::{motion, refuse, select};
use crate::Result;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::*;

/// A feature with what goes wherever it goes: a hole's counterbore and keyway, or what is in and on a boss.
pub fn with_riders<'a>(survey: &'a Survey, feature: &'a Feature) -> Vec<&'a Feature> {
    let mut set = vec![feature];
    let mut next = 0;
    while let Some(carrier) = set.get(next).copied() {
        next += 1;
        for rider in survey.neighbours(carrier) {
            let is_bore = |cut: &Feature| matches!(cut.kind, Kind::Hole | Kind::Window | Kind::Counterbore);
            let is_stepped = is_bore(carrier)
                && is_bore(rider)
                && rider.is_coaxial(carrier)
                && (rider.kind == Kind::Counterbore || carrier.kind == Kind::Counterbore);
            // A hole that goes through a pocket's floor is the plate's own.
            let is_own = carrier.solid
                || !rider.is_through()
                || rider.is_open_sided()
                || survey.prism(rider).is_detour()
                || rider.solid;
            let rides = is_stepped || survey.carries(carrier, rider) && is_own;
            if rides && !set.iter().any(|known| std::ptr::eq(*known, rider)) {
                set.push(rider);
            }
        }
    }
    set
}

/// As [`with_riders`], for a member of a pattern: a hole takes along the boss that it is in.
pub fn with_standoffs<'a>(survey: &'a Survey, member: &'a Feature) -> Vec<&'a Feature> {
    let is_standoff = |boss: &&Feature| !member.solid && boss.kind == Kind::Boss && boss.is_coaxial(member);
    let standoff = survey.neighbours(member).into_iter().filter(is_standoff).max_by(|a, b| a.area.total_cmp(&b.area));
    with_riders(survey, standoff.unwrap_or(member))
}

pub fn remove(draft: &mut Draft, ask: &mut Ask) -> Result<()> {
    let survey = draft.survey;
    let features = select::features(survey, ask)?;
    let mut riders = Vec::new();
    for feature in &features {
        if feature.kind == Kind::Base {
            draft.remove(feature);
            riders.extend(in_base_alone(survey, ask, &features)?);
            continue;
        }
        if feature.kind == Kind::Counterbore {
            draft.remove(feature);
            let (Some(mouth), Some(hole)) = (feature.mouth(2), survey.hole_under(feature)) else { continue };
            let ([floor, _], rim, sign) = (hole.extent(mouth), feature.extent(mouth)[1], mouth.dot(hole.axis()));
            let is_lined = hole.pieces.iter().any(|piece| survey.prisms.all[*piece].extent(mouth)[1] > rim - NEAR);
            if !is_lined {
                let floor =
                    hole.pieces.iter().map(|piece| survey.prisms.all[*piece].extent(mouth)[0]).fold(floor, f64::min);
                draft.set_levels(hole, [floor * sign, rim * sign])?;
            }
            continue;
        }
        let mouth = feature.mouth(2).filter(|_| feature.solid);
        // A hole that goes on through the base outlives its boss.
        let outlives = |rider: &Feature| {
            !rider.solid && mouth.is_some_and(|mouth| rider.extent(mouth)[0] < feature.extent(mouth)[0] - NEAR)
        };
        draft.remove(feature);
        riders.extend(with_riders(survey, feature).into_iter().filter(|rider| !outlives(rider)));
        if !feature.solid {
            reopen_holes(draft, feature)?;
        }
    }
    let is_base = matches!(features[..], [only] if only.kind == Kind::Base);
    ask.say(format!("removed {}", if is_base { "the base".into() } else { select::name(&features) }));
    take_along(draft, ask, &riders);
    Ok(())
}

/// Removes features that were in or on what is removed, and says so.
pub fn take_along(draft: &mut Draft, ask: &mut Ask, riders: &[&Feature]) {
    for rider in riders {
        if !draft.items[rider.pieces[0]].removed {
            ask.assume(format!("each {} in it or on it goes too", rider.noun()));
        }
        draft.remove(rider);
    }
}

/// All but the solids that stay and the cuts that are in them.
fn in_base_alone<'a>(survey: &'a Survey, ask: &Ask, going: &[&Feature]) -> Result<Vec<&'a Feature>> {
    let staying: Vec<_> = survey.solids().filter(|solid| !select::holds(going, solid)).collect();
    if staying.is_empty() || !ask.any(&[TheFlange, TheBody]) {
        return refuse("the base cannot be removed");
    }
    let kept: HashSet<_> =
        staying.iter().flat_map(|solid| with_riders(survey, solid)).map(|it| survey.index(it)).collect();
    Ok(survey.features.iter().filter(|it| !kept.contains(&survey.index(it))).collect())
}

/// Through holes that began at a filled pocket's floor go on to the surface.
fn reopen_holes(draft: &mut Draft, pocket: &Feature) -> Result<()> {
    let (survey, Some(mouth)) = (draft.survey, pocket.mouth(2)) else { return Ok(()) };
    let rim = pocket.extent(mouth)[1];
    for hole in survey.neighbours(pocket).into_iter().filter(|hole| hole.is_through() && survey.carries(pocket, hole)) {
        let [low, high] =
            hull(hole.pieces.iter().map(|piece| survey.prisms.all[*piece].extent(mouth))).unwrap_or_default();
        if high < rim - NEAR && parallel(hole.axis(), mouth) && !draft.items[hole.pieces[0]].removed {
            draft.set_levels(hole, [low, rim].map(|level| level * mouth.dot(hole.axis())))?;
        }
    }
    Ok(())
}

/// Carries out `move` and `copy`.
pub fn relocate(draft: &mut Draft, ask: &mut Ask) -> Result<()> {
    let features = select::features(draft.survey, ask)?;
    if !shift(draft, ask, &features)? {
        return refuse(format!("the request does not say where {} should go", select::name(&features)));
    }
    ask.all_read(features[0].noun())
}

/// Moves or copies features as the step says. Returns whether it says anything of the kind.
pub fn shift(draft: &mut Draft, ask: &mut Ask, features: &[&Feature]) -> Result<bool> {
    let (survey, name) = (draft.survey, select::name(features));
    let is_copy = ask.step.head == Copy;
    let is_placed =
        ask.any(&[Centred, Mirror]) || ask.step.arguments.iter().any(|(key, _)| (Inset..=Turn).contains(key));
    if !is_placed {
        return Ok(false);
    }
    if features.iter().any(|feature| feature.kind == Kind::Base) {
        return refuse("the base cannot be moved or copied");
    }
    let motions = motion::of(survey, ask, features, &name)?;
    let repeats = if is_copy { ask.number(Count).unwrap_or(1) } else { 1 };
    if repeats.saturating_mul(features.len()) > crate::limits::CURVES {
        return refuse("that is more than a part can hold");
    }
    let mut is_taken = vec![false; survey.features.len()];
    let mut copies = 0;
    for (feature, motion) in features.iter().zip(motions) {
        let mut set = if features.len() > 1 { with_standoffs(survey, feature) } else { with_riders(survey, feature) };
        set.retain(|rider| !std::mem::replace(&mut is_taken[survey.index(rider)], true));
        if !is_copy {
            draft.transform(&set, motion);
        } else if !lands_on_twin(survey, feature, motion) {
            copies += repeats;
            std::iter::successors(Some(motion), |so_far| Some(motion * *so_far))
                .take(repeats)
                .for_each(|motion| draft.copy(&set, motion));
        }
    }
    if is_copy && copies == 0 {
        return refuse(format!("the copy would land on a {} that is already there", features[0].noun()));
    }
    if is_copy {
        ask.say(format!("{copies} {} of {name}", if copies == 1 { "copy" } else { "copies" }));
    }
    Ok(true)
}

fn lands_on_twin(survey: &Survey, feature: &Feature, motion: DAffine3) -> bool {
    let (centre, long) = (motion.transform_point3(feature.centre), motion.transform_vector3(feature.axes[0]));
    survey.prisms.touching([centre; 2]).into_iter().map(|prism| &survey.features[survey.owners[prism]]).any(|other| {
        let is_aligned = other.radius().is_some() || parallel(other.axes[0], long);
        other.likeness() == feature.likeness() && other.centre.distance(centre) < NEAR && is_aligned
    })
}
