//! TGBFN's sampling loop. The belief stays where the graphs run; the host only draws random indices.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::condition::{slenderness_estimate, standardised, unstandardised};
use super::tokens::{CLASSES, DEPTH_OFFSET, EXTRUDE, LENGTH, SIZE_OFFSET, Tokens};
use super::{Condition, Flow, Graphs, Sampler};
use crate::runtime::{Output, Value};
use crate::threads::Beside;
use crate::{Control, Error, Result};

/// Vectors of Gaussian noise in the table. The update adds two of them, so it has half a million to choose from.
const NOISE_ROWS: usize = 1024;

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

/// The seeds of a job's draws. Those of two jobs do not overlap, as `seed + 1` and so on would.
pub(super) fn seeds(seed: u64) -> impl Iterator<Item = u64> {
    Generator::seed_from_u64(seed).random_iter()
}

impl Flow {
    /// One token sequence. Sequences are never batched: the graphs round a whole batch with one scale.
    pub fn draw(&self, condition: Condition, seed: u64, sampler: &Sampler, control: Control) -> Result<Tokens> {
        self.draw_on(0, condition, seed, sampler, control)
    }

    /// As many draws as the cores can make at once, for the next of `seeds`. Each is what [`Flow::draw`] would give.
    pub fn draw_abreast(
        &self,
        condition: Condition,
        seeds: &mut impl Iterator<Item = u64>,
        sampler: &Sampler,
        control: Control,
    ) -> Result<Vec<Tokens>> {
        let seeds: Vec<_> = seeds.take(self.lanes.len()).collect();
        let is_wanted = &AtomicBool::new(true);
        thread::scope(|scope| {
            let start = |(lane, &seed): (usize, &u64)| {
                let go_on = |_| is_wanted.load(Ordering::Relaxed);
                Beside::start(scope, move || self.draw_on(lane, condition, seed, sampler, Control::new(&go_on)))
            };
            let workers = seeds.iter().enumerate().skip(1).map(start).collect::<Result<Vec<_>>>()?;
            let own = seeds.first().map(|&seed| self.draw_on(0, condition, seed, sampler, control));
            is_wanted.store(own.as_ref().is_some_and(Result::is_ok), Ordering::Relaxed);
            own.into_iter().chain(workers.into_iter().map(Beside::finish)).collect()
        })
    }

    fn draw_on(
        &self,
        lane: usize,
        condition: Condition,
        seed: u64,
        sampler: &Sampler,
        control: Control,
    ) -> Result<Tokens> {
        sampler.check()?;
        let (graphs, generator) = (self.graphs(lane)?, Generator::seed_from_u64(seed));
        let features = Value::floats(&[1, Condition::FEATURES], condition.features().into())?;
        Draw { flow: self, graphs, sampler, condition, features, generator }.run(control)
    }
}

struct Draw<'a> {
    flow: &'a Flow,
    graphs: &'a Graphs,
    sampler: &'a Sampler,
    condition: Condition,
    features: Value,
    generator: Generator,
}

type Row = [f32; CLASSES];

/// The belief, on the device, and the skeleton network's probabilities for it, on the host.
struct State {
    belief: Value,
    probabilities: Value,
}

impl State {
    fn rows(&self) -> Result<&[Row; LENGTH]> {
        let rows = self.probabilities.as_slice()?.as_chunks().0.try_into();
        rows.map_err(|_| Error::Bundle("the flow's skeleton network gives the wrong number of probabilities".into()))
    }
}

impl Draw<'_> {
    fn run(mut self, control: Control) -> Result<Tokens> {
        let Sampler { steps, overtime, settled, variants, .. } = *self.sampler;
        let uniform = Value::floats(&[1, 1, LENGTH, CLASSES], vec![1.0 / CLASSES as f32; LENGTH * CLASSES])?;
        let mut state = self.predict(&uniform, vec![1.0], 0.0)?;
        for update in 0..steps + overtime {
            control.reached(update as f64 / (steps + overtime) as f64)?;
            let step = steps.min(update + 1);
            let held = self.held(&state, &[SIZE_OFFSET, DEPTH_OFFSET])?;
            let has_settled = |row: &Row| row.iter().any(|probability| f64::from(*probability) > settled);
            if state.rows()?.iter().zip(held).all(|(row, is_held)| is_held || has_settled(row)) {
                break;
            }
            let time = step as f32 / steps as f32;
            let accuracy = self.flow.settings.final_accuracy * (2 * step - 1) as f64 / (steps * steps) as f64;
            let candidates = self.propose(&state, accuracy, held)?;
            state = self.guided(&candidates, time)?;
        }
        let mut tokens = self.choose(&state)?;
        if variants.sizes_last {
            let is_size = self.held(&state, &[SIZE_OFFSET])?;
            let mut belief = vec![[1.0 / CLASSES as f32; CLASSES]; LENGTH];
            for position in (0..LENGTH).filter(|position| !is_size[*position]) {
                belief[position] = std::array::from_fn(|class| f32::from(class == usize::from(tokens[position])));
            }
            let belief = Value::floats(&[1, 1, LENGTH, CLASSES], belief.into_flattened())?;
            let again = self.choose(&self.predict(&belief, vec![1.0], 1.0)?)?;
            (0..LENGTH).filter(|position| is_size[*position]).for_each(|position| tokens[position] = again[position]);
        }
        Ok(tokens)
    }

    fn choose(&mut self, state: &State) -> Result<Tokens> {
        Ok(state.rows()?.each_ref().map(|row| match self.sampler.variants.draw_final_tokens {
            true => Cumulative::new(row).draw(&mut self.generator) as u16,
            false => (0..CLASSES).max_by(|a, b| row[*a].total_cmp(&row[*b])).unwrap_or(0) as u16,
        }))
    }

    /// If sizes come last, the positions that probably lie one of `offsets` after an extrusion's command.
    fn held(&self, state: &State, offsets: &[usize]) -> Result<[bool; LENGTH]> {
        let rows = state.rows()?;
        let chance = |position: usize| -> f32 {
            offsets.iter().filter_map(|offset| Some(rows[position.checked_sub(*offset)?][EXTRUDE])).sum()
        };
        Ok(std::array::from_fn(|position| self.sampler.variants.sizes_last && chance(position) > 0.5))
    }

    /// The state after a step that proposed these candidates.
    fn guided(&self, candidates: &Value, time: f32) -> Result<State> {
        let count = self.sampler.candidates;
        let unguided = || self.predict(candidates, vec![1.0 / count as f32; count], time);
        if !self.sampler.is_guided() {
            return unguided();
        }
        let weights = || self.weights(candidates, time);
        let Some(mix) = self.flow.mix()?.filter(|_| self.sampler.variants.guide_meanwhile) else {
            return self.predict(candidates, weights()?, time);
        };
        let (state, weights) = match self.flow.lanes.len() {
            1 => (unguided()?, weights()?),
            _ => thread::scope(|scope| {
                let weights = Beside::start(scope, weights)?;
                Ok::<_, Error>((unguided()?, weights.finish()?))
            })?,
        };
        let inputs = [("candidates", candidates), ("weights", &Value::floats(&[1, 1, count], weights)?)];
        Ok(State { belief: mix.run(&inputs, &[Output::Device("belief")])?.remove(0), ..state })
    }

    /// Averages the candidates into one belief, and runs the skeleton network on it.
    fn predict(&self, candidates: &Value, weights: Vec<f32>, time: f32) -> Result<State> {
        let inputs = [
            ("candidates", candidates),
            ("weights", &Value::floats(&[1, 1, weights.len()], weights)?),
            ("condition", &self.features),
            ("time", &Value::floats(&[1, 1], vec![time])?),
        ];
        let mut outputs =
            self.graphs.skeleton.run(&inputs, &[Output::Device("belief"), Output::Host("probabilities")])?;
        Ok(State { probabilities: outputs.remove(1), belief: outputs.remove(0) })
    }

    /// The m Bayesian updates of the belief, each from its own tokens and noise.
    fn propose(&mut self, state: &State, accuracy: f64, held: [bool; LENGTH]) -> Result<Value> {
        let Sampler { candidates, calibration, variants, .. } = *self.sampler;
        let sent = if variants.round_mean_token { 1 } else { calibration };
        let mut tokens = vec![0; candidates * LENGTH * sent];
        for (position, row) in state.rows()?.iter().enumerate() {
            let cumulative = Cumulative::new(row);
            let mut draw = || cumulative.draw(&mut self.generator);
            for slots in tokens.chunks_mut(sent).skip(position).step_by(LENGTH) {
                if variants.round_mean_token {
                    let sum: i64 = (0..calibration).map(|_| draw()).sum();
                    slots[0] = (sum as f64 / calibration as f64).round() as i64;
                } else {
                    slots.fill_with(&mut draw);
                }
            }
        }
        let is_held = || held.iter().copied().cycle().take(candidates * LENGTH);
        // A row of the table and its opposite add up to no noise.
        let [first_noise, second_noise] = [0, NOISE_ROWS / 2].map(|quiet| {
            let row = |is_held| if is_held { quiet } else { self.generator.random_range(0..NOISE_ROWS) } as i64;
            Value::integers(&[1, candidates, LENGTH], is_held().map(row).collect())
        });
        // The sender's mean is lowered by the same amount for every class too, which normalising undoes.
        let signal = accuracy * CLASSES as f64;
        let shape = [1, candidates, LENGTH, sent];
        let amount = |is_held| std::iter::repeat_n(if is_held { 0.0 } else { (signal / sent as f64) as f32 }, sent);
        let inputs = [
            ("belief", &state.belief),
            ("amounts", &Value::floats(&shape, is_held().flat_map(amount).collect())?),
            ("tokens", &Value::integers(&shape, tokens)?),
            ("noise", &self.flow.noise),
            ("first_noise", &first_noise?),
            ("second_noise", &second_noise?),
            ("deviation", &Value::floats(&[1], vec![signal.sqrt() as f32])?),
        ];
        Ok(self.graphs.update.run(&inputs, &[Output::Device("candidates")])?.remove(0))
    }

    /// Each candidate's share of the next belief.
    fn weights(&self, candidates: &Value, time: f32) -> Result<Vec<f32>> {
        let count = self.sampler.candidates;
        let inputs = [("candidates", candidates), ("time", &Value::floats(&[count, 1], vec![time; count])?)];
        let estimates = self.flow.guidance()?.run(&inputs, &[Output::Host("estimates")])?.remove(0);
        let logs: Vec<_> =
            estimates.as_slice()?.as_chunks().0.iter().map(|estimate| self.log_weight(estimate)).collect();
        let most = logs.iter().copied().fold(f64::MIN, f64::max);
        let sum: f64 = logs.iter().map(|log| (log - most).exp()).sum();
        Ok(logs.iter().map(|log| ((log - most).exp() / sum) as f32).collect())
    }

    /// `estimate` holds the means, then the logarithms of the variances, of the standardised area and volume.
    fn log_weight(&self, estimate: &[f32; 4]) -> f64 {
        let variants = self.sampler.variants;
        let [area, volume] = [0, 1].map(|index| (f64::from(estimate[index]), f64::from(estimate[index + 2]).exp()));
        let log_density = |wanted: Option<f64>, (mean, variance): (f64, f64)| {
            Some(-((wanted? - mean).powi(2) / variance + variance.ln()) / 2.0)
        };
        let densities = match self.condition {
            Condition::Proportions(wanted) => [log_density(wanted, slenderness_estimate(area, volume)), None],
            Condition::Figures(targets) if variants.log_density => {
                let wanted = standardised(&targets);
                [log_density(wanted[0], area), log_density(wanted[1], volume)]
            }
            Condition::Figures(targets) => [
                log_density(targets.area_mm2, unstandardised(0, area)),
                log_density(targets.volume_mm3, unstandardised(1, volume)),
            ],
        };
        let root = if variants.joint_density { 1 } else { densities.iter().flatten().count().max(1) };
        (self.sampler.guidance * densities.iter().flatten().sum::<f64>() / root as f64).max(f64::MIN)
    }
}

struct Cumulative(Row);

impl Cumulative {
    fn new(probabilities: &Row) -> Self {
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
