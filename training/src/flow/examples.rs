//! Labelled token sequences, and their file.

use std::path::Path;

use anyhow::{Context, Result};
use billet::flow::pose::{on_world_planes, stock};
use billet::flow::tokens::{self, LENGTH, Tokens};
use billet::formats::vector::{self, Row};
use billet::{Part, Targets, geometry};
use glam::DAffine3;
use tch::{Kind, Tensor};

use crate::data::Record;
use crate::nn::bundle::replace;

const FILE: &str = "examples.safetensors";

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub tokens: Tokens,
    /// Of the solid that the tokens decode to.
    pub area: f64,
    pub volume: f64,
    /// Whether it is a generated part in the pose that exact results are drawn in.
    pub upright: bool,
}

impl Example {
    /// A real part as the paper's data set holds it. `None` if it has too many tokens or quantising spoils it.
    pub fn of_record(record: &Record) -> Option<Self> {
        let encoded = || vector::encode(&record.part, vector::scale_for(record.measures.bounds)).ok();
        let tokens = tokens::from_rows(&record.rows.clone().or_else(encoded)?)?;
        let measures = geometry::measure(&tokens::decode(&tokens).ok()?).ok()?;
        Some(Self { tokens, area: measures.area, volume: measures.volume, upright: false })
    }

    /// A part on the world planes, at DeepCAD's scale. `None` unless its tokens give one body, with no idle step.
    pub fn of_part(part: Part, upright: bool) -> Option<Self> {
        let scale = vector::scale_for(stock(&part));
        Self::of_rows(&rows(part, scale)?, upright)
    }

    /// The same for an upright part made `extent` long, with its first sketch at the origin. At DeepCAD's scale the
    /// size or the depth is nearly always at its greatest, and a sampler that favours likely tokens takes both so.
    pub fn of_resized(part: Part, extent: f64) -> Option<Self> {
        const ORIGIN_COLUMNS: [usize; 3] = [9, 10, 11];
        const DEPTH_COLUMN: usize = 13;
        let [low, high] = stock(&part);
        let base = part.steps.first()?;
        let from_base = DAffine3::from_translation(-base.plane.normal * base.span[0]);
        let mut rows = rows(on_world_planes(&part, from_base)?, extent / (high - low).max_element())?;
        let first = *rows.iter().find(|row| row[0] == vector::EXTRUDE)?;
        for row in rows.iter_mut().filter(|row| row[0] == vector::EXTRUDE) {
            (1..255).contains(&row[DEPTH_COLUMN]).then_some(())?;
            ORIGIN_COLUMNS.iter().for_each(|&column| row[column] += 128 - first[column]);
        }
        Self::of_rows(&rows, false)
    }

    fn of_rows(rows: &[Row], upright: bool) -> Option<Self> {
        let tokens = tokens::from_rows(rows)?;
        let found = geometry::inspect(&tokens::decode(&tokens).ok()?).ok()?;
        let geometry::Measures { area, volume, .. } = found.measures;
        (found.bodies == 1 && found.idle_steps.is_empty()).then_some(Self { tokens, area, volume, upright })
    }

    pub fn targets(&self) -> Targets {
        Targets { area_mm2: Some(self.area), volume_mm3: Some(self.volume) }
    }
}

fn rows(mut part: Part, scale: f64) -> Option<Vec<Row>> {
    part.scale(scale);
    // The format rounds a start and a depth apart, which can open a gap between steps that touch.
    for step in &mut part.steps {
        let [low, high] = step.span.map(|offset| (offset * 128.0).round());
        step.span = [low / 128.0, high.max(low + 1.0) / 128.0];
    }
    vector::encode_with_loops(&part, 1.0, LENGTH).ok()
}

pub fn token_matrix(examples: &[Example]) -> Tensor {
    let tokens: Vec<i16> = examples.iter().flat_map(|example| example.tokens.map(|token| token as i16)).collect();
    Tensor::from_slice(&tokens).view([-1, LENGTH as i64])
}

pub fn save(examples: &[Example], folder: &Path) -> Result<()> {
    let labels: Vec<_> = examples.iter().flat_map(|e| [e.area as f32, e.volume as f32, e.upright.into()]).collect();
    let tensors = [("tokens", token_matrix(examples)), ("labels", Tensor::from_slice(&labels).view([-1, 3]))];
    replace(&folder.join(FILE), |draft| Ok(Tensor::write_safetensors(&tensors, draft)?))
}

pub fn exist(folder: &Path) -> bool {
    folder.join(FILE).exists()
}

pub fn load(folder: &Path) -> Result<Vec<Example>> {
    let path = folder.join(FILE);
    let tensors = Tensor::read_safetensors(&path)
        .with_context(|| format!("cannot read {}: run `prepare flow` first", path.display()))?;
    let flat = |name: &str, kind: Kind| {
        let found = tensors.iter().find(|tensor| tensor.0 == name).context("the examples' file is damaged")?;
        anyhow::Ok(found.1.to_kind(kind).view([-1]))
    };
    let tokens: Vec<i16> = flat("tokens", Kind::Int16)?.try_into()?;
    let labels: Vec<f64> = flat("labels", Kind::Double)?.try_into()?;
    let example = |(tokens, &[area, volume, upright]): (&[i16; LENGTH], &[f64; 3])| Example {
        tokens: tokens.map(|token| token as u16),
        area,
        volume,
        upright: upright > 0.0,
    };
    Ok(tokens.as_chunks().0.iter().zip(labels.as_chunks().0).map(example).collect())
}
