//! Expands the steps that build (bodies, bosses, cuts and their patterns) into exact geometry.
//!
//! Features find their faces on the part itself, so the same code serves new parts and edits of imported ones.

mod body;
mod checks;
pub mod corners;
mod edge_cuts;
mod naming;
mod placement;
mod prisms;
pub mod probe;
pub(super) mod profile;
pub(super) mod site;
mod sizes;
mod stock;

use glam::DVec3;

pub use naming::runs_from_an_edge;
pub use sizes::{Choices, Size};

use super::program::{Instruction, Program};
use super::reading::Reading;
use super::vocabulary::Word;
use crate::part::Dimension;
use crate::{Error, Part, Result, geometry};
pub(super) use sizes::Sizes;

/// How far, as a share of itself, a size is moved to learn what depends on it.
const NUDGE: f64 = 1e-4;

pub fn builds(step: &Instruction) -> bool {
    (Word::Body..=Word::Slit).contains(&step.head)
}

/// Some of a program's building steps, and the part that they start from.
#[derive(Clone)]
pub struct Job<'a> {
    start: &'a Part,
    program: &'a Program,
    /// Positions in the program, in the order of work.
    order: Vec<usize>,
}

/// A part under construction.
struct Bench<'a> {
    part: Part,
    program: &'a Program,
    reading: &'a Reading<'a>,
    /// Whether the program made the body too.
    is_new: bool,
    /// The number of steps before this job's first cut. Depths count from the surfaces as they were then.
    uncut: Option<usize>,
    /// The centres and the faces of the last cut, for a pattern around it.
    last_cut: Vec<DVec3>,
    last_faces: Vec<site::Site>,
    /// Faults are looked for once; rebuilds with other sizes skip that.
    verify: bool,
}

/// What one step made.
struct Made {
    /// In the singular, as "bolt hole".
    noun: &'static str,
    count: usize,
    remarks: Vec<&'static str>,
    /// The through holes that it must add, if it runs into nothing.
    openings: usize,
}

impl Made {
    fn one(noun: &'static str) -> Self {
        Self { noun, count: 1, remarks: Vec::new(), openings: 0 }
    }
}

/// A built part, with what each step made and read.
pub struct Built {
    pub part: Part,
    records: Vec<Record>,
}

struct Record {
    made: Made,
    sizes: Vec<Size>,
    unread: Vec<(Word, f64)>,
}

impl Built {
    pub fn sizes(&self) -> impl Iterator<Item = &Size> {
        self.records.iter().flat_map(|record| &record.sizes)
    }

    /// Choices that give this very part again.
    fn frozen(&self) -> Choices {
        Choices { values: self.sizes().map(|size| (size.id, size.value)).collect(), ..Choices::default() }
    }
}

impl<'a> Job<'a> {
    /// The steps at `positions`. Whatever order the words came in, a new body is shaped before it is cut, and
    /// bored before it is keyed.
    pub fn new(start: &'a Part, program: &'a Program, positions: &[usize]) -> Self {
        let mut order = positions.to_vec();
        if start.steps.is_empty() {
            order.sort_by_key(|position| match program.steps[*position].head {
                Word::Keyway | Word::Flat | Word::Slit => Word::Slit,
                head => head.min(Word::Cut),
            });
        }
        Self { start, program, order }
    }

    /// With `verify`, refuses sizes that do not fit together; solvers leave that until the end.
    pub fn build(&self, reading: &Reading, choices: &Choices, verify: bool) -> Result<Built> {
        self.run(self.start, reading, choices, verify)
    }

    fn run(&self, start: &Part, reading: &Reading, choices: &Choices, verify: bool) -> Result<Built> {
        let part = Part { dimensions: Vec::new(), ..start.clone() };
        let is_new = part.steps.is_empty();
        let mut bench = Bench {
            part,
            program: self.program,
            reading,
            is_new,
            uncut: None,
            last_cut: Vec::new(),
            last_faces: Vec::new(),
            verify,
        };
        let mut before = if verify && !is_new { Some(geometry::inspect(start)?) } else { None };
        let mut records = Vec::new();
        for &position in &self.order {
            let step = &self.program.steps[position];
            let mut sizes = Sizes::new(step, position, reading, choices);
            let first_new = bench.part.steps.len();
            let made = bench.make(&mut sizes).and_then(|made| {
                if verify {
                    let after = checks::after_step(&bench.part, before.as_ref(), first_new, &made)?;
                    // In an edit, a new hole may be meant to drill an old one out.
                    if is_new {
                        checks::spares_cuts(&bench.part, first_new, after.measures.volume)?;
                    }
                    before = Some(after);
                }
                Ok(made)
            });
            let made = made.map_err(|error| match error {
                Error::Refused(why) | Error::InvalidPart(why) => {
                    Error::Refused(format!("the {} cannot be made: {why}", naming::subject(step)))
                }
                other => other,
            })?;
            naming::label_steps(&mut bench.part.steps[first_new..], &made);
            records.push(Record { made, unread: sizes.unread(), sizes: sizes.used });
        }
        Ok(Built { part: bench.part, records })
    }

    /// Reports what was built, and ties the geometry to named dimensions: the start's, and one for each new size.
    pub fn finish(&self, built: Built, reading: &mut Reading) -> Part {
        let frozen = built.frozen();
        let ties = |value: f64, nudged: &dyn Fn(f64) -> Option<Part>| {
            let nudge = NUDGE * value.abs().max(0.1);
            built.part.ties_towards([&nudged(value + nudge)?, &nudged(value + 2.0 * nudge)?], nudge)
        };
        let mut dimensions: Vec<_> = (self.start.dimensions.iter())
            .filter_map(|dimension| {
                let ties = ties(dimension.value, &|value| {
                    let mut start = self.start.clone();
                    start.drive(&dimension.name, value).ok()?;
                    Some(self.run(&start, reading, &frozen, false).ok()?.part)
                })?;
                Some(Dimension { ties, ..dimension.clone() })
            })
            .collect();
        for (size, name) in naming::dimension_names(&built, self.program, &self.start.dimensions) {
            let ties = ties(size.value, &|value| {
                let mut choices = frozen.clone();
                choices.values.insert(size.id, value);
                Some(self.build(reading, &choices, false).ok()?.part)
            });
            dimensions.extend(ties.map(|ties| Dimension { name, value: size.value, ties }));
        }
        naming::report(&built, self.program, reading);
        let name = if self.start.steps.is_empty() { built.part.steps[0].label.clone() } else { built.part.name };
        Part { name, steps: built.part.steps, dimensions }
    }
}

impl Bench<'_> {
    fn make(&mut self, sizes: &mut Sizes) -> Result<Made> {
        if sizes.step.head >= Word::Cut {
            self.uncut.get_or_insert(self.part.steps.len());
        }
        match sizes.step.head {
            Word::Body => self.body(sizes),
            Word::Hollow => self.hollow(sizes),
            Word::Round | Word::Chamfer => self.finish_corners(sizes),
            Word::Add => self.add(sizes),
            Word::Cut => self.cut(sizes),
            Word::Notch => self.notch(sizes),
            Word::Groove => self.groove(sizes),
            Word::Keyway => self.keyway(sizes),
            Word::Flat => self.flat(sizes),
            _ => self.slit(sizes),
        }
    }
}
