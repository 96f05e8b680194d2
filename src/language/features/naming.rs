//! Words for what was built: step labels, dimension names and the report's sentences.

use super::{Built, Made, Record, Size};
use crate::language::program::{Instruction, Program};
use crate::language::reading::Reading;
use crate::language::vocabulary::Word::{self, *};
use crate::part::{Dimension, Step};
use crate::targets::figure;

/// What to call a step in an error.
pub fn subject(step: &Instruction) -> &'static str {
    match (step.head, step.shape()) {
        (Cut, Some(Circle) | None) => "hole",
        (Cut, Some(Slot)) => "slot",
        (Add, _) => "boss",
        (Round, _) => "rounding",
        (head, _) => head.name(),
    }
}

fn noun(made: &Made) -> String {
    if made.count == 1 { made.noun.to_string() } else { crate::language::vocabulary::plural(made.noun) }
}

fn capitalised(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}

pub fn label_steps(steps: &mut [Step], made: &Made) {
    for step in steps.iter_mut().filter(|step| step.label.is_empty()) {
        step.label = capitalised(&noun(made));
    }
}

/// What users call a size: "extrude" is a plate's thickness, a box's height and a rod's length.
fn size_name(record: &Record, size: &Size, program: &Program) -> String {
    let (position, key, nth) = size.id;
    let others = record.sizes.iter().filter(|other| other.id.1 != Extrude).map(|other| other.value);
    let widest = others.fold(0.0, f64::max);
    let is_hollow = program.with_head(Hollow).any(|step| !step.has(Through));
    let has_length = record.sizes.iter().any(|other| other.id.1 == Length);
    let name = match key {
        Extrude if program.steps[position].head != Body || is_hollow => "height",
        Extrude if matches!(program.steps[position].shape(), Some(Ell)) && size.value <= 2.0 * widest => "width",
        Extrude if size.value < 0.5 * widest => "thickness",
        Extrude if size.value > widest && !has_length => "length",
        Extrude => "height",
        Overall => "overall_height",
        Flats => "across_flats",
        Pcd => "circle_diameter",
        PcdRadius => "circle_radius",
        Counterbore => "counterbore_diameter",
        Screw => "diameter",
        key => key.name(),
    };
    if nth == 0 { name.to_owned() } else { format!("{name}_{}", nth + 1) }
}

/// A name for each size that none of `taken` has: the body's plain, and a feature's after it, as `hole_diameter`.
pub fn dimension_names<'a>(built: &'a Built, program: &Program, taken: &[Dimension]) -> Vec<(&'a Size, String)> {
    let mut named: Vec<(&Size, String)> = Vec::new();
    for record in &built.records {
        let name = |size: &Size, attempt: usize| {
            let (head, own) = (program.steps[size.id.0].head, size_name(record, size, program));
            let feature = match head {
                Body => "",
                Hollow if matches!(size.id.1, Wall | Floor) => "",
                Hollow => "inside",
                Round => "corner",
                _ => record.made.noun,
            };
            let number = if attempt == 1 { String::new() } else { attempt.to_string() };
            let words = if feature.is_empty() { [own, number] } else { [format!("{feature}{number}"), own] };
            words.join("_").trim_end_matches('_').replace([' ', '-'], "_")
        };
        let is_free = |name: String| {
            !taken.iter().any(|dimension| dimension.name == name) && !named.iter().any(|(_, other)| *other == name)
        };
        let attempt = (1..).find(|attempt| record.sizes.iter().all(|size| is_free(name(size, *attempt)))).unwrap_or(1);
        for size in &record.sizes {
            let name = name(size, attempt);
            let is_repeat = named.iter().any(|(_, other)| *other == name);
            named.push((size, if is_repeat { format!("{name}_{}", size.id.1.name()) } else { name }));
        }
    }
    named
}

/// Whether a dimension that [`dimension_names`] named is a distance from the body's outline.
pub fn runs_from_an_edge(dimension: &Dimension) -> bool {
    let keys = [Inset, FromEnd, FromFarEnd, FromSide, FromTip, FromHeel, FromLeft, FromRight, FromFront, FromBack];
    keys.iter().any(|key| dimension.name.contains(key.name()))
}

pub fn report(built: &Built, program: &Program, reading: &mut Reading) {
    for record in &built.records {
        let made = &record.made;
        let list = |stated: bool| {
            let mut sizes: Vec<_> = record.sizes.iter().filter(|size| size.stated == stated).collect();
            sizes.sort_by_key(|size| size.id);
            let words = |size: &Size| {
                format!("{} {} mm", size_name(record, size, program).replace('_', " "), figure(size.value))
            };
            sizes.into_iter().map(words).collect::<Vec<_>>().join(", ")
        };
        let what = if made.count == 1 { noun(made) } else { format!("{} {}", made.count, noun(made)) };
        let heading =
            std::iter::once(what.as_str()).chain(made.remarks.iter().copied().filter(|remark| !remark.is_empty()));
        let heading = heading.collect::<Vec<_>>().join(", ");
        reading.understand(if list(true).is_empty() { heading } else { format!("{heading}: {}", list(true)) });
        if !list(false).is_empty() {
            reading.assume(format!("{what}: {}", list(false)));
        }
        for (key, value) in &record.unread {
            reading.miss(format!(
                "{what}: {} was read as \"{}\", which could not be used there",
                figure(*value),
                Word::prose(*key)
            ));
        }
    }
}
