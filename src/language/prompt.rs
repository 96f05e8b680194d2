//! What the backbone reads: the request, with each number replaced by its rough size and a pointer.

use super::quantity::{Form, Lexed, Quantity, Unit};
use super::vocabulary::{self, Token};

/// Steps of a part that a prompt can number.
pub const MOST_STEPS: usize = vocabulary::LITERALS - 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Cad(Token),
}

/// The prompt for a new part.
pub fn for_text(request: &Lexed) -> Vec<Piece> {
    let mut pieces = vec![Piece::Cad(vocabulary::TEXT)];
    push_request(&mut pieces, request);
    pieces.push(Piece::Cad(vocabulary::ANSWER));
    pieces
}

/// The prompt for an edit. `part` holds the VQ-VAE codes of each step, or is `None` if it is too large to encode.
pub fn for_edit(part: Option<&[Vec<u16>]>, request: &Lexed) -> Vec<Piece> {
    let mut pieces = vec![Piece::Cad(vocabulary::EDIT)];
    match part.filter(|steps| steps.len() <= MOST_STEPS) {
        Some(steps) => {
            for (index, codes) in steps.iter().enumerate() {
                pieces.push(Piece::Cad(vocabulary::literal(index + 1)));
                pieces.extend(codes.iter().map(|code| Piece::Cad(vocabulary::code(*code))));
            }
        }
        None => pieces.push(Piece::Cad(vocabulary::LARGE_PART)),
    }
    push_request(&mut pieces, request);
    pieces.push(Piece::Cad(vocabulary::ANSWER));
    pieces
}

fn push_request(pieces: &mut Vec<Piece>, request: &Lexed) {
    let push_text = |pieces: &mut Vec<Piece>, start: usize, end: usize| {
        let text = request.text[start..end].trim_end_matches(' ');
        // A word reads the same at the start, after a number and in a sentence.
        let space = if text.starts_with(char::is_alphabetic) { " " } else { "" };
        if !text.is_empty() {
            pieces.push(Piece::Text(format!("{space}{}", text.replace('\n', "\n "))));
        }
    };
    let mut done = 0;
    for (index, quantity) in request.quantities.iter().enumerate() {
        if quantity.is_incidental() {
            push_text(pieces, done, quantity.range.end);
        } else {
            push_text(pieces, done, quantity.range.start);
            pieces.push(Piece::Cad(vocabulary::magnitude(quantity.number * quantity.unit_mm().unwrap_or(1.0))));
        }
        pieces.push(Piece::Cad(vocabulary::pointer(index)));
        pieces.extend(unit_word(quantity).map(|word| Piece::Text(word.into())));
        done = quantity.range.end;
    }
    push_text(pieces, done, request.text.len());
}

/// Code converts units, so the model sees one for each kind of quantity.
fn unit_word(quantity: &Quantity) -> Option<&'static str> {
    Some(match quantity.unit {
        None if quantity.form == Form::Fraction => " mm",
        None => return None,
        Some(Unit::Length(_)) => " mm",
        Some(Unit::InchOrInward) => " in",
        Some(Unit::Area(_)) => " area",
        Some(Unit::Volume(_)) => " volume",
        Some(Unit::Mass(_)) => " mass",
        Some(Unit::Density(_)) => " density",
        Some(Unit::Percent) => "%",
        Some(Unit::Degree) => " degrees",
    })
}
