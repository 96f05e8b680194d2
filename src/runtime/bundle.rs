//! A set of graphs and the files that go with them: the one built into the library, or a folder.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::Manifest;
use crate::{Error, Result};

/// Protobuf, and so an ONNX file, can be no larger.
const MOST_FILE_BYTES: u64 = 2 << 30;
const MOST_MANIFEST_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
enum Store {
    Embedded(&'static include_dir::Dir<'static>),
    Folder(PathBuf),
}

impl Store {
    fn read(&self, name: &str, most_bytes: u64) -> Result<Cow<'static, [u8]>> {
        let unreadable = |cause: &dyn ToString| self.fault(&format!("cannot read {name}: {}", cause.to_string()));
        match self {
            Self::Embedded(files) => {
                Ok(files.get_file(name).ok_or_else(|| unreadable(&"it is missing"))?.contents().into())
            }
            Self::Folder(folder) => {
                let path = folder.join(name);
                let metadata = fs::metadata(&path).map_err(|error| unreadable(&error))?;
                if !metadata.is_file() || metadata.len() > most_bytes {
                    return Err(unreadable(&format!("it is no ordinary file of at most {} MiB", most_bytes >> 20)));
                }
                Ok(fs::read(path).map_err(|error| unreadable(&error))?.into())
            }
        }
    }

    fn fault(&self, problem: &str) -> Error {
        Error::Bundle(match self {
            Self::Embedded(_) => format!("the built-in models: {problem}. Install Billet again"),
            Self::Folder(folder) => format!("the models in {}: {problem}. Copy or export them again", folder.display()),
        })
    }
}

/// Opening a bundle reads only its manifest. Each other file is read and checked when it is asked for.
#[derive(Clone, Debug)]
pub struct Bundle {
    store: Store,
    manifest: Manifest,
}

impl Bundle {
    /// The shipped models. A debug build reads them from the source tree, which keeps its links quick.
    pub fn embedded() -> Result<Self> {
        #[cfg(debug_assertions)]
        let files = None;
        #[cfg(not(debug_assertions))]
        let files = {
            static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/onnx");
            Some(&FILES)
        };
        Self::new(
            files.map_or_else(|| Store::Folder(Path::new(env!("CARGO_MANIFEST_DIR")).join("onnx")), Store::Embedded),
        )
    }

    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        // Files are read later, when the host may have changed its working folder.
        let folder = folder.as_ref();
        Self::new(Store::Folder(std::path::absolute(folder).unwrap_or_else(|_| folder.into())))
    }

    fn new(store: Store) -> Result<Self> {
        let manifest = Manifest::parse(&store.read(Manifest::FILE, MOST_MANIFEST_BYTES)?)?;
        Ok(Self { store, manifest })
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Where the bundle is, unless it is built in.
    pub fn folder(&self) -> Option<&Path> {
        match &self.store {
            Store::Embedded(_) => None,
            Store::Folder(folder) => Some(folder),
        }
    }

    /// A file's content, checked against the manifest.
    pub fn bytes(&self, name: &str) -> Result<Cow<'static, [u8]>> {
        let expected = self.manifest.checksum(name).ok_or_else(|| self.store.fault(&format!("there is no {name}")))?;
        let bytes = self.store.read(name, MOST_FILE_BYTES)?;
        if !blake3::hash(&bytes).to_hex().eq_ignore_ascii_case(expected) {
            return Err(self.store.fault(&format!("{name} is damaged, as its checksum is not the manifest's")));
        }
        Ok(bytes)
    }

    /// A JSON file's content, such as a network's settings.
    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(&self.bytes(name)?)
            .map_err(|error| self.store.fault(&format!("cannot read {name}: {error}")))
    }
}
