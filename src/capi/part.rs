//! The part's handle: making one, looking inside it, and files.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::path::Path;

use once_cell::sync::OnceCell;

use super::error::billet_error;
use super::guard::guard;
use super::input::{deliver, list, optional_text, required, text};
use super::owned::{Arena, Owned};
use super::steps::{billet_step, read_steps};
use crate::formats::{self, Format};
use crate::{Part, Result, geometry, limits};

/// More than any part has.
const MOST_DIMENSIONS: usize = 1 << 20;

/// A solid, as the steps that build it. It never changes. Free each one that you make with billet_part_free.
pub struct billet_part {
    pub(super) part: Part,
    has_units: bool,
    contents: OnceCell<Owned<billet_contents>>,
}

impl billet_part {
    pub(super) fn new(part: Part, has_units: bool) -> Self {
        Self { part, has_units, contents: OnceCell::new() }
    }

    fn read(bytes: &[u8]) -> Result<Box<Self>> {
        let (part, source) = formats::read_with_source(bytes)?;
        Ok(Box::new(Self::new(part, source.has_units())))
    }

    fn describe(&self, arena: &mut Arena) -> billet_contents {
        let Part { name, steps, dimensions } = &self.part;
        let c_steps = steps.iter().map(|step| billet_step::of(step, arena)).collect();
        let named =
            dimensions.iter().map(|named| billet_dimension { name: arena.text(&named.name), value: named.value });
        let c_dimensions = named.collect();
        billet_contents {
            name: arena.text(name),
            steps: arena.list(c_steps),
            step_count: steps.len(),
            dimensions: arena.list(c_dimensions),
            dimension_count: dimensions.len(),
            has_units: self.has_units,
        }
    }
}

/// A length that a user may change, such as "hole_diameter". The part's JSON also tells which numbers it drives.
#[repr(C)]
pub struct billet_dimension {
    pub name: *const c_char,
    pub value: f64,
}

/// What a part is made of.
#[repr(C)]
pub struct billet_contents {
    /// It may be empty.
    pub name: *const c_char,
    pub steps: *const billet_step,
    pub step_count: usize,
    pub dimensions: *const billet_dimension,
    pub dimension_count: usize,
    /// False for a raw draw, or a part from a format that records no size. Its numbers are taken as millimetres.
    pub has_units: bool,
}

/// A file's content. A zero byte that is not counted follows it, so text can be used as a string.
#[repr(C)]
pub struct billet_bytes {
    pub data: *const u8,
    pub size: usize,
}

impl billet_bytes {
    pub(super) fn hand_over(mut bytes: Vec<u8>) -> *mut Self {
        let size = bytes.len();
        bytes.push(0);
        Owned::new(|arena| Self { data: arena.list(bytes), size }).into_raw()
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_bytes_free(bytes: *mut billet_bytes) {
    unsafe { Owned::free(bytes) }
}

/// Makes a part from copies of the steps, and checks its sketches; billet_part_measure checks the solid.
/// `name` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_part_from_steps(
    name: *const c_char,
    steps: *const billet_step,
    step_count: usize,
    part: Option<&mut MaybeUninit<Box<billet_part>>>,
) -> *mut billet_error {
    guard(|| {
        deliver(part, "part", || {
            let name = unsafe { optional_text(name, "name") }?.unwrap_or_default().to_owned();
            let part = Part { name, ..Part::new(unsafe { read_steps(steps, step_count) }?) };
            geometry::validate(&part)?;
            Ok(Box::new(billet_part::new(part, true)))
        })
    })
}

/// Reads a part from a file's content, such as JSON text. The format is told by the content.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_part_from_bytes(
    data: *const c_void,
    size: usize,
    part: Option<&mut MaybeUninit<Box<billet_part>>>,
) -> *mut billet_error {
    guard(|| {
        let bytes = unsafe { list(data.cast::<u8>(), size, limits::FILE_BYTES as usize, "data") }?;
        deliver(part, "part", || billet_part::read(bytes))
    })
}

/// Reads a part from a file of any readable format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_part_load(
    path: *const c_char,
    part: Option<&mut MaybeUninit<Box<billet_part>>>,
) -> *mut billet_error {
    guard(|| {
        let path = Path::new(unsafe { text(path, "path") }?);
        deliver(part, "part", || billet_part::read(&formats::read_file(path)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn billet_part_copy(
    part: Option<&billet_part>,
    copy: Option<&mut MaybeUninit<Box<billet_part>>>,
) -> *mut billet_error {
    guard(|| {
        let original = required(part, "part")?;
        deliver(copy, "copy", || Ok(Box::new(billet_part::new(original.part.clone(), original.has_units))))
    })
}

/// Makes a copy of a part with some named dimensions changed, if that leaves a valid solid of the same character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_part_with_dimensions(
    part: Option<&billet_part>,
    dimensions: *const billet_dimension,
    dimension_count: usize,
    changed: Option<&mut MaybeUninit<Box<billet_part>>>,
) -> *mut billet_error {
    guard(|| {
        let original = required(part, "part")?;
        let values = unsafe { list(dimensions, dimension_count, MOST_DIMENSIONS, "dimensions") }?
            .iter()
            .map(|named| Ok((unsafe { text(named.name, "dimension.name") }?, named.value)))
            .collect::<Result<Vec<_>>>()?;
        deliver(changed, "changed", || {
            Ok(Box::new(billet_part::new(geometry::set_dimensions(&original.part, &values)?, original.has_units)))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn billet_part_free(part: Option<Box<billet_part>>) {
    drop(part);
}

/// The part's name, steps and named dimensions. The part owns the answer.
#[unsafe(no_mangle)]
pub extern "C" fn billet_part_contents(
    part: Option<&billet_part>,
    contents: Option<&mut MaybeUninit<*const billet_contents>>,
) -> *mut billet_error {
    guard(|| {
        let part = required(part, "part")?;
        deliver(contents, "contents", || {
            Ok(&raw const part.contents.get_or_init(|| Owned::new(|arena| part.describe(arena))).view)
        })
    })
}

/// The content of a file, to be freed with billet_bytes_free. `format` is "json" (Billet's own, and the only one that
/// keeps everything), "stl", "3mf", "dxf", "png", "deepcad", "vector" or "skexgen".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_part_to_bytes(
    part: Option<&billet_part>,
    format: *const c_char,
    bytes: Option<&mut MaybeUninit<*mut billet_bytes>>,
) -> *mut billet_error {
    guard(|| {
        let (part, format) = (&required(part, "part")?.part, unsafe { text(format, "format") }?.parse()?);
        deliver(bytes, "bytes", || formats::write(part, format).map(billet_bytes::hand_over))
    })
}

/// Writes a file; if that fails, the old one is left whole. With a null `format`, the extension names it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_part_save(
    part: Option<&billet_part>,
    path: *const c_char,
    format: *const c_char,
) -> *mut billet_error {
    guard(|| {
        let (part, path) = (&required(part, "part")?.part, Path::new(unsafe { text(path, "path") }?));
        let format = unsafe { optional_text(format, "format") }?.map_or_else(|| Format::from_path(path), str::parse)?;
        formats::save(part, path, format)
    })
}
