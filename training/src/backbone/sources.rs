//! The sources that a recipe may name.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::source::{Ingredient, Mixture, Portion, Source};
use crate::Invocation;

type Opener = fn(&Invocation) -> Result<Box<dyn Source>>;

#[rustfmt::skip]
const SOURCES: &[(&str, Opener)] = &[
    // Dimensioned parts and edits
    ("sized", crate::wording::sized),
    ("changed", crate::wording::changed),

    // Described parts and edits
    ("described", crate::captions::described),
    ("captioned", crate::captions::captioned),
    ("sketched", crate::captions::sketched),
    ("redrawn", crate::captions::redrawn),
];

pub fn open(portions: &BTreeMap<String, Portion>, invocation: &Invocation) -> Result<Mixture> {
    // Examples are drawn on the CPU, wherever training runs.
    let invocation = &Invocation { device: billet::runtime::Device::Cpu, ..invocation.clone() };
    let mut ingredients = Vec::new();
    for (name, &portion) in portions.iter().filter(|(_, portion)| portion.share > 0.0) {
        let known = || SOURCES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let found = SOURCES.iter().find(|entry| entry.0 == name);
        let (_, opener) = found.with_context(|| format!("there is no source `{name}`. Choose from: {}", known()))?;
        let source = opener(invocation).with_context(|| format!("cannot open the source `{name}`"))?;
        ingredients.push(Ingredient { name: name.clone(), portion, source });
    }
    ensure!(!ingredients.is_empty(), "the recipe gives no source a share");
    Ok(Mixture(ingredients))
}
