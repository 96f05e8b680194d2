//! AdamW on one flat buffer, so that a step is a dozen kernels however many layers there are.

use tch::nn::VarStore;
use tch::{Kind, Tensor};

use super::Schedule;

pub struct Optimiser {
    /// Views into `weights`.
    parameters: Vec<Tensor>,
    weights: Tensor,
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
        let mut start = 0;
        for parameter in &mut parameters {
            parameter.set_data(&weights.narrow(0, start, parameter.numel() as i64).view_as(parameter));
            start += padded_length(parameter);
        }
        let (mean, mean_square) = (weights.zeros_like(), weights.zeros_like());
        let average = schedule.average.map(|_| weights.copy());
        Self { parameters, weights, decays, mean, mean_square, average, schedule: schedule.clone() }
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
        spread *= -(1.0 - beta1.powf(count)) / (rate * correction);
        self.weights *= &self.decays * (-rate * self.schedule.weight_decay) + 1.0;
        let _ = self.weights.addcdiv_(&self.mean, &spread);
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
