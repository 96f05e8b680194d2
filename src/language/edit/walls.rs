//! The walls and floor of a box or cup, and the arms of a section. They are found by sounding, however they were drawn.

use std::collections::HashMap;

use glam::DVec3;

use super::ask::Ask;
use super::draft::Draft;
use super::feature::{Feature, Kind};
use super::loops::{self, Form, NEAR, cell, near};
use super::stretch::{self, move_face};
use super::survey::Survey;
use super::{faces, refuse};
use crate::Result;
use crate::language::directions::FACES;
use crate::language::features::corners;
use crate::language::features::site::parallel;
use crate::language::vocabulary::Word;

/// Lines sounded along each side of the bounds.
const SOUNDINGS: usize = 7;

#[derive(Clone, Copy, Debug)]
pub struct Wall {
    /// From its outer face to its inner.
    pub inward: DVec3,
    /// The levels of those faces, along `inward`.
    pub faces: [f64; 2],
    /// Whether it stands clear of both sides of the bounds, as the web of a T or an I does.
    pub is_web: bool,
}

impl Wall {
    fn thickness(&self) -> f64 {
        self.faces[1] - self.faces[0]
    }
}

/// The lowest first, then the frontmost, then the leftmost.
pub fn find(survey: &Survey) -> Vec<Wall> {
    let axes = survey.base().axes;
    let mut walls = Vec::new();
    for (index, axis) in axes.into_iter().enumerate() {
        let range = survey.extent(axis);
        let at = |other: usize, line: usize| {
            let (direction, share) = (axes[(index + other) % 3], (line as f64 + 0.47) / SOUNDINGS as f64);
            let [low, high] = survey.extent(direction);
            direction * (low + (high - low) * share)
        };
        let [firsts, seconds] = [1, 2].map(|other| (0..SOUNDINGS).map(|line| at(other, line)).collect::<Vec<_>>());
        let points = firsts.iter().flat_map(|first| seconds.iter().map(move |second| first + second));
        let lines: Vec<_> = points.map(|point| survey.prisms.material(point, axis, range)).collect();
        let size = range[1] - range[0];
        let open: Vec<_> =
            lines.iter().filter(|line| line.first().is_some_and(|first| first[1] - first[0] < size - NEAR)).collect();
        let common = |stretches: &mut dyn Iterator<Item = [f64; 2]>| {
            let mut tally: HashMap<_, (usize, [f64; 2])> = HashMap::new();
            stretches.for_each(|stretch| tally.entry(stretch.map(cell)).or_insert((0, stretch)).0 += 1);
            let is_usual = |(count, faces): &(usize, [f64; 2])| {
                *count > open.len() / 2 && *count >= 2 * SOUNDINGS && faces[1] - faces[0] < 0.7 * size
            };
            tally.into_values().find(is_usual).map(|(_, faces)| faces)
        };
        let lower = common(&mut open.iter().map(|line| line[0]));
        let upper = common(&mut open.iter().map(|line| line[line.len() - 1])).filter(|faces| near(faces[1], range[1]));
        let is_web = |faces: &[f64; 2]| !near(faces[0], range[0]);
        let lower = lower.filter(|faces| !is_web(faces) || upper.is_none() && open.iter().all(|line| line.len() == 1));
        walls.extend(lower.map(|faces| Wall { inward: axis, faces, is_web: is_web(&faces) }));
        walls.extend(upper.map(|[inner, outer]| Wall { inward: -axis, faces: [-outer, -inner], is_web: false }));
    }
    let rank = |wall: &Wall| -wall.inward.dot(DVec3::new(1.0, 2.0, 4.0));
    walls.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    walls
}

/// An L, T, U or I.
pub struct Section {
    /// The web, or an L's foot.
    pub web: Wall,
    /// The flanges, or an L's upright.
    pub flanges: Vec<Wall>,
}

impl Section {
    pub fn of(survey: &Survey) -> Option<Self> {
        let mut walls = find(survey);
        let is_lone = |wall: &Wall| walls.iter().filter(|other| parallel(other.inward, wall.inward)).count() == 1;
        let web = walls.iter().position(|wall| wall.is_web).or_else(|| walls.iter().position(is_lone))?;
        let web = walls.remove(web);
        walls
            .iter()
            .all(|wall| parallel(wall.inward, walls[0].inward))
            .then_some(Self { web, flanges: walls })
            .filter(|section| !section.flanges.is_empty())
    }

    /// From the heel of an L to the tip of the leg that faces along `normal`.
    pub fn tip(&self, normal: DVec3) -> Option<DVec3> {
        [self.web.inward, self.flanges[0].inward].into_iter().find(|along| self.is_angle() && !parallel(*along, normal))
    }

    pub fn is_angle(&self) -> bool {
        self.flanges.len() == 1 && !self.web.is_web
    }

    /// The direction of a size, away from the heel, and whether both of its ends move.
    pub fn direction(&self, along_web: bool) -> (DVec3, bool) {
        if along_web { (self.flanges[0].inward, self.flanges.len() > 1) } else { (self.web.inward, self.web.is_web) }
    }
}

/// The void that a hollow part's wall goes round.
pub fn hollow<'a>(survey: &'a Survey) -> Option<&'a Feature> {
    let base = survey.base();
    let is_inside = |void: &&Feature| {
        !void.solid
            && !void.is_open_sided()
            && !matches!(void.kind, Kind::Other | Kind::Counterbore | Kind::Groove)
            && void.is_coaxial(base)
    };
    let is_round = |void: &&Feature| {
        matches!(base.form, Form::Round { .. } | Form::Polygon { .. }) || void.area > 0.25 * base.area
    };
    let central = || survey.features.iter().filter(is_inside).filter(is_round).max_by(|a, b| a.area.total_cmp(&b.area));
    survey.cavity().filter(|cavity| !cavity.is_open_sided()).or_else(central)
}

/// Changes the thickness of that `kind`, which is `wall`, `flange_wall` or `floor`, by the value of `key`.
pub fn change(draft: &mut Draft, ask: &mut Ask, key: Word, kind: Word) -> Result<()> {
    let survey = draft.survey;
    if kind == Word::Floor {
        let axis = hollow(survey).and_then(|void| void.mouth(2));
        let floor = match (hollow(survey), axis) {
            (Some(void), Some(up)) => {
                Some(Wall { inward: up, faces: [survey.base().extent(up)[0], void.extent(up)[0]], is_web: false })
            }
            (Some(void), None) if void.kind == Kind::Cavity && void.axis().z.abs() > 0.9 => None,
            _ => find(survey)
                .first()
                .copied()
                .filter(|wall| wall.inward.z > 0.9 || parallel(wall.inward, survey.base().axis())),
        };
        return floor
            .map_or_else(|| refuse("the part has no floor"), |floor| thicken(draft, ask, key, &[(floor, 0, "floor")]));
    }
    let named = ask.step.any_of(&faces::WORDS);
    if let Some(void) = hollow(survey) {
        if named.is_some_and(|word| FACES.iter().any(|face| face.0 == word) || word == Word::OnEnd) {
            return refuse("the walls of a box or tube change together");
        }
        return change_shell(draft, ask, key, void);
    }
    let Some(section) = Section::of(survey) else { return refuse("the part has no walls") };
    let is_even = section.flanges.iter().all(|flange| near(flange.thickness(), section.web.thickness()));
    let is_all = kind == Word::Wall && !ask.has(Word::FlangeWall) && (is_even || section.is_angle() || named.is_some());
    let [web, flange] = if section.is_angle() { ["foot", "upright"] } else { ["web", "flange"] };
    let flanges = section.flanges.iter().filter(|_| is_all || kind != Word::Wall).map(|wall| (*wall, 1, flange));
    let mut walls: Vec<_> = (kind == Word::Wall).then_some((section.web, 0, web)).into_iter().chain(flanges).collect();
    let legs = ask.stated(Word::Leg);
    let is_named = |wall: &Wall| faces::is_named_arm(survey, &section, named?, &legs, wall.inward);
    walls.retain(|(wall, ..)| is_named(wall) != Some(false));
    if walls.is_empty() {
        return refuse("the part has no such leg");
    }
    thicken(draft, ask, key, &walls)
}

/// Each wall comes with the position of its value and its name.
fn thicken(draft: &mut Draft, ask: &mut Ask, key: Word, walls: &[(Wall, usize, &str)]) -> Result<()> {
    let survey = draft.survey;
    let features: Vec<_> = survey.features.iter().collect();
    for (wall, nth, name) in walls {
        let growth = ask.nth(key, *nth, &format!("{name} thickness"), wall.thickness())? - wall.thickness();
        let opposite = walls.iter().find(|(other, ..)| other.inward.dot(wall.inward) < -0.9);
        let far = opposite.map_or(survey.extent(wall.inward)[1], |(other, ..)| -other.faces[1]);
        let outer_share = if wall.is_web { 0.5 } else { f64::from(ask.has(Word::KeepInside)) };
        let taken = growth * (1.0 - outer_share) * if opposite.is_some() { 2.0 } else { 1.0 };
        if taken > far - wall.faces[1] - NEAR {
            return refuse(format!("a {name} that thick would leave no room inside"));
        }
        if outer_share < 1.0 {
            move_face(draft, &features, wall.inward, [wall.faces[1], far], growth * (1.0 - outer_share))?;
        }
        if outer_share > 0.0 {
            let far = if wall.is_web { survey.extent(-wall.inward)[1] } else { f64::MAX };
            move_face(draft, &features, -wall.inward, [-wall.faces[0], far], growth * outer_share)?;
        }
    }
    if !ask.has(Word::KeepInside) && !walls[0].0.is_web {
        ask.assume("the outside sizes stay as they are");
    }
    Ok(())
}

fn change_shell(draft: &mut Draft, ask: &mut Ask, key: Word, void: &Feature) -> Result<()> {
    let (survey, outward) = (draft.survey, ask.has(Word::KeepInside));
    // A hub on a flange has a wall, but a flange's own width is seldom called one.
    let hubs = survey
        .of_kind(Kind::Boss)
        .filter(|boss| boss.is_coaxial(void) && boss.area > void.area && boss.size(2) > survey.base().size(2));
    let shell =
        hubs.min_by(|a, b| a.area.total_cmp(&b.area)).filter(|_| void.kind != Kind::Cavity).unwrap_or(survey.base());
    let (outline, inside) =
        (&survey.prism(shell).ring, survey.prism(void).seen_from(&survey.prism(void).ring, survey.prism(shell)));
    let gaps = inside.edges().map(|edge| loops::distance_to_loop(edge.middle(), outline));
    let wall = gaps.fold(f64::MAX, f64::min);
    if void.mouth(2).is_some() && !ask.has(Word::Floor) {
        ask.assume("the floor stays as it is");
    }
    if let (Some(bore), Form::Round { radius } | Form::Polygon { radius, .. }) = (void.radius(), shell.form) {
        let reach = loops::distance_to_loop(survey.prism(shell).locate(void.centre), outline);
        let growth = ask.size(key, "wall thickness", reach - bore)? - (reach - bore);
        if outward {
            return stretch::grow(draft, shell, [radius, radius + growth * radius / reach], growth, false);
        }
        ask.assume("the outside sizes stay as they are");
        return if bore - growth > NEAR {
            stretch::rebore(draft, void, bore - growth)
        } else {
            refuse("a wall that thick would leave no room inside")
        };
    }
    let is_offset = corners::offset(outline, -wall).is_some_and(|offset| {
        near(offset.perimeter(), inside.perimeter()) && offset.curve_count() == inside.curve_count()
    });
    if corners::sharpen(outline).0.curve_count() == 4 && shell.form == Form::Other && void.radius().is_none() {
        let walls = shell.axes.into_iter().filter(|axis| !parallel(*axis, void.axis())).flat_map(|axis| [axis, -axis]);
        let wall_at = |inward| {
            (Wall { inward, faces: [shell.extent(inward)[0], void.extent(inward)[0]], is_web: false }, 0, "wall")
        };
        thicken(draft, ask, key, &walls.map(wall_at).collect::<Vec<_>>())?;
        if !is_offset || outline.curve_count() == 4 {
            return Ok(());
        }
    }
    // Corners that were concentric stay so, as do walls that are not flat.
    let growth = ask.size(key, "wall thickness", wall)? - wall;
    let (moved, distance) = if outward { (shell, growth) } else { (void, -growth) };
    for piece in &moved.pieces {
        let Some(ring) = corners::offset(&survey.prisms.all[*piece].ring, distance) else {
            return refuse("a wall that thick would leave no room inside");
        };
        draft.items[*piece].prism.ring = ring;
    }
    Ok(())
}

/// Has a cavity whose wall was even follow the base's new outline, and says `note` if so.
pub fn keep_even(draft: &mut Draft, ask: &mut Ask, note: &str) -> Result<()> {
    let (survey, base) = (draft.survey, draft.survey.base());
    let Some(cavity) = survey.cavity().filter(|cavity| parallel(cavity.axis(), base.axis())) else { return Ok(()) };
    let wall = base.extents[0][1] - cavity.extent(base.axes[0])[1];
    let was_even = corners::offset(&survey.prism(base).ring, -wall)
        .is_some_and(|even| near(even.perimeter(), survey.prism(cavity).ring.perimeter()));
    if !was_even {
        return Ok(());
    }
    ask.assume(note);
    let outer = draft.items[base.pieces[0]].prism.clone();
    let Some(inside) = corners::offset(&outer.ring, -wall) else { return refuse("that leaves no room inside") };
    draft.reshape(cavity, |prism| Ok(outer.seen_from(&inside, prism)))
}
