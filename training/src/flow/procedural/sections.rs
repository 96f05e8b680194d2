//! Lengths of angle, channel, tube and rail.

use billet::part::{Face, Loop, Step};
use glam::{DVec2, dvec2};

use super::drawing::Axis::{X, Z};
use super::drawing::{around, circle, disc, eased, mirrored, path, pierced, polygon, rectangle, slot};
use super::outlines::Outline;
use crate::dice::Dice;

/// A cross-section of unit width, standing on y = 0.
struct Section {
    face: Face,
    /// Flats that can be drilled from above: the middle of each, and half its width.
    lands: Vec<(f64, f64)>,
}

fn section(dice: &mut Dice) -> Section {
    let height = if dice.chance(0.3) { 1.0 } else { dice.between(0.35, 0.9) };
    let wall = dice.ratio(0.04, 0.2).min(0.28 * height);
    let (inner, below) = (0.5 - wall, height - wall);
    let waist = dice.between(0.18, 0.28);
    let ears = |from: f64| [-1.0, 1.0].map(|side| (side * from.midpoint(0.5), (0.5 - from) / 2.0)).to_vec();
    let (boundary, lands): (Loop, _) = match dice.below(16) {
        0..3 => {
            let angle =
                polygon(&[(-0.5, 0.0), (0.5, 0.0), (0.5, wall), (-inner, wall), (-inner, height), (-0.5, height)]);
            let bent = eased(&eased(&angle, &[3], wall, true), &[0], 2.0 * wall, true);
            (dice.pick(&[eased(&angle, &[3], wall.max(0.08), true), bent, angle]), vec![(wall / 2.0, inner)])
        }
        3 | 4 => (mirrored(&[(0.5, 0.0), (0.5, height), (inner, height), (inner, wall)]), vec![(0.0, inner)]),
        5 => (mirrored(&[(0.5, 0.0), (0.5, wall), (wall / 2.0, wall), (wall / 2.0, height)]), ears(wall / 2.0)),
        6 => {
            let web = wall / 2.0;
            (mirrored(&[(0.5, 0.0), (0.5, wall), (web, wall), (web, below), (0.5, below), (0.5, height)]), Vec::new())
        }
        7 => {
            let web = wall / 2.0;
            let zed = [
                (-0.5, 0.0),
                (web, 0.0),
                (web, below),
                (0.5, below),
                (0.5, height),
                (-web, height),
                (-web, wall),
                (-0.5, wall),
            ];
            (polygon(&zed), ears(web))
        }
        8 => {
            let (wall, crown) = (wall.min(0.1), waist + wall.min(0.1));
            let hat = [(waist, height - wall), (waist, 0.0), (0.5, 0.0), (0.5, wall), (crown, wall), (crown, height)];
            (mirrored(&hat), Vec::new())
        }
        9 => {
            let (wall, outer) = (wall.min(0.08), waist + wall.min(0.08));
            let shoulder = (outer * outer - wall * wall).sqrt();
            let bulge = ((wall / outer).acos() / 2.0).tan();
            let saddle = [
                (-0.5, 0.0, 0.0),
                (-waist, 0.0, -1.0),
                (waist, 0.0, 0.0),
                (0.5, 0.0, 0.0),
                (0.5, wall, 0.0),
                (shoulder, wall, bulge),
                (-shoulder, wall, 0.0),
                (-0.5, wall, 0.0),
            ];
            (path(&saddle), ears(outer))
        }
        10 => {
            let notch = (0.55 * height).min(dice.between(0.2, 0.4));
            (mirrored(&[(0.5, 0.0), (0.5, height), (notch, height), (0.0, height - notch)]), Vec::new())
        }
        11 => {
            let depth = (height * dice.between(0.25, 0.45)).min(0.28);
            let dovetail = [(0.5, 0.0), (0.5, height), (waist, height), (waist + 0.577 * depth, height - depth)];
            (mirrored(&dovetail), vec![(0.0, waist)])
        }
        12 => {
            let (top, foot) = (waist + 0.05, height * dice.between(0.35, 0.6));
            (mirrored(&[(0.5, 0.0), (0.5, foot), (top, foot), (top, height)]), vec![(0.0, top)])
        }
        13 => {
            let pedestal = Outline::pedestal(dice);
            let eye = circle(pedestal.core.unwrap_or_default(), pedestal.room() * dice.between(0.5, 0.75));
            return Section { lands: ears(pedestal.room()), face: pierced(pedestal.ring, [eye]) };
        }
        _ => {
            let face = pierced(rectangle([-0.5, 0.5], [0.0, height]), [rectangle([-inner, inner], [wall, below])]);
            return Section { face, lands: vec![(0.0, inner)] };
        }
    };
    Section { face: boundary.into(), lands }
}

/// A length of section lying on its base, often drilled.
pub fn rail(dice: &mut Dice) -> Option<Vec<Step>> {
    let Section { face, lands } = section(dice);
    let length = if dice.chance(0.85) { dice.ratio(0.4, 3.0) } else { dice.ratio(3.0, 9.0) };
    let mut steps = vec![X.add([0.0, length], face)];
    let through = Z.through(&steps[0]);
    let Some(&(middle, half)) = lands.first().filter(|_| length < 6.0 && dice.chance(0.8)) else { return Some(steps) };
    let radius = half.min(length / 2.0) * dice.between(0.28, 0.5);
    let inset = (2.5 * radius).max(length * dice.between(0.12, 0.25));
    let spare = length / 2.0 - inset;
    let holes = match (lands.len(), dice.below(3)) {
        (2, _) => lands.iter().map(|land| circle(dvec2(length / 2.0, land.0), radius)).collect(),
        (_, 0) if spare > radius => vec![slot(dvec2(length / 2.0, middle), dvec2(spare, 0.0), radius)],
        (_, 1) if spare > 2.0 * radius => [inset, length - inset].map(|x| circle(dvec2(x, middle), radius)).into(),
        _ => vec![circle(dvec2(length / 2.0, middle), radius)],
    };
    steps.extend(holes.into_iter().map(|hole| Z.cut(through, hole)));
    Some(steps)
}

/// A ring, a bush or a length of tube.
pub fn tube(dice: &mut Dice) -> Option<Vec<Step>> {
    let inner = 0.5 - dice.ratio(0.02, 0.3);
    let face = match dice.below(6) {
        0 => pierced(Loop::polygon(around(6, 0.577, 0.0)), [disc(inner)]),
        1 => {
            let gap = inner * dice.between(0.15, 0.6);
            let end = |radius: f64| {
                let angle = (gap / radius).asin();
                (radius * angle.cos(), ((std::f64::consts::PI - angle) / 2.0).tan())
            };
            let ((outer_x, outer_bulge), (inner_x, inner_bulge)) = (end(0.5), end(inner.min(0.45)));
            path(&[
                (outer_x, gap, outer_bulge),
                (outer_x, -gap, 0.0),
                (inner_x, -gap, -inner_bulge),
                (inner_x, gap, 0.0),
            ])
            .into()
        }
        2 => pierced(disc(0.5), [super::outlines::bore(dice, DVec2::ZERO, inner.min(0.4))]),
        _ => pierced(disc(0.5), [disc(inner)]),
    };
    Some(vec![Z.add([0.0, dice.ratio(0.03, 12.0)], face)])
}
