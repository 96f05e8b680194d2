//! Writes a network as an ONNX graph, by running its `forward` on [`Node`]s.

mod node;
pub mod proto;

#[cfg(test)]
mod cuda_kernels;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use prost::Message;
use serde::Deserialize;
use tch::{Device, Kind, Tensor};

pub use node::Node;

/// The size of an input's axis that is known only at run time.
pub const DYNAMIC: i64 = -1;
/// The CUDA provider's kernels lag behind newer operator sets.
pub const OPSET: i64 = 17;
/// The domain of ONNX Runtime's own operators.
const MICROSOFT: &str = "com.microsoft";
/// Starts the name of every value that an operator makes.
const COMPUTED: &str = "node.";

/// How a graph stores the matrices of linear layers and embeddings.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Weights {
    Fp32,
    /// Half the file; the arithmetic is still fp32.
    Fp16,
    /// `MatMulNBits`, which also rounds activations to 8 bits, block by block, so that a row's result does not depend
    /// on the rest of its batch. Small layers, and those whose input width is no multiple of 16, stay fp32.
    Int8,
    /// Integer products, which are faster than fp32 even without VNNI. Activations are rounded to 8 bits with one
    /// scale for the whole tensor, so a row's result depends a little on the rest of its batch.
    Integer,
}

struct Draft {
    graph: proto::Graph,
    weights: Weights,
}

/// A graph under construction.
#[derive(Clone)]
pub struct Graph(Rc<RefCell<Draft>>);

impl Graph {
    pub fn new(weights: Weights) -> Self {
        let graph = proto::Graph { name: "billet".into(), ..Default::default() };
        Self(Rc::new(RefCell::new(Draft { graph, weights })))
    }

    /// Changes the storage of the layers that follow, to keep a sensitive one exact.
    pub fn set_weights(&self, weights: Weights) {
        self.0.borrow_mut().weights = weights;
    }

    /// Declares an input of `Kind::Float` or `Kind::Int64`. Sizes may be [`DYNAMIC`].
    pub fn input(&self, name: &str, kind: Kind, shape: &[i64]) -> Node {
        let dim = shape.iter().map(|&size| proto::Dimension { dim_value: (size != DYNAMIC).then_some(size) }).collect();
        self.0.borrow_mut().graph.input.push(value_info(name, kind, Some(proto::Shape { dim })));
        Node::new(self, name.into())
    }

    /// Declares an fp32 output.
    pub fn output(&self, name: &str, value: &Node) {
        let graph = &mut self.0.borrow_mut().graph;
        let (input, output) = (vec![value.name().into()], vec![name.into()]);
        graph.node.push(proto::Node { input, output, op_type: "Identity".into(), ..Default::default() });
        graph.output.push(value_info(name, Kind::Float, None));
    }

    /// The bytes of the `.onnx` file.
    pub fn finish(self) -> Vec<u8> {
        let set = |domain: &str, version| proto::OperatorSet { domain: domain.into(), version };
        let mut graph = std::mem::take(&mut self.0.borrow_mut().graph);
        write_outputs_directly(&mut graph);
        let model = proto::Model {
            ir_version: 8,
            producer_name: "billet-train".into(),
            graph,
            opset_import: vec![set("", OPSET), set(MICROSOFT, 1)],
        };
        model.encode_to_vec()
    }

    fn weights(&self) -> Weights {
        self.0.borrow().weights
    }

    /// Stores a tensor as it is, once however often it is used.
    fn store(&self, value: &Tensor) -> Node {
        let value = value.detach().to_device(Device::Cpu).contiguous();
        let mut raw_data = vec![0; value.numel() * value.kind().elt_size_in_bytes()];
        value.copy_data_u8(&mut raw_data, value.numel());
        let (dims, data_type) = (value.size(), element_type(value.kind()));
        let stored = &mut self.0.borrow_mut().graph.initializer;
        let same = |old: &proto::Tensor| old.dims == dims && old.data_type == data_type && old.raw_data == raw_data;
        let index = stored.iter().position(same).unwrap_or(stored.len());
        let name = format!("w{index}");
        if index == stored.len() {
            stored.push(proto::Tensor { dims, data_type, name: name.clone(), raw_data });
        }
        Node::new(self, name)
    }

    /// Adds an operator, named as `Type` or `domain:Type`.
    fn apply<const N: usize>(&self, operator: &str, inputs: &[&Node], attributes: &[proto::Attribute]) -> [Node; N] {
        let (domain, op_type) = operator.split_once(':').unwrap_or(("", operator));
        let nodes = &mut self.0.borrow_mut().graph.node;
        let outputs: [String; N] = std::array::from_fn(|i| format!("{COMPUTED}{}.{i}", nodes.len()));
        nodes.push(proto::Node {
            input: inputs.iter().map(|input| input.name().into()).collect(),
            output: outputs.to_vec(),
            op_type: op_type.into(),
            attribute: attributes.to_vec(),
            domain: domain.into(),
        });
        outputs.map(|name| Node::new(self, name))
    }
}

/// An output's `Identity` would copy it on every run, so the operator that makes the value takes its name instead.
fn write_outputs_directly(graph: &mut proto::Graph) {
    let mut names = HashMap::new();
    graph.node.retain(|node| {
        let is_needless =
            node.op_type == "Identity" && node.input[0].starts_with(COMPUTED) && !names.contains_key(&node.input[0]);
        if is_needless {
            names.insert(node.input[0].clone(), node.output[0].clone());
        }
        !is_needless
    });
    for name in graph.node.iter_mut().flat_map(|node| node.input.iter_mut().chain(&mut node.output)) {
        if let Some(output) = names.get(name) {
            name.clone_from(output);
        }
    }
}

fn value_info(name: &str, kind: Kind, shape: Option<proto::Shape>) -> proto::ValueInfo {
    let tensor_type = proto::TensorType { elem_type: element_type(kind), shape };
    proto::ValueInfo { name: name.into(), r#type: proto::Type { tensor_type } }
}

fn element_type(kind: Kind) -> i32 {
    let found = proto::TYPES.into_iter().find(|each| each.0 == kind);
    found.unwrap_or_else(|| panic!("graphs hold no {kind:?} tensors")).1
}
