//! Expands a rule into text and its label together.

use anyhow::{Context, Result, bail, ensure};
use billet::language::program::matching;
use billet::language::quantity::{self, Prefix, Quantity};
use billet::language::vocabulary::{LITERALS, Role, Word};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::book::{Book, Rule};

/// Marks are private-use characters that ride just before the numbers that a label names, through any rewording.
const FIRST_MARK: u32 = 0xe000;
/// Stands for a nested section while a rule's own numbers are found.
const CHILD: char = '\u{f8ff}';
const DEEPEST: usize = 12;

/// Text with marks, and a label whose values are marks.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub text: String,
    pub label: String,
}

pub fn mark_index(character: char) -> Option<usize> {
    (FIRST_MARK..CHILD as u32).contains(&(character as u32)).then(|| (character as u32 - FIRST_MARK) as usize)
}

/// Expands the rules of one request.
pub struct Expander<'a, R> {
    book: &'a Book,
    pub rng: &'a mut R,
    /// The number under each mark.
    pub numbers: Vec<f64>,
    /// Label values that their rule's text did not hold, as when an alternative leaves a size out.
    pub dropped: Vec<String>,
}

impl<'a, R: Rng> Expander<'a, R> {
    pub fn new(book: &'a Book, rng: &'a mut R) -> Self {
        Self { book, rng, numbers: Vec::new(), dropped: Vec::new() }
    }

    pub fn section(&mut self, name: &str) -> Result<Draft> {
        self.nested(name, 0)
    }

    pub fn rule(&mut self, rule: &Rule) -> Result<Draft> {
        self.expand(rule, 0)
    }

    fn nested(&mut self, name: &str, depth: usize) -> Result<Draft> {
        if name == "word" {
            return Ok(Draft {
                text: self.book.words.choose(self.rng).cloned().unwrap_or_default(),
                label: String::new(),
            });
        }
        ensure!(depth < DEEPEST, "<{name}> nests without end");
        let rule = self.book.section(name).choose(self.rng).with_context(|| format!("there is no section [{name}]"))?;
        self.expand(rule, depth + 1)
    }

    fn expand(&mut self, rule: &Rule, depth: usize) -> Result<Draft> {
        let chosen = choose_alternatives(&rule.text, self.rng).with_context(|| rule.origin.clone())?;
        let (own, names) = split_references(&chosen);
        let quantities = quantity::find(&own);
        let mut marks = vec![None; quantities.len()];
        let mut label = self.bind(rule, &quantities, &mut marks).with_context(|| rule.origin.clone())?;

        let (mut text, mut names, mut further) = (String::new(), names.into_iter(), String::new());
        let mut joining = String::new();
        for (offset, character) in own.char_indices() {
            text.extend(
                quantities
                    .iter()
                    .zip(&marks)
                    .filter(|(quantity, _)| quantity.range.start == offset)
                    .filter_map(|(_, mark)| *mark),
            );
            let Some(name) = (character == CHILD).then(|| names.next()).flatten() else {
                text.push(character);
                continue;
            };
            let child = self.nested(name, depth).with_context(|| rule.origin.clone())?;
            text += &child.text;
            let place = format!("<{name}>");
            if label.contains(&place) {
                label = label.replacen(&place, &format!(" {} ", child.label.trim_end_matches([' ', ';'])), 1);
            } else {
                let (arguments, steps) = split_at_head(&child.label);
                joining += &format!(" {arguments}");
                further += &format!("; {steps}");
            }
        }
        // A reference in an alternative that was not chosen leaves its place in the label empty.
        let label = split_references(&label).0.replace(CHILD, " ");
        let (first, rest) = label.split_once(';').unwrap_or((&label, ""));
        let label = match first.trim_start().starts_with("skip") {
            true => format!("{joining}; {first}; {rest}{further}"),
            false => format!("{first} {joining}; {rest}{further}"),
        };
        Ok(Draft { text, label })
    }

    /// The rule's label, with a mark in place of each value.
    fn bind(&mut self, rule: &Rule, quantities: &[Quantity], marks: &mut [Option<char>]) -> Result<String> {
        let spaced = rule.label.replace(';', " ; ");
        let (mut bound, mut names) = (Vec::new(), spaced.split_whitespace());
        let mut in_reference = false;
        while let Some(name) = names.next() {
            in_reference |= name.starts_with('<');
            let key = Word::from_name(name).filter(|word| word.takes_value() && !in_reference);
            in_reference &= !name.ends_with('>');
            let Some(key) = key else {
                bound.push(name.to_owned());
                continue;
            };
            let written = names.next().with_context(|| format!("`{name}` has no value"))?;
            if written.starts_with('#') {
                bound.push(format!("{name} {written}"));
                continue;
            }
            let found =
                matching(written, quantities).with_context(|| format!("`{name} {written}`: that is no number"))?;
            let implied =
                written.parse().is_ok_and(|number: usize| number <= 2 || key == Word::Sides && number < LITERALS);
            // Of equal numbers, only a screw takes a screw. Then a free one; a worded one for a count; the first.
            let misfit = |index: usize| (key.role() == Role::Count) != quantities[index].is_incidental();
            let is_astray =
                |index: usize| written.starts_with('m') != (quantities[index].prefix == Some(Prefix::Screw));
            let rank =
                |index: &usize| (key != Word::Value && is_astray(*index), marks[*index].is_some(), misfit(*index));
            match found.into_iter().min_by_key(rank) {
                Some(index) => {
                    let mark = *marks[index].get_or_insert_with(|| {
                        self.numbers.push(quantities[index].number);
                        char::from_u32(FIRST_MARK + self.numbers.len() as u32 - 1).unwrap_or(CHILD)
                    });
                    bound.push(format!("{name} {mark}"));
                }
                None if implied && (key.role() == Role::Count || key == Word::Factor) => {
                    bound.push(format!("{name} #{written}"))
                }
                None => self.dropped.push(format!("{}: `{name} {written}`", rule.origin)),
            }
        }
        Ok(bound.join(" "))
    }
}

/// A label's leading arguments, which belong to its parent's step, and its whole steps.
fn split_at_head(label: &str) -> (&str, &str) {
    let first = label.split([' ', ';']).find(|name| !name.is_empty());
    if first.and_then(Word::from_name).is_some_and(|word| word.role() == Role::Head) {
        return ("", label);
    }
    label.split_once(';').unwrap_or((label, ""))
}

/// The text with [`CHILD`] for each `<name>`, and the names.
fn split_references(text: &str) -> (String, Vec<&str>) {
    let (mut own, mut names, mut rest) = (String::new(), Vec::new(), text);
    while let Some((before, after)) = rest.split_once('<') {
        own += before;
        match after.split_once('>').filter(|(name, _)| name.starts_with(char::is_alphabetic) && !name.contains('<')) {
            Some((name, after)) => {
                own.push(CHILD);
                names.push(name);
                rest = after;
            }
            None => {
                own.push('<');
                rest = after;
            }
        }
    }
    (own + rest, names)
}

fn choose_alternatives(text: &str, rng: &mut impl Rng) -> Result<String> {
    let mut text = text.to_owned();
    // The first closing brace always ends an innermost group.
    while let Some(close) = text.find('}') {
        let open = text[..close].rfind('{').context("a `}` has no `{`")?;
        let options: Vec<_> = text[open + 1..close].split('|').collect();
        let choice = options[rng.random_range(0..options.len())].to_owned();
        text.replace_range(open..=close, &choice);
    }
    if text.contains('{') {
        bail!("a `{{` has no `}}`");
    }
    Ok(text)
}
