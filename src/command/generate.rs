//! The commands that run the networks: `generate`, `text` and `edit`.

use billet::flow::Sampler;
use billet::{Control, Error, Request, Result, Targets};

use crate::Status;
use crate::arguments::{JobOptions, SamplerOptions, TargetOptions};
use crate::console::{self, Console};
use crate::output::Output;

pub fn from_targets(options: &JobOptions, raw: bool, sampling: &SamplerOptions, console: Console) -> Result<Status> {
    let request = complete(Request::generate(Targets::default()), options)?;
    if request.targets.is_empty() {
        return Err(Error::Argument("give a target: --area, --volume, or --mass with --density".into()));
    }
    if raw && [options.targets.area, options.targets.volume].iter().flatten().any(|figure| figure.has_unit) {
        return Err(Error::Argument("with --raw, targets are dimensionless: give bare numbers, such as 2.3".into()));
    }
    let sampler = sampler(sampling, if raw { Sampler::paper() } else { Sampler::default() })?;
    let output = Output::prepare(&options.output, options.count, console)?;
    let engine = options.engine.start(sampler)?;
    let results = if raw {
        engine.raw(&request, Control::default())?
    } else {
        engine.run(&request, Control::default())?.into_iter().map(Ok).collect()
    };
    let status = output.deliver(&results, options.targets.density)?;
    if results.len() < options.count {
        console::warn("not met", format_args!("only {} of the {} parts were found", results.len(), options.count));
        return Ok(Status::NotWhollyMet);
    }
    Ok(status)
}

pub fn from_words(request: Request, options: &JobOptions, console: Console) -> Result<Status> {
    let request = complete(request, options)?;
    let output = Output::prepare(&options.output, options.count, console)?;
    let results: Vec<_> =
        options.engine.start(Sampler::default())?.run(&request, Control::default())?.into_iter().map(Ok).collect();
    let status = output.deliver(&results, options.targets.density)?;
    if results.len() < options.count {
        console::warn(
            "note",
            format_args!("the words leave room for {} of the {} parts", results.len(), options.count),
        );
    }
    Ok(status)
}

fn complete(request: Request, options: &JobOptions) -> Result<Request> {
    let TargetOptions { area, volume, mass, density } = options.targets;
    let volume_of_mass = mass.zip(density).map(|(mass, density)| mass / density);
    let targets = Targets {
        area_mm2: area.map(|area| area.value),
        volume_mm3: volume.map(|volume| volume.value).or(volume_of_mass),
    };
    targets.check()?;
    Ok(Request { targets, count: options.count, seed: options.seed, ..request })
}

fn sampler(options: &SamplerOptions, base: Sampler) -> Result<Sampler> {
    let sampler = Sampler {
        steps: options.steps.unwrap_or(base.steps),
        candidates: if options.no_unbiased { 1 } else { options.beliefs.unwrap_or(base.candidates) },
        calibration: if options.no_calibration { 1 } else { options.calibration.unwrap_or(base.calibration) },
        guidance: if options.no_guidance { 0.0 } else { options.guidance.unwrap_or(base.guidance) },
        ..base
    };
    if options.guidance.is_some_and(|power| power > 0.0) && sampler.candidates == 1 {
        return Err(Error::Argument("--guidance weights several beliefs, so give -m 2 or more with it".into()));
    }
    sampler.check().map(|()| sampler)
}
