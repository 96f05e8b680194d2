//! Tests of the shipped flow.

use std::cell::RefCell;
use std::collections::HashSet;

use once_cell::sync::Lazy;

use super::condition::slenderness;
use super::*;
use crate::runtime::{Device, RuntimeOptions};

static FLOW: Lazy<Flow> = Lazy::new(|| {
    let runtime = Runtime::new(&RuntimeOptions { device: Device::Cpu, threads: 1, library: None }).unwrap();
    Flow::load(&runtime, &Bundle::embedded().unwrap()).unwrap()
});

fn both(area: f64, volume: f64) -> Targets {
    Targets { area_mm2: Some(area), volume_mm3: Some(volume) }
}

fn generate(targets: &Targets, count: usize, seed: u64) -> Result<Vec<Outcome>> {
    FLOW.generate(targets, count, seed, &Sampler::default(), Control::default())
}

#[test]
fn targets_are_met_from_cubes_to_foils_and_from_specks_to_girders() {
    let pairs = [(600.0, 1e3), (580.0, 1e3), (6e3, 12e3), (2e-2, 5e-5), (4e7, 3e8), (2e6, 1e5), (1e5, 1e2)];
    let alone = [Targets { area_mm2: Some(75.0), volume_mm3: None }, Targets { area_mm2: None, volume_mm3: Some(9e5) }];
    for (targets, seed) in pairs.map(|(area, volume)| both(area, volume)).iter().chain(&alone).zip(0..) {
        let Outcome { part, report } = generate(targets, 1, seed).unwrap().remove(0);
        let meshed = geometry::mesh(&part).unwrap().measures();
        assert!(report.met() && targets.missed(meshed.area, meshed.volume).is_empty(), "{targets:?}: {report:?}");
        assert_eq!(geometry::inspect(&part).unwrap().bodies, 1);
    }
}

#[test]
fn parts_differ_from_each_other_and_follow_from_the_seed() {
    let parts = |count, seed| -> Vec<_> {
        generate(&both(6e3, 12e3), count, seed).unwrap().into_iter().map(|outcome| outcome.part).collect()
    };
    let eight = parts(8, 3);
    let kinds: HashSet<_> = eight.iter().map(|part| geometry::shape(part).unwrap().kind()).collect();
    assert!(eight.len() == 8 && kinds.len() >= 4, "{kinds:?}");
    assert_eq!(parts(2, 5), parts(2, 5));
    assert_ne!(parts(1, 5), parts(1, 6));
}

#[test]
fn the_number_of_threads_changes_no_part() {
    let runtime = Runtime::new(&RuntimeOptions { device: Device::Cpu, threads: 3, library: None }).unwrap();
    let (flow, targets) = (Flow::load(&runtime, &Bundle::embedded().unwrap()).unwrap(), both(7e3, 11e3));
    let abreast = flow.generate(&targets, 3, 2, &Sampler::default(), Control::default()).unwrap();
    let in_turn = generate(&targets, 3, 2).unwrap();
    assert!(abreast.len() == 3 && abreast.iter().zip(&in_turn).all(|(a, b)| a.part == b.part));
    let raw =
        |flow: &Flow| flow.draw(Condition::Figures(both(6.0, 0.5)), 4, &Sampler::paper(), Control::default()).unwrap();
    assert_eq!(raw(&flow), raw(&FLOW));
}

#[test]
fn every_number_of_steps_within_the_limit_is_accepted() {
    let check = |steps| Sampler { steps, ..Sampler::paper() }.check().is_ok();
    assert_eq!([0, 1, 10_000, 10_001].map(check), [false, true, true, false]);
}

#[test]
fn a_near_sphere_gets_the_nearest_part_and_less_than_a_sphere_is_refused() {
    let report = generate(&both(484.0, 1e3), 1, 0).unwrap().remove(0).report;
    assert!(report.unmet[0].contains("round enough"), "{report:?}");
    assert!(slenderness(report.area_mm2, report.volume_mm3) < slenderness(600.0, 1e3));
    assert!(matches!(generate(&both(483.0, 1e3), 1, 0), Err(Error::Refused(why)) if why.contains("483.598")));
}

#[test]
fn targets_that_no_part_within_the_limits_has_are_errors() {
    for volume in [1e-300, 1e30, 1e300] {
        let targets = Targets { area_mm2: None, volume_mm3: Some(volume) };
        let error = generate(&targets, 1, 0).unwrap_err();
        assert!(matches!(error, Error::Limit(_) | Error::Refused(_)), "{volume}: {error}");
    }
    assert!(matches!(generate(&Targets::default(), 1, 0), Err(Error::Argument(_))));
}

#[test]
fn raw_draws_come_near_their_targets() {
    for (area, volume) in [(6.0, 0.5), (0.6, 0.01)] {
        let drawn = FLOW.raw(&both(area, volume), 7, 0, &Sampler::paper(), Control::default()).unwrap();
        let is_near = |outcome: &&Outcome| {
            [outcome.report.area_mm2 / area, outcome.report.volume_mm3 / volume]
                .iter()
                .all(|ratio| ratio.ln().abs() < 0.3)
        };
        assert!(drawn.iter().flatten().filter(is_near).count() >= 4, "{area}");
    }
}

#[test]
fn progress_only_rises_and_a_cancel_ends_the_job_at_once() {
    for cancel_at in [0.0, 0.5, 2.0] {
        let heard = RefCell::new(Vec::new());
        let listener = |fraction| {
            heard.borrow_mut().push(fraction);
            fraction < cancel_at
        };
        let result = FLOW.generate(&both(6e3, 12e3), 3, 0, &Sampler::default(), Control::new(&listener));
        let heard = heard.into_inner();
        assert!(heard.windows(2).all(|pair| pair[0] <= pair[1] + 1e-12 && pair[0] < cancel_at));
        assert_eq!(matches!(result, Err(Error::Cancelled)), cancel_at < 1.0);
    }
}
