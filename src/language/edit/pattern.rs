//! The count and spacing of rows, grids and bolt circles.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DVec3};

use super::ask::Ask;
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::{Form, NEAR, near};
use super::motion::about;
use super::place::{with_riders, with_standoffs};
use super::stretch::{Between, Stretch, round_end_at};
use super::survey::Survey;
use super::{refuse, select};
use crate::Result;
use crate::language::features::site::{parallel, positive};
use crate::language::vocabulary::Word::{self, *};
use crate::limits::CURVES;

pub const KEYS: &[Word] = &[Count, Grid, Along, Across, Pitch, PitchAlong, PitchAcross, Span, Pcd, PcdRadius, Angle];
/// Members may be this far from their ideal places.
const SLACK: f64 = 10.0 * NEAR;

/// Rows and columns: the distinct levels of the members along two directions, from low to high.
pub struct Lattice {
    pub axes: [DVec3; 2],
    pub levels: [Vec<f64>; 2],
}

fn distinct(mut levels: Vec<f64>) -> Vec<f64> {
    levels.sort_by(f64::total_cmp);
    levels.dedup_by(|next, kept| *next - *kept < SLACK);
    levels
}

/// The directions of the face that a feature is on: lengthwise, then across.
pub fn face_axes(survey: &Survey, feature: &Feature) -> [DVec3; 2] {
    let size = |axis: &DVec3| survey.face_extent(feature, *axis)[1] - survey.face_extent(feature, *axis)[0];
    match survey.base().axes.into_iter().filter(|axis| axis.dot(feature.axis()).abs() < 1e-6).collect::<Vec<_>>()[..] {
        [first, second] if size(&second) > size(&first) + NEAR => [second, first],
        [first, second] => [first, second],
        _ => [feature.axes[0], feature.axes[1]],
    }
}

impl Lattice {
    /// `None` unless every crossing has a member. A row runs along the first axis.
    pub fn of(survey: &Survey, members: &[&Feature]) -> Option<Self> {
        let (first, last) = (members[0], members[members.len() - 1]);
        let on = |axes: [DVec3; 2]| {
            let levels = axes.map(|axis| distinct(members.iter().map(|member| member.centre.dot(axis)).collect()));
            let lattice = Self { axes, levels };
            let mut places: Vec<_> = members.iter().map(|member| lattice.place(member)).collect();
            places.sort_unstable();
            places.dedup();
            (places.len() == lattice.levels[0].len() * lattice.levels[1].len()).then_some(lattice)
        };
        let slanted = || {
            first
                .radial(last.centre)
                .try_normalize()
                .map(positive)
                .and_then(|along| on([along, first.axis().cross(along)]))
        };
        let mut lattice = on(face_axes(survey, first)).or_else(|| slanted().filter(|row| row.levels[1].len() == 1))?;
        if lattice.levels[0].len() == 1 && lattice.levels[1].len() > 1 {
            lattice.axes.reverse();
            lattice.levels.reverse();
        }
        Some(lattice)
    }

    fn place(&self, member: &Feature) -> [usize; 2] {
        [0, 1]
            .map(|axis| self.levels[axis].partition_point(|level| *level < member.centre.dot(self.axes[axis]) - SLACK))
    }

    fn span(&self, axis: usize) -> f64 {
        self.levels[axis][self.levels[axis].len() - 1] - self.levels[axis][0]
    }

    fn pitch(&self, axis: usize) -> f64 {
        self.span(axis) / (self.levels[axis].len() - 1).max(1) as f64
    }

    fn is_even(&self, axis: usize) -> bool {
        self.levels[axis].windows(2).all(|pair| (pair[1] - pair[0] - self.pitch(axis)).abs() < SLACK)
    }
}

/// The centre and radius of the circle that the members lie on.
fn circle(survey: &Survey, members: &[&Feature]) -> Option<(DVec3, f64)> {
    let mean = members.iter().map(|member| member.centre).sum::<DVec3>() / members.len() as f64;
    [survey.face_centre(members[0]), mean].into_iter().find_map(|centre| {
        let radii: Vec<_> = members.iter().map(|member| member.radial(centre).length()).collect();
        let radius = radii.iter().sum::<f64>() / radii.len() as f64;
        (radius > SLACK && radii.iter().all(|each| (each - radius).abs() < SLACK)).then_some((centre, radius))
    })
}

/// Returns whether the step has anything for a pattern.
pub fn change(draft: &mut Draft, ask: &mut Ask, features: &[&Feature]) -> Result<bool> {
    if !ask.any(KEYS) {
        return Ok(false);
    }
    let survey = draft.survey;
    let members = members(survey, ask, features)?;
    let (lattice, circle) = (Lattice::of(survey, &members), circle(survey, &members));
    let is_round = matches!(survey.base().form, Form::Round { .. } | Form::Polygon { .. });
    // Four holes in a square round a bore are a bolt circle too.
    let is_square =
        lattice.as_ref().is_some_and(|lattice| members.len() == 4 && near(lattice.span(0), lattice.span(1)));
    let is_bore = |hole: &Feature| circle.is_some_and(|(centre, _)| hole.radial(centre).length() < SLACK);
    let is_bolted = is_square && survey.of_kind(Kind::Hole).any(is_bore);
    let is_disc = is_bolted || is_round && parallel(members[0].axis(), survey.base().axis());
    let is_gridded =
        ask.any(&[Grid, Along, Across, PitchAlong, PitchAcross, Span]) || ask.has(Pitch) && lattice.is_some();
    match (lattice, circle) {
        (lattice, Some((centre, radius)))
            if ask.any(&[Pcd, PcdRadius, Circular, Angle]) || lattice.is_none() || is_disc && !is_gridded =>
        {
            change_circle(draft, ask, &members, centre, radius)?;
        }
        (Some(mut lattice), _) if !ask.any(&[Pcd, PcdRadius]) => {
            // A lone feature has no row yet, so the words say which way it runs.
            if members.len() == 1 && ask.any(&[Crosswise, PitchAcross]) && !ask.any(&[Along, Across, Grid]) {
                lattice.axes.reverse();
                lattice.levels.reverse();
            }
            change_lattice(draft, ask, &members, &lattice)?;
        }
        _ => {
            let shape = if ask.any(&[Pcd, PcdRadius]) { "on a circle" } else { "in a row, a grid or a circle" };
            return refuse(format!(
                "{} {} not {shape}",
                select::name(&members),
                if members.len() == 1 { "is" } else { "are" }
            ));
        }
    }
    Ok(true)
}

/// Among unlike features, the pattern is the one set that has several.
fn members<'a>(survey: &Survey, ask: &mut Ask, features: &[&'a Feature]) -> Result<Vec<&'a Feature>> {
    // Slots round a circle are alike, though they point different ways.
    let sets = select::groups(features);
    let is_pair = features.len() == 2 && parallel(features[0].axis(), features[1].axis()) && !ask.has(Count);
    let mut sets: Vec<_> = if sets.len() == 1 || is_pair {
        vec![features.to_vec()]
    } else {
        sets.into_iter().filter(|set| set.len() > 1).collect()
    };
    if sets.len() > 1 && ask.any(&[Pcd, PcdRadius]) {
        sets.retain(|set| circle(survey, set).is_some());
    }
    let Ok([mut members]) = <[_; 1]>::try_from(sets) else {
        return refuse(format!("the {} are not one pattern: say which", select::name(features)));
    };
    if Lattice::of(survey, &members).is_none() || ask.any(&[Pcd, PcdRadius]) {
        members.retain(|member| member.centre.distance(survey.face_centre(member)) > SLACK);
    }
    if members.is_empty() {
        return refuse(format!("{} is in the middle, not on a circle", select::name(features)));
    }
    if members.len() < features.len() {
        ask.assume(format!("the pattern is {} that are alike", select::name(&members)));
    }
    Ok(members)
}

fn new_count(ask: &mut Ask, key: Word, nth: usize, members: &[&Feature], old: usize, way: &str) -> Result<usize> {
    ask.count(key, nth, &format!("{} count{way}", members[0].noun()), old)
}

fn change_circle(draft: &mut Draft, ask: &mut Ask, members: &[&Feature], centre: DVec3, old: f64) -> Result<()> {
    let (survey, first) = (draft.survey, members[0]);
    let count = match ask.angle(Angle).map(|between| TAU / between.abs()) {
        Some(count) if !near(count, count.round()) || count > CURVES as f64 => {
            return refuse("that angle does not divide a circle");
        }
        Some(count) if !ask.has(Count) => {
            ask.say(format!("{} count: from {} to {}", first.noun(), members.len(), count.round()));
            count.round() as usize
        }
        _ => new_count(ask, Count, 0, members, members.len(), "")?,
    };
    let chord = |count: usize| 2.0 * (PI / count as f64).sin();
    let radius = match ask.step.any_of(&[Pcd, PcdRadius, Pitch]) {
        Some(Pitch) if count > 1 => {
            ask.size(Pitch, "distance between neighbours", old * chord(members.len()))? / chord(count)
        }
        Some(key) => ask.radius(key, "the bolt circle", old)?,
        None => old,
    };
    let is_recounted = count != members.len();
    for (index, member) in members.iter().enumerate() {
        let (set, outward) = (with_standoffs(survey, member), -member.radial(centre).normalize());
        if is_recounted && index > 0 {
            set.iter().for_each(|feature| draft.remove(feature));
        } else if radius != old {
            draft.transform(&set, DAffine3::from_translation(outward * (radius - member.radial(centre).length())));
        }
    }
    if is_recounted {
        let set = with_standoffs(survey, first);
        (1..count).for_each(|index| draft.copy(&set, about(centre, first.axis(), TAU * index as f64 / count as f64)));
        ask.assume(format!("they are evenly spaced, from where the first {} is", first.noun()));
    }
    Ok(())
}

fn new_counts(ask: &mut Ask, members: &[&Feature], lattice: &Lattice) -> Result<[usize; 2]> {
    let old = [0, 1].map(|axis| lattice.levels[axis].len());
    let mut counts = [
        new_count(ask, Along, 0, members, old[0], " lengthwise")?,
        new_count(ask, Across, 0, members, old[1], " across")?,
    ];
    if ask.has(Grid) {
        let [first, second] = [0, 1].map(|nth| ask.step.values(Grid).nth(nth).map_or(0.0, |value| ask.written(value)));
        let order = if first < second { [1, 0] } else { [0, 1] };
        counts = [
            new_count(ask, Grid, order[0], members, old[0], " lengthwise")?,
            new_count(ask, Grid, order[1], members, old[1], " across")?,
        ];
    }
    let total = new_count(ask, Count, 0, members, old[0] * old[1], "")?;
    if ask.has(Count) && total != counts[0] * counts[1] {
        if total % counts[1] != 0 || ask.any(&[Along, Grid]) || counts[1] > 1 && total < 2 * counts[1] {
            return refuse(format!("{total} cannot be laid out in {} equal rows", counts[1]));
        }
        counts[0] = total / counts[1];
    }
    if counts[0] * counts[1] > CURVES { refuse("that is more than a part can hold") } else { Ok(counts) }
}

/// The new distance from the first to the last, along each axis.
fn new_spans(ask: &mut Ask, lattice: &Lattice, counts: [usize; 2]) -> Result<[f64; 2]> {
    let is_grid = lattice.levels[1].len() > 1;
    let is_square = is_grid && near(lattice.pitch(0), lattice.pitch(1));
    let written: Vec<_> = ask.step.values(Pitch).map(|value| ask.written(value)).collect();
    // Of two pitches, the larger goes where the larger is now.
    let swaps = written.len() > 1
        && !ask.is_relative()
        && (written[1] > written[0]) != (lattice.pitch(1) > lattice.pitch(0) + NEAR);
    let mut spans = [0.0; 2];
    for axis in 0..2 {
        let (gaps, pitch) = ((counts[axis] - 1) as f64, lattice.pitch(axis));
        let way = if is_grid { [" lengthwise", " across"][axis] } else { "" };
        let named =
            [PitchAlong, PitchAcross][if is_grid || counts[1] > 1 { axis } else { usize::from(ask.has(PitchAcross)) }];
        let is_pitched = ask.has(Pitch) && (axis == 0 || is_square || written.len() > 1 || !is_grid);
        let key = if ask.has(named) { Some(named) } else { is_pitched.then_some(Pitch) };
        spans[axis] = match key {
            _ if counts[axis] == 1 => 0.0,
            _ if axis == 0 && ask.has(Span) => ask.size(Span, "distance from first to last", lattice.span(0))?,
            Some(_) if !lattice.is_even(axis) && ask.is_relative() => return refuse("they are not evenly spaced"),
            Some(key) => gaps * ask.nth(key, if swaps { 1 - axis } else { axis }, &format!("pitch{way}"), pitch)?,
            None if lattice.levels[axis].len() == 1 && axis == 1 && lattice.span(0) > 0.0 => {
                ask.assume("the rows are as far apart as the holes in them");
                gaps * lattice.pitch(0)
            }
            None if lattice.levels[axis].len() == 1 => {
                return refuse("there is only one, so the request must give a spacing");
            }
            None if ask.has(KeepPitch) => gaps * pitch,
            None => {
                if counts[axis] != lattice.levels[axis].len() && !ask.has(KeepSpan) {
                    ask.assume("the first and the last stay where they are");
                }
                lattice.span(axis)
            }
        };
    }
    Ok(spans)
}

fn change_lattice(draft: &mut Draft, ask: &mut Ask, members: &[&Feature], lattice: &Lattice) -> Result<()> {
    let survey = draft.survey;
    let counts = new_counts(ask, members, lattice)?;
    let spans = new_spans(ask, lattice, counts)?;
    let is_recounted = (0..2).any(|axis| counts[axis] != lattice.levels[axis].len());
    let levels = [0, 1].map(|axis| {
        let (old, [low, high]) = (&lattice.levels[axis], survey.face_extent(members[0], lattice.axes[axis]));
        let (middle, growth) = (old[0] + lattice.span(axis) / 2.0, spans[axis] - lattice.span(axis));
        // A row that was set out from one end goes on from there.
        let is_from_end =
            (ask.has(KeepPitch) || old.len() > 2) && old.len() > 1 && (middle - low.midpoint(high)).abs() > SLACK;
        let start = old[0] - growth * if !is_from_end { 0.5 } else { f64::from(middle > low.midpoint(high)) };
        let is_kept = counts[axis] == old.len() && (growth == 0.0 || ask.has(Span));
        let share = |index: usize| {
            if is_kept {
                (old[index] - old[0]) / lattice.span(axis).max(NEAR)
            } else {
                index as f64 / (counts[axis] - 1).max(1) as f64
            }
        };
        (0..counts[axis])
            .map(|index| if is_kept && growth == 0.0 { old[index] } else { start + spans[axis] * share(index) })
            .collect::<Vec<_>>()
    });
    let shift = |from: [usize; 2], to: [usize; 2]| -> DVec3 {
        (0..2).map(|axis| lattice.axes[axis] * (levels[axis][to[axis]] - lattice.levels[axis][from[axis]])).sum()
    };
    if let [first, second] = members
        && !is_recounted
        && [first, second].iter().all(|hole| round_end_at(survey, survey.base(), hole).is_some())
    {
        ask.assume("the round ends go with their holes");
        let (direction, growth) = (lattice.axes[0], spans[0] - lattice.span(0));
        let stretch = Stretch {
            direction,
            range: survey.base_extent(direction),
            shifts: [-growth / 2.0, growth / 2.0],
            between: Between::Stays,
            overall: false,
        };
        return stretch.apply(draft, survey.base()).map(|_| ());
    }
    // When the count changes only the two ends are kept, and the rest are copied from the first.
    let last = [0, 1].map(|axis| lattice.levels[axis].len() - 1);
    let new_last = counts.map(|count| count - 1);
    let mut source = Vec::new();
    for member in members {
        let (place, set) = (
            lattice.place(member),
            if is_recounted || members.len() > 1 {
                with_standoffs(survey, member)
            } else {
                with_riders(survey, member)
            },
        );
        let target = match place {
            _ if !is_recounted || place == [0, 0] => place,
            _ if place == last && new_last != [0, 0] => new_last,
            _ => {
                set.iter().for_each(|feature| draft.remove(feature));
                continue;
            }
        };
        draft.transform(&set, DAffine3::from_translation(shift(place, target)));
        source.extend(set.into_iter().filter(|_| place == [0, 0]));
    }
    if is_recounted {
        let places = (0..counts[1]).flat_map(|row| (0..counts[0]).map(move |column| [column, row]));
        for place in places.filter(|place| *place != [0, 0] && (*place != new_last || last == [0, 0])) {
            draft.copy(&source, DAffine3::from_translation(shift([0, 0], place) - shift([0, 0], [0, 0])));
        }
        draft.pitches =
            (0..2).map(|axis| [lattice.pitch(axis), spans[axis] / (counts[axis] - 1).max(1) as f64]).collect();
    }
    Ok(())
}
