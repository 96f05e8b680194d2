use std::collections::HashSet;

use billet::flow::condition::slenderness;
use billet::flow::{self, Condition, Flow, Sampler, Variants, tokens};
use billet::part::{Loop, Step};
use billet::runtime::Bundle;
use billet::{Control, Part, Targets, geometry};
use tch::kind::FLOAT_CPU;
use tch::{Device, Kind, Tensor};

use super::eager::Eager;
use super::examples::{self, Example};
use super::networks::{CLASSES, LENGTH};
use super::procedural;
use super::{Recipe, augment, export, train};
use crate::dice::Dice;
use crate::nn::Ops;
use crate::nn::onnx::Weights;
use crate::nn::tests::{largest_difference, run, runtime};

const TINY: &str = r#"
    flow = { final_accuracy = 0.12, slenderness = [1.6, 3.9] }
    data = { seed = 0, attempts = 0, varied = 0, placed = 0 }
    [skeleton]
    size = { layers = 1, width = 32, heads = 2, context = 16 }
    weights = "fp32"
    batch = 8
    laggards = true
    solver = { steps = 10, reports = 1 }
    schedule = { steps = 300, learning_rate = 2e-2, reports = 1 }
    [guidance]
    size = { layers = 1, width = 32, heads = 2, context = 16 }
    weights = "fp32"
    batch = 8
    schedule = { steps = 40, learning_rate = 5e-3, reports = 1 }
"#;

fn generated(count: u64) -> Vec<Example> {
    let upright = |index| {
        procedural::part(&mut Dice::stream(7, index), |_, part| Example::of_part(augment::upright(&part)?, true))
    };
    (0..count).filter_map(upright).collect()
}

fn part_of(example: &Example) -> Part {
    tokens::decode(&example.tokens).unwrap()
}

#[test]
fn the_recipes_are_whole() {
    for name in ["cpu", "gpu", "paper"] {
        let path = format!("{}/recipes/flow-{name}.toml", env!("CARGO_MANIFEST_DIR"));
        toml::from_str::<Recipe>(&std::fs::read_to_string(path).unwrap()).unwrap();
    }
}

#[test]
fn generated_parts_are_varied_and_survive_their_file() {
    let examples = generated(100);
    let shapes: Vec<_> = examples.iter().map(|example| geometry::shape(&part_of(example)).unwrap()).collect();
    assert!(examples.len() >= 98 && shapes.iter().filter(|shape| shape.convex).count() < 10);
    assert!(shapes.iter().map(|shape| shape.kind()).collect::<HashSet<_>>().len() >= 25);

    let folder = tempfile::tempdir().unwrap();
    examples::save(&examples, folder.path()).unwrap();
    for (saved, loaded) in examples.iter().zip(examples::load(folder.path()).unwrap()) {
        let meshed = geometry::mesh(&part_of(&loaded)).unwrap().measures();
        assert!(saved.tokens == loaded.tokens && loaded.targets().missed(meshed.area, meshed.volume).is_empty());
    }
}

#[test]
fn a_resized_example_has_the_extent_asked_for_and_starts_at_the_origin() {
    let resize = |example: &Example| Example::of_resized(augment::upright(&part_of(example))?, 0.9);
    let resized: Vec<_> = generated(30).iter().filter_map(resize).collect();
    assert!(resized.len() >= 20);
    for example in resized {
        let [low, high] = geometry::measure(&part_of(&example)).unwrap().bounds;
        assert!(((high - low).max_element() - 0.9).abs() < 0.1, "{low} to {high}");
        let extrusion = example.tokens.iter().position(|token| usize::from(*token) == tokens::EXTRUDE).unwrap();
        assert_eq!(example.tokens[extrusion + 4..][..3], [128; 3]);
    }
}

#[test]
fn fitting_keeps_the_character_of_generated_parts() {
    let examples = generated(60);
    let mut met = 0;
    for (example, index) in examples.iter().zip(0..) {
        let (drawn, dice) = (part_of(example), &mut Dice::stream(8, index));
        let volume = dice.ratio(1e-3, 1e9);
        let area =
            (slenderness(example.area, example.volume) + dice.between(-0.01, 0.04)).exp() * volume.powf(2.0 / 3.0);
        let targets = Targets { area_mm2: Some(area), volume_mm3: Some(volume) };
        let Some(outcome) = flow::fit(&drawn, &targets).unwrap().filter(|outcome| outcome.report.met()) else {
            continue;
        };
        met += 1;
        let meshed = geometry::mesh(&outcome.part).unwrap().measures();
        assert_eq!(targets.missed(meshed.area, meshed.volume), [""; 0], "part {index}");
        let curves = |part: &Part| part.steps.iter().flat_map(Step::loops).map(Loop::curve_count).collect::<Vec<_>>();
        assert_eq!(curves(&outcome.part), curves(&drawn), "part {index}");
        assert!(outcome.part.dimensions.len() >= 2, "part {index}");
    }
    assert!(met >= 45, "only {met} of {} were fitted", examples.len());
}

#[test]
fn the_export_of_a_trained_flow_agrees_with_the_trainer() {
    let mut recipe: Recipe = toml::from_str(TINY).unwrap();
    let mut pair = generated(20);
    pair.sort_by(|a, b| a.volume.total_cmp(&b.volume));
    let pair = [pair[0], pair[pair.len() - 1]].map(|example| Example { upright: false, ..example });
    let examples = [pair[0], pair[1], pair[0]];
    let folder = tempfile::tempdir().unwrap();
    let (folder, runtime) = (folder.path(), runtime());
    train::fit_skeleton(&recipe, &examples, Device::Cpu, folder, false).unwrap();
    train::fit_guidance(&recipe, &examples, Device::Cpu, folder, false).unwrap();
    let (skeleton, guidance) = export::trained(&recipe, folder).unwrap();
    let eager = Eager { skeleton, guidance, final_accuracy: recipe.flow.final_accuracy };

    let truth = examples::token_matrix(&pair).to_kind(Kind::Int64).one_hot(CLASSES);
    let beliefs = (Tensor::randn([2, LENGTH, CLASSES], FLOAT_CPU) * 2.0 + truth * 4.0).probabilities();
    let (shares, time) = (Tensor::from_slice(&[0.75_f32, 0.25]), Tensor::full([1, 1], 0.36, FLOAT_CPU));
    let features = Tensor::from_slice(&Condition::Figures(pair[0].targets()).features()).unsqueeze(0);
    let belief = (&beliefs * shares.view([2, 1, 1])).sum_dim_intlist(0, true, None);
    let (candidates, shares, times) = (beliefs.unsqueeze(0), shares.view([1, 1, 2]), time.repeat([2, 1]));

    for (weights, tolerance) in [(Weights::Fp32, 1e-4), (Weights::Integer, 0.1)] {
        (recipe.skeleton.weights, recipe.guidance.weights) = (weights, weights);
        export::write(&recipe, folder, &folder.join("onnx")).unwrap();
        let bundle = Bundle::open(folder.join("onnx")).unwrap();
        let graph = |name| runtime.graph(&bundle, name).unwrap();
        let inputs = [("candidates", &candidates), ("weights", &shares), ("time", &time), ("condition", &features)];
        let exported = run(&graph(flow::SKELETON_FILE), &inputs, "probabilities");
        let trained = eager.skeleton.forward(&belief, &time, &features).probabilities();
        assert!(largest_difference(&exported, &trained) < tolerance, "{weights:?}");
        let exported = run(&graph(flow::GUIDANCE_FILE), &[("candidates", &candidates), ("time", &times)], "estimates");
        assert!(largest_difference(&exported, &eager.guidance.forward(&beliefs, &times)) < tolerance, "{weights:?}");

        // The labels alone tell the two parts apart, for every sampler.
        let flow = Flow::load(&runtime, &bundle).unwrap();
        let full = Sampler { steps: 20, ..Sampler::paper() };
        let papers = Variants { joint_density: true, round_mean_token: true, ..Variants::default() };
        for example in &pair {
            let condition = Condition::Figures(example.targets());
            assert_eq!(eager.draw(condition, &full), example.tokens);
            for sampler in [full, Sampler { calibration: 1, variants: papers, ..full }, Sampler::default()] {
                assert_eq!(
                    flow.draw(condition, 1, &sampler, Control::default()).unwrap(),
                    example.tokens,
                    "{sampler:?}"
                );
            }
        }
    }
}

#[test]
fn the_update_graph_is_the_bayesian_update() {
    let belief = Tensor::randn([1, LENGTH, CLASSES], FLOAT_CPU).probabilities();
    let noise = Tensor::randn([4, CLASSES], FLOAT_CPU);
    let [first, second] = [(); 2].map(|()| Tensor::randint(4, [1, 2, LENGTH], (Kind::Int64, Device::Cpu)));
    // Tokens from so few classes repeat, and each repeat must count.
    let tokens = Tensor::randint(2, [1, 2, LENGTH, 3], (Kind::Int64, Device::Cpu));
    let (amounts, deviation) = (Tensor::full([1, 2, LENGTH, 3], 0.75, FLOAT_CPU), Tensor::from_slice(&[1.5_f32]));
    let inputs = [
        ("belief", &belief),
        ("noise", &noise),
        ("first_noise", &first),
        ("second_noise", &second),
        ("tokens", &tokens),
        ("amounts", &amounts),
        ("deviation", &deviation),
    ];
    let folder = tempfile::tempdir().unwrap();
    crate::nn::bundle::write(folder.path(), &[(flow::UPDATE_FILE, &export::update_graph())]).unwrap();
    let graph = runtime().graph(&Bundle::open(folder.path()).unwrap(), flow::UPDATE_FILE).unwrap();

    let (accuracy, mean) = (2.25 / CLASSES as f64, tokens.one_hot(CLASSES).float().mean_dim(3, false, None));
    let sample = (mean * CLASSES as f64 - 1.0) * accuracy + (first.embedded(&noise) + second.embedded(&noise)) * 1.5;
    let weighted = sample.exp() * belief.unsqueeze(1);
    let expected = &weighted / weighted.sum_dim_intlist(-1, true, None);
    assert!(largest_difference(&run(&graph, &inputs, "candidates"), &expected) < 1e-5);
}
