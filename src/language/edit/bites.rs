//! Where an outline leaves the rectangle or circle that it mostly follows.
//!
//! This sees more than [`super::notches`], but what it finds can only be taken away, not resized or moved.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::loops;
use crate::part::{Edge, Loop, Vertex};

/// The search compares every edge with every other.
const MOST_EDGES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BiteKind {
    Notch,
    Tab,
    /// A corner that is rounded or chamfered.
    Corner,
    /// A whole side that is not straight, or a flat on a disc.
    End,
}

#[derive(Clone, Debug)]
pub struct Bite {
    pub kind: BiteKind,
    /// Its own edges, anticlockwise.
    pub run: Vec<Edge>,
    /// The quarter turns that the plain outline makes while it is away.
    pub turn: usize,
    /// The bite as a loop of its own.
    pub outline: Loop,
    /// The corner that the outline would have without it.
    pub corner: Option<DVec2>,
}

pub struct Bitten {
    /// Anticlockwise.
    edges: Vec<Edge>,
    /// The longest arc of the plain outline, if that is a circle.
    pub rim: Option<Edge>,
    pub bites: Vec<Bite>,
}

/// Which way a level or upright line runs, in quarter turns from +x.
pub fn heading(edge: &Edge) -> Option<usize> {
    let direction = edge.direction_at(0.0);
    let square = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].iter().position(|axis| axis.dot(direction) > 0.999);
    square.filter(|_| !edge.is_arc())
}

impl Bitten {
    /// `None` unless the loop mostly follows a rectangle or a circle.
    pub fn of(ring: &Loop) -> Option<Self> {
        let ring = Some(loops::simplified(ring)).filter(|ring| (2..=MOST_EDGES).contains(&ring.curve_count()))?;
        let edges: Vec<Edge> = if ring.signed_area() < 0.0 { ring.reversed() } else { ring.clone() }.edges().collect();
        let [low, high] = ring.bounds();
        let rim = rim(&edges, high - low);
        let sides = match rim {
            Some(rim) => edges.iter().map(|edge| follows(edge, &rim).then_some(0)).collect(),
            None => rectangle_sides(&edges, high - low)?,
        };
        let plain: Vec<(usize, usize)> =
            sides.iter().enumerate().filter_map(|(at, side)| Some((at, (*side)?))).collect();
        let mut bites = Vec::new();
        for (&(before, side), &(after, next_side)) in plain.iter().zip(plain.iter().cycle().skip(1)) {
            let after = if after > before { after } else { after + edges.len() };
            let run: Vec<Edge> = (before + 1..after).map(|index| edges[index % edges.len()]).collect();
            if !run.is_empty() {
                bites.push(Bite::new(run, side, (next_side + 4 - side) % 4)?);
            }
        }
        Some(Self { edges, rim, bites })
    }

    /// The outline, made plain where these bites were. With `keeps_length`, an end that stands out is made square.
    pub fn without(&self, bites: &[&Bite], keeps_length: bool) -> Option<Loop> {
        if let Some(rim) = self.rim.filter(|_| bites.len() == self.bites.len()) {
            return Some(Loop::Circle { centre: rim.centre(), radius: rim.radius() });
        }
        let mut vertices = Vec::new();
        for edge in &self.edges {
            let Some(bite) = bites.iter().find(|bite| bite.run.contains(edge)) else {
                vertices.push(Vertex { point: edge.start, bulge: edge.bulge });
                continue;
            };
            let (start, end) = (bite.run[0].start, bite.run.last()?.end);
            if edge.start != start {
                continue;
            }
            let bulge = self.rim.map_or(0.0, |rim| loops::bulge_about(rim.centre(), start, end, 1.0));
            vertices.push(Vertex { point: bite.corner.unwrap_or(start), bulge });
            if keeps_length && bite.turn == 2 {
                let outwards = -(end - start).normalize().perp();
                let beyond = outwards * (bite.outline.reach(outwards) - start.dot(outwards));
                vertices.extend([start, end].map(|point| Vertex { point: point + beyond, bulge: 0.0 }));
            }
        }
        // A tab at a corner leaves the next side starting short of that corner, or past it.
        let resumes = |vertex: &Vertex| {
            bites
                .iter()
                .any(|bite| bite.corner.is_some() && bite.run.last().is_some_and(|last| last.end == vertex.point))
        };
        vertices.retain(|vertex| !resumes(vertex));
        Some(Loop::Path(vertices)).filter(|ring| ring.signed_area() > 0.0).map(|ring| loops::simplified(&ring))
    }
}

impl Bite {
    /// `None` if the run goes too far round to be a bite.
    fn new(run: Vec<Edge>, side: usize, turn: usize) -> Option<Self> {
        let (start, end) = (run.first()?.start, run.last()?.end);
        let corner =
            (turn == 1).then(|| if side.is_multiple_of(2) { start.with_x(end.x) } else { start.with_y(end.y) });
        let closing = std::iter::once(end).chain(corner).map(|point| Vertex { point, bulge: 0.0 });
        let own = run.iter().map(|edge| Vertex { point: edge.start, bulge: edge.bulge });
        let outline = Loop::Path(own.chain(closing).collect());
        let outward = outline.signed_area() > 1e-9;
        let kind = match (turn, &run[..]) {
            (1, [only]) if !only.is_arc() || only.bulge > 0.0 && !outward => BiteKind::Corner,
            (2, [_]) => BiteKind::End,
            (2, [_, _] | [_, _, _]) if outward && !run.iter().any(Edge::is_arc) => BiteKind::End,
            (2.., _) => return None,
            (_, [only]) if !only.is_arc() => BiteKind::End,
            _ if outward => BiteKind::Tab,
            _ => BiteKind::Notch,
        };
        Some(Self { kind, run, turn, outline, corner })
    }
}

fn follows(edge: &Edge, rim: &Edge) -> bool {
    edge.bulge > 0.0 && (edge.middle().distance(rim.centre()) / rim.radius() - 1.0).abs() < 0.1
}

/// The longest arc, if its circle makes over half of the outline.
fn rim(edges: &[Edge], size: DVec2) -> Option<Edge> {
    let longest = edges.iter().filter(|edge| edge.bulge > 0.0).max_by(|a, b| a.length().total_cmp(&b.length()))?;
    let sweep: f64 = edges.iter().filter(|edge| follows(edge, longest)).map(Edge::sweep).sum();
    (sweep > 1.15 * PI && longest.radius() > size.max_element() / 4.0).then_some(*longest)
}

/// For each edge, the side of the rectangle that it is on.
fn rectangle_sides(edges: &[Edge], size: DVec2) -> Option<Vec<Option<usize>>> {
    let mut sides = vec![None; edges.len()];
    let mut found = 0;
    for side in 0..4 {
        let outwards = |edge: &Edge| edge.start.perp_dot(DVec2::from_angle(side as f64 * FRAC_PI_2));
        let along: Vec<usize> = (0..edges.len()).filter(|&index| heading(&edges[index]) == Some(side)).collect();
        let level_with = |index: usize| {
            along.iter().copied().filter(move |&other| {
                (outwards(&edges[other]) - outwards(&edges[index])).abs() < 0.008 * size.max_element()
            })
        };
        let cover = |index: usize| level_with(index).map(|other| edges[other].length()).sum::<f64>() / size[side % 2];
        let outermost = along.iter().copied().max_by(|&a, &b| outwards(&edges[a]).total_cmp(&outwards(&edges[b])));
        let longest = along.iter().copied().max_by(|&a, &b| cover(a).total_cmp(&cover(b)));
        if let Some(chosen) =
            outermost.filter(|&index| cover(index) >= 0.5).or(longest.filter(|&index| cover(index) >= 0.2))
        {
            level_with(chosen).for_each(|index| sides[index] = Some(side));
            found += 1;
        }
    }
    (found >= 2).then_some(sides)
}
