//! The sizes of holes, slots, pockets, notches and bosses.

use glam::DVec3;

use super::ask::Ask;
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::{Form, NEAR, near};
use super::prism::overlap;
use super::stretch::{self, Between, Stretch};
use super::{refuse, rounding, select};
use crate::Result;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};

const KEYS: [Word; 19] = [
    Diameter,
    Radius,
    Screw,
    Flats,
    Width,
    Length,
    Centres,
    Side,
    Size,
    SizeX,
    SizeY,
    Extrude,
    Overall,
    Depth,
    Floor,
    Through,
    Over,
    FromAxis,
    CornerRadius,
];

/// Returns whether the step has any size for features.
pub fn change(draft: &mut Draft, ask: &mut Ask, features: &[&Feature]) -> Result<bool> {
    let name = select::name(features);
    let keys: Vec<_> = KEYS.into_iter().filter(|key| ask.has(*key)).collect();
    let recesses = ask.any(&[Counterbore, CounterboreDepth, Counterbored]);
    for feature in features {
        for key in &keys {
            let mut sizer = Sizer { draft, ask, feature, name: &name };
            if feature.solid { sizer.boss(*key) } else { sizer.cut(*key) }?;
        }
        if recesses {
            Sizer { draft, ask, feature, name: &name }.counterbore()?;
        }
    }
    Ok(recesses || !keys.is_empty())
}

/// What `key` measures across a round or regular feature.
pub fn size_across(feature: &Feature, key: Word) -> f64 {
    match feature.form {
        Form::Round { radius } | Form::Polygon { radius, .. } if key == Radius => radius,
        Form::Polygon { radius, .. } if key == Diameter => 2.0 * radius,
        Form::Polygon { sides, radius } => {
            let half_angle = std::f64::consts::PI / sides as f64;
            radius
                * if key == Side {
                    2.0 * half_angle.sin()
                } else {
                    half_angle.cos() + if sides % 2 == 0 { half_angle.cos() } else { 1.0 }
                }
        }
        Form::Round { radius } => 2.0 * radius,
        _ => feature.size(1),
    }
}

/// Resizes a round or regular feature, and returns how far its sides move out.
pub fn across(draft: &mut Draft, ask: &mut Ask, key: Word, feature: &Feature, name: &str) -> Result<f64> {
    let (radius, apothem, measure) = match feature.form {
        Form::Round { radius } => (radius, 1.0, if key == Radius { "radius" } else { "diameter" }),
        Form::Polygon { sides, radius } => {
            let measure = if matches!(key, Diameter | Radius | Side) { key.name() } else { "size across flats" };
            (radius, (std::f64::consts::PI / sides as f64).cos(), measure)
        }
        _ => return refuse(format!("{name} is not round")),
    };
    let old = size_across(feature, key);
    let size = match ask.screw(key) {
        // A rod called M8 is as thick as the screw.
        Some(screw) if feature.solid => ask.imposed(key, &format!("{measure} of {name}"), old, screw)?,
        _ => ask.size(key, &format!("{measure} of {name}"), old)?,
    };
    let new = size * (radius / old);
    if feature.solid {
        stretch::grow(draft, feature, [radius, new], (new - radius) * apothem, ask.has(KeepInset))?;
    } else if feature.radius().is_some() {
        stretch::rebore(draft, feature, new)?;
    } else {
        draft.set_radius(feature, radius, new)?;
    }
    Ok((new - radius) * apothem)
}

/// Which of a cut's axes its sizes lie along.
struct Roles {
    length: usize,
    width: usize,
    depth: Option<usize>,
}

impl Roles {
    fn of(cut: &Feature, base: &Feature) -> Self {
        let up = base.axis();
        let by_size = |test: &dyn Fn(usize) -> bool| {
            let mut axes: Vec<_> = (0..3).filter(|axis| test(*axis)).collect();
            axes.sort_by(|a, b| {
                if near(cut.size(*a), cut.size(*b)) { a.cmp(b) } else { cut.size(*b).total_cmp(&cut.size(*a)) }
            });
            axes
        };
        let (walled, mouths) =
            (by_size(&|axis| cut.open[axis] == [false; 2]), by_size(&|axis| cut.mouth(axis).is_some()));
        let (length, width, depth) = match (walled.as_slice(), mouths.as_slice()) {
            ([length, width, ..], mouths) => (*length, *width, mouths.first().copied()),
            ([width], [depth]) => {
                (if cut.size(*depth) > cut.size(*width) { *depth } else { *width }, *width, Some(*depth))
            }
            ([width], [length, depth]) => (*length, *width, Some(*depth)),
            // A flat on a shaft is as wide as its depth makes it.
            ([], [length, depth]) if base.radius().is_some() && parallel(cut.axes[*length], up) => {
                (*length, 3 - length - depth, Some(*depth))
            }
            // A step along an edge is as deep as it is high.
            ([], [first, second]) if parallel(cut.axes[*first], up) => (*second, *second, Some(*first)),
            ([], [first, second]) if parallel(cut.axes[*second], up) => (*first, *first, Some(*second)),
            ([], [length, width]) => (*length, *width, Some(*width)),
            ([], [_, _, _]) => (0, 1, Some(2)),
            (walled, mouths) => (0, walled.first().copied().unwrap_or(1), mouths.first().copied()),
        };
        Self { length, width, depth }
    }
}

/// Changes the sizes of one feature. `name` is what the report calls it and its fellows.
pub struct Sizer<'s, 'd, 'a, 'r> {
    pub draft: &'s mut Draft<'d>,
    pub ask: &'s mut Ask<'a, 'r>,
    pub feature: &'s Feature,
    pub name: &'s str,
}

impl Sizer<'_, '_, '_, '_> {
    pub fn lacks<T>(&self, key: Word) -> Result<T> {
        refuse(format!("the {} has no \"{}\" to change", self.feature.noun(), key.prose()))
    }

    pub fn growth(&mut self, key: Word, measure: &str, old: f64) -> Result<f64> {
        Ok(self.ask.size(key, &format!("{measure} of {}", self.name), old)? - old)
    }

    /// Both ends move equally, unless one is open or is to stay.
    fn shifts(&self, axis: usize, growth: f64) -> [f64; 2] {
        let direction = self.feature.axes[axis];
        match self.feature.mouth(axis).filter(|_| !self.feature.solid).or(self.ask.kept_side(direction)) {
            Some(side) if side.dot(direction) > 0.0 => [-growth, 0.0],
            Some(_) => [0.0, growth],
            None => [-growth / 2.0, growth / 2.0],
        }
    }

    /// The axis that `size_x` or `size_y` names.
    fn named_axis(&self, key: Word) -> Result<usize> {
        let wanted = if key == SizeX { DVec3::X } else { DVec3::Y };
        (0..3).find(|axis| self.feature.axes[*axis].dot(wanted).abs() > 0.7).map_or_else(|| self.lacks(key), Ok)
    }

    fn boss(&mut self, key: Word) -> Result<()> {
        let boss = self.feature;
        let is_round = matches!(boss.form, Form::Round { .. } | Form::Polygon { .. });
        match key {
            Diameter | Radius | Screw | Flats | Width | Side | Size if is_round => {
                across(self.draft, self.ask, key, boss, self.name).map(|_| ())
            }
            Length if is_round => self.boss_along(key, 2, "length"),
            Extrude | Depth | Overall => self.boss_along(key, 2, "height"),
            Length => self.boss_along(key, 0, "length"),
            Width | Flats => self.boss_along(key, 1, "width"),
            Side | Size if key == Side || self.ask.is_relative() || near(boss.size(0), boss.size(1)) => {
                self.boss_along(key, 0, "length")?;
                self.boss_along(key, 1, "width")
            }
            SizeX | SizeY => self.boss_along(key, self.named_axis(key)?, "size"),
            CornerRadius | Radius => rounding::refinish(self.draft, self.ask, Some(key), boss, self.name),
            _ => self.lacks(key),
        }
    }

    fn boss_along(&mut self, key: Word, axis: usize, measure: &str) -> Result<()> {
        let (survey, boss) = (self.draft.survey, self.feature);
        let direction = if axis == 2 { boss.mouth(2).unwrap_or(boss.axis()) } else { boss.axes[axis] };
        let range = boss.extent(direction);
        let growth = if key == Overall {
            self.growth(key, "overall height", range[1] - survey.extent(direction)[0])?
        } else {
            self.growth(key, measure, boss.size(axis))?
        };
        if growth < NEAR - boss.size(axis) {
            return refuse("nothing would be left of the boss");
        }
        let shifts = if axis == 2 { [0.0, growth] } else { self.shifts(axis, growth) };
        let between = if axis == 2 && boss.size(2) > boss.size(0) { Between::Follows } else { Between::StaysCentred };
        Stretch { direction, range, shifts, between, overall: false }.apply(self.draft, boss).map(|_| ())
    }

    fn cut(&mut self, key: Word) -> Result<()> {
        let cut = self.feature;
        if cut.kind == Kind::Groove && cut.radius().is_some() && !cut.is_open_sided() {
            return self.ring_groove(key);
        }
        let roles = Roles::of(cut, self.draft.survey.base());
        let is_round = matches!(cut.form, Form::Round { .. } | Form::Polygon { .. });
        let is_at_corner = (0..2).all(|axis| cut.mouth(axis).is_some());
        let has_round_end = self.draft.survey.prism(cut).ring.edges().any(|edge| edge.sweep().abs() > 3.0);
        match key {
            Diameter | Radius | Screw | Flats | Width | Side | Size if is_round => {
                across(self.draft, self.ask, key, cut, self.name).map(|_| ())
            }
            Length if is_round && cut.mouth(2).is_none() => self.lacks(key),
            Length if is_round => self.deepen(key, Some(2)),
            Length => self.cut_along(key, roles.length, "length"),
            Width | Flats => self.cut_along(key, roles.width, "width"),
            Diameter | Screw if has_round_end => self.cut_along(key, roles.width, "width"),
            Radius if has_round_end => {
                let growth = 2.0 * self.growth(key, "end radius", cut.size(roles.width) / 2.0)?;
                self.draft.stretch(cut, cut.axes[roles.width], self.shifts(roles.width, growth))
            }
            Centres if cut.form == Form::Slot => {
                let growth = self.growth(key, "centre distance", cut.size(0) - cut.size(1))?;
                self.draft.stretch(cut, cut.axes[0], self.shifts(0, growth))
            }
            Size if !self.ask.is_relative() && (cut.form == Form::Slot || cut.is_open_sided() && !is_at_corner) => {
                self.cut_along(key, roles.width, "width")
            }
            Side | Size
                if key == Side || self.ask.is_relative() || near(cut.size(roles.length), cut.size(roles.width)) =>
            {
                self.cut_along(key, roles.width, "width")?;
                if roles.length == roles.width { Ok(()) } else { self.cut_along(key, roles.length, "length") }
            }
            SizeX | SizeY => self.cut_along(key, self.named_axis(key)?, "size"),
            // A window in a wall has a height.
            Extrude if cut.axis().z.abs() < 0.1 && !is_round && !cut.is_open_sided() => {
                self.cut_along(key, usize::from(cut.axes[1].z.abs() > cut.axes[0].z.abs()), "height")
            }
            Extrude if cut.is_through() && roles.depth.is_none() && !is_round => {
                self.cut_along(key, roles.width, "width")
            }
            Depth | Extrude | Floor | Over | FromAxis => self.deepen(key, roles.depth),
            Through => self.take_through(roles.depth),
            CornerRadius | Radius => rounding::refinish(self.draft, self.ask, Some(key), cut, self.name),
            Size => refuse(format!("the request does not say which size of the {} to change", cut.noun())),
            _ => self.lacks(key),
        }
    }

    fn cut_along(&mut self, key: Word, axis: usize, measure: &str) -> Result<()> {
        let cut = self.feature;
        if cut.open[axis] == [true; 2] {
            return refuse(format!("the {} runs right through that way", cut.noun()));
        }
        let growth = self.growth(key, measure, cut.size(axis))?;
        self.draft.stretch(cut, cut.axes[axis], self.shifts(axis, growth))
    }

    /// A groove that is a ring: round a shaft, or in a face.
    fn ring_groove(&mut self, key: Word) -> Result<()> {
        let (survey, groove) = (self.draft.survey, self.feature);
        let neighbours = survey.neighbours(groove);
        let island = neighbours.iter().find(|island| {
            island.solid && survey.prism(island).parent().is_some_and(|parent| groove.pieces.contains(&parent))
        });
        let (Some((island, root)), Some(outer)) =
            (island.and_then(|island| Some((*island, island.radius()?))), groove.radius())
        else {
            return self.lacks(key);
        };
        let shafts =
            neighbours.iter().filter(|shaft| matches!(shaft.kind, Kind::Base | Kind::Boss) && shaft.is_coaxial(groove));
        let is_level = |shaft: &&&Feature| overlap(shaft.extents[2], groove.extents[2]) > NEAR;
        let surface = shafts
            .filter(is_level)
            .filter_map(|shaft| shaft.radius())
            .reduce(f64::max)
            .filter(|surface| *surface < outer + NEAR);
        let new_root = match (key, surface) {
            (Width | Length | Size | Extrude, Some(_)) => return self.cut_along(key, 2, "width"),
            (Depth, Some(surface)) => root - self.growth(key, "depth", surface - root)?,
            (Diameter | Radius, Some(_)) => self.ask.radius(key, "the groove's root", root)?,
            (Width | Size, None) => {
                let growth = self.growth(key, "width", outer - root)?;
                self.draft.set_radius(groove, outer, outer + growth / 2.0)?;
                root - growth / 2.0
            }
            (Depth, None) => return self.deepen(key, Some(2)),
            _ => return self.lacks(key),
        };
        if new_root < NEAR || surface.is_some_and(|surface| new_root > surface - NEAR) {
            return refuse("the groove does not fit the shaft");
        }
        self.draft.set_radius(island, root, new_root)
    }
}
