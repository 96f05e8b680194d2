//! Parts beside their words, for people to read.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;
use billet::Part;
use billet::formats::picture::contact_sheet;

const CELL: usize = 160;

pub type Row = (String, Vec<Part>);

/// Writes `NAME.html`, and `NAME.png` with a row of pictures for each row of words.
pub fn write(folder: &Path, name: &str, rows: &[Row]) -> Result<()> {
    let columns = rows.first().map_or(1, |(_, parts)| parts.len());
    let picture = contact_sheet(rows.iter().flat_map(|(_, parts)| parts), columns as u32, CELL as u32)?;
    fs::write(folder.join(format!("{name}.png")), picture.to_png()?)?;
    let mut page = format!("<!doctype html><meta charset=utf-8><title>{name}</title><table>\n");
    for (row, (words, _)) in rows.iter().enumerate() {
        let (width, top, words) = (columns * CELL, row * CELL, words.replace('&', "&amp;").replace('<', "&lt;"));
        let style = format!("min-width:{width}px;height:{CELL}px;background:url({name}.png) 0 -{top}px no-repeat");
        writeln!(page, "<tr><td><div style='{style}'></div><td>{words}")?;
    }
    let path = folder.join(format!("{name}.html"));
    fs::write(&path, page + "</table>\n")?;
    log::info!("wrote {}", path.display());
    Ok(())
}
