mod drawing;

use glam::DVec3;
use proptest::prelude::*;

use super::apply;
use crate::language::features::{Choices, Job};
use crate::language::program::Program;
use crate::language::quantity;
use crate::language::reading::Reading;
use crate::{Error, Part, Report, Result, geometry};
use drawing::{Sizes, draw, styles};

/// A program is its own request: its numbers are all that is read.
fn run(part: &Part, label: &str, selection: Option<DVec3>) -> Result<(Part, Report)> {
    let request = quantity::lex(label)?;
    let program = Program::parse(label, &request.quantities)?;
    let mut reading = Reading::new(&request, &program);
    let part = program.steps.iter().try_fold(part.clone(), |part, step| apply(&part, step, selection, &mut reading))?;
    Ok((part, reading.report))
}

fn edited(part: &Part, label: &str) -> Part {
    run(part, label, None).unwrap_or_else(|error| panic!("{label}: {error}")).0
}

fn generated(label: &str) -> Part {
    let request = quantity::lex(label).unwrap();
    let program = Program::parse(label, &request.quantities).unwrap();
    let (empty, mut reading) = (Part::default(), Reading::new(&request, &program));
    let job = Job::new(&empty, &program, &(0..program.steps.len()).collect::<Vec<_>>());
    job.finish(job.build(&reading, &Choices::default(), true).unwrap(), &mut reading)
}

fn is_inside(part: &Part, point: DVec3) -> bool {
    part.steps.iter().fold(false, |inside, step| {
        let local = step.plane.to_local(point);
        let hit = (step.span[0]..step.span[1]).contains(&local.z)
            && step.faces.iter().any(|face| face.contains(local.truncate()));
        if hit { step.operation == crate::part::Operation::Add } else { inside }
    })
}

/// Why two solids differ in more than their position.
fn difference(made: &Part, expected: &Part) -> Option<String> {
    let [first, second] = [made, expected].map(|part| geometry::measure(part).unwrap());
    let figures = |of: geometry::Measures| {
        let (size, balance) = (of.bounds[1] - of.bounds[0], of.centre_of_mass - of.bounds[0]);
        [of.volume, of.area, size.x, size.y, size.z, balance.x, balance.y, balance.z]
    };
    if figures(first).iter().zip(figures(second)).any(|(a, b)| (a - b).abs() > 1e-6 * b.abs().max(1.0)) {
        return Some(format!("measures {:.3?}, expected {:.3?}", figures(first), figures(second)));
    }
    let steps = DVec3::new(0.819_172_513, 0.671_043_607, 0.549_700_478);
    let points = (1..1500).map(|index| (steps * f64::from(index)).fract() * (first.bounds[1] - first.bounds[0]));
    let mut differing =
        points.filter(|at| is_inside(made, first.bounds[0] + at) != is_inside(expected, second.bounds[0] + at));
    differing.next().map(|point| format!("differs at {point} from its corner"))
}

fn sizes(text: &str) -> impl Iterator<Item = (&str, f64)> {
    text.split_whitespace()
        .map(|size| size.split_once('=').unwrap())
        .map(|(name, value)| (name, value.parse().unwrap()))
}

/// Runs a table of parts and edits; `cases.txt` says how one is written. Returns the faults.
fn check(table: &str) -> Vec<String> {
    let (mut drawing, mut before, mut faults) = ("", Sizes::new(), Vec::new());
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let Some((label, outcome)) = line.split_once("=>") else {
            let (values, text) = line.split_once('|').unwrap();
            (drawing, before) = (text, sizes(values).collect());
            continue;
        };
        for (style, part) in styles(&draw(drawing, &before)) {
            let fault = match (run(&part, label, None), outcome.trim().strip_prefix('!')) {
                (Err(Error::Refused(why)), Some(cause)) if why.contains(cause.trim()) => None,
                (Err(error), _) => Some(error.to_string()),
                (Ok(_), Some(_)) => Some("was not refused".to_owned()),
                (Ok((made, _)), None) => {
                    let (values, more) = outcome
                        .split_once('|')
                        .map_or((outcome, String::new()), |(values, more)| (values, format!(";{more}")));
                    let after = before.clone().into_iter().chain(sizes(values)).collect();
                    difference(&made, &draw(&format!("{drawing}{more}"), &after))
                }
            };
            if let Some(fault) = fault {
                faults.push(format!("{line} [{style};{:.40}]: {fault}", drawing));
                break;
            }
        }
    }
    faults
}

#[test]
fn edits_give_the_solids_drawn_by_hand() {
    let faults = check(include_str!("cases.txt"));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

const PLATE: &str = "+Z 0 6: rect 80 50, circle 5 grid 2 2 60 30; -Z 3 6: rect 20 10; +Z 6 12: circle 8 at 20 0";

#[test]
fn volume_is_that_computed_by_hand() {
    let part =
        edited(&draw(PLATE, &Sizes::new()), "change extrude 10; change the_hole size 8; change the_boss extrude 9");
    let volume = 80.0 * 50.0 * 10.0 - 20.0 * 10.0 * 3.0 + std::f64::consts::PI * 16.0 * (9.0 - 4.0 * 10.0);
    assert!((geometry::measure(&part).unwrap().volume - volume).abs() < 1e-6);
}

#[test]
fn report_has_old_and_new_sizes() {
    let (_, report) = run(&draw(PLATE, &Sizes::new()), "change length 100; change the_hole more size 1", None).unwrap();
    assert_eq!(report.understood, ["length: from 80 to 100 mm", "diameter of 4 holes: from 5 to 6 mm"]);
    assert_eq!(report.assumed, ["both ends move equally, and features stay where they are"]);
}

#[test]
fn report_names_what_goes_with_a_removed_feature() {
    let stack = draw("+Z 0 6: rect 80 50; +Z 6 12: circle 28; +Z 12 20: circle 16", &Sizes::new());
    let (made, report) = run(&stack, "remove the_boss largest single", None).unwrap();
    assert_eq!((made.steps.len(), report.assumed), (1, vec!["each boss in it or on it goes too".to_owned()]));
}

#[test]
fn selection_picks_the_nearest_feature() {
    let part = draw(PLATE, &Sizes::new());
    let (made, _) = run(&part, "change the_hole selected single size 7", Some(DVec3::new(32.5, -15.0, 3.0))).unwrap();
    let expected = draw(&format!("{PLATE}; -Z 0 6: circle 7 at 30 -15"), &Sizes::new());
    assert_eq!(difference(&made, &expected), None);
    let (made, _) = run(&part, "remove the_feature selected", Some(DVec3::new(20.0, 1.0, 12.0))).unwrap();
    assert_eq!(made.steps, part.steps[..2]);
    assert!(matches!(run(&part, "remove the_hole selected", None), Err(Error::Refused(_))));
}

#[test]
fn named_dimensions_survive() {
    let plate = "body rect length 80 width 50 extrude 6; cut circle diameter 5 count 4 corners inset 10";
    let row = "body rect length 120 width 30 extrude 4; cut circle diameter 6 count 4 pitch 20";
    let flange = "body circle diameter 90 extrude 8; add circle diameter 40 extrude 15; cut circle diameter 20; cut circle diameter 7 count 6 pcd 70";
    let carton = "body rect length 80 width 50 extrude 30; hollow wall 2";
    let cases = [
        (plate, "change length 100 keep_inset", plate.replace("80", "100")),
        (plate, "change extrude 9; change the_hole size 7", plate.replace('6', "9").replace("r 5", "r 7")),
        (plate, "move the_hole inward 2", plate.replace("10", "12")),
        (row, "change the_hole count 5", row.replace("4 pitch 20", "5 pitch 15")),
        (row, "change the_hole count 5 keep_pitch", row.replace("4 pitch", "5 pitch")),
        (flange, "change the_hole outer count 8 pcd 66", flange.replace("6 pcd 70", "8 pcd 66")),
        (flange, "change extrude 11; change the_boss extrude 22", flange.replace("e 8", "e 11").replace("15", "22")),
        (carton, "change wall 3 floor 3 length 90", carton.replace("l 2", "l 3").replace("80", "90")),
    ];
    for (before, label, after) in cases {
        let (made, expected) = (edited(&generated(before), label), generated(&after));
        let values = |part: &Part| part.dimensions.iter().map(|it| (it.name.clone(), it.value)).collect::<Vec<_>>();
        assert_eq!(values(&made), values(&expected), "{label}");
        for (name, value) in values(&made) {
            let [made, expected] =
                [&made, &expected].map(|part| geometry::set_dimensions(part, &[(&name, value + 0.5)]).unwrap());
            assert_eq!(difference(&made, &expected), None, "{label}, then {name}");
        }
    }
    let names = |label| edited(&generated(plate), label).dimensions.into_iter().map(|it| it.name).collect::<Vec<_>>();
    assert_eq!(names("remove the_hole"), ["width", "length", "thickness"]);
    assert_eq!(names("change the_hole rect side #0"), ["width", "length", "thickness", "hole_inset"]);
    assert_eq!(names("change circle diameter 100"), ["thickness", "hole_diameter"]);
    let ring = edited(&generated(flange), "remove the_flange");
    assert!(ring.dimensions.iter().all(|dimension| dimension.name != "thickness"));
    assert_eq!(names("change length 100"), ["width", "length", "thickness", "hole_diameter"]);
}

#[test]
fn thousands_of_holes_are_edited() {
    let sheet = |diameter: f64, rows: f64| {
        draw("+Z 0 2: rect 400 300, circle D grid 60 N 6 6", &[("D", diameter), ("N", rows)].into())
    };
    let made = edited(&sheet(3.0, 40.0), "change the_hole size 4 across 45 keep_pitch");
    assert_eq!(made.curve_count(), 4 + 60 * 45);
    let volume = 2.0 * (400.0 * 300.0 - 2700.0 * std::f64::consts::PI * 4.0);
    assert!((geometry::measure(&made).unwrap().volume / volume - 1.0).abs() < 1e-9);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    /// Four features, one in each quarter of a plate and each in a step of its own.
    #[test]
    fn an_edit_leaves_the_rest_exactly_alone(places in prop::array::uniform8(22.0..38.0f64), chosen in 0..4usize, verb in 0..3usize, style in 0..4usize) {
        let names = ["A", "B", "C", "D", "E", "F", "G", "H"];
        let text = "+Z 0 7.3: rect 131 127 4; -Z -1 9: circle 6.1 at A B; -Z 4.1 7.3: rect 13 9 at -C D; -Z 0 7.3: slot 17 5 at E -F; +Z 7.3 15: circle 11 at -G -H";
        let (_, part) = &styles(&draw(text, &names.into_iter().zip(places).collect()))[style];
        let noun = ["the_hole", "the_pocket", "the_slot", "the_boss"][chosen];
        let made = edited(part, &[format!("change {noun} more width 1.5"), format!("move {noun} left 3"), format!("remove {noun}")][verb]);
        let label = &part.steps[chosen + 1].label;
        let others = |part: &Part| part.steps.iter().filter(|step| step.label != *label).cloned().collect::<Vec<_>>();
        prop_assert_eq!(others(&made), others(part));
        prop_assert_ne!(&made, part);
        prop_assert_eq!(made.steps.len(), if verb == 2 { 4 } else { 5 });
    }
}

#[test]
fn several_features_are_named_in_the_plural() {
    let plurals = ["body", "cavity", "keyway", "boss", "notch"].map(crate::language::vocabulary::plural);
    assert_eq!(plurals, ["bodies", "cavities", "keyways", "bosses", "notches"]);
}
