//! TGBFN's sampling loop. The belief stays where the graphs run; the host only draws random indices.

use rand::{Rng, RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::condition::{standardised, unstandardised};
use super::tokens::{CLASSES, LENGTH, Tokens};
use super::{Condition, Flow, Sampler};
use crate::runtime::{Output, Value};
use crate::{Control, Error, Result};

/// Vectors of Gaussian noise in the table. The update adds two of them, so it has half a million to choose from.
const NOISE_ROWS: usize = 1024;
/// Sequences in one run of a graph: few enough that a cancel is heard soon and the work stays in cache.
const MOST_IN_BATCH: usize = 8;

/// Noise whose columns have a mean of exactly 0 and a variance of exactly ½, so that no token is favoured.
pub(super) fn noise_table() -> Result<Value> {
    let mut generator = Generator::seed_from_u64(0);
    let mut table: Vec<f32> = (0..NOISE_ROWS / 2 * CLASSES).map(|_| generator.sample(StandardNormal)).collect();
    for column in 0..CLASSES {
        let sum_of_squares: f32 = table[column..].iter().step_by(CLASSES).map(|value| value * value).sum();
        let factor = (NOISE_ROWS as f32 / 4.0 / sum_of_squares).sqrt();
        table[column..].iter_mut().step_by(CLASSES).for_each(|value| *value *= factor);
    }
    let opposite: Vec<_> = table.iter().map(|value| -value).collect();
    Value::floats(&[NOISE_ROWS, CLASSES], [table, opposite].concat())
}

impl Flow {
    /// One token sequence for each condition. Each depends only on `seed`, its place in the list and its condition.
    pub fn draw(
        &self,
        conditions: &[Condition],
        seed: u64,
        sampler: &Sampler,
        control: Control,
    ) -> Result<Vec<Tokens>> {
        sampler.check()?;
        let mut seeds = Generator::seed_from_u64(seed);
        let mut drawn = Vec::new();
        let total = conditions.len() as f64;
        for conditions in conditions.chunks(MOST_IN_BATCH) {
            let generators = conditions.iter().map(|_| Generator::seed_from_u64(seeds.next_u64())).collect();
            let control = control.stage(drawn.len() as f64 / total, (drawn.len() + conditions.len()) as f64 / total);
            drawn.extend(Batch { flow: self, sampler, conditions, generators }.run(control)?);
        }
        Ok(drawn)
    }
}

struct Batch<'a> {
    flow: &'a Flow,
    sampler: &'a Sampler,
    conditions: &'a [Condition],
    generators: Vec<Generator>,
}

/// The belief, on the device, and the skeleton network's probabilities for it, on the host.
struct State {
    belief: Value,
    probabilities: Value,
}

impl Batch<'_> {
    fn run(mut self, control: Control) -> Result<Vec<Tokens>> {
        let (count, steps) = (self.conditions.len(), self.sampler.steps);
        let features = self.conditions.iter().flat_map(Condition::features).collect();
        let features = Value::floats(&[count, Condition::FEATURES], features)?;
        let uniform =
            Value::floats(&[count, 1, LENGTH, CLASSES], vec![1.0 / CLASSES as f32; count * LENGTH * CLASSES])?;
        let mut state = self.predict(&uniform, vec![1.0; count], &features, 0.0)?;
        for step in 1..=steps {
            control.reached((step - 1) as f64 / steps as f64)?;
            let time = step as f32 / steps as f32;
            let accuracy = self.flow.settings.final_accuracy * (2 * step - 1) as f64 / (steps * steps) as f64;
            let candidates = self.propose(&state, accuracy)?;
            state = self.predict(&candidates, self.weights(&candidates, time)?, &features, time)?;
        }
        let sequences = rows(&state.probabilities, count)?.chunks(LENGTH).zip(&mut self.generators);
        let finish = |(rows, generator): (&[[f32; CLASSES]], &mut Generator)| {
            std::array::from_fn(|position| match self.sampler.variants.draw_final_tokens {
                true => Cumulative::new(&rows[position]).draw(generator) as u16,
                false => {
                    (0..CLASSES).max_by(|a, b| rows[position][*a].total_cmp(&rows[position][*b])).unwrap_or(0) as u16
                }
            })
        };
        Ok(sequences.map(finish).collect())
    }

    /// Averages the candidates into one belief, and runs the skeleton network on it.
    fn predict(&self, candidates: &Value, weights: Vec<f32>, features: &Value, time: f32) -> Result<State> {
        let count = self.conditions.len();
        let weights = Value::floats(&[count, 1, weights.len() / count], weights)?;
        let time = Value::floats(&[count, 1], vec![time; count])?;
        let inputs = [("candidates", candidates), ("weights", &weights), ("condition", features), ("time", &time)];
        let mut outputs =
            self.flow.skeleton.run(&inputs, &[Output::Device("belief"), Output::Host("probabilities")])?;
        Ok(State { probabilities: outputs.remove(1), belief: outputs.remove(0) })
    }

    /// The m Bayesian updates of each belief, each from its own tokens and noise.
    fn propose(&mut self, state: &State, accuracy: f64) -> Result<Value> {
        let Sampler { candidates, calibration, variants, .. } = *self.sampler;
        let count = self.conditions.len();
        let sent = if variants.round_mean_token { 1 } else { calibration };
        let mut tokens = vec![0; count * candidates * LENGTH * sent];
        for (index, row) in rows(&state.probabilities, count)?.iter().enumerate() {
            let (sequence, position) = (index / LENGTH, index % LENGTH);
            let cumulative = Cumulative::new(row);
            let mut draw = || cumulative.draw(&mut self.generators[sequence]);
            for candidate in 0..candidates {
                let slots = &mut tokens[((sequence * candidates + candidate) * LENGTH + position) * sent..][..sent];
                if variants.round_mean_token {
                    slots[0] =
                        ((0..calibration).map(|_| draw()).sum::<i64>() as f64 / calibration as f64).round() as i64;
                } else {
                    slots.fill_with(&mut draw);
                }
            }
        }
        let [first_noise, second_noise] = [(); 2].map(|()| {
            let mut rows = Vec::with_capacity(count * candidates * LENGTH);
            for generator in &mut self.generators {
                rows.extend((0..candidates * LENGTH).map(|_| generator.random_range(0..NOISE_ROWS as i64)));
            }
            Value::integers(&[count, candidates, LENGTH], rows)
        });
        // The sender's mean is lowered by the same amount for every class too, which normalising undoes.
        let signal = accuracy * CLASSES as f64;
        let shape = [count, candidates, LENGTH, sent];
        let inputs = [
            ("belief", &state.belief),
            ("amounts", &Value::floats(&shape, vec![(signal / sent as f64) as f32; tokens.len()])?),
            ("tokens", &Value::integers(&shape, tokens)?),
            ("noise", &self.flow.noise),
            ("first_noise", &first_noise?),
            ("second_noise", &second_noise?),
            ("deviation", &Value::floats(&[1], vec![signal.sqrt() as f32])?),
        ];
        Ok(self.flow.update.run(&inputs, &[Output::Device("candidates")])?.remove(0))
    }

    /// Each candidate's share of the next belief.
    fn weights(&self, candidates: &Value, time: f32) -> Result<Vec<f32>> {
        let each = self.sampler.candidates;
        let total = self.conditions.len() * each;
        if !self.sampler.is_guided()
            || !self.conditions.iter().any(|condition| matches!(condition, Condition::Figures(_)))
        {
            return Ok(vec![1.0 / each as f32; total]);
        }
        let inputs = [("candidates", candidates), ("time", &Value::floats(&[total, 1], vec![time; total])?)];
        let estimates = self.flow.guidance()?.run(&inputs, &[Output::Host("estimates")])?.remove(0);
        let mut weights = Vec::new();
        for (condition, estimates) in self.conditions.iter().zip(estimates.as_slice()?.as_chunks().0.chunks(each)) {
            let logs: Vec<_> = estimates.iter().map(|estimate| self.log_weight(condition, estimate)).collect();
            let most = logs.iter().copied().fold(f64::MIN, f64::max);
            let sum: f64 = logs.iter().map(|log| (log - most).exp()).sum();
            weights.extend(logs.iter().map(|log| ((log - most).exp() / sum) as f32));
        }
        Ok(weights)
    }

    /// `estimate` holds the means, then the logarithms of the variances, of the standardised area and volume.
    fn log_weight(&self, condition: &Condition, estimate: &[f32; 4]) -> f64 {
        let Condition::Figures(targets) = condition else { return 0.0 };
        let variants = self.sampler.variants;
        let wanted = if variants.log_density { standardised(targets) } else { [targets.area_mm2, targets.volume_mm3] };
        let log_density = |index: usize| {
            let of_log = (f64::from(estimate[index]), f64::from(estimate[index + 2]).exp());
            let (mean, variance) =
                if variants.log_density { of_log } else { unstandardised(index, of_log.0, of_log.1) };
            Some(-((wanted[index]? - mean).powi(2) / variance + variance.ln()) / 2.0)
        };
        let root = if variants.joint_density { 1 } else { wanted.iter().flatten().count().max(1) };
        (self.sampler.guidance * (0..2).filter_map(log_density).sum::<f64>() / root as f64).max(f64::MIN)
    }
}

/// The probabilities at each position of each sequence.
fn rows(probabilities: &Value, count: usize) -> Result<&[[f32; CLASSES]]> {
    let rows = probabilities.as_slice()?.as_chunks().0;
    let misfit = || Error::Bundle("the flow's skeleton network gives the wrong number of probabilities".into());
    if rows.len() == count * LENGTH { Ok(rows) } else { Err(misfit()) }
}

struct Cumulative([f32; CLASSES]);

impl Cumulative {
    fn new(probabilities: &[f32; CLASSES]) -> Self {
        let mut sum = 0.0;
        Self(probabilities.map(|probability| {
            sum += probability;
            sum
        }))
    }

    fn draw(&self, generator: &mut Generator) -> i64 {
        let ticket = generator.random::<f32>() * self.0[CLASSES - 1];
        self.0[..CLASSES - 1].partition_point(|sum| *sum <= ticket) as i64
    }
}
