//! Reading and writing parts.

pub mod deepcad;
mod outline;
pub mod skexgen;
pub mod text2cad;
pub mod vector;

use crate::{Error, limits};

fn too_many_curves() -> Error {
    Error::Limit(format!("the part has more than {} curves, which is the limit", limits::CURVES))
}
