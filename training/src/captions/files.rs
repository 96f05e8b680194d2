//! CADFusion's and CAD-Editor's own files, for users who have them, and captions that have no part.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use billet::Part;
use billet::formats::skexgen::Model;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::data::{Split, json_lines};

/// A CADFusion record. Those that were never joined with SkexGen's parts have no sequence.
#[derive(Deserialize)]
pub struct Captioned {
    pub description: String,
    pub command_sequence: Option<String>,
}

#[derive(Deserialize)]
pub struct EditPair {
    pub original_sequence: String,
    pub edited_sequence: String,
    pub instruction: String,
}

pub fn part_of(sequence: &str) -> Option<Part> {
    let part = sequence.parse::<Model>().ok()?.to_part().ok()?;
    billet::geometry::validate(&part).is_ok().then_some(part)
}

/// The records of a JSON array or of JSON Lines, or none if there is no such file.
fn records<T: DeserializeOwned>(path: PathBuf) -> Result<Vec<T>> {
    let read = || -> Result<Vec<T>> {
        let text = fs::read_to_string(&path)?;
        if text.trim_start().starts_with('[') {
            return Ok(serde_json::from_str(&text)?);
        }
        Ok(serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?)
    };
    if path.exists() { read().with_context(|| format!("cannot read {}", path.display())) } else { Ok(Vec::new()) }
}

/// `cadfusion/SPLIT.json`, and for `train` also `cadfusion-captions.jsonl.gz`.
pub fn captions(folder: &Path, split: &str) -> Result<Vec<Captioned>> {
    let mut all = records(folder.join(format!("cadfusion/{split}.json")))?;
    let loose = folder.join("cadfusion-captions.jsonl.gz");
    if split == "train" && loose.exists() {
        all.extend(json_lines::<Captioned>(&loose)?);
    }
    Ok(all)
}

/// `cad-editor/SPLIT.json`.
pub fn edit_pairs(folder: &Path, split: &str) -> Result<Vec<EditPair>> {
    records(folder.join(format!("cad-editor/{split}.json")))
}

/// The caption of every row that is not for training, whether or not its part is valid.
pub fn held_out_captions(folder: &Path) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Row {
        split: Split,
        description: String,
    }
    let path = folder.join("cadfusion.jsonl.gz");
    let rows: Vec<Row> = if path.exists() { json_lines(&path)? } else { Vec::new() };
    let own = rows.into_iter().filter(|row| row.split != Split::Train).map(|row| row.description);
    Ok(own
        .chain(captions(folder, "val")?.into_iter().chain(captions(folder, "test")?).map(|row| row.description))
        .collect())
}
