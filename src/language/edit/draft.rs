//! A working copy of a part's prisms, and the part that it makes.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::feature::Feature;
use super::loops::{self, NEAR, near};
use super::prism::{Drawn, Prism, hull};
use super::survey::Survey;
use super::{notches, refuse, split};
use crate::language::features::site::{self, parallel};
use crate::part::{Face, Loop, Operation, Plane, Step};
use crate::{Part, Result};

pub struct Item {
    pub prism: Prism,
    /// The surveyed prism that this is, or is made from.
    pub source: usize,
    pub removed: bool,
    /// The label of the cut step that it moves to, when its own face cannot hold it.
    pub detached: Option<&'static str>,
    /// Whether its sides may open or close: it was taken through or made blind, or it is a new counterbore.
    pub reopened: bool,
    pub turned: bool,
}

pub struct Draft<'a> {
    pub survey: &'a Survey<'a>,
    /// The survey's prisms, then new ones.
    pub items: Vec<Item>,
    /// The old and new pitches of a pattern whose count changed.
    pub pitches: Vec<[f64; 2]>,
}

/// Items that share a step: the boundary of each face, with its holes.
type Faces = Vec<Vec<usize>>;

impl<'a> Draft<'a> {
    pub fn new(survey: &'a Survey<'a>) -> Self {
        let item = |(source, prism): (usize, &Prism)| Item::of(prism.clone(), source);
        Self { survey, items: survey.prisms.all.iter().enumerate().map(item).collect(), pitches: Vec::new() }
    }

    pub fn reshape(&mut self, feature: &Feature, change: impl Fn(&Prism) -> Result<Loop>) -> Result<()> {
        for piece in &feature.pieces {
            let prism = &mut self.items[*piece].prism;
            prism.ring = loops::aligned(change(prism)?, &prism.ring);
        }
        Ok(())
    }

    /// Gives a feature a new outline, drawn as in its first piece's sketch, in place of the old one and its detours.
    pub fn redraw(&mut self, feature: &Feature, ring: &Loop) {
        let (prisms, own) = (&self.survey.prisms, self.survey.prism(feature));
        for &piece in &feature.pieces {
            let prism = &prisms.all[piece];
            self.items[piece].prism.ring =
                if prism.plane == own.plane { ring.clone() } else { own.seen_from(ring, prism) };
            prisms.detours(piece).for_each(|detour| self.items[detour].removed = true);
        }
    }

    /// Scales a feature's outline about its centre; a circle takes `radius` exactly.
    pub fn set_radius(&mut self, feature: &Feature, old: f64, radius: f64) -> Result<()> {
        self.reshape(feature, |prism| {
            let centre = prism.locate(feature.centre);
            match loops::simplified(&prism.ring) {
                Loop::Circle { centre, .. } => Ok(Loop::Circle { centre, radius }),
                _ => loops::with_corners_moved(&prism.ring, |point| centre + (point - centre) * (radius / old)),
            }
        })
    }

    /// Shifts the two ends of a feature along a direction.
    pub fn stretch(&mut self, feature: &Feature, direction: DVec3, shifts: [f64; 2]) -> Result<()> {
        self.stretch_with(feature, direction, shifts, |_| shifts[0], false)
    }

    /// `joint` gives the shift of a level at which one piece ends and another goes on.
    pub fn stretch_with(
        &mut self,
        feature: &Feature,
        direction: DVec3,
        shifts: [f64; 2],
        joint: impl Fn(f64) -> f64,
        keep_centres: bool,
    ) -> Result<()> {
        let drawn = feature.pieces.iter().map(|piece| &self.survey.prisms.all[*piece]);
        let [low, high] = hull(drawn.map(|prism| prism.extent(direction))).unwrap_or_default();
        let shift = |level: f64| match level {
            _ if level < low + NEAR || shifts[0] == shifts[1] => shifts[0],
            _ if level > high - NEAR => shifts[1],
            _ => joint(level),
        };
        for piece in &feature.pieces {
            let prism = &mut self.items[*piece].prism;
            if parallel(prism.plane.normal, direction) {
                self.shift_span(*piece, direction, shift)?;
            } else if prism.plane.normal.dot(direction).abs() > 1e-6 {
                self.transform_item(*piece, DAffine3::from_translation(direction * shifts[0].midpoint(shifts[1])));
            } else if shifts != [0.0; 2] {
                prism.ring = split::stretched(&prism.ring, prism.flatten(direction), shifts, keep_centres)?;
            }
        }
        Ok(())
    }

    /// Shifts each end of a piece by what `shift` gives for its surveyed level.
    fn shift_span(&mut self, piece: usize, direction: DVec3, shift: impl Fn(f64) -> f64) -> Result<()> {
        let (old, item) = (&self.survey.prisms.all[piece], &mut self.items[piece]);
        if old.drawn != Drawn::Boundary && item.detached.is_none() {
            return Ok(());
        }
        let sign = old.plane.normal.dot(direction).signum();
        for end in 0..2 {
            item.prism.span[end] += sign * shift(old.plane.origin.dot(direction) + sign * old.span[end]);
        }
        if item.prism.span[1] - item.prism.span[0] < NEAR {
            refuse("nothing would be left of one of its layers")
        } else {
            Ok(())
        }
    }

    /// Shifts those faces of a feature that lie at `level` along a direction.
    pub fn move_level(&mut self, feature: &Feature, direction: DVec3, level: f64, shift: f64) -> Result<()> {
        for piece in &feature.pieces {
            let prism = &mut self.items[*piece].prism;
            if parallel(prism.plane.normal, direction) {
                self.shift_span(*piece, direction, |at| if near(at, level) { shift } else { 0.0 })?;
                continue;
            }
            let (along, level) = (prism.flatten(direction), level - prism.plane.origin.dot(direction));
            if prism
                .ring
                .edges()
                .any(|edge| !edge.is_arc() && near(edge.start.dot(along), level) && near(edge.end.dot(along), level))
            {
                let map =
                    |point: glam::DVec2| if near(point.dot(along), level) { point + along * shift } else { point };
                let moved = loops::aligned(loops::with_corners_moved(&prism.ring, map)?, &prism.ring);
                let is_forward = |(old, new): (crate::part::Edge, crate::part::Edge)| {
                    (old.end - old.start).dot(new.end - new.start) > 0.0
                };
                if !prism.ring.edges().zip(moved.edges()).all(is_forward) {
                    return refuse("that leaves no room between the walls");
                }
                prism.ring = moved;
            }
        }
        Ok(())
    }

    /// Makes a cut run between two levels along its axis.
    pub fn set_levels(&mut self, feature: &Feature, levels: [f64; 2]) -> Result<()> {
        let item = &mut self.items[feature.pieces[0]];
        if item.prism.is_detour() {
            return refuse(format!("the {} is part of the outline, so it can only go right through", feature.noun()));
        }
        let [first, second] = levels.map(|level| item.prism.plane.to_local(feature.axis() * level).z);
        item.prism.span = [first.min(second), first.max(second)];
        if item.prism.drawn != Drawn::Boundary || feature.pieces.len() > 1 {
            item.detached = Some("Cut");
        }
        feature.pieces[1..].iter().for_each(|piece| self.items[*piece].removed = true);
        Ok(())
    }

    /// Adds a round cut on a hole's axis, between two levels along it.
    pub fn add_counterbore(&mut self, hole: &Feature, radius: f64, levels: [f64; 2]) {
        let mut prism = self.items[hole.pieces[0]].prism.clone();
        let [first, second] = levels.map(|level| prism.plane.to_local(hole.axis() * level).z);
        (prism.drawn, prism.span) = (Drawn::Boundary, [first.min(second), first.max(second)]);
        prism.ring = Loop::Circle { centre: site::middle(&prism.ring), radius };
        self.items.push(Item { detached: Some("Counterbores"), reopened: true, ..Item::of(prism, hole.pieces[0]) });
    }

    pub fn remove(&mut self, feature: &Feature) {
        feature.pieces.iter().for_each(|piece| self.items[*piece].removed = true);
    }

    /// Moves features rigidly, or mirrors them.
    pub fn transform(&mut self, features: &[&Feature], motion: DAffine3) {
        features.iter().flat_map(|feature| &feature.pieces).for_each(|piece| self.transform_item(*piece, motion));
    }

    fn transform_item(&mut self, index: usize, motion: DAffine3) {
        let Item { prism, turned, .. } = &mut self.items[index];
        let plane = prism.plane;
        let normal = motion.transform_vector3(plane.normal);
        if motion.matrix3 == glam::DMat3::IDENTITY {
            let shift = plane.direction_to_local(motion.translation);
            prism.ring.map_points(|point| point + shift.truncate());
            prism.span = prism.span.map(|offset| offset + shift.z);
            return;
        }
        *turned = true;
        if !parallel(normal, plane.normal) {
            let (origin, x_axis) = (motion.transform_point3(plane.origin), motion.transform_vector3(plane.x_axis));
            prism.plane = Plane { origin, x_axis, normal };
        }
        let place = |point, offset| prism.plane.to_local(motion.transform_point3(plane.to_world(point, offset)));
        let [first, second] = prism.span.map(|offset| place(glam::DVec2::ZERO, offset).z);
        prism.ring = site::moved(&prism.ring, |point| place(point, 0.0).truncate());
        if (first - prism.span[0]).abs() + (second - prism.span[1]).abs() > 1e-9 {
            prism.span = [first.min(second), first.max(second)];
        }
    }

    /// Adds moved copies of features as they now are.
    pub fn copy(&mut self, features: &[&Feature], motion: DAffine3) {
        let mut pieces: Vec<_> = features.iter().flat_map(|feature| feature.pieces.iter().copied()).collect();
        pieces.sort_unstable();
        let first = self.items.len();
        let copy_of = |piece: usize| pieces.binary_search(&piece).map_or(piece, |position| first + position);
        for piece in &pieces {
            let mut item = Item { prism: self.items[*piece].prism.clone(), ..self.items[*piece] };
            if let Drawn::Inside(parent) | Drawn::Detour { of: parent, .. } = &mut item.prism.drawn {
                *parent = copy_of(*parent);
            }
            self.items.push(item);
            self.transform_item(self.items.len() - 1, motion);
        }
    }

    /// The part, with the step, face and loop of each item that is still a loop of its own.
    pub fn assemble(&self) -> Result<(Part, Vec<Option<[usize; 3]>>)> {
        let old = self.survey.prisms.part;
        let mut children = vec![Vec::new(); self.items.len()];
        let mut boundaries = vec![Vec::new(); old.steps.len() + 1];
        for (index, item) in self.items.iter().enumerate().filter(|(_, item)| !item.removed) {
            match item.prism.parent().filter(|_| item.detached.is_none()) {
                Some(parent) => children[parent].push(index),
                None => boundaries[if item.detached.is_some() { old.steps.len() } else { item.prism.address[0] }]
                    .push(index),
            }
        }
        let mut part = Part { name: old.name.clone(), ..Part::default() };
        let mut addresses = vec![None; self.items.len()];
        for (position, boundaries) in boundaries.iter().enumerate() {
            for group in self.by_span(boundaries, &children) {
                let mut faces = Vec::new();
                for members in &group {
                    let mut rings = members.iter().map(|index| self.ring(*index, &children[*index]));
                    let Some(boundary) = rings.next() else { continue };
                    for (ring, index) in members.iter().enumerate() {
                        addresses[*index] = Some([part.steps.len(), faces.len(), ring]);
                    }
                    faces.push(Face { boundary: boundary?, holes: rings.collect::<Result<_>>()? });
                }
                let Item { prism, detached, .. } = &self.items[group[0][0]];
                let (operation, label) = match old.steps.get(position) {
                    Some(step) => (step.operation, step.label.as_str()),
                    None => (Operation::Cut, detached.unwrap_or_default()),
                };
                part.steps.push(Step::new(operation, prism.plane, prism.span, faces).labelled(label));
            }
        }
        Ok((part, addresses))
    }

    /// Sorts faces into steps by their planes and spans.
    fn by_span(&self, boundaries: &[usize], children: &[Vec<usize>]) -> Vec<Faces> {
        let (mut groups, mut positions) = (Vec::<Faces>::new(), HashMap::new());
        for boundary in boundaries {
            let Prism { plane, span, .. } = &self.items[*boundary].prism;
            let numbers = [plane.origin, plane.x_axis, plane.normal, DVec3::new(span[0], span[1], 0.0)];
            let key = numbers.map(|vector| vector.to_array().map(|number| (number * 1e7).round() as i64));
            let position = *positions.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            let holes = children[*boundary].iter().filter(|child| !self.items[**child].prism.is_detour());
            groups[position].push(std::iter::once(boundary).chain(holes).copied().collect());
        }
        groups
    }

    /// An item's loop with its detours. One that nothing touched is returned exactly as it was drawn.
    fn ring(&self, index: usize, children: &[usize]) -> Result<Loop> {
        let (prisms, source) = (&self.survey.prisms, self.items[index].source);
        let detours: Vec<_> = children.iter().copied().filter(|child| self.items[*child].prism.is_detour()).collect();
        let is_kept = |index: usize| prisms.all.get(index).is_some_and(|old| old.ring == self.items[index].prism.ring);
        if is_kept(index) && detours.iter().copied().eq(prisms.detours(index)) && detours.iter().copied().all(is_kept) {
            return Ok(prisms.as_drawn(index).clone());
        }
        let detour = |index: &usize| {
            let prism = &self.items[*index].prism;
            (&prism.ring, matches!(prism.drawn, Drawn::Detour { at_corner: true, .. }))
        };
        let ring = notches::put_back(&self.items[index].prism.ring, &detours.iter().map(detour).collect::<Vec<_>>())?;
        Ok(if detours.is_empty() { ring } else { loops::aligned(ring, prisms.as_drawn(source)) })
    }
}

impl Item {
    fn of(prism: Prism, source: usize) -> Self {
        Self { prism, source, removed: false, detached: None, reopened: false, turned: false }
    }
}
