//! The sizes that one step reads. Each is recorded, so that it can be reported, named, and varied on a rebuild.

use std::collections::HashMap;

use crate::language::program::{Instruction, Value};
use crate::language::reading::Reading;
use crate::language::vocabulary::Word;

/// A step's position in the program, a key, and which of the key's values.
pub type SizeId = (usize, Word, usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Size {
    pub id: SizeId,
    /// In millimetres.
    pub value: f64,
    /// Whether the request gave it.
    pub stated: bool,
}

/// What a rebuild does differently.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// Sizes to use in place of those read or assumed.
    pub values: HashMap<SizeId, f64>,
    /// Zero gives the plainest proportions to sizes that the request leaves open, and each other number different ones.
    pub variation: u64,
    /// How many times to enlarge a body whose size the request leaves open.
    pub enlargements: i32,
}

pub struct Sizes<'a> {
    pub step: &'a Instruction,
    position: usize,
    reading: &'a Reading<'a>,
    pub choices: &'a Choices,
    pub used: Vec<Size>,
    /// Keys other than lengths that were read.
    read: Vec<Word>,
}

impl<'a> Sizes<'a> {
    pub fn new(step: &'a Instruction, position: usize, reading: &'a Reading<'a>, choices: &'a Choices) -> Self {
        Self { step, position, reading, choices, used: Vec::new(), read: Vec::new() }
    }

    pub fn has(&self, word: Word) -> bool {
        self.step.has(word)
    }

    /// Whether the request gives a number for any of these keys.
    pub fn states(&self, keys: &[Word]) -> bool {
        keys.iter().any(|key| self.reading.length(self.step, *key).is_some())
    }

    fn record(&mut self, key: Word, nth: usize, value: f64, stated: bool) -> f64 {
        let id = (self.position, key, nth);
        if let Some(size) = self.used.iter().find(|size| size.id == id) {
            return size.value;
        }
        let value = self.choices.values.get(&id).copied().unwrap_or(value);
        self.used.push(Size { id, value, stated });
        value
    }

    pub fn all(&mut self, key: Word) -> Vec<f64> {
        self.reading
            .lengths(self.step, key)
            .into_iter()
            .enumerate()
            .map(|(nth, value)| self.record(key, nth, value, true))
            .collect()
    }

    pub fn nth(&mut self, key: Word, nth: usize) -> Option<f64> {
        let value = *self.reading.lengths(self.step, key).get(nth)?;
        Some(self.record(key, nth, value, true))
    }

    pub fn get(&mut self, key: Word) -> Option<f64> {
        self.nth(key, 0)
    }

    /// The first of `keys` that is stated.
    pub fn first(&mut self, keys: &[Word]) -> Option<f64> {
        keys.iter().find_map(|key| self.get(*key))
    }

    /// The stated size, or else a round number near `usual`.
    pub fn or(&mut self, key: Word, usual: f64) -> f64 {
        self.get(key).unwrap_or_else(|| self.assume(key, usual))
    }

    /// As [`Self::or`], where the request may give the size by any of `keys`.
    pub fn first_or(&mut self, keys: &[Word], usual: f64) -> f64 {
        self.first(keys).unwrap_or_else(|| self.assume(keys[0], usual))
    }

    pub fn assume(&mut self, key: Word, usual: f64) -> f64 {
        let mixed = (self.choices.variation ^ (self.position as u64) << 40 ^ (key as u64) << 48)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let factor = if self.choices.variation == 0 { 1.0 } else { 0.75 + 0.5 * (mixed >> 56) as f64 / 255.0 };
        self.record(key, 0, round_number(usual * factor), false)
    }

    /// A diameter given as itself, as a screw or as a radius.
    pub fn diameter(&mut self, nth: usize) -> Option<f64> {
        self.nth(Word::Diameter, nth)
            .or_else(|| self.nth(Word::Screw, nth))
            .or_else(|| Some(2.0 * self.nth(Word::Radius, nth)?))
    }

    pub fn counts(&mut self, key: Word) -> Vec<usize> {
        self.read.push(key);
        self.reading.counts(self.step, key)
    }

    pub fn count(&mut self, key: Word) -> Option<usize> {
        self.counts(key).first().copied()
    }

    pub fn angle(&mut self, key: Word) -> Option<f64> {
        self.read.push(key);
        self.reading.angle(self.step, key)
    }

    /// Marks lengths as accounted for, where they pick a leg or a face and size nothing.
    pub fn selecting(&mut self, key: Word) -> Vec<f64> {
        self.read.push(key);
        self.reading.lengths(self.step, key)
    }

    /// The step's numbers that nothing read and that repeat no size that was read, with their keys.
    pub fn unread(&self) -> Vec<(Word, f64)> {
        let stated = |key: Word, nth: usize| self.reading.lengths(self.step, key).get(nth).copied();
        let read_values: Vec<_> = self.used.iter().filter_map(|size| stated(size.id.1, size.id.2)).collect();
        let keys = self
            .step
            .arguments
            .iter()
            .filter(|(key, value)| !self.read.contains(key) && matches!(value, Some(Value::Pointer(_))));
        let mut unread: Vec<_> = keys
            .flat_map(|(key, _)| self.reading.lengths(self.step, *key).into_iter().map(|value| (*key, value)))
            .collect();
        // A radius beside its diameter, or a width beside its end radius, says the same thing twice.
        unread.retain(|(key, value)| {
            let doubles = matches!(key, Word::Radius | Word::Diameter | Word::Width);
            !read_values.iter().any(|read| read == value || doubles && (*read == 2.0 * value || 2.0 * read == *value))
        });
        unread.dedup();
        unread
    }
}

/// The nearest number that a designer would write.
fn round_number(value: f64) -> f64 {
    let decade = 10f64.powf(value.log10().floor());
    let step = decade * if value < 2.0 * decade && value > 10.0 { 0.2 } else { 0.5 };
    let step = if (3.0..10.0).contains(&value) { 1.0 } else { step };
    (((value / step).round() * step) * 1e6).round() / 1e6
}
