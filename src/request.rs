//! What a caller asks the engine for.

use glam::DVec3;

use crate::{Error, Part, Result, Targets, limits};

/// One job, with the figures that its results must have.
#[derive(Clone, Debug)]
pub struct Request {
    pub job: Job,
    pub targets: Targets,
    /// How many different parts to return, best first. Words that leave nothing open may give fewer.
    pub count: usize,
    /// The same seed gives the same parts.
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub enum Job {
    /// A part of any shape that has the target area and volume.
    Generate,
    /// A part that follows the words.
    Text(String),
    /// `part`, changed as the words say. `selection` is a point on the feature that "this" means.
    Edit { part: Part, words: String, selection: Option<DVec3> },
}

impl Request {
    pub fn new(job: Job) -> Self {
        Self { job, targets: Targets::default(), count: 1, seed: 0 }
    }

    /// Refuses a count or targets that no job can meet.
    pub fn check(&self) -> Result<()> {
        match self.count {
            0 => Err(Error::Argument("the count must be at least 1".into())),
            1..=limits::CANDIDATES => self.targets.check(),
            count => Err(Error::Limit(format!("{count} parts are past the limit of {}", limits::CANDIDATES))),
        }
    }

    pub fn generate(targets: Targets) -> Self {
        Self { targets, ..Self::new(Job::Generate) }
    }

    pub fn text(words: impl Into<String>) -> Self {
        Self::new(Job::Text(words.into()))
    }

    pub fn edit(part: Part, words: impl Into<String>) -> Self {
        Self::new(Job::Edit { part, words: words.into(), selection: None })
    }
}
