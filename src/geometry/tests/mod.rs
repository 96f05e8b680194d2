//! Parts with known answers, and seeded random parts held against independent oracles.

mod known;
mod random;

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::Mesh;
use crate::Part;
use crate::part::{Face, Loop, Operation, Plane, Step};

fn circle(x: f64, y: f64, radius: f64) -> Loop {
    Loop::Circle { centre: DVec2::new(x, y), radius }
}

fn rectangle([x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> Loop {
    Loop::polygon([(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(DVec2::from))
}

fn add(plane: Plane, span: [f64; 2], face: impl Into<Face>) -> Step {
    Step::new(Operation::Add, plane, span, vec![face.into()])
}

fn cut(plane: Plane, span: [f64; 2], face: impl Into<Face>) -> Step {
    Step { operation: Operation::Cut, ..add(plane, span, face) }
}

fn is_close(found: f64, expected: f64, share: f64) -> bool {
    (found - expected).abs() <= share * expected.abs()
}

/// Whether each edge has one triangle running each way, once vertices are merged as an STL reader would merge them.
fn is_watertight(mesh: &Mesh) -> bool {
    let place = |at: DVec3| at.to_array().map(|value| (f64::from(value as f32) * 1e8).round() as i64);
    let mut edges = HashMap::new();
    for [a, b, c] in mesh.corners().map(|corners| corners.map(place)) {
        [(a, b), (b, c), (c, a)].into_iter().for_each(|edge| *edges.entry(edge).or_insert(0) += 1);
    }
    !edges.is_empty() && edges.iter().all(|((a, b), count)| a != b && *count == 1 && edges.contains_key(&(*b, *a)))
}

/// What is wrong with a part's mesh, if anything.
fn mesh_fault(part: &Part) -> Option<String> {
    let exact = super::measure(part).unwrap();
    let mesh = match super::mesh(part) {
        Ok(mesh) => mesh,
        Err(error) => return Some(error.to_string()),
    };
    let found = mesh.measures();
    let size = exact.bounds[0].distance(exact.bounds[1]);
    let near = |a: DVec3, b: DVec3| a.distance(b) < 5e-3 * size;
    if !is_watertight(&mesh) {
        Some("not watertight".into())
    } else if !is_close(found.area, exact.area, 1e-3) || !is_close(found.volume, exact.volume, 1e-3) {
        Some(format!("sizes: {found:?} against {exact:?}"))
    } else if !(0..2).all(|end| near(found.bounds[end], exact.bounds[end]))
        || !near(found.centre_of_mass, exact.centre_of_mass)
    {
        Some(format!("place: {found:?} against {exact:?}"))
    } else {
        None
    }
}
