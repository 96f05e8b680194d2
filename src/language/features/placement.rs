//! Where on a face a step puts its features.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3, dvec2};

use super::corners;
use super::profile::require;
use super::site::{Site, moved};
use super::sizes::Sizes;
use super::stock::as_circle;
use crate::Result;
use crate::language::directions::{EDGES, SHIFTS};
use crate::language::vocabulary::Word::{self, *};
use crate::part::Loop;

/// Features in one step.
const MOST: usize = 10_000;

/// A coordinate that the request fixes on one axis.
#[derive(Clone, Copy)]
struct Anchor {
    at: f64,
    /// The way from the edge that it was measured from, or zero if from the centre.
    inward: f64,
}

pub struct Layout {
    /// Each feature's outline, in site coordinates.
    pub tools: Vec<Loop>,
    /// The pattern, for the report.
    pub description: &'static str,
}

struct Placer<'a, 'b> {
    sizes: &'a mut Sizes<'b>,
    site: &'a Site,
    tool: &'a Loop,
    /// How many go on this face, if the request says.
    count: Option<usize>,
    anchors: [Vec<Anchor>; 2],
}

/// Places copies of `tool`, which lies about the origin. `centres` are those of the features that the step refers to.
pub fn lay_out(sizes: &mut Sizes, site: &Site, tool: &Loop, count: Option<usize>, centres: &[DVec3]) -> Result<Layout> {
    require(count.is_none_or(|count| (1..=MOST).contains(&count)), &format!("a pattern has 1 to {MOST} features"))?;
    let mut placer = Placer { sizes, site, tool, count, anchors: Default::default() };
    placer.read_anchors();
    if !centres.is_empty() {
        placer.count = count
            .filter(|count| *count != centres.len())
            .map(|count| if count % centres.len() == 0 { count / centres.len() } else { count });
    }
    let (spots, description) = placer.pattern()?;
    let shifts = if centres.is_empty() {
        vec![DVec2::ZERO]
    } else {
        centres.iter().map(|centre| site.to_site(*centre)).collect()
    };
    let tools =
        shifts.iter().flat_map(|shift| spots.iter().map(move |(point, angle)| put(tool, point + shift, *angle)));
    Ok(Layout { tools: tools.collect(), description })
}

/// The unit vector at an angle, exact at quarter turns.
pub fn heading(angle: f64) -> DVec2 {
    DVec2::from_angle(angle).map(|value| if value.abs() < 1e-14 { 0.0 } else { value })
}

pub fn put(tool: &Loop, point: DVec2, angle: f64) -> Loop {
    moved(tool, |local| point + heading(angle).rotate(local))
}

/// The direction on a face of a world direction. A face seen flat on has its top at the back, as in a drawing.
pub fn on_face(site: &Site, direction: DVec3) -> DVec2 {
    let stand_in = if direction.z != 0.0 {
        DVec3::Y * direction.z
    } else if direction.y != 0.0 {
        DVec3::Z * direction.y
    } else {
        DVec3::Y * direction.x
    };
    let seen =
        [direction, stand_in].map(|direction| site.direction(direction)).into_iter().find(|seen| seen.length() > 0.5);
    let seen = seen.unwrap_or(DVec2::NEG_X);
    if seen.x.abs() >= seen.y.abs() { dvec2(seen.x.signum(), 0.0) } else { dvec2(0.0, seen.y.signum()) }
}

/// Offsets of `count` things at `pitch`, about zero.
fn spread(count: usize, pitch: f64) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |index| (index as f64 - (count - 1) as f64 / 2.0) * pitch)
}

/// A position, and the angle that the tool is turned by.
type Spot = (DVec2, f64);

impl Placer<'_, '_> {
    fn anchor(&mut self, outward: DVec2, at: f64, from_edge: bool) {
        let outward = if self.site.is_edge && outward.x == 0.0 { dvec2(outward.y, 0.0) } else { outward };
        let axis = usize::from(outward.x.abs() < 0.5);
        let sign = outward[axis];
        let at = sign * if from_edge { self.site.reach(outward) - at - self.margin(outward) } else { at };
        self.anchors[axis].push(Anchor { at, inward: if from_edge { -sign } else { 0.0 } });
    }

    /// How much further from an edge a feature's centre is than the distances that the request gives.
    fn margin(&mut self, outward: DVec2) -> f64 {
        if self.sizes.has(ToEdge) { put(self.tool, DVec2::ZERO, self.turn()).reach(outward) } else { 0.0 }
    }

    fn read_anchors(&mut self) {
        let site = self.site;
        let tip = site.tip.unwrap_or(DVec2::NEG_X);
        let relative = [
            (FromEnd, DVec2::NEG_X),
            (FromFarEnd, DVec2::X),
            (FromTip, tip),
            (FromHeel, -tip),
            (FromSide, site.tip.filter(|tip| tip.x == 0.0).unwrap_or(DVec2::NEG_Y)),
        ];
        for (key, outward) in relative.into_iter().chain(EDGES.map(|(key, direction)| (key, on_face(site, direction))))
        {
            self.sizes.all(key).into_iter().for_each(|distance| self.anchor(outward, distance, true));
        }
        for (key, outward) in [(Offset, DVec2::X), (OffsetAcross, DVec2::Y)]
            .into_iter()
            .chain(SHIFTS.map(|(key, direction)| (key, on_face(site, direction))))
        {
            self.sizes.all(key).into_iter().for_each(|distance| self.anchor(outward, distance, false));
        }
        for (flag, outward) in [(AtEnd, DVec2::NEG_X), (AtFarEnd, DVec2::X), (AtSide, DVec2::NEG_Y)] {
            let outward = if site.is_edge { dvec2(outward.x + outward.y, 0.0) } else { outward };
            if self.sizes.has(flag)
                && self.anchors[usize::from(outward.x == 0.0)]
                    .iter()
                    .all(|anchor| anchor.inward * outward.element_sum() > 0.0)
            {
                let distance = self.sizes.get(Inset).unwrap_or_else(|| self.end_distance(outward));
                self.anchor(outward, distance, true);
            }
        }
    }

    fn round_end(&self, outward: DVec2) -> Option<f64> {
        let is_end =
            |edge: &crate::part::Edge| edge.bulge.abs() > 0.5 && edge.reach(outward) > self.site.reach(outward) - 1e-6;
        self.site
            .outline
            .as_ref()
            .filter(|outline| as_circle(outline).is_none())?
            .edges()
            .find(is_end)
            .map(|edge| edge.radius())
    }

    /// How far in from an end a feature "at" it is: concentric with a round end, else flush, or clear of it if a hole.
    fn end_distance(&mut self, outward: DVec2) -> f64 {
        let is_hole = self.sizes.step.head == Cut && as_circle(self.tool).is_some();
        let flush = put(self.tool, DVec2::ZERO, self.turn()).reach(outward);
        self.round_end(outward).unwrap_or_else(|| if is_hole { self.usual_inset() } else { flush })
    }

    fn usual_inset(&mut self) -> f64 {
        let clear = self.tool.reach(DVec2::X) + self.tool.reach(DVec2::Y);
        self.sizes.assume(Inset, (1.2 * clear).max(self.site.size().min_element() * 0.12))
    }

    fn turn(&mut self) -> f64 {
        let upright = self.sizes.has(Vertical) && on_face(self.site, DVec3::Z).x == 0.0;
        let turned = upright || self.sizes.has(Crosswise) && !self.site.is_edge;
        self.sizes.angle(Turn).unwrap_or(if turned { FRAC_PI_2 } else { 0.0 })
    }

    /// The anchors paired in order, a single one serving all.
    fn anchored(&self) -> Vec<DVec2> {
        let [along, across] = &self.anchors;
        let at =
            |anchors: &[Anchor], index: usize| anchors.get(index).or(anchors.last()).map_or(0.0, |anchor| anchor.at);
        if along.len() * across.len() > along.len().max(across.len()) && self.count == Some(along.len() * across.len())
        {
            return along.iter().flat_map(|x| across.iter().map(|y| dvec2(x.at, y.at))).collect();
        }
        (0..along.len().max(across.len()).max(1)).map(|index| dvec2(at(along, index), at(across, index))).collect()
    }

    fn pattern(&mut self) -> Result<(Vec<Spot>, &'static str)> {
        let step = self.sizes.step;
        let has_any = |words: &[Word]| step.any_of(words).is_some();
        let is_disc = self.site.outline.as_ref().is_some_and(|outline| as_circle(outline).is_some());
        let pitches =
            step.values(Pitch).count() + [PitchAlong, PitchAcross].iter().filter(|key| step.has(**key)).count();
        let several = self.count.unwrap_or(1) > self.anchored().len();
        let is_free = pitches == 0 && !has_any(&[Span, EachSide, Gap, Grid, Along, Across]);
        let anchors = self.anchors.each_ref().map(Vec::len);
        let rings_round = is_disc && (several || step.has(Corners)) && anchors == [0, 0] || step.has(Around) && several;
        let in_corners = step.has(Corners)
            || self.count == Some(4)
                && !step.has(Ends)
                && (anchors == [1, 1] || anchors == [0, 0] && self.site.size().x < 3.0 * self.site.size().y);
        let turn = self.turn();
        let turned = |points: Vec<DVec2>| points.into_iter().map(|point| (point, turn)).collect();
        Ok(if has_any(&[Pcd, PcdRadius, Circular, Angle]) || is_free && rings_round {
            (self.bolt_circle()?, "on a circle")
        } else if is_free && (in_corners || has_any(&[InsetEnd]) && has_any(&[InsetSide])) && !self.site.is_edge {
            (turned(self.corners()?), "in the corners")
        } else if has_any(&[Grid])
            || step.has(Along) && step.has(Across)
            || pitches >= 2
            || step.has(Corners)
            || self.is_pairs_at_ends(pitches)
        {
            (turned(self.grid()?), "in a grid")
        } else if several || !is_free || step.has(Ends) {
            (self.row()?, "in a row")
        } else {
            let description = if anchors == [0, 0] && !step.has(Inset) { "centred" } else { "" };
            let points = self.singles(is_disc);
            // On a bracket's leg a slot that is too long from heel to tip runs along the bracket.
            let fits = |turn| points.iter().all(|point| self.site.holds(&put(self.tool, *point, turn)));
            let runs_along = turn == 0.0 && self.site.tip.is_some() && !fits(0.0) && fits(FRAC_PI_2);
            (points.iter().map(|point| (*point, if runs_along { FRAC_PI_2 } else { turn })).collect(), description)
        })
    }

    /// "Two at each end, 30 apart" is a grid.
    fn is_pairs_at_ends(&self, pitches: usize) -> bool {
        self.sizes.has(Ends) && pitches == 1 && (self.count == Some(4) || self.sizes.states(&[Inset, InsetEnd]))
    }

    fn singles(&mut self, is_disc: bool) -> Vec<DVec2> {
        if self.anchors.iter().all(Vec::is_empty)
            && let Some(inset) = self.sizes.get(Inset)
        {
            let is_triangle =
                self.site.outline.as_ref().is_some_and(|outline| corners::sharpen(outline).0.curve_count() == 3);
            self.anchor(if is_disc { DVec2::X } else { DVec2::NEG_X }, inset, true);
            if is_triangle {
                self.anchor(DVec2::NEG_Y, inset, true);
            }
        }
        for (key, outward) in [(InsetEnd, DVec2::NEG_X), (InsetSide, DVec2::NEG_Y)] {
            self.sizes.get(key).into_iter().for_each(|inset| self.anchor(outward, inset, true));
        }
        self.anchored()
    }

    fn bolt_circle(&mut self) -> Result<Vec<Spot>> {
        let between = self.sizes.angle(Angle).filter(|angle| angle.abs() > TAU / MOST as f64);
        let count = self
            .count
            .or(between.map(|angle| (TAU / angle.abs()).round().max(1.0) as usize))
            .unwrap_or(if self.sizes.has(Corners) { 4 } else { 6 });
        let rim = self.site.high.min(-self.site.low).min_element();
        let stated = self
            .sizes
            .get(PcdRadius)
            .or_else(|| Some(self.sizes.get(Pcd)? / 2.0))
            .or_else(|| Some(rim - self.sizes.get(Inset)? - self.margin(DVec2::X)));
        let radius = stated.unwrap_or_else(|| {
            self.sizes.assume(Pcd, 2.0 * (0.76 * rim).min(rim - 1.7 * self.tool.reach(DVec2::X)).max(0.3 * rim)) / 2.0
        });
        require(radius > 0.0, "its circle has no size")?;
        let is_square = self.site.outline.as_ref().is_none_or(|outline| as_circle(outline).is_none());
        let triangle = self.site.outline.as_ref().map(|outline| corners::sharpen(outline).0);
        let usual = match triangle.filter(|outline| outline.curve_count() == 3 && count == 3) {
            Some(triangle) => triangle.edges().next().map_or(0.0, |edge| edge.start.to_angle()),
            // On a square flange a wide circle has room only towards the corners.
            None if is_square
                && (self.sizes.has(Corners) || count == 4 && radius + self.tool.reach(DVec2::X) > rim) =>
            {
                TAU / 8.0
            }
            None => 0.0,
        };
        let start = self.sizes.angle(StartAngle).unwrap_or(usual);
        let (centre, turn) = (self.anchored()[0], self.turn());
        let angles = (0..count).map(|index| start + between.unwrap_or(TAU / count as f64) * index as f64);
        Ok(angles.map(|angle| (centre + heading(angle) * radius, angle + turn)).collect())
    }

    /// The inset on an axis, from whichever way the request gives it.
    fn inset(&mut self, axis: usize) -> Option<f64> {
        let from_edge = self.anchors[axis].first().filter(|anchor| anchor.inward != 0.0);
        let measured =
            from_edge.map(|anchor| anchor.at * anchor.inward + self.site.reach(-anchor.inward * DVec2::AXES[axis]));
        let margin = self.margin(DVec2::AXES[axis]);
        let own = self.sizes.get([InsetEnd, InsetSide][axis]).map(|inset| inset + margin);
        own.or(measured).or_else(|| Some(self.sizes.nth(Inset, axis).or_else(|| self.sizes.get(Inset))? + margin))
    }

    fn corners(&mut self) -> Result<Vec<DVec2>> {
        let stated = [self.inset(0), self.inset(1)];
        let either = stated[0].or(stated[1]).unwrap_or_else(|| self.usual_inset());
        let inset = DVec2::from(stated.map(|inset| inset.unwrap_or(either)));
        let sharp = self.site.outline.as_ref().map(|outline| corners::sharpen(outline).0);
        let is_convex = |outline: &Loop| {
            corners::corners(outline).iter().filter(|corner| corner.convex).count() == outline.curve_count()
        };
        let is_slanted = |outline: &Loop| outline.edges().any(|edge| edge.direction_at(0.0).abs().min_element() > 1e-6);
        let ring = match sharp.filter(|outline| is_convex(outline) && is_slanted(outline)) {
            Some(outline) => corners::offset(&outline, -inset.x),
            None => {
                let size = self.site.size() - 2.0 * inset;
                (size.min_element() > 0.0).then(|| Loop::rectangle(self.site.low.midpoint(self.site.high), size))
            }
        };
        require(ring.is_some(), "its inset reaches past the middle of the face")?;
        let points = ring.iter().flat_map(Loop::edges).map(|edge| edge.start);
        Ok(points.step_by(if self.sizes.has(Diagonal) { 2 } else { 1 }).collect())
    }

    fn grid(&mut self) -> Result<Vec<DVec2>> {
        let (loose_counts, loose_pitches) = (self.sizes.counts(Grid), self.sizes.all(Pitch));
        let stated = [self.sizes.count(Along), self.sizes.count(Across)];
        let directed = [self.sizes.get(PitchAlong), self.sizes.get(PitchAcross)];
        let other = |known: usize| {
            self.count
                .filter(|count| count % known.max(1) == 0 && *count > known)
                .map_or(known, |count| count / known.max(1))
        };
        let mut counts = match (stated, loose_counts.as_slice()) {
            ([Some(along), Some(across)], _) => [along, across],
            ([Some(along), None], loose) => [along, loose.first().copied().unwrap_or(other(along))],
            ([None, Some(across)], loose) => [loose.first().copied().unwrap_or(other(across)), across],
            (_, [first, second, ..]) => [*first, *second],
            (_, [only]) => [*only, other(*only)],
            _ => [self.count.filter(|count| *count > 2).map_or(2, |count| count / 2), 2],
        };
        require(
            (1..=MOST).contains(&counts[0].saturating_mul(counts[1])),
            &format!("a pattern has 1 to {MOST} features"),
        )?;
        let mut loose = loose_pitches.iter().copied();
        let mut pitches = directed.map(|pitch| pitch.or_else(|| loose.next()).or(loose_pitches.first().copied()));
        if self.sizes.has(Ends) && directed[0].is_none() {
            pitches = [None, pitches[1]];
        }
        let span = |axis: usize| (counts[axis] - 1) as f64 * pitches[axis].unwrap_or(1.0);
        if directed == [None, None] && !self.sizes.has(Ends) {
            let pitches_are_paired = stated == [None, None];
            let crossed_is_better = pitches_are_paired && span(1) > 1.001 * span(0) && !self.sizes.has(Crosswise);
            if crossed_is_better {
                counts.reverse();
                pitches.reverse();
            }
        }
        let mut lines = [Vec::new(), Vec::new()];
        for axis in 0..2 {
            lines[axis] = self.line(axis, counts[axis], pitches[axis]);
        }
        let points = lines[1].iter().flat_map(|y| lines[0].iter().map(|x| dvec2(*x, *y)));
        let on_diagonal = |index: usize| !self.sizes.has(Diagonal) || counts != [2, 2] || index.is_multiple_of(3);
        Ok(points.enumerate().filter(|(index, _)| on_diagonal(*index)).map(|(_, point)| point).collect())
    }

    /// The coordinates of `count` features along one axis.
    fn line(&mut self, axis: usize, count: usize, pitch: Option<f64>) -> Vec<f64> {
        let anchor = self.anchors[axis].first().copied();
        let centre = anchor.map_or(0.0, |anchor| anchor.at);
        if count == 1 {
            return vec![centre];
        }
        let breadth = 2.0 * put(self.tool, DVec2::ZERO, self.turn()).reach(DVec2::AXES[axis]);
        if let Some(pitch) = pitch.or_else(|| Some(self.sizes.get(Gap)? + breadth)) {
            let from_first = anchor.map_or(0.0, |anchor| anchor.inward) * pitch * (count - 1) as f64 / 2.0;
            return spread(count, pitch).map(|offset| centre + from_first + offset).collect();
        }
        let (outward, length) = (DVec2::AXES[axis], self.site.size()[axis]);
        let insets = match self.inset(axis) {
            Some(inset) => [inset; 2],
            None if self.sizes.has(Ends) && axis == 0 => [-outward, outward].map(|outward| self.end_distance(outward)),
            None => {
                let pitch = self.sizes.assume([PitchAlong, PitchAcross][axis], 0.9 * length / count as f64);
                return spread(count, pitch).map(|offset| centre + offset).collect();
            }
        };
        let pitch = (length - insets[0] - insets[1]) / (count - 1) as f64;
        (0..count).map(|index| self.site.low[axis] + insets[0] + pitch * index as f64).collect()
    }

    fn row(&mut self) -> Result<Vec<Spot>> {
        let others = self.anchored().len();
        let count = self.sizes.count(Along).or(self.sizes.count(Across)).or(self.count).unwrap_or(2).max(2);
        require(count <= MOST, &format!("a pattern has 1 to {MOST} features"))?;
        let per_row = if others > 1 && count.is_multiple_of(others) && count > others { count / others } else { count };
        let gaps = (per_row - 1) as f64;
        let sizes = &mut *self.sizes;
        let pitch = sizes.first(&[Pitch, PitchAlong, PitchAcross]).or_else(|| Some(sizes.get(Span)? / gaps));
        let pitch = pitch.or_else(|| Some(2.0 * sizes.get(EachSide)? / gaps));
        let has_any = |words: &[Word]| self.sizes.step.any_of(words).is_some();
        let upright = has_any(&[Vertical]) && on_face(self.site, DVec3::Z).x == 0.0;
        let is_round = as_circle(self.tool).is_some();
        // Two holes "30 apart, 12 from the tip" of a leg stand side by side.
        let beside_tip = self.site.tip.is_some_and(|tip| tip.y == 0.0)
            && !self.anchors[0].is_empty()
            && !has_any(&[PitchAlong, Along]);
        let across = has_any(&[PitchAcross, Across])
            || has_any(&[Crosswise]) && !has_any(&[Ends, PitchAlong, Along])
            || upright && is_round
            || beside_tip && pitch.is_some();
        let (first, turn) = (usize::from(across && !self.site.is_edge), self.turn());
        // The words seldom say which way both the row and a slot in it run, so the first way that fits is taken.
        let ways = match first {
            _ if self.site.is_edge => vec![(0, 0.0)],
            0 if per_row == 2 && pitch.is_some() => vec![(0, turn), (1, turn), (0, FRAC_PI_2)],
            0 => vec![(0, turn), (0, FRAC_PI_2), (1, turn)],
            _ if !is_round && turn != 0.0 && !self.sizes.has(PitchAcross) => vec![(0, turn), (1, 0.0), (1, turn)],
            _ => vec![(1, 0.0), (0, turn), (1, turn)],
        };
        let mut layouts = Vec::new();
        for (axis, turn) in ways {
            let used = self.sizes.used.len();
            let line = self.line(axis, per_row, pitch);
            let side = self
                .sizes
                .get([InsetSide, InsetEnd][axis])
                .map(|inset| self.site.low[1 - axis] + inset + self.margin(DVec2::AXES[1 - axis]));
            let mut rows: Vec<_> = self.anchors[1 - axis].iter().map(|anchor| anchor.at).chain(side).collect();
            rows.resize(rows.len().max(1), 0.0);
            let point = |along: f64, across: f64| if axis == 0 { dvec2(along, across) } else { dvec2(across, along) };
            let spots: Vec<_> =
                rows.iter().flat_map(|row| line.iter().map(move |along| (point(*along, *row), turn))).collect();
            let thickness = 2.0 * put(self.tool, DVec2::ZERO, turn).reach(DVec2::AXES[axis]);
            // The other leg takes up the heel.
            let heel = self.site.tip.filter(|tip| tip[axis] != 0.0).map_or(DVec2::ZERO, |tip| -tip * thickness / 2.0);
            let ends = [spots[0], spots[spots.len() - 1]].map(|(point, turn)| (point + heel, turn));
            if (line[1] - line[0]).abs() > thickness
                && ends.iter().all(|(point, turn)| self.site.holds(&put(self.tool, *point, *turn)))
            {
                return Ok(spots);
            }
            layouts.push((spots, self.sizes.used.split_off(used)));
        }
        let (spots, used) = layouts.swap_remove(0);
        self.sizes.used.extend(used);
        Ok(spots)
    }
}
