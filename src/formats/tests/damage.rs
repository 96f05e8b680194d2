//! Files that are damaged, too large or not parts at all.

use once_cell::sync::Lazy;
use proptest::sample::Index;

use super::codecs::{SKEXGEN, TEXT2CAD};
use super::*;

fn text(format: Format) -> String {
    String::from_utf8(write(&lug(), format).unwrap()).unwrap()
}

static SAMPLES: Lazy<[String; 5]> =
    Lazy::new(|| [LUG.into(), text(Format::DeepCad), text(Format::Vector), SKEXGEN.into(), TEXT2CAD.into()]);

#[test]
fn each_fault_is_named() {
    let deepcad = text(Format::DeepCad);
    let cases = [
        (" \n".into(), "is empty"),
        ("a plate".into(), "not a part"),
        ("{}".into(), "not a part"),
        (LUG[..200].into(), "damaged JSON"),
        (LUG.replace("holes", "hole"), "unknown field `hole`"),
        (LUG.replace("\"version\": 1,", ""), "missing field `version`"),
        (LUG.replace("[0, 12]", "[0, 0]"), "depth is zero"),
        (deepcad.replace("Circle3D", "Spline3D"), "Spline3D"),
        (deepcad.replacen("\"x\":0.03", "\"x\":0.02", 1), "loop is open"),
        (deepcad.replace("\"taper_angle\":{\"value\":0.0", "\"taper_angle\":{\"value\":0.1"), "tapered"),
        (deepcad.replace("\"profile\":\"profile_1", "\"profile\":\"lost"), "no profile \"lost\""),
        ("[[4, 1]]".into(), "damaged DeepCAD vector"),
        (text(Format::Vector).replace("128", "128.5"), "not a whole number"),
        (SKEXGEN.replace("56,12", "64,12"), "outside 0 to 63"),
        (SKEXGEN.replace("<face_end>", ""), "out of place"),
        (SKEXGEN.replace("add", "cut"), "must add"),
        (SKEXGEN.replace("line,6,12", "arc,6,12,30,12"), "in line"),
        (format!("{SKEXGEN} line,1,1 <curve_end>"), "does not end"),
        (TEXT2CAD.replace("Mid Point", "Middle"), "unknown field `Middle`"),
        (format!("{{\"parts\": [{}0]}}", "{},".repeat(limits::FOREIGN_OBJECTS)), "JSON objects"),
        (format!("{{\"x\": {}", "[".repeat(100_000)), "nests more than"),
    ];
    for (file, cause) in cases {
        assert_fails(read(file.as_bytes()), cause);
    }
    assert_fails(read(&write(&lug(), Format::Stl).unwrap()), "a mesh has no sketches");
    assert_fails(read(b"{\"name\": \"\xe9\"}"), "not UTF-8");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    assert!(matches!(load(file.path()), Err(Error::Limit(_))));
}

#[test]
fn a_small_file_cannot_multiply_one_profile_past_the_limit() {
    let mut document = deepcad::to_value(&lug(), [DVec3::ZERO; 2]);
    let uses = vec![document["entities"]["extrude_1"]["profiles"][0].clone(); 300];
    document["entities"]["extrude_1"]["profiles"] = uses.into();
    document["sequence"] = vec![document["sequence"][1].clone(); 300].into();
    assert!(matches!(deepcad::from_value(&document), Err(Error::Limit(_))));
}

/// Whatever is read must be writable or refused, and never panic.
fn read_and_rewrite(file: &[u8]) {
    if let Ok(part) = read(file) {
        assert_eq!(read(native::write(&part).unwrap().as_bytes()).unwrap(), part);
        _ = vector::encode(&part, 0.02);
        _ = skexgen::Model::encode(&part).to_part();
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn spliced_files_never_panic(sample: Index, from: Index, to: Index, length in 0..60_usize, removed in 0..30_usize) {
        let mut file = sample.get(&*SAMPLES).clone().into_bytes();
        let piece: Vec<_> = file.iter().skip(from.index(file.len())).take(length).copied().collect();
        let at = to.index(file.len());
        file.splice(at..file.len().min(at + removed), piece);
        read_and_rewrite(&file);
    }

    #[test]
    fn odd_numbers_never_panic(
        sample: Index,
        changes in prop::collection::vec((any::<Index>(), "-?(0|1|[1-9][0-9]{1,2}|1e308|1e-320|32767|1e6)"), 1..4),
    ) {
        let mut file = sample.get(&*SAMPLES).clone();
        for (place, number) in changes {
            let in_number = |symbol: char| symbol.is_ascii_digit() || "-.e".contains(symbol);
            let digits: Vec<_> = file.match_indices(|symbol: char| symbol.is_ascii_digit()).map(|(at, _)| at).collect();
            let (before, after) = file.split_at(*place.get(&digits));
            file = [before.trim_end_matches(in_number), &number, after.trim_start_matches(in_number)].concat();
        }
        read_and_rewrite(file.as_bytes());
    }
}
