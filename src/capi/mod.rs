//! The C ABI. `include/billet.h` is made from this module, doc comments included, by `cargo run -p billet-header`.
//!
//! The header's opening comment states the rules for pointers, which are the safety contract of every function here.

// Types keep their C names, so that one search finds both sides.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod engine;
mod error;
mod guard;
mod input;
mod logging;
mod owned;
mod part;
mod request;
mod solid;
mod steps;

use std::ffi::c_char;
use std::mem::MaybeUninit;

use self::error::billet_error;
use self::guard::guard;
use self::input::{choice, deliver, text};
use crate::units::{self, Kind};

/// Rises when a program built with an earlier header would no longer work. It is the number in the soname.
pub const BILLET_ABI_VERSION: u32 = 1;

/// Billet's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn billet_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The library's BILLET_ABI_VERSION. A host that loads the library by hand should check it first.
#[unsafe(no_mangle)]
pub extern "C" fn billet_abi_version() -> u32 {
    BILLET_ABI_VERSION
}

/// A BILLET_QUANTITY_ value.
pub type billet_quantity = u32;
/// In mm. Unlike the other quantities, it may be zero or negative.
pub const BILLET_QUANTITY_LENGTH: billet_quantity = 0;
/// In mm^2.
pub const BILLET_QUANTITY_AREA: billet_quantity = 1;
/// In mm^3.
pub const BILLET_QUANTITY_VOLUME: billet_quantity = 2;
/// In grams.
pub const BILLET_QUANTITY_MASS: billet_quantity = 3;
/// In grams per mm^3.
pub const BILLET_QUANTITY_DENSITY: billet_quantity = 4;

/// Reads a quantity as people type it, such as "12 cm3", "1/4 in" or "2,5 mm", the same in every locale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_parse_quantity(
    typed: *const c_char,
    quantity: billet_quantity,
    value: Option<&mut MaybeUninit<f64>>,
) -> *mut billet_error {
    const KINDS: [(billet_quantity, Kind); 5] = [
        (BILLET_QUANTITY_LENGTH, Kind::Length),
        (BILLET_QUANTITY_AREA, Kind::Area),
        (BILLET_QUANTITY_VOLUME, Kind::Volume),
        (BILLET_QUANTITY_MASS, Kind::Mass),
        (BILLET_QUANTITY_DENSITY, Kind::Density),
    ];
    guard(|| {
        let typed = unsafe { text(typed, "typed") }?;
        deliver(value, "value", || match choice(quantity, "quantity", KINDS)? {
            Kind::Length => units::parse_signed(typed, Kind::Length),
            kind => units::parse(typed, kind),
        })
    })
}
