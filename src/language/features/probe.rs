//! Finds where a straight line runs through a part's material, so that features land on real surfaces.

use glam::{DVec2, DVec3};

use crate::part::{Edge, Operation, Part, Step};

const TOUCHING: f64 = 1e-7;

/// The stretches of material on the line through `point` along the unit `direction`, as values of
/// `position · direction`: each from high to low, the highest first.
pub fn material(part: &Part, point: DVec3, direction: DVec3) -> Vec<[f64; 2]> {
    let origin = point.reject_from_normalized(direction);
    let crossings: Vec<_> =
        part.steps.iter().map(|step| (step.operation, stretches(step, origin, direction))).collect();
    let mut levels: Vec<f64> =
        crossings.iter().flat_map(|(_, stretches)| stretches.iter().flatten().copied()).collect();
    levels.sort_by(|a, b| b.total_cmp(a));
    levels.dedup_by(|a, b| (*a - *b).abs() < TOUCHING);
    let mut found: Vec<[f64; 2]> = Vec::new();
    for pair in levels.windows(2) {
        let middle = pair[0].midpoint(pair[1]);
        let solid = crossings.iter().fold(false, |solid, (operation, stretches)| {
            let inside = stretches.iter().any(|[low, high]| (*low..*high).contains(&middle));
            match operation {
                Operation::Add => solid || inside,
                Operation::Cut => solid && !inside,
                Operation::Intersect => solid && inside,
            }
        });
        match found.last_mut() {
            Some(last) if solid && last[1] == pair[0] => last[1] = pair[1],
            _ if solid => found.push([pair[0], pair[1]]),
            _ => {}
        }
    }
    found
}

/// Where the line is inside one step's extruded faces, each from low to high.
fn stretches(step: &Step, origin: DVec3, direction: DVec3) -> Vec<[f64; 2]> {
    let (start, heading) = (step.plane.to_local(origin), step.plane.direction_to_local(direction));
    let inside = |at: f64| {
        let point = start + heading * at;
        (step.span[0]..=step.span[1]).contains(&point.z)
            && step.faces.iter().any(|face| face.contains(point.truncate()))
    };
    let mut levels = Vec::new();
    if heading.z.abs() > 1e-9 {
        levels.extend(step.span.map(|offset| (offset - start.z) / heading.z));
    }
    if heading.truncate().length() > 1e-9 {
        for edge in step.loops().flat_map(|ring| ring.edges()) {
            push_crossings(&mut levels, &edge, start.truncate(), heading.truncate());
        }
    }
    levels.sort_by(f64::total_cmp);
    levels
        .windows(2)
        .filter(|pair| pair[1] - pair[0] > TOUCHING && inside(pair[0].midpoint(pair[1])))
        .map(|pair| [pair[0], pair[1]])
        .collect()
}

/// May push levels that are not crossings: they only split a stretch in two.
fn push_crossings(levels: &mut Vec<f64>, edge: &Edge, start: DVec2, heading: DVec2) {
    if edge.is_arc() {
        let to_centre = edge.centre() - start;
        let nearest = to_centre.dot(heading) / heading.length_squared();
        let half_chord_squared =
            (edge.radius().powi(2) - to_centre.distance_squared(heading * nearest)) / heading.length_squared();
        if half_chord_squared > 0.0 {
            levels.extend([-1.0, 1.0].map(|side| nearest + side * half_chord_squared.sqrt()));
        }
        return;
    }
    let chord = edge.end - edge.start;
    let along = (edge.start - start).perp_dot(heading) / heading.perp_dot(chord);
    if (-1e-9..=1.0 + 1e-9).contains(&along) {
        levels.push((edge.start - start).perp_dot(chord) / heading.perp_dot(chord));
    }
}
