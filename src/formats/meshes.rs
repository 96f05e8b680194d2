//! STL and 3MF, in millimetres.

use std::io::{Cursor, Write};

use glam::DVec3;

use crate::Result;
use crate::geometry::Mesh;

pub(super) const STL_HEADER: &[u8] = b"Billet, millimetres";

/// Binary STL, or text where single precision would distort the part: a huge one, or a fine one far from the origin.
pub(super) fn stl(mesh: &Mesh) -> Vec<u8> {
    let measures = mesh.measures();
    let rounding = measures.bounds[0].abs().max(measures.bounds[1].abs()).max_element() * f64::from(f32::EPSILON);
    let wall_thickness = 2.0 * measures.volume / measures.area;
    if rounding < (2e-4 * wall_thickness).min(2e-3) { binary_stl(mesh) } else { text_stl(mesh) }
}

fn normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

fn binary_stl(mesh: &Mesh) -> Vec<u8> {
    let single = |vector: DVec3| vector.to_array().map(|value| value as f32 + 0.0);
    let mut bytes = STL_HEADER.to_vec();
    bytes.resize(84, b' ');
    let mut count = 0_u32;
    for corners in mesh.corners() {
        let [a, b, c] = corners.map(single);
        // Readers join corners by position, so a triangle that rounding has collapsed would open the surface.
        if a != b && b != c && c != a {
            bytes
                .extend([single(normal(corners)), a, b, c].as_flattened().iter().flat_map(|value| value.to_le_bytes()));
            bytes.extend([0, 0]);
            count += 1;
        }
    }
    bytes[80..84].copy_from_slice(&count.to_le_bytes());
    bytes
}

fn text_stl(mesh: &Mesh) -> Vec<u8> {
    let numbers = |DVec3 { x, y, z }| format!("{x:e} {y:e} {z:e}");
    let facet = |corners: [DVec3; 3]| {
        let (normal, [a, b, c]) = (numbers(normal(corners)), corners.map(numbers));
        format!("facet normal {normal}\nouter loop\nvertex {a}\nvertex {b}\nvertex {c}\nendloop\nendfacet\n")
    };
    format!("solid part\n{}endsolid part\n", mesh.corners().map(facet).collect::<String>()).into_bytes()
}

const CONTENT_TYPES: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>
"#;

const RELATIONSHIPS: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
"#;

pub(super) fn three_mf(mesh: &Mesh, name: &str) -> Result<Vec<u8>> {
    let vertices: String =
        mesh.vertices.iter().map(|DVec3 { x, y, z }| format!("<vertex x=\"{x}\" y=\"{y}\" z=\"{z}\"/>\n")).collect();
    let triangles: String =
        mesh.triangles.iter().map(|[a, b, c]| format!("<triangle v1=\"{a}\" v2=\"{b}\" v3=\"{c}\"/>\n")).collect();
    let name = xml_attribute(if name.is_empty() { "Part" } else { name });
    let model = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<metadata name="Application">Billet</metadata>
<resources><object id="1" type="model" name="{name}"><mesh>
<vertices>
{vertices}</vertices>
<triangles>
{triangles}</triangles>
</mesh></object></resources>
<build><item objectid="1"/></build>
</model>
"#
    );
    let files = [("[Content_Types].xml", CONTENT_TYPES), ("_rels/.rels", RELATIONSHIPS), ("3D/3dmodel.model", &model)];
    archive(&files).map_err(super::encoding_failed)
}

fn archive(files: &[(&str, &str)]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    // A fixed date makes the same part the same bytes.
    let options = zip::write::SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (name, text) in files {
        archive.start_file(*name, options)?;
        archive.write_all(text.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

/// XML cannot hold control characters or these two non-characters, even escaped.
fn xml_attribute(text: &str) -> String {
    let text = text.replace(|symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
