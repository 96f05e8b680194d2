//! Carries out the steps that change what a part already has: `change`, `move`, `copy`, `remove` and `scale`.
//!
//! A [`survey`] recognises the features from bare loops, [`select`] picks those that a step speaks of, and the edit
//! is made to a [`draft`]. The result is surveyed again and refused if anything else about it has changed.

mod aims;
mod ask;
pub mod bites;
mod body;
mod checks;
mod depth;
mod dimensions;
mod draft;
mod faces;
mod feature;
mod loops;
mod motion;
mod notches;
mod nouns;
mod pattern;
mod place;
mod prism;
mod reshape;
mod resize;
mod rounding;
mod select;
mod split;
mod stretch;
mod survey;
#[cfg(test)]
mod tests;
mod trim;
mod twins;
mod walls;

use glam::DVec3;

use super::program::Instruction;
use super::reading::Reading;
use super::vocabulary::Word;
use crate::{Error, Part, Result};
use ask::Ask;
use draft::Draft;
use feature::Kind;
use survey::Survey;
pub use twins::twin_size;

/// The part after one step. `selection` is a point on whatever the user has picked.
///
/// A size that the part already has is no fault: the part comes back as it was.
pub fn apply(part: &Part, step: &Instruction, selection: Option<DVec3>, reading: &mut Reading) -> Result<Part> {
    let ask = &mut Ask::new(step, selection, reading);
    let survey = &Survey::of(part)?;
    let edited = match step.head {
        Word::Scale => body::scale(survey, ask),
        Word::Change if step.has(Word::KeepOverall) => {
            change(survey, ask).and_then(|part| body::restore_overall(survey, &part, ask))
        }
        Word::Change => change(survey, ask),
        Word::Remove => remove(survey, ask),
        Word::Move | Word::Copy => revise(survey, ask, &place::relocate),
        head => Err(Error::Argument(format!("`{}` is not a step that edits", head.name()))),
    };
    edited.map_err(|error| match error {
        Error::Refused(why) => Error::Refused(format!("the edit cannot be made: {why}")),
        other => other,
    })
}

/// What the survey does not know as a feature may still be a bite out of an outline.
fn remove(survey: &Survey, ask: &mut Ask) -> Result<Part> {
    let bite = trim::bite_named(ask);
    let as_bite = |ask: &mut Ask, bite| revise(survey, ask, &|draft, ask| trim::remove(draft, ask, bite));
    if let Some(bite) = bite.filter(|bite| matches!(bite.0, Word::TheTab | Word::TheEnd)) {
        let is_a_step = bite.0 == Word::TheTab && survey.features.iter().any(|feature| nouns::is_tab(survey, feature));
        if !is_a_step {
            return as_bite(ask, bite);
        }
    }
    let edit = if ask.has(Word::TheCorners) { rounding::change } else { place::remove };
    let mut part = ask
        .tentatively(|ask| revise(survey, ask, &edit))
        .or_else(|refusal| bite.and_then(|bite| as_bite(ask, bite).ok()).ok_or(refusal))?;
    if ask.any(&[Word::TheFlange, Word::TheBody]) {
        // The height of a layer that is gone would only move what stood on it.
        dimensions::drop_sizes_of(survey, &select::features(survey, ask)?, &mut part, |step, _| step.depth());
    }
    Ok(part)
}

fn change(survey: &Survey, ask: &mut Ask) -> Result<Part> {
    if let Some(shape) = reshape::shape_asked(survey, ask) {
        return reshape::change(survey, ask, shape);
    }
    if ask.has(Word::TheCorners) && !ask.any(pattern::KEYS) {
        return revise(survey, ask, &rounding::change);
    }
    if select::means_body(survey, ask) {
        return body::change(survey, ask);
    }
    if select::features(survey, ask)?.iter().all(|feature| feature.kind == Kind::Base) {
        return body::change(survey, ask);
    }
    revise(survey, ask, &|draft, ask| {
        let features = select::features(draft.survey, ask)?;
        let is_sized = resize::change(draft, ask, &features)?;
        if !pattern::change(draft, ask, &features)? && !place::shift(draft, ask, &features)? && !is_sized {
            ask.all_read(features[0].noun())?;
            return refuse(format!("the request does not say what to change about the {}", features[0].noun()));
        }
        ask.all_read(features[0].noun())
    })
}

/// Makes one edit, checks it, and carries the named dimensions over.
fn revise(survey: &Survey, ask: &mut Ask, edit: &dyn Fn(&mut Draft, &mut Ask) -> Result<()>) -> Result<Part> {
    let mut draft = Draft::new(survey);
    ask.record();
    edit(&mut draft, ask)?;
    let (mut part, addresses) = draft.assemble()?;
    checks::verify(&draft, &part, &addresses, ask.resizes())?;
    part.dimensions = dimensions::carry(&draft, &part, &addresses, |nudged| {
        let survey = Survey::of(nudged).ok()?;
        let mut draft = Draft::new(&survey);
        ask.replay();
        edit(&mut draft, ask).ok()?;
        Some((draft.assemble().ok()?.0, draft.pitches))
    });
    ask.record();
    Ok(part)
}

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::Refused(why.into()))
}
