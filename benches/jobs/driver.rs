//! One job through the Rust API. `../driver.cpp` and the FreeCAD add-on's `evaluate/jobs.py` do the same.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use billet::engine::{Engine, EngineOptions};
use billet::formats::{self, Format};
use billet::{Control, Request, Targets, geometry};
use once_cell::sync::OnceCell;

/// Prints the milliseconds of each run. The first makes the engine too.
pub fn drive([job, requests, part, count, runs]: &[String; 5]) -> Result<(), Box<dyn std::error::Error>> {
    let lines = std::fs::read_to_string(requests)?;
    let (path, count, engine) = (Path::new(part), count.parse()?, OnceCell::new());
    let part = formats::load(path)?;
    for (seed, line) in (0..runs.parse()?).zip(lines.lines().cycle()) {
        let start = Instant::now();
        let run = |request: Request| -> billet::Result<()> {
            let engine = engine.get_or_try_init(|| Engine::new(EngineOptions::default()))?;
            engine.run(&Request { count, seed, ..request }, Control::default()).map(drop)
        };
        match (job.as_str(), line.split_once(' ')) {
            ("generate", Some((area, volume))) => {
                run(Request::generate(Targets { area_mm2: Some(area.parse()?), volume_mm3: Some(volume.parse()?) }))?
            }
            ("text", _) => run(Request::text(line))?,
            ("edit", _) => run(Request::edit(part.clone(), line))?,
            ("measure", _) => drop(black_box(geometry::measure(&part)?)),
            ("mesh", _) => drop(black_box(geometry::mesh(&part)?)),
            _ => formats::save(&formats::load(path)?, Path::new("out.json"), Format::from_path(path)?)?,
        }
        println!("{}", 1e3 * start.elapsed().as_secs_f64());
    }
    Ok(())
}
