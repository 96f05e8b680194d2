//! Prisms that share an axis. Their solid is a column of spans over each cell of one arrangement, so its measures and
//! its topology are exact sums.

use super::arrangement::Arrangement;
use super::budget::Budget;
use super::column::{self, Column, Recipe, Span};
use super::model::{Model, Prism};
use super::sets::Sets;
use super::tally::Tally;
use crate::Result;

pub struct Stack<'a> {
    /// In the order of the arrangement's rings.
    pub prisms: Vec<&'a Prism>,
    pub arrangement: Arrangement,
}

/// The solid spans over each cell.
pub struct Columns {
    spans: Vec<Span>,
    /// Where each cell's spans begin, and then where the last cell's end.
    starts: Vec<usize>,
}

impl Columns {
    pub fn over(&self, cell: usize) -> &[Span] {
        &self.spans[self.starts[cell]..self.starts[cell + 1]]
    }
}

impl<'a> Stack<'a> {
    pub fn new(prisms: impl IntoIterator<Item = &'a Prism>, tolerance: f64, budget: &Budget) -> Result<Self> {
        let prisms: Vec<_> = prisms.into_iter().collect();
        let rings: Vec<_> = prisms.iter().map(|prism| prism.outline.curves.as_slice()).collect();
        Ok(Self { arrangement: Arrangement::new(&rings, tolerance, budget)?, prisms })
    }

    /// Carries out a recipe with the prisms of the chosen steps. `changed` is as for [`Column::build`], after a cell.
    pub fn columns(
        &self,
        recipe: &Recipe,
        chosen: impl Fn(usize) -> bool,
        mut changed: impl FnMut(usize, usize, f64),
    ) -> Columns {
        let cells = self.arrangement.cells.len();
        let mut columns = Columns { spans: Vec::with_capacity(cells), starts: Vec::with_capacity(cells + 1) };
        let mut column = Column::default();
        columns.starts.push(0);
        for cell in 0..cells {
            let prisms =
                self.arrangement.cover(cell).iter().filter(|cover| cover.1 > 0).map(|cover| self.prisms[cover.0]);
            let covers = prisms.filter(|prism| chosen(prism.step)).map(|prism| (prism, prism.span));
            column.build(recipe, covers, |step, length| changed(cell, step, length));
            columns.spans.extend(&column.solid);
            columns.starts.push(columns.spans.len());
        }
        columns
    }

    /// Builds and totals the solid of a model that has only these prisms.
    pub fn tally(&self, model: &Model) -> (Tally, Columns) {
        let mut tally = Tally::new(model);
        let cells = &self.arrangement.cells;
        let columns = self.columns(
            &model.recipe,
            |_| true,
            |cell, step, length| {
                if !cells[cell].is_sliver(model.tolerance) {
                    tally.note_change(step, length);
                }
            },
        );
        for (index, cell) in cells.iter().enumerate() {
            let across = cell.moment - cell.area * model.anchor.truncate();
            for &[low, high] in columns.over(index) {
                tally.area += 2.0 * cell.area;
                tally.volume += (high - low) * cell.area;
                tally.moment += (high - low) * across.extend(cell.area * (low.midpoint(high) - model.anchor.z));
            }
        }
        for piece in 0..self.arrangement.pieces.len() {
            let (mut height, mut extent) = (0.0, [f64::INFINITY, f64::NEG_INFINITY]);
            column::differences(self.arrangement.cells_beside(piece).map(|cell| columns.over(cell)), |wall, _| {
                height += wall[1] - wall[0];
                extent = [extent[0].min(wall[0]), wall[1]];
            });
            if height > 0.0 {
                let edge = self.arrangement.edge(2 * piece);
                tally.area += height * edge.length();
                tally.enclose(&edge, extent, &model.to_world);
            }
        }
        (tally, columns)
    }

    /// The number of bodies and of through holes. Material that meets only along an edge or at a point is not joined.
    pub fn topology(&self, columns: &Columns) -> (usize, usize) {
        let arrangement = &self.arrangement;
        // The solid's interior has the shape of a complex with a node for each span, a link where spans meet across a
        // piece, and a sheet where they surround a vertex. Its Euler number is bodies - through holes + cavities.
        let mut euler = 0;
        let mut bodies = Sets::new(columns.spans.len());
        let mut voids = Sets::new(columns.spans.len() + arrangement.cells.len());
        for (index, cell) in arrangement.cells.iter().enumerate() {
            euler += columns.over(index).len() as i64 * (2 - cell.borders as i64);
        }
        for piece in 0..arrangement.pieces.len() {
            let [left, right] = arrangement.cells_beside(piece);
            overlaps(columns.over(left), columns.over(right), |a, b, [low, high]| {
                if low < high {
                    bodies.join(columns.starts[left] + a, columns.starts[right] + b);
                    euler -= 1;
                }
            });
        }
        let mut seen = vec![false; arrangement.vertices.len()];
        let (mut around, mut ends) = (Vec::new(), Vec::new());
        for first in 0..arrangement.next.len() {
            if std::mem::replace(&mut seen[arrangement.origin(first)], true) {
                continue;
            }
            // Every gap in a cell at this vertex reaches the upright line through it, where gaps that touch join.
            let turn = |side: &usize| Some(arrangement.next[side ^ 1]).filter(|next| *next != first);
            around.clear();
            around.extend(std::iter::successors(Some(first), turn).map(|side| arrangement.cell_of[side]));
            ends.clear();
            ends.extend(
                around.iter().flat_map(|&cell| column::gaps(columns.over(cell)).zip(columns.starts[cell] + cell..)),
            );
            ends.sort_unstable_by(|a: &(Span, usize), b| a.0[0].total_cmp(&b.0[0]));
            let (mut reached, mut void) = (ends[0].0[1], ends[0].1);
            for &([low, high], gap) in &ends {
                if low <= reached {
                    voids.join(void, gap);
                } else {
                    euler += 1;
                }
                (reached, void) = (reached.max(high), gap);
            }
        }
        let (bodies, cavities) = (bodies.count(), voids.count() - 1);
        (bodies, usize::try_from((bodies + cavities) as i64 - euler).unwrap_or(0))
    }
}

/// Visits pairs of spans, one of each line, with what they share. That is empty for some pairs.
fn overlaps(first: &[Span], second: &[Span], mut visit: impl FnMut(usize, usize, Span)) {
    let (mut a, mut b) = (0, 0);
    while let (Some(one), Some(other)) = (first.get(a), second.get(b)) {
        visit(a, b, [one[0].max(other[0]), one[1].min(other[1])]);
        if one[1] < other[1] { a += 1 } else { b += 1 }
    }
}
