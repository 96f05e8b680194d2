//! Outlines of flat parts, each with the places where a designer would put holes.

use std::f64::consts::PI;

use billet::part::{Face, Loop, Vertex};
use glam::{DVec2, dvec2};

use super::drawing::{around, belt, circle, disc, distance, eased, mirrored, moved, path, polygon, rectangle, slot};
use crate::dice::Dice;

/// The thinnest wall that survives quantising, for a sketch of about unit size.
pub const WALL: f64 = 0.035;

/// A boundary of about unit size.
pub struct Outline {
    pub ring: Loop,
    /// Where a bore, a boss or a pocket goes.
    pub core: Option<DVec2>,
    /// Where fixing holes go.
    pub seats: Vec<DVec2>,
}

type Kind = fn(&mut Dice) -> Outline;

impl Outline {
    pub fn any(dice: &mut Dice) -> Self {
        let kinds: [(u32, Kind); _] = [
            (10, Self::oblong),
            (8, Self::eased_oblong),
            (8, Self::round),
            (4, Self::regular),
            (6, Self::link),
            (4, Self::oval_flange),
            (3, Self::three_lobed),
            (6, Self::lug),
            (3, Self::corner),
            (2, Self::tee),
            (2, Self::gusset),
            (3, Self::bell_crank),
            (2, Self::sector),
            (2, Self::flatted),
            (3, Self::knob),
            (3, Self::fork),
            (3, Self::pedestal),
            (1, Self::cross),
        ];
        dice.weighted(&kinds)(dice)
    }

    /// An outline with a core and few curves, which leaves tokens for further steps.
    pub fn simple(dice: &mut Dice) -> Self {
        let kinds: [(u32, Kind); _] = [
            (8, Self::oblong),
            (8, Self::round),
            (2, Self::regular),
            (3, Self::link),
            (3, Self::lug),
            (1, Self::flatted),
        ];
        dice.weighted(&kinds)(dice)
    }

    /// The radius of the largest disc that fits at the core.
    pub fn room(&self) -> f64 {
        self.core.map_or(0.0, |core| distance(&self.ring, core))
    }

    /// How far from the core a feature may reach without meeting the holes of a face made by [`Self::drilled`].
    pub fn clear_radius(&self, face: &Face) -> f64 {
        let core = self.core.unwrap_or_default();
        face.loops().map(|ring| distance(ring, core)).fold(f64::MAX, f64::min) - WALL
    }

    /// The face with a hole at each seat, or with none if they would crowd each other.
    pub fn drilled(&self, dice: &mut Dice) -> Face {
        let share = dice.between(0.35, 0.6);
        let radius = |seat: &DVec2| {
            let to_others = self.seats.iter().filter(|other| *other != seat).map(|other| other.distance(*seat) / 2.0);
            let room = to_others.fold(distance(&self.ring, *seat), f64::min);
            (share * room).min(room - WALL)
        };
        let mut radii: Vec<_> = self.seats.iter().map(radius).collect();
        let least = radii.iter().copied().fold(f64::MAX, f64::min);
        // Only the two eyes of a lever differ in size.
        if radii.len() > 2 {
            radii.fill(least);
        }
        let holes = self.seats.iter().zip(radii).filter(|_| least > 0.022).map(|(seat, radius)| circle(*seat, radius));
        Face { boundary: self.ring.clone(), holes: holes.collect() }
    }

    fn centred(ring: Loop, seats: Vec<DVec2>) -> Self {
        Self { ring, core: Some(DVec2::ZERO), seats }
    }

    pub fn oblong(dice: &mut Dice) -> Self {
        let half_width = if dice.chance(0.25) { 0.5 } else { dice.ratio(0.09, 0.42) };
        let inset = dice.between(0.08, 0.16).min(half_width * 0.55);
        let corner = dvec2(0.5 - inset, half_width - inset);
        let end = 0.5 - dice.between(0.1, 0.22).min(1.2 * half_width);
        let row =
            |count: usize| (0..count).map(|i| dvec2(end * (2.0 * i as f64 / (count - 1) as f64 - 1.0), 0.0)).collect();
        let seats = match dice.below(10) {
            0..5 if half_width > 0.2 => vec![corner, -corner, corner * dvec2(1.0, -1.0), corner * dvec2(-1.0, 1.0)],
            5 if half_width > 0.2 => vec![corner, -corner],
            0..5 => row(3 + dice.below(3)),
            _ => row(2),
        };
        Self::centred(rectangle([-0.5, 0.5], [-half_width, half_width]), seats)
    }

    fn eased_oblong(dice: &mut Dice) -> Self {
        let plain = Self::oblong(dice);
        let leg = dice.between(0.06, 0.16).min(0.65 * plain.room());
        let corners = dice.pick(&[&[0, 1, 2, 3][..], &[0, 1, 2, 3], &[2, 3], &[1, 2]]);
        Self { ring: eased(&plain.ring, corners, leg, dice.chance(0.6)), ..plain }
    }

    pub fn round(dice: &mut Dice) -> Self {
        let count = dice.weighted(&[(2, 2), (4, 3), (6, 4), (2, 5), (4, 6), (2, 8)]);
        Self::centred(disc(0.5), around(count, dice.between(0.31, 0.41), 0.0))
    }

    pub fn regular(dice: &mut Dice) -> Self {
        let (sides, phase) = dice.weighted(&[(6, (6, 0.0)), (2, (8, 0.5)), (1, (3, 0.75))]);
        let holes = if sides == 8 { 4 } else { dice.pick(&[3, sides]) };
        let seats = around(holes, dice.between(0.26, 0.33), if sides == 3 { phase } else { 0.0 });
        Self::centred(Loop::polygon(around(sides, 0.5, phase)), seats)
    }

    pub fn link(dice: &mut Dice) -> Self {
        let large = dice.between(0.09, 0.28);
        let small = if dice.chance(0.5) { large } else { (large * dice.between(0.45, 0.75)).max(0.075) };
        let (left, right) = (dvec2(large - 0.5, 0.0), dvec2(0.5 - small, 0.0));
        let ring = belt(&[(left, large), (right, small)]);
        if small == large {
            return Self::centred(ring, vec![left, right]);
        }
        Self { ring, core: Some(left), seats: vec![right] }
    }

    fn oval_flange(dice: &mut Dice) -> Self {
        let (waist, ear) = (dice.between(0.24, 0.34), dice.between(0.1, 0.15));
        let seat = dvec2(0.5 - ear, 0.0);
        let ring = belt(&[(-seat, ear), (DVec2::ZERO, waist), (seat, ear), (DVec2::ZERO, waist)]);
        Self::centred(ring, vec![-seat, seat])
    }

    fn three_lobed(dice: &mut Dice) -> Self {
        let ear = dice.between(0.1, 0.2);
        let seats = around(3, 0.56 - ear, 0.75);
        Self::centred(belt(&seats.iter().map(|seat| (*seat, ear)).collect::<Vec<_>>()), seats)
    }

    /// A round top on a flat foot.
    pub fn lug(dice: &mut Dice) -> Self {
        let tapered = dice.chance(0.4);
        let radius = if tapered { dice.between(0.15, 0.3) } else { dice.between(0.16, 0.48) };
        let half_foot = if tapered { dice.between(radius + 0.12, 0.5) } else { radius };
        let eye = dvec2(0.0, if tapered { dice.between(0.4, 1.0 - radius) } else { 1.0 - radius });
        let ring = belt(&[(dvec2(-half_foot, 0.0), 0.0), (dvec2(half_foot, 0.0), 0.0), (eye, radius)]);
        let inset = dice.between(0.1, 0.15);
        let across = half_foot - inset * if tapered { 1.4 } else { 1.0 };
        let seats =
            if across > 0.1 { vec![dvec2(-across, inset), dvec2(across, inset)] } else { vec![dvec2(0.0, radius)] };
        Self { ring, core: Some(eye), seats }
    }

    fn corner(dice: &mut Dice) -> Self {
        let (arm, height) = (dice.between(0.18, 0.38), if dice.chance(0.5) { 1.0 } else { dice.between(0.6, 0.9) });
        let sharp = polygon(&[(0.0, 0.0), (1.0, 0.0), (1.0, arm), (arm, arm), (arm, height), (0.0, height)]);
        let corners = dice.pick(&[&[][..], &[0], &[3], &[0, 3]]);
        let half = arm / 2.0;
        let seats = vec![dvec2(half, half), dvec2(1.0 - half, half), dvec2(half, height - half)];
        Self { ring: eased(&sharp, corners, half, dice.chance(0.7)), core: None, seats }
    }

    fn tee(dice: &mut Dice) -> Self {
        let (half, height) = (dice.between(0.09, 0.17), dice.between(0.6, 1.0));
        let ring = mirrored(&[(0.5, 0.0), (0.5, 2.0 * half), (half, 2.0 * half), (half, height)]);
        let mut seats = vec![dvec2(half - 0.5, half), dvec2(0.5 - half, half), dvec2(0.0, height - half)];
        seats.extend(dice.chance(0.4).then_some(dvec2(0.0, half)));
        Self { ring, core: None, seats }
    }

    fn cross(dice: &mut Dice) -> Self {
        let half = dice.between(0.08, 0.22);
        let ring = mirrored(&[(half, -0.5), (half, -half), (0.5, -half), (0.5, half), (half, half), (half, 0.5)]);
        Self::centred(ring, Vec::new())
    }

    fn gusset(dice: &mut Dice) -> Self {
        let (tip, height) = (dice.between(0.18, 0.35), if dice.chance(0.5) { 1.0 } else { dice.between(0.6, 0.9) });
        let ring = polygon(&[(0.0, 0.0), (1.0, 0.0), (1.0, tip), (tip, height), (0.0, height)]);
        let inset = 0.55 * tip;
        Self {
            ring,
            core: None,
            seats: vec![dvec2(inset, inset), dvec2(1.0 - inset, inset), dvec2(inset, height - inset)],
        }
    }

    fn bell_crank(dice: &mut Dice) -> Self {
        let radius = dice.between(0.1, 0.17);
        let reach = 1.0 - 2.0 * radius;
        let (long, short) =
            (dvec2(reach, 0.0), dvec2(0.0, reach * if dice.chance(0.4) { 1.0 } else { dice.between(0.55, 0.85) }));
        let mut wheels = vec![(DVec2::ZERO, radius), (long, radius), (short, radius)];
        if dice.chance(0.65) {
            wheels.insert(2, (DVec2::splat(radius), 0.0));
        }
        Self { ring: belt(&wheels), core: None, seats: vec![DVec2::ZERO, long, short] }
    }

    fn sector(dice: &mut Dice) -> Self {
        let sweep = PI * dice.pick(&[0.5, 2.0 / 3.0, 1.0, 1.0, 1.5]);
        let outer = if sweep < PI { 0.65 } else { 0.5 };
        let inner = outer * dice.between(0.45, 0.7);
        let at = |radius: f64, fraction: f64| radius * DVec2::from_angle(PI / 2.0 + sweep * (fraction - 0.5));
        let (bulge, end_bulge) = ((sweep / 4.0).tan(), dice.pick(&[0.0, 1.0]));
        let corners = [
            (at(outer, 0.0), bulge),
            (at(outer, 1.0), end_bulge),
            (at(inner, 1.0), -bulge),
            (at(inner, 0.0), end_bulge),
        ];
        let middle = outer.midpoint(inner);
        let inset = (1.0 - end_bulge) * (outer - inner) / 2.0 / (middle * sweep);
        let seats = dice.pick(&[vec![inset, 1.0 - inset], vec![inset, 0.5, 1.0 - inset]]);
        let ring = Loop::Path(corners.map(|(point, bulge)| Vertex { point, bulge }).into());
        Self { ring, core: None, seats: seats.iter().map(|fraction| at(middle, *fraction)).collect() }
    }

    /// A disc with two flats.
    fn flatted(dice: &mut Dice) -> Self {
        let angle = dice.between(0.6, 1.1);
        let (DVec2 { x, y }, bulge) = (0.5 * DVec2::from_angle(angle), (angle / 2.0).tan());
        let ring = path(&[(x, -y, bulge), (x, y, 0.0), (-x, y, bulge), (-x, -y, 0.0)]);
        Self::centred(ring, around(2, dice.between(0.32, 0.39), 0.0))
    }

    /// Lobes, scallops or ratchet teeth round a core.
    fn knob(dice: &mut Dice) -> Self {
        let count = dice.pick(&[4, 5, 6, 6, 8]);
        let ring = match dice.below(3) {
            0 => {
                let bulge = dice.between(0.5, 0.85);
                Loop::Path(around(count, 0.38, 0.5).into_iter().map(|point| Vertex { point, bulge }).collect())
            }
            1 => {
                let (half_tip, hollow) = (dice.between(0.1, 0.25), dice.between(0.25, 0.55));
                let (starts, ends) = (around(4, 0.5, -half_tip), around(4, 0.5, half_tip));
                let lobe = |(start, end)| [Vertex { point: start, bulge: 0.0 }, Vertex { point: end, bulge: -hollow }];
                Loop::Path(starts.into_iter().zip(ends).flat_map(lobe).collect())
            }
            _ => {
                let roots = around(6, dice.between(0.3, 0.36), 0.0);
                Loop::polygon(roots.into_iter().zip(around(6, 0.5, 0.0)).flat_map(<[DVec2; 2]>::from))
            }
        };
        Self::centred(ring, Vec::new())
    }

    /// A plate with a round-bottomed gap from one side, such as a slotted shim or a fork.
    fn fork(dice: &mut Dice) -> Self {
        let half = dice.between(0.25, 0.5);
        let gap = half * dice.between(0.25, 0.6);
        let bottom = dice.between(gap + 0.25, 0.8);
        let jaws = [
            (half, 1.0, 0.0),
            (gap, 1.0, 0.0),
            (gap, bottom, -1.0),
            (-gap, bottom, 0.0),
            (-gap, 1.0, 0.0),
            (-half, 1.0, 0.0),
        ];
        let below = (bottom - gap) / 2.0;
        let (heel, seats) = if dice.chance(0.5) {
            ([(-half, half, 1.0), (half, half, 0.0)], vec![dvec2(0.0, below)])
        } else {
            ([(-half, 0.0, 0.0), (half, 0.0, 0.0)], vec![dvec2(-0.55 * half, below), dvec2(0.55 * half, below)])
        };
        Self { ring: path(&[&heel[..], &jaws].concat()), core: None, seats }
    }

    /// A round-topped housing on a wider foot, as a pillow block is.
    pub fn pedestal(dice: &mut Dice) -> Self {
        let (radius, foot) = (dice.between(0.17, 0.3), dice.between(0.07, 0.18));
        let eye = (foot + dice.between(0.08, 0.35)).max(radius);
        let ring = path(&[
            (-0.5, 0.0, 0.0),
            (0.5, 0.0, 0.0),
            (0.5, foot, 0.0),
            (radius, foot, 0.0),
            (radius, eye, 1.0),
            (-radius, eye, 0.0),
            (-radius, foot, 0.0),
            (-0.5, foot, 0.0),
        ]);
        Self { ring, core: Some(dvec2(0.0, eye)), seats: Vec::new() }
    }
}

/// An opening for a shaft or a tool, within `radius` of `centre`.
pub fn bore(dice: &mut Dice, centre: DVec2, radius: f64) -> Loop {
    let ring = match if radius < 0.12 { 0 } else { dice.below(16) } {
        0..10 => disc(radius),
        10 => Loop::polygon(around(6, radius, 0.0)),
        11 => Loop::polygon(around(4, radius, 0.5)),
        12 => slot(DVec2::ZERO, dvec2(0.55 * radius, 0.0), 0.45 * radius),
        13 => {
            let angle = dice.between(0.7, 1.0);
            let (x, y) = (radius * angle.sin(), radius * angle.cos());
            path(&[(-x, y, ((PI - angle) / 2.0).tan()), (x, y, 0.0)])
        }
        _ => {
            let angle = dice.between(0.3, 0.42);
            let (x, y) = (0.75 * radius * angle.sin(), 0.75 * radius * angle.cos());
            path(&[(-x, y, ((PI - angle) / 2.0).tan()), (x, y, 0.0), (x, radius, 0.0), (-x, radius, 0.0)])
        }
    };
    moved(ring, centre)
}
