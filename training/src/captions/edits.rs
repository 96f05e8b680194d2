//! Edit pairs, made by adding, removing and changing a design's features, with instructions in CAD-Editor's manner.

use billet::Part;
use billet::language::edit::bites::Bitten;
use billet::language::primitives::{Change, Frame, Pair};
use billet::part::{Face, Loop, Operation, Step};
use glam::DVec2;

use super::additions::{addition, fits, holes, main_face};
use super::describe::body;
use super::design::{Design, sound};
use super::forms::{BiteKind, CAPSULE, RECTANGULAR, ROUND, SEMICIRCULAR, SQUARE, anticlockwise};
use super::outlines::{bite, box_of, placed, small_outline};
use super::phrases::{bearing, counted, inflect, noun, number, place, solid};
use super::programs::{Guesses, Proof, shape_of};
use super::survey::{Feature, Kind, Survey};
use crate::backbone::Split;
use crate::dice::Dice;

/// Sentences for one kind of edit: those that are trained on, and a family that never is. `$1` and `$2` are things and
/// `$@` is a place.
type Frames = [&'static str; 2];

const ADD: Frames = [
    "(Add|Add|Add|Attach|Place|Put|Create|Insert|Include|Introduce|Append) $1 $@|(Add|Attach) $1 $@ (to|on) $2|(Give it|It needs|It should have|I want|I need) $1 $@|Extend $2 with $1 $@|\
        (Stick|Mount|Join|Fix|Weld|Build|Draw|Model) $1 $@|(I'd like|I would like|We need|It is supposed to have|It must have|The part needs) $1 $@|(Equip|Supplement|Complete) $2 with $1 $@|There (should|must|needs to) be $1 $@|$1 (should|must) be added $@|$2 (needs|lacks|is lacking|gets) $1 $@",
    "Fit the part with $1 $@|There ought to be $1 $@|$1 is missing $@",
];
const CUT: Frames = [
    "(Add|Add|Cut|Cut out|Create|Make|Carve|Insert|Introduce|Put|Machine|Drill) $1 $@|(Add|Cut|Create|Make) $1 $@ (in|into) $2|(Give it|It needs|It should have|I want|I need) $1 $@|\
        (Bore|Punch|Mill|Sink|Place|Include|Subtract) $1 $@|(I'd like|I would like|We need|It must have|The part needs) $1 $@|(Equip|Pierce) $2 with $1 $@|There (should|must|needs to) be $1 $@|$1 (should|must) be (added|cut) $@|$2 (needs|lacks|is lacking|gets) $1 $@",
    "Open up $1 $@|There ought to be $1 $@|Provide $2 with $1 $@",
];
const REMOVE: Frames = [
    "(Remove|Remove|Remove|Delete|Eliminate|Get rid of|Take off|Take away|Drop|Erase|Omit|Lose) $1|(Remove|Delete) $1 from $2|(I don't want|I do not need|Without|No more) $1|$1 (should go|can go|must be removed)|\
        (Take out|Strip off|Throw away|Throw out|Scrap|Ditch|Dispose of|Dispense with|Exclude|Suppress|Forget|Skip|Clear away|Abolish) $1|(Take|Get|Pull) $1 (off|out|away)|(Make it|Redo it|The same but) without $1|$1 (is not needed|has to go|is unwanted)",
    "Do away with $1|Discard $1|Leave $1 out",
];
const FILL: Frames = [
    "(Fill|Fill in|Close|Plug|Seal|Close up) $1|\
        (Fill up|Cover|Cover over|Stop up|Seal off|Cap|Mend|Shut) $1|Make it solid in place of $1",
    "Block up $1|Patch over $1",
];
const KEEP: Frames = [
    "(Keep|Leave|Retain) only $1|Remove $2, (leaving|keeping) (only|just|) $1|(Remove|Delete) $2|\
        (Get rid of|Take away|Drop|Lose|Cut off|Erase|Scrap|Ditch|Throw out|Eliminate|Omit) $2 (and keep|but keep|but not|and leave|, until all that is left is|, to end up with) $1|\
        (Take off|Dispose of|Dispense with|Strip off|Clear away|Abolish) $2, (and|as) $1 (stays|is enough|can stay)|Only $1 should (stay|be left)|(Delete|Remove) everything (but|except) $1",
    "Discard $2, so that $1 remains",
];
const REPLACE: Frames = [
    "(Replace|Replace|Swap|Substitute) $1 with $2|(Change|Turn|Convert|Transform|Reshape) $1 (into|to) $2|(Use|I want) $2 (instead of|in place of) $1|\
        (Switch|Trade|Swap out|Swap) $1 (for|to) $2|$1 (should|must|needs to) (be|turn into) $2|(Remake|Redraw|Redo) $1 as $2|Make $1 into $2",
    "Exchange $1 for $2|$1 is to become $2",
];
const GROW: Frames = [
    "(Enlarge|Widen|Expand|Scale up|Broaden) $1|Increase the (size|width) of $1|Make $1 (larger|wider|broader)|\
        (Fatten|Thicken|Open out|Blow up|Size up|Bulk up) $1|$1 (should|must|needs to) be (larger|wider|bigger)|(I want|I need|Have|Get) $1 (larger|bigger|wider)|$1 is too (small|narrow)",
    "Let $1 be larger|Grow $1",
];
const SHRINK: Frames = [
    "(Shrink|Narrow|Scale down) $1|(Reduce|Decrease) the (size|width) of $1|Make $1 (smaller|narrower|slimmer)|\
        (Contract|Thin|Thin out|Downsize|Size down) $1|$1 (should|must|needs to) be (smaller|narrower|slimmer)|(I want|I need|Have|Get) $1 (smaller|narrower|slimmer)|$1 is too (big|large|wide)",
    "Let $1 be smaller|Slim down $1",
];
const RAISE: Frames = [
    "(Extend|Lengthen|Elongate|Heighten) $1|Increase the (height|height|length) of $1|Make $1 (taller|longer|higher)|\
        (Raise|Prolong|Build up) $1|(Pull|Draw) $1 out|$1 (should|must|needs to) be (taller|longer|higher)|(I want|I need|Have|Get) $1 (taller|longer)|$1 is too (short|low)",
    "Let $1 be taller|Stretch $1 out",
];
const LOWER: Frames = [
    "(Shorten|Flatten|Trim) $1|(Reduce|Decrease) the (height|height|length) of $1|Make $1 (shorter|lower|flatter)|\
        (Lower|Squash|Trim down|Cut back) $1|(Push|Take) $1 down|$1 (should|must|needs to) be (shorter|lower|flatter)|(I want|I need|Have|Get) $1 (shorter|lower)|$1 is too (tall|long|high)",
    "Let $1 be shorter|Cut $1 down",
];
const MOVE: Frames = [
    "(Move|Shift|Relocate|Reposition|Slide|Push|Drag|Take) $1 (across|||) (to|towards) the $@|$1 (should|must) be (at|nearer) the $@",
    "Bring $1 over to the $@",
];

pub struct Edit {
    pub instruction: String,
    /// No feature program could make it.
    pub needs_drawing: bool,
    pub(super) guesses: Guesses,
    /// The part's steps, with `None` for those that went, and then any new ones.
    steps: Vec<Option<Step>>,
}

impl Edit {
    pub fn part(&self) -> Part {
        Part::new(self.steps.iter().flatten().cloned().collect())
    }

    /// The edit in the frame of the part before it, unless the grid spoils it or hides it.
    pub fn changes(&self, before: &Part) -> Option<Vec<Change<Pair>>> {
        let frame = Frame::around(before);
        let (old, new) = (frame.draw(before), frame.draw(&self.part()));
        let adds_a_step = self.steps.len() > before.steps.len();
        sound(&frame, &new, adds_a_step).then_some(())?;
        let (mut new, mut changes) = (new.into_iter(), Vec::new());
        for (index, step) in self.steps.iter().enumerate() {
            changes.extend(match step.as_ref().and_then(|_| new.next()) {
                None => Some(Change::Drop(index)),
                Some(pair) if index >= old.len() => Some(Change::Shape(pair)),
                Some(pair) => (step.as_ref() != before.steps.get(index) && pair != old[index])
                    .then_some(Change::Redraw(index, pair)),
            });
        }
        (!changes.is_empty()).then_some(changes)
    }
}

struct Editor<'a> {
    dice: &'a mut Dice,
    design: &'a Design,
    survey: &'a Survey,
    split: Split,
    needs_drawing: bool,
    guesses: Guesses,
    steps: Vec<Option<Step>>,
}

/// A random edit. It may still be invalid: see [`Edit::changes`].
pub fn edit(dice: &mut Dice, design: &Design, split: Split) -> Option<Edit> {
    let survey = Survey::of(design);
    let mut editor = Editor {
        dice,
        design,
        survey: &survey,
        split,
        needs_drawing: false,
        guesses: Guesses::default(),
        steps: design.part.steps.iter().cloned().map(Some).collect(),
    };
    let makers = [
        (22.0, Editor::add_step as fn(&mut _) -> Option<String>),
        (7.0, Editor::add_bite),
        (42.0, Editor::remove),
        // Few parts have the one boss that this needs, too few to learn it from.
        (if split == Split::Training { 30.0 } else { 5.0 }, Editor::remove_body),
        (13.0, Editor::replace),
        (4.0, Editor::replace_body),
        (12.0, Editor::resize),
        (16.0, Editor::change_height),
        (8.0, Editor::shift),
    ];
    let sentence = editor.dice.weighted(&makers)(&mut editor)?;
    let mut instruction = editor.dice.write(&format!(
        "(||||||||||||Now,|OK,|Next,) {sentence}(.|.|.|.|.||||, please|, and leave the rest as it is.)"
    ));
    editor.steps.iter().flatten().next().filter(|first| first.operation == Operation::Add)?;
    if let Some(first) = instruction.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    Some(Edit { instruction, needs_drawing: editor.needs_drawing, guesses: editor.guesses, steps: editor.steps })
}

fn ring_mut(step: &mut Step, face: usize, ring: usize) -> Option<&mut Loop> {
    step.faces.get_mut(face)?.loops_mut().nth(ring)
}

impl<'a> Editor<'a> {
    fn sentence(&self, frames: Frames, first: &str, second: &str, place: &str) -> String {
        format!("({})", frames[usize::from(self.split == Split::HeldOut)])
            .replace("$1", first)
            .replace("$2", second)
            .replace("$@", place)
    }

    /// "the plate".
    fn the_body(&mut self) -> String {
        let alone = self.survey.features.iter().all(|feature| !matches!(feature.kind, Kind::Boss | Kind::Body));
        let name = inflect(&body(self.dice, self.survey).0, 1);
        if alone {
            format!("the ({name}|{name}|part|shape)")
        } else {
            format!("the (main {name}|base {name}|base|main body)")
        }
    }

    /// Words that pick a feature out from the rest, if there are any.
    fn the(&mut self, feature: &Feature) -> Option<String> {
        let count = feature.members.len();
        let is_rival = |other: &&Feature| {
            !std::ptr::eq(*other, feature) && (other.kind, other.adjective) == (feature.kind, feature.adjective)
        };
        let mut rivals: Vec<f64> = self.survey.features.iter().filter(is_rival).map(Feature::area).collect();
        let solid = matches!(feature.kind, Kind::Boss | Kind::Body);
        rivals.extend(
            (solid && self.survey.name == Some(feature.adjective)).then_some(self.survey.size.x * self.survey.size.y),
        );
        let (name, place) = (inflect(&noun(self.dice, feature), count), place(self.dice, feature));
        let name = match feature.adjective {
            _ if !solid || feature.hollow || self.dice.chance(0.6) => name,
            ROUND => inflect("cylinder~", count),
            SQUARE | RECTANGULAR => inflect("(block~|block~|rectangular prism~|box^|cuboid~)", count),
            adjective => inflect(&format!("{adjective} (prism~|block~|part~)"), count),
        };
        let rank = match rivals.iter().filter(|area| **area < feature.area()).count() {
            _ if rivals.is_empty() => super::phrases::size_word(feature),
            0 => {
                if rivals.len() == 1 {
                    "(smaller|smaller|small)"
                } else {
                    "smallest"
                }
            }
            below if below == rivals.len() => {
                if below == 1 {
                    "(larger|larger|bigger|large)"
                } else {
                    "largest"
                }
            }
            _ => "(middle-sized|medium)",
        };
        let central = if count == 1 && !solid && feature.members[0].spot.length() < 0.15 { "(central||)" } else { "" };
        let article = if count > 1 { format!("(the|the|the {}|all the)", number(count)) } else { "the".into() };
        let place = if self.dice.chance(0.35) && !place.contains(',') { place } else { String::new() };
        Some(format!("{article} {rank} {central} {name} {place}"))
    }

    fn feature(&mut self, wanted: impl Fn(&Feature) -> bool) -> Option<&'a Feature> {
        let features: Vec<&Feature> = self.survey.features.iter().filter(|feature| wanted(feature)).collect();
        self.dice.any(&features).copied()
    }

    fn after(&self, names: Vec<(usize, usize, &'static str)>) -> Survey {
        Survey::of(&Design { part: Part::new(self.steps.iter().flatten().cloned().collect()), names, likeness: None })
    }

    /// Asks for the features that are new.
    fn ask_for(&mut self, new: &[&Feature]) -> Option<String> {
        let [first, rest @ ..] = new else { return None };
        (rest.len() < 2).then_some(())?;
        let (what, mut at) = (counted(self.dice, first), place(self.dice, first));
        for other in rest {
            at += &format!(" (and|with) {} {}", counted(self.dice, other), place(self.dice, other));
        }
        let adds = matches!(first.kind, Kind::Boss | Kind::Bite(BiteKind::Tab));
        self.needs_drawing = ![ROUND, SQUARE, RECTANGULAR, CAPSULE, SEMICIRCULAR].contains(&first.adjective);
        if rest.is_empty() && !first.hollow {
            self.guesses = Guesses::making(first);
        }
        let body = self.the_body();
        Some(self.sentence(if adds { ADD } else { CUT }, &what, &body, &at))
    }

    fn add_step(&mut self) -> Option<String> {
        let part = &self.design.part;
        let addition = if self.dice.chance(0.3) { holes(self.dice, part) } else { addition(self.dice, part) }?;
        let mut design = self.design.clone();
        self.steps.push(Some(addition.step.clone()));
        design.add(addition);
        let after = Survey::of(&design);
        self.ask_for(&after.features.iter().filter(|feature| feature.step == part.steps.len()).collect::<Vec<_>>())
    }

    fn add_bite(&mut self) -> Option<String> {
        let face = main_face(&self.design.part.steps[0]);
        let ring = ring_mut(self.steps[0].as_mut()?, face, 0).filter(|ring| ring.curve_count() > 3)?;
        *ring = anticlockwise(ring);
        bite(self.dice, ring);
        let after = self.after(Vec::new());
        let is_new = |feature: &&Feature| {
            matches!(feature.kind, Kind::Bite(_)) && !self.survey.features.iter().any(|old| old.is_like(feature))
        };
        self.survey.core?;
        self.ask_for(&after.features.iter().filter(is_new).collect::<Vec<_>>())
    }

    fn remove(&mut self) -> Option<String> {
        let whole = self.feature(|_| true)?;
        let mut feature = whole.clone();
        let name = if feature.members.len() > 1 && self.dice.chance(0.25) {
            let chosen = feature.members.swap_remove(self.dice.below(feature.members.len()));
            let side = bearing(chosen.spot, feature.axis);
            feature.members.iter().all(|other| bearing(other.spot, feature.axis) != side).then_some(())?;
            feature.members = vec![chosen];
            let name = inflect(&noun(self.dice, &feature), 1);
            if side.is_empty() {
                format!("the (middle|central) {name}")
            } else {
                format!("the ({side} {name}|{name} (on|at) the {side})")
            }
        } else {
            self.the(whole)?
        };
        self.take_away(&feature)?;
        self.guesses = Guesses::about(&feature, &["remove $"], Proof::Solid);
        let body = self.the_body();
        let fills = matches!(feature.kind, Kind::Hole | Kind::Hollow | Kind::Pocket | Kind::Bite(BiteKind::Notch))
            && self.dice.chance(0.2);
        Some(self.sentence(if fills { FILL } else { REMOVE }, &name, &body, ""))
    }

    fn take_away(&mut self, feature: &Feature) -> Option<()> {
        let step = self.steps[feature.step].as_mut()?;
        if let Kind::Bite(_) = feature.kind {
            let ring = ring_mut(step, feature.members[0].face, 0)?;
            let bites: Vec<_> = feature.members.iter().filter_map(|member| member.bite.as_ref()).collect();
            *ring = Bitten::of(ring)?.without(&bites, false)?;
            return Some(());
        }
        let mut members: Vec<_> = feature.members.iter().map(|member| (member.face, member.ring)).collect();
        members.sort_unstable();
        for (face, ring) in members.into_iter().rev() {
            match ring {
                0 => drop(step.faces.remove(face)),
                _ => drop(step.faces[face].holes.remove(ring - 1)),
            }
        }
        self.steps[feature.step].take_if(|step| step.faces.is_empty());
        // What stood on a boss would be left in the air.
        let carries = |other: &Feature| other.kind == Kind::Boss && other.step > feature.step;
        (feature.kind != Kind::Boss || !self.survey.features.iter().any(carries)).then_some(())
    }

    fn remove_body(&mut self) -> Option<String> {
        let kept = self.feature(|feature| feature.kind == Kind::Boss).filter(|_| self.steps.len() == 2)?;
        let (name, mut body) = (self.the(kept)?, self.the_body());
        if self.survey.name == Some(kept.adjective) && kept.share() < 0.9 {
            body = body.replace("main ", "(larger|larger|large|bigger) ");
        }
        self.steps[0] = None;
        self.guesses = Guesses::only("remove the_flange", Proof::Solid);
        Some(self.sentence(KEEP, &name, &body, ""))
    }

    /// Changes each loop of a feature, and the holes of a boss with it.
    fn reshape(&mut self, feature: &Feature, change: impl Fn(&Loop, DVec2) -> Loop) -> Option<()> {
        let step = self.steps[feature.step].as_mut()?;
        for member in &feature.members {
            let middle = box_of(ring_mut(step, member.face, member.ring)?).0;
            let rings = step.faces[member.face].loops_mut().skip(member.ring);
            rings.take(if member.ring == 0 { usize::MAX } else { 1 }).for_each(|ring| *ring = change(ring, middle));
        }
        let base = &self.design.part.steps[0];
        let outline = Face::from(base.faces[main_face(base)].boundary.clone());
        let inside = |member: &super::survey::Member| {
            step.faces[member.face].loops().nth(member.ring).is_some_and(|ring| fits(ring, &outline, 0.0))
        };
        (feature.crosswise || feature.kind == Kind::Boss || feature.members.iter().all(inside)).then_some(())
    }

    fn movable(&mut self) -> Option<&'a Feature> {
        self.feature(|feature| matches!(feature.kind, Kind::Hole | Kind::Hollow | Kind::Pocket | Kind::Boss))
    }

    fn replace(&mut self) -> Option<String> {
        let old = self.movable().filter(|feature| !feature.hollow && !feature.crosswise)?;
        let (outline, name) =
            (small_outline(self.dice, if old.adjective == ROUND { 0.0 } else { 0.55 }), self.the(old)?);
        let scale = DVec2::splat(old.size.truncate().element_sum() / 2.0);
        self.reshape(old, |_, middle| placed(&outline.ring, scale, middle))?;
        let adjective = outline.name.or(super::forms::name_of(&outline.ring)).filter(|name| *name != old.adjective)?;
        let new = Feature { adjective, size: (box_of(&outline.ring).1 * scale).extend(old.size.z), ..old.clone() };
        let (count, shape) = (old.members.len(), shape_of(&outline.ring, adjective));
        self.needs_drawing = shape.is_none();
        self.guesses =
            shape.map(|shape| Guesses::about(old, &[&format!("change $ {shape}")], Proof::Loops)).unwrap_or_default();
        let what = format!("{} {}", if count == 1 { "a" } else { "" }, inflect(&noun(self.dice, &new), count));
        Some(self.sentence(REPLACE, &name, &what, ""))
    }

    fn replace_body(&mut self) -> Option<String> {
        let outline = small_outline(self.dice, if self.survey.name == Some(ROUND) { 0.0 } else { 0.45 });
        let adjective =
            outline.name.or(super::forms::name_of(&outline.ring)).filter(|name| Some(*name) != self.survey.name)?;
        let ring = ring_mut(self.steps[0].as_mut()?, main_face(&self.design.part.steps[0]), 0)?;
        let (middle, size) = box_of(ring);
        *ring = placed(&outline.ring, DVec2::splat(size.max_element()), middle);
        let (size, shape) = (box_of(ring).1.extend(self.survey.size.z), shape_of(&outline.ring, adjective));
        self.needs_drawing = shape.is_none();
        self.guesses = shape.map(|shape| Guesses::only(&format!("change {shape}"), Proof::Loops)).unwrap_or_default();
        let (old, new) = (self.the_body(), inflect(&solid(self.dice, adjective, size, false), 1));
        Some(self.sentence(REPLACE, &old, &format!("a {new}"), ""))
    }

    /// A factor above one, with the adverb that asks for it.
    fn degree(&mut self, usual: f64) -> (f64, &'static str) {
        self.dice.weighted(&[
            (7.0, (usual, "")),
            (1.5, (usual.sqrt(), "(slightly|a little|a bit)")),
            (1.5, (usual.powf(1.6), "(a lot|considerably|significantly)")),
        ])
    }

    fn resize(&mut self) -> Option<String> {
        let (feature, grows) =
            (self.movable().filter(|feature| !feature.crosswise || feature.kind != Kind::Boss)?, self.dice.chance(0.5));
        let (factor, adverb) = self.degree(1.45);
        let scale = if grows { factor } else { 1.0 / factor };
        self.reshape(feature, |ring, middle| placed(ring, DVec2::splat(scale), middle * (1.0 - scale)))?;
        let step = if grows { "change $ more size #0" } else { "change $ less size #0" };
        self.guesses = Guesses::about(feature, &[step], Proof::Likeness);
        let name = self.the(feature)?;
        Some(format!("{} {adverb}", self.sentence(if grows { GROW } else { SHRINK }, &name, "", "")))
    }

    fn change_height(&mut self) -> Option<String> {
        let boss = self
            .feature(|feature| feature.kind == Kind::Boss && !feature.crosswise && feature.ends[0] != feature.ends[1]);
        let boss = boss.filter(|boss| self.design.part.steps[boss.step].faces.len() == boss.members.len());
        let (index, end, name) = match boss {
            Some(boss) if self.dice.chance(0.8) => (boss.step, usize::from(boss.ends[1]), self.the(boss)?),
            _ if self.survey.axis == 2 && self.dice.chance(0.3) => (0, 1, self.the_body()),
            _ => return None,
        };
        let (grows, (factor, adverb)) = (self.dice.chance(0.55), self.degree(1.8));
        let step = if grows { "change $ more extrude #0" } else { "change $ less extrude #0" };
        self.guesses = match boss.filter(|_| index > 0) {
            Some(boss) => Guesses::about(boss, &[step], Proof::Likeness),
            None => Guesses::only(&step.replace('$', ""), Proof::Likeness),
        };
        let moved = &self.design.part.steps[index];
        let outwards = if end == 1 { 1.0 } else { -1.0 };
        let (level, shift) =
            (moved.span[end], outwards * moved.depth() * (if grows { factor } else { 1.0 / factor } - 1.0));
        // Whatever ends at that face or beyond it goes along.
        for step in self.steps.iter_mut().flatten() {
            (step.plane == moved.plane).then_some(())?;
            step.span =
                step.span.map(|at| if (at - level) * outwards > -0.02 * moved.depth() { at + shift } else { at });
            (step.depth() > 0.0).then_some(())?;
        }
        Some(format!("{} {adverb}", self.sentence(if grows { RAISE } else { LOWER }, &name, "", "")))
    }

    fn shift(&mut self) -> Option<String> {
        let feature = self
            .movable()
            .filter(|feature| feature.members.len() == 1 && !feature.crosswise && feature.share() < 0.6)?;
        let spot = self.dice.weighted(&[
            (3.0, DVec2::ZERO),
            (2.0, DVec2::X),
            (2.0, DVec2::NEG_X),
            (1.0, DVec2::Y),
            (1.0, DVec2::NEG_Y),
        ]);
        let target = spot * (0.8 - feature.size.truncate() / feature.host.truncate());
        let by = target - feature.members[0].spot;
        let by = if spot == DVec2::ZERO { by } else { by * spot.abs() };
        (by.length() > 0.25).then_some(())?;
        self.reshape(feature, |ring, _| placed(ring, DVec2::ONE, by * feature.host.truncate() / 2.0))?;
        let side = if spot == DVec2::ZERO {
            "(center|centre|middle)".into()
        } else {
            format!("{} (side|edge|end|)", bearing(spot, feature.axis))
        };
        let ways = ["left", "right", "forward", "backward", "up", "down"].map(|way| format!("move $ {way} #0"));
        let ways = if spot == DVec2::ZERO { vec!["move $ centred"] } else { ways.iter().map(String::as_str).collect() };
        self.guesses = Guesses::about(feature, &ways, Proof::Likeness);
        let name = self.the(feature)?;
        Some(self.sentence(MOVE, &name, "", &side))
    }
}
