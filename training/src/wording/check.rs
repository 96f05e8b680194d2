//! `billet-train wording`: finds faults in wording files, and shows what they generate.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use billet::formats::picture::contact_sheet;
use billet::language::grammar::Task;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::book::{self, Book, Rule};
use super::expand::Expander;
use super::{EDIT, Sample, Wording};

/// Expansions of each rule, enough to meet most of its alternatives.
const TRIES: usize = 40;

#[derive(clap::Parser)]
#[command(name = "billet-train wording")]
pub enum Command {
    /// Lists the faults of wording files, or of all of them
    Check {
        files: Vec<PathBuf>,
        #[arg(long, default_value = super::FOLDER)]
        folder: PathBuf,
    },
    /// Builds the whole requests of wording files, and lists those that give no part or miss something
    Build {
        files: Vec<PathBuf>,
        /// Also draws the parts, in order
        #[arg(long, value_name = "PNG")]
        picture: Option<PathBuf>,
        #[arg(long, default_value = super::FOLDER)]
        folder: PathBuf,
    },
    /// Prints requests as the model gets them, with their programs
    Show {
        #[arg(long, default_value_t = 20)]
        count: usize,
        #[arg(long, default_value_t = 0)]
        seed: u64,
        #[arg(long, default_value = super::FOLDER)]
        folder: PathBuf,
    },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Check { files, folder } => {
            let (book, is_checked) = chosen(&folder, files)?;
            let faults = faults(&book, is_checked);
            faults.iter().for_each(|fault| println!("{fault}"));
            ensure!(faults.is_empty(), "{} faults", faults.len());
        }
        Command::Build { files, picture, folder } => {
            let (book, is_checked) = chosen(&folder, files)?;
            let (mut rng, mut parts) = (Xoshiro256PlusPlus::seed_from_u64(0), Vec::new());
            for rule in book.section("text").iter().filter(|rule| is_checked(rule)) {
                let Ok(sample) = Sample::of_rule(&book, rule, Task::Text, &mut rng) else { continue };
                let built = sample.execute(None);
                let why = built.as_ref().map_or_else(ToString::to_string, |outcome| outcome.report.unmet.join("; "));
                if !why.is_empty() && !sample.is_unmeetable() {
                    println!("{}: {why}\n    {sample}", rule.origin);
                }
                parts.extend(built.map(|outcome| outcome.part));
            }
            if let Some(picture) = picture {
                std::fs::write(picture, contact_sheet(&parts, 8, 200)?.to_png()?)?;
            }
        }
        Command::Show { count, seed, folder } => {
            let (wording, mut rng) = (Wording::read(&folder)?, Xoshiro256PlusPlus::seed_from_u64(seed));
            for task in [Task::Text, EDIT] {
                for sample in (0..count)
                    .map_while(|_| wording.draw(task, &mut rng).inspect_err(|error| log::warn!("{error}")).ok())
                {
                    println!("{sample}");
                }
            }
        }
    }
    Ok(())
}

/// The folder's wording with `files` in place of their namesakes, and a test for the rules of `files`, or of all if none.
fn chosen(folder: &Path, files: Vec<PathBuf>) -> Result<(Book, impl Fn(&Rule) -> bool + use<>)> {
    let names: Vec<_> = files.iter().filter_map(|file| Some(format!("{}:", file.file_name()?.to_str()?))).collect();
    let mut all = book::files_in(folder)?;
    all.retain(|file| !files.iter().any(|given| given.file_name() == file.file_name()));
    let is_chosen = move |rule: &Rule| names.is_empty() || names.iter().any(|name| rule.origin.starts_with(name));
    Ok((Book::read(&[all, files].concat())?, is_chosen))
}

pub(super) fn faults(book: &Book, is_checked: impl Fn(&Rule) -> bool) -> Vec<String> {
    let (mut rng, mut seen, mut faults) = (Xoshiro256PlusPlus::seed_from_u64(0), BTreeSet::new(), Vec::new());
    for (section, rules) in book.sections().filter(|(section, _)| !matches!(*section, "synonyms" | "nonsense")) {
        // Sections that requests start from are tried whole, with the step that they would follow.
        let frame = match section.split(' ').next() {
            _ if section == "text" => Some((Task::Text, "")),
            _ if section == "edit" => Some((EDIT, "")),
            Some("body") if book::FAMILIES.iter().any(|family| section.ends_with(family)) => Some((Task::Text, "")),
            Some("feature")
                if section.ends_with(" any") || book::FAMILIES.iter().any(|family| section.ends_with(family)) =>
            {
                Some((Task::Text, "body rect;"))
            }
            _ if ["aside", "opener", "closer"].contains(&section.trim_start_matches("edit ")) => {
                Some((Task::Text, "body rect;"))
            }
            _ => None,
        };
        for rule in rules.iter().filter(|rule| is_checked(rule) && seen.insert(&rule.origin)) {
            let mut never_found: Option<BTreeSet<String>> = None;
            let tried = (0..TRIES).try_for_each(|_| {
                let mut expander = Expander::new(book, &mut rng);
                let mut draft = expander.rule(rule)?;
                let dropped: BTreeSet<_> = expander
                    .dropped
                    .iter()
                    .filter(|value| value.starts_with(&format!("{}:", rule.origin)))
                    .cloned()
                    .collect();
                never_found = Some(never_found.take().map_or(dropped.clone(), |before| &before & &dropped));
                let Some((task, before)) = frame else { return Ok(()) };
                draft.label.insert_str(0, before);
                draft.text += " .";
                Sample::new(&draft, &expander.numbers, task).map(drop)
            });
            match tried {
                Err(error) => faults.push(format!("{}: {error:#}", rule.origin)),
                Ok(()) => faults.extend(
                    never_found
                        .into_iter()
                        .flatten()
                        .filter(|value| !value.contains("`value "))
                        .map(|value| value + " names no number of the rule's own text"),
                ),
            }
        }
    }
    faults
}
