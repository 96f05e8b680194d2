//! DXF for cutting: a layer for each sketch, with true arcs, in millimetres.

use dxf::entities::{Arc, Circle, Entity, EntityType, Line};
use dxf::enums::{AcadVersion, DrawingUnits, Units};
use dxf::{Drawing, Point};
use glam::DVec2;

use crate::part::{Edge, Loop, Operation, Plane, Step};
use crate::{Part, Result};

/// The space between views, in millimetres.
const GAP: f64 = 10.0;

/// Sketches on parallel planes, drawn over each other as the first of them sees them.
struct View {
    plane: Plane,
    /// Each loop with its layer.
    loops: Vec<(String, Loop)>,
}

pub(super) fn dxf(part: &Part) -> Result<Vec<u8>> {
    let mut drawing = blank_drawing();
    let mut extents: Option<[DVec2; 2]> = None;
    for view in views(part) {
        let corners = view.loops.iter().flat_map(|(_, ring)| ring.bounds());
        let [low, high] = corners.fold([DVec2::MAX, DVec2::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        let shift = extents.map_or(DVec2::ZERO, |[least, most]| DVec2::new(most.x + GAP, least.y) - low);
        extents = Some(extents.map_or([low, high], |[least, most]| [least, most.max(high + shift)]));
        for (layer, mut ring) in view.loops {
            ring.map_points(|point| point + shift);
            for curve in curves(&ring) {
                let mut entity = Entity::new(curve);
                entity.common.layer.clone_from(&layer);
                drawing.add_entity(entity);
            }
        }
    }
    [drawing.header.minimum_drawing_extents, drawing.header.maximum_drawing_extents] =
        extents.unwrap_or_default().map(point);
    let mut bytes = Vec::new();
    drawing.save(&mut bytes).map_err(super::encoding_failed)?;
    Ok(bytes)
}

fn blank_drawing() -> Drawing {
    let mut drawing = Drawing::new();
    let header = &mut drawing.header;
    // The first version that records its units.
    header.version = AcadVersion::R2000;
    header.default_drawing_units = Units::Millimeters;
    header.drawing_units = DrawingUnits::Metric;
    // With no dates or random ids, the same part is the same bytes.
    (header.creation_date, header.update_date) = Default::default();
    (header.creation_date_universal, header.update_date_universal) = Default::default();
    (header.fingerprint_guid, header.version_guid) = Default::default();
    drawing
}

fn views(part: &Part) -> Vec<View> {
    let mut views: Vec<View> = Vec::new();
    for (index, step) in part.steps.iter().enumerate() {
        let is_parallel = |view: &View| view.plane.normal.cross(step.plane.normal).length() < 1e-6;
        let view = views.iter().position(is_parallel).unwrap_or_else(|| {
            views.push(View { plane: step.plane, loops: Vec::new() });
            views.len() - 1
        });
        let View { plane, loops } = &mut views[view];
        let layer = layer_name(index, step);
        for mut ring in step.loops().cloned() {
            ring.map_points(|point| plane.to_local(step.plane.to_world(point, 0.0)).truncate());
            if let Loop::Path(vertices) = &mut ring {
                let handedness = plane.normal.dot(step.plane.normal).signum();
                vertices.iter_mut().for_each(|vertex| vertex.bulge *= handedness);
            }
            loops.push((layer.clone(), ring));
        }
    }
    views
}

/// Such as `2_cut_Bolt_holes`: only what every reader allows in a name.
fn layer_name(index: usize, step: &Step) -> String {
    let operation = match step.operation {
        Operation::Add => "add",
        Operation::Cut => "cut",
        Operation::Intersect => "intersect",
    };
    let words = step.label.split(|symbol: char| !symbol.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.fold(format!("{}_{operation}", index + 1), |name, word| name + "_" + word);
    name.truncate(31);
    name
}

fn point(at: DVec2) -> Point {
    Point::new(at.x, at.y, 0.0)
}

fn curves(ring: &Loop) -> Vec<EntityType> {
    let curve = |edge: Edge| {
        // An arc flatter than this has a centre too far away to write precisely.
        if edge.bulge.abs() < 1e-7 {
            return EntityType::Line(Line::new(point(edge.start), point(edge.end)));
        }
        let ends = if edge.bulge > 0.0 { [edge.start, edge.end] } else { [edge.end, edge.start] };
        let [from, to] = ends.map(|end| (end - edge.centre()).to_angle().to_degrees().rem_euclid(360.0));
        EntityType::Arc(Arc::new(point(edge.centre()), edge.radius(), from, to))
    };
    match ring {
        Loop::Circle { centre, radius } => vec![EntityType::Circle(Circle::new(point(*centre), *radius))],
        Loop::Path(_) => ring.edges().map(curve).collect(),
    }
}
