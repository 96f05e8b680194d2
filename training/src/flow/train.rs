//! Trains the two networks, each on beliefs drawn afresh from the Bayesian flow of the examples.

use std::path::Path;

use anyhow::{Result, ensure};
use billet::Targets;
use billet::flow::condition::{slenderness, standardised};
use billet::flow::{Condition, tokens};
use tch::nn::VarStore;
use tch::{Device, Kind, Tensor};

use super::examples::{self, Example};
use super::networks::{CLASSES, FEATURES, Guidance, LENGTH, Skeleton};
use super::{Recipe, Training};
use crate::Invocation;
use crate::nn::{self, Figures, Ops, Progress, Task};

pub const SKELETON_FOLDER: &str = "skeleton";
pub const GUIDANCE_FOLDER: &str = "guidance";
/// Each example is shown under one of this many conditions, some of them repeats.
const CONDITIONS: usize = 8;

pub fn train_skeleton(invocation: &Invocation) -> Result<()> {
    let (recipe, folder) = (invocation.recipe()?, invocation.run_folder()?);
    fit_skeleton(&recipe, &examples::load(&folder)?, invocation.torch_device()?, &folder, invocation.resume)
}

pub fn train_guidance(invocation: &Invocation) -> Result<()> {
    let (recipe, folder) = (invocation.recipe()?, invocation.run_folder()?);
    fit_guidance(&recipe, &examples::load(&folder)?, invocation.torch_device()?, &folder, invocation.resume)
}

pub fn fit_skeleton(recipe: &Recipe, examples: &[Example], device: Device, folder: &Path, resume: bool) -> Result<()> {
    let (training, variables) = (&recipe.skeleton, seeded_store(&recipe.skeleton, device));
    let network = Skeleton::new(&variables.root(), training.size);
    let loss = |batch: &Batch| {
        let logits = network.forward(&batch.belief, &batch.time, &batch.condition);
        if training.squared_error {
            let error =
                (batch.tokens.one_hot(CLASSES) - logits.probabilities()).square().sum_dim_intlist(-1, false, None);
            return (error * &batch.time).mean(None) * (CLASSES as f64 * recipe.flow.final_accuracy);
        }
        logits.flatten(0, 1).cross_entropy_for_logits(&batch.tokens.flatten(0, 1))
    };
    let mut lessons = Lessons::new(recipe, training, examples, device, loss)?;
    nn::train(&variables, &mut lessons, &training.schedule, &folder.join(SKELETON_FOLDER), resume)
}

pub fn fit_guidance(recipe: &Recipe, examples: &[Example], device: Device, folder: &Path, resume: bool) -> Result<()> {
    let (training, variables) = (&recipe.guidance, seeded_store(&recipe.guidance, device));
    let network = Guidance::new(&variables.root(), training.size);
    // The Gaussian log-likelihood is greatest at the conditional mean and variance of the paper's Theorem 4.2.
    let loss = |batch: &Batch| {
        let [mean, log_variance] = network.forward(&batch.belief, &batch.time).pieces(1, [2, 2]);
        ((mean - &batch.figures).square() * (-&log_variance).exp() + log_variance).mean(None) / 2.0
    };
    let mut lessons = Lessons::new(recipe, training, examples, device, loss)?;
    nn::train(&variables, &mut lessons, &training.schedule, &folder.join(GUIDANCE_FOLDER), resume)
}

fn seeded_store(training: &Training, device: Device) -> VarStore {
    tch::manual_seed(training.schedule.seed as i64);
    VarStore::new(device)
}

fn conditions(example: &Example, index: usize) -> [Condition; CONDITIONS] {
    let targets = example.targets();
    let both = Condition::Figures(targets);
    let alone =
        [Targets { area_mm2: None, ..targets }, Targets { volume_mm3: None, ..targets }].map(Condition::Figures);
    if !example.upright {
        return [both, both, both, both, both, both, alone[0], alone[1]];
    }
    let shape = Condition::Proportions(Some(slenderness(example.area, example.volume)));
    [shape, shape, shape, shape, Condition::Proportions(None), both, both, alone[index % 2]]
}

struct Batch {
    tokens: Tensor,
    belief: Tensor,
    time: Tensor,
    condition: Tensor,
    /// The standardised area and volume.
    figures: Tensor,
}

/// The examples, on the device. The last `held_out` of them are kept for validation.
struct Lessons<'a, L> {
    tokens: Tensor,
    conditions: Tensor,
    figures: Tensor,
    held_out: i64,
    final_accuracy: f64,
    training: &'a Training,
    loss: L,
}

impl<'a, L> Lessons<'a, L> {
    fn new(recipe: &Recipe, training: &'a Training, examples: &[Example], device: Device, loss: L) -> Result<Self> {
        ensure!(examples.len() > 1, "there are too few examples to train on");
        let features = examples.iter().enumerate().flat_map(|(index, example)| conditions(example, index));
        let features: Vec<f32> = features.flat_map(|condition| condition.features()).collect();
        let figures = examples.iter().flat_map(|example| standardised(&example.targets()));
        let figures: Vec<f32> = figures.flatten().map(|figure| figure as f32).collect();
        Ok(Self {
            tokens: examples::token_matrix(examples).to_device(device),
            conditions: Tensor::from_slice(&features).view([-1, FEATURES]).to_device(device),
            figures: Tensor::from_slice(&figures).view([-1, 2]).to_device(device),
            held_out: (examples.len() as i64 / 200).clamp(1, 4096),
            final_accuracy: recipe.flow.final_accuracy,
            training,
            loss,
        })
    }

    /// A batch from the examples numbered `first` to `end`.
    fn batch(&self, first: i64, end: i64) -> Batch {
        let (count, device, each) = (self.training.batch, self.tokens.device(), CONDITIONS as i64);
        let picks = Tensor::randint_low(first * each, end * each, [count], (Kind::Int64, device));
        let rows = picks.floor_divide_scalar(each);
        let tokens = self.tokens.index_select(0, &rows).to_kind(Kind::Int64);
        let time = Tensor::rand([count, 1], (Kind::Float, device));
        let signal = (time.square() * (self.final_accuracy * CLASSES as f64)).unsqueeze(-1);
        let mut evidence = Tensor::randn([count, LENGTH, CLASSES], (Kind::Float, device));
        evidence *= signal.sqrt();
        let _ =
            evidence.scatter_add_(2, &self.corrupted(&tokens).unsqueeze(-1), &signal.expand([-1, LENGTH, 1], false));
        let (condition, figures) = (self.conditions.index_select(0, &picks), self.figures.index_select(0, &rows));
        Batch { tokens, belief: evidence.probabilities(), time, condition, figures }
    }

    /// Most wrong tokens are numbers that are a little off; the rest come from another sequence.
    fn corrupted(&self, tokens: &Tensor) -> Tensor {
        let options = (Kind::Float, tokens.device());
        let largest = tokens::VALUES as i64 - 1;
        let slip = (Tensor::randn(tokens.size(), options) * 4.0).round().to_kind(Kind::Int64);
        let nudged = (tokens + slip).clamp(0, largest).where_self(&tokens.le(largest), tokens);
        let ticket = Tensor::rand(tokens.size(), options);
        let wrong = tokens.roll(1, 0).where_self(&ticket.lt(self.training.corruption / 3.0), &nudged);
        wrong.where_self(&ticket.lt(self.training.corruption), tokens)
    }
}

impl<L: Fn(&Batch) -> Tensor> Task for Lessons<'_, L> {
    fn loss(&mut self, _: Progress) -> Result<Tensor> {
        Ok((self.loss)(&self.batch(0, self.tokens.size()[0] - self.held_out)))
    }

    fn validate(&mut self) -> Result<Figures> {
        const BATCHES: usize = 8;
        let end = self.tokens.size()[0];
        let total: f64 =
            (0..BATCHES).map(|_| (self.loss)(&self.batch(end - self.held_out, end)).double_value(&[])).sum();
        Ok(vec![("held_out".into(), total / BATCHES as f64)])
    }
}
