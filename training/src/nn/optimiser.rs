//! AdamW on one flat buffer, so that a step is a dozen kernels however many layers there are, with Muon as an option.

use tch::nn::VarStore;
use tch::{Kind, Tensor};

use super::device::with_mixed_precision;
use super::{Ops, Schedule};

pub struct Optimiser {
    /// Views into `weights`.
    parameters: Vec<Tensor>,
    weights: Tensor,
    /// Where in `weights` each matrix that takes orthogonal steps starts, and its shape.
    orthogonal: Vec<(i64, Vec<i64>)>,
    /// One where weight decay applies.
    decays: Tensor,
    mean: Tensor,
    mean_square: Tensor,
    average: Option<Tensor>,
    schedule: Schedule,
}

impl Optimiser {
    pub fn new(variables: &VarStore, schedule: &Schedule) -> Self {
        let _guard = tch::no_grad_guard();
        let mut parameters = variables.trainable_variables();
        let weights = flatten(parameters.iter().map(Tensor::detach));
        let decays = flatten(parameters.iter().map(|p| p.full_like(f64::from(p.dim() > 1))));
        let named = variables.variables();
        let (mut start, mut orthogonal) = (0, Vec::new());
        for parameter in &mut parameters {
            let is_it = |(name, other): (&String, &Tensor)| other.is_set_to(parameter) && is_hidden_matrix(name, other);
            if schedule.orthogonal && named.iter().any(is_it) {
                orthogonal.push((start, parameter.size()));
            }
            parameter.set_data(&weights.narrow(0, start, parameter.numel() as i64).view_as(parameter));
            start += padded_length(parameter);
        }
        let (mean, mean_square) = (weights.zeros_like(), weights.zeros_like());
        let average = schedule.average.map(|_| weights.copy());
        Self { parameters, weights, orthogonal, decays, mean, mean_square, average, schedule: schedule.clone() }
    }

    /// Takes step number `step`, counted from 0, without waiting for the device.
    pub fn step(&mut self, loss: &Tensor, step: u64, rate: f64) {
        let gradients = Tensor::run_backward(&[loss], &self.parameters, false, false);
        let _guard = tch::no_grad_guard();
        let or_zeros = |(gradient, p): (Tensor, &Tensor)| if gradient.defined() { gradient } else { p.zeros_like() };
        let mut gradient = flatten(gradients.into_iter().zip(&self.parameters).map(or_zeros));
        gradient *= (gradient.norm().reciprocal() * self.schedule.clip).clamp_max(1.0);
        // One overflowing batch then costs a step, not the run.
        let _ = gradient.nan_to_num_(0.0, 0.0, 0.0);

        let ([beta1, beta2], count) = (self.schedule.betas, (step + 1) as f64);
        let _ = self.mean.lerp_(&gradient, 1.0 - beta1);
        let _ = self.mean_square.lerp_(&gradient.square_(), 1.0 - beta2);
        let correction = (1.0 - beta2.powf(count)).sqrt();
        let mut spread = self.mean_square.sqrt();
        spread += 1e-8 * correction;
        spread *= (1.0 - beta1.powf(count)) / correction;
        let mut direction = &self.mean / spread;
        for (start, shape) in &self.orthogonal {
            let mut matrices = direction.narrow(0, *start, shape.iter().product()).view(shape.as_slice());
            matrices.copy_(&with_mixed_precision(matrices.device(), || orthogonalised(&matrices)));
        }
        self.weights *= &self.decays * (-rate * self.schedule.weight_decay) + 1.0;
        direction *= rate;
        self.weights -= direction;
        if let (Some(average), Some(decay)) = (&mut self.average, self.schedule.average) {
            let _ = average.lerp_(&self.weights, (1.0 - decay).max(9.0 / (count + 9.0)));
        }
    }

    /// Exchanges the weights with their average, if one is kept.
    pub fn swap_average(&mut self) {
        if let Some(average) = &mut self.average {
            let latest = self.weights.copy();
            self.weights.copy_(average);
            *average = latest;
        }
    }

    /// Handles on what a checkpoint must hold besides the variables.
    pub fn state(&self) -> Vec<(String, Tensor)> {
        let all =
            [("mean", Some(&self.mean)), ("mean_square", Some(&self.mean_square)), ("average", self.average.as_ref())];
        all.into_iter()
            .filter_map(|(name, tensor)| Some((format!("optimiser.{name}"), tensor?.shallow_clone())))
            .collect()
    }
}

/// Tables of embeddings, narrow heads and the flow's small solver learn better by plain AdamW.
fn is_hidden_matrix(name: &str, tensor: &Tensor) -> bool {
    let is_wide = tensor.size().iter().rev().take(2).filter(|size| **size >= 16).count() == 2;
    is_wide && !name.starts_with("solver") && matches!(name.rsplit('.').next(), Some("weight" | "up" | "down"))
}

/// Muon's step (Jordan et al., 2024): the matrices with all singular values made nearly equal, by a Newton-Schulz
/// iteration. Entries end as large as AdamW's typically are, so that one learning rate serves both.
pub(super) fn orthogonalised(matrices: &Tensor) -> Tensor {
    const POLYNOMIAL: [f64; 3] = [3.4445, -4.775, 2.0315];
    const TYPICAL_ENTRY: f64 = 0.2;
    let shape = matrices.size();
    let (rows, columns) = (shape[shape.len() - 2], shape[shape.len() - 1]);
    if rows > columns {
        return orthogonalised(&matrices.mt()).mt();
    }
    let mut x = matrices.reshape([-1, rows, columns]);
    x = (&x / (x.square().sum_dim_intlist(&[1, 2][..], true, None).sqrt() + 1e-12)).lowered();
    for _ in 0..5 {
        let gram = x.bmm(&x.mt());
        x = x.baddbmm(&gram.baddbmm(&gram, &gram, POLYNOMIAL[1], POLYNOMIAL[2]), &x, POLYNOMIAL[0], 1.0);
    }
    x.float().view(shape.as_slice()) * (TYPICAL_ENTRY * (columns as f64).sqrt())
}

/// Fast GPU kernels need each tensor to start on a 16-byte boundary.
fn padded_length(tensor: &Tensor) -> i64 {
    tensor.numel().next_multiple_of(4) as i64
}

fn flatten(tensors: impl Iterator<Item = Tensor>) -> Tensor {
    let pad = |tensor: Tensor| match padded_length(&tensor) - tensor.numel() as i64 {
        0 => tensor.reshape([-1]),
        missing => tensor.reshape([-1]).constant_pad_nd([0, missing]),
    };
    Tensor::cat(&tensors.map(pad).collect::<Vec<_>>(), 0).to_kind(Kind::Float)
}
