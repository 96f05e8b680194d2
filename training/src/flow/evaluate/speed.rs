//! `evaluate flow-speed`: the sampler beside the plain loop in libtorch, with the same networks and steps.

use std::time::Instant;

use anyhow::Result;
use billet::flow::{Condition, Flow, Sampler};
use billet::{Control, Targets};
use tch::nn::VarStore;
use tch::{Device, Tensor};

use crate::flow::Recipe;
use crate::flow::eager::Eager;
use crate::flow::networks::{Guidance, LENGTH, Skeleton};
use crate::{Invocation, timing};

const DRAWS: usize = 8;

pub fn evaluate_speed(invocation: &Invocation) -> Result<()> {
    let recipe: Recipe = invocation.recipe()?;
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
    let [skeleton, guidance] = stores
        .map(|store| 2.0 * LENGTH as f64 * store.trainable_variables().iter().map(Tensor::numel).sum::<usize>() as f64);
    let operations = |sampler: &Sampler| {
        let guided = if sampler.is_guided() { sampler.candidates } else { 0 };
        skeleton + sampler.steps as f64 * (skeleton + guided as f64 * guidance)
    };
    let every_step = |sampler| Sampler { settled: 1.0, overtime: 0, ..sampler };
    timing::print_heading("Flow");

    let sampler = every_step(recipe.evaluation.raw);
    let condition = Condition::Figures(Targets { area_mm2: Some(2.0), volume_mm3: Some(0.1) });
    let draw = |seed| Ok(flow.draw(condition, seed, &sampler, Control::default())?);
    draw(0)?;
    let (start, inside) = (Instant::now(), flow.time_in_runtime());
    let ours = timing::median(draw)?;
    let outside = 1.0 - (flow.time_in_runtime() - inside).div_duration_f64(start.elapsed());
    let name = format!("A raw draw of {} steps", sampler.steps);
    timing::print_row(&name, ours, timing::median(|_| Ok(eager.draw(condition, &sampler)))?, operations(&sampler));

    let (sampler, condition) = (every_step(recipe.evaluation.exact), Condition::Proportions(Some(2.5)));
    let ours = timing::median(|_| {
        let mut seeds = 0..DRAWS as u64;
        while !flow.draw_abreast(condition, &mut seeds, &sampler, Control::default())?.is_empty() {}
        Ok(())
    })?;
    let plain = timing::median(|_| Ok([(); DRAWS].map(|()| eager.draw(condition, &sampler))))?;
    timing::print_row(&format!("{DRAWS} draws for exact results"), ours, plain, DRAWS as f64 * operations(&sampler));
    println!("\n{:.1}% of a raw draw is outside ONNX Runtime.", 100.0 * outside);
    println!(
        "On {} threads, libtorch multiplies large fp32 matrices at {:.0} GFLOP/s.",
        runtime.threads(),
        timing::peak()?
    );
    Ok(())
}
