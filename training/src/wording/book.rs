//! Reads wording files into sections of rules.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use billet::language::quantity::normalise;

/// One line of a wording file.
#[derive(Clone, Debug)]
pub struct Rule {
    pub text: String,
    pub label: String,
    /// File and line.
    pub origin: String,
}

/// Rules by section. A `[body a b]` section is filed under both `body a` and `body b`.
#[derive(Clone, Debug, Default)]
pub struct Book {
    sections: BTreeMap<String, Vec<Rule>>,
    /// Every plain word of the rules, for `<word>` and for noise.
    pub words: Vec<String>,
}

pub const FAMILIES: [&str; 11] =
    ["plate", "disc", "shaft", "link", "polygon", "triangle", "box", "cup", "tube", "angle", "profile"];

/// The wording files directly in a folder, in order.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "txt"));
    files.sort();
    Ok(files)
}

impl Book {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut book = Self::default();
        for file in files {
            let text = fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
            book.add(&file.file_name().unwrap_or_default().to_string_lossy(), &text);
        }
        Ok(book)
    }

    pub fn add(&mut self, file: &str, text: &str) {
        let mut names = Vec::new();
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if let Some(header) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                names = section_names(&header.to_lowercase());
            } else if !line.is_empty() && !line.starts_with("//") {
                let (text, label) = line.split_once("=>").unwrap_or((line, ""));
                let rule = Rule {
                    text: normalise(text).replace("\\n", "\n"),
                    label: label.to_lowercase(),
                    origin: format!("{file}:{number}"),
                };
                let words = rule.text.split(|character: char| !character.is_ascii_alphabetic());
                self.words.extend(words.filter(|word| word.len() > 3).map(str::to_owned));
                names.iter().for_each(|name| self.sections.entry(name.clone()).or_default().push(rule.clone()));
            }
        }
        self.words.sort();
        self.words.dedup();
    }

    /// Keeps in `words` only those that no labelled rule uses, so that a random word never asks for anything.
    pub fn keep_idle_words(&mut self) {
        // A rule with no label of its own may still name a shape or a size for its parent.
        let is_idle =
            |name: &str| ["aside", "opener", "closer", "nonsense"].contains(&name.trim_start_matches("edit "));
        let labelled = self.sections.iter().filter(|(name, _)| !is_idle(name)).flat_map(|(_, rules)| rules);
        let mut uses = BTreeMap::<&str, usize>::new();
        for word in labelled.flat_map(|rule| rule.text.split(|character: char| !character.is_ascii_alphabetic())) {
            *uses.entry(word).or_default() += 1;
        }
        let is_number = |word: &str| !billet::language::quantity::find(word).is_empty();
        self.words.retain(|word| !uses.contains_key(word.as_str()) && !is_number(word));
    }

    pub fn section(&self, name: &str) -> &[Rule] {
        self.sections.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn sections(&self) -> impl Iterator<Item = (&str, &[Rule])> {
        self.sections.iter().map(|(name, rules)| (name.as_str(), rules.as_slice()))
    }
}

fn section_names(header: &str) -> Vec<String> {
    let mut words = header.split_whitespace();
    let (kind, families): (_, Vec<_>) = (words.next().unwrap_or_default(), words.collect());
    if matches!(kind, "body" | "feature") && families.iter().all(|family| *family == "any" || FAMILIES.contains(family))
    {
        return families.iter().map(|family| format!("{kind} {family}")).collect();
    }
    vec![header.to_owned()]
}
