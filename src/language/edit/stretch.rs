//! Changes the size of the base or a boss, and takes along whatever belongs to the faces that move.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::{self, NEAR, near};
use super::prism::{Drawn, hull, overlap};
use super::split::{Split, by_zone};
use super::survey::Survey;
use crate::Result;
use crate::language::features::site::parallel;
use crate::part::Edge;

/// What becomes of a feature that touches neither end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Between {
    Stays,
    /// It stays, unless it or its pattern is centred.
    StaysCentred,
    /// It goes with the nearer end, unless it or its pattern is centred.
    Follows,
    /// It goes with the nearer end, and a pattern spreads between the two.
    KeepsInset,
}

#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub direction: DVec3,
    /// The levels of the two ends, and how far each moves.
    pub range: [f64; 2],
    pub shifts: [f64; 2],
    pub between: Between,
    /// Whether the range is the whole part's, so that whichever solid reaches its upper end is what grows.
    pub overall: bool,
}

impl Stretch {
    /// Returns whether any off-centre feature was left where it is.
    pub fn apply(&self, draft: &mut Draft, subject: &Feature) -> Result<bool> {
        let (survey, direction) = (draft.survey, self.direction);
        let mut features = self.scope(survey, subject);
        features.sort_by(|a, b| b.area.total_cmp(&a.area));
        let mut groups: HashMap<_, [f64; 2]> = HashMap::new();
        for feature in &features {
            let at = feature.centre.dot(direction);
            let group = groups.entry(feature.likeness()).or_insert([at; 2]);
            *group = [group[0].min(at), group[1].max(at)];
        }
        let siblings = self.siblings(survey, subject);
        let (mut settled, mut is_left, mut is_followed) = (HashMap::new(), false, false);
        for feature in features.iter().filter(|feature| !siblings.contains(&feature.pieces[0])) {
            let at_round_end = || Some([self.round_end(survey, subject, feature)?; 2]);
            let tied = self.tied(survey, subject, feature, &settled).or_else(at_round_end);
            let shifts = tied.unwrap_or_else(|| [self.free(feature, groups[&feature.likeness()]); 2]);
            is_followed |= round_end_at(survey, subject, feature).is_some();
            is_left |=
                tied.is_none() && !near(feature.centre.dot(direction), self.middle()) && feature.kind != Kind::Other;
            if shifts[0] == shifts[1] {
                settled.insert(survey.index(feature), shifts[0]);
            }
            let joint = |level: f64| if level > self.range[1] - NEAR { self.shifts[1] } else { shifts[0] };
            draft.stretch_with(feature, direction, shifts, joint, false)?;
        }
        let own = if self.overall && subject.extent(direction)[1] < self.range[1] - NEAR {
            [self.shifts[0]; 2]
        } else {
            self.shifts
        };
        if let Some(split) = self.common_split(survey, &siblings) {
            return siblings
                .iter()
                .try_for_each(|piece| split.apply(&mut draft.items[*piece].prism.ring, own))
                .map(|()| is_left);
        }
        // Where the subject is drawn in layers, a joint goes with the recess whose floor it is.
        let joint = |level: f64| {
            let has_floor =
                |feature: &&&Feature| !feature.solid && feature.extent(direction).iter().any(|end| near(*end, level));
            features
                .iter()
                .filter(has_floor)
                .find_map(|feature| settled.get(&survey.index(feature)).copied())
                .unwrap_or(own[0])
        };
        draft.stretch_with(subject, direction, own, joint, is_followed)?;
        Ok(is_left)
    }

    fn middle(&self) -> f64 {
        self.range[0].midpoint(self.range[1])
    }

    /// Everything but the subject for the base; for a boss, what is in, on or beyond it.
    fn scope<'a>(&self, survey: &'a Survey, subject: &Feature) -> Vec<&'a Feature> {
        if subject.kind == Kind::Base {
            return survey.features.iter().filter(|feature| feature.kind != Kind::Base).collect();
        }
        if !parallel(subject.axis(), self.direction) {
            let is_level = |feature: &&Feature| overlap(feature.extent(subject.axis()), subject.extents[2]) > NEAR;
            return survey
                .neighbours(subject)
                .into_iter()
                .filter(is_level)
                .filter(|feature| survey.carries(subject, feature))
                .collect();
        }
        let (mut found, mut stack) = (Vec::<&Feature>::new(), vec![subject]);
        while let Some(section) = stack.pop() {
            for feature in survey.neighbours(section) {
                let is_stacked = (feature.solid || feature.kind == Kind::Groove) && feature.is_coaxial(section);
                let is_on = is_stacked
                    || survey.surrounds(section, feature.centre)
                        && (feature.area < section.area || feature.is_open_sided())
                    || !parallel(feature.axis(), section.axis())
                    || survey
                        .prism(feature)
                        .parent()
                        .is_some_and(|parent| survey.owners[parent] == survey.index(section));
                let is_new =
                    !std::ptr::eq(feature, subject) && !found.iter().any(|other| std::ptr::eq(*other, feature));
                if is_on
                    && is_new
                    && feature.kind != Kind::Base
                    && feature.extent(self.direction)[1] > self.range[0] + NEAR
                {
                    found.push(feature);
                    stack.extend(feature.solid.then_some(feature));
                }
            }
        }
        found
    }

    /// The faces of a base whose sketch has several, when they are stretched within that sketch.
    fn siblings(&self, survey: &Survey, subject: &Feature) -> Vec<usize> {
        let step = survey.prism(subject).address[0];
        if subject.kind != Kind::Base
            || parallel(subject.axis(), self.direction)
            || survey.prisms.part.steps[step].faces.len() == 1
        {
            return Vec::new();
        }
        let faces = survey
            .prisms
            .all
            .iter()
            .enumerate()
            .filter(|(_, prism)| prism.address[0] == step && prism.drawn == Drawn::Boundary);
        let faces: Vec<_> = faces.map(|(index, _)| index).collect();
        let [low, high] = subject.extent(self.direction);
        let is_whole = near(low, self.range[0]) && near(high, self.range[1]);
        if is_whole || self.common_split(survey, &faces).is_none() { Vec::new() } else { faces }
    }

    fn common_split(&self, survey: &Survey, faces: &[usize]) -> Option<Split> {
        let direction = survey.prisms.all[*faces.first()?].flatten(self.direction);
        Split::find(faces.iter().map(|face| &survey.prisms.all[*face].ring), direction)
    }

    /// The shifts of a feature that belongs to an end, or to another feature.
    fn tied(
        &self,
        survey: &Survey,
        subject: &Feature,
        feature: &Feature,
        settled: &HashMap<usize, f64>,
    ) -> Option<[f64; 2]> {
        let (direction, shifts) = (self.direction, self.shifts);
        let ([low, high], open) = (feature.extent(direction), feature.open_along(direction));
        if feature.kind == Kind::Cavity {
            let third = (self.range[1] - self.range[0]) / 3.0;
            let cuts = [self.range[0] + third, self.range[1] - third];
            return Some(if feature.is_open_sided() {
                [low, high].map(|end| by_zone(end, cuts, shifts))
            } else {
                shifts
            });
        }
        // What is in a box's wall belongs to that wall.
        let inside = survey
            .cavity()
            .filter(|_| subject.kind == Kind::Base)
            .map_or(self.range, |cavity| cavity.extent(direction));
        let at_end = [low < inside[0].max(self.range[0]) + NEAR, high > inside[1].min(self.range[1]) - NEAR];
        let carried = || {
            let carriers = survey.neighbours(feature).into_iter().filter(|carrier| survey.carries(carrier, feature));
            let settled = carriers.filter_map(|carrier| Some((carrier.area, *settled.get(&survey.index(carrier))?)));
            settled.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, shift)| shift)
        };
        let is_arm = self.overall
            && (feature.solid || feature.is_open_sided() && (0..2).all(|axis| feature.mouth(axis).is_some()));
        let is_detour =
            survey.prism(feature).is_detour() || feature.kind == Kind::Keyway && survey.bore_of(feature).is_some();
        match at_end {
            [true, true] => Some(shifts),
            [false, true] if is_arm => Some(shifts),
            _ if is_detour && carried().is_some() => carried().map(|shift| [shift; 2]),
            // A hole that comes out in a recess must still reach that.
            [true, false] => Some([shifts[0], carried().filter(|_| open[1] && !feature.solid).unwrap_or(shifts[0])]),
            [false, true] => Some([carried().filter(|_| open[0] && !feature.solid).unwrap_or(shifts[1]), shifts[1]]),
            _ if self.overall && feature.solid => Some([shifts[0]; 2]),
            _ => carried().map(|shift| [shift; 2]),
        }
    }

    /// The shift of the round end that a feature is concentric with.
    fn round_end(&self, survey: &Survey, subject: &Feature, feature: &Feature) -> Option<f64> {
        let (prism, arc) = (survey.prism(subject), round_end_at(survey, subject, feature)?);
        let along = prism.flatten(self.direction);
        let reaches = [-along, along].map(|towards| near(arc.reach(towards), prism.ring.reach(towards)));
        (reaches[0] != reaches[1]).then(|| self.shifts[usize::from(reaches[1])])
    }

    /// `group` is the range of the centres of all features like this one.
    fn free(&self, feature: &Feature, group: [f64; 2]) -> f64 {
        let (at, [low, high]) = (feature.centre.dot(self.direction), self.shifts);
        let nearer = if at < self.middle() { low } else { high };
        let straddles = group[0] < self.middle() - NEAR && group[1] > self.middle() + NEAR;
        let is_centred = near(group[0].midpoint(group[1]), self.middle()) || near(at, self.middle()) && !straddles;
        match self.between {
            Between::Stays => 0.0,
            Between::KeepsInset if straddles => low + (high - low) * (at - group[0]) / (group[1] - group[0]),
            _ if is_centred => low.midpoint(high),
            Between::StaysCentred => 0.0,
            Between::Follows | Between::KeepsInset => nearer,
        }
    }
}

/// The arc of a link's or tab's end that has a feature at its centre.
pub fn round_end_at(survey: &Survey, subject: &Feature, feature: &Feature) -> Option<Edge> {
    let prism = survey.prism(subject);
    if !parallel(subject.axis(), feature.axis()) || subject.radius().is_some() {
        return None;
    }
    let is_about = |edge: &Edge| edge.is_arc() && edge.centre().distance(prism.locate(feature.centre)) < NEAR;
    let outline = prism.ring.edges().any(|edge| is_about(&edge)).then(|| loops::simplified(&prism.ring))?;
    // A rounded corner turns a right angle, and an end more.
    outline.edges().find(|edge| is_about(edge) && edge.sweep().abs() > 1.7)
}

/// Gives a round or regular solid a new radius. `rim` is how far its sides then move.
pub fn grow(draft: &mut Draft, subject: &Feature, [radius, new]: [f64; 2], rim: f64, keep_inset: bool) -> Result<()> {
    let (survey, growth) = (draft.survey, new - radius);
    draft.set_radius(subject, radius, new)?;
    let is_level = |feature: &&Feature| overlap(feature.extent(subject.axis()), subject.extents[2]) > NEAR;
    for feature in survey.neighbours(subject).into_iter().filter(is_level) {
        let (radial, is_parallel) = (subject.radial(feature.centre), parallel(feature.axis(), subject.axis()));
        if feature.is_coaxial(subject) && !feature.is_open_sided() {
            let is_ring_groove =
                |groove: &Feature| groove.kind == Kind::Groove && groove.radius() > Some(radius - NEAR);
            let parent = survey.prism(feature).parent().map(|parent| &survey.features[survey.owners[parent]]);
            if let Some(own) =
                feature.radius().filter(|_| is_ring_groove(feature) || parent.is_some_and(is_ring_groove))
            {
                draft.set_radius(feature, own, own + growth)?;
            }
        } else if is_parallel && (feature.radius().is_some() || !feature.is_open_sided()) {
            let outward = radial.normalize_or_zero();
            let is_on_rim = feature.extent(outward)[1] - subject.centre.dot(outward) > radius - NEAR
                && radial.length() < radius + NEAR;
            let is_detour = survey.prism(feature).is_detour() && survey.carries(subject, feature);
            if feature.kind != Kind::Base && (is_on_rim || is_detour || keep_inset && survey.bore_of(feature).is_none())
            {
                draft.transform(&[feature], DAffine3::from_translation(outward * rim));
            }
        } else if feature.solid {
            let outward = feature.mouth(2).unwrap_or_default();
            draft.transform(&[feature], DAffine3::from_translation(outward * rim));
        } else if survey.bore_of(feature).is_none() {
            follow_rim(draft, subject, feature, rim)?;
        }
    }
    Ok(())
}

/// A cut from the outside keeps its depth, and one that runs across still reaches the surface.
fn follow_rim(draft: &mut Draft, subject: &Feature, cut: &Feature, growth: f64) -> Result<()> {
    for (axis, direction) in
        cut.axes.into_iter().enumerate().filter(|(_, direction)| direction.dot(subject.axis()).abs() < 1e-6)
    {
        let ends = cut.extents[axis].map(|end| end - subject.centre.dot(direction));
        let outward = [cut.open[axis][0] && ends[0] < -NEAR, cut.open[axis][1] && ends[1] > NEAR];
        let shifts = match (cut.open[axis], outward) {
            ([true, true], _) => [0, 1].map(|end| if outward[end] { growth.max(0.0) * [-1.0, 1.0][end] } else { 0.0 }),
            (_, [true, _]) => [-growth; 2],
            (_, [_, true]) => [growth; 2],
            _ => continue,
        };
        draft.stretch(cut, direction, shifts)?;
    }
    Ok(())
}

/// Gives a round hole a new radius. Its keyways keep their depth, and what opens into it still does.
pub fn rebore(draft: &mut Draft, bore: &Feature, radius: f64) -> Result<()> {
    let (survey, old) = (draft.survey, bore.radius().unwrap_or(radius));
    draft.set_radius(bore, old, radius)?;
    for cut in survey.neighbours(bore) {
        let outward = bore.radial(cut.centre).normalize_or_zero();
        let drawn = hull(cut.pieces.iter().map(|piece| survey.prisms.all[*piece].extent(outward))).unwrap_or_default();
        let inner = drawn[0] - bore.centre.dot(outward);
        let reach = if inner > 0.0 { (radius - old).min(0.0) } else { 0.0 };
        if survey.prism(cut).is_detour() {
            if survey.carries(bore, cut) {
                draft.transform(&[cut], DAffine3::from_translation(outward * (radius - old)));
            }
        } else if cut.solid && survey.carries(bore, cut) || cut.axis_along(outward).is_none() {
        } else if cut.kind == Kind::Keyway && survey.carries(bore, cut) {
            draft.stretch(cut, outward, [reach, radius - old])?;
        } else if !cut.solid && cut.open_along(outward) == [true; 2] && inner < old + NEAR {
            draft.stretch(cut, outward, [reach, 0.0])?;
        }
    }
    Ok(())
}

/// Moves a flat face by `shift` along its outward `normal`, with what stands on it or is cut into it.
///
/// Whatever reaches `far`, the face opposite, is part of the body and only has its own faces at `level` moved.
pub fn move_face(
    draft: &mut Draft,
    features: &[&Feature],
    normal: DVec3,
    [level, far]: [f64; 2],
    shift: f64,
) -> Result<()> {
    for feature in features {
        let ([low, high], open) = (feature.extent(normal), feature.open_along(normal));
        let is_behind = feature.solid && high < level + NEAR;
        match () {
            _ if high < level - NEAR || low > level + NEAR => {}
            _ if is_behind || high > far - NEAR || matches!(feature.kind, Kind::Base | Kind::Cavity) => {
                draft.move_level(feature, normal, level, shift)?;
            }
            _ if feature.solid => draft.stretch(feature, normal, [shift; 2])?,
            _ if open[0] => draft.stretch(feature, normal, [0.0, shift])?,
            _ if open[1] => {
                draft.stretch(feature, normal, [shift; 2])?;
                let floor = feature.extent(normal)[0];
                let under = draft.survey.hole_under(feature).filter(|hole| hole.extent(normal)[1] < level - NEAR);
                move_face(draft, under.as_slice(), normal, [floor, f64::MAX], shift)?;
            }
            _ => {}
        }
    }
    Ok(())
}
