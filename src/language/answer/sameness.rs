//! Whether two readings come to one solid, however each drew it.

use glam::DVec3;

use crate::{Outcome, Part, geometry};

/// Larger parts are too slow to mesh for each reading, so they are the same only if they are drawn the same.
const MOST_CURVES: usize = 400;

/// A new part may be in `any_pose` that keeps axes on axes, while an edited one keeps its own.
pub fn same_solid(first: &Outcome, second: &Outcome, any_pose: bool) -> bool {
    let close = |a: f64, b: f64| (a - b).abs() <= 1e-7 * a.abs();
    if !close(first.report.volume_mm3, second.report.volume_mm3)
        || !close(first.report.area_mm2, second.report.area_mm2)
    {
        return false;
    }
    let tolerance = 1e-7 * first.report.area_mm2.sqrt();
    let spreads = || [first, second].map(|outcome| spread(&outcome.part, any_pose));
    first.part.steps == second.part.steps
        || matches!(spreads(), [Some(a), Some(b)] if (0..3).all(|axis| a[axis].abs_diff_eq(b[axis], tolerance)))
}

/// For each axis the size, the balance, and the surface's mean distance from the middle, which tells one spacing of a
/// symmetric pattern from another.
fn spread(part: &Part, any_pose: bool) -> Option<[DVec3; 3]> {
    let mesh = geometry::mesh_coarse(Some(part).filter(|part| part.curve_count() <= MOST_CURVES)?).ok()?;
    let [low, high] = mesh.bounds();
    let (mut area, mut mean, mut square) = (0.0, DVec3::ZERO, DVec3::ZERO);
    for corners in mesh.corners() {
        let [a, b, c] = corners.map(|corner| corner - low.midpoint(high));
        let (own, sum) = ((b - a).cross(c - a).length(), a + b + c);
        area += own;
        mean += own * sum / 3.0;
        square += own * (a * a + b * b + c * c + sum * sum) / 12.0;
    }
    let mean = if any_pose { mean.abs() } else { mean } / area;
    let mut axes = [0, 1, 2].map(|axis| DVec3::new((high - low)[axis], mean[axis], (square[axis] / area).sqrt()));
    if any_pose {
        axes.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
    }
    Some(axes)
}
