//! Real parts: reading the open data sets, and keeping their test geometry out of training.

mod files;
mod fingerprint;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use billet::Part;
use billet::formats::vector::Row;
use billet::geometry::Measures;
use rayon::prelude::*;
use serde::Deserialize;

pub use files::json_lines;
pub use fingerprint::Fingerprint;

/// The format that a record came in, which sets its scale and its precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// DeepCAD JSON, in millimetres.
    DeepCad,
    /// DeepCAD's 8-bit vectors, dimensionless.
    Vectors,
    /// CADFusion's 6-bit SkexGen text, dimensionless.
    CadFusion,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    Train,
    Validation,
    Test,
}

/// A row of a data set that is a valid solid.
#[derive(Clone, Debug)]
pub struct Record {
    pub id: String,
    pub source: Source,
    pub split: Split,
    pub part: Part,
    pub measures: Measures,
    pub fingerprint: Fingerprint,
    /// The rows as published, for [`Source::Vectors`].
    pub rows: Option<Vec<Row>>,
    /// The SkexGen text as published, and its caption, for [`Source::CadFusion`].
    pub sequence: Option<String>,
    pub caption: Option<String>,
}

/// Every record of a data folder, by what it may be used for.
pub struct Corpus {
    /// Training rows that share neither id nor geometry with any held-out row, of any file.
    pub training: Vec<Record>,
    pub test: Vec<Record>,
}

impl Corpus {
    /// Reads whichever of `deepcad.jsonl.gz`, `deepcad-vectors.jsonl.gz`, `cadfusion.jsonl.gz` and DeepCAD's own
    /// `cad_json/` with `train_val_test_split.json` are in `folder`.
    pub fn load(folder: &Path) -> Result<Self> {
        let (records, held_out_ids) = files::read(folder)?;
        ensure!(!records.is_empty(), "{} holds no DeepCAD or CADFusion data", folder.display());
        Ok(Self::separate(records, &held_out_ids))
    }

    /// Whether a part from SkexGen text has the geometry of a test row.
    pub fn is_held_out(&self, part: &Part) -> bool {
        billet::geometry::measure(part).is_ok_and(|measures| {
            let fingerprint = Fingerprint::new(Source::CadFusion, part, &measures);
            self.test.iter().any(|record| record.fingerprint.matches(&fingerprint))
        })
    }

    fn separate(records: Vec<Record>, held_out_ids: &HashSet<String>) -> Self {
        let (offered, held_out): (Vec<_>, Vec<_>) =
            records.into_iter().partition(|record| record.split == Split::Train);
        let leaks = |record: &Record| {
            held_out_ids.contains(&record.id)
                || held_out.iter().any(|other| other.fingerprint.matches(&record.fingerprint))
        };
        let count = offered.len();
        let training: Vec<_> = offered.into_par_iter().filter(|record| !leaks(record)).collect();
        let test: Vec<_> = held_out.into_iter().filter(|record| record.split == Split::Test).collect();
        log::info!(
            "{} training parts, after {} were dropped as like a held-out part; {} test parts",
            training.len(),
            count - training.len(),
            test.len()
        );
        Self { training, test }
    }
}

/// The first record of each id and each geometry, whatever its size and pose.
pub fn distinct<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<&'a Record> {
    let (mut ids, mut shapes) = (HashSet::new(), HashSet::new());
    records.into_iter().filter(|record| ids.insert(&record.id) & shapes.insert(record.fingerprint.key())).collect()
}

#[cfg(test)]
mod tests;
