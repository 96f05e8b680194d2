//! Trains the two networks, each on beliefs drawn afresh from the Bayesian flow of the examples.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use billet::Targets;
use billet::flow::condition::{slenderness, standardised};
use billet::flow::{Condition, tokens};
use serde::Deserialize;
use tch::nn::VarStore;
use tch::{Device, Kind, Tensor};

use super::examples::{self, Example};
use super::networks::{CLASSES, FEATURES, Guidance, LEAST_BELIEF, LENGTH, SOLVER, Skeleton};
use super::solver::{self, Solver};
use super::{Recipe, Training};
use crate::Invocation;
use crate::nn::{self, Figures, Ops, Progress, Schedule, Task};

pub const SKELETON_FOLDER: &str = "skeleton";
pub const GUIDANCE_FOLDER: &str = "guidance";
/// Each example is shown under one of this many conditions, some of them repeats.
const CONDITIONS: usize = 8;
/// The steps that the discrete-time loss divides time into.
const LOSS_STEPS: f64 = 60.0;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    #[default]
    CrossEntropy,
    /// The published code's continuous-time loss.
    SquaredError,
    /// The paper's Equation 6: the divergence between sender and receiver over one step.
    DiscreteTime,
}

impl Loss {
    /// For each position of each sequence.
    fn of(self, logits: &Tensor, batch: &Batch, final_accuracy: f64) -> Tensor {
        let final_signal = CLASSES as f64 * final_accuracy;
        let (truth, tokens) = (|| batch.tokens.one_hot(CLASSES), batch.tokens.unsqueeze(-1));
        match self {
            Self::CrossEntropy => -logits.log_probabilities().gather(2, &tokens, false).squeeze_dim(-1),
            Self::SquaredError => {
                let error = (truth() - logits.probabilities()).square().sum_dim_intlist(-1, false, None);
                error * &batch.time * final_signal
            }
            Self::DiscreteTime => {
                let signal = ((&batch.time * 2.0 + 1.0 / LOSS_STEPS) * (final_signal / LOSS_STEPS)).unsqueeze(-1);
                let sample = truth() * &signal + batch.belief.randn_like() * signal.sqrt();
                // Up to a constant, the sample's log-density under a token is its entry for that token.
                let sent = sample.gather(2, &tokens, false);
                (sent - (logits.log_probabilities() + sample).logsumexp(-1, true)).squeeze_dim(-1) * LOSS_STEPS
            }
        }
    }
}

pub fn train_skeleton(invocation: &Invocation) -> Result<()> {
    let (recipe, folder) = (invocation.recipe()?, invocation.run_folder()?);
    fit_skeleton(&recipe, &examples::load(&folder)?, invocation.torch_device()?, &folder, invocation.resume)
}

pub fn train_guidance(invocation: &Invocation) -> Result<()> {
    let (recipe, folder) = (invocation.recipe()?, invocation.run_folder()?);
    fit_guidance(&recipe, &examples::load(&folder)?, invocation.torch_device()?, &folder, invocation.resume)
}

pub fn fit_skeleton(recipe: &Recipe, examples: &[Example], device: Device, folder: &Path, resume: bool) -> Result<()> {
    let (training, mut variables) = (&recipe.skeleton, seeded_store(&recipe.skeleton, device));
    let network = Skeleton::new(&variables.root(), training.size);
    load_start(training, &mut variables)?;
    if let Some(schedule) = training.solver.as_ref().filter(|_| !resume) {
        fit_solver(recipe, schedule, examples, device, &folder.join(SOLVER))?;
        variables.load_partial(folder.join(SOLVER).join(nn::WEIGHTS_FILE))?;
    }
    let loss = |batch: &Batch| {
        let logits = network.forward(&batch.belief, &batch.time, &batch.condition);
        let weights = sizes_and_depths(&batch.tokens) * training.emphasis + 1.0;
        (training.loss.of(&logits, batch, recipe.flow.final_accuracy) * weights).mean(None)
    };
    let mut lessons = Lessons::new(recipe, training, examples, device, loss)?;
    nn::train(&variables, &mut lessons, &training.schedule, &folder.join(SKELETON_FOLDER), resume)
}

fn fit_solver(recipe: &Recipe, schedule: &Schedule, examples: &[Example], device: Device, folder: &Path) -> Result<()> {
    let variables = VarStore::new(device);
    let solver = Solver::new(variables.root() / SOLVER);
    let loss = |batch: &Batch| {
        let places = sizes_and_depths(&batch.tokens).flatten(0, 1).nonzero().squeeze_dim(1);
        let at_places = |all: &Tensor| all.flatten(0, 1).index_select(0, &places);
        let penalty = solver.penalty(&at_places(&solver.bells(&batch.belief, &batch.condition)));
        ((at_places(&batch.belief) + LEAST_BELIEF).log() - penalty).cross_entropy_for_logits(&at_places(&batch.tokens))
    };
    let mut lessons = Lessons::new(recipe, &recipe.skeleton, examples, device, loss)?;
    nn::train(&variables, &mut lessons, schedule, folder, false)
}

pub fn fit_guidance(recipe: &Recipe, examples: &[Example], device: Device, folder: &Path, resume: bool) -> Result<()> {
    let (training, mut variables) = (&recipe.guidance, seeded_store(&recipe.guidance, device));
    let network = Guidance::new(&variables.root(), training.size);
    load_start(training, &mut variables)?;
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

fn load_start(training: &Training, variables: &mut VarStore) -> Result<()> {
    let Some(path) = &training.start_from else { return Ok(()) };
    variables.load_partial(path).with_context(|| format!("cannot start from {}", path.display()))?;
    Ok(())
}

fn conditions(example: &Example) -> [Condition; CONDITIONS] {
    let targets = example.targets();
    let both = Condition::Figures(targets);
    let alone =
        [Targets { area_mm2: None, ..targets }, Targets { volume_mm3: None, ..targets }].map(Condition::Figures);
    if !example.upright {
        return [both, both, both, both, both, both, alone[0], alone[1]];
    }
    let shape = Condition::Proportions(Some(slenderness(example.area, example.volume)));
    [shape, shape, shape, shape, shape, shape, shape, Condition::Proportions(None)]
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
        let features: Vec<f32> = examples.iter().flat_map(conditions).flat_map(|given| given.features()).collect();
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
        let time = Tensor::rand([count, 1], (Kind::Float, device)).pow_tensor_scalar(1.0 - self.training.lateness);
        let mut signal = time.square().expand([-1, LENGTH], false) * (self.final_accuracy * CLASSES as f64);
        if self.training.laggards {
            signal *= lags(&tokens);
        }
        let signal = signal.unsqueeze(-1);
        let mut evidence = Tensor::randn([count, LENGTH, CLASSES], (Kind::Float, device));
        evidence *= signal.sqrt();
        let _ = evidence.scatter_add_(2, &self.corrupted(&tokens).unsqueeze(-1), &signal);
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

/// Marks the size, and the depth, of each extrusion. They are two tokens in twenty, but they fix the area and volume.
fn size_and_depth(tokens: &Tensor) -> [Tensor; 2] {
    solver::OFFSETS.map(|offset| tokens.eq(tokens::EXTRUDE as i64).roll(offset, 1).float())
}

fn sizes_and_depths(tokens: &Tensor) -> Tensor {
    size_and_depth(tokens).into_iter().sum()
}

/// The factor on each token's evidence that makes beliefs like a sampler's. There, what is easy to guess soon settles
/// for good, and sizes and depths must be worked out last, from the condition and everything else.
fn lags(tokens: &Tensor) -> Tensor {
    let random = |shape: &[i64]| Tensor::rand(shape, (Kind::Float, tokens.device()));
    let ([is_size, is_depth], each) = (size_and_depth(tokens), [tokens.size()[0], 1]);
    let chance = random(&each).square() * 0.15 + &is_size * 0.85 + &is_depth * 0.5;
    let behind = random(&tokens.size()).pow(&((is_size + is_depth) * 14.0 + 2.0));
    let ahead = random(&each).lt(0.6).float() * 3.0 + 1.0;
    behind.where_self(&random(&tokens.size()).lt_tensor(&chance), &ahead)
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
