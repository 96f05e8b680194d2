//! Runs requests. Each network loads when a job first needs it.

use std::path::PathBuf;

use once_cell::sync::OnceCell;

use crate::flow::{Flow, Sampler};
use crate::language::answer::{Language, Setting};
use crate::language::{primitives, quantity};
use crate::runtime::{Bundle, Runtime, RuntimeOptions};
use crate::{Control, Job, Outcome, Request, Result};

#[derive(Clone, Debug, Default)]
pub struct EngineOptions {
    pub runtime: RuntimeOptions,
    /// A folder of exported models, in place of the built-in ones.
    pub models: Option<PathBuf>,
    pub sampler: Sampler,
    /// How the VQ-VAE decodes. Ways other than the default are for comparison.
    pub decoding: primitives::Search,
}

/// Threads may share it.
pub struct Engine {
    runtime: Runtime,
    bundle: Bundle,
    sampler: Sampler,
    flow: OnceCell<Flow>,
    language: Language,
}

impl Engine {
    pub fn new(options: EngineOptions) -> Result<Self> {
        let runtime = Runtime::new(&options.runtime)?;
        let bundle = options.models.map_or_else(Bundle::embedded, |folder| Bundle::open(&folder))?;
        let language = Language::new(&runtime, &bundle, options.decoding);
        Ok(Self { runtime, bundle, sampler: options.sampler, flow: OnceCell::new(), language })
    }

    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    pub fn run(&self, request: &Request, control: Control) -> Result<Vec<Outcome>> {
        request.check()?;
        let (text, start, selection) = match &request.job {
            Job::Generate => {
                return self.flow()?.generate(&request.targets, request.count, request.seed, &self.sampler, control);
            }
            Job::Text(text) => (text, None, None),
            Job::Edit { part, words, selection } => (words, Some(part), *selection),
        };
        let lexed = quantity::lex_unnumbered(text)?;
        let setting = Setting { request: &lexed, start, selection, targets: request.targets };
        self.language.answer(setting, request, control)
    }

    /// Single draws for the request's targets, as [`Flow::raw`] gives them.
    pub fn raw(&self, request: &Request, control: Control) -> Result<Vec<Result<Outcome>>> {
        request.check()?;
        self.flow()?.raw(&request.targets, request.count, request.seed, &self.sampler, control)
    }

    fn flow(&self) -> Result<&Flow> {
        self.flow.get_or_try_init(|| Flow::load(&self.runtime, &self.bundle))
    }
}
