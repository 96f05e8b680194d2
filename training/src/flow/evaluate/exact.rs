//! How often exact results meet their targets, and how varied they are.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use billet::geometry::{self, Mesh};
use billet::{Control, Part, Targets};

use super::{Evaluation, Workers, percent};
use crate::flow::{SHOWN, save_sheet};

pub fn report(workers: &Workers, targets: &[Targets], options: &Evaluation, folder: &Path) -> Result<String> {
    let results = workers.map(targets, options.seed, |flow, targets, seed| {
        let result = flow.generate(targets, 1, seed, &options.exact, Control::default());
        let result = result.map(|mut outcomes| outcomes.remove(0).part).map_err(Into::into);
        let result = result.and_then(|part| check(&part, targets).map(|()| part));
        Ok(result.inspect_err(|why| log::warn!("{targets:?}, seed {seed}: {why}")).ok())
    })?;
    let parts: Vec<_> = results.into_iter().flatten().collect();
    let shown = &parts[..parts.len().min(SHOWN)];
    save_sheet(shown, &folder.join("exact.png"))?;
    let shapes = shown.iter().map(geometry::shape).collect::<Result<Vec<_>, _>>()?;
    let convex = shapes.iter().filter(|shape| shape.convex).count();
    let kinds = shapes.iter().map(|shape| shape.kind()).collect::<HashSet<_>>().len();
    Ok(format!(
        "\n## Exact results\n\n{} of {} targets ({}) were met by one watertight body.\n\
         The first {}, in exact.png, hold {convex} convex parts and {kinds} kinds.\n",
        parts.len(),
        targets.len(),
        percent(parts.len(), targets.len()),
        shown.len(),
    ))
}

/// Judges the mesh too, since that is what another program would measure.
fn check(part: &Part, targets: &Targets) -> Result<()> {
    let (found, mesh) = (geometry::inspect(part)?, geometry::mesh(part)?);
    for measures in [found.measures, mesh.measures()] {
        let missed = targets.missed(measures.area, measures.volume);
        anyhow::ensure!(missed.is_empty(), missed.join("; "));
    }
    anyhow::ensure!(found.bodies == 1 && is_watertight(&mesh), "it is not one watertight body");
    Ok(())
}

fn is_watertight(mesh: &Mesh) -> bool {
    let mut edges = HashMap::new();
    for [a, b, c] in mesh.corners().map(|corners| corners.map(|at| at.to_array().map(|x| (x as f32 + 0.0).to_bits()))) {
        [(a, b), (b, c), (c, a)].into_iter().for_each(|edge| *edges.entry(edge).or_insert(0) += 1);
    }
    edges.iter().all(|((a, b), count)| *count == 1 && edges.contains_key(&(*b, *a)))
}
