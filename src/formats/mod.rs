//! Reading and writing parts. A file's format is told by its content on reading, and by a [`Format`] on writing.

pub mod deepcad;
mod drawing;
mod files;
mod meshes;
mod native;
mod outline;
pub mod picture;
mod quantised;
mod recognise;
pub mod skexgen;
#[cfg(test)]
mod tests;
pub mod text2cad;
pub mod vector;

use std::path::Path;
use std::str::FromStr;

pub use files::{Staged, check_writable, read_file};
pub use recognise::Source;

use crate::{Error, Part, Result, geometry, limits};

/// What a part can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Billet's own JSON, the only format that keeps everything.
    Billet,
    Stl,
    ThreeMf,
    Dxf,
    Png,
    DeepCad,
    Vector,
    SkexGen,
}

impl Format {
    pub const ALL: [Self; 8] =
        [Self::Billet, Self::Stl, Self::ThreeMf, Self::Dxf, Self::Png, Self::DeepCad, Self::Vector, Self::SkexGen];

    /// The name that users give, which is also the extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Billet => "json",
            Self::Stl => "stl",
            Self::ThreeMf => "3mf",
            Self::Dxf => "dxf",
            Self::Png => "png",
            Self::DeepCad => "deepcad",
            Self::Vector => "vector",
            Self::SkexGen => "skexgen",
        }
    }

    /// The format that a file's extension names, in any case.
    pub fn from_path(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        extension.parse().map_err(|_| {
            Error::Argument(format!("{}: the extension names no format; they are {}", path.display(), Self::names()))
        })
    }

    /// Whether the format rounds the part to a coarse grid and forgets its size.
    pub fn is_quantised(self) -> bool {
        matches!(self, Self::Vector | Self::SkexGen)
    }

    fn names() -> String {
        Self::ALL.map(Self::name).join(", ")
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| Error::Argument(format!("there is no format \"{name}\"; they are {}", Self::names())))
    }
}

/// The part in a file of any readable format. Its sketches are valid; [`geometry::measure`] checks the solid.
pub fn read(bytes: &[u8]) -> Result<Part> {
    Ok(read_with_source(bytes)?.0)
}

/// As [`read`], also telling which format it was.
pub fn read_with_source(bytes: &[u8]) -> Result<(Part, Source)> {
    within_file_limit(bytes.len() as u64)?;
    let (part, source) = recognise::parse(bytes)?;
    geometry::validate(&part)?;
    Ok((part, source))
}

pub fn load(path: &Path) -> Result<Part> {
    read(&read_file(path)?)
}

/// The bytes of a file. Fails unless the part is a valid solid that the format can hold.
pub fn write(part: &Part, format: Format) -> Result<Vec<u8>> {
    let readable = |text: String| within_file_limit(text.len() as u64).map(|()| text.into_bytes());
    match format {
        Format::Billet => geometry::measure(part).and_then(|_| readable(native::write(part)?)),
        Format::Stl => Ok(meshes::stl(&geometry::mesh(part)?)),
        Format::ThreeMf => meshes::three_mf(&geometry::mesh(part)?, &part.name),
        Format::Dxf => geometry::measure(part).and_then(|_| drawing::dxf(part)),
        Format::Png => picture::render(&geometry::mesh(part)?, picture::DEFAULT_SIZE)?.to_png(),
        Format::DeepCad => readable(format!("{}\n", deepcad::to_value(part, geometry::measure(part)?.bounds))),
        Format::Vector => readable(quantised::vector(part)?),
        Format::SkexGen => readable(quantised::skexgen(part)?),
    }
}

/// Writes a file atomically: if anything fails, what was there before is left whole.
pub fn save(part: &Part, path: &Path, format: Format) -> Result<()> {
    Staged::new(path, &write(part, format)?)?.commit()
}

fn within_file_limit(bytes: u64) -> Result<()> {
    if bytes > limits::FILE_BYTES {
        return Err(Error::Limit(format!("the file is over {} MiB, which is the limit", limits::FILE_BYTES >> 20)));
    }
    Ok(())
}

fn too_many_curves() -> Error {
    Error::Limit(format!("the part has more than {} curves, which is the limit", limits::CURVES))
}

/// For an encoder that fails although it writes to memory.
fn encoding_failed(cause: impl std::fmt::Display) -> Error {
    Error::Format(format!("the file could not be encoded: {cause}"))
}
