//! Whatever a host is like, each job gives the answer that it gives alone. `host.cpp` sets up each circumstance.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use billet::runtime::{Runtime, RuntimeOptions};

use crate::programs::{build, run, run_apart};

static HOST: LazyLock<PathBuf> = LazyLock::new(|| build("tests/hosts/host.cpp", &[]));
static ALONE: LazyLock<String> = LazyLock::new(|| run_apart(&mut host("alone")));

fn host(arguments: &str) -> Command {
    let mut command = Command::new(&*HOST);
    command.args(arguments.split(' '));
    command
}

/// Returns what the host printed before its answers.
fn expect_the_same_answers(command: &mut Command) -> String {
    let out = run_apart(command);
    out.strip_suffix(&*ALONE).unwrap_or_else(|| panic!("{command:?} printed {out}, and alone {}", *ALONE)).into()
}

#[test]
fn eight_threads_share_an_engine_in_four_gigabytes_of_address_space() {
    expect_the_same_answers(&mut host("four-gigabytes"));
}

#[test]
fn a_cancel_stops_a_job_at_once_and_spoils_no_later_one() {
    expect_the_same_answers(&mut host("cancelled"));
}

#[test]
fn a_decimal_comma_changes_nothing() {
    let locales = tempfile::tempdir().unwrap();
    run(Command::new("localedef").args(["-i", "de_DE", "-f", "ISO-8859-1"]).arg(locales.path().join("de_DE")));
    expect_the_same_answers(host("decimal-comma de_DE").env("LOCPATH", locales.path()));
}

#[test]
fn the_hosts_traps_and_rounding_are_set_aside_and_restored() {
    expect_the_same_answers(&mut host("float-traps"));
}

/// A copy has the same soname and symbols as Billet's, which is the hardest case to keep apart.
#[test]
fn a_host_may_have_an_onnx_runtime_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("libonnxruntime.so.1");
    fs::copy(Runtime::new(&RuntimeOptions::default()).unwrap().library(), &copy).unwrap();
    expect_the_same_answers(host("another-runtime").arg(copy));
}

#[test]
fn the_host_exits_cleanly_whatever_becomes_of_its_engine() {
    for ending in ["freed-at-exit", "never-freed", "busy-at-exit"] {
        expect_the_same_answers(&mut host(ending));
    }
}

#[test]
fn memory_stays_flat() {
    expect_the_same_answers(&mut host("memory 15 300 6"));
}

#[test]
#[ignore = "takes many minutes"]
fn memory_stays_flat_at_length() {
    print!("{}", expect_the_same_answers(&mut host("memory 10000 10000 200")));
}

#[test]
#[ignore = "a timing"]
fn how_long_a_cancel_can_take() {
    print!("{}", expect_the_same_answers(&mut host("cancel-delay")));
}
