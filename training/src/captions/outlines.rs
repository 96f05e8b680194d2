//! Random outlines of the kinds that people draw, in about the shares in which captions speak of them.

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2, TAU};

use billet::part::{Edge, Loop, Vertex};
use glam::DVec2;

use crate::dice::Dice;

/// The bulge of a quarter turn.
const QUARTER: f64 = SQRT_2 - 1.0;

/// A loop whose box is centred on the origin, with a longest side of one.
pub struct Outline {
    pub ring: Loop,
    /// A template for the adjective, where the geometry alone would not suggest it.
    pub name: Option<&'static str>,
}

type Maker = fn(&mut Dice) -> Outline;

pub fn outline(dice: &mut Dice) -> Outline {
    let makers: [(f64, Maker); 15] = [
        (25.0, rectangle),
        (20.0, bitten_rectangle),
        (12.0, |_| circle()),
        (2.5, bitten_disc),
        (3.5, triangle),
        (4.5, quadrilateral),
        (3.5, regular),
        (3.5, rounded_rectangle),
        (8.0, angular_letter),
        (4.0, round_ended),
        (3.5, part_of_circle),
        (2.5, radial),
        (6.0, figure),
        (2.0, bent_strip),
        (1.5, irregular),
    ];
    dice.weighted(&makers)(dice)
}

/// An outline for a hole or a boss.
pub fn small_outline(dice: &mut Dice, round_share: f64) -> Outline {
    if dice.chance(round_share) {
        return circle();
    }
    let makers: [(f64, Maker); 9] = [
        (50.0, rectangle),
        (12.0, |dice| named(stadium(dice.ratio(0.2, 0.55)), None)),
        (10.0, regular),
        (8.0, triangle),
        (4.0, quadrilateral),
        (3.0, rounded_rectangle),
        (5.0, part_of_circle),
        (5.0, figure),
        (3.0, radial),
    ];
    dice.weighted(&makers)(dice)
}

/// Scales about the origin, where a negative factor mirrors, and then moves.
pub fn placed(ring: &Loop, scale: DVec2, at: DVec2) -> Loop {
    let mut ring = ring.clone();
    ring.map_points(|point| point * scale + at);
    match &mut ring {
        Loop::Circle { radius, .. } => *radius *= scale.abs().element_sum() / 2.0,
        Loop::Path(vertices) => vertices.iter_mut().for_each(|vertex| vertex.bulge *= (scale.x * scale.y).signum()),
    }
    ring
}

pub fn turned(mut ring: Loop, angle: f64) -> Loop {
    ring.map_points(|point| (DVec2::from_angle(angle).rotate(point) * 1e9).round() / 1e9);
    ring
}

/// A loop's box, as its middle and its size.
pub fn box_of(ring: &Loop) -> (DVec2, DVec2) {
    let [low, high] = ring.bounds();
    (low.midpoint(high), high - low)
}

pub fn named(ring: Loop, name: Option<&'static str>) -> Outline {
    let (middle, size) = box_of(&ring);
    let scale = 1.0 / size.max_element();
    Outline { ring: placed(&ring, DVec2::splat(scale), -middle * scale), name }
}

/// Mostly as drawn, sometimes mirrored or on its side.
fn posed(dice: &mut Dice, ring: Loop, name: Option<&'static str>) -> Outline {
    let ring = if dice.chance(0.2) { placed(&ring, DVec2::new(-1.0, 1.0), DVec2::ZERO) } else { ring };
    named(turned(ring, dice.weighted(&[(8.0, 0.0), (0.7, FRAC_PI_2), (0.7, PI), (0.6, -FRAC_PI_2)])), name)
}

/// Each corner is x, y and the bulge of the edge that leaves it.
pub fn path(corners: &[[f64; 3]]) -> Loop {
    Loop::Path(corners.iter().map(|&[x, y, bulge]| Vertex::new(x, y, bulge)).collect())
}

pub fn polygon(corners: &[[f64; 2]]) -> Loop {
    Loop::polygon(corners.iter().map(|&corner| DVec2::from(corner)))
}

/// The right half, from the bottom up, and its mirror image. The last bulge is that of the edge across the top.
pub fn symmetric(half: &[[f64; 3]]) -> Loop {
    let mut corners = half.to_vec();
    for (index, &[x, y, _]) in half.iter().enumerate().rev() {
        let bulge = index.checked_sub(1).map_or(0.0, |before| half[before][2]);
        match corners.last_mut() {
            Some(last) if x == 0.0 && index + 1 == half.len() => last[2] = bulge,
            _ if x != 0.0 => corners.push([-x, y, bulge]),
            _ => {}
        }
    }
    path(&corners)
}

fn symmetric_polygon(half: &[[f64; 2]]) -> Loop {
    symmetric(&half.iter().map(|&[x, y]| [x, y, 0.0]).collect::<Vec<_>>())
}

pub fn circle() -> Outline {
    named(Loop::Circle { centre: DVec2::ZERO, radius: 0.5 }, None)
}

fn proportions(dice: &mut Dice) -> DVec2 {
    let (low, high) = dice.weighted(&[(2.2, (1.0, 1.0)), (5.5, (0.4, 0.85)), (2.0, (0.12, 0.4))]);
    let size = DVec2::new(1.0, dice.ratio(low, high));
    if dice.chance(0.2) { DVec2::new(size.y, size.x) } else { size }
}

pub fn rectangle(dice: &mut Dice) -> Outline {
    named(Loop::rectangle(DVec2::ZERO, proportions(dice)), None)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trim {
    Round,
    Chamfer,
    Step,
    Scoop,
}

/// Trims the chosen corners of a path, by these distances along x and y.
pub fn trimmed(ring: &Loop, trim: Trim, distance: DVec2, chosen: impl Fn(usize) -> bool) -> Loop {
    let edges: Vec<Edge> = ring.edges().collect();
    let mut vertices = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        let before = edges[(index + edges.len() - 1) % edges.len()];
        let [inward, onward] = [before, *edge].map(|edge| edge.direction_at(0.5));
        let [back, ahead] = [inward, onward].map(|direction| direction * distance);
        let room = back.length() < 0.95 * before.length() && ahead.length() < 0.95 * edge.length();
        if !chosen(index) || before.is_arc() || edge.is_arc() || !room {
            vertices.push(Vertex { point: edge.start, bulge: edge.bulge });
            continue;
        }
        let fillet = (inward.angle_to(onward) / 4.0).tan();
        let bulge = if trim == Trim::Round { fillet } else { -fillet * f64::from(trim == Trim::Scoop) };
        vertices.push(Vertex { point: edge.start - back, bulge });
        vertices.extend((trim == Trim::Step).then_some(Vertex { point: edge.start - back + ahead, bulge: 0.0 }));
        vertices.push(Vertex { point: edge.start + ahead, bulge: 0.0 });
    }
    Loop::Path(vertices)
}

fn rounded_rectangle(dice: &mut Dice) -> Outline {
    let size = proportions(dice);
    let radius = DVec2::splat((size.min_element() * dice.between(0.1, 0.3)).max(0.04));
    named(trimmed(&Loop::rectangle(DVec2::ZERO, size), Trim::Round, radius, |_| true), None)
}

/// A row of like notches, or of tabs, for a straight edge.
#[derive(Clone, Copy)]
pub struct Bites {
    count: usize,
    /// Shares of the edge's length.
    width: f64,
    shift: f64,
    /// Into the loop, as a share of its width there.
    depth: f64,
    /// The floor's share of the width; `None` for a round bite.
    floor: Option<f64>,
}

impl Bites {
    pub fn new(dice: &mut Dice) -> Self {
        let count = dice.weighted(&[(7.5, 1), (1.5, 2), (0.7, 3), (0.3, 4), (0.1, 5)]);
        let width = if count == 1 { dice.between(0.15, 0.6) } else { dice.between(0.3, 0.5) / count as f64 };
        let shift = if count == 1 && dice.chance(0.2) { dice.sign() * (0.42 - width / 2.0) } else { 0.0 };
        let depth = if dice.chance(0.67) { dice.between(0.12, 0.42) } else { -dice.between(0.12, 0.45) };
        Self {
            count,
            width,
            shift,
            depth,
            floor: dice.weighted(&[(5.5, Some(1.0)), (2.4, None), (1.1, Some(0.0)), (1.0, Some(0.5))]),
        }
    }

    /// Bites edge `index` of an anticlockwise path.
    pub fn apply(self, ring: &mut Loop, index: usize) {
        let (Some(edge), size) = (ring.edges().nth(index), box_of(ring).1) else { return };
        let Loop::Path(vertices) = ring else { return };
        let inward = edge.direction_at(0.5).perp();
        let deep = inward * self.depth * size.dot(inward.abs());
        let mut added = Vec::new();
        for bite in 0..self.count {
            let middle = (bite as f64 + 0.5) / self.count as f64 + self.shift;
            let at = |across: f64| edge.point_at(middle + across * self.width / 2.0);
            let bulge = -(2.0 * deep.length() / (self.width * edge.length()) * 1.5).min(1.0) * self.depth.signum();
            added.push(Vertex { point: at(-1.0), bulge: if self.floor.is_none() { bulge } else { 0.0 } });
            let floor = self.floor.into_iter().flat_map(|floor| [at(-floor) + deep, at(floor) + deep]);
            added.extend(floor.chain([at(1.0)]).map(|point| Vertex { point, bulge: 0.0 }));
        }
        added.dedup();
        vertices.splice(index + 1..=index, added);
    }
}

/// Notches, tabs or trimmed corners on an anticlockwise path.
pub fn bite(dice: &mut Dice, ring: &mut Loop) {
    let (count, size) = (ring.curve_count(), box_of(ring).1);
    if dice.chance(0.4) {
        let trim = dice.weighted(&[(3.0, Trim::Round), (3.5, Trim::Chamfer), (2.7, Trim::Step), (0.8, Trim::Scoop)]);
        let (corners, first) = (dice.weighted(&[(5.0, 1), (3.5, 2), (1.5, count)]), dice.below(count));
        let share = dice.between(0.15, if corners == 1 { 0.65 } else { 0.4 });
        let even = matches!(trim, Trim::Round | Trim::Scoop) || dice.chance(0.5);
        let distance = if even { DVec2::splat(size.min_element()) } else { size } * share;
        *ring = trimmed(ring, trim, distance, |index| (index + count - first) % count < corners);
        return;
    }
    let edges: Vec<Edge> = ring.edges().collect();
    let long = |edge: &Edge| !edge.is_arc() && edge.length() > 0.55 * size.dot(edge.direction_at(0.5).abs());
    let weight =
        |edge: &Edge| f64::from(long(edge)) * edge.length() * if edge.end.x < edge.start.x { 2.0 } else { 1.0 };
    let chosen = dice.weighted(&edges.iter().map(weight).zip(0..).collect::<Vec<(f64, usize)>>());
    let (bites, reach) = (Bites::new(dice), dice.weighted(&[(7.0, 0.9), (2.4, -2.0), (0.6, -3.0)]));
    for (index, edge) in edges.iter().enumerate().rev() {
        let facing = edge.direction_at(0.5).dot(edges[chosen].direction_at(0.5));
        if long(edge) && (index == chosen || (reach == -2.0 && facing < -0.9) || reach == -3.0) {
            bites.apply(ring, index);
        }
    }
}

fn bitten_rectangle(dice: &mut Dice) -> Outline {
    let mut ring = rectangle(dice).ring;
    for _ in 0..dice.weighted(&[(7.0, 1), (2.6, 2), (0.4, 3)]) {
        bite(dice, &mut ring);
    }
    named(ring, None)
}

fn bitten_disc(dice: &mut Dice) -> Outline {
    let count = dice.weighted(&[(4.0, 1), (2.5, 2), (1.0, 3), (1.5, 4), (0.5, 6)]);
    let half = dice.between(0.15, 0.7_f64.min(1.6 / count as f64));
    let kind = dice.below(4);
    let reach = if kind == 0 { dice.between(1.25, 1.9) } else { dice.between(0.5, 0.8) * half.cos() };
    let rim = ((TAU / count as f64 - 2.0 * half) / 4.0).tan();
    let (x, y) = (half.cos(), half.sin());
    let motif = match kind {
        0 | 1 => vec![[x, -y, 0.0], [reach, -y, 0.0], [reach, y, 0.0], [x, y, rim]],
        2 => vec![[x, -y, -0.8], [x, y, rim]],
        _ => vec![[x, -y, 0.0], [x, y, rim]],
    };
    posed(dice, repeated(&motif, count), None)
}

/// A motif on the x axis, repeated round the origin and turned to point up.
fn repeated(motif: &[[f64; 3]], count: usize) -> Loop {
    let copy = |index: usize| {
        let turn = DVec2::from_angle(FRAC_PI_2 + TAU * index as f64 / count as f64);
        motif.iter().map(move |&[x, y, bulge]| Vertex { point: turn.rotate(DVec2::new(x, y)), bulge })
    };
    Loop::Path((0..count).flat_map(copy).collect())
}

fn triangle(dice: &mut Dice) -> Outline {
    let height = dice.ratio(0.4, 1.4);
    let leaning = dice.between(-0.3, 0.9);
    let [x, y] =
        dice.weighted(&[(4.0, [0.0, height]), (2.5, [0.5, height]), (2.0, [0.5, 0.866]), (1.0, [leaning, height])]);
    let ring = polygon(&[[0.0, 0.0], [1.0, 0.0], [x, y]]);
    if dice.chance(0.15) {
        let ring = trimmed(&ring, Trim::Round, DVec2::splat(dice.between(0.12, 0.2)), |_| true);
        return posed(dice, ring, Some("(rounded triangular|round-cornered triangular)"));
    }
    posed(dice, ring, None)
}

fn quadrilateral(dice: &mut Dice) -> Outline {
    let (height, inset) = (dice.ratio(0.3, 1.1), dice.between(0.12, 0.38));
    let tops = [
        (4.5, [1.0 - inset, inset]),
        (4.0, [1.0 - 1.8 * inset, 0.0]),
        (1.2, [1.0 + inset, inset]),
        (0.6, [0.9, 1.5 * inset]),
    ];
    let [right, left] = dice.weighted(&tops);
    let mut ring = polygon(&[[0.0, 0.0], [1.0, 0.0], [right, height], [left, height]]);
    if dice.chance(0.2) {
        bite(dice, &mut ring);
    }
    posed(dice, ring, None)
}

fn regular(dice: &mut Dice) -> Outline {
    let count = dice.weighted(&[(6.0, 6), (1.6, 5), (1.6, 8), (0.4, 7), (0.3, 10), (0.3, 12), (0.8, 4)]);
    let ring = repeated(&[[1.0, 0.0, 0.0]], count);
    let flat = count.is_multiple_of(2) && count != 4 && (count != 6 || dice.chance(0.6));
    named(if flat { turned(ring, PI / count as f64) } else { ring }, None)
}

fn angular_letter(dice: &mut Dice) -> Outline {
    let h = if dice.chance(0.3) { 1.0 } else { dice.ratio(0.45, 1.4) };
    let t = dice.ratio(0.07, 0.4) * h.min(1.0);
    let u = if dice.chance(0.65) { t } else { dice.ratio(0.1, 0.45) * h.min(1.0) };
    let ring =
        match dice.weighted(&[(3.6, 'L'), (2.2, 'U'), (1.5, 'T'), (0.9, 'H'), (0.5, 'Z'), (0.6, '+'), (0.9, 's')]) {
            'L' => {
                let ring = polygon(&[[0.0, 0.0], [1.0, 0.0], [1.0, t], [u, t], [u, h], [0.0, h]]);
                if dice.chance(0.2) {
                    let ring = trimmed(&ring, Trim::Round, DVec2::splat(0.15), |index| index == 3);
                    let outer = dice.chance(0.6);
                    let ring = trimmed(&ring, Trim::Round, DVec2::splat(0.15 + t), |index| outer && index == 0);
                    return posed(dice, ring, Some("(L-shaped|rounded L-shaped|filleted L-shaped)"));
                }
                ring
            }
            'U' => symmetric_polygon(&[[0.5, 0.0], [0.5, h], [0.5 - 0.8 * u, h], [0.5 - 0.8 * u, t]]),
            'T' => symmetric_polygon(&[[u / 2.0, 0.0], [u / 2.0, h - t], [0.5, h - t], [0.5, h]]),
            'H' => {
                let (t, u) = (0.7 * t, u / 2.0);
                let ring = symmetric_polygon(&[[0.5, 0.0], [0.5, t], [u, t], [u, h - t], [0.5, h - t], [0.5, h]]);
                return named(turned(ring, dice.pick(&[0.0, FRAC_PI_2])), None);
            }
            'Z' => {
                let u = u / 2.0;
                polygon(&[[-u, 0.0], [0.5, 0.0], [0.5, t], [u, t], [u, h], [-0.5, h], [-0.5, h - t], [-u, h - t]])
            }
            '+' => {
                let t = t.max(0.15);
                repeated(&[[t, -t, 0.0], [1.0, -t, 0.0], [1.0, t, 0.0]], 4)
            }
            _ => {
                let steps = dice.pick(&[3.0, 3.0, 4.0, 5.0]);
                let stair = |step: f64| {
                    [[1.0 - step / steps, h * step / steps], [1.0 - step / steps, h * (step + 1.0) / steps]]
                };
                let corners = (0..steps as usize).flat_map(|step| stair(step as f64));
                polygon(&corners.chain([[0.0, h], [0.0, 0.0]]).collect::<Vec<_>>())
            }
        };
    posed(dice, ring, None)
}

fn stadium(width: f64) -> Loop {
    let (x, y) = (0.5 - width / 2.0, width / 2.0);
    path(&[[-x, -y, 0.0], [x, -y, 1.0], [x, y, 0.0], [-x, y, 1.0]])
}

fn round_ended(dice: &mut Dice) -> Outline {
    let length = dice.ratio(0.35, 3.0);
    let (ring, name) = match dice.weighted(&[(3.0, 0), (3.5, 1), (0.7, 2), (1.0, 3), (1.6, 4), (0.7, 5)]) {
        0 => (stadium(dice.ratio(0.12, 0.55)), None),
        1 => (
            turned(symmetric(&[[0.5, 0.0, 0.0], [0.5, length, 1.0]]), if length > 1.0 { -FRAC_PI_2 } else { 0.0 }),
            None,
        ),
        2 => (symmetric(&[[0.5, 0.0, 0.0], [0.5, length / 2.0, dice.pick(&[0.3, 0.5, -0.3])]]), None),
        3 => (turned(symmetric(&[[0.5, 0.0, 0.0], [0.5, length, 0.0], [0.0, length + 0.5, 0.0]]), -FRAC_PI_2), None),
        4 => {
            let (small, apart) = (dice.between(0.35, 0.7), dice.between(1.8, 5.0));
            let lean = ((1.0 - small) / apart).asin();
            let (x, y, end) = (lean.sin(), lean.cos(), |sweep: f64| (sweep / 4.0).tan());
            let near = apart + small * x;
            let ring = path(&[
                [x, -y, 0.0],
                [near, -small * y, end(PI - 2.0 * lean)],
                [near, small * y, 0.0],
                [x, y, end(PI + 2.0 * lean)],
            ]);
            (ring, Some("(teardrop-shaped|tapered, round-ended|pear-shaped|cam-shaped|round-ended trapezoidal)"))
        }
        _ => {
            let (neck, apart) = (dice.between(0.3, 0.7), dice.between(1.0, 3.0));
            let end = ((TAU - 2.0 * f64::asin(neck)) / 4.0).tan();
            let ring = path(&[[-apart, -neck, 0.0], [apart, -neck, end], [apart, neck, 0.0], [-apart, neck, end]]);
            (ring, Some("(dumbbell-shaped|dog-bone-shaped|bone-shaped|dumbbell)"))
        }
    };
    posed(dice, ring, name)
}

fn part_of_circle(dice: &mut Dice) -> Outline {
    let hollow = dice.chance(0.5);
    let sweep = dice.weighted(&[
        (4.0, PI),
        (2.0, FRAC_PI_2),
        (1.0, PI / 3.0),
        (1.0, 0.75 * PI),
        (2.0, 1.5 * PI),
        (0.7, 1.75 * PI),
    ]);
    let (x, y, bulge) = ((sweep / 2.0).sin(), (sweep / 2.0).cos(), (sweep / 4.0).tan());
    let inner = dice.between(0.5, 0.88);
    let ring = match (hollow, sweep == PI) {
        (true, _) => path(&[[x, y, bulge], [-x, y, 0.0], [-x * inner, y * inner, -bulge], [x * inner, y * inner, 0.0]]),
        (false, true) => path(&[[x, y, bulge], [-x, y, 0.0]]),
        (false, false) => path(&[[x, y, bulge], [-x, y, 0.0], [0.0, 0.0, 0.0]]),
    };
    let turn = if sweep == FRAC_PI_2 { -PI / 4.0 } else { FRAC_PI_2 * f64::from(sweep > PI) };
    posed(dice, turned(ring, turn), None)
}

fn radial(dice: &mut Dice) -> Outline {
    let polar = |radius: f64, angle: f64, bulge: f64| [radius * angle.cos(), radius * angle.sin(), bulge];
    let kind = dice.weighted(&[(4.0, 0), (3.0, 1), (1.5, 2), (1.0, 3), (1.0, 4)]);
    let count =
        dice.pick([&[5, 5, 5, 4, 6, 6, 8][..], &[6, 8, 8, 10], &[4, 5, 6, 8], &[8, 10, 12], &[3, 3, 5, 6]][kind]);
    let pitch = TAU / count as f64;
    let (motif, name) = match kind {
        0 => (
            vec![polar(1.0, 0.0, 0.0), polar(dice.between(0.38, 0.55), pitch / 2.0, 0.0)],
            "(star-shaped|star-shaped|star|star-like)",
        ),
        1 => {
            let tooth = [(0.76, -0.29), (1.0, -0.15), (1.0, 0.15), (0.76, 0.29)];
            (
                tooth.map(|(radius, at)| polar(radius, at * pitch, 0.0)).to_vec(),
                "(gear-shaped|gear-like|toothed circular|cog-shaped)",
            )
        }
        2 => (vec![polar(1.0, pitch / 2.0, dice.between(0.8, 1.1))], "(flower-shaped|flower-like|scalloped|lobed)"),
        3 => (
            vec![polar(1.0, 0.0, 0.0), polar(0.75, 0.1 * pitch, 0.0)],
            "(saw-blade-shaped|ratchet-shaped|serrated circular)",
        ),
        _ => {
            let half = dice.between(0.12, 0.22);
            let root = half / (pitch / 2.0).tan();
            (
                vec![[root, -half, 0.0], [1.0, -half, dice.pick(&[0.0, 1.0])], [1.0, half, 0.0]],
                if count == 3 { "(Y-shaped|three-armed|three-pronged)" } else { "(asterisk-shaped|many-armed|spoked)" },
            )
        }
    };
    named(repeated(&motif, count), Some(name))
}

/// Letters and everyday figures, each in random proportions.
fn figure(dice: &mut Dice) -> Outline {
    let (t, a) = (dice.between(0.16, 0.26), dice.between(0.0, 1.0));
    let (w, low, high) = (0.6 + 0.25 * a, 0.5 - t / 2.0, 0.5 + t / 2.0);
    let (ring, name) = match dice.below(22) {
        0 | 1 => {
            let arms = [
                [w, 0.0],
                [w, t],
                [t, t],
                [t, low],
                [w, low],
                [w, high],
                [t, high],
                [t, 1.0 - t],
                [w, 1.0 - t],
                [w, 1.0],
            ];
            (polygon(&[&arms[..], &[[0.0, 1.0], [0.0, 0.0]]].concat()), "(E-shaped|letter E)")
        }
        2 => {
            let arms =
                [[t, 0.0], [t, low], [0.8 * w, low], [0.8 * w, high], [t, high], [t, 1.0 - t], [w, 1.0 - t], [w, 1.0]];
            (polygon(&[&arms[..], &[[0.0, 1.0], [0.0, 0.0]]].concat()), "(F-shaped|letter F)")
        }
        3 => (
            symmetric_polygon(&[[t / 2.0 * a.round(), 0.0], [0.5, w], [0.5 - t, w], [0.0, 1.5 * t]]),
            "(V-shaped|V-shaped|letter V)",
        ),
        4 => (
            symmetric_polygon(&[[0.0, 0.4 * w], [0.5, 0.0], [0.5, 1.4 * t], [0.0, 0.4 * w + 1.4 * t]]),
            "(chevron-shaped|chevron|boomerang-shaped)",
        ),
        5 | 6 => {
            let ring = symmetric_polygon(&[[0.6 * t, 0.0], [0.6 * t, 0.8 * w], [0.32, 0.8 * w], [0.0, 1.0]]);
            (turned(ring, -FRAC_PI_2), "(arrow-shaped|arrow|arrow-like)")
        }
        7 => (
            symmetric(&[[0.0, 0.0, 0.0], [0.43, 0.4 + 0.15 * a, 1.0], [0.0, 0.72 + 0.1 * a, 0.0]]),
            "(heart-shaped|heart)",
        ),
        8 => {
            (path(&[[0.0, -0.5, 1.0 + 0.3 * a], [0.0, 0.5, -0.4 - 0.3 * a]]), "(crescent-shaped|crescent|moon-shaped)")
        }
        9 => (
            symmetric_polygon(&[[0.5, 0.0], [0.5, 0.8 * w], [0.0, 0.8 * w + 2.0 * t]]),
            "(house-shaped|gabled|house-like pentagonal)",
        ),
        10 | 11 => (arch(0.5 - t, 0.8 * a, dice.chance(0.6)), "(arch-shaped|arched|arch|archway-shaped)"),
        12 => (
            turned(arch(0.5 - 0.7 * t, 0.3 + 0.5 * a, true), PI),
            "(rounded U-shaped|horseshoe-shaped|curved U-shaped)",
        ),
        13 => (symmetric(&[[0.0, 0.0, 0.25], [0.4, 0.8 * w, 0.0], [0.4, 1.0, 0.0]]), "(shield-shaped|shield-like)"),
        14 => (symmetric(&[[0.3, 0.0, 0.0], [0.7 * t, 0.5 + 0.2 * a, 3.0]]), "(keyhole-shaped|keyhole)"),
        15 => (
            symmetric_polygon(&[[w / 2.0, 0.0], [t / 2.0, 0.5], [w / 2.0, 1.0]]),
            "(hourglass-shaped|bow-tie-shaped|waisted)",
        ),
        16 => (symmetric_polygon(&[[0.0, 0.0], [0.4 * w, 0.5], [0.0, 1.0]]), "(diamond-shaped|rhombic|rhombus-shaped)"),
        17 | 18 => {
            let (x, y) = (0.45 + 0.2 * a, 0.28);
            (
                path(&[[-x, -y, 0.2], [x, -y, 0.67], [x, y, 0.2], [-x, y, 0.67]]),
                "(oval|elliptical|oval-shaped|ellipse-shaped)",
            )
        }
        19 => (
            symmetric(&[[0.0, 0.0, QUARTER], [0.3, 0.3, 0.12], [0.0, 0.8 + 0.2 * a, 0.0]]),
            "(drop-shaped|teardrop|raindrop-shaped)",
        ),
        20 => (
            turned(repeated(&[[0.7 * t, -0.7 * t, 0.0], [0.8, -0.7 * t, 0.0], [0.8, 0.7 * t, 0.0]], 4), PI / 4.0),
            "(X-shaped|letter X)",
        ),
        _ => (path(&[[-0.5, 0.0, 0.3 + 0.2 * a], [0.5, 0.0, 0.3 + 0.2 * a]]), "(lens-shaped|leaf-shaped|eye-shaped)"),
    };
    named(ring, Some(name))
}

/// An arch one wide, whose opening has this radius above legs this tall.
pub fn arch(radius: f64, legs: f64, round_top: bool) -> Loop {
    let legs = legs.max(0.1);
    let (top, bulge) = if round_top { (legs, 1.0) } else { (legs + 0.5, 0.0) };
    let opening = [[-radius, 0.0, 0.0], [-radius, legs, -1.0], [radius, legs, 0.0], [radius, 0.0, 0.0]];
    path(&[&opening[..], &[[0.5, 0.0, 0.0], [0.5, top, bulge], [-0.5, top, 0.0], [-0.5, 0.0, 0.0]]].concat())
}

fn bent_strip(dice: &mut Dice) -> Outline {
    let (rise, half) = (dice.between(0.15, 0.45), dice.between(0.02, 0.06));
    let (spine, name): (&[[f64; 2]], _) = match dice.below(6) {
        0 | 1 => (&[[0.0, 0.0], [0.6, 0.0], [1.0, rise]], "(bent|angled|obtuse-angled|folded)"),
        2 => (&[[0.0, 0.0], [0.35, 0.0], [0.6, rise], [1.0, rise]], "(twice-bent|cranked|joggled|offset Z-shaped)"),
        3 => (
            &[[0.0, 0.0], [0.25, rise], [0.5, 0.0], [0.75, rise], [1.0, 0.0]],
            "(zigzag|M-shaped|zigzag-shaped|corrugated)",
        ),
        4 => (
            &[[0.0, 0.0], [0.25, 0.0], [0.25, rise], [0.75, rise], [0.75, 0.0], [1.0, 0.0]],
            "(hat-shaped|top-hat|omega-shaped|flanged U-shaped)",
        ),
        _ => (
            &[[0.0, 0.0], [0.6, 0.0], [0.6, 0.5], [0.0, 0.5], [0.0, 1.0], [0.6, 1.0]],
            "(S-shaped|letter S|serpentine)",
        ),
    };
    let at = |index: usize| DVec2::from(spine[index.min(spine.len() - 1)]);
    let side = |index: usize, sign: f64| {
        let [before, after] =
            [at(index) - at(index.saturating_sub(1)), at(index + 1) - at(index)].map(DVec2::normalize_or_zero);
        let normal = (before + after).normalize().perp();
        at(index) + normal * sign * half / normal.dot(before.perp()).max(normal.dot(after.perp()))
    };
    let points =
        (0..spine.len()).map(|index| side(index, -1.0)).chain((0..spine.len()).rev().map(|index| side(index, 1.0)));
    posed(dice, Loop::polygon(points), Some(name))
}

fn irregular(dice: &mut Dice) -> Outline {
    let (count, curved) = (5 + dice.below(4), dice.chance(0.35));
    let vertex = |index: usize| Vertex {
        point: DVec2::from_angle(TAU * (index as f64 + dice.between(0.0, 0.6)) / count as f64)
            * dice.between(0.55, 1.0),
        bulge: if curved { dice.pick(&[0.0, 0.3, 0.4, -0.2]) } else { 0.0 },
    };
    named(Loop::Path((0..count).map(vertex).collect()), None)
}

/// A path moved inwards by `wall` all round, or a smaller circle.
pub fn inset(ring: &Loop, wall: f64) -> Loop {
    if let Loop::Circle { centre, radius } = ring {
        return Loop::Circle { centre: *centre, radius: radius - wall };
    }
    let (edges, inward) = (ring.edges().collect::<Vec<_>>(), wall * ring.signed_area().signum());
    let vertex = |(edge, before): (&Edge, &Edge)| {
        let [a, b] = [before.direction_at(1.0), edge.direction_at(0.0)].map(DVec2::perp);
        Vertex { point: edge.start + (a + b) * inward / (1.0 + a.dot(b)).max(0.2), bulge: edge.bulge }
    };
    Loop::Path(edges.iter().zip(edges.iter().cycle().skip(edges.len() - 1)).map(vertex).collect())
}
