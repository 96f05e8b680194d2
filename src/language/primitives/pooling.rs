//! The split of a pair's tokens into primitives, each of which the encoder pools into one code.

use ndarray::{Array2, Array3};
use serde::{Deserialize, Serialize};

use super::pair::{ARC, CIRCLE, CURVE_END, EXTRUSION_NUMBERS, LOOP_END, PAD, TOKENS, Token};
use super::syntax::{ROLES, State, states};

/// Tokens in the longest pair that the networks take.
pub const MAX_TOKENS: usize = 512;
/// Rows of the encoder's embedding table: tokens, roles and positions.
pub const ENCODER_FEATURES: usize = TOKENS + ROLES + MAX_TOKENS;
/// Added to what a mask hides.
const HIDDEN: f32 = -1e4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pooling {
    /// A code for each number that is new, encoded apart from the rest, so that an edit changes only the codes of
    /// what it moves. A level or upright line takes one code, a slanted line two and a circle three.
    Coordinate,
    /// A code for each curve and three for the extrusion, each encoded in view of the whole pair, as in the paper.
    Curve,
    /// A code for each loop, and three for the extrusion.
    Loop,
    /// One code for the pair.
    Single,
}

/// Tokens that the encoder sees together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Passage {
    /// Each token with its role, and the primitive that it belongs to.
    tokens: Vec<(Token, u8, u8)>,
}

/// A pair, ready for the encoder. The passages' codes, in order, are the pair's.
pub struct Split {
    pub passages: Vec<Passage>,
    /// For each token, how many codes the decoder has finished with before it.
    pub cursors: Vec<usize>,
}

impl Passage {
    pub fn primitives(&self) -> usize {
        self.tokens.last().map_or(0, |&(_, _, primitive)| usize::from(primitive) + 1)
    }
}

impl Pooling {
    /// Where the first curve's codes start.
    pub fn first_cursor(self) -> usize {
        usize::from(self == Self::Coordinate)
    }

    /// Splits tokens that the automaton accepts.
    pub fn split(self, tokens: &[Token]) -> Split {
        self.split_with(tokens, || true)
    }

    /// As `split`, but a coordinate that repeats the last corner's is left unsaid only when `elide` says so.
    pub fn split_with(self, tokens: &[Token], elide: impl FnMut() -> bool) -> Split {
        if self == Self::Coordinate {
            return by_coordinate(tokens, elide);
        }
        let (mut primitive, mut cursor) = (0_usize, 0);
        let (mut members, mut cursors) = (Vec::new(), Vec::new());
        for (state, &token) in states(tokens).zip(tokens) {
            let in_extrusion = matches!(state, State::Extrusion(5 | 14));
            let starts = match state {
                _ if self == Self::Single => false,
                State::InPath => self == Self::Curve && token <= CIRCLE,
                State::InFace | State::InSketch => token <= CIRCLE,
                _ => state == State::Operation || in_extrusion,
            };
            primitive += usize::from(starts);
            members.push((token, state.role() as u8, primitive.min(255) as u8));
            cursors.push(cursor);
            cursor += usize::from(matches!((self, token), (Self::Curve, CURVE_END) | (Self::Loop, LOOP_END)));
        }
        Split { passages: vec![Passage { tokens: members }], cursors }
    }
}

/// The operation, plane and zoom come first, since a sketch means little without them; the span comes last.
fn by_coordinate(tokens: &[Token], mut elide: impl FnMut() -> bool) -> Split {
    let roles: Vec<u8> = states(tokens).map(|state| state.role() as u8).collect();
    let said = |index: usize| (tokens[index], roles[index], 0);
    let unsaid = |index: usize| (PAD, roles[index], 0);
    let marker = |token: Token| (token, 0, 0);
    let numbers = tokens.len() - EXTRUSION_NUMBERS - 1;
    let mut groups = vec![[numbers - 1].into_iter().chain(numbers + 11..numbers + 15).map(said).collect::<Vec<_>>()];
    let (mut cursors, mut cursor, mut last) = (Vec::new(), 1, [PAD; 2]);
    for (index, (state, &token)) in states(tokens).zip(tokens).enumerate() {
        cursors.push(cursor);
        if token == CURVE_END {
            cursor = groups.len();
        }
        if token > CIRCLE {
            continue;
        }
        let (x, y, third) = (index + 1, index + 2, index + 3);
        let opening = marker(if state == State::InFace { LOOP_END } else { CURVE_END });
        if token == CIRCLE {
            groups.extend([vec![opening, said(third)], vec![said(x)], vec![said(y)]]);
        } else if state != State::InPath {
            groups.extend([vec![opening, said(x)], vec![said(y)]]);
        } else if tokens[y] == last[1] && elide() {
            groups.push(vec![said(x), unsaid(y)]);
        } else if tokens[x] == last[0] && elide() {
            groups.push(vec![unsaid(x), said(y)]);
        } else {
            groups.extend([vec![said(x)], vec![said(y)]]);
        }
        if token == ARC {
            groups.push(vec![said(third)]);
        }
        last = [tokens[x], tokens[y]];
    }
    groups.extend([vec![said(numbers)], vec![said(numbers + 1)]]);
    Split { passages: groups.into_iter().map(|tokens| Passage { tokens }).collect(), cursors }
}

/// The encoder's inputs for some passages, padded to the longest.
pub struct EncoderInput {
    /// `[passage, token, 3]`: rows of the embedding table.
    pub features: Array3<i64>,
    /// `[passage, token]`: added to attention scores, to hide padding.
    pub padding: Array2<f32>,
    /// `[passage, primitive, token]`: added before max pooling, to hide the other primitives.
    pub masks: Array3<f32>,
}

impl EncoderInput {
    pub fn new(passages: &[&Passage]) -> Self {
        let length = passages.iter().map(|passage| passage.tokens.len()).max().unwrap_or(0);
        let primitives = passages.iter().map(|passage| passage.primitives()).max().unwrap_or(0);
        let mut input = Self {
            features: Array3::zeros((passages.len(), length, 3)),
            padding: Array2::from_elem((passages.len(), length), HIDDEN),
            masks: Array3::from_elem((passages.len(), primitives, length), HIDDEN),
        };
        for (row, passage) in passages.iter().enumerate() {
            for (position, &(token, role, primitive)) in passage.tokens.iter().enumerate() {
                let features = [usize::from(token), TOKENS + usize::from(role), TOKENS + ROLES + position];
                for (column, feature) in features.into_iter().enumerate() {
                    input.features[[row, position, column]] = feature as i64;
                }
                input.padding[[row, position]] = 0.0;
                input.masks[[row, usize::from(primitive), position]] = 0.0;
            }
        }
        input
    }
}
