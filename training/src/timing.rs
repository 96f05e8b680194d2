//! Times the library against a plain loop in libtorch.

use std::time::{Duration, Instant};

use anyhow::Result;

const RUNS: u64 = 7;

/// The median time of a job, which is given the number of its run. One run comes first, to warm it.
pub fn median<R>(mut job: impl FnMut(u64) -> Result<R>) -> Result<Duration> {
    job(RUNS)?;
    let time = |run| {
        let start = Instant::now();
        job(run).map(|_| start.elapsed())
    };
    let mut times = (0..RUNS).map(time).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[times.len() / 2])
}

pub fn print_heading(work: &str) {
    println!("\n| {work} | Billet, ms | Eager libtorch, ms | Ratio | Billet's GFLOP/s |\n|---|---|---|---|---|");
}

/// `operations` counts the multiplications and additions of the networks' matrix products.
pub fn print_row(name: &str, ours: Duration, plain: Duration, operations: f64) {
    let [ours, plain] = [ours, plain].map(|time| 1e3 * time.as_secs_f64());
    println!("| {name} | {ours:.1} | {plain:.1} | {:.1} | {:.0} |", plain / ours, operations / ours / 1e6);
}

/// How fast libtorch multiplies large fp32 matrices, in GFLOP/s.
pub fn peak() -> Result<f64> {
    const SIDE: i64 = 1536;
    let matrix = tch::Tensor::randn([SIDE, SIDE], tch::kind::FLOAT_CPU);
    Ok(2.0 * (SIDE as f64).powi(3) / median(|_| Ok(matrix.mm(&matrix)))?.as_secs_f64() / 1e9)
}
