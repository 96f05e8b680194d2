//! Coarse descriptors of a solid's form, for judging variety.

use glam::DVec3;
use manifold_rust::linalg::Vec3;
use manifold_rust::manifold::Manifold;

use super::Mesh;
use super::model::Model;
use super::sets::Sets;

/// The share of its convex hull that a convex solid fills.
const CONVEX_FILL: f64 = 0.99;
/// The share of the area that makes a face sizeable.
const SIZEABLE: f64 = 0.01;

/// What kind of solid a part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Whether it has no through hole, and fills 99% of its convex hull.
    pub convex: bool,
    /// Connected flat faces that each hold at least 1% of the area.
    pub flat_faces: usize,
    pub through_holes: usize,
}

impl Shape {
    /// Two parts are of one kind when these are equal.
    pub fn kind(&self) -> (usize, usize) {
        (self.through_holes, self.flat_faces)
    }

    /// The mesh is in model space.
    pub(super) fn of(model: &Model, mesh: &Mesh, through_holes: usize) -> Self {
        let measures = mesh.measures();
        let hull = || {
            Manifold::hull(&mesh.vertices.iter().map(|at| Vec3::new(at.x, at.y, at.z) / model.size).collect::<Vec<_>>())
        };
        let convex = through_holes == 0 && measures.volume >= CONVEX_FILL * hull().volume() * model.size.powi(3);
        let sizeable = facets(mesh).into_iter().filter(|(area, _)| area.length() >= SIZEABLE * measures.area);
        let flat_faces = sizeable.filter(|(area, point)| has_flat_face(model, area.normalize(), *point)).count();
        Self { convex, flat_faces, through_holes }
    }
}

/// The vector area of each connected set of coplanar triangles, and a point on it.
fn facets(mesh: &Mesh) -> Vec<(DVec3, DVec3)> {
    let areas: Vec<_> = mesh.corners().map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect();
    let sides =
        |(index, &[a, b, c]): (usize, &[u32; 3])| [(a, b), (b, c), (c, a)].map(|(a, b)| (a.min(b), a.max(b), index));
    let mut edges: Vec<_> = mesh.triangles.iter().enumerate().flat_map(sides).collect();
    edges.sort_unstable();
    let mut sets = Sets::new(areas.len());
    for [(.., a), (.., b)] in edges.as_chunks::<2>().0 {
        if areas[*a].normalize_or_zero().dot(areas[*b].normalize_or_zero()) > 1.0 - 1e-7 {
            sets.join(*a, *b);
        }
    }
    let mut facets: Vec<_> = mesh.corners().map(|corners| (DVec3::ZERO, corners[0])).collect();
    areas.iter().enumerate().for_each(|(index, area)| facets[sets.root(index)].0 += *area);
    facets
}

/// Whether a plane is that of some prism's end or straight wall, and not that of a chord of a cylinder.
fn has_flat_face(model: &Model, normal: DVec3, point: DVec3) -> bool {
    model.prisms.iter().any(|prism| {
        let [normal, point] = [normal, point].map(|vector| model.axes[prism.axis].matrix3.transpose() * vector);
        let on_plane = |at: DVec3| normal.dot(at - point).abs() < 1e-4 * model.size;
        let mut lines = prism.outline.curves.iter().filter(|curve| !curve.is_arc());
        match normal.z.abs() {
            tilt if tilt > 1.0 - 1e-6 => prism.span.iter().any(|level| on_plane(point.with_z(*level))),
            tilt if tilt < 1e-3 => {
                lines.any(|line| [line.edge.start, line.edge.end].iter().all(|end| on_plane(end.extend(point.z))))
            }
            _ => false,
        }
    })
}
