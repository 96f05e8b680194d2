use std::f64::consts::PI;

use glam::{DVec2, dvec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::formats::vector;
use crate::part::{Face, Loop, Operation, Plane, Step};

/// The part as the flow would draw it, with every number rounded to a token.
fn as_drawn(steps: Vec<Step>) -> Part {
    vector::decode(&vector::encode(&Part::new(steps), 1.0).unwrap()).unwrap()
}

fn circle(centre: DVec2, radius: f64) -> Loop {
    Loop::Circle { centre, radius }
}

fn step(operation: Operation, span: [f64; 2], boundary: Loop, holes: Vec<Loop>) -> Step {
    Step::new(operation, Plane::XY, span, vec![Face { boundary, holes }])
}

fn plate() -> Part {
    let outline = Loop::polygon([(-0.75, -0.41), (0.75, -0.41), (0.75, 0.41), (-0.75, 0.41)].map(DVec2::from));
    let holes = [(-0.53, -0.22), (0.53, -0.22), (0.53, 0.22), (-0.53, 0.22)].map(|at| circle(at.into(), 0.09));
    as_drawn(vec![step(Operation::Add, [0.0, 0.15], outline, holes.into())])
}

fn targets(volume: f64, slenderness: f64) -> Targets {
    Targets { area_mm2: Some(slenderness.exp() * volume.powf(2.0 / 3.0)), volume_mm3: Some(volume) }
}

fn dimension(part: &Part, name: &str) -> f64 {
    let found = part.dimensions.iter().find(|dimension| dimension.name == name);
    found.unwrap_or_else(|| panic!("no {name} in {:?}", part.dimensions.iter().map(|d| &d.name))).value
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_fitted_plate_has_the_figures_that_its_dimensions_give(power in -6.0..12.0_f64, slenderness in 2.28..2.55) {
        let targets = targets(10f64.powf(power), slenderness);
        let part = fit(&plate(), &targets).unwrap().unwrap().part;
        let [length, width, thickness, hole] = ["length", "width", "thickness", "hole_diameter"].map(|name| dimension(&part, name));
        let face = length * width - PI * hole * hole;
        let area = 2.0 * face + (2.0 * (length + width) + 4.0 * PI * hole) * thickness;
        prop_assert!((area / targets.area_mm2.unwrap() - 1.0).abs() < 1e-4);
        prop_assert!((face * thickness / targets.volume_mm3.unwrap() - 1.0).abs() < 1e-4);

        let corner = dvec2(dimension(&part, "hole_spacing_x"), dimension(&part, "hole_spacing_y")) / 2.0;
        prop_assert!((dvec2(length, width) / 2.0 - corner).min_element() > 0.75 * hole);
        for ring in &part.steps[0].faces[0].holes {
            let Loop::Circle { centre, .. } = ring else { panic!("a hole is no longer round") };
            prop_assert!(centre.abs().distance(corner) < 1e-9 * length);
        }
    }
}

#[test]
fn a_hub_is_made_concentric_and_flush_and_its_bore_stays_open() {
    let drawn = as_drawn(vec![
        step(Operation::Add, [0.0, 0.125], circle(DVec2::ZERO, 0.75), Vec::new()),
        step(Operation::Add, [0.125, 0.5], circle(dvec2(0.004, 0.0), 0.33), Vec::new()),
        step(Operation::Cut, [0.0, 0.5], circle(DVec2::ZERO, 0.17), Vec::new()),
    ]);
    let Outcome { part, report } = fit(&drawn, &targets(12e3, 2.3)).unwrap().unwrap();
    assert!(report.met());
    let taller = geometry::set_dimensions(&part, &[("boss_height", 3.0 * dimension(&part, "boss_height"))]).unwrap();
    assert_eq!(geometry::inspect(&taller).unwrap().through_holes, 1);
    assert_eq!(taller.steps[0].span[1], taller.steps[1].span[0]);
    for ring in part.steps.iter().flat_map(Step::loops) {
        assert!(matches!(ring, Loop::Circle { centre, .. } if centre.length() < 1e-9));
    }
}

#[test]
fn one_target_is_met_and_the_other_is_reported_as_assumed() {
    let report = fit(&plate(), &Targets { area_mm2: Some(6e3), volume_mm3: None }).unwrap().unwrap().report;
    assert!((report.area_mm2 - 6e3).abs() < 0.2 && report.assumed[0].starts_with("no volume was given"));
}

#[test]
fn a_plate_is_not_squeezed_into_a_ball() {
    let report = fit(&plate(), &targets(1e3, 1.6)).unwrap().unwrap().report;
    assert!(report.unmet[0].contains("round enough"), "{report:?}");
}

#[test]
fn loose_bodies_and_idle_steps_are_turned_down() {
    for operation in [Operation::Add, Operation::Cut] {
        let disc = |operation, x| step(operation, [0.0, 0.25], circle(dvec2(x, 0.0), 0.25), Vec::new());
        let drawn = as_drawn(vec![disc(Operation::Add, -0.5), disc(operation, 0.5)]);
        assert!(fit(&drawn, &targets(1e3, 2.0)).unwrap().is_none());
    }
}
