//! A part as the algorithms want it: one prism for each loop, and one frame for all the steps that share an axis.

use glam::{DAffine2, DAffine3, DMat2, DMat3, DVec2, DVec3};

use super::boxes::{Bounds, BoxTree};
use super::column::Recipe;
use super::curve::{Curve, Outline};
use super::validity;
use crate::part::{Edge, Loop, Operation, Step};
use crate::{Part, Result};

/// Directions that differ by less than this many radians are the same.
pub const ANGLE_TOLERANCE: f64 = 1e-6;
/// Places closer than this share of the part's size are the same...
const SIZE_TOLERANCE: f64 = 2e-7;
/// ...unless that is more than this share of its smallest depth or loop.
const FEATURE_TOLERANCE: f64 = 1e-3;
/// The share of the largest coordinate that rounding may blur, which the tolerance never goes below.
const ROUNDING: f64 = 2e-14;

/// One extruded loop. Prisms are numbered in the order of the part: by step, then face, with the boundary first.
pub struct Prism {
    pub step: usize,
    pub face: usize,
    /// 0 for the face's boundary, and from 1 for its holes.
    pub ring: usize,
    pub axis: usize,
    /// Along the z of the axis's frame.
    pub span: [f64; 2],
    /// Anticlockwise, in the x and y of the axis's frame.
    pub outline: Outline,
}

/// "Model space" is the frame of the first step, in which most other axes are exactly x, y or z.
pub struct Model {
    pub to_world: DAffine3,
    /// The motion from each axis's frame to model space. It is a rotation.
    pub axes: Vec<DAffine3>,
    pub prisms: Vec<Prism>,
    pub recipe: Recipe,
    pub tolerance: f64,
    /// The longest side of a box around all that is added.
    pub size: f64,
    /// A point in or near the solid, in model space, about which moments stay precise.
    pub anchor: DVec3,
}

impl Model {
    /// Checks everything but how the loops of a face lie, which needs their arrangement.
    pub fn new(part: &Part) -> Result<Self> {
        let survey = validity::survey(part)?;
        let size = survey.added.size().max_element();
        let tolerance = (SIZE_TOLERANCE * size).min(FEATURE_TOLERANCE * survey.finest).max(ROUNDING * survey.reach);
        validity::check_feature_sizes(part, survey.finest, tolerance)?;

        let first = &part.steps[0].plane;
        let normal = first.normal.normalize();
        let x_axis = first.x_axis.reject_from_normalized(normal).normalize();
        let rotation = DMat3::from_cols(x_axis, normal.cross(x_axis), normal);
        // Leaving the origin alone keeps round numbers round.
        let origin = if survey.added.reach() > 16.0 * size { survey.added.centre() } else { DVec3::ZERO };
        let mut model = Self {
            to_world: DAffine3::from_mat3_translation(rotation, origin),
            axes: Vec::new(),
            prisms: Vec::with_capacity(part.steps.len()),
            recipe: Recipe::new(part.steps.iter().map(|step| step.operation)),
            tolerance,
            size,
            anchor: rotation.transpose() * (survey.added.centre() - origin),
        };
        part.steps.iter().enumerate().for_each(|(index, step)| model.add_step(index, step));
        model.snap_spans();
        Ok(model)
    }

    fn add_step(&mut self, index: usize, step: &Step) {
        let to_model = self.to_world.matrix3.transpose();
        let axis = self.axis_along((to_model * step.plane.normal).normalize());
        let to_frame = self.axes[axis].matrix3.transpose() * to_model;
        let origin = to_frame * (step.plane.origin - self.to_world.translation);
        let facing = (to_frame * step.plane.normal).z.signum();
        let x_axis = squared_up((to_frame * step.plane.x_axis).with_z(0.0).normalize()).truncate();
        let motion =
            DAffine2::from_mat2_translation(DMat2::from_cols(x_axis, facing * x_axis.perp()), origin.truncate());
        let [a, b] = step.span.map(|offset| origin.z + facing * offset);
        for (face, loops) in step.faces.iter().enumerate() {
            for (ring, curve) in loops.loops().enumerate() {
                let outline = outline(curve, &motion, self.tolerance);
                self.prisms.push(Prism { step: index, face, ring, axis, span: [a.min(b), a.max(b)], outline });
            }
        }
    }

    fn axis_along(&mut self, normal: DVec3) -> usize {
        let is_parallel = |frame: &DAffine3| frame.z_axis.cross(normal).length_squared() < ANGLE_TOLERANCE.powi(2);
        self.axes.iter().position(is_parallel).unwrap_or_else(|| {
            let z_axis = squared_up(normal);
            let x_axis = if z_axis.with_z(0.0) == DVec3::ZERO { DVec3::X } else { DVec3::Z.cross(z_axis).normalize() };
            self.axes.push(DAffine3::from_mat3(DMat3::from_cols(x_axis, z_axis.cross(x_axis), z_axis)));
            self.axes.len() - 1
        })
    }

    /// Makes the ends of spans along one axis equal where they are within the tolerance.
    fn snap_spans(&mut self) {
        if self.prisms.last().is_some_and(|last| last.step > 0) {
            let ends = self.prisms.iter_mut().flat_map(|prism| prism.span.each_mut().map(|end| (prism.axis, end)));
            snap(ends.collect(), self.tolerance);
        }
    }

    /// A box around a prism, in model space.
    pub fn bounds(&self, prism: &Prism) -> Bounds {
        prism.outline.bounds.spanning(prism.span).moved(&self.axes[prism.axis]).grown(2.0 * self.tolerance)
    }

    pub fn prism_tree(&self) -> BoxTree {
        BoxTree::new(self.prisms.iter().map(|prism| self.bounds(prism)))
    }

    pub fn operation(&self, prism: &Prism) -> Operation {
        self.recipe.operations[prism.step]
    }
}

/// Sets numbers of the same kind that lie within the tolerance to the same value.
pub fn snap(mut numbers: Vec<(usize, &mut f64)>, tolerance: f64) {
    numbers.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(b.1)));
    let mut last = (usize::MAX, 0.0);
    for (kind, number) in numbers {
        if kind != last.0 || *number - last.1 > tolerance {
            last = (kind, *number + 0.0);
        }
        *number = last.1;
    }
}

/// A unit vector, with the components that are only rounding set to zero.
fn squared_up(direction: DVec3) -> DVec3 {
    DVec3::select(direction.abs().cmplt(DVec3::splat(ANGLE_TOLERANCE / 2.0)), DVec3::ZERO, direction).normalize()
}

fn outline(ring: &Loop, motion: &DAffine2, tolerance: f64) -> Outline {
    if let Loop::Circle { centre, radius } = *ring {
        // Starting every circle along the frame's x makes equal circles equal to the last bit.
        let circle = Loop::Circle { centre: motion.transform_point2(centre), radius };
        return Outline::new(circle.edges().map(|edge| Curve::new(edge, 0.0)).collect());
    }
    let mirrored = motion.matrix2.determinant() < 0.0;
    let backwards = (ring.signed_area() < 0.0) != mirrored;
    let mut curves = Vec::with_capacity(ring.curve_count());
    let mut add = |start: DVec2, end: DVec2, bulge: f64| {
        let [start, end] = if backwards { [end, start] } else { [start, end] }.map(|at| motion.transform_point2(at));
        curves.push(Curve::new(
            Edge { start, end, bulge: if backwards == mirrored { bulge } else { -bulge } },
            tolerance,
        ));
    };
    for edge in ring.edges() {
        if edge.bulge.abs() > 1.0 + 1e-10 {
            let bulge = (edge.sweep() / 8.0).tan();
            add(edge.start, edge.middle(), bulge);
            add(edge.middle(), edge.end, bulge);
        } else {
            add(edge.start, edge.end, edge.bulge);
        }
    }
    if backwards {
        curves.reverse();
    }
    // Moving can round a very short edge away.
    curves.retain(|curve| curve.edge.start != curve.edge.end);
    Outline::new(curves)
}
