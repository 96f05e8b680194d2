//! [`Ops`] on libtorch's tensors.

use tch::{Kind, Tensor};

use super::device::{product_kind, upload};
use super::{Binary, Heads, Ops, Reduction, Unary};

impl Ops for Tensor {
    fn constant(&self, value: &Tensor) -> Self {
        if value.device() == self.device() || value.requires_grad() {
            value.to(self.device())
        } else {
            upload(value, self.device())
        }
    }

    fn share(&self) -> Self {
        self.shallow_clone()
    }

    fn unary(&self, operation: Unary) -> Self {
        match operation {
            Unary::Relu => self.relu(),
            Unary::Gelu => self.gelu("none"),
            Unary::Silu => self.silu(),
            Unary::Sigmoid => self.sigmoid(),
            Unary::Tanh => self.tanh(),
            Unary::Softplus => self.softplus(),
            Unary::Exp => self.exp(),
            Unary::Log => self.log(),
            Unary::Sqrt => self.sqrt(),
            Unary::Sin => self.sin(),
            Unary::Cos => self.cos(),
            Unary::Abs => self.abs(),
        }
    }

    fn binary(&self, operation: Binary, other: &Self) -> Self {
        match operation {
            Binary::Add => self + other,
            Binary::Subtract => self - other,
            Binary::Multiply => self * other,
            Binary::Divide => self / other,
            Binary::Max => self.maximum(other),
            Binary::Min => self.minimum(other),
            Binary::MatMul => self.lowered().matmul(&other.lowered()),
        }
    }

    fn scaled(&self, factor: f64) -> Self {
        self * factor
    }

    fn shifted(&self, amount: f64) -> Self {
        self + amount
    }

    fn clamped(&self, low: f64, high: f64) -> Self {
        self.clamp(low, high)
    }

    fn float(&self) -> Self {
        self.to_kind(Kind::Float)
    }

    fn lowered(&self) -> Self {
        self.to_kind(product_kind())
    }

    fn reduced(&self, reduction: Reduction, axis: i64) -> Self {
        match reduction {
            Reduction::Sum => self.sum_dim_intlist(axis, true, Kind::Float),
            Reduction::Mean => self.mean_dim(axis, true, Kind::Float),
            Reduction::Max => self.amax(axis, true),
        }
    }

    fn probabilities(&self) -> Self {
        self.softmax(-1, Kind::Float)
    }

    fn log_probabilities(&self) -> Self {
        self.log_softmax(-1, Kind::Float)
    }

    fn reshaped(&self, shape: &[i64]) -> Self {
        let old = self.size();
        let new: Vec<i64> = shape.iter().enumerate().map(|(i, &size)| if size == 0 { old[i] } else { size }).collect();
        self.reshape(new)
    }

    fn permuted(&self, axes: &[i64]) -> Self {
        self.permute(axes)
    }

    fn with_axis(&self, axis: i64) -> Self {
        self.unsqueeze(axis)
    }

    fn sliced(&self, axis: i64, start: i64, end: i64) -> Self {
        self.slice(axis, start, end, 1)
    }

    fn pieces<const N: usize>(&self, axis: i64, sizes: [i64; N]) -> [Self; N] {
        self.split_with_sizes(sizes, axis).try_into().expect("one piece for each size")
    }

    fn joined(parts: &[&Self], axis: i64) -> Self {
        Tensor::cat(parts, axis)
    }

    fn picked(&self, axis: i64, indices: &Self) -> Self {
        self.index_select(axis, indices)
    }

    fn added_at(&self, axis: i64, indices: &Self, amounts: &Self) -> Self {
        self.scatter_add(axis, indices, amounts)
    }

    fn embedded(&self, table: &Tensor) -> Self {
        // Unlike `embedding`, this has a backward pass that neither sorts nor waits for the GPU.
        let mut shape = self.size();
        shape.push(table.size()[1]);
        table.index_select(0, &self.reshape([-1])).view(shape.as_slice())
    }

    fn projected(&self, weight: &Tensor, bias: Option<&Tensor>) -> Self {
        self.lowered().linear(&weight.lowered(), bias.map(Ops::lowered))
    }

    fn layer_normed(&self, weight: &Tensor, bias: &Tensor, epsilon: f64) -> Self {
        self.float().layer_norm(weight.size(), Some(weight), Some(bias), epsilon, false)
    }

    fn rms_normed(&self, weight: &Tensor, epsilon: f64) -> Self {
        // The fused kernel needs the weight in the input's type.
        self.rms_norm(weight.size(), Some(weight.to_kind(self.kind())), epsilon)
    }

    fn attend(&self, keys: &Self, values: &Self, bias: Option<&Self>, heads: Heads) -> Self {
        let group = heads.query / heads.key_value;
        let for_each_query_head =
            |x: &Tensor| x.lowered().unsqueeze(2).expand([-1, -1, group, -1, -1], false).flatten(1, 2);
        let (queries, keys, values) = (self.lowered(), for_each_query_head(keys), for_each_query_head(values));
        if self.device().is_cuda() {
            let bias = bias.map(Ops::lowered);
            return Tensor::scaled_dot_product_attention(&queries, &keys, &values, bias, 0.0, false, None, false);
        }
        // On a CPU, plain products beat the fused kernel at these lengths.
        let scores = (queries * (heads.size as f64).powf(-0.5)).matmul(&keys.transpose(-1, -2));
        let scores = bias.map_or_else(|| scores.share(), |bias| &scores + bias);
        scores.softmax(-1, None).lowered().matmul(&values)
    }
}
