//! Carries a part's named dimensions through an edit.
//!
//! Their new values are those that explain how the tied numbers moved. Their new ties come from making the same
//! edit to copies of the part on which each has been nudged.

use std::collections::HashMap;

use glam::DVec3;

use super::draft::Draft;
use super::feature::Feature;
use super::loops::near;
use super::survey::Survey;
use crate::Part;
use crate::part::{Dimension, Loop, Slot, Step};

/// Far less than the distance at which recognition tells two places apart.
const NUDGE: f64 = 1e-4;

/// `redo` repeats the edit on another part, and gives the draft's `pitches` too.
pub fn carry(
    draft: &Draft,
    part: &Part,
    addresses: &[Option<[usize; 3]>],
    mut redo: impl FnMut(&Part) -> Option<(Part, Vec<[f64; 2]>)>,
) -> Vec<Dimension> {
    let old = draft.survey.prisms.part;
    if old.dimensions.is_empty() {
        return Vec::new();
    }
    let carried = old.dimensions.iter().zip(changes(draft, part, addresses)).filter_map(|(dimension, change)| {
        let [once, twice] = [NUDGE, 2.0 * NUDGE].map(|nudge| {
            let mut nudged = old.clone();
            nudged.drive(&dimension.name, dimension.value + nudge).ok()?;
            redo(&nudged)
        });
        let ((once, pitches), (twice, _)) = (once?, twice?);
        // A pitch's ties depend on the count, so it is followed directly.
        let is_pitch = |(pitch, nudged): &(&[f64; 2], [f64; 2])| {
            near(pitch[0], dimension.value) && nudged[0] - pitch[0] > 0.99 * NUDGE
        };
        let (value, nudge) = match draft.pitches.iter().zip(pitches).find(is_pitch) {
            Some((pitch, nudged)) => (pitch[1], nudged[1] - pitch[1]),
            None => (dimension.value + change?, NUDGE),
        };
        let value = if value == dimension.value { value } else { (value * 1e9).round() / 1e9 };
        let ties = part.ties_towards([&once, &twice], nudge).filter(|_| nudge > 0.0)?;
        (value * dimension.value > 0.0 || value == dimension.value).then(|| Dimension {
            name: dimension.name.clone(),
            value,
            ties,
        })
    });
    carried.collect()
}

/// Takes from an edited part the dimensions that drove this `size` of the surveyed features.
pub fn drop_sizes_of(survey: &Survey, features: &[&Feature], edited: &mut Part, size: fn(&Step, &Loop) -> f64) {
    let old = survey.prisms.part;
    let size_in = |part: &Part, feature: &Feature| {
        let [step, face, ring] = survey.prism(feature).address;
        part.steps[step].faces[face].loops().nth(ring).map_or(0.0, |ring| size(&part.steps[step], ring))
    };
    let drove = |dimension: &&Dimension| {
        let mut driven = old.clone();
        driven.drive(&dimension.name, dimension.value + 1.0).is_ok()
            && features.iter().any(|feature| !near(size_in(old, feature), size_in(&driven, feature)))
    };
    let outdated: Vec<_> = old.dimensions.iter().filter(drove).map(|dimension| &dimension.name).collect();
    edited.dimensions.retain(|dimension| !outdated.contains(&&dimension.name));
}

/// The rate of each dimension, then the change that they must explain.
type Row = Vec<f64>;

/// Where a row comes from: a feature's label or else its step, and whether it is of shape, depth or place.
type Origin<'a> = (Result<&'a str, usize>, u8);

/// Gaussian elimination, one row at a time. A dimension is settled by the first row that holds it.
struct Solver<'a> {
    pivots: Vec<(usize, Row, Origin<'a>)>,
    /// Dimensions that the edit split, such as a diameter that only some of its holes still have.
    broken: Vec<bool>,
}

impl<'a> Solver<'a> {
    fn add(&mut self, row: Row, origin: Origin<'a>) {
        let (count, mut rest) = (self.broken.len(), row.clone());
        for (dimension, pivot, _) in &self.pivots {
            let factor = rest[*dimension] / pivot[*dimension];
            rest.iter_mut().zip(pivot).for_each(|(number, part)| *number -= factor * part);
        }
        if let Some(dimension) = (0..count).find(|dimension| rest[*dimension].abs() > 1e-6) {
            self.pivots.push((dimension, rest, origin));
        } else if rest[count].abs() > 1e-6 {
            let own = self.pivots.iter().rfind(|(dimension, _, from)| *from == origin && row[*dimension].abs() > 1e-6);
            own.into_iter().for_each(|(dimension, ..)| self.broken[*dimension] = true);
        }
    }

    fn solve(self) -> Vec<Option<f64>> {
        let mut changes = vec![0.0; self.broken.len()];
        for (dimension, row, _) in self.pivots.iter().rev() {
            let explained: f64 = changes.iter().zip(row).map(|(change, rate)| change * rate).sum();
            changes[*dimension] = (row[changes.len()] - explained) / row[*dimension];
        }
        changes.into_iter().zip(self.broken).map(|(change, broken)| (!broken).then_some(change)).collect()
    }
}

fn less(row: &Row, other: &Row, times: f64) -> Row {
    row.iter().zip(other).map(|(number, part)| number - times * part).collect()
}

/// How much each dimension changed, or `None` if it no longer has one value.
fn changes(draft: &Draft, part: &Part, addresses: &[Option<[usize; 3]>]) -> Vec<Option<f64>> {
    let (prisms, old) = (&draft.survey.prisms, draft.survey.prisms.part);
    let count = old.dimensions.len();
    let mut rates: HashMap<(usize, Slot), Row> = HashMap::new();
    for (index, dimension) in old.dimensions.iter().enumerate() {
        for tie in &dimension.ties {
            rates.entry((tie.step, tie.slot)).or_insert_with(|| vec![0.0; count + 1])[index] += tie.rate;
        }
    }
    let values =
        |part: &Part| part.steps.iter().map(|step| step.slots().into_iter().collect()).collect::<Vec<HashMap<_, _>>>();
    let (before, after) = (values(old), values(part));
    let mut solver = Solver { pivots: Vec::new(), broken: vec![false; count] };
    // Places count from the first loop's first vertex, since the whole part may have shifted.
    let mut anchor: Option<[(DVec3, Row); 3]> = None;
    for (index, prism) in prisms.all.iter().enumerate() {
        let ([step, face, ring], Some([new_step, new_face, new_ring])) = (prism.address, addresses[index]) else {
            continue;
        };
        let row = |slot: &dyn Fn(usize, usize) -> Slot| {
            let mut row = rates.get(&(step, slot(face, ring))).cloned().unwrap_or_else(|| vec![0.0; count + 1]);
            row[count] = after[new_step].get(&slot(new_face, new_ring))? - before[step].get(&slot(face, ring))?;
            Some(row)
        };
        let vertex = |at: usize| {
            Some([row(&|face, ring| Slot::X(face, ring, at))?, row(&|face, ring| Slot::Y(face, ring, at))?])
        };
        let (Some(first), Some(low), Some(high)) = (vertex(0), row(&|_, _| Slot::Span(0)), row(&|_, _| Slot::Span(1)))
        else {
            continue;
        };
        let label = old.steps[step].label.as_str();
        let origin = |phase| (if label.is_empty() { Err(step) } else { Ok(label) }, phase);
        let curves = prisms.as_drawn(index).curve_count();
        let is_alike = !draft.items[index].turned
            && part.steps[new_step].faces[new_face]
                .loops()
                .nth(new_ring)
                .is_some_and(|new| new.curve_count() == curves);
        row(&Slot::Radius).into_iter().for_each(|radius| solver.add(radius, origin(0)));
        for next in (1..curves).filter(|_| is_alike).filter_map(vertex) {
            (0..2).for_each(|axis| solver.add(less(&next[axis], &first[axis], 1.0), origin(0)));
        }
        solver.add(less(&high, &low, 1.0), origin(1));
        let [x, y] = first;
        let place = [(prism.plane.x_axis, x), (prism.plane.y_axis(), y), (prism.plane.normal, low)];
        match &anchor {
            Some(anchor) if is_alike => {
                for (phase, (direction, row)) in [2, 2, 3].into_iter().zip(place) {
                    solver.add(
                        anchor.iter().fold(row, |row, (axis, shift)| less(&row, shift, axis.dot(direction))),
                        origin(phase),
                    );
                }
            }
            None if is_alike && index == 0 => anchor = Some(place),
            _ => {}
        }
    }
    solver.solve()
}
