//! Measures any model by finding how much of each prism's surface bounds the solid.
//!
//! A point of a face is on the boundary when the solid lies on just one side of it. Where faces coincide, the first
//! prism's face counts. Volume and moments follow by the divergence theorem. Each face meets only the prisms near it,
//! so the work grows with the number of steps and not with its square.

mod flat;
mod quadrature;
mod round;
mod section;

use glam::{DAffine3, DVec3};

use super::boxes::{Bounds, BoxTree};
use super::budget::Budget;
use super::column::{Column, Span};
use super::curve::Curve;
use super::model::{ANGLE_TOLERANCE, Model, Prism};
use super::tally::Tally;
use crate::Result;

/// Arcs that stand for a whole ellipse, whose area then errs by about a part in ten million; and how many do when that
/// is too much beside the solid.
const ELLIPSE_ARCS: [f64; 2] = [64.0, 512.0];

/// Whether a prism lies just behind a face, and just in front of it.
type Sides = [bool; 2];

/// Where a prism holds a line that lies in a face.
#[derive(Clone, Copy)]
struct Cover {
    prism: usize,
    sides: Sides,
    span: Span,
}

struct Surface<'a> {
    model: &'a Model,
    tree: BoxTree,
    budget: &'a Budget,
    ellipse_arcs: f64,
    tally: Tally,
    /// The solid just behind the line, and just in front.
    columns: [Column; 2],
}

/// A prism near a face, as seen from that face.
struct Neighbour<'a> {
    index: usize,
    prism: &'a Prism,
    /// From the face's frame to the prism's.
    motion: DAffine3,
    /// A box around the face, in the prism's frame.
    place: Bounds,
    /// Whether the whole face is inside the prism's outline.
    surrounds: bool,
}

pub fn tally(model: &Model, budget: &Budget) -> Result<Tally> {
    let tally = total(model, ELLIPSE_ARCS[0], budget)?;
    let curves = model.prisms.iter().flat_map(|prism| &prism.outline.curves);
    let radius = curves.map(|curve| curve.radius).fold(0.0, f64::max).min(model.size);
    let is_slanted = |cosine: f64| ANGLE_TOLERANCE < cosine && cosine < 1.0 - 1e-13;
    let slants = |a: &DAffine3| model.axes.iter().any(|b| is_slanted(a.z_axis.dot(b.z_axis).abs()));
    if tally.volume < 3e-3 * radius.powi(2) * model.size && model.axes.iter().any(slants) {
        return total(model, ELLIPSE_ARCS[1], budget);
    }
    Ok(tally)
}

fn total(model: &Model, ellipse_arcs: f64, budget: &Budget) -> Result<Tally> {
    let (tree, tally) = (model.prism_tree(), Tally::new(model));
    let mut surface = Surface { model, tree, budget, ellipse_arcs, tally, columns: Default::default() };
    for (index, prism) in model.prisms.iter().enumerate() {
        let frame = model.axes[prism.axis];
        // A hole's ends lie within those of its boundary.
        if prism.ring == 0 {
            for (level, sides) in prism.span.into_iter().zip([[false, true], [true, false]]) {
                let plane = frame * DAffine3::from_translation(level * DVec3::Z);
                surface.add_flat(index, sides, &plane, &prism.outline.curves)?;
            }
        }
        for curve in &prism.outline.curves {
            if curve.is_arc() {
                surface.add_round(index, curve, prism.span)?;
                continue;
            }
            let (along, length) = curve.chord().extend(0.0).normalize_and_length();
            let wall = DAffine3::from_cols(along, DVec3::Z, along.cross(DVec3::Z), curve.edge.start.extend(0.0));
            surface.add_flat(index, [true, false], &(frame * wall), &rectangle([0.0, length], prism.span))?;
        }
    }
    Ok(surface.tally)
}

/// Anticlockwise, given rising ranges of x and y.
fn rectangle(x: Span, y: Span) -> [Curve; 4] {
    let corners = [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])];
    [0, 1, 2, 3].map(|index| Curve::line(corners[index].into(), corners[(index + 1) % 4].into()))
}

impl<'a> Surface<'a> {
    /// The other prisms that may touch a face of `owner`, in order. `bounds` is in the face's frame.
    fn neighbours(&self, owner: usize, frame: &DAffine3, bounds: &Bounds) -> Result<Vec<Neighbour<'a>>> {
        let model = self.model;
        let mut found = Vec::new();
        let mut work = 0;
        let searched = self.tree.search(&bounds.moved(frame), |index| {
            if index == owner {
                return;
            }
            let prism = &model.prisms[index];
            let motion = DAffine3::from_mat3(model.axes[prism.axis].matrix3.transpose()) * *frame;
            let place = bounds.moved(&motion).grown(2.0 * model.tolerance);
            work += 20;
            if prism.outline.bounds.spanning(prism.span).touches(&place) {
                let mut crossed = false;
                work += prism.outline.search(&place, |_| crossed = true);
                let (surrounds, tested) =
                    if crossed { (false, 0) } else { prism.outline.contains(place.centre().truncate()) };
                work += tested;
                if crossed || surrounds {
                    found.push(Neighbour { index, prism, motion, place, surrounds });
                }
            }
        });
        self.budget.spend(searched + work)?;
        found.sort_unstable_by_key(|neighbour| neighbour.index);
        Ok(found)
    }

    /// Builds the solid on each side of a line. Changes are noted only if the line stands for some real width.
    fn build_columns(&mut self, covers: &[Cover], telling: bool) {
        for (side, column) in self.columns.iter_mut().enumerate() {
            let covers = covers.iter().filter(|cover| cover.sides[side]);
            let covers = covers.map(|cover| (&self.model.prisms[cover.prism], cover.span));
            column.build(&self.model.recipe, covers, |step, length| {
                self.tally.note_change(step, if telling { length } else { 0.0 });
            });
        }
    }
}

impl Cover {
    /// Whether the prism has a face here that counts in place of `owner`'s.
    fn outranks(&self, owner: usize) -> bool {
        self.prism < owner && self.sides[0] != self.sides[1]
    }
}
