//! STEP files. The `billet-step` program translates them, so that only it needs OpenCascade.

use std::env::{self, consts::EXE_SUFFIX};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use billet::formats::{self, Format};
use billet::{Error, Part, Result};

const ADVICE: &str = "It is built on OpenCascade, by plugins/occt/build in Billet's source, and belongs beside billet";

/// Fails unless `billet-step` is there and starts.
pub fn check_available() -> Result<()> {
    translate("check", &[]).map(drop)
}

/// Billet's own JSON in place of a STEP file's content. Any other content is left as it is.
pub fn to_readable(bytes: Vec<u8>) -> Result<Vec<u8>> {
    const MARK: &str = "ISO-10303-21";
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let start = text.trim_start();
    if !(start.starts_with(MARK) || start.starts_with("/*") && start.contains(MARK)) {
        return Ok(bytes);
    }
    // Older systems write names in their own code page, which OpenCascade is left to make sense of.
    translate("read", if is_malformed { &bytes } else { text.as_bytes() })
}

/// The content of a STEP file. A part with no name takes the file's, which other systems then show for it.
pub fn write(part: &Part, path: &Path) -> Result<Vec<u8>> {
    let mut part = part.clone();
    if let (true, Some(stem), Some(_)) = (part.name.is_empty(), path.file_stem(), path.extension()) {
        part.name = stem.to_string_lossy().into();
    }
    translate("write", &formats::write(&part, Format::Billet)?)
}

fn translate(job: &str, input: &[u8]) -> Result<Vec<u8>> {
    let name = format!("billet-step{EXE_SUFFIX}");
    let own = env::current_exe().and_then(|path| path.canonicalize());
    let program = own.map_err(|source| Error::Io { path: "billet".into(), source })?.with_file_name(name);
    let unusable = |why: &str| Error::Runtime(format!("STEP files need {}, which {why}. {ADVICE}", program.display()));
    let Output { status, stdout, stderr } = match run(&program, job, input) {
        Ok(output) => output,
        Err(error) if error.kind() == ErrorKind::NotFound => return Err(unusable("is missing")),
        Err(error) => return Err(unusable(&format!("could not be run ({error})"))),
    };
    let said = String::from_utf8_lossy(&stderr);
    match status.code() {
        Some(0) => Ok(stdout),
        Some(1) => Err(Error::Format(said.trim().into())),
        // The loader's status when a library is missing.
        Some(127) => Err(unusable(&format!("could not start ({})", said.trim()))),
        _ => Err(Error::Format(format!("OpenCascade failed on it ({status}) {said}").trim().into())),
    }
}

fn run(program: &Path, job: &str, input: &[u8]) -> io::Result<Output> {
    let mut child = Command::new(program);
    let mut child = child.arg(job).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // It reads everything before it writes. If it stops early, its status tells why.
    _ = child.stdin.take().map(|mut pipe| pipe.write_all(input));
    child.wait_with_output()
}
