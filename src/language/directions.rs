//! The world directions that words of a program name. Right is +X, back is +Y and up is +Z.

use glam::DVec3;

use super::vocabulary::Word::{self, *};

/// Selectors for what lies furthest one way.
pub const SIDES: [(Word, DVec3); 6] = directed([Leftmost, Rightmost, Frontmost, Backmost, Topmost, Bottommost]);
/// Distances from the edge that faces one way.
pub const EDGES: [(Word, DVec3); 6] = directed([FromLeft, FromRight, FromFront, FromBack, FromTop, FromBottom]);
/// Distances to go one way.
pub const SHIFTS: [(Word, DVec3); 6] = directed([Left, Right, Forward, Backward, Up, Down]);
/// Faces that look one way.
pub const FACES: [(Word, DVec3); 4] =
    [(OnLeft, DVec3::NEG_X), (OnRight, DVec3::X), (OnFront, DVec3::NEG_Y), (OnBack, DVec3::Y)];

const fn directed([left, right, front, back, top, bottom]: [Word; 6]) -> [(Word, DVec3); 6] {
    [
        (left, DVec3::NEG_X),
        (right, DVec3::X),
        (front, DVec3::NEG_Y),
        (back, DVec3::Y),
        (top, DVec3::Z),
        (bottom, DVec3::NEG_Z),
    ]
}
