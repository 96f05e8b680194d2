//! Turning the loose curves of foreign formats into loops and faces.

use std::cmp::Ordering;

use glam::DVec2;

use crate::part::{Edge, Face, Loop, Operation, Vertex};
use crate::{Error, Result};

/// Ends nearer than this fraction of their loop's length count as joined.
const JOIN_TOLERANCE: f64 = 1e-5;

/// A curve as files give it.
pub(super) enum Curve {
    Edge(Edge),
    Circle { centre: DVec2, radius: f64 },
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::InvalidPart(message.into())
}

pub(super) fn line(start: DVec2, end: DVec2) -> Edge {
    Edge { start, end, bulge: 0.0 }
}

fn reversed(edge: Edge) -> Edge {
    Edge { start: edge.end, end: edge.start, bulge: -edge.bulge }
}

/// Joins curves that are in order around a loop, though each may point either way.
/// `precision` is how far apart the file's rounding can leave two ends that meet.
pub(super) fn join(curves: Vec<Curve>, precision: f64) -> Result<Loop> {
    if let [Curve::Circle { centre, radius }] = curves[..] {
        return Ok(Loop::Circle { centre, radius });
    }
    let mut edges = Vec::with_capacity(curves.len());
    for curve in curves {
        match curve {
            Curve::Edge(edge) if edge.start == edge.end => {}
            Curve::Edge(edge) => edges.push(edge),
            Curve::Circle { .. } => return Err(invalid("a circle shares its loop with other curves")),
        }
    }
    if edges.len() < 2 {
        return Err(invalid("a loop is open: it has fewer than two curves of any length"));
    }
    let gap_to = |point: DVec2, edge: Edge| point.distance(edge.start).min(point.distance(edge.end));
    if gap_to(edges[0].start, edges[1]) < gap_to(edges[0].end, edges[1]) {
        edges[0] = reversed(edges[0]);
    }
    let tolerance = precision + JOIN_TOLERANCE * edges.iter().map(|edge| edge.start.distance(edge.end)).sum::<f64>();
    for index in 1..=edges.len() {
        let (end, next) = (edges[index - 1].end, index % edges.len());
        if next > 0 && end.distance(edges[next].end) < end.distance(edges[next].start) {
            edges[next] = reversed(edges[next]);
        }
        if end.distance(edges[next].start) > tolerance {
            return Err(invalid(format!("a loop is open at ({}, {})", end.x, end.y)));
        }
    }
    Ok(path(edges))
}

/// The loop of edges that already run head to tail.
pub(super) fn path(edges: impl IntoIterator<Item = Edge>) -> Loop {
    Loop::Path(edges.into_iter().map(|edge| Vertex { point: edge.start, bulge: edge.bulge }).collect())
}

/// The face whose boundary is the first loop.
pub(super) fn face(loops: Vec<Loop>) -> Result<Face> {
    let mut loops = loops.into_iter();
    let boundary = loops.next().ok_or_else(|| invalid("a face has no loops"))?;
    Ok(Face { boundary, holes: loops.collect() })
}

/// The face whose boundary is the largest loop, for files that do not say which is outermost.
pub(super) fn face_within_largest(mut loops: Vec<Loop>) -> Result<Face> {
    let areas = loops.iter().map(|ring| ring.signed_area().abs()).enumerate();
    if let Some((largest, _)) = areas.max_by(|a, b| a.1.total_cmp(&b.1)) {
        loops[..=largest].rotate_right(1);
    }
    face(loops)
}

/// Orders points by x, then y, ignoring noise past six decimals.
pub(super) fn left_then_down(a: DVec2, b: DVec2) -> Ordering {
    // Adding zero turns −0 into +0, which `total_cmp` would otherwise tell apart.
    let [a, b] = [a, b].map(|point| (point * 1e6).round() + 0.0);
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

pub(super) fn sort_by_lower_left(loops: &mut Vec<Loop>) {
    let mut keyed: Vec<_> = loops.drain(..).map(|ring| (ring.bounds()[0], ring)).collect();
    keyed.sort_by(|a, b| left_then_down(a.0, b.0));
    loops.extend(keyed.into_iter().map(|(_, ring)| ring));
}

/// A face's loops at `scale`, in the token formats' order: the boundary, then the holes from the left.
pub(super) fn scaled_loops(face: &Face, scale: f64) -> Vec<Loop> {
    let mut face = face.clone();
    face.loops_mut().for_each(|ring| ring.scale(scale));
    sort_by_lower_left(&mut face.holes);
    face.holes.insert(0, face.boundary);
    face.holes
}

/// DeepCAD's and Text2CAD's operations, in the order of their index in a vector.
pub(super) const OPERATIONS: [(&str, Operation); 4] = [
    ("NewBodyFeatureOperation", Operation::Add),
    ("JoinFeatureOperation", Operation::Add),
    ("CutFeatureOperation", Operation::Cut),
    ("IntersectFeatureOperation", Operation::Intersect),
];

/// The first extrusion is the starting body whatever it says.
pub(super) fn operation_named(name: &str, is_first: bool) -> Result<Operation> {
    match OPERATIONS.iter().find(|known| known.0 == name) {
        Some(_) if is_first => Ok(Operation::Add),
        Some(known) => Ok(known.1),
        None => Err(Error::Format(format!("the operation {name:?} is unknown"))),
    }
}

pub(super) fn operation_index(operation: Operation, is_first: bool) -> usize {
    match operation {
        Operation::Add => usize::from(!is_first),
        Operation::Cut => 2,
        Operation::Intersect => 3,
    }
}

/// DeepCAD's ways to give a span; the discriminant is the index in a vector.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) enum Extent {
    #[serde(rename = "OneSideFeatureExtentType")]
    OneSide,
    #[serde(rename = "SymmetricFeatureExtentType")]
    Symmetric,
    #[serde(rename = "TwoSidesFeatureExtentType")]
    TwoSides,
}

impl Extent {
    pub fn span(self, [along, against]: [f64; 2]) -> [f64; 2] {
        let other = match self {
            Self::OneSide => 0.0,
            Self::Symmetric => -along,
            Self::TwoSides => -against,
        };
        [along.min(other).min(0.0) + 0.0, along.max(other).max(0.0) + 0.0]
    }

    /// The extent and its two distances for a span, and how far the plane must move along its normal to touch it.
    pub fn of([low, high]: [f64; 2]) -> (Self, [f64; 2], f64) {
        if low >= 0.0 {
            (Self::OneSide, [high - low, 0.0], low)
        } else if high <= 0.0 {
            (Self::OneSide, [low - high, 0.0], high)
        } else if low == -high {
            (Self::Symmetric, [high, 0.0], 0.0)
        } else {
            (Self::TwoSides, [high, -low], 0.0)
        }
    }
}
