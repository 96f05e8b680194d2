//! Makes exact what six bits leave nearly so: square, symmetric, regular, equal, concentric, flush and through.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::part::{Loop, Operation, Step, Vertex};

/// A cell, and a little for rounding error.
const ONE_CELL: f64 = 1.01;
/// A length of this many cells is long enough that one cell across it is taken for a slip.
const LONG: f64 = 10.0;

/// Tidies steps that lie on the planes of one frame at the origin. `cells` has each sketch's cell.
pub fn tidy(steps: &mut [Step], cells: &[f64], span_cell: f64) {
    for (index, &cell) in cells.iter().enumerate() {
        let (earlier, rest) = steps.split_at_mut(index);
        let step = &mut rest[0];
        step.loops_mut().for_each(|ring| square(ring, cell));
        (0..2).for_each(|axis| mirror(step, axis, cell));
        step.loops_mut().for_each(|ring| regularise(ring, cell));
        centre_circles(step, earlier, cell);
        arrange_circles(step, cell);
        meet_levels(step, earlier, span_cell);
    }
}

/// Makes a long line that is one cell out level or upright.
fn square(ring: &mut Loop, cell: f64) {
    let Loop::Path(vertices) = ring else { return };
    let count = vertices.len();
    for (start, axis) in (0..count).flat_map(|start| [(start, 0), (start, 1)]) {
        let end = (start + 1) % count;
        let run = (vertices[end].point - vertices[start].point).abs();
        if vertices[start].bulge == 0.0 && run[axis] < ONE_CELL * cell && run[1 - axis] >= LONG * cell {
            let (moved, fixed) = (start.max(end), start.min(end));
            vertices[moved].point[axis] = vertices[fixed].point[axis];
        }
    }
}

/// Makes a sketch symmetric about an axis if every point of it has a twin within a cell.
fn mirror(step: &mut Step, axis: usize, cell: f64) {
    let mut points = Vec::new();
    for ring in step.loops_mut() {
        ring.map_points(|point| {
            points.push(point);
            point
        });
    }
    let twin = |point: DVec2| {
        let gap = |other: &DVec2| (other[axis] + point[axis]).abs();
        let level = points.iter().filter(|other| other[1 - axis] == point[1 - axis] && gap(other) < ONE_CELL * cell);
        level.min_by(|a, b| gap(a).total_cmp(&gap(b))).copied()
    };
    if points.iter().all(|&point| twin(point).is_some_and(|other| twin(other) == Some(point))) {
        for ring in step.loops_mut() {
            ring.map_points(|mut point| {
                let reach = twin(point).map_or(0.0, |other| other[axis].abs()).max(point[axis].abs());
                point[axis] = reach.copysign(point[axis]);
                point
            });
        }
    }
}

/// The nearest points that repeat `folds` times round their middle, if none has to move far.
fn repeated(points: &[DVec2], folds: usize, cell: f64) -> Option<Vec<DVec2>> {
    let period = points.len() / folds;
    let middle = points.iter().sum::<DVec2>() / points.len() as f64;
    let on_grid = (middle / cell).round() * cell;
    let centre = if middle.distance(on_grid) < 0.3 * cell { on_grid } else { middle };
    let turn = |index: usize| DVec2::from_angle(TAU * (index / period) as f64 / folds as f64);
    let mut motif = vec![DVec2::ZERO; period];
    for (index, point) in points.iter().enumerate() {
        motif[index % period] += (turn(index) * DVec2::new(1.0, -1.0)).rotate(point - centre) / folds as f64;
    }
    if period == 1 {
        // A polygon that nearly has a corner or a side on an axis gets it exactly.
        let notch = TAU / (4 * folds) as f64;
        let squared = DVec2::from_angle((motif[0].to_angle() / notch).round() * notch) * motif[0].length();
        if squared.distance(motif[0]) < 0.5 * cell {
            motif[0] = squared;
        }
    }
    let exact: Vec<_> = (0..points.len()).map(|index| centre + turn(index).rotate(motif[index % period])).collect();
    let tolerance = (ONE_CELL * cell).min(0.2 * motif[0].length());
    exact.iter().zip(points).all(|(exact, point)| exact.distance(*point) < tolerance).then_some(exact)
}

/// Makes a nearly regular polygon, star or gear regular.
pub fn regularise(ring: &mut Loop, cell: f64) {
    let Loop::Path(vertices) = ring else { return };
    let count = vertices.len();
    let points: Vec<_> = vertices.iter().map(|vertex| vertex.point).collect();
    let alike = |a: &Vertex, b: &Vertex| (a.bulge == 0.0) == (b.bulge == 0.0) && (a.bulge - b.bulge).abs() < 0.11;
    // The grid holds a quarter turn exactly, so a loop that misses one by a cell is meant to.
    let exact = (3..=count).rev().filter(|folds| count % folds == 0 && *folds != 4).find_map(|folds| {
        let period = count / folds;
        let curves_repeat = (period..count).all(|index| alike(&vertices[index], &vertices[index % period]));
        Some((period, repeated(&points, folds, cell).filter(|_| curves_repeat)?))
    });
    if let Some((period, exact)) = exact {
        for (index, point) in exact.into_iter().enumerate() {
            vertices[index] = Vertex { point, bulge: vertices[index % period].bulge };
        }
    }
}

fn circles(step: &mut Step) -> Vec<(&mut DVec2, &mut f64)> {
    let circles = step.loops_mut().filter_map(|ring| match ring {
        Loop::Circle { centre, radius } => Some((centre, radius)),
        Loop::Path(_) => None,
    });
    circles.collect()
}

/// Moves a circle that is within a cell of an earlier one's axis, or of the part's, onto it.
fn centre_circles(step: &mut Step, earlier: &mut [Step], cell: f64) {
    let parallel = earlier.iter_mut().filter(|other| other.plane.normal == step.plane.normal);
    let mut axes: Vec<DVec2> = parallel.flat_map(circles).map(|(centre, _)| *centre).collect();
    axes.push(DVec2::ZERO);
    for (centre, _) in circles(step) {
        match axes.iter().find(|axis| (**axis - *centre).abs().max_element() < ONE_CELL * cell) {
            Some(axis) => *centre = *axis,
            None => axes.push(*centre),
        }
    }
}

/// Gives circles of nearly one size that size, and spaces them evenly if they nearly make a row or a ring.
fn arrange_circles(step: &mut Step, cell: f64) {
    let mut rest = circles(step);
    while let Some((at, size)) = rest.first().map(|(centre, radius)| (**centre, **radius)) {
        let alike = |(centre, radius): &(&mut DVec2, &mut f64)| {
            **radius == size || ((**radius - size).abs() < 0.51 * cell && centre.distance(at) > size)
        };
        let mut set;
        (set, rest) = rest.into_iter().partition::<Vec<_>, _>(alike);
        set.iter_mut().for_each(|(_, radius)| **radius = size);
        if set.len() < 3 {
            continue;
        }
        let (first, last) = (*set[0].0, *set[set.len() - 1].0);
        let row: Vec<_> = (0..set.len()).map(|index| first.lerp(last, index as f64 / (set.len() - 1) as f64)).collect();
        let exact = if set.iter().zip(&row).all(|((centre, _), even)| centre.distance(*even) < ONE_CELL * cell) {
            Some(row)
        } else {
            let middle = set.iter().map(|(centre, _)| **centre).sum::<DVec2>() / set.len() as f64;
            set.sort_by(|a, b| (*a.0 - middle).to_angle().total_cmp(&(*b.0 - middle).to_angle()));
            let centres: Vec<_> = set.iter().map(|(centre, _)| **centre).collect();
            repeated(&centres, set.len(), cell).filter(|_| set.len() != 4)
        };
        set.into_iter().zip(exact.into_iter().flatten()).for_each(|((centre, _), exact)| *centre = exact);
    }
}

/// Lands a step that floats just off the body on it, and carries a cut that leaves a mere skin through.
fn meet_levels(step: &mut Step, earlier: &[Step], cell: f64) {
    let added = earlier.iter().filter(|other| other.operation == Operation::Add);
    let extents: Vec<_> = added.map(|other| other.extent(step.plane.normal)).collect();
    let Some(body) = extents.iter().copied().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return };
    for (end, outwards) in [(0, -1.0), (1, 1.0)] {
        if step.operation == Operation::Add {
            let gap = (body[1 - end] - step.span[end]) * outwards;
            if gap > 0.0 && gap < 2.0 * ONE_CELL * cell {
                step.span[end] = body[1 - end];
            }
        } else {
            // A wide cut that leaves a thin floor is a tray, and is meant.
            let width = |axis| step.extent(axis)[1] - step.extent(axis)[0];
            let slender = step.depth() >= (LONG * cell).max(width(step.plane.x_axis).min(width(step.plane.y_axis())));
            let skin = (body[end] - step.span[end]) * outwards;
            if slender && skin > 0.0 && skin < ONE_CELL * cell {
                step.span[end] = body[end];
            }
        }
    }
}
