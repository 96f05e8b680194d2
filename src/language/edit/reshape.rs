//! Gives a feature, or the part itself, another outline.

use glam::{DVec2, dvec2};

use super::ask::Ask;
use super::bites::{BiteKind, Bitten};
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::Form;
use super::survey::Survey;
use super::{dimensions, refuse, revise, select, walls};
use crate::language::features::runs_from_an_edge;
use crate::language::features::site::{self, parallel};
use crate::language::vocabulary::Word::{self, *};
use crate::part::Loop;
use crate::targets::figure;
use crate::{Part, Result};

/// The width of a new rectangle or slot, over its length, where the old outline has no longer side.
const USUAL_WIDTH: f64 = 0.6;

/// The shape that a `change` asks for, if any. A side asks a round part to be square.
pub fn shape_asked(survey: &Survey, ask: &Ask) -> Option<Word> {
    let is_squared = ask.has(Side) && !select::is_picking(ask) && survey.base().radius().is_some();
    ask.step.shape().or(is_squared.then_some(Rect))
}

pub fn change(survey: &Survey, ask: &mut Ask, shape: Word) -> Result<Part> {
    let attempt = |ask: &mut Ask, encloses: bool| {
        revise(survey, ask, &|draft, ask| {
            let features = subjects(draft.survey, ask)?;
            let name = select::name(&features);
            for feature in &features {
                Reshaping { draft, ask, feature, name: &name }.carry_out(shape, encloses)?;
            }
            ask.all_read(features[0].noun())
        })
    };
    let mut part =
        ask.tentatively(|ask| attempt(ask, false)).or_else(|refusal| attempt(ask, true).map_err(|_| refusal))?;
    // A square hole has no diameter.
    let reshaped = subjects(survey, ask)?;
    dimensions::drop_sizes_of(survey, &reshaped, &mut part, |_, ring| ring.perimeter());
    if reshaped.iter().any(|feature| feature.kind == Kind::Base) {
        part.dimensions.retain(|dimension| !runs_from_an_edge(dimension));
    }
    Ok(part)
}

fn subjects<'a>(survey: &'a Survey, ask: &mut Ask) -> Result<select::Found<'a>> {
    if select::is_picking(ask) { select::features(survey, ask) } else { Ok(vec![survey.base()]) }
}

struct Reshaping<'a, 'd, 'k, 'r> {
    draft: &'a mut Draft<'d>,
    ask: &'a mut Ask<'k, 'r>,
    feature: &'a Feature,
    name: &'a str,
}

impl Reshaping<'_, '_, '_, '_> {
    /// With `encloses`, a solid of no stated size reaches the old one's corners, to keep what was in them.
    fn carry_out(&mut self, shape: Word, encloses: bool) -> Result<()> {
        let (survey, feature) = (self.draft.survey, self.feature);
        if survey.prism(feature).is_detour() || feature.is_open_sided() {
            return refuse(format!("{} is open at the side, so it cannot take another shape", self.name));
        }
        let (along, middle, old) = self.frame();
        let old = if encloses && feature.solid { DVec2::splat(old.length()) } else { old };
        let (ring, size) = self.outline(shape, old)?;
        let ring = site::moved(&ring, |point| middle + along.rotate(point));
        self.draft.redraw(feature, &ring);
        self.remove_notches();
        if feature.kind == Kind::Base {
            walls::keep_even(self.draft, self.ask, "the wall stays even")?;
        }
        let [x, y] = size.to_array().map(figure);
        let outline = match shape {
            Circle => format!("circle, {x} mm across"),
            Rect | Cube if x == y => format!("square of {x} mm"),
            Rect => format!("rectangle, {x} × {y} mm"),
            Polygon => format!("polygon of {} sides, {x} × {y} mm", ring.curve_count()),
            other => format!("{}, {x} × {y} mm", other.prose()),
        };
        self.ask.say(format!("outline of {}: {outline}", self.name));
        Ok(())
    }

    /// In its sketch: the direction of the feature's length, its middle, and its length and width. Tabs do not count.
    fn frame(&self) -> (DVec2, DVec2, DVec2) {
        let (survey, feature) = (self.draft.survey, self.feature);
        let (prism, base) = (survey.prism(feature), survey.base());
        let follows_base = feature.radius().is_some() && parallel(feature.axis(), base.axis());
        let along = prism.flatten(if follows_base { base.axes[0] } else { feature.axes[0] });
        let without_tabs = Bitten::of(&prism.ring).and_then(|bitten| {
            bitten.without(&bitten.bites.iter().filter(|bite| bite.kind == BiteKind::Tab).collect::<Vec<_>>(), false)
        });
        let plain = without_tabs.unwrap_or_else(|| prism.ring.clone());
        let [low, high] = site::moved(&plain, |point| dvec2(point.dot(along), point.dot(along.perp()))).bounds();
        let middle = match feature.form {
            Form::Round { .. } | Form::Polygon { .. } => prism.locate(feature.centre),
            _ => along.rotate(low.midpoint(high)),
        };
        (along, middle, dvec2((high - low).max_element(), (high - low).min_element()))
    }

    /// The new outline about the origin, and its size.
    fn outline(&mut self, shape: Word, DVec2 { x: length, y: width }: DVec2) -> Result<(Loop, DVec2)> {
        let is_oblong = matches!(shape, Rect | Slot | Dee) && !self.ask.has(Side);
        // What passed through a hole must pass through its successor, so a cut keeps its width and a solid its length.
        let keeps_width = !self.feature.solid || is_oblong && self.ask.has(Length);
        let usual = match (is_oblong, width > 0.9 * length, keeps_width) {
            (true, true, false) => dvec2(length, USUAL_WIDTH * length),
            (true, true, true) => dvec2(width / USUAL_WIDTH, width),
            (false, _, true) => DVec2::splat(width),
            _ => dvec2(length, width),
        };
        let (mut ring, sizes) = self.ask.outline(usual, is_oblong)?;
        let [low, high] = ring.bounds();
        let scale = match () {
            _ if is_oblong || sizes.iter().any(|size| size.stated) => 1.0,
            _ if keeps_width => width / (high - low).min_element(),
            _ => length / (high - low).max_element(),
        };
        if sizes.iter().any(|size| !size.stated) {
            self.ask.assume("sizes that are not given follow from the old outline's");
        }
        let origin = if shape == Polygon { DVec2::ZERO } else { low.midpoint(high) };
        ring.map_points(|point| point - origin);
        ring.scale(scale);
        Ok((ring, (high - low) * scale))
    }

    /// Notches, flats and keyways belong to the old outline, whether they are drawn in it or cut from it.
    fn remove_notches(&mut self) {
        let (survey, feature) = (self.draft.survey, self.feature);
        let is_its_own = |cut: &&Feature| {
            let runs_through = cut.is_open_sided() && cut.open_along(feature.axis()) == [true; 2];
            let host = survey.bore_of(cut).unwrap_or(survey.base());
            !cut.solid && cut.kind != Kind::Cavity && runs_through && std::ptr::eq(host, feature)
        };
        for cut in survey.neighbours(feature).into_iter().filter(is_its_own) {
            self.draft.remove(cut);
            self.ask.assume(format!("a {} goes with the old outline", cut.noun()));
        }
    }
}
