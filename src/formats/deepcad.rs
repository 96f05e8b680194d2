//! DeepCAD JSON: sketches and extrusions in metres, as exported from Onshape.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::outline::{self, Curve, Extent, OPERATIONS, invalid};
use crate::part::{Edge, Face, Loop, Operation, Plane, Step};
use crate::{Error, Part, Result, limits};

/// The files round coordinates to 1e-8 m.
const PRECISION_MM: f64 = 1e-4;

#[derive(Deserialize)]
struct Document {
    entities: HashMap<String, Box<Entity>>,
    sequence: Vec<SequenceItem>,
}

#[derive(Deserialize)]
struct SequenceItem {
    entity: String,
}

// Sketches and extrusions share a struct, as do the curves, since serde would buffer a tagged enum whole.
#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "type")]
    kind: String,
    name: Option<String>,
    transform: Option<Transform>,
    #[serde(default)]
    profiles: Profiles,
    operation: Option<String>,
    start_extent: Option<StartExtent>,
    extent_type: Option<Extent>,
    extent_one: Option<Side>,
    extent_two: Option<Side>,
}

/// A sketch maps ids to its profiles, while an extrusion lists those that it uses.
#[derive(Default)]
struct Profiles {
    defined: HashMap<String, Profile>,
    used: Vec<ProfileId>,
}

#[derive(Deserialize)]
struct ProfileId {
    sketch: String,
    profile: String,
}

#[derive(Deserialize)]
struct Profile {
    loops: Vec<ProfileLoop>,
}

#[derive(Deserialize)]
struct ProfileLoop {
    profile_curves: Vec<ProfileCurve>,
}

#[derive(Deserialize)]
struct ProfileCurve {
    #[serde(rename = "type")]
    kind: String,
    start_point: Option<Point>,
    end_point: Option<Point>,
    center_point: Option<Point>,
    reference_vector: Option<Point>,
    radius: Option<f64>,
    #[serde(default)]
    start_angle: f64,
    end_angle: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Clone, Copy, Deserialize)]
struct Vector {
    x: f64,
    y: f64,
    z: f64,
}

#[derive(Deserialize)]
struct Transform {
    origin: Vector,
    x_axis: Vector,
    z_axis: Vector,
}

#[derive(Deserialize)]
struct StartExtent {
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
struct Side {
    distance: Parameter,
    taper_angle: Option<Parameter>,
}

#[derive(Deserialize)]
struct Parameter {
    value: f64,
}

impl<'de> Deserialize<'de> for Profiles {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
        struct Visitor;
        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = Profiles;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a map or a list of profiles")
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(self, map: A) -> Result<Profiles, A::Error> {
                Ok(Profiles { defined: Deserialize::deserialize(MapAccessDeserializer::new(map))?, used: Vec::new() })
            }

            fn visit_seq<A: serde::de::SeqAccess<'de>>(self, list: A) -> Result<Profiles, A::Error> {
                let used = Deserialize::deserialize(SeqAccessDeserializer::new(list))?;
                Ok(Profiles { used, ..Profiles::default() })
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

/// The part, in millimetres. It has not been checked to be a valid solid.
pub fn read(text: &str) -> Result<Part> {
    serde_json::from_str::<Document>(text).map_err(damaged)?.to_part()
}

/// As [`read`], from JSON that is already parsed.
pub fn from_value(value: &Value) -> Result<Part> {
    Document::deserialize(value).map_err(damaged)?.to_part()
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Format(format!("damaged DeepCAD JSON: {cause}"))
}

fn required<T>(field: Option<T>, name: &str) -> Result<T> {
    field.ok_or_else(|| damaged(format_args!("missing field `{name}`")))
}

/// Rounds to a picometre, so that 0.0041 m is 4.1 mm rather than 4.1000000000000005.
fn millimetres(metres: f64) -> f64 {
    (metres * 1e12).round() / 1e9 + 0.0
}

impl Document {
    fn entity(&self, id: &str) -> Result<&Entity> {
        self.entities.get(id).map(Box::as_ref).ok_or_else(|| damaged(format_args!("there is no entity {id:?}")))
    }

    fn to_part(&self) -> Result<Part> {
        let mut steps = Vec::new();
        let mut curves_left = limits::CURVES;
        for item in &self.sequence {
            let feature = self.entity(&item.entity)?;
            match feature.kind.as_str() {
                "Sketch" => {}
                "ExtrudeFeature" => self.extrude(feature, &mut steps, &mut curves_left)?,
                other => return Err(Error::Format(format!("Billet builds extrusions only, not {other:?}"))),
            }
        }
        Ok(Part::new(steps))
    }

    /// Curves are counted as they are used, since a small file can use one profile any number of times.
    fn extrude(&self, feature: &Entity, steps: &mut Vec<Step>, curves_left: &mut usize) -> Result<()> {
        let first = steps.len();
        for id in &feature.profiles.used {
            let operation = outline::operation_named(required(feature.operation.as_ref(), "operation")?, first == 0)?;
            let sketch = self.entity(&id.sketch)?;
            let plane = required(sketch.transform.as_ref(), "transform")?.to_plane()?;
            let profile = sketch.profiles.defined.get(&id.profile);
            let profile = profile.ok_or_else(|| damaged(format_args!("there is no profile {:?}", id.profile)))?;
            let curves = profile.loops.iter().map(|ring| ring.profile_curves.len()).sum();
            *curves_left = curves_left.checked_sub(curves).ok_or_else(super::too_many_curves)?;
            let face = profile.to_face()?;
            match steps[first..].last_mut() {
                Some(step) if step.plane == plane => step.faces.push(face),
                Some(_) if operation == Operation::Intersect => {
                    return Err(invalid("an intersection uses profiles on more than one plane"));
                }
                _ => {
                    let label: String = feature.name.iter().flat_map(|name| name.chars()).take(200).collect();
                    steps.push(Step::new(operation, plane, feature.span()?, vec![face]).labelled(label));
                }
            }
        }
        Ok(())
    }
}

impl Entity {
    fn span(&self) -> Result<[f64; 2]> {
        if let Some(start) = self.start_extent.as_ref().filter(|start| start.kind != "ProfilePlaneStartDefinition") {
            return Err(Error::Format(format!("an extrusion must start at its sketch, not at {:?}", start.kind)));
        }
        let distance = |side: &Option<Side>, name| {
            let side = required(side.as_ref(), name)?;
            if side.taper_angle.as_ref().is_some_and(|angle| angle.value != 0.0) {
                return Err(Error::Format("Billet does not build tapered extrusions".into()));
            }
            Ok(millimetres(side.distance.value))
        };
        let extent = required(self.extent_type, "extent_type")?;
        let against = if extent == Extent::TwoSides { distance(&self.extent_two, "extent_two")? } else { 0.0 };
        Ok(extent.span([distance(&self.extent_one, "extent_one")?, against]))
    }
}

impl Transform {
    fn to_plane(&self) -> Result<Plane> {
        let [origin, x_axis, normal] = [self.origin, self.x_axis, self.z_axis].map(|v| DVec3::new(v.x, v.y, v.z) + 0.0);
        Plane::from_axes(origin.map(millimetres), x_axis, normal)
            .ok_or_else(|| invalid("a sketch's axes are zero or parallel"))
    }
}

impl Profile {
    fn to_face(&self) -> Result<Face> {
        let to_loop = |ring: &ProfileLoop| {
            outline::join(ring.profile_curves.iter().map(ProfileCurve::to_curve).collect::<Result<_>>()?, PRECISION_MM)
        };
        outline::face_within_largest(self.loops.iter().map(to_loop).collect::<Result<_>>()?)
    }
}

impl ProfileCurve {
    fn to_curve(&self) -> Result<Curve> {
        let point = |field: Option<Point>, name| required(field, name).map(|p| DVec2::new(p.x, p.y).map(millimetres));
        let chord = || Ok(outline::line(point(self.start_point, "start_point")?, point(self.end_point, "end_point")?));
        let circle = || Ok((point(self.center_point, "center_point")?, millimetres(required(self.radius, "radius")?)));
        match self.kind.as_str() {
            "Line3D" => chord().map(Curve::Edge),
            "Circle3D" => circle().map(|(centre, radius)| Curve::Circle { centre, radius }),
            "Arc3D" => {
                let (Edge { start, end, .. }, (centre, radius)) = (chord()?, circle()?);
                let end_angle = required(self.end_angle, "end_angle")?;
                let sweep = (end_angle - self.start_angle).abs();
                if start == end && sweep > TAU / 2.0 {
                    return Ok(Curve::Circle { centre, radius });
                }
                let reference = required(self.reference_vector, "reference_vector")?;
                let turn = DVec2::from_angle(self.start_angle.midpoint(end_angle));
                let middle = centre + radius * turn.rotate(DVec2::new(reference.x, reference.y));
                let mut edge = Edge::through(start, middle, end);
                // The stated sweep has more digits than the points, so a half turn comes out exact.
                if (edge.sweep().abs() - sweep).abs() < 1e-4 {
                    edge.bulge = (sweep / 4.0).tan().copysign(edge.bulge);
                }
                Ok(Curve::Edge(edge))
            }
            other => Err(Error::Format(format!("Billet builds lines, arcs and circles only, not {other:?}"))),
        }
    }
}

/// The document for a part whose finished solid has the corners `bounds`. Named dimensions are not kept.
pub fn to_value(part: &Part, bounds: [DVec3; 2]) -> Value {
    let (mut entities, mut sequence) = (Map::new(), Vec::new());
    for (index, step) in part.steps.iter().enumerate() {
        let number = index + 1;
        let (sketch, extrusion) = (format!("sketch_{number}"), format!("extrude_{number}"));
        let (extent, distances, lift) = Extent::of(step.span);
        let profiles: Map<_, _> =
            (1..).map(|face| format!("profile_{face}")).zip(step.faces.iter().map(profile)).collect();
        let used: Vec<_> = profiles.keys().map(|profile| json!({"sketch": sketch, "profile": profile})).collect();
        let [one, two] = distances.map(|mm| json!({"distance": {"value": mm / 1e3}, "taper_angle": {"value": 0.0}}));
        let features = [
            json!({
                "type": "Sketch",
                "name": format!("Sketch {number}"),
                "reference_plane": {},
                "transform": {
                    "origin": xyz(step.plane.to_world(DVec2::ZERO, lift) / 1e3),
                    "x_axis": xyz(step.plane.x_axis),
                    "y_axis": xyz(step.plane.y_axis()),
                    "z_axis": xyz(step.plane.normal),
                },
                "profiles": profiles,
            }),
            json!({
                "type": "ExtrudeFeature",
                "name": if step.label.is_empty() { format!("Extrude {number}") } else { step.label.clone() },
                "profiles": used,
                "operation": OPERATIONS[outline::operation_index(step.operation, index == 0)].0,
                "start_extent": {"type": "ProfilePlaneStartDefinition"},
                "extent_type": extent,
                "extent_one": one,
                "extent_two": two,
            }),
        ];
        for (id, feature) in [sketch, extrusion].into_iter().zip(features) {
            sequence.push(json!({"index": sequence.len(), "type": feature["type"], "entity": id}));
            entities.insert(id, feature);
        }
    }
    let [low, high] = bounds.map(|corner| xyz(corner / 1e3));
    let properties = json!({"bounding_box": {"type": "BoundingBox3D", "min_point": low, "max_point": high}});
    json!({"entities": entities, "properties": properties, "sequence": sequence})
}

fn xyz(vector: DVec3) -> Value {
    let DVec3 { x, y, z } = vector + 0.0;
    json!({"x": x, "y": y, "z": z})
}

fn profile(face: &Face) -> Value {
    let point = |mm: DVec2| xyz(mm.extend(0.0) / 1e3);
    let edge = |edge: Edge| {
        if !edge.is_arc() {
            return json!({"type": "Line3D", "start_point": point(edge.start), "end_point": point(edge.end)});
        }
        let anticlockwise_from = if edge.bulge > 0.0 { edge.start } else { edge.end };
        json!({
            "type": "Arc3D",
            "start_point": point(edge.start),
            "end_point": point(edge.end),
            "center_point": point(edge.centre()),
            "radius": edge.radius() / 1e3,
            "normal": xyz(DVec3::Z),
            "start_angle": 0.0,
            "end_angle": edge.sweep().abs(),
            "reference_vector": xyz((anticlockwise_from - edge.centre()).normalize().extend(0.0)),
        })
    };
    let curves = |ring: &Loop| match ring {
        Loop::Circle { centre, radius } => vec![
            json!({"type": "Circle3D", "center_point": point(*centre), "radius": radius / 1e3, "normal": xyz(DVec3::Z)}),
        ],
        Loop::Path(_) => ring.edges().map(edge).collect(),
    };
    let loops: Vec<_> = face.loops().map(|ring| json!({"is_outer": true, "profile_curves": curves(ring)})).collect();
    json!({"loops": loops, "properties": {}})
}
