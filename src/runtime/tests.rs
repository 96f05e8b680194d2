use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;

fn runtime() -> Runtime {
    Runtime::new(&RuntimeOptions { device: Device::Cpu, ..Default::default() }).unwrap()
}

fn bundle_of(files: &[(&str, &[u8])]) -> TempDir {
    let (folder, mut manifest) = (tempfile::tempdir().unwrap(), Manifest::default());
    for (name, bytes) in files {
        manifest.record(name, bytes).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    fs::write(folder.path().join(Manifest::FILE), manifest.to_json()).unwrap();
    folder
}

fn message<T>(result: Result<T>) -> String {
    result.err().expect("an error").to_string()
}

#[test]
fn threads_share_a_graph_and_feed_it_its_own_output() {
    let folder = bundle_of(&[("relu.onnx", PROBE)]);
    let graph = runtime().graph(&Bundle::open(folder.path()).unwrap(), "relu.onnx").unwrap();
    std::thread::scope(|scope| {
        for thread in 0..8 {
            let graph = &graph;
            scope.spawn(move || {
                for number in (0..50).map(|round| (100 * thread + round) as f32) {
                    let input = Value::floats(&[2], vec![-1.0, number]).unwrap();
                    let kept = graph.run(&[("x", &input)], &[Output::Device("y")]).unwrap();
                    let output = graph.run(&[("x", &kept[0])], &[Output::Host("y")]).unwrap();
                    assert_eq!(output[0].as_slice().unwrap(), [0.0, number]);
                }
            });
        }
    });
}

#[test]
fn wrong_graphs_and_inputs_are_errors_that_name_the_file() {
    let (runtime, folder) =
        (runtime(), bundle_of(&[("relu.onnx", PROBE), ("empty.onnx", b""), ("text.onnx", b"hello")]));
    let bundle = Bundle::open(folder.path()).unwrap();
    for name in ["empty.onnx", "text.onnx", "absent.onnx"] {
        assert!(message(runtime.graph(&bundle, name)).contains(name));
    }
    let graph = runtime.graph(&bundle, "relu.onnx").unwrap();
    let (float, integer) = (Value::floats(&[1], vec![1.0]).unwrap(), Value::integers(&[1], vec![1]).unwrap());
    for (inputs, output) in
        [(&[("z", &float)][..], "y"), (&[("x", &integer)], "y"), (&[("x", &float)], "z"), (&[], "y")]
    {
        assert!(message(graph.run(inputs, &[Output::Host(output)])).contains("relu.onnx"));
    }
    assert!(Value::floats(&[3], vec![1.0]).is_err());
}

#[test]
fn forcing_cuda_fails_exactly_where_the_default_falls_back() {
    let automatic = Runtime::new(&RuntimeOptions::default()).unwrap();
    assert_eq!(automatic.probe().unwrap()[0].as_slice().unwrap(), [0.0, 2.0]);
    let forced = Runtime::new(&RuntimeOptions { device: Device::Cuda, ..Default::default() });
    match automatic.device() {
        Device::Cpu => assert!(message(forced).contains("CUDA cannot be used") && automatic.reason().contains("CUDA")),
        device => assert_eq!((device, forced.unwrap().device()), (Device::Cuda, Device::Cuda)),
    }
}

#[test]
fn a_missing_or_second_library_is_refused_with_advice() {
    let (loaded, folder) = (runtime(), bundle_of(&[]));
    let from = |library: &Path| Runtime::new(&RuntimeOptions { library: Some(library.into()), ..Default::default() });
    assert!(message(from(folder.path())).contains("ORT_DYLIB_PATH"));
    assert!(message(from(&folder.path().join(Manifest::FILE))).contains("already loaded"));
    assert_eq!(from(loaded.library()).unwrap().version(), loaded.version());
}

#[test]
fn the_plain_name_wins_and_then_the_newest_version() {
    let folder = tempfile::tempdir().unwrap();
    let add = |suffix: String| {
        let file = folder.path().join(format!("{DLL_PREFIX}onnxruntime{suffix}"));
        fs::write(&file, "").unwrap();
        Some(file)
    };
    add(format!("_providers_shared{DLL_SUFFIX}"));
    add(format!("{DLL_SUFFIX}.old"));
    assert_eq!(library::library_in(folder.path()), None);
    for suffix in [format!(".1.9.0{DLL_SUFFIX}"), format!("{DLL_SUFFIX}.1.28.0"), DLL_SUFFIX.into()] {
        let newest = add(suffix);
        assert_eq!(library::library_in(folder.path()), newest);
    }
}

#[test]
fn the_search_reaches_installed_and_built_libraries() {
    for (program, library) in
        [("p/bin", "p/lib"), ("p/bin", "p/lib/billet"), ("p/lib", "p/lib/billet"), ("t/deps", "t")]
    {
        assert!(library::folders_near(Path::new(program)).contains(&library.into()));
    }
}

#[test]
fn only_the_files_asked_for_are_checked_and_a_damaged_one_is_named() {
    let folder = bundle_of(&[("good.json", b"[1]"), ("changed.onnx", b"abc"), ("lost.onnx", b"abc")]);
    fs::write(folder.path().join("changed.onnx"), b"abd").unwrap();
    fs::remove_file(folder.path().join("lost.onnx")).unwrap();
    let bundle = Bundle::open(folder.path()).unwrap();
    assert_eq!(bundle.json::<[u8; 1]>("good.json").unwrap(), [1]);
    assert!(message(bundle.bytes("changed.onnx")).contains("changed.onnx is damaged"));
    assert!(message(bundle.bytes("lost.onnx")).contains("cannot read lost.onnx"));
    assert!(message(Bundle::open(folder.path().join("nowhere"))).contains("nowhere"));
}

/// A format 1 manifest, of an empty file, whose hash is BLAKE3's published test vector.
const FORMAT_1: &str =
    r#"{"version": 1, "blake3": {"a.onnx": "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"}}"#;

#[test]
fn format_1_opens_and_a_newer_one_is_refused_by_name() {
    let folder = bundle_of(&[("a.onnx", b"")]);
    fs::write(folder.path().join(Manifest::FILE), format!("\u{feff}{FORMAT_1}\r\n")).unwrap();
    assert!(Bundle::open(folder.path()).unwrap().bytes("a.onnx").unwrap().is_empty());
    assert!(message(Manifest::parse(br#"{"version": 2, "blake3": 7}"#)).contains("format 2"));
}

#[test]
fn every_shipped_file_is_whole() {
    let bundle = Bundle::embedded().unwrap();
    let sizes = bundle.manifest().names().map(|name| bundle.bytes(name).unwrap().len());
    assert!((1..=50_000_000).contains(&sizes.sum::<usize>()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn a_mangled_manifest_is_refused_or_round_trips(at in 0..FORMAT_1.len(), cut in 0..4_usize, junk: Vec<u8>) {
        let mut json = FORMAT_1.as_bytes().to_vec();
        json.splice(at..(at + cut).min(json.len()), junk.into_iter().take(cut + 1));
        match Manifest::parse(&json) {
            Ok(manifest) => prop_assert_eq!(Manifest::parse(manifest.to_json().as_bytes()).unwrap(), manifest),
            Err(error) => prop_assert!(matches!(error, Error::Bundle(_))),
        }
    }

    #[test]
    fn no_name_leaves_the_folder(name in r"[a./\\:\x00~]{0,5}") {
        let json = serde_json::json!({"version": 1, "blake3": {&name: ""}}).to_string();
        if Manifest::parse(json.as_bytes()).is_ok() {
            let components: Vec<_> = Path::new(&name).components().collect();
            prop_assert!(matches!(components[..], [std::path::Component::Normal(_)]) && !name.contains(['/', '\\', ':']));
        }
    }
}
