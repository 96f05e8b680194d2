use billet::Part;
use billet::language::described::Cloud;
use billet::part::{Face, Loop, Operation, Plane, Step};
use glam::{DVec2, Vec3};

use super::baseline::Captions;
use super::metrics::{Solid, f1, posed_chamfer, set_metrics};

fn block(plane: Plane, holes: usize, steps: usize) -> Part {
    let hole = |index: usize| Loop::Circle { centre: DVec2::X * (index as f64 - 1.0), radius: 0.2 };
    let face =
        Face { boundary: Loop::rectangle(DVec2::ZERO, DVec2::new(4.0, 2.0)), holes: (0..holes).map(hole).collect() };
    Part::new(vec![Step::new(Operation::Add, plane, [0.0, 0.5], vec![face]); steps])
}

#[test]
fn f1_compares_counts_and_only_the_strict_one_minds_a_missing_kind() {
    let score = |a: &Part, b: &Part| f1(&[(a, b)]).map(|score| (score * 10.0).round() / 10.0);
    assert_eq!(score(&block(Plane::XY, 3, 1), &block(Plane::XY, 1, 1)), [75.0, 100.0, 83.3]);
    assert_eq!(score(&block(Plane::XY, 2, 1), &block(Plane::XY, 0, 2)), [100.0, 66.7, 57.1]);
}

#[test]
fn the_posed_distance_ignores_a_quarter_turn() {
    let [flat, upright] = [Plane::XY, Plane::YZ].map(|plane| Solid::of(&block(plane, 0, 1), 0).unwrap().centred);
    assert!(flat.chamfer(&upright) > 0.2 && posed_chamfer(&flat, &upright) < 0.003);
}

#[test]
fn set_metrics_match_a_worked_example() {
    let [left, near, right] = [-1.0, -0.5, 1.0].map(|x| Cloud::new(vec![Vec3::X * x]));
    let figures = set_metrics(&[&left, &near], &[&left, &right]);
    assert!(figures.iter().zip([50.0, 225.0, 50.0]).all(|(got, wanted)| (got - wanted).abs() < 1e-6), "{figures:?}");
}

#[test]
fn the_nearest_caption_shares_the_rarest_words() {
    let captions =
        Captions::new(&["the shape is a ring", "one hexagonal nut", "the shape is a box", "the shape is a rod"]);
    assert_eq!(captions.nearest("The hexagonal shape"), Some(1));
}
