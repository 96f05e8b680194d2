//! Dropout that cuts its masks from one long one. A CPU is slow to draw them afresh.

use rand::RngExt;
use tch::{Kind, Tensor};

use super::Rng;

/// How many places a mask can start at.
const STARTS: i64 = 1 << 20;

pub struct Dropout {
    share: f64,
    mask: Tensor,
}

impl Dropout {
    pub fn new(share: f64) -> Self {
        Self { share, mask: Tensor::empty([0], tch::kind::FLOAT_CPU) }
    }

    pub fn apply(&mut self, x: Tensor, rng: &mut Rng) -> Tensor {
        if self.share == 0.0 {
            return x;
        }
        let length = x.numel() as i64;
        if self.mask.size()[0] < length + STARTS {
            let kept = Tensor::rand([length + STARTS], (Kind::Float, x.device())).ge(self.share);
            self.mask = kept.to_kind(x.kind()) / (1.0 - self.share);
        }
        &x * self.mask.narrow(0, rng.random_range(0..STARTS), length).view_as(&x)
    }
}
