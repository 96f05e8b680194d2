//! Steps, faces, loops and curves as C structs, in both directions.

use std::ffi::c_char;

use glam::DVec2;

use super::input::{choice, list, optional_text};
use super::owned::Arena;
use crate::part::{Edge, Face, Loop, Operation, Plane, Step, Vertex};
use crate::{Error, Result, limits};

/// The widest gap between one curve's end and the next one's start, in millimetres.
const JOIN_TOLERANCE: f64 = 1e-6;

/// A BILLET_OPERATION_ value.
pub type billet_operation = u32;
pub const BILLET_OPERATION_ADD: billet_operation = 0;
pub const BILLET_OPERATION_CUT: billet_operation = 1;
pub const BILLET_OPERATION_INTERSECT: billet_operation = 2;

/// A BILLET_CURVE_ value.
pub type billet_curve_kind = u32;
/// Made from `start` and `end`.
pub const BILLET_CURVE_LINE: billet_curve_kind = 0;
/// Made from `start`, `end` and `bulge`.
pub const BILLET_CURVE_ARC: billet_curve_kind = 1;
/// Made from `centre` and `radius`. It is alone in its loop, and runs anticlockwise from its point of greatest x.
pub const BILLET_CURVE_CIRCLE: billet_curve_kind = 2;

/// A curve in sketch coordinates. Billet fills in every field that has a meaning for the kind, and reads only those
/// that the kind is made from.
#[derive(Default)]
#[repr(C)]
pub struct billet_curve {
    pub kind: billet_curve_kind,
    pub start: [f64; 2],
    /// The point halfway along.
    pub middle: [f64; 2],
    pub end: [f64; 2],
    pub centre: [f64; 2],
    pub radius: f64,
    /// An arc's tan(sweep / 4), positive if it runs anticlockwise.
    pub bulge: f64,
}

/// A closed chain that may run either way. Each curve ends within 0.000001 mm of the next one's start.
#[repr(C)]
pub struct billet_loop {
    pub curves: *const billet_curve,
    pub curve_count: usize,
}

/// A region of a sketch. The first loop is its boundary and the rest are its holes.
#[repr(C)]
pub struct billet_face {
    pub loops: *const billet_loop,
    pub loop_count: usize,
}

/// `x_axis` and `normal` are unit vectors at right angles. The sketch's y axis is their cross product, normal by x.
#[repr(C)]
pub struct billet_plane {
    pub origin: [f64; 3],
    pub x_axis: [f64; 3],
    pub normal: [f64; 3],
}

/// The union of some faces, extruded along their plane's normal and combined with the body so far.
#[repr(C)]
pub struct billet_step {
    /// A name for people, such as "Bolt holes". Billet may give an empty one, and a host a null one.
    pub label: *const c_char,
    pub operation: billet_operation,
    pub plane: billet_plane,
    /// The lower and the upper offset from the plane, along its normal.
    pub span: [f64; 2],
    pub faces: *const billet_face,
    pub face_count: usize,
}

impl billet_curve {
    fn of(edge: Edge) -> Self {
        let [start, middle, end] = [edge.start, edge.middle(), edge.end].map(Into::into);
        let line = Self { kind: BILLET_CURVE_LINE, start, middle, end, ..Self::default() };
        if !edge.is_arc() {
            return line;
        }
        Self { kind: BILLET_CURVE_ARC, centre: edge.centre().into(), radius: edge.radius(), bulge: edge.bulge, ..line }
    }
}

impl billet_loop {
    fn of(ring: &Loop, arena: &mut Arena) -> Self {
        let curves = match *ring {
            Loop::Circle { centre, radius } => {
                let [start, middle] = [radius, -radius].map(|x| [centre.x + x, centre.y]);
                let (kind, centre) = (BILLET_CURVE_CIRCLE, centre.into());
                vec![billet_curve { kind, start, middle, end: start, centre, radius, bulge: 0.0 }]
            }
            Loop::Path(_) => ring.edges().map(billet_curve::of).collect(),
        };
        Self { curve_count: curves.len(), curves: arena.list(curves) }
    }
}

impl billet_face {
    fn of(face: &Face, arena: &mut Arena) -> Self {
        let loops: Vec<_> = face.loops().map(|ring| billet_loop::of(ring, arena)).collect();
        Self { loop_count: loops.len(), loops: arena.list(loops) }
    }
}

impl billet_step {
    pub(super) fn of(step: &Step, arena: &mut Arena) -> Self {
        let operation = match step.operation {
            Operation::Add => BILLET_OPERATION_ADD,
            Operation::Cut => BILLET_OPERATION_CUT,
            Operation::Intersect => BILLET_OPERATION_INTERSECT,
        };
        let Plane { origin, x_axis, normal } = step.plane;
        let plane = billet_plane { origin: origin.into(), x_axis: x_axis.into(), normal: normal.into() };
        let faces = step.faces.iter().map(|face| billet_face::of(face, arena)).collect();
        let (label, faces) = (arena.text(&step.label), arena.list(faces));
        Self { label, operation, plane, span: step.span, faces, face_count: step.faces.len() }
    }
}

pub unsafe fn read_steps(steps: *const billet_step, count: usize) -> Result<Vec<Step>> {
    let steps = unsafe { list(steps, count, limits::STEPS, "steps") }?;
    let mut reader = Reader { step: 0, curves: 0 };
    steps.iter().map(|step| unsafe { reader.step(step) }).collect()
}

/// Counts what it has read, since arrays that share their items could describe a part far past the limit.
struct Reader {
    step: usize,
    curves: usize,
}

impl Reader {
    fn invalid(&self, why: &str) -> Error {
        Error::InvalidPart(format!("step {} has {why}", self.step))
    }

    unsafe fn step(&mut self, step: &billet_step) -> Result<Step> {
        const OPERATIONS: [(billet_operation, Operation); 3] = [
            (BILLET_OPERATION_ADD, Operation::Add),
            (BILLET_OPERATION_CUT, Operation::Cut),
            (BILLET_OPERATION_INTERSECT, Operation::Intersect),
        ];
        self.step += 1;
        let billet_plane { origin, x_axis, normal } = step.plane;
        let faces = unsafe { list(step.faces, step.face_count, limits::CURVES, "step.faces") }?;
        Ok(Step {
            label: unsafe { optional_text(step.label, "step.label") }?.unwrap_or_default().into(),
            operation: choice(step.operation, "step.operation", OPERATIONS)?,
            plane: Plane { origin: origin.into(), x_axis: x_axis.into(), normal: normal.into() },
            span: step.span,
            faces: faces.iter().map(|face| unsafe { self.face(face) }).collect::<Result<_>>()?,
        })
    }

    unsafe fn face(&mut self, face: &billet_face) -> Result<Face> {
        let loops = unsafe { list(face.loops, face.loop_count, limits::CURVES, "face.loops") }?;
        let (boundary, holes) = loops.split_first().ok_or_else(|| self.invalid("a face with no boundary"))?;
        Ok(Face {
            boundary: unsafe { self.ring(boundary) }?,
            holes: holes.iter().map(|hole| unsafe { self.ring(hole) }).collect::<Result<_>>()?,
        })
    }

    unsafe fn ring(&mut self, ring: &billet_loop) -> Result<Loop> {
        let curves = unsafe { list(ring.curves, ring.curve_count, limits::CURVES, "loop.curves") }?;
        self.curves += curves.len();
        if self.curves > limits::CURVES {
            return Err(Error::Limit(format!("the part has more than {} curves, which is the limit", limits::CURVES)));
        }
        match curves {
            [] => Err(self.invalid("a loop with no curves")),
            [circle] if circle.kind == BILLET_CURVE_CIRCLE => {
                Ok(Loop::Circle { centre: circle.centre.into(), radius: circle.radius })
            }
            _ => {
                let pairs = curves.iter().zip(curves.iter().cycle().skip(1));
                pairs.map(|(curve, next)| self.vertex(curve, next)).collect::<Result<_>>().map(Loop::Path)
            }
        }
    }

    fn vertex(&self, curve: &billet_curve, next: &billet_curve) -> Result<Vertex> {
        if curve.kind == BILLET_CURVE_CIRCLE || next.kind == BILLET_CURVE_CIRCLE {
            return Err(self.invalid("a circle that shares its loop with other curves"));
        }
        let bulge = choice(curve.kind, "curve.kind", [(BILLET_CURVE_LINE, 0.0), (BILLET_CURVE_ARC, curve.bulge)])?;
        let gap = DVec2::from(curve.end).distance(next.start.into());
        if gap.is_nan() || gap > JOIN_TOLERANCE {
            return Err(self.invalid(&format!("an open loop, with a gap of {gap} mm")));
        }
        Ok(Vertex { point: curve.start.into(), bulge })
    }
}
