//! The training loop.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tch::nn::VarStore;
use tch::{Kind, Tensor};

use super::bundle::replace;
use super::curves::Curves;
use super::device::with_mixed_precision;
use super::optimiser::Optimiser;
use super::{Progress, Schedule};

/// The result of a run, in its folder, for [`VarStore::load`].
pub const WEIGHTS_FILE: &str = "weights.safetensors";
const CHECKPOINT_FILE: &str = "checkpoint.safetensors";

/// Named measurements, for the log and the curves.
pub type Figures = Vec<(String, f64)>;

/// A network with its data.
pub trait Task {
    /// The loss on the next batch. Reading a value back from the device here stalls a GPU.
    fn loss(&mut self, progress: Progress) -> Result<Tensor>;

    /// Measures the network on held-out data. It runs without gradients, on the averaged weights if those are kept.
    fn validate(&mut self) -> Result<Figures> {
        Ok(Figures::new())
    }
}

impl<F: FnMut(Progress) -> Result<Tensor>> Task for F {
    fn loss(&mut self, progress: Progress) -> Result<Tensor> {
        self(progress)
    }
}

/// Trains `variables`, and keeps weights, a checkpoint and curves in `folder`. With `resume`, it carries on from the
/// checkpoint there.
pub fn train(
    variables: &VarStore,
    task: &mut impl Task,
    schedule: &Schedule,
    folder: &Path,
    resume: bool,
) -> Result<()> {
    ensure!(schedule.steps.is_some() || schedule.seconds.is_some(), "the recipe gives neither `steps` nor `seconds`");
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let device = variables.device();
    let mut optimiser = Optimiser::new(variables, schedule);
    let checkpoint = folder.join(CHECKPOINT_FILE);
    let (step, seconds_before) = if resume { restore(&checkpoint, variables, &optimiser)? } else { (0, 0.0) };
    let mut curves = Curves::open(folder, step)?;
    let count: usize = variables.trainable_variables().iter().map(Tensor::numel).sum();
    log::info!("training {:.2} M parameters on {device:?}, from step {step}", count as f64 / 1e6);

    let start = Instant::now();
    let seconds = || seconds_before + start.elapsed().as_secs_f64();
    let reports_due = |progress: Progress| (progress.fraction * f64::from(schedule.reports.max(1))) as u32;
    let mut progress = schedule.progress(step, seconds());
    while progress.fraction < 1.0 {
        // Seeding at each checkpoint lets a resumed run draw what an unbroken one would.
        tch::manual_seed((schedule.seed << 32).wrapping_add(progress.step) as i64);
        let first = progress;
        let mut total = Tensor::zeros([], (Kind::Float, device));
        while reports_due(progress) == reports_due(first) {
            let loss = with_mixed_precision(device, || task.loss(progress))?;
            optimiser.step(&loss, progress.step, schedule.rate(progress));
            total += loss.detach();
            progress = schedule.progress(progress.step + 1, seconds());
        }
        let mut figures = vec![("loss".to_owned(), total.double_value(&[]) / (progress.step - first.step) as f64)];
        optimiser.swap_average();
        figures.extend(tch::no_grad(|| with_mixed_precision(device, || task.validate()))?);
        replace(&folder.join(WEIGHTS_FILE), |draft| Ok(variables.save(draft)?))?;
        optimiser.swap_average();

        let shown: Vec<String> = figures.iter().map(|(name, value)| format!("{name} {value:.4}")).collect();
        log::info!(
            "{:3.0}% step {} {:.0} s: {}",
            100.0 * progress.fraction,
            progress.step,
            seconds(),
            shown.join(", ")
        );
        curves.add(progress.step, seconds(), figures)?;
        let mut state = state(variables, &optimiser);
        state.push(("clock".into(), Tensor::from_slice(&[progress.step as f64, seconds()])));
        replace(&checkpoint, |draft| Ok(Tensor::write_safetensors(&state, draft)?))?;
    }
    optimiser.swap_average();
    Ok(())
}

fn state(variables: &VarStore, optimiser: &Optimiser) -> Vec<(String, Tensor)> {
    variables.variables().into_iter().chain(optimiser.state()).collect()
}

/// Returns the steps taken and the seconds spent.
fn restore(checkpoint: &Path, variables: &VarStore, optimiser: &Optimiser) -> Result<(u64, f64)> {
    let saved =
        Tensor::read_safetensors(checkpoint).with_context(|| format!("cannot resume from {}", checkpoint.display()))?;
    let saved: HashMap<String, Tensor> = saved.into_iter().collect();
    for (name, mut tensor) in state(variables, optimiser) {
        let value = saved.get(&name).filter(|value| value.size() == tensor.size());
        let value = value.with_context(|| format!("the checkpoint's `{name}` does not fit this recipe"))?;
        tch::no_grad(|| tensor.copy_(value));
    }
    let clock = saved.get("clock").context("the checkpoint has no step count")?;
    Ok((clock.double_value(&[0]) as u64, clock.double_value(&[1])))
}
