//! From decoded pairs to a valid part with a size and labels.

use super::frame::{Frame, HALF_CELLS, apart, loop_of};
use super::pair::{Pair, Ring};
use super::tidy::tidy;
use crate::part::{Face, Loop, Operation, Step};
use crate::{Error, Part, Result, geometry};

/// The longest side of a part whose words give no size. A cell is then 2 mm, so sizes come out round.
pub const ASSUMED_SIZE_MM: f64 = 96.0;

/// The tidiest valid part that the pairs draw, standing on the XY plane.
pub fn part_of(pairs: &[Pair]) -> Result<Part> {
    let frame = Frame::with_cell(ASSUMED_SIZE_MM / (2.0 * HALF_CELLS));
    let pairs: Vec<Pair> = pairs.iter().filter_map(mended).collect();
    let mut plain = Part::new(pairs.iter().map(|pair| frame.step(pair)).collect());
    let first = plain.steps.first_mut().ok_or_else(|| Error::InvalidPart("the shape has no outline".into()))?;
    first.operation = Operation::Add;
    let mut tidied = plain.clone();
    tidy(&mut tidied.steps, &pairs.iter().map(|pair| frame.cell(pair.zoom)).collect::<Vec<_>>(), frame.cell(0));
    let mut part = first_valid([tidied, plain.clone(), with_holes_as_cuts(plain)])?;
    let floor = super::frame::stock(&part)[0].z;
    for (index, step) in part.steps.iter_mut().enumerate() {
        step.label = label(step, index).into();
        if step.plane.normal.z == 0.0 {
            step.loops_mut().for_each(|ring| ring.map_points(|point| point.with_y(point.y - floor)));
        } else {
            step.span = step.span.map(|end| end - floor);
        }
    }
    Ok(part)
}

pub fn first_valid(parts: impl IntoIterator<Item = Part>) -> Result<Part> {
    let mut fault = None;
    for part in parts {
        match geometry::validate(&part) {
            Ok(()) => return Ok(part),
            Err(error) => fault = Some(error),
        }
    }
    Err(fault.unwrap_or_else(|| Error::InvalidPart("the shape has no outline".into())))
}

/// The pair without repeated corners, repeated loops or loops that enclose nothing. `None` if no face is left.
pub fn mended(pair: &Pair) -> Option<Pair> {
    let mend = |ring: &Ring| {
        let Ring::Path(corners) = ring else { return Some(ring.clone()) };
        let next = corners.iter().cycle().skip(1);
        let kept = corners.iter().zip(next).filter(|(corner, next)| corner.point != next.point);
        let ring = Ring::Path(kept.map(|(corner, _)| *corner).collect());
        (loop_of(&ring, 1.0).signed_area().abs() > 0.1).then_some(ring)
    };
    let mut faces: Vec<Vec<Ring>> = Vec::new();
    for face in pair.faces.iter().filter(|face| mend(&face[0]).is_some()) {
        let mut rings: Vec<Ring> = face.iter().filter_map(mend).collect();
        rings.dedup();
        faces.push(rings);
    }
    faces.dedup();
    let span = apart(pair.span[0].min(pair.span[1]), pair.span[0].max(pair.span[1]));
    (!faces.is_empty()).then_some(Pair { faces, span, ..*pair })
}

/// A hole that crosses its boundary or another hole is no valid face, but is a valid cut.
fn with_holes_as_cuts(part: Part) -> Part {
    let split = |mut step: Step| {
        if step.operation != Operation::Add || geometry::validate(&Part::new(vec![step.clone()])).is_ok() {
            return vec![step];
        }
        let holes: Vec<Face> = step.faces.iter_mut().flat_map(|face| face.holes.drain(..)).map(Face::from).collect();
        let cut = (!holes.is_empty()).then(|| Step::new(Operation::Cut, step.plane, step.span, holes));
        std::iter::once(step).chain(cut).collect()
    };
    Part::new(part.steps.into_iter().flat_map(split).collect())
}

pub fn label(step: &Step, index: usize) -> &'static str {
    let round = step.faces.iter().all(|face| matches!(face.boundary, Loop::Circle { .. }));
    match (step.operation, round, step.faces.len() > 1) {
        _ if index == 0 => "Body",
        (Operation::Add, true, false) => "Boss",
        (Operation::Add, true, true) => "Bosses",
        (Operation::Add, false, _) => "Pad",
        (Operation::Cut, true, false) => "Hole",
        (Operation::Cut, true, true) => "Holes",
        (Operation::Cut, false, _) => "Cut",
        (Operation::Intersect, ..) => "Trim",
    }
}
