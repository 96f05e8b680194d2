//! Checks on what the host passes in. Each takes the argument's name, for the message.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::{Error, Result};

pub fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Error::Argument(format!("`{name}` is null")))
}

/// Does the work only if there is somewhere to put its result, and writes there only on success.
pub fn deliver<T>(out: Option<&mut MaybeUninit<T>>, name: &str, work: impl FnOnce() -> Result<T>) -> Result<()> {
    let out = required(out, name)?;
    out.write(work()?);
    Ok(())
}

pub unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    let bytes = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) });
    bytes.map(CStr::to_str).transpose().map_err(|error| Error::Argument(format!("`{name}` is not UTF-8: {error}")))
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    required(unsafe { optional_text(pointer, name) }?, name)
}

/// An array of at most `most` items. An empty one may be null.
pub unsafe fn list<'a, T>(first: *const T, count: usize, most: usize, name: &str) -> Result<&'a [T]> {
    if count > most {
        return Err(Error::Limit(format!("`{name}` has a length of {count}, and the limit is {most}")));
    }
    if count == 0 {
        return Ok(&[]);
    }
    required((!first.is_null()).then(|| unsafe { std::slice::from_raw_parts(first, count) }), name)
}

/// A struct whose first field is its size. Nothing else is read unless that is right.
pub unsafe fn sized<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    match *required(unsafe { pointer.cast::<usize>().as_ref() }, name)? {
        size if size == size_of::<T>() => Ok(unsafe { &*pointer }),
        size => Err(Error::Argument(format!(
            "`{name}.size` is {size}, and Billet {} needs {}: set it with sizeof, and use this release's header",
            env!("CARGO_PKG_VERSION"),
            size_of::<T>()
        ))),
    }
}

/// What a constant stands for.
pub fn choice<T>(constant: u32, name: &str, meanings: impl IntoIterator<Item = (u32, T)>) -> Result<T> {
    let meaning = meanings.into_iter().find(|(known, _)| *known == constant).map(|(_, meaning)| meaning);
    meaning.ok_or_else(|| Error::Argument(format!("`{name}` is {constant}, which is none of its constants")))
}
