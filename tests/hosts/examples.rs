//! The examples make the parts that they ask for.

use std::f64::consts::PI;
use std::path::Path;
use std::process::Command;

use billet::{formats, geometry};

use crate::programs::{LUG, SANITISERS, build, run};

fn expect_the_parts(example: &mut Command) {
    let folder = tempfile::tempdir().unwrap();
    let out = run(example.current_dir(&folder));
    assert!(!out.contains("not met"), "{out}");
    for number in 1..=4 {
        let volume = stl_volume(&folder.path().join(format!("part-{number}.stl")));
        assert!((volume / 12_000.0 - 1.0).abs() < 2e-3, "{volume}\n{out}");
    }
    for (name, hole) in [("plate.json", 10.0), ("edited.json", 12.0)] {
        let volume = geometry::measure(&formats::load(&folder.path().join(name)).unwrap()).unwrap().volume;
        assert!((volume - 6.0 * (3200.0 - PI * hole * hole / 4.0)).abs() < 0.1, "{name}: {volume}\n{out}");
    }
}

fn stl_volume(path: &Path) -> f64 {
    let tetrahedron = |facet: &[u8]| {
        let numbers: Vec<_> = facet[12..48].as_chunks().0.iter().map(|at| f32::from_le_bytes(*at).into()).collect();
        glam::DMat3::from_cols_slice(&numbers).determinant() / 6.0
    };
    std::fs::read(path).unwrap()[84..].chunks(50).map(tetrahedron).sum()
}

#[test]
fn the_c_example_runs_under_the_sanitisers() {
    expect_the_parts(&mut Command::new(build("examples/headless.c", SANITISERS)));
}

#[test]
fn the_rust_example_runs() {
    // `cargo test` builds it. To run this file alone, do `cargo build --examples` first.
    expect_the_parts(&mut Command::new(Path::new(env!("CARGO_BIN_EXE_billet")).with_file_name("examples/parts")));
}

#[test]
fn the_benchmark_s_driver_prints_a_time_for_each_run() {
    let out = run(Command::new(build("benches/driver.cpp", &[])).args(["measure", LUG, LUG, "1", "3"]));
    assert_eq!(out.lines().filter(|line| line.parse::<f64>().is_ok()).count(), 3, "{out}");
}
