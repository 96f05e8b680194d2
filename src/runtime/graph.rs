//! A loaded network, and the tensors that go in and out of it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use ndarray::ArrayViewD;
use ort::logging::LogLevel;
use ort::memory::{AllocationDevice, AllocatorType, MemoryInfo, MemoryType};
use ort::session::Session;
use ort::session::builder::GraphOptimizationLevel;
use ort::value::{DynValue, Tensor};

use super::exit::{self, Visit};
use super::{Device, Runtime, library};
use crate::{Error, Result};

/// A tensor, on the host or on the device. Make one only once a [`Runtime`] exists.
#[derive(Debug)]
pub struct Value(DynValue);

impl Value {
    pub fn floats(shape: &[usize], data: Vec<f32>) -> Result<Self> {
        Ok(Self(Tensor::from_array((shape, data)).map_err(failure)?.into_dyn()))
    }

    pub fn integers(shape: &[usize], data: Vec<i64>) -> Result<Self> {
        Ok(Self(Tensor::from_array((shape, data)).map_err(failure)?.into_dyn()))
    }

    /// The entries of a float tensor on the host, in row-major order.
    pub fn as_slice(&self) -> Result<&[f32]> {
        Ok(self.0.try_extract_tensor().map_err(failure)?.1)
    }

    /// A float tensor on the host, with its shape.
    pub fn view(&self) -> Result<ArrayViewD<'_, f32>> {
        self.0.try_extract_array().map_err(failure)
    }
}

fn failure(error: ort::Error) -> Error {
    Error::Runtime(cause(&error))
}

/// ONNX Runtime's message, without the place in its own source that may precede it.
fn cause(error: &ort::Error) -> String {
    error.to_string().rsplit(" : FAIL : ").next().unwrap_or_default().trim().to_owned()
}

/// An output to compute, by name, and where to leave it.
#[derive(Clone, Copy, Debug)]
pub enum Output<'a> {
    /// To be read.
    Host(&'a str),
    /// Only to be fed to a later run, so on CUDA it never leaves the GPU.
    Device(&'a str),
}

/// A network ready to run. Threads may share it; their runs take turns, each with all of the runtime's threads.
pub struct Graph {
    session: Mutex<Session>,
    name: String,
    device: Device,
    busy_nanoseconds: AtomicU64,
}

impl Graph {
    pub(super) fn new(runtime: &Runtime, name: &str, model: &[u8]) -> Result<Self> {
        let _visit = Visit::begin()?;
        let session = open_session(runtime, model).map_err(|error| {
            Error::Runtime(format!("ONNX Runtime {} cannot load {name}: {}", runtime.version(), cause(&error)))
        })?;
        exit::guard_statics();
        Ok(Self { session: Mutex::new(session), name: name.into(), device: runtime.device, busy_nanoseconds: 0.into() })
    }

    /// Returns the outputs in the order asked for.
    pub fn run(&self, inputs: &[(&str, &Value)], outputs: &[Output]) -> Result<Vec<Value>> {
        let _visit = Visit::begin()?;
        self.run_bound(inputs, outputs)
            .map_err(|error| Error::Runtime(format!("{} failed: {}", self.name, cause(&error))))
    }

    /// The time that ONNX Runtime has spent running this graph.
    pub fn busy(&self) -> Duration {
        Duration::from_nanos(self.busy_nanoseconds.load(Ordering::Relaxed))
    }

    fn run_bound(&self, inputs: &[(&str, &Value)], outputs: &[Output]) -> ort::Result<Vec<Value>> {
        let memory = |place| MemoryInfo::new(place, 0, AllocatorType::Device, MemoryType::Default);
        let host = memory(AllocationDevice::CPU)?;
        let device = memory(if self.device == Device::Cuda { AllocationDevice::CUDA } else { AllocationDevice::CPU })?;
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let mut binding = session.create_binding()?;
        for (name, value) in inputs {
            binding.bind_input(*name, &value.0)?;
        }
        for output in outputs {
            match *output {
                Output::Host(name) => binding.bind_output_to_device(name, &host)?,
                Output::Device(name) => binding.bind_output_to_device(name, &device)?,
            }
        }
        let start = Instant::now();
        let results = session.run_binding(&binding)?;
        self.busy_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        Ok(results.into_iter().map(|(_, value)| Value(value)).collect())
    }
}

fn open_session(runtime: &Runtime, model: &[u8]) -> ort::Result<Session> {
    let mut builder = Session::builder(&runtime.library.environment)?
        .with_logger(library::logger())?
        .with_log_level(LogLevel::Warning)?
        .with_optimization_level(GraphOptimizationLevel::Level2)?
        .with_intra_threads(runtime.threads)?
        // Workers that spin while they wait make a run twice as slow whenever the host has work for the same cores.
        .with_intra_op_spinning(false)?
        // Weights stay out of the arena, which would keep their memory after they are repacked.
        .with_device_allocated_initializers()?
        // A plan is kept for every set of input shapes, so memory would grow with use.
        .with_memory_pattern(false)?;
    if runtime.device == Device::Cuda {
        let cuda = ort::ep::CUDA::default().with_tf32(false).build().error_on_failure();
        builder = builder.with_execution_providers([cuda])?;
    }
    builder.commit_from_memory(model)
}
