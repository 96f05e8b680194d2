//! Tests of the shared machinery, and what other networks' export tests need.

use anyhow::Result;
use billet::runtime::{self, Bundle, Output, Runtime, RuntimeOptions, Value};
use tch::nn::{OptimizerConfig, VarStore};
use tch::{Device, Kind, Tensor};

use super::onnx::{DYNAMIC, Graph, Weights};
use super::optimiser::Optimiser;
use super::*;

pub fn runtime() -> Runtime {
    Runtime::new(&RuntimeOptions { device: runtime::Device::Cpu, threads: 1, library: None }).unwrap()
}

/// Loads a finished graph the way that the library would.
pub fn load(graph: Graph) -> runtime::Graph {
    let folder = tempfile::tempdir().unwrap();
    bundle::write(folder.path(), &[("test.onnx", &graph.finish())]).unwrap();
    runtime().graph(&Bundle::open(folder.path()).unwrap(), "test.onnx").unwrap()
}

/// Runs a graph on libtorch's tensors, for one output.
pub fn run(graph: &runtime::Graph, inputs: &[(&str, &Tensor)], output: &str) -> Tensor {
    let value = |tensor: &Tensor| {
        let shape: Vec<usize> = tensor.size().iter().map(|&size| size as usize).collect();
        match tensor.kind() {
            Kind::Int64 => Value::integers(&shape, tensor.reshape([-1]).try_into().unwrap()),
            _ => Value::floats(&shape, tensor.reshape([-1]).try_into().unwrap()),
        }
    };
    let values: Vec<Value> = inputs.iter().map(|(_, tensor)| value(tensor).unwrap()).collect();
    let named: Vec<(&str, &Value)> = inputs.iter().map(|(name, _)| *name).zip(&values).collect();
    let result = graph.run(&named, &[Output::Host(output)]).unwrap().remove(0);
    let shape: Vec<i64> = result.view().unwrap().shape().iter().map(|&size| size as i64).collect();
    Tensor::from_slice(result.as_slice().unwrap()).reshape(shape)
}

pub fn largest_difference(a: &Tensor, b: &Tensor) -> f64 {
    assert_eq!(a.size(), b.size());
    (a - b).abs().max().double_value(&[])
}

/// Fixed values that look random. Libtorch's generator is shared by every test's thread.
fn noise(shape: &[i64], seed: f64) -> Tensor {
    let index = Tensor::arange(shape.iter().product::<i64>(), (Kind::Double, Device::Cpu));
    ((index.square() * 0.37 + seed).sin()).float().reshape(shape)
}

fn every_operation<T: Ops>(x: &T, ids: &T) -> T {
    use {Binary::*, Unary::*};
    let positive = x.unary(Abs).shifted(0.5);
    let mut all: Vec<T> = [Relu, Gelu, Silu, Sigmoid, Tanh, Softplus, Exp, Sin, Cos].map(|op| x.unary(op)).into();
    all.extend([Log, Sqrt].map(|op| positive.unary(op)));
    all.extend([Add, Subtract, Multiply, Divide, Max, Min].map(|op| x.binary(op, &positive)));
    all.extend([Reduction::Sum, Reduction::Mean, Reduction::Max].map(|reduction| x.reduced(reduction, -1)));
    all.extend([x.probabilities(), x.log_probabilities(), x.clamped(-0.3, 0.4).scaled(3.0), x.sliced(-1, 2, 5)]);
    all.extend([x.binary(MatMul, &x.permuted(&[0, 2, 1])), x.rms_normed(&noise(&[8], 1.0), 1e-5)]);
    all.extend([x.added_at(2, &ids.with_axis(-1), &x.sliced(2, 0, 1)), ids.float().with_axis(-1)]);
    all.push(x.picked(2, &x.constant(&Tensor::from_slice(&[7_i64, 0, 0]))));
    let heads = Heads { query: 4, key_value: 2, size: 2 };
    let [keys, values] = x.split_heads(2).pieces(1, [2, 2]);
    let bias = x.binary(MatMul, &positive.permuted(&[0, 2, 1])).with_axis(1);
    all.push(x.split_heads(2).attend(&keys, &values, Some(&bias), heads).merge_heads());
    T::joined(&all.iter().collect::<Vec<_>>(), 2)
}

#[test]
fn every_operation_agrees_with_libtorch_at_any_size() {
    let graph = Graph::new(Weights::Fp32);
    let x = graph.input("x", Kind::Float, &[DYNAMIC, DYNAMIC, 8]);
    graph.output("y", &every_operation(&x, &graph.input("ids", Kind::Int64, &[DYNAMIC, DYNAMIC])));
    let graph = load(graph);
    for (batch, length) in [(1, 1), (3, 5)] {
        let (x, ids) = (noise(&[batch, length, 8], 0.0), ids(batch, length, 8));
        assert!(largest_difference(&run(&graph, &[("x", &x), ("ids", &ids)], "y"), &every_operation(&x, &ids)) < 1e-4);
    }
}

fn ids(batch: i64, length: i64, below: i64) -> Tensor {
    (noise(&[batch, length], 2.0) * 1e4).abs().to_kind(Kind::Int64).remainder(below)
}

struct Echo {
    table: Tensor,
    norm: LayerNorm,
    attention: Attention,
    head: Linear,
}

impl Echo {
    fn new(variables: &VarStore) -> Self {
        let root = variables.root();
        let echo = Self {
            table: root.zeros("table", &[65, 64]),
            norm: LayerNorm::new(&root / "norm", 64),
            attention: Attention::new(&root / "attention", 64, 4),
            head: Linear::new(&root / "head", 64, 65),
        };
        for (index, mut variable) in variables.trainable_variables().into_iter().enumerate() {
            tch::no_grad(|| variable.copy_(&(noise(&variable.size(), index as f64) * 0.1)));
        }
        echo
    }

    fn forward<T: Ops>(&self, ids: &T) -> T {
        let x = self.norm.forward(&ids.embedded(&self.table));
        let x = x.plus(&self.attention.forward(&x, None));
        self.head.forward(&x.plus(&self.attention.cross(&x, &self.attention.memory(&x), None)))
    }

    fn loss(&self) -> Tensor {
        let ids = ids(4, 6, 65);
        self.forward(&ids).float().flatten(0, 1).cross_entropy_for_logits(&ids.flatten(0, 1))
    }
}

fn schedule(steps: u64) -> Schedule {
    Schedule { steps: Some(steps), learning_rate: 1e-2, average: Some(0.9), reports: 2, ..Schedule::default() }
}

#[test]
fn a_trained_network_exports_in_each_storage_and_rows_ignore_their_batch() {
    let (variables, folder) = (VarStore::new(Device::Cpu), tempfile::tempdir().unwrap());
    let echo = Echo::new(&variables);
    train(&variables, &mut |_| Ok(echo.loss()), &schedule(60), folder.path(), false).unwrap();
    assert!(echo.loss().double_value(&[]) < 0.1);
    let ids = ids(5, 7, 65);
    let expected = echo.forward(&ids);
    let mut sizes = Vec::new();
    for (weights, tolerance) in [(Weights::Fp32, 1e-5), (Weights::Fp16, 2e-3), (Weights::Int8, 3e-2)] {
        let graph = Graph::new(weights);
        graph.output("y", &echo.forward(&graph.input("ids", Kind::Int64, &[DYNAMIC, DYNAMIC])));
        let bytes = graph.finish();
        sizes.push(bytes.len());
        bundle::write(folder.path(), &[("echo.onnx", &bytes)]).unwrap();
        let graph = runtime().graph(&Bundle::open(folder.path()).unwrap(), "echo.onnx").unwrap();
        let all = run(&graph, &[("ids", &ids)], "y");
        let error = ((&all - &expected).norm() / expected.norm()).double_value(&[]);
        assert!(error < tolerance, "{weights:?}: {error}");
        let alone = run(&graph, &[("ids", &ids.narrow(0, 2, 1))], "y");
        assert!(largest_difference(&alone, &all.narrow(0, 2, 1)) < 1e-4, "{weights:?}");
    }
    assert!(sizes[1] * 10 < sizes[0] * 6 && sizes[2] * 3 < sizes[0], "{sizes:?}");
}

#[test]
fn the_optimiser_agrees_with_libtorchs_adamw() {
    let (ours, theirs) = (VarStore::new(Device::Cpu), VarStore::new(Device::Cpu));
    let start = noise(&[3, 5], 0.0);
    let (a, b) = (ours.root().var_copy("w", &start), theirs.root().var_copy("w", &start));
    let mut optimiser = Optimiser::new(&ours, &Schedule { weight_decay: 0.1, ..Schedule::default() });
    let mut reference = tch::nn::adamw(0.9, 0.98, 0.1).build(&theirs, 0.05).unwrap();
    let loss = |w: &Tensor| (w - noise(&[3, 5], 4.0)).square().sum(Kind::Float);
    for step in 0..30 {
        optimiser.step(&loss(&a), step, 0.05);
        reference.backward_step_clip_norm(&loss(&b), 1.0);
    }
    assert!(largest_difference(&a, &b) < 1e-4 && largest_difference(&a, &start) > 0.5);
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one() {
    let attempt = |folder: &std::path::Path, fail_at: u64, resume: bool| -> Result<Tensor> {
        let variables = VarStore::new(Device::Cpu);
        let echo = Echo::new(&variables);
        let mut task = |progress: Progress| {
            anyhow::ensure!(progress.step != fail_at, "interrupted");
            Ok(echo.loss())
        };
        train(&variables, &mut task, &schedule(10), folder, resume)?;
        Ok(echo.table)
    };
    let (whole, broken) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let expected = attempt(whole.path(), 99, false).unwrap();
    assert!(attempt(broken.path(), 7, false).is_err());
    assert!(largest_difference(&attempt(broken.path(), 2, true).unwrap(), &expected) < 1e-6);
    assert_eq!(std::fs::read_to_string(broken.path().join("curves.csv")).unwrap().lines().count(), 3);
}

#[test]
fn an_orthogonal_step_keeps_a_matrix_s_directions_and_evens_their_sizes() {
    tch::manual_seed(0);
    let uneven =
        Tensor::randn([48, 16], (Kind::Float, Device::Cpu)) * Tensor::linspace(1, 20, 16, tch::kind::FLOAT_CPU);
    let (left, _, right) = uneven.svd(true, true);
    let sizes = left.tr().mm(&optimiser::orthogonalised(&uneven)).mm(&right) / (0.2 * 48_f64.sqrt());
    assert!(largest_difference(&sizes, &Tensor::eye(16, tch::kind::FLOAT_CPU)) < 0.35);
    assert!(largest_difference(&sizes, &sizes.diag(0).diag(0)) < 1e-3);
}
