//! `billet info`.

use billet::Result;
use billet::flow::Sampler;
use serde_json::json;

use crate::Status;
use crate::arguments::EngineChoices;
use crate::console::Console;

pub fn run(choices: &EngineChoices, console: Console) -> Result<Status> {
    let engine = choices.start(Sampler::default())?;
    let (runtime, bundle) = (engine.runtime(), engine.bundle());
    let (format, names): (_, Vec<_>) = (bundle.manifest().version(), bundle.manifest().names().collect());
    // Reading a file holds it against its checksum.
    let bytes = names.iter().map(|name| Ok(bundle.bytes(name)?.len())).sum::<Result<usize>>()?;
    let folder = bundle.folder().map(|folder| folder.to_string_lossy());
    let (version, library) = (env!("CARGO_PKG_VERSION"), runtime.library().to_string_lossy());
    let record = json!({
        "version": version,
        "runtime": {"version": runtime.version(), "library": library, "threads": runtime.threads()},
        "device": runtime.device().to_string(),
        "device_reason": runtime.reason(),
        "bundle": {"folder": folder, "format": format, "files": names, "bytes": bytes},
    });
    let (source, megabytes) = (folder.unwrap_or("built in".into()), bytes as f64 / 1e6);
    let lines = [
        format!("Billet {version}"),
        format!("runtime: ONNX Runtime {}, {} threads, from {library}", runtime.version(), runtime.threads()),
        format!("device:  {}, since {}", runtime.device(), runtime.reason()),
        format!("bundle:  {source}, format {format}, {} files, {megabytes:.1} MB, checksums correct", names.len()),
    ];
    console.result(&record, &lines).map(|()| Status::Met)
}
