//! Writes files into a model bundle.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use billet::runtime::Manifest;

/// Adds files to the bundle in `folder`, or replaces them, and records their checksums. Other files are kept.
pub fn write(folder: &Path, files: &[(&str, &[u8])]) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let manifest_path = folder.join(Manifest::FILE);
    let mut manifest =
        if manifest_path.exists() { Manifest::parse(&fs::read(&manifest_path)?)? } else { Manifest::default() };
    for (name, bytes) in files {
        manifest.record(name, bytes)?;
        replace(&folder.join(name), |draft| Ok(fs::write(draft, bytes)?))?;
        log::info!("wrote {name}: {:.2} MB", bytes.len() as f64 / 1e6);
    }
    replace(&manifest_path, |draft| Ok(fs::write(draft, manifest.to_json())?))
}

/// Has `write` fill a file beside `path` and then renames it, so that an interrupted run leaves the old file whole.
pub fn replace(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let draft = path.with_file_name(format!("draft-{}", path.file_name().unwrap_or_default().display()));
    write(&draft)
        .and_then(|()| Ok(fs::rename(&draft, path)?))
        .with_context(|| format!("cannot write {}", path.display()))
}
