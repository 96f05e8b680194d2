//! Takes the notches, keyways and flats out of a loop, and puts them back.

use std::f64::consts::PI;

use glam::DVec2;

use super::loops::{self, NEAR, near, same_circle};
use super::refuse;
use crate::Result;
use crate::part::{Edge, Loop, Vertex};

const MOST_EDGES: usize = 8;
/// Notches that take more than this share of an outline make it a section, such as a U or an L.
const MOST_AREA: f64 = 0.36;

/// A detour of a loop. Its own loop is closed by its last edge, or if it is at a corner by way of that corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Detour {
    pub ring: Loop,
    pub at_corner: bool,
    /// Whether it leaves the plain loop outwards.
    pub outward: bool,
}

/// The plain loop and its detours, if it has any. Straight edges are searched only in an `outline`.
pub fn take_out(ring: &Loop, outline: bool) -> Option<(Loop, Vec<Detour>)> {
    let Loop::Path(_) = ring else { return None };
    let edges: Vec<_> = ring.edges().collect();
    off_circle(&edges).or_else(|| if outline { off_lines(ring, &edges) } else { None })
}

fn closed(edges: &[Edge]) -> Vec<Vertex> {
    let last = edges.last().map(|edge| Vertex { point: edge.end, bulge: 0.0 });
    edges.iter().map(|edge| Vertex { point: edge.start, bulge: edge.bulge }).chain(last).collect()
}

fn off_circle(edges: &[Edge]) -> Option<(Loop, Vec<Detour>)> {
    let arcs = edges.iter().enumerate().filter(|(_, edge)| edge.is_arc());
    let (first, main) = arcs.max_by(|a, b| a.1.length().total_cmp(&b.1.length()))?;
    let (centre, radius) = (main.centre(), main.radius());
    if edges.iter().filter(|edge| same_circle(edge, main)).map(|arc| arc.sweep().abs()).sum::<f64>() < 1.02 * PI {
        return None;
    }
    let edges = [&edges[first..], &edges[..first]].concat();
    let mut detours = Vec::new();
    for run in edges.split(|edge| same_circle(edge, main)).filter(|run| !run.is_empty()) {
        let is_tangent = run[0].direction_at(0.0).dot(run[0].start - centre).abs() < 1e-3 * radius;
        let strays = |edge: &Edge| edge.end.distance(centre) > 2.0 * radius || edge.sweep().abs() > 1.5 * PI;
        if is_tangent || run.len() > MOST_EDGES || run.iter().any(strays) {
            return None;
        }
        let outward = run[run.len() / 2].middle().distance(centre) > radius;
        detours.push(Detour { ring: Loop::Path(closed(run)), at_corner: false, outward });
    }
    Some((Loop::Circle { centre, radius }, detours))
}

fn off_lines(ring: &Loop, edges: &[Edge]) -> Option<(Loop, Vec<Detour>)> {
    let (count, winding) = (edges.len(), ring.signed_area().signum());
    let mut dropped = vec![false; count];
    let mut detours = Vec::new();
    for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| !edge.is_arc()) {
        let along = edge.direction_at(0.0);
        let depth = |point: DVec2| along.perp_dot(point - edge.end) * winding;
        let at = |ahead: usize| (index + ahead) % count;
        let ahead = 1..(MOST_EDGES + 2).min(count.saturating_sub(2));
        let Some(next) = ahead.into_iter().find(|ahead| depth(edges[at(*ahead)].middle()) < NEAR) else { continue };
        let resumed = edges[at(next)];
        let resumes = !resumed.is_arc() && near(depth(resumed.start), 0.0) && near(depth(resumed.end), 0.0);
        let is_onward = (resumed.start - edge.end).dot(along) > NEAR && resumed.direction_at(0.0).dot(along) > 0.0;
        if next > 1 && resumes && is_onward && !(1..=next).any(|ahead| dropped[at(ahead)]) {
            let run: Vec<_> = (1..next).map(|ahead| edges[at(ahead)]).collect();
            detours.push(Detour { ring: Loop::Path(closed(&run)), at_corner: false, outward: false });
            (1..=next).for_each(|ahead| dropped[at(ahead)] = true);
        }
    }
    let kept = edges.iter().zip(dropped).filter(|(_, dropped)| !dropped);
    let mut plain: Vec<_> = kept.map(|(edge, _)| Vertex { point: edge.start, bulge: edge.bulge }).collect();
    while let Some(detour) = off_corner(&mut plain, ring, winding) {
        detours.push(detour);
    }
    let plain = Loop::Path(plain);
    let whole = plain.signed_area().abs();
    (!detours.is_empty() && whole - ring.signed_area().abs() < MOST_AREA * whole).then_some((plain, detours))
}

/// Restores one corner of the bounds that has a square bite out of it.
fn off_corner(path: &mut Vec<Vertex>, ring: &Loop, winding: f64) -> Option<Detour> {
    let count = path.len();
    let (index, corner) = (0..count).filter(|_| count >= 6).find_map(|index| {
        let five: [Vertex; 5] = std::array::from_fn(|ahead| path[(index + ahead) % count]);
        let [a, b, c, d] = std::array::from_fn(|at| (five[at + 1].point - five[at].point).normalize_or_zero());
        let is_stair = a.distance(c) < 1e-6 && b.distance(d) < 1e-6 && a.perp_dot(b) * winding > 1.0 - 1e-9;
        let corner = five[1].point + five[3].point - five[2].point;
        let is_outermost = || near(corner.dot(a), ring.reach(a)) && near(corner.dot(-b), ring.reach(-b));
        (is_stair && five[..4].iter().all(|at| at.bulge == 0.0) && is_outermost()).then_some((index, corner))
    })?;
    path.rotate_left(index);
    let bite: Vec<_> = path.splice(1..4, [Vertex { point: corner, bulge: 0.0 }]).map(|at| at.point).collect();
    Some(Detour { ring: Loop::polygon(bite.into_iter().chain([corner])), at_corner: true, outward: false })
}

/// `detours` holds each loop with whether it is at a corner.
pub fn put_back(plain: &Loop, detours: &[(&Loop, bool)]) -> Result<Loop> {
    let paths = detours.iter().filter_map(|(ring, at_corner)| match ring {
        Loop::Path(path) => Some(path[..path.len() - usize::from(*at_corner)].to_vec()),
        Loop::Circle { .. } => None,
    });
    let woven = match plain {
        _ if detours.is_empty() => Some(plain.clone()),
        Loop::Circle { centre, radius } => onto_circle(*centre, *radius, paths),
        Loop::Path(_) => onto_lines(plain, paths),
    };
    woven.map_or_else(|| refuse("a notch or keyway would run off its edge or into another"), Ok)
}

fn reverse(path: &mut [Vertex]) {
    path.reverse();
    (0..path.len()).for_each(|index| path[index].bulge = path.get(index + 1).map_or(0.0, |next| 0.0 - next.bulge));
}

fn onto_circle(centre: DVec2, radius: f64, paths: impl Iterator<Item = Vec<Vertex>>) -> Option<Loop> {
    let mut seated = Vec::new();
    for mut path in paths {
        let last = path.len() - 1;
        let edges =
            [0, last - 1].map(|at| Edge { start: path[at].point, end: path[at + 1].point, bulge: path[at].bulge });
        for (edge, at) in edges.iter().zip([0, last]) {
            let (old, [first, second]) = (path[at].point, loops::crossings(edge, centre, radius)?);
            let nearer = if first.distance(old) < second.distance(old) { first } else { second };
            if first.distance(second) < NEAR {
                return None;
            }
            path[at].point = if nearer.distance(old) < 1e-9 { old } else { nearer };
        }
        for (edge, at) in edges.iter().zip([0, last - 1]) {
            let (start, end) = (path[at].point, path[at + 1].point);
            if edge.is_arc() {
                path[at].bulge = loops::bulge_about(edge.centre(), start, end, edge.bulge);
            } else if (end - start).dot(edge.end - edge.start) <= 0.0 {
                return None;
            }
        }
        if (path[0].point - centre).perp_dot(path[last].point - centre) < 0.0 {
            reverse(&mut path);
        }
        seated.push(path);
    }
    seated.sort_by(|a, b| (a[0].point - centre).to_angle().total_cmp(&(b[0].point - centre).to_angle()));
    let starts: Vec<_> = seated.iter().map(|path| path[0].point).collect();
    let mut round = 0.0;
    for (path, next) in seated.iter_mut().zip(starts.iter().cycle().skip(1)) {
        let end = path.last_mut()?;
        end.bulge = loops::bulge_about(centre, end.point, *next, 1.0);
        round += 4.0 * end.bulge.atan();
    }
    (round < 2.0 * PI).then(|| Loop::Path(seated.concat()))
}

fn onto_lines(plain: &Loop, paths: impl Iterator<Item = Vec<Vertex>>) -> Option<Loop> {
    let edges: Vec<_> = plain.edges().collect();
    let count = edges.len() as f64;
    // A place on the loop is its edge's index plus its share of that edge.
    let place = |point: DVec2| {
        let is_on = |edge: &Edge| !edge.is_arc() && loops::distance_to_edge(point, edge) < NEAR;
        let (index, edge) = edges.iter().enumerate().find(|(_, edge)| is_on(edge))?;
        let is_clear = point.distance(edge.start).min(point.distance(edge.end)) > NEAR;
        is_clear.then(|| index as f64 + point.distance(edge.start) / edge.length())
    };
    let mut pieces = Vec::new();
    for mut path in paths {
        let mut ends = [place(path[0].point)?, place(path.last()?.point)?];
        if (ends[1] - ends[0]).rem_euclid(count) > count / 2.0 {
            reverse(&mut path);
            ends.reverse();
        }
        pieces.push((ends[0], (ends[1] - ends[0]).rem_euclid(count), path));
    }
    let is_bitten = |at: f64| pieces.iter().any(|(from, length, _)| (at - from).rem_euclid(count) < *length);
    let corners: Vec<_> = (edges.iter().enumerate().filter(|(index, _)| !is_bitten(*index as f64)))
        .map(|(index, edge)| (index as f64, 0.0, vec![Vertex { point: edge.start, bulge: edge.bulge }]))
        .collect();
    pieces.extend(corners);
    pieces.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_clear = pieces.iter().zip(pieces.iter().cycle().skip(1)).all(|(a, b)| (b.0 - a.0).rem_euclid(count) > a.1);
    is_clear.then(|| Loop::Path(pieces.into_iter().flat_map(|piece| piece.2).collect()))
}
