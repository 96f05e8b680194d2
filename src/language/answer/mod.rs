//! From words to parts: the backbone proposes programs, each is carried out, and the best result is kept.

mod execute;
mod fit;
mod objections;
mod rank;
mod relations;
mod sameness;
#[cfg(test)]
mod tests;

pub use execute::Setting;
pub use sameness::same_solid;

use super::backbone::Backbone;
use super::grammar::{Grammar, Task};
use super::primitives::{self, MAX_CODES, Primitives};
use super::program::Program;
use super::search::{Candidate, Search, pooled};
use super::{described, prompt};
use crate::runtime::{Bundle, Runtime};
use crate::threads::Loaded;
use crate::{Control, Error, Outcome, Request, Result, geometry};

/// Other proportions tried for each further part that is wanted.
const TRIES_EACH: u64 = 3;
/// Features are tried first unless a drawing is likelier than this, and a drawing follows them if it is likelier than that.
const DRAWING_FIRST: f32 = 0.97;
const DRAWING_NEXT: f32 = 0.001;

/// The networks that read words, each loaded on first use: a new part with sizes needs no VQ-VAE.
pub struct Language {
    models: (Runtime, Bundle),
    decoding: primitives::Search,
    backbone: Loaded<Backbone>,
    primitives: Loaded<Primitives>,
}

impl Language {
    pub fn new(runtime: &Runtime, bundle: &Bundle, decoding: primitives::Search) -> Self {
        let models = (runtime.clone(), bundle.clone());
        Self { models, decoding, backbone: Loaded::default(), primitives: Loaded::default() }
    }

    fn backbone(&self, control: Control) -> Result<&Backbone> {
        self.backbone.get(control, || {
            let (runtime, bundle) = self.models.clone();
            move || Backbone::load(&runtime, &bundle)
        })
    }

    fn primitives(&self, control: Control) -> Result<&Primitives> {
        self.primitives.get(control, || {
            let ((runtime, bundle), decoding) = (self.models.clone(), self.decoding);
            move || Ok(Primitives::load(&runtime, &bundle)?.with_search(decoding))
        })
    }

    pub fn answer(&self, setting: Setting, request: &Request, control: Control) -> Result<Vec<Outcome>> {
        let lexed = setting.request;
        control.reached(0.0)?;
        let (task, prompt) = match setting.start {
            None => (Task::Text, prompt::for_text(lexed)),
            Some(part) => {
                setting
                    .patiently(control.stage(0.0, 0.0), |setting| setting.start.map(geometry::measure).transpose())?;
                let codes = self.primitives(control)?.encode(part)?.filter(|steps| steps.len() <= prompt::MOST_STEPS);
                (
                    Task::Edit { encoded_steps: codes.as_ref().map_or(0, Vec::len) },
                    prompt::for_edit(codes.as_deref(), lexed),
                )
            }
        };
        let backbone = self.backbone(control)?;
        control.reached(0.05)?;
        let search = Search::start(backbone, &prompt, Grammar::new(task, &lexed.quantities))?;
        let would_draw = search.would_draw();
        let can_draw = task != Task::Edit { encoded_steps: 0 };
        if !can_draw && would_draw > 0.5 {
            return Err(Error::Limit(format!(
                "the part is too large to redraw from a description (the limit is {} steps and {MAX_CODES} shape codes): name the feature and its new size",
                prompt::MOST_STEPS
            )));
        }
        let mut refusal = None;
        if would_draw <= DRAWING_FIRST {
            let mut candidates = search.beam(control.stage(0.15, 0.3))?;
            if matches!(task, Task::Edit { encoded_steps: 1.. }) {
                // Most words mean the same whatever the part, and are read better without its codes.
                let grammar = Grammar::new(task, &lexed.quantities);
                let unseen = Search::start(backbone, &prompt::for_edit(None, lexed), grammar)?;
                candidates = pooled(candidates, unseen.beam(control.stage(0.3, 0.4))?);
            }
            let may_draw = |program| match task {
                Task::Text => !setting.has_sizes() && !objections::declines(program),
                Task::Edit { .. } => can_draw && !setting.has_sizes() && would_draw > DRAWING_NEXT,
            };
            match rank::best(&setting, &candidates, control.stage(0.4, 0.5))? {
                (program, Ok(first)) => return variations(&setting, program, first, request, control.stage(0.5, 1.0)),
                (program, Err(error)) if may_draw(program) => refusal = Some(error),
                (_, Err(error)) => return Err(error),
            }
        }
        let drawn = search.draw(described::DRAWS.max(2 * request.count), request.seed, control.stage(0.5, 0.85))?;
        let programs: Vec<_> = drawn.into_iter().map(|Candidate { program, .. }| program).collect();
        let control = control.stage(0.85, 1.0);
        let parts = described::choose(self.primitives(control)?, &programs, setting.start, control)?;
        if parts.is_empty() {
            return Err(refusal.unwrap_or_else(|| {
                Error::Refused("no valid solid was found for these words: try naming its shape and sizes".into())
            }));
        }
        // A wrong edit costs more than a poor new shape, so most draws must agree on it.
        let agreeing = |program: &Program| programs.iter().filter(|other| *other == program).count();
        let is_sure = setting.start.is_none() || programs.iter().any(|program| 2 * agreeing(program) > programs.len());
        let outcome = |part| {
            let mut outcome = setting.described(part)?;
            outcome.report.unmet.extend((!is_sure).then(|| rank::doubt("")));
            outcome.report.unmet.extend(refusal.as_ref().filter(|_| setting.start.is_some()).map(Error::to_string));
            Ok(outcome)
        };
        parts.into_iter().take(request.count).map(outcome).collect()
    }
}

/// `first`, then the same program with other proportions for the sizes that the words leave open.
fn variations(
    setting: &Setting,
    program: &Program,
    first: Outcome,
    request: &Request,
    control: Control,
) -> Result<Vec<Outcome>> {
    let tries = if first.report.assumed.is_empty() { 0 } else { TRIES_EACH * (request.count as u64 - 1) };
    let mut found = vec![first];
    for attempt in 1..=tries {
        control.reached(attempt as f64 / tries as f64)?;
        if found.len() == request.count {
            break;
        }
        let varied = setting.execute(program, request.seed.wrapping_mul(1 << 20).wrapping_add(attempt)).ok();
        let is_new = |varied: &Outcome| !found.iter().any(|known| same_solid(known, varied, setting.start.is_none()));
        if let Some(varied) =
            varied.filter(|varied| varied.report.unmet.len() <= found[0].report.unmet.len() && is_new(varied))
        {
            found.push(varied);
        }
    }
    control.reached(1.0)?;
    Ok(found)
}
