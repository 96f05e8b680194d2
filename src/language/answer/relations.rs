//! Works out the sizes that a request gives by another: "a bore of 40% of the diameter", "the same as the other hole".

use crate::language::edit::twin_size;
use crate::language::program::{Instruction, Program, Value};
use crate::language::quantity::{Form, Lexed, Quantity, Unit};
use crate::language::reading::Reading;
use crate::language::vocabulary::Word::{self, Alike, Factor, Offset, Relate, Size};
use crate::{Error, Part, Result};

pub fn has_any(program: &Program) -> bool {
    program.steps.iter().any(|step| step.head == Relate || step.has(Alike))
}

/// The request with a quantity for each such size, and a program that only points at them. `start` is the part to edit.
pub fn resolved(request: &Lexed, program: &Program, start: Option<&Part>) -> Result<(Lexed, Program)> {
    let (mut request, mut program) = (request.clone(), program.clone());
    let unclear = || Error::Refused("a size that depends on another cannot be worked out: give it as a number".into());
    while let Some(position) = program.steps.iter().position(|step| step.head == Relate) {
        let step = program.steps.remove(position);
        let key = step.any_of(&[Factor, Offset]).ok_or_else(unclear)?;
        let (Some(known), Some(amount @ Value::Pointer(index))) = (step.value(Size), step.value(key)) else {
            return Err(unclear());
        };
        // The size is as it is written: an M6 screw's is 6, and not its hole's.
        let mut written = request.clone();
        written.quantities.iter_mut().for_each(|quantity| quantity.prefix = None);
        let mut reading = Reading::new(&written, &program);
        let old = reading.length(&step, Size).ok_or_else(unclear)?;
        let (ratio, known) = (reading.changed(&step, key, amount, old)? / old, reading.quantity(known));
        request.quantities[index] = Quantity {
            range: request.quantities[index].range.clone(),
            number: known.number * ratio,
            prefix: None,
            form: if known.form == Form::Fraction { Form::Fraction } else { Form::Decimal },
            ..known
        };
        // The known size may serve nothing else, as a shaft's that a bore is to clear.
        let arguments = vec![(Word::Value, step.value(Size))];
        program.steps.push(Instruction { arguments, ..Instruction::new(Word::Skip) });
    }
    while let Some(position) = program.steps.iter().position(|step| step.has(Alike)) {
        let mut step = program.steps[position].clone();
        let open = step.arguments.iter().find(|(_, value)| *value == Some(Value::Literal(0)));
        let key = open.map_or(Word::Diameter, |(key, _)| *key);
        let number = twin_size(start.ok_or_else(unclear)?, &step, key, &mut Reading::new(&request, &program))?;
        step.arguments.retain(|(word, _)| *word != Alike && *word != key);
        step.arguments.push((key, Some(Value::Pointer(request.quantities.len()))));
        step.arguments.sort_by_key(|(word, _)| *word);
        program.steps[position] = step;
        let end = request.text.len();
        request.quantities.push(Quantity { range: end..end, unit: Some(Unit::Length(1.0)), ..Quantity::bare(number) });
    }
    Ok((request, program))
}
