//! TGBFN's encoding of a part: a DeepCAD vector read row by row, without its unused cells.

use crate::formats::vector::{self, Row};
use crate::{Error, Part, Result};

/// Tokens in a sequence.
pub const LENGTH: usize = 64;
/// Tokens below this are arguments. A command's token is its code plus this.
pub const VALUES: usize = 256;
pub const PAD: u16 = 262;
pub const CLASSES: usize = 263;

/// The command of an extrusion, and how far after it its size and its depth stand.
pub const EXTRUDE: usize = VALUES + vector::EXTRUDE as usize;
pub const SIZE_OFFSET: usize = 7;
pub const DEPTH_OFFSET: usize = 8;

pub type Tokens = [u16; LENGTH];

/// `None` if the rows, with their closing row, need more than [`LENGTH`] tokens, or hold a value off the grid.
pub fn from_rows(rows: &[Row]) -> Option<Tokens> {
    let mut tokens = Vec::with_capacity(LENGTH);
    for row in rows.iter().take_while(|row| row[0] != vector::END).chain([&vector::row(vector::END, &[])]) {
        tokens.push(VALUES as u16 + row[0] as u16);
        for column in vector::argument_columns(row[0])? {
            tokens.push(u8::try_from(row[*column]).ok()?.into());
        }
    }
    tokens.resize(tokens.len().max(LENGTH), PAD);
    tokens.try_into().ok()
}

/// The part, in DeepCAD's dimensionless scale. It has not been checked to be a valid solid.
pub fn decode(tokens: &Tokens) -> Result<Part> {
    let malformed = || Error::InvalidPart("the drawn tokens do not form whole commands".into());
    let mut tokens = tokens.iter().filter(|token| **token != PAD).map(|token| *token as i16);
    let mut rows = Vec::new();
    while let Some(token) = tokens.next() {
        let command = token - VALUES as i16;
        let count = vector::argument_columns(command).ok_or_else(malformed)?.len();
        let arguments: Vec<_> = tokens.by_ref().take(count).collect();
        if arguments.len() < count {
            return Err(malformed());
        }
        rows.push(vector::row(command, &arguments));
    }
    if rows.last().is_none_or(|row| row[0] != vector::END) {
        return Err(malformed());
    }
    vector::decode(&rows).map_err(|error| Error::InvalidPart(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::measure;

    const PLATE: [u16; 31] = [
        260, 256, 223, 128, 256, 223, 176, 256, 128, 176, 256, 128, 128, 260, 258, 176, 152, 12, 261, 128, 128, 128,
        128, 128, 128, 96, 160, 128, 0, 0, 259,
    ];

    fn plate() -> Tokens {
        std::array::from_fn(|index| *PLATE.get(index).unwrap_or(&PAD))
    }

    #[test]
    fn a_plate_with_a_hole_has_its_known_measures_and_encodes_back() {
        let part = decode(&plate()).unwrap();
        let measures = measure(&part).unwrap();
        assert!((measures.area - 1.225315).abs() < 1e-4 && (measures.volume - 0.064004).abs() < 1e-5);
        assert_eq!(from_rows(&vector::encode(&part, 1.0).unwrap()), Some(plate()));
    }

    #[test]
    fn a_value_off_the_grid_has_no_token() {
        assert_eq!(from_rows(&[vector::row(0, &[320, 128])]), None);
    }

    #[test]
    fn broken_commands_are_invalid() {
        for (position, token) in [(0, 5), (2, 256), (3, PAD), (30, PAD), (63, 258)] {
            let mut tokens = plate();
            tokens[position] = token;
            assert!(matches!(decode(&tokens), Err(Error::InvalidPart(_))), "{token} at {position}");
        }
    }
}
