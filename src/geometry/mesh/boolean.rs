//! Combines meshes with Manifold, whose results are closed whatever the rounding.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::DVec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64, OpType};

use super::Mesh;
use crate::Result;
use crate::geometry::boxes::{Bounds, BoxTree};
use crate::geometry::budget::Budget;
use crate::geometry::model::snap;
use crate::part::Operation;

/// The work charged for each triangle that goes into a boolean.
const TRIANGLE_WORK: usize = 40;
/// The most runs of like operations that are applied to the body one by one.
const IN_TURN: usize = 12;

type Tool = (Operation, Mesh);

/// Carries out the operations in order, on meshes in model space. `None` if Manifold fails.
///
/// Faces that should coincide but differ by rounding would leave films. With no `overlap`, coordinates are snapped,
/// which mends faces square to the axes. With it, each mesh is also grown that much more than the one before.
pub fn combine(mut meshes: Vec<Tool>, tolerance: f64, overlap: f64, budget: &Budget) -> Result<Option<Mesh>> {
    let points = meshes.iter_mut().flat_map(|(_, mesh)| &mut mesh.vertices);
    snap(points.flat_map(|DVec3 { x, y, z }| [(0, x), (1, y), (2, z)]).collect(), tolerance);
    if overlap > 0.0 {
        let count = meshes.len() as f64;
        for (index, (operation, mesh)) in meshes.iter_mut().enumerate().skip(1) {
            let growth = overlap
                * (1.0 + 8.0 * index as f64 / count)
                * if *operation == Operation::Intersect { -1.0 } else { 1.0 };
            let offsets = mesh.offsets();
            mesh.vertices.iter_mut().zip(offsets).for_each(|(vertex, offset)| *vertex += growth * offset);
        }
    }
    let runs: Vec<_> = meshes.chunk_by(|a, b| a.0 == b.0 && a.0 != Operation::Intersect).collect();
    let attempt = || {
        let body = carry_out(Manifold::empty(), &runs, budget)?;
        Ok((body.status() == Error::NoError).then(|| export(&body, tolerance + 20.0 * overlap)).flatten())
    };
    catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(Ok(None))
}

fn carry_out(body: Manifold, runs: &[&[Tool]], budget: &Budget) -> Result<Manifold> {
    if runs.len() <= IN_TURN {
        return runs.iter().try_fold(body, |body, run| {
            let operation = match run[0].0 {
                Operation::Add => OpType::Add,
                Operation::Cut => OpType::Subtract,
                Operation::Intersect => OpType::Intersect,
            };
            apply(&body, &union(run.iter(), budget)?, operation, budget)
        });
    }
    let (earlier, later) = runs.split_at(runs.len() / 2);
    let body = carry_out(body, earlier, budget)?;
    if later.iter().any(|run| run[0].0 == Operation::Intersect) {
        return carry_out(body, later, budget);
    }
    // Adds and cuts leave what they would build from nothing, with what no cut takes of the body. So the body goes
    // through two booleans, not one for each run.
    let cuts = union(later.iter().copied().flatten().filter(|tool| tool.0 == Operation::Cut), budget)?;
    let kept = apply(&body, &cuts, OpType::Subtract, budget)?;
    apply(&kept, &carry_out(Manifold::empty(), later, budget)?, OpType::Add, budget)
}

fn apply(body: &Manifold, tool: &Manifold, operation: OpType, budget: &Budget) -> Result<Manifold> {
    budget.spend(TRIANGLE_WORK * (body.num_tri() + tool.num_tri()))?;
    let result = body.boolean_with_token(tool, operation, budget.token.as_ref());
    budget.spend(0).map(|()| result)
}

/// Meshes that lie apart are put in one layer, which takes no boolean.
fn union<'a>(tools: impl Iterator<Item = &'a Tool>, budget: &Budget) -> Result<Manifold> {
    let meshes: Vec<_> = tools.map(|tool| &tool.1).filter(|mesh| !mesh.triangles.is_empty()).collect();
    let boxes: Vec<_> = meshes.iter().map(|mesh| mesh.bounds()).map(|[low, high]| Bounds { low, high }).collect();
    let tree = BoxTree::new(boxes.iter().copied());
    let (mut layers, mut layer_of): (Vec<MeshGL64>, Vec<usize>) = (Vec::new(), Vec::new());
    for (mesh, bounds) in meshes.into_iter().zip(&boxes) {
        let mut free = vec![true; layers.len()];
        let work = tree.search(bounds, |other| layer_of.get(other).into_iter().for_each(|layer| free[*layer] = false));
        budget.spend(work + 2 * TRIANGLE_WORK * mesh.triangles.len())?;
        let index = free.iter().position(|free| *free).unwrap_or_else(|| {
            layers.push(MeshGL64 { num_prop: 3, ..MeshGL64::default() });
            layers.len() - 1
        });
        let (first, layer) = (layers[index].vert_properties.len() as u64 / 3, &mut layers[index]);
        layer.vert_properties.extend(mesh.vertices.iter().flat_map(DVec3::to_array));
        layer.tri_verts.extend(mesh.triangles.as_flattened().iter().map(|vertex| first + u64::from(*vertex)));
        layer_of.push(index);
    }
    join(&layers, budget)
}

/// Halving keeps each triangle out of all but a few booleans.
fn join(layers: &[MeshGL64], budget: &Budget) -> Result<Manifold> {
    match layers {
        [] => Ok(Manifold::empty()),
        [only] => Ok(Manifold::from_mesh_gl64(only)),
        _ => {
            let (first, second) = layers.split_at(layers.len() / 2);
            apply(&join(first, budget)?, &join(second, budget)?, OpType::Add, budget)
        }
    }
}

/// Leaves out shells thinner than `film`.
fn export(body: &Manifold, film: f64) -> Option<Mesh> {
    let flat = body.get_mesh_gl64(-1);
    let vertices = flat.vert_properties.as_chunks::<3>().0.iter().copied().map(DVec3::from).collect();
    let triangles =
        flat.tri_verts.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|vertex| vertex as u32)).collect();
    let mut mesh = Mesh { vertices, triangles };
    let (shell_of, sizes) = mesh.shells();
    mesh.triangles.retain(|triangle| {
        let [area, volume] = sizes[shell_of[triangle[0] as usize]];
        volume.abs() > film * area
    });
    super::sew::sew(mesh)
}
