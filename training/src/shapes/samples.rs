//! Shows what the backbone is taught of described shapes.

use std::time::Instant;

use anyhow::Result;
use billet::language::primitives::part_of;

use super::metrics::{mean, print_row};
use super::sheet;
use crate::Invocation;
use crate::backbone::Split;
use crate::captions::{Design, Material, Voice, caption, captioned, described, edit, redrawn, sketched};
use crate::dice::Dice;

const ROWS: usize = 48;
const DRAWS: u32 = 1000;

/// Writes a sheet of each kind of example into the run's folder, and prints what each source costs.
pub fn show_captions(invocation: &Invocation) -> Result<()> {
    let (material, folder) = (Material::load(invocation.data_folder()?)?, invocation.run_folder()?);
    let mut dice = Dice::new(0);
    let mut show = |name: &str, draw: &dyn Fn(&mut Dice) -> Option<sheet::Row>| {
        sheet::write(&folder, name, &(0..100 * ROWS).filter_map(|_| draw(&mut dice)).take(ROWS).collect::<Vec<_>>())
    };
    let built = |design: &Design| part_of(&design.drawing()?).ok();
    show("generated", &|dice| {
        let (design, voice) = (Design::random(dice), dice.pick(&[Voice::Annotator, Voice::Brief]));
        Some((caption(dice, &design, voice), vec![built(&design)?]))
    })?;
    show("real", &|dice| {
        let real = dice.any(&material.training)?;
        let words = format!("{} [{}]", caption(dice, &real.design, Voice::Annotator), real.caption.as_ref()?);
        Some((words, vec![built(&real.design)?]))
    })?;
    show("sketched", &|dice| {
        let sketched = dice.any(&material.sketched)?;
        Some((sketched.caption.clone()?, vec![built(&sketched.design)?]))
    })?;
    show("edits", &|dice| {
        let design = Design::random(dice);
        let edit = edit(dice, &design, Split::Training).filter(|edit| edit.changes(&design.part).is_some())?;
        Some((edit.instruction.clone(), vec![design.part, edit.part()]))
    })?;
    let sources = [
        ("described", described(invocation)?),
        ("captioned", captioned(invocation)?),
        ("sketched", sketched(invocation)?),
        ("redrawn", redrawn(invocation)?),
    ];
    for (name, source) in sources {
        let (start, mut rng) = (Instant::now(), Dice::new(0).0);
        let examples: Vec<_> = (0..DRAWS).filter_map(|_| source.draw(&mut rng, Split::Training)).collect();
        let figures = [
            ("usable draws", 100.0 * examples.len() as f64 / f64::from(DRAWS)),
            ("ms each", 1e3 * start.elapsed().as_secs_f64() / examples.len() as f64),
            ("answer tokens", mean(examples.iter().map(|example| example.answer.len() as f64))),
        ];
        print_row(name, &figures);
    }
    Ok(())
}
