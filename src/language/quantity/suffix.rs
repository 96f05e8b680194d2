//! The unit after a number, told from the words that only look like one.

use super::{Form, MM_PER_INCH, Prefix, Quantity, Unit};
use crate::units::{self, Kind};

/// The longest spelling, "kilograms per cubic centimetre", with room to spare.
const LONGEST: usize = 36;
/// Words after which "in" is the preposition.
#[rustfmt::skip]
const AFTER_PREPOSITION: [&str; 38] = [
    "from", "the", "a", "an", "each", "every", "one", "both", "all", "its", "it", "this", "that", "total", "diameter",
    "radius", "length", "width", "height", "depth", "thickness", "size", "line", "row", "rows", "grid", "center",
    "centre", "middle", "corners", "corner", "front", "between", "place", "x", "y", "z", "at",
];

/// Words after which "in" is the unit, even among millimetres.
#[rustfmt::skip]
const AFTER_INCHES: [&str; 36] = [
    "long", "wide", "thick", "thk", "tall", "high", "deep", "dia", "od", "id", "square", "sq", "round", "across", "by",
    "apart", "hole", "holes", "bore", "plate", "bar", "rod", "tube", "disc", "pipe", "and", "with", "on", "in", "to",
    "longer", "shorter", "wider", "thicker", "taller", "overall",
];

/// Takes "in" for the preposition in "ø7 in foot" and "80 x 50 x 6 in steel", where nothing else suggests inches.
pub fn drop_prepositions(text: &str, quantities: &mut [Quantity]) {
    let is_doubtful = |quantity: &Quantity| {
        let after = &text[quantity.range.end..];
        let goes_on = after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        quantity.unit == Some(Unit::InchOrInward)
            && (quantity.number >= 1.0 && quantity.form == Form::Decimal || quantity.form == Form::Words)
            && goes_on
            // Among millimetres, the nine of "ø9 in long leg" is too large to be inches.
            && (!AFTER_INCHES.contains(&next_word(after)) || quantity.prefix.is_some() && quantity.number > 4.0)
    };
    let is_inches = |quantity: &Quantity| {
        !is_doubtful(quantity) && (quantity.unit_mm() == Some(MM_PER_INCH) || quantity.form == Form::Fraction)
    };
    let is_metric = |quantity: &Quantity| {
        quantity.number > 12.0 && quantity.number < 1000.0
            || quantity.unit_mm() == Some(1.0)
            || quantity.prefix.is_some_and(|prefix| prefix != Prefix::Minus)
    };
    if quantities.iter().any(is_inches) || !quantities.iter().any(is_metric) {
        return;
    }
    for quantity in quantities.iter_mut().filter(|quantity| is_doubtful(quantity)) {
        (quantity.unit, quantity.range.end) = (None, quantity.range.end - " in".len());
    }
}

/// The unit of the number that ends at `start`, and where the unit ends.
pub fn unit(text: &str, start: usize) -> Option<(Unit, usize)> {
    let rest = &text[start..];
    let spelled = rest.strip_prefix([' ', '-']).unwrap_or(rest);
    let stands_apart = rest.len() > spelled.len();
    let ends =
        spelled.char_indices().skip(1).map(|(end, _)| end).chain([spelled.len()]).take_while(|end| *end <= LONGEST);
    let found = ends.filter_map(|end| {
        let (spelling, after) = spelled.split_at(end);
        (ends_word(spelling, after) && !is_impostor(&text[..start], spelling, after, stands_apart)).then_some(())?;
        Some((lookup(spelling, after, stands_apart)?, text.len() - after.len()))
    });
    found.last()
}

fn ends_word(spelling: &str, after: &str) -> bool {
    let times_follows =
        after.strip_prefix('x').is_some_and(|more| !more.starts_with(|next: char| next.is_ascii_alphabetic()));
    let is_symbol = spelling.ends_with(['"', '%', '°']) || spelling == "'" && !after.starts_with(char::is_alphabetic);
    is_symbol
        || spelling.ends_with(char::is_alphanumeric) && (times_follows || !after.starts_with(char::is_alphanumeric))
}

fn next_word(after: &str) -> &str {
    after.trim_start_matches(' ').split(|character: char| !character.is_alphabetic()).next().unwrap_or_default()
}

fn is_impostor(before: &str, spelling: &str, after: &str, stands_apart: bool) -> bool {
    let number = before.rsplit(|character: char| !character.is_ascii_digit() && character != '.').next();
    let next = next_word(after);
    match spelling {
        // In "7. M3 holes" a sentence has ended.
        _ if spelling.starts_with(['.', ' ']) => true,
        // In "90 square in steel" it is a shape.
        "square in" => after.starts_with(' ') && next != "of",
        // In "20 L x 10 W" it is the length.
        "l" => !["volume", "holds", "capacity"].iter().any(|word| before.contains(word)),
        // In "four M3 holes" it is a screw, and only "0.5 m3" or "2m3" a volume.
        "m2" | "m3" => {
            !before.ends_with(|last: char| last.is_ascii_digit())
                || stands_apart && !number.is_some_and(|number| number.contains('.'))
        }
        // In "55 upright, 45 foot" and "66 x 40 x 10 foot" it is a bracket's.
        "foot" => {
            let is_large = |number: &str| number.parse().is_ok_and(|number: f64| number > 10.0);
            let mut numbers = before.split(|character: char| !character.is_ascii_digit() && character != '.');
            number.is_some_and(is_large) || numbers.any(is_large) && !AFTER_INCHES[..6].contains(&next)
        }
        "in" if [" +", " -"]
            .iter()
            .any(|sign| after.strip_prefix(sign).is_some_and(|axis| next_word(axis).len() == 1)) =>
        {
            true
        }
        // "Fill that one in."
        "in" if before.ends_with("one") && !AFTER_INCHES[..8].contains(&next) => true,
        // "4 in x 3 in" is inches, and "4 in x" a direction.
        "in" if next == "x" => {
            !after.trim_start_matches([' ', 'x']).starts_with(|next: char| next.is_ascii_digit() || next == '.')
        }
        _ if spelling.ends_with(" in") || spelling == "in" => {
            after.starts_with(' ') && AFTER_PREPOSITION.contains(&next)
        }
        // In "4 mm 2 holes" the two is no power.
        _ => spelling.contains('\n') || spelling.trim_end_matches(['2', '3']).ends_with([' ', '.']),
    }
}

fn lookup(spelling: &str, after: &str, stands_apart: bool) -> Option<Unit> {
    match spelling {
        "%" | "percent" | "per cent" | "pct" => return Some(Unit::Percent),
        "°" | "deg" | "degs" | "degree" | "degrees" => return Some(Unit::Degree),
        "in" if stands_apart && next_word(after) != "x" => return Some(Unit::InchOrInward),
        _ => {}
    }
    let units::Unit { kind, factor } = units::lookup(spelling)?;
    Some(match kind {
        Kind::Length if spelling.contains([' ', '.']) => return None,
        Kind::Length => Unit::Length(factor),
        Kind::Area => Unit::Area(factor),
        Kind::Volume => Unit::Volume(factor),
        Kind::Mass => Unit::Mass(factor),
        Kind::Density => Unit::Density(factor),
    })
}
