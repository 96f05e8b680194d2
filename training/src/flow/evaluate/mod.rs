//! `evaluate flow`: the paper's tables for an exported bundle, and the quality of exact results.

mod exact;
mod paper;
mod raw;
pub mod speed;

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use billet::Targets;
use billet::flow::{Flow, Sampler};
use billet::runtime::{Bundle, Runtime, RuntimeOptions};
use rayon::prelude::*;
use serde::Deserialize;

use super::prepare::real_examples;
use super::{Recipe, examples};
use crate::Invocation;
use crate::data::{Corpus, Source, distinct, json_lines};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Section {
    /// The full sampler's row of Table 1, alone.
    Raw,
    /// Tables 1 and 2.
    Errors,
    /// Tables 4 and 5.
    Ablations,
    /// Table 3 and Figure 4.
    Sweeps,
    /// The points on which the paper and its code differ.
    Variants,
    Exact,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Evaluation {
    sections: Vec<Section>,
    /// The most targets to use, spread evenly over the test set.
    targets: usize,
    /// Gzipped JSON Lines with `area_mm2` and `volume_mm3`, in place of the test parts' figures, for exact results.
    targets_file: Option<PathBuf>,
    seed: u64,
    raw: Sampler,
    exact: Sampler,
}

impl Default for Evaluation {
    fn default() -> Self {
        use Section::*;
        Self {
            sections: vec![Errors, Ablations, Sweeps, Variants, Exact],
            targets: usize::MAX,
            targets_file: None,
            seed: 0,
            raw: Sampler::paper(),
            exact: Sampler::default(),
        }
    }
}

pub fn evaluate(invocation: &Invocation) -> Result<()> {
    let (recipe, folder): (Recipe, _) = (invocation.recipe()?, invocation.run_folder()?);
    let options = &recipe.evaluation;
    let corpus = Corpus::load(invocation.data_folder()?)?;
    let workers = Workers::new(invocation)?;
    let prepared = if examples::exist(&folder) { examples::load(&folder)? } else { Vec::new() };
    let labels = options.sample(real_examples(&corpus.test).iter().map(examples::Example::targets).collect())?;
    let mut scorer = raw::Scorer::new(&workers, labels, options.seed, real_examples(&corpus.training), &prepared);
    let in_millimetres = || options.sample(options.targets_in_millimetres(&corpus)?);

    let mut report = String::new();
    for section in &options.sections {
        let text = match section {
            Section::Raw => paper::raw(&mut scorer, options.raw)?,
            Section::Errors => paper::errors(&mut scorer, options.raw)?,
            Section::Ablations => paper::ablations(&mut scorer, options.raw)?,
            Section::Sweeps => paper::sweeps(&mut scorer, options.raw)?,
            Section::Variants => paper::variants(&mut scorer, options.raw)?,
            Section::Exact => exact::report(&workers, &in_millimetres()?, options, &folder)?,
        };
        println!("{text}");
        report += &(text + "\n");
        fs::write(folder.join("evaluation.md"), &report)?;
    }
    Ok(())
}

impl Evaluation {
    fn sample(&self, all: Vec<Targets>) -> Result<Vec<Targets>> {
        let count = all.len().min(self.targets);
        ensure!(count > 1, "there are too few test parts to evaluate on");
        Ok((0..count).map(|index| all[index * all.len() / count]).collect())
    }

    fn targets_in_millimetres(&self, corpus: &Corpus) -> Result<Vec<Targets>> {
        #[derive(Deserialize)]
        struct Row {
            area_mm2: Option<f64>,
            volume_mm3: Option<f64>,
        }
        let Some(file) = &self.targets_file else {
            let records = distinct(corpus.test.iter().filter(|record| record.source == Source::DeepCad));
            let figures = records.iter().map(|record| record.measures);
            return Ok(figures.map(|m| Targets { area_mm2: Some(m.area), volume_mm3: Some(m.volume) }).collect());
        };
        let targets =
            json_lines(file)?.into_iter().map(|Row { area_mm2, volume_mm3 }| Targets { area_mm2, volume_mm3 });
        Ok(targets.filter(|targets| !targets.is_empty()).collect())
    }
}

/// A flow on one thread for each core, which gets through many jobs sooner than one flow on all of them.
struct Workers(Vec<Flow>);

impl Workers {
    fn new(invocation: &Invocation) -> Result<Self> {
        let runtime = Runtime::new(&RuntimeOptions { device: invocation.device, threads: 1, library: None })?;
        let bundle = Bundle::open(&invocation.models)?;
        let flows = (0..rayon::current_num_threads()).map(|_| Flow::load(&runtime, &bundle));
        Ok(Self(flows.collect::<Result<_, _>>()?))
    }

    /// Runs `job` on each target, with a seed that counts up from `seed`.
    fn map<R: Send>(
        &self,
        targets: &[Targets],
        seed: u64,
        job: impl Fn(&Flow, &Targets, u64) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let run = |(index, targets): (usize, &Targets)| {
            job(&self.0[rayon::current_thread_index().unwrap_or(0)], targets, seed + index as u64)
        };
        targets.par_iter().with_max_len(1).enumerate().map(run).collect()
    }
}

fn percent(count: usize, total: usize) -> String {
    format!("{:.1}%", 100.0 * count as f64 / total as f64)
}
