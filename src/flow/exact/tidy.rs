//! Undoes the tokens' rounding and the network's slips: what is nearly flush, concentric or equal becomes so, and stays so.

use glam::DVec2;

use super::form::Form;
use super::model::{Model, Prism, Ring};
use super::regular::regularise;
use crate::part::Operation;

/// The network places a sketch, and gives a depth, to within this.
const PLACING: f64 = 0.02;
/// A step that is this near to a centre of the first, as a share of the first's size, is meant to be on it.
const OFF_CENTRE: f64 = 0.35;
/// How far a cut runs past a curved side, as a share of the part's size. A tangent end would trouble other kernels.
const OVERRUN: f64 = 0.05;

/// Returns the thickness that several walls were found to share.
pub fn tidy(model: &mut Model) -> Option<Form> {
    align_steps(model);
    keep_cuts_open(model);
    let mut middles = Vec::new();
    for step in 0..model.prisms.len() {
        let symmetric = regularise(model, step);
        let prism = &model.prisms[step];
        let rounds = prism.rings.iter().flat_map(|ring| ring.rounds(&model.values));
        let centres = rounds.flat_map(|round| [0, 1].map(|axis| (prism.axes[axis], round.centre.0[axis])));
        let halfway = (prism.axes[2], (prism.span[0] + prism.span[1]) * 0.5);
        middles.extend(symmetric.into_iter().chain(centres).chain([halfway]).map(|(axis, form)| (axis, (step, form))));
    }
    for axis in 0..3 {
        let on_axis: Vec<_> = middles.iter().filter(|middle| middle.0 == axis).map(|middle| middle.1).collect();
        equate(model, &on_axis, 9.0);
    }
    let radii = by_step(model, |prism| prism.rings.iter().filter_map(|ring| ring.radius).collect());
    equate(model, &radii, 0.9);
    for axis in 0..3 {
        let levels = by_step(model, |prism| {
            let outermost = prism.limits(axis, &model.values).map(|limit| limit.coordinate);
            let outermost = outermost.into_iter().filter(|_| prism.operation == Operation::Add);
            prism.levels(axis, &model.values).into_iter().chain(outermost).collect()
        });
        equate(model, &levels, 0.9);
    }
    balance_cuts(model);
    let wall = share_walls(model);
    centre(model);
    wall
}

/// Slides each step that is parallel to the first onto the nearest of its centres. Tokens place a sketch by a point on its
/// rim, so a slip in its size moves its centre too.
fn align_steps(model: &mut Model) {
    let middle = |prism: &Prism, values: &Form| {
        let limits =
            [0, 1].map(|axis| prism.rings[0].limits(axis, values, 0.0).map(|limit| limit.coordinate.at(values)));
        let [low, high] = [0, 1].map(|end| DVec2::new(limits[0][end], limits[1][end]));
        (low.midpoint(high), (high - low).max_element())
    };
    let first = &model.prisms[0];
    let (first_middle, size) = middle(first, &model.values);
    let rounds = first.rings[0].rounds(&model.values).into_iter();
    let eyes = rounds.filter(|round| round.arc.is_some_and(|arc| arc.sweep().abs() > 2.0));
    let centres: Vec<_> = eyes.map(|round| round.centre.at(&model.values)).chain([first_middle]).collect();
    for prism in model.prisms[1..].iter().filter(|prism| prism.axes == first.axes) {
        let shifts = centres.iter().map(|centre| *centre - middle(prism, &model.values).0);
        let nearest = shifts.min_by(|a, b| a.length().total_cmp(&b.length()));
        let Some(shift) = nearest.filter(|shift| shift.length() < OFF_CENTRE * size) else { continue };
        for point in prism.rings.iter().flat_map(|ring| &ring.points) {
            model.values = model.values + point.0[0] * shift.x + point.0[1] * shift.y;
        }
    }
}

fn by_step(model: &Model, forms: impl Fn(&Prism) -> Vec<Form>) -> Vec<(usize, Form)> {
    let numbered = model.prisms.iter().enumerate();
    numbered.flat_map(|(step, prism)| forms(prism).into_iter().map(move |form| (step, form))).collect()
}

/// Makes equal those forms, each given with its step, that are within `quanta` of each other: the nearest first.
fn equate(model: &mut Model, forms: &[(usize, Form)], quanta: f64) {
    let values: Vec<_> = forms.iter().map(|form| form.1.at(&model.values)).collect();
    let mut pairs = Vec::new();
    for (a, b) in (0..forms.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let steps = [forms[a].0, forms[b].0];
        let quantum = model.prisms[steps[0]].quantum.max(model.prisms[steps[1]].quantum);
        let reach = quanta * quantum + if steps[0] == steps[1] { 0.0 } else { PLACING.min(6.0 * quantum) };
        if (values[a] - values[b]).abs() < reach {
            pairs.push(((values[a] - values[b]).abs(), forms[a].1 - forms[b].1, reach));
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, difference, reach) in pairs {
        model.impose([difference], reach);
    }
}

/// Ties each cut that reaches a side of the part to that side, so that a through hole stays one at any size.
fn keep_cuts_open(model: &mut Model) {
    let cuts: Vec<_> = model.prisms.iter().filter(|prism| prism.operation == Operation::Cut).cloned().collect();
    let near = model.prisms[0].quantum * 0.7;
    for (cut, axis) in cuts.iter().flat_map(|cut| (0..3).map(move |axis| (cut, axis))) {
        let limits = model.limits(axis);
        let size = limits[1].coordinate - limits[0].coordinate;
        let boundary: &Ring = &cut.rings[0];
        let free = match cut.sketch_axis(axis) {
            None => vec![vec![cut.span[0]], vec![cut.span[1]]],
            Some(own) if boundary.is_polygon() && boundary.points.len() == 4 => {
                vec![boundary.points.iter().map(|point| point.0[own]).collect(); 2]
            }
            Some(own) => {
                let encloses =
                    |radius: &Form| own == 0 && cut.rings.len() > 1 && (*radius * 2.0 - size).at(&model.values) > 0.0;
                boundary
                    .radius
                    .filter(encloses)
                    .into_iter()
                    .for_each(|radius| pin(model, radius, size * (0.5 + OVERRUN)));
                continue;
            }
        };
        for ((limit, sign), numbers) in limits.into_iter().zip([-1.0, 1.0]).zip(free) {
            let side = limit.coordinate + size * if limit.is_flat { 0.0 } else { sign * OVERRUN };
            for number in numbers {
                if sign * (number - limit.coordinate).at(&model.values) > -near.min(size.at(&model.values) / 50.0) {
                    pin(model, number, side);
                }
            }
        }
    }
}

/// Moves one number, which no rule holds yet, to `target`, and keeps it there.
fn pin(model: &mut Model, number: Form, target: Form) {
    model.values = model.values + number * (target - number).at(&model.values);
    model.impose([target - number], f64::MAX);
}

/// Sets two drilled holes that nearly mirror each other the same distance from the ends.
fn balance_cuts(model: &mut Model) {
    let [body, first, second] = &model.prisms.clone()[..] else { return };
    if first.axes == second.axes && first.operation == second.operation {
        for axis in 0..2 {
            let [low, high] = model.limits(first.axes[axis]).map(|limit| limit.coordinate);
            let [a, b] = [first, second].map(|prism| super::form::Point::mean(&prism.rings[0].points).0[axis]);
            model.impose([a + b - low - high], body.quantum / 2.0 + PLACING);
        }
    }
}

/// The distances between neighbouring flat faces along each axis.
pub fn gaps(model: &Model) -> Vec<Form> {
    let along = |axis| {
        let mut levels: Vec<_> = model.prisms.iter().flat_map(|prism| prism.levels(axis, &model.values)).collect();
        levels.sort_by(|a, b| a.at(&model.values).total_cmp(&b.at(&model.values)));
        levels.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>()
    };
    (0..3).flat_map(along).filter(|gap| gap.at(&model.values) > 1e-6).collect()
}

fn share_walls(model: &mut Model) -> Option<Form> {
    let quantum = model.prisms[0].quantum;
    let mut walls = gaps(model);
    // The gap between a sheet's two faces is its thickness, and nothing in its outline should follow that.
    if let [only] = &model.prisms[..] {
        walls.retain(|wall| *wall != only.depth());
    }
    walls.sort_by(|a, b| a.at(&model.values).total_cmp(&b.at(&model.values)));
    let thinnest = *walls.first().filter(|wall| wall.at(&model.values) < 22.0 * quantum)?;
    let is_like =
        |wall: &Form| (*wall - thinnest).at(&model.values) < (1.3 * quantum).min(0.6 * thinnest.at(&model.values));
    let like: Vec<_> = walls[1..].iter().copied().filter(is_like).collect();
    let shared = like.into_iter().filter(|wall| model.impose([*wall - thinnest], quantum)).count();
    (shared > 0).then_some(thinnest)
}

/// Stands the part on z = 0 with its middle on the z axis, and keeps it so.
fn centre(model: &mut Model) {
    for axis in 0..3 {
        let [low, high] = model.limits(axis).map(|limit| limit.coordinate);
        let anchor = if axis == 2 { low } else { (low + high) * 0.5 };
        let coordinates = |prism: &Prism| match prism.sketch_axis(axis) {
            Some(own) => prism.rings.iter().flat_map(|ring| &ring.points).map(|point| point.0[own]).sum(),
            None => prism.span[0] + prism.span[1],
        };
        let shift: Form = model.prisms.iter().map(coordinates).sum();
        model.values = model.values - shift * anchor.at(&model.values);
        model.impose([anchor], f64::MAX);
    }
}
