//! Holds the shipped graphs against the CUDA provider's kernels, so that nothing falls back to the CPU unnoticed.

use std::collections::HashMap;

use billet::runtime::Bundle;
use prost::Message;
use tch::Kind;

use super::proto::{FLOAT, FLOAT16, INT8, INT64, Model, UINT8};
use super::{Graph, MICROSOFT, OPSET, Weights};
use crate::nn::{Ops, Unary};

const ANY: &[i32] = &[FLOAT, FLOAT16, INT8, UINT8, INT64];
const REAL: &[i32] = &[FLOAT, FLOAT16];

/// From the CUDA table of ONNX Runtime's `docs/OperatorKernels.md`, at operator set 17: a domain, operators, and the
/// types that they take as first input, of those that export writes.
const KERNELS: &[(&str, &str, &[i32])] = &[
    ("", "Abs Cast Clip Concat Gather Identity Reshape ScatterElements Slice Split Transpose Unsqueeze", ANY),
    ("", "Add Div Max Min Mul ReduceMax ReduceSum Sub", &[FLOAT, FLOAT16, INT64]),
    ("", "ArgMax Cos Exp Log LogSoftmax MatMul ReduceMean Relu Sigmoid Sin Softmax Softplus Sqrt Tanh", REAL),
    ("", "LayerNormalization SimplifiedLayerNormalization", REAL),
    ("", "QuantizeLinear", REAL),
    ("", "DequantizeLinear", &[INT8, UINT8]),
    (MICROSOFT, "FusedMatMul Gelu MatMulNBits MultiHeadAttention QuickGelu", REAL),
];

/// The operators of a model that CUDA has no kernel for, each with the type of its first input.
fn unsupported(model: &[u8]) -> Vec<(String, i32)> {
    let Model { graph, opset_import, .. } = Model::decode(model).unwrap();
    assert_eq!((OPSET, opset_import[0].version), (17, 17), "the list of kernels is for another operator set");
    let inputs = graph.input.iter().map(|input| (&input.name, input.r#type.tensor_type.elem_type));
    let mut types: HashMap<&String, i32> =
        inputs.chain(graph.initializer.iter().map(|w| (&w.name, w.data_type))).collect();
    let mut missing = Vec::new();
    for node in &graph.node {
        let taken = types[&node.input[0]];
        let serves = |(domain, operators, takes): &(&str, &str, &[i32])| {
            *domain == node.domain && operators.split(' ').any(|name| name == node.op_type) && takes.contains(&taken)
        };
        if !KERNELS.iter().any(serves) {
            missing.push((node.op_type.clone(), taken));
        }
        let given = match node.op_type.as_str() {
            "Cast" => node.attribute[0].i.unwrap() as i32,
            "ArgMax" => INT64,
            "QuantizeLinear" => UINT8,
            "DequantizeLinear" => FLOAT,
            _ => taken,
        };
        types.extend(node.output.iter().map(|name| (name, given)));
    }
    missing
}

#[test]
fn every_shipped_operator_has_a_cuda_kernel() {
    let bundle = Bundle::embedded().unwrap();
    let graphs: Vec<&str> = bundle.manifest().names().filter(|name| name.ends_with(".onnx")).collect();
    assert!(!graphs.is_empty());
    for name in graphs {
        assert_eq!(unsupported(&bundle.bytes(name).unwrap()), [], "in {name}");
    }
}

#[test]
fn a_type_without_a_kernel_is_noticed() {
    let graph = Graph::new(Weights::Fp32);
    let ids = graph.input("ids", Kind::Int64, &[1]);
    graph.output("y", &ids.float().unary(Unary::Exp).plus(&ids.unary(Unary::Sin)));
    assert_eq!(unsupported(&graph.finish()), [("Sin".to_owned(), INT64)]);
}
