//! Finds and loads ONNX Runtime's shared library, once in a process.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::CStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use once_cell::sync::OnceCell;
use ort::environment::Environment;
use ort::logging::{LogLevel, LoggerFunction};

use crate::{Error, Result};

const PATH_VARIABLE: &str = "ORT_DYLIB_PATH";
const ADVICE: &str = "Put ONNX Runtime 1.28's library beside Billet's, or name it in ORT_DYLIB_PATH";
/// Only the library is used, so the wheel need not suit the user's Python.
const FETCH: &str = "python3 -m pip install onnxruntime==1.28.0 --no-deps --python-version 3.11 --target";

/// It is never released: `ort` allows one environment in a process's life, and releasing it at exit would race with
/// ONNX Runtime's own destructors.
static LOADED: OnceCell<Library> = OnceCell::new();

pub struct Library {
    pub environment: Environment,
    pub path: PathBuf,
    pub version: String,
}

impl Library {
    pub fn load(chosen: Option<&Path>) -> Result<&'static Self> {
        let chosen = chosen.map(resolve).transpose()?;
        let library = LOADED.get_or_try_init(|| Self::open(chosen.clone().map_or_else(find, Ok)?))?;
        match chosen {
            Some(path) if path != library.path => Err(Error::Runtime(format!(
                "cannot use {}: Billet has already loaded {}. Restart the program to change it",
                path.display(),
                library.path.display()
            ))),
            _ => Ok(library),
        }
    }

    fn open(path: PathBuf) -> Result<Self> {
        let failed = |cause: &dyn std::error::Error| {
            let detail = cause.source().map(|source| format!(" ({source})")).unwrap_or_default();
            Error::Runtime(format!("cannot load ONNX Runtime from {}: {cause}{detail}. {ADVICE}", path.display()))
        };
        let builder = ort::init_from(&path).map_err(|error| match &error {
            ort::LoadDynamicError::Dlopen { error, .. } => failed(error),
            other => failed(other),
        })?;
        let builder = builder.with_name("billet").with_telemetry(false).with_logger(logger());
        let environment = builder.build().map_err(|error| failed(&error))?;
        super::exit::guard_statics();
        environment.set_log_level(LogLevel::Warning);
        let version = version(&path).map_err(|error| failed(&error))?;
        log::debug!("loaded ONNX Runtime {version} from {}", path.display());
        Ok(Self { environment, path, version })
    }

    pub fn has_cuda(&self) -> bool {
        <ort::ep::CUDA as ort::ep::ExecutionProvider>::is_available().unwrap_or(false)
    }
}

/// Passes ONNX Runtime's messages to `log`. Its errors also come back as results, so they are not shown twice.
pub fn logger() -> LoggerFunction {
    Arc::new(|level, _category, _id, _location, message| {
        let level =
            if matches!(level, LogLevel::Verbose | LogLevel::Info) { log::Level::Trace } else { log::Level::Debug };
        log::log!(target: "onnxruntime", level, "{message}");
    })
}

fn version(path: &Path) -> Result<String, libloading::Error> {
    // SAFETY: `ort` has loaded this library and made these same calls, whose types are those of ONNX Runtime's header.
    unsafe {
        let library = libloading::Library::new(path)?;
        let base = library.get::<unsafe extern "C" fn() -> *const ort::sys::OrtApiBase>(b"OrtGetApiBase")?();
        Ok(CStr::from_ptr(((*base).GetVersionString)()).to_string_lossy().into_owned())
    }
}

/// The full path of a library that the user named by file or folder. Loading by full path keeps it apart from any
/// other ONNX Runtime in the host.
fn resolve(named: &Path) -> Result<PathBuf> {
    let file = if named.is_dir() { library_in(named) } else { Some(named.into()) };
    let file = file.and_then(|file| fs::canonicalize(file).ok());
    file.ok_or_else(|| Error::Runtime(format!("there is no ONNX Runtime at {}. {ADVICE}", named.display())))
}

fn find() -> Result<PathBuf> {
    if let Some(named) = env::var_os(PATH_VARIABLE).filter(|value| !value.is_empty()) {
        return resolve(Path::new(&named));
    }
    // Billet's own library comes before the program, which may be a host with an ONNX Runtime of its own.
    // Linked into a program, Billet is told the name that was typed, which could lead to the working folder.
    let is_library = |file: &PathBuf| file.file_name().is_some_and(|name| name.to_string_lossy().contains(DLL_SUFFIX));
    let files = [process_path::get_dylib_path().filter(is_library), env::current_exe().ok()];
    let mut files: Vec<PathBuf> = files.into_iter().flatten().filter_map(|file| fs::canonicalize(file).ok()).collect();
    files.dedup();
    let folders: Vec<PathBuf> = files.iter().filter_map(|file| file.parent()).flat_map(folders_near).collect();
    match folders.iter().find_map(|folder| library_in(folder)) {
        Some(file) => resolve(&file),
        None => {
            let tried: Vec<String> = folders.iter().map(|folder| folder.display().to_string()).collect();
            let private = folders.iter().find(|folder| folder.ends_with("lib/billet"));
            let fetching = private.map(|folder| format!(". To fetch it, run:\n  {FETCH} \"{}\"", folder.display()));
            let (tried, fetching) = (tried.join(", "), fetching.unwrap_or_default());
            Err(Error::Runtime(format!("ONNX Runtime was not found in {tried}. {ADVICE}{fetching}")))
        }
    }
}

/// Where an installation, or a cargo build, keeps libraries for a file in `folder`.
pub(super) fn folders_near(folder: &Path) -> Vec<PathBuf> {
    let mut folders = vec![folder.to_owned()];
    if let Some(parent) = folder.parent() {
        if folder.ends_with("deps") || folder.ends_with("examples") {
            folders.push(parent.into());
        }
        folders.extend([parent.join("lib").join("billet"), parent.join("lib")]);
    }
    // A private copy wins over one that other programs in the same prefix share.
    folders.insert(0, folder.join("billet"));
    folders
}

/// The library in a folder, or in a wheel that pip unpacked there.
pub(super) fn library_in(folder: &Path) -> Option<PathBuf> {
    best_named_in(folder).or_else(|| best_named_in(&folder.join("onnxruntime").join("capi")))
}

/// Finds the plain name, or else a versioned one: `libonnxruntime.so.1.28.0`, `libonnxruntime.1.28.0.dylib`.
fn best_named_in(folder: &Path) -> Option<PathBuf> {
    let stem = format!("{DLL_PREFIX}onnxruntime");
    let version_of = |path: &Path| -> Option<Vec<u32>> {
        let (before, after) = path.file_name()?.to_str()?.strip_prefix(&stem)?.split_once(DLL_SUFFIX)?;
        let numbers = format!("{before}{after}");
        if numbers.is_empty() {
            return Some(vec![u32::MAX]);
        }
        numbers.strip_prefix('.')?.split('.').map(|number| number.parse().ok()).collect()
    };
    let files = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    files
        .filter_map(|path| Some((version_of(&path)?, path)))
        .filter(|(_, path)| path.is_file())
        .max()
        .map(|(_, path)| path)
}
