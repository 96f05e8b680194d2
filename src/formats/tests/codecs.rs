//! The research formats, against worked examples and through round trips.

use super::*;
use crate::formats::vector::{CIRCLE, END, EXTRUDE, LINE, START_LOOP, row};

pub(super) const SKEXGEN: &str = "line,6,12 <curve_end> line,56,12 <curve_end> line,56,50 <curve_end> \
    line,6,50 <curve_end> <loop_end> circle,31,39,31,23,39,31,23,31 <curve_end> <loop_end> <face_end> <sketch_end> \
    add,31,39,31,31,31,1,0,0,0,1,0,0,0,1,36,31,31 <extrude_end>";

/// Half a disc with a hole. The hole comes first, and the arc's key sorts before the line's.
pub(super) const TEXT2CAD: &str = r#"{"parts": {"part_1": {
    "coordinate_system": {"Euler Angles": [0, 0, -90], "Translation Vector": [0, 0.2, 0]},
    "sketch": {"face_1": {
        "loop_1": {"circle_1": {"Center": [0.375, 0.15], "Radius": 0.05}},
        "loop_2": {
            "line_1": {"Start Point": [0, 0], "End Point": [0.25, 0]},
            "line_2": {"Start Point": [0.25, 0], "End Point": [0.75, 0]},
            "arc_1": {"Start Point": [0.75, 0], "Mid Point": [0.375, 0.375], "End Point": [0, 0]}}}},
    "extrusion": {"extrude_depth_towards_normal": 0.2, "extrude_depth_opposite_normal": 0.1,
        "sketch_scale": 0.75, "operation": "NewBodyFeatureOperation"}}}}"#;

/// The exact area and volume of a part that is one prism of one face.
fn prism(part: &Part) -> [f64; 2] {
    let (step, face) = (&part.steps[0], &part.steps[0].faces[0]);
    let end = face.boundary.signed_area().abs() - face.holes.iter().map(|hole| hole.signed_area().abs()).sum::<f64>();
    [2.0 * end + step.depth() * face.loops().map(Loop::perimeter).sum::<f64>(), end * step.depth()]
}

/// Holds the reach of `kept` against that of `part` times `scale`, along the axes and a slant.
#[track_caller]
fn assert_same_place(kept: &Part, part: &Part, scale: f64, tolerance: f64) {
    for direction in [DVec3::X, DVec3::Y, DVec3::Z, DVec3::new(0.6, -0.64, 0.48)] {
        let [found, expected] = [kept, part].map(|part| DVec2::from(part.steps[0].extent(direction)));
        assert!(found.abs_diff_eq(expected * scale, tolerance), "{found} is not {}", expected * scale);
    }
}

#[test]
fn a_vector_decodes_to_its_known_figures_and_back() {
    let rows = [
        row(START_LOOP, &[]),
        row(LINE, &[223, 128]),
        row(LINE, &[223, 176]),
        row(LINE, &[128, 176]),
        row(LINE, &[128, 128]),
        row(START_LOOP, &[]),
        row(CIRCLE, &[176, 152, 12]),
        row(EXTRUDE, &[128, 128, 128, 128, 128, 128, 96, 160, 128, 0, 0]),
        row(END, &[]),
    ];
    let part = vector::decode(&rows).unwrap();
    let [area, volume] = prism(&part);
    assert_near(area, 1.225_315, 1e-5);
    assert_near(volume, 0.064_004, 1e-5);
    assert_eq!(vector::decode(&rows[..8]).unwrap(), part);
    assert_eq!(read(format!("{{\"vec\": {:?}}}", rows.map(|row| row.map(f64::from))).as_bytes()).unwrap(), part);
    assert_eq!(vector::encode(&part, 1.0).unwrap(), rows);
    assert_fails(vector::decode(&rows[..7]), "never extruded");
    assert_fails(vector::decode(&rows[1..]), "outside any loop");
}

#[test]
fn a_vector_keeps_each_square_plane_exactly() {
    let square = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z];
    for plane in
        square.iter().flat_map(|normal| square.map(|x_axis| Plane::from_axes(DVec3::ZERO, x_axis, *normal))).flatten()
    {
        let face = Loop::rectangle(DVec2::splat(0.25), DVec2::splat(0.5)).into();
        let part = Part::new(vec![Step::new(Operation::Add, plane, [0.0, 0.25], vec![face])]);
        assert_eq!(vector::decode(&vector::encode(&part, 1.0).unwrap()).unwrap().steps[0].plane, plane);
    }
}

#[test]
fn skexgen_text_decodes_to_its_known_figures_and_prints_back() {
    let model: skexgen::Model = SKEXGEN.parse().unwrap();
    let [area, volume] = prism(&model.to_part().unwrap());
    assert_near(area, 3.651_035, 1e-5);
    assert_near(volume, 0.278_302, 1e-5);
    assert_eq!(model.to_string(), SKEXGEN);
    assert_eq!(SKEXGEN.replace("extrude_end", "extrusion_end").parse::<skexgen::Model>().unwrap(), model);
}

#[test]
fn text2cad_follows_key_order_and_finds_the_boundary() {
    let part = read(TEXT2CAD.as_bytes()).unwrap();
    assert_eq!(part.steps[0].plane, Plane { origin: DVec3::new(0.0, 0.2, 0.0), ..Plane::XZ });
    assert_eq!(part.steps[0].span, [-0.1, 0.2]);
    assert_near(prism(&part)[1], 0.3 * PI * (0.375_f64.powi(2) / 2.0 - 0.0025), 1e-12);
}

#[test]
fn a_part_that_a_token_format_would_lose_is_refused() {
    let with_holes = |count: u32, radius| {
        let mut part = lug();
        let hole = |index| Loop::Circle { centre: DVec2::new(3.0 + 4.0 * f64::from(index), 6.0), radius };
        part.steps[0].faces[0].holes = (0..count).map(hole).collect();
        Part::new(part.steps)
    };
    assert_fails(write(&with_holes(6, 1.0), Format::Vector), "holds 6 loops in a face, and this part needs 7");
    assert_fails(write(&with_holes(1, 0.01), Format::SkexGen), "too fine");
    let mut foil = Part::new(lug().steps[..1].to_vec());
    foil.steps[0].span[1] = 0.01;
    assert_fails(write(&foil, Format::Vector), "too fine");
    foil.steps[0].plane.x_axis = DVec3::new(0.6, 0.8, 0.0);
    assert_fails(write(&foil, Format::SkexGen), "turned plane");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn deepcad_keeps_the_solid_whichever_way_its_curves_point(part in any_part(), flips: u16) {
        let mut document = deepcad::to_value(&part, [DVec3::ZERO; 2]);
        let loops = document["entities"]["sketch_1"]["profiles"]["profile_1"]["loops"].as_array_mut().unwrap();
        for (index, curve) in loops[0]["profile_curves"].as_array_mut().unwrap().iter_mut().enumerate() {
            if flips >> index & 1 == 1 {
                (curve["start_point"], curve["end_point"]) = (curve["end_point"].take(), curve["start_point"].take());
            }
        }
        loops.reverse();
        let kept = read(document.to_string().as_bytes()).unwrap();
        assert_same_place(&kept, &part, 1.0, 1e-6);
        assert_near(prism(&kept)[1], prism(&part)[1], 1e-9);
    }

    #[test]
    fn a_vector_keeps_the_solid_to_its_grid(part in any_part()) {
        let scale = vector::scale_for(geometry::measure(&part).unwrap().bounds);
        let kept = read(&write(&part, Format::Vector).unwrap()).unwrap();
        assert_same_place(&kept, &part, scale, 0.04);
        assert_near(prism(&kept)[1], prism(&part)[1] * scale.powi(3), 0.07);
    }

    #[test]
    fn skexgen_keeps_the_solid_to_its_grid(mut part in any_part()) {
        part.steps[0].plane = Plane { origin: part.steps[0].plane.origin, ..Plane::YZ };
        let scale = skexgen::scale_for(&part);
        let kept = read(&write(&part, Format::SkexGen).unwrap()).unwrap();
        assert_same_place(&kept, &part, scale, 0.16);
        assert_near(prism(&kept)[1], prism(&part)[1] * scale.powi(3), 0.15);
    }
}
