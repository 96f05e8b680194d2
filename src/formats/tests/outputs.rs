//! Meshes, drawings and pictures, read back.

use std::io::{Cursor, Read};

use dxf::entities::EntityType;

use super::*;

fn volume_of(corners: &[DVec3]) -> f64 {
    let cone =
        |triangle: &[DVec3]| (triangle[0] - corners[0]).dot((triangle[1] - corners[0]).cross(triangle[2] - corners[0]));
    corners.chunks(3).map(cone).sum::<f64>() / 6.0
}

#[test]
fn binary_stl_holds_the_solid() {
    let bytes = write(&lug(), Format::Stl).unwrap();
    let facets = bytes[84..].as_chunks::<50>().0;
    assert_eq!(bytes[80..84], (facets.len() as u32).to_le_bytes());
    let numbers: Vec<f64> = facets
        .iter()
        .flat_map(|facet| facet[12..48].as_chunks().0)
        .map(|number| f32::from_le_bytes(*number).into())
        .collect();
    assert_near(volume_of(&numbers.chunks(3).map(DVec3::from_slice).collect::<Vec<_>>()), LUG_VOLUME, 1e-3);
}

#[test]
fn stl_stays_precise_far_from_the_origin() {
    let mut part = lug();
    part.translate(DVec3::splat(900_000.03));
    let text = String::from_utf8(write(&part, Format::Stl).unwrap()).unwrap();
    let vertex =
        |line: &str| DVec3::from_slice(&line.split(' ').map(|number| number.parse().unwrap()).collect::<Vec<_>>());
    let corners: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("vertex ")).map(vertex).collect();
    assert_near(volume_of(&corners), LUG_VOLUME, 1e-3);
    assert_near(corners.iter().map(|corner| corner.x).fold(f64::MAX, f64::min), 900_000.03, 1e-9);
}

#[test]
fn a_name_stays_text_in_3mf() {
    let part = Part { name: "Öse \"<a&b>\"\u{1}".into(), ..lug() };
    let mut archive = zip::ZipArchive::new(Cursor::new(write(&part, Format::ThreeMf).unwrap())).unwrap();
    let mut model = String::new();
    archive.by_name("3D/3dmodel.model").unwrap().read_to_string(&mut model).unwrap();
    assert!(model.contains("name=\"Öse &quot;&lt;a&amp;b>&quot; \""));
    assert_eq!(model.matches("<triangle ").count(), geometry::mesh(&part).unwrap().triangles.len());
}

#[test]
fn dxf_has_true_arcs_and_lines_up_parallel_sketches() {
    let mut part = Part::new(lug().steps);
    let underside = Plane { origin: DVec3::new(20.0, 0.0, 5.0), x_axis: DVec3::X, normal: DVec3::NEG_Z };
    let half_disc = Loop::Path(vec![Vertex::new(2.0, 3.0, 1.0), Vertex::new(-2.0, 3.0, 0.0)]);
    part.steps.push(Step::new(Operation::Cut, underside, [0.0, 1.0], vec![half_disc.into()]).labelled("A\n0\nEOF"));
    let drawing = dxf::Drawing::load(&mut Cursor::new(write(&part, Format::Dxf).unwrap())).unwrap();
    let round = |entity: &dxf::entities::Entity| match &entity.specific {
        EntityType::Arc(arc) => Some(vec![arc.center.x, arc.center.y, arc.radius, arc.start_angle, arc.end_angle]),
        EntityType::Circle(circle) => Some(vec![circle.center.x, circle.center.y, circle.radius]),
        _ => None,
    };
    let found: Vec<_> =
        drawing.entities().filter_map(|entity| Some((entity.common.layer.as_str(), round(entity)?))).collect();
    let expected = [
        ("1_add_Plate", vec![30.0, 0.0, 10.0, 270.0, 90.0]),
        ("1_add_Plate", vec![30.0, 0.0, 4.0]),
        ("3_cut_A_0_EOF", vec![20.0, -3.0, 2.0, 180.0, 0.0]),
        ("2_cut_Pin_hole", vec![51.5, -8.5, 1.5]),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_picture_shows_three_shaded_faces_and_no_hidden_edge() {
    let square = Loop::rectangle(DVec2::ZERO, DVec2::ONE).into();
    let cube = Part::new(vec![Step::new(Operation::Add, Plane::XY, [0.0, 1.0], vec![square])]);
    let picture = picture::render(&geometry::mesh(&cube).unwrap(), [300, 300]).unwrap();
    let red = |x: usize, y: usize| picture.pixels[300 * y + x][0];
    assert!(red(0, 0) == 255 && red(150, 70) > red(90, 190) && red(90, 190) > red(220, 190));
    // Below the top face, a row crosses three upright edges. The fourth is behind the cube.
    let is_line = |x| red(x, 170) < 60;
    assert_eq!((1..300).filter(|x| is_line(*x) && !is_line(x - 1)).count(), 3);

    let sheet = picture::contact_sheet([&cube, &Part::default(), &cube], 2, 300).unwrap();
    assert_eq!([sheet.width, sheet.height], [600, 600]);
    assert_eq!(sheet.pixels[600 * 450..][..300], picture.pixels[300 * 150..][..300]);
}

#[test]
fn the_same_part_is_the_same_bytes() {
    for format in Format::ALL {
        assert!(write(&lug(), format).unwrap() == write(&lug(), format).unwrap(), "{format:?}");
    }
}

#[test]
fn no_format_writes_an_invalid_solid() {
    let mut part = Part::new(lug().steps[..1].to_vec());
    part.steps.push(Step { operation: Operation::Cut, ..part.steps[0].clone() });
    for format in Format::ALL {
        assert!(matches!(write(&part, format), Err(Error::InvalidPart(_))), "{format:?}");
    }
}
