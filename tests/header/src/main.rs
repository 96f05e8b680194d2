//! Rewrites `include/billet.h` from `src/capi`.

use std::path::{Path, PathBuf};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn header() -> Vec<u8> {
    let config = cbindgen::Config::from_file(in_project("src/capi/cbindgen.toml")).expect("cbindgen's settings");
    let builder = cbindgen::Builder::new().with_config(config).with_src(in_project("src/capi/mod.rs"));
    let mut header = Vec::new();
    builder.generate().expect("src/capi should parse").write(&mut header);
    header
}

fn main() -> std::io::Result<()> {
    std::fs::write(in_project("include/billet.h"), header())
}

#[test]
fn the_committed_header_is_current() {
    let committed = std::fs::read(in_project("include/billet.h")).unwrap();
    assert!(committed == header(), "include/billet.h is out of date: run `cargo run -p billet-header`");
}
