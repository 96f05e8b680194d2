//! The sizes of the part itself.

use glam::DVec3;

use super::aims::{Aim, aims, is_long};
use super::ask::Ask;
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::{self, NEAR, near};
use super::prism::overlap;
use super::stretch::{self, Between, Stretch};
use super::survey::Survey;
use super::walls::{self, Section};
use super::{refuse, resize, revise, rounding};
use crate::language::features::corners;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};
use crate::part::Operation;
use crate::targets::figure;
use crate::{Part, Result, geometry};

/// In the order of work: walls come first, so that an inside size is measured from the new ones.
const KEYS: [Word; 22] = [
    Wall,
    FlangeWall,
    Floor,
    Width,
    Length,
    Centres,
    Side,
    SizeX,
    SizeY,
    Size,
    Diameter,
    Radius,
    Screw,
    Flats,
    Foot,
    Upright,
    Web,
    Flange,
    Extrude,
    Depth,
    Overall,
    CornerRadius,
];

pub fn change(survey: &Survey, ask: &mut Ask) -> Result<Part> {
    if ask.has(Size) && ask.has(Times) && !ask.has(TheFlange) {
        let size = ask.size(Size, "length", survey.base().size(0))?;
        return Ok(scaled(survey, ask, size / survey.base().size(0)));
    }
    ask.stated(Sized);
    // Length and width are told apart before either changes.
    let mut work = Vec::new();
    for key in KEYS.into_iter().chain([InnerRadius]).filter(|key| ask.has(*key)).collect::<Vec<_>>() {
        work.extend(aims(survey, ask, key)?.into_iter().map(|aim| (key, aim)));
    }
    check_distinct(&work)?;
    let mut edited: Option<Part> = None;
    for (key, aim) in work {
        let fresh = edited.as_ref().map(Survey::of).transpose()?;
        let part = revise(fresh.as_ref().unwrap_or(survey), ask, &|draft, ask| match aim {
            Aim::Base(direction, name) => lengthen(draft, ask, key, direction, None, name),
            Aim::Whole(direction, both, name) => lengthen(draft, ask, key, direction, Some(both), name),
            Aim::Across => widen(draft, ask, key),
            Aim::Thickness(kind) => walls::change(draft, ask, key, kind),
            Aim::Corners => rounding::change(draft, ask),
        });
        drop(fresh);
        edited = Some(part?);
    }
    ask.all_read("part")?;
    edited.map_or_else(|| refuse("the request does not say which size to change"), Ok)
}

/// Refuses a length, width and thickness of which one would undo another.
fn check_distinct(work: &[(Word, Aim)]) -> Result<()> {
    let direction = |(key, aim): &(Word, Aim)| match (key, aim) {
        (Length | Width | Extrude, Aim::Base(direction, _)) => Some(*direction),
        _ => None,
    };
    let directions: Vec<_> = work.iter().filter_map(direction).collect();
    let repeats = |(index, first): (usize, &DVec3)| directions[..index].iter().any(|second| parallel(*first, *second));
    if directions.iter().enumerate().any(repeats) {
        return refuse("two of those sizes are the same size of this part");
    }
    Ok(())
}

/// `whole` is given for a size of the whole part, and says whether both of its ends move.
fn lengthen(
    draft: &mut Draft,
    ask: &mut Ask,
    key: Word,
    direction: DVec3,
    whole: Option<bool>,
    name: &str,
) -> Result<()> {
    let (survey, base) = (draft.survey, draft.survey.base());
    let range = range_of(survey, direction, whole);
    let size = range[1] - range[0] - trimmed(survey, direction, range)?;
    let between_flanges = || {
        Section::of(survey).and_then(|section| match section.flanges[..] {
            [first, second] if parallel(first.inward, direction) => Some([first.faces[1], -second.faces[1]]),
            _ => None,
        })
    };
    let inside = survey.cavity().or_else(|| {
        survey
            .features
            .iter()
            .filter(|void| !void.solid && void.is_coaxial(base))
            .max_by(|a, b| a.area.total_cmp(&b.area))
    });
    let growth = match inside.map(|void| void.extent(direction)).or_else(|| ask.has(Inside).then(between_flanges)?) {
        Some([low, high]) if ask.has(Inside) || key == Depth && survey.cavity().is_some() => {
            ask.size(key, &format!("inside {}", if key == Depth { "depth" } else { name }), high - low)? - (high - low)
        }
        None if ask.has(Inside) => return refuse("the part is not hollow"),
        _ if key == Centres => {
            ask.size(key, "distance between the ends' centres", size - base.size(1))? - (size - base.size(1))
        }
        _ if key == Radius => 2.0 * ask.size(key, "radius of the ends", size / 2.0)? - size,
        _ => ask.size(key, name, size)? - size,
    };
    stretch_by(draft, ask, direction, whole, growth)
}

/// Gives a part back the length along its axis that it had `before`. The base takes up the change, or if it
/// was changed itself the end section.
pub fn restore_overall(before: &Survey, part: &Part, ask: &mut Ask) -> Result<Part> {
    let survey = Survey::of(part)?;
    let (up, size) = (survey.base().axis(), |[low, high]: [f64; 2]| high - low);
    let growth = size(before.extent(up)) - size(survey.extent(up));
    let rising = if survey.extent(up)[1] > survey.base().extent(up)[1] + NEAR { up } else { -up };
    if near(growth, 0.0) {
        return Ok(part.clone());
    }
    if survey.of_kind(Kind::Boss).next().is_none() {
        return refuse("the part cannot both change so and keep its overall length");
    }
    let in_base = near(survey.base().size(2), before.base().size(2));
    ask.say(format!("overall length: still {} mm", figure(size(before.extent(up)))));
    revise(&survey, ask, &|draft, ask| stretch_by(draft, ask, rising, (!in_base).then_some(false), growth))
}

fn stretch_by(draft: &mut Draft, ask: &mut Ask, direction: DVec3, whole: Option<bool>, growth: f64) -> Result<()> {
    let (survey, base) = (draft.survey, draft.survey.base());
    let range = range_of(survey, direction, whole);
    let is_extrusion = parallel(direction, base.axis());
    let kept = ask.kept_side(direction).map(|side| side.dot(direction) > 0.0);
    // Which end stays, with `true` for the upper.
    let fixed = kept.or(match whole {
        Some(both) => (!both).then_some(false),
        None if is_extrusion => {
            Some(survey.cavity().is_some_and(|cavity| cavity.open_along(direction) == [true, false]))
        }
        None => heel(survey, direction),
    });
    let shifts = match fixed {
        Some(true) => [-growth, 0.0],
        Some(false) => [0.0, growth],
        None => [-growth / 2.0, growth / 2.0],
    };
    let between = match () {
        _ if ask.has(KeepInset) => Between::KeepsInset,
        _ if kept.is_some() => Between::Stays,
        _ if is_extrusion && is_long(survey) => Between::Follows,
        _ => Between::StaysCentred,
    };
    let is_stacked = base.extent(direction)[1] < range[1] - NEAR;
    let overall = whole == Some(false) && (is_stacked || !is_extrusion);
    let stretch = Stretch { direction, range, shifts, between, overall };
    if stretch.apply(draft, base)? && between == Between::StaysCentred && growth != 0.0 {
        ask.assume(if fixed.is_some() {
            "features stay where they are, or stay centred"
        } else {
            "both ends move equally, and features stay where they are"
        });
    }
    if overall && is_extrusion {
        ask.assume("the boss or section at the end takes up the change");
    }
    Ok(())
}

fn range_of(survey: &Survey, direction: DVec3, whole: Option<bool>) -> [f64; 2] {
    if whole.is_some() { survey.extent(direction) } else { survey.base_extent(direction) }
}

/// How much of the base's size later steps have cut right off.
fn trimmed(survey: &Survey, direction: DVec3, range: [f64; 2]) -> Result<f64> {
    let part = survey.prisms.part;
    let trims = part.steps.iter().any(|step| step.operation == Operation::Intersect)
        || survey.of_kind(Kind::Other).any(|cut| !cut.solid);
    let Some(axis) = DVec3::AXES.into_iter().find(|axis| trims && parallel(*axis, direction)) else { return Ok(0.0) };
    let ends = geometry::measure(part)?.bounds.map(|corner| corner.dot(axis) * axis.dot(direction));
    Ok((ends[0].min(ends[1]) - range[0]).max(0.0) + (range[1] - ends[0].max(ends[1])).max(0.0))
}

/// The end that a lopsided outline is measured from, such as an L's heel or a tab's square end: `true` for the upper.
fn heel(survey: &Survey, direction: DVec3) -> Option<bool> {
    let (base, prism) = (survey.base(), survey.prism(survey.base()));
    let across = direction.cross(base.axis());
    let is_upright = |boss: &&Feature| (0..2).all(|end| near(boss.extent(across)[end], base.extent(across)[end]));
    let stands_at = [0, 1].map(|end| {
        survey
            .of_kind(Kind::Boss)
            .filter(is_upright)
            .any(|boss| overlap(boss.extent(direction), [base.extent(direction)[end]; 2]) > -NEAR)
    });
    if stands_at[0] != stands_at[1] {
        return Some(stands_at[1]);
    }
    let along = prism.flatten(direction);
    let [lower, upper] = loops::extent(&prism.ring, along).map(|level| {
        let flat = prism
            .ring
            .edges()
            .filter(|edge| [edge.start, edge.middle(), edge.end].iter().all(|point| near(point.dot(along), level)));
        flat.map(|edge| edge.length()).sum::<f64>()
    });
    (lower.min(upper) < 0.6 * lower.max(upper)).then_some(upper > lower)
}

fn widen(draft: &mut Draft, ask: &mut Ask, key: Word) -> Result<()> {
    let (survey, base) = (draft.survey, draft.survey.base());
    let growth = resize::across(draft, ask, key, base, "the outside")?;
    // A bush keeps its bore, unless its wall has just been set.
    let inside = if ask.has(Wall) { walls::hollow(survey) } else { survey.cavity() };
    let Some(cavity) = inside.filter(|_| !ask.has(KeepInside)) else { return Ok(()) };
    ask.assume("the wall keeps its thickness");
    match cavity.radius() {
        Some(radius) if radius + growth > NEAR => stretch::rebore(draft, cavity, radius + growth),
        _ => draft.reshape(cavity, |prism| {
            corners::offset(&prism.ring, growth).map_or_else(|| refuse("that leaves no room inside"), Ok)
        }),
    }
}

pub fn scale(survey: &Survey, ask: &mut Ask) -> Result<Part> {
    if ask.has(Factor) || !ask.any(&KEYS) {
        let factor = ask.factor()?;
        return Ok(scaled(survey, ask, factor));
    }
    let mut factors = Vec::new();
    for key in KEYS.into_iter().filter(|key| ask.has(*key)).collect::<Vec<_>>() {
        let base = survey.base();
        let size = |[low, high]: [f64; 2]| high - low;
        let old = match aims(survey, ask, if key == Size && base.radius().is_none() { Length } else { key })?[0] {
            Aim::Base(direction, _) if key == Extrude && base.size(2) < 0.5 * size(survey.extent(direction)) => {
                size(survey.extent(direction))
            }
            Aim::Base(direction, _) => size(survey.base_extent(direction)),
            Aim::Whole(direction, ..) => size(survey.extent(direction)),
            Aim::Across => resize::size_across(base, key),
            _ => return refuse(format!("the part cannot be scaled by its {}", key.prose())),
        };
        factors.push(ask.size(key, &key.prose().replace("extrude", "height"), old)? / old);
    }
    ask.all_read("part")?;
    if factors.iter().any(|factor| (factor / factors[0] - 1.0).abs() > 1e-6) {
        return refuse("no one scale gives all of those sizes");
    }
    Ok(scaled(survey, ask, factors[0]))
}

fn scaled(survey: &Survey, ask: &mut Ask, factor: f64) -> Part {
    let mut part = survey.prisms.part.clone();
    // A part far from the origin stays where it is.
    let nearest = DVec3::from(DVec3::AXES.map(|axis| survey.extent(axis)).map(|[low, high]| 0f64.max(low).min(high)));
    part.scale(factor);
    part.translate(nearest * (1.0 - factor));
    ask.say(format!("the whole part, scaled by {}", figure(factor)));
    part
}
