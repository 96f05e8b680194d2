//! The files of each data set.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use billet::formats::{deepcad, skexgen, vector};
use billet::geometry;
use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Fingerprint, Record, Source, Split};

/// The rows of a gzipped JSON Lines file.
pub fn json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let read = || -> Result<_> {
        let lines = BufReader::new(MultiGzDecoder::new(File::open(path)?)).lines().enumerate();
        lines
            .map(|(index, line)| serde_json::from_str(&line?).with_context(|| format!("in line {}", index + 1)))
            .collect()
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

#[derive(Deserialize)]
struct Line {
    id: Value,
    split: Split,
    cad: Option<Value>,
    vec: Option<Vec<vector::Row>>,
    command_sequence: Option<String>,
    description: Option<String>,
}

impl Line {
    /// DeepCAD's eight digits, without the folder. CADFusion numbers its rows in another way.
    fn id(&self) -> String {
        match &self.id {
            Value::String(id) => id.rsplit('/').next().unwrap_or(id).to_owned(),
            number => format!("cadfusion-{number}"),
        }
    }

    /// `None` if the row is no valid solid.
    fn record(self) -> Option<Record> {
        let (source, part) = match (&self.cad, &self.vec, &self.command_sequence) {
            (Some(document), ..) => (Source::DeepCad, deepcad::from_value(document).ok()?),
            (_, Some(rows), _) => (Source::Vectors, vector::decode(rows).ok()?),
            (.., text) => (Source::CadFusion, text.as_ref()?.parse::<skexgen::Model>().ok()?.to_part().ok()?),
        };
        let measures = geometry::measure(&part).ok()?;
        let (id, fingerprint) = (self.id(), Fingerprint::new(source, &part, &measures));
        let Self { split, vec: rows, command_sequence: sequence, description: caption, .. } = self;
        Some(Record { id, source, split, part, measures, fingerprint, rows, sequence, caption })
    }
}

/// The valid records in a folder, and the ids of all its held-out rows, valid or not.
pub fn read(folder: &Path) -> Result<(Vec<Record>, HashSet<String>)> {
    let mut lines: Vec<Line> = Vec::new();
    for name in ["deepcad", "deepcad-vectors", "cadfusion"] {
        let path = folder.join(format!("{name}.jsonl.gz"));
        if path.exists() {
            lines.extend(json_lines(&path)?);
        }
    }
    let listed = split_file(&folder.join("train_val_test_split.json"))?;
    let held_out = lines.iter().chain(&listed).filter(|line| line.split != Split::Train).map(Line::id).collect();
    let mut records: Vec<_> = lines.into_par_iter().filter_map(Line::record).collect();
    // Each document is dropped as soon as it is read, since all of DeepCAD's would not fit in memory.
    records.par_extend(listed.into_par_iter().filter_map(|line| {
        let bytes = fs::read(folder.join("cad_json").join(format!("{}.json", line.id.as_str()?))).ok()?;
        Line { cad: serde_json::from_slice(&bytes).ok(), ..line }.record()
    }));
    Ok((records, held_out))
}

fn split_file(path: &Path) -> Result<Vec<Line>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let read = || -> Result<BTreeMap<Split, Vec<Value>>> { Ok(serde_json::from_slice(&fs::read(path)?)?) };
    let splits = read().with_context(|| format!("cannot read {}", path.display()))?;
    let line = |split, id| Line { id, split, cad: None, vec: None, command_sequence: None, description: None };
    Ok(splits.into_iter().flat_map(|(split, ids)| ids.into_iter().map(move |id| line(split, id))).collect())
}
