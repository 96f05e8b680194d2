//! Bounds on input, each well above real use. Input past one is refused before any work is done on it.

/// Bytes in a part file.
pub const FILE_BYTES: u64 = 64 << 20;
/// Depth of lists and objects in a JSON file.
pub const NESTING: usize = 64;
/// Objects in a DeepCAD or Text2CAD file. An arc takes up to six.
pub const FOREIGN_OBJECTS: usize = 1_500_000;
/// Steps in a part.
pub const STEPS: usize = 2_000;
/// Lines, arcs and circles in a part.
pub const CURVES: usize = 200_000;
/// Magnitude of any coordinate, in millimetres: a kilometre.
pub const COORDINATE_MM: f64 = 1e6;
/// Characters in a request.
pub const REQUEST_CHARS: usize = 2_000;
/// Tokens that a request, with the part that it edits, makes for the language model.
pub const PROMPT_TOKENS: usize = 1_024;
/// Parts that one request may ask for.
pub const CANDIDATES: usize = 256;
/// Pixels along either side of a picture.
pub const PICTURE_SIDE: u32 = 8_192;
/// Work that one geometry call may do, in units of about one test of a curve against a box: some seconds.
pub const GEOMETRY_WORK: usize = 400_000_000;
/// Triangles in a mesh.
pub const TRIANGLES: usize = 8_000_000;
