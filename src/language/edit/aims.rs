//! What each size key means on a part: a rod's length is its extrusion, and a channel's width runs along its web.

use glam::DVec3;

use super::ask::{Ask, ROUNDING};
use super::feature::{Feature, Kind};
use super::loops::{Form, NEAR, near};
use super::refuse;
use super::survey::Survey;
use super::walls::Section;
use crate::Result;
use crate::language::features::corners;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};
use crate::targets::figure;

const LEGS: [Word; 6] = [OnLongLeg, OnShortLeg, OnLegs, Leg, OnFoot, OnUpright];

/// What a size key means on a part.
#[derive(Clone, Copy)]
pub enum Aim {
    /// The base's size in a direction.
    Base(DVec3, &'static str),
    /// The whole part's, which grows in that direction, or with `true` both ways.
    Whole(DVec3, bool, &'static str),
    Across,
    Thickness(Word),
    Corners,
}

/// Whether the base is an L, T, U or I that is extruded further than its walls are thick.
fn is_profile(survey: &Survey) -> bool {
    let (base, ring) = (survey.base(), &survey.prism(survey.base()).ring);
    let is_bent = corners::corners(&corners::sharpen(ring).0).iter().any(|corner| !corner.convex);
    is_bent && base.area < 0.7 * base.size(0) * base.size(1) && base.size(2) > 2.0 * base.area / ring.perimeter()
}

/// Whether the extrusion is what a user calls the length.
pub fn is_long(survey: &Survey) -> bool {
    let base = survey.base();
    let [low, high] = survey.extent(base.axis());
    let is_box = survey.cavity().is_some_and(|cavity| cavity.mouth(2).is_some());
    let is_block = base.form == Form::Other && survey.cavity().is_none() && !is_profile(survey);
    let stands = is_block && base.axis().z > 0.9;
    let height = if is_block { base.size(2) } else { high - low };
    !is_box && height > base.size(0) * if stands { 1.5 } else { 0.999 }
}

fn is_lying_bar(survey: &Survey) -> bool {
    is_long(survey) && !is_profile(survey) && survey.base().axis().z < 0.1
}

pub fn aims(survey: &Survey, ask: &mut Ask, key: Word) -> Result<Vec<Aim>> {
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
    // Of three sizes, the length is the sketch's, unless it is the longest of a bar that lies on its side.
    let new = |key| ask.preview(key, base.size(0)).filter(|_| !ask.is_relative());
    let is_longest = new(Length) > new(Width) && new(Length) > new(Extrude);
    let is_along = up.z.abs() < 0.1 && (is_longest || ask.is_relative() && is_long(survey));
    let all_three = ask.has(Length) && ask.has(Width) && ask.any(&[Extrude, Depth]) && !is_along;
    let height = if base.size(2) < 0.5 * base.size(1) && survey.cavity().is_none() { "thickness" } else { "height" };
    let is_leg = matches!(key, Length | Size | Side | Foot | Upright | Overall) && ask.any(&LEGS);
    if is_leg || matches!(key, Foot | Upright) && is_gusset(survey) {
        let aim = |leg| if is_gusset(survey) { Aim::Base(leg, "leg") } else { Aim::Whole(leg, false, "leg") };
        return Ok(legs(survey, ask, key)?.into_iter().map(aim).collect());
    }
    if let Some([length, width]) = cross_section(survey, ask).filter(|_| matches!(key, Length | Width)) {
        return Ok(vec![Aim::Base(if key == Length { length } else { width }, "side of the section")]);
    }
    let aim = match key {
        Extrude | Wall if ask.has(TheFlange) && is_profile(survey) => Aim::Thickness(FlangeWall),
        Length | Width | Size if ask.has(TheFlange) && is_profile(survey) => return aims(survey, ask, Flange),
        Wall if is_plain(survey) => Aim::Base(up, "thickness"),
        Floor if is_plain(survey) && survey.of_kind(Kind::Boss).next().is_some() => Aim::Base(up, "thickness"),
        Wall | FlangeWall | Floor => Aim::Thickness(key),
        CornerRadius | InnerRadius => Aim::Corners,
        Length if is_round || is_long(survey) && !all_three => extrusion("length"),
        Length if is_profile(survey) && !ask.any(&[Width, Extrude]) => extrusion("length"),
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
        Extrude if !is_round && !all_three && is_lying_bar(survey) && is_small(survey, ask) => {
            ask.assume("the height or thickness is the bar's size from bottom to top");
            Aim::Base(nearest(DVec3::Z), "height")
        }
        Extrude | Overall if is_profile(survey) && means_section(survey, ask, key) => {
            let upward = nearest(if up.z.abs() > 0.9 { DVec3::Y } else { DVec3::Z });
            match section() {
                Some(section) => {
                    let along_web = !parallel(section.web.inward, upward);
                    arm(section, along_web, "height")
                }
                None => Aim::Base(upward, "height"),
            }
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

/// Whether a height is a long profile's from bottom to top of its section, and not its length.
fn means_section(survey: &Survey, ask: &Ask, key: Word) -> bool {
    let base = survey.base();
    let is_lying = base.axis().z.abs() < 0.1;
    let is_nearer = |new: f64| misfit(new, base.size(0)) < misfit(new, base.size(2));
    let is_sized = || !ask.is_relative() && ask.preview(key, base.size(2)).is_some_and(is_nearer);
    is_long(survey) && (ask.has(Length) && !ask.has(Width) || (is_lying || key == Overall) && is_sized())
}

fn misfit(new: f64, old: f64) -> f64 {
    (new / old).ln().abs()
}

/// The directions of the step's length and width, if they are a pair such as "60 x 40" that is far more like the
/// section of a bar, tube or profile than like its length and width.
fn cross_section(survey: &Survey, ask: &Ask) -> Option<[DVec3; 2]> {
    let base = survey.base();
    let [length, width] = ask.pair().filter(|_| base.radius().is_none() && !ask.any(&[Extrude, Depth]))?;
    let mut axes = [0, 1, 2];
    axes.sort_by(|a, b| base.size(*b).total_cmp(&base.size(*a)));
    let [along, wide, narrow] = axes.map(|axis| base.size(axis));
    let as_pair = |first, second| misfit(length.max(width), first) + misfit(length.min(width), second);
    let is_stock = is_long(survey) || along > 3.0 * wide;
    let directions = [axes[1], axes[2]].map(|axis| base.axes[axis]);
    (is_stock && as_pair(wide, narrow) + 0.5 < as_pair(along, wide)).then_some(if length < width {
        [directions[1], directions[0]]
    } else {
        directions
    })
}

fn is_gusset(survey: &Survey) -> bool {
    let base = survey.base();
    let is_half = |area: f64| (area / (base.size(0) * base.size(1)) - 0.5).abs() < 0.08;
    base.form == Form::Other && is_half(base.area) && Section::of(survey).is_none()
}

/// From heel to tip, the legs of an L or a gusset that the step speaks of.
fn legs(survey: &Survey, ask: &mut Ask, key: Word) -> Result<Vec<DVec3>> {
    let [foot, upright] = match Section::of(survey) {
        Some(section) if section.is_angle() => [true, false].map(|along_web| section.direction(along_web).0),
        _ if is_gusset(survey) => [0, 1].map(|axis| survey.base().axes[axis]),
        _ => return refuse("the part has no legs of an L or a gusset"),
    };
    let size = |leg: DVec3| survey.extent(leg)[1] - survey.extent(leg)[0];
    let [long, short] =
        ask.length_and_width(if size(upright) > size(foot) { [upright, foot] } else { [foot, upright] });
    let is_long = |leg: &DVec3| parallel(*leg, long) && !parallel(*leg, short);
    let mut legs = vec![foot, upright];
    match ask.step.any_of(&LEGS).unwrap_or(key) {
        OnLongLeg | OnShortLeg if near(size(foot), size(upright)) => return refuse("the legs are equally long"),
        OnLongLeg => legs.retain(is_long),
        OnShortLeg => legs.retain(|leg| !is_long(leg)),
        OnFoot | Foot => legs = vec![foot],
        OnUpright | Upright => legs = vec![upright],
        _ => {}
    }
    for stated in ask.stated(Leg) {
        legs.retain(|leg| (size(*leg) - stated).abs() < ROUNDING);
        if legs.is_empty() {
            return refuse(format!("the part has no leg of {} mm", figure(stated)));
        }
    }
    Ok(legs)
}
