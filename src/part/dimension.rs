//! Named dimensions, and the ties by which they drive a part's coordinates.

use serde::{Deserialize, Serialize};

use super::{Loop, Part, Step};
use crate::{Error, Result};

/// A length that a user may change, such as `hole_diameter`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dimension {
    /// Lower-case letters, digits and underscores, beginning with a letter, so that hosts can use it in expressions.
    pub name: String,
    /// In millimetres.
    pub value: f64,
    pub ties: Vec<Tie>,
}

/// One number of the part, which changes by `rate` times any change in the dimension.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tie {
    pub step: usize,
    pub slot: Slot,
    pub rate: f64,
}

/// Where a number sits in a step. Loop 0 of a face is its boundary and the rest are its holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Slot {
    /// The lower (0) or upper (1) end of the span.
    Span(usize),
    /// Face, loop and vertex. A circle's centre is its vertex 0.
    X(usize, usize, usize),
    Y(usize, usize, usize),
    /// Face and loop of a circle.
    Radius(usize, usize),
}

impl Step {
    /// Every number that a dimension can be tied to, with its value.
    pub fn slots(&self) -> Vec<(Slot, f64)> {
        let mut slots = vec![(Slot::Span(0), self.span[0]), (Slot::Span(1), self.span[1])];
        for (face, loops) in self.faces.iter().enumerate() {
            for (ring, curve) in loops.loops().enumerate() {
                let point =
                    |index, at: glam::DVec2| [(Slot::X(face, ring, index), at.x), (Slot::Y(face, ring, index), at.y)];
                match curve {
                    Loop::Circle { centre, radius } => {
                        slots.extend(point(0, *centre));
                        slots.push((Slot::Radius(face, ring), *radius));
                    }
                    Loop::Path(vertices) => {
                        slots
                            .extend(vertices.iter().enumerate().flat_map(|(index, vertex)| point(index, vertex.point)));
                    }
                }
            }
        }
        slots
    }

    pub fn has_slot(&self, slot: Slot) -> bool {
        let ring = |face: usize, ring: usize| self.faces.get(face).and_then(|face| face.loops().nth(ring));
        match slot {
            Slot::Span(end) => end < 2,
            Slot::Radius(face, index) => matches!(ring(face, index), Some(Loop::Circle { .. })),
            Slot::X(face, index, vertex) | Slot::Y(face, index, vertex) => {
                ring(face, index).is_some_and(|ring| vertex < ring.curve_count())
            }
        }
    }

    pub fn slot_mut(&mut self, slot: Slot) -> Option<&mut f64> {
        let (face, ring) = match slot {
            Slot::Span(end) => return self.span.get_mut(end),
            Slot::X(face, ring, _) | Slot::Y(face, ring, _) | Slot::Radius(face, ring) => (face, ring),
        };
        let face = self.faces.get_mut(face)?;
        let curve = if ring == 0 { &mut face.boundary } else { face.holes.get_mut(ring - 1)? };
        match (curve, slot) {
            (Loop::Circle { radius, .. }, Slot::Radius(..)) => Some(radius),
            (Loop::Circle { centre, .. }, Slot::X(_, _, 0)) => Some(&mut centre.x),
            (Loop::Circle { centre, .. }, Slot::Y(_, _, 0)) => Some(&mut centre.y),
            (Loop::Path(vertices), Slot::X(_, _, index)) => Some(&mut vertices.get_mut(index)?.point.x),
            (Loop::Path(vertices), Slot::Y(_, _, index)) => Some(&mut vertices.get_mut(index)?.point.y),
            _ => None,
        }
    }
}

impl Part {
    /// Sets a dimension and moves everything tied to it, without checking that the result is a valid solid.
    pub fn drive(&mut self, name: &str, value: f64) -> Result<()> {
        let Some(index) = self.dimensions.iter().position(|dimension| dimension.name == name) else {
            let names: Vec<_> = self.dimensions.iter().map(|dimension| dimension.name.as_str()).collect();
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(Error::Argument(format!("the part has no dimension named \"{name}\"; it has {known}")));
        };
        let dimension = &mut self.dimensions[index];
        let change = value - std::mem::replace(&mut dimension.value, value);
        for tie in &dimension.ties {
            let number = self.steps.get_mut(tie.step).and_then(|step| step.slot_mut(tie.slot));
            let missing =
                || Error::InvalidPart(format!("dimension \"{name}\" is tied to geometry that the part lacks"));
            *number.ok_or_else(missing)? += tie.rate * change;
        }
        Ok(())
    }

    /// Derives a dimension's ties from copies of this part built with it larger by `nudge` and by twice that.
    /// `None` if it moves nothing, or does not move the part's numbers in proportion.
    pub fn ties_towards(&self, nudged: [&Part; 2], nudge: f64) -> Option<Vec<Tie>> {
        let bulges = |step: &Step| step.loops().flat_map(Loop::edges).map(|edge| edge.bulge).collect::<Vec<_>>();
        let mut ties = Vec::new();
        if nudged.iter().any(|part| part.steps.len() != self.steps.len()) {
            return None;
        }
        for (index, step) in self.steps.iter().enumerate() {
            let [once, twice] = nudged.map(|part| &part.steps[index]);
            let (before, once_slots, twice_slots) = (step.slots(), once.slots(), twice.slots());
            let same_layout = [&once_slots, &twice_slots]
                .iter()
                .all(|slots| slots.iter().map(|s| s.0).eq(before.iter().map(|s| s.0)));
            let same_arcs = bulges(step).iter().zip(bulges(twice)).all(|(a, b)| (a - b).abs() < 1e-10);
            if !same_layout || !same_arcs || step.plane != twice.plane {
                return None;
            }
            for (((slot, start), (_, once)), (_, twice)) in before.into_iter().zip(once_slots).zip(twice_slots) {
                let rate = (twice - start) / (2.0 * nudge);
                if ((once - start) / nudge - rate).abs() > 1e-7 {
                    return None;
                }
                // Most rates are simple fractions, which rounding makes exact.
                let rounded = (rate * 720.0).round() / 720.0;
                let rate = if (rate - rounded).abs() < 1e-7 { rounded } else { rate };
                if rate != 0.0 {
                    ties.push(Tie { step: index, slot, rate });
                }
            }
        }
        (!ties.is_empty()).then_some(ties)
    }
}
