//! New parts from real ones, and the poses in which parts are shown to the networks.

use billet::Part;
use billet::flow::pose::{axis_of, on_world_planes, stock};
use billet::part::{Loop, Step};
use glam::{DAffine3, DMat3, DVec3};

use crate::dice::Dice;

/// Centred, and standing on z = 0 unless that would waste the format's range.
pub fn upright(part: &Part) -> Option<Part> {
    let [low, high] = stock(part);
    let (size, middle) = (high - low, low.midpoint(high));
    let is_low = size.z < size.x.max(size.y) / 2.0;
    on_world_planes(part, DAffine3::from_translation(-middle.with_z(if is_low { low.z } else { middle.z })))
}

/// With the origin where designers tend to leave it: at a corner, under the middle, or somewhere near.
pub fn placed(part: &Part, dice: &mut Dice) -> Option<Part> {
    let [low, high] = stock(part);
    let origin = match dice.below(5) {
        0 | 1 => low,
        2 => low.midpoint(high).with_z(low.z),
        _ => low - (high - low).max_element() * DVec3::new(dice.ratio(0.05, 2.0) - 0.5, dice.between(-0.3, 0.0), 0.0),
    };
    on_world_planes(part, DAffine3::from_translation(-origin))
}

/// A real part with some of its steps and holes left out, then stretched, mirrored and turned.
pub fn varied(part: &Part, dice: &mut Dice) -> Option<Part> {
    let mut part = on_world_planes(part, DAffine3::IDENTITY)?;
    if dice.chance(0.3) || part.steps.len() > 3 {
        part.steps.truncate(1 + dice.below(3));
    }
    for face in part.steps.iter_mut().flat_map(|step| &mut step.faces) {
        if dice.chance(0.1) {
            face.holes.truncate(dice.below(3));
        }
    }
    let mut stretch = DVec3::from([(); 3].map(|()| dice.ratio(0.6, 1.0 / 0.6)));
    let is_curved = |step: &&Step| step.loops().flat_map(Loop::edges).any(|edge| edge.is_arc());
    let mut curved_axes = part.steps.iter().filter(is_curved).map(|step| axis_of(step.plane.normal));
    // Circles and tangents survive only a stretch that is the same both ways in their plane.
    if let Some(axis) = curved_axes.next() {
        let along = if curved_axes.all(|other| other == axis) { dice.ratio(0.4, 2.5) } else { 1.0 };
        stretch = DVec3::ONE + DVec3::AXES[axis] * (along - 1.0);
    }
    let mirror = DVec3::from([(); 3].map(|()| if dice.chance(0.25) { -1.0 } else { 1.0 }));
    let first = if dice.chance(0.7) { 0 } else { dice.below(3) };
    let [x, y, z] = [0, 1, 2].map(|axis| DVec3::AXES[(axis + first) % 3]);
    on_world_planes(&part, DAffine3::from_mat3(DMat3::from_cols(x, y, z) * DMat3::from_diagonal(stretch * mirror)))
}
