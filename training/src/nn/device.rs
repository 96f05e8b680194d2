//! Where training runs, and in what precision.

use std::cell::Cell;

use tch::{Device, Kind, Tensor};

thread_local! {
    static PRODUCT_KIND: Cell<Kind> = const { Cell::new(Kind::Float) };
}

/// The type in which this thread multiplies matrices: fp32, except inside [`with_mixed_precision`].
pub fn product_kind() -> Kind {
    PRODUCT_KIND.get()
}

/// Runs `work` with matrix products in bf16, if `device` is fast at them.
pub fn with_mixed_precision<R>(device: Device, work: impl FnOnce() -> R) -> R {
    let kind = if device.is_cuda() || cpu_has_bf16() { Kind::BFloat16 } else { Kind::Float };
    let before = PRODUCT_KIND.replace(kind);
    let result = work();
    PRODUCT_KIND.set(before);
    result
}

fn cpu_has_bf16() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Copies a batch to the device without waiting for the work already queued there, as `to_device` would.
pub fn upload(tensor: &Tensor, device: Device) -> Tensor {
    if device.is_cuda() {
        // The public `pin_memory` prints a warning on every call.
        tensor.internal_pin_memory(device).to_device_(device, tensor.kind(), true, false)
    } else {
        tensor.shallow_clone()
    }
}
