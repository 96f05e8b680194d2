//! Reading a file within the size limit, and replacing one atomically.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result, limits};

/// Linux's own limit on a chain of symbolic links.
const MOST_LINKS: usize = 40;

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { path: path.to_owned(), source }
}

/// A part file's bytes. A file or pipe past the size limit is refused without being read whole.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(at(path))?;
    let size = file.metadata().map_err(at(path))?.len();
    super::within_file_limit(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(at(path))?;
    super::within_file_limit(bytes.len() as u64)?;
    Ok(bytes)
}

/// Fails if a file could not be saved at `path`. Changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    Staged::new(path, &[]).map(drop)
}

/// A file's new content, safely on disk beside it. Dropping this leaves the file as it was, so several files can be
/// staged and then committed only if all could be written.
pub struct Staged {
    path: PathBuf,
    content: Content,
}

enum Content {
    Beside {
        temporary: TempPath,
        target: PathBuf,
    },
    /// For a pipe or a device such as /dev/stdout, which must be written to and not replaced.
    Stream(Vec<u8>),
}

impl Staged {
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        Ok(Self { path: path.to_owned(), content: stage(path, bytes).map_err(at(path))? })
    }

    pub fn commit(self) -> Result<()> {
        let done = match self.content {
            Content::Beside { temporary, target } => temporary.persist(target).map_err(|failure| failure.error),
            Content::Stream(bytes) => fs::write(&self.path, bytes),
        };
        done.map_err(at(&self.path))
    }
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<Content> {
    let old = match fs::metadata(path) {
        Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => return Ok(Content::Stream(bytes.to_vec())),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // Renaming needs only the folder's permission, so ask for the file's as well.
        Ok(old) => File::options().append(true).open(path).map(|_| Some(old))?,
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path);
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::new(ErrorKind::NotFound, "the folder does not exist"));
    }
    // Creating it ourselves gives a new file the usual permissions, and keeps the temporary name out of errors.
    let create = |path: &Path| File::create_new(path);
    let (mut file, temporary) = tempfile::Builder::new().prefix(".billet-").make_in(folder, create)?.into_parts();
    if let Some(old) = old {
        #[cfg(unix)]
        keep_owner(&file, &old);
        file.set_permissions(old.permissions())?;
    }
    if !bytes.is_empty() {
        file.write_all(bytes)?;
        file.sync_all()?;
    }
    Ok(Content::Beside { temporary, target })
}

/// Only root may give a file away, so each change is made where it is allowed.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, None, Some(old.gid()));
    _ = fchown(file, Some(old.uid()), None);
}

/// The file that a symbolic link leads to, which need not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS + 1).last().unwrap_or_default()
}
