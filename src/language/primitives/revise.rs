//! Carries an edit of a part's six-bit drawing back to the part itself, in its own place and precision.
//!
//! The drawing only says what changed. A number that the part already has on the same grid line keeps its exact value.

use glam::DVec2;

use super::build::{first_valid, label, mended};
use super::frame::{Frame, bulge_of, cells_of, draw_ring, line_at, point_at, radius_at, radius_of, sweep_at, transfer};
use super::pair::{Pair, Ring};
use super::tidy::regularise;
use crate::part::{Face, Loop, Operation, Plane, Step, Vertex};
use crate::{Error, Part, Result};

/// One step of a described edit, with its drawing as `T`. Indices count the part's steps from zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Change<T = Vec<super::Code>> {
    Shape(T),
    Redraw(usize, T),
    Drop(usize),
}

impl<T> Change<T> {
    pub fn drawing(&self) -> Option<&T> {
        match self {
            Self::Shape(drawing) | Self::Redraw(_, drawing) => Some(drawing),
            Self::Drop(_) => None,
        }
    }

    /// The same change, with its drawing in another form.
    pub fn try_map<U>(&self, map: impl FnOnce(&T) -> Option<U>) -> Option<Change<U>> {
        Some(match self {
            Self::Shape(drawing) => Change::Shape(map(drawing)?),
            Self::Redraw(index, drawing) => Change::Redraw(*index, map(drawing)?),
            Self::Drop(index) => Change::Drop(*index),
        })
    }
}

pub fn revise(part: &Part, changes: &[Change<Pair>]) -> Result<Part> {
    let frame = Frame::around(part);
    let drawn = frame.draw(part);
    let mut steps: Vec<Option<Step>> = part.steps.iter().cloned().map(Some).collect();
    for change in changes {
        let missing = |index: usize| Error::InvalidPart(format!("the part has no step {}", index + 1));
        let change = change.try_map(mended).ok_or_else(|| Error::InvalidPart("the shape has no outline".into()))?;
        match change {
            Change::Shape(pair) => {
                let step = Source::new(part, &frame, &pair, None).step(&pair);
                steps.push(Some(step.clone().labelled(label(&step, steps.len()))));
            }
            Change::Redraw(index, pair) => {
                let old = part.steps.get(index).ok_or_else(|| missing(index))?;
                let own = (pair.axis == drawn[index].axis).then_some((old, &drawn[index]));
                let step = || Source::new(part, &frame, &pair, own).step(&pair).labelled(&old.label);
                steps[index] = Some(if pair == drawn[index] { old.clone() } else { step() });
            }
            Change::Drop(index) => *steps[..drawn.len()].get_mut(index).ok_or_else(|| missing(index))? = None,
        }
    }
    // Cuts that came before the first step still there have nothing left to cut.
    let first = steps.iter().position(|step| step.as_ref().is_some_and(|step| step.operation == Operation::Add));
    steps[..first.ok_or_else(|| Error::InvalidPart("the edit leaves nothing".into()))?].fill(None);

    // A named dimension lives on only if all that it drives is as it was.
    let untouched = |index: usize| steps.get(index).is_some_and(|step| step.as_ref() == part.steps.get(index));
    let mut dimensions = part.dimensions.clone();
    dimensions.retain(|dimension| dimension.ties.iter().all(|tie| untouched(tie.step)));
    for tie in dimensions.iter_mut().flat_map(|dimension| &mut dimension.ties) {
        tie.step = steps[..tie.step].iter().flatten().count();
    }
    first_valid([Part { name: part.name.clone(), steps: steps.into_iter().flatten().collect(), dimensions }])
}

/// The exact numbers from which one step is rebuilt.
struct Source<'a> {
    /// The step that is redrawn, with its drawing.
    own: Option<(&'a Step, &'a Pair)>,
    /// The plane of the drawing.
    view: Plane,
    /// The plane of the result.
    plane: Plane,
    /// The cell along the view's x, y and normal.
    cells: [f64; 3],
    /// Where the part has a corner, centre or face along each of these, the redrawn step's first.
    levels: [Vec<f64>; 3],
    radii: Vec<f64>,
    /// The redrawn step's loops that have not been used again yet.
    spare: Vec<(Ring, &'a Loop)>,
}

impl<'a> Source<'a> {
    fn new(part: &'a Part, frame: &Frame, pair: &Pair, own: Option<(&'a Step, &'a Pair)>) -> Self {
        let view = own.map_or(frame.plane(pair.axis), |(step, _)| frame.view(step).1);
        let cell = frame.cell(pair.zoom);
        let (mut levels, mut radii) = (<[Vec<f64>; 3]>::default(), Vec::new());
        for step in own.iter().map(|(step, _)| *step).chain(&part.steps) {
            let mut points = Vec::new();
            for ring in step.loops() {
                match ring {
                    Loop::Circle { centre, radius } => {
                        points.push(*centre);
                        radii.push(*radius);
                    }
                    Loop::Path(vertices) => points.extend(vertices.iter().map(|vertex| vertex.point)),
                }
            }
            for (axis, direction) in [view.x_axis, view.y_axis(), view.normal].into_iter().enumerate() {
                let corners = points.iter().flat_map(|point| step.span.map(|end| step.plane.to_world(*point, end)));
                levels[axis].extend(corners.map(|corner| view.to_local(corner)[axis]));
                levels[axis].extend(step.extent(direction).map(|end| end - direction.dot(view.origin)));
            }
        }
        let drawn =
            |step: &'a Step| step.loops().map(move |ring| (draw_ring(&transfer(ring, &step.plane, &view), cell), ring));
        Self {
            own,
            view,
            plane: own.map_or(Plane { origin: glam::DVec3::ZERO, ..view }, |(step, _)| step.plane),
            cells: [cell, cell, frame.cell(0)],
            levels,
            radii,
            spare: own.into_iter().flat_map(|(step, _)| drawn(step)).collect(),
        }
    }

    fn step(mut self, pair: &Pair) -> Step {
        let mut face = |rings: &Vec<Ring>| Face {
            boundary: self.ring(&rings[0]),
            holes: rings[1..].iter().map(|ring| self.ring(ring)).collect(),
        };
        let faces = pair.faces.iter().map(&mut face).collect();
        Step::new(pair.operation, self.plane, [0, 1].map(|end| self.end(pair, end)), faces)
    }

    /// One end of the span, along the result's normal.
    fn end(&self, pair: &Pair, end: usize) -> f64 {
        match self.own {
            Some((step, drawn)) if drawn.span[end] == pair.span[end] => {
                step.span[if step.plane.normal.dot(self.view.normal) > 0.0 { end } else { 1 - end }]
            }
            _ => self.plane.to_local(self.view.to_world(DVec2::ZERO, self.level(2, pair.span[end]))).z,
        }
    }

    fn level(&self, axis: usize, line: i8) -> f64 {
        let cell = self.cells[axis];
        let known = self.levels[axis].iter().copied().find(|level| line_at(level / cell) == line);
        known.unwrap_or_else(|| round_length(cells_of(line) * cell, cell))
    }

    fn ring(&mut self, ring: &Ring) -> Loop {
        if let Some(index) = self.spare.iter().position(|(drawn, _)| drawn == ring) {
            return self.spare.remove(index).1.clone();
        }
        let cell = self.cells[0];
        let place = |[x, y]: [i8; 2]| {
            let point = DVec2::new(self.level(0, x), self.level(1, y));
            self.plane.to_local(self.view.to_world(point, 0.0)).truncate()
        };
        let seen = |point: DVec2| point_at(self.view.to_local(self.plane.to_world(point, 0.0)).truncate(), cell);
        let old_loops = || self.own.into_iter().flat_map(|(step, _)| step.loops());
        match ring {
            Ring::Circle { centre: at, radius: number } => {
                let old = old_loops().find_map(|ring| match ring {
                    Loop::Circle { centre, .. } if seen(*centre) == *at => Some(*centre),
                    _ => None,
                });
                let known = self.radii.iter().copied().find(|radius| radius_at(radius / cell) == *number);
                let radius = known.unwrap_or_else(|| round_length(radius_of(*number) * cell, cell / 2.0));
                Loop::Circle { centre: old.unwrap_or_else(|| place(*at)), radius }
            }
            Ring::Path(corners) => {
                let paths = old_loops().filter(|ring| matches!(ring, Loop::Path(_)));
                let edges: Vec<_> = paths.flat_map(Loop::edges).collect();
                let handedness = self.plane.normal.dot(self.view.normal).signum();
                let old_point = |at: [i8; 2]| edges.iter().map(|edge| edge.start).find(|point| seen(*point) == at);
                let vertex = |corner: &super::pair::Corner| {
                    let sweep = corner.sweep * handedness as i8;
                    let mut bulges = edges.iter().flat_map(|edge| [(edge.start, edge.bulge), (edge.end, -edge.bulge)]);
                    let old = bulges.find(|(from, bulge)| seen(*from) == corner.point && sweep_at(*bulge) == sweep);
                    Vertex {
                        point: old_point(corner.point).unwrap_or_else(|| place(corner.point)),
                        bulge: old.map_or(bulge_of(sweep), |(_, bulge)| bulge),
                    }
                };
                let mut path = Loop::Path(corners.iter().map(vertex).collect());
                if corners.iter().all(|corner| old_point(corner.point).is_none()) {
                    regularise(&mut path, cell);
                }
                path
            }
        }
    }
}

/// A length, to the coarsest of 1, 2.5 or 5 times a power of ten that is no coarser than a cell.
fn round_length(length: f64, cell: f64) -> f64 {
    let decade = 10_f64.powf(cell.log10().floor());
    let unit = [5.0, 2.5].into_iter().map(|factor| factor * decade).find(|unit| *unit <= cell).unwrap_or(decade);
    (length / unit).round() * unit
}
