//! Parts whose bodies are extruded along more than one axis: brackets, mounts, clevises and fittings.

use billet::Part;
use billet::flow::pose::on_world_planes;
use billet::part::{Face, Step};
use glam::{DAffine3, DVec2, dvec2, dvec3};

use super::drawing::Axis::{X, Y, Z};
use super::drawing::{belt, circle, disc, pierced, rectangle, slot};
use super::outlines::Outline;
use crate::dice::Dice;

/// A tab on a foot of the given half-width at y = 0, with holes above `clear`.
fn tab(dice: &mut Dice, half: f64, height: f64, clear: f64) -> Option<Face> {
    let room = half.min((height - clear) / 2.0);
    let radius = room * dice.between(0.3, 0.62);
    let oblong = rectangle([-half, half], [0.0, height]);
    let corner = |side: f64| (dvec2(side * half, 0.0), 0.0);
    let rounded = |top: f64| {
        let eye = dvec2(0.0, height - top);
        pierced(belt(&[corner(-1.0), corner(1.0), (eye, top)]), [circle(eye, radius * top / room.max(top))])
    };
    let middle = dvec2(0.0, height - room);
    let pair = [-0.55, 0.55].map(|side| circle(middle + dvec2(side * half, 0.0), radius.min(0.22 * half)));
    let face = match dice.below(8) {
        0..3 if room == half => rounded(half),
        0..4 => rounded(room.min(0.65 * half)),
        4 | 5 => pierced(oblong, pair),
        _ => pierced(oblong, [circle(middle, radius)]),
    };
    (room > 0.12).then_some(face)
}

/// Two drilled legs at right angles.
pub fn angle(dice: &mut Dice) -> Option<Vec<Step>> {
    let (half, wall) = (dice.between(0.17, 0.6), dice.ratio(0.015, 0.22));
    let height = dice.between(0.55, 1.1);
    let (foot, upright) = (tab(dice, half, 1.0, wall)?, tab(dice, half, height, wall)?);
    let forwards = DAffine3::from_scale(dvec3(1.0, -1.0, 1.0));
    Some(on_world_planes(&Part::new(vec![Z.add([0.0, wall], foot), Y.add([0.0, wall], upright)]), forwards)?.steps)
}

/// A drilled base with a lug or a bearing ring standing on it.
pub fn mount(dice: &mut Dice) -> Option<Vec<Step>> {
    let (half, base) = (dice.between(0.13, 0.4), dice.ratio(0.03, 0.16));
    let radius = dice.between(0.16, 0.26);
    let seat = dvec2(radius.midpoint(0.5), 0.0);
    let hole_radius = (0.5 - seat.x).min(half) * dice.between(0.35, 0.5);
    let ring = if half < 0.2 && dice.chance(0.6) {
        slot(DVec2::ZERO, dvec2(0.5 - half, 0.0), half)
    } else {
        rectangle([-0.5, 0.5], [-half, half])
    };
    let foot = Z.add([0.0, base], pierced(ring, [circle(seat, hole_radius), circle(-seat, hole_radius)]));
    let upright = if dice.chance(0.6) {
        let eye = dvec2(0.0, 0.45 * base + radius);
        pierced(circle(eye, radius), [circle(eye, (radius * dice.between(0.5, 0.75)).min(radius - 0.55 * base - 0.02))])
    } else {
        let height = base + radius * dice.between(2.0, 3.5);
        let lug = tab(dice, radius, height, base)?;
        let reach = half * dice.between(0.25, 0.6);
        let mut foot = foot;
        // The lug takes the tokens of one hole, so the base keeps only a plain outline.
        foot.faces[0] = pierced(rectangle([-0.5, 0.5], [-half, half]), []);
        return Some(vec![foot, Y.add([-reach, reach], lug)]);
    };
    let reach = half * dice.pick(&[1.0, 1.0, 0.6]);
    Some(vec![foot, Y.add([-reach, reach], upright)])
}

/// A lug, slit into two cheeks, often with a hole for a rod.
pub fn clevis(dice: &mut Dice) -> Option<Vec<Step>> {
    let Outline { ring, core, .. } = Outline::lug(dice);
    let eye = core?;
    let top = ring.bounds()[1].y;
    let half = dice.between(0.18, 0.5);
    let body = Y.add([-half, half], pierced(ring, [circle(eye, (top - eye.y) * dice.between(0.35, 0.6))]));
    let cheek = half * dice.ratio(0.12, 0.6);
    let floor = (cheek * dice.between(1.0, 1.6)).min(0.45 * eye.y);
    let gap = X.cut(X.through(&body), rectangle([cheek - half, half - cheek], [floor, top + 0.04]));
    Some(vec![body, gap])
}

/// An eye on the end of a rod, or a rod with an eye at each end.
pub fn rod_end(dice: &mut Dice) -> Option<Vec<Step>> {
    let (inner, half) = (dice.between(0.22, 0.36), dice.between(0.22, 0.5));
    let (rod, length) = (half.min(0.4) * dice.between(0.55, 0.85), dice.ratio(1.1, 6.0));
    let eye = |x: f64, size: f64| pierced(circle(dvec2(x, 0.0), 0.5 * size), [circle(dvec2(x, 0.0), inner * size)]);
    let sunk = (inner + 0.03).max(0.3);
    if sunk.hypot(rod) > 0.49 {
        return None;
    }
    let first = Z.add([-half, half], eye(0.0, 1.0));
    Some(if length > 1.6 && dice.chance(0.5) {
        vec![first, X.add([sunk, length - sunk], disc(rod)), Z.add([-half, half], eye(length, 1.0))]
    } else {
        vec![first, X.add([sunk, length], disc(rod))]
    })
}

/// A pipe tee, or a block with a pipe stub.
pub fn fitting(dice: &mut Dice) -> Option<Vec<Step>> {
    let (half, inner) = (dice.between(0.65, 1.8), dice.between(0.25, 0.43));
    let radius = dice.between(0.3, 0.44);
    let branch = pierced(disc(radius), [disc(1.8 * inner * radius)]);
    let run = if dice.chance(0.7) { disc(0.5) } else { rectangle([-0.5, 0.5], [-0.5, 0.5]) };
    let body = X.add([-half, half], run);
    let top = dice.between(0.8, 1.6);
    let way = X.cut(X.through(&body), disc(inner));
    let from = if dice.chance(0.25) { -top } else { 0.0 };
    Some(vec![body, Z.add([from, top], branch), way])
}
