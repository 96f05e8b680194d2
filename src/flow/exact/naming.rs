//! Labels for a drawn part's steps, and names for the lengths that a designer would dimension.

use super::form::{Form, Point};
use super::model::{Model, Prism, Ring};
use super::regular::{hole_groups, round_the_middle};
use crate::part::Operation;

const AXES: [&str; 3] = ["x", "y", "z"];

/// What a step is, and what its extrusion is called.
fn role(model: &Model, step: usize) -> (&'static str, &'static str) {
    let (values, first, prism) = (&model.values, &model.prisms[0], &model.prisms[step]);
    let breadth =
        |prism: &Prism| (0..2).map(|axis| extent(&prism.rings[0], axis, values).at(values)).fold(0.0, f64::max);
    let tallness = prism.depth().at(values) / breadth(prism);
    let (is_round, holes) = (prism.rings[0].radius.is_some(), prism.rings.len() - 1);
    let is_across = prism.axes != first.axes;
    let [low, high] = model.limits(prism.axes[2]).map(|limit| limit.coordinate);
    let is_through = (prism.depth() - high + low).at(values) > -1e-9;
    let is_alone = model.prisms[1..].iter().all(|other| other.operation != Operation::Add);
    match prism.operation {
        Operation::Intersect => ("Trim", "length"),
        Operation::Cut if holes > 0 => ("Groove", "depth"),
        Operation::Cut if is_round && is_through => {
            (if is_across && prism.axes[2] != 2 { "Cross hole" } else { "Hole" }, "depth")
        }
        Operation::Cut if is_through => ("Slot", "depth"),
        Operation::Cut if is_round && !is_across && first.rings.len() > 1 => ("Counterbore", "depth"),
        Operation::Cut => ("Pocket", "depth"),
        Operation::Add if step == 0 => match (is_round, holes, tallness) {
            (true, 1.., ..0.4) if holes > 1 || !is_alone => ("Flange", "thickness"),
            (true, _, ..0.4) => ("Disc", "thickness"),
            (true, 1, 1.2..) => ("Tube", "length"),
            (true, 0, 1.2..) => ("Shaft", "length"),
            (false, ..) if prism.axes[2] == 0 || tallness > 1.5 => ("Profile", "length"),
            (false, _, ..0.3) => ("Plate", "thickness"),
            _ => ("Body", if prism.axes[2] == 2 { "height" } else { "thickness" }),
        },
        Operation::Add => match (is_round, is_across, holes) {
            (false, true, _) => ("Upright", "thickness"),
            (false, false, _) => ("Pad", "height"),
            (true, true, 0) => ("Rod", "length"),
            (true, true, _) => (if tallness > 1.0 { "Branch" } else { "Eye" }, "length"),
            _ if breadth(prism) > 0.99 * breadth(first) => ("Collar", "height"),
            (.., 0) if tallness > 1.2 => ("Shank", "length"),
            (.., 0) => ("Boss", "height"),
            _ => ("Hub", "height"),
        },
    }
}

/// `name`, or the first of `name` and a number that is not `taken`.
pub fn unused(name: &str, separator: char, taken: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{name}{separator}{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}

pub fn labels(model: &Model) -> Vec<String> {
    (0..model.prisms.len()).fold(Vec::new(), |mut labels, step| {
        labels.push(unused(role(model, step).0, ' ', &labels));
        labels
    })
}

fn extent(ring: &Ring, axis: usize, values: &Form) -> Form {
    let [low, high] = ring.limits(axis, values, 0.0);
    high.coordinate - low.coordinate
}

/// Lengths, the most natural first. Many follow from those before them.
pub fn lengths(model: &Model, labels: &[String], wall: Option<Form>) -> Vec<(String, Form)> {
    let values = &model.values;
    let (mut sizes, mut places, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    for (step, prism) in model.prisms.iter().enumerate() {
        let prefix = if step == 0 { String::new() } else { labels[step].to_lowercase().replace(' ', "_") + "_" };
        let mut place = |name: &str, axis: usize, coordinate: Form| {
            places.push((format!("{name}{}", AXES[axis]), coordinate - model.limits(axis)[0].coordinate));
        };
        sizes.extend(outline(prism, &prism.rings[0], &prefix, values));
        sizes.push((format!("{prefix}{}", role(model, step).1), prism.depth()));
        sizes.extend(wall.map(|wall| ("wall".into(), wall)));
        if step > 0 {
            (0..2).for_each(|axis| place(&prefix, prism.axes[axis], Point::mean(&prism.rings[0].points).0[axis]));
            place(&prefix, prism.axes[2], prism.span[0]);
        }
        for (rank, group) in hole_groups(prism, values).into_iter().enumerate() {
            let name = format!("{prefix}{}", if rank == 0 && group.len() == 1 { "bore_" } else { "hole_" });
            let centres: Vec<_> = group.iter().map(|hole| hole.0).collect();
            sizes.push((format!("{name}diameter"), group[0].1 * 2.0));
            sizes.extend(pattern(prism, &centres, &prefix, values));
            (0..2).for_each(|axis| place(&name, prism.axes[axis], Point::mean(&centres).0[axis]));
        }
        for ring in prism.rings[1..].iter().filter(|ring| ring.radius.is_none()) {
            let name = format!("{prefix}opening_");
            sizes.extend(outline(prism, ring, &name, values));
            (0..2).for_each(|axis| place(&name, prism.axes[axis], Point::mean(&ring.points).0[axis]));
        }
        for [start, end] in prism.rings.iter().flat_map(Ring::lines) {
            let run = (end - start).at(values).abs();
            if run.min_element() < 1e-9 {
                edges.push((format!("{prefix}edge"), (end - start).length(values)));
            } else if (run.x - run.y).abs() < 1e-9 {
                edges.push((format!("{prefix}chamfer"), (end - start).0[0].positive_at(values)));
            }
        }
    }
    edges.sort_by(|a, b| a.1.at(values).total_cmp(&b.1.at(values)));
    [sizes, places, edges].concat()
}

fn outline(prism: &Prism, ring: &Ring, prefix: &str, values: &Form) -> Vec<(String, Form)> {
    let mut extents = [0, 1].map(|axis| extent(ring, axis, values));
    let names = if prism.axes[2] == 2 { ["length", "width"] } else { ["width", "height"] };
    if prism.axes[2] == 2 && (extents[1] - extents[0]).at(values) > 0.0 {
        extents.reverse();
    }
    let side = |chord: Point| chord.at(values).length();
    let is_regular = ring.is_polygon() && ring.chords().all(|chord| (side(chord) - side(ring.chord(0))).abs() < 1e-9);
    let mut lengths = Vec::new();
    if is_regular && [6, 8].contains(&ring.points.len()) {
        lengths.push(("across_flats", (Point::mean(&ring.ends(0)) - Point::mean(&ring.points)).length(values) * 2.0));
    }
    let sweep = |round: &super::model::Round| round.arc.map_or(std::f64::consts::TAU, |arc| arc.sweep().abs());
    let (major, minor): (Vec<_>, Vec<_>) = ring.rounds(values).into_iter().partition(|round| sweep(round) > 4.2);
    lengths.extend(major.iter().map(|round| ("diameter", round.radius * 2.0)));
    lengths.extend(names.into_iter().zip(extents));
    lengths.extend(
        minor.iter().map(|round| (if sweep(round) < 2.2 { "corner_radius" } else { "end_radius" }, round.radius)),
    );
    lengths.into_iter().map(|(name, form)| (format!("{prefix}{name}"), form)).collect()
}

/// The diameter of a bolt circle, or the distances between a pattern's outermost holes.
fn pattern(prism: &Prism, centres: &[Point], prefix: &str, values: &Form) -> Vec<(String, Form)> {
    let spokes: Vec<_> =
        round_the_middle(centres, values).into_iter().map(|centre| centre - Point::mean(centres)).collect();
    let is_even = spokes.iter().all(|spoke| (spoke.at(values).length() - spokes[0].at(values).length()).abs() < 1e-9);
    if spokes.len() > 1 && is_even && (prism.rings[0].radius.is_some() || ![2, 4].contains(&spokes.len())) {
        return vec![(format!("{prefix}bolt_circle_diameter"), spokes[0].length(values) * 2.0)];
    }
    let spacing = |axis: usize| {
        let mut coordinates: Vec<_> = centres.iter().map(|centre| centre.0[axis]).collect();
        coordinates.sort_by(|a, b| a.at(values).total_cmp(&b.at(values)));
        (format!("{prefix}hole_spacing_{}", AXES[prism.axes[axis]]), coordinates[centres.len() - 1] - coordinates[0])
    };
    vec![spacing(0), spacing(1)]
}
