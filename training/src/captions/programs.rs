//! Finds the feature program that makes a described edit, where there is one. It leaves the rest of the part exactly
//! as it was and takes a few tokens, where a drawing must copy a whole step.

use billet::language::answer::Setting;
use billet::language::program::Program;
use billet::language::quantity::Lexed;
use billet::{Part, Targets, geometry};
use glam::DVec4;

use super::forms::{BiteKind, CAPSULE, RECTANGULAR, ROUND, SEMICIRCULAR, SQUARE};
use super::survey::{Feature, Kind};

/// Features have least sizes in millimetres, so designs are tried at this size.
const SIZE_MM: f64 = 100.0;

/// Programs that might make an edit, the plainest first.
#[derive(Default)]
pub struct Guesses {
    labels: Vec<String>,
    /// The words fix the result, so only the very same solid will do.
    is_exact: bool,
}

impl Guesses {
    /// Each of `steps`, with each way to pick `feature` out in place of its `$`.
    pub fn about(feature: &Feature, steps: &[&str], is_exact: bool) -> Self {
        const WHICH: [&str; 10] =
            ["", "largest", "smallest", "middle", "outer", "leftmost", "rightmost", "backmost", "frontmost", "topmost"];
        let noun = match feature.kind {
            Kind::Hole | Kind::Hollow if feature.adjective == ROUND => "the_hole",
            Kind::Hole if feature.adjective == CAPSULE => "the_slot",
            Kind::Hole | Kind::Hollow => "the_window",
            Kind::Pocket => "the_pocket",
            Kind::Groove => "the_groove",
            Kind::Boss | Kind::Body | Kind::Bite(BiteKind::Tab) => "the_boss",
            Kind::Bite(BiteKind::Notch) => "the_notch",
            Kind::Bite(BiteKind::Corner | BiteKind::End) => "the_corners",
        };
        let number =
            if feature.members.len() == 1 { "single".into() } else { format!("many {}", feature.members.len()) };
        let selectors = WHICH.iter().flat_map(|which| [format!("{noun} {which} {number}"), format!("{noun} {which}")]);
        let labels = selectors.flat_map(|selector| steps.iter().map(move |step| step.replace('$', &selector)));
        Self { labels: labels.collect(), is_exact }
    }

    pub fn only(label: &str) -> Self {
        Self { labels: vec![label.into()], is_exact: false }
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
            is_exact: false,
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
        let does_it = |program: &Program| {
            let outcome = setting.execute(program, 0).ok().filter(|outcome| outcome.report.met());
            let Some((made, made_holes)) = outcome.and_then(|outcome| weigh(&outcome.part)) else { return false };
            let (wanted, made) = (end - start, made - start);
            let is_alike =
                wanted.normalize().dot(made.normalize()) > 0.93 && (wanted.length() / made.length()).ln().abs() < 2.0;
            made_holes == holes && if self.is_exact { made.distance(wanted) < 0.05 * wanted.length() } else { is_alike }
        };
        self.labels.iter().filter_map(|label| Program::parse(label, &request.quantities).ok()).find(does_it)
    }
}
