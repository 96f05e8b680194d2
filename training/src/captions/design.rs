//! Parts in the form that captions and edits are made from, and random ones like those that people design.

use billet::language::primitives::frame::transfer;
use billet::language::primitives::pair::PLANES;
use billet::language::primitives::{Frame, Pair};
use billet::part::{Face, Loop, Operation, Plane, Step};
use billet::{Part, geometry};
use glam::{DMat3, DVec2, DVec3};

use super::additions::{Addition, addition, holes, hollow};
use super::objects::object;
use super::outlines::{box_of, outline, placed, small_outline};
use crate::dice::Dice;

/// A part whose steps lie on the three planes through the origin.
#[derive(Clone, Debug)]
pub struct Design {
    pub part: Part,
    /// Adjectives for outlines that geometry alone would not name, by step and number of curves.
    pub names: Vec<(usize, usize, &'static str)>,
    /// What people would call the whole.
    pub likeness: Option<&'static str>,
}

impl Design {
    /// `None` if a step is slanted.
    pub fn from_part(part: &Part) -> Option<Self> {
        let design = Self { part: part.clone(), names: Vec::new(), likeness: None };
        part.steps
            .iter()
            .all(|step| step.plane.normal.abs().max_element() > 1.0 - 1e-9)
            .then(|| design.turned(DMat3::IDENTITY))
    }

    /// Turned or mirrored by a signed permutation of the axes.
    pub fn turned(mut self, turn: DMat3) -> Self {
        for step in &mut self.part.steps {
            let (x_axis, y_axis) = (turn * step.plane.x_axis, turn * step.plane.y_axis());
            let from = Plane { origin: turn * step.plane.origin, x_axis, normal: x_axis.cross(y_axis) };
            let to = PLANES[from.normal.abs().max_position()];
            let span = step.span.map(|end| (turn * step.plane.to_world(DVec2::ZERO, end)).dot(to.normal));
            step.loops_mut().for_each(|ring| *ring = transfer(ring, &from, &to));
            (step.plane, step.span) = (to, [span[0].min(span[1]), span[0].max(span[1])]);
        }
        self
    }

    /// In a random one of the 48 poses that keep its axes on the world's.
    pub fn tumbled(self, dice: &mut Dice) -> Self {
        let (first, step) = (dice.below(3), 1 + dice.below(2));
        let [x, y, z] = [0, 1, 2].map(|index| DVec3::AXES[(first + index * step) % 3] * dice.sign());
        self.turned(DMat3::from_cols(x, y, z))
    }

    /// Stretched along the world's axes. Circles stay round.
    pub fn stretched(mut self, factors: DVec3) -> Self {
        for step in &mut self.part.steps {
            let local = step.plane.direction_to_local(factors).abs();
            step.loops_mut().for_each(|ring| *ring = placed(ring, local.truncate(), DVec2::ZERO));
            step.span = step.span.map(|end| end * local.z);
        }
        self
    }

    /// Its pairs, unless the grid spoils it.
    pub fn drawing(&self) -> Option<Vec<Pair>> {
        let frame = Frame::around(&self.part);
        let pairs = frame.draw(&self.part);
        sound(&frame, &pairs, pairs.len() > 1).then_some(pairs)
    }

    pub fn add(&mut self, Addition { step, name }: Addition) {
        self.names.extend(name.map(|name| (self.part.steps.len(), step.faces[0].boundary.curve_count(), name)));
        self.part.steps.push(step);
    }

    /// The same solid with the first step's holes as a cut of their own, as most CAD users would model it.
    pub fn with_holes_cut(mut self) -> Self {
        let base = &mut self.part.steps[0];
        let holes: Vec<Face> = base.faces.iter_mut().flat_map(|face| face.holes.drain(..)).map(Face::from).collect();
        if !holes.is_empty() {
            let cut = Step::new(Operation::Cut, base.plane, base.span, holes);
            self.part.steps.insert(1, cut);
            self.names.iter_mut().filter(|name| name.0 > 0).for_each(|name| name.0 += 1);
        }
        self
    }

    /// A random design. It may still be invalid: see [`Design::drawing`].
    pub fn random(dice: &mut Dice) -> Self {
        if dice.chance(0.07) {
            return object(dice);
        }
        let outline = outline(dice);
        let mut design = Self::prism(outline.ring.clone(), 1.0, outline.name);
        let size = box_of(&outline.ring).1;
        let round = matches!(outline.ring, Loop::Circle { .. });
        let additions =
            dice.weighted(&[(if outline.ring.curve_count() > 4 { 16.0 } else { 5.0 }, 0), (3.6, 1), (0.5, 2)]);
        let pierced = dice.chance(if round {
            0.62
        } else if additions > 0 {
            0.28
        } else {
            0.45
        });
        let hollowed = pierced && dice.chance(if round { 0.5 } else { 0.17 });
        let weights = match (hollowed, pierced || additions > 0) {
            (true, _) => [2.0, 2.0, 3.0, 2.0],
            (_, true) => [4.5, 3.5, 2.0, 0.4],
            _ => [2.5, 3.0, 3.2, 1.5],
        };
        let ranges = [(0.02, 0.08), (0.09, 0.28), (0.3, 1.3), (1.6, 12.0)];
        let (low, high) = dice.weighted(&[0, 1, 2, 3].map(|index| (weights[index], ranges[index])));
        let cubic = size.x == size.y && low == 0.3 && dice.chance(0.4);
        design.part.steps[0].span[1] = if cubic { 1.0 } else { dice.ratio(low, high) * size.min_element().powf(0.4) };
        if hollowed {
            design.part.steps[0].faces[0].holes.extend(hollow(dice, &outline.ring));
        }
        for _ in 0..usize::from(pierced && !hollowed) + usize::from(pierced && dice.chance(0.27)) {
            let Some(Addition { step, name }) = holes(dice, &design.part) else { continue };
            design.names.extend(name.map(|name| (0, step.faces[0].boundary.curve_count(), name)));
            design.part.steps[0].faces[0].holes.extend(step.faces.into_iter().map(|face| face.boundary));
        }
        if additions == 0 && design.part.curve_count() <= 6 && dice.chance(0.11) {
            design.add_separate_bodies(dice);
        }
        for _ in 0..additions {
            if let Some(addition) = (0..3).find_map(|_| addition(dice, &design.part)) {
                design.add(addition);
            }
        }
        // Plates and bases mostly lie flat; a profile mostly faces the viewer.
        let profile = additions == 0 && !pierced && outline.ring.curve_count() != 4 && !round;
        let upright = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y);
        let facing = if profile {
            0.7
        } else if additions > 0 {
            0.15
        } else {
            0.3
        };
        let sideways = DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X);
        design.turned(dice.weighted(&[(0.96 - facing, DMat3::IDENTITY), (facing, upright), (0.04, sideways)]))
    }

    fn prism(ring: Loop, depth: f64, name: Option<&'static str>) -> Self {
        let names = name.map(|name| (0, ring.curve_count(), name)).into_iter().collect();
        let part = Part::new(vec![Step::new(Operation::Add, Plane::XY, [0.0, depth], vec![ring.into()])]);
        Self { part, names, likeness: None }
    }

    fn add_separate_bodies(&mut self, dice: &mut Dice) {
        let faces = &mut self.part.steps[0].faces;
        let first = faces[0].clone();
        let size = box_of(&first.boundary).1;
        let pitch = if size.x <= size.y { DVec2::X } else { DVec2::Y } * (size.min_element() + dice.ratio(0.2, 2.0));
        let spots: &[DVec2] = match dice.weighted(&[(6.0, 2), (2.0, 3), (1.5, 4)]) {
            2 => &[pitch],
            3 => &[pitch, 2.0 * pitch],
            _ => &[DVec2::X, DVec2::Y, DVec2::ONE].map(|spot| spot * (size + pitch.length())),
        };
        let unlike = spots.len() == 1 && dice.chance(0.4);
        for &spot in spots {
            let mut copy =
                if unlike && dice.chance(0.5) { small_outline(dice, 0.4).ring.into() } else { first.clone() };
            let scale = DVec2::splat(if unlike { dice.between(0.4, 0.7) } else { 1.0 });
            copy.loops_mut().for_each(|ring| *ring = placed(ring, scale, spot));
            faces.push(copy);
        }
    }
}

/// Whether the pairs draw valid sketches and, if `solid` asks for that slower check, a solid that each of them changes.
pub fn sound(frame: &Frame, pairs: &[Pair], solid: bool) -> bool {
    let part = Part::new(pairs.iter().map(|pair| frame.step(pair)).collect());
    if solid {
        geometry::inspect(&part).is_ok_and(|found| found.idle_steps.is_empty())
    } else {
        geometry::validate(&part).is_ok()
    }
}
