//! A run's figures over time, as a table and a picture.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Figures;

const TABLE_FILE: &str = "curves.csv";
const PICTURE_FILE: &str = "curves.svg";
const PANEL_WIDTH: usize = 320;
const PANEL_HEIGHT: usize = 200;
const PANELS_ACROSS: usize = 3;

struct Point {
    step: u64,
    seconds: f64,
    name: String,
    value: f64,
}

impl Point {
    fn parse(line: &str) -> Option<Self> {
        let [step, seconds, value, name] = line.splitn(4, ',').collect::<Vec<_>>().try_into().ok()?;
        Some(Self {
            step: step.parse().ok()?,
            seconds: seconds.parse().ok()?,
            name: name.into(),
            value: value.parse().ok()?,
        })
    }
}

pub struct Curves {
    folder: PathBuf,
    points: Vec<Point>,
}

impl Curves {
    /// Keeps what an earlier run in `folder` recorded up to `step`.
    pub fn open(folder: &Path, step: u64) -> Result<Self> {
        let table = if step > 0 { fs::read_to_string(folder.join(TABLE_FILE))? } else { String::new() };
        let points = table.lines().filter_map(Point::parse).filter(|point| point.step <= step).collect();
        Ok(Self { folder: folder.into(), points })
    }

    pub fn add(&mut self, step: u64, seconds: f64, figures: Figures) -> Result<()> {
        self.points.extend(figures.into_iter().map(|(name, value)| Point { step, seconds, name, value }));
        let row =
            |point: &Point| format!("{},{:.1},{},{}\n", point.step, point.seconds, point.value as f32, point.name);
        let rows: String = self.points.iter().map(row).collect();
        fs::write(self.folder.join(TABLE_FILE), format!("step,seconds,value,figure\n{rows}"))?;
        Ok(fs::write(self.folder.join(PICTURE_FILE), self.picture(step))?)
    }

    fn picture(&self, last_step: u64) -> String {
        let latest: Vec<&Point> = self.points.iter().filter(|point| point.step == last_step).collect();
        let panels: String = latest.iter().enumerate().map(|(index, last)| self.panel(index, last)).collect();
        let (width, height) = (PANELS_ACROSS * PANEL_WIDTH, latest.len().div_ceil(PANELS_ACROSS) * PANEL_HEIGHT);
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-family='sans-serif' font-size='11'>\n\
             <rect width='100%' height='100%' fill='white'/>\n{panels}</svg>\n"
        )
    }

    fn panel(&self, index: usize, last: &Point) -> String {
        let points = self.points.iter().filter(|point| point.name == last.name && point.value.is_finite());
        let (low, high) =
            points.clone().fold((f64::MAX, f64::MIN), |(low, high), p| (low.min(p.value), high.max(p.value)));
        let place = |point: &Point| {
            let (across, up) = (point.step as f64 / last.step as f64, (point.value - low) / (high - low).max(1e-12));
            format!("{:.1},{:.1} ", 60.0 + 250.0 * across, 170.0 - 140.0 * up)
        };
        let line: String = points.map(place).collect();
        let (left, top) = (index % PANELS_ACROSS * PANEL_WIDTH, index / PANELS_ACROSS * PANEL_HEIGHT);
        let (name, steps) = (last.name.replace('&', "&amp;").replace('<', "&lt;"), last.step);
        format!(
            "<g transform='translate({left},{top})'><text x='60' y='20' font-weight='bold'>{name}</text>\
             <path d='M60,30V170H310' fill='none' stroke='grey'/><polyline points='{line}' fill='none' stroke='steelblue'/>\
             <g text-anchor='end'><text x='56' y='34'>{high:.4}</text><text x='56' y='170'>{low:.4}</text>\
             <text x='310' y='185'>step {steps}</text></g></g>\n"
        )
    }
}
