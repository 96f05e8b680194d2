//! How deep cuts go: blind, right through, or counterbored.

use glam::DVec3;

use super::feature::{Feature, Kind};
use super::loops::{NEAR, near};
use super::refuse;
use super::resize::{Sizer, across};
use super::stretch::move_face;
use crate::Result;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};
use crate::targets::figure;

impl Sizer<'_, '_, '_, '_> {
    /// The thickness of the material behind a cut's floor. It is sounded beside the middle too, which may be a hole.
    fn behind(&self, mouth: DVec3) -> Option<f64> {
        let (survey, cut) = (self.draft.survey, self.feature);
        let (floor, range) = (cut.extent(mouth)[0], survey.extent(mouth));
        let sideways = (0..3).filter(|axis| !parallel(cut.axes[*axis], mouth));
        let offsets = sideways.flat_map(|axis| [-0.48, 0.48].map(|share| cut.axes[axis] * cut.size(axis) * share));
        let thickness = |offset: DVec3| {
            let material = survey.prisms.material(cut.centre + offset, mouth, range);
            material.into_iter().find(|stretch| near(stretch[1], floor)).map(|stretch| floor - stretch[0])
        };
        thickness(DVec3::ZERO).or_else(|| offsets.filter_map(thickness).reduce(f64::min))
    }

    pub fn deepen(&mut self, key: Word, axis: Option<usize>) -> Result<()> {
        let (survey, cut) = (self.draft.survey, self.feature);
        let Some((axis, mouth)) = axis.and_then(|axis| Some((axis, cut.mouth(axis)?))) else {
            return self.make_blind(key);
        };
        let ([floor, rim], behind) = (cut.extent(mouth), self.behind(mouth));
        let bore = survey.bore_of(cut).and_then(Feature::radius);
        // A hole below a counterbore is as deep as both.
        let above = survey.neighbours(cut).into_iter().find(|other| {
            survey.hole_under(other).is_some_and(|hole| std::ptr::eq(hole, cut)) && other.kind == Kind::Counterbore
        });
        let growth = match (key, behind, bore) {
            (Floor | Over, Some(behind), None) => -self.growth(key, "floor", behind)?,
            (Floor, Some(behind), _) => -self.growth(key, "floor", behind)?,
            (Over | FromAxis, _, Some(radius)) => {
                self.growth(key, "reach", rim - floor + radius * if key == Over { 2.0 } else { 1.0 })?
            }
            (Floor | Over | FromAxis, ..) => return self.lacks(key),
            _ => self.growth(key, "depth", above.map_or(rim, |above| above.extent(mouth)[1]) - floor)?,
        };
        if let Some(behind) = behind.filter(|behind| growth > behind - NEAR) {
            return refuse(format!(
                "the {} would break through, as there is only {} mm below it",
                cut.noun(),
                figure(behind)
            ));
        }
        if growth < NEAR - (rim - floor) {
            return refuse(format!("nothing would be left of the {}", cut.noun()));
        }
        let riders = survey
            .neighbours(cut)
            .into_iter()
            .filter(|rider| survey.carries(cut, rider) && !survey.prism(rider).is_detour());
        let mut riders: Vec<_> = riders.collect();
        if cut.kind == Kind::Cavity {
            riders = survey.features.iter().collect();
        } else if axis == 2 && (cut.pieces.len() > 1 || survey.prism(cut).parent().is_some()) {
            self.set_floor(mouth, floor - growth)?;
        } else {
            self.draft.stretch(cut, mouth, [-growth, 0.0])?;
        }
        move_face(self.draft, &riders, mouth, [floor, rim], -growth)
    }

    fn set_floor(&mut self, mouth: DVec3, floor: f64) -> Result<()> {
        let (cut, sign) = (self.feature, mouth.dot(self.feature.axis()));
        self.draft.set_levels(cut, [floor * sign, cut.extent(mouth)[1] * sign])
    }

    /// The end of a through cut that is on top, or else on the outside.
    fn entry(&self) -> DVec3 {
        let (axis, survey) = (self.feature.axis(), self.draft.survey);
        let [low, high] = survey.extent(axis);
        let is_nearer_low = self.feature.centre.dot(axis) < low.midpoint(high) - NEAR;
        let is_in_box = survey.cavity().is_some_and(|cavity| !cavity.is_open_sided()) && axis.z < 0.5;
        if is_nearer_low && is_in_box { -axis } else { axis }
    }

    fn make_blind(&mut self, key: Word) -> Result<()> {
        let (cut, entry) = (self.feature, self.entry());
        if self.ask.is_relative() || !matches!(key, Depth | Floor) || !cut.is_through() {
            return refuse(format!("the {} goes right through, so it has no depth to change", cut.noun()));
        }
        let growth = self.growth(key, key.name(), cut.size(2))?;
        let depth = if key == Floor { -growth } else { cut.size(2) + growth };
        if depth > cut.size(2) - NEAR || depth < NEAR {
            return refuse(format!("the {} goes through only {} mm of material", cut.noun(), figure(cut.size(2))));
        }
        self.draft.items[cut.pieces[0]].reopened = true;
        self.set_floor(entry, cut.extent(entry)[1] - depth)
    }

    pub fn take_through(&mut self, axis: Option<usize>) -> Result<()> {
        let cut = self.feature;
        let Some((axis, mouth)) = axis.and_then(|axis| Some((axis, cut.mouth(axis)?))) else {
            self.ask.say(format!("the {} already goes right through", cut.noun()));
            return Ok(());
        };
        let Some(behind) = self.behind(mouth) else { return refuse(format!("the {} has no flat floor", cut.noun())) };
        self.ask.say(format!("{}: right through", self.name));
        let survey = self.draft.survey;
        let floor = if cut.axis_along(survey.base().axis()) == Some(axis) {
            survey.extent(mouth)[0]
        } else {
            cut.extent(mouth)[0] - behind
        };
        for rider in survey
            .neighbours(cut)
            .into_iter()
            .filter(|rider| survey.carries(cut, rider) && !survey.prism(rider).is_detour())
        {
            if rider.kind != Kind::Keyway && !rider.solid {
                self.draft.remove(rider);
            }
        }
        cut.pieces.iter().for_each(|piece| self.draft.items[*piece].reopened = true);
        if axis == 2 {
            self.set_floor(mouth, floor)
        } else {
            self.draft.stretch(cut, mouth, [floor - cut.extent(mouth)[0], 0.0])
        }
    }

    /// Resizes a hole's counterbore, or gives it one.
    pub fn counterbore(&mut self) -> Result<()> {
        let (survey, hole) = (self.draft.survey, self.feature);
        let Some(radius) = hole.radius().filter(|_| !hole.solid) else { return self.lacks(Counterbore) };
        let is_above =
            |other: &&Feature| other.kind == Kind::Counterbore && other.is_coaxial(hole) && other.area > hole.area;
        let existing = if hole.kind == Kind::Counterbore {
            vec![hole]
        } else {
            survey.neighbours(hole).into_iter().filter(is_above).collect()
        };
        for counterbore in &existing {
            let mut sizer = Sizer { draft: self.draft, ask: self.ask, feature: counterbore, name: "the counterbore" };
            if sizer.ask.has(Counterbore) {
                across(sizer.draft, sizer.ask, Counterbore, counterbore, sizer.name)?;
            }
            if sizer.ask.has(CounterboreDepth) {
                sizer.deepen(CounterboreDepth, Some(2))?;
            }
        }
        if !existing.is_empty() {
            return Ok(());
        }
        if self.ask.is_relative() {
            return refuse("the hole has no counterbore");
        }
        let mut size = |key: Word, usual: f64| {
            let stated = self.ask.stated(key).first().copied();
            let sentence = format!("{}: {} {} mm", self.name, key.prose(), figure(stated.unwrap_or(usual)));
            if stated.is_some() {
                self.ask.say(sentence)
            } else {
                self.ask.assume(sentence)
            }
            stated.unwrap_or(usual)
        };
        let (diameter, depth) =
            (size(Counterbore, 3.6 * radius), size(CounterboreDepth, (2.0 * radius).min(hole.size(2) / 2.0)));
        if depth > hole.size(2) - NEAR
            || diameter < self.draft.items[hole.pieces[0]].prism.ring.perimeter() / std::f64::consts::PI + NEAR
        {
            return refuse("a counterbore must be wider and shallower than its hole");
        }
        let entry = hole.mouth(2).unwrap_or(self.entry());
        let (rim, sign) = (hole.extent(entry)[1], entry.dot(hole.axis()));
        self.draft.add_counterbore(hole, diameter / 2.0, [(rim - depth) * sign, rim * sign]);
        Ok(())
    }
}
