//! Signs that an edit did more than was asked: a cut that breaks out, runs into another, or is covered over.

use std::collections::HashMap;

use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::{self, NEAR, Relation};
use super::prism::{Prisms, overlap};
use super::refuse;
use super::survey::Survey;
use crate::geometry::{self, Inspection, Measures};
use crate::language::features::site::{self, parallel};
use crate::{Error, Part, Result};

/// `addresses` says where each of the draft's items is in `part`. With `resizes` the volume or the area must change.
pub fn verify(draft: &Draft, part: &Part, addresses: &[Option<[usize; 3]>], resizes: bool) -> Result<()> {
    let (before, after) = (draft.survey, Survey::of(part)?);
    let items: HashMap<_, _> = addresses.iter().enumerate().filter_map(|(item, at)| Some(((*at)?, item))).collect();
    let loops = || (0..after.prisms.all.len()).filter(|index| !after.prisms.all[*index].is_detour());
    let item = |index: usize| &draft.items[items[&after.prisms.all[index].address]];
    let old_feature = |index: usize| &before.features[before.owners[item(index).source]];
    let is_changed = |index: usize| {
        let (old, new) = (&before.prisms.all[item(index).source], &after.prisms.all[index]);
        (old.span, old.plane) != (new.span, new.plane)
            || before.prisms.as_drawn(item(index).source) != after.prisms.as_drawn(index)
    };
    let changed: Vec<_> = (0..after.prisms.all.len()).map(is_changed).collect();
    for first in loops() {
        let others = after.prisms.touching(after.prisms.all[first].bounds());
        for second in others.into_iter().filter(|at| *at < first && !after.prisms.all[*at].is_detour()) {
            if !changed[first] && !changed[second] {
                continue;
            }
            let (now, sources) = (relation(&after.prisms, first, second), [item(first).source, item(second).source]);
            let pair = [old_feature(first), old_feature(second)];
            let is_copy = std::ptr::eq(pair[0], pair[1]) && (sources[0] == sources[1] || now != Relation::Touching);
            let then = if is_copy { Relation::Apart } else { relation(&before.prisms, sources[0], sources[1]) };
            let is_new_recess = (item(first).reopened || item(second).reopened) && is_copy && now != Relation::Touching;
            let fits = || fits(&after, [first, second], pair, now);
            if now != Relation::Apart && now != then && !is_new_recess && !fits() {
                return refuse(clash(pair));
            }
        }
    }
    for index in loops().filter(|index| !item(*index).reopened) {
        same_openings(old_feature(index), &after.features[after.owners[index]])?;
    }
    let is_reopened =
        draft.items.iter().any(|item| item.removed || item.reopened) || draft.items.len() > before.prisms.all.len();
    same_topology(&geometry::inspect(before.prisms.part)?, part, is_reopened, resizes)
}

fn relation(prisms: &Prisms, first: usize, second: usize) -> Relation {
    let (one, other) = (&prisms.all[first], &prisms.all[second]);
    let normal = one.plane.normal;
    if !parallel(normal, other.plane.normal) || overlap(one.extent(normal), other.extent(normal)) < -NEAR {
        return Relation::Apart;
    }
    if one.plane == other.plane {
        return loops::relation(prisms.as_drawn(first), prisms.as_drawn(second));
    }
    loops::relation(&one.seen_from(prisms.as_drawn(first), other), prisms.as_drawn(second))
}

/// Whether a relation that two features did not have before is harmless.
fn fits(after: &Survey, indices: [usize; 2], pair: [&Feature; 2], now: Relation) -> bool {
    let [inner, outer] = if now == Relation::Around { [pair[1], pair[0]] } else { pair };
    if inner.solid && outer.solid {
        let [one, other] = indices.map(|index| &after.prisms.all[index]);
        let (first, second) = (one.seen_from(&one.ring, other), &other.ring);
        let is_on_base = |base: &Feature, outer, inner| base.kind == Kind::Base && site::encloses(outer, inner);
        return inner.is_coaxial(outer) && !std::ptr::eq(inner, outer)
            || is_on_base(pair[0], &first, second)
            || is_on_base(pair[1], second, &first);
    }
    let is_edge_cut = |cut: &Feature, solid: &Feature| cut.is_open_sided() && solid.kind == Kind::Base;
    if now == Relation::Touching {
        return is_edge_cut(inner, outer) || is_edge_cut(outer, inner);
    }
    let is_recess = !outer.is_through() && outer.kind != Kind::Counterbore && outer.kind != Kind::Hole;
    !inner.solid && (outer.solid || inner.is_through() && is_recess)
}

fn clash(mut pair: [&Feature; 2]) -> String {
    pair.sort_by_key(|feature| (feature.kind == Kind::Base, feature.solid));
    match pair.map(Feature::noun) {
        [noun, _] if pair[1].kind == Kind::Base && pair[0].solid => format!("a {noun} would overhang the part"),
        [noun, _] if pair[1].kind == Kind::Base => format!("a {noun} would break out through the edge of the part"),
        [first, second] if first == second => format!("one {first} would run into another"),
        [first, second] => format!("a {first} would run into the edge of a {second}"),
    }
}

fn same_openings(old: &Feature, new: &Feature) -> Result<()> {
    let ends = |feature: &Feature| feature.open[2].iter().filter(|open| **open).count();
    let fault = match () {
        _ if old.solid || old.kind == Kind::Other || old.open == [[false; 2]; 3] => return Ok(()),
        _ if new.kind == Kind::Other => "would lie outside the material",
        _ if ends(new) > ends(old) => "would break through",
        _ if ends(new) < ends(old) => "would be closed off at one end",
        _ if new.is_open_sided() && !old.is_open_sided() => "would break out at its side",
        _ if old.is_open_sided() && !new.is_open_sided() => "would no longer reach the edge",
        _ => return Ok(()),
    };
    refuse(format!("a {} {fault}", old.noun()))
}

fn same_topology(before: &Inspection, part: &Part, is_reopened: bool, resizes: bool) -> Result<()> {
    let after = geometry::inspect(part).map_err(|error| match error {
        Error::InvalidPart(why) => Error::Refused(format!("the result would be no valid solid ({why})")),
        other => other,
    })?;
    let is_same = |size: fn(&Measures) -> f64| (size(&after.measures) / size(&before.measures) - 1.0).abs() < 1e-12;
    match () {
        _ if resizes && is_same(|solid| solid.volume) && is_same(|solid| solid.area) => {
            refuse("other steps hide that size, so the solid would stay as it is")
        }
        _ if after.bodies > before.bodies => refuse("the part would fall into separate pieces"),
        _ if after.idle_steps.len() > before.idle_steps.len() => {
            refuse("a feature would be swallowed or miss the part")
        }
        _ if after.through_holes != before.through_holes && !is_reopened => {
            refuse("a feature would run into an edge or another feature")
        }
        _ => Ok(()),
    }
}
