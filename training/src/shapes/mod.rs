//! Evaluates described shapes: the VQ-VAE alone, and the whole engine on texts and edits.

mod metrics;
mod reconstruction;
mod samples;
mod sheet;

pub use reconstruction::evaluate_primitives;
pub use samples::show_captions;
