//! Examples of described shapes for the backbone: parts with captions, and edits with instructions.

mod additions;
mod design;
mod dice;
mod outlines;

pub use design::Design;
pub use dice::Dice;
