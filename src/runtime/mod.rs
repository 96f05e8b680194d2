//! Runs the networks: ONNX Runtime, the device it works on, and the bundle that holds the graphs.

mod bundle;
mod exit;
mod graph;
mod library;
mod manifest;

#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub use bundle::Bundle;
pub use graph::{Graph, Output, Value};
use library::Library;
pub use manifest::Manifest;

use crate::{Error, Result};

/// Networks this small gain nothing from more threads, and each takes address space.
const MOST_DEFAULT_THREADS: usize = 4;
const MOST_THREADS: usize = 256;

/// An ONNX model of one `Relu`, from the float `x` to `y`. A device that runs it has a working driver.
const PROBE: &[u8] = b"\x08\x08\x3a\x27\x0a\x0c\x0a\x01x\x12\x01y\x22\x04Relu\x12\x01g\
    \x5a\x09\x0a\x01x\x12\x04\x0a\x02\x08\x01\x62\x09\x0a\x01y\x12\x04\x0a\x02\x08\x01\x42\x04\x0a\x00\x10\x11";

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Device {
    /// CUDA where it starts, else the CPU.
    #[default]
    Auto,
    Cpu,
    Cuda,
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = [Self::Auto, Self::Cpu, Self::Cuda].into_iter().find(|d| name.eq_ignore_ascii_case(&d.to_string()));
        known.ok_or_else(|| Error::Argument(format!("unknown device `{name}`: choose auto, cpu or cuda")))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct RuntimeOptions {
    pub device: Device,
    /// ONNX Runtime's shared library, or its folder. A process loads only one.
    pub library: Option<PathBuf>,
    /// Threads for one run of a graph. With 0, one for each core, up to four.
    pub threads: usize,
}

/// ONNX Runtime, loaded, with its device chosen.
#[derive(Clone)]
pub struct Runtime {
    library: &'static Library,
    device: Device,
    reason: String,
    threads: usize,
}

impl Runtime {
    pub fn new(options: &RuntimeOptions) -> Result<Self> {
        let threads = match options.threads {
            0 => std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_DEFAULT_THREADS)),
            threads @ ..=MOST_THREADS => threads,
            threads => return Err(Error::Limit(format!("{threads} threads are past the limit of {MOST_THREADS}"))),
        };
        let _visit = exit::Visit::begin()?;
        let library = Library::load(options.library.as_deref())?;
        let on = |device, reason: &str| Self { library, device, reason: reason.into(), threads };
        // The first graph makes ONNX Runtime's statics, which is slow and cannot be cancelled, so no job should.
        let cpu = |reason: &str| {
            let cpu = on(Device::Cpu, reason);
            cpu.on_one_thread().probe().map(|_| cpu)
        };
        if options.device == Device::Cpu {
            return cpu("the CPU was asked for");
        }
        let cuda = on(Device::Cuda, "the CUDA provider started");
        match cuda.try_cuda() {
            Ok(()) => Ok(cuda),
            Err(reason) if options.device == Device::Auto => {
                // Whoever installed the CUDA build expects it to work.
                log::log!(
                    if library.has_cuda() { log::Level::Warn } else { log::Level::Debug },
                    "using the CPU, as {reason}"
                );
                cpu(&reason)
            }
            Err(reason) => Err(Error::Runtime(format!("CUDA cannot be used: {reason}"))),
        }
    }

    fn try_cuda(&self) -> Result<(), String> {
        if !self.library.has_cuda() {
            return Err("this ONNX Runtime has no CUDA provider; the onnxruntime-gpu build has one".into());
        }
        self.probe().map(drop).map_err(|error| format!("the CUDA provider did not start: {error}"))
    }

    fn probe(&self) -> Result<Vec<Value>> {
        Graph::new(self, "the probe", PROBE)?
            .run(&[("x", &Value::floats(&[2], vec![-1.0, 2.0])?)], &[Output::Host("y")])
    }

    /// Checks and loads one `.onnx` file of a bundle.
    pub fn graph(&self, bundle: &Bundle, name: &str) -> Result<Graph> {
        Graph::new(self, name, &bundle.bytes(name)?)
    }

    /// The same, for graphs that run side by side.
    pub fn on_one_thread(&self) -> Self {
        Self { threads: 1, ..self.clone() }
    }

    /// The device in use: never [`Device::Auto`].
    pub fn device(&self) -> Device {
        self.device
    }

    /// Why that device is in use.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The file that ONNX Runtime was loaded from.
    pub fn library(&self) -> &Path {
        &self.library.path
    }

    /// ONNX Runtime's version, such as `1.28.0`.
    pub fn version(&self) -> &str {
        &self.library.version
    }
}
