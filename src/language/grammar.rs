//! The automaton that masks the backbone, so that every answer is a well-formed program for its request.

use super::automaton::Automaton;
use super::quantity::{Prefix, Quantity, Unit};
use super::vocabulary::{self, Meaning, Role, Token, Word};

const MISFIT: f32 = 5.0;
const REPEAT: f32 = 2.0;

/// What the answer is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Text,
    /// `encoded_steps` is the number of steps that the prompt shows, which a described edit may name.
    Edit {
        encoded_steps: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Expecting {
    Head,
    /// More arguments, none earlier in the vocabulary than this word, or the next step.
    Argument(Word),
    Value(Word),
    Subject,
    /// Codes, with the number so far.
    Codes(usize),
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Grammar<'a> {
    quantities: &'a [Quantity],
    task: Task,
    expecting: Expecting,
    head: Word,
    has_body: bool,
    /// Whether the steps so far are described shapes or features: the two have no common scale, so they do not mix.
    described: Option<bool>,
    /// A bit for each quantity that has been pointed at.
    pointed: u64,
    /// A bit for each quantity that a `relate` step has made a size of.
    related: u64,
}

impl<'a> Grammar<'a> {
    pub fn new(task: Task, quantities: &'a [Quantity]) -> Self {
        Self {
            quantities,
            task,
            expecting: Expecting::Head,
            head: Word::Skip,
            has_body: false,
            described: None,
            pointed: 0,
            related: 0,
        }
    }

    /// The position of the first token that the grammar forbids, or the length if the tokens stop too soon.
    pub fn first_fault(mut self, tokens: &[Token]) -> Option<usize> {
        for (position, token) in tokens.iter().enumerate() {
            if !self.allows(*token) {
                return Some(position);
            }
            self.advance(*token);
        }
        (!self.finished()).then_some(tokens.len())
    }

    /// What an allowed token should lose, in nats, for being rare in right answers: a number that is used twice, or
    /// one whose prefix does not suit its key.
    pub fn doubt(&self, token: Token) -> f32 {
        use Word::*;
        let (Some(Meaning::Pointer(index)), Expecting::Value(key)) = (vocabulary::meaning(token), self.expecting)
        else {
            return 0.0;
        };
        let suits = match self.quantities[index].prefix {
            Some(Prefix::Screw) => matches!(key, Diameter | Screw | Width),
            Some(Prefix::Diameter) => matches!(key, Diameter | Pcd | Counterbore | Width),
            Some(Prefix::Radius) => matches!(key, Radius | CornerRadius | InnerRadius | PcdRadius),
            _ => true,
        };
        if key == FaceSize {
            return 0.0;
        }
        let misfit = if suits || matches!(key, Size | Sized | Value) { 0.0 } else { MISFIT };
        misfit + if self.pointed >> index & 1 == 1 { REPEAT } else { 0.0 }
    }

    fn allows_head(&self, head: Word) -> bool {
        if self.described.zip(describes(head)).is_some_and(|(so_far, next)| so_far != next) {
            return false;
        }
        match (head, self.task) {
            (Word::Skip, _) => self.head == Word::Skip && self.expecting == Expecting::Head,
            (Word::Nonsense | Word::Conflict | Word::Unsupported | Word::Target | Word::Check | Word::Shape, _) => true,
            (Word::Relate, _) => self.quantities.len() > 1,
            (Word::Redraw | Word::Drop, task) => matches!(task, Task::Edit { encoded_steps: 1.. }),
            (Word::Body, task) => task == Task::Text && !self.has_body,
            (Word::Change | Word::Move | Word::Copy | Word::Remove | Word::Scale, task) => task != Task::Text,
            (_, task) => task != Task::Text || self.has_body,
        }
    }

    fn allows_argument(&self, last: Word, word: Word) -> bool {
        let in_order = word > last || word == last && word.takes_value();
        let second_shape = word.role() == Role::Shape && last.role() == Role::Shape;
        let has_value = word != Word::Value || !self.quantities.is_empty();
        in_order && !second_shape && has_value && belongs(self.head, word)
    }

    fn allows_pointer(&self, key: Word, quantity: &Quantity) -> bool {
        let changes = matches!(self.head, Word::Change | Word::Scale);
        let is_length = quantity.unit.is_none() || quantity.unit_mm().is_some();
        match key.role() {
            // "4 x 6 mm holes" lends the count a unit.
            Role::Count => {
                is_length && quantity.prefix != Some(Prefix::Screw) && (quantity.number.fract() == 0.0 || changes)
            }
            Role::Length => is_length || changes && quantity.unit == Some(Unit::Percent),
            Role::Angle => matches!(quantity.unit, None | Some(Unit::Degree)),
            _ if self.head == Word::Target => {
                !is_length && !matches!(quantity.unit, Some(Unit::Percent | Unit::Degree))
            }
            _ => true,
        }
    }
}

fn describes(head: Word) -> Option<bool> {
    match head {
        Word::Shape | Word::Redraw | Word::Drop => Some(true),
        _ => (Word::Body..=Word::Scale).contains(&head).then_some(false),
    }
}

/// Whether a step with this head can have the argument.
fn belongs(head: Word, word: Word) -> bool {
    let within = |first, last| (first..=last).contains(&word);
    let selects = within(Word::TheHole, Word::Sized) || within(Word::TheBody, Word::OddOne);
    let sizes = within(Word::Inside, Word::BossOnly);
    let places = within(Word::OnBottom, Word::Turn);
    match head {
        Word::Skip | Word::Target => word == Word::Value,
        Word::Check => word == Word::Size,
        Word::Relate => matches!(word, Word::More | Word::Less | Word::Size | Word::Offset | Word::Factor),
        Word::Unsupported => within(Word::Thread, Word::Assembly),
        Word::Body => word.role() == Role::Shape || sizes,
        Word::Hollow => sizes,
        Word::Round | Word::Chamfer => {
            sizes || within(Word::Leftmost, Word::Single) || matches!(word, Word::AtEnd | Word::Diagonal)
        }
        Word::Add | Word::Cut | Word::Notch | Word::Groove | Word::Keyway | Word::Flat | Word::Slit => {
            word.role() == Role::Shape || sizes || places || matches!(word, Word::Blind | Word::Alike | Word::FaceSize)
        }
        Word::Change => selects || within(Word::Rect, Word::KeepBack) || within(Word::KeepOverall, Word::Alike),
        Word::Move | Word::Copy => selects || places,
        Word::Remove => {
            selects
                || within(Word::OnBottom, Word::Leg)
                || matches!(word, Word::TheTab | Word::TheEnd | Word::Both | Word::OnBoss | Word::Vertical)
        }
        Word::Scale => sizes || within(Word::More, Word::Times) || word == Word::Factor,
        _ => false,
    }
}

impl Automaton for Grammar<'_> {
    fn allows(&self, token: Token) -> bool {
        let Some(meaning) = vocabulary::meaning(token) else { return false };
        let step_may_end = matches!(self.expecting, Expecting::Head | Expecting::Argument(_) | Expecting::Codes(1..));
        match (meaning, self.expecting) {
            (Meaning::End, _) => step_may_end && self.head != Word::Skip,
            (Meaning::Word(head), _) if head.role() == Role::Head => step_may_end && self.allows_head(head),
            (Meaning::Word(word), Expecting::Argument(last)) => self.allows_argument(last, word),
            (Meaning::Pointer(index), Expecting::Value(key)) => {
                let is_related = self.related >> index & 1 == 1 && key.role() == Role::Length;
                is_related || self.quantities.get(index).is_some_and(|quantity| self.allows_pointer(key, quantity))
            }
            // The model never writes a size: as a length, zero stands for "some".
            (Meaning::Literal(number), Expecting::Value(key)) => match key.role() {
                Role::Length => number == 0 || self.head == Word::Change && number <= 4,
                _ => key != Word::Value,
            },
            (Meaning::Literal(number), Expecting::Subject) => {
                matches!(self.task, Task::Edit { encoded_steps } if (1..=encoded_steps).contains(&number))
            }
            (Meaning::Code(_), Expecting::Codes(_)) => true,
            _ => false,
        }
    }

    fn advance(&mut self, token: Token) {
        if let Some(Meaning::Pointer(index)) = vocabulary::meaning(token) {
            match (self.head, self.expecting) {
                (Word::Relate, Expecting::Value(Word::Size)) => {}
                (Word::Relate, _) => self.related |= 1 << index,
                _ => self.pointed |= 1 << index,
            }
        }
        self.expecting = match (vocabulary::meaning(token), self.expecting) {
            (Some(Meaning::Word(head)), _) if head.role() == Role::Head => {
                self.head = head;
                self.has_body |= head == Word::Body;
                self.described = self.described.or(describes(head));
                match head {
                    Word::Shape => Expecting::Codes(0),
                    Word::Redraw | Word::Drop => Expecting::Subject,
                    _ => Expecting::Argument(Word::Skip),
                }
            }
            (Some(Meaning::Word(key)), _) if key.takes_value() => Expecting::Value(key),
            (Some(Meaning::Word(flag)), _) => Expecting::Argument(flag),
            (_, Expecting::Value(key)) => Expecting::Argument(key),
            (_, Expecting::Subject) if self.head == Word::Redraw => Expecting::Codes(0),
            (_, Expecting::Subject) => Expecting::Head,
            (Some(Meaning::Code(_)), Expecting::Codes(count)) => Expecting::Codes(count + 1),
            _ => Expecting::Nothing,
        };
    }

    fn finished(&self) -> bool {
        self.expecting == Expecting::Nothing
    }
}
