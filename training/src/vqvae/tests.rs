use billet::language::primitives::Primitives;
use billet::language::primitives::decoder::{self, STRIDES};
use billet::language::primitives::pair::TOKENS;
use billet::runtime::Bundle;
use tch::Tensor;

use super::objective::{pass, squared_earth_movers};
use super::*;
use crate::nn::Ops;
use crate::nn::tests::{largest_difference, run, runtime};

#[test]
fn the_earth_movers_loss_counts_the_steps_to_the_truth() {
    let certain_of_one = Tensor::from_slice(&[0.0_f32, 50.0, 0.0, 0.0, 0.0]).view([1, 5]);
    let loss = |truth: i64| squared_earth_movers(&certain_of_one, &Tensor::from_slice(&[truth])).double_value(&[]);
    assert_eq!([1, 2, 4, 0].map(|truth| loss(truth).round()), [0.0, 1.0, 3.0, 1.0]);
}

#[test]
fn the_exported_graphs_agree_with_the_trainer() {
    let runtime = runtime();
    for pooling in [Pooling::Coordinate, Pooling::Curve, Pooling::Loop, Pooling::Single] {
        tch::manual_seed(1);
        let variables = VarStore::new(Device::Cpu);
        let sizes = Sizes { pooling, layers: 2, width: 16, heads: 2, codes: 32, code_size: 8 };
        let network = Network::new(variables.root(), sizes);
        let folder = tempfile::tempdir().unwrap();
        write(&network, folder.path()).unwrap();
        let bundle = Bundle::open(folder.path()).unwrap();

        let mut dice = Dice::new(3);
        let pair = scribble::scribble(&mut dice.0);
        let batch = Batch::new(&[pair.tokens()], pooling, 0.0, &mut dice.0, Device::Cpu);
        let trained = pass(&network, &batch, 1.0);
        let codes = Primitives::load(&runtime, &bundle).unwrap().encode_pairs(&[pair]).unwrap().unwrap().remove(0);
        let mut expected = Vec::<i64>::try_from(&trained.codes).unwrap();
        assert!(codes.iter().all(|code| expected.contains(&i64::from(*code))) && codes[0] == expected[0] as u16);

        // One token at a time through the cache gives what the causal mask gives all at once.
        expected.push(sizes.codes);
        let window = batch.window.embedded(&Tensor::from_slice(&expected).unsqueeze(1)).squeeze_dim(-1);
        let graph = runtime.graph(&bundle, billet::language::primitives::DECODER_FILE).unwrap();
        let [past, present] = ["past", "present"].map(|tense| decoder::cache_names(tense, 2));
        let mut cache: Vec<Tensor> = past.iter().map(|_| Tensor::zeros([1, 2, 0, 8], tch::kind::FLOAT_CPU)).collect();
        for position in 0..12 {
            let [features, window] = [&batch.features, &window].map(|all| all.narrow(1, position, 1));
            let rows = Tensor::from_slice(&[0_i64]);
            let mut inputs = vec![("features", &features), ("window", &window), ("rows", &rows)];
            inputs.extend(past.iter().map(String::as_str).zip(&cache));
            let logits = run(&graph, &inputs, "logits").view([(TOKENS + STRIDES) as i64]);
            cache = present.iter().map(|name| run(&graph, &inputs, name)).collect();
            assert!(largest_difference(&logits, &trained.logits.get(position)) < 1e-4, "{pooling:?}");
        }
    }
}

#[test]
fn a_fitted_codebook_gives_the_shipped_codes() {
    tch::manual_seed(1);
    let variables = VarStore::new(Device::Cpu);
    let sizes = Sizes { pooling: Pooling::Coordinate, layers: 1, width: 32, heads: 2, codes: 8, code_size: 32 };
    let mut network = Network::new(variables.root(), sizes);
    fit_codebook(&mut network);
    let folder = tempfile::tempdir().unwrap();
    write(&network, folder.path()).unwrap();

    let (runtime, mut dice) = (runtime(), Dice::new(5));
    let pairs: Vec<_> =
        (0..100).map(|_| scribble::scribble(&mut dice.0)).filter(|pair| pair.tokens().len() <= MAX_TOKENS).collect();
    let codes = |bundle: Bundle| Primitives::load(&runtime, &bundle).unwrap().encode_pairs(&pairs).unwrap().unwrap();
    assert_eq!(codes(Bundle::open(folder.path()).unwrap()), codes(Bundle::embedded().unwrap()));
}
