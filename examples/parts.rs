//! Makes parts in all three ways, and saves them in the working folder: `cargo run --release --example parts`.

use std::path::Path;

use billet::engine::{Engine, EngineOptions};
use billet::formats::{self, Format};
use billet::units::{self, Kind};
use billet::{Control, Outcome, Request, Result, Targets};

fn main() -> Result<()> {
    let engine = Engine::new(EngineOptions::default())?;

    let targets = Targets {
        area_mm2: Some(units::parse("60 cm2", Kind::Area)?),
        volume_mm3: Some(units::parse("12 cm3", Kind::Volume)?),
    };
    let four = Request { count: 4, ..Request::generate(targets) };
    for (index, outcome) in engine.run(&four, Control::default())?.iter().enumerate() {
        save(outcome, &format!("part-{}.stl", index + 1))?;
    }

    let words = "80 x 40 x 6 mm plate with a 10 mm hole in the centre";
    let plate = engine.run(&Request::text(words), Control::default())?.remove(0);
    save(&plate, "plate.json")?;

    let edited = engine.run(&Request::edit(plate.part, "make the hole 12 mm"), Control::default())?;
    save(&edited[0], "edited.json")
}

fn save(Outcome { part, report }: &Outcome, name: &str) -> Result<()> {
    let path = Path::new(name);
    formats::save(part, path, Format::from_path(path)?)?;
    println!("{name}: area {:.1} mm2, volume {:.1} mm3", report.area_mm2, report.volume_mm3);
    for sentence in &report.unmet {
        println!("  not met: {sentence}");
    }
    Ok(())
}
