//! Data, training, export and evaluation for the networks that Billet ships.

mod invocation;
pub mod nn;

pub use invocation::Invocation;
pub mod wording;
