//! The body itself: its profile, its cavity and the corners of its outline.

use glam::{DVec2, dvec2};

use super::corners::{self, Corner, Finish};
use super::placement::on_face;
use super::profile::{self, require};
use super::site::{self, extent, parallel};
use super::sizes::Sizes;
use super::stock::{Stock, as_circle};
use super::{Bench, Made};
use crate::language::directions::SIDES;
use crate::language::vocabulary::Role;
use crate::language::vocabulary::Word::{self, *};
use crate::part::{Face, Loop, Operation, Plane, Step};
use crate::{Error, Result};

/// The length of a part that the request gives no size for.
const USUAL_LENGTH: f64 = 80.0;
const ENLARGEMENT: f64 = 1.6;

impl Bench<'_> {
    /// Every value, in millimetres, that the steps after the body give for keys that pass the test.
    fn later(&self, test: impl Fn(Word, Word) -> bool) -> impl Iterator<Item = f64> {
        let steps = self.program.steps.iter().filter(|step| step.head > Body && super::builds(step));
        let keys = steps.flat_map(|step| step.arguments.iter().map(move |(key, _)| (step, *key)));
        keys.filter(move |(step, key)| key.role() == Role::Length && test(step.head, *key))
            .flat_map(|(step, key)| self.reading.lengths(step, key))
    }

    pub(super) fn body(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let shape = profile::shape_of(sizes);
        let is_vertical = |key| matches!(key, Extrude | Overall | Depth | Floor | CounterboreDepth);
        let room = self.later(|_, key| !is_vertical(key)).fold(0.0, f64::max);
        let is_patterned = self
            .program
            .steps
            .iter()
            .any(|step| step.head == Cut && step.any_of(&[Count, Pcd, Circular, Corners]).is_some());
        // A pattern needs room around a bore.
        let bore = self.later(|head, key| is_patterned && head == Cut && key == Diameter).fold(0.0, f64::max);
        let room = room.max(1.6 * bore);
        let length =
            if room > 0.3 * USUAL_LENGTH { 2.0 * room } else { (8.0 * room).clamp(USUAL_LENGTH / 2.0, USUAL_LENGTH) };
        let length = if room == 0.0 { USUAL_LENGTH } else { length } * ENLARGEMENT.powi(sizes.choices.enlargements);
        let has = |head| self.program.with_head(head).next().is_some();
        let is_compact = matches!(shape, Circle | Polygon);
        let is_shaft =
            is_compact && !is_patterned && (self.program.with_head(Add).count() > 1 || has(Flat) || has(Groove));
        let usual_width = if is_shaft && room == 0.0 {
            0.25
        } else if is_compact {
            0.75
        } else {
            0.625
        };
        let ring = profile::outline(sizes, dvec2(length, length * usual_width))?;
        let [low, high] = ring.bounds();
        let (widest, narrowest) = ((high - low).max_element(), (high - low).min_element());
        let is_section = matches!(shape, Ell | Tee | Channel | Beam);
        let usual = match () {
            _ if is_section => widest * if shape == Ell { 0.6 } else { 1.5 },
            _ if has(Hollow) => narrowest * if is_compact { 1.2 } else { 0.6 },
            _ if is_shaft || is_compact && !has(Cut) && !has(Add) => 1.5 * widest,
            _ if !has(Cut) && !has(Add) && shape == Rect => 0.3 * narrowest,
            _ => 0.12 * narrowest.max(widest / 2.0),
        };
        let usual = usual.max(1.5 * self.later(|_, key| matches!(key, Depth | CounterboreDepth)).fold(0.0, f64::max));
        let depth = match (sizes.first(&[Extrude, Depth]), sizes.get(Overall)) {
            (Some(depth), _) => depth,
            (None, Some(overall)) => {
                let height = |step| Some(self.reading.length(step, Extrude)? * if step.has(Both) { 2.0 } else { 1.0 });
                overall - self.program.with_head(Add).filter_map(height).sum::<f64>()
            }
            (None, None) if shape == Cube => narrowest,
            // A rod's or a profile's extrusion is its length, and a plate's may be called its wall.
            (None, None) => sizes.first(self.spare_keys(sizes)).unwrap_or_else(|| sizes.assume(Extrude, usual)),
        };
        require(depth > 0.0, "its height or thickness is not above zero")?;
        // A bracket stands on its foot, and a profile lies along Y.
        let stands = is_section && depth > 2.0 * ring.signed_area() / ring.perimeter();
        let (plane, span) = if stands { (Plane::XZ, [-depth / 2.0, depth / 2.0]) } else { (Plane::XY, [0.0, depth]) };
        self.part.steps.push(Step::new(Operation::Add, plane, span, vec![ring.into()]));
        let noun = match shape {
            Rect if has(Hollow) => {
                if self.program.with_head(Hollow).any(|step| step.has(Through)) {
                    "rectangular tube"
                } else {
                    "box"
                }
            }
            Rect => {
                if depth < 0.3 * narrowest {
                    "plate"
                } else {
                    "block"
                }
            }
            Circle => {
                if depth < 0.5 * widest {
                    "disc"
                } else {
                    "cylinder"
                }
            }
            Slot => "round-ended link",
            Dee => "round-ended tab",
            Polygon => ["triangle", "square", "pentagon", "hexagon", "heptagon", "octagon"]
                .get(sizes.count(Sides).unwrap_or(6) - 3)
                .unwrap_or(&"polygon"),
            Ell => "L section",
            Tee => "T section",
            Channel => "U section",
            Beam => "I section",
            shape => shape.name(),
        };
        Ok(Made {
            remarks: sizes.has(Inside).then_some("by its inside sizes").into_iter().collect(),
            ..Made::one(noun)
        })
    }

    fn spare_keys(&self, sizes: &Sizes) -> &'static [Word] {
        let is_spare = |key: Word| sizes.states(&[key]) && !sizes.used.iter().any(|size| size.id.1 == key);
        [&[Length], &[Width], &[Wall]].into_iter().find(|keys| is_spare(keys[0])).map_or(&[], |keys| keys)
    }

    pub(super) fn hollow(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        let (top, [bottom, rim]) = (stock.top(), stock.base.extent(stock.up));
        let outline = top.project(&stock.base.plane, stock.boundary);
        let grows = self.is_new && self.program.with_head(Body).any(|body| body.has(Inside))
            || self.is_new && sizes.has(Inside) && !sizes.states(&[Diameter, Radius, Length]);
        let too_thick = || Error::Refused("its walls are too thick for its size".into());
        let (cavity, wall) = if sizes.states(&[Diameter, Radius, Length, Side]) {
            let cavity = profile::outline(sizes, top.size())?;
            require(top.holds(&cavity), "its inside is larger than its outside")?;
            let wall = (top.high - cavity.bounds()[1]).min_element();
            (cavity, wall)
        } else {
            let wall = sizes.or(Wall, (0.05 * top.size().min_element()).min(0.2 * (rim - bottom)));
            require(wall > 0.0, "its wall has no thickness")?;
            (if grows { outline.clone() } else { corners::offset(&outline, -wall).ok_or_else(too_thick)? }, wall)
        };
        let mut floor = None;
        if !sizes.has(Through) {
            floor = Some(sizes.get(Floor).or_else(|| Some(rim - bottom - sizes.get(Depth)?)).unwrap_or(wall));
        }
        let rim = rim + if grows { floor.unwrap_or(0.0) } else { 0.0 };
        require(floor.is_none_or(|floor| floor > 0.0 && floor < rim - bottom), "its floor does not fit its height")?;
        if grows {
            let outside = corners::offset(&outline, wall).ok_or_else(too_thick)?;
            let label = std::mem::take(&mut self.part.steps[0].label);
            self.part.steps[0] = top.step(Operation::Add, &[outside.into()], [bottom, rim]).labelled(label);
        }
        let levels = floor.map_or(extent(&self.part.steps, top.normal), |floor| [bottom + floor, rim]);
        self.part.steps.push(top.step(Operation::Cut, &[Face::from(cavity)], levels));
        Ok(Made {
            remarks: vec![if floor.is_some() { "open at the top" } else { "open at both ends" }],
            ..Made::one("cavity")
        })
    }

    pub(super) fn finish_corners(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        require(
            as_circle(stock.boundary).is_none(),
            "the outline has no corners, and only the outline's can be finished",
        )?;
        let (top, is_round) = (stock.top(), sizes.step.head == Round);
        let inner = sizes.get(InnerRadius);
        let stated = if is_round { sizes.diameter(0).map(|diameter| diameter / 2.0) } else { None }
            .or_else(|| sizes.first(&[Size, CornerRadius, Length, Width, Side]));
        let usual =
            0.12 * top.size().min_element().min(4.0 * stock.boundary.signed_area().abs() / stock.boundary.perimeter());
        let size =
            stated.or_else(|| inner.is_none().then(|| sizes.assume(if is_round { Radius } else { Size }, usual)));
        let finish = |size: f64| if is_round { Finish::Round(size) } else { Finish::Chamfer(size) };

        let mut sides: Vec<_> =
            SIDES.iter().filter(|(word, _)| sizes.has(*word)).map(|(_, direction)| on_face(&top, *direction)).collect();
        if sides.is_empty() && (sizes.has(AtEnd) || sizes.has(Single)) {
            sides = if sizes.has(Single) { vec![DVec2::X, DVec2::Y] } else { vec![DVec2::X] };
        }
        let is_chosen = |point: DVec2| {
            sides.iter().all(|side| point.dot(*side) > 1e-9) && (!sizes.has(Diagonal) || point.x * point.y > 0.0)
        };
        let outline = top.project(&stock.base.plane, stock.boundary);
        let area = outline.signed_area().abs();
        let cavity_area = if stock.cavity().is_some() { 0.45 * area } else { f64::MAX };
        // A new shell keeps an even wall round its corners; an edit changes the inside only when asked to.
        let (keeps_wall, mut count) = (self.is_new && is_round, 0);
        for step in self.part.steps.iter_mut().filter(|step| parallel(step.plane.normal, top.normal)) {
            let (plane, adds) = (step.plane, step.operation == Operation::Add);
            for (is_boundary, ring) in step
                .faces
                .iter_mut()
                .flat_map(|face| face.loops_mut().enumerate().map(|(index, ring)| (index == 0, ring)))
            {
                let seen = top.project(&plane, ring);
                let is_outline = adds
                    && is_boundary
                    && (seen.signed_area().abs() / area - 1.0).abs() < 1e-6
                    && site::middle(&seen).distance(site::middle(&outline)) < 1e-6;
                let (convex, concave) = if is_outline {
                    (size, inner)
                } else if adds != is_boundary && seen.signed_area().abs() > cavity_area {
                    let wall = (top.high - seen.bounds()[1]).min_element();
                    (inner.or(size.map(|size| size - wall).filter(|radius| keeps_wall && *radius > 1e-9)), None)
                } else {
                    continue;
                };
                let wanted = |corner: Corner| {
                    let size = if corner.convex { convex } else { concave };
                    size.filter(|_| is_chosen(top.to_site(plane.to_world(corner.point, 0.0)))).map(finish)
                };
                let finished = refinish(ring, wanted)?;
                count = count.max(finished.1);
                *ring = finished.0;
            }
        }
        require(count > 0, "the outline has no such corners")?;
        Ok(Made { count, ..Made::one(if is_round { "rounded corner" } else { "chamfer" }) })
    }
}

/// Finishes the wanted corners, whether they are sharp or already finished, and counts them.
fn refinish(ring: &Loop, wanted: impl Fn(Corner) -> Option<Finish>) -> Result<(Loop, usize)> {
    let (sharp, old) = corners::sharpen(ring);
    let count = corners::corners(&sharp).into_iter().filter_map(&wanted).count();
    if count == 0 {
        return Ok((ring.clone(), 0));
    }
    let kept = |corner: Corner| old.iter().find(|(point, _)| *point == corner.point).map(|(_, finish)| *finish);
    Ok((corners::finish(&sharp, |corner| wanted(corner).or_else(|| kept(corner)))?, count))
}
