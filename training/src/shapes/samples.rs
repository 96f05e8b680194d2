//! Shows what the backbone is taught of described shapes.

use anyhow::Result;
use billet::Part;
use billet::language::primitives::part_of;

use super::sheet;
use crate::Invocation;
use crate::backbone::Split;
use crate::captions::{Design, Dice, Material, Voice, caption, edit};

const ROWS: usize = 48;

/// Writes a sheet of each kind of example into the run's folder.
pub fn show_captions(invocation: &Invocation) -> Result<()> {
    let (material, folder) = (Material::load(invocation.data_folder()?)?, invocation.run_folder()?);
    let mut dice = Dice::new(0);
    let mut show = |name: &str, draw: &dyn Fn(&mut Dice) -> Option<(String, Vec<Part>)>| {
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
    show("matched", &|dice| {
        let (words, fits) = dice.any(&material.matched)?;
        Some((words.clone(), vec![built(&material.pooled(dice.pick(fits)))?]))
    })?;
    show("edits", &|dice| {
        let design = Design::random(dice);
        let edit = edit(dice, &design, Split::Training).filter(|edit| edit.changes(&design.part).is_some())?;
        Some((edit.instruction.clone(), vec![design.part, edit.part()]))
    })
}
