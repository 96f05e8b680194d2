//! Cylindrical walls. Each straight line up a wall meets the other prisms in exact spans, and these are integrated
//! along the arc between the places where their form changes.

use std::f64::consts::PI;

use glam::{DAffine2, DMat2, DVec2, DVec3};

use super::quadrature::integrate;
use super::{Cover, Neighbour, Sides, Surface};
use crate::Result;
use crate::geometry::boxes::Bounds;
use crate::geometry::column::{self, Span};
use crate::geometry::curve::Curve;
use crate::geometry::model::ANGLE_TOLERANCE;

/// The error allowed in each integral, as a share of the wall's area.
const ERROR: f64 = 1e-8;
/// A wall with more neighbours than this is halved, if that parts them.
const CROWD: usize = 16;

/// A prism whose axis crosses the wall's. A point of the wall's frame has the coordinates u and v across that axis and
/// w along it, and u is constant up each line of the wall.
struct Crossing<'a> {
    neighbour: &'a Neighbour<'a>,
    /// The direction and the offset that give each of u, v and w.
    coordinates: [(DVec3, f64); 3],
    /// The prism's outline in u and v, as monotone stretches.
    strands: Vec<Curve>,
}

/// How a prism holds the lines of a strip of the wall.
enum Hold<'a> {
    Fixed(Cover),
    /// Between a lower and an upper strand; with none, wherever the prism's span allows.
    Between(&'a Crossing<'a>, Option<[&'a Curve; 2]>),
}

impl Surface<'_> {
    pub(super) fn add_round(&mut self, owner: usize, arc: &Curve, span: Span) -> Result<()> {
        let model = self.model;
        let frame = &model.axes[model.prisms[owner].axis];
        let near = |arc: &Curve, span| self.neighbours(owner, frame, &arc.bounds().spanning(span));
        let neighbours = near(arc, span)?;
        if neighbours.len() > CROWD {
            let middle = span[0].midpoint(span[1]);
            let along = [(arc.between(0.0, 0.5), span), (arc.between(0.5, 1.0), span)];
            let upright = [(*arc, [span[0], middle]), (*arc, [middle, span[1]])];
            let wide = arc.chord().length() > span[1] - span[0];
            for halves in if wide { [along, upright] } else { [upright, along] } {
                let counts = [near(&halves[0].0, halves[0].1)?.len(), near(&halves[1].0, halves[1].1)?.len()];
                if counts[0].min(counts[1]) < neighbours.len() && counts[0] + counts[1] < neighbours.len() * 3 / 2 {
                    return halves.iter().try_for_each(|(arc, span)| self.add_round(owner, arc, *span));
                }
            }
        }

        let is_parallel = |neighbour: &&Neighbour| neighbour.prism.axis == model.prisms[owner].axis;
        let (parallel, others): (Vec<_>, Vec<_>) = neighbours.iter().partition(is_parallel);
        let crossings: Vec<_> = others.into_iter().map(|neighbour| Crossing::new(neighbour, arc)).collect();
        self.budget.spend(crossings.iter().map(|crossing| 10 * crossing.neighbour.prism.outline.curves.len()).sum())?;
        let mut holds = Vec::new();
        for pair in self.breaks(owner, arc, span, &parallel, &crossings)?.windows(2) {
            let strip = arc.between(pair[0], pair[1]);
            let middle = strip.point_at(0.5);
            let outward = (middle - arc.centre) / arc.radius.copysign(arc.sweep);
            holds.clear();
            holds.push(Hold::Fixed(Cover { prism: owner, sides: [true, false], span }));
            for neighbour in &parallel {
                let sides = self.sides_of(neighbour, middle, outward)?;
                let [low, high] = neighbour.prism.span;
                let span = [low.max(span[0]), high.min(span[1])];
                if sides != [false; 2] && span[0] < span[1] {
                    holds.push(Hold::Fixed(Cover { prism: neighbour.index, sides, span }));
                }
            }
            for crossing in &crossings {
                self.budget.spend(1 + crossing.strands.len())?;
                crossing.hold(middle, span, &mut holds);
            }
            holds.sort_by_key(Hold::prism);
            self.add_strip(owner, &strip, span, &holds, ERROR * (span[1] - span[0]) / (pair[1] - pair[0]))?;
        }
        Ok(())
    }

    fn sides_of(&self, parallel: &Neighbour, point: DVec2, outward: DVec2) -> Result<Sides> {
        if parallel.surrounds {
            return Ok([true; 2]);
        }
        let [behind, in_front] =
            [-1.0, 1.0].map(|side| parallel.prism.outline.contains(point + side * self.model.tolerance * outward));
        self.budget.spend(behind.1 + in_front.1)?;
        Ok([behind.0, in_front.0])
    }

    /// The fractions of the arc, in order from 0 to 1, between which the same curves bound what holds its lines.
    fn breaks(
        &self,
        owner: usize,
        arc: &Curve,
        span: Span,
        parallel: &[&Neighbour],
        crossings: &[Crossing],
    ) -> Result<Vec<f64>> {
        let tolerance = self.model.tolerance;
        let mut breaks = vec![0.0];
        let mut add = |point: DVec2| breaks.push(arc.fraction_of(point));
        for neighbour in parallel.iter().filter(|neighbour| !neighbour.surrounds) {
            self.budget.spend(neighbour.prism.outline.search(&neighbour.place, |curve| {
                arc.meet(curve, tolerance, &mut add);
                arc.passes(curve.edge.start, 2.0 * tolerance).into_iter().for_each(|_| add(curve.edge.start));
            }))?;
        }
        crossings.iter().for_each(|crossing| crossing.visit_breaks(arc, span, tolerance, &mut add));
        if !crossings.is_empty() {
            // Ending strips at the arc's extremes puts them among the points that set the bounds.
            let to_world = self.model.to_world * self.model.axes[self.model.prisms[owner].axis];
            let directions = (0..3).filter_map(|axis| to_world.matrix3.row(axis).truncate().try_normalize());
            directions.flat_map(|direction| arc.extremes(direction)).for_each(add);
        }
        let least = tolerance / (arc.radius * arc.sweep.abs());
        breaks.retain(|fraction| *fraction == 0.0 || (0.0 < *fraction && *fraction < 1.0 - least));
        breaks.sort_unstable_by(f64::total_cmp);
        breaks.dedup_by(|next, kept| *next - *kept < least);
        breaks.push(1.0);
        Ok(breaks)
    }

    /// `error` is that allowed in the mean height of wall that bounds the solid.
    fn add_strip(&mut self, owner: usize, strip: &Curve, span: Span, holds: &[Hold], error: f64) -> Result<()> {
        let model = self.model;
        let frame = model.axes[model.prisms[owner].axis];
        let (to_world, anchor) = (model.to_world * frame, frame.matrix3.transpose() * model.anchor);
        let width = strip.radius * strip.sweep.abs();
        let telling = width > 20.0 * model.tolerance;
        let fixed = holds.iter().all(|hold| matches!(hold, Hold::Fixed(_)));
        let (mut covers, mut walls) = (Vec::new(), Vec::new());
        let (mut bounds, mut lines) = (Bounds::EMPTY, 0);
        if fixed {
            self.find_walls(
                owner,
                holds.iter().filter_map(|hold| hold.cover(DVec2::ZERO, span)),
                telling,
                &mut covers,
                &mut walls,
            );
            if walls.is_empty() {
                return Ok(());
            }
        }
        let mut line = |at: f64| {
            // Slowing towards the ends smooths the square roots that arise where a line leaves a cylinder.
            let turn = DVec2::from_angle(PI * at);
            let (fraction, pace) = if fixed { (at, 1.0) } else { ((1.0 - turn.x) / 2.0, PI * turn.y / 2.0) };
            let point = strip.point_at(fraction);
            if !fixed {
                lines += 1;
                self.find_walls(
                    owner,
                    holds.iter().filter_map(|hold| hold.cover(point, span)),
                    telling,
                    &mut covers,
                    &mut walls,
                );
                for (wall, _) in walls.iter().filter(|(wall, _)| wall[1] - wall[0] > 10.0 * model.tolerance) {
                    bounds = wall
                        .iter()
                        .map(|z| Bounds::at(to_world.transform_point3(point.extend(*z))))
                        .fold(bounds, Bounds::union);
                }
            }
            let (mut height, mut signed, mut lifted) = (0.0, 0.0, 0.0);
            for &([low, high], sign) in &walls {
                height += high - low;
                signed += sign * (high - low);
                lifted += sign * (high - low) * (low.midpoint(high) - anchor.z);
            }
            let offset = point - anchor.truncate();
            let lever = offset.dot(point - strip.centre) / strip.radius.copysign(strip.sweep);
            let moment = lever * (signed * offset).extend(lifted);
            [height, signed * lever / model.size, moment.x, moment.y, moment.z].map(|value| value * pace)
        };
        let [height, volume, x, y, z] = integrate([0.0, 1.0], error, &mut line);
        if !fixed {
            line(1e-4);
            line(1.0 - 1e-4);
        }
        self.budget.spend(lines * 8 * holds.len())?;
        self.tally.area += width * height;
        self.tally.volume += width * volume * model.size / 3.0;
        self.tally.moment += frame.matrix3 * DVec3::new(x, y, z) * width / 4.0;
        if telling && height > 10.0 * model.tolerance {
            self.tally.bounds = self.tally.bounds.union(bounds);
            if let (true, Some(first), Some(last)) = (fixed, walls.first(), walls.last()) {
                self.tally.enclose(&strip.edge, [first.0[0], last.0[1]], &to_world);
            }
        }
        Ok(())
    }

    /// Sets `walls` to the spans of a line that bound the solid and count for `owner`, each with 1 if the solid is
    /// behind it and else -1.
    fn find_walls(
        &mut self,
        owner: usize,
        held: impl Iterator<Item = Cover>,
        telling: bool,
        covers: &mut Vec<Cover>,
        walls: &mut Vec<(Span, f64)>,
    ) {
        covers.clear();
        covers.extend(held);
        self.build_columns(covers, telling);
        for cover in covers.iter().filter(|cover| cover.outranks(owner)) {
            self.columns.iter_mut().for_each(|column| column.remove(cover.span));
        }
        walls.clear();
        let solid = self.columns.each_ref().map(|column| column.solid.as_slice());
        column::differences(solid, |wall, side| walls.push((wall, [1.0, -1.0][side])));
    }
}

impl<'a> Crossing<'a> {
    fn new(neighbour: &'a Neighbour<'a>, arc: &Curve) -> Self {
        let motion = &neighbour.motion;
        let v = motion.z_axis.truncate().normalize();
        let directions = [-v.perp().extend(0.0), v.extend(0.0), DVec3::Z];
        let coordinates = directions.map(|along| (motion.matrix3.transpose() * along, motion.translation.dot(along)));
        let mut crossing = Self { neighbour, coordinates, strands: Vec::new() };
        if !neighbour.surrounds {
            let (u, offset) = (coordinates[0].0.truncate(), coordinates[0].1);
            let [low, high] = [offset - arc.edge.reach(-u), offset + arc.edge.reach(u)];
            let to_uv = DAffine2::from_mat2(DMat2::from_cols(-v.perp(), v).transpose());
            for curve in &neighbour.prism.outline.curves {
                curve.moved(&to_uv).monotone_stretches(|strand| {
                    let ends = [strand.edge.start.x, strand.edge.end.x];
                    if ends[0].max(ends[1]) >= low && ends[0].min(ends[1]) <= high {
                        crossing.strands.push(strand);
                    }
                });
            }
        }
        crossing
    }

    /// u, v and w at the foot of a line of the wall.
    fn at(&self, point: DVec2) -> [f64; 3] {
        self.coordinates.map(|(direction, offset)| direction.truncate().dot(point) + offset)
    }

    /// Whether w is constant up each line, and v is its height but for an offset.
    fn is_square(&self) -> bool {
        self.coordinates[2].0.z.abs() < ANGLE_TOLERANCE
    }

    fn visit_breaks(&self, arc: &Curve, span: Span, tolerance: f64, visit: &mut impl FnMut(DVec2)) {
        let mut at_value = |coordinate: usize, value: f64| {
            let (direction, offset) = self.coordinates[coordinate];
            let (normal, length) = direction.truncate().normalize_and_length();
            arc.meet_line(normal * (value - offset) / length, normal.perp(), tolerance, &mut *visit);
        };
        let (axis, [low, high]) = (self.coordinates[2].0, self.neighbour.prism.span);
        let levels = if self.is_square() { &[0.0][..] } else { &span };
        for (end, level) in [low, high].into_iter().flat_map(|end| levels.iter().map(move |level| (end, level))) {
            at_value(2, end - level * axis.z);
        }
        for strand in &self.strands {
            at_value(0, strand.edge.start.x);
            if self.is_square() {
                // Where the strand leaves the wall by its top or bottom.
                let sideways = strand.moved(&DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO));
                for v in span.map(|level| level + self.coordinates[1].1) {
                    if (strand.edge.start.y - v) * (strand.edge.end.y - v) < 0.0 {
                        at_value(0, sideways.y_at(v));
                    }
                }
            }
        }
    }

    /// Adds the holds on the strip whose middle line stands at `point`.
    fn hold(&'a self, point: DVec2, span: Span, holds: &mut Vec<Hold<'a>>) {
        let [u, _, w] = self.at(point);
        let [low, high] = self.neighbour.prism.span;
        if self.is_square() && !(low..=high).contains(&w) {
            return;
        }
        let mut met: Vec<_> =
            self.strands.iter().filter(|strand| (strand.edge.start.x > u) != (strand.edge.end.x > u)).collect();
        met.sort_by(|a, b| a.y_at(u).total_cmp(&b.y_at(u)));
        let pairs = met.as_chunks::<2>().0.iter().map(|pair| Some(*pair));
        for pair in pairs.chain(self.neighbour.surrounds.then_some(None)) {
            let hold = Hold::Between(self, pair);
            let is_steady = |strand: &&Curve| {
                let level = strand.y_at(u) - self.coordinates[1].1;
                level < span[0] || level > span[1] || strand.chord().y.abs() <= 1e-13 * strand.chord().x.abs()
            };
            if self.is_square() && pair.iter().flatten().all(is_steady) {
                holds.extend(hold.cover(point, span).map(Hold::Fixed));
            } else {
                holds.push(hold);
            }
        }
    }
}

impl Hold<'_> {
    fn prism(&self) -> usize {
        match self {
            Self::Fixed(cover) => cover.prism,
            Self::Between(crossing, _) => crossing.neighbour.index,
        }
    }

    /// What is held of the line that stands at `point` over `span`.
    fn cover(&self, point: DVec2, [mut low, mut high]: Span) -> Option<Cover> {
        let (crossing, pair) = match self {
            Self::Fixed(cover) => return Some(*cover),
            Self::Between(crossing, pair) => (crossing, pair),
        };
        let [u, v, w] = crossing.at(point);
        if let Some(pair) = pair {
            let [a, b] = pair.map(|strand| (strand.y_at(u) - v) / crossing.coordinates[1].0.z);
            (low, high) = (low.max(a), high.min(b));
        }
        if !crossing.is_square() {
            let [a, b] = crossing.neighbour.prism.span.map(|end| (end - w) / crossing.coordinates[2].0.z);
            (low, high) = (low.max(a.min(b)), high.min(a.max(b)));
        }
        (low < high).then(|| Cover { prism: self.prism(), sides: [true; 2], span: [low, high] })
    }
}
