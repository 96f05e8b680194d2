//! Triangulates the flat ends of extrusions.

use std::collections::HashMap;

use glam::{DVec2, DVec3};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

/// Triangulates, anticlockwise, the region to the left of some loops of vertices. Their z is ignored. `None` if the
/// loops cross.
pub fn triangulate(loops: &[Vec<u32>], vertices: &[DVec3]) -> Option<Vec<[u32; 3]>> {
    let point = |vertex: u32| vertices[vertex as usize].truncate();
    let mut triangles = Vec::with_capacity(loops.iter().map(Vec::len).sum());
    if loops.iter().all(|ring| is_convex(ring, point)) {
        loops.iter().for_each(|ring| halve(ring, &mut triangles));
        return Some(triangles);
    }

    // Loops that touch share a vertex, which the triangulation must be given once.
    let (mut distinct, mut places, mut edges) = (Vec::new(), HashMap::new(), Vec::new());
    for ring in loops {
        let mut place =
            |vertex: u32| *places.entry(vertex).or_insert_with(|| (distinct.len(), distinct.push(vertex)).0);
        let ring: Vec<_> = ring.iter().map(|vertex| place(*vertex)).collect();
        edges.extend((0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]]));
    }
    let points = distinct.iter().map(|vertex| spade::mitigate_underflow(Point2::from(point(*vertex).to_array())));
    let mut crossed = false;
    let plane =
        ConstrainedDelaunayTriangulation::<Point2<f64>>::try_bulk_load_cdt(points.collect(), edges.clone(), |_| {
            crossed = true
        })
        .ok()?;
    if crossed || plane.num_vertices() != distinct.len() {
        return None;
    }
    let mut filled = vec![false; plane.num_all_faces()];
    let mut pending = Vec::new();
    for [from, to] in edges.into_iter().map(|edge| edge.map(FixedVertexHandle::from_index)) {
        pending.push(plane.get_edge_from_neighbors(from, to)?.face());
        while let Some(face) = pending.pop() {
            let face = face.as_inner()?;
            if !std::mem::replace(&mut filled[face.index()], true) {
                triangles.push(face.vertices().map(|vertex| distinct[vertex.index()]));
                let open = face.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
                pending.extend(open.map(|edge| edge.rev().face()));
            }
        }
    }
    Some(triangles)
}

/// Whether a loop turns clearly left at every vertex.
fn is_convex(ring: &[u32], point: impl Fn(u32) -> DVec2) -> bool {
    (0..ring.len()).all(|index| {
        let [a, b, c] = [0, 1, 2].map(|ahead| point(ring[(index + ahead) % ring.len()]));
        (b - a).perp_dot(c - b) > 1e-5 * (b - a).dot(c - b).abs()
    })
}

/// Triangulates a convex chain without the slivers of a fan.
fn halve(chain: &[u32], triangles: &mut Vec<[u32; 3]>) {
    if let [first, _, .., last] = *chain {
        let middle = chain.len() / 2;
        triangles.push([first, chain[middle], last]);
        halve(&chain[..=middle], triangles);
        halve(&chain[middle..], triangles);
    }
}
