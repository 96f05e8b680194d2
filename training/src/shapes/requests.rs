//! The whole engine on captions that people wrote, and on edits of their parts: the paper's Tables 1 and 4.

use anyhow::Result;
use billet::engine::{Engine, EngineOptions};
use billet::language::primitives::Search;
use billet::part::{Loop, Operation, Plane, Step};
use billet::runtime::RuntimeOptions;
use billet::{Control, Error, Part, Request};
use glam::DVec2;
use rayon::prelude::*;
use serde::Deserialize;

use super::baseline::Captions;
use super::metrics::{Solid, Trial, percent, posed_chamfer, print_row, table_1};
use super::sheet;
use crate::Invocation;
use crate::backbone;
use crate::captions::{edit, is_validation, plain};
use crate::data::{Corpus, Record, Split};
use crate::dice::Dice;

/// A result is recognised if it is nearer its own true part than those of this many following rows.
const RIVALS: usize = 4;
const SHOWN: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    split: Split,
    /// The most rows of each task.
    texts: usize,
    edits: usize,
    /// Edits made of each part. A few edits decide the mean Chamfer distance, so one each leaves it to chance.
    edits_each: u64,
    baselines: bool,
    /// Whether to give COV, MMD and JSD.
    sets: bool,
    /// Whether to run again with top-p and beam search in the VQ-VAE's decoder.
    decoders: bool,
}

struct Case {
    words: String,
    input: Option<Part>,
    truth: Part,
    solid: Solid,
}

impl Case {
    fn text(record: &Record) -> Option<Self> {
        Some(Self {
            words: record.caption.clone()?,
            input: None,
            truth: record.part.clone(),
            solid: Solid::of(&record.part, 0)?,
        })
    }

    /// A random edit of the record's part, in wording that is never trained on.
    fn edit(record: &Record, seed: u64) -> Option<Self> {
        let (design, mut dice) = (plain(&record.part)?, Dice::new(seed));
        (0..20).find_map(|_| {
            let edit = edit(&mut dice, &design, backbone::Split::HeldOut)?;
            edit.changes(&design.part)?;
            let (truth, solid) = (edit.part(), Solid::of(&edit.part(), 0)?);
            Some(Self { words: edit.instruction, input: Some(design.part.clone()), truth, solid })
        })
    }

    /// `None` if the engine declines. A fault of the engine itself is an error.
    fn answer(&self, engine: &Engine) -> Result<Option<Part>> {
        let request = self.input.clone().map_or(Request::text(&self.words), |part| Request::edit(part, &self.words));
        match engine.run(&request, Control::default()) {
            Ok(outcomes) => Ok(outcomes.into_iter().next().map(|outcome| outcome.part)),
            Err(fault @ (Error::Runtime(_) | Error::Bundle(_))) => Err(fault.into()),
            Err(refusal) => {
                log::warn!("no part for \"{}\": {refusal}", self.words);
                Ok(None)
            }
        }
    }
}

pub fn evaluate_shapes(invocation: &Invocation) -> Result<()> {
    let recipe: Recipe = invocation.recipe()?;
    let corpus = Corpus::load(invocation.data_folder()?)?;
    let captioned = corpus.training.iter().filter(|record| record.caption.is_some());
    let (validation, training): (Vec<_>, Vec<_>) = captioned.partition(|record| is_validation(record));
    let test = corpus.test.iter().filter(|record| record.caption.is_some());
    let rows = if recipe.split == Split::Test { test.collect() } else { validation };
    let texts: Vec<Case> = rows.iter().filter_map(|record| Case::text(record)).take(recipe.texts).collect();
    let records = (0..recipe.edits_each).flat_map(|_| &rows);
    let edits: Vec<Case> =
        records.zip(0..).filter_map(|(record, seed)| Case::edit(record, seed)).take(recipe.edits).collect();
    println!("{:?} rows: {} texts, {} edits", recipe.split, texts.len(), edits.len());

    if recipe.baselines {
        let captions =
            Captions::new(&training.iter().filter_map(|record| record.caption.as_deref()).collect::<Vec<_>>());
        let nearest = |case: &Case| captions.nearest(&case.words).map(|index| training[index].part.clone());
        report("Texts, nearest caption", &texts, texts.iter().map(nearest).collect(), recipe.sets);
        report("Texts, a fixed box", &texts, vec![Some(fixed_box()); texts.len()], recipe.sets);
        report("Edits, the input", &edits, edits.iter().map(|case| case.input.clone()).collect(), recipe.sets);
    }
    let decoders = [
        ("automaton", Search::Automaton),
        ("top-p", Search::TopP { p: 0.9, seed: 0 }),
        ("beam", Search::Beam { width: 4 }),
    ];
    for (decoder, decoding) in decoders.into_iter().take(if recipe.decoders { 3 } else { 1 }) {
        let runtime = RuntimeOptions { device: invocation.device, ..Default::default() };
        let engine = Engine::new(EngineOptions {
            runtime,
            models: Some(invocation.models.clone()),
            decoding,
            ..Default::default()
        })?;
        for (task, cases) in [("Texts", &texts), ("Edits", &edits)] {
            let answers = cases.iter().map(|case| case.answer(&engine)).collect::<Result<Vec<_>>>()?;
            if decoding == Search::Automaton {
                let row = |(case, answer): (&Case, &Option<Part>)| {
                    let parts =
                        case.input.iter().cloned().chain([answer.clone().unwrap_or_default(), case.truth.clone()]);
                    (case.words.clone(), parts.collect())
                };
                let shown: Vec<_> = cases.iter().zip(&answers).take(SHOWN).map(row).collect();
                sheet::write(&invocation.run_folder()?, &task.to_lowercase(), &shown)?;
            }
            report(&format!("{task}, {decoder}"), cases, answers, recipe.sets);
        }
    }
    Ok(())
}

fn fixed_box() -> Part {
    let outline = Loop::rectangle(DVec2::ZERO, DVec2::new(2.0, 1.2));
    Part::new(vec![Step::new(Operation::Add, Plane::XY, [0.0, 0.5], vec![outline.into()])])
}

fn report(name: &str, cases: &[Case], answers: Vec<Option<Part>>, sets: bool) {
    let Some(first) = cases.first() else { return };
    let trials: Vec<Trial> =
        cases.par_iter().zip(answers).map(|(case, answer)| Trial::new(&case.truth, &case.solid, answer)).collect();
    for (case, trial) in cases.iter().zip(&trials).filter(|_| log::log_enabled!(log::Level::Debug)) {
        let distance = trial.solid.as_ref().map(|solid| 100.0 * solid.placed.chamfer(&case.solid.placed));
        log::debug!("{name}: CD {:.2} for {:?}", distance.unwrap_or(f32::NAN), case.words);
    }
    let mut figures = table_1(&trials, sets);
    let right_holes =
        |trial: &Trial| trial.solid.as_ref().is_some_and(|solid| solid.through_holes == trial.true_solid.through_holes);
    figures.push(("right holes", percent(trials.iter().map(right_holes))));
    if first.input.is_none() {
        let recognised = |(row, trial): (usize, &Trial)| {
            trial.solid.as_ref().is_some_and(|solid| {
                let distance =
                    |ahead: usize| posed_chamfer(&solid.centred, &cases[(row + ahead) % cases.len()].solid.centred);
                let own = distance(0);
                (1..=RIVALS).all(|ahead| own < distance(ahead))
            })
        };
        figures.push(("recognised", percent(trials.par_iter().enumerate().map(recognised).collect::<Vec<_>>())));
    }
    print_row(name, &figures);
}
