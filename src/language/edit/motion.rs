//! Where a step sends the features that it moves or copies.

use glam::{DAffine3, DMat3, DVec3};

use super::ask::Ask;
use super::feature::Feature;
use super::loops::{NEAR, near};
use super::pattern::{Lattice, face_axes};
use super::prism::hull;
use super::refuse;
use super::survey::Survey;
use super::walls::Section;
use crate::Result;
use crate::language::directions::{EDGES, SHIFTS};
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};
use crate::targets::figure;

/// A turn about an axis through a point.
pub fn about(point: DVec3, axis: DVec3, angle: f64) -> DAffine3 {
    let exact = |number: f64| if (number - number.round()).abs() < 1e-15 { number.round() } else { number };
    around(point, DMat3::from_cols_array(&DMat3::from_axis_angle(axis, angle).to_cols_array().map(exact)))
}

fn around(point: DVec3, matrix: DMat3) -> DAffine3 {
    DAffine3::from_mat3_translation(matrix, point - matrix * point)
}

/// One motion for each feature. `name` is what the report calls them.
pub fn of(survey: &Survey, ask: &mut Ask, features: &[&Feature], name: &str) -> Result<Vec<DAffine3>> {
    let mut motions = vec![DAffine3::IDENTITY; features.len()];
    // Holes in a bracket's two legs each move within their own face.
    let mut faces: Vec<Vec<usize>> = Vec::new();
    for (index, feature) in features.iter().enumerate() {
        match faces.iter_mut().find(|face| parallel(features[face[0]].axis(), feature.axis())) {
            Some(face) => face.push(index),
            None => faces.push(vec![index]),
        }
    }
    for face in faces {
        let members: Vec<_> = face.iter().map(|index| features[*index]).collect();
        let mut mover = Mover { survey, ask, members: &members, name, shifts: vec![DVec3::ZERO; members.len()] };
        mover.by_distances()?;
        mover.by_edges()?;
        mover.in_or_out()?;
        for (position, index) in face.iter().enumerate() {
            motions[*index] =
                DAffine3::from_translation(mover.shifts[position]) * mover.turn_or_mirror(members[position])?;
        }
    }
    Ok(motions)
}

/// Works out the shifts of features that are on parallel faces.
struct Mover<'m, 'a, 'r> {
    survey: &'m Survey<'m>,
    ask: &'m mut Ask<'a, 'r>,
    members: &'m [&'m Feature],
    name: &'m str,
    shifts: Vec<DVec3>,
}

impl Mover<'_, '_, '_> {
    fn is_free(&self, direction: DVec3) -> bool {
        let first = self.members[0];
        let is_held = |axis: usize| first.open[axis] != [false; 2] && first.axes[axis].dot(direction).abs() > 0.7;
        !(0..3).any(is_held)
    }

    /// The way that a word means. On a plate seen from above, up is towards the back.
    fn way(&mut self, word: &str, direction: DVec3) -> Result<DVec3> {
        if self.is_free(direction) {
            return Ok(direction);
        }
        let as_seen = DVec3::new(0.0, direction.z, 0.0);
        if direction.z != 0.0 && self.is_free(as_seen) {
            self.ask.assume("up and down are as seen from above: up is towards the back");
            return Ok(as_seen);
        }
        refuse(format!("{} cannot go {word}: that is into or out of its face", self.name))
    }

    fn levels(&self, direction: DVec3) -> [f64; 2] {
        hull(self.members.iter().zip(&self.shifts).map(|(member, shift)| [(member.centre + shift).dot(direction); 2]))
            .unwrap_or_default()
    }

    fn edge(&self, direction: DVec3) -> f64 {
        let first = self.members[0];
        if parallel(direction, first.axis()) {
            self.survey.extent(direction)[1]
        } else {
            self.survey.face_extent(first, direction)[1]
        }
    }

    fn shift_all(&mut self, shift: DVec3) {
        self.shifts.iter_mut().for_each(|each| *each += shift);
    }

    fn by_distances(&mut self) -> Result<()> {
        let [along, across] = face_axes(self.survey, self.members[0]);
        for (key, direction) in SHIFTS.into_iter().chain([(Offset, along), (OffsetAcross, across)]) {
            if !self.ask.has(key) {
                continue;
            }
            let direction = self.way(&key.prose(), direction)?;
            let room = self
                .members
                .iter()
                .map(|member| self.edge(direction) - member.extent(direction)[1])
                .fold(f64::MAX, f64::min);
            let distance = self.ask.distance(key, room.max(NEAR))?.unwrap_or_default();
            self.ask.say(format!("{}: {} mm {}", self.name, figure(distance), key.prose()));
            self.shift_all(direction * distance);
        }
        Ok(())
    }

    fn by_edges(&mut self) -> Result<()> {
        let first = self.members[0];
        let axes = face_axes(self.survey, first);
        if self.ask.has(Centred) {
            let centre = self.survey.face_centre(first);
            let is_sunk = first.open[2] == [false; 2];
            for axis in axes
                .into_iter()
                .chain(is_sunk.then_some(first.axis()))
                .filter(|axis| self.is_free(*axis))
                .collect::<Vec<_>>()
            {
                let [low, high] = self.levels(axis);
                let middle = if parallel(axis, first.axis()) {
                    (self.edge(axis) - self.edge(-axis)) / 2.0
                } else {
                    centre.dot(axis)
                };
                self.shift_all(axis * (middle - low.midpoint(high)));
            }
            self.ask.say(format!("{}: centred", self.name));
        }
        let lengthwise = if self.is_free(first.axis()) { first.axis() } else { axes[0] };
        let nearer = |axis: DVec3| {
            if self.edge(axis) - self.levels(axis)[1] < self.edge(-axis) - self.levels(-axis)[1] - NEAR {
                axis
            } else {
                -axis
            }
        };
        let tip = self
            .ask
            .any(&[FromTip, FromHeel])
            .then(|| Section::of(self.survey)?.tip(first.axis()))
            .flatten()
            .unwrap_or(nearer(lengthwise));
        let (end, side) = (nearer(lengthwise), nearer(axes[1]));
        let relative = [
            (FromEnd, end, "end"),
            (FromFarEnd, -end, "far end"),
            (FromSide, side, "side"),
            (FromTip, tip, "tip"),
            (FromHeel, -tip, "heel"),
        ];
        let named = EDGES.map(|(key, outward)| (key, outward, key.name().trim_start_matches("from_")));
        for (key, outward, edge) in named.into_iter().chain(relative) {
            if !self.ask.has(key) {
                continue;
            }
            let outward = self.way(&format!("towards the {edge}"), outward)?;
            if matches!(key, FromEnd | FromSide) && self.straddles(outward) {
                self.inset(key, outward)?;
                continue;
            }
            let margin = if self.ask.has(ToEdge) { first.extent(outward)[1] - first.centre.dot(outward) } else { 0.0 };
            let old = self.edge(outward) - self.levels(outward)[1] - margin;
            let new = self.ask.position(key, &format!("distance of {} from the {edge}", self.name), old)?;
            self.shift_all(outward * (old - new));
        }
        Ok(())
    }

    fn middle(&self, direction: DVec3) -> f64 {
        self.survey.face_centre(self.members[0]).dot(direction)
    }

    fn straddles(&self, direction: DVec3) -> bool {
        let [low, high] = self.levels(direction);
        low < self.middle(direction) - NEAR && high > self.middle(direction) + NEAR
    }

    /// Moves the outermost members out by `amounts`, and spreads the rest between them.
    fn spread(&mut self, direction: DVec3, amounts: [f64; 2]) {
        let ([low, high], middle, straddles) =
            (self.levels(direction), self.middle(direction), self.straddles(direction));
        for (member, shift) in self.members.iter().zip(&mut self.shifts) {
            let at = (member.centre + *shift).dot(direction);
            *shift += direction
                * match () {
                    _ if straddles => -amounts[0] + (amounts[0] + amounts[1]) * (at - low) / (high - low),
                    _ if near(low, middle) && near(high, middle) => 0.0,
                    _ if high > middle + NEAR => amounts[1],
                    _ => -amounts[0],
                };
        }
    }

    fn inset(&mut self, key: Word, direction: DVec3) -> Result<()> {
        let mut amounts = [0.0; 2];
        for (amount, outward) in amounts.iter_mut().zip([-direction, direction]) {
            let outermost = self.levels(outward)[1];
            if outermost > self.middle(outward) + NEAR {
                let old = self.edge(outward) - outermost;
                *amount = old - self.ask.position(key, &format!("distance of {} from the edge", self.name), old)?;
            }
        }
        self.spread(direction, amounts);
        Ok(())
    }

    fn in_or_out(&mut self) -> Result<()> {
        let Some(key) = self.ask.step.any_of(&[Inward, Outward, Inset, InsetEnd, InsetSide]) else { return Ok(()) };
        let (survey, first) = (self.survey, self.members[0]);
        let centre = survey.face_centre(first);
        let reach = self.members.iter().map(|member| member.radial(centre).length()).fold(0.0, f64::max);
        if reach < NEAR {
            return refuse(format!("{} is in the middle, so the request must say which way", self.name));
        }
        let rim = survey.base().radius().filter(|_| parallel(first.axis(), survey.base().axis()));
        let is_central = |member: &&Feature| member.radial(centre).length() < NEAR;
        let off_centre: Vec<_> = self.members.iter().copied().filter(|member| !is_central(member)).collect();
        let is_gridded = Lattice::of(survey, &off_centre).or_else(|| Lattice::of(survey, self.members)).is_some();
        let is_by = matches!(key, Inward | Outward);
        let distance = if is_by { self.ask.distance(key, 0.5 * reach)?.unwrap_or_default() } else { 0.0 };
        let mut outward = if key == Inward { -distance } else { distance };
        if is_by {
            self.ask.say(format!("{}: {} mm {}", self.name, figure(distance), key.prose()));
        }
        if rim.is_some() || is_by && (!is_gridded || self.members.len() == 1) {
            if let Some(rim) = rim.filter(|_| !is_by) {
                outward = rim
                    - reach
                    - self.ask.position(key, &format!("distance of {} from the rim", self.name), rim - reach)?;
            }
            for (member, shift) in self.members.iter().zip(&mut self.shifts).filter(|(member, _)| !is_central(member)) {
                if member.radial(centre).length() + outward < -NEAR {
                    return refuse("that is past the middle");
                }
                *shift -= member.radial(centre).normalize() * outward;
            }
            return Ok(());
        }
        for (axis, own) in face_axes(survey, first).into_iter().zip([InsetEnd, InsetSide]) {
            let [low, high] = self.levels(axis);
            // A row that is off the centre line moves only along itself.
            let is_across_row = off_centre.len() > 2 && near(low, high);
            match if self.ask.has(own) { own } else { key } {
                _ if !self.is_free(axis) => {}
                Inward | Outward | Inset if is_across_row => {}
                Inward if self.straddles(axis) && 2.0 * distance > high - low => {
                    return refuse("that is past the middle");
                }
                Inward | Outward => self.spread(axis, [outward; 2]),
                key if key == Inset || key == own => self.inset(key, axis)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn turn_or_mirror(&mut self, member: &Feature) -> Result<DAffine3> {
        let (survey, base) = (self.survey, self.survey.base());
        let is_copy = self.ask.step.head == Copy;
        if self.ask.has(Mirror) {
            let (wanted, other) = if self.ask.has(Crosswise) { (DVec3::Y, DVec3::X) } else { (DVec3::X, DVec3::Y) };
            let middle = |normal: DVec3| normal * (self.edge(normal) - self.edge(-normal)) / 2.0;
            let is_central = |normal: DVec3| near(middle(normal).dot(normal), member.centre.dot(normal));
            // "The other side" of a feature that is on one centre line is across the other.
            let is_lone = self.members.len() == 1 && !self.ask.has(Crosswise);
            let normal = if is_lone && is_central(wanted) { other } else { wanted };
            let centre = middle(normal);
            self.ask.say(format!(
                "{}: mirrored {}",
                self.name,
                if normal == DVec3::X { "left to right" } else { "front to back" }
            ));
            return Ok(around(centre, DMat3::from_diagonal(DVec3::ONE - 2.0 * normal)));
        }
        let Some(angle) = self.ask.angle(Turn).or_else(|| self.ask.angle(Angle)) else { return Ok(DAffine3::IDENTITY) };
        let is_disc = base.radius().is_some();
        let is_in_place =
            member.radius().is_none() && !member.is_open_sided() && !is_copy && (self.members.len() == 1 || !is_disc);
        let (centre, axis) = match survey.bore_of(member) {
            Some(bore) => (bore.centre, bore.axis()),
            None if is_in_place => (member.centre, member.axis()),
            None if is_disc => (base.centre, base.axis()),
            None => (survey.face_centre(member), member.axis()),
        };
        let middle = if is_in_place { "its own centre" } else { "the centre" };
        self.ask.say(format!("{}: turned {}° anticlockwise about {middle}", self.name, figure(angle.to_degrees())));
        Ok(about(centre, axis, angle))
    }
}
