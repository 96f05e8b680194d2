//! Shafts, bushes, pulleys and fasteners.

use billet::part::{Loop, Operation, Step};
use glam::{DVec2, dvec2};

use super::drawing::Axis::{X, Y, Z};
use super::drawing::{around, circle, disc, pierced, rectangle, slot};
use super::outlines::bore;
use crate::dice::Dice;

/// Two or three diameters on one axis, solid or bored.
pub fn stepped(dice: &mut Dice) -> Option<Vec<Step>> {
    let length = dice.ratio(0.3, 7.0);
    let (second, third) = (dice.between(0.26, 0.41), dice.between(0.55, 0.8));
    let radii = dice
        .pick(&[
            &[0.5, second][..],
            &[0.5, second],
            &[0.5, second, second * third],
            &[second, 0.5, second],
            &[second, 0.5, second * third],
            &[0.5, second, 0.5],
        ])
        .to_vec();
    let least = radii.iter().copied().fold(0.5, f64::min);
    let bore_radius = (least * dice.between(0.4, 0.88)).min(least - 0.04);
    let bored = length < 5.0 && dice.chance(0.65);
    let shares: Vec<_> = radii
        .iter()
        .map(|radius| if *radius == 0.5 { dice.ratio(0.12, 1.2) } else { dice.between(0.6, 1.4) })
        .collect();
    let mut steps = Vec::new();
    let mut top = 0.0;
    for (radius, share) in radii.iter().zip(&shares) {
        let span = [top, top + length * share / shares.iter().sum::<f64>()];
        // Three rings need more tokens than there are, so the last of three is left solid, like a plug's.
        let hole = (bored && (radii.len() == 2 || steps.len() < 2)).then(|| disc(bore_radius));
        steps.push(Z.add(span, pierced(disc(*radius), hole)));
        top = span[1];
    }
    if bored && radii.len() == 3 {
        steps.reverse();
    }
    Some(steps)
}

/// A wheel with a groove round its rim, or with a recessed web.
pub fn pulley(dice: &mut Dice) -> Option<Vec<Step>> {
    let (width, radius) = (dice.ratio(0.15, 1.3), dice.between(0.08, 0.2));
    let body = Z.add([0.0, width], pierced(disc(0.5), [bore(dice, DVec2::ZERO, radius)]));
    let cheek = width * dice.between(0.1, 0.3);
    let cut = if dice.chance(0.6) {
        Z.cut([cheek, width - cheek], pierced(disc(0.56), [disc(dice.between(radius + 0.06, 0.43))]))
    } else {
        let hub = radius + dice.between(0.05, 0.1);
        Z.cut([1.5 * cheek, Z.through(&body)[1]], pierced(disc(dice.between(0.39, 0.46)), [disc(hub)]))
    };
    Some(vec![body, cut])
}

/// A head on a shank: bolts, screws, studs, pins and hollow fittings.
pub fn fastener(dice: &mut Dice) -> Option<Vec<Step>> {
    let (radius, head) = (dice.between(0.22, 0.34), dice.between(0.25, 0.65));
    let top = head + dice.ratio(0.35, 6.0);
    let hexagon = |radius: f64| Loop::polygon(around(6, radius, 0.0));
    let shank = Z.add([head, top], disc(radius));
    let round_head = Z.add([0.0, head], disc(0.5));
    Some(match dice.below(8) {
        0 | 1 => vec![Z.add([0.0, head], hexagon(0.55)), shank],
        2 | 3 => {
            let way = disc(radius * dice.between(0.5, 0.75));
            let from = if dice.chance(0.5) { 0.0 } else { (head - top) * dice.pick(&[0.5, 1.0]) };
            vec![
                Z.add([0.0, head], pierced(hexagon(0.55), [way.clone()])),
                Z.add([from, top], pierced(disc(radius), [way])),
            ]
        }
        4 => vec![Z.add([0.0, head], hexagon(0.55)), Z.add([(head - top) * dice.between(0.3, 1.0), top], disc(radius))],
        5 => {
            let (half, above) = (dice.between(0.05, 0.09), Z.through(&shank)[1] - top);
            let across = Y.through(&round_head).map(|offset| offset * 1.2);
            let slit = Y.cut(across, rectangle([-half, half], [top - 0.5 * head, top + above.max(0.05)]));
            vec![Z.add([top - head, top], disc(0.5)), Z.add([0.0, top - head], disc(radius)), slit]
        }
        _ => {
            let hole = circle(dvec2(0.0, top - 1.3 * radius), radius * dice.between(0.3, 0.5));
            let cross_hole = Y.cut(Y.through(&round_head), hole);
            (top > head + 2.2 * radius).then(|| vec![round_head, shank, cross_hole])?
        }
    })
}

/// A bar or a collar with cross holes, a flat, a keyway or a slit.
pub fn shaft(dice: &mut Dice) -> Option<Vec<Step>> {
    let length = if dice.chance(0.5) { dice.ratio(0.35, 1.5) } else { dice.ratio(1.5, 9.0) };
    let bored = length < 4.0 && dice.chance(0.6);
    let inner = dice.between(0.12, 0.36);
    let body = Z.add([0.0, length], pierced(disc(0.5), bored.then(|| disc(inner))));
    let (across, beyond) = (Y.through(&body), Z.through(&body)[1]);
    let radius = dice.between(0.1, 0.24).min(0.27 * length).min(if bored { 0.75 * inner } else { 1.0 });
    let hole = |z: f64| Y.cut(across, circle(dvec2(0.0, z), radius));
    let reach = (length * dice.between(0.25, 0.5)).min(2.0);
    let cuts = match dice.below(6) {
        0 | 1 if length < 1.5 => vec![hole(length / 2.0)],
        0 | 1 => vec![hole(0.5), hole(length - 0.5)],
        2 => vec![Y.cut(
            across,
            rectangle(
                [dice.between(0.25, 0.38).max(if bored { inner + 0.05 } else { 0.0 }), across[1] + 0.05],
                [length - reach, beyond],
            ),
        )],
        3 if length > 1.5 => {
            let keyway = slot(dvec2(0.0, length - 0.4 - reach / 2.0), dvec2(0.0, reach / 2.0), 0.15);
            vec![Y.cut([across[0], -0.3], keyway)]
        }
        _ => {
            let slit = Y.cut(across, rectangle([-radius, radius], [length - reach, beyond]));
            let pin = X.cut(across, circle(dvec2(0.0, length - reach / 2.0), (0.25 * reach).min(0.2)));
            if reach > 0.5 { vec![slit, pin] } else { vec![slit] }
        }
    };
    Some([vec![body], cuts].concat())
}

/// The most compact solids that extrusions can make: stubby prisms with a small recess, and crossed cylinders.
pub fn compact(dice: &mut Dice) -> Option<Vec<Step>> {
    let half = dice.between(0.42, 0.58);
    let ring =
        dice.pick(&[disc(0.5), disc(0.5), Loop::polygon(around(8, 0.53, 0.5)), Loop::polygon(around(6, 0.55, 0.0))]);
    let body = Z.add([-half, half], ring);
    let (across, beyond) = (Y.through(&body), Z.through(&body)[1]);
    let radius = dice.ratio(0.07, 0.25);
    Some(match dice.below(6) {
        0 | 1 => vec![body, Z.cut([half - dice.ratio(0.06, 0.4), beyond], bore(dice, DVec2::ZERO, radius))],
        2 | 3 => vec![body, Z.add([half, half + dice.ratio(0.06, 0.3)], disc(radius + 0.15))],
        crossings => {
            let crossing = |axis: super::drawing::Axis, radius| axis.step(Operation::Intersect, across, disc(radius));
            let (second, third) = (dice.between(0.52, 0.56), dice.between(0.47, 0.51));
            let mut steps = vec![Z.add(across, disc(0.5)), crossing(Y, second.min(across[1] - 0.005))];
            steps.extend((crossings == 5).then(|| crossing(X, third)));
            steps
        }
    })
}
