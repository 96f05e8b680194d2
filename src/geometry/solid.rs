//! Builds the solid by mesh booleans.

use glam::DVec3;
use manifold_rust::linalg::{Vec2, Vec3};
use manifold_rust::manifold::Manifold;

use super::Mesh;
use crate::part::{Loop, Operation, Step};
use crate::{Error, Part, Result};

pub(super) fn build(part: &Part, segments: usize) -> Result<(Mesh, Vec<usize>)> {
    let mut body = Manifold::empty();
    let mut idle = Vec::new();
    for (index, step) in part.steps.iter().enumerate() {
        let (tool, before) = (prism(step, segments), body.volume());
        body = match step.operation {
            Operation::Add => body.union(&tool),
            Operation::Cut => body.difference(&tool),
            Operation::Intersect => body.intersection(&tool),
        };
        if (body.volume() - before).abs() <= 1e-9 * before {
            idle.push(index);
        }
    }
    if body.is_empty() || body.volume() <= 0.0 {
        return Err(Error::InvalidPart("nothing is left of the part".into()));
    }
    let flat = body.get_mesh_gl64(-1);
    let vertices = flat.vert_properties.chunks(flat.num_prop as usize).map(DVec3::from_slice).collect();
    let triangles = flat.tri_verts.chunks(3).map(|t| [t[0] as u32, t[1] as u32, t[2] as u32]).collect();
    Ok((Mesh { vertices, triangles }, idle))
}

fn prism(step: &Step, segments: usize) -> Manifold {
    let polygon = |(index, ring): (usize, &Loop)| {
        let mut points = Vec::new();
        for edge in ring.edges() {
            let count = (edge.sweep().abs() / std::f64::consts::TAU * segments as f64).ceil().max(1.0);
            points.extend((0..count as usize).map(|i| edge.point_at(i as f64 / count)).map(|p| Vec2::new(p.x, p.y)));
        }
        if (ring.signed_area() > 0.0) != (index == 0) {
            points.reverse();
        }
        points
    };
    let union = step.faces.iter().fold(Manifold::empty(), |union, face| {
        let polygons = face.loops().enumerate().map(polygon).collect();
        union.union(&Manifold::extrude(&polygons, step.depth(), 0, 0.0, Vec2::new(1.0, 1.0)))
    });
    union.warp(|point| {
        let world = step.plane.to_world((point.x, point.y).into(), step.span[0] + point.z);
        *point = Vec3::new(world.x, world.y, world.z);
    })
}
