//! Parts that start from a flat outline: plates, flanges, levers, blocks and trays.

use billet::part::{Face, Loop, Step};
use glam::{DVec2, dvec2};

use super::drawing::Axis::{X, Y, Z};
use super::drawing::{circle, disc, eased, pierced, rectangle, slot};
use super::outlines::{Outline, WALL, bore};
use crate::dice::Dice;

/// From sheet metal to a block, against an outline of unit size.
fn thickness(dice: &mut Dice) -> f64 {
    let (low, high) = dice.weighted(&[(3, (0.005, 0.04)), (5, (0.04, 0.25)), (2, (0.25, 1.1))]);
    dice.ratio(low, high)
}

fn perhaps_drilled(dice: &mut Dice, outline: &Outline, chance: f64) -> Face {
    if dice.chance(chance) { outline.drilled(dice) } else { outline.ring.clone().into() }
}

/// The core, and the radius clear round it, if a feature of `least` radius fits there.
fn clear_core(outline: &Outline, face: &Face, least: f64) -> Option<(DVec2, f64)> {
    let (core, clear) = (outline.core?, outline.clear_radius(face));
    (face.contains(core) && clear > least).then_some((core, clear))
}

pub fn plate(dice: &mut Dice) -> Option<Vec<Step>> {
    let outline = Outline::any(dice);
    let mut face = perhaps_drilled(dice, &outline, 0.85);
    let wanted = face.holes.len() < 2 || dice.chance(0.75);
    if let Some((core, clear)) = clear_core(&outline, &face, 0.06).filter(|_| wanted) {
        let radius = clear * dice.between(0.4, 0.92);
        face.holes.push(bore(dice, core, radius));
    }
    (!face.holes.is_empty()).then(|| vec![Z.add([0.0, thickness(dice)], face)])
}

/// A rectangular plate with slots or a window.
pub fn panel(dice: &mut Dice) -> Option<Vec<Step>> {
    let half = dice.between(0.15, 0.5);
    let radius = dice.between(0.035, 0.08).min(0.4 * half);
    let margin = dice.between(0.06, 0.14).min(0.5 * half);
    let end = dvec2(0.5 - margin - radius, 0.0);
    let tall = |centre: DVec2| slot(centre, dvec2(0.0, (half - margin - radius).max(0.04)), radius);
    let window = |x: [f64; 2]| rectangle(x, [margin - half, half - margin]);
    let inner = end.x - radius - margin;
    let holes = match dice.below(7) {
        0 => vec![tall(end), tall(-end)],
        1 => vec![slot(DVec2::ZERO, end, radius)],
        2 => vec![circle(-end, radius), slot(end / 2.0, end / 2.0, radius)],
        3 => vec![circle(-end, radius), circle(end, radius), window([-inner, inner])],
        4 => vec![circle(-end, radius), circle(end, radius), slot(DVec2::ZERO, dvec2(inner - radius, 0.0), radius)],
        5 => vec![window([margin - 0.5, -margin / 2.0]), window([margin / 2.0, 0.5 - margin])],
        _ => vec![window([margin - 0.5, 0.5 - margin])],
    };
    Some(vec![Z.add([0.0, thickness(dice)], pierced(rectangle([-0.5, 0.5], [-half, half]), holes))])
}

/// A plate with a hub or a spigot.
pub fn hubbed(dice: &mut Dice) -> Option<Vec<Step>> {
    let outline = if dice.chance(0.7) { Outline::simple(dice) } else { Outline::any(dice) };
    let mut face = perhaps_drilled(dice, &outline, 0.9);
    let (core, clear) = clear_core(&outline, &face, 0.1)?;
    let (base, radius) = (dice.ratio(0.015, 0.25), clear * dice.between(0.6, 0.98));
    let mut hub = Face::from(circle(core, radius));
    if dice.chance(0.85) {
        hub.holes.push(circle(core, (radius * dice.between(0.45, 0.85)).min(radius - WALL)));
        if dice.chance(0.8) {
            face.holes.extend(hub.holes.clone());
        }
    }
    let top = base + dice.ratio(0.07, 0.8);
    Some(vec![Z.add([0.0, base], face), Z.add([base, top], hub)])
}

/// A plate or a block with a counterbore, a pocket, a groove or a hole across it.
pub fn machined(dice: &mut Dice) -> Option<Vec<Step>> {
    let outline = if dice.chance(0.7) { Outline::simple(dice) } else { Outline::any(dice) };
    let mut face = perhaps_drilled(dice, &outline, 0.7);
    let (core, clear) = clear_core(&outline, &face, 0.1)?;
    let height = dice.ratio(0.1, 1.1);
    let whole = Z.add([0.0, height], outline.ring.clone());
    let from_top = [height * dice.between(0.3, 0.75), Z.through(&whole)[1]];
    let radius = clear * dice.between(0.5, 0.95);
    let central = circle(core, (radius * dice.between(0.4, 0.7)).min(radius - WALL));
    let bored = dice.chance(0.75);
    let cuts = match dice.below(8) {
        0 | 1 => vec![Z.cut(from_top, circle(core, radius))],
        2 => vec![Z.cut(from_top, bore(dice, core, radius))],
        3 => vec![Y.cut(Y.through(&whole), rectangle([core.x - radius, core.x + radius], from_top))],
        4 if radius < 0.7 * height => vec![Y.cut(Y.through(&whole), circle(dvec2(core.x, height), radius))],
        _ => {
            let radius = (height * dice.between(0.12, 0.33)).min(0.4 * radius * if bored { 0.8 } else { 2.0 });
            let across = Y.cut(Y.through(&whole), circle(dvec2(core.x, height / 2.0), radius));
            let along = X.cut(X.through(&whole), circle(dvec2(core.y, height / 2.0), 0.8 * radius));
            if radius < 0.025 {
                return None;
            }
            if face.holes.is_empty() && !bored && dice.chance(0.5) { vec![across, along] } else { vec![across] }
        }
    };
    face.holes.extend(bored.then_some(central));
    Some([vec![Z.add([0.0, height], face)], cuts].concat())
}

/// An open box, a cup or a lid.
pub fn tray(dice: &mut Dice) -> Option<Vec<Step>> {
    let (half, wall) = (dice.between(0.2, 0.5), dice.ratio(0.028, 0.12));
    let oblong = |inset: f64| rectangle([inset - 0.5, 0.5 - inset], [inset - half, half - inset]);
    let stadium = |inset: f64| slot(DVec2::ZERO, dvec2(0.5 - 0.7 * half, 0.0), 0.7 * half - inset);
    let (outside, inside): (Loop, Loop) = match dice.below(9) {
        0..4 => (oblong(0.0), oblong(wall)),
        4..7 => (disc(0.5), disc(0.5 - wall)),
        7 => (stadium(0.0), stadium(wall)),
        _ => (eased(&oblong(0.0), &[0, 1, 2, 3], wall.max(0.05), false), oblong(wall.max(0.05))),
    };
    let room = inside.bounds()[1];
    let seat = dvec2(room.x * dice.between(0.45, 0.65), 0.0);
    let radius = dice.between(0.03, 0.07).min(0.5 * room.y);
    let holes = match dice.below(4) {
        0 => Vec::new(),
        1 => vec![circle(seat, radius), circle(-seat, radius)],
        _ => vec![disc(room.y * dice.between(0.25, 0.6))],
    };
    let (floor, height) = (wall, wall + dice.ratio(0.06, 1.0));
    let body = Z.add([0.0, height], pierced(outside, holes));
    let pocket = Z.cut([floor, Z.through(&body)[1]], inside);
    Some(vec![body, pocket])
}
