//! The solid that a part describes: its measures, mesh and picture.

use std::mem::MaybeUninit;

use super::error::billet_error;
use super::guard::guard;
use super::input::{choice, deliver, required};
use super::owned::Owned;
use super::part::{billet_bytes, billet_part};
use crate::formats::picture;
use crate::geometry;

/// A solid's size and place.
#[repr(C)]
pub struct billet_measures {
    pub area_mm2: f64,
    pub volume_mm3: f64,
    /// The corner of least x, y and z.
    pub low: [f64; 3],
    /// The corner of greatest x, y and z.
    pub high: [f64; 3],
    pub centre_of_mass: [f64; 3],
}

/// Measures a part, or tells why it is no valid solid.
#[unsafe(no_mangle)]
pub extern "C" fn billet_part_measure(
    part: Option<&billet_part>,
    measures: Option<&mut MaybeUninit<billet_measures>>,
) -> *mut billet_error {
    guard(|| {
        deliver(measures, "measures", || {
            let measured = geometry::measure(&required(part, "part")?.part)?;
            let [low, high] = measured.bounds.map(Into::into);
            let centre_of_mass = measured.centre_of_mass.into();
            Ok(billet_measures { area_mm2: measured.area, volume_mm3: measured.volume, low, high, centre_of_mass })
        })
    })
}

#[repr(C)]
pub struct billet_topology {
    /// Separate pieces.
    pub bodies: usize,
    /// The genus, summed over the bodies.
    pub through_holes: usize,
}

#[unsafe(no_mangle)]
pub extern "C" fn billet_part_topology(
    part: Option<&billet_part>,
    topology: Option<&mut MaybeUninit<billet_topology>>,
) -> *mut billet_error {
    guard(|| {
        deliver(topology, "topology", || {
            let found = geometry::inspect(&required(part, "part")?.part)?;
            Ok(billet_topology { bodies: found.bodies, through_holes: found.through_holes })
        })
    })
}

/// A BILLET_DETAIL_ value.
pub type billet_detail = u32;
/// Within 0.02 mm, and 0.1% in area and volume, of the true solid.
pub const BILLET_DETAIL_FINE: billet_detail = 0;
/// Light, for previews.
pub const BILLET_DETAIL_COARSE: billet_detail = 1;

/// A watertight surface.
#[repr(C)]
pub struct billet_mesh {
    /// x, y and z of each vertex.
    pub vertices: *const f64,
    pub vertex_count: usize,
    /// Three vertex indices for each triangle, anticlockwise seen from outside.
    pub triangles: *const u32,
    pub triangle_count: usize,
}

/// The part's mesh, to be freed with billet_mesh_free.
#[unsafe(no_mangle)]
pub extern "C" fn billet_part_mesh(
    part: Option<&billet_part>,
    detail: billet_detail,
    mesh: Option<&mut MaybeUninit<*mut billet_mesh>>,
) -> *mut billet_error {
    guard(|| {
        let part = &required(part, "part")?.part;
        let is_coarse = choice(detail, "detail", [(BILLET_DETAIL_FINE, false), (BILLET_DETAIL_COARSE, true)])?;
        deliver(mesh, "mesh", || {
            let built = if is_coarse { geometry::mesh_coarse(part) } else { geometry::mesh(part) }?;
            let mesh = Owned::new(|arena| billet_mesh {
                vertex_count: built.vertices.len(),
                triangle_count: built.triangles.len(),
                vertices: arena.list(built.vertices.iter().map(glam::DVec3::to_array).collect()).cast(),
                triangles: arena.list(built.triangles).cast(),
            });
            Ok(mesh.into_raw())
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn billet_mesh_free(mesh: *mut billet_mesh) {
    unsafe { Owned::free(mesh) }
}

/// A shaded PNG picture of the part on white, to be freed with billet_bytes_free.
#[unsafe(no_mangle)]
pub extern "C" fn billet_part_picture(
    part: Option<&billet_part>,
    width: u32,
    height: u32,
    png: Option<&mut MaybeUninit<*mut billet_bytes>>,
) -> *mut billet_error {
    guard(|| {
        deliver(png, "png", || {
            let mesh = geometry::mesh(&required(part, "part")?.part)?;
            picture::render(&mesh, [width, height])?.to_png().map(billet_bytes::hand_over)
        })
    })
}
