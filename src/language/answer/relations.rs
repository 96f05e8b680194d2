//! Works out the sizes that a request gives by another: "a bore of 40% of the diameter".

use crate::language::program::{Instruction, Program, Value};
use crate::language::quantity::{Form, Lexed, Quantity};
use crate::language::reading::Reading;
use crate::language::vocabulary::Word::{self, Factor, Offset, Relate, Size};
use crate::{Error, Result};

/// The request with the factor or offset of each `relate` step replaced by the size that it gives, and the program
/// without those steps.
pub fn resolved(request: &Lexed, program: &Program) -> Result<(Lexed, Program)> {
    let (mut request, mut program) = (request.clone(), program.clone());
    let unclear = || Error::Refused("a size that depends on another cannot be worked out: give it as a number".into());
    while let Some(position) = program.steps.iter().position(|step| step.head == Relate) {
        let step = program.steps.remove(position);
        let key = step.any_of(&[Factor, Offset]).ok_or_else(unclear)?;
        let (Some(known), Some(amount @ Value::Pointer(index))) = (step.value(Size), step.value(key)) else {
            return Err(unclear());
        };
        let mut reading = Reading::new(&request, &program);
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
        program.steps.push(Instruction {
            arguments,
            ..Instruction::new(Word::Skip)
        });
    }
    Ok((request, program))
}
