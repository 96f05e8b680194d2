//! A drawn part as numbers, with the linear rules that they have been made to obey.

use glam::{DAffine3, DVec2};

use super::form::{Form, NUMBERS, Point};
use crate::Part;
use crate::flow::pose::{axis_of, on_world_planes};
use crate::part::{Edge, Loop, Operation, Slot};

/// A sketch has this many levels across its longer side.
const SKETCH_LEVELS: f64 = 95.0;

/// A loop: a circle has one point and a radius, and a path has a point and a bulge for each vertex.
#[derive(Clone)]
pub struct Ring {
    pub points: Vec<Point>,
    pub bulges: Vec<f64>,
    pub radius: Option<Form>,
}

/// A circle, or an arc with the edge that it is at the moment.
#[derive(Clone, Copy)]
pub struct Round {
    pub centre: Point,
    pub radius: Form,
    pub arc: Option<Edge>,
}

/// A step with one face.
#[derive(Clone)]
pub struct Prism {
    pub operation: Operation,
    /// The world axes of the sketch's x and y, and of the extrusion.
    pub axes: [usize; 3],
    /// The lower and upper world coordinate.
    pub span: [Form; 2],
    /// The boundary, then the holes.
    pub rings: Vec<Ring>,
    /// The spacing of the levels that the sketch was drawn on.
    pub quantum: f64,
}

/// Where the solid ends in some direction, and whether it ends in a flat face.
#[derive(Clone, Copy)]
pub struct Limit {
    pub coordinate: Form,
    pub is_flat: bool,
}

pub struct Model {
    /// Gives everything but the numbers and bulges.
    template: Part,
    /// The step and slot of each number.
    pub slots: Vec<(usize, Slot)>,
    pub values: Form,
    pub prisms: Vec<Prism>,
    /// Orthonormal forms that are held at zero.
    pub rules: Vec<Form>,
}

impl Model {
    /// `None` for a part with a slanted plane, or one that no token sequence gives.
    pub fn new(drawn: &Part) -> Option<Self> {
        let template = on_world_planes(drawn, DAffine3::IDENTITY)?;
        let (mut slots, mut values, mut prisms) = (Vec::new(), Form::ZERO, Vec::new());
        for (index, step) in template.steps.iter().enumerate() {
            let first = slots.len();
            for (slot, value) in step.slots() {
                *values.0.get_mut(slots.len())? = value;
                slots.push((index, slot));
            }
            let mut numbers = (first..NUMBERS).map(Form::unit);
            let [near, far] = [numbers.next()?, numbers.next()?];
            let span = if step.plane.normal.element_sum() > 0.0 { [near, far] } else { [far * -1.0, near * -1.0] };
            let mut ring = |ring: &Loop| {
                let points = (0..ring.curve_count()).map(|_| Some(Point([numbers.next()?, numbers.next()?])));
                let points = points.collect::<Option<_>>()?;
                Some(match ring {
                    Loop::Circle { .. } => Ring { points, bulges: Vec::new(), radius: numbers.next() },
                    Loop::Path(vertices) => {
                        Ring { points, bulges: vertices.iter().map(|v| v.bulge).collect(), radius: None }
                    }
                })
            };
            let [face] = &step.faces[..] else { return None };
            let [low, high] = face.boundary.bounds();
            prisms.push(Prism {
                operation: step.operation,
                axes: [step.plane.x_axis, step.plane.y_axis(), step.plane.normal].map(axis_of),
                span,
                rings: face.loops().map(&mut ring).collect::<Option<_>>()?,
                quantum: (high - low).max_element() / SKETCH_LEVELS,
            });
        }
        (!prisms.is_empty()).then_some(Self { template, slots, values, prisms, rules: Vec::new() })
    }

    pub fn part(&self, values: &Form) -> Part {
        let mut part = self.template.clone();
        for ((step, slot), value) in self.slots.iter().zip(values.0) {
            *part.steps[*step].slot_mut(*slot).expect("the slots are the template's") = value;
        }
        for (step, prism) in part.steps.iter_mut().zip(&self.prisms) {
            for (ring, forms) in step.loops_mut().zip(&prism.rings) {
                if let Loop::Path(vertices) = ring {
                    vertices.iter_mut().zip(&forms.bulges).for_each(|(vertex, bulge)| vertex.bulge = *bulge);
                }
            }
        }
        part
    }

    /// Holds all of `forms` at zero from now on, unless that moves a number by more than `slack` or shrinks an edge,
    /// a radius or a depth to half.
    pub fn impose(&mut self, forms: impl IntoIterator<Item = Form>, slack: f64) -> bool {
        let (kept, mut values) = (self.rules.len(), self.values);
        for form in forms {
            if let Some(rule) = form.beyond(&self.rules) {
                values = values - rule * rule.at(&values);
                self.rules.push(rule);
            }
        }
        let moved = (values - self.values).largest();
        let stays = |size: Form| size.at(&values) > size.at(&self.values) / 2.0;
        let accepted = moved <= slack && (moved < 1e-12 || self.own_sizes().all(stays));
        if accepted {
            self.values = values;
        } else {
            self.rules.truncate(kept);
        }
        accepted
    }

    /// The depth of each step, the radius of each circle and the chord of each edge.
    pub fn own_sizes(&self) -> impl Iterator<Item = Form> {
        self.prisms.iter().flat_map(|prism| {
            let chords = prism.rings.iter().flat_map(Ring::chords).map(|chord| chord.length(&self.values));
            chords.chain(prism.rings.iter().filter_map(|ring| ring.radius)).chain([prism.depth()])
        })
    }

    /// The lower and upper limit, along a world axis, of all that is added.
    pub fn limits(&self, axis: usize) -> [Limit; 2] {
        [0, 1].map(|end| {
            let sign = [-1.0, 1.0][end];
            let added = self.prisms.iter().filter(|prism| prism.operation == Operation::Add);
            let reach = |limit: &Limit| sign * limit.coordinate.at(&self.values);
            let limits = added.map(|prism| prism.limits(axis, &self.values)[end]);
            limits.max_by(|a, b| reach(a).total_cmp(&reach(b))).expect("the first step adds")
        })
    }
}

impl Prism {
    pub fn depth(&self) -> Form {
        self.span[1] - self.span[0]
    }

    /// Which of the sketch's axes a world axis is. `None` for that of the extrusion.
    pub fn sketch_axis(&self, axis: usize) -> Option<usize> {
        self.axes[..2].iter().position(|own| *own == axis)
    }

    pub fn limits(&self, axis: usize, values: &Form) -> [Limit; 2] {
        match self.sketch_axis(axis) {
            Some(own) => self.rings[0].limits(own, values, self.quantum),
            None => self.span.map(|coordinate| Limit { coordinate, is_flat: true }),
        }
    }

    /// The coordinates of the flat faces that are at right angles to a world axis.
    pub fn levels(&self, axis: usize, values: &Form) -> Vec<Form> {
        let Some(own) = self.sketch_axis(axis) else { return self.span.into() };
        let lines = self.rings.iter().flat_map(Ring::lines);
        lines.filter(|[start, end]| (*end - *start).at(values)[own].abs() < 1e-9).map(|line| line[0].0[own]).collect()
    }
}

impl Ring {
    /// The ends of edge `index`, counted round and round.
    pub fn ends(&self, index: usize) -> [Point; 2] {
        [index, index + 1].map(|index| self.points[index % self.points.len()])
    }

    pub fn edge(&self, index: usize, values: &Form) -> Edge {
        let [start, end] = self.ends(index).map(|point| point.at(values));
        Edge { start, end, bulge: self.bulges[index % self.bulges.len()] }
    }

    pub fn chord(&self, index: usize) -> Point {
        let [start, end] = self.ends(index);
        end - start
    }

    pub fn chords(&self) -> impl Iterator<Item = Point> {
        (0..self.bulges.len()).map(|index| self.chord(index))
    }

    pub fn lines(&self) -> impl Iterator<Item = [Point; 2]> {
        (0..self.bulges.len()).filter(|index| self.bulges[*index] == 0.0).map(|index| self.ends(index))
    }

    pub fn is_polygon(&self) -> bool {
        self.radius.is_none() && self.bulges.iter().all(|bulge| *bulge == 0.0)
    }

    pub fn rounds(&self, values: &Form) -> Vec<Round> {
        let arc = |(index, bulge): (usize, &f64)| Round {
            centre: self.points[index] + self.chord(index).turned(DVec2::new(0.5, (bulge.recip() - bulge) / 4.0)),
            radius: self.chord(index).length(values) * ((bulge.recip() + bulge).abs() / 4.0),
            arc: Some(self.edge(index, values)),
        };
        let circle = self.radius.map(|radius| Round { centre: self.points[0], radius, arc: None });
        self.bulges.iter().enumerate().filter(|(_, bulge)| **bulge != 0.0).map(arc).chain(circle).collect()
    }

    /// The lower and upper limit along a sketch axis. An edge within `quantum` of level counts as flat.
    pub fn limits(&self, axis: usize, values: &Form, quantum: f64) -> [Limit; 2] {
        [-1.0, 1.0].map(|sign| {
            let direction = sign * DVec2::AXES[axis];
            let rounds = self.rounds(values).into_iter().filter(|round| round.faces(direction, values));
            let reaches = rounds.map(|round| round.centre.along(direction) + round.radius);
            let reaches = reaches.chain(self.points.iter().map(|point| point.along(direction)));
            let reach = reaches.max_by(|a, b| a.at(values).total_cmp(&b.at(values))).unwrap_or(Form::ZERO);
            let is_there = |point: &Point| (reach - point.along(direction)).at(values) < quantum;
            Limit { coordinate: reach * sign, is_flat: self.lines().any(|line| line.iter().all(is_there)) }
        })
    }
}

impl Round {
    /// Whether the curve has a point in this direction from its centre, clear of its ends.
    pub fn faces(&self, direction: DVec2, values: &Form) -> bool {
        let Some(arc) = self.arc else { return true };
        let to_middle = arc.middle() - self.centre.at(values);
        direction != DVec2::ZERO && to_middle.angle_to(direction).abs() < arc.sweep().abs() / 2.0 - 0.05
    }
}
