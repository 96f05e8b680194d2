//! Evaluates described shapes: the VQ-VAE alone, and the whole engine on texts and edits.

mod baseline;
mod metrics;
mod reconstruction;
mod requests;
mod samples;
mod sheet;
#[cfg(test)]
mod tests;

pub use reconstruction::evaluate_primitives;
pub use requests::evaluate_shapes;
pub use samples::show_captions;
