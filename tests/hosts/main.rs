//! The shared library, inside programs that use it as hosts do.
#![cfg(target_os = "linux")]

mod circumstances;
mod examples;
mod privacy;
mod programs;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use billet::runtime::{Runtime, RuntimeOptions};
use programs::{LUG, SANITISERS, build, library, run, run_apart};

#[test]
fn misuse_gives_errors_and_prints_nothing() {
    assert_eq!(run_apart(&mut Command::new(build("tests/hosts/misuse.c", SANITISERS))), "");
}

#[test]
fn the_cpp_wrapper_reaches_every_piece_of_a_part() {
    let wrapper = build("tests/hosts/wrapper.cpp", SANITISERS);
    assert_eq!(run_apart(Command::new(wrapper).arg(LUG)), env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_host_may_unload_the_library_and_load_it_again() {
    run_apart(Command::new(build("tests/hosts/unload.c", &[])).arg(library()));
}

#[test]
fn the_library_exports_the_headers_functions_and_nothing_else() {
    let symbols = run(Command::new("nm").args(["--dynamic", "--defined-only", "--format=just-symbols"]).arg(library()));
    let declared: BTreeSet<_> = include_str!("../../include/billet.h")
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic) && !line.starts_with("typedef"))
        .filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next())
        .collect();
    assert_eq!(symbols.lines().collect::<BTreeSet<_>>(), declared);
    assert!(declared.iter().all(|name| name.starts_with("billet_")));
}

#[test]
fn a_command_installed_alone_says_where_to_fetch_the_runtime_and_then_finds_it() {
    // A link is quicker than a copy, and another test's child cannot catch it open for writing.
    let prefix = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (program, private) = (prefix.path().join("bin/billet"), prefix.path().join("lib/billet"));
    fs::create_dir(prefix.path().join("bin")).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_billet"), &program).unwrap();
    let mut info = Command::new(program);
    let advice = String::from_utf8(info.arg("info").env_clear().output().unwrap().stderr).unwrap();
    assert!(advice.contains("pip install") && advice.contains(&format!("--target {private:?}")), "{advice}");

    let (wheel, runtime) = (private.join("onnxruntime/capi"), Runtime::new(&RuntimeOptions::default()).unwrap());
    fs::create_dir_all(&wheel).unwrap();
    std::os::unix::fs::symlink(runtime.library(), wheel.join("libonnxruntime.so.1.28.0")).unwrap();
    assert!(run(&mut info).contains(runtime.version()));
}
