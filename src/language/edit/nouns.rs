//! The kinds of feature that each noun can mean.

use super::ask::Ask;
use super::feature::{Feature, Kind};
use super::loops::{Form, NEAR};
use super::pattern;
use super::select::{DESCRIPTIONS, Found, best, groups, is_central};
use super::stretch::round_end_at;
use super::survey::Survey;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word::{self, *};

/// Whether a feature is a boss that lies within the base's thickness, and so sticks out of its edge.
pub fn is_tab(survey: &Survey, feature: &Feature) -> bool {
    let base = survey.base();
    let (prism, [bottom, top]) = (survey.prism(feature), base.extents[2]);
    let [low, high] = prism.extent(base.axis());
    feature.kind == Kind::Boss && low > bottom - NEAR && high < top + NEAR
}

/// What a noun may mean, the likeliest first.
pub fn choices<'a>(survey: &'a Survey, ask: &Ask, noun: Word) -> Vec<Found<'a>> {
    use Kind::{Cavity, Groove, Hole, Keyway, Notch, Pocket, Slot, Window};
    let all =
        |test: &dyn Fn(&Feature) -> bool| survey.features.iter().filter(|feature| test(feature)).collect::<Found>();
    let of = |kinds: &[Kind]| all(&|feature| kinds.contains(&feature.kind));
    let sole = |found: Found<'a>| if groups(&found).len() == 1 { found } else { Vec::new() };
    let is_dish = |hole: &Feature| hole.kind == Hole && !hole.is_through() && hole.size(0) > 2.0 * hole.size(2);
    let round_cavity = all(&|feature| feature.kind == Cavity && feature.radius().is_some());
    let cut_outs = sole(of(&[Slot, Window, Pocket, Notch, Groove, Keyway]));
    let through_slots = all(&|feature| feature.kind == Slot && feature.is_through());
    match noun {
        TheHole => {
            let is_oblong = !ask.any(&[Diameter, Radius, Screw]);
            let others = sole(all(&|cut| is_oblong && matches!(cut.kind, Window | Slot) && cut.is_through()));
            let others = if ask.has(Single) || others.len() > 1 { others } else { Vec::new() };
            let is_meant = |hole: &Feature| hole.kind == Hole && (!is_dish(hole) || ask.any(&[Depth, Through]));
            vec![all(&is_meant), of(&[Hole]), round_cavity, others, of(&[Kind::Counterbore])]
        }
        TheBore => {
            let holes = all(&|hole| hole.kind == Hole || hole.kind == Cavity && hole.radius().is_some());
            let is_bore = |hole: &&Feature| is_central(survey, hole) && parallel(hole.axis(), survey.base().axis());
            let central: Found = holes.iter().copied().filter(is_bore).collect();
            let is_described = ask.any(&DESCRIPTIONS) || ask.has(Many);
            let is_pair = holes.len() == 2 && !ask.has(Single) && (groups(&holes).len() == 1 || ask.is_relative());
            let is_link = holes.iter().all(|hole| round_end_at(survey, survey.base(), hole).is_some());
            let shaped =
                all(&|cut| matches!(cut.kind, Window | Cavity) && cut.is_coaxial(survey.base()) && holes.is_empty());
            match () {
                _ if is_described || is_pair && (central.is_empty() || is_link) => {
                    vec![holes, of(&[Kind::Counterbore])]
                }
                _ if central.is_empty() => vec![
                    all(&|cut| !cut.solid && matches!(cut.form, Form::Polygon { .. }) && cut.is_coaxial(survey.base())),
                    Some(best(holes, None, |hole| hole.area.sqrt()))
                        .filter(|largest| largest.len() <= 2)
                        .unwrap_or_default(),
                    shaped,
                ],
                _ => vec![best(central, None, |hole| hole.area.sqrt())],
            }
        }
        TheCounterbore => vec![of(&[Kind::Counterbore])],
        TheSlot => vec![of(&[Slot]), sole(of(&[Window])), sole(of(&[Notch, Groove, Keyway])), cut_outs],
        TheWindow => {
            let round = all(&|hole| hole.kind == Hole && ask.any(&[Diameter, Radius]));
            vec![of(&[Window]), sole(through_slots), cut_outs, of(&[Cavity]), sole(round)]
        }
        ThePocket => {
            let pockets = all(&|cut| cut.kind == Pocket || is_dish(cut));
            let blind = all(&|cut| matches!(cut.kind, Hole | Kind::Counterbore) && !cut.is_through());
            let slots = all(&|cut| cut.kind == Slot && !cut.is_through());
            vec![pockets, slots, of(&[Cavity]), sole(blind), cut_outs]
        }
        TheNotch => vec![
            of(&[Notch]),
            of(&[Groove]),
            of(&[Keyway]),
            cut_outs,
            all(&|cut| cut.kind == Cavity && cut.is_open_sided()),
        ],
        TheGroove => vec![
            of(&[Groove]),
            of(&[Notch]),
            of(&[Keyway]),
            cut_outs,
            all(&|cut| cut.kind == Cavity && cut.is_open_sided()),
        ],
        TheKeyway => vec![
            of(&[Keyway]),
            sole(all(&|cut| matches!(cut.kind, Notch | Groove | Slot | Pocket) && survey.base().form != Form::Other)),
        ],
        TheBoss => {
            let (base, bosses) = (survey.base(), of(&[Kind::Boss]));
            let is_stepped =
                bosses.iter().all(|boss| boss.is_coaxial(base) && boss.radius().is_some() == base.radius().is_some());
            let is_shaft = !bosses.is_empty() && is_stepped && ask.any(&DESCRIPTIONS) && !ask.has(Outer);
            let ends = [[true, false], [false, true]]
                .map(|open| bosses.iter().any(|boss| boss.open_along(base.axis()) == open));
            if is_stepped && ends == [true; 2] && base.radius().is_some() && ask.has(Single) && !is_shaft {
                // The one raised section between two journals.
                return vec![vec![base]];
            }
            vec![if is_shaft { of(&[Kind::Base, Kind::Boss]) } else { bosses }]
        }
        TheTab => vec![all(&|boss| is_tab(survey, boss))],
        TheBody => vec![survey.solids().collect()],
        _ if ask.has(Selected) || ask.selection.is_some() => vec![all(&|feature| feature.kind != Kind::Other)],
        _ => {
            let is_named = |feature: &Feature| {
                !matches!(feature.kind, Kind::Base | Kind::Other | Kind::Cavity | Kind::Counterbore)
            };
            let is_blind = |feature: &Feature| !feature.solid && (0..3).any(|axis| feature.mouth(axis).is_some());
            let holes =
                if ask.any(pattern::KEYS) || ask.any(&[Inset, Inward, Outward]) { of(&[Hole]) } else { Vec::new() };
            let deep = all(&|feature| ask.any(&[Depth, Through]) && feature.kind != Kind::Other && is_blind(feature));
            vec![[holes, deep, all(&is_named)].into_iter().find(|found| !found.is_empty()).unwrap_or_default()]
        }
    }
}
