//! The division of a plane by closed rings of curves into vertices, pieces and cells.
//!
//! Only the vertices depend on the tolerance. Which rings cover a cell is found by counting crossings from the
//! outside, so the answer is always consistent, however nearly the rings coincide.

mod cells;
mod pieces;

use std::ops::Range;

use glam::DVec2;

use super::budget::Budget;
use super::curve::Curve;
use crate::part::Edge;
use crate::{Error, Result};

/// A ring's index, and how many times it runs along a piece or winds anticlockwise round a cell.
pub type Winding = (usize, i32);

/// A stretch of curve between two vertices that nothing else meets.
pub struct Piece {
    pub ends: [usize; 2],
    pub bulge: f64,
    rings: Range<usize>,
}

/// A connected region that no piece enters.
#[derive(Default)]
pub struct Cell {
    pub area: f64,
    /// The integral of position over the area.
    pub moment: DVec2,
    /// The summed chords of its pieces.
    girth: f64,
    /// The number of separate closed paths around and within it.
    pub borders: usize,
    cover: Range<usize>,
}

impl Cell {
    /// Whether it is so thin that it may come of rounding alone.
    pub fn is_sliver(&self, tolerance: f64) -> bool {
        self.area < 10.0 * tolerance * self.girth
    }
}

/// Piece `p` has two sides: side `2p` runs with it and side `2p + 1` against it, each with its cell on the left.
#[derive(Default)]
pub struct Arrangement {
    pub vertices: Vec<DVec2>,
    pub pieces: Vec<Piece>,
    /// The side that follows each side round its cell.
    pub next: Vec<usize>,
    pub cell_of: Vec<usize>,
    /// Cell 0 is the outside.
    pub cells: Vec<Cell>,
    passes: Vec<Winding>,
    covers: Vec<Winding>,
}

impl Arrangement {
    pub fn new(rings: &[&[Curve]], tolerance: f64, budget: &Budget) -> Result<Self> {
        // Features just as large as the tolerance can snap into a graph that is not planar; another one clears them.
        for factor in [1.0, 3.7, 0.23, 17.0, 71.0] {
            let mut arrangement = Self::default();
            arrangement.cut_pieces(rings, tolerance * factor, budget)?;
            if arrangement.find_cells(budget)? {
                return Ok(arrangement);
            }
        }
        Err(Error::InvalidPart("the part has curves too nearly coincident to tell apart".into()))
    }

    /// The vertex that a side leaves.
    pub fn origin(&self, side: usize) -> usize {
        self.pieces[side / 2].ends[side % 2]
    }

    pub fn edge(&self, side: usize) -> Edge {
        let bulge = self.pieces[side / 2].bulge;
        let [start, end] = [side, side ^ 1].map(|side| self.vertices[self.origin(side)]);
        Edge { start, end, bulge: if side.is_multiple_of(2) { bulge } else { -bulge } }
    }

    /// The cells to the left and right of a piece.
    pub fn cells_beside(&self, piece: usize) -> [usize; 2] {
        [self.cell_of[2 * piece], self.cell_of[2 * piece + 1]]
    }

    /// Each pass of a ring along a piece, in the order of the rings.
    pub fn passes(&self, piece: usize) -> &[Winding] {
        &self.passes[self.pieces[piece].rings.clone()]
    }

    /// The rings that wind round a cell, in order.
    pub fn cover(&self, cell: usize) -> &[Winding] {
        &self.covers[self.cells[cell].cover.clone()]
    }
}
