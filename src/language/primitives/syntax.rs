//! The finite-state automaton of a sketch-extrusion pair: CAD-Tokenizer's Figure 8, with the masks of its Table 6.

use super::pair::{
    ADD, ARC, CIRCLE, CURVE_END, EXTRUSION_END, EXTRUSION_NUMBERS, FACE_END, INTERSECT, LINE, LOOP_END, MINUS_ONE,
    NUMBER, PAD, SKETCH_END, Token,
};

/// How many values [`State::role`] takes.
pub const ROLES: usize = 14 + EXTRUSION_NUMBERS;

/// What comes next. The states inside a curve hold its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Init,
    X(Token),
    Y(Token),
    Sweep,
    Radius,
    EndOfCurve(Token),
    /// Another line or arc, or the end of the loop.
    InPath,
    EndOfLoop,
    /// A hole, or the end of the face.
    InFace,
    /// Another face, or the end of the sketch.
    InSketch,
    Operation,
    Extrusion(usize),
    EndOfExtrusion,
    Pad,
}

impl State {
    pub fn allows(self, token: Token) -> bool {
        let starts_loop = (LINE..=CIRCLE).contains(&token);
        match self {
            Self::Init => starts_loop,
            Self::Extrusion(5..=13) => (MINUS_ONE..=NUMBER + 1).contains(&token),
            Self::X(_) | Self::Y(_) | Self::Sweep | Self::Radius | Self::Extrusion(_) => token >= NUMBER,
            Self::EndOfCurve(_) => token == CURVE_END,
            Self::InPath => [LINE, ARC, LOOP_END].contains(&token),
            Self::EndOfLoop => token == LOOP_END,
            Self::InFace => starts_loop || token == FACE_END,
            Self::InSketch => starts_loop || token == SKETCH_END,
            Self::Operation => (ADD..=INTERSECT).contains(&token),
            Self::EndOfExtrusion => token == EXTRUSION_END,
            Self::Pad => token == PAD,
        }
    }

    /// The state after a token that this one allows.
    pub fn after(self, token: Token) -> Self {
        match (self, token) {
            (_, LINE..=CIRCLE) => Self::X(token),
            (_, LOOP_END) => Self::InFace,
            (_, FACE_END) => Self::InSketch,
            (_, SKETCH_END) => Self::Operation,
            (Self::X(kind), _) => Self::Y(kind),
            (Self::Y(ARC), _) => Self::Sweep,
            (Self::Y(CIRCLE), _) => Self::Radius,
            (Self::Y(_) | Self::Sweep, _) => Self::EndOfCurve(LINE),
            (Self::Radius, _) => Self::EndOfCurve(CIRCLE),
            (Self::EndOfCurve(CIRCLE), _) => Self::EndOfLoop,
            (Self::EndOfCurve(_), _) => Self::InPath,
            (Self::Operation, _) => Self::Extrusion(0),
            (Self::Extrusion(index), _) if index + 1 < EXTRUSION_NUMBERS => Self::Extrusion(index + 1),
            (Self::Extrusion(_), _) => Self::EndOfExtrusion,
            _ => Self::Pad,
        }
    }

    /// A number for the state, which the networks embed beside each token.
    pub fn role(self) -> usize {
        match self {
            Self::Pad => 0,
            Self::Init => 1,
            Self::X(_) => 2,
            Self::Y(_) => 3,
            Self::Sweep => 4,
            Self::Radius => 5,
            Self::EndOfCurve(CIRCLE) => 6,
            Self::EndOfCurve(_) => 7,
            Self::InPath => 8,
            Self::EndOfLoop => 9,
            Self::InFace => 10,
            Self::InSketch => 11,
            Self::Operation => 12,
            Self::EndOfExtrusion => 13,
            Self::Extrusion(index) => 14 + index,
        }
    }
}

/// The state in which each token is read.
pub fn states(tokens: &[Token]) -> impl Iterator<Item = State> + '_ {
    tokens.iter().scan(State::Init, |state, &token| Some(std::mem::replace(state, state.after(token))))
}

pub fn accepts(tokens: &[Token]) -> bool {
    tokens.last() == Some(&EXTRUSION_END) && states(tokens).zip(tokens).all(|(state, &token)| state.allows(token))
}
