//! A sketch-extrusion pair in six-bit numbers, and its spelling in the tokens of CAD-Tokenizer's Table 5.
//!
//! The spelling is SkexGen's but for two things that six bits then hold exactly: a circle is its centre and radius,
//! and an arc is its start and sweep.

use glam::DVec3;

use crate::part::{Operation, Plane};

/// An index into Table 5.
pub type Token = u8;

pub const PAD: Token = 0;
pub const LINE: Token = 1;
pub const ARC: Token = 2;
pub const CIRCLE: Token = 3;
pub const CURVE_END: Token = 4;
pub const LOOP_END: Token = 5;
pub const FACE_END: Token = 6;
pub const SKETCH_END: Token = 7;
pub const ADD: Token = 8;
pub const INTERSECT: Token = 10;
pub const EXTRUSION_END: Token = 11;
pub const MINUS_ONE: Token = 12;
/// The number 0. The numbers up to 63 follow it.
pub const NUMBER: Token = 13;
pub const TOKENS: usize = 77;

/// The greatest magnitude of a signed number, which is spelt as itself plus this.
pub const REACH: i8 = 31;
/// Numbers in an extrusion: two of V, three of T, nine of R, S and two of O.
pub const EXTRUSION_NUMBERS: usize = 17;
/// The sketch planes, by the world axis of their normals.
pub const PLANES: [Plane; 3] = [Plane::YZ, Plane::XZ, Plane::XY];

const OPERATIONS: [Operation; 3] = [Operation::Add, Operation::Cut, Operation::Intersect];

/// One step of a part, on the grid of a [`super::Frame`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    /// Each face is its boundary, then its holes.
    pub faces: Vec<Vec<Ring>>,
    pub operation: Operation,
    /// An index into [`PLANES`].
    pub axis: usize,
    pub span: [i8; 2],
    /// The sketch's grid is finer than the span's by two to this power.
    pub zoom: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ring {
    Circle { centre: [i8; 2], radius: u8 },
    Path(Vec<Corner>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Corner {
    pub point: [i8; 2],
    /// The turn of the edge that leaves this corner, in 32nds of a circle. Zero is a line.
    pub sweep: i8,
}

fn signed(value: i8) -> Token {
    NUMBER + (value + REACH) as u8
}

fn from_signed(token: Token) -> i8 {
    ((token - NUMBER) as i8 - REACH).min(REACH)
}

impl Pair {
    pub fn rings(&self) -> impl Iterator<Item = &Ring> {
        self.faces.iter().flatten()
    }

    pub fn tokens(&self) -> Vec<Token> {
        let mut tokens = Vec::new();
        for face in &self.faces {
            for ring in face {
                match ring {
                    Ring::Circle { centre: [x, y], radius } => {
                        tokens.extend([CIRCLE, signed(*x), signed(*y), NUMBER + radius, CURVE_END]);
                    }
                    Ring::Path(corners) => {
                        for &Corner { point: [x, y], sweep } in corners {
                            tokens.extend([if sweep == 0 { LINE } else { ARC }, signed(x), signed(y)]);
                            tokens.extend((sweep != 0).then(|| signed(sweep)));
                            tokens.push(CURVE_END);
                        }
                    }
                }
                tokens.push(LOOP_END);
            }
            tokens.push(FACE_END);
        }
        let operation = OPERATIONS.iter().position(|operation| *operation == self.operation).unwrap_or(0);
        tokens.extend([SKETCH_END, ADD + operation as u8]);
        // All pairs of a part share one frame, so the translation T and the offset O are zero.
        tokens.extend([self.span[0], self.span[1], 0, 0, 0].map(signed));
        let plane = PLANES[self.axis];
        let rotation = [plane.x_axis, plane.y_axis(), plane.normal].into_iter().flat_map(|axis| axis.to_array());
        tokens.extend(rotation.map(|component| (f64::from(NUMBER) + component) as u8));
        tokens.extend([NUMBER + self.zoom, signed(0), signed(0), EXTRUSION_END]);
        tokens
    }

    /// `None` unless the automaton accepts the tokens.
    pub fn from_tokens(tokens: &[Token]) -> Option<Self> {
        if !super::syntax::accepts(tokens) {
            return None;
        }
        let (sketch, extrusion) = tokens.split_at(tokens.iter().position(|token| *token == SKETCH_END)?);
        let (operation, numbers) = (extrusion[1], &extrusion[2..]);
        let normal = DVec3::from_array([11, 12, 13].map(|index| f64::from(numbers[index]) - f64::from(NUMBER)));
        Some(Self {
            faces: pieces(sketch, FACE_END).map(|face| pieces(face, LOOP_END).map(ring).collect()).collect(),
            operation: OPERATIONS[usize::from(operation - ADD)],
            axis: normal.abs().max_position(),
            span: [numbers[0], numbers[1]].map(from_signed),
            zoom: (numbers[14] - NUMBER).min(super::frame::MAX_ZOOM),
        })
    }
}

fn pieces(tokens: &[Token], end: Token) -> impl Iterator<Item = &[Token]> {
    tokens.split(move |token| *token == end).filter(|piece| !piece.is_empty())
}

fn ring(tokens: &[Token]) -> Ring {
    let point = |curve: &[Token]| [curve[1], curve[2]].map(from_signed);
    if tokens[0] == CIRCLE {
        return Ring::Circle { centre: point(tokens), radius: (tokens[3] - NUMBER).max(1) };
    }
    let corner = |curve: &[Token]| Corner { point: point(curve), sweep: curve.get(3).map_or(0, |&s| from_signed(s)) };
    Ring::Path(pieces(tokens, CURVE_END).map(corner).collect())
}
