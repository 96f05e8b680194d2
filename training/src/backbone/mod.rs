//! The language backbone: a pretrained Llama, cut down, and tuned with LoRA to answer in the CAD vocabulary.

mod adapters;
mod batch;
mod export;
mod feed;
mod import;
mod llama;
mod lora;
mod model;
mod prepare;
mod pretrained;
mod recipe;
mod source;
mod sources;
mod speed;
mod trim;
mod tune;

#[cfg(test)]
mod tests;

pub use export::export;
pub use prepare::prepare;
pub use source::{Example, Rng, Source, Split, stream};
pub use speed::evaluate_speed;
pub use tune::train;

/// What `prepare` leaves in the run's folder, and `train` starts from.
const PREPARED_FILE: &str = "prepared.safetensors";
/// What `train` leaves there, in the same format, and `export` reads.
const TUNED_FILE: &str = "tuned.safetensors";
