//! What makes a part invalid, short of building its solid.

use std::collections::HashSet;

use glam::{DAffine3, DVec2};

use super::arrangement::Arrangement;
use super::boxes::Bounds;
use super::budget::Budget;
use super::model::{Model, Prism};
use crate::part::{Loop, Operation, Plane, Step};
use crate::{Error, Part, Result, limits};

/// Millimetres below which a depth or a loop counts as nothing, whatever the size of the part.
const LEAST_FEATURE_MM: f64 = 1e-9;

/// The scales of a part, from which its tolerance follows.
pub struct Survey {
    /// A box around the steps that add.
    pub added: Bounds,
    /// The largest coordinate.
    pub reach: f64,
    /// The smallest depth, or width of a loop's box.
    pub finest: f64,
}

fn invalid<T>(step: usize, fault: impl std::fmt::Display) -> Result<T> {
    Err(Error::InvalidPart(format!("step {}: {fault}", step + 1)))
}

fn invalid_loop<T>(step: usize, face: usize, ring: usize, fault: &str) -> Result<T> {
    let name = if ring == 0 { "the boundary".to_owned() } else { format!("hole {ring}") };
    invalid(step, format_args!("{name} of face {} {fault}", face + 1))
}

pub fn nothing_left() -> Error {
    Error::InvalidPart("nothing is left of the part".into())
}

/// Checks the limits and each number, plane, loop and dimension by itself.
pub fn survey(part: &Part) -> Result<Survey> {
    for (count, limit, name) in
        [(part.steps.len(), limits::STEPS, "steps"), (part.curve_count(), limits::CURVES, "curves")]
    {
        if count > limit {
            return Err(Error::Limit(format!("the part has {count} {name}; the limit is {limit}")));
        }
    }
    let mut survey = Survey { added: Bounds::EMPTY, reach: 0.0, finest: f64::INFINITY };
    for (index, step) in part.steps.iter().enumerate() {
        check_plane_and_span(index, step)?;
        let mut local = Bounds::EMPTY;
        for (face, loops) in step.faces.iter().enumerate() {
            for (ring, curve) in loops.loops().enumerate() {
                if let Some(fault) = loop_fault(curve) {
                    return invalid_loop(index, face, ring, fault);
                }
                let bounds = loop_bounds(curve);
                survey.finest = survey.finest.min(bounds.size().truncate().min_element());
                local = local.union(bounds);
            }
        }
        let Plane { origin, x_axis, normal } = step.plane;
        let local = local.spanning(step.span);
        let bounds = local.moved(&DAffine3::from_cols(x_axis, step.plane.y_axis(), normal, origin));
        // A box turned with its plane outgrows the step, so the step's own extent has the last word.
        let extent = || glam::DVec3::AXES.iter().flat_map(|axis| step.extent(*axis)).map(f64::abs).fold(0.0, f64::max);
        let reach = local.reach().max(origin.abs().max_element());
        let within = |reach: f64| reach <= limits::COORDINATE_MM * (1.0 + 1e-9);
        if !within(reach) || !(within(bounds.reach()) || within(extent())) {
            let (step, limit) = (index + 1, limits::COORDINATE_MM);
            return Err(Error::Limit(format!("step {step} reaches beyond the limit of {limit} mm from the origin")));
        }
        survey.reach = survey.reach.max(reach);
        survey.finest = survey.finest.min(step.depth());
        if step.operation == Operation::Add {
            survey.added = survey.added.union(bounds);
        }
    }
    if !part.steps.iter().any(|step| step.operation == Operation::Add) {
        return Err(Error::InvalidPart("the part has no step that adds material".into()));
    }
    check_dimensions(part)?;
    Ok(survey)
}

fn check_plane_and_span(index: usize, step: &Step) -> Result<()> {
    let Plane { origin, x_axis, normal } = step.plane;
    let skew = [x_axis.length_squared() - 1.0, normal.length_squared() - 1.0, x_axis.dot(normal)];
    if ![origin, x_axis, normal].iter().all(|vector| vector.is_finite()) || !DVec2::from(step.span).is_finite() {
        invalid(index, "its plane or span has a number that is not finite")
    } else if !skew.iter().all(|skew| skew.abs() < 1e-5) {
        invalid(index, "its plane's x axis and normal are not unit vectors at right angles")
    } else if step.depth() < 0.0 {
        invalid(index, "its depth is negative: the span must give the lower offset first")
    } else if step.faces.is_empty() {
        invalid(index, "it has no face")
    } else {
        Ok(())
    }
}

fn loop_fault(ring: &Loop) -> Option<&'static str> {
    const NOT_FINITE: &str = "has a number that is not finite";
    match ring {
        Loop::Circle { centre, radius } if !centre.extend(*radius).is_finite() => Some(NOT_FINITE),
        Loop::Circle { radius, .. } => (*radius <= 0.0).then_some("is a circle whose radius is not positive"),
        Loop::Path(vertices) if !vertices.iter().all(|at| at.point.extend(at.bulge).is_finite()) => Some(NOT_FINITE),
        Loop::Path(vertices) if vertices.len() < if ring.edges().any(|edge| edge.is_arc()) { 2 } else { 3 } => {
            Some("is open: it has too few curves to close")
        }
        Loop::Path(_) => ring.edges().any(|edge| edge.start == edge.end).then_some("has a curve of zero length"),
    }
}

fn loop_bounds(ring: &Loop) -> Bounds {
    if let Loop::Circle { centre, radius } = *ring {
        return Bounds::flat(centre - radius, centre + radius);
    }
    Bounds::around(ring.edges().map(|edge| {
        // So large a bulge has no finite centre, and is past the limit on coordinates however short its chord.
        let huge = Bounds::flat(edge.start, DVec2::MAX);
        if edge.bulge.abs() > 1e30 { huge } else { super::curve::Curve::new(edge, 1e-30).bounds() }
    }))
}

fn check_dimensions(part: &Part) -> Result<()> {
    let mut names = HashSet::new();
    for dimension in &part.dimensions {
        let name = dimension.name.as_str();
        let is_word = name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().all(|next| next.is_ascii_lowercase() || next.is_ascii_digit() || next == '_');
        let fault = if !is_word {
            "must be named in lower-case letters, digits and underscores, beginning with a letter"
        } else if !names.insert(name) {
            "is named twice"
        } else if !dimension.value.is_finite() || !dimension.ties.iter().all(|tie| tie.rate.is_finite()) {
            "has a number that is not finite"
        } else if !dimension.ties.iter().all(|tie| part.steps.get(tie.step).is_some_and(|step| step.has_slot(tie.slot)))
        {
            "is tied to geometry that the part lacks"
        } else {
            continue;
        };
        return Err(Error::InvalidPart(format!("dimension {name:?} {fault}")));
    }
    Ok(())
}

/// Refuses a depth or loop that the precision of the part's coordinates cannot hold.
pub fn check_feature_sizes(part: &Part, finest: f64, tolerance: f64) -> Result<()> {
    let least = LEAST_FEATURE_MM.max(200.0 * tolerance);
    for (index, step) in part.steps.iter().enumerate().take_while(|_| finest < least) {
        if step.depth() < least {
            return invalid(index, "its depth is zero");
        }
        for (face, loops) in step.faces.iter().enumerate() {
            if let Some(ring) = loops.loops().position(|ring| loop_bounds(ring).size().truncate().min_element() < least)
            {
                return invalid_loop(index, face, ring, "encloses no area");
            }
        }
    }
    Ok(())
}

/// Checks each face on an arrangement of its own.
pub fn check_each_face(model: &Model, budget: &Budget) -> Result<()> {
    for face in model.prisms.chunk_by(|_, next| next.ring > 0) {
        let rings: Vec<_> = face.iter().map(|prism| prism.outline.curves.as_slice()).collect();
        check_faces(face, &Arrangement::new(&rings, model.tolerance, budget)?, model.tolerance)?;
    }
    Ok(())
}

/// Checks how loops lie, given whole faces and their arrangement. Loops may touch, but not cross or overlap.
pub fn check_faces(prisms: &[Prism], arrangement: &Arrangement, tolerance: f64) -> Result<()> {
    let refuse = |index: usize, fault| invalid_loop(prisms[index].step, prisms[index].face, prisms[index].ring, fault);
    let mut encloses = vec![false; prisms.len()];
    let mut misplaced = None;
    for cell in (1..arrangement.cells.len()).filter(|cell| !arrangement.cells[*cell].is_sliver(tolerance)) {
        let mut previous = None;
        for &(index, winding) in arrangement.cover(cell) {
            if winding != 1 {
                return refuse(index, "crosses itself");
            }
            encloses[index] = true;
            let boundary = index - prisms[index].ring;
            if index != boundary && previous != Some(boundary) {
                let in_hole = previous.is_some_and(|previous| previous > boundary);
                misplaced.get_or_insert((
                    index,
                    if in_hole { "overlaps another hole" } else { "is not inside its boundary" },
                ));
            }
            previous = Some(index);
        }
    }
    if let Some(index) = encloses.iter().position(|encloses| !encloses) {
        return refuse(index, "encloses no area");
    }
    for piece in 0..arrangement.pieces.len() {
        // The two curves of a cusp share a short piece, as they come within the tolerance before they meet.
        let is_long = || arrangement.edge(2 * piece).length() > 2e4 * tolerance;
        if let Some(pair) = arrangement.passes(piece).windows(2).find(|pair| pair[0].0 == pair[1].0 && is_long()) {
            return refuse(pair[0].0, "runs back over itself");
        }
    }
    misplaced.map_or(Ok(()), |(index, fault)| refuse(index, fault))
}
