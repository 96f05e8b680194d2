//! C structs that the library allocates, together with everything that they point to.

use std::any::Any;
use std::ffi::c_char;
use std::ptr;

/// Keeps values at fixed addresses until it is dropped.
#[derive(Default)]
pub struct Arena(Vec<Box<dyn Any>>);

impl Arena {
    /// The address of the first item, or null if there is none.
    pub fn list<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        if items.is_empty() {
            return ptr::null();
        }
        let first = items.as_ptr();
        self.0.push(Box::new(items));
        first
    }

    pub fn one<T: 'static>(&mut self, item: T) -> *const T {
        self.list(vec![item])
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        // A null character would cut the string short.
        self.list((text.replace('\0', "\u{fffd}") + "\0").into_bytes()).cast()
    }
}

/// The view comes first, so the pointer that C holds is also a pointer to the whole.
#[repr(C)]
pub struct Owned<T> {
    pub view: T,
    arena: Arena,
}

impl<T> Owned<T> {
    pub fn new(build: impl FnOnce(&mut Arena) -> T) -> Self {
        let mut arena = Arena::default();
        Self { view: build(&mut arena), arena }
    }

    pub fn into_raw(self) -> *mut T {
        Box::into_raw(Box::new(self)).cast()
    }

    /// `view` is null or came from [`Self::into_raw`].
    pub unsafe fn free(view: *mut T) {
        if !view.is_null() {
            drop(unsafe { Box::from_raw(view.cast::<Self>()) });
        }
    }
}
