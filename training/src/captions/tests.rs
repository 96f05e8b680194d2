use billet::Part;
use billet::geometry;
use billet::language::primitives::{Change, part_of, revise};
use billet::part::{Face, Loop, Operation, Plane, Step};
use glam::DVec2;

use super::material::generated;
use super::sources::differences;
use super::*;
use crate::backbone::Split;
use crate::dice::Dice;

fn plate(holes: usize) -> Part {
    let hole = |index: usize| Loop::Circle { centre: DVec2::new(14.0 * index as f64 - 35.0, 0.0), radius: 4.0 };
    let face =
        Face { boundary: Loop::rectangle(DVec2::ZERO, DVec2::new(96.0, 40.0)), holes: (0..holes).map(hole).collect() };
    Part::new(vec![Step::new(Operation::Add, Plane::XY, [0.0, 6.0], vec![face])])
}

#[test]
fn captions_count_the_holes() {
    let mut dice = Dice::new(0);
    for (holes, word) in [(2, "two"), (3, "three"), (6, "six")] {
        let design = Design::from_part(&plate(holes)).unwrap();
        for voice in [Voice::Annotator, Voice::Brief].repeat(20) {
            let words = caption(&mut dice, &design, voice).to_lowercase();
            assert!(words.contains(&format!("{word} ")), "{words}");
        }
    }
}

#[test]
fn generated_parts_are_mostly_solids_and_seldom_plain_boxes_or_cylinders() {
    let parts: Vec<Part> = (0..400).filter_map(|seed| part_of(&generated(seed).drawing()?).ok()).collect();
    let plain = parts.iter().filter(|part| part.steps[0].loops().count() == 1 && [1, 4].contains(&part.curve_count()));
    assert!(parts.iter().filter(|part| geometry::measure(part).is_ok()).count() > 340);
    assert!(plain.count() < 80);
}

#[test]
fn no_template_leaks_into_the_words() {
    for seed in 0..1000 {
        let (design, mut dice) = (generated(seed), Dice::new(seed));
        let mut all = [Voice::Annotator, Voice::Brief].map(|voice| caption(&mut dice, &design, voice)).to_vec();
        all.extend(
            [Split::Training, Split::HeldOut]
                .into_iter()
                .filter_map(|split| Some(edit(&mut dice, &design, split)?.instruction)),
        );
        assert!(all.iter().all(|words| !words.contains(['(', ')', '|', '~', '^', '$'])), "{all:?}");
    }
}

#[test]
fn an_edits_changes_carry_the_part_to_its_result() {
    let (mut near, mut count) = (0, 0);
    for seed in 0..300 {
        let design = generated(seed);
        let Some(edit) = edit(&mut Dice::new(seed), &design, Split::Training) else { continue };
        let (Some(changes), Ok(wanted)) = (edit.changes(&design.part), geometry::measure(&edit.part())) else {
            continue;
        };
        let revised = revise(&design.part, &changes).and_then(|part| geometry::measure(&part));
        near += usize::from(revised.is_ok_and(|got| (got.volume / wanted.volume - 1.0).abs() < 0.1));
        count += 1;
    }
    assert!(count > 80 && near * 10 > count * 9, "{near} of {count}");
}

#[test]
fn unmatched_steps_become_redraws_and_drops() {
    let whole = Design::from_part(&plate(2)).unwrap().with_holes_cut().part;
    assert_eq!(differences(&whole, &plate(0)), [Change::Drop(1)]);
    assert!(matches!(differences(&plate(2), &plate(3))[..], [Change::Redraw(0, _)]));
}

#[test]
fn sketches_have_the_volumes_of_their_formulas() {
    let disc = |diameter: f64| std::f64::consts::PI * diameter * diameter / 4.0;
    let cases = [
        ("+z 0 5: rect 100 60 r10, circ 8 @ 38 20 uv", 5.0 * (5600.0 + disc(20.0) - 4.0 * disc(8.0))),
        (
            "+z 0 10: circ 100, circ 9 @ 38 0 o6 | +z 10 30: circ 40, circ 24",
            10.0 * (disc(100.0) - 6.0 * disc(9.0)) + 20.0 * (disc(40.0) - disc(24.0)),
        ),
        (
            "+y 0 20: half 30 0 30 50 a180 | -y 15 20: slot 10 30 @ 0 25",
            20.0 * (3000.0 + disc(60.0) / 2.0) - 5.0 * (200.0 + disc(10.0)),
        ),
        ("+x 0 2: star 4 10 -10 50 -10 50 10, poly 4 10", 2.0 * (3600.0 - 50.0)),
        ("+z 0 3: rect 10 10 c2 row 3 20 0 row 2 0 20, path 70 0 80 0 70 10", 3.0 * (6.0 * 92.0 + 50.0)),
    ];
    for (sketch, volume) in cases {
        let found = geometry::measure(&sketches::parse(sketch).unwrap()).unwrap().volume;
        assert!((found / volume - 1.0).abs() < 1e-6, "{sketch}: {found}, not {volume}");
    }
    assert!(
        ["", "+w 0 1: circ 4", "+z 0 1: rect 4", "+z 0 1: circ 4 twice"]
            .iter()
            .all(|text| sketches::parse(text).is_none())
    );
}

#[test]
fn a_sketch_is_found_by_its_captions_checksum() {
    let folder = tempfile::tempdir().unwrap();
    // The check value of CRC-32.
    std::fs::write(folder.path().join("c.txt"), "cbf43926 +z 0 1: circ 4\n").unwrap();
    let all = sketches::Sketches::read(folder.path()).unwrap();
    assert!(all.of("123456789").is_some() && all.of("12345678").is_none());
}

#[test]
fn the_papers_data_files_are_read_as_arrays_or_lines() {
    let folder = tempfile::tempdir().unwrap();
    let sequence = billet::formats::skexgen::Model::encode(&plate(2)).to_string();
    let write = |name: &str, text: String| {
        std::fs::create_dir(folder.path().join(name)).unwrap();
        std::fs::write(folder.path().join(name).join("train.json"), text).unwrap();
    };
    write(
        "cadfusion",
        format!(
            r#"[{{"serial_num": 3, "description": "a plate", "command_sequence": "{sequence}"}}, {{"serial_num": 4, "description": "a rod"}}]"#
        ),
    );
    write("cad-editor", format!("{{\"original_sequence\": \"{sequence}\", \"edited_sequence\": \"\", \"instruction\": \"go\", \"type\": \"add\"}}\n").repeat(2));
    let (captions, edits) =
        (files::captions(folder.path(), "train").unwrap(), files::edit_pairs(folder.path(), "train").unwrap());
    assert_eq!((captions.len(), edits.len(), &captions[1].command_sequence), (2, 2, &None));
    assert_eq!(files::part_of(&edits[1].original_sequence).unwrap().curve_count(), 6);
}

#[test]
fn an_edit_is_taught_as_a_program_only_if_that_gives_its_solid() {
    let before = plate(3);
    let holes = survey::Survey::of(&Design::from_part(&before).unwrap()).features.remove(0);
    let request = billet::language::quantity::lex("remove them").unwrap();
    let label = |after: &Part| {
        let program =
            programs::Guesses::about(&holes, &["remove $"], programs::Proof::Solid).confirmed(&request, &before, after);
        program.map(|program| program.display(&request.quantities).to_string())
    };
    assert_eq!(label(&plate(0)).unwrap(), "remove the_hole");
    assert_eq!(label(&plate(2)).unwrap(), "remove the_hole rightmost");
    assert_eq!(label(&plate(4)), None);
}
