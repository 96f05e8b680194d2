//! The engine and its options.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::PathBuf;

use super::error::billet_error;
use super::guard::guard;
use super::input::{choice, deliver, optional_text, required, sized};
use super::owned::Owned;
use crate::Result;
use crate::engine::{Engine, EngineOptions};
use crate::flow::Sampler;
use crate::runtime::{Device, RuntimeOptions};

/// A BILLET_DEVICE_ value.
pub type billet_device = u32;
/// CUDA where it starts, else the CPU.
pub const BILLET_DEVICE_AUTO: billet_device = 0;
pub const BILLET_DEVICE_CPU: billet_device = 1;
pub const BILLET_DEVICE_CUDA: billet_device = 2;

/// A BILLET_SAMPLER_ value.
pub type billet_sampler = u32;
/// The settings that suit exact results.
pub const BILLET_SAMPLER_DEFAULT: billet_sampler = 0;
/// TGBFN in full, as `billet generate --raw` runs it.
pub const BILLET_SAMPLER_PAPER: billet_sampler = 1;

/// How to make an engine. Set `size`; in every other field, zero or null gives the default.
#[repr(C)]
pub struct billet_options {
    /// sizeof(billet_options)
    pub size: usize,
    pub device: billet_device,
    /// Threads for the networks. The default is one for each core, up to four.
    pub threads: u32,
    /// A folder of exported models, in place of the built-in ones.
    pub models: *const c_char,
    /// ONNX Runtime's library, or its folder. The default is ORT_DYLIB_PATH, or else the one near Billet's library.
    pub runtime: *const c_char,
    /// The flow's settings, which the next four fields change.
    pub sampler: billet_sampler,
    /// Steps of the flow.
    pub steps: u32,
    /// The paper's m. With 1, unbiased inference is off.
    pub beliefs: u32,
    /// The paper's H. With 1, calibrated estimation is off.
    pub calibration: u32,
    /// Points to the power of the guidance network's density. With a power of 0, guided flow is off.
    pub guidance: *const f64,
}

impl billet_options {
    unsafe fn read(&self) -> Result<EngineOptions> {
        let devices =
            [(BILLET_DEVICE_AUTO, Device::Auto), (BILLET_DEVICE_CPU, Device::Cpu), (BILLET_DEVICE_CUDA, Device::Cuda)];
        let samplers = [(BILLET_SAMPLER_DEFAULT, Sampler::default()), (BILLET_SAMPLER_PAPER, Sampler::paper())];
        let base = choice(self.sampler, "options.sampler", samplers)?;
        let or_base = |given: u32, base: usize| if given == 0 { base } else { given as usize };
        let sampler = Sampler {
            steps: or_base(self.steps, base.steps),
            candidates: or_base(self.beliefs, base.candidates),
            calibration: or_base(self.calibration, base.calibration),
            guidance: unsafe { self.guidance.as_ref() }.copied().unwrap_or(base.guidance),
            ..base
        };
        sampler.check()?;
        let runtime = RuntimeOptions {
            device: choice(self.device, "options.device", devices)?,
            library: unsafe { optional_text(self.runtime, "options.runtime") }?.map(PathBuf::from),
            threads: self.threads as usize,
        };
        let models = unsafe { optional_text(self.models, "options.models") }?.map(PathBuf::from);
        Ok(EngineOptions { runtime, models, sampler, ..Default::default() })
    }
}

/// What an engine runs on.
#[repr(C)]
pub struct billet_info {
    /// The device in use: never BILLET_DEVICE_AUTO.
    pub device: billet_device,
    pub threads: u32,
    /// Why that device is in use.
    pub device_reason: *const c_char,
    /// ONNX Runtime's version, such as "1.28.0".
    pub runtime_version: *const c_char,
    /// The file that ONNX Runtime was loaded from.
    pub runtime_library: *const c_char,
    /// The folder of the models, or null if they are built in.
    pub models: *const c_char,
}

/// Runs requests. Each network loads when a job first needs it, so keep one engine for the life of the host.
pub struct billet_engine {
    pub(super) engine: Engine,
    info: Owned<billet_info>,
}

/// The header promises that threads may share an engine, and the compiler cannot see them do it.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Engine>()
};

/// Makes an engine, to be freed with billet_engine_free. `options` may be null, for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_engine_new(
    options: *const billet_options,
    engine: Option<&mut MaybeUninit<Box<billet_engine>>>,
) -> *mut billet_error {
    guard(|| {
        let given = (!options.is_null()).then(|| unsafe { sized(options, "options")?.read() }).transpose()?;
        deliver(engine, "engine", || {
            let engine = Engine::new(given.unwrap_or_default())?;
            let runtime = engine.runtime();
            let info = Owned::new(|arena| billet_info {
                device: if runtime.device() == Device::Cuda { BILLET_DEVICE_CUDA } else { BILLET_DEVICE_CPU },
                threads: runtime.threads() as u32,
                device_reason: arena.text(runtime.reason()),
                runtime_version: arena.text(runtime.version()),
                runtime_library: arena.text(&runtime.library().to_string_lossy()),
                models: engine.bundle().folder().map_or(std::ptr::null(), |at| arena.text(&at.to_string_lossy())),
            });
            Ok(Box::new(billet_engine { engine, info }))
        })
    })
}

/// Results and parts outlive their engine. No call on it may be running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_engine_free(engine: Option<Box<billet_engine>>) {
    let failure = guard(|| {
        drop(engine);
        Ok(())
    });
    unsafe { Owned::free(failure) }
}

/// The engine owns the answer.
#[unsafe(no_mangle)]
pub extern "C" fn billet_engine_info(
    engine: Option<&billet_engine>,
    info: Option<&mut MaybeUninit<*const billet_info>>,
) -> *mut billet_error {
    guard(|| deliver(info, "info", || Ok(&raw const required(engine, "engine")?.info.view)))
}
