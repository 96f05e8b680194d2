//! The sizes of the part itself.

use glam::DVec3;

use super::ask::Ask;
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::{self, Form, NEAR, near};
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

/// What a size key means on a part.
#[derive(Clone, Copy)]
enum Aim {
    /// The base's size in a direction.
    Base(DVec3, &'static str),
    /// The whole part's, which grows in that direction, or with `true` both ways.
    Whole(DVec3, bool, &'static str),
    Across,
    Thickness(Word),
    Corners,
}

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

/// Whether the base is an L, T, U or I that is extruded further than its walls are thick.
fn is_profile(survey: &Survey) -> bool {
    let (base, ring) = (survey.base(), &survey.prism(survey.base()).ring);
    let is_bent = corners::corners(&corners::sharpen(ring).0).iter().any(|corner| !corner.convex);
    is_bent && base.area < 0.7 * base.size(0) * base.size(1) && base.size(2) > 2.0 * base.area / ring.perimeter()
}

/// Whether the extrusion is what a user calls the length.
fn is_long(survey: &Survey) -> bool {
    let base = survey.base();
    let [low, high] = survey.extent(base.axis());
    let is_box = survey.cavity().is_some_and(|cavity| cavity.mouth(2).is_some());
    let is_block = base.form == Form::Other && survey.cavity().is_none() && !is_profile(survey);
    let stands = is_block && base.axis().z > 0.9;
    let height = if is_block { base.size(2) } else { high - low };
    !is_box && height > base.size(0) * if stands { 1.5 } else { 0.999 }
}

fn aims(survey: &Survey, ask: &mut Ask, key: Word) -> Result<Vec<Aim>> {
    let base = survey.base();
    let [long, short] = ask.length_and_width([base.axes[0], base.axes[1]]);
    let up = base.axis();
    let is_round = matches!(base.form, Form::Round { .. } | Form::Polygon { sides: 5.., .. });
    let is_section = ask.any(&[TheBoss, TheFlange, TheFeature]);
    let is_stepped = survey.of_kind(Kind::Boss).any(|boss| boss.is_coaxial(base));
    let rising = if survey.extent(up)[1] > base.extent(up)[1] + NEAR || !is_stepped { up } else { -up };
    let extrusion = |name| {
        if is_stepped && is_round && !is_section { Aim::Whole(rising, false, name) } else { Aim::Base(up, name) }
    };
    let section = || Section::of(survey);
    let arm = |section: Section, along_web: bool, name| {
        let (direction, both) = section.direction(along_web);
        Aim::Whole(direction, both, name)
    };
    let nearest = |wanted: DVec3| {
        base.axes
            .into_iter()
            .fold(long, |best, axis| if axis.dot(wanted).abs() > best.dot(wanted).abs() { axis } else { best })
    };
    let all_three = ask.has(Length) && ask.has(Width) && ask.any(&[Extrude, Depth]);
    let height = if base.size(2) < 0.5 * base.size(1) && survey.cavity().is_none() { "thickness" } else { "height" };
    let aim = match key {
        Extrude | Wall if ask.has(TheFlange) && is_profile(survey) => Aim::Thickness(FlangeWall),
        Length | Width | Size if ask.has(TheFlange) && is_profile(survey) => return aims(survey, ask, Flange),
        Wall if is_plain(survey) => Aim::Base(up, "thickness"),
        Floor if is_plain(survey) && survey.of_kind(Kind::Boss).next().is_some() => Aim::Base(up, "thickness"),
        Wall | FlangeWall | Floor => Aim::Thickness(key),
        CornerRadius | InnerRadius => Aim::Corners,
        Length if is_round || is_long(survey) && !all_three => extrusion("length"),
        Length | Centres => Aim::Base(long, "length"),
        Flats if base.radius().is_some() => return refuse("the part is round, so it has no size across flats"),
        Width | Size | Diameter | Radius | Screw | Flats if is_round => Aim::Across,
        Side | Diameter | Radius if matches!(base.form, Form::Polygon { .. }) => Aim::Across,
        Width if is_profile(survey) => match section() {
            Some(section)
                if section.is_angle() && base.size(2) < 2.0 * base.size(0) && !ask.any(&[Length, Extrude]) =>
            {
                Aim::Base(up, "width")
            }
            Some(section) if !section.is_angle() => {
                let along_web = !section.web.is_web;
                arm(section, along_web, "width")
            }
            _ => Aim::Base(short, "width"),
        },
        Width if is_long(survey) && !all_three && short.z > 0.9 => Aim::Base(long, "width"),
        Width | Flats => Aim::Base(short, "width"),
        Diameter | Radius if base.form == Form::Slot => Aim::Base(short, "width"),
        Radius => Aim::Corners,
        Side | Size if !is_round && (key == Side || ask.is_relative() || near(base.size(0), base.size(1))) => {
            return Ok(vec![Aim::Base(long, "length"), Aim::Base(short, "width")]);
        }
        SizeX | SizeY => match nearest(if key == SizeX { DVec3::X } else { DVec3::Y }) {
            axis if axis == up => extrusion("length"),
            _ if base.radius().is_some() => Aim::Across,
            axis => Aim::Base(axis, if key == SizeX { "size from left to right" } else { "size from front to back" }),
        },
        Flange if is_round => Aim::Across,
        Foot | Upright | Web | Flange => match section() {
            Some(section) if section.is_angle() => {
                arm(section, matches!(key, Foot | Web), if matches!(key, Foot | Web) { "foot" } else { "upright" })
            }
            Some(section) if matches!(key, Foot | Upright) && section.web.inward.z.abs() < 0.5 => {
                arm(section, key == Upright, key.name())
            }
            Some(section) => arm(section, matches!(key, Foot | Web), key.name()),
            None => return refuse(format!("the part has no {}", key.prose())),
        },
        Extrude if is_profile(survey) && means_wall(survey, ask) => {
            ask.assume("the thickness is that of the section's walls");
            Aim::Thickness(Wall)
        }
        Extrude if !is_round && is_long(survey) && !is_profile(survey) && up.z < 0.1 && is_small(survey, ask) => {
            ask.assume("the height or thickness is the bar's size from bottom to top");
            Aim::Base(nearest(DVec3::Z), "height")
        }
        Extrude | Depth if is_round && is_long(survey) => extrusion("length"),
        Extrude | Depth => Aim::Base(up, height),
        Overall if is_profile(survey) && !is_long(survey) && nearest(DVec3::Z) != up => {
            Aim::Base(nearest(DVec3::Z), "height")
        }
        Overall => Aim::Whole(rising, false, "overall height"),
        Size => return refuse("the request does not say which size to change"),
        _ => return refuse(format!("the part is not round, so it has no {}", key.prose())),
    };
    Ok(vec![aim])
}

/// Whether the base is a solid slab, whose thickness may be called its wall.
fn is_plain(survey: &Survey) -> bool {
    let base = survey.base();
    let is_hollowed = |void: &Feature| {
        !void.solid
            && void.kind != Kind::Other
            && void.is_coaxial(base)
            && (base.form != Form::Other || void.area > 0.25 * base.area)
    };
    base.size(2) < 0.5 * base.size(1)
        && survey.cavity().is_none()
        && !survey.features.iter().any(is_hollowed)
        && !is_profile(survey)
        && Section::of(survey).is_none()
}

/// Whether `extrude` is set to something of the order of a bar's section, and not of its length.
fn is_small(survey: &Survey, ask: &Ask) -> bool {
    let base = survey.base();
    let limit = (0.4 * base.size(2)).min(2.0 * base.size(0));
    ask.has(Length) || !ask.is_relative() && ask.preview(Extrude, base.size(2)).is_some_and(|new| new < limit)
}

/// "Thick" and "thicker" come as `extrude`. On a section they mean its wall if the number is of that order.
fn means_wall(survey: &Survey, ask: &Ask) -> bool {
    let base = survey.base();
    let wall = 2.0 * base.area / survey.prism(base).ring.perimeter();
    let (Some(as_wall), as_extrusion) = (ask.preview(Extrude, wall), ask.preview(Extrude, base.size(2))) else {
        return false;
    };
    let is_share = as_extrusion.is_some_and(|new| near(new / base.size(2), as_wall / wall));
    !ask.has(Wall)
        && !is_share
        && as_wall < 0.4 * base.size(2)
        && as_wall < wall * if ask.is_relative() { 1.9 } else { 3.0 }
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
    let range = if whole.is_some() { survey.extent(direction) } else { survey.base_extent(direction) };
    let size = range[1] - range[0] - trimmed(survey, direction, range)?;
    let inside = survey.cavity().or_else(|| {
        survey
            .features
            .iter()
            .filter(|void| !void.solid && void.is_coaxial(base))
            .max_by(|a, b| a.area.total_cmp(&b.area))
    });
    let growth = match inside.map(|void| void.extent(direction)) {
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
