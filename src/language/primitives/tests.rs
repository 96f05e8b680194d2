use glam::{DVec2, DVec3};
use proptest::prelude::*;

use super::pair::{Corner, Ring, TOKENS};
use super::syntax::State;
use super::*;
use crate::geometry;
use crate::part::{Face, Loop, Operation, Plane, Step};

fn circle(x: f64, y: f64, radius: f64) -> Loop {
    Loop::Circle { centre: DVec2::new(x, y), radius }
}

/// A plate with two holes and a boss, in awkward numbers, upside down and far from the origin.
fn awkward_part() -> Part {
    let plane = Plane { origin: DVec3::new(101.7, -33.3, 7.1), x_axis: DVec3::Y, normal: DVec3::NEG_Z };
    let boundary = Loop::rectangle(DVec2::new(3.21, 1.1), DVec2::new(81.28, 50.8));
    let plate = Face { boundary, holes: vec![circle(-25.4, 1.1, 3.175), circle(31.75, 1.1, 4.7625)] };
    Part::new(vec![
        Step::new(Operation::Add, plane, [0.0, 6.35], vec![plate]).labelled("Plate"),
        Step::new(Operation::Add, plane, [6.35, 19.05], vec![circle(3.21, 1.1, 9.525).into()]),
    ])
}

fn pair(operation: Operation, span: [i8; 2], rings: Vec<Ring>) -> Pair {
    Pair { faces: vec![rings], operation, axis: 2, span, zoom: 0 }
}

fn path(points: &[[i8; 2]]) -> Ring {
    Ring::Path(points.iter().map(|&point| Corner { point, sweep: 0 }).collect())
}

fn square() -> Ring {
    path(&[[-24, -24], [24, -24], [24, 24], [-24, 24]])
}

proptest! {
    #[test]
    fn whatever_the_automaton_allows_is_a_pair_that_never_panics(choices in prop::collection::vec(any::<usize>(), 400)) {
        let (mut state, mut tokens) = (State::Init, Vec::new());
        for choice in choices {
            if state == State::Pad {
                let pair = Pair::from_tokens(&tokens).unwrap();
                prop_assert_eq!(Pair::from_tokens(&pair.tokens()), Some(pair.clone()));
                let part = awkward_part();
                let results = [
                    part_of(std::slice::from_ref(&pair)),
                    revise(&part, &[Change::Redraw(0, pair.clone())]),
                    revise(&part, &[Change::Shape(pair)]),
                ];
                prop_assert!(results.iter().flatten().all(|part| geometry::validate(part).is_ok()));
                break;
            }
            let allowed: Vec<u8> = (0..TOKENS as u8).filter(|&token| state.allows(token)).collect();
            tokens.push(allowed[choice % allowed.len()]);
            state = state.after(tokens[tokens.len() - 1]);
        }
    }

    #[test]
    fn a_drawing_does_not_depend_on_place_size_or_direction(scale in 0.01..100.0, shift in -1e3..1e3) {
        let part = awkward_part();
        let mut moved = part.clone();
        moved.scale(scale);
        moved.translate(DVec3::splat(shift));
        moved.steps[0].loops_mut().for_each(|ring| *ring = ring.reversed());
        moved.steps[0].faces[0].holes.reverse();
        prop_assert_eq!(Frame::around(&moved).draw(&moved), Frame::around(&part).draw(&part));
    }
}

#[test]
fn each_pooling_gives_its_number_of_codes() {
    let tokens = pair(Operation::Add, [0, 4], vec![square(), Ring::Circle { centre: [0, 0], radius: 9 }]).tokens();
    let codes = |pooling: Pooling| pooling.split(&tokens).passages.iter().map(Passage::primitives).sum::<usize>();
    assert_eq!([Pooling::Coordinate, Pooling::Curve, Pooling::Loop, Pooling::Single].map(codes), [11, 8, 5, 1]);
}

#[test]
fn a_redrawn_step_keeps_what_the_edit_left_alone() {
    let part = awkward_part();
    let mut plate = Frame::around(&part).draw(&part).remove(0);
    let Ring::Circle { radius, .. } = &mut plate.faces[0][1] else { panic!("the first hole is round") };
    *radius += 4;
    let edited = revise(&part, &[Change::Redraw(0, plate)]).unwrap();
    let (before, after) = (&part.steps[0], &edited.steps[0]);
    assert_eq!(edited.steps[1], part.steps[1]);
    assert_eq!((&after.label, after.plane, after.span), (&before.label, before.plane, before.span));
    assert_eq!(after.faces[0].boundary, before.faces[0].boundary);
    assert_eq!(after.faces[0].holes[1], before.faces[0].holes[1]);
    assert_eq!(after.faces[0].holes[0], circle(-25.4, 1.1, 7.0));
}

#[test]
fn a_new_step_meets_the_parts_own_faces_and_axes() {
    let part = awkward_part();
    let drawn = Frame::around(&part).draw(&part);
    let bore =
        pair(Operation::Cut, [drawn[1].span[0], drawn[0].span[1]], vec![Ring::Circle { centre: [0, 0], radius: 4 }]);
    let edited = revise(&part, &[Change::Shape(bore)]).unwrap();
    let (bore, boss) = (&edited.steps[2], &part.steps[1]);
    let middle = |step: &Step, axis| step.extent(axis)[0].midpoint(step.extent(axis)[1]);
    assert!([DVec3::X, DVec3::Y].iter().all(|&axis| (middle(bore, axis) - middle(boss, axis)).abs() < 1e-9));
    assert!((bore.depth() - 19.05).abs() < 1e-9);
    assert_eq!(geometry::inspect(&edited).unwrap().through_holes, 3);
}

#[test]
fn dropping_a_step_that_is_not_there_or_everything_is_an_error() {
    let part = awkward_part();
    assert_eq!(revise(&part, &[Change::Drop(1)]).unwrap().steps, part.steps[..1]);
    assert!(revise(&part, &[Change::Drop(2)]).is_err());
    assert!(revise(&part, &[Change::Drop(0), Change::Drop(1)]).is_err());
}

#[test]
fn a_rounded_off_hexagon_becomes_regular() {
    let hexagon = path(&[[-24, 0], [-12, -21], [12, -21], [24, 0], [12, 21], [-12, 21]]);
    let part = part_of(&[pair(Operation::Add, [-4, 4], vec![hexagon])]).unwrap();
    let sides: Vec<f64> = part.steps[0].faces[0].boundary.edges().map(|edge| edge.length()).collect();
    assert!(sides.iter().all(|side| (side - sides[0]).abs() < 1e-9), "{sides:?}");
}

#[test]
fn slips_of_one_cell_are_put_right() {
    let block = pair(Operation::Add, [-12, 12], vec![path(&[[-24, -24], [24, -23], [24, 24], [-23, 24]])]);
    let bore = pair(Operation::Cut, [-11, 12], vec![Ring::Circle { centre: [1, 0], radius: 8 }]);
    let part = part_of(&[block, bore]).unwrap();
    assert_eq!(part.steps[0].faces[0].boundary, Loop::rectangle(DVec2::ZERO, DVec2::splat(ASSUMED_SIZE_MM)));
    assert_eq!((&part.steps[1].faces[0].boundary, part.steps[1].span), (&circle(0.0, 0.0, 8.0), [0.0, 48.0]));
}

#[test]
fn a_hole_across_the_boundary_becomes_a_cut() {
    let plate = pair(Operation::Add, [0, 4], vec![square(), Ring::Circle { centre: [22, 0], radius: 12 }]);
    let volume = geometry::measure(&part_of(&[plate]).unwrap()).unwrap().volume;
    let (radius, inset) = (12.0_f64, 4.0_f64);
    let outside = radius.powi(2) * (inset / radius).acos() - inset * (radius.powi(2) - inset.powi(2)).sqrt();
    let expected = (96.0 * 96.0 - std::f64::consts::PI * radius.powi(2) + outside) * 8.0;
    assert!((volume / expected - 1.0).abs() < 1e-3);
}
