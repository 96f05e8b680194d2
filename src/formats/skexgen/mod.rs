//! SkexGen sequences, as used by CADFusion, CAD-Editor and CAD-Tokenizer: six-bit numbers in a dimensionless scale.
//!
//! A [`Model`] parses from and prints as the one-line text, and converts to and from a [`Part`].

mod text;

use glam::{DVec2, DVec3};

use super::outline::{self, invalid};
use crate::part::{self, Edge, Operation, Plane, Step};
use crate::{Part, Result};

/// The greatest level of a quantised number.
pub const TOP_LEVEL: u8 = 63;

/// Sketch x and y, each from 0 to [`TOP_LEVEL`].
pub type Point = [u8; 2];
/// Each curve ends where the next starts. A circle is a loop by itself.
pub type Loop = Vec<Curve>;
/// The boundary, then the holes.
pub type Face = Vec<Loop>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Model {
    pub pairs: Vec<Pair>,
}

/// A sketch and its extrusion.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    pub faces: Vec<Face>,
    pub extrusion: Extrusion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Curve {
    Line {
        start: Point,
    },
    Arc {
        start: Point,
        middle: Point,
    },
    /// Points on the rim: top, bottom, right and left.
    Circle([Point; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extrusion {
    pub operation: Operation,
    /// The lower and upper offset along the normal, in [`SIGNED`].
    pub span: [u8; 2],
    /// In [`SIGNED`].
    pub origin: [u8; 3],
    /// The X axis, the Y axis (which decoding ignores) and the normal. Each component is −1, 0 or 1.
    pub axes: [[i8; 3]; 3],
    /// What sketch points are multiplied by, in [`SCALE`].
    pub scale: u8,
    /// What is then added to them, in [`OFFSET`].
    pub offset: [u8; 2],
}

/// The values that levels 0 to [`TOP_LEVEL`] stand for.
#[derive(Clone, Copy, Debug)]
pub struct Range(pub f64, pub f64);

pub const SIGNED: Range = Range(-1.0, 1.0);
pub const SCALE: Range = Range(0.0, 1.4);
pub const OFFSET: Range = Range(-0.9, 0.9);

impl Range {
    pub fn value(self, level: u8) -> f64 {
        self.0 + f64::from(level) * (self.1 - self.0) / f64::from(TOP_LEVEL)
    }

    /// Clamps and truncates. The small addition lets a level's own value come back as that level.
    pub fn level(self, value: f64) -> u8 {
        let top = f64::from(TOP_LEVEL);
        (top * (value - self.0) / (self.1 - self.0) + 1e-9).clamp(0.0, top) as u8
    }
}

/// The largest factor at which every number of `part` is within the format's ranges.
pub fn scale_for(part: &Part) -> f64 {
    let fullness = |step: &Step| {
        let [low, high] = defining_bounds(step);
        let body = DVec3::AXES.iter().flat_map(|axis| step.extent(*axis)).map(|reach| reach.abs() / 5.0);
        let numbers = [
            step.span[0].abs(),
            step.span[1].abs(),
            step.plane.origin.abs().max_element(),
            low.abs().max(high.abs()).max_element() / 0.98,
            low.midpoint(high).abs().max_element() / OFFSET.1,
        ];
        body.chain(numbers).fold(0.0, f64::max)
    };
    1.0 / part.steps.iter().map(fullness).fold(0.0, f64::max)
}

impl Model {
    /// Quantises `part` at the scale that [`scale_for`] gives.
    pub fn encode(part: &Part) -> Self {
        Self::encode_at(part, scale_for(part))
    }

    /// Quantises `part` multiplied by `scale`, clamping what is out of range. Small features and slanted planes may not
    /// survive: [`Model::to_part`] tells what is left.
    pub fn encode_at(part: &Part, scale: f64) -> Self {
        Self { pairs: part.steps.iter().map(|step| Pair::encode_at(step, scale)).collect() }
    }

    /// The part, in the dimensionless scale. It has not been checked to be a valid solid.
    pub fn to_part(&self) -> Result<Part> {
        if self.pairs.first().is_none_or(|pair| pair.extrusion.operation != Operation::Add) {
            return Err(invalid("the first extrusion must add"));
        }
        self.pairs.iter().map(Pair::to_step).collect::<Result<_>>().map(Part::new)
    }
}

impl Pair {
    pub fn encode_at(step: &Step, scale: f64) -> Self {
        let [low, high] = defining_bounds(step).map(|corner| corner * scale);
        let (centre, half_diagonal) = (low.midpoint(high), low.distance(high) / 2.0);
        let point = |point: DVec2| ((point - centre) / half_diagonal).to_array().map(|value| SIGNED.level(value));
        let mut faces: Vec<_> = step.faces.iter().map(|face| outline::scaled_loops(face, scale)).collect();
        faces.sort_by(|a, b| outline::left_then_down(a[0].bounds()[0], b[0].bounds()[0]));
        let plane = step.plane;
        Self {
            faces: faces.iter().map(|loops| loops.iter().map(|ring| encode_loop(ring, point)).collect()).collect(),
            extrusion: Extrusion {
                operation: step.operation,
                span: step.span.map(|offset| SIGNED.level(offset * scale)),
                origin: plane.origin.to_array().map(|value| SIGNED.level(value * scale)),
                axes: [plane.x_axis, plane.y_axis(), plane.normal].map(|axis| axis.round().to_array().map(|v| v as i8)),
                scale: SCALE.level(half_diagonal),
                offset: centre.to_array().map(|value| OFFSET.level(value)),
            },
        }
    }

    pub fn to_step(&self) -> Result<Step> {
        let Extrusion { operation, span, origin, axes, scale, offset } = self.extrusion;
        if span[0] >= span[1] {
            return Err(invalid("an extrusion has zero depth, or its offsets are in the wrong order"));
        }
        if self.faces.is_empty() {
            return Err(invalid("a sketch has no faces"));
        }
        let [x_axis, _, normal] = axes.map(|axis| DVec3::from(axis.map(f64::from)));
        let plane = Plane::from_axes(origin.map(|level| SIGNED.value(level)).into(), x_axis, normal)
            .ok_or_else(|| invalid("a sketch's axes are zero or parallel"))?;
        let offset = DVec2::from(offset.map(|level| OFFSET.value(level)));
        let point = |point: Point| SCALE.value(scale) * DVec2::from(point.map(|level| SIGNED.value(level))) + offset;
        let face =
            |loops: &Face| outline::face(loops.iter().map(|ring| decode_loop(ring, point)).collect::<Result<_>>()?);
        let faces = self.faces.iter().map(face).collect::<Result<_>>()?;
        Ok(Step::new(operation, plane, span.map(|level| SIGNED.value(level)), faces))
    }
}

impl Curve {
    /// The points in the order that the text gives them.
    pub fn points(&self) -> Vec<Point> {
        match *self {
            Self::Line { start } => vec![start],
            Self::Arc { start, middle } => vec![start, middle],
            Self::Circle(rim) => rim.to_vec(),
        }
    }
}

fn rim(centre: DVec2, radius: f64) -> [DVec2; 4] {
    [DVec2::Y, DVec2::NEG_Y, DVec2::X, DVec2::NEG_X].map(|spoke| centre + spoke * radius)
}

/// The corners of the box around the points that the text stores.
fn defining_bounds(step: &Step) -> [DVec2; 2] {
    let points = |ring: &part::Loop| match ring {
        part::Loop::Circle { centre, radius } => rim(*centre, *radius).to_vec(),
        part::Loop::Path(_) => ring.edges().flat_map(|edge| [edge.start, edge.middle()]).collect(),
    };
    step.loops().flat_map(points).fold([DVec2::MAX, DVec2::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// Begins at the leftmost curve, and goes on to whichever neighbour lies farther right. Ties go anticlockwise.
fn encode_loop(ring: &part::Loop, point: impl Fn(DVec2) -> Point) -> Loop {
    if let part::Loop::Circle { centre, radius } = ring {
        return vec![Curve::Circle(rim(*centre, *radius).map(point))];
    }
    let anticlockwise = if ring.signed_area() < 0.0 { ring.reversed() } else { ring.clone() };
    let mut edges: Vec<_> = anticlockwise.edges().collect();
    let lower_left = |edge: &Edge| edge.start.min(edge.middle()).min(edge.end);
    let order = |a: &Edge, b: &Edge| {
        outline::left_then_down(lower_left(a), lower_left(b)).then(outline::left_then_down(a.start, b.start))
    };
    let Some(first) = (0..edges.len()).min_by(|a, b| order(&edges[*a], &edges[*b])) else { return Vec::new() };
    edges.rotate_left(first);
    if lower_left(&edges[edges.len() - 1]).x > lower_left(&edges[1 % edges.len()]).x + 1e-6 {
        edges.rotate_left(1);
        edges = outline::path(edges).reversed().edges().collect();
    }
    let curve = |edge: &Edge| match [edge.start, edge.middle(), edge.end].map(&point) {
        [start, middle, end] if edge.is_arc() && !collinear(start, middle, end) => Some(Curve::Arc { start, middle }),
        // A curve shorter than a level would make the whole model invalid.
        [start, _, end] => (start != end).then_some(Curve::Line { start }),
    };
    edges.iter().filter_map(curve).collect()
}

fn collinear(a: Point, b: Point, c: Point) -> bool {
    let [a, b, c] = [a, b, c].map(|point| DVec2::from(point.map(f64::from)));
    (b - a).perp_dot(c - a) == 0.0
}

fn decode_loop(curves: &[Curve], point: impl Fn(Point) -> DVec2) -> Result<part::Loop> {
    if let [Curve::Circle(rim)] = curves {
        let [top, bottom, right, left] = rim.map(point);
        let centre = DVec2::new(top.x.midpoint(bottom.x), right.y.midpoint(left.y));
        return Ok(part::Loop::Circle { centre, radius: (top.distance(bottom) + right.distance(left)) / 4.0 });
    }
    if curves.is_empty() {
        return Err(invalid("a loop has no curves"));
    }
    let start_of = |curve: &Curve| match curve {
        Curve::Line { start } | Curve::Arc { start, .. } => Ok(*start),
        Curve::Circle(_) => Err(invalid("a circle shares its loop with other curves")),
    };
    let edge = |(curve, next): (&Curve, &Curve)| match (*curve, start_of(curve)?, start_of(next)?) {
        (Curve::Arc { middle, .. }, start, end) if collinear(start, middle, end) => {
            Err(invalid("an arc's three points are in line"))
        }
        (Curve::Arc { middle, .. }, start, end) => Ok(Edge::through(point(start), point(middle), point(end))),
        (_, start, end) if start == end => Err(invalid("a line has zero length")),
        (_, start, end) => Ok(outline::line(point(start), point(end))),
    };
    curves.iter().zip(curves.iter().cycle().skip(1)).map(edge).collect::<Result<Vec<_>>>().map(outline::path)
}
