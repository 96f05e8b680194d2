//! Times each job through the Rust API with the engine loaded, and through the command as a whole process.
//!
//! `./run info` places ONNX Runtime; then `cargo bench` prints a table.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use billet::engine::{Engine, EngineOptions};
use billet::formats::{self, Format};
use billet::part::{Face, Loop, Operation, Plane, Step};
use billet::{Control, Part, Request, Targets, geometry};
use glam::{DVec2, dvec2};

/// A job is repeated for this long, within these numbers of runs.
const SECONDS: f64 = 1.0;
const RUNS: [usize; 2] = [3, 40];

const TEXTS: [&str; 4] = [
    "base 140 x 90 x 12 with a 40 x 25 window",
    "flange, OD 110, 9 thick, 35 bore, eight 7 mm holes on an 88 circle",
    "open box 70 by 45 by 30 with 2.5 walls",
    "a bracket with some holes",
];
const EDITS: [&str; 3] = ["make it 9 thick", "open the holes to 4.5", "round the corners to R3"];

fn time(name: &str, mut job: impl FnMut(usize)) {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < RUNS[0] || times.len() < RUNS[1] && start.elapsed().as_secs_f64() < SECONDS {
        let begun = Instant::now();
        job(times.len());
        times.push(1e3 * begun.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    println!("| {name} | {:.2} | {:.2} | {} |", times[times.len() / 2], times[times.len() * 95 / 100], times.len());
}

/// A plate with a grid of holes, in `steps` cuts.
fn perforated(holes: usize, steps: usize) -> Part {
    let columns = (holes as f64).sqrt().ceil() as usize;
    let side = 10.0 * columns as f64 + 10.0;
    let hole = |index: usize| {
        let centre = 10.0 * dvec2((index % columns) as f64 + 1.0, (index / columns) as f64 + 1.0);
        Face::from(Loop::Circle { centre, radius: 2.0 })
    };
    let step = |operation, faces| Step::new(operation, Plane::XY, [0.0, 5.0], faces);
    let plate = step(Operation::Add, vec![Loop::rectangle(DVec2::splat(side / 2.0), DVec2::splat(side)).into()]);
    let cuts = (0..steps).map(|first| step(Operation::Cut, (first..holes).step_by(steps).map(hole).collect()));
    Part::new(std::iter::once(plate).chain(cuts).collect())
}

fn targets(run: usize) -> Targets {
    let volume = 3000.0 * (1 + run % 7) as f64;
    Targets { area_mm2: Some((9 + run % 11) as f64 * volume.powf(2.0 / 3.0)), volume_mm3: Some(volume) }
}

fn command(folder: &Path, arguments: &[&str]) {
    let output = Command::new(env!("CARGO_BIN_EXE_billet")).current_dir(folder).args(arguments).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 3)), "{}", String::from_utf8_lossy(&output.stderr));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::new(EngineOptions::default())?;
    // A refusal takes its time too, and counts.
    let run = |request: Request| drop(black_box(engine.run(&request, Control::default())));
    let small = perforated(4, 1);
    for first in [Request::generate(targets(0)), Request::edit(small.clone(), EDITS[0])] {
        engine.run(&first, Control::default())?;
    }
    println!("| Job | Median, ms | 95th percentile, ms | Runs |\n|---|---|---|---|");
    for count in [1, 8, 64] {
        time(&format!("Generate {count}"), |n| run(Request { count, seed: n as u64, ..Request::generate(targets(n)) }));
        time(&format!("Text {count}"), |n| run(Request { count, ..Request::text(TEXTS[n % TEXTS.len()]) }));
    }
    for (size, part) in [("4 holes", &small), ("2,000 holes in 200 steps", &perforated(2000, 200))] {
        time(&format!("Edit, {size}"), |n| run(Request::edit(part.clone(), EDITS[n % EDITS.len()])));
        time(&format!("Measure, {size}"), |_| drop(black_box(geometry::inspect(part).unwrap())));
        time(&format!("Mesh, {size}"), |_| drop(black_box(geometry::mesh(part).unwrap())));
    }
    let folder = tempfile::tempdir()?;
    formats::save(&small, &folder.path().join("part.json"), Format::from_path(Path::new("part.json"))?)?;
    let commands: [&[&str]; 4] = [
        &["generate", "--area", "70cm2", "--volume", "15cm3", "-o", "out.stl"],
        &["text", TEXTS[0], "-o", "out.stl"],
        &["edit", "part.json", EDITS[0], "-o", "out.stl"],
        &["convert", "part.json", "-o", "out.stl"],
    ];
    for arguments in commands {
        time(&format!("`billet {}`, whole process", arguments[0]), |_| command(folder.path(), arguments));
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("\nPeak memory of all the jobs in this process: {}", peak.trim());
    }
    Ok(())
}
