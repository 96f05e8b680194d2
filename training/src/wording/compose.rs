//! Joins clauses into whole requests, so that structure and wording vary independently.

use anyhow::Result;
use billet::language::vocabulary::{Role, Word};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::book::FAMILIES;
use super::expand::{Draft, Expander};

/// How often each of [`FAMILIES`] is drawn.
const FAMILY_WEIGHTS: [u32; FAMILIES.len()] = [30, 17, 9, 7, 5, 5, 8, 4, 2, 7, 6];

pub fn text(expander: &mut Expander<impl Rng>) -> Result<Draft> {
    let roll: f64 = expander.rng.random();
    if roll < 0.02 {
        return nonsense(expander);
    }
    let mut clauses = Vec::new();
    if roll < 0.68 {
        clauses.push(expander.section("text")?);
        if let Some(family) = family_of(&clauses[0].label).filter(|_| expander.rng.random_bool(0.22)) {
            let family = if expander.rng.random_bool(0.2) { "any" } else { family };
            clauses.push(expander.section(&format!("feature {family}"))?);
        }
        return surround(expander, clauses, "", 0.4);
    }
    let indices: Vec<_> = (0..FAMILIES.len()).collect();
    let family = FAMILIES[*indices.choose_weighted(expander.rng, |index| FAMILY_WEIGHTS[*index])?];
    let count = *[0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4].choose(expander.rng).unwrap_or(&1);
    for _ in 0..count {
        let family = if expander.rng.random_bool(0.13) { "any" } else { family };
        clauses.push(expander.section(&format!("feature {family}"))?);
    }
    let place = if expander.rng.random_bool(0.94) { 0 } else { expander.rng.random_range(0..=clauses.len()) };
    clauses.insert(place, expander.section(&format!("body {family}"))?);
    surround(expander, clauses, "", 1.0)
}

/// The family whose features suit the body of a label.
fn family_of(label: &str) -> Option<&'static str> {
    let body = label.split(';').find(|step| step.trim_start().starts_with("body"))?;
    let shape = body.split_whitespace().filter_map(Word::from_name).find(|word| word.role() == Role::Shape)?;
    Some(match (shape, label.contains("hollow")) {
        (Word::Rect | Word::Cube, true) => {
            if label.contains("through") {
                "tube"
            } else {
                "box"
            }
        }
        (Word::Circle, true) => "cup",
        (Word::Circle, false) => "disc",
        (Word::Slot | Word::Dee, _) => "link",
        (Word::Polygon, _) => "polygon",
        (Word::Triangle | Word::Gusset | Word::Trapezoid, _) => "triangle",
        (Word::Ell, _) => "angle",
        (Word::Tee | Word::Channel | Word::Beam, _) => "profile",
        _ => "plate",
    })
}

pub fn edit(expander: &mut Expander<impl Rng>) -> Result<Draft> {
    if expander.rng.random_bool(0.02) {
        return nonsense(expander);
    }
    let count = *[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3].choose(expander.rng).unwrap_or(&1);
    // The clauses that give a new part its features ask for them on an old one too.
    let sections = [("edit", 92), ("feature plate", 4), ("feature disc", 2), ("feature box", 1), ("feature shaft", 1)];
    let mut clauses = Vec::new();
    for _ in 0..count {
        let (section, _) = sections.choose_weighted(expander.rng, |(_, weight)| *weight)?;
        let mut clause = expander.section(section)?;
        // Without a verb, "6 holes" might as well change those that are there.
        if *section != "edit" {
            let verbs = ["add ", "add: ", "also needs ", "new: ", "put in ", "give it ", "i want to add ", "now add "];
            clause.text.insert_str(0, verbs.choose(expander.rng).unwrap_or(&""));
        }
        clauses.push(clause);
    }
    surround(expander, clauses, "edit ", 1.0)
}

fn nonsense(expander: &mut Expander<impl Rng>) -> Result<Draft> {
    let count = expander.rng.random_range(1..=2);
    let clauses = (0..count).map(|_| expander.section("nonsense")).collect::<Result<Vec<_>>>()?;
    Ok(Draft { label: "nonsense".into(), ..join(clauses, expander.rng) })
}

/// Adds words that build nothing, `rate` times as often as usual, and joins the clauses.
fn surround(expander: &mut Expander<impl Rng>, mut clauses: Vec<Draft>, kind: &str, rate: f64) -> Result<Draft> {
    for chance in [0.25, 0.06] {
        if expander.rng.random_bool(chance * rate) {
            let place = expander.rng.random_range(0..=clauses.len());
            clauses.insert(place, expander.section(&format!("{kind}aside"))?);
        }
    }
    if expander.rng.random_bool(0.1 * rate) {
        clauses.push(expander.section(&format!("{kind}closer"))?);
    }
    let mut draft = join(clauses, expander.rng);
    if expander.rng.random_bool(0.15 * rate) {
        let opener = expander.section(&format!("{kind}opener"))?;
        draft = Draft {
            text: format!("{} {}", opener.text, draft.text),
            label: format!("{}; {}", opener.label, draft.label),
        };
    }
    Ok(draft)
}

fn join(clauses: Vec<Draft>, rng: &mut impl Rng) -> Draft {
    let styles: [(&[&str], u32); 9] = [
        (&[", "], 20),
        (&[". "], 20),
        (
            &[", ", ". ", "; ", ", and ", " and ", " with ", ", with ", ", plus ", ", then ", ". also ", " - ", " w/ "],
            35,
        ),
        (&["; "], 5),
        (&["\n"], 5),
        (&["\n- "], 6),
        (&["\n* "], 3),
        (&[" "], 3),
        (&[" / ", " + ", " | ", ": ", " & "], 3),
    ];
    let mut separators =
        styles.choose_weighted(rng, |(_, weight)| *weight).map_or(vec![" "], |(style, _)| style.to_vec());
    let bullet = separators[0].strip_prefix('\n').filter(|_| rng.random_bool(0.5));
    let mut draft = Draft { text: bullet.unwrap_or_default().to_owned(), label: String::new() };
    for (index, clause) in clauses.iter().enumerate() {
        if index > 0 {
            separators.shuffle(rng);
            draft.text.truncate(draft.text.trim_end_matches([' ', '.', ',']).len());
            draft.text += separators[0];
        }
        draft.text += clause.text.trim();
        draft.label += &format!("; {}", clause.label);
    }
    if draft.text.ends_with(char::is_alphanumeric) && rng.random_bool(0.3) {
        draft.text.push('.');
    }
    draft
}
