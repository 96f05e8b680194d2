//! A run opens no network connection and writes nothing but its output, as `strace` sees it.

use std::fs;
use std::process::Command;

use crate::programs::{LUG, run};

/// The calls that take a file's name and change nothing.
const LOOKING: &str = "access faccessat faccessat2 getcwd lstat newfstatat readlink readlinkat stat statfs statx";

/// Every call on a socket, every program started, and every call on a file's name that could change something.
fn effects(arguments: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let mut strace = Command::new("strace");
    strace.args(["--follow-forks", "--output-separately", "--quiet=all", "--signal=none", "--trace=%network,%file"]);
    strace.arg("--output=trace").arg(env!("CARGO_BIN_EXE_billet")).args(arguments).args(["-o", "out.json"]);
    // Our scripts switch off telemetry in the environment, and a user's shell does not.
    run(strace.current_dir(&folder).env("HOME", folder.path()).env_remove("ORT_DISABLE_TELEMETRY"));

    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let traces: String =
        files.filter(|file| file.file_stem().unwrap() == "trace").flat_map(fs::read_to_string).collect();
    let is_effect = |line: &&str| match line.split_once('(') {
        Some(("open" | "openat", rest)) => !rest.contains("O_RDONLY") || rest.contains("O_CREAT"),
        Some(("execve", rest)) => !rest.contains(env!("CARGO_BIN_EXE_billet")),
        Some((call, _)) => !LOOKING.split(' ').any(|harmless| harmless == call),
        None => false,
    };
    traces.lines().filter(is_effect).map(String::from).collect()
}

#[test]
fn a_job_only_stages_its_output_and_renames_it() {
    let jobs: [&[&str]; 3] = [
        &["generate", "--area", "60cm2", "--volume", "12cm3"],
        &["text", "80 x 40 x 6 mm plate"],
        &["edit", LUG, "scale it by 2"],
    ];
    for job in jobs {
        let effects = effects(job);
        assert!(effects.iter().any(|call| call.starts_with("rename") && call.contains("out.json")), "{effects:#?}");
        assert!(effects.iter().all(|call| call.contains("/.billet-")), "{effects:#?}");
    }
}
