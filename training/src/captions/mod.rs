//! Examples of described shapes for the backbone: parts with captions, and edits with instructions.
//!
//! [`Design::random`] makes a part. `survey` sees it as a body with features, whether it was generated or is real, and
//! `describe` and `edits` put that into words. `material` holds what people drew and wrote, and
//! `sketches` a part for each of their captions that has none.

mod additions;
mod describe;
mod design;
mod edits;
pub mod files;
mod forms;
mod material;
mod merge;
mod objects;
mod outlines;
mod phrases;
mod programs;
mod sketches;
mod sources;
mod survey;
#[cfg(test)]
mod tests;

pub use describe::{Voice, caption};
pub use design::Design;
pub use edits::{Edit, edit};
pub use material::{Material, is_validation, plain};
pub use sources::{captioned, described, random_codes, redrawn, sketched};
