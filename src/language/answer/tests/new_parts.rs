use super::*;

#[test]
fn features_have_the_volumes_and_holes_of_their_formulas() {
    let slot = |length: f64, width: f64| (length - width) * width + disc(width);
    let cases: &[(&str, f64, usize)] = &[
        ("PLATE; cut circle diameter M5 count 4 corners inset 10", 6.0 * (4000.0 - 4.0 * disc(5.5)), 4),
        ("PLATE; cut circle diameter 20 play 0.4", 6.0 * (4000.0 - disc(20.4)), 1),
        ("PLATE; cut circle diameter 10 count 3 gap 1", 6.0 * (4000.0 - 3.0 * disc(10.0)), 3),
        ("PLATE; cut circle diameter 10 corners to_edge inset 3", 6.0 * (4000.0 - 4.0 * disc(10.0)), 4),
        ("PLATE; round radius 5", 6.0 * (4000.0 - 100.0 + disc(10.0)), 0),
        ("PLATE; chamfer size 4", 6.0 * (4000.0 - 32.0), 0),
        ("PLATE; cut slot length 30 width 8", 6.0 * (4000.0 - slot(30.0, 8.0)), 1),
        ("PLATE; cut rect length 30 width 20 depth 2", 24000.0 - 1200.0, 0),
        ("PLATE; cut circle diameter 4 grid 3 grid 5 pitch 12", 6.0 * (4000.0 - 15.0 * disc(4.0)), 15),
        (
            "PLATE; cut circle diameter 5 counterbore 9 counterbore_depth 2",
            24000.0 - 4.0 * disc(5.0) - 2.0 * disc(9.0),
            1,
        ),
        (
            "PLATE; cut circle diameter 8; add circle diameter 20 extrude 10",
            24000.0 + 10.0 * disc(20.0) - 16.0 * disc(8.0),
            1,
        ),
        ("PLATE; notch rect width 12 depth 7 on_side both", 6.0 * (4000.0 - 168.0), 0),
        ("PLATE; groove width 10 depth 2", 24000.0 - 1600.0, 0),
        ("PLATE; cut circle diameter 3 on_side", 24000.0 - 50.0 * disc(3.0), 1),
        ("body rect length 80 width 50 extrude 30; hollow wall 2", 120_000.0 - 76.0 * 46.0 * 28.0, 0),
        ("body rect length 80 width 50 extrude 30 inside; hollow wall 2", 84.0 * 54.0 * 32.0 - 120_000.0, 0),
        (
            "body rect length 80 width 50 extrude 30; hollow wall 2; cut circle diameter 8 on_end",
            120_000.0 - 76.0 * 46.0 * 28.0 - 2.0 * disc(8.0),
            1,
        ),
        (
            "body semicircle diameter 130 extrude 10; hollow through wall 3",
            10.0 * (disc(130.0) / 2.0 - (62.0f64.powi(2) * (3.0f64 / 62.0).acos() - 3.0 * 3835f64.sqrt())),
            1,
        ),
        ("body rect side 20 extrude 100; hollow through wall 2", 100.0 * (400.0 - 256.0), 1),
        (
            "body circle diameter 90 extrude 8; add circle diameter 40 overall 20; cut circle diameter 25; cut circle diameter 7 count 6 pcd 70",
            8.0 * (disc(90.0) - 6.0 * disc(7.0)) + 12.0 * disc(40.0) - 20.0 * disc(25.0),
            7,
        ),
        (
            "body circle diameter 20 extrude 30; add circle diameter 12 extrude 25; add circle diameter 16 extrude 5",
            30.0 * disc(20.0) + 25.0 * disc(12.0) + 5.0 * disc(16.0),
            0,
        ),
        (
            "body circle diameter 20 extrude 60; groove around width 2 depth 1 from_end 6",
            58.0 * disc(20.0) + 2.0 * disc(18.0),
            0,
        ),
        (
            "body polygon sides #6 flats 17 extrude 8; cut circle diameter 10",
            8.0 * (0.75f64.sqrt() * 289.0 - disc(10.0)),
            1,
        ),
        (
            "body slot centres 60 width 16 extrude 4; cut circle diameter 6 ends",
            4.0 * (slot(76.0, 16.0) - 2.0 * disc(6.0)),
            2,
        ),
        ("body gusset length 60 width 40 extrude 5", 6000.0, 0),
        ("body trapezoid length 60 top_length 30 width 20 extrude 5", 4500.0, 0),
        (
            "body ell foot 50 upright 40 wall 4 extrude 30; cut circle diameter 6 on_legs from_tip 12",
            30.0 * 4.0 * 86.0 - 8.0 * disc(6.0),
            2,
        ),
        (
            "body channel web 50 flange 25 wall 3 extrude 100; cut circle diameter 6 on_web count 3 pitch 30",
            100.0 * 3.0 * 94.0 - 9.0 * disc(6.0),
            3,
        ),
        ("body ell side 45 wall 5 extrude 90; cut slot length 50 width 9 on_foot", 38_250.0 - 5.0 * slot(50.0, 9.0), 1),
        (
            "body ell side 65 wall 2 extrude 90; cut circle diameter 5 on_legs count 3 pitch 30",
            90.0 * 2.0 * 128.0 - 12.0 * disc(5.0),
            6,
        ),
        (
            "body polygon sides #3 side 110 extrude 6; cut circle count 3 diameter 18 pcd 70",
            6.0 * (0.1875f64.sqrt() * 12_100.0 - 3.0 * disc(18.0)),
            3,
        ),
        (
            "body rect side 115 extrude 9; cut circle count 4 diameter 14 pcd 110",
            9.0 * (13_225.0 - 4.0 * disc(14.0)),
            4,
        ),
        (
            "body ell foot 30 upright 60 wall 3 extrude 50; cut circle diameter 23 on_upright; cut circle diameter 4 count 4 around pitch 31 pitch 31",
            50.0 * 3.0 * 87.0 - 3.0 * (disc(23.0) + 4.0 * disc(4.0)),
            5,
        ),
        (
            "body circle diameter 25 overall 130; add circle diameter 17 extrude 20 both",
            90.0 * disc(25.0) + 40.0 * disc(17.0),
            0,
        ),
        ("body tee flange 40 web 30 wall 5 extrude 80", 80.0 * 5.0 * 65.0, 0),
        ("body beam web 60 flange 40 wall 4 flange_wall 6 extrude 90", 90.0 * (480.0 + 192.0), 0),
    ];
    for (label, volume, holes) in cases {
        let made = run(&label.replace("PLATE", PLATE)).unwrap_or_else(|error| panic!("{label}: {error}"));
        assert!(made.report.met() && made.report.assumed.is_empty(), "{label}: {:?}", made.report);
        assert_close(made.report.volume_mm3, *volume, label);
        assert_eq!(geometry::inspect(&made.part).unwrap().through_holes, *holes, "{label}");
    }
}

#[test]
fn a_hole_lies_where_its_distances_put_it() {
    let made = run(&format!("{PLATE}; cut circle diameter 10 from_left 15 from_back 12")).unwrap();
    let measures = geometry::measure(&made.part).unwrap();
    let shift =
        (measures.bounds[0].midpoint(measures.bounds[1]) - measures.centre_of_mass) * (4000.0 / disc(10.0) - 1.0);
    assert!(shift.abs_diff_eq(glam::dvec3(-25.0, 13.0, 0.0), 1e-6), "{shift}");
}

#[test]
fn the_last_unit_of_a_list_serves_all_of_it() {
    let label = "body rect length 300 width 40 extrude 5; cut circle diameter 8 from_end 2 from_end 11 from_end 26";
    let made = |words| run_with(words, label, None, Targets::default()).unwrap().part.steps;
    assert_eq!(made("300 x 40 x 5, ø8 at 2, 11 and 26 cm"), made("300 x 40 x 5, ø8 at 2 cm, 11 cm and 26 cm"));
}

#[test]
fn a_body_with_no_size_grows_to_hold_its_features() {
    let outcome = run("body rect; cut circle count 9 pitch 15").unwrap();
    assert!(outcome.report.met());
    assert_eq!(geometry::inspect(&outcome.part).unwrap().through_holes, 9);
    assert!(run("body rect length 100 width 40; cut circle count 9 pitch 15").is_err());
}

#[test]
fn the_report_tells_inside_sizes_from_outside_ones() {
    let heading = |label| run(label).unwrap().report.understood.remove(0);
    assert!(heading("body rect inside length 60 width 40 extrude 20; hollow wall 2").contains("inside sizes"));
    assert!(!heading("body rect length 60 width 40 extrude 20; hollow wall 2").contains("inside"));
}

#[test]
fn sizes_that_cannot_fit_together_are_refused() {
    let labels = [
        "PLATE; cut circle diameter 55",
        "PLATE; cut rect length 30 width 20 depth 9",
        "PLATE; cut circle diameter 10 count 3 pitch 8",
        "PLATE; cut circle diameter 10 corners inset 3",
        "PLATE; round radius 30",
        "PLATE; check size 95",
        "body circle diameter 20 extrude 5; cut circle diameter 24",
        "body rect length 80 width 50 extrude 30; hollow wall 26",
        "body rect length 80 width 50 extrude 0",
        "body circle diameter 30 extrude 90; hollow through wall 6; cut circle diameter 24",
        "PLATE; conflict",
        "nonsense",
    ];
    for label in labels {
        assert!(matches!(run(&label.replace("PLATE", PLATE)), Err(Error::Refused(_))), "{label}");
    }
    let signed = |words| run_with(words, "body circle diameter 20 extrude 5", None, Targets::default());
    assert!(signed("disc ø20, -5 thick").unwrap_err().to_string().contains("negative"));
    let grouped = run_with("rod ø20, 1,250 long", "body circle diameter 20 extrude 1250", None, Targets::default());
    assert!(grouped.unwrap_err().to_string().contains("1.25"));
}

#[test]
fn what_is_left_out_is_never_a_success() {
    let threaded = run(&format!("unsupported thread; {PLATE}; cut circle diameter M6")).unwrap();
    assert!(threaded.report.unmet[0].contains("threads"));
    let forgetful = run_with("80 x 50 x 6 with a 12 hole", PLATE, None, Targets::default()).unwrap();
    assert!(forgetful.report.unmet[0].contains("12"));
}

#[test]
fn a_named_dimension_gives_the_part_that_the_new_size_would_have() {
    let label = |length, diameter| {
        format!(
            "body rect length {length} width 50 extrude 6; round radius 4; cut circle diameter {diameter} corners inset 10"
        )
    };
    let mut part = run(&label(80, 5)).unwrap().part;
    part.drive("length", 120.0).unwrap();
    part.drive("hole_diameter", 7.0).unwrap();
    for (driven, built) in part.steps.iter().zip(run(&label(120, 7)).unwrap().part.steps) {
        assert!(driven.slots().iter().zip(built.slots()).all(|(a, b)| (a.1 - b.1).abs() < 1e-9));
    }
}

#[test]
fn targets_move_only_the_sizes_that_are_left_open() {
    let words = "80 x 50 plate with a 10 hole, 54 g at 2.7 g/cm3";
    let label = "body rect length 80 width 50; cut circle diameter 10; target value 54 value 2.7";
    let made = run_with(words, label, None, Targets::default()).unwrap();
    let [low, high] = geometry::measure(&made.part).unwrap().bounds;
    assert!(
        made.report.met() && (high - low).abs_diff_eq(glam::dvec3(80.0, 50.0, 20_000.0 / (4000.0 - disc(10.0))), 1e-6)
    );

    let both = Targets { area_mm2: Some(12_000.0), volume_mm3: Some(40_000.0) };
    let flange =
        run_with("flange, six holes", "body circle; cut circle; cut circle count 6 circular", None, both).unwrap();
    assert_close(flange.report.area_mm2, 12_000.0, "area");
    assert_close(flange.report.volume_mm3, 40_000.0, "volume");
    assert_eq!(geometry::inspect(&flange.part).unwrap().through_holes, 7);

    assert!(!run_with("80 x 50 x 6", PLATE, None, both).unwrap().report.met());
}

#[test]
fn a_size_may_follow_from_another() {
    let bush = "body circle diameter 40 extrude 9; cut circle diameter";
    let cases = [
        ("ø40 x 9, bore 60% of that", format!("relate size 40 factor 60; {bush} 60"), 24.0),
        ("ø40 x 9, bore a quarter less", format!("relate less size 40 factor 0.25; {bush} 0.25"), 30.0),
        ("ø40 x 9, bore 0.5 over M6", format!("relate more size 6 offset 0.5; {bush} 0.5"), 6.5),
        ("ø40 x 9, five times its bore", format!("relate less size 40 factor 5; {bush} 5"), 8.0),
        ("ø40 x 9, bore 0.4 mm over a 1/2\" rod", format!("relate more size 0.5 offset 0.4; {bush} 0.4"), 13.1),
    ];
    for (words, label, bore) in cases {
        let made = run_with(words, &label, None, Targets::default()).unwrap();
        assert!(made.report.met(), "{words}: {:?}", made.report);
        assert_close(made.report.volume_mm3, 9.0 * (disc(40.0) - disc(bore)), words);
    }
}

#[test]
fn a_keyway_may_be_named_before_its_bore() {
    let [bore, keyway] = ["cut circle diameter 20", "keyway width 6 over 22.8"];
    let [first, second] = [[bore, keyway], [keyway, bore]]
        .map(|steps| run(&format!("body circle diameter 50 extrude 9; {}", steps.join("; "))).unwrap());
    assert!(same_solid(&first, &second));
}

#[test]
fn the_tips_of_a_channel_are_away_from_its_web() {
    for length in [20, 200] {
        let label = |place| {
            format!("body channel web 40 flange 50 wall 5 extrude {length}; cut circle diameter 8 on_flanges {place}")
        };
        let [by_tip, by_top] = ["from_tip 14", "from_top 14"].map(|place| run(&label(place)).unwrap());
        assert!(same_solid(&by_tip, &by_top));
    }
}

#[test]
fn features_go_on_the_face_corner_or_edge_that_is_named() {
    let block = "body rect length 80 width 24 extrude 50";
    let cases = [
        (format!("{block}; cut circle diameter 20 face 50 face 80"), 96_000.0 - 24.0 * disc(20.0)),
        (format!("{block}; cut circle diameter 20 face 24 face 50"), 96_000.0 - 80.0 * disc(20.0)),
        (format!("{PLATE}; notch rect side 10 corners count #1"), 6.0 * 3900.0),
        ("body gusset length 60 width 40 extrude 5; chamfer size 10 leftmost frontmost".into(), 5.0 * 1150.0),
        (
            format!("{PLATE}; cut circle diameter 10 from_end 14; cut circle diameter 4 around offset 24"),
            6.0 * (4000.0 - disc(10.0) - disc(4.0)),
        ),
    ];
    for (label, volume) in cases {
        assert_close(run(&label).unwrap_or_else(|error| panic!("{label}: {error}")).report.volume_mm3, volume, &label);
    }
    assert!(run(&format!("{block}; cut circle diameter 20 face 70 face 50")).is_err());
    let tee =
        |place| run(&format!("body tee flange 70 web 60 wall 8 extrude 99; cut circle diameter 16 on_web {place}"));
    assert!(same_solid(&tee("from_tip 18").unwrap(), &tee("from_heel 42").unwrap()));
}
