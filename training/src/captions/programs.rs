//! Finds the feature program that makes a described edit, where there is one. It leaves the rest of the part exactly
//! as it was and takes a few tokens, where a drawing must copy a whole step.

use billet::language::answer::Setting;
use billet::language::program::Program;
use billet::language::quantity::Lexed;
use billet::part::{Loop, Step};
use billet::{Part, Targets, geometry};
use glam::DVec4;

use super::forms::{BiteKind, CAPSULE, IRREGULAR, RECTANGULAR, ROUND, SEMICIRCULAR, SQUARE};
use super::survey::{Feature, Kind};

/// Features have least sizes in millimetres, so designs are tried at this size.
const SIZE_MM: f64 = 100.0;

/// What shows that a program makes an edit.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Proof {
    /// The words fix the result, so only the very same solid will do.
    Solid,
    /// Material comes or goes in about the same place.
    #[default]
    Likeness,
    /// The same loops are drawn anew.
    Loops,
}

/// Programs that might make an edit, the plainest first.
#[derive(Default)]
pub struct Guesses {
    labels: Vec<String>,
    /// What a `$` in a label stands for.
    subject: Option<Feature>,
    proof: Proof,
}

/// The words of a program for an outline that is called by this adjective, if there are any.
pub fn shape_of(ring: &Loop, adjective: &str) -> Option<String> {
    let is_polygon = !ring.edges().any(|edge| edge.is_arc()) && adjective.contains("gonal") && adjective != IRREGULAR;
    Some(match adjective {
        ROUND => "circle".into(),
        SQUARE => "rect side #0".into(),
        CAPSULE => "slot".into(),
        SEMICIRCULAR => "semicircle".into(),
        _ if adjective.starts_with("(D-shaped") => "dee".into(),
        _ if adjective.contains("rectangular") => "rect".into(),
        _ if adjective.contains("right triangular") => "gusset".into(),
        _ if adjective.contains("triangular") => "triangle".into(),
        _ if adjective.contains("trapezoid") => "trapezoid".into(),
        _ if adjective.contains("cross-shaped") => "cross".into(),
        _ if is_polygon => format!("polygon sides #{}", ring.curve_count()),
        _ => return None,
    })
}

/// Ways to pick a feature out. Those that say what the words say come first, since the model sees little else.
fn selectors(feature: &Feature, words: &str) -> Vec<String> {
    const PLACES: [&str; 9] =
        ["", "middle", "outer", "leftmost", "rightmost", "backmost", "frontmost", "topmost", "bottommost"];
    let says = |any: &str| any.split(' ').any(|word| words.contains(word));
    let nouns: &[&str] = match feature.kind {
        Kind::Hole | Kind::Hollow if feature.adjective == ROUND => &["the_hole"],
        Kind::Hole if feature.adjective == CAPSULE => &["the_slot", "the_window"],
        Kind::Hole | Kind::Hollow => &["the_window"],
        Kind::Pocket => &["the_pocket"],
        Kind::Groove => &["the_groove", "the_notch"],
        Kind::Boss if says("protrusion projection bump boss extension raised peg post pillar") => &["the_boss"],
        Kind::Boss | Kind::Body => &["the_body", "the_boss"],
        Kind::Bite(BiteKind::Tab) => &["the_tab"],
        Kind::Bite(BiteKind::Notch) => &["the_notch"],
        Kind::Bite(BiteKind::Corner) => &["the_corners"],
        Kind::Bite(BiteKind::End) => &["the_end"],
    };
    let looks: &[&str] = match feature.adjective {
        _ if matches!(nouns[0], "the_hole" | "the_slot" | "the_corners" | "the_end") => &[""],
        ROUND | SEMICIRCULAR => &["round_one", ""],
        SQUARE | RECTANGULAR => &["square_one", ""],
        _ => &["odd_one", ""],
    };
    let sizes: &[&str] = match (says("large bigger"), says("small")) {
        (true, false) => &["largest", ""],
        (false, true) => &["smallest", ""],
        _ => &["", "largest", "smallest"],
    };
    let count = feature.members.len();
    let many = format!("many {count}");
    let numbers = if count == 1 { ["single", ""] } else { [many.as_str(), ""] };
    let choices = [&numbers[..], &PLACES, sizes, looks, nouns];
    choices.iter().fold(vec![String::new()], |starts, words| {
        starts.iter().flat_map(|start| words.iter().map(move |word| format!("{start} {word}"))).collect()
    })
}

impl Guesses {
    /// Each of `steps`, with each way to pick `feature` out in place of its `$`.
    pub fn about(feature: &Feature, steps: &[&str], proof: Proof) -> Self {
        Self { labels: steps.iter().map(|&step| step.into()).collect(), subject: Some(feature.clone()), proof }
    }

    pub fn only(label: &str, proof: Proof) -> Self {
        Self { labels: vec![label.into()], subject: None, proof }
    }

    /// Ways to make a new feature of a plain shape.
    pub fn making(feature: &Feature) -> Self {
        let shape = match feature.adjective {
            ROUND | SEMICIRCULAR => "circle",
            SQUARE | RECTANGULAR => "rect",
            CAPSULE => "slot",
            _ => return Self::default(),
        };
        let spots: Vec<_> = feature.members.iter().map(|member| member.spot).collect();
        let pattern = match spots[..] {
            [_, _, _, _] if spots.iter().all(|spot| spot.abs().min_element() > 0.4) => "corners",
            [first, _] if first.length() > 0.5 => "ends",
            [first, second, third, ..] if (second - first).perp_dot(third - first).abs() > 0.02 => "circular",
            _ => "",
        };
        let (head, places): (_, &[&str]) = match feature.kind {
            Kind::Hole | Kind::Hollow if feature.crosswise => ("cut", &["on_side", "on_end"]),
            Kind::Hole | Kind::Hollow => ("cut", &[""]),
            Kind::Pocket => ("cut blind", &["", "on_bottom", "on_front", "on_back", "on_left", "on_right"]),
            Kind::Boss => ("add", &["", "on_bottom", "on_front", "on_back", "on_left", "on_right"]),
            Kind::Bite(BiteKind::Notch) => ("notch", &["on_front", "on_back", "on_left", "on_right", "both"]),
            _ => return Self::default(),
        };
        let count = if feature.members.len() > 1 { format!("count {}", feature.members.len()) } else { String::new() };
        Self {
            labels: places.iter().map(|place| format!("{head} {shape} {count} {pattern} {place}")).collect(),
            ..Self::default()
        }
    }

    /// The first guess that changes `before` much as `after` has it.
    pub fn confirmed(&self, request: &Lexed, before: &Part, after: &Part) -> Option<Program> {
        let [low, high] = geometry::measure(before).ok()?.bounds;
        let scale = SIZE_MM / (high - low).max_element();
        let [before, after] = [before, after].map(|part| {
            let mut part = part.clone();
            part.scale(scale);
            part
        });
        // The volume, and its moment about the middle, tell how much material came or went, and where.
        let weigh = |part: &Part| {
            let found = geometry::inspect(part).ok()?;
            let arm = (found.measures.centre_of_mass - low.midpoint(high) * scale) * 3.0 / SIZE_MM;
            Some((DVec4::from((arm, 1.0)) * found.measures.volume, found.through_holes))
        };
        let ((start, _), (end, holes)) = (weigh(&before)?, weigh(&after)?);
        let setting = Setting { request, start: Some(&before), selection: None, targets: Targets::default() };
        let kept = |part: &Part| -> Vec<bool> {
            let loops = |part: &Part| part.steps.iter().flat_map(Step::loops).cloned().collect::<Vec<_>>();
            let remaining = loops(part);
            loops(&before).iter().map(|ring| remaining.contains(ring)).collect()
        };
        let does_it = |program: &Program| {
            let Some(outcome) = setting.execute(program, 0).ok().filter(|outcome| outcome.report.met()) else {
                return false;
            };
            let Some((made, _)) = weigh(&outcome.part).filter(|made| made.1 == holes) else { return false };
            let (wanted, made) = (end - start, made - start);
            match self.proof {
                Proof::Solid => made.distance(wanted) < 0.05 * wanted.length(),
                Proof::Likeness => {
                    wanted.normalize().dot(made.normalize()) > 0.93
                        && (wanted.length() / made.length()).ln().abs() < 2.0
                }
                Proof::Loops => kept(&outcome.part) == kept(&after),
            }
        };
        let selectors = self.subject.as_ref().map_or(vec![String::new()], |it| selectors(it, &request.text));
        let labels = selectors.iter().flat_map(|selector| self.labels.iter().map(|label| label.replace('$', selector)));
        labels.filter_map(|label| Program::parse(&label, &request.quantities).ok()).find(does_it)
    }
}
