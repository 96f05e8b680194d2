//! What a program says cannot be done, and the targets and checks that it states.

use super::Setting;
use crate::language::program::{Instruction, Program};
use crate::language::quantity::{Form, Lexed, Prefix, Quantity, Unit};
use crate::language::reading::Reading;
use crate::language::vocabulary::Role;
use crate::language::vocabulary::Word::{self, *};
use crate::targets::{TOLERANCE, figure};
use crate::{Error, Part, Report, Result, Targets, geometry};

/// Whether the model found no part, or a contradiction, in the words.
pub fn declines(program: &Program) -> bool {
    program.steps.iter().any(|step| matches!(step.head, Nonsense | Conflict))
}

fn written<'a>(request: &'a Lexed, quantity: &Quantity) -> &'a str {
    &request.text[quantity.range.clone()]
}

/// Fails if nothing should be built.
pub fn refuse(program: &Program, setting: &Setting) -> Result<()> {
    let has = |head| program.with_head(head).next().is_some();
    let refused = |why: &str| Err(Error::Refused(why.into()));
    if has(Conflict) || sets_a_size_twice(program, setting.request) {
        return refused("the request contradicts itself");
    }
    let is_new = setting.start.is_none();
    if has(Unsupported) && is_new && !has(Body) {
        return refused(&unbuilt(program, setting.request).collect::<Vec<_>>().join("; "));
    }
    let is_wanted = has(Unsupported) || has(Target) || !setting.targets.is_empty();
    if has(Nonsense) || if is_new { !has(Body) } else { !is_wanted && !program.steps.iter().any(|step| step.works()) } {
        return refused(if is_new {
            "the words ask for no part that Billet can make"
        } else {
            "the words ask for no change that Billet can make"
        });
    }
    for step in program.steps.iter().filter(|step| step.head != Skip) {
        for (key, quantity) in step
            .arguments
            .iter()
            .filter_map(|(key, value)| Some((*key, value.as_ref()?.resolve(&setting.request.quantities))))
        {
            let text = written(setting.request, &quantity);
            // Nobody pads a decimal with two zeros, so 1,200 is over a thousand.
            if quantity.form == Form::CommaGroup && quantity.number % 100.0 != 0.0 {
                return refused(&format!(
                    "\"{text}\" could be {} or {}: write it without the comma",
                    quantity.number,
                    quantity.number / 1e3
                ));
            }
            let is_size = (Sides..=CounterboreDepth).contains(&key) && step.head != Change || step.head == Target;
            if quantity.prefix == Some(Prefix::Minus) && is_size {
                return refused(&format!("a size cannot be negative, as \"-{text}\" is"));
            }
        }
    }
    Ok(())
}

/// Whether two steps give one size of one thing different values.
fn sets_a_size_twice(program: &Program, request: &Lexed) -> bool {
    let reading = std::cell::LazyCell::new(|| Reading::new(request, program));
    let is_absolute = |step: &&Instruction| step.any_of(&[More, Less, Times, Largest, Smallest, Sized]).is_none();
    let changes: Vec<_> = program.with_head(Change).filter(is_absolute).collect();
    let flags = |step: &Instruction| -> Vec<Word> {
        step.arguments.iter().filter(|(_, value)| value.is_none()).map(|(word, _)| *word).collect()
    };
    let clash = |first: &Instruction, second: &Instruction| {
        let differs = |key: Word| {
            let sizes = reading.length(first, key).zip(reading.length(second, key));
            key.role() == Role::Length && sizes.is_some_and(|(a, b)| (a - b).abs() > 1e-9)
        };
        flags(first) == flags(second) && first.arguments.iter().any(|(key, _)| differs(*key))
    };
    changes.iter().enumerate().any(|(index, first)| changes[..index].iter().any(|second| clash(first, second)))
}

pub fn unused(request: &Lexed, quantity: &Quantity) -> String {
    format!("nothing was made from \"{}\"", written(request, quantity))
}

/// A sentence for each thing in the request that the program leaves out.
pub fn unbuilt<'a>(program: &'a Program, request: &'a Lexed) -> impl Iterator<Item = String> + 'a {
    let kinds = program.with_head(Unsupported).flat_map(|step| {
        let named = step.arguments.iter().map(|(kind, _)| *kind);
        named.chain(step.arguments.is_empty().then_some(Freeform))
    });
    kinds.map(why_not).chain(program.unused(&request.quantities).map(|quantity| unused(request, quantity)))
}

fn why_not(kind: Word) -> String {
    let what = match kind {
        Standard => {
            return "a size that is given only by a name or a gauge cannot be looked up: give it as a number".into();
        }
        Relation => return "a size or place that depends on another cannot be worked out: give it as a number".into(),
        Pattern => return "patterns can be rows, grids, corners and circles, each with a count".into(),
        Thread => "threads",
        Countersink => "countersinks",
        Gear => "teeth and splines",
        Dome => "spheres, domes and tori",
        Taper => "cones, tapers and draft",
        EdgeBreak => "fillets and chamfers on edges other than the outline's corners",
        Lettering => "text and logos",
        Knurl => "knurls and textures",
        Helix => "springs and helices",
        Bend => "bent and swept shapes",
        Assembly => "assemblies and moving parts",
        _ => "free-form shapes",
    };
    format!("{what} cannot be made: Billet builds from straight extrusions")
}

/// The targets given beside the words, with those among `quantities`.
pub fn targets(given: Targets, quantities: impl Iterator<Item = Quantity>, report: &mut Report) -> Result<Targets> {
    let (mut targets, mut mass, mut density) = (given, None, None);
    let mut set = |slot: &mut Option<f64>, value: f64, name: &str, unit: &str| match slot.replace(value) {
        Some(other) if (other / value - 1.0).abs() > TOLERANCE => {
            Err(Error::Refused(format!("the {name} cannot be both {} and {} {unit}", figure(other), figure(value))))
        }
        _ => {
            report.understood.push(format!("{name} {} {unit}", figure(value)));
            Ok(())
        }
    };
    for quantity in quantities {
        match quantity.unit {
            Some(Unit::Area(size)) => set(&mut targets.area_mm2, quantity.number * size, "area", "mm²")?,
            Some(Unit::Volume(size)) => set(&mut targets.volume_mm3, quantity.number * size, "volume", "mm³")?,
            Some(Unit::Mass(size)) => set(&mut mass, quantity.number * size, "mass", "g")?,
            Some(Unit::Density(size)) => set(&mut density, quantity.number * size * 1e3, "density", "g/cm³")?,
            _ => {}
        }
    }
    match (mass, density) {
        (Some(mass), Some(density)) => set(&mut targets.volume_mm3, 1e3 * mass / density, "volume", "mm³")?,
        (Some(mass), None) if targets.volume_mm3.is_none() => {
            report
                .unmet
                .push(format!("a mass of {} g needs a density in the request, such as 2.7 g/cm3", figure(mass)));
        }
        _ => {}
    }
    targets.check().map_err(|error| Error::Refused(error.to_string()))?;
    Ok(targets)
}

/// Fails if the part lacks an overall size that the request states beside those that fix it.
pub fn check_sizes(program: &Program, request: &Lexed, part: &Part) -> Result<()> {
    let reading = Reading::new(request, program);
    for size in program.with_head(Check).flat_map(|step| reading.lengths(step, Size)) {
        let [low, high] = geometry::measure(part)?.bounds;
        let overall = (high - low).to_array();
        // People round such sizes, as a hexagon's across its corners.
        if !overall.iter().any(|made| (made - size).abs() < 0.05 + 0.002 * size) {
            let made = overall.map(figure).join(" × ");
            return Err(Error::Refused(format!(
                "the other sizes make the part {made} mm, which leaves no overall size of {} mm",
                figure(size)
            )));
        }
    }
    Ok(())
}
