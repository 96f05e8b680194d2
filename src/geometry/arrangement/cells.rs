//! Traces the cells between the pieces, and finds the rings that cover each.

use std::cell::OnceCell;
use std::f64::consts::TAU;

use glam::DVec2;

use super::{Arrangement, Cell};
use crate::Result;
use crate::geometry::boxes::{Bounds, BoxTree};
use crate::geometry::budget::Budget;
use crate::geometry::curve::{Curve, Outline, sector};
use crate::geometry::sets::Sets;

const UNSET: usize = usize::MAX;

/// A closed path of sides: anticlockwise round a cell, or clockwise round an island of connected pieces.
struct Border {
    first_side: usize,
    island: usize,
    area: f64,
    moment: DVec2,
    girth: f64,
    cell: usize,
}

impl Arrangement {
    /// Returns false if the pieces do not form a planar graph.
    pub(super) fn find_cells(&mut self, budget: &Budget) -> Result<bool> {
        self.link_sides(budget)?;
        let mut islands = Sets::new(self.vertices.len());
        self.pieces.iter().for_each(|piece| islands.join(piece.ends[0], piece.ends[1]));
        let (mut borders, border_of) = self.trace_borders(&mut islands);

        // An island's shore is its border of least signed area. Larger islands come first, as they may hold others.
        let mut shores: Vec<_> = (0..borders.len()).collect();
        let by_area = |a: &usize, b: &usize| borders[*a].area.total_cmp(&borders[*b].area);
        shores.sort_unstable_by(|a, b| borders[*a].island.cmp(&borders[*b].island).then(by_area(a, b)));
        shores.dedup_by_key(|border| borders[*border].island);
        shores.sort_unstable_by(by_area);
        // Euler's formula, in which an island of one vertex has no border.
        if self.vertices.len() + borders.len() != self.pieces.len() + islands.count() + shores.len() {
            return Ok(false);
        }

        let surroundings = self.surroundings(&borders, &shores, budget)?;
        self.cells.reserve(borders.len());
        self.cells.push(Cell::default());
        let mut pending = Vec::new();
        for (index, shore) in shores.into_iter().enumerate() {
            let around = surroundings.get(index).copied().flatten().map(|border| borders[border].cell);
            borders[shore].cell = around.filter(|cell| *cell != UNSET).unwrap_or(0);
            pending.push(shore);
            while let Some(border) = pending.pop() {
                let mut side = borders[border].first_side;
                loop {
                    let beyond = border_of[side ^ 1];
                    if borders[beyond].cell == UNSET {
                        borders[beyond].cell = self.add_cell_beyond(side, borders[border].cell, budget)?;
                        pending.push(beyond);
                    }
                    side = self.next[side];
                    if side == borders[border].first_side {
                        break;
                    }
                }
            }
        }
        for border in &borders {
            let cell = &mut self.cells[border.cell];
            cell.area += border.area;
            cell.moment += border.moment;
            cell.girth += border.girth;
            cell.borders += 1;
        }
        self.cell_of = border_of.into_iter().map(|border| borders[border].cell).collect();
        Ok(true)
    }

    /// Orders the sides round each vertex, and from that sets the side that follows each.
    fn link_sides(&mut self, budget: &Budget) -> Result<()> {
        let mut leaving: Vec<_> = (0..2 * self.pieces.len()).map(|side| (self.origin(side), side, 0.0)).collect();
        leaving.sort_unstable_by_key(|entry| entry.0);
        self.next = vec![0; leaving.len()];
        for star in leaving.chunk_by_mut(|a, b| a.0 == b.0) {
            if star.len() > 2 {
                self.sort_anticlockwise(star, budget)?;
            }
            for (index, entry) in star.iter().enumerate() {
                self.next[entry.1 ^ 1] = star[(index + star.len() - 1) % star.len()].1;
            }
        }
        Ok(())
    }

    /// Sorts entries of a vertex, a side that leaves it, and room for that side's heading.
    fn sort_anticlockwise(&self, star: &mut [(usize, usize, f64)], budget: &Budget) -> Result<()> {
        for entry in star.iter_mut() {
            let edge = self.edge(entry.1);
            // The order begins in a direction in which sketches seldom have tangents.
            entry.2 = ((edge.end - edge.start).to_angle() - edge.sweep() / 2.0 + 0.123_456).rem_euclid(TAU);
        }
        star.sort_unstable_by(|a, b| a.2.total_cmp(&b.2));
        // Sides that leave nearly together are told apart by where each has got to when the shorter ends.
        let out_of_order = |first: (usize, usize, f64), second: (usize, usize, f64)| {
            let edges = [first.1, second.1].map(|side| self.edge(side));
            let chords = edges.map(|edge| edge.start.distance(edge.end));
            let bend = |index: usize| {
                let half_sweep_sine = 2.0 * edges[index].bulge / (1.0 + edges[index].bulge.powi(2));
                (half_sweep_sine * chords[0].min(chords[1]) / chords[index] / 2.0).asin()
            };
            (second.2 - first.2).abs() < 0.01 && first.2 + bend(0) > second.2 + bend(1)
        };
        for mut index in 1..star.len() {
            while index > 0 && out_of_order(star[index - 1], star[index]) {
                budget.spend(4)?;
                star.swap(index - 1, index);
                index -= 1;
            }
        }
        Ok(())
    }

    fn sides_from(&self, first: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(first), move |side| Some(self.next[*side]).filter(|next| *next != first))
    }

    /// The borders, and the border of each side.
    fn trace_borders(&self, islands: &mut Sets) -> (Vec<Border>, Vec<usize>) {
        let mut borders = Vec::new();
        let mut border_of = vec![UNSET; self.next.len()];
        for first_side in 0..self.next.len() {
            if border_of[first_side] != UNSET {
                continue;
            }
            let (anchor, island) = (self.vertices[self.origin(first_side)], islands.root(self.origin(first_side)));
            let mut border = Border { first_side, island, area: 0.0, moment: DVec2::ZERO, girth: 0.0, cell: UNSET };
            for side in self.sides_from(first_side) {
                let edge = self.edge(side);
                let (area, moment) = sector(&edge, anchor);
                border.area += area;
                border.moment += moment + area * anchor;
                border.girth += edge.start.distance(edge.end);
                border_of[side] = borders.len();
            }
            borders.push(border);
        }
        (borders, border_of)
    }

    /// For each shore, the smallest border of another island that encloses it. Empty if there is only one island.
    fn surroundings(&self, borders: &[Border], shores: &[usize], budget: &Budget) -> Result<Vec<Option<usize>>> {
        if shores.len() < 2 {
            return Ok(Vec::new());
        }
        let curves = |border: &Border| self.sides_from(border.first_side).map(|side| Curve::new(self.edge(side), 0.0));
        let smallest_island = -borders[shores[shores.len() - 1]].area;
        let roomy: Vec<_> = (0..borders.len()).filter(|border| borders[*border].area > smallest_island).collect();
        let outlines: Vec<_> = roomy.iter().map(|_| OnceCell::new()).collect();
        let bounds = |border: &usize| Bounds::around(curves(&borders[*border]).map(|curve| curve.bounds()));
        let tree = BoxTree::new(roomy.iter().map(bounds));
        let mut candidates = Vec::new();
        let surrounding = |shore: &usize| {
            let shore = &borders[*shore];
            let point = self.vertices[self.origin(shore.first_side)];
            candidates.clear();
            budget.spend(tree.search(&Bounds::flat(point, point), |index| {
                let border = &borders[roomy[index]];
                if border.island != shore.island && border.area > -shore.area {
                    candidates.push((border.area, index));
                }
            }))?;
            candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for &(_, index) in &candidates {
                let outline = outlines[index].get_or_init(|| Outline::new(curves(&borders[roomy[index]]).collect()));
                let (inside, work) = outline.contains(point);
                budget.spend(work)?;
                if inside {
                    return Ok(Some(roomy[index]));
                }
            }
            Ok(None)
        };
        shores.iter().map(surrounding).collect()
    }

    /// Adds the cell to the right of a side, whose cover is that of the cell to its left but for the rings between.
    fn add_cell_beyond(&mut self, side: usize, left: usize, budget: &Budget) -> Result<usize> {
        let first = self.covers.len();
        self.covers.extend_from_within(self.cells[left].cover.clone());
        for &(ring, turn) in &self.passes[self.pieces[side / 2].rings.clone()] {
            let change = if side.is_multiple_of(2) { -turn } else { turn };
            match self.covers[first..].binary_search_by_key(&ring, |winding| winding.0) {
                Ok(at) if self.covers[first + at].1 == -change => drop(self.covers.remove(first + at)),
                Ok(at) => self.covers[first + at].1 += change,
                Err(at) => self.covers.insert(first + at, (ring, change)),
            }
        }
        budget.spend(16 * (self.covers.len() - first))?;
        self.cells.push(Cell { cover: first..self.covers.len(), ..Cell::default() });
        Ok(self.cells.len() - 1)
    }
}
