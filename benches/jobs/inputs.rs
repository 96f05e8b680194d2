//! What is timed. Every interface reads it from the same files.

use std::fs;
use std::path::Path;

use billet::Part;
use billet::formats;
use billet::part::{Face, Loop, Operation, Plane, Step};
use glam::{DVec2, dvec2};

const TEXTS: [&str; 7] = [
    "base 140 x 90 x 12 with a 40 x 25 window",
    "flange, OD 110, 9 thick, 35 bore, eight 7 mm holes on an 88 circle",
    "open box 70 by 45 by 30 with 2.5 walls",
    "a bracket with some holes",
    "shaft: 14 dia for 22, then 20 dia for 64, then 16 dia for 18, with a 5 cross hole 9 from the end",
    "angle 60 x 45 x 4, 35 long, an M6 hole in each leg 14 from its tip",
    "link, round ends, 96 centres, 24 wide, 5 thick, 10 holes at the ends and a 30 x 8 slot between them",
];
const SHAPES: [&str; 3] = [
    "The shape is a flat disc with a smaller cylinder standing on it.",
    "The shape is a U-shaped prism with a round hole through each arm.",
    "The shape is a hexagonal plate with a square hole in its centre.",
];
const EDITS: [&str; 3] = ["make it 9 thick", "open the holes to 4.5", "round the corners to R3"];

/// Writes a file of requests, one a line, for each kind of job, and the parts.
pub fn write(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let targets = (0..77).map(|run| {
        let volume = 3000.0 * f64::from(1 + run % 7);
        format!("{} {volume}", f64::from(9 + run % 11) * volume.powf(2.0 / 3.0))
    });
    fs::create_dir_all(folder)?;
    fs::write(folder.join("targets"), targets.collect::<Vec<_>>().join("\n"))?;
    for (name, lines) in [("sizes", &TEXTS[..]), ("shapes", &SHAPES), ("changes", &EDITS)] {
        fs::write(folder.join(name), lines.join("\n"))?;
    }
    for (name, part) in [("small", perforated(4, 1)), ("medium", perforated(200, 20)), ("large", perforated(2000, 200))]
    {
        let path = folder.join(name).with_extension("json");
        formats::save(&part, &path, formats::Format::from_path(&path)?)?;
    }
    Ok(())
}

fn circle(centre: DVec2, radius: f64) -> Face {
    Loop::Circle { centre, radius }.into()
}

/// A plate with a grid of holes, in `steps` cuts.
pub fn perforated(holes: usize, steps: usize) -> Part {
    let columns = (holes as f64).sqrt().ceil() as usize;
    let side = 10.0 * columns as f64 + 10.0;
    let hole = |index: usize| circle(10.0 * dvec2((index % columns) as f64 + 1.0, (index / columns) as f64 + 1.0), 2.0);
    let step = |operation, faces| Step::new(operation, Plane::XY, [0.0, 5.0], faces);
    let plate = step(Operation::Add, vec![Loop::rectangle(DVec2::splat(side / 2.0), DVec2::splat(side)).into()]);
    let cuts = (0..steps).map(|first| step(Operation::Cut, (first..holes).step_by(steps).map(hole).collect()));
    Part::new(std::iter::once(plate).chain(cuts).collect())
}

/// The same plate with a hole into its side, so that it has two axes.
pub fn cross_drilled(holes: usize) -> Part {
    let mut part = perforated(holes, 1);
    part.steps.push(Step::new(Operation::Cut, Plane::YZ, [0.0, 30.0], vec![circle(dvec2(5.0, 2.5), 1.0)]));
    part
}

/// A shaft whose sections all differ.
pub fn shaft(sections: usize) -> Part {
    let section = |index: usize| {
        let (start, radius) = (5.0 * index as f64, 10.0 + 10.0 * (0.618 * index as f64).fract());
        Step::new(Operation::Add, Plane::XY, [start, start + 5.0], vec![circle(DVec2::ZERO, radius)])
    };
    Part::new((0..sections).map(section).collect())
}
