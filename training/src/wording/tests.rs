use std::collections::HashSet;
use std::path::PathBuf;

use billet::language::program::Value;
use billet::language::vocabulary::Word;
use rand::SeedableRng;

use super::*;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("wording")
}

fn rng() -> crate::backbone::Rng {
    SeedableRng::seed_from_u64(1)
}

#[test]
fn labels_follow_their_numbers_through_nesting_and_new_sizes() {
    let mut book = Book::default();
    book.add("test", "[text]\n<size> plate, 6 thick, alloy 6061 => body rect extrude 6; skip value 6061\n[size]\n80 x 50 => length 80 width 50");
    let sample = Sample::of_rule(&book, &book.section("text")[0], Task::Text, &mut rng()).unwrap();
    let shown = sample.program.display(&sample.request.quantities).to_string();
    assert_eq!(shown, "skip value 6061; body rect length 80 width 50 extrude 6");

    let varied = sample.varied(Task::Text, &mut rng()).unwrap();
    let sizes: Vec<_> = varied.request.quantities.iter().map(|quantity| quantity.number).collect();
    assert!(sizes[0] != 80.0 && sizes[0] > sizes[1] && sizes[1] > sizes[2], "{varied}");
    let volume = varied.execute(None).unwrap().report.volume_mm3;
    assert!((volume / (sizes[0] * sizes[1] * sizes[2]) - 1.0).abs() < 1e-9);
}

#[test]
fn the_checker_finds_a_number_that_no_label_uses() {
    let mut book = Book::default();
    book.add("test", "[text]\n80 x 50 x 6 plate => body rect length 80 width 50");
    let faults = check::faults(&book, |_| true);
    assert!(faults.len() == 1 && faults[0].contains("neither used nor skipped"), "{faults:?}");
}

#[test]
fn no_held_out_request_with_sizes_is_in_the_training_wording() {
    let wording = Wording::read(&folder()).unwrap();
    let trained: HashSet<_> = wording.book.sections().flat_map(|(_, rules)| rules).map(|rule| &rule.text).collect();
    for task in [Task::Text, EDIT] {
        wording.draw(task, &mut rng()).unwrap();
        let samples = held_out(&folder(), task, &mut rng()).unwrap();
        assert!(samples.len() > 100);
        // Very short requests, such as "remove the holes", have few wordings.
        let copies =
            samples.iter().filter(|sample| sample.request.text.len() > 40 && trained.contains(&sample.request.text));
        assert_eq!(copies.count(), 0);
    }
}

fn sample(rule: &str) -> Sample {
    let mut book = Book::default();
    book.add("test", &format!("[edit]\n{rule}"));
    Sample::of_rule(&book, &book.section("edit")[0], EDIT, &mut rng()).unwrap()
}

#[test]
fn old_and_repeated_sizes_vary_with_the_others() {
    let rule = "from 20 to 26 wide, yes 26 => skip value 20; change width 26";
    let varied = sample(rule).varied(EDIT, &mut rng()).unwrap();
    let sizes: Vec<_> = varied.request.quantities.iter().map(|quantity| quantity.number).collect();
    assert!(sizes[0] != 20.0 && sizes[0] < sizes[1] && sizes[1] == sizes[2], "{varied}");
}

#[test]
fn changes_of_one_thing_are_one_step() {
    let steps = |label: &str| sample(&format!("8 and 30 => {label}")).program.steps.len();
    assert_eq!(steps("change the_slot width 8; change the_slot length 30"), 1);
    assert_eq!(steps("change the_slot width 8; change length 30"), 2);
    assert_eq!(steps("change more width 8; change length 30"), 2);
    assert_eq!(steps("change diameter 8; change length 30"), 2);
}

#[test]
fn a_screw_is_told_from_an_equal_size() {
    let program = sample("M4 holes, 4 thick => change extrude 4; change the_hole diameter M4").program;
    assert_eq!(program.steps[0].value(Word::Extrude), Some(Value::Pointer(1)));
}
