mod codecs;
mod damage;
mod outputs;
#[cfg(unix)]
mod saving;

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec2, DVec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::part::{Face, Loop, Operation, Plane, Step, Vertex};

/// As version 1 wrote it. Never change this file: every later release must open it.
const LUG: &str = include_str!("version-1.json");
const LUG_VOLUME: f64 = 5.0 * (600.0 + PI * (50.0 - 16.0)) - 12.0 * PI * 2.25;

fn lug() -> Part {
    read(LUG.as_bytes()).unwrap()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, fraction: f64) {
    assert!((found - expected).abs() <= fraction * expected.abs(), "{found} is not {expected}");
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

/// A prism of lines and arcs with a hole, running either way, on any plane and with any kind of span.
fn any_part() -> impl Strategy<Value = Part> {
    let corner = (25.0..30.0, prop_oneof![Just(0.0), 0.05..0.2, -0.1..-0.05]);
    let turns =
        prop::array::uniform3(prop_oneof![-PI..PI, (-2..=2).prop_map(|quarters| f64::from(quarters) * PI / 2.0)]);
    let span =
        prop::sample::select(vec![[0.0, 20.0], [-20.0, 0.0], [-10.0, 10.0], [-5.0, 15.0], [5.0, 25.0], [-25.0, -5.0]]);
    let origin = prop::array::uniform3(-10.0..10.0);
    (prop::collection::vec(corner, 4..9), any::<bool>(), turns, span, origin).prop_map(
        |(corners, flip, turns, span, origin)| {
            let spoke = |index: usize| DVec2::from_angle(TAU * index as f64 / corners.len() as f64);
            let vertices = corners
                .iter()
                .enumerate()
                .map(|(index, &(reach, bulge))| Vertex { point: spoke(index) * reach, bulge });
            let path = Loop::Path(vertices.collect());
            let holes = vec![Loop::Circle { centre: DVec2::new(2.0, -1.0), radius: 6.0 }];
            let face = Face { boundary: if flip { path.reversed() } else { path }, holes };
            let turn =
                DQuat::from_rotation_x(turns[0]) * DQuat::from_rotation_y(turns[1]) * DQuat::from_rotation_z(turns[2]);
            let plane = Plane::from_axes(origin.into(), turn * DVec3::X, turn * DVec3::Z).unwrap();
            Part::new(vec![Step::new(Operation::Add, plane, span, vec![face])])
        },
    )
}

#[test]
fn version_1_opens_and_is_written_as_it_was() {
    let part = lug();
    assert_near(geometry::measure(&part).unwrap().volume, LUG_VOLUME, 1e-3);
    assert_eq!(String::from_utf8(write(&part, Format::Billet).unwrap()).unwrap(), LUG.replace("\r\n", "\n"));
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let newer = LUG.replace("\"version\": 1", "\"version\": 2, \"lofts\": []");
    assert_fails(read(newer.as_bytes()), "billet-part version 2");
}

#[test]
fn extensions_name_formats_in_any_case() {
    assert_eq!(Format::from_path(Path::new("dir.png/PART.STL")).unwrap(), Format::Stl);
    assert_fails(Format::from_path(Path::new("part.obj")), "json, stl, 3mf");
    assert_fails(Format::from_path(Path::new("part")), "names no format");
}

#[test]
fn byte_order_marks_and_windows_line_ends_change_nothing() {
    for format in [Format::Billet, Format::DeepCad, Format::Vector, Format::SkexGen] {
        let clean = write(&lug(), format).unwrap();
        let windows = format!("\u{feff}\r\n{}", String::from_utf8_lossy(&clean).replace('\n', "\r\n"));
        let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(windows.as_bytes()).unwrap(), read(&clean).unwrap());
        assert_eq!(read(&wide).unwrap(), read(&clean).unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn billet_json_keeps_everything(mut part in any_part(), name in "(?s).{0,12}") {
        part.steps[0].label.clone_from(&name);
        part.name = name;
        prop_assert_eq!(read(&write(&part, Format::Billet).unwrap()).unwrap(), part);
    }
}
