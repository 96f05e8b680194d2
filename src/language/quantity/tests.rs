use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Each quantity in millimetres if it has a length unit, else as written.
fn values(request: &str) -> Vec<f64> {
    let rounded = |quantity: &Quantity| (quantity.number * quantity.unit_mm().unwrap_or(1.0) * 1e6).round() / 1e6;
    lex(request).unwrap().quantities.iter().map(rounded).collect()
}

#[test]
fn reads_sizes_as_people_type_them() {
    let cases: &[(&str, &[f64])] = &[
        ("80x60x5", &[80.0, 60.0, 5.0]),
        ("80mmx60mm", &[80.0, 60.0]),
        ("12 × 8\u{a0}cm, 0,5 cm", &[120.0, 80.0, 5.0]),
        ("3-1/2” by 1 1/4 in by ½\"", &[88.9, 31.75, 12.7]),
        ("1½ inch", &[38.1]),
        (".25\" and dia.5", &[6.35, 5.0]),
        ("Ø8 R3 4xM5", &[8.0, 3.0, 4.0, 5.0]),
        ("4 M5 holes, 2 m long", &[4.0, 5.0, 2000.0]),
        ("an M3 hole, four M2.5 holes and 2 M3 holes", &[3.0, 4.0, 2.5, 2.0, 3.0]),
        ("3/4 of an inch", &[19.05]),
        ("80 x 50 x 6 in steel, ø7 in foot", &[80.0, 50.0, 6.0, 7.0]),
        ("legs 70 and 50, ø9 in long leg, M8 in square of 60", &[70.0, 50.0, 9.0, 8.0, 60.0]),
        ("fill that one in, one in long", &[1.0, 25.4]),
        ("a foot of angle for an MX5", &[304.8, 5.0]),
        ("move it 8 in +Y and 3 in -x", &[8.0, 3.0]),
        ("4 x 2 in steel bar", &[101.6, 50.8]),
        ("100 long with a 1 in hole", &[100.0, 25.4]),
        ("55 x 7. M3 holes", &[55.0, 7.0, 3.0]),
        ("a 66 x 40 x 10 foot with a 20 rod, 3 foot long", &[66.0, 40.0, 10.0, 20.0, 914.4]),
        ("coupling half in steel, 80 across", &[0.5, 80.0]),
        ("70/40/10", &[70.0, 40.0, 10.0]),
        ("at 10,20,30 or (5,15)", &[10.0, 20.0, 30.0, 5.0, 15.0]),
        ("10 in from the edge, 20 in diameter, 2 in long", &[10.0, 20.0, 50.8]),
        ("1' 6\" of 3-inch bar", &[457.2, 76.2]),
        ("4 1/4\" holes", &[4.0, 6.35]),
        ("80 x 50 x 1/4\"", &[80.0, 50.0, 6.35]),
        ("a 3D part", &[]),
        ("twenty-five mm, a hundred and twenty long, two point five", &[25.0, 120.0, 2.5]),
        ("half an inch, three eighths of an inch, an inch and a half", &[12.7, 9.525, 38.1]),
        ("one and a half inches, two quarter-inch holes", &[38.1, 2.0, 6.35]),
        ("half a dozen, double, a foot 45 long, a foot long", &[6.0, 2.0, 45.0, 304.8]),
    ];
    for (request, expected) in cases {
        assert_eq!(values(request), *expected, "{request}");
    }
}

#[test]
fn the_numbers_of_a_list_are_no_sizes() {
    assert_eq!(
        values(&spelling::unnumbered("1. plate 80 x 50 x 2. \n2. hole 3. \n3. r1")),
        [80.0, 50.0, 2.0, 3.0, 1.0]
    );
    assert_eq!(values(&spelling::unnumbered("changes: 1) 8 longer 2) corners r6")), [8.0, 6.0]);
    assert_eq!(values(&spelling::unnumbered("tube (wall 1) and lid (wall 2) ")), [1.0, 2.0]);
}

#[test]
fn tells_prefixes_and_kinds_apart() {
    let found = lex("M5, r3, (-4), 25 %, 45°, 40 cm³, 120g at 2.7 g/cm3, 60 sq cm").unwrap().quantities;
    let prefixes: Vec<_> = found.iter().take(3).map(|quantity| quantity.prefix).collect();
    assert_eq!(prefixes, [Some(Prefix::Screw), Some(Prefix::Radius), Some(Prefix::Minus)]);
    let units: Vec<_> = found.iter().skip(3).map(|quantity| quantity.unit.unwrap()).collect();
    let expected =
        [Unit::Percent, Unit::Degree, Unit::Volume(1e3), Unit::Mass(1.0), Unit::Density(1e-3), Unit::Area(100.0)];
    assert_eq!(units, expected);
}

#[test]
fn refuses_empty_and_oversized_requests() {
    assert!(matches!(lex(" \u{feff}\r\n"), Err(Error::Argument(_))));
    assert!(matches!(lex(&"a".repeat(limits::REQUEST_CHARS + 1)), Err(Error::Limit(_))));
    assert!(matches!(lex(&"7 ".repeat(POINTERS + 1)), Err(Error::Limit(_))));
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn quantities_are_ordered_slices_of_any_text(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "1", "25", "0", ".", ",", "/", "-", " ", " ", "x", "m", "in", "\"", "'", "½", "ø", "é", "a", "an ", "half",
            "and ", "of ", "twenty", "point ", "inch", "(", ")", "%", "3d", "İ", "\n", "g/", "cm", "^", "sq ",
        ]), 0..24)
    ) {
        let text = normalise(&pieces.concat());
        let mut done = 0;
        for quantity in find(&text) {
            prop_assert!(done <= quantity.range.start && quantity.number >= 0.0);
            prop_assert!(!text[quantity.range.clone()].is_empty());
            done = quantity.range.end;
        }
    }
}
