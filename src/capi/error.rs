//! Errors as C sees them.

use std::ffi::c_char;

use super::owned::{Arena, Owned};
use crate::Error;

/// A BILLET_ERROR_ value. Later releases may add more.
pub type billet_error_code = u32;
/// An argument makes no sense: a null pointer, bad UTF-8, a wrong size, an unknown constant or a negative volume.
pub const BILLET_ERROR_ARGUMENT: billet_error_code = 1;
/// A file is damaged, or of an unknown format or version.
pub const BILLET_ERROR_FORMAT: billet_error_code = 2;
/// The steps describe no valid solid.
pub const BILLET_ERROR_INVALID_PART: billet_error_code = 3;
/// The request contradicts itself, asks for no part, or could not be built.
pub const BILLET_ERROR_REFUSED: billet_error_code = 4;
/// The input is past one of Billet's limits.
pub const BILLET_ERROR_LIMIT: billet_error_code = 5;
/// ONNX Runtime is missing or failed, or the device cannot be used.
pub const BILLET_ERROR_RUNTIME: billet_error_code = 6;
/// The models are damaged, incomplete or of an unknown version.
pub const BILLET_ERROR_BUNDLE: billet_error_code = 7;
/// A file cannot be read or written.
pub const BILLET_ERROR_IO: billet_error_code = 8;
/// The progress callback asked to stop.
pub const BILLET_ERROR_CANCELLED: billet_error_code = 9;
/// A fault in Billet itself, which it caught. The host and its handles are unharmed.
pub const BILLET_ERROR_INTERNAL: billet_error_code = 10;

/// Why a call failed.
#[repr(C)]
pub struct billet_error {
    pub code: billet_error_code,
    /// The cause, in words that a host can show as they are.
    pub message: *const c_char,
}

impl billet_error {
    pub(super) fn of(error: &Error, arena: &mut Arena) -> Self {
        let code = match error {
            Error::Argument(_) => BILLET_ERROR_ARGUMENT,
            Error::Format(_) => BILLET_ERROR_FORMAT,
            Error::InvalidPart(_) => BILLET_ERROR_INVALID_PART,
            Error::Refused(_) => BILLET_ERROR_REFUSED,
            Error::Limit(_) => BILLET_ERROR_LIMIT,
            Error::Runtime(_) => BILLET_ERROR_RUNTIME,
            Error::Bundle(_) => BILLET_ERROR_BUNDLE,
            Error::Io { .. } => BILLET_ERROR_IO,
            Error::Cancelled => BILLET_ERROR_CANCELLED,
        };
        Self { code, message: arena.text(&error.to_string()) }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_error_free(error: *mut billet_error) {
    unsafe { Owned::free(error) }
}
