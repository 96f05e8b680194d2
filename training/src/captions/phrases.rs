//! Templates for what features are called and where they are. `~` and `^` mark where a plural takes "s" and "es".

use glam::{DVec2, DVec3};

use super::forms::{BiteKind, CAPSULE, RECTANGULAR, ROUND, SEMICIRCULAR, SQUARE};
use super::survey::{Feature, Kind};
use crate::dice::Dice;

pub fn inflect(noun: &str, count: usize) -> String {
    noun.replace('~', if count > 1 { "s" } else { "" }).replace('^', if count > 1 { "es" } else { "" })
}

pub fn number(count: usize) -> &'static str {
    let words = ["no", "a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
    words.get(count).copied().unwrap_or("(many|multiple|several|numerous)")
}

/// A solid of this section and box, with as much of its proportions as people tend to say.
pub fn solid(dice: &mut Dice, adjective: &str, size: DVec3, hollow: bool) -> String {
    let (wide, narrow) = (size.x.max(size.y), size.x.min(size.y));
    let (flat, long) = (size.z < 0.13 * wide && size.z < 0.5 * narrow, size.z > 1.5 * wide);
    let slender = size.z > 3.5 * wide || (wide > 3.0 * narrow && wide > 2.5 * size.z);
    let manner = match () {
        () if slender && flat => "(long, thin|thin, elongated|long, flat|flat, elongated|elongated|long|slender|)",
        () if slender => "(long|elongated|slender|long, thin|long, narrow|)",
        () if flat => "(thin|flat|thin, flat|flat|flattened||)",
        () if long => "(tall|long|elongated||)",
        () if size.z < 0.3 * wide => "(flat|flattened|short|thick||||)",
        () => "(|||||||solid|thick)",
    };
    let cubic = size.min_element() > 0.9 * size.max_element();
    let name = match adjective {
        ROUND if hollow && size.z < 0.3 * wide => {
            "(ring~|circular ring~|hollow cylinder~|washer~|annulus^|hollow disc~|annular disk~)".into()
        }
        ROUND if hollow && long => "(hollow cylinder~|hollow cylinder~|cylindrical tube~|pipe~|tube~)".into(),
        ROUND if hollow => {
            "(hollow cylinder~|hollow cylinder~|hollow cylinder~|cylindrical sleeve~|ring~|hollow circular cylinder~)"
                .into()
        }
        ROUND if flat => "(disc~|disk~|circular disc~|circular disk~|circular plate~|cylinder~|round plate~)".into(),
        ROUND if slender => "(cylinder~|cylinder~|cylindrical rod~|rod~|cylindrical shaft~)".into(),
        ROUND => "(cylinder~|cylinder~|cylinder~|cylinder~|circular cylinder~|cylindrical body)".into(),
        _ if hollow && flat => {
            format!("({adjective} frame~|{adjective} frame~|hollow {adjective} prism~|{adjective} ring~)")
        }
        _ if hollow && long => format!("(hollow {adjective} prism~|{adjective} tube~|hollow {adjective} column~)"),
        _ if hollow => format!("(hollow {adjective} prism~|hollow {adjective} prism~|{adjective} frame~)"),
        SQUARE if cubic && dice.chance(0.8) => return "cube~".into(),
        SEMICIRCULAR if !flat => "(half-cylinder~|semi-cylinder~|half cylinder~|semicircular prism~)".into(),
        RECTANGULAR | SQUARE if !flat && dice.chance(0.15) => {
            "(cuboid~|rectangular cuboid~|block~|rectangular solid~)".into()
        }
        _ if flat => format!("{adjective} (plate~|plate~|plate~|sheet~|prism~|prism~|(panel~|slab~|piece~))"),
        _ if slender => format!("{adjective} (prism~|prism~|prism~|bar~|beam~|(rod~|strip~|profile~|column~))"),
        _ => format!("{adjective} (prism~|prism~|prism~|prism~|block~|block~|(solid~|structure~|piece~|bracket~))"),
    };
    format!("{manner} {name}")
}

/// What a feature is, without its number, size or place.
pub fn noun(dice: &mut Dice, feature: &Feature) -> String {
    let adjective = feature.adjective;
    let narrow = feature.size.truncate().min_element() < 0.3 * feature.size.truncate().max_element();
    match feature.kind {
        Kind::Hole | Kind::Hollow if adjective == ROUND => format!(
            "({adjective}|{adjective}|{adjective}|) (hole~|hole~|hole~|hole~|hole~|hole~|through-hole~|(cutout~|opening~|through hole~|bore~|perforation~))"
        ),
        Kind::Hole if adjective == CAPSULE || narrow => {
            format!("({adjective}|{adjective}|elongated|long, narrow) (slot~|slot~|hole~|cutout~)")
        }
        Kind::Hole | Kind::Hollow => format!(
            "{adjective} (hole~|hole~|cutout~|cutout~|cut-out~|opening~|(through-hole~|window~|incision~|void~))"
        ),
        Kind::Pocket if feature.size.z > 0.65 * feature.host.z => {
            format!("(deep|) {adjective} (hollow~|recess^|groove~|cavity|blind hole~|pocket~)")
        }
        Kind::Pocket => format!(
            "(shallow|||) {adjective} (groove~|groove~|recess^|indentation~|depression~|pocket~|recessed area~|blind hole~)"
        ),
        Kind::Groove if adjective == ROUND => {
            format!("({SEMICIRCULAR}|curved|cylindrical) (groove~|groove~|cutout~|notch^|channel~|cut~)")
        }
        Kind::Groove | Kind::Bite(BiteKind::Notch) => format!(
            "{adjective} (notch^|notch^|groove~|groove~|cutout~|cutout~|cut~|(cut-out~|incision~|indentation~|slot~|recess^|channel~))"
        ),
        Kind::Bite(BiteKind::Tab) => format!(
            "{adjective} (protrusion~|protrusion~|protrusion~|projection~|extension~|bulge~|(tab~|bump~|prong~))"
        ),
        Kind::Bite(BiteKind::Corner) => format!("{adjective} (corner~|corner~|corner~|edge~)"),
        Kind::Bite(BiteKind::End) => format!("{adjective} (end~|end~|side~|edge~|face~)"),
        Kind::Boss if !feature.hollow && dice.chance(0.3) => {
            let tall = feature.size.z > 1.5 * feature.size.truncate().max_element();
            format!(
                "{adjective} {}",
                if tall {
                    "(column~|post~|pillar~|rod~|protrusion~|peg~)"
                } else {
                    "(protrusion~|protrusion~|projection~|bump~|boss^|extension~|raised section~)"
                }
            )
        }
        Kind::Boss | Kind::Body => solid(dice, adjective, feature.size, feature.hollow),
    }
}

/// A word for a feature's size, where it stands out.
pub fn size_word(feature: &Feature) -> &'static str {
    match (feature.kind, feature.share()) {
        (Kind::Bite(BiteKind::Corner | BiteKind::End), _) => "",
        (Kind::Boss | Kind::Body, ..0.3) => "(small|small|smaller|)",
        (Kind::Boss | Kind::Body, ..0.9) => "(smaller|smaller|)",
        (Kind::Boss | Kind::Body, 1.1..) => "(larger|large|)",
        (Kind::Boss | Kind::Body, _) => "",
        (_, ..0.23) => "(small|small|smaller||)",
        (_, 0.48..) => "(large|large|larger|)",
        _ => "",
    }
}

/// "two small round holes".
pub fn counted(dice: &mut Dice, feature: &Feature) -> String {
    let count = feature.members.len();
    let alike = if count > 1 { "(identical|equal-sized|symmetrical||||||||)" } else { "" };
    let count_word = if count == 1 { "(a|a|a|a|a|a|a|a|a|one)" } else { number(count) };
    format!("{count_word} {alike} {} {}", size_word(feature), inflect(&noun(dice, feature), count))
}

/// The words for the low and high sides of a plane's x, its y and its normal.
fn side_words(axis: usize) -> [[&'static str; 2]; 3] {
    let (across, up) = (["left", "right"], ["(bottom|lower)", "(top|upper)"]);
    [
        [["front", "back"], up, across],
        [across, up, ["back", "front"]],
        [across, ["(front|lower)", "(back|upper)"], ["bottom", "top"]],
    ][axis]
}

/// "left", "upper right" or nothing, for a spot in the middle.
pub fn bearing(spot: DVec2, axis: usize) -> String {
    let word = |index: usize| {
        if spot[index].abs() < 0.2 { "" } else { side_words(axis)[index][usize::from(spot[index] > 0.0)] }
    };
    format!("{} {}", word(1), word(0)).trim().to_owned()
}

/// Where a feature is.
pub fn place(dice: &mut Dice, feature: &Feature) -> String {
    let spots: Vec<DVec2> = feature.members.iter().map(|member| member.spot).collect();
    let at_edge = matches!(feature.kind, Kind::Bite(_) | Kind::Groove);
    let across = arrangement(&spots, feature, at_edge);
    let face = side_words(feature.axis)[2][usize::from(feature.ends[1])];
    let outside = (spots[0].abs() - feature.size.truncate() / feature.host.truncate()).max_element() > 0.9;
    let on = match (feature.kind, feature.ends) {
        (Kind::Body, _) => return "(beside it|next to it|placed apart from it|separated by a gap|parallel to it)".into(),
        (Kind::Hole, _) if feature.on_boss => return format!("(in it|through it|{across} of it)"),
        (Kind::Boss, [true, true]) if !outside => "(passing through it|running through it|protruding from both sides|intersecting it)".into(),
        (Kind::Boss, _) if outside || feature.ends == [false; 2] => {
            let side = bearing(if spots[0].x.abs() > spots[0].y.abs() { spots[0].with_y(0.0) } else { spots[0].with_x(0.0) }, feature.axis);
            let along = match feature.size.z / feature.host.z {
                _ if feature.ends != [false; 2] => "",
                0.95.. => "(along its whole length|of the same width|)",
                _ if feature.flush => "(at one end|along one edge|at the edge|at a right angle along one edge)",
                _ => "(in the middle|at the center|centered|)",
            };
            return format!("(on|attached to|connected to|standing on|extending from|joined perpendicularly to) (its|the) {side} (side|face|surface|) {along}");
        }
        (Kind::Boss, [false, true]) if feature.axis == 2 => "(on top|on top of it|on its top surface|on the top face|protruding from the top|stacked on it|placed vertically on it|rising from it)".into(),
        (Kind::Boss, _) => format!("(on|protruding from|attached to|extending from|connected to) (its {face}|the {face}|one) (face|side|surface)"),
        (Kind::Pocket, _) => format!("(on|in|cut into) (its|the) {face} (face|surface|side)"),
        (Kind::Hole | Kind::Hollow, _) if feature.crosswise => "(through its side|on the side|running crosswise through it|through the side face|drilled sideways)".into(),
        (Kind::Hole | Kind::Hollow, _) => format!("(||||||(on|through) (its|the) {face} (face|surface)|passing through it|through its thickness)"),
        (Kind::Groove, _) => "(|running across it|running its whole length|)".into(),
        (Kind::Bite(_), _) => String::new(),
    };
    if dice.chance(0.5) { format!("{across} {on}") } else { format!("{on} {across}") }
}

fn arrangement(spots: &[DVec2], feature: &Feature, at_edge: bool) -> String {
    let middle = spots.iter().sum::<DVec2>() / spots.len() as f64;
    let (side, long) = (bearing(middle, feature.axis), feature.host.truncate().max_position());
    let in_corner = |spot: &DVec2| spot.abs().min_element() > 0.4;
    let oblong = feature.host[long] > 1.15 * feature.host[1 - long];
    let edge = |spot: DVec2| match spot.abs().max_position() == long {
        _ if !oblong => "(side|edge)",
        true => "(end|short side|shorter side)",
        false => "(long side|longer side|long edge)",
    };
    let lines = |axis: usize| {
        (0..spots.len())
            .filter(|&index| spots[..index].iter().all(|spot| (spot[axis] - spots[index][axis]).abs() > 0.06))
            .count()
    };
    let near = if at_edge { "(at|on|in)" } else { "(near|near|at|close to|towards)" };
    let opposed = spots.iter().map(|spot| spot.abs().max_position()).all(|axis| axis == spots[0].abs().max_position());
    match spots {
        [_] if side.is_empty() => "(in the center|at the center|at its center|in the middle|in the centre|located centrally|)".into(),
        [spot] if in_corner(spot) && feature.kind == Kind::Bite(BiteKind::Corner) => format!("(at the {side}|on the {side}|)"),
        [spot] if in_corner(spot) => format!("{near} (the {side}|its {side}|one) corner"),
        [spot] if at_edge && spot.abs().min_element() < 0.2 && feature.kind != Kind::Bite(BiteKind::End) => format!("(in the middle of|in the center of|on|on) (the {side} (side|edge)|its {side} side|one {})", edge(*spot)),
        [_] if feature.kind == Kind::Bite(BiteKind::End) => format!("(on the {side}|at the {side}|)"),
        [spot] => format!("({near} the {side} (side|edge|)|{near} the {side}|{near} one {}|off-center to the {side})", edge(*spot)),
        _ if matches!(feature.kind, Kind::Bite(BiteKind::Corner | BiteKind::End)) => if side.is_empty() { side } else { format!("(on the {side} side|at the {side}|)") },
        [_, _, _, _] if spots.iter().all(in_corner) => format!("({near} (its|the|the four) corners|, one {near} each corner|symmetrically placed at the corners)"),
        [a, _] if side.is_empty() && in_corner(a) => format!("{near} (diagonally opposite|two opposite) corners"),
        [_, _] if spots.iter().all(in_corner) => format!("{near} (the two {side}|the {side}|two adjacent) corners"),
        [a, _] if side.is_empty() && a.length() > 0.5 => format!("(, one {near} each {0}|{near} opposite {0}s|{near} both {0}s|symmetrically placed {near} the {0}s)", edge(*a)),
        _ if at_edge && !side.is_empty() => format!("(on|along|evenly spaced along) (the {side} (side|edge)|one {})", edge(middle)),
        _ if at_edge && opposed => "(on opposite sides|distributed symmetrically on two sides)".into(),
        _ if at_edge => "(around its edge|evenly spaced around the perimeter|on all sides|evenly distributed around it)".into(),
        [_, _] if side.is_empty() => "(side by side|symmetrically placed|evenly spaced|aligned along its length|on either side of the center)".into(),
        _ if lines(0).min(lines(1)) == 1 && side.is_empty() => "(in a row|evenly spaced along its length|arranged in a line|evenly spaced|aligned along the center line)".into(),
        _ if lines(0).min(lines(1)) == 1 => format!("(in a row|evenly spaced|aligned|) {near} the {side} (side|edge)"),
        _ if lines(0) * lines(1) == spots.len() => format!("(arranged in a grid|in a grid pattern|evenly distributed|in {} rows)", number(lines(1 - long))),
        _ if side.is_empty() => "(evenly spaced around the center|arranged in a circle|in a circular pattern|evenly distributed around it|evenly spaced near the edge)".into(),
        _ => format!("(scattered across it|irregularly placed|mostly on the {side} side|)"),
    }
}
