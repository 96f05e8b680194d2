//! [`Ops`] as ONNX operators.

use tch::{Kind, Tensor};

use super::proto::{self, Attribute};
use super::{Graph, Weights};
use crate::nn::quantise::{Quantised, block_size};
use crate::nn::{Binary, Heads, Ops, Reduction, Unary};

/// Matrices with fewer entries are not worth rounding.
const LEAST_ROUNDED: usize = 4096;

/// A value in a [`Graph`].
#[derive(Clone)]
pub struct Node {
    graph: Graph,
    name: String,
}

impl Node {
    pub(super) fn new(graph: &Graph, name: String) -> Self {
        Self { graph: graph.clone(), name }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    fn then(&self, operator: &str, others: &[&Node], attributes: &[Attribute]) -> Node {
        let [output] = self.graph.apply(operator, &[&[self], others].concat(), attributes);
        output
    }

    fn integers(&self, values: &[i64]) -> Node {
        self.graph.store(&Tensor::from_slice(values))
    }

    fn scalar(&self, value: f64) -> Node {
        self.graph.store(&Tensor::from(value as f32))
    }

    fn storage_for(&self, matrix: &Tensor) -> Weights {
        if matrix.numel() < LEAST_ROUNDED { Weights::Fp32 } else { self.graph.weights() }
    }

    /// A matrix that is fp32 once the graph is loaded.
    fn dense(&self, matrix: &Tensor) -> Node {
        match self.storage_for(matrix) {
            Weights::Fp16 => self.graph.store(&matrix.to_kind(Kind::Half)).float(),
            _ => self.constant(matrix),
        }
    }

    fn times_int8(&self, weight: &Tensor, block: i64) -> Node {
        let (outputs, inputs) = weight.size2().expect("a matrix");
        let Quantised { levels, scales } = Quantised::new(weight, block);
        let unsigned = self.graph.store(&(levels.to_kind(Kind::Int16) + 128).to_kind(Kind::Uint8));
        let scales = self.graph.store(&scales.squeeze_dim(-1)).float();
        let attributes = [("K", inputs), ("N", outputs), ("bits", 8), ("block_size", block), ("accuracy_level", 4)];
        let attributes = attributes.map(|(name, value)| Attribute::int(name, value));
        self.then("com.microsoft:MatMulNBits", &[&unsigned, &scales], &attributes)
    }

    /// The CPU provider fuses these operators into one integer product, and CUDA runs them as they stand.
    fn times_integers(&self, weight: &Tensor) -> Node {
        // Without VNNI, two products are summed in 16 bits, which weights of 8 bits would overflow.
        const LARGEST_WEIGHT: f64 = 64.0;
        let scales = (weight.abs().amax(1, false) / LARGEST_WEIGHT).clamp_min(1e-12);
        let levels = (weight.tr() / &scales).round().to_kind(Kind::Int8);
        let [zeros, levels, scales] =
            [scales.zeros_like().to_kind(Kind::Int8), levels, scales].map(|t| self.graph.store(&t));
        let weight = levels.then("DequantizeLinear", &[&scales, &zeros], &[Attribute::int("axis", 1)]);

        let largest = self.unary(Unary::Abs).then("ReduceMax", &[], &[Attribute::int("keepdims", 0)]);
        let rounding = [&largest.scaled(1.0 / 127.0).shifted(1e-12), &self.graph.store(&Tensor::from(128_u8))];
        let rounded = self.then("QuantizeLinear", &rounding, &[]).then("DequantizeLinear", &rounding, &[]);
        rounded.binary(Binary::MatMul, &weight)
    }
}

impl Ops for Node {
    fn constant(&self, value: &Tensor) -> Self {
        self.graph.store(&if value.is_floating_point() { value.float() } else { value.share() })
    }

    fn share(&self) -> Self {
        self.clone()
    }

    fn unary(&self, operation: Unary) -> Self {
        match operation {
            Unary::Gelu => self.then("com.microsoft:Gelu", &[], &[]),
            Unary::Silu => self.then("com.microsoft:QuickGelu", &[], &[Attribute::float("alpha", 1.0)]),
            named_as_in_onnx => self.then(&format!("{named_as_in_onnx:?}"), &[], &[]),
        }
    }

    fn binary(&self, operation: Binary, other: &Self) -> Self {
        let operator = match operation {
            Binary::Add => "Add",
            Binary::Subtract => "Sub",
            Binary::Multiply => "Mul",
            Binary::Divide => "Div",
            Binary::Max => "Max",
            Binary::Min => "Min",
            Binary::MatMul => "MatMul",
        };
        self.then(operator, &[other], &[])
    }

    fn scaled(&self, factor: f64) -> Self {
        self.times(&self.scalar(factor))
    }

    fn shifted(&self, amount: f64) -> Self {
        self.plus(&self.scalar(amount))
    }

    fn clamped(&self, low: f64, high: f64) -> Self {
        self.then("Clip", &[&self.scalar(low), &self.scalar(high)], &[])
    }

    fn float(&self) -> Self {
        self.then("Cast", &[], &[Attribute::int("to", proto::FLOAT.into())])
    }

    fn lowered(&self) -> Self {
        self.share()
    }

    fn reduced(&self, reduction: Reduction, axis: i64) -> Self {
        match reduction {
            Reduction::Sum => self.then("ReduceSum", &[&self.integers(&[axis])], &[]),
            Reduction::Mean => self.then("ReduceMean", &[], &[Attribute::ints("axes", &[axis])]),
            Reduction::Max => self.then("ReduceMax", &[], &[Attribute::ints("axes", &[axis])]),
        }
    }

    fn probabilities(&self) -> Self {
        self.then("Softmax", &[], &[])
    }

    fn log_probabilities(&self) -> Self {
        self.then("LogSoftmax", &[], &[])
    }

    fn reshaped(&self, shape: &[i64]) -> Self {
        self.then("Reshape", &[&self.integers(shape)], &[])
    }

    fn permuted(&self, axes: &[i64]) -> Self {
        self.then("Transpose", &[], &[Attribute::ints("perm", axes)])
    }

    fn with_axis(&self, axis: i64) -> Self {
        self.then("Unsqueeze", &[&self.integers(&[axis])], &[])
    }

    fn sliced(&self, axis: i64, start: i64, end: i64) -> Self {
        self.then("Slice", &[&self.integers(&[start]), &self.integers(&[end]), &self.integers(&[axis])], &[])
    }

    fn pieces<const N: usize>(&self, axis: i64, sizes: [i64; N]) -> [Self; N] {
        self.graph.apply("Split", &[self, &self.integers(&sizes)], &[Attribute::int("axis", axis)])
    }

    fn joined(parts: &[&Self], axis: i64) -> Self {
        parts[0].then("Concat", &parts[1..], &[Attribute::int("axis", axis)])
    }

    fn picked(&self, axis: i64, indices: &Self) -> Self {
        self.then("Gather", &[indices], &[Attribute::int("axis", axis)])
    }

    fn added_at(&self, axis: i64, indices: &Self, amounts: &Self) -> Self {
        let attributes = [Attribute::int("axis", axis), Attribute::text("reduction", "add")];
        self.then("ScatterElements", &[indices, amounts], &attributes)
    }

    fn embedded(&self, table: &Tensor) -> Self {
        if self.storage_for(table) != Weights::Int8 {
            return self.dense(table).picked(0, self);
        }
        // Rows are widened after the lookup, so the table stays small in memory too.
        let Quantised { levels, scales } = Quantised::new(table, table.size()[1]);
        let rows = self.graph.store(&levels.squeeze_dim(1)).picked(0, self).float();
        rows.times(&self.graph.store(&scales.squeeze_dim(1)).float().picked(0, self))
    }

    fn projected(&self, weight: &Tensor, bias: Option<&Tensor>) -> Self {
        let product = match (self.storage_for(weight), block_size(weight.size()[1])) {
            (Weights::Int8, Some(block)) => self.times_int8(weight, block),
            (Weights::Integer, _) => self.times_integers(weight),
            _ => self.binary(Binary::MatMul, &self.dense(&weight.tr())),
        };
        bias.map_or_else(|| product.share(), |bias| product.plus(&self.constant(bias)))
    }

    fn layer_normed(&self, weight: &Tensor, bias: &Tensor, epsilon: f64) -> Self {
        let weights = [&self.constant(weight), &self.constant(bias)];
        self.then("LayerNormalization", &weights, &[Attribute::float("epsilon", epsilon)])
    }

    fn rms_normed(&self, weight: &Tensor, epsilon: f64) -> Self {
        self.then("SimplifiedLayerNormalization", &[&self.constant(weight)], &[Attribute::float("epsilon", epsilon)])
    }

    fn attend(&self, keys: &Self, values: &Self, bias: Option<&Self>, heads: Heads) -> Self {
        let group = (heads.query / heads.key_value) as usize;
        if group > 1 {
            // The heads that share keys become one head with more queries, so the keys are never copied.
            let queries = self.reshaped(&[0, heads.key_value, -1, heads.size]);
            let bias = bias.map(|bias| Self::joined(&vec![bias; group], 2));
            let mixed = queries.attend(keys, values, bias.as_ref(), Heads { query: heads.key_value, ..heads });
            return mixed.reshaped(&[0, heads.query, -1, heads.size]);
        }
        let attributes = [Attribute::float("alpha", (heads.size as f64).powf(-0.5)), Attribute::int("transB", 1)];
        let scores = self.then("com.microsoft:FusedMatMul", &[keys], &attributes);
        let scores = bias.map_or_else(|| scores.share(), |bias| scores.plus(bias));
        scores.probabilities().binary(Binary::MatMul, values)
    }
}
