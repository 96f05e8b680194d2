//! Requests, and the results that answer them.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr;

use glam::DVec3;

use super::engine::billet_engine;
use super::error::billet_error;
use super::guard::guard;
use super::input::{choice, deliver, required, sized, text};
use super::owned::{Arena, Owned};
use super::part::billet_part;
use crate::{Control, Error, Job, Outcome, Report, Request, Result, Targets};

/// A BILLET_JOB_ value.
pub type billet_job = u32;
/// Parts of any shape that have the target area, volume or both.
pub const BILLET_JOB_GENERATE: billet_job = 0;
/// Parts that follow `words`.
pub const BILLET_JOB_TEXT: billet_job = 1;
/// `part`, changed as `words` say.
pub const BILLET_JOB_EDIT: billet_job = 2;
/// Single draws of the engine's sampler, unfitted. Targets and parts are in DeepCAD's dimensionless scale.
pub const BILLET_JOB_RAW: billet_job = 3;

/// Hears how much of a job is done, from 0 to 1, on the thread that runs it. It returns false to cancel.
pub type billet_progress_callback = Option<unsafe extern "C" fn(context: *mut c_void, fraction: f64) -> bool>;

/// One job. Set `size`, and leave zero or null in every field that the job does not use.
#[repr(C)]
pub struct billet_request {
    /// sizeof(billet_request)
    pub size: usize,
    pub job: billet_job,
    /// How many different parts to return. Zero means one.
    pub count: u32,
    /// The same seed gives the same parts.
    pub seed: u64,
    /// Points to the surface area that the parts must have.
    pub area_mm2: *const f64,
    /// Points to the volume that the parts must have.
    pub volume_mm3: *const f64,
    /// The part or the change, in plain English.
    pub words: *const c_char,
    /// The part to edit, which is left as it is.
    pub part: *const billet_part,
    /// Points to x, y and z of a point on the feature that "this" means in an edit.
    pub selection: *const f64,
    pub progress: billet_progress_callback,
    /// Passed to `progress`.
    pub context: *mut c_void,
}

impl billet_request {
    unsafe fn read(&self) -> Result<Request> {
        let inputs = [(BILLET_JOB_GENERATE, (false, false)), (BILLET_JOB_RAW, (false, false))];
        let inputs = inputs.into_iter().chain([(BILLET_JOB_TEXT, (true, false)), (BILLET_JOB_EDIT, (true, true))]);
        let (takes_words, takes_part) = choice(self.job, "request.job", inputs)?;
        // A host that forgot to set the job would otherwise get a part that ignores its user's words.
        for (name, is_set, is_taken) in [
            ("words", !self.words.is_null(), takes_words),
            ("part", !self.part.is_null(), takes_part),
            ("selection", !self.selection.is_null(), takes_part),
        ] {
            if is_set && !is_taken {
                return Err(Error::Argument(format!("`request.{name}` is set, and `request.job` has no use for it")));
            }
        }
        let words = || unsafe { text(self.words, "request.words") }.map(str::to_owned);
        let job = if takes_part {
            let part = required(unsafe { self.part.as_ref() }, "request.part")?.part.clone();
            let selection = unsafe { self.selection.cast::<[f64; 3]>().as_ref() }.copied().map(DVec3::from);
            if selection.is_some_and(|point| !point.is_finite()) {
                return Err(Error::Argument("`request.selection` is not finite".into()));
            }
            Job::Edit { part, words: words()?, selection }
        } else if takes_words {
            Job::Text(words()?)
        } else {
            Job::Generate
        };
        let [area_mm2, volume_mm3] = [self.area_mm2, self.volume_mm3].map(|target| unsafe { target.as_ref() }.copied());
        let targets = Targets { area_mm2, volume_mm3 };
        targets.check()?;
        Ok(Request { job, targets, count: self.count.max(1) as usize, seed: self.seed })
    }
}

/// Plain sentences for the user.
#[repr(C)]
pub struct billet_sentences {
    pub items: *const *const c_char,
    pub count: usize,
}

/// How a part stands against the request.
#[repr(C)]
pub struct billet_report {
    /// The part's measured area.
    pub area_mm2: f64,
    /// The part's measured volume.
    pub volume_mm3: f64,
    /// What the request was taken to mean.
    pub understood: billet_sentences,
    /// What the request left open, and what was chosen.
    pub assumed: billet_sentences,
    /// What was asked for and not built, and why. If there are none, the whole request was met.
    pub unmet: billet_sentences,
}

/// A valid solid with its report. Only a draw of BILLET_JOB_RAW may have neither, and an error instead.
#[repr(C)]
pub struct billet_outcome {
    /// To keep it after its results are freed, use billet_part_copy.
    pub part: *const billet_part,
    pub report: *const billet_report,
    pub error: *const billet_error,
}

/// At least one outcome, best first. There may be fewer than were asked for, as when the words leave nothing open.
#[repr(C)]
pub struct billet_results {
    pub outcomes: *const billet_outcome,
    pub count: usize,
}

impl billet_report {
    fn of(report: &Report, arena: &mut Arena) -> Self {
        let [understood, assumed, unmet] = [&report.understood, &report.assumed, &report.unmet].map(|sentences| {
            let items = sentences.iter().map(|sentence| arena.text(sentence)).collect();
            billet_sentences { items: arena.list(items), count: sentences.len() }
        });
        Self { area_mm2: report.area_mm2, volume_mm3: report.volume_mm3, understood, assumed, unmet }
    }
}

impl billet_outcome {
    fn of(result: Result<Outcome>, has_units: bool, arena: &mut Arena) -> Self {
        match result {
            Ok(Outcome { part, report }) => {
                let report = billet_report::of(&report, arena);
                Self {
                    part: arena.one(billet_part::new(part, has_units)),
                    report: arena.one(report),
                    error: ptr::null(),
                }
            }
            Err(error) => {
                let error = billet_error::of(&error, arena);
                Self { part: ptr::null(), report: ptr::null(), error: arena.one(error) }
            }
        }
    }
}

/// Runs a job to its end on the calling thread. Free the results with billet_results_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_engine_run(
    engine: Option<&billet_engine>,
    request: *const billet_request,
    results: Option<&mut MaybeUninit<*mut billet_results>>,
) -> *mut billet_error {
    guard(|| {
        let (engine, given) = (&required(engine, "engine")?.engine, unsafe { sized(request, "request") }?);
        let request = unsafe { given.read() }?;
        let listener = |fraction| given.progress.is_none_or(|progress| unsafe { progress(given.context, fraction) });
        let (control, is_raw) = (Control::new(&listener), given.job == BILLET_JOB_RAW);
        deliver(results, "results", || {
            control.reached(0.0)?;
            let found = if is_raw {
                engine.raw(&request, control)?
            } else {
                engine.run(&request, control)?.into_iter().map(Ok).collect()
            };
            control.reached(1.0)?;
            let results = Owned::new(|arena| {
                let count = found.len();
                let outcomes = found.into_iter().map(|result| billet_outcome::of(result, !is_raw, arena)).collect();
                billet_results { outcomes: arena.list(outcomes), count }
            });
            Ok(results.into_raw())
        })
    })
}

/// Frees the results with their parts, reports and errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_results_free(results: *mut billet_results) {
    unsafe { Owned::free(results) }
}
