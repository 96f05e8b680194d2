//! The surface of the columns over an arrangement: a wall where neighbours differ, and caps between the walls' rims.

use std::ops::Range;

use super::chords::{Chords, check_triangle_count};
use super::{Mesh, cap, sew};
use crate::Result;
use crate::geometry::arrangement::Arrangement;
use crate::geometry::budget::Budget;
use crate::geometry::column::{self, Span};
use crate::geometry::stack::Columns;

/// The top or bottom edge of a wall, as the border of the cap on its left.
struct Rim {
    level: f64,
    faces_up: bool,
    side: usize,
    /// The vertices within the piece, in the piece's direction.
    row: Range<u32>,
}

/// The mesh in the frame of the arrangement. `None` if its chords do not close up.
pub fn extrude(arrangement: &Arrangement, chords: &Chords, columns: &Columns, budget: &Budget) -> Result<Option<Mesh>> {
    // Each wall is the side that has the solid on its left, and a span.
    let mut walls: Vec<(usize, Span)> = Vec::new();
    for piece in 0..arrangement.pieces.len() {
        let beside = arrangement.cells_beside(piece).map(|cell| columns.over(cell));
        column::differences(beside, |span, solid| walls.push((2 * piece + solid, span)));
    }
    check_triangle_count(walls.iter().map(|(side, _)| 4 * (1 + chords.0[side / 2].len())).sum())?;

    // The mesh's first vertices are the walls' corners, sorted so that those over one vertex rise in order.
    let ends = walls
        .iter()
        .flat_map(|&(side, span)| [side, side ^ 1].map(|side| span.map(|level| (arrangement.origin(side), level))));
    let mut corners: Vec<_> = ends.flatten().collect();
    corners.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    corners.dedup();
    let corner =
        |side: usize, level: f64| corners.partition_point(|other| *other < (arrangement.origin(side), level)) as u32;
    let vertices = corners.iter().map(|(vertex, level)| arrangement.vertices[*vertex].extend(*level)).collect();
    let mut mesh = Mesh { vertices, triangles: Vec::new() };

    let mut rims = Vec::with_capacity(2 * walls.len());
    for (side, span) in walls {
        let rows = [0, 1].map(|end| {
            let first = mesh.vertices.len() as u32;
            mesh.vertices.extend(chords.0[side / 2].iter().map(|point| point.extend(span[end])));
            // The wall ends either because its own solid does, or because solid begins across it.
            let own = columns.over(arrangement.cell_of[side]);
            let is_own = own[own.partition_point(|solid| solid[1] < span[1])][end] == span[end];
            let row = first..mesh.vertices.len() as u32;
            rims.push(Rim {
                level: span[end],
                faces_up: is_own == (end == 1),
                side: side ^ usize::from(!is_own),
                row: row.clone(),
            });
            row
        });
        let upright = |side: usize| (corner(side, span[0]), corner(side, span[1]) - corner(side, span[0]), 1);
        let within = along(side, rows[0].clone()).map(|bottom| (bottom, 1, rows[1].start - rows[0].start));
        let mut previous = upright(side);
        for next in within.chain([upright(side ^ 1)]) {
            join_uprights(previous, next, &mut mesh.triangles);
            previous = next;
        }
    }

    rims.sort_unstable_by(|a, b| a.level.total_cmp(&b.level).then((a.faces_up, a.side).cmp(&(b.faces_up, b.side))));
    // A plate's top is its bottom over again, so the last cap is kept: its rims, its loops and its triangles.
    let mut last: (&[Rim], Vec<Vec<u32>>, Vec<[u32; 3]>) = Default::default();
    let mut renamed = vec![0; mesh.vertices.len()];
    for rims in rims.chunk_by(|a, b| (a.level, a.faces_up) == (b.level, b.faces_up)) {
        let Some(loops) = trace_loops(arrangement, rims, |side| corner(side, rims[0].level)) else { return Ok(None) };
        let triangles = if rims.iter().map(|rim| rim.side).eq(last.0.iter().map(|rim| rim.side)) {
            last.1.iter().flatten().zip(loops.iter().flatten()).for_each(|(old, new)| renamed[*old as usize] = *new);
            last.2.into_iter().map(|triangle| triangle.map(|old| renamed[old as usize])).collect()
        } else {
            let Some(triangles) = cap::triangulate(&loops, &mesh.vertices, budget)? else { return Ok(None) };
            triangles
        };
        mesh.triangles.extend(triangles.iter().map(|&[a, b, c]| if rims[0].faces_up { [a, b, c] } else { [a, c, b] }));
        last = (rims, loops, triangles);
    }
    Ok(sew::sew(mesh))
}

/// A piece's vertices in the direction of one of its sides.
fn along(side: usize, row: Range<u32>) -> impl Iterator<Item = u32> {
    row.clone().map(move |vertex| if side.is_multiple_of(2) { vertex } else { row.start + row.end - 1 - vertex })
}

/// Fills the wall between two rising chains of vertices, each a first vertex, a number of links and a stride.
fn join_uprights(left: (u32, u32, u32), right: (u32, u32, u32), triangles: &mut Vec<[u32; 3]>) {
    let links = |(first, count, stride): (u32, u32, u32)| {
        (0..count).map(move |link| [link, link + 1].map(|at| first + at * stride))
    };
    let top_right = right.0 + right.1 * right.2;
    triangles.extend(links(right).map(|[low, high]| [left.0, low, high]));
    triangles.extend(links(left).map(|[low, high]| [low, top_right, high]));
}

/// Chains the rims of one cap, given in the order of their sides.
fn trace_loops(arrangement: &Arrangement, rims: &[Rim], corner: impl Fn(usize) -> u32) -> Option<Vec<Vec<u32>>> {
    let mut traced = vec![false; rims.len()];
    let mut loops = Vec::new();
    for first in 0..rims.len() {
        let (mut index, mut ring) = (first, Vec::new());
        while !std::mem::replace(&mut traced[index], true) {
            let Rim { side, row, .. } = &rims[index];
            ring.push(corner(*side));
            ring.extend(along(*side, row.clone()));
            let start = arrangement.next[*side];
            let turn = |side: &usize| Some(arrangement.next[side ^ 1]).filter(|next| *next != start);
            index = std::iter::successors(Some(start), turn)
                .find_map(|side| rims.binary_search_by_key(&side, |rim| rim.side).ok())?;
        }
        if !ring.is_empty() {
            loops.push(ring);
        }
    }
    Some(loops)
}
