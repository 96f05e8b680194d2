//! Random holes, bosses and cuts for a part. Every step here lies on one of the three planes through the origin.

use std::f64::consts::{FRAC_PI_2, TAU};

use billet::Part;
use billet::language::primitives::frame::stock;
use billet::language::primitives::pair::PLANES;
use billet::part::{Face, Loop, Operation, Step};
use glam::{DVec2, DVec3};

use super::outlines::{Outline, arch, box_of, inset, named, placed, small_outline, turned};
use crate::dice::Dice;

/// A new step, with the name of its outline if that has one.
pub struct Addition {
    pub step: Step,
    pub name: Option<&'static str>,
}

pub fn axis_of(step: &Step) -> usize {
    step.plane.normal.abs().max_position()
}

/// The box round a step, as its middle and size in the coordinates of the plane of `axis`.
pub fn seen_along(step: &Step, axis: usize) -> (DVec3, DVec3) {
    let plane = PLANES[axis];
    let [x, y, z] = [plane.x_axis, plane.y_axis(), plane.normal].map(|direction| step.extent(direction));
    let [low, high] = [0, 1].map(|end| DVec3::new(x[end], y[end], z[end]));
    (low.midpoint(high), high - low)
}

/// The index of a step's largest face.
pub fn main_face(step: &Step) -> usize {
    let area = |index: &usize| (step.faces[*index].boundary.signed_area().abs() * 1e6) as i64;
    (0..step.faces.len()).rev().max_by_key(area).unwrap_or(0)
}

pub fn samples(ring: &Loop) -> impl Iterator<Item = DVec2> + '_ {
    ring.edges().flat_map(|edge| [0.0, 0.25, 0.5, 0.75].map(|fraction| edge.point_at(fraction)))
}

/// Whether a loop lies in a face, clear of its edges by about `margin`.
pub fn fits(ring: &Loop, face: &Face, margin: f64) -> bool {
    let (middle, size) = box_of(ring);
    let growth = (size + 2.0 * margin) / size;
    let grown = placed(ring, growth, middle - middle * growth);
    samples(&grown).all(|point| face.contains(point))
        && !face.loops().flat_map(samples).any(|point| grown.contains(point))
}

/// Copies of an outline in a pattern that fits a face. Their size is about `boldness` times a hole's.
pub fn scatter(dice: &mut Dice, face: &Face, outline: &Outline, boldness: f64) -> Option<Vec<Loop>> {
    let (middle, size) = box_of(&face.boundary);
    let round = matches!(face.boundary, Loop::Circle { .. });
    let along = if size.x >= size.y { DVec2::X } else { DVec2::Y };
    let ring = if along == DVec2::Y && outline.name.is_none() {
        turned(outline.ring.clone(), FRAC_PI_2)
    } else {
        outline.ring.clone()
    };
    let unit = box_of(&ring).1;
    let largest = (size / unit).min_element();
    let straight = if round { 0.15 } else { 1.0 };
    let patterns = [
        (4.0 * boldness, 'c'),
        (2.0, 'e'),
        (1.8 * straight, '4'),
        (1.6, '1'),
        (1.3 * straight, '-'),
        (0.4 * straight, '#'),
        (0.4, '?'),
        (if round { 4.0 } else { 0.25 }, 'o'),
    ];
    (0..5).find_map(|_| {
        let pattern = dice.weighted(&patterns);
        let share = match pattern {
            'c' => dice.between(0.2, 0.7),
            '1' | 'e' => dice.ratio(0.14, 0.4) * boldness * (size.max_element() / size.min_element()).powf(0.3),
            _ => dice.ratio(0.09, 0.2) * (size.max_element() / size.min_element()).powf(0.45),
        };
        let scale = (largest * share.min(0.75)).max(size.max_element() / 24.0);
        let edge = (size.min_element() * dice.between(0.06, 0.16)).max(size.max_element() / 32.0);
        let reach = ((size - unit * scale) / 2.0 - edge).max(DVec2::ZERO);
        let line = |count: usize| (0..count).map(move |index| 2.0 * index as f64 / (count - 1) as f64 - 1.0);
        let spots: Vec<DVec2> = match pattern {
            'c' => vec![DVec2::ZERO],
            '1' if dice.chance(0.6) => vec![along * dice.sign()],
            '1' => vec![DVec2::new(dice.pick(&[-1.0, 0.0, 1.0]), dice.sign())],
            'e' => {
                let spot = dice.weighted(&[(5.0, along), (2.5, along * 0.55), (0.6, DVec2::ONE)]);
                let offset = along.perp() * dice.weighted(&[(8.0, 0.0), (0.5, 1.0), (0.5, -1.0)]);
                vec![offset + spot, offset - spot]
            }
            '4' => line(2).flat_map(|x| line(2).map(move |y| DVec2::new(x, y))).collect(),
            '-' => line(dice.pick(&[3, 3, 3, 4, 4, 5, 6, 7, 8])).map(|at| along * at).collect(),
            '#' => {
                let (columns, rows) = dice.pick(&[(3, 2), (3, 2), (4, 2), (3, 3), (5, 2), (4, 3)]);
                line(columns).flat_map(|x| line(rows).map(move |y| along * x + along.perp() * y)).collect()
            }
            'o' => {
                let count = dice.pick(&[3, 3, 4, 4, 4, 5, 6, 6, 8, 8, 10, 12]);
                let spoke = |index| DVec2::from_angle(FRAC_PI_2 + TAU * f64::from(index) / f64::from(count));
                (0..count).map(|index| spoke(index) * reach.min_element() / reach).collect()
            }
            _ => (0..2 + dice.below(4)).map(|_| DVec2::new(dice.between(-1.0, 1.0), dice.between(-1.0, 1.0))).collect(),
        };
        let uneven = pattern == '?' || (pattern == 'e' && dice.chance(0.2));
        let mut rest = face.clone();
        for spot in spots {
            let scale = if uneven { scale * dice.pick(&[1.0, 0.6]) } else { scale };
            let copy = placed(&ring, DVec2::splat(scale), middle + spot * reach);
            (spot.is_finite() && fits(&copy, &rest, size.max_element() / 60.0)).then(|| rest.holes.push(copy))?;
        }
        Some(rest.holes.split_off(face.holes.len()))
    })
}

/// A loop a wall's width inside a boundary.
pub fn hollow(dice: &mut Dice, boundary: &Loop) -> Option<Loop> {
    let size = box_of(boundary).1;
    let thickest = if matches!(boundary, Loop::Circle { .. }) { 0.36 } else { 0.2 };
    let inner = inset(boundary, (size.min_element() * dice.ratio(0.045, thickest)).max(size.max_element() / 40.0));
    let turns_alike = inner.edges().zip(boundary.edges()).all(|(a, b)| (a.end - a.start).dot(b.end - b.start) > 0.0);
    (turns_alike && samples(&inner).all(|point| boundary.contains(point))).then_some(inner)
}

fn faces(loops: Vec<Loop>) -> Vec<Face> {
    loops.into_iter().map(Face::from).collect()
}

/// The first step's main face, less the room that later steps along its axis take.
fn free_face(part: &Part) -> Face {
    let base = &part.steps[0];
    let mut face = base.faces[main_face(base)].clone();
    let later = part.steps[1..].iter().filter(|step| step.plane == base.plane);
    face.holes.extend(later.flat_map(|step| &step.faces).map(|face| face.boundary.clone()));
    face
}

/// Holes through the first step.
pub fn holes(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let (base, outline) = (&part.steps[0], small_outline(dice, 0.72));
    let loops = scatter(dice, &free_face(part), &outline, 1.0)?;
    Some(Addition { step: Step::new(Operation::Cut, base.plane, base.span, faces(loops)), name: outline.name })
}

type Maker = fn(&mut Dice, &Part) -> Option<Addition>;

pub fn addition(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let makers: [(f64, Maker); 8] = [
        (30.0, boss),
        (13.0, pocket),
        (5.0, rim),
        (16.0, standing),
        (8.0, cross_hole),
        (8.0, channel),
        (7.0, side_boss),
        (4.0, bore),
    ];
    dice.weighted(&makers)(dice, part)
}

/// The span that stands this high on the first step, or under it for a negative height.
fn on_top(base: &Step, height: f64) -> [f64; 2] {
    let level = base.span[usize::from(height > 0.0)];
    [level, level + height]
}

fn boss(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let base = &part.steps[0];
    let face = free_face(part);
    let (middle, size) = box_of(&face.boundary);
    let round = matches!(face.boundary, Loop::Circle { .. });
    let outline = small_outline(dice, if round { 0.8 } else { 0.52 });
    let mut loops = match &face.holes[..] {
        // A collar round the one hole, or a second tier on a boss.
        [Loop::Circle { centre, radius }] if dice.chance(0.6) => {
            if let [_, below] = &part.steps[..]
                && below.operation == Operation::Add
            {
                let tier = Loop::Circle { centre: *centre, radius: radius * dice.between(0.45, 0.75) };
                let span = on_top(below, below.depth() * dice.between(0.6, 1.4));
                return Some(Addition {
                    step: Step::new(Operation::Add, base.plane, span, vec![tier.into()]),
                    name: None,
                });
            }
            let collar = Loop::Circle { centre: *centre, radius: radius * dice.between(1.25, 1.9) };
            fits(&collar, &face.boundary.clone().into(), 0.0)
                .then(|| vec![Face { boundary: collar, holes: face.holes.clone() }])?
        }
        // A block that is flush with an edge or a corner.
        [] if face.boundary.curve_count() == 4 && dice.chance(0.25) => {
            let share =
                DVec2::new(dice.between(0.2, 0.6), if dice.chance(0.55) { 1.0 } else { dice.between(0.25, 0.6) });
            let corner = DVec2::new(dice.pick(&[-1.0, -1.0, 0.0, 1.0]), dice.sign());
            let block = Loop::rectangle(middle + corner * size * (1.0 - share) / 2.0, size * share);
            fits(&block, &face, -size.min_element() / 50.0).then(|| faces(vec![block]))?
        }
        _ => faces(scatter(dice, &face, &outline, 1.5)?),
    };
    if loops[0].holes.is_empty() && dice.chance(0.15) {
        let scale = dice.between(0.5, 0.8);
        for face in &mut loops {
            let middle = box_of(&face.boundary).0;
            face.holes.push(placed(&face.boundary, DVec2::splat(scale), middle * (1.0 - scale)));
        }
    }
    let (low, high) = dice.weighted(&[(3.0, (0.06, 0.16)), (5.0, (0.2, 0.45)), (2.0, (0.6, 1.1))]);
    let height = size.max_element().max(0.5 * base.depth()) * dice.ratio(low, high);
    let span = match dice.weighted(&[(9.0, 1), (0.5, -1), (0.5, 0)]) {
        0 => [base.span[0] - height / 2.0, base.span[1] + height / 2.0],
        side => on_top(base, f64::from(side) * height),
    };
    let name = outline.name.filter(|_| loops[0].boundary.curve_count() == outline.ring.curve_count());
    Some(Addition { step: Step::new(Operation::Add, base.plane, span, loops), name })
}

fn pocket(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let (base, face) = (&part.steps[0], free_face(part));
    let size = box_of(&face.boundary).1.max_element();
    (base.depth() > size / 14.0).then_some(())?;
    let outline = small_outline(dice, 0.4);
    let (loops, share, name) = match &face.holes[..] {
        [] if dice.chance(0.4) => (vec![hollow(dice, &face.boundary)?], dice.between(0.7, 0.9), None),
        [Loop::Circle { centre, radius }] => {
            let counterbore = Loop::Circle { centre: *centre, radius: radius * dice.between(1.3, 1.9) };
            (
                fits(&counterbore, &face.boundary.clone().into(), size / 40.0).then(|| vec![counterbore])?,
                dice.between(0.25, 0.5),
                None,
            )
        }
        _ => (scatter(dice, &face, &outline, 1.4)?, dice.between(0.25, 0.6), outline.name),
    };
    let span = [base.span[1] - share * base.depth(), base.span[1]];
    Some(Addition { step: Step::new(Operation::Cut, base.plane, span, faces(loops)), name })
}

fn rim(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let (base, face) = (&part.steps[0], free_face(part));
    let inner = hollow(dice, &face.boundary)?;
    let height = box_of(&inner).1.max_element() * dice.ratio(0.06, 0.6);
    let wall = Face { boundary: face.boundary, holes: vec![inner] };
    Some(Addition { step: Step::new(Operation::Add, base.plane, on_top(base, height), vec![wall]), name: None })
}

fn bore(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let last = part.steps.last().filter(|step| step.operation == Operation::Add && step.faces[0].holes.is_empty())?;
    let share = dice.between(0.2, 0.35);
    let circle = |face: &Face| Loop::Circle {
        centre: box_of(&face.boundary).0,
        radius: box_of(&face.boundary).1.min_element() * share,
    };
    let span = stock(part).map(|corner| corner.dot(last.plane.normal));
    Some(Addition {
        step: Step::new(Operation::Cut, last.plane, span, faces(last.faces.iter().map(circle).collect())),
        name: None,
    })
}

/// The first step's box, seen along one of its other two axes.
struct Side {
    axis: usize,
    middle: DVec3,
    size: DVec3,
    /// The first step's normal, in this view.
    up: DVec2,
}

impl Side {
    fn new(dice: &mut Dice, part: &Part) -> Self {
        let base = &part.steps[0];
        let axis = (axis_of(base) + 1 + dice.below(2)) % 3;
        let (middle, size) = seen_along(base, axis);
        Self { axis, middle, size, up: PLANES[axis].direction_to_local(base.plane.normal).truncate() }
    }

    fn face(&self) -> Face {
        Loop::rectangle(self.middle.truncate(), self.size.truncate()).into()
    }

    /// The size across the first step's normal, and along it.
    fn width_and_height(&self) -> [f64; 2] {
        [self.up.perp(), self.up].map(|direction| self.size.truncate().dot(direction.abs()))
    }

    /// An upright loop about the origin, moved to the middle of the top edge.
    fn on_top_edge(&self, ring: Loop) -> Loop {
        placed(
            &turned(ring, DVec2::Y.angle_to(self.up)),
            DVec2::ONE,
            self.middle.truncate() + self.up * self.size.truncate() / 2.0,
        )
    }

    /// `span` runs from −1 to 1 through the box.
    fn step(
        &self,
        operation: Operation,
        span: [f64; 2],
        faces: Vec<Face>,
        name: Option<&'static str>,
    ) -> Option<Addition> {
        let span = span.map(|end| self.middle.z + end * self.size.z / 2.0);
        Some(Addition { step: Step::new(operation, PLANES[self.axis], span, faces), name })
    }
}

/// A wall, lug, rib or arch that stands on the first step.
fn standing(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let (side, base) = (Side::new(dice, part), &part.steps[0]);
    let [width, height] = side.width_and_height();
    let fill = base.faces[0].boundary.signed_area().abs() / (width * side.size.z);
    (height < 0.6 * width.max(side.size.z) && fill > 0.75).then_some(())?;
    let tall = dice.ratio(0.35, 1.1);
    let outline = match dice.weighted(&[(4.0, 0), (2.0, 1), (1.5, 2), (1.3, 3), (1.2, 4), (1.5, 5)]) {
        0 => named(Loop::rectangle(DVec2::ZERO, DVec2::new(1.0, tall)), None),
        1 => named(
            Loop::Path(
                [(-0.5, 0.0, 0.0), (0.5, 0.0, 0.0), (0.5, tall, 1.0), (-0.5, tall, 0.0)]
                    .map(|(x, y, bulge)| billet::part::Vertex::new(x, y, bulge))
                    .to_vec(),
            ),
            Some("(round-topped|rounded|D-shaped)"),
        ),
        2 => named(Loop::polygon([DVec2::ZERO, DVec2::X, DVec2::new(dice.pick(&[0.0, 0.5]), tall)]), None),
        3 => named(
            arch(dice.between(0.25, 0.38), dice.between(0.1, 0.6), dice.chance(0.75)),
            Some("(arch-shaped|arched|arch)"),
        ),
        4 => named(
            Loop::Path(vec![billet::part::Vertex::new(0.5, 0.0, 1.0), billet::part::Vertex::new(-0.5, 0.0, 0.0)]),
            None,
        ),
        _ => named(Loop::polygon([[0.0, 0.0], [1.0, 0.0], [0.75, tall], [0.25, tall]].map(DVec2::from)), None),
    };
    let unit = box_of(&outline.ring).1;
    let flush = fill > 0.95 && dice.chance(0.55);
    let scale = width / unit.x * if flush { 1.0 } else { dice.between(0.4, 0.7) };
    let mut face =
        Face::from(side.on_top_edge(placed(&outline.ring, DVec2::splat(scale), DVec2::Y * unit.y * scale / 2.0)));
    if dice.chance(0.35) {
        let pierced = small_outline(dice, 0.9);
        face.holes = scatter(dice, &face, &pierced, 1.0).filter(|holes| holes.len() <= 4).unwrap_or_default();
    }
    let thickness = (2.0 * height / side.size.z).clamp(0.12, 0.6);
    let spans = [
        (if fill > 0.95 { 4.0 } else { 0.0 }, [-1.0, thickness - 1.0]),
        (3.0, [-thickness / 2.0, thickness / 2.0]),
        (1.0, [-0.6, 0.6]),
        (f64::from(flush) * 2.0, [-1.0, 1.0]),
    ];
    side.step(Operation::Add, dice.weighted(&spans), vec![face], outline.name)
}

fn cross_hole(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let (side, outline) = (Side::new(dice, part), small_outline(dice, 0.78));
    (side.size.truncate().min_element() > side.size.max_element() / 8.0).then_some(())?;
    let loops = scatter(dice, &side.face(), &outline, 1.1).filter(|loops| loops.len() <= 4)?;
    side.step(Operation::Cut, [if dice.chance(0.8) { -1.0 } else { 0.4 }, 1.0], faces(loops), outline.name)
}

fn side_boss(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let (side, outline) = (Side::new(dice, part), small_outline(dice, 0.6));
    (side.size.truncate().min_element() > side.size.max_element() / 7.0 && part.steps[0].faces[0].holes.is_empty())
        .then_some(())?;
    let loops = scatter(dice, &side.face(), &outline, 1.6).filter(|loops| loops.len() <= 2)?;
    let reach = 1.0 + 2.0 * side.size.max_element() / side.size.z * dice.ratio(0.2, 0.6);
    side.step(Operation::Add, [if dice.chance(0.85) { 0.0 } else { -reach }, reach], faces(loops), outline.name)
}

/// A groove across the top of the first step, or a bevel along one of its edges.
fn channel(dice: &mut Dice, part: &Part) -> Option<Addition> {
    let side = Side::new(dice, part);
    let [width, height] = side.width_and_height();
    (height > side.size.max_element() / 10.0).then_some(())?;
    let (half, deep) = (width * dice.between(0.08, 0.3), (height * dice.between(0.25, 0.6)).min(width));
    let edge = dice.sign() * width / 2.0;
    let ring = match dice.weighted(&[(4.0, 0), (2.0, 1), (1.0, 2), (2.0, 3), (1.5, 4)]) {
        0 => Loop::rectangle(DVec2::NEG_Y * deep / 2.0, DVec2::new(2.0 * half, deep)),
        1 => Loop::Circle { centre: DVec2::ZERO, radius: half.min(0.65 * height) },
        2 => Loop::polygon([[-half, 0.0], [0.0, -deep], [half, 0.0]].map(DVec2::from)),
        3 => Loop::polygon([[edge, 0.0], [edge, -deep], [edge - 2.0 * half * edge.signum(), 0.0]].map(DVec2::from)),
        _ => Loop::rectangle(DVec2::new(edge - half * edge.signum(), -deep / 2.0), DVec2::new(2.0 * half, deep)),
    };
    side.step(Operation::Cut, [-1.0, 1.0], vec![side.on_top_edge(ring).into()], None)
}
