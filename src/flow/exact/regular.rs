//! Makes each sketch exactly what it nearly is: square, symmetric, evenly spaced and tangent.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec2;

use super::form::{Form, Point};
use super::model::{Model, Prism};

/// How far a number may be moved for a rule's sake, in its sketch's quanta. A small network strays this far.
const SLACK: f64 = 7.0;
/// The largest kink, in radians, that is taken for a badly drawn tangent.
const KINK: f64 = 0.25;

/// Tidies the sketch of step `step`. Returns the middles that its symmetric loops and patterns have, by world axis.
pub fn regularise(model: &mut Model, step: usize) -> Vec<(usize, Form)> {
    let prism = model.prisms[step].clone();
    let slack = SLACK * prism.quantum;
    let mut middles = Vec::new();
    let mut symmetrise = |model: &mut Model, points: &[Point], is_turnable: bool| {
        let mirrors = [0, 1].map(|axis| mirror(model, points, axis, slack));
        let symmetric = (0..2).filter(|axis| is_turnable || mirrors[*axis]);
        middles.extend(symmetric.map(|axis| (prism.axes[axis], Point::mean(points).0[axis])));
    };
    for (index, ring) in prism.rings.iter().enumerate().filter(|(_, ring)| ring.radius.is_none()) {
        ring.lines().for_each(|[start, end]| snap_direction(model, end - start, FRAC_PI_2, 0.2, slack));
        let count = ring.points.len();
        let repeats = |order: &usize| {
            let like = |edge: usize| {
                (ring.bulges[edge].atan() - ring.bulges[(edge + count / order) % count].atan()).abs() < 0.02
            };
            count % order == 0 && (0..count).all(like)
        };
        let is_turnable = (2..=count).rev().filter(repeats).any(|order| rotation(model, &ring.points, order, slack));
        symmetrise(model, &ring.points, is_turnable);
        if ring.is_polygon() {
            ring.chords().for_each(|chord| snap_direction(model, chord, PI / 12.0, 0.06, slack / 2.0));
        }
        smooth_arcs(model, step, index, slack);
    }
    for group in hole_groups(&prism, &model.values).into_iter().filter(|group| group.len() > 1) {
        model.impose(group.iter().map(|hole| hole.1 - group[0].1), slack);
        let centres: Vec<_> = group.iter().map(|hole| hole.0).collect();
        let circle = round_the_middle(&centres, &model.values);
        let is_turnable = circle.len() > 1 && rotation(model, &circle, circle.len(), slack);
        symmetrise(model, &centres, is_turnable);
        let mut row = centres;
        row.sort_by(|a, b| a.at(&model.values).element_sum().total_cmp(&b.at(&model.values).element_sum()));
        model.impose(row.windows(3).flat_map(|three| (three[0] + three[2] - three[1] - three[1]).0), slack);
    }
    middles
}

/// The centres and radii of a sketch's round holes, in groups of about one size, largest first.
pub fn hole_groups(prism: &Prism, values: &Form) -> Vec<Vec<(Point, Form)>> {
    let mut holes: Vec<_> = prism.rings[1..].iter().filter_map(|ring| Some((ring.points[0], ring.radius?))).collect();
    holes.sort_by(|a, b| b.1.at(values).total_cmp(&a.1.at(values)));
    holes.chunk_by(|a, b| (a.1 - b.1).at(values) < 4.0 * prism.quantum).map(<[_]>::to_vec).collect()
}

/// The points that stand well away from their mean, in order of angle.
pub fn round_the_middle(points: &[Point], values: &Form) -> Vec<Point> {
    let middle = Point::mean(points);
    let spoke = |point: &Point| (*point - middle).at(values);
    let longest = points.iter().map(|point| spoke(point).length()).fold(0.0, f64::max);
    let mut outer: Vec<_> = points.iter().filter(|point| spoke(point).length() > longest / 4.0).copied().collect();
    outer.sort_by(|a, b| spoke(a).to_angle().total_cmp(&spoke(b).to_angle()));
    outer
}

/// Turns a vector to the nearest multiple of `step`, if that is `within` reach.
fn snap_direction(model: &mut Model, vector: Point, step: f64, within: f64, slack: f64) {
    let angle = vector.at(&model.values).to_angle();
    let nearest = (angle / step).round() * step;
    if (angle - nearest).abs() < within {
        model.impose([vector.along(DVec2::from_angle(nearest).perp())], slack);
    }
}

fn keep_direction(model: &mut Model, vector: Point) {
    model.impose([vector.along(vector.at(&model.values).normalize_or_zero().perp())], f64::MAX);
}

/// Makes points that are in order round their mean repeat `order` times in a turn.
fn rotation(model: &mut Model, points: &[Point], order: usize, slack: f64) -> bool {
    let middle = Point::mean(points);
    let spokes: Vec<_> = points.iter().map(|point| *point - middle).collect();
    [1.0, -1.0].into_iter().any(|sense| {
        let turn = DVec2::from_angle(sense * TAU / order as f64);
        let next = spokes.iter().cycle().skip(points.len() / order);
        model.impose(spokes.iter().zip(next).flat_map(|(spoke, next)| (*next - spoke.turned(turn)).0), slack)
    })
}

/// Makes points their own mirror image along a sketch axis.
fn mirror(model: &mut Model, points: &[Point], axis: usize, slack: f64) -> bool {
    let middle = Point::mean(points).0[axis];
    let values = model.values;
    let mismatch = |point: &Point| {
        let mut image = *point;
        image.0[axis] = middle * 2.0 - image.0[axis];
        let gaps = points.iter().map(|other| *other - image);
        gaps.min_by(|a, b| a.at(&values).length().total_cmp(&b.at(&values).length()))
    };
    model.impose(points.iter().filter_map(mismatch).flat_map(|gap| gap.0), slack)
}

/// Gives like arcs one sweep and makes fillets tangent. Every arc's chord then keeps its direction, so that its centre
/// and radius stay linear in the numbers.
fn smooth_arcs(model: &mut Model, step: usize, ring_index: usize, slack: f64) {
    let ring = model.prisms[step].rings[ring_index].clone();
    let count = ring.bulges.len();
    let arcs = || (0..count).filter(|index| ring.bulges[*index] != 0.0);
    let sweep_of = |index: usize| 4.0 * ring.bulges[index].atan();
    for index in arcs() {
        let alike: Vec<_> = arcs().map(sweep_of).filter(|other| (other - sweep_of(index)).abs() < 0.06).collect();
        let mut sweep = alike.iter().sum::<f64>() / alike.len() as f64;
        let quarters = (sweep / FRAC_PI_2).round();
        if (1.0..=3.0).contains(&quarters.abs()) && (sweep - quarters * FRAC_PI_2).abs() < 0.04 {
            sweep = quarters * FRAC_PI_2;
        }
        let [before, arc, after] = [count - 1, 0, 1].map(|offset| ring.edge(index + offset, &model.values));
        let (arriving, leaving) = (before.direction_at(1.0), after.direction_at(0.0));
        let kinks = [arriving.angle_to(arc.direction_at(0.0)), arc.direction_at(1.0).angle_to(leaving)];
        if !before.is_arc() && !after.is_arc() && kinks.iter().all(|kink| kink.abs() < KINK) {
            let tangent = arc.sweep() + kinks[0] + kinks[1];
            let chord_direction = DVec2::from_angle(tangent / 2.0).rotate(arriving);
            let directions = [(count - 1, arriving), (0, chord_direction), (1, leaving)];
            let rules = directions.map(|(offset, direction)| ring.chord(index + offset).along(direction.perp()));
            if tangent.abs() < TAU - KINK && tangent * sweep > 0.0 && model.impose(rules, slack) {
                sweep = tangent;
            }
        }
        let bulge = (sweep / 4.0).tan();
        model.prisms[step].rings[ring_index].bulges[index] =
            if (bulge.abs() - 1.0).abs() < 1e-9 { bulge.signum() } else { bulge };
    }
    arcs().for_each(|index| snap_direction(model, ring.chord(index), FRAC_PI_2, 0.1, slack));
    arcs().for_each(|index| keep_direction(model, ring.chord(index)));
}
