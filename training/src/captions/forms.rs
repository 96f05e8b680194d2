//! What people would call a loop, from its geometry. Names are templates for [`super::Dice::say`].

use std::f64::consts::PI;
use std::ops::Range;

use billet::part::{Edge, Loop, Vertex};
use glam::DVec2;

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

/// Which way a level or upright line runs, in quarter turns from +x.
fn heading(edge: &Edge) -> Option<usize> {
    let direction = edge.direction_at(0.0);
    let square = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].iter().position(|axis| axis.dot(direction) > 0.999);
    square.filter(|_| !edge.is_arc())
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BiteKind {
    Notch,
    Tab,
    /// A corner that is rounded or chamfered.
    Corner,
    /// A whole side that is not straight.
    End,
}

/// Where an outline leaves the rectangle or circle that it mostly follows.
#[derive(Clone, Debug)]
pub struct Bite {
    pub kind: BiteKind,
    pub adjective: &'static str,
    /// Of the anticlockwise loop. The range may run past its last edge and round to its first.
    pub edges: Range<usize>,
    /// The bite as a loop of its own.
    pub outline: Loop,
    /// The corner that the outline would have without it.
    pub corner: Option<DVec2>,
}

/// The rectangle or circle that an anticlockwise path mostly follows, by name, and where it departs from it.
pub fn bites(ring: &Loop) -> Option<(&'static str, Vec<Bite>)> {
    let Loop::Path(_) = ring else { return None };
    let edges: Vec<Edge> = ring.edges().collect();
    let size = box_of(ring).1;
    let (name, sides) = disc_sides(&edges, size)
        .map(|sides| (ROUND, sides))
        .or_else(|| Some((RECTANGULAR, rectangle_sides(&edges, size)?)))?;
    let core: Vec<usize> = (0..edges.len()).filter(|&index| sides[index].is_some()).collect();
    let mut bites = Vec::new();
    for (&before, after) in core.iter().zip(core[1..].iter().copied().chain([core[0] + edges.len()])) {
        let run: Vec<Edge> = (before + 1..after).map(|index| edges[index % edges.len()]).collect();
        let (Some(first), Some(last)) = (run.first(), run.last()) else { continue };
        let side = sides[before]?;
        let turn = (sides[after % edges.len()]? + 4 - side) % 4;
        let corner = (turn == 1)
            .then(|| if side % 2 == 0 { first.start.with_x(last.end.x) } else { first.start.with_y(last.end.y) });
        let closing = std::iter::once(last.end).chain(corner).map(|point| Vertex { point, bulge: 0.0 });
        let outline =
            Loop::Path(run.iter().map(|edge| Vertex { point: edge.start, bulge: edge.bulge }).chain(closing).collect());
        let (outward, square) = (outline.signed_area() > 1e-9, run.iter().all(|edge| heading(edge).is_some()));
        let plain = if outward { BiteKind::Tab } else { BiteKind::Notch };
        let curves: Vec<bool> = run.iter().map(Edge::is_arc).collect();
        let (kind, adjective) = match (turn, &curves[..]) {
            (1, [true]) if first.bulge > 0.0 && !outward => (BiteKind::Corner, "(rounded|rounded|filleted|curved)"),
            (1, [true]) => (plain, "(curved|arc-shaped|quarter-circle)"),
            (1, [false]) => (BiteKind::Corner, "(chamfered|chamfered|beveled|cut-off|truncated)"),
            (1, [false, false]) if square => (plain, RECTANGULAR),
            (2, [true]) if outward => (
                BiteKind::End,
                if first.bulge > 0.7 {
                    "(rounded|semicircular|semi-cylindrical)"
                } else {
                    "(curved|arc-shaped|convex)"
                },
            ),
            (2, [true]) => (BiteKind::End, "(concave|inwardly curved)"),
            (2, [false]) => (BiteKind::End, "(slanted|sloping|inclined|beveled)"),
            (2, [false, false]) if outward => (BiteKind::End, "(pointed|triangular)"),
            (2, [false, false, false]) if outward => (BiteKind::End, "(tapered|trapezoidal)"),
            (2.., _) => return None,
            (_, [false]) => (BiteKind::End, "(flat|flattened|cut-off)"),
            (_, [true]) if first.bulge.abs() > 0.7 => (plain, SEMICIRCULAR),
            (_, [true]) => (plain, "(arc-shaped|curved|rounded)"),
            (_, [false, false]) => (plain, "(triangular|triangular|V-shaped)"),
            (_, [false, false, false]) if run[0].direction_at(0.0).dot(run[2].direction_at(0.0)) < -0.99 => {
                (plain, RECTANGULAR)
            }
            (_, [false, false, false]) => (plain, TRAPEZOIDAL),
            (_, [false, true, false]) => (plain, "(U-shaped|round-ended|rounded)"),
            _ if square => (plain, "(stepped|step-like)"),
            _ => (plain, "irregular"),
        };
        bites.push(Bite { kind, adjective, edges: before + 1..after, outline, corner });
    }
    Some((name, bites))
}

/// For each edge, `Some(0)` if it is on a circle that makes half of the outline or more.
fn disc_sides(edges: &[Edge], size: DVec2) -> Option<Vec<Option<usize>>> {
    let longest = edges.iter().filter(|edge| edge.bulge > 0.0).max_by(|a, b| a.length().total_cmp(&b.length()))?;
    let on_rim = |edge: &Edge| {
        edge.bulge > 0.0 && (edge.middle().distance(longest.centre()) / longest.radius() - 1.0).abs() < 0.1
    };
    let sweep: f64 = edges.iter().filter(|edge| on_rim(edge)).map(Edge::sweep).sum();
    (sweep > 1.15 * PI && longest.radius() > size.max_element() / 4.0)
        .then(|| edges.iter().map(|edge| on_rim(edge).then_some(0)).collect())
}

/// For each edge, the side of the rectangle that it is on.
fn rectangle_sides(edges: &[Edge], size: DVec2) -> Option<Vec<Option<usize>>> {
    let mut sides = vec![None; edges.len()];
    let mut found = 0;
    for side in 0..4 {
        let outwards = |edge: &Edge| edge.start.perp_dot(DVec2::from_angle(side as f64 * PI / 2.0));
        let along: Vec<usize> = (0..edges.len()).filter(|&index| heading(&edges[index]) == Some(side)).collect();
        let level_with = |index: usize| {
            along.iter().copied().filter(move |&other| {
                (outwards(&edges[other]) - outwards(&edges[index])).abs() < 0.008 * size.max_element()
            })
        };
        let cover = |index: usize| level_with(index).map(|other| edges[other].length()).sum::<f64>() / size[side % 2];
        let outermost = along.iter().copied().max_by(|&a, &b| outwards(&edges[a]).total_cmp(&outwards(&edges[b])));
        let longest = along.iter().copied().max_by(|&a, &b| cover(a).total_cmp(&cover(b)));
        if let Some(chosen) =
            outermost.filter(|&index| cover(index) >= 0.39).or(longest.filter(|&index| cover(index) >= 0.2))
        {
            level_with(chosen).for_each(|index| sides[index] = Some(side));
            found += 1;
        }
    }
    (found >= 2).then_some(sides)
}
