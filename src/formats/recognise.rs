//! Telling a file's format from its content.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{deepcad, native, skexgen, text2cad, vector};
use crate::{Error, Part, Result, limits};

/// The formats that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Billet,
    DeepCad,
    Vector,
    SkexGen,
    Text2Cad,
}

impl Source {
    /// Whether the format records a real size. Numbers in the others are taken as millimetres as they stand.
    pub fn has_units(self) -> bool {
        matches!(self, Self::Billet | Self::DeepCad)
    }
}

const MESH: &str = "a mesh has no sketches or steps to read; use the part's .json file";

/// How files that users may well try begin, and what to tell them.
const UNREADABLE: [(&[u8], &str); 6] = [
    (b"solid", MESH),
    (super::meshes::STL_HEADER, MESH),
    (b"PK\x03\x04", "an archive, such as a 3MF or FreeCAD file, cannot be read as a part"),
    (b"\x89PNG", "a picture cannot be read as a part"),
    (b"\x89HDF", "HDF5 cannot be read; save its `vec` dataset as a JSON list of rows"),
    (b"ISO-10303-21", "STEP is read through Billet's OpenCascade adapter, not by the core library"),
];

/// A vector's row as NumPy may have saved it, with 4.0 for 4.
type NumberRow = [f32; 17];

/// The top-level keys that mark each JSON format.
#[derive(Deserialize)]
struct Keys {
    format: Option<String>,
    steps: Option<IgnoredAny>,
    entities: Option<IgnoredAny>,
    parts: Option<IgnoredAny>,
    vec: Option<Vec<NumberRow>>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<(Part, Source)> {
    if let Some((_, advice)) = UNREADABLE.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Error::Format((*advice).into()));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(unknown("it is not UTF-8 text"));
    }
    match text.trim_start().bytes().next() {
        None => Err(Error::Format("the file is empty".into())),
        Some(b'{' | b'[') => parse_json(&text),
        _ if text.contains("_end>") => Ok((text.parse::<skexgen::Model>()?.to_part()?, Source::SkexGen)),
        _ => Err(unknown("it is neither JSON nor SkexGen text")),
    }
}

fn unknown(cause: &str) -> Error {
    Error::Format(format!(
        "not a part: {cause}. Billet reads its own JSON, DeepCAD JSON and vectors, SkexGen text and Text2CAD JSON"
    ))
}

fn parse_json(text: &str) -> Result<(Part, Source)> {
    let objects = count_objects(text)?;
    let damaged = |what: &str, cause| Error::Format(format!("damaged {what}: {cause}"));
    if text.trim_start().starts_with('[') {
        let rows: Vec<NumberRow> = serde_json::from_str(text).map_err(|cause| damaged("DeepCAD vector", cause))?;
        return parse_vector(&rows);
    }
    let keys: Keys = serde_json::from_str(text).map_err(|cause| damaged("JSON", cause))?;
    match keys {
        Keys { format: Some(name), .. } if name == native::NAME => Ok((native::read(text)?, Source::Billet)),
        // Their objects can be nearly empty, and would take far more memory than the file.
        Keys { entities: Some(_), .. } | Keys { parts: Some(_), .. } if objects > limits::FOREIGN_OBJECTS => {
            Err(Error::Limit(format!(
                "the file has more than {} JSON objects, which is the limit",
                limits::FOREIGN_OBJECTS
            )))
        }
        Keys { entities: Some(_), .. } => Ok((deepcad::read(text)?, Source::DeepCad)),
        Keys { parts: Some(_), .. } => Ok((text2cad::read(text)?, Source::Text2Cad)),
        Keys { vec: Some(rows), .. } => parse_vector(&rows),
        Keys { steps: Some(_), .. } => Err(unknown(&format!("it has steps, but no \"format\": \"{}\"", native::NAME))),
        _ => Err(unknown("its JSON has none of the keys \"steps\", \"entities\", \"parts\" and \"vec\"")),
    }
}

fn parse_vector(rows: &[NumberRow]) -> Result<(Part, Source)> {
    if let Some(number) = rows.as_flattened().iter().find(|number| number.fract() != 0.0) {
        return Err(Error::Format(format!("damaged DeepCAD vector: {number} is not a whole number")));
    }
    let rows: Vec<_> = rows.iter().map(|row| row.map(|number| number as i16)).collect();
    Ok((vector::decode(&rows)?, Source::Vector))
}

/// Also checks the nesting, since serde_json sets no limit on the values that it skips.
fn count_objects(json: &str) -> Result<usize> {
    let (mut bytes, mut depth, mut objects, mut in_string) = (json.bytes(), 0_usize, 0, false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'[' if !in_string => depth += 1,
            b'{' if !in_string => (depth, objects) = (depth + 1, objects + 1),
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > limits::NESTING {
            return Err(Error::Limit(format!("the JSON nests more than {} deep, which is the limit", limits::NESTING)));
        }
    }
    Ok(objects)
}
