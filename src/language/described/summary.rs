//! What a part is, in one plain sentence.

use super::tally;
use crate::Part;
use crate::language::primitives::frame::stock;
use crate::part::{Loop, Operation};

/// Such as "A rectangular body with 4 round holes and a round boss, 96 × 48 × 20 mm overall".
pub fn summary(part: &Part) -> String {
    let [low, high] = stock(part);
    let mut things = Vec::new();
    for (index, step) in part.steps.iter().enumerate() {
        let through = step.depth() > 0.999 * (high - low).dot(step.plane.normal.abs());
        let nouns = match step.operation {
            Operation::Add if index == 0 => ["body", "bodies"],
            Operation::Add => ["boss", "bosses"],
            Operation::Cut if through => ["through cut", "through cuts"],
            Operation::Cut => ["cut", "cuts"],
            Operation::Intersect => ["trim", "trims"],
        };
        for face in &step.faces {
            things.push((outline(&face.boundary), nouns));
            let inner = if step.operation == Operation::Cut { ["island", "islands"] } else { ["hole", "holes"] };
            things.extend(face.holes.iter().map(|hole| (outline(hole), inner)));
        }
    }
    let phrase = |((outline, [one, many]), count): ((String, [&str; 2]), usize)| match count {
        1 if outline.starts_with('8') || outline.starts_with("11-") || outline.starts_with("18-") => {
            format!("an {outline} {one}")
        }
        1 => format!("a {outline} {one}"),
        _ => format!("{count} {outline} {many}"),
    };
    let phrases: Vec<String> = tally(things.into_iter().map(|thing| (thing, 1))).into_iter().map(phrase).collect();
    let mut text = match &phrases[..] {
        [body, only] => format!("{body} with {only}"),
        [body, some @ .., last] => format!("{body} with {} and {last}", some.join(", ")),
        alone => alone.concat(),
    };
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let [x, y, z] = (high - low).to_array().map(|side| (side * 100.0).round() / 100.0);
    format!("{text}, {x} × {y} × {z} mm overall")
}

fn outline(ring: &Loop) -> String {
    let [low, high] = ring.bounds();
    let size = high - low;
    let arcs = ring.edges().filter(|edge| edge.is_arc()).count();
    let fills_its_box = ring.signed_area().abs() > 0.999 * size.element_product();
    match (ring, ring.curve_count()) {
        (Loop::Circle { .. }, _) => "round".into(),
        _ if fills_its_box && size.min_element() > 0.999 * size.max_element() => "square".into(),
        _ if fills_its_box => "rectangular".into(),
        (_, sides) if arcs == sides => "curved".into(),
        _ if arcs > 0 => "partly rounded".into(),
        (_, 3) => "triangular".into(),
        (_, sides) => format!("{sides}-sided"),
    }
}
