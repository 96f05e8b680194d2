//! `evaluate geometry`: Billet's measures and meshes, held against another CAD kernel's figures for real parts.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use billet::formats::{self, Format};
use billet::geometry::{self, Measures, Mesh};
use billet::part::{Edge, Step};
use billet::{Part, Result as Outcome};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use crate::data::json_lines;

const SHARE: f64 = 1e-3;
const DEVIATION_MM: f64 = 0.02;

/// Holds Billet's measures and meshes against another CAD kernel's figures.
#[derive(clap::Parser)]
#[command(name = "billet-train evaluate geometry")]
pub struct Evaluation {
    /// Gzipped JSON Lines with `cad` (DeepCAD JSON), `area_mm2` and `volume_mm3`
    file: PathBuf,
    /// Where each row's part file and STL are written, named by its line
    #[arg(long, value_name = "DIR", default_value = "runs/geometry")]
    run: PathBuf,
    /// Factors by which each part is scaled and meshed
    #[arg(long, value_delimiter = ',', default_value = "1,0.001,30")]
    scales: Vec<f64>,
}

#[derive(Deserialize)]
struct Row {
    cad: Value,
    area_mm2: Option<f64>,
    volume_mm3: Option<f64>,
}

impl Evaluation {
    pub fn run(&self) -> Result<()> {
        fs::create_dir_all(&self.run).with_context(|| format!("cannot make {}", self.run.display()))?;
        let mut cases = Vec::new();
        for (row, line) in json_lines::<Row>(&self.file)?.into_iter().zip(1..) {
            if let (Some(area), Some(volume)) = (row.area_mm2, row.volume_mm3) {
                let path = self.run.join(format!("{line}.json"));
                fs::write(&path, row.cad.to_string())?;
                cases.push((path, [area, volume]));
            }
        }
        ensure!(!cases.is_empty(), "{} has no row with an area and a volume", self.file.display());

        let load = |path: &Path| formats::load(path).and_then(|part| Ok((geometry::measure(&part)?, part)));
        let start = Instant::now();
        let loaded: Vec<Outcome<_>> = cases.iter().map(|(path, _)| load(path)).collect();
        let each = start.elapsed() / cases.len() as u32;

        let (mut errors, mut parts) = (Vec::new(), Vec::new());
        for ((path, expected), outcome) in cases.iter().zip(loaded) {
            match outcome {
                Ok((measures, part)) => {
                    let error = error(&measures, *expected);
                    if error > SHARE {
                        log::warn!("{}: off by {:.2}%", path.display(), 100.0 * error);
                    }
                    errors.push(error);
                    parts.push((path, part));
                }
                Err(cause) => log::warn!("{}: {cause}", path.display()),
            }
        }
        for share in [SHARE, 1e-5] {
            let within = errors.iter().filter(|error| **error <= share).count();
            println!("area and volume within {}%: {}", 100.0 * share, fraction(within, cases.len()));
        }
        println!("read and measured on one thread: {each:.1?} a part");
        for &scale in &self.scales {
            let sound = parts.par_iter().filter(|(path, part)| {
                let mut part = part.clone();
                part.scale(scale);
                let stl = path.with_extension(format!("x{scale}.stl"));
                check_stl(&part, &stl).inspect_err(|fault| log::warn!("{}: {fault}", stl.display())).is_ok()
            });
            println!("STL watertight and accurate at {scale} times the size: {}", fraction(sound.count(), parts.len()));
        }
        Ok(())
    }
}

fn fraction(count: usize, all: usize) -> String {
    format!("{count} of {all} ({:.2}%)", 100.0 * count as f64 / all as f64)
}

fn error(found: &Measures, [area, volume]: [f64; 2]) -> f64 {
    (found.area / area - 1.0).abs().max((found.volume / volume - 1.0).abs())
}

/// Writes a part's STL, and judges what a reader would get from it.
fn check_stl(part: &Part, path: &Path) -> Result<()> {
    let bytes = formats::write(part, Format::Stl)?;
    fs::write(path, &bytes)?;
    let mesh = read_stl(&bytes)?;
    let mut edges: Vec<_> = mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    edges.sort_unstable();
    let is_paired = |&(a, b): &(u32, u32)| a != b && edges.binary_search(&(b, a)).is_ok();
    ensure!(edges.is_sorted_by(|a, b| a < b) && edges.iter().all(is_paired), "not watertight");

    let exact = geometry::measure(part)?;
    let error = error(&mesh.measures(), [exact.area, exact.volume]);
    ensure!(error <= SHARE, "off by {:.2}% in area or volume", 100.0 * error);
    // Chords lie farthest from their arcs at their middles. Neighbouring triangles mostly lie on the same step.
    let mut last = 0;
    for (a, b) in edges.into_iter().filter(|(a, b)| a < b) {
        let middle = mesh.vertices[a as usize].midpoint(mesh.vertices[b as usize]);
        match (last..part.steps.len()).chain(0..last).find(|step| is_near(&part.steps[*step], middle)) {
            Some(step) => last = step,
            None => bail!("{middle} is over {DEVIATION_MM} mm from every face"),
        }
    }
    Ok(())
}

/// Joins corners that agree to eight decimals, as common readers do.
fn read_stl(bytes: &[u8]) -> Result<Mesh> {
    let numbers: Vec<f64> = if bytes.starts_with(b"solid") {
        let corners = str::from_utf8(bytes)?.lines().filter_map(|line| line.strip_prefix("vertex"));
        corners.flat_map(str::split_whitespace).map(str::parse).collect::<Result<_, _>>()?
    } else {
        let corners = bytes[84..].chunks(50).flat_map(|facet| facet[12..48].as_chunks().0);
        corners.map(|number| f32::from_le_bytes(*number).into()).collect()
    };
    let (mut vertices, mut places) = (Vec::new(), HashMap::new());
    let join = |corner: &[f64; 3]| {
        *places.entry(corner.map(|value| (value * 1e8).round() as i64)).or_insert_with(|| {
            vertices.push(DVec3::from(*corner));
            vertices.len() as u32 - 1
        })
    };
    let corners: Vec<_> = numbers.as_chunks().0.iter().map(join).collect();
    Ok(Mesh { vertices, triangles: corners.as_chunks().0.to_vec() })
}

/// Whether a point is within the allowed deviation of an end or a wall of a step.
fn is_near(step: &Step, point: DVec3) -> bool {
    let local = step.plane.to_local(point);
    let (flat, beyond) = (local.truncate(), (step.span[0] - local.z).max(local.z - step.span[1]));
    let on_wall = |edge: Edge| distance(&edge, flat).hypot(beyond.max(0.0)) <= DEVIATION_MM;
    beyond <= DEVIATION_MM
        && (step.loops().any(|ring| ring.edges().any(on_wall))
            || beyond >= -DEVIATION_MM && step.faces.iter().any(|face| face.contains(flat)))
}

fn distance(edge: &Edge, point: DVec2) -> f64 {
    let chord = edge.end - edge.start;
    if !edge.is_arc() {
        return point
            .distance(edge.start + chord * ((point - edge.start).dot(chord) / chord.dot(chord)).clamp(0.0, 1.0));
    }
    let nearest = edge.centre() + edge.radius() * (point - edge.centre()).normalize_or_zero();
    if edge.bulges_towards(nearest) {
        return point.distance(nearest);
    }
    point.distance(edge.start).min(point.distance(edge.end))
}
