//! Combines meshes with Manifold, whose results are closed whatever the rounding.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::DVec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64, OpType};

use super::Mesh;
use crate::Result;
use crate::geometry::budget::Budget;
use crate::geometry::model::snap;
use crate::part::Operation;

/// The work charged for each triangle that goes into a boolean.
const TRIANGLE_WORK: usize = 40;

/// Carries out the operations in order, on meshes in model space. `None` if Manifold fails.
///
/// Faces that should coincide but differ by rounding would leave films. With no `overlap`, coordinates are snapped,
/// which mends faces square to the axes. With it, each mesh is also grown that much more than the one before.
pub fn combine(
    mut meshes: Vec<(Operation, Mesh)>,
    tolerance: f64,
    overlap: f64,
    budget: &Budget,
) -> Result<Option<Mesh>> {
    let points = meshes.iter_mut().flat_map(|(_, mesh)| &mut mesh.vertices);
    snap(points.flat_map(|DVec3 { x, y, z }| [(0, x), (1, y), (2, z)]).collect(), tolerance);
    if overlap > 0.0 {
        let count = meshes.len() as f64;
        for (index, (operation, mesh)) in meshes.iter_mut().enumerate().skip(1) {
            let growth = overlap
                * (1.0 + 8.0 * index as f64 / count)
                * if *operation == Operation::Intersect { -1.0 } else { 1.0 };
            let normals = mesh.vertex_normals();
            mesh.vertices.iter_mut().zip(normals).for_each(|(vertex, normal)| *vertex += growth * normal);
        }
    }
    let carry_out = || {
        let mut body = Manifold::empty();
        for run in meshes.chunk_by(|a, b| a.0 == b.0 && a.0 != Operation::Intersect) {
            let operation = match run[0].0 {
                Operation::Add => OpType::Add,
                Operation::Cut => OpType::Subtract,
                Operation::Intersect => OpType::Intersect,
            };
            body = apply(&body, &union(run, budget)?, operation, budget)?;
        }
        Ok((body.status() == Error::NoError).then(|| export(&body, tolerance + 20.0 * overlap)).flatten())
    };
    catch_unwind(AssertUnwindSafe(carry_out)).unwrap_or(Ok(None))
}

fn apply(body: &Manifold, tool: &Manifold, operation: OpType, budget: &Budget) -> Result<Manifold> {
    budget.spend(TRIANGLE_WORK * (body.num_tri() + tool.num_tri()))?;
    let result = body.boolean_with_token(tool, operation, budget.token.as_ref());
    budget.spend(0).map(|()| result)
}

/// Halving keeps each triangle out of all but a few booleans.
fn union(meshes: &[(Operation, Mesh)], budget: &Budget) -> Result<Manifold> {
    if let [(_, mesh)] = meshes {
        budget.spend(4 * TRIANGLE_WORK * mesh.triangles.len())?;
        return Ok(Manifold::from_mesh_gl64(&MeshGL64 {
            num_prop: 3,
            vert_properties: mesh.vertices.iter().flat_map(DVec3::to_array).collect(),
            tri_verts: mesh.triangles.as_flattened().iter().map(|vertex| u64::from(*vertex)).collect(),
            ..MeshGL64::default()
        }));
    }
    let (first, second) = meshes.split_at(meshes.len() / 2);
    apply(&union(first, budget)?, &union(second, budget)?, OpType::Add, budget)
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
