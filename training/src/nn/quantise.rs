//! Eight-bit storage for weight matrices.

use tch::{Kind, Tensor};

/// A matrix as signed bytes, with one fp16 scale for each block of a row.
pub struct Quantised {
    /// `[rows, blocks, block size]`.
    pub levels: Tensor,
    /// `[rows, blocks, 1]`.
    pub scales: Tensor,
}

impl Quantised {
    /// Rows are padded with zeros to a whole number of blocks. Quantising a restored matrix changes nothing.
    pub fn new(matrix: &Tensor, block: i64) -> Self {
        const LEAST_HALF: f64 = 6e-8;
        let (rows, columns) = matrix.size2().expect("a matrix");
        let padded = matrix.detach().to_kind(Kind::Float).constant_pad_nd([0, (-columns).rem_euclid(block)]);
        let blocks = padded.reshape([rows, -1, block]);
        let scales = (blocks.abs().amax(-1, true) / 127.0).clamp_min(LEAST_HALF).to_kind(Kind::Half);
        let levels = (blocks / scales.to_kind(Kind::Float)).round().clamp(-127.0, 127.0).to_kind(Kind::Int8);
        Self { levels, scales }
    }

    pub fn restore(&self) -> Tensor {
        (self.levels.to_kind(Kind::Float) * self.scales.to_kind(Kind::Float)).flatten(1, 2)
    }
}

/// The largest block, up to 64, that divides a row and that ONNX Runtime has kernels for.
pub fn block_size(columns: i64) -> Option<i64> {
    [64, 32, 16].into_iter().find(|block| columns % block == 0)
}
