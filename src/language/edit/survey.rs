//! What a part is made of: its base, and the features on it.

use std::collections::HashMap;

use glam::DVec3;

use super::feature::{Feature, Kind};
use super::loops::{Form, NEAR, cell, near};
use super::prism::{Drawn, Prism, Prisms, hull, overlap};
use super::refuse;
use crate::language::features::site::{parallel, positive};
use crate::part::Operation;
use crate::{Part, Result};

pub struct Survey<'a> {
    pub prisms: Prisms<'a>,
    /// In the order in which they are drawn.
    pub features: Vec<Feature>,
    /// The feature of each prism.
    pub owners: Vec<usize>,
    base: usize,
}

impl<'a> Survey<'a> {
    pub fn of(part: &'a Part) -> Result<Self> {
        let prisms = Prisms::of(part);
        let adds =
            |prism: &Prism| prism.drawn == Drawn::Boundary && part.steps[prism.address[0]].operation == Operation::Add;
        let solids = || (0..prisms.all.len()).filter(|at| adds(&prisms.all[*at]));
        let Some(first) = solids().next() else { return refuse("the part has no body") };
        let area = |at: usize| prisms.all[at].ring.signed_area().abs();
        let normal = prisms.all[first].plane.normal;
        let level = solids().filter(|at| parallel(prisms.all[*at].plane.normal, normal));
        // A collar round the first solid is a boss, however wide.

        let is_collar = |at: &usize| {
            let (outer, inner) = (prisms.all[first].extent(normal), prisms.all[*at].extent(normal));
            inner[0] > outer[0] + NEAR && inner[1] < outer[1] - NEAR
        };
        let widest = level
            .filter(|at| !is_collar(at))
            .fold(first, |best, next| if area(next) > 1.001 * area(best) { next } else { best });
        let middle = Feature::new(&prisms, vec![widest]).centre;

        let (mut features, mut filled) = (Vec::new(), Vec::new());
        for pieces in stacks(&prisms) {
            let mut feature = Feature::new(&prisms, pieces);
            let prism = &prisms.all[feature.pieces[0]];
            if feature.pieces.contains(&widest) {
                feature.kind = Kind::Base;
            } else if adds(prism) && prism.address[0] != prisms.all[widest].address[0] {
                feature.sound_boss(&prisms, middle);
            } else if !feature.solid && feature.area > NEAR * NEAR && feature.sound_cut(&prisms) {
                filled.push(features.len());
            }
            features.push(feature);
        }
        // Sketches often leave a hole for a boss and extrude the boss through it: the two loops are one feature.
        let bosses = features.iter().enumerate().filter(|(_, feature)| feature.kind == Kind::Boss);
        let bosses: HashMap<_, _> = bosses.map(|(at, boss)| (outline_key(&prisms.all[boss.pieces[0]]), at)).collect();
        for socket in filled {
            let prism = &prisms.all[features[socket].pieces[0]];
            if let Some(boss) = bosses.get(&outline_key(prism)).filter(|_| prism.drawn != Drawn::Boundary) {
                let pieces = std::mem::take(&mut features[socket].pieces);
                features[*boss].pieces.extend(pieces);
            }
        }
        features.retain(|feature| !feature.pieces.is_empty());
        let mut owners = vec![0; prisms.all.len()];
        for (index, feature) in features.iter().enumerate() {
            feature.pieces.iter().for_each(|piece| owners[*piece] = index);
        }
        let mut survey = Self { base: owners[widest], prisms, features, owners };
        for index in 0..survey.features.len() {
            survey.refine(index);
        }
        Ok(survey)
    }

    pub fn base(&self) -> &Feature {
        &self.features[self.base]
    }

    pub fn prism(&self, feature: &Feature) -> &Prism {
        &self.prisms.all[feature.pieces[0]]
    }

    /// The base, its bosses, and any bodies beside it.
    pub fn solids(&self) -> impl Iterator<Item = &Feature> {
        self.features.iter().filter(|feature| {
            let prism = self.prism(feature);
            prism.drawn == Drawn::Boundary && self.prisms.part.steps[prism.address[0]].operation == Operation::Add
        })
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Feature> {
        self.features.iter().filter(move |feature| feature.kind == kind)
    }

    pub fn cavity(&self) -> Option<&Feature> {
        self.of_kind(Kind::Cavity).next()
    }

    /// A feature's position in `features`.
    pub fn index(&self, feature: &Feature) -> usize {
        self.owners[feature.pieces[0]]
    }

    /// How far the base and its bosses reach.
    pub fn extent(&self, direction: DVec3) -> [f64; 2] {
        let adds = self.prisms.part.steps.iter().filter(|step| step.operation == Operation::Add);
        hull(adds.map(|step| step.extent(direction))).unwrap_or_default()
    }

    /// How far the base reaches, with any other faces of its sketch.
    pub fn base_extent(&self, direction: DVec3) -> [f64; 2] {
        let steps = self.base().pieces.iter().map(|piece| &self.prisms.part.steps[self.prisms.all[*piece].address[0]]);
        hull(steps.map(|step| step.extent(direction))).unwrap_or_default()
    }

    /// The bounds that a feature is placed within: the base's, or on a side face the whole part's.
    pub fn face_extent(&self, feature: &Feature, direction: DVec3) -> [f64; 2] {
        if parallel(feature.axis(), self.base().axis()) { self.base_extent(direction) } else { self.extent(direction) }
    }

    /// The middle of the face that a feature is on, level with the feature.
    pub fn face_centre(&self, feature: &Feature) -> DVec3 {
        let base = self.base();
        let middle = |axis: &DVec3| axis * self.face_extent(feature, *axis).iter().sum::<f64>() / 2.0;
        let is_regular = matches!(base.form, Form::Polygon { .. }) && parallel(feature.axis(), base.axis());
        feature.centre + feature.radial(if is_regular { base.centre } else { base.axes.iter().map(middle).sum() })
    }

    /// The other features whose bounds touch this one's.
    pub fn neighbours(&self, feature: &Feature) -> Vec<&Feature> {
        let touching = feature.pieces.iter().flat_map(|piece| self.prisms.touching(self.prisms.all[*piece].bounds()));
        let mut found: Vec<_> = touching.map(|prism| self.owners[prism]).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().filter(|at| *at != self.index(feature)).map(|at| &self.features[at]).collect()
    }

    /// Whether a point is inside a feature's outline, seen along its axis.
    pub fn surrounds(&self, feature: &Feature, point: DVec3) -> bool {
        self.prism(feature).ring.contains(self.prism(feature).locate(point))
    }

    /// Whether `rider` is in, on or part of `carrier`, and so goes where that goes.
    pub fn carries(&self, carrier: &Feature, rider: &Feature) -> bool {
        let parent = self.prism(rider).parent().filter(|_| self.prism(rider).is_detour() || rider.solid);
        if let Some(parent) = parent {
            return self.owners[parent] == self.index(carrier);
        }
        if rider.kind == Kind::Keyway && !carrier.solid {
            return self.bore_of(rider).is_some_and(|bore| self.index(bore) == self.index(carrier));
        }
        let is_level = overlap(carrier.extents[2], rider.extent(carrier.axis())) > -NEAR;
        let is_smaller = rider.area < carrier.area || !parallel(rider.axis(), carrier.axis()) && carrier.solid;
        rider.kind != Kind::Base && is_level && is_smaller && self.surrounds(carrier, rider.centre)
    }

    /// The round hole that an open-sided cut runs along and out of.
    pub fn bore_of(&self, cut: &Feature) -> Option<&Feature> {
        let opens_into = |bore: &&Feature| {
            let Some(radius) = bore.radius().filter(|_| !bore.solid && !bore.is_open_sided()) else { return false };
            let is_radial = |axis: usize| {
                let Some(mouth) = cut.mouth(axis) else { return false };
                let (centre, [floor, reach]) = (bore.centre.dot(mouth), cut.extent(mouth));
                near(bore.radial(cut.centre).reject_from_normalized(mouth).length(), 0.0)
                    && floor < centre - 0.7 * radius
                    && reach > centre - radius - NEAR
            };
            parallel(bore.axis(), cut.axis()) && (0..2).any(is_radial)
        };
        self.neighbours(cut).into_iter().filter(opens_into).min_by(|a, b| a.area.total_cmp(&b.area))
    }

    /// Gives a cut the kind that its surroundings make it.
    fn refine(&mut self, index: usize) {
        let feature = &self.features[index];
        let has_island =
            |piece: &usize| self.prisms.children[*piece].iter().any(|at| !self.prisms.all[*at].is_detour());
        if feature.solid {
            return;
        }
        if feature.radius().is_some() && feature.pieces.iter().any(has_island) {
            self.features[index].kind = Kind::Groove;
        } else if feature.kind == Kind::Other {
        } else if self.is_cavity(feature) {
            self.features[index].kind = Kind::Cavity;
        } else if feature.is_open_sided() {
            self.refine_keyway(index);
        } else if feature.kind == Kind::Hole && self.hole_under(feature).is_some() {
            self.features[index].kind = Kind::Counterbore;
        }
    }

    /// The narrower hole that goes on from a blind hole's floor.
    pub fn hole_under(&self, counterbore: &Feature) -> Option<&Feature> {
        let mouth = counterbore.mouth(2)?;
        self.neighbours(counterbore).into_iter().find(|hole| {
            let is_deeper = hole.extent(mouth)[0] < counterbore.extent(mouth)[0] - NEAR;
            !hole.solid
                && hole.kind != Kind::Other
                && hole.is_coaxial(counterbore)
                && hole.area < counterbore.area
                && is_deeper
        })
    }

    /// A keyway's depth counts from the round surface at its middle.
    fn refine_keyway(&mut self, index: usize) {
        let cut = &self.features[index];
        let is_shaft =
            |solid: &&Feature| solid.solid && parallel(solid.axis(), cut.axis()) && self.surrounds(solid, cut.centre);
        let shaft = || self.neighbours(cut).into_iter().filter(is_shaft).max_by(|a, b| a.area.total_cmp(&b.area));
        let Some(host) = self.bore_of(cut).or_else(shaft) else { return };
        let (Some(radius), Some(axis)) = (host.radius(), (0..2).find(|axis| cut.mouth(*axis).is_some())) else {
            return;
        };
        if cut.open[1 - axis] != [false; 2] {
            return;
        }
        let (mut extent, end) = (cut.extents[axis], usize::from(cut.open[axis][1]));
        extent[end] = host.centre.dot(cut.axes[axis]) + if (end == 1) == host.solid { radius } else { -radius };
        let is_keyway = !host.solid || cut.size(2) > cut.size(1 - axis);
        let cut = &mut self.features[index];
        cut.set_extent(axis, extent);
        cut.kind = if is_keyway { Kind::Keyway } else { Kind::Notch };
    }

    fn is_cavity(&self, cut: &Feature) -> bool {
        let base = self.base();
        let gaps = base.axes.map(|axis| {
            let ([low, high], inside) = (base.extent(axis), cut.extent(axis));
            [inside[0] - low, high - inside[1]].map(|gap| gap.max(0.0))
        });
        let share: f64 = (0..3)
            .map(|axis| 1.0 - (gaps[axis][0] + gaps[axis][1]) / base.size(axis))
            .map(|share| share.max(0.0))
            .product();
        if cut.is_open_sided() {
            return share > 0.45 && cut.radius().is_none() && !self.prism(cut).is_detour();
        }
        let Some(axis) = base.axis_along(cut.axis()) else { return false };
        let walls = (0..3).filter(|other| *other != axis).flat_map(|other| gaps[other]);
        let [thinnest, thickest] = hull(walls.map(|wall| [wall, wall])).unwrap_or_default();
        let (depth, floor, is_even) = (cut.size(2), gaps[axis][0].max(gaps[axis][1]), near(thinnest, thickest));
        if cut.is_through() {
            return cut.radius().is_none() && is_even && depth > 3.0 * thickest && share > 0.2;
        }
        // A box is told from a block with a pocket by how thin its walls are.
        let is_shell = is_even && near(floor, thickest) && depth > 1.5 * thickest && share > 0.2;
        depth > floor && (is_shell || depth > 2.0 * thickest && share > 0.35 || is_even && share > 0.55)
    }
}

/// Equal for prisms on one axis with one outline.
fn outline_key(prism: &Prism) -> [i64; 10] {
    let axis = positive(prism.plane.normal);
    let (first, second) = axis.any_orthonormal_pair();
    let [[a, b], [c, d], [e, f]] = [first, second, 0.6 * first + 0.8 * second].map(|across| prism.extent(across));
    [axis.x, axis.y, axis.z, a, b, c, d, e, f, prism.ring.signed_area().abs().sqrt()].map(cell)
}

/// Groups the prisms that continue one another.
fn stacks(prisms: &Prisms) -> Vec<Vec<usize>> {
    let mut columns: HashMap<_, Vec<([f64; 2], usize)>> = HashMap::new();
    for (index, prism) in prisms.all.iter().enumerate() {
        let operation = prism.solid.then(|| prisms.part.steps[prism.address[0]].operation);
        let span = prism.extent(positive(prism.plane.normal));
        columns.entry((operation, outline_key(prism))).or_default().push((span, index));
    }
    let mut stacks: Vec<Vec<usize>> = Vec::new();
    for mut column in columns.into_values() {
        column.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        let mut reached = f64::MIN;
        for ([low, high], index) in column {
            match stacks.last_mut() {
                Some(stack) if low < reached + NEAR => stack.push(index),
                _ => stacks.push(vec![index]),
            }
            reached = reached.max(high);
        }
    }
    stacks.iter_mut().for_each(|stack| stack.sort_unstable());
    stacks.sort_unstable();
    stacks
}
