//! A part as people see it: a main body, and sets of like features on it.

use billet::language::edit::bites::Bitten;
use billet::part::{Face, Loop, Operation, Step};
use glam::{DVec2, DVec3};

use super::additions::{axis_of, fits, main_face, seen_along};
use super::design::Design;
use super::forms::{Bite, BiteKind, IRREGULAR, RECTANGULAR, ROUND, name_of, name_of_bite};
use super::outlines::box_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Hole,
    /// A hole that follows the outline and leaves a wall.
    Hollow,
    Pocket,
    /// A cut that is open at the side.
    Groove,
    Boss,
    /// A solid apart from the main one.
    Body,
    Bite(BiteKind),
}

/// A loop of a step: ring 0 of a face is its boundary.
#[derive(Clone, Debug)]
pub struct Member {
    pub face: usize,
    pub ring: usize,
    pub bite: Option<Bite>,
    /// Its middle, from −1 to 1 across what it is on.
    pub spot: DVec2,
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub kind: Kind,
    pub adjective: &'static str,
    pub step: usize,
    pub axis: usize,
    pub members: Vec<Member>,
    /// The box round one member, along its own plane's axes.
    pub size: DVec3,
    /// The box round what it is on, likewise.
    pub host: DVec3,
    /// For a boss, whether it stands out of the body's back and front; for a cut, whether it opens there.
    pub ends: [bool; 2],
    pub hollow: bool,
    /// Its axis is not the body's.
    pub crosswise: bool,
    /// It ends level with the body's back or front.
    pub flush: bool,
    /// It is a hole in a boss.
    pub on_boss: bool,
}

pub struct Survey {
    /// The name of the main outline as a whole.
    pub name: Option<&'static str>,
    /// The plain outline that it is if its bites are told apart.
    pub core: Option<&'static str>,
    /// The share of its box that the main outline fills.
    pub fullness: f64,
    pub axis: usize,
    pub size: DVec3,
    pub features: Vec<Feature>,
}

impl Feature {
    /// Its width against the narrower side of what it is on.
    pub fn share(&self) -> f64 {
        (self.size.truncate() / self.host.truncate()).max_element()
    }

    pub fn area(&self) -> f64 {
        self.size.x * self.size.y
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.kind, self.adjective, self.axis) == (other.kind, other.adjective, other.axis)
            && (self.area() / other.area()).ln().abs() < 0.35
    }
}

fn follows(inner: &Loop, outer: &Loop) -> bool {
    let ((middle, size), (outer_middle, outer_size)) = (box_of(inner), box_of(outer));
    let least = if let Loop::Circle { .. } = inner { 0.27 } else { 0.55 };
    inner.curve_count() == outer.curve_count()
        && middle.distance(outer_middle) < 0.1 * outer_size.max_element()
        && (size / outer_size).min_element() > least
}

impl Survey {
    pub fn of(design: &Design) -> Self {
        let base = &design.part.steps[0];
        let main = &base.faces[main_face(base)];
        let body = Step { faces: vec![main.boundary.clone().into()], label: String::new(), ..*base };
        let given = |step: usize, ring: &Loop| {
            design.names.iter().find(|name| (name.0, name.1) == (step, ring.curve_count())).map(|name| name.2)
        };
        let name = name_of(&main.boundary);
        // Nobody sees a hexagon as a rectangle with pointed ends.
        let is_whole = given(0, &main.boundary).is_some()
            || name.is_some_and(|name| name.contains("|regular ") || name.contains("triangular"));
        let bitten = Bitten::of(&main.boundary).filter(|_| !is_whole);
        let mut survey = Self {
            name: given(0, &main.boundary).or(name),
            fullness: main.boundary.signed_area().abs() / box_of(&main.boundary).1.element_product(),
            core: bitten.as_ref().map(|bitten| if bitten.rim.is_some() { ROUND } else { RECTANGULAR }),
            axis: axis_of(base),
            size: seen_along(&body, axis_of(base)).1,
            features: Vec::new(),
        };
        for (index, step) in design.part.steps.iter().enumerate() {
            let axis = axis_of(step);
            let (middle, host) = seen_along(&body, axis);
            let limits = [middle.z - host.z / 2.0, middle.z + host.z / 2.0];
            let slack = if step.operation == Operation::Add { 0.02 } else { -0.02 } * host.z;
            let ends = [step.span[0] < limits[0] - slack, step.span[1] > limits[1] + slack];
            let feature = |kind, ring: &Loop, [face, place]: [usize; 2], (middle, host): (DVec2, DVec3)| {
                let (at, size) = box_of(ring);
                Feature {
                    kind,
                    adjective: given(index, ring).or_else(|| name_of(ring)).unwrap_or(IRREGULAR),
                    step: index,
                    axis,
                    members: vec![Member {
                        face,
                        ring: place,
                        bite: None,
                        spot: 2.0 * (at - middle) / host.truncate(),
                    }],
                    size: size.extend(step.depth()),
                    host,
                    ends,
                    hollow: false,
                    crosswise: axis != axis_of(base),
                    flush: (0..2).any(|end| (step.span[end] - limits[end]).abs() < 0.03 * host.z),
                    on_boss: false,
                }
            };
            let on_body = (middle.truncate(), host);
            let side: Face =
                if axis == survey.axis { main.boundary.clone() } else { Loop::rectangle(on_body.0, host.truncate()) }
                    .into();
            for (number, face) in step.faces.iter().enumerate() {
                let is_main = std::ptr::eq(face, main);
                let hollow = face.holes.len() == 1 && follows(&face.holes[0], &face.boundary);
                let kind = match step.operation {
                    Operation::Add if index == 0 => Kind::Body,
                    Operation::Add => Kind::Boss,
                    _ if !fits(&face.boundary, &side, 0.005 * host.x) => Kind::Groove,
                    _ if ends == [true; 2] && axis == survey.axis && follows(&face.boundary, &main.boundary) => {
                        Kind::Hollow
                    }
                    _ if ends == [true; 2] => Kind::Hole,
                    _ => Kind::Pocket,
                };
                if !is_main {
                    survey.add(Feature { hollow, ..feature(kind, &face.boundary, [number, 0], on_body) });
                }
                for (place, hole) in
                    face.holes.iter().enumerate().filter(|_| is_main || (kind == Kind::Boss && !hollow))
                {
                    let (middle, size) = box_of(&face.boundary);
                    let kind = if hollow { Kind::Hollow } else { Kind::Hole };
                    let hole = feature(kind, hole, [number, place + 1], (middle, size.extend(step.depth())));
                    survey.add(Feature { on_boss: !is_main, ends: [true; 2], ..hole });
                }
                for bite in bitten.iter().flat_map(|bitten| &bitten.bites).filter(|_| is_main) {
                    let mut found = feature(Kind::Bite(bite.kind), &bite.outline, [number, 0], on_body);
                    let spot = found.members[0].spot;
                    let [first, last] =
                        [0, bite.run.len()].map(|edge| bite.outline.edges().nth(edge).map_or(spot, |edge| edge.start));
                    let mouth = bite.corner.unwrap_or(first.midpoint(last));
                    let mouth = 2.0 * (mouth - on_body.0) / host.truncate();
                    // A bite is at the edge, however deep it goes or far it stands out.
                    let across = DVec2::from_array(
                        (last - first)
                            .abs()
                            .to_array()
                            .map(|run| f64::from(run < 1e-6 * host.x || bite.corner.is_some())),
                    );
                    found.members[0].spot = mouth * (1.0 - across) + mouth.signum() * across;
                    found.members[0].bite = Some(bite.clone());
                    survey.add(Feature { adjective: name_of_bite(bite), ..found });
                }
            }
        }
        survey
    }

    fn add(&mut self, mut feature: Feature) {
        match self
            .features
            .iter_mut()
            .find(|other| other.step == feature.step && other.hollow == feature.hollow && other.is_like(&feature))
        {
            Some(other) => other.members.append(&mut feature.members),
            None => self.features.push(feature),
        }
    }
}
