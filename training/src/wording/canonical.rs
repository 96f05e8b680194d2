//! One form for labels that mean the same, so that the model need not split its belief among them.

use billet::language::grammar::Task;
use billet::language::program::{Instruction, Program, Value};
use billet::language::quantity::Lexed;
use billet::language::vocabulary::{Role, Word};

pub fn canonical(program: Program, request: &Lexed, task: Task) -> Program {
    let mut steps: Vec<Instruction> = Vec::new();
    for mut step in program.steps {
        let number = |value: &Option<Value>| value.map(|value| value.resolve(&request.quantities));
        let (head, in_corners) = (step.head, step.has(Word::Corners));
        step.arguments.retain(|(key, value)| match key {
            Word::Value if head == Word::Skip => number(value).is_some_and(|quantity| !quantity.is_incidental()),
            Word::Count if head != Word::Change && !in_corners => number(value).is_some_and(|quantity| {
                quantity.number != 1.0 || !quantity.is_incidental() && !quantity.range.is_empty()
            }),
            Word::Through => matches!(head, Word::Hollow | Word::Change),
            Word::Centred => matches!(head, Word::Move | Word::Copy),
            _ => true,
        });
        let merges = matches!(head, Word::Skip | Word::Unsupported | Word::Target | Word::Check | Word::Conflict);
        match steps.iter_mut().find(|earlier| merges && earlier.head == head) {
            Some(earlier) => earlier.arguments.extend(step.arguments),
            None => match steps.last_mut().filter(|last| is_one_change(last, &step)) {
                Some(last) => {
                    last.arguments.extend(step.arguments.into_iter().filter(is_new_size));
                    last.arguments.sort_by_key(|(word, _)| *word);
                }
                None => steps.push(step),
            },
        }
    }
    for step in
        steps.iter_mut().filter(|step| matches!(step.head, Word::Skip | Word::Unsupported | Word::Target | Word::Check))
    {
        step.arguments
            .sort_by_key(|(word, value)| (*word, value.map(|value| value.resolve(&request.quantities).range.start)));
        step.arguments.dedup();
    }
    steps.retain(|step| !(matches!(step.head, Word::Skip | Word::Target | Word::Check) && step.arguments.is_empty()));
    steps.sort_by_key(|step| match step.head {
        head @ (Word::Skip | Word::Nonsense | Word::Conflict | Word::Unsupported | Word::Target | Word::Check) => head,
        Word::Relate => Word::Nonsense,
        head @ (Word::Body | Word::Hollow) if task == Task::Text => head,
        _ => Word::Add,
    });
    Program { steps }
}

fn is_new_size((key, value): &(Word, Option<Value>)) -> bool {
    value.is_some() && !matches!(key, Word::Many | Word::Sized | Word::Leg)
}

/// Whether two steps set different sizes of one thing in one way.
fn is_one_change(first: &Instruction, second: &Instruction) -> bool {
    let split = |step: &Instruction| -> (Vec<_>, Vec<_>) { step.arguments.iter().copied().partition(is_new_size) };
    let ((sizes, selection), (other_sizes, other_selection)) = (split(first), split(second));
    let is_named = selection.iter().any(|(word, _)| (Word::TheHole..Word::TheFeature).contains(word));
    // With no noun, any other size implies its own: a diameter on a plate is a hole's.
    let is_plain = |(key, _): &(Word, _)| is_named || matches!(key, Word::Length | Word::Width | Word::Extrude);
    [first, second].iter().all(|step| step.head == Word::Change)
        && selection == other_selection
        && selection.iter().all(|(word, _)| word.role() != Role::Shape)
        && sizes.iter().chain(&other_sizes).all(is_plain)
        && !other_sizes.iter().any(|(key, _)| first.has(*key))
}
