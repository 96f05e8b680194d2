//! Finds the numbers of a request, as people type them. The model points at these and never spells a digit.

mod digits;
mod spelling;
mod suffix;
mod words;

use std::ops::Range;

use super::vocabulary::POINTERS;
use crate::{Error, Result, limits};

pub const MM_PER_INCH: f64 = 25.4;

/// A request in one spelling, with its numbers found.
#[derive(Clone, Debug, PartialEq)]
pub struct Lexed {
    pub text: String,
    pub quantities: Vec<Quantity>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    /// The number and its unit in [`Lexed::text`], without any prefix.
    pub range: Range<usize>,
    /// As written, without sign or unit.
    pub number: f64,
    pub unit: Option<Unit>,
    pub prefix: Option<Prefix>,
    pub form: Form,
}

/// A unit, with its size in millimetres, square or cubic millimetres, grams, or grams a cubic millimetre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Length(f64),
    /// A bare "in", which after an inset may be the preposition.
    InchOrInward,
    Area(f64),
    Volume(f64),
    Mass(f64),
    Density(f64),
    Percent,
    Degree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Diameter,
    Radius,
    /// A metric screw size, as in M5.
    Screw,
    Minus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Decimal,
    /// With halves, quarters, eighths and so on, as inch sizes have.
    Fraction,
    /// Such as 1,200, which is over a thousand to some writers and just over one to others.
    CommaGroup,
    Words,
}

impl Quantity {
    pub fn bare(number: f64) -> Self {
        Self { range: 0..0, number, unit: None, prefix: None, form: Form::Decimal }
    }

    /// Millimetres in the written unit, if that is a length.
    pub fn unit_mm(&self) -> Option<f64> {
        match self.unit? {
            Unit::Length(size) => Some(size),
            Unit::InchOrInward => Some(MM_PER_INCH),
            _ => None,
        }
    }

    /// Number words such as "one" are mostly grammar, so a program need not account for them.
    pub fn is_incidental(&self) -> bool {
        self.form == Form::Words && self.unit.is_none()
    }

    /// Whether this is a length, or a bare number that is unlikely to be a count.
    pub fn may_be_size(&self) -> bool {
        let could_count = self.prefix.is_none() && self.number.fract() == 0.0 && self.number <= 12.0;
        self.unit_mm().is_some() || self.unit.is_none() && !could_count
    }
}

/// Refuses a request that is empty or past a limit.
pub fn lex(request: &str) -> Result<Lexed> {
    lexed(normalised(request)?)
}

/// As [`lex`], passing over the numbers of a numbered list.
pub fn lex_unnumbered(request: &str) -> Result<Lexed> {
    lexed(normalise(&spelling::unnumbered(&normalised(request)?)))
}

fn normalised(request: &str) -> Result<String> {
    if request.chars().nth(limits::REQUEST_CHARS).is_some() {
        return Err(Error::Limit(format!("the request is longer than {} characters", limits::REQUEST_CHARS)));
    }
    let text = spelling::normalise(request);
    if text.is_empty() {
        return Err(Error::Argument("the request is empty".into()));
    }
    Ok(text)
}

fn lexed(text: String) -> Result<Lexed> {
    let quantities = find(&text);
    if quantities.len() > POINTERS {
        return Err(Error::Limit(format!(
            "the request holds {} numbers, and the limit is {POINTERS}",
            quantities.len()
        )));
    }
    Ok(Lexed { text, quantities })
}

pub use spelling::normalise;

/// The quantities of normalised text, in order.
pub fn find(text: &str) -> Vec<Quantity> {
    let mut quantities: Vec<Quantity> = Vec::new();
    let mut resume = 0;
    for (start, _) in text.char_indices() {
        if start < resume {
            continue;
        }
        let Some(mut quantity) = digits::read(text, start).or_else(|| words::read(text, start)) else { continue };
        if quantity.unit.is_none()
            && quantity.prefix != Some(Prefix::Screw)
            && let Some((unit, end)) = suffix::unit(text, quantity.range.end)
        {
            (quantity.unit, quantity.range.end) = (Some(unit), end);
        }
        words::add_article_unit(text, &mut quantity);
        words::add_trailing_half(text, &mut quantity);
        resume = quantity.range.end;
        match quantities.last_mut() {
            Some(feet) if is_feet_then_inches(text, feet, &quantity) => {
                *feet = Quantity {
                    range: feet.range.start..resume,
                    number: feet.number * 12.0 + quantity.number,
                    ..quantity
                };
            }
            _ => quantities.push(quantity),
        }
    }
    suffix::drop_prepositions(text, &mut quantities);
    share_units(text, &mut quantities);
    quantities
}

fn is_feet_then_inches(text: &str, first: &Quantity, second: &Quantity) -> bool {
    let is = |quantity: &Quantity, inches: f64| {
        quantity.unit_mm().is_some_and(|mm| (mm - inches * MM_PER_INCH).abs() < 1e-9)
    };
    is(first, 12.0)
        && is(second, 1.0)
        && second.number < 12.0
        && matches!(&text[first.range.end..second.range.start], "" | " " | "-")
}

/// In "12 x 8 cm" and "from 1 to 2 inches" the last unit serves the numbers before it.
fn share_units(text: &str, quantities: &mut [Quantity]) {
    for index in (1..quantities.len()).rev() {
        let (before, after) = (&quantities[index - 1], &quantities[index]);
        let between = text[before.range.end..after.range.start].trim();
        // Whole millimetres beside an inch fraction, as in 80 x 50 x 1/4", are metric sizes in inch stock.
        let metric_on_inch_stock = after.form == Form::Fraction && after.number < 1.0 && before.number > 24.0;
        if let Some(size) = after.unit_mm()
            && before.unit.is_none()
            && before.prefix != Some(Prefix::Screw)
            && !metric_on_inch_stock
            && matches!(between, "x" | "by" | "*" | "/" | "to")
        {
            quantities[index - 1].unit = Some(Unit::Length(size));
        }
    }
}

#[cfg(test)]
mod tests;
