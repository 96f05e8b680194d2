//! Programs are written out here, so these tests need no weights. Every volume is worked out by formula.

mod edits;
mod new_parts;
mod ranking;

use std::f64::consts::PI;

use super::Setting;
use crate::language::program::Program;
use crate::language::quantity;
use crate::{Error, Outcome, Part, Result, Targets, geometry};

fn run_with(words: &str, label: &str, start: Option<&Part>, targets: Targets) -> Result<Outcome> {
    let request = quantity::lex(words)?;
    let program = Program::parse(label, &request.quantities)?;
    Setting { request: &request, start, selection: None, targets }.execute(&program, 0)
}

/// A label serves as its own request.
fn run(label: &str) -> Result<Outcome> {
    let words: Vec<_> = label
        .split([' ', ';'])
        .filter(|word| word.starts_with(|first: char| first.is_ascii_digit() || first == 'M'))
        .collect();
    run_with(&format!("part: {}", words.join(", ")), label, None, Targets::default())
}

fn same_solid(first: &Outcome, second: &Outcome) -> bool {
    super::same_solid(first, second, true)
}

fn disc(diameter: f64) -> f64 {
    PI * diameter * diameter / 4.0
}

fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found / expected - 1.0).abs() < 1e-6, "{what}: {found}, not {expected}");
}

const PLATE: &str = "body rect length 80 width 50 extrude 6";
