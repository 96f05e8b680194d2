//! Programs: the backbone's answers, as steps with arguments.

use std::fmt;

use super::quantity::{self, Quantity};
use super::vocabulary::{self, Meaning, Role, Token, Word};
use crate::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub steps: Vec<Instruction>,
}

/// One step of a program.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub head: Word,
    /// Flags, and keys with their values, in vocabulary order.
    pub arguments: Vec<(Word, Option<Value>)>,
    /// For `redraw` and `drop`: the step of the input part, counted from 1.
    pub subject: Option<usize>,
    /// For `shape` and `redraw`: VQ-VAE codes.
    pub codes: Vec<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// The request's quantity of that index.
    Pointer(usize),
    Literal(usize),
}

impl Value {
    pub fn resolve(self, quantities: &[Quantity]) -> Quantity {
        match self {
            Self::Pointer(index) => quantities[index].clone(),
            Self::Literal(number) => Quantity::bare(number as f64),
        }
    }

    fn token(self) -> Token {
        match self {
            Self::Pointer(index) => vocabulary::pointer(index),
            Self::Literal(number) => vocabulary::literal(number),
        }
    }
}

impl Instruction {
    pub fn new(head: Word) -> Self {
        Self { head, arguments: Vec::new(), subject: None, codes: Vec::new() }
    }

    pub fn has(&self, word: Word) -> bool {
        self.arguments.iter().any(|(key, _)| *key == word)
    }

    /// The first of `words` that the step has.
    pub fn any_of(&self, words: &[Word]) -> Option<Word> {
        words.iter().copied().find(|word| self.has(*word))
    }

    pub fn values(&self, key: Word) -> impl Iterator<Item = Value> + '_ {
        self.arguments.iter().filter(move |(word, _)| *word == key).filter_map(|(_, value)| *value)
    }

    pub fn value(&self, key: Word) -> Option<Value> {
        self.values(key).next()
    }

    pub fn shape(&self) -> Option<Word> {
        self.arguments.iter().map(|(word, _)| *word).find(|word| word.role() == Role::Shape)
    }

    /// Whether the step makes or changes a feature.
    pub fn works(&self) -> bool {
        (Word::Body..=Word::Scale).contains(&self.head)
    }

    /// Whether the step is one of the paper's described shapes, not a feature.
    pub fn is_described(&self) -> bool {
        matches!(self.head, Word::Shape | Word::Redraw | Word::Drop)
    }
}

impl Program {
    /// Reads a program as `docs/programs.md` writes it, finding each value among the request's quantities.
    pub fn parse(label: &str, quantities: &[Quantity]) -> Result<Self> {
        let mut uses = vec![0; quantities.len()];
        Self::parse_with(label, |written| {
            let matches = matching(written, quantities)?;
            let index = matches.into_iter().min_by_key(|index| uses[*index])?;
            uses[index] += 1;
            Some(Value::Pointer(index))
        })
    }

    /// As [`Self::parse`], with the caller finding the values that are not literals.
    pub fn parse_with(label: &str, mut find: impl FnMut(&str) -> Option<Value>) -> Result<Self> {
        let fault = |what: String| Error::Argument(format!("{what} in \"{}\"", label.trim()));
        let mut steps = Vec::new();
        for text in label.split(';').filter(|text| !text.trim().is_empty()) {
            let mut names = text.split_whitespace();
            let mut step: Option<Instruction> = None;
            while let Some(name) = names.next() {
                let word = Word::from_name(name).ok_or_else(|| fault(format!("`{name}` is no word")))?;
                match (&mut step, word.role()) {
                    (None, Role::Head) => step = Some(Instruction::new(word)),
                    (None, _) | (_, Role::Head) => return Err(fault(format!("a step has one head, first: `{name}`"))),
                    (Some(step), _) if word.takes_value() => {
                        let written = names.next().unwrap_or_default();
                        let literal = written.strip_prefix('#').and_then(|number| number.parse().ok());
                        let literal = literal.filter(|number| *number < vocabulary::LITERALS).map(Value::Literal);
                        let missing = || fault(format!("`{name} {written}` names no number of the request"));
                        step.arguments.push((word, Some(literal.or_else(|| find(written)).ok_or_else(missing)?)));
                    }
                    (Some(step), _) if step.has(word) => {}
                    (Some(step), _) => step.arguments.push((word, None)),
                }
            }
            steps.extend(step);
        }
        steps.iter_mut().for_each(|step| step.arguments.sort_by_key(|(word, _)| *word));
        Ok(Self { steps })
    }

    /// Reads tokens that the grammar allowed.
    pub fn from_tokens(tokens: &[Token]) -> Self {
        let mut steps: Vec<Instruction> = Vec::new();
        for meaning in tokens.iter().filter_map(|token| vocabulary::meaning(*token)) {
            match (meaning, steps.last_mut()) {
                (Meaning::Word(head), _) if head.role() == Role::Head => steps.push(Instruction::new(head)),
                (Meaning::Word(word), Some(step)) => step.arguments.push((word, None)),
                (Meaning::Code(code), Some(step)) => step.codes.push(code),
                (Meaning::Literal(number), Some(step)) => match step.arguments.last_mut() {
                    Some((_, value)) => *value = Some(Value::Literal(number)),
                    None => step.subject = Some(number),
                },
                (Meaning::Pointer(index), Some(step)) => {
                    if let Some((_, value)) = step.arguments.last_mut() {
                        *value = Some(Value::Pointer(index));
                    }
                }
                (Meaning::End, _) | (_, None) => {}
            }
        }
        Self { steps }
    }

    /// The answer that the backbone is taught, with its end token.
    pub fn tokens(&self) -> Vec<Token> {
        let mut tokens = Vec::new();
        for step in &self.steps {
            tokens.push(step.head.token());
            tokens.extend(step.subject.map(vocabulary::literal));
            for (word, value) in &step.arguments {
                tokens.push(word.token());
                tokens.extend(value.map(Value::token));
            }
            tokens.extend(step.codes.iter().copied().map(vocabulary::code));
        }
        tokens.push(vocabulary::END);
        tokens
    }

    pub fn with_head(&self, head: Word) -> impl Iterator<Item = &Instruction> {
        self.steps.iter().filter(move |step| step.head == head)
    }

    /// The request's numbers that no step accounts for: a sign of a wrong answer. A repeat of a used size is accounted for.
    pub fn unused<'a>(&self, quantities: &'a [Quantity]) -> impl Iterator<Item = &'a Quantity> + use<'a> {
        let values = self.steps.iter().flat_map(|step| &step.arguments).filter_map(|(_, value)| *value);
        let used: Vec<_> = values.map(|value| value.resolve(quantities).number).collect();
        quantities.iter().filter(move |quantity| !quantity.is_incidental() && !used.contains(&quantity.number))
    }

    pub fn is_described(&self) -> bool {
        self.steps.iter().any(Instruction::is_described)
    }

    /// The program as `docs/programs.md` writes it.
    pub fn display<'a>(&'a self, quantities: &'a [Quantity]) -> impl fmt::Display + 'a {
        let step = move |step: &Instruction| {
            let mut words = vec![step.head.name().to_owned()];
            words.extend(step.subject.map(|subject| format!("#{subject}")));
            for (word, value) in &step.arguments {
                words.push(word.name().to_owned());
                words.extend(value.map(|value| match value {
                    Value::Pointer(index) => quantities[index].number.to_string(),
                    Value::Literal(number) => format!("#{number}"),
                }));
            }
            words.extend(step.codes.iter().map(|code| format!("c{code}")));
            words.join(" ")
        };
        self.steps.iter().map(step).collect::<Vec<_>>().join("; ")
    }
}

/// The indices of the quantities that have the number of a label's value.
pub fn matching(written: &str, quantities: &[Quantity]) -> Option<Vec<usize>> {
    let number = quantity::find(&quantity::normalise(written)).first()?.number;
    Some(
        (0..quantities.len())
            .filter(|index| (quantities[*index].number - number).abs() <= 0.011 * number.min(1.0))
            .collect(),
    )
}
