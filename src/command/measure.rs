//! `billet measure`.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use billet::targets::figure;
use billet::{Result, geometry};
use serde_json::{Value, json};

use crate::Status;
use crate::console::{self, Console};

/// Each thread takes address space, and more than these gain little beside reading the files.
const MOST_THREADS: usize = 8;

/// Measures on every core, and prints in order. A bad file does not stop the rest.
pub fn run(paths: &[PathBuf], density: Option<f64>, console: Console) -> Result<Status> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(paths.len());
    thread::scope(|scope| {
        let worker = |first| {
            let (sender, results) = mpsc::channel();
            let mut share = paths.iter().skip(first).step_by(threads);
            scope.spawn(move || share.try_for_each(|path| sender.send(describe(path, density)).ok()));
            results
        };
        let workers: Vec<_> = (0..threads).map(worker).collect();
        let mut status = Status::Met;
        for (path, result) in paths.iter().zip(workers.iter().cycle().map_while(|results| results.recv().ok())) {
            match result {
                Ok((record, lines)) => console.result(&record, &lines)?,
                Err(error) => {
                    console.failure(Some(path), &error)?;
                    status = Status::NoPart;
                }
            }
        }
        Ok(status)
    })
}

fn describe(path: &Path, density: Option<f64>) -> Result<(Value, Vec<String>)> {
    let (part, source) = crate::load(path)?;
    let geometry::Inspection { measures, bodies, through_holes, idle_steps } = geometry::inspect(&part)?;
    let idle_steps: Vec<_> = idle_steps.iter().map(|index| index + 1).collect();
    let (mut record, line) = console::summary(path, &measures, density);
    let [low, high, centre] =
        [measures.bounds[0], measures.bounds[1], measures.centre_of_mass].map(|at| console::lengths(at, ", "));
    let mut lines = vec![
        line,
        format!("  from ({low}) to ({high}), centre of mass ({centre})"),
        format!("  steps: {}, bodies: {bodies}, through holes: {through_holes}", part.steps.len()),
    ];
    lines.extend(idle_steps.iter().map(|step| format!("  step {step} changes nothing")));
    lines.extend(
        part.dimensions.iter().map(|dimension| format!("  {} = {} mm", dimension.name, figure(dimension.value))),
    );
    if !source.has_units() {
        lines.push("  the file records no size, so its numbers are taken as millimetres".into());
    }
    record["bounds_mm"] = json!(measures.bounds);
    record["centre_of_mass_mm"] = json!(measures.centre_of_mass);
    record["steps"] = part.steps.len().into();
    record["idle_steps"] = idle_steps.into();
    record["bodies"] = bodies.into();
    record["through_holes"] = through_holes.into();
    record["dimensions_mm"] =
        Value::Object(part.dimensions.into_iter().map(|named| (named.name, named.value.into())).collect());
    record["has_units"] = source.has_units().into();
    Ok((record, lines))
}
