//! Triangulates the flat ends of extrusions.

use std::ops::Range;

use glam::{DVec2, DVec3};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::Result;
use crate::geometry::budget::Budget;

const FINE_LEVELS: u32 = 4;
const BLOCK: usize = 4096;

type Plane = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// Triangulates, anticlockwise, the region to the left of some loops of vertices. Their z is ignored. `None` if the
/// loops cross.
pub fn triangulate(loops: &[Vec<u32>], vertices: &[DVec3], budget: &Budget) -> Result<Option<Vec<[u32; 3]>>> {
    let point = |vertex: u32| vertices[vertex as usize].truncate();
    if loops.iter().all(|ring| is_convex(ring, point)) {
        let mut triangles = Vec::with_capacity(loops.iter().map(Vec::len).sum());
        loops.iter().for_each(|ring| halve(ring, &mut triangles));
        return Ok(Some(triangles));
    }

    let chain = loops.concat();
    let mut plane = Plane::with_capacity(chain.len(), 3 * chain.len(), 2 * chain.len());
    let mut handles = vec![FixedVertexHandle::from_index(0); chain.len()];
    let mut names = Vec::with_capacity(chain.len());
    for (index, near) in insertions(chain.len()) {
        budget.spend(10)?;
        // Doubling y is exact, and spares the slow tests that points on one circle need.
        let at = spade::mitigate_underflow(Point2::from((point(chain[index]) * DVec2::new(1.0, 2.0)).to_array()));
        let Ok(handle) = plane.insert_with_hint(at, handles[near]) else { return Ok(None) };
        handles[index] = handle;
        // Loops that touch share a vertex, but no two vertices may share a place.
        match names.get(handle.index()) {
            None => names.push(chain[index]),
            Some(name) if *name != chain[index] => return Ok(None),
            Some(_) => {}
        }
    }
    let mut edges = Vec::with_capacity(chain.len());
    for ring in loops {
        let ring = &handles[edges.len()..][..ring.len()];
        edges.extend((0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]]));
    }
    let is_simple = edges.iter().all(|&[from, to]| from != to && plane.try_add_constraint(from, to).len() == 1);
    Ok(is_simple.then(|| fill(&plane, &edges, &names)).flatten())
}

/// Each place of a chain, with an earlier one that is near it. Going from coarse to fine keeps each insertion local,
/// where a bulk load is quadratic on a ring. The fine levels are finished a block at a time, which stays in the cache.
fn insertions(length: usize) -> impl Iterator<Item = (usize, usize)> {
    let refine = |levels: Range<u32>, places: Range<usize>| {
        levels.rev().map(|level| 1 << level).flat_map(move |stride| {
            (places.start + stride..places.end).step_by(2 * stride).map(move |at| (at, at - stride))
        })
    };
    let blocks = (0..length).step_by(BLOCK).map(move |start| start..length.min(start + BLOCK));
    std::iter::once((0, 0))
        .chain(refine(FINE_LEVELS..length.ilog2() + 1, 0..length))
        .chain(blocks.flat_map(move |block| refine(0..FINE_LEVELS, block)))
}

/// The triangles that can be reached from the left of some edges. `None` if those enclose nothing.
fn fill(plane: &Plane, edges: &[[FixedVertexHandle; 2]], names: &[u32]) -> Option<Vec<[u32; 3]>> {
    let mut triangles = Vec::with_capacity(edges.len());
    let mut filled = vec![false; plane.num_all_faces()];
    let mut pending = Vec::new();
    for &[from, to] in edges {
        pending.push(plane.get_edge_from_neighbors(from, to)?.face());
        while let Some(face) = pending.pop() {
            let face = face.as_inner()?;
            if !std::mem::replace(&mut filled[face.index()], true) {
                triangles.push(face.vertices().map(|vertex| names[vertex.index()]));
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
