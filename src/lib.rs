//! Editable, dimensionally exact CAD parts from a target area and volume, from words, or by editing a part with words.

mod capi;
pub mod control;
pub mod engine;
pub mod error;
pub mod flow;
pub mod formats;
pub mod geometry;
pub mod language;
pub mod limits;
pub mod part;
pub mod report;
pub mod request;
pub mod runtime;
pub mod targets;
mod threads;
pub mod units;

pub use control::Control;
pub use error::{Error, Result};
pub use part::Part;
pub use report::{Outcome, Report};
pub use request::{Job, Request};
pub use targets::Targets;
