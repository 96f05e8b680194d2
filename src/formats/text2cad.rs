//! Text2CAD's minimal JSON, which is in a dimensionless scale.

use std::marker::PhantomData;

use glam::{DMat3, DVec2, DVec3};
use serde::Deserialize;

use super::outline::{self, Curve};
use crate::part::{Edge, Face, Plane, Step};
use crate::{Error, Part, Result};

/// The files round to four decimals.
const PRECISION: f64 = 2e-4;

/// The values of a JSON object. Their order is the only record of how curves follow each other.
struct InOrder<T>(Vec<T>);

#[derive(Deserialize)]
struct Document {
    parts: InOrder<Feature>,
}

#[derive(Deserialize)]
struct Feature {
    coordinate_system: CoordinateSystem,
    sketch: InOrder<InOrder<InOrder<SketchCurve>>>,
    extrusion: Extrusion,
}

#[derive(Deserialize)]
struct CoordinateSystem {
    #[serde(rename = "Euler Angles")]
    degrees: [f64; 3],
    #[serde(rename = "Translation Vector")]
    origin: DVec3,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SketchCurve {
    #[serde(rename = "Start Point")]
    start: Option<DVec2>,
    #[serde(rename = "Mid Point")]
    middle: Option<DVec2>,
    #[serde(rename = "End Point")]
    end: Option<DVec2>,
    #[serde(rename = "Center")]
    centre: Option<DVec2>,
    #[serde(rename = "Radius")]
    radius: Option<f64>,
}

#[derive(Deserialize)]
struct Extrusion {
    extrude_depth_towards_normal: f64,
    extrude_depth_opposite_normal: f64,
    operation: String,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for InOrder<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Values<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> serde::de::Visitor<'de> for Values<T> {
            type Value = InOrder<T>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> Result<InOrder<T>, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry::<serde::de::IgnoredAny, T>().transpose());
                entries.map(|entry| Ok(entry?.1)).collect::<Result<_, _>>().map(InOrder)
            }
        }
        deserializer.deserialize_map(Values(PhantomData))
    }
}

/// The part, in the file's own scale. It has not been checked to be a valid solid.
pub fn read(text: &str) -> Result<Part> {
    serde_json::from_str::<Document>(text).map_err(damaged)?.to_part()
}

/// As [`read`], from JSON that is already parsed.
pub fn from_value(value: &serde_json::Value) -> Result<Part> {
    Document::deserialize(value).map_err(damaged)?.to_part()
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Format(format!("damaged Text2CAD JSON: {cause}"))
}

impl Document {
    fn to_part(&self) -> Result<Part> {
        let step = |(index, feature): (usize, &Feature)| {
            let extrusion = &feature.extrusion;
            let operation = outline::operation_named(&extrusion.operation, index == 0)?;
            let span = [0.0 - extrusion.extrude_depth_opposite_normal, extrusion.extrude_depth_towards_normal];
            let faces = feature.sketch.0.iter().map(to_face).collect::<Result<_>>()?;
            Ok(Step::new(operation, feature.coordinate_system.to_plane(), span, faces))
        };
        self.parts.0.iter().enumerate().map(step).collect::<Result<_>>().map(Part::new)
    }
}

impl CoordinateSystem {
    fn to_plane(&self) -> Plane {
        let [about_z, about_y, about_x] = self.degrees.map(f64::to_radians);
        let rows = DMat3::from_rotation_x(about_x) * DMat3::from_rotation_y(about_y) * DMat3::from_rotation_z(about_z);
        // Quarter turns should give exact axes.
        let axis = |row| rows.row(row).map(|component| if component.abs() < 1e-15 { 0.0 } else { component });
        Plane { origin: self.origin, x_axis: axis(0), normal: axis(2) }
    }
}

fn to_face(loops: &InOrder<InOrder<SketchCurve>>) -> Result<Face> {
    let to_curve = |curve: &SketchCurve| match *curve {
        SketchCurve { start: Some(start), middle, end: Some(end), .. } => {
            Ok(Curve::Edge(middle.map_or(outline::line(start, end), |middle| arc(start, middle, end))))
        }
        SketchCurve { centre: Some(centre), radius: Some(radius), .. } => Ok(Curve::Circle { centre, radius }),
        _ => Err(damaged("a curve has neither two ends nor a centre and a radius")),
    };
    let to_loop = |curves: &InOrder<_>| outline::join(curves.0.iter().map(to_curve).collect::<Result<_>>()?, PRECISION);
    outline::face_within_largest(loops.0.iter().map(to_loop).collect::<Result<_>>()?)
}

/// An arc that rounding has flattened becomes a line.
fn arc(start: DVec2, middle: DVec2, end: DVec2) -> Edge {
    let is_flat = (middle - start).perp_dot(end - start).abs() < 1e-12;
    if is_flat { outline::line(start, end) } else { Edge::through(start, middle, end) }
}
