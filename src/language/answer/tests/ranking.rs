use super::*;
use crate::Control;
use crate::language::answer::rank;
use crate::language::search::Candidate;

#[test]
fn ranking_prefers_a_reading_that_uses_every_number_and_admits_doubt() {
    let request = quantity::lex("80 x 50 x 6, hole 12").unwrap();
    let setting = Setting { request: &request, start: None, selection: None, targets: Targets::default() };
    let best = |readings: &[(&str, f32)]| {
        let candidate = |(more, share): &(&str, f32)| Candidate {
            program: Program::parse(&format!("{PLATE}; {more}"), &request.quantities).unwrap(),
            log_probability: share.ln(),
        };
        rank::best(&setting, &readings.iter().map(candidate).collect::<Vec<_>>(), Control::default())
            .unwrap()
            .1
            .unwrap()
            .report
    };
    let complete = best(&[("", 0.7), ("cut circle diameter 12", 0.3)]);
    assert!(complete.met());
    assert_close(complete.volume_mm3, 6.0 * (4000.0 - disc(12.0)), "volume");
    assert!(!best(&[("cut circle diameter 12", 0.5), ("cut circle radius 12", 0.5)]).met());
}

#[test]
fn solids_are_the_same_in_any_pose_but_not_at_any_spacing() {
    let same = |first: &str, second: &str| same_solid(&run(first).unwrap(), &run(second).unwrap());
    assert!(same("body rect side 6 extrude 28", "body rect length 28 width 6 extrude 6"));
    let holes = |place| format!("{PLATE}; cut circle diameter 3 {place}");
    assert!(same(&holes("corners inset 10"), &holes("pitch 60 pitch 30")));
    assert!(!same(&holes("corners inset 10"), &holes("pitch 61 pitch 30")));
}
