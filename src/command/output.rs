//! Where a job's parts go, and the report on each.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use billet::formats::{self, Format, Staged};
use billet::{Error, Outcome, Result, geometry};

use crate::arguments::OutputOptions;
use crate::console::{self, Console};
use crate::{Status, step};

/// What the command can write: the library's formats, and STEP.
#[derive(Clone, Copy, PartialEq)]
pub enum FileFormat {
    Library(Format),
    Step,
}

impl FileFormat {
    const STEP_NAMES: [&str; 2] = ["step", "stp"];

    pub fn names() -> Vec<&'static str> {
        [&Format::ALL.map(Format::name)[..], &Self::STEP_NAMES].concat()
    }

    fn from_path(path: &Path) -> Result<Self> {
        path.extension().unwrap_or_default().to_string_lossy().parse().map_err(|_| {
            let names = Self::names().join(", ");
            Error::Argument(format!("{}: the extension names no format; they are {names}", path.display()))
        })
    }
}

impl FromStr for FileFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_step = Self::STEP_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name));
        if is_step { Ok(Self::Step) } else { name.parse().map(Self::Library) }
    }
}

pub struct Output {
    /// One for each part asked for.
    paths: Vec<PathBuf>,
    format: FileFormat,
    /// Whether the part itself goes to standard output, which then has no room for the report.
    is_piped: bool,
    console: Console,
}

impl Output {
    /// Checks every file before any work is done.
    pub fn prepare(options: &OutputOptions, count: usize, console: Console) -> Result<Self> {
        let path = &options.output;
        let is_piped = ["-", "/dev/stdout"].iter().any(|name| path.as_os_str() == *name);
        if is_piped && (count > 1 || console.json || options.format.is_none()) {
            return Err(Error::Argument("standard output takes one part, with --format and without --json".into()));
        }
        let format = options.format.map_or_else(|| FileFormat::from_path(path), Ok)?;
        let paths = if count == 1 { vec![path.clone()] } else { (1..=count).map(|n| numbered(path, n)).collect() };
        if !is_piped {
            paths.iter().try_for_each(|path| formats::check_writable(path))?;
        }
        if format == FileFormat::Step {
            step::check_available()?;
        }
        Ok(Self { paths, format, is_piped, console })
    }

    /// Writes all the parts or, if any cannot be written, none. Then reports on each, in order.
    pub fn deliver(&self, results: &[Result<Outcome>], density: Option<f64>) -> Result<Status> {
        let mut staged = Vec::new();
        for (path, result) in self.paths.iter().zip(results) {
            let Ok(outcome) = result else { continue };
            let bytes = match self.format {
                FileFormat::Library(format) => formats::write(&outcome.part, format)?,
                FileFormat::Step => step::write(&outcome.part, path)?,
            };
            if self.is_piped { console::print(bytes)? } else { staged.push(Staged::new(path, &bytes)?) }
        }
        staged.into_iter().try_for_each(Staged::commit)?;

        for (path, result) in self.paths.iter().zip(results) {
            match result {
                Ok(outcome) => self.report(path, outcome, density)?,
                Err(error) => self.console.failure(Some(path), error)?,
            }
        }
        if let FileFormat::Library(format) = self.format
            && format.is_quantised()
        {
            let name = format.name();
            console::warn(
                "note",
                format_args!("the {name} format is quantised: it keeps the shape roughly, and no size"),
            );
        }
        Ok(if results.iter().any(Result::is_err) {
            Status::NoPart
        } else if results.iter().flatten().all(|outcome| outcome.report.met()) {
            Status::Met
        } else {
            Status::NotWhollyMet
        })
    }

    fn report(&self, path: &Path, Outcome { part, report }: &Outcome, density: Option<f64>) -> Result<()> {
        let (mut record, line) = console::summary(path, &geometry::measure(part)?, density);
        record["met"] = report.met().into();
        let mut lines = vec![line];
        for (heading, sentences) in [("understood", &report.understood), ("assumed", &report.assumed)] {
            record[heading] = sentences.clone().into();
            lines.extend(sentences.iter().map(|sentence| format!("  {heading}: {sentence}")));
        }
        record["unmet"] = report.unmet.clone().into();
        if self.is_piped {
            console::warn("written", lines.join("\n"));
        } else {
            self.console.result(&record, &lines)?;
        }
        for sentence in &report.unmet {
            console::warn("not met", format_args!("{}: {sentence}", path.display()));
        }
        Ok(())
    }
}

/// `part.stl` becomes `part-1.stl`.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

#[cfg(test)]
mod tests {
    use billet::{Part, Report};

    use super::*;

    #[test]
    fn parts_are_numbered_and_written_together_with_the_worst_status() {
        let lug = formats::read(include_bytes!("../formats/tests/version-1.json")).unwrap();
        let outcome = |part: &Part, unmet: &[String]| {
            Ok(Outcome { part: part.clone(), report: Report { unmet: unmet.to_vec(), ..Report::default() } })
        };
        let deliver = |second| {
            let folder = tempfile::tempdir().unwrap();
            let options = OutputOptions { output: folder.path().join("v1.2.STL"), format: None };
            let output = Output::prepare(&options, 2, Console { json: false }).unwrap();
            let status = output.deliver(&[outcome(&lug, &[]), second], None).ok().map(|status| status as u8);
            (status, ["v1.2-1.STL", "v1.2-2.STL"].map(|name| folder.path().join(name).exists()))
        };
        assert_eq!(deliver(outcome(&lug, &[])), (Some(0), [true, true]));
        assert_eq!(deliver(outcome(&lug, &["no thread".into()])), (Some(3), [true, true]));
        assert_eq!(deliver(Err(Error::InvalidPart("an invalid draw".into()))), (Some(1), [true, false]));
        assert_eq!(deliver(outcome(&Part::default(), &[])), (None, [false, false]));
    }
}
