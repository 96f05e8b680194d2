//! The rounding or chamfer of corners.

use glam::DVec3;

use super::ask::Ask;
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::{self, NEAR};
use super::{refuse, select, walls};
use crate::Result;
use crate::language::directions::SIDES;
use crate::language::features::corners::{self, Corner, Finish};
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};

const KEYS: [Word; 8] = [Radius, CornerRadius, Size, Diameter, Length, Width, Side, InnerRadius];

/// Changes or removes the finish of the outline's corners, or else of the only corners that have one.
pub fn change(draft: &mut Draft, ask: &mut Ask) -> Result<()> {
    let (survey, key) = (draft.survey, ask.unread(&KEYS).or(ask.step.any_of(&KEYS)));
    if key.is_none() && ask.step.head != Remove {
        return refuse("the request does not say what size the corners should be");
    }
    let is_finished =
        |feature: &&Feature| feature.kind != Kind::Other && !corners::sharpen(&survey.prism(feature).ring).1.is_empty();
    let base = survey.base();
    let finished: Vec<_> = survey.features.iter().filter(is_finished).collect();
    let may_add = ask.step.head != Remove && !ask.is_relative() && base.radius().is_none();
    let subjects = match survey.cavity() {
        Some(cavity) if key == Some(InnerRadius) || ask.has(Inside) => vec![cavity],
        _ if is_finished(&base) || may_add && finished.is_empty() => vec![base],
        _ if select::groups(&finished).len() == 1 => finished,
        _ => return refuse("the outline has no rounded or chamfered corners"),
    };
    let name = if subjects[0].kind == Kind::Base { "the outline".to_owned() } else { select::name(&subjects) };
    for subject in &subjects {
        refinish(draft, ask, key, subject, &name)?;
    }
    let follows =
        subjects[0].kind == Kind::Base && survey.cavity().is_some_and(|it| is_finished(&it)) && !ask.has(InnerRadius);
    if follows { walls::keep_even(draft, ask, "the wall stays even round the corners") } else { Ok(()) }
}

/// With no key the corners become sharp.
pub fn refinish(draft: &mut Draft, ask: &mut Ask, key: Option<Word>, feature: &Feature, name: &str) -> Result<()> {
    let is_outline = feature.kind == Kind::Base || ask.has(TheCorners);
    let sides: Vec<_> = SIDES.iter().filter(|(word, _)| is_outline && ask.has(*word)).map(|(_, side)| *side).collect();
    let on_face =
        |side: &DVec3| if parallel(*side, feature.axis()) { DVec3::new(side.x, side.z, side.y) } else { *side };
    let sized = if is_outline { ask.stated(Sized).first().copied() } else { None };
    let many = if is_outline { ask.number(Many) } else { None };
    for piece in &feature.pieces {
        let prism = &draft.items[*piece].prism;
        let (sharp, old) = corners::sharpen(&prism.ring);
        let former = |corner: &Corner| old.iter().find(|(point, _)| *point == corner.point).map(|(_, finish)| *finish);
        let all = corners::corners(&sharp);
        let convex = key != Some(InnerRadius) || !feature.solid;
        let convex = convex && (old.is_empty() || all.iter().any(|corner| corner.convex && former(corner).is_some()));
        let is_chosen = |corner: &Corner| {
            let offset = prism.plane.to_world(corner.point, 0.0) - feature.centre;
            let is_sized =
                sized.is_none_or(|size| former(corner).is_some_and(|finish| (amount(finish) - size).abs() < 0.05));
            let is_open = feature.is_open_sided()
                && (0..2).filter_map(|axis| feature.mouth(axis)).any(|mouth| offset.dot(mouth) > 0.0);
            let is_kind = corner.convex == convex || key.is_none();
            is_kind && is_sized && !is_open && sides.iter().all(|side| offset.dot(on_face(side)) > NEAR)
        };
        let has_finish = all.iter().any(|corner| is_chosen(corner) && former(corner).is_some());
        let mut wanted = Vec::new();
        for corner in all.iter().filter(|corner| is_chosen(corner) && (former(corner).is_some() || !has_finish)) {
            wanted.push((corner.point, resized(ask, key, former(corner), name)?));
        }
        if wanted.is_empty() || many.is_some_and(|many| many != wanted.len()) {
            return refuse(format!("{name} has no such corners"));
        }
        let choose = |corner: Corner| {
            wanted.iter().find(|(point, _)| *point == corner.point).map_or(former(&corner), |(_, finish)| *finish)
        };
        let ring = corners::finish(&sharp, choose)?;
        draft.items[*piece].prism.ring = loops::aligned(ring, &prism.ring);
    }
    Ok(())
}

fn amount(finish: Finish) -> f64 {
    let (Finish::Round(size) | Finish::Chamfer(size)) = finish;
    size
}

fn resized(ask: &mut Ask, key: Option<Word>, old: Option<Finish>, name: &str) -> Result<Option<Finish>> {
    let Some(key) = key else {
        ask.say(format!("sharp corners on {name}"));
        return old.map_or_else(|| refuse("those corners are already sharp"), |_| Ok(None));
    };
    if old.is_none() && ask.is_relative() {
        return refuse(format!("{name} has no rounded or chamfered corners"));
    }
    let is_radius = matches!(key, Radius | CornerRadius | InnerRadius | Diameter) && !ask.is_relative();
    let size = old.map_or(0.0, amount);
    Ok(Some(match old {
        Some(Finish::Chamfer(_)) if !is_radius => {
            Finish::Chamfer(ask.size(key, &format!("chamfers of {name}"), size)?)
        }
        _ if key == Diameter => Finish::Round(ask.radius(key, &format!("the corners of {name}"), size)?),
        _ => Finish::Round(ask.size(key, &format!("corner radius of {name}"), size)?),
    }))
}
