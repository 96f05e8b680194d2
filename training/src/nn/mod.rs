//! What every network shares: layers that both train and export, the training loop, and the bundle writer.
//!
//! A network is a struct of [`layers`] with a `forward<T: Ops>`. On [`tch::Tensor`]s that trains it; on the
//! [`onnx::Node`]s of an [`onnx::Graph`] the same code writes its graph.

pub mod bundle;
mod curves;
pub mod device;
mod eager;
pub mod layers;
pub mod onnx;
mod ops;
mod optimiser;
pub mod quantise;
mod schedule;
mod training;

#[cfg(test)]
pub(crate) mod tests;

pub use billet::language::backbone::MASKED;
pub use layers::{Attention, KeyValues, LayerNorm, Linear};
pub use ops::{Binary, Heads, Ops, Reduction, Unary};
pub use schedule::{Progress, Schedule};
pub use training::{Figures, Task, WEIGHTS_FILE, train};
