//! Times the flow on all cores, beside the plain loop in libtorch.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Result;
use billet::flow::{Condition, Flow};
use billet::{Control, Targets};
use tch::Device;
use tch::nn::VarStore;

use crate::Invocation;
use crate::flow::Recipe;
use crate::flow::eager::Eager;
use crate::flow::networks::{Guidance, Skeleton};

const RAW_DRAWS: usize = 9;
const COUNTS: [usize; 3] = [1, 8, 64];

pub fn report(invocation: &Invocation, recipe: &Recipe, labels: &[Targets], targets: &[Targets]) -> Result<String> {
    let options = &recipe.evaluation;
    let (runtime, bundle) = invocation.exported()?;
    let flow = Flow::load(&runtime, &bundle)?;
    // The plain loop's time does not depend on its weights, so it needs no checkpoint.
    let stores = [(); 2].map(|()| VarStore::new(Device::Cpu));
    let eager = Eager {
        skeleton: Skeleton::new(&stores[0].root(), recipe.skeleton.size),
        guidance: Guidance::new(&stores[1].root(), recipe.guidance.size),
        final_accuracy: recipe.flow.final_accuracy,
    };
    tch::set_num_threads(runtime.threads() as i32);
    flow.raw(&labels[0], 1, 0, &options.raw, Control::default())?;

    let (mut raw, mut plain, inside) = (Vec::new(), Vec::new(), flow.time_in_runtime());
    for (labels, seed) in labels.iter().take(RAW_DRAWS).zip(options.seed..) {
        raw.push(timed(|| flow.raw(labels, 1, seed, &options.raw, Control::default()))?);
    }
    let outside = 1.0 - (flow.time_in_runtime() - inside).div_duration_f64(raw.iter().sum());
    for labels in labels.iter().take(RAW_DRAWS) {
        plain.push(timed(|| Ok(eager.draw(Condition::Figures(*labels), &options.raw)))?);
    }

    let (last_heard, silence) = (Cell::new(Instant::now()), Cell::new(Duration::ZERO));
    let listener = |_| {
        silence.set(silence.get().max(last_heard.replace(Instant::now()).elapsed()));
        true
    };
    let generate = |targets: &Targets, count, seed| {
        last_heard.set(Instant::now());
        timed(|| flow.generate(targets, count, seed, &options.exact, Control::new(&listener)))
    };
    let exact = targets.iter().zip(options.seed..).map(|(targets, seed)| generate(targets, 1, seed));
    let mut exact = exact.collect::<Result<Vec<_>>>()?;
    let mut rows = vec![
        ("An exact part, median".to_owned(), quantile(&mut exact, 0.5)),
        ("An exact part, 95th percentile".into(), quantile(&mut exact, 0.95)),
    ];
    for count in COUNTS {
        let mut times =
            targets.iter().take(3).map(|targets| generate(targets, count, 0)).collect::<Result<Vec<_>>>()?;
        rows.push((format!("A count of {count}, median of three targets"), quantile(&mut times, 0.5)));
    }
    let [raw, plain] = [raw, plain].map(|mut times| quantile(&mut times, 0.5));
    rows.extend([
        ("The longest wait for a chance to cancel".into(), silence.get()),
        (format!("A raw draw, median; {:.1}% is outside ONNX Runtime", 100.0 * outside), raw),
        (format!("The plain loop in libtorch: {:.1} times as long", plain.div_duration_f64(raw)), plain),
    ]);
    let rows: String = rows.iter().map(|(name, time)| format!("| {name} | {} |\n", time.as_millis())).collect();
    Ok(format!("\n## Speed, on {} threads\n\n| Job | ms |\n|---|---|\n{rows}", runtime.threads()))
}

fn timed<R>(job: impl FnOnce() -> billet::Result<R>) -> Result<Duration> {
    let start = Instant::now();
    job()?;
    Ok(start.elapsed())
}

fn quantile(times: &mut [Duration], share: f64) -> Duration {
    times.sort();
    times[(share * times.len() as f64) as usize]
}
