//! Makes a closed surface a manifold: where the solid touches itself, each wedge of it gets vertices of its own.

use std::f64::consts::TAU;

use super::Mesh;

/// Corner `3t + k` is vertex `k` of triangle `t`, and also the edge that leaves it.
fn next(corner: usize) -> usize {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

/// Leaves every edge with just two triangles, and drops unused vertices. `None` if the surface is not closed.
pub fn sew(mesh: Mesh) -> Option<Mesh> {
    let vertex = |corner: usize| mesh.triangles[corner / 3][corner % 3];
    let corners = 3 * mesh.triangles.len();
    let key = |corner: usize| (vertex(corner).min(vertex(next(corner))), vertex(corner).max(vertex(next(corner))));
    // A counting sort by the lesser vertex, so that time grows as the mesh does.
    let mut starts = vec![0; mesh.vertices.len() + 1];
    (0..corners).for_each(|corner| starts[key(corner).0 as usize] += 1);
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    let mut edges = vec![(0, 0); corners];
    for corner in 0..corners {
        let (lesser, greater) = key(corner);
        starts[lesser as usize] -= 1;
        edges[starts[lesser as usize]] = (u64::from(lesser) << 32 | u64::from(greater), corner as u32);
    }
    starts.windows(2).for_each(|run| edges[run[0]..run[1]].sort_unstable());

    let mut twin = vec![0; corners];
    let mut pinched = Vec::new();
    for shared in edges.chunk_by_mut(|a, b| a.0 == b.0) {
        if shared.len() > 2 {
            sort_into_wedges(&mesh, shared);
            pinched.extend(shared.iter().step_by(2).map(|edge| edge.1 as usize));
        }
        let (pairs, []) = shared.as_chunks::<2>() else { return None };
        for [a, b] in pairs.iter().map(|pair| pair.map(|edge| edge.1 as usize)) {
            if vertex(a) == vertex(b) {
                return None;
            }
            (twin[a], twin[b]) = (b, a);
        }
    }
    drop(edges);

    let mut sewn = Mesh {
        vertices: Vec::with_capacity(mesh.vertices.len()),
        triangles: vec![[u32::MAX; 3]; mesh.triangles.len()],
    };
    let renamed = sewn.triangles.as_flattened_mut();
    for first in 0..corners {
        if renamed[first] == u32::MAX {
            let mut corner = first;
            while renamed[corner] == u32::MAX {
                renamed[corner] = sewn.vertices.len() as u32;
                corner = next(twin[corner]);
            }
            sewn.vertices.push(mesh.vertices[vertex(first) as usize]);
        }
    }
    // Wedges that are joined beyond both ends of an edge still share both its vertices, until each has a middle one.
    let mut middles = Vec::new();
    for edge in pinched {
        let ends = [edge, next(edge)].map(|corner| mesh.vertices[vertex(corner) as usize]);
        middles.extend([edge, twin[edge]].map(|corner| (corner, sewn.vertices.len() as u32)));
        sewn.vertices.push(ends[0].midpoint(ends[1]));
    }
    middles.sort_unstable();
    for splits in middles.chunk_by(|a, b| a.0 / 3 == b.0 / 3) {
        let (triangle, whole) = (splits[0].0 / 3, sewn.triangles[splits[0].0 / 3]);
        let mut parts = vec![triangle];
        for &(corner, middle) in splits {
            let edge = [whole[corner % 3], whole[next(corner) % 3]];
            let holds = |part: &usize| edge.iter().all(|end| sewn.triangles[*part].contains(end));
            let part = parts.iter().copied().find(holds)?;
            let halves = edge.map(|end| sewn.triangles[part].map(|vertex| if vertex == end { middle } else { vertex }));
            sewn.triangles[part] = halves[0];
            parts.push(sewn.triangles.len());
            sewn.triangles.push(halves[1]);
        }
    }
    Some(sewn)
}

/// Orders the triangles round an edge so that each pair, from the first, has solid between it.
fn sort_into_wedges(mesh: &Mesh, shared: &mut [(u64, u32)]) {
    let position = |corner: usize| mesh.vertices[mesh.triangles[corner / 3][corner % 3] as usize];
    let first = shared[0].1 as usize;
    let (origin, axis) = (position(first), (position(next(first)) - position(first)).normalize_or_zero());
    let wing = |corner: usize| position(next(next(corner))) - origin;
    // The first triangle's solid is clockwise of it.
    let x = wing(first).reject_from_normalized(axis);
    let angle =
        |corner: u32| wing(corner as usize).dot(x.cross(axis)).atan2(wing(corner as usize).dot(x)).rem_euclid(TAU);
    shared[1..].sort_by(|a, b| angle(a.1).total_cmp(&angle(b.1)));
}
