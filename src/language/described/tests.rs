use glam::DVec2;

use super::*;
use crate::Error;
use crate::part::{Face, Operation, Plane, Step};

fn disc(x: f64, radius: f64) -> Loop {
    Loop::Circle { centre: DVec2::new(x, 0.0), radius }
}

fn plate(width: f64, thickness: f64, holes: &[f64]) -> Part {
    let boundary = Loop::rectangle(DVec2::ZERO, DVec2::new(96.0, width));
    let face = Face { boundary, holes: holes.iter().map(|&x| disc(x, 4.0)).collect() };
    Part::new(vec![Step::new(Operation::Add, Plane::XY, [0.0, thickness], vec![face])])
}

fn with(mut part: Part, operation: Operation, span: [f64; 2], ring: Loop) -> Part {
    part.steps.push(Step::new(operation, Plane::XY, span, vec![ring.into()]));
    part
}

fn ranked(parts: &[Part], edited: Option<&Part>) -> Vec<Part> {
    rank(parts.iter().map(|part| (part.clone(), 1)), edited, Control::default()).unwrap()
}

#[test]
fn the_candidate_that_the_others_agree_with_beats_the_most_probable() {
    let [cube, narrow, middle, wide] =
        [(96.0, 96.0), (30.0, 6.0), (48.0, 6.0), (66.0, 6.0)].map(|(w, t)| plate(w, t, &[]));
    let order = ranked(&[cube.clone(), narrow, middle.clone(), wide.clone(), middle.clone()], None);
    assert_eq!((order.len(), &order[0], &order[3]), (4, &middle, &cube));
}

#[test]
fn the_commonest_number_of_holes_wins() {
    let parts = [plate(48.0, 6.0, &[0.0]), plate(46.0, 6.0, &[-30.0, 30.0]), plate(50.0, 6.0, &[-32.0, 32.0])];
    assert_eq!(ranked(&parts, None)[2], parts[0]);
}

#[test]
fn separate_bodies_are_returned_only_when_most_candidates_have_them() {
    let whole = plate(48.0, 6.0, &[]);
    let apart = with(whole.clone(), Operation::Add, [0.0, 6.0], disc(80.0, 10.0));
    assert_eq!(ranked(&[apart.clone(), whole.clone()], None), std::slice::from_ref(&whole));
    assert_eq!(ranked(&[whole, apart.clone(), apart.clone()], None)[0], apart);
}

#[test]
fn a_cut_that_misses_is_taken_out_of_a_new_part_and_is_no_edit() {
    let part = plate(48.0, 6.0, &[]);
    let missed = [with(part.clone(), Operation::Cut, [0.0, 6.0], disc(80.0, 10.0))];
    assert_eq!(ranked(&missed, None), std::slice::from_ref(&part));
    assert_eq!(ranked(&missed, Some(&part)), []);
}

#[test]
fn ranking_can_be_cancelled() {
    let result = rank(std::iter::once((plate(48.0, 6.0, &[]), 1)), None, Control::new(&|_| false));
    assert!(matches!(result, Err(Error::Cancelled)));
}

#[test]
fn the_summary_counts_like_features_together() {
    let part = with(plate(48.0, 6.0, &[-30.0, 30.0]), Operation::Add, [6.0, 20.0], disc(0.0, 10.0));
    assert_eq!(summary(&part), "A rectangular body with 2 round holes and a round boss, 96 × 48 × 20 mm overall");
}

#[test]
fn a_cloud_is_spread_by_area() {
    let mesh = geometry::mesh_coarse(&plate(48.0, 24.0, &[])).unwrap();
    let cloud = Cloud::on(&mesh, (1..=4000).map(even_draw));
    let on_top = cloud.points().iter().filter(|point| point.z > 23.9999).count() as f64 / 4000.0;
    assert!((on_top - 96.0 * 48.0 / mesh.measures().area).abs() < 0.01);
}

#[test]
fn the_chamfer_distance_sums_the_mean_squared_gaps_each_way() {
    let along = |xs: &[f32]| Cloud::new(xs.iter().map(|&x| Vec3::X * x).collect());
    assert_eq!(along(&[0.0, 1.0, 2.0, 3.0, 4.0]).chamfer(&along(&[6.0])), (36.0 + 25.0 + 16.0 + 9.0 + 4.0) / 5.0 + 4.0);
}
