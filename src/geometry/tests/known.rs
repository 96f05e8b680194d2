use std::f64::consts::PI;

use super::*;
use crate::geometry::{cancellable, inspect, measure, mesh, set_dimensions, shape, validate};
use crate::part::{Dimension, Slot, Tie, Vertex};
use crate::{Control, Error, limits};

const XY: Plane = Plane::XY;

fn block() -> Step {
    add(XY, [0.0, 10.0], rectangle([0.0, 40.0], [0.0, 20.0]))
}

#[track_caller]
fn check(steps: Vec<Step>, area: f64, volume: f64, topology: (usize, usize)) {
    let part = Part::new(steps);
    let found = inspect(&part).unwrap();
    assert!(is_close(found.measures.area, area, 1e-7), "area {} for {area}", found.measures.area);
    assert!(is_close(found.measures.volume, volume, 1e-7), "volume {} for {volume}", found.measures.volume);
    assert_eq!((found.bodies, found.through_holes), topology);
    assert_eq!(mesh_fault(&part), None);
}

#[track_caller]
fn refusal(steps: Vec<Step>) -> String {
    match measure(&Part::new(steps)) {
        Err(Error::InvalidPart(why)) => why,
        other => panic!("expected an invalid part, not {other:?}"),
    }
}

#[test]
fn a_drilled_block_is_exact_along_any_axis() {
    check(vec![block(), cut(XY, [0.0, 10.0], circle(9.0, 9.0, 3.0))], 2800.0 + 42.0 * PI, 8000.0 - 90.0 * PI, (1, 1));
    let across = cut(Plane::YZ, [0.0, 40.0], circle(9.0, 5.0, 3.0));
    check(vec![block(), across], 2800.0 + 222.0 * PI, 8000.0 - 360.0 * PI, (1, 1));
}

#[test]
fn crossing_cylinders_give_the_steinmetz_solids() {
    let rod = |plane, operation| Step { operation, ..add(plane, [-2.0, 2.0], circle(0.0, 0.0, 1.0)) };
    let mut steps = vec![rod(XY, Operation::Add), rod(Plane::YZ, Operation::Intersect)];
    check(steps.clone(), 16.0, 16.0 / 3.0, (1, 0));
    steps.push(rod(Plane::XZ, Operation::Intersect));
    check(steps, 24.0 * (2.0 - 2f64.sqrt()), 8.0 * (2.0 - 2f64.sqrt()), (1, 0));
}

#[test]
fn a_rod_cut_on_the_slant_has_an_elliptical_end() {
    let slant = Plane::from_axes(5.0 * DVec3::Z, DVec3::X, DVec3::new(0.0, 0.6, 0.8)).unwrap();
    let steps = vec![add(XY, [0.0, 10.0], circle(0.0, 0.0, 2.0)), cut(slant, [0.0, 20.0], circle(0.0, 0.0, 20.0))];
    let found = measure(&Part::new(steps.clone())).unwrap();
    assert!(found.bounds[1].abs_diff_eq(DVec3::new(2.0, 2.0, 6.5), 1e-6));
    check(steps, (20.0 + 4.0 + 5.0) * PI, 20.0 * PI, (1, 0));
}

#[test]
fn a_bore_that_grazes_a_wall_at_a_slight_tilt_takes_what_it_should() {
    for tilt in [1e-5, 1e-4, 1e-3, 1e-2] {
        let plane = Plane::from_axes(DVec3::ZERO, DVec3::X, DVec3::new(0.0, -tilt, 1.0)).unwrap();
        let part = Part::new(vec![block(), cut(plane, [-1.0, 11.0], circle(9.0, 3.0, 3.0))]);
        assert_eq!(mesh_fault(&part), None, "{tilt}");
    }
}

#[test]
fn the_centre_of_a_half_disc_is_where_the_books_put_it() {
    let half = Loop::Path(vec![Vertex::new(3.0, 0.0, 1.0), Vertex::new(-3.0, 0.0, 0.0)]);
    let found = measure(&Part::new(vec![add(XY, [1.0, 2.0], half)])).unwrap();
    assert!(found.centre_of_mass.abs_diff_eq(DVec3::new(0.0, 4.0 / PI, 1.5), 1e-12));
    assert_eq!(found.bounds, [DVec3::new(-3.0, 0.0, 1.0), DVec3::new(3.0, 3.0, 2.0)]);
}

#[test]
fn touching_along_a_line_joins_nothing() {
    let corner = add(XY, [0.0, 10.0], rectangle([40.0, 50.0], [20.0, 30.0]));
    check(vec![block(), corner], 3400.0, 9000.0, (2, 0));
    let tangent = Face { boundary: circle(0.0, 0.0, 2.0), holes: vec![circle(0.6, 0.8, 1.0)] };
    check(vec![add(XY, [0.0, 1.0], tangent)], 12.0 * PI, 3.0 * PI, (1, 0));
}

#[test]
fn bodies_that_touch_stay_apart_far_from_the_origin() {
    let mut part = Part::new(vec![block(), add(XY, [0.0, 10.0], rectangle([40.0, 50.0], [20.0, 30.0]))]);
    part.translate(DVec3::splat(9e5));
    let vertices = mesh(&part).unwrap().vertices;
    assert!(vertices.iter().enumerate().all(|(index, a)| vertices[..index].iter().all(|b| a.distance(*b) > 1e-8)));
}

#[test]
fn a_cavity_is_neither_a_body_nor_a_hole() {
    check(vec![block(), cut(XY, [2.0, 4.0], rectangle([2.0, 4.0], [2.0, 4.0]))], 2824.0, 7992.0, (1, 0));
}

#[test]
fn nearly_coincident_faces_leave_no_film() {
    check(vec![block(), cut(XY, [5.0, 10.0 - 1e-7], rectangle([1e-7, 20.0], [-1e-7, 20.0]))], 2600.0, 6000.0, (1, 0));
    let across = cut(Plane::YZ, [1e-7, 20.0], rectangle([1e-7, 20.0], [5.0, 10.0 - 1e-7]));
    check(vec![block(), across], 2600.0, 6000.0, (1, 0));
}

#[test]
fn a_wall_counts_where_an_earlier_one_lies_in_its_plane_but_elsewhere() {
    let corners = [(0.0, 0.0), (40.0, 0.0), (40.0, 10.0), (20.0, 10.0), (20.0, 20.0), (0.0, 20.0)];
    let angle = add(XY, [0.0, 10.0], Loop::polygon(corners.map(DVec2::from)));
    let notch = cut(Plane::YZ, [0.0, 5.0], rectangle([10.0, 20.0], [0.0, 10.0]));
    check(vec![angle, notch], 2300.0, 5500.0, (1, 0));
}

#[test]
fn cancelling_stops_the_work_and_not_only_the_wait() {
    let part = Part::new(vec![block()]);
    let (sender, ended) = std::sync::mpsc::channel();
    let endless = move || {
        let error = std::iter::repeat_with(|| mesh(&part)).find_map(Result::err);
        sender.send(error).unwrap();
        Ok(())
    };
    assert!(matches!(cancellable(&Control::new(&|_| false), endless), Err(Error::Cancelled)));
    assert!(matches!(ended.recv().unwrap(), Some(Error::Cancelled)));
    let found = cancellable(&Control::default(), || measure(&Part::new(vec![block()])));
    assert_eq!(found.unwrap().volume, 8000.0);
}

#[test]
fn thin_walls_and_extreme_scales_keep_their_figures() {
    for (radius, wall) in [(1e-3, 1e-4), (1.0, 1e-4), (300.0, 0.05), (1e4, 2.0), (9e5, 1e3)] {
        let tube = Face { boundary: circle(0.0, 0.0, radius), holes: vec![circle(wall / 2.0, 0.0, radius - wall)] };
        let (section, girth) = (PI * wall * (2.0 * radius - wall), 2.0 * PI * (2.0 * radius - wall));
        let steps = vec![add(XY, [0.0, radius], tube)];
        let sag = |[a, b, c]: [DVec3; 3]| {
            [a.midpoint(b), b.midpoint(c), c.midpoint(a)].map(|at| radius - at.truncate().length())
        };
        let mesh = mesh(&Part::new(steps.clone())).unwrap();
        let outer_walls =
            mesh.corners().filter(|corners| corners.iter().all(|at| at.truncate().length() > radius - wall / 4.0));
        assert!(outer_walls.flat_map(sag).all(|sag| sag < 0.02));
        check(steps, 2.0 * section + girth * radius, section * radius, (1, 1));
    }
}

#[test]
fn steps_that_change_nothing_are_found() {
    let (inside, miss) =
        (add(Plane::YZ, [0.0, 5.0], circle(5.0, 5.0, 5.0)), cut(XY, [10.0, 12.0], circle(5.0, 5.0, 2.0)));
    let around = Step { operation: Operation::Intersect, ..block() };
    let hole = cut(XY, [0.0, 10.0], circle(30.0, 9.0, 1.0));
    let mut steps = vec![block(), miss, hole.clone(), around, hole];
    assert_eq!(inspect(&Part::new(steps.clone())).unwrap().idle_steps, [1, 3, 4]);
    steps.push(inside);
    assert_eq!(inspect(&Part::new(steps)).unwrap().idle_steps, [1, 3, 4, 5]);
}

#[test]
fn each_fault_is_named() {
    let polygon = |points: &[(f64, f64)]| Loop::polygon(points.iter().copied().map(DVec2::from));
    let alone = |face: Face| refusal(vec![add(XY, [0.0, 1.0], face)]);
    let holed = |holes| Face { boundary: circle(0.0, 0.0, 5.0), holes };
    let beside = add(Plane::YZ, [-5.0, 1e-9], circle(5.0, 5.0, 9.0));
    let cases = [
        (alone(polygon(&[(0.0, 0.0), (1.0, 1.0)]).into()), "is open"),
        (alone(polygon(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)]).into()), "encloses no area"),
        (alone(polygon(&[(0.0, 0.0), (1.0, 0.0), (1.0, 0.0), (1.0, 1.0)]).into()), "zero length"),
        (alone(polygon(&[(0.0, 0.0), (1.0, 1.0), (1.0, 0.0), (0.0, 1.0)]).into()), "crosses itself"),
        (alone(polygon(&[(0.0, 0.0), (2.0, 0.0), (1.0, 0.0), (1.0, 1.0)]).into()), "runs back"),
        (alone(circle(0.0, f64::NAN, 1.0).into()), "not finite"),
        (alone(circle(0.0, 0.0, -1.0).into()), "radius"),
        (alone(holed(vec![circle(4.5, 0.0, 1.0)])), "step 1: hole 1 of face 1 is not inside"),
        (alone(holed(vec![circle(0.0, 0.0, 1.0), circle(1.0, 0.0, 1.0)])), "overlaps another hole"),
        (refusal(vec![add(XY, [1.0, 1.0], circle(0.0, 0.0, 1.0))]), "depth is zero"),
        (refusal(vec![Step { plane: Plane { x_axis: DVec3::Z, ..XY }, ..block() }]), "right angles"),
        (refusal(vec![block(), Step { operation: Operation::Cut, ..block() }]), "nothing is left"),
        (refusal(vec![block(), Step { operation: Operation::Intersect, ..beside }]), "nothing is left"),
        (refusal(Vec::new()), "no step"),
    ];
    for (why, expected) in cases {
        assert!(why.contains(expected), "{why:?} should say {expected:?}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let far = Plane { origin: DVec3::X * 1e300, ..XY };
    let bulging = Loop::Path(vec![Vertex::new(0.0, 0.0, 1e200), Vertex::new(1.0, 0.0, 0.0)]);
    let rings = (0..3000).map(|index| circle(f64::from(index) * 1e-3, 0.0, 10.0).into()).collect();
    let tangle = Step::new(Operation::Add, XY, [0.0, 1.0], rings);
    let cases = [
        vec![block(); limits::STEPS + 1],
        vec![Step { plane: far, ..block() }],
        vec![add(XY, [0.0, 1.0], bulging)],
        vec![tangle],
    ];
    for steps in cases {
        assert!(matches!(measure(&Part::new(steps)), Err(Error::Limit(_))));
    }
}

#[test]
fn dimensions_change_only_while_the_part_keeps_its_character() {
    let mut part = Part::new(vec![block(), cut(XY, [0.0, 10.0], circle(9.0, 9.0, 3.0))]);
    let dimension = |name: &str, value, step, slots: &[Slot], rate| Dimension {
        name: name.into(),
        value,
        ties: slots.iter().map(|&slot| Tie { step, slot, rate }).collect(),
    };
    part.dimensions = vec![
        dimension("bore", 6.0, 1, &[Slot::Radius(0, 0)], 0.5),
        dimension("offset", 9.0, 1, &[Slot::X(0, 0, 0)], 1.0),
        dimension("length", 40.0, 0, &[Slot::X(0, 0, 1), Slot::X(0, 0, 2)], 1.0),
    ];
    let changed = set_dimensions(&part, &[("bore", 8.0), ("length", 50.0)]).unwrap();
    assert!(is_close(measure(&changed).unwrap().volume, 10_000.0 - 160.0 * PI, 1e-12));
    let cases = [
        ("length", -5.0, "inside out"),
        ("offset", 60.0, "no longer"),
        ("offset", 1.0, "through holes"),
        ("bore", 23.0, "bodies"),
        ("bore", 0.0, "radius"),
        ("width", 1.0, "no dimension"),
    ];
    for (name, value, expected) in cases {
        let why = set_dimensions(&part, &[(name, value)]).unwrap_err().to_string();
        assert!(why.contains(expected), "{why:?} should say {expected:?}");
    }
    let bad = [
        dimension("Bore", 1.0, 0, &[], 1.0),
        dimension("bore", 1.0, 0, &[], 1.0),
        dimension("a", 1.0, 0, &[Slot::Radius(0, 0)], 1.0),
    ];
    for bad in bad {
        let mut part = part.clone();
        part.dimensions.push(bad);
        assert!(matches!(validate(&part), Err(Error::InvalidPart(_))));
    }
}

#[test]
fn shapes_count_flat_faces_and_not_chords() {
    let of = |steps| shape(&Part::new(steps)).map(|shape| (shape.convex, shape.kind())).unwrap();
    assert_eq!(of(vec![block()]), (true, (0, 6)));
    assert_eq!(of(vec![add(XY, [0.0, 9.0], circle(0.0, 0.0, 1.0))]), (true, (0, 2)));
    assert_eq!(of(vec![block(), cut(Plane::YZ, [0.0, 40.0], rectangle([5.0, 15.0], [5.0, 10.0]))]), (false, (0, 10)));
    assert_eq!(of(vec![block(), cut(Plane::YZ, [0.0, 40.0], circle(9.0, 5.0, 3.0))]), (false, (1, 6)));
}

/// Parts of `count` steps or holes, each hard in its own way, with the number of through holes.
fn large_parts(count: usize) -> Vec<(&'static str, Part, usize)> {
    let across = (count as f64).sqrt().ceil();
    let spots = || {
        (0..count)
            .map(|index| index as f64)
            .map(move |at| (at, circle(5.0 * (at % across), 5.0 * (at / across).floor(), 1.5)))
    };
    let (sheet, reach) = (rectangle([-5.0, 5.0 * across], [-5.0, 5.0 * across]), 5.0 * across);
    let plate = add(XY, [0.0, 4.0], sheet.clone());
    let holes = || Step::new(Operation::Cut, XY, [0.0, 4.0], spots().map(|(_, hole)| hole.into()).collect());
    let on_edge = add(Plane::YZ, [-5.0, reach], rectangle([-5.0, reach], [0.0, 4.0]));
    let pockets = spots().map(|(at, hole)| cut(XY, [1.0 + at / count as f64, 4.0], hole));
    let shaft = spots().map(|(at, _)| add(XY, [at, at + 1.0], circle(0.0, 0.0, 5.0 + (at * 0.7).sin())));
    let twisted = spots().map(|(at, _)| {
        let plane = Plane { x_axis: DVec2::from_angle(at * 0.1).extend(0.0), ..XY };
        add(plane, [at, at + 1.0], rectangle([-5.0, 5.0], [-5.0, 5.0]))
    });
    let pins = spots().map(|(at, _)| {
        cut(if at % 2.0 == 0.0 { Plane::YZ } else { Plane::XZ }, [-6.0, 6.0], circle(0.0, 3.0 * at + 2.0, 1.0))
    });
    // Each block is added over the last one's bore, so no step can change places with its neighbour.
    let chain = spots().map(|(at, _)| match at % 2.0 {
        0.0 => add(Plane::YZ, [2.0 * at - 1.0, 2.0 * at + 5.0], rectangle([-2.0, 2.0], [0.0, 4.0])),
        _ => cut(XY, [0.0, 4.0], circle(2.0 * at + 0.8, 0.0, 1.0)),
    });
    let rod = add(XY, [0.0, 3.0 * count as f64 + 1.0], circle(0.0, 0.0, 5.0));
    vec![
        (
            "perforated",
            Part::new(vec![add(XY, [0.0, 4.0], Face { boundary: sheet, holes: spots().map(|spot| spot.1).collect() })]),
            count,
        ),
        ("drilled across", Part::new(vec![on_edge, holes()]), count),
        ("pocketed", Part::new([plate].into_iter().chain(pockets.skip(1)).collect()), 0),
        ("chain", Part::new(chain.collect()), count / 2),
        ("shaft", Part::new(shaft.collect()), 0),
        ("twisted", Part::new(twisted.collect()), 0),
        ("pinned", Part::new([rod].into_iter().chain(pins.skip(1)).collect()), count - 1),
    ]
}

#[test]
fn large_parts_are_whole() {
    for (name, part, holes) in large_parts(60) {
        let found = inspect(&part).unwrap();
        assert_eq!((found.bodies, found.through_holes, found.idle_steps.len()), (1, holes, 0), "{name}");
        assert_eq!(mesh_fault(&part), None, "{name}");
    }
}
