//! Parts that a language model sketched for captions whose own parts we lack. `training/sketches` holds them, and
//! its README gives the notation.

use std::collections::HashMap;
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::fs;
use std::iter::Peekable;
use std::path::Path;
use std::str::SplitWhitespace;

use anyhow::{Context, Result};
use billet::Part;
use billet::part::{Face, Loop, Operation, Plane, Step, Vertex};
use glam::DVec2;

use super::additions::samples;
use super::outlines::{Trim, path, placed, symmetric, trimmed, turned};

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sketches");

/// Sketches in their notation, by the checksum of their captions, which are not ours to publish.
pub struct Sketches(HashMap<u32, String>);

impl Sketches {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut all = HashMap::new();
        for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
            let file = entry?.path();
            if file.extension().is_some_and(|extension| extension == "txt") {
                for (key, sketch) in fs::read_to_string(&file)?.lines().filter_map(|line| line.split_once(' ')) {
                    let key = u32::from_str_radix(key, 16).with_context(|| format!("{}: `{key}`", file.display()))?;
                    all.insert(key, sketch.to_owned());
                }
            }
        }
        Ok(Self(all))
    }

    /// The part sketched for a caption. It has not been checked to be a valid solid.
    pub fn of(&self, caption: &str) -> Option<Part> {
        let mut checksum = flate2::Crc::new();
        checksum.update(caption.as_bytes());
        parse(self.0.get(&checksum.sum())?)
    }
}

pub fn parse(sketch: &str) -> Option<Part> {
    sketch.split('|').map(step).collect::<Option<_>>().map(Part::new)
}

struct Words<'a>(Peekable<SplitWhitespace<'a>>);

impl<'a> Words<'a> {
    fn new(text: &'a str) -> Self {
        Self(text.split_whitespace().peekable())
    }

    /// Takes the next word if it is `prefix` and a number.
    fn after(&mut self, prefix: &str) -> Option<f64> {
        let number = self.0.peek()?.strip_prefix(prefix)?.parse().ok()?;
        self.0.next();
        Some(number)
    }

    fn number(&mut self) -> Option<f64> {
        self.after("")
    }

    fn point(&mut self) -> Option<DVec2> {
        Some(DVec2::new(self.number()?, self.number()?))
    }

    /// Each corner is x, y and the bulge of the edge that leaves it.
    fn corners(&mut self) -> Option<Vec<[f64; 3]>> {
        let mut corners = Vec::new();
        while let Some(x) = self.number() {
            corners.push([x, self.number()?, self.after("a").map_or(0.0, |turn| (turn.to_radians() / 4.0).tan())]);
        }
        Some(corners).filter(|corners| !corners.is_empty())
    }
}

fn step(text: &str) -> Option<Step> {
    let (head, loops) = text.split_once(':')?;
    let mut head = Words::new(head);
    let (sign, axis) = head.0.next()?.split_at_checked(1)?;
    let operation = if sign == "+" { Operation::Add } else { Operation::Cut };
    let plane = [("x", Plane::YZ), ("y", Plane::XZ), ("z", Plane::XY)].into_iter().find(|each| each.0 == axis)?.1;
    let span = head.point()? * plane.normal.element_sum();
    let loops: Vec<_> = loops.split(',').map(|text| copies(&mut Words::new(text))).collect::<Option<_>>()?;
    Some(Step::new(operation, plane, span.to_array(), nested(loops.concat())))
}

/// A loop that lies in the material of a larger one is a hole in it.
fn nested(mut loops: Vec<Loop>) -> Vec<Face> {
    loops.sort_by(|a, b| b.signed_area().abs().total_cmp(&a.signed_area().abs()));
    let mut faces: Vec<Face> = Vec::new();
    for ring in loops {
        let is_around = |face: &&mut Face| {
            2 * samples(&ring).filter(|point| face.contains(*point)).count() > samples(&ring).count()
        };
        match faces.iter_mut().find(is_around) {
            Some(face) => face.holes.push(ring),
            None => faces.push(ring.into()),
        }
    }
    faces
}

fn around(ring: &Loop, count: f64) -> impl Iterator<Item = Loop> {
    (0..count as u32).map(move |index| turned(ring.clone(), TAU * f64::from(index) / count))
}

fn outline(words: &mut Words) -> Option<Loop> {
    Some(match words.0.next()? {
        "rect" => Loop::rectangle(DVec2::ZERO, words.point()?),
        "circ" => Loop::Circle { centre: DVec2::ZERO, radius: words.number()? / 2.0 },
        "slot" => {
            let size = words.point()?;
            let (x, y) = ((size.x - size.y).abs() / 2.0, size.min_element() / 2.0);
            let level = path(&[[-x, -y, 0.0], [x, -y, 1.0], [x, y, 0.0], [-x, y, 1.0]]);
            turned(level, if size.x < size.y { FRAC_PI_2 } else { 0.0 })
        }
        "poly" => {
            let (sides, radius) = (words.number()?, words.number()? / 2.0);
            let corner = |index| DVec2::from_angle(PI * f64::from(2 * index + 1) / sides - FRAC_PI_2) * radius;
            Loop::polygon((0..sides as u32).map(corner))
        }
        "path" => path(&words.corners()?),
        "half" => symmetric(&words.corners()?),
        "star" => {
            let (count, motif) = (words.number()?, path(&words.corners()?));
            let vertices = |copy: Loop| if let Loop::Path(vertices) = copy { vertices } else { Vec::<Vertex>::new() };
            Loop::Path(around(&motif, count).flat_map(vertices).collect())
        }
        _ => return None,
    })
}

/// An outline, and what its suffixes make of it.
fn copies(words: &mut Words) -> Option<Vec<Loop>> {
    let mut ring = outline(words)?;
    for (prefix, trim) in [("r", Trim::Round), ("c", Trim::Chamfer)] {
        if let Some(size) = words.after(prefix) {
            ring = trimmed(&ring, trim, DVec2::splat(size), |_| true);
        }
    }
    let mut all = vec![ring];
    while words.0.peek().is_some() {
        if let Some(count) = words.after("o") {
            all = all.iter().flat_map(|ring| around(ring, count)).collect();
            continue;
        }
        let mirror = |x: f64, y: f64| (DVec2::new(x, y), DVec2::ZERO);
        let placings = match words.0.next()? {
            "@" => vec![(DVec2::ONE, words.point()?)],
            "u" => vec![mirror(1.0, 1.0), mirror(-1.0, 1.0)],
            "v" => vec![mirror(1.0, 1.0), mirror(1.0, -1.0)],
            "uv" => vec![mirror(1.0, 1.0), mirror(-1.0, 1.0), mirror(1.0, -1.0), mirror(-1.0, -1.0)],
            "row" => {
                let (count, pitch) = (words.number()?, words.point()?);
                (0..count as u32).map(|index| (DVec2::ONE, pitch * f64::from(index))).collect()
            }
            _ => return None,
        };
        all = all.iter().flat_map(|ring| placings.iter().map(|&(scale, at)| placed(ring, scale, at))).collect();
    }
    Some(all)
}
