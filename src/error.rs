//! The one error type that leaves the library.

use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job gave no part. Each message names the cause in words that a host can show as they are.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An argument or option that makes no sense, such as a negative volume.
    #[error("{0}")]
    Argument(String),
    /// A file that is damaged, or of an unknown format or version.
    #[error("{0}")]
    Format(String),
    /// Steps that describe no valid solid.
    #[error("{0}")]
    InvalidPart(String),
    /// A request that contradicts itself, asks for no part, or could not be built.
    #[error("{0}")]
    Refused(String),
    /// Input past one of the bounds in [`crate::limits`].
    #[error("{0}")]
    Limit(String),
    /// ONNX Runtime is missing or failed, or the device cannot be used.
    #[error("{0}")]
    Runtime(String),
    /// A model bundle that is damaged, incomplete or of an unknown version.
    #[error("{0}")]
    Bundle(String),
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    #[error("cancelled")]
    Cancelled,
}
