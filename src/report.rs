//! What a job says about each part that it returns.

use serde::Serialize;

use crate::Part;

/// A valid solid, and how it stands against the request.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub part: Part,
    pub report: Report,
}

/// Plain sentences for the user, with the part's measured figures.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    pub area_mm2: f64,
    pub volume_mm3: f64,
    /// What the request was taken to mean.
    pub understood: Vec<String>,
    /// What the request left open, and what was chosen.
    pub assumed: Vec<String>,
    /// What was asked for and not built, and why.
    pub unmet: Vec<String>,
}

impl Report {
    /// Whether the whole request was met.
    pub fn met(&self) -> bool {
        self.unmet.is_empty()
    }
}
