//! A hole, pocket, notch or boss, recognised by sounding the material around its loop.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};

use super::bites::BiteKind;
use super::loops::{self, Form, NEAR, cell};
use super::prism::{Drawn, Prism, Prisms, hull, material, overlap};
use crate::language::features::site::{parallel, positive};
use crate::language::vocabulary::Word;
use crate::part::{Edge, Loop};

/// How far from a surface it is sounded.
const SKIN: f64 = 3.0 * NEAR;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Base,
    Boss,
    /// The inside of a box, cup or tube, or the cut that makes a block a section.
    Cavity,
    Hole,
    Counterbore,
    Slot,
    Window,
    Pocket,
    Notch,
    Groove,
    Keyway,
    /// Some edges of a solid's outline. The survey lists none.
    Bite(BiteKind),
    /// Something with no name, which only follows what it is on.
    Other,
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub kind: Kind,
    pub solid: bool,
    /// Prisms with one outline: a bore may be drawn once in a flange and again in its hub.
    pub pieces: Vec<usize>,
    pub form: Form,
    /// The word that picks it out by its outline.
    pub look: Word,
    pub area: f64,
    /// The outline's longer and shorter direction, and the extrusion's.
    pub axes: [DVec3; 3],
    /// Along each axis, as far as there is material to cut or air to stand in.
    pub extents: [[f64; 2]; 3],
    /// Which of the six sides have air beyond them.
    pub open: [[bool; 2]; 3],
    pub centre: DVec3,
}

impl Feature {
    /// As drawn, before any sounding.
    pub fn new(prisms: &Prisms, pieces: Vec<usize>) -> Self {
        Self::of(&pieces.iter().map(|piece| &prisms.all[*piece]).collect::<Vec<_>>(), pieces)
    }

    pub fn of(prisms: &[&Prism], pieces: Vec<usize>) -> Self {
        let prism = prisms[0];
        let (form, hub) = loops::form(&prism.ring);
        let axes = axes_of(prism);
        let extents = axes.map(|axis| hull(prisms.iter().map(|prism| prism.extent(axis))).unwrap_or_default());
        let middle: DVec3 = axes.iter().zip(extents).map(|(axis, [low, high])| axis * low.midpoint(high)).sum();
        let centre = hub.map_or(middle, |hub| prism.plane.to_world(hub, prism.plane.to_local(middle).z));
        let (area, open) = (prism.ring.signed_area().abs(), [[false; 2]; 3]);
        let look = match &loops::simplified(&prism.ring) {
            ring if ring.curve_count() <= 2 => Word::RoundOne,
            // Rounded corners take a little from a rectangle's box.
            _ if form == Form::Other
                && area > 0.94 * extents[..2].iter().map(|[low, high]| high - low).product::<f64>() =>
            {
                Word::SquareOne
            }
            _ => Word::OddOne,
        };
        Self { kind: Kind::Other, solid: prism.solid, pieces, form, look, area, axes, extents, open, centre }
    }

    pub fn axis(&self) -> DVec3 {
        self.axes[2]
    }

    pub fn size(&self, axis: usize) -> f64 {
        self.extents[axis][1] - self.extents[axis][0]
    }

    pub fn radius(&self) -> Option<f64> {
        if let Form::Round { radius } = self.form { Some(radius) } else { None }
    }

    pub fn axis_along(&self, direction: DVec3) -> Option<usize> {
        self.axes.iter().position(|axis| parallel(*axis, direction))
    }

    pub fn extent(&self, direction: DVec3) -> [f64; 2] {
        let share = |axis: usize| {
            let [low, high] = self.extents[axis].map(|level| level * self.axes[axis].dot(direction));
            DVec2::new(low.min(high), low.max(high))
        };
        match self.radius() {
            Some(radius) if self.axis_along(direction).is_none() && self.axis().dot(direction).abs() < 1e-6 => {
                [-radius, radius].map(|reach| self.centre.dot(direction) + reach)
            }
            _ => (share(0) + share(1) + share(2)).into(),
        }
    }

    /// Whether the sides that look against and along a direction are open.
    pub fn open_along(&self, direction: DVec3) -> [bool; 2] {
        let Some(axis) = self.axis_along(direction) else { return [false; 2] };
        let [low, high] = self.open[axis];
        if self.axes[axis].dot(direction) > 0.0 { [low, high] } else { [high, low] }
    }

    pub fn is_through(&self) -> bool {
        self.open[2] == [true; 2]
    }

    /// Whether a cut breaks out sideways, as a notch does.
    pub fn is_open_sided(&self) -> bool {
        self.open[..2].iter().flatten().any(|open| *open)
    }

    /// The direction from the closed end of an axis to its open end, if it has one of each.
    pub fn mouth(&self, axis: usize) -> Option<DVec3> {
        let [low, high] = self.open[axis];
        (low != high).then(|| if high { self.axes[axis] } else { -self.axes[axis] })
    }

    /// From the feature's axis to a point.
    pub fn radial(&self, point: DVec3) -> DVec3 {
        (point - self.centre).reject_from_normalized(self.axis())
    }

    pub fn is_coaxial(&self, other: &Self) -> bool {
        parallel(self.axis(), other.axis()) && self.radial(other.centre).length() < NEAR
    }

    /// Equal for features of one kind and outline that point the same way.
    pub fn likeness(&self) -> (Kind, [i64; 6]) {
        // How much of a half-round notch is in the material depends on where it is.
        let (axis, size) = (self.axis(), |axis| self.radius().unwrap_or(self.size(axis)));
        (self.kind, [size(0), size(1), self.area.sqrt(), axis.x, axis.y, axis.z].map(cell))
    }

    pub fn noun(&self) -> &'static str {
        match self.kind {
            Kind::Base => "part",
            Kind::Boss => "boss",
            Kind::Cavity => "cavity",
            Kind::Hole => "hole",
            Kind::Counterbore => "counterbore",
            Kind::Slot => "slot",
            Kind::Window => "window",
            Kind::Pocket => "pocket",
            Kind::Notch | Kind::Bite(BiteKind::Notch) => "notch",
            Kind::Groove => "groove",
            Kind::Keyway => "keyway",
            Kind::Bite(BiteKind::Tab) => "tab",
            Kind::Bite(BiteKind::Corner) => "corner",
            Kind::Bite(BiteKind::End) => "shaped end",
            Kind::Other if self.solid => "body",
            Kind::Other => "feature",
        }
    }

    pub fn set_extent(&mut self, axis: usize, extent: [f64; 2]) {
        self.extents[axis] = extent;
        if axis == 2 || self.radius().is_none() {
            self.centre += self.axes[axis] * (extent[0].midpoint(extent[1]) - self.centre.dot(self.axes[axis]));
        }
    }

    /// The material along the axis, just inside or outside points round the outline, with their outward directions.
    fn soundings(&self, prisms: &Prisms, offset: f64) -> Vec<(DVec3, Vec<[f64; 2]>)> {
        let prism = &prisms.all[self.pieces[0]];
        let corners = self.pieces.iter().flat_map(|piece| prisms.all[*piece].bounds());
        let [low, high] =
            corners.fold([DVec3::MAX, DVec3::MIN], |[low, high], corner| [low.min(corner), high.max(corner)]);
        let nearby = prisms.within([low - SKIN, high + SKIN]);
        let sound = |(point, outward): (DVec2, DVec2)| {
            let point = prism.plane.to_world(point + outward * offset, 0.0);
            (prism.lift(outward), material(&nearby, point, self.axis()))
        };
        rim(&prism.ring, prism.flatten(self.axes[0])).into_iter().map(sound).collect()
    }

    /// Finds a cut's open sides and its kind. Returns whether it has been filled again.
    pub fn sound_cut(&mut self, prisms: &Prisms) -> bool {
        let span = self.extents[2];
        let cuts = |stretch: &&[f64; 2]| overlap(**stretch, span) > NEAR;
        let (inside, outside) = (self.soundings(prisms, -SKIN), self.soundings(prisms, SKIN));
        let Some(walled) = hull(outside.iter().flat_map(|(_, material)| material.iter().filter(cuts)).copied()) else {
            return false;
        };
        let walled = [walled[0].max(span[0]), walled[1].min(span[1])];
        let fills = |stretch: &[f64; 2]| overlap(*stretch, walled) > walled[1] - walled[0] - NEAR;
        if inside.iter().all(|(_, material)| material.iter().any(fills)) {
            return true;
        }
        let meets =
            |level: f64| inside.iter().flat_map(|(_, material)| material).any(|at| at[0] < level && level < at[1]);
        self.open[2] = [!meets(walled[0] - NEAR), !meets(walled[1] + NEAR)];
        self.set_extent(2, walled);
        for axis in 0..2 {
            self.open[axis] = [-1.0, 1.0].map(|sign| {
                let mut facing =
                    outside.iter().filter(|(outward, _)| outward.dot(self.axes[axis]) * sign > 0.6).peekable();
                facing.peek().is_some() && facing.all(|(_, material)| !material.iter().any(|stretch| cuts(&stretch)))
            });
        }
        self.kind = match self.form {
            _ if self.is_open_sided() => self.clip(prisms),
            Form::Round { .. } => Kind::Hole,
            Form::Slot => Kind::Slot,
            _ if self.is_through() => Kind::Window,
            _ => Kind::Pocket,
        };
        false
    }

    /// Trims an open-sided cut to the solids that it is in, and tells a groove from a notch.
    fn clip(&mut self, prisms: &Prisms) -> Kind {
        let drawn = prisms.all[self.pieces[0]].clone();
        let is_cut = |solid: &&Prism| {
            let overlaps = |axis: usize| overlap(solid.extent(self.axes[axis]), self.extents[axis]) > NEAR;
            solid.solid && solid.drawn == Drawn::Boundary && (0..3).all(overlaps)
        };
        let solids: Vec<_> = prisms.touching(drawn.bounds()).iter().map(|at| &prisms.all[*at]).filter(is_cut).collect();
        for axis in 0..2 {
            let [low, high] = self.extents[axis];
            let stock = hull(solids.iter().map(|solid| solid.extent(self.axes[axis]))).unwrap_or([low, high]);
            self.set_extent(axis, [low.max(stock[0]), high.min(stock[1])]);
        }
        let run = (0..3).find(|axis| self.open[*axis] == [true; 2]);
        if run.is_some_and(|run| (0..3).all(|axis| self.size(axis) <= self.size(run))) {
            Kind::Groove
        } else {
            Kind::Notch
        }
    }

    /// Finds which end of a boss is free, and how far it stands out. `middle` is the middle of the base.
    pub fn sound_boss(&mut self, prisms: &Prisms, middle: DVec3) {
        let ([low, high], outside) = (self.extents[2], self.soundings(prisms, SKIN));
        let beside = |level: f64| {
            let stretches = outside.iter().flat_map(|(_, material)| material);
            stretches.filter(move |at| {
                at[0] < level + NEAR && at[1] > level - NEAR && overlap(**at, [low, high]) < high - low - NEAR
            })
        };
        let foot = beside(low).map(|stretch| stretch[1]).reduce(f64::min);
        let head = beside(high).map(|stretch| stretch[0]).reduce(f64::max);
        let rises = if foot.is_some() == head.is_some() {
            (self.centre - middle).dot(self.axis()) > -NEAR
        } else {
            foot.is_some()
        };
        let extent = if rises { [foot.unwrap_or(low), high] } else { [low, head.unwrap_or(high)] };
        self.set_extent(2, extent);
        self.open[2] = [!rises, rises];
        self.kind = Kind::Boss;
    }
}

/// Along an edge, and if possible along the sketch's axes too; of equal sides, the more level and rightward first.
fn axes_of(prism: &Prism) -> [DVec3; 3] {
    let lines: Vec<_> = prism.ring.edges().filter(|edge| !edge.is_arc()).collect();
    let is_square = |edge: &Edge| edge.direction_at(0.0).abs().min_element() < 1e-6;
    // The sides of a tapered link lean both ways, and say nothing of its direction.
    let is_squared_to = |edge: &Edge| {
        let is_square =
            |other: &&Edge| (2.0 * other.direction_at(0.0).angle_to(edge.direction_at(0.0))).sin().abs() < 1e-3;
        lines.iter().filter(is_square).map(Edge::length).sum::<f64>()
            > 0.7 * lines.iter().map(Edge::length).sum::<f64>()
    };
    let longest = lines.iter().max_by(|a, b| a.length().total_cmp(&b.length()));
    let along = match if prism.is_detour() { lines.last() } else { longest } {
        Some(edge) if !lines.iter().any(is_square) && (prism.is_detour() || is_squared_to(edge)) => {
            edge.direction_at(0.0)
        }
        _ => DVec2::X,
    };
    let [first, second] = [along, along.perp()].map(|direction| positive(prism.lift(direction)));
    let width = |axis: DVec3| prism.extent(axis)[1] - prism.extent(axis)[0];
    let rank = |axis: DVec3| axis.abs().dot(DVec3::new(3.0, 2.0, 1.0));
    let swaps = if loops::near(width(first), width(second)) {
        rank(second) > rank(first)
    } else {
        width(second) > width(first)
    };
    let normal = positive(prism.plane.normal);
    if swaps { [second, first, normal] } else { [first, second, normal] }
}

/// A few points round a loop, with their outward directions. ///
/// A circle's lie just to either side of each quarter, where an edge may meet it, and between the quarters, so that a
/// keyway does not open a whole side.
fn rim(ring: &Loop, along: DVec2) -> Vec<(DVec2, DVec2)> {
    if let Loop::Circle { centre, radius } = ring {
        let spoke = |index: u8| {
            DVec2::from_angle(FRAC_PI_2 * (f64::from(index / 3) + [-0.006, 0.006, 0.5][usize::from(index % 3)]))
        };
        return (0..12).map(|index| spoke(index).rotate(along)).map(|spoke| (centre + spoke * radius, spoke)).collect();
    }
    let outward = -ring.signed_area().signum();
    let points =
        |edge: Edge| [0.1, 0.5, 0.9].map(|share| (edge.point_at(share), edge.direction_at(share).perp() * outward));
    ring.edges().step_by(ring.curve_count().div_ceil(8).max(1)).flat_map(points).collect()
}
