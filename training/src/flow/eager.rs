//! TGBFN's Algorithm 4 as a plain loop over libtorch's eager tensors: the baseline for the sampler's speed, and an
//! oracle for its results.

use billet::Targets;
use billet::flow::condition::standardised;
use billet::flow::tokens::Tokens;
use billet::flow::{Condition, Sampler};
use tch::Tensor;
use tch::kind::FLOAT_CPU;

use super::networks::{CLASSES, Guidance, LENGTH, Skeleton};
use crate::nn::Ops;

pub struct Eager {
    pub skeleton: Skeleton,
    pub guidance: Guidance,
    pub final_accuracy: f64,
}

impl Eager {
    /// One draw, from libtorch's own generator. It follows none of the sampler's variants.
    pub fn draw(&self, condition: Condition, sampler: &Sampler) -> Tokens {
        let _guard = tch::no_grad_guard();
        let features = Tensor::from_slice(&condition.features()).unsqueeze(0);
        let time = |step: usize| Tensor::full([1, 1], step as f64 / sampler.steps as f64, FLOAT_CPU);
        let mut belief = Tensor::full([1, LENGTH, CLASSES], 1.0 / CLASSES as f64, FLOAT_CPU);
        for step in 1..=sampler.steps {
            let probabilities = self.skeleton.forward(&belief, &time(step - 1), &features).probabilities().get(0);
            let accuracy = self.final_accuracy * (2 * step - 1) as f64 / sampler.steps.pow(2) as f64;
            let (mut candidates, mut log_weights) = (Vec::new(), Vec::new());
            for _ in 0..sampler.candidates {
                let drawn = probabilities.multinomial(sampler.calibration as i64, true);
                let mean = drawn.one_hot(CLASSES).float().mean_dim(1, false, None);
                let noise = mean.randn_like() * (accuracy * CLASSES as f64).sqrt();
                let sample = (mean * CLASSES as f64 - 1.0) * accuracy + noise;
                let candidate = (belief.log() + sample).probabilities();
                log_weights.push(match condition {
                    Condition::Figures(targets) if sampler.is_guided() => {
                        sampler.guidance * self.log_density(&candidate, &time(step), &targets)
                    }
                    _ => 0.0,
                });
                candidates.push(candidate);
            }
            let weights = Tensor::from_slice(&log_weights).probabilities().view([-1, 1, 1]);
            belief = (Tensor::cat(&candidates, 0) * weights).sum_dim_intlist(0, true, None);
        }
        let tokens = self.skeleton.forward(&belief, &time(sampler.steps), &features).argmax(-1, false);
        std::array::from_fn(|position| tokens.int64_value(&[0, position as i64]) as u16)
    }

    fn log_density(&self, belief: &Tensor, time: &Tensor, targets: &Targets) -> f64 {
        let estimates = self.guidance.forward(belief, time);
        let of_figure = |(wanted, index): (Option<f64>, i64)| {
            let [mean, log_variance] = [index, index + 2].map(|column| estimates.double_value(&[0, column]));
            Some(-((wanted? - mean).powi(2) / log_variance.exp() + log_variance) / 2.0)
        };
        standardised(targets).into_iter().zip(0..).filter_map(of_figure).sum()
    }
}
