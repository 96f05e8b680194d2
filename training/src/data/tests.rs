use std::fs::{self, File};
use std::io::Write;

use billet::formats::{deepcad, skexgen, vector};
use billet::geometry::measure;
use billet::part::{Face, Loop, Operation, Plane, Step};
use flate2::write::GzEncoder;
use glam::{DVec2, dvec2};
use serde_json::{Value, json};

use super::*;

fn plate(width: f64, plane: Plane) -> Part {
    let hole = Loop::Circle { centre: DVec2::ZERO, radius: 4.0 };
    let face = Face { boundary: Loop::rectangle(DVec2::ZERO, dvec2(40.0, width)), holes: vec![hole] };
    Part::new(vec![Step::new(Operation::Add, plane, [0.0, 6.0], vec![face])])
}

fn document(part: &Part) -> Value {
    deepcad::to_value(part, measure(part).unwrap().bounds)
}

fn write_lines(path: &Path, lines: &[Value]) {
    let mut file = GzEncoder::new(File::create(path).unwrap(), Default::default());
    lines.iter().for_each(|line| writeln!(file, "{line}").unwrap());
}

#[test]
fn test_geometry_stays_out_of_training_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let (held_out, other) = (plate(30.0, Plane::XY), plate(14.0, Plane::XY));
    let mut turned = plate(30.0, Plane::YZ);
    turned.scale(3.0);

    fs::create_dir_all(folder.path().join("cad_json/0000")).unwrap();
    for (number, part) in [&held_out, &turned, &other, &other].into_iter().enumerate() {
        fs::write(folder.path().join(format!("cad_json/0000/{number}.json")), document(part).to_string()).unwrap();
    }
    let splits = json!({"test": ["0000/0", "0000/9"], "validation": [], "train": ["0000/1", "0000/2", "0000/3"]});
    fs::write(folder.path().join("train_val_test_split.json"), splits.to_string()).unwrap();
    let rows = |part: &Part| vector::encode(part, vector::scale_for(measure(part).unwrap().bounds)).unwrap();
    let vectors =
        [("7", &held_out), ("9", &other)].map(|(id, part)| json!({"id": id, "split": "train", "vec": rows(part)}));
    write_lines(&folder.path().join("deepcad-vectors.jsonl.gz"), &vectors);
    let text = skexgen::Model::encode(&held_out).to_string();
    write_lines(
        &folder.path().join("cadfusion.jsonl.gz"),
        &[json!({"id": 5, "split": "train", "command_sequence": text})],
    );

    let corpus = Corpus::load(folder.path()).unwrap();
    assert_eq!(corpus.training.iter().map(|record| &record.id[..]).collect::<Vec<_>>(), ["2", "3"]);
    assert_eq!((distinct(&corpus.training).len(), corpus.test.len()), (1, 1));
}
