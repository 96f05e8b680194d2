//! A step's new sizes. They are recorded as changes, so that the edit can be replayed on a slightly different part.

use glam::{DVec2, DVec3};

use super::loops::near;
use super::refuse;
use crate::Result;
use crate::language::features::site::parallel;
use crate::language::features::{Choices, Size, Sizes, profile};
use crate::language::program::{Instruction, Value};
use crate::language::quantity::Prefix;
use crate::language::reading::Reading;
use crate::language::vocabulary::Word;
use crate::limits::CURVES;
use crate::part::Loop;
use crate::targets::figure;

/// An edit of many unlike features reports only the first few.
const MOST_SENTENCES: usize = 12;
/// Millimetres by which a stated present size may be off.
pub const ROUNDING: f64 = 0.051;

pub struct Ask<'a, 'r> {
    pub step: &'a Instruction,
    pub selection: Option<DVec3>,
    reading: &'a mut Reading<'r>,
    used: Vec<Word>,
    sentences: usize,
    changes: Vec<f64>,
    /// While replaying, the next of `changes`.
    replayed: Option<usize>,
}

impl<'a, 'r> Ask<'a, 'r> {
    pub fn new(step: &'a Instruction, selection: Option<DVec3>, reading: &'a mut Reading<'r>) -> Self {
        Self { step, selection, reading, used: Vec::new(), sentences: 0, changes: Vec::new(), replayed: None }
    }

    pub fn has(&self, word: Word) -> bool {
        self.step.has(word)
    }

    pub fn any(&self, words: &[Word]) -> bool {
        self.step.any_of(words).is_some()
    }

    pub fn is_relative(&self) -> bool {
        self.any(&[Word::More, Word::Less, Word::Times])
    }

    /// The side that is to stay put, if it is one of the two along a direction.
    pub fn kept_side(&self, direction: DVec3) -> Option<DVec3> {
        let sides = [
            (Word::KeepLeft, DVec3::NEG_X),
            (Word::KeepRight, DVec3::X),
            (Word::KeepFront, DVec3::NEG_Y),
            (Word::KeepBack, DVec3::Y),
        ];
        sides.into_iter().find(|(word, side)| self.has(*word) && side.dot(direction).abs() > 0.7).map(|(_, side)| side)
    }

    /// The directions of the length and the width, which stay as they were before the request's first step.
    pub fn length_and_width(&mut self, [longer, shorter]: [DVec3; 2]) -> [DVec3; 2] {
        if parallel(*self.reading.lengthwise.get_or_insert(longer), shorter) {
            [shorter, longer]
        } else {
            [longer, shorter]
        }
    }

    /// The first of `keys` that the step has and nothing has read.
    pub fn unread(&self, keys: &[Word]) -> Option<Word> {
        keys.iter().copied().find(|key| self.has(*key) && !self.used.contains(key))
    }

    fn mark_read(&mut self, key: Word) {
        if !self.used.contains(&key) {
            self.used.push(key);
        }
    }

    /// Refuses a step that has a number which was not used.
    pub fn all_read(&self, subject: &str) -> Result<()> {
        let mut keys = self.step.arguments.iter().filter(|(key, value)| value.is_some() && !self.used.contains(key));
        keys.next().map_or(Ok(()), |(key, _)| refuse(format!("the {subject} has no \"{}\" to change", key.prose())))
    }

    /// Whether the edit so far changes one size, of a kind that must change the solid's measures.
    pub fn resizes(&self) -> bool {
        let is_size = |key: &&Word| (Word::Length..=Word::CounterboreDepth).contains(*key);
        let is_placed = self.used.iter().any(|key| *key > Word::CounterboreDepth);
        self.used.iter().filter(is_size).count() == 1
            && !is_placed
            && self.changes.iter().any(|change| !near(*change, 0.0))
    }

    /// Runs an edit that leaves nothing in the report if it fails.
    pub fn tentatively<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let report = self.reading.report.clone();
        edit(self).inspect_err(|_| self.reading.report = report)
    }

    /// The step's shape about the origin, and the sizes that it took. With `is_oblong`, an open length or width is
    /// exactly the usual one.
    pub fn outline(&mut self, usual: DVec2, is_oblong: bool) -> Result<(Loop, Vec<Size>)> {
        let is_open = |(key, _): &(Word, f64)| is_oblong && self.reading.length(self.step, *key).is_none();
        let open = [(Word::Length, usual.x), (Word::Width, usual.y)].into_iter().filter(is_open);
        let choices = Choices { values: open.map(|(key, size)| ((0, key, 0), size)).collect(), ..Choices::default() };
        let mut sizes = Sizes::new(self.step, 0, self.reading, &choices);
        let ring = profile::outline(&mut sizes, usual)?;
        let (unread, used) = (sizes.unread(), sizes.used);
        let keys = self.step.arguments.iter().map(|(key, _)| *key);
        keys.filter(|key| unread.iter().all(|each| each.0 != *key)).for_each(|key| self.mark_read(key));
        Ok((ring, used))
    }

    pub fn record(&mut self) {
        (self.changes, self.replayed) = (Vec::new(), None);
    }

    pub fn replay(&mut self) {
        self.replayed = Some(0);
    }

    pub fn say(&mut self, sentence: impl Into<String>) {
        if self.replayed.is_none() {
            self.reading.understand(sentence);
        }
    }

    pub fn assume(&mut self, sentence: impl Into<String>) {
        if self.replayed.is_none() {
            self.reading.assume(sentence);
        }
    }

    /// What `old` becomes: `new`, or in a replay whatever is the same change.
    fn settle(&mut self, old: f64, new: impl FnOnce(&mut Reading) -> Result<f64>) -> Result<f64> {
        if let Some(next) = &mut self.replayed {
            *next += 1;
            return self.changes.get(*next - 1).map_or_else(|| refuse("the replay differs"), |change| Ok(old + change));
        }
        let new = new(self.reading)?;
        self.changes.push(new - old);
        Ok(new)
    }

    fn report(&mut self, what: &str, old: f64, new: f64, unit: &str) {
        if self.replayed.is_some() || self.sentences >= MOST_SENTENCES {
            return;
        }
        let before = self.reading.report.understood.len();
        self.reading.understand(match near(old, new) && figure(old) == figure(new) {
            true => format!("{what}: already {}{unit}", figure(old)),
            false => format!("{what}: from {} to {}{unit}", figure(old), figure(new)),
        });
        self.sentences += self.reading.report.understood.len() - before;
    }

    /// The new value of a length, by the key's `nth` value or else its last.
    pub fn nth(&mut self, key: Word, nth: usize, what: &str, old: f64) -> Result<f64> {
        let step = self.step;
        let Some(value) = step.values(key).take(nth + 1).last() else { return Ok(old) };
        self.mark_read(key);
        let new = self.settle(old, |reading| reading.changed(step, key, value, old))?;
        let is_otherwise = |stated: &f64| (stated - old).abs() > ROUNDING + 0.002 * old && !near(new, old);
        if let Some(stated) = self.reading.replaced(step, key, value).filter(is_otherwise)
            && self.replayed.is_none()
        {
            return refuse(format!("the {what} is {} mm, not {} as the request says", figure(old), figure(stated)));
        }
        self.report(what, old, new, " mm");
        Ok(new)
    }

    /// As [`Self::size`], where the caller knows the new value.
    pub fn imposed(&mut self, key: Word, what: &str, old: f64, new: f64) -> Result<f64> {
        self.mark_read(key);
        let new = self.settle(old, |_| Ok(new))?;
        self.report(what, old, new, " mm");
        Ok(new)
    }

    pub fn size(&mut self, key: Word, what: &str, old: f64) -> Result<f64> {
        self.nth(key, 0, what, old)
    }

    /// The new radius, where `key` may speak of the radius or of the diameter.
    pub fn radius(&mut self, key: Word, of: &str, old: f64) -> Result<f64> {
        if matches!(key, Word::Radius | Word::PcdRadius) {
            return self.size(key, &format!("radius of {of}"), old);
        }
        Ok(self.size(key, &format!("diameter of {of}"), 2.0 * old)? / 2.0)
    }

    pub fn count(&mut self, key: Word, nth: usize, what: &str, old: usize) -> Result<usize> {
        let (step, old) = (self.step, old as f64);
        let Some(value) = step.values(key).take(nth + 1).last() else { return Ok(old as usize) };
        self.mark_read(key);
        let new = self.settle(old, |reading| reading.changed(step, key, value, old))?;
        if !near(new, new.round()) || new > CURVES as f64 {
            return refuse(format!("the {what} cannot be {}", figure(new)));
        }
        self.report(what, old, new, "");
        Ok(new.round() as usize)
    }

    pub fn factor(&mut self) -> Result<f64> {
        self.mark_read(Word::Factor);
        let Some(value) = self.step.value(Word::Factor) else { return refuse("the request does not say by how much") };
        self.reading.changed(self.step, Word::Factor, value, 1.0)
    }

    /// A key's lengths as they are written, whatever the step's mode.
    pub fn stated(&mut self, key: Word) -> Vec<f64> {
        self.mark_read(key);
        self.reading.lengths(self.step, key)
    }

    /// What a size would become, with nothing recorded or reported.
    pub fn preview(&self, key: Word, old: f64) -> Option<f64> {
        self.reading.clone().changed(self.step, key, self.step.value(key)?, old).ok()
    }

    /// The step's length and width, if they are new sizes that are written as a pair.
    pub fn pair(&self) -> Option<[f64; 2]> {
        let values = [self.step.value(Word::Length)?, self.step.value(Word::Width)?];
        let sizes = [self.reading.length(self.step, Word::Length)?, self.reading.length(self.step, Word::Width)?];
        (!self.is_relative() && self.reading.are_paired(values)).then_some(sizes)
    }

    /// The screw's own diameter, if the key's value is a screw size.
    pub fn screw(&self, key: Word) -> Option<f64> {
        let quantity = self.reading.quantity(self.step.value(key)?);
        (quantity.prefix == Some(Prefix::Screw)).then_some(quantity.number)
    }

    /// A value's number, without its unit.
    pub fn written(&self, value: Value) -> f64 {
        self.reading.quantity(value).number
    }

    pub fn number(&mut self, key: Word) -> Option<usize> {
        self.mark_read(key);
        self.reading.count(self.step, key)
    }

    pub fn angle(&mut self, key: Word) -> Option<f64> {
        self.mark_read(key);
        self.reading.angle(self.step, key)
    }

    /// A distance to move by. With no number it is a share of `room`.
    pub fn distance(&mut self, key: Word, room: f64) -> Result<Option<f64>> {
        let Some(value) = self.step.value(key) else { return Ok(None) };
        self.mark_read(key);
        let step = self.step;
        let distance = self.settle(0.0, |reading| match reading.length(step, key) {
            Some(distance) if value != Value::Literal(0) => Ok(distance),
            _ => {
                let more = Instruction { arguments: vec![(Word::More, None), (key, Some(value))], ..step.clone() };
                Ok(reading.changed(&more, key, value, room)? - room)
            }
        })?;
        Ok(Some(distance))
    }

    /// The new value of a distance from an edge, which may now be anything.
    pub fn position(&mut self, key: Word, what: &str, old: f64) -> Result<f64> {
        let step = self.step;
        if self.is_relative() || step.value(key) == Some(Value::Literal(0)) {
            return self.size(key, what, old);
        }
        self.imposed(key, what, old, self.reading.length(step, key).unwrap_or(old))
    }
}
