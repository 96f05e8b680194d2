//! Picks the features that a step speaks of.

use std::collections::HashMap;

use glam::DVec3;

use super::ask::{Ask, ROUNDING};
use super::feature::{Feature, Kind};
use super::loops::{self, Form, NEAR};
use super::nouns::choices;
use super::pattern::Lattice;
use super::survey::Survey;
use super::{faces, pattern, refuse};
use crate::Result;
use crate::language::directions::SIDES;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};
use crate::language::vocabulary::plural;
use crate::targets::figure;

const NOUNS: [Word; 13] = [
    TheCounterbore,
    TheBore,
    TheHole,
    TheSlot,
    TheWindow,
    ThePocket,
    TheBoss,
    TheNotch,
    TheKeyway,
    TheGroove,
    TheFeature,
    TheBody,
    TheTab,
];
const LOOKS: [(Word, &str); 3] = [(RoundOne, "round"), (SquareOne, "rectangular"), (OddOne, "such")];
pub const DESCRIPTIONS: [Word; 13] = [
    Largest, Smallest, Middle, Outer, Leftmost, Rightmost, Frontmost, Backmost, Topmost, Bottommost, Selected, Blind,
    Sized,
];

pub type Found<'a> = Vec<&'a Feature>;

/// Whether a `change` is of the part's own sizes.
pub fn means_body(survey: &Survey, ask: &Ask) -> bool {
    if ask.any(pattern::KEYS) {
        return false;
    }
    if ask.has(TheFlange) || ask.has(Wall) && !ask.any(&[TheBoss, Diameter, Radius, Size, Length, Width]) {
        return true;
    }
    if ask.any(&NOUNS)
        || ask.any(&DESCRIPTIONS)
        || ask.any(&[Many, Through, Counterbore, CounterboreDepth, Counterbored])
    {
        return false;
    }
    let is_across = ask.any(&[Diameter, Screw]) && !ask.any(&[Length, Width, Extrude]);
    let has_depth =
        |cut: &Feature| !cut.solid && cut.kind != Kind::Other && (0..3).any(|axis| cut.mouth(axis).is_some());
    let is_deep = ask.has(Depth)
        && !ask.any(&[Length, Extrude])
        && survey.cavity().is_none()
        && survey.features.iter().any(has_depth);
    let is_inside = ask.has(Inside) && ask.any(&[Diameter, Radius]);
    let is_picked = ask.selection.is_some() && ask.any(&[Size, Diameter, Depth]);
    !(is_deep || is_inside || is_picked || is_across && survey.base().form == Form::Other)
}

/// Whether a step has any word that picks features out.
pub fn is_picking(ask: &Ask) -> bool {
    let is_named = ask.step.any_of(&NOUNS).is_some_and(|noun| noun != TheBody);
    is_named || ask.any(&DESCRIPTIONS) || ask.any(&LOOKS.map(|look| look.0))
}

pub fn holds(found: &[&Feature], feature: &Feature) -> bool {
    found.iter().any(|other| std::ptr::eq(*other, feature))
}

/// What to call some features in a sentence, as "the hole" or "4 holes".
pub fn name(features: &[&Feature]) -> String {
    match features {
        [one] => format!("the {}", one.noun()),
        _ => format!("{} {}", features.len(), plural(features[0].noun())),
    }
}

/// Never empty, and in the order in which they are drawn.
pub fn features<'a>(survey: &'a Survey, ask: &mut Ask) -> Result<Found<'a>> {
    let noun = ask.step.any_of(&NOUNS).unwrap_or(match () {
        _ if ask.has(TheFlange) && ask.step.head != Change => return Ok(vec![survey.base()]),
        _ if ask.has(Inside) && ask.any(&[Diameter, Radius]) => TheBore,
        _ if ask.any(&[Diameter, Screw, Counterbore, CounterboreDepth, Counterbored, Outer])
            && ask.selection.is_none() =>
        {
            TheHole
        }
        _ => TheFeature,
    });
    among(survey, ask, noun, choices(survey, ask, noun))
}

/// Those that fit the step's words, from the first of `choices` that has any.
pub fn among<'a>(survey: &Survey, ask: &mut Ask, noun: Word, choices: Vec<Found<'a>>) -> Result<Found<'a>> {
    let (many, sized) = (ask.number(Many), ask.stated(Sized));
    let mut fault = None;
    for (rank, candidates) in choices.into_iter().enumerate().filter(|(_, found)| !found.is_empty()) {
        match narrowed(survey, ask, noun, candidates, many, &sized) {
            Ok(found) if found.is_empty() => {}
            Ok(mut found) => {
                found.sort_by_key(|feature| feature.pieces[0]);
                if rank > 0 && found[0].noun() != noun.prose() {
                    ask.assume(format!("\"{}\" means {}", noun.prose(), name(&found)));
                }
                return Ok(found);
            }
            Err(error) => fault = fault.or(Some(error)),
        }
        if !ask.any(&[Sized, Blind, Middle, RoundOne, SquareOne, OddOne]) {
            break;
        }
    }
    fault.map_or_else(|| refuse(format!("the part has no {}", noun.prose())), Err)
}

/// Sorts features into sets of like ones.
pub fn groups<'a>(features: &[&'a Feature]) -> Vec<Found<'a>> {
    let (mut groups, mut positions) = (Vec::<Found>::new(), HashMap::new());
    for feature in features {
        let position = *positions.entry(feature.likeness()).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(feature);
    }
    groups
}

fn off_centre(survey: &Survey, feature: &Feature) -> f64 {
    feature.centre.distance(survey.face_centre(feature))
}

pub fn is_central(survey: &Survey, feature: &Feature) -> bool {
    off_centre(survey, feature) < 0.5 * feature.size(1)
}

/// The `count` that score highest, with any that tie with the last of them.
pub fn best<'a>(mut features: Found<'a>, count: Option<usize>, score: impl Fn(&Feature) -> f64) -> Found<'a> {
    let mut scores: Vec<_> = features.iter().map(|feature| score(feature)).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    let least = scores.iter().take(count.unwrap_or(1)).next_back().map_or(0.0, |score| score - 5.0 * NEAR);
    features.retain(|feature| score(feature) > least);
    features
}

fn narrowed<'a>(
    survey: &Survey,
    ask: &mut Ask,
    noun: Word,
    all: Found<'a>,
    many: Option<usize>,
    sized: &[f64],
) -> Result<Found<'a>> {
    let (word, is_except) = (if noun == TheFeature { "feature" } else { all[all.len() - 1].noun() }, ask.has(Except));
    let in_face = faces::narrowed(survey, ask, all.clone())?;
    let mut found = described(survey, ask, in_face, many.filter(|_| !is_except), sized)?;
    if is_except {
        if !ask.any(&DESCRIPTIONS) && !ask.any(&LOOKS.map(|look| look.0)) && !ask.any(&faces::WORDS) {
            return refuse(format!("the request does not say which {word} is the exception"));
        }
        let excepted: std::collections::HashSet<_> = found.iter().copied().map(std::ptr::from_ref).collect();
        found = all.into_iter().filter(|feature| !excepted.contains(&std::ptr::from_ref(*feature))).collect();
        return if found.is_empty() { refuse(format!("the part has no other {word}")) } else { Ok(found) };
    }
    if let Some(many) = many.filter(|many| *many != found.len()) {
        let outer = found.iter().copied().filter(|feature| !is_central(survey, feature)).collect();
        let mut fitting: Vec<_> = groups(&found).into_iter().filter(|group| group.len() == many).collect();
        fitting.extend(Some(outer).filter(|outer: &Found| fitting.is_empty() && outer.len() == many));
        let [only] = fitting.as_slice() else {
            return refuse(format!(
                "the request speaks of {many} {}, and the part has {} such",
                plural(word),
                found.len()
            ));
        };
        return Ok(only.clone());
    }
    let is_vague = noun == TheFeature && !ask.any(&DESCRIPTIONS) && !ask.any(pattern::KEYS) && groups(&found).len() > 1;
    if found.len() > 1 && (ask.has(Single) || is_vague) {
        if ask.selection.is_some() {
            return picked(survey, ask, found);
        }
        // "The hole" of a pin or a box may be drawn once in each wall.
        let is_one =
            found.iter().all(|feature| feature.is_coaxial(found[0]) && feature.likeness() == found[0].likeness());
        let is_typical = groups(&found).len() == 1
            && ask.step.head == Change
            && ask.step.any_of(&DESCRIPTIONS).is_none_or(|word| matches!(word, Sized | Largest | Smallest | Outer));
        if !is_one && !is_typical {
            return refuse(format!("{} {} fit the words: say which, or select it", found.len(), plural(word)));
        }
        ask.assume(format!("the request means all {}", name(&found)));
    }
    Ok(found)
}

fn described<'a>(
    survey: &Survey,
    ask: &Ask,
    mut found: Found<'a>,
    many: Option<usize>,
    sized: &[f64],
) -> Result<Found<'a>> {
    let word = found[found.len() - 1].noun();
    if let Some((look, adjective)) = LOOKS.into_iter().find(|(look, _)| ask.has(*look)) {
        found.retain(|feature| feature.look == look);
        if found.is_empty() {
            return refuse(format!("the part has no {adjective} {word}"));
        }
    }
    if let Some(size) = sized.first() {
        found = of_size(ask, &found, sized);
        if found.is_empty() {
            return refuse(format!("the part has no {word} of {} mm", figure(*size)));
        }
    }
    if ask.has(Blind) && !(ask.has(Depth) && found.iter().all(|feature| feature.is_through())) {
        found.retain(|feature| !feature.is_through());
        if found.is_empty() {
            return refuse(format!("the part has no blind {word}"));
        }
    }
    if ask.has(Selected)
        || ask.selection.is_some() && found.iter().any(|feature| feature.kind == Kind::Base) && !ask.has(TheBoss)
    {
        let one = picked(survey, ask, found.clone())?;
        let is_set =
            ask.has(TheHole) && !ask.has(Single) && (many.is_some_and(|many| many > 1) || ask.any(pattern::KEYS));
        found.retain(
            |feature| if is_set { feature.likeness() == one[0].likeness() } else { std::ptr::eq(*feature, one[0]) },
        );
    }
    if ask.has(Outer) {
        let is_spaced = ask.any(pattern::KEYS) || ask.any(&[Inset, Inward, Outward]) && many.is_none();
        let many = many.filter(|_| !SIDES.iter().any(|(word, _)| ask.has(*word)));
        found = outer(survey, found, many, is_spaced);
        if found.is_empty() {
            return refuse(format!("the part has only a central {word}"));
        }
    }
    if let Some(sign) = ask.step.any_of(&[Largest, Smallest]).map(|word| if word == Largest { 1.0 } else { -1.0 }) {
        found = best(found, None, |feature| sign * feature.area.sqrt());
    }
    if ask.any(&[Depth, Through]) && !ask.any(&DESCRIPTIONS) && found.iter().any(|cut| !cut.is_through()) {
        found.retain(|cut| !cut.is_through() || cut.is_open_sided());
    }
    if ask.has(Middle) {
        found = middle(survey, found, many)?;
    }
    let sides: Vec<_> =
        SIDES.iter().filter(|(word, _)| ask.has(*word)).map(|(_, side)| as_seen(&found, *side)).collect();
    if !sides.is_empty() && found.len() > 1 {
        let (count, direction) = (found.len(), sides.iter().sum::<DVec3>());
        found = best(found, many, |feature| feature.centre.dot(direction));
        if found.len() == count && many != Some(count) {
            return refuse(format!("no {word} is further that way than the others"));
        }
    }
    Ok(found)
}

/// Seen from above, the top of a plate is its back; seen from the front, the back of a wall is its top.
fn as_seen(features: &[&Feature], side: DVec3) -> DVec3 {
    let is_level = features.iter().all(|feature| (feature.centre - features[0].centre).dot(side).abs() < NEAR);
    let is_side_by_side = features.iter().all(|feature| parallel(feature.axis(), side))
        && !features.iter().all(|feature| feature.is_coaxial(features[0]));
    if side.x == 0.0 && (is_level || is_side_by_side && side.z != 0.0) { DVec3::new(0.0, side.z, side.y) } else { side }
}

fn of_size<'a>(ask: &Ask, features: &[&'a Feature], sizes: &[f64]) -> Found<'a> {
    let within = |low: f64, high: f64| {
        let has =
            |feature: &&Feature| (0..2).any(|axis| (low - ROUNDING..high + ROUNDING).contains(&feature.size(axis)));
        features.iter().copied().filter(has).collect::<Found>()
    };
    let has_all =
        |feature: &&Feature| sizes.iter().all(|size| (0..2).any(|axis| (feature.size(axis) - size).abs() < ROUNDING));
    let size = sizes[0];
    let exact = best(features.iter().copied().filter(has_all).collect(), None, |feature| {
        -(feature.size(0) - size).abs().min((feature.size(1) - size).abs())
    });
    match ask.screw(Sized) {
        _ if !exact.is_empty() => exact,
        // A hole named for its screw may be a tapping, nominal or close size.
        Some(screw) => best(within(0.8 * screw, 1.2 * screw), None, |hole| -(hole.size(0) - 1.05 * screw).abs()),
        None if ask.has(Radius) => within(2.0 * size, 2.0 * size),
        None => features
            .iter()
            .copied()
            .filter(|feature| feature.kind == Kind::Boss && (feature.size(2) - size).abs() < ROUNDING)
            .collect(),
    }
}

/// With `is_spaced` the step is about a whole pattern.
fn outer<'a>(survey: &Survey, mut found: Found<'a>, many: Option<usize>, is_spaced: bool) -> Found<'a> {
    if many == Some(found.len()) || found.len() == 1 && found[0].size(0) < 0.25 * survey.base().size(1) {
        return found;
    }
    let sets = groups(&found);
    let lattice = |set: &Found| Lattice::of(survey, set).filter(|_| set.len() > 2);
    if let ([_], Some(lattice), None) = (sets.as_slice(), lattice(&found), many) {
        // Of a row it means the ends, and of a full grid the corners. Two rows are all outside.
        let is_whole = is_spaced || lattice.levels.iter().any(|levels| levels.len() == 2);
        return if is_whole { found } else { best(found, None, |feature| off_centre(survey, feature)) };
    }
    found.retain(|feature| !is_central(survey, feature));
    let farthest = best(found.clone(), many, |feature| off_centre(survey, feature));
    if many.is_some_and(|many| many == farthest.len()) || found.len() <= 2 {
        return if many.is_some() { farthest } else { found };
    }
    // Mounting holes are the set of like ones that reaches farthest out.
    let sets: Vec<_> = groups(&found).into_iter().filter(|set| set.len() > 1).collect();
    let reach = |set: &Found| set.iter().map(|feature| off_centre(survey, feature)).fold(0.0, f64::max);
    let widest = sets.iter().map(reach).fold(0.0, f64::max);
    if sets.is_empty() {
        found
    } else {
        sets.iter().filter(|set| reach(set) > widest - NEAR).flatten().copied().collect()
    }
}

fn middle<'a>(survey: &Survey, mut found: Found<'a>, many: Option<usize>) -> Result<Found<'a>> {
    let (count, first) = (found.len(), found[0]);
    if count > 2 && first.solid && found.iter().all(|feature| feature.is_coaxial(first)) {
        found.sort_by(|a, b| a.centre.dot(first.axis()).total_cmp(&b.centre.dot(first.axis())));
        return Ok(found[(count - 1) / 2..=count / 2].to_vec());
    }
    found.retain(|feature| feature.kind != Kind::Base || count == 1);
    let centroid = found.iter().map(|feature| feature.centre).sum::<DVec3>() / found.len() as f64;
    let is_set = found.len() > 2 && groups(&found).len() == 1;
    let nearest = best(found.clone(), many, |feature| {
        if is_set { -feature.centre.distance(centroid) } else { -off_centre(survey, feature) }
    });
    let is_plain =
        nearest.len() < found.len() || found.len() == 1 || nearest.iter().all(|feature| is_central(survey, feature));
    if is_plain { Ok(nearest) } else { refuse(format!("the part has no {} in the middle", first.noun())) }
}

/// The feature nearest the selected point.
fn picked<'a>(survey: &Survey, ask: &Ask, found: Found<'a>) -> Result<Found<'a>> {
    let Some(point) = ask.selection else {
        let found: Found = found.into_iter().filter(|feature| feature.kind != Kind::Base).collect();
        return if found.len() == 1 { Ok(found) } else { refuse("nothing is selected") };
    };
    let distance = |feature: &Feature| {
        let (prism, [low, high], level) = (survey.prism(feature), feature.extents[2], point.dot(feature.axis()));
        let beside = if let Kind::Bite(_) = feature.kind {
            feature.radial(point).length() - feature.size(0) / 2.0
        } else if survey.surrounds(feature, point) {
            0.0
        } else {
            loops::distance_to_loop(prism.locate(point), &prism.ring)
        };
        beside.max(0.0).hypot((low - level).max(level - high).max(0.0))
    };
    // A point on a hole's wall is on the base too: the smallest wins a tie.
    let nearest = best(found, None, |feature| -distance(feature).max(ROUNDING));
    let smallest = nearest.into_iter().min_by(|a, b| a.area.total_cmp(&b.area));
    let is_close = |feature: &&Feature| distance(feature) < feature.size(1).max(1.0);
    smallest.filter(is_close).map_or_else(|| refuse("the selection is not on such a feature"), |one| Ok(vec![one]))
}
