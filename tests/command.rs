//! The `billet` command, run as a user runs it.

use std::f64::consts::PI;
use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const LUG: &str = include_str!("../src/formats/tests/version-1.json");

/// The sample's volume for a thickness and an eye diameter.
fn lug_volume(thickness: f64, eye: f64) -> f64 {
    thickness * (600.0 + PI * (50.0 - eye * eye / 4.0)) - 27.0 * PI
}

/// A working folder that holds the sample as lug.json.
struct Folder(TempDir);

#[derive(Debug)]
struct Run {
    status: i32,
    out: String,
    errors: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("lug.json", LUG);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Arguments are split at spaces, except between single quotes.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_billet"));
        for (index, piece) in line.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(piece)
            } else {
                command.args(piece.split_whitespace())
            };
        }
        command.current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code().unwrap(), out, errors }
    }

    /// Checks the status and that standard error says `cause`.
    #[track_caller]
    fn ends(self, status: i32, cause: &str) -> Self {
        assert!(self.status == status && self.errors.contains(cause), "{self:#?}");
        self
    }

    fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() / expected - 1.0).abs() < 1e-3, "{found} is not {expected}");
}

#[test]
fn measure_gives_a_line_for_each_file_in_order() {
    let folder = Folder::new();
    folder.write("empty.json", "");
    let run = folder.run("measure --json --density 2.7g/cm3 lug.json empty.json lost.json lug.json");
    let records = run.ends(1, "empty.json: the file is empty").records();
    assert_eq!(
        records.iter().map(|record| record["error"].is_string()).collect::<Vec<_>>(),
        [false, true, true, false]
    );
    assert_near(&records[3]["volume_mm3"], lug_volume(5.0, 8.0));
    assert_near(&records[3]["mass_g"], lug_volume(5.0, 8.0) * 0.0027);
    assert!(folder.run("measure lug.json").ends(0, "").out.contains("thickness = 5 mm"));
}

#[test]
fn convert_follows_the_extension_or_the_format_without_the_runtime() {
    let folder = Folder::new();
    for (output, start) in
        [("Öse.PNG", &b"\x89PNG"[..]), ("a.3mf", b"PK"), ("b.json --format deepcad", b"{\"entities\"")]
    {
        Run::of(folder.command(&format!("convert lug.json -o {output}")).env("ORT_DYLIB_PATH", "lost")).ends(0, "");
        assert!(folder.read(output.split(' ').next().unwrap()).starts_with(start));
    }
    assert_near(&folder.run("measure b.json --json").records()[0]["volume_mm3"], lug_volume(5.0, 8.0));
    folder.run("convert lug.json -o c.vector").ends(0, "quantised");
    assert_eq!(folder.run("convert lug.json -o - --format json").out, LUG);
}

#[test]
fn set_drives_dimensions_onto_its_input() {
    let folder = Folder::new();
    folder.run("set lug.json eye_diameter=30 -o lug.json").ends(1, "eye_diameter = 30");
    folder.run("set lug.json depth=3 -o lug.json").ends(2, "it has thickness, eye_diameter");
    assert_eq!(folder.read("lug.json"), LUG.as_bytes());
    folder.run("set lug.json thickness=1/4in eye_diameter=1,2cm -o lug.json").ends(0, "");
    assert_near(&folder.run("measure lug.json --json").records()[0]["volume_mm3"], lug_volume(6.35, 12.0));
}

#[test]
fn failures_have_their_status_and_leave_the_old_file() {
    let folder = Folder::new();
    folder.write("old.stl", "old");
    let cases = [
        ("generate -o old.stl", 2, "give a target"),
        ("generate --area -5 -o old.stl", 2, "above zero"),
        ("generate --volume 12cm2 -o old.stl", 2, "is an area"),
        ("generate --volume 1,200 -o old.stl", 2, "ambiguous"),
        ("generate --mass 200g -o old.stl", 2, "--density"),
        ("generate --area 5 --count 0 -o old.stl", 2, "--count"),
        ("generate --area 5cm2 --raw -o old.stl", 2, "dimensionless"),
        ("generate --area 5 -o old.obj", 2, "names no format"),
        ("generate --area 1cm2 --volume 1cm3 -o old.stl", 1, "483.598 mm²"),
        ("generate --area 5 --runtime lost -o old.stl", 1, "no ONNX Runtime"),
        ("generate --area 5 --runtime lost -o lost/new.stl", 1, "folder does not exist"),
        ("text '- a plate' --runtime lost -o old.stl", 1, "no ONNX Runtime"),
        ("text -o old.stl --runtime lost '-- a plate'", 1, "no ONNX Runtime"),
        ("text --plate -o old.stl", 2, "no such option"),
        ("edit lost.json thicker -o old.stl", 1, "lost.json"),
        ("edit lug.json thicker --at -1,2 -o old.stl", 2, "three lengths"),
        ("convert old.stl -o old.stl", 1, "old.stl: not a part"),
    ];
    for (line, status, cause) in cases {
        let records = folder.run(&format!("{line} --json")).ends(status, cause).records();
        assert!(records.len() == 1 && records[0]["error"].is_string(), "{line}");
    }
    assert_eq!(folder.read("old.stl"), b"old");
    assert_eq!(folder.names(), ["lug.json", "old.stl"]);
}

#[test]
fn one_unwritable_file_stops_them_all() {
    let folder = Folder::new();
    fs::create_dir(folder.0.path().join("part-2.stl")).unwrap();
    folder.run("generate --area 60cm2 --count 3 -o part.stl").ends(1, "part-2.stl");
    assert_eq!(folder.names(), ["lug.json", "part-2.stl"]);
}

/// A limit on file size stands in for a full disk where its signal is ignored, and kills the write where it is not.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_halfway_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("old.stl", "old");
    for trap in ["trap '' XFSZ;", ""] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" convert lug.json -o old.stl");
        let mut shell = Command::new("sh");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_billet")]).current_dir(folder.0.path()).output();
        assert_eq!(output.unwrap().status.code(), (!trap.is_empty()).then_some(1));
        assert_eq!(folder.read("old.stl"), b"old");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    for line in ["measure lug.json lug.json", "completions bash", "convert lug.json -o lug.stl"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(folder.command(line).stdout(Stdio::from(writer))).ends(0, "").errors, "");
    }
}

#[test]
fn info_names_the_device_and_why() {
    let record = &Folder::new().run("info --device cpu --json").ends(0, "").records()[0];
    assert_eq!([&record["device"], &record["device_reason"]], ["cpu", "the CPU was asked for"]);
}
