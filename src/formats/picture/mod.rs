//! Shaded pictures of parts with their edges drawn, seen from the front, the right and above.

mod canvas;
mod surface;

use glam::{DMat3, DVec2, DVec3};

use self::canvas::Canvas;
use self::surface::Surface;
use crate::geometry::{self, Mesh};
use crate::{Error, Part, Result, limits};

/// Width and height of a saved picture.
pub const DEFAULT_SIZE: [u32; 2] = [1024, 768];
/// The share of the frame that the part spans.
const FILL: f64 = 0.86;

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Red, green and blue, in rows from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn blank(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![canvas::BACKGROUND; width as usize * height as usize] }
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(super::encoding_failed)?;
        writer
            .write_image_data(self.pixels.as_flattened())
            .and_then(|()| writer.finish())
            .map_err(super::encoding_failed)?;
        Ok(bytes)
    }
}

fn check_size([width, height]: [u32; 2]) -> Result<()> {
    if [width, height].iter().all(|side| (1..=limits::PICTURE_SIDE).contains(side)) {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "a picture's sides run from 1 to {} pixels, not {width} by {height}",
        limits::PICTURE_SIDE
    )))
}

/// The mesh, fitted into `size` (width and height) on a white ground.
pub fn render(mesh: &Mesh, size: [u32; 2]) -> Result<Picture> {
    check_size(size)?;
    let mut canvas = Canvas::new(size);
    let seen = as_seen(mesh, canvas.size());
    let surface = Surface::of(&seen);
    let [far, near] = seen.bounds().map(|corner| corner.z);
    for (index, corners) in seen.corners().enumerate().filter(|(index, _)| surface.faces_viewer(*index)) {
        let lit =
            |corner: usize| brightness(surface.normal_at(index, corner), (corners[corner].z - far) / (near - far));
        canvas.fill(corners, [0, 1, 2].map(lit));
    }
    for ends in surface.lines() {
        canvas.stroke(ends.map(|vertex| seen.vertices[vertex as usize]));
    }
    Ok(canvas.into_picture())
}

/// The parts in rows of `columns`, each in a square of `cell` pixels. An invalid part leaves its square blank.
pub fn contact_sheet<'a>(parts: impl IntoIterator<Item = &'a Part>, columns: u32, cell: u32) -> Result<Picture> {
    let parts: Vec<_> = parts.into_iter().collect();
    let rows = (parts.len() as u32).div_ceil(columns.max(1)).max(1);
    let [width, height] = [columns, rows].map(|count| count.saturating_mul(cell));
    check_size([width, height])?;
    let mut sheet = Picture::blank(width, height);
    let (columns, side) = (columns as usize, cell as usize);
    for (index, part) in parts.into_iter().enumerate() {
        let Ok(mesh) = geometry::mesh_coarse(part) else { continue };
        for (y, row) in render(&mesh, [cell; 2])?.pixels.chunks(side).enumerate() {
            let start = ((index / columns * side + y) * columns + index % columns) * side;
            sheet.pixels[start..start + side].copy_from_slice(row);
        }
    }
    Ok(sheet)
}

/// The mesh in the canvas's coordinates: x to the right, y up and z towards the viewer.
fn as_seen(mesh: &Mesh, frame: DVec2) -> Mesh {
    // Off the diagonal, so that a cube's near and far corners do not coincide.
    let towards = DVec3::new(0.52, -0.74, 0.56).normalize();
    let right = DVec3::Z.cross(towards).normalize();
    let turn = DMat3::from_cols(right, towards.cross(right), towards).transpose();
    let mut seen =
        Mesh { vertices: mesh.vertices.iter().map(|at| turn * *at).collect(), triangles: mesh.triangles.clone() };
    let [low, high] = seen.bounds();
    let zoom = FILL * (frame / (high - low).truncate()).min_element();
    for vertex in &mut seen.vertices {
        *vertex = (*vertex - low.midpoint(high)) * zoom + (frame / 2.0).extend(0.0);
    }
    seen
}

/// From 0 to 1. Nearer is a little brighter, which tells parallel faces apart.
fn brightness(normal: DVec3, nearness: f64) -> f64 {
    let key = normal.dot(DVec3::new(-0.42, 0.70, 0.58));
    let fill = normal.dot(DVec3::new(0.8, -0.1, 0.59)).max(0.0);
    0.06 + 0.68 * ((key + 0.35) / 1.35).max(0.0).powf(1.3) + 0.08 * fill + 0.17 * nearness
}
