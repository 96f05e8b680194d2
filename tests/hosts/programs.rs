//! Builds C and C++ programs against the shared library, and runs them.

use std::path::{Path, PathBuf};
use std::process::Command;

pub const LUG: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/formats/tests/version-1.json");
pub const SANITISERS: &[&str] = &["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// Where cargo leaves the shared library for tests.
pub fn library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("libbillet.so")
}

/// Compiles a source file of the project, with warnings as errors.
pub fn build(source: &str, options: &[&str]) -> PathBuf {
    let (root, library) = (Path::new(env!("CARGO_MANIFEST_DIR")), library());
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(Path::new(source).file_stem().unwrap());
    let (compiler, standard) = if source.ends_with(".c") { ("cc", "-std=c99") } else { ("c++", "-std=c++17") };
    let mut command = Command::new(compiler);
    command.args([standard, "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror", "-pthread"]);
    command.args(options).arg("-I").arg(root.join("include")).arg(root.join(source)).arg("-o").arg(&program);
    run(command.arg("-Wl,--as-needed").arg(library));
    program
}

/// Runs a program in an empty folder of its own.
pub fn run_apart(command: &mut Command) -> String {
    let folder = tempfile::tempdir().unwrap();
    run(command.current_dir(&folder))
}

/// The standard output of a program that must succeed and leave standard error empty.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success() && errors.is_empty(), "{command:?}: {}\n{out}{errors}", output.status);
    out
}
