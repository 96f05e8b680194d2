//! What the command prints. Unlike `println!`, nothing here panics when the reader has gone.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use billet::geometry::Measures;
use billet::targets::figure;
use billet::{Error, Result};
use glam::DVec3;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Console {
    pub json: bool,
}

impl Console {
    /// One result, as the JSON line or as the lines for people.
    pub fn result(self, record: &Value, lines: &[String]) -> Result<()> {
        print(if self.json { format!("{record}\n") } else { lines.join("\n") + "\n" })
    }

    /// An error, which in JSON also takes the line of the part that it cost.
    pub fn failure(self, file: Option<&Path>, error: &Error) -> Result<()> {
        warn("error", describe(file, error));
        let mut record = json!({"error": error.to_string()});
        if let Some(file) = file {
            record["file"] = file.to_string_lossy().into();
        }
        if self.json { self.result(&record, &[]) } else { Ok(()) }
    }
}

/// The error, with the file's name before it unless it has that already.
pub fn describe(file: Option<&Path>, error: &Error) -> String {
    match file.filter(|_| !matches!(error, Error::Io { .. })) {
        Some(file) => format!("{}: {error}", file.display()),
        None => error.to_string(),
    }
}

/// A closed pipe, as after `| head`, is no failure.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Err(source) if source.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Io { path: "standard output".into(), source })
        }
        _ => Ok(()),
    }
}

pub fn warn(heading: &str, message: impl Display) {
    _ = writeln!(io::stderr(), "{heading}: {message}");
}

/// Three lengths for a sentence, without the noise of a coordinate that should be zero.
pub fn lengths(vector: DVec3, separator: &str) -> String {
    vector.to_array().map(|length| figure((length * 1e6).round() / 1e6 + 0.0)).join(separator)
}

/// The figures that every command gives for a part: its JSON record, and its first line.
pub fn summary(file: &Path, measures: &Measures, density: Option<f64>) -> (Value, String) {
    let size = measures.bounds[1] - measures.bounds[0];
    let mut record = json!({
        "file": file.to_string_lossy(),
        "area_mm2": measures.area,
        "volume_mm3": measures.volume,
        "size_mm": size,
    });
    let (area, volume) = (figure(measures.area), figure(measures.volume));
    let mut line = format!("{}: {} mm, area {area} mm², volume {volume} mm³", file.display(), lengths(size, " × "));
    if let Some(mass) = density.map(|density| density * measures.volume) {
        record["mass_g"] = mass.into();
        line += &format!(", mass {} g", figure(mass));
    }
    (record, line)
}
