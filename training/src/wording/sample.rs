//! Turns a draft into a lexed request and its program, with the sizes varied.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use billet::language::answer::Setting;
use billet::language::grammar::{Grammar, Task};
use billet::language::program::{Instruction, Program, Value};
use billet::language::quantity::{self, Form, Lexed, Prefix, Quantity, Unit};
use billet::language::vocabulary::{Role, Word};
use billet::{Outcome, Part, Targets};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::book::{Book, Rule};
use super::canonical::canonical;
use super::expand::{Draft, Expander, mark_index};

const COUNT_WORDS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// A skipped number from here up is likelier a grade or a part number than a size.
const LEAST_GRADE: f64 = 300.0;

/// A request with the program that answers it.
#[derive(Clone, Debug)]
pub struct Sample {
    pub request: Lexed,
    pub program: Program,
}

impl fmt::Display for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?} => {}", self.request.text, self.program.display(&self.request.quantities))
    }
}

impl Sample {
    /// One expansion of a whole request, as it was written.
    pub fn of_rule(book: &Book, rule: &Rule, task: Task, rng: &mut impl Rng) -> Result<Self> {
        let mut expander = Expander::new(book, rng);
        Self::new(&expander.rule(rule)?, &expander.numbers, task)
    }

    /// What the label makes, from nothing or of `start`.
    pub fn execute(&self, start: Option<&Part>) -> billet::Result<Outcome> {
        Setting { request: &self.request, start, selection: None, targets: Targets::default() }
            .execute(&self.program, 0)
    }

    /// Whether the label says that the request cannot be met.
    pub fn is_unmeetable(&self) -> bool {
        self.program.steps.iter().any(|step| matches!(step.head, Word::Nonsense | Word::Conflict | Word::Unsupported))
    }

    /// Fails if joining or rewording changed how a marked number reads, or the label is no program.
    pub fn new(draft: &Draft, numbers: &[f64], task: Task) -> Result<Self> {
        let (mut text, mut offsets) = (String::new(), vec![None; numbers.len()]);
        for character in quantity::normalise(&draft.text).chars() {
            match mark_index(character) {
                Some(mark) => offsets[mark] = Some(text.len()),
                None => text.push(character),
            }
        }
        let request = quantity::lex(&text)?;
        let find = |written: &str| {
            let mark = mark_index(written.chars().next()?)?;
            let holds = |quantity: &Quantity| offsets[mark].is_some_and(|offset| quantity.range.contains(&offset));
            request
                .quantities
                .iter()
                .position(|quantity| holds(quantity) && quantity.number == numbers[mark])
                .map(Value::Pointer)
        };
        let program = Program::parse_with(&draft.label, find).with_context(|| format!("for {text:?}"))?;
        let sample = Self { program: canonical(program, &request, task), request };
        sample.check(task)?;
        Ok(sample)
    }

    fn check(&self, task: Task) -> Result<()> {
        let (quantities, tokens) = (&self.request.quantities, self.program.tokens());
        if let Some(position) = Grammar::new(task, quantities).first_fault(&tokens) {
            let allowed = Program::from_tokens(&tokens[..position]);
            bail!("the grammar forbids what follows `{}` in {self}", allowed.display(quantities));
        }
        let unused: Vec<_> =
            self.program.unused(quantities).map(|quantity| &self.request.text[quantity.range.clone()]).collect();
        ensure!(
            unused.is_empty() || self.program.steps[0].head == Word::Nonsense,
            "{unused:?} is neither used nor skipped in {self}"
        );
        Ok(())
    }

    /// The same request with other sizes, in the same order of size, and with units added or dropped.
    pub fn varied(&self, task: Task, rng: &mut impl Rng) -> Result<Self> {
        let quantities = &self.request.quantities;
        let use_of = |index: usize| {
            let points = |step: &Instruction| {
                let (key, _) = step.arguments.iter().find(|(_, value)| *value == Some(Value::Pointer(index)))?;
                Some(if step.has(Word::Times) { (step.head, Word::Factor) } else { (step.head, *key) })
            };
            self.program.steps.iter().find_map(points)
        };
        let role = |index: usize| use_of(index).map(|(_, key)| if key == Word::Sides { Role::Any } else { key.role() });
        // A size that is repeated, old or only context varies with the others, or its standing out would give it away.
        let is_context = |index: usize| match use_of(index) {
            Some((head, _)) => {
                head == Word::Skip && (quantities[index].unit.is_some() || quantities[index].number < LEAST_GRADE)
            }
            None => (0..quantities.len())
                .any(|other| quantities[other].number == quantities[index].number && role(other) == Some(Role::Length)),
        };
        let is_size = |index: usize, quantity: &Quantity| {
            (role(index) == Some(Role::Length) || is_context(index))
                && quantity.prefix != Some(Prefix::Screw)
                && (quantity.unit.is_none() || quantity.unit_mm().is_some())
        };
        let millimetres = |quantity: &Quantity| quantity.number * quantity.unit_mm().unwrap_or(1.0);
        let sizes = quantities.iter().enumerate().filter(|(index, quantity)| is_size(*index, quantity));
        let resized = monotone_map(sizes.map(|(_, quantity)| millimetres(quantity)).collect(), rng);
        let (keep_units, unit_chance) = (rng.random_bool(0.55), *[0.0, 0.0, 1.0, 1.0, 0.4].choose(rng).unwrap_or(&0.0));

        let screw_factor = 2f64.powf(rng.random_range(-0.8..0.8));
        let (mut text, mut done) = (String::new(), 0);
        for (index, quantity) in quantities.iter().enumerate() {
            let (written, after) =
                (&self.request.text[quantity.range.clone()], &self.request.text[quantity.range.end..]);
            text += &self.request.text[done..quantity.range.start];
            done = quantity.range.end;
            let stands_alone = after.starts_with(' ') && !text.ends_with(char::is_alphanumeric);
            let count_word = COUNT_WORDS
                .get((quantity.number as usize).wrapping_sub(2))
                .filter(|_| stands_alone && quantity.number.fract() == 0.0);
            if is_size(index, quantity) && !quantity.is_incidental() {
                let has_unit =
                    written.ends_with(|last: char| !last.is_ascii_digit()) || quantity.form == Form::Fraction;
                // Without its unit, "6 mm holes" would be a count.
                let next_word = after.split([' ', ',', '.']).nth(1).unwrap_or_default();
                let could_count = next_word.len() > 3 && next_word.ends_with('s') && !next_word.ends_with("ss");
                let is_label = !has_unit && is_context(index);
                let with_unit =
                    if keep_units || could_count || is_label { has_unit } else { rng.random_bool(unit_chance) };
                text += &match quantity.unit {
                    Some(Unit::InchOrInward) if keep_units || after.starts_with(['.', ',']) || after.is_empty() => {
                        written.to_owned()
                    }
                    None if rng.random_bool(0.02) => count_word.map_or(written, |word| word).to_owned(),
                    _ if with_unit && after.starts_with(char::is_alphabetic) => {
                        format!("{}mm ", resized(millimetres(quantity)))
                    }
                    _ => format!("{}{}", resized(millimetres(quantity)), if with_unit { "mm" } else { "" }),
                };
            } else if role(index) == Some(Role::Count)
                && count_word.is_some()
                && quantity.unit.is_none()
                && rng.random_bool(0.3)
            {
                let other = rng.random_range(0..COUNT_WORDS.len());
                let count =
                    if quantity.number > 2.0 && rng.random_bool(0.5) { other + 2 } else { quantity.number as usize };
                text += &if rng.random_bool(0.5) { COUNT_WORDS[count - 2].to_owned() } else { count.to_string() };
            } else if quantity.prefix == Some(Prefix::Screw) && role(index) == Some(Role::Length) {
                text += &(quantity.number * screw_factor).round().max(2.0).to_string();
            } else {
                text += written;
            }
        }
        let request = quantity::lex(&(text + &self.request.text[done..]))?;
        ensure!(request.quantities.len() == quantities.len(), "the new sizes read differently");
        let sample = Self { request, program: self.program.clone() };
        sample.check(task)?;
        Ok(sample)
    }
}

/// A random map of sizes that keeps their order, and equal sizes equal.
fn monotone_map<R: Rng>(mut sizes: Vec<f64>, rng: &mut R) -> impl Fn(f64) -> f64 + use<R> {
    sizes.sort_by(f64::total_cmp);
    let spread = if rng.random_bool(0.15) { 2.5 } else { 1.0 };
    let mut size = sizes.first().unwrap_or(&1.0) * 2f64.powf(rng.random_range(-spread..spread));
    let mut mapped = vec![size];
    for pair in sizes.windows(2) {
        size *= (pair[1] / pair[0].max(1e-3)).powf(rng.random_range(0.65..1.35));
        mapped.push(size);
    }
    move |size| {
        sizes.iter().position(|known| *known == size).map_or(size, |index| (mapped[index] * 100.0).round() / 100.0)
    }
}
