//! `train language`: instruction tuning, on all sources together.

use std::path::Path;
use std::thread::Scope;

use anyhow::Result;
use rayon::prelude::*;
use tch::nn::VarStore;
use tch::{Device, Kind, Tensor};

use super::batch::Batch;
use super::feed::Feed;
use super::lora::Adapted;
use super::model::Model;
use super::recipe::Recipe;
use super::source::{Ingredient, Mixture, Split, stream};
use super::{PREPARED_FILE, TUNED_FILE, import, prepare, sources};
use crate::Invocation;
use crate::nn::{self, Figures, Ops, Progress, Task};

/// Held-out examples are the same in every run, so that runs compare.
const HELD_OUT_SEED: u64 = u64::MAX;

pub fn train(invocation: &Invocation) -> Result<()> {
    let recipe: Recipe = invocation.recipe()?;
    let (folder, device) = (invocation.run_folder()?, invocation.torch_device()?);
    let model = match &recipe.start_from {
        Some(bundle) if bundle.is_dir() => import::read(bundle, prepare::codebook(invocation)?)?,
        Some(tuned) => Model::load(tuned)?,
        None => Model::load(&folder.join(PREPARED_FILE))?,
    };
    let mixture = sources::open(&recipe.sources, invocation)?;
    tune(model, &mixture, &recipe, device, &folder, invocation.resume)?.save(&folder.join(TUNED_FILE))
}

pub(super) fn tune(
    model: Model,
    mixture: &Mixture,
    recipe: &Recipe,
    device: Device,
    folder: &Path,
    resume: bool,
) -> Result<Model> {
    let (encoder, seed) = (model.encoder()?, recipe.schedule.seed);
    let held_out_of = |ingredient: &Ingredient| -> Result<(String, Vec<Batch>)> {
        let draw =
            |n| Batch::draw(|_| ingredient, &encoder, &recipe.batch, Split::HeldOut, &mut stream(HELD_OUT_SEED, n));
        Ok((ingredient.name.clone(), (0..recipe.batch.held_out).into_par_iter().map(draw).collect::<Result<_>>()?))
    };
    let held_out = mixture.0.par_iter().map(held_out_of).collect::<Result<_>>()?;
    let make =
        |n| Batch::draw(|rng| mixture.choose(rng), &encoder, &recipe.batch, Split::Training, &mut stream(seed, n));

    tch::manual_seed(seed as i64);
    let variables = VarStore::new(device);
    let adapted = Adapted::new(variables.root(), &model, &recipe.lora);
    std::thread::scope(|scope: &Scope| {
        let start_feed = |first| Feed::start(scope, &make, first, recipe.batch.repeat_when_starved, device);
        let mut task = Tuning { adapted: &adapted, start_feed, feed: None, held_out, device };
        nn::train(&variables, &mut task, &recipe.schedule, folder, resume)
    })?;
    Ok(Model { llama: tch::no_grad(|| adapted.merged()), ..model })
}

struct Tuning<'a, F> {
    adapted: &'a Adapted,
    /// The feed starts with the first step, as only then is it known where a resumed run stands.
    start_feed: F,
    feed: Option<Feed>,
    held_out: Vec<(String, Vec<Batch>)>,
    device: Device,
}

impl<F: Fn(u64) -> Feed> Task for Tuning<'_, F> {
    fn loss(&mut self, progress: Progress) -> Result<Tensor> {
        let batch = self.feed.get_or_insert_with(|| (self.start_feed)(progress.step)).next()?;
        let (logits, _) = self.adapted.merged().forward(&batch.inputs(), &[]);
        Ok(batch.losses(&logits).dot(&batch.weights) / batch.weights.sum(Kind::Float))
    }

    fn validate(&mut self) -> Result<Figures> {
        let llama = self.adapted.merged();
        let mut figures = self.feed.as_mut().map(Feed::figures).unwrap_or_default();
        for (name, batches) in self.held_out.iter().filter(|(_, batches)| !batches.is_empty()) {
            let measure = |batch: &Batch| {
                let batch = batch.to(self.device);
                let (logits, _) = llama.forward(&batch.inputs(), &[]);
                let real = batch.weights.gt(0.0).float();
                Tensor::stack(&[batch.losses(&logits).dot(&real), real.sum(Kind::Float), batch.exact(&logits)], 0)
            };
            let totals: Tensor = batches.iter().map(measure).sum();
            let [loss, tokens, exact] = [0, 1, 2].map(|index| totals.double_value(&[index]));
            let examples: usize = batches.iter().map(|batch| batch.examples).sum();
            figures
                .extend([(format!("{name} loss"), loss / tokens), (format!("{name} exact"), exact / examples as f64)]);
        }
        Ok(figures)
    }
}
