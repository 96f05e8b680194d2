//! Captions written from a part's geometry, in the manner of CADFusion's annotators and of people typing in haste.

use billet::part::{Loop, Step};
use glam::{DVec2, DVec3};

use super::design::Design;
use super::forms::{IRREGULAR, RECTANGULAR, ROUND, SQUARE};
use super::outlines::box_of;
use super::phrases::{counted, inflect, noun, number, place, size_word, solid};
use super::survey::{Feature, Kind, Survey};
use crate::dice::Dice;

const SUBJECT: &str = "(The 3D shape|The 3D shape|The 3D shape|The 3D shape|The three-dimensional shape|The three-dimensional shape|\
    (This 3D shape|The shape|A 3D shape|The three-dimensional figure|The object|The 3-D shape|This shape|The model|The part))";
const REQUEST: &str =
    "(||||||||make|create|design|model|draw|generate|build|I need|I want|give me|can you make|please make|I'd like)";
const REMARK: &str = "(The thickness is uniform|The overall width is the same|It has (flat|smooth) (faces|surfaces) and (sharp|straight) edges|\
    (This|The) design (suggests|is suitable for|is likely used in|is typical of) (mechanical|structural|engineering|architectural|industrial) \
    (applications|assemblies|use|components)|It (could|may|might) (serve|be used) as a (support|connector|spacer|mounting component|structural element)|\
    The structure is (simple and stable|balanced|solid and regular)|The top and bottom faces are parallel|\
    It (maintains|has) a (consistent|uniform) (cross-section|thickness|height)|\
    The (design|structure|shape) (ensures|provides|contributes to) (stability|structural integrity|balance|strength)|\
    It (is|appears) (likely|potentially|) designed for (alignment|fastening|attachment|connection|interlocking|mounting) purposes)";
const SYMMETRY: &str = "((It|The shape|The structure|The entire shape) (exhibits|has|exhibits) (bilateral|reflective|) symmetry\
    (| along its central axis| about a vertical plane| along its length)|(It|The shape|The whole) is (symmetrical|symmetric))";
const AXIAL_SYMMETRY: &str = "(It|The shape|The structure) (exhibits|has) (rotational|radial|axial) symmetry (around|about) its (central|vertical|) axis";
/// Outlines that people see as several blocks, by the start of their names, with the number of blocks and the letter.
const ASSEMBLED: [(&str, &str, &str); 6] = [
    ("(L-shaped|L-shaped|L-shape)", "two", "L"),
    ("T-shaped", "two", "T"),
    ("(U-shaped", "three", "U"),
    ("(Z-shaped", "three", "Z"),
    ("(H-shaped", "three", "(H|I)"),
    ("(cross-shaped|cross-shaped", "two", "cross"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    /// Whole sentences that tell everything.
    Annotator,
    /// One phrase.
    Brief,
}

/// The main body's name, and the features that the name leaves unsaid.
pub fn body<'a>(dice: &mut Dice, survey: &'a Survey) -> (String, Vec<&'a Feature>) {
    let is_bite = |feature: &&Feature| matches!(feature.kind, Kind::Bite(_));
    let bitten = survey.features.iter().filter(is_bite).count();
    let square = (survey.size.x / survey.size.y).ln().abs() < 0.06;
    // An outline that nearly fills its box is seen as a rectangle with notches, not as a letter.
    let by_name = |name: &str| match survey.fullness {
        _ if name.contains("agonal") || name.contains("round") => 0.3,
        ..0.6 => 0.9,
        ..0.8 => 0.5,
        _ if name.contains("trapez") => 0.7,
        _ => 0.08,
    };
    let (adjective, tell_bites) = match (survey.name, survey.core) {
        (Some(name), _) if bitten == 0 || dice.chance(by_name(name)) => (name, false),
        (_, Some(core)) if bitten <= 4 => (if core == RECTANGULAR && square { SQUARE } else { core }, true),
        (name, _) => (name.unwrap_or(IRREGULAR), false),
    };
    let mut features: Vec<&Feature> =
        survey.features.iter().filter(|feature| tell_bites || !is_bite(feature)).collect();
    let hollow = features
        .iter()
        .position(|feature| feature.kind == Kind::Hollow && dice.chance((feature.share() * 1.15).min(0.9)));
    let wall = match hollow.map(|index| features.remove(index).share()) {
        Some(0.8..) => "(thin-walled||)",
        Some(..0.55) => "(thick-walled|||)",
        _ => "",
    };
    (format!("{wall} {}", solid(dice, adjective, survey.size, hollow.is_some())), features)
}

pub fn caption(dice: &mut Dice, design: &Design, voice: Voice) -> String {
    let survey = Survey::of(design);
    let (body, mut features) = body(dice, &survey);
    features.truncate(5);
    let twins = features.iter().position(|feature| {
        feature.kind == Kind::Body && (feature.area() / (survey.size.x * survey.size.y)).ln().abs() < 0.2
    });
    let count = 1 + twins.map_or(0, |index| features.remove(index).members.len());
    let mut body = format!(
        "{} {} {}",
        number(count),
        if count > 1 { "(identical|identical|separate|parallel|)" } else { "" },
        inflect(&body, count)
    );
    if count > 1 {
        body += "(| side by side| placed in parallel|, spaced apart| with a gap between them)";
    }
    let retold = if count == 1 && voice == Voice::Annotator { retold(dice, &survey, &mut features) } else { None };
    let several = retold.as_ref().is_some_and(|(_, several)| *several);
    let body = retold.map_or(body, |(words, _)| words);
    let apart = count > 1 || features.iter().any(|feature| feature.kind == Kind::Body);
    let bosses = features.first().is_some_and(|feature| matches!(feature.kind, Kind::Boss | Kind::Body));
    let mut phrases: Vec<[String; 2]> = Vec::new();
    for feature in &features {
        let told = dice.chance(if voice == Voice::Brief { 0.6 } else { 0.88 }) || feature.on_boss || feature.crosswise;
        let central = matches!(&feature.members[..], [only] if only.spot.length() < 0.1)
            && !feature.on_boss
            && !feature.crosswise;
        if central && matches!(feature.kind, Kind::Hole | Kind::Hollow | Kind::Pocket) && dice.chance(0.25) {
            let name = inflect(&noun(dice, feature), 1);
            phrases.push([
                format!("a {} (central|central|centered|centrally located) {name}", size_word(feature)),
                String::new(),
            ]);
            continue;
        }
        phrases.push([counted(dice, feature), if told { place(dice, feature) } else { String::new() }]);
    }
    let template = match (voice, design.likeness) {
        (Voice::Brief, Some(likeness)) if dice.chance(0.9) => format!("{REQUEST} a (simple|||||) {likeness}"),
        (Voice::Brief, _) => format!("{REQUEST} {}", brief(dice, design, &survey, &body, &features, &phrases)),
        (Voice::Annotator, likeness) => {
            let opening = match () {
                () if apart => {
                    format!("(The image shows|The image shows|The picture shows|{SUBJECT} consists of|There are)")
                }
                () if bosses || several => {
                    format!("{SUBJECT} (consists of|consists of|is|features|is composed of|comprises)")
                }
                () => format!("{SUBJECT} (is|is|is|is|is|is|is|consists of|features|resembles)"),
            };
            let mut text = format!("{opening} {body}");
            for (index, ([what, place], feature)) in phrases.iter().zip(&features).enumerate() {
                let verb = if feature.members.len() > 1 { "are" } else { "is" };
                text += &match dice.below(if index == 0 { 10 } else { 7 }) {
                    0 | 1 => format!(". (It|It|It|The shape) (also|||) (has|has|features|includes) {what} {place}"),
                    2 => format!(". There {verb} {what} {place}"),
                    3 if !place.contains([',', '|']) || bosses => {
                        format!(". {what} {verb} (located|placed|positioned|) {place}")
                    }
                    _ if index > 0 => format!("( and| and|, and|,|, with) {what} {place}"),
                    _ if bosses => format!("( with| with| and|, with) {what} {place}"),
                    _ => format!("( with| with| with| with|, featuring| that has) {what} {place}"),
                };
            }
            text.push('.');
            text.extend(
                likeness.map(|likeness| format!(" (It resembles a {likeness}.|The whole looks like a {likeness}.|)")),
            );
            if dice.chance(0.18) {
                text.extend(symmetry(design).map(|words| format!(" {words}.")));
            }
            if dice.chance(0.33) {
                text += &format!(" {}.", proportions(design, &survey));
            }
            while dice.chance(0.18) {
                text += &format!(" {REMARK}.");
            }
            text
        }
    };
    dice.write(&template)
}

/// Sometimes, the body as blocks that are joined, or by its section, and whether that makes it several things.
fn retold<'a>(dice: &mut Dice, survey: &'a Survey, features: &mut Vec<&'a Feature>) -> Option<(String, bool)> {
    let name = survey.name?;
    let flat = survey.size.z < 0.13 * survey.size.truncate().max_element();
    let told = match ASSEMBLED.iter().find(|entry| name.starts_with(entry.0)) {
        Some((_, count, letter)) if survey.fullness < 0.75 && dice.chance(0.4) => {
            let blocks = format!(
                "{} rectangular (prisms|prisms|prisms|blocks|plates|sections)",
                if flat { "(flat|thin)" } else { "" }
            );
            let joined = "(|joined at right angles|connected perpendicularly|spliced together|joined together)";
            let which = match *count {
                "two" => "(||, one vertical and one horizontal,|of different sizes)",
                _ if *letter == "Z" => "",
                _ => "(||, two vertical and one horizontal,|, a middle one and two parallel ones at its ends,)",
            };
            (
                format!(
                    "{count} {blocks} {which} {joined} (forming|, forming|that form|creating|in) a {letter}(-shape| shape|-shaped structure)"
                ),
                true,
            )
        }
        _ if !flat
            && name != ROUND
            && !features.iter().any(|feature| feature.kind == Kind::Hollow)
            && features.len() == survey.features.len()
            && dice.chance(0.1) =>
        {
            let long = if survey.size.z > 2.0 * survey.size.truncate().max_element() { "(long|elongated)" } else { "" };
            (
                format!(
                    "a {long} (prism|prism|extrusion|solid) (with|that has) a {name} (cross-section|cross section|profile|base)"
                ),
                false,
            )
        }
        _ => return None,
    };
    *features = survey.features.iter().filter(|feature| !matches!(feature.kind, Kind::Bite(_))).take(5).collect();
    Some(told)
}

fn symmetry(design: &Design) -> Option<&'static str> {
    let base = &design.part.steps[0];
    let middle = box_of(&base.faces[0].boundary).0;
    let loops = || design.part.steps.iter().flat_map(Step::loops);
    design.part.steps.iter().all(|step| step.plane == base.plane).then_some(())?;
    if loops().all(|ring| matches!(ring, Loop::Circle { centre, .. } if centre.abs_diff_eq(middle, 1e-6))) {
        return Some(AXIAL_SYMMETRY);
    }
    let points: Vec<DVec2> = loops().flat_map(Loop::edges).map(|edge| edge.start - middle).collect();
    let mirrors =
        |flip: DVec2| points.iter().all(|point| points.iter().any(|other| other.abs_diff_eq(point * flip, 1e-6)));
    [DVec2::new(-1.0, 1.0), DVec2::new(1.0, -1.0)].into_iter().any(mirrors).then_some(SYMMETRY)
}

fn brief(
    dice: &mut Dice,
    design: &Design,
    survey: &Survey,
    body: &str,
    features: &[&Feature],
    phrases: &[[String; 2]],
) -> String {
    let listed = |phrases: &[[String; 2]]| {
        phrases.iter().map(|phrase| phrase.join(" ")).collect::<Vec<_>>().join(" (and|and|,) ")
    };
    // "an arch", for "arch-shaped".
    let bare = |dice: &mut Dice, adjective: &str| {
        dice.say(adjective).strip_suffix("-shaped").filter(|name| name.len() > 1).map(|name| format!("a {name}"))
    };
    let named =
        survey.name.filter(|_| features.len() == survey.features.len() && survey.core.is_none() && dice.chance(0.4));
    let body = named
        .and_then(|name| bare(dice, name))
        .filter(|_| design.part.steps[0].faces.len() == 1)
        .map_or(body.into(), |name| format!("{name} (shape||)"));
    match features {
        [] => body,
        [first, ..]
            if first.kind == Kind::Boss
                && !first.ends[0]
                && survey.axis == 2
                && first.members[0].spot.y > -1.0
                && dice.chance(0.55) =>
        {
            let top = bare(dice, first.adjective)
                .filter(|_| first.members.len() == 1 && dice.chance(0.6))
                .unwrap_or_else(|| phrases[0][0].clone());
            let plain = survey.name.filter(|name| {
                [ROUND, SQUARE, RECTANGULAR].contains(name) && survey.size.z < 0.4 * survey.size.x && dice.chance(0.6)
            });
            let base = plain.map_or(body, |name| format!("a {name} (base|base|base plate|platform|plinth)"));
            let rest = if phrases.len() > 1 { format!(", with {}", listed(&phrases[1..])) } else { String::new() };
            format!("{top} (on|on|on top of|standing on|mounted on|sitting on) {base} {rest}")
        }
        _ => format!("{body} (with|with|with|with|that has|having) {}", listed(phrases)),
    }
}

fn proportions(design: &Design, survey: &Survey) -> String {
    let compare = |a: f64, b: f64| match a / b {
        4.0.. => "(much greater than|much larger than|significantly greater than|far greater than)",
        1.12.. => "(greater than|greater than|larger than)",
        0.89.. => "(equal to|about the same as|approximately equal to)",
        0.25.. => "(less than|smaller than)",
        _ => "(much less than|much smaller than|significantly smaller than)",
    };
    if survey.name == Some(ROUND) && design.part.steps.len() == 1 {
        let (taller, wider) = (compare(survey.size.z, survey.size.x), compare(survey.size.x, survey.size.z));
        return format!(
            "(The|Its) ((height|height|length) is {taller} (the|its) diameter|diameter is {wider} (the|its) height)"
        );
    }
    let [low, high] = billet::language::primitives::frame::stock(&design.part);
    let DVec3 { x, y, z } = high - low;
    let mut sides = [(x.max(y), "length"), (x.min(y), "width"), (z, "height")];
    sides.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [(a, first), (b, second), (c, third)] = sides;
    format!(
        "(The {first} (of the whole|) is {} the {second}, and the {second} is {} the {third}|\
        (The|Its) {third} is {} (the|its) {first} and {second}|(The|Its) {first} is {} (the|its) {second} and {third})",
        compare(a, b),
        compare(b, c),
        compare(c, (a * b).sqrt()),
        compare(a, (b * c).sqrt()),
    )
}

/// A human caption, reworded a little, so that it is learnt by its sense and not by heart.
pub fn vary(dice: &mut Dice, caption: &str) -> String {
    /// Sentences with these mostly speak of what a part is good for.
    const PADDING: [&str; 8] =
        ["design", "suggest", "suitable", "application", "stability", "purpose", "used", "exhibits"];
    const IDLE: [&str; 12] =
        ["the", "The", "of", "its", "is", "are", "and", "that", "which", "It", "located", "overall"];
    const SYNONYMS: [&[&str]; 12] = [
        &["circular hole", "round hole", "cylindrical hole"],
        &["rectangular prism", "rectangular block", "cuboid"],
        &["cutout", "cut-out", "cut"],
        &["center ", "centre ", "middle "],
        &["protrusion", "projection", "bulge"],
        &["The 3D shape", "The three-dimensional shape", "This shape", "The object"],
        &["consists of", "is composed of", "comprises"],
        &[" plate", " sheet"],
        &["identical", "equal", "matching"],
        &["elongated", "long"],
        &["positioned", "located", "placed"],
        &["features", "has"],
    ];
    let is_padding = |sentence: &str| PADDING.iter().any(|word| sentence.contains(word));
    let sentences = caption.trim().split_inclusive(". ").enumerate();
    let mut text: String = sentences
        .filter(|(index, sentence)| *index == 0 || !is_padding(sentence) || dice.chance(0.4))
        .map(|(_, sentence)| sentence)
        .collect();
    for group in SYNONYMS {
        if let Some(found) = group.iter().find(|word| text.contains(**word))
            && dice.chance(0.3)
        {
            text = text.replace(found, dice.pick(group));
        }
    }
    if dice.chance(0.5) {
        let is_idle = |word: &str| IDLE.contains(&word);
        text = text.split(' ').filter(|word| !is_idle(word) || dice.chance(0.6)).collect::<Vec<_>>().join(" ");
    }
    let rest = ["shape is ", "shape consists of ", "figure is ", "image shows "]
        .iter()
        .find_map(|opening| text.split_once(opening).filter(|(before, _)| before.len() < 25));
    match rest {
        Some((_, rest)) if dice.chance(0.22) => format!("{} {rest}", dice.say(REQUEST)).trim().to_owned(),
        _ => text.trim().to_owned(),
    }
}
