//! Data, training, export and evaluation for the networks that Billet ships.

pub mod backbone;
pub mod captions;
pub mod data;
pub mod dice;
pub mod flow;
pub mod geometry;
mod invocation;
pub mod nn;
pub mod shapes;
mod timing;
pub mod vqvae;

pub use invocation::Invocation;
pub mod wording;
