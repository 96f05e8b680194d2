use super::*;

#[test]
fn an_edit_meets_a_target_and_keeps_its_stated_size() {
    let plate = run(PLATE).unwrap().part;
    let targets = Targets { area_mm2: None, volume_mm3: Some(40_000.0) };
    let made = run_with("make it 100 long", "change length 100", Some(&plate), targets).unwrap();
    let [low, high] = geometry::measure(&made.part).unwrap().bounds;
    assert!(made.report.met() && (high - low).abs_diff_eq(glam::dvec3(100.0, 50.0, 8.0), 1e-6));
}

#[test]
fn changes_in_one_request_all_hold_or_are_refused() {
    let bush = run("body circle diameter 30 extrude 20; cut circle diameter 20").unwrap().part;
    let edit = |words, label| run_with(words, label, Some(&bush), Targets::default());
    let made = edit("wall 3, outside 40", "change wall 3; change diameter 40").unwrap();
    assert_close(made.report.volume_mm3, 20.0 * (disc(40.0) - disc(34.0)), "volume");
    let twice = edit("8 thick and 9 thick", "change extrude 8; change extrude 9");
    assert!(twice.unwrap_err().to_string().contains("contradicts"));
}

#[test]
fn a_negative_move_goes_the_other_way() {
    let plate = run(&format!("{PLATE}; cut circle diameter 10")).unwrap().part;
    let moved = |words, label| run_with(words, label, Some(&plate), Targets::default()).unwrap().part.steps;
    assert_eq!(moved("hole by -15 in x", "move the_hole right 15"), moved("hole 15 left", "move the_hole left 15"));
}

#[test]
fn the_part_settles_what_an_edit_leaves_unclear() {
    let tube = run("body rect length 50 width 30 extrude 150; hollow through wall 2").unwrap().part;
    let size = |words, label| {
        let [low, high] = geometry::measure(&run_with(words, label, Some(&tube), Targets::default())?.part)?.bounds;
        Ok::<_, Error>((high - low).to_array().map(f64::round))
    };
    assert_eq!(size("now 60 x 40", "change length 60 width 40").unwrap(), [60.0, 40.0, 150.0]);
    assert_eq!(size("now 40 by 60", "change length 40 width 60").unwrap(), [60.0, 40.0, 150.0]);
    assert_eq!(size("60 long, 40 wide", "change length 60 width 40").unwrap(), [50.0, 40.0, 60.0]);
    assert_eq!(size("from 150 to 90", "skip value 150; change length 90").unwrap(), [50.0, 30.0, 90.0]);
    assert!(size("from 50 to 90", "skip value 50; change length 90").unwrap_err().to_string().contains("not 50"));

    let washer = run("body circle diameter 40 extrude 7; cut circle diameter 12").unwrap().part;
    let label = "change extrude 10; change the_bore diameter 0.5";
    let made = run_with("10 thick, bore 1/2 inch", label, Some(&washer), Targets::default()).unwrap();
    assert_close(made.report.volume_mm3, 10.0 * (disc(40.0) - disc(12.7)), "volume");
}

#[test]
fn a_size_may_be_that_of_another_feature() {
    let link = run(&format!("{PLATE}; cut circle diameter 8 from_left 15; cut circle diameter 12 from_right 15"));
    let edit = |part: &Part, label| run_with("the same", label, Some(part), Targets::default());
    let matched = edit(&link.as_ref().unwrap().part, "change the_hole leftmost diameter #0 alike").unwrap();
    assert_close(matched.report.volume_mm3, 6.0 * (4000.0 - 2.0 * disc(12.0)), "two holes");
    let volume = |label| edit(&matched.part, label).unwrap().report.volume_mm3;
    assert_close(volume("cut circle alike"), 6.0 * (4000.0 - 3.0 * disc(12.0)), "three holes");
    assert_close(volume("change width #0 alike"), 6.0 * (6400.0 - 2.0 * disc(12.0)), "a square");
    assert!(edit(&link.unwrap().part, "cut circle alike").unwrap_err().to_string().contains("several sizes"));
}
