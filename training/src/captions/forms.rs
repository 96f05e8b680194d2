//! What people would call a loop, from its geometry. Names are templates for [`super::Dice::say`].

use std::f64::consts::PI;

use billet::language::edit::bites::heading;
pub use billet::language::edit::bites::{Bite, BiteKind};
use billet::part::{Edge, Loop};

use super::outlines::box_of;

pub const ROUND: &str = "(circular|circular|round|cylindrical)";
pub const SQUARE: &str = "(square|square|rectangular)";
pub const RECTANGULAR: &str = "rectangular";
pub const TRIANGULAR: &str = "triangular";
pub const SEMICIRCULAR: &str = "(semicircular|semi-circular|semi-cylindrical|half-round)";
pub const CAPSULE: &str = "(capsule-shaped|oblong|oval|round-ended|stadium-shaped)";
pub const IRREGULAR: &str = "(irregular|irregularly shaped|irregular polygonal|complex)";
const TRAPEZOIDAL: &str = "trapezoidal";

pub fn anticlockwise(ring: &Loop) -> Loop {
    if ring.signed_area() < 0.0 { ring.reversed() } else { ring.clone() }
}

fn near(a: f64, b: f64) -> bool {
    (a - b).abs() <= 0.06 * a.abs().max(b.abs())
}

/// The adjective for a whole loop, if there is one.
pub fn name_of(ring: &Loop) -> Option<&'static str> {
    if let Loop::Circle { .. } = ring {
        return Some(ROUND);
    }
    let edges: Vec<Edge> = anticlockwise(ring).edges().collect();
    let next = edges.iter().cycle().skip(1);
    let turns: Vec<f64> =
        edges.iter().zip(next).map(|(a, b)| a.direction_at(1.0).angle_to(b.direction_at(0.0))).collect();
    let is_cycle_of =
        |pattern: &str, letters: &str| pattern.len() == letters.len() && letters.repeat(2).contains(pattern);
    if let Some(longest) = edges.iter().filter(|edge| edge.is_arc()).map(|edge| edge.sweep().abs()).reduce(f64::max) {
        let letter = |edge: &Edge| {
            if edge.bulge > 0.0 {
                'a'
            } else if edge.bulge < 0.0 {
                'c'
            } else {
                'l'
            }
        };
        let letters: String = edges.iter().map(letter).collect();
        let is = |pattern| is_cycle_of(pattern, &letters);
        let (half, more) = ((longest - PI).abs() < 0.45, longest > PI);
        return Some(match () {
            () if is("al") && half => SEMICIRCULAR,
            () if is("al") && !more => "(arc-shaped|bow-shaped|circular segment)",
            () if is("all") && (longest - PI / 2.0).abs() < 0.2 => {
                "(quarter-circle|fan-shaped|quarter-round|sector-shaped)"
            }
            () if is("all") && !more => "(fan-shaped|sector-shaped|pie-slice)",
            () if is("alcl") && half => {
                "(hollow semi-cylindrical|semi-annular|half-ring|arch-shaped|semicircular arch)"
            }
            () if is("alcl") && more => "(C-shaped|C-shaped|open ring-shaped|split-ring)",
            () if is("alcl") => "(arc-shaped|curved|partial ring-shaped|curved, fan-shaped)",
            () if is("alal") && half => CAPSULE,
            () if is("alll") && half => "(D-shaped|tombstone-shaped|round-ended rectangular)",
            () if is("alalalal") => "(rounded rectangular|round-cornered rectangular)",
            () => return None,
        });
    }
    let letters: String = turns.iter().map(|turn| if *turn < 0.0 { 'r' } else { 'l' }).collect();
    if edges.iter().all(|edge| heading(edge).is_some()) {
        let size = box_of(ring).1;
        let names = [
            ("llll", if near(size.x, size.y) { SQUARE } else { RECTANGULAR }),
            ("rlllll", "(L-shaped|L-shaped|L-shape)"),
            ("rrllllll", "(U-shaped|U-shaped|C-shaped|channel-shaped)"),
            ("rllrllll", "T-shaped"),
            ("rlllrlll", "(Z-shaped|Z-shaped|S-shaped)"),
            ("rrllllrrllll", "(H-shaped|I-shaped)"),
            ("rllrllrllrll", "(cross-shaped|cross-shaped|plus-shaped|cruciform)"),
            ("rrllrrllllll", "E-shaped"),
            ("rlrlllll", "(stepped|staircase-shaped|three-step|stair-like)"),
            ("rlrlrlllll", "(stepped|staircase-shaped|four-step|stair-like)"),
            ("rlrlrlrlllll", "(stepped|staircase-shaped|five-step|stair-like)"),
        ];
        return names.iter().find(|(pattern, _)| is_cycle_of(pattern, &letters)).map(|(_, name)| *name);
    }
    let sides: Vec<f64> = edges.iter().map(Edge::length).collect();
    let regular = sides.iter().all(|side| near(*side, sides[0]));
    let right_angles = turns.iter().filter(|turn| (*turn - PI / 2.0).abs() < 0.05).count();
    let parallel = |a: usize| edges[a].direction_at(0.0).dot(edges[a + 2].direction_at(0.0)) < -0.999;
    Some(match edges.len() {
        _ if letters.contains('r') => return None,
        3 if regular => "(triangular|equilateral triangular)",
        3 if right_angles > 0 => "(triangular|right triangular|right-angled triangular|wedge-shaped)",
        3 if (0..3).any(|side| near(sides[side], sides[(side + 1) % 3])) => "(triangular|isosceles triangular)",
        3 => TRIANGULAR,
        4 if regular => "(diamond-shaped|rhombic)",
        4 if parallel(0) && parallel(1) => "(parallelogram|parallelogram-shaped)",
        4 if right_angles == 2 && (parallel(0) || parallel(1)) => {
            "(trapezoidal|right trapezoidal|right-angled trapezoidal)"
        }
        4 if parallel(0) || parallel(1) => "(trapezoidal|trapezoid|isosceles trapezoidal)",
        4 => "(quadrilateral|irregular quadrilateral)",
        5 if regular => "(pentagonal|regular pentagonal|five-sided)",
        5 => "(pentagonal|irregular pentagonal)",
        6 if regular => "(hexagonal|hexagonal|regular hexagonal|hexagon-shaped|six-sided)",
        6 => "(hexagonal|irregular hexagonal)",
        7 => "(heptagonal|seven-sided)",
        8 => "(octagonal|octagonal|eight-sided)",
        10 => "(decagonal|ten-sided)",
        12 => "(dodecagonal|twelve-sided)",
        _ => "polygonal",
    })
}

/// The adjective for a bite.
pub fn name_of_bite(bite: &Bite) -> &'static str {
    let (run, is_outward) = (&bite.run, bite.outline.signed_area() > 0.0);
    let (curves, square): (Vec<_>, _) =
        (run.iter().map(Edge::is_arc).collect(), run.iter().all(|edge| heading(edge).is_some()));
    match (bite.turn, &curves[..]) {
        (1, [true]) if bite.kind == BiteKind::Corner => "(rounded|rounded|filleted|curved)",
        (1, [true]) => "(curved|arc-shaped|quarter-circle)",
        (1, [false]) => "(chamfered|chamfered|beveled|cut-off|truncated)",
        (1, [false, false]) if square => RECTANGULAR,
        (2, [true]) if is_outward && run[0].bulge > 0.7 => "(rounded|semicircular|semi-cylindrical)",
        (2, [true]) if is_outward => "(curved|arc-shaped|convex)",
        (2, [true]) => "(concave|inwardly curved)",
        (2, [false]) => "(slanted|sloping|inclined|beveled)",
        (2, [_, _]) => "(pointed|triangular)",
        (2, _) => "(tapered|trapezoidal)",
        (_, [false]) => "(flat|flattened|cut-off)",
        (_, [true]) if run[0].bulge.abs() > 0.7 => SEMICIRCULAR,
        (_, [true]) => "(arc-shaped|curved|rounded)",
        (_, [false, false]) => "(triangular|triangular|V-shaped)",
        (_, [false, false, false]) if run[0].direction_at(0.0).dot(run[2].direction_at(0.0)) < -0.99 => RECTANGULAR,
        (_, [false, false, false]) => TRAPEZOIDAL,
        (_, [false, true, false]) => "(U-shaped|round-ended|rounded)",
        _ if square => "(stepped|step-like)",
        _ => "irregular",
    }
}
