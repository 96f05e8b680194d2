//! Turns the values that a program points at into millimetres, counts and angles, and gathers the report.

use glam::DVec3;

use super::primitives::frame::stock;
use super::program::{Instruction, Program, Value};
use super::quantity::{Form, Lexed, MM_PER_INCH, Prefix, Quantity, Unit};
use super::vocabulary::{Role, Word};
use crate::targets::figure;
use crate::{Error, Part, Report, Result};

/// Screw diameters and their medium clearance holes, from ISO 273.
#[rustfmt::skip]
const CLEARANCE: [(f64, f64); 24] = [
    (1.6, 1.8), (2.0, 2.4), (2.5, 2.9), (3.0, 3.4), (3.5, 3.9), (4.0, 4.5), (5.0, 5.5), (6.0, 6.6), (7.0, 7.6),
    (8.0, 9.0), (10.0, 11.0), (12.0, 13.5), (14.0, 15.5), (16.0, 17.5), (18.0, 20.0), (20.0, 22.0), (22.0, 24.0),
    (24.0, 26.0), (27.0, 30.0), (30.0, 33.0), (33.0, 36.0), (36.0, 39.0), (42.0, 45.0), (48.0, 52.0),
];
/// How much "a bit bigger" is.
const UNSTATED_CHANGE: f64 = 0.25;
/// Beside inch sizes, larger bare numbers than this are taken for millimetres.
const LARGEST_BARE_INCHES: f64 = 12.0;

/// One program's reading of one request.
#[derive(Clone, Debug)]
pub struct Reading<'a> {
    text: &'a str,
    quantities: &'a [Quantity],
    /// Millimetres in a bare number.
    bare_mm: f64,
    /// For changes with no amount, where targets decide it: the factor on each key.
    factors: &'a [(Word, f64)],
    /// The direction of an edited part's length, once a step has used it: a width may outgrow the length.
    pub lengthwise: Option<DVec3>,
    pub report: Report,
}

impl<'a> Reading<'a> {
    pub fn new(request: &'a Lexed, program: &Program) -> Self {
        Self::beside(None, request, program)
    }

    /// The reading of an edit of `part`, if there is one. A bare number is not inches if the part is dwarfed by that.
    pub fn beside(part: Option<&Part>, request: &'a Lexed, program: &Program) -> Self {
        let mut reading = Self {
            text: &request.text,
            quantities: &request.quantities,
            bare_mm: 1.0,
            factors: &[],
            lengthwise: None,
            report: Report::default(),
        };
        let sizing = program.steps.iter().filter(|step| !step.has(Word::Times));
        let lengths: Vec<_> = sizing
            .flat_map(|step| &step.arguments)
            .filter(|(key, _)| key.role() == Role::Length)
            .filter_map(|(key, value)| {
                Some((*key, value.filter(|value| matches!(value, Value::Pointer(_)))?.resolve(&request.quantities)))
            })
            .collect();
        let is_bare = |(key, quantity): &&(Word, Quantity)| {
            own_unit(*key, quantity).is_none()
                && quantity.unit != Some(Unit::Percent)
                && quantity.prefix != Some(Prefix::Screw)
        };
        let Some(largest_bare) = lengths.iter().filter(is_bare).map(|(_, quantity)| quantity.number).reduce(f64::max)
        else {
            return reading;
        };
        let units: Vec<_> = lengths.iter().filter_map(|(key, quantity)| own_unit(*key, quantity)).collect();
        let all_inches = !units.is_empty() && units.iter().all(|mm| (mm / MM_PER_INCH).fract() < 1e-9);
        let room = part.map(stock).map_or(f64::MAX, |[low, high]| 2.0 * (high - low).max_element() / MM_PER_INCH);
        reading.bare_mm = match loose_unit(request) {
            Some(mm) => mm,
            None if all_inches && largest_bare <= LARGEST_BARE_INCHES.min(room) => MM_PER_INCH,
            None => 1.0,
        };
        if all_inches {
            let unit = if reading.bare_mm == 1.0 { "millimetres" } else { "inches" };
            reading.assume(format!("numbers with no unit are in {unit}"));
        }
        reading
    }

    pub fn with_factors(self, factors: &'a [(Word, f64)]) -> Self {
        Self { factors, ..self }
    }

    pub fn quantity(&self, value: Value) -> Quantity {
        value.resolve(self.quantities)
    }

    pub fn understand(&mut self, sentence: impl Into<String>) {
        push_new(&mut self.report.understood, sentence.into());
    }

    pub fn assume(&mut self, sentence: impl Into<String>) {
        push_new(&mut self.report.assumed, sentence.into());
    }

    pub fn miss(&mut self, sentence: impl Into<String>) {
        push_new(&mut self.report.unmet, sentence.into());
    }

    /// A key's values in millimetres. A screw size is its clearance hole, and only offsets along an axis keep a minus sign.
    pub fn lengths(&self, step: &Instruction, key: Word) -> Vec<f64> {
        step.values(key)
            .filter(|value| *value != Value::Literal(0))
            .map(|value| self.millimetres(step, key, value))
            .collect()
    }

    /// `None` if the key is absent or has no number.
    pub fn length(&self, step: &Instruction, key: Word) -> Option<f64> {
        self.lengths(step, key).first().copied()
    }

    fn millimetres(&self, step: &Instruction, key: Word, value: Value) -> f64 {
        let quantity = self.quantity(value);
        let is_screw = key == Word::Screw || quantity.prefix == Some(Prefix::Screw);
        // In "at 2, 11 and 26 cm" the last unit serves the list.
        let listed = step.values(key).last().and_then(|last| own_unit(key, &self.quantity(last)));
        let bare = if is_screw { 1.0 } else { listed.filter(|_| step.values(key).count() > 1).unwrap_or(self.bare_mm) };
        let length = quantity.number * own_unit(key, &quantity).unwrap_or(bare);
        match quantity.prefix {
            // A rod or boss called M8 is as thick as the screw.
            _ if is_screw && !matches!(step.head, Word::Body | Word::Add) => clearance(length),
            Some(Prefix::Radius) if matches!(key, Word::Diameter | Word::Pcd) => 2.0 * length,
            Some(Prefix::Minus)
                if matches!(key, Word::Offset | Word::OffsetAcross | Word::Right | Word::Backward | Word::Up) =>
            {
                -length
            }
            _ => length,
        }
    }

    /// Whether two values are written as one size, as "60 x 40" is.
    pub fn are_paired(&self, values: [Value; 2]) -> bool {
        let [Value::Pointer(first), Value::Pointer(second)] = values else { return false };
        first.abs_diff(second) == 1 && matches!(self.before(first.max(second)), "x" | "by" | "*")
    }

    /// The words between a quantity and the one before it.
    fn before(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |previous| self.quantities[previous].range.end);
        self.text[start..self.quantities[index].range.start].trim_matches([' ', 'ø'])
    }

    /// The size that the words say a value replaces, as the 5 of "from 5 to 8" and "5 -> 8".
    pub fn replaced(&self, step: &Instruction, key: Word, value: Value) -> Option<f64> {
        let Value::Pointer(index @ 1..) = value else { return None };
        let (old, between) = (Value::Pointer(index - 1), self.before(index));
        let is_change = between.ends_with("->") && between.len() < 4
            || between == "to" && self.before(index - 1).rsplit(' ').next() == Some("from");
        let is_length = |value| {
            let quantity = self.quantity(value);
            quantity.prefix != Some(Prefix::Screw) && (quantity.unit.is_none() || quantity.unit_mm().is_some())
        };
        (is_change && is_length(old) && is_length(value)).then(|| self.millimetres(step, key, old))
    }

    pub fn counts(&self, step: &Instruction, key: Word) -> Vec<usize> {
        step.values(key).map(|value| self.quantity(value).number as usize).collect()
    }

    pub fn count(&self, step: &Instruction, key: Word) -> Option<usize> {
        self.counts(step, key).first().copied()
    }

    /// In radians, anticlockwise.
    pub fn angle(&self, step: &Instruction, key: Word) -> Option<f64> {
        let quantity = self.quantity(step.value(key)?);
        Some(quantity.number.to_radians() * if quantity.prefix == Some(Prefix::Minus) { -1.0 } else { 1.0 })
    }

    /// What a size that is now `old` becomes under the step's mode (`more`, `less`, `times` or none) and one of its values.
    /// For a count key the result is a count, and for `factor`, with `old` at 1, the factor.
    pub fn changed(&mut self, step: &Instruction, key: Word, value: Value, old: f64) -> Result<f64> {
        let quantity = self.quantity(value);
        let sign = if step.has(Word::Less) { -1.0 } else { 1.0 };
        let relative = step.has(Word::More) || step.has(Word::Less);
        let is_length = key.role() == Role::Length;
        let is_share = quantity.is_incidental() && quantity.number < 1.0 && (relative || key != Word::Factor);
        let fitted = self.factors.iter().find(|(open, _)| *open == key && value == Value::Literal(0));
        let new = if let Some((_, factor)) = fitted {
            old * factor
        } else if value == Value::Literal(0) {
            if !relative {
                return Err(Error::Refused(format!("the request does not say what the {} should be", key.prose())));
            }
            let change = if key.role() == Role::Count { 1.0 } else { old * UNSTATED_CHANGE };
            self.assume(format!("the {} changes by {}, as no amount was given", key.prose(), figure(change)));
            old + sign * change
        } else if quantity.unit == Some(Unit::Percent) || is_share {
            let share = if is_share { quantity.number } else { quantity.number / 100.0 };
            old * if relative { 1.0 + sign * share } else { share }
        } else if step.has(Word::Times) || key == Word::Factor {
            // "Three times smaller" divides.
            old * if step.has(Word::Less) && quantity.number > 1.0 { 1.0 / quantity.number } else { quantity.number }
        } else {
            let amount = if is_length { self.millimetres(step, key, value) } else { quantity.number };
            let amount = if relative && is_length && step.has(Word::AllRound) { 2.0 * amount } else { amount };
            // A signed number with no other mode, as in "width -2", is a change.
            let lessens = !relative && quantity.prefix == Some(Prefix::Minus);
            if relative || lessens { old + if lessens { -amount } else { sign * amount } } else { amount }
        };
        if new > 1e-9 * old.abs() && new.is_finite() {
            return Ok(new);
        }
        Err(Error::Refused(format!("the {} is {} and would become {}", key.prose(), figure(old), figure(new))))
    }
}

/// Millimetres in the unit that a quantity itself states or implies.
fn own_unit(key: Word, quantity: &Quantity) -> Option<f64> {
    let is_distance = (Word::Inset..=Word::FromBottom).contains(&key) || matches!(key, Word::Inward | Word::Depth);
    match quantity.unit {
        None | Some(Unit::InchOrInward) if quantity.form == Form::Fraction => Some(MM_PER_INCH),
        Some(Unit::InchOrInward) if is_distance && quantity.number >= 1.0 => None,
        _ => quantity.unit_mm(),
    }
}

/// The unit of a remark such as "all sizes in inches", if the request names just one apart from its numbers.
fn loose_unit(request: &Lexed) -> Option<f64> {
    let starts = std::iter::once(0).chain(request.quantities.iter().map(|quantity| quantity.range.end));
    let ends = request.quantities.iter().map(|quantity| quantity.range.start).chain([request.text.len()]);
    let words = starts.zip(ends).flat_map(|(start, end)| request.text[start..end].split(|c: char| !c.is_alphabetic()));
    let mut sizes = words.filter_map(|word| match word {
        "inches" => Some(MM_PER_INCH),
        "cm" | "centimetres" | "centimeters" => Some(10.0),
        "mm" | "millimetres" | "millimeters" => Some(1.0),
        _ => None,
    });
    sizes.next().filter(|first| sizes.all(|size| size == *first))
}

/// Sizes outside the table get the tenth more that its middle rows have.
fn clearance(screw: f64) -> f64 {
    CLEARANCE.iter().find(|(size, _)| (size - screw).abs() < 1e-9).map_or(screw * 1.1, |(_, hole)| *hole)
}

fn push_new(sentences: &mut Vec<String>, sentence: String) {
    if !sentences.contains(&sentence) {
        sentences.push(sentence);
    }
}
