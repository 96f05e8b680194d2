//! The list of a bundle's files, with their checksums.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Manifest {
    version: u32,
    /// Each file's BLAKE3 hash, in hexadecimal.
    blake3: BTreeMap<String, String>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self { version: Self::VERSION, blake3: BTreeMap::new() }
    }
}

impl Manifest {
    pub const FILE: &str = "manifest.json";
    /// The newest bundle format that this release reads, and the one that it writes.
    pub const VERSION: u32 = 1;

    pub fn parse(json: &[u8]) -> Result<Self> {
        /// A newer format may change everything else.
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let damaged = |error| Error::Bundle(format!("{} is damaged: {error}", Self::FILE));
        let Versioned { version } = serde_json::from_slice(json).map_err(damaged)?;
        if !(1..=Self::VERSION.into()).contains(&version) {
            return Err(Error::Bundle(format!(
                "the models are in bundle format {version}, and this Billet reads format {}. Update Billet, or export them again",
                Self::VERSION
            )));
        }
        let manifest: Self = serde_json::from_slice(json).map_err(damaged)?;
        manifest.names().try_for_each(check_name)?;
        Ok(manifest)
    }

    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.blake3.keys().map(String::as_str)
    }

    pub fn checksum(&self, name: &str) -> Option<&str> {
        self.blake3.get(name).map(String::as_str)
    }

    /// Adds a file, or replaces its checksum.
    pub fn record(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        check_name(name)?;
        self.blake3.insert(name.into(), blake3::hash(bytes).to_string());
        Ok(())
    }
}

/// Allows only names that stay inside the bundle's folder on every platform.
fn check_name(name: &str) -> Result<()> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
    if name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(allowed) {
        return Ok(());
    }
    Err(Error::Bundle(format!("{} lists {name:?}, which is no plain file name", Manifest::FILE)))
}
