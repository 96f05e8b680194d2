//! Bosses and cuts: a profile, placed on faces and extruded from the surface that is there.

use glam::{DVec2, DVec3, dvec2};

use super::placement::{self, Layout};
use super::profile::{self, require};
use super::site::{self, Site, extent};
use super::sizes::Sizes;
use super::stock::{Stock, as_circle};
use super::{Bench, Made, corners};
use crate::language::vocabulary::Word::*;
use crate::part::{Face, Loop, Operation, Part, Step};
use crate::{Error, Result};

/// How far a cut starts outside a surface that it would otherwise only touch.
pub const CLEAR: f64 = 1.0;

/// The highest surface that any sounding met.
fn surface(soundings: &[Vec<[f64; 2]>]) -> Option<f64> {
    soundings.iter().filter_map(|material| Some(material.first()?[0])).reduce(f64::max)
}

fn off_the_part() -> Error {
    Error::Refused("there is no material where it is placed".into())
}

/// One step for each set of faces that share their levels.
pub fn steps_by_level(site: &Site, operation: Operation, placed: Vec<(Face, [f64; 2])>) -> Vec<Step> {
    let mut groups: Vec<(Vec<Face>, [f64; 2])> = Vec::new();
    for (face, levels) in placed {
        match groups.iter_mut().find(|(_, known)| (known[0] - levels[0]).abs() + (known[1] - levels[1]).abs() < 1e-9) {
            Some((faces, _)) => faces.push(face),
            None => groups.push((vec![face], levels)),
        }
    }
    groups.iter().map(|(faces, levels)| site.step(operation, faces, *levels)).collect()
}

/// The levels between which a cut goes through the part, or through the first wall of it.
pub fn through(part: &Part, site: &Site, tool: &Loop) -> [f64; 2] {
    let [bottom, top] = extent(&part.steps, site.normal);
    let clear = if site.curved { CLEAR } else { 0.0 };
    let soundings = if site.one_wall { site.soundings(part, tool) } else { Vec::new() };
    // Of a wall's soundings, the thinnest is the wall alone; others may run down a floor or a flange.
    let thinnest = soundings
        .iter()
        .filter(|material| !material.is_empty())
        .min_by(|a, b| (a[0][0] - a[0][1]).total_cmp(&(b[0][0] - b[0][1] - 1e-9)));
    match (thinnest.map(Vec::as_slice), soundings.first().map(Vec::as_slice)) {
        (_, Some([wall, next, ..])) if site.curved => [wall[1].midpoint(next[0]), top + clear],
        (Some([wall, ..]), _) if !site.curved => [wall[1], wall[0]],
        _ => [bottom - clear, top + clear],
    }
}

impl Bench<'_> {
    /// Lays a tool out on each face. A count may be for each face or for all of them.
    pub(super) fn lay_out(
        &self,
        sizes: &mut Sizes,
        sites: &[Site],
        tool: &Loop,
        centres: &[DVec3],
    ) -> Result<Vec<Layout>> {
        let count = sizes.count(Count);
        let step = sizes.step;
        let is_pattern = step.any_of(&[Pitch, PitchAlong, PitchAcross, Span, EachSide, Ends, Pcd, Corners]).is_some();
        let on_each = count.map(|count| if count == sites.len() && !is_pattern { 1 } else { count });
        let layouts = sites
            .iter()
            .map(|site| placement::lay_out(sizes, site, tool, on_each, centres))
            .collect::<Result<Vec<_>>>()?;
        let placed = layouts[0].tools.len();
        let agrees = |count: usize| placed % count == 0 || count == placed * sites.len();
        match count.filter(|count| !agrees(*count)) {
            Some(count) => Err(Error::Refused(format!("the request asks for {count}, and its pattern has {placed}"))),
            None => Ok(layouts),
        }
    }

    /// The features that `on_boss` and `around` refer to.
    fn centres(&self, stock: &Stock, sizes: &Sizes, site: &Site) -> Result<Vec<DVec3>> {
        if sizes.has(OnBoss) && !site.curved {
            require(!stock.boss_centres().is_empty(), "the part has no boss")?;
            return Ok(stock.boss_centres());
        }
        let bore = || stock.bore(site).map(|(centre, _)| site.to_world(centre));
        Ok(if !sizes.has(Around) {
            Vec::new()
        } else if self.last_cut.is_empty() {
            bore().into_iter().collect()
        } else {
            self.last_cut.clone()
        })
    }

    pub(super) fn add(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        if let Some(heel) = stock.heel().filter(|_| matches!(sizes.step.shape(), Some(Gusset | Triangle))) {
            let (steps, made) = self.rib(&stock, sizes, heel)?;
            self.part.steps.extend(steps);
            return Ok(made);
        }
        let sites = stock.sites(sizes)?;
        let below = self
            .part
            .steps
            .iter()
            .rfind(|step| step.operation == Operation::Add)
            .and_then(|step| as_circle(&step.faces[0].boundary));
        let is_pattern = sizes.step.any_of(&[Count, Corners, Pcd]).is_some();
        let usual = match below {
            _ if is_pattern => 0.15 * sites[0].size().min_element() * DVec2::ONE,
            Some((_, radius)) => DVec2::splat(radius * if stock.is_long() { 1.5 } else { 1.0 }),
            None => 0.45 * sites[0].size(),
        };
        let tool = if sizes.has(FullWidth) {
            let length = sizes.first_or(&[Length, Width], usual.x);
            Loop::rectangle(DVec2::ZERO, dvec2(length, sites[0].size().y))
        } else {
            profile::outline(sizes, usual)?
        };
        let wall = sizes.get(Wall);
        let layouts = self.lay_out(sizes, &sites, &tool, &self.centres(&stock, sizes, &sites[0])?)?;
        let mut steps = Vec::new();
        for (site, layout) in sites.iter().zip(&layouts) {
            let (voids, bottom) = (stock.voids(site), extent(&self.part.steps, site.normal)[0]);
            let mut placed = Vec::new();
            for boundary in &layout.tools {
                let (foot, level) = footing(&self.part, site, boundary).ok_or_else(off_the_part)?;
                let top = match sizes
                    .first(&[Extrude, Depth])
                    .map(|height| level + height)
                    .or_else(|| Some(bottom + sizes.get(Overall)?))
                {
                    Some(top) => top,
                    None => {
                        level
                            + sizes.first_or(
                                &[Extrude],
                                (1.2 * tool.reach(DVec2::Y)).max(if stock.is_long() {
                                    0.6 * stock.base.depth()
                                } else {
                                    0.0
                                }),
                            )
                    }
                };
                if let Some(overall) = sizes.get(Overall).filter(|_| self.verify) {
                    require(
                        (bottom + overall - top).abs() < 1e-6 || sizes.has(Both),
                        "its height does not add up to the overall height",
                    )?;
                }
                require(top > level, "the overall height is no more than what it stands on")?;
                // What was open below stays open through it.
                let is_open =
                    |(ring, levels): &&(Loop, [f64; 2])| levels[1] > level - 1e-6 && site::encloses(boundary, ring);
                let holes = match wall {
                    Some(wall) => vec![
                        corners::offset(boundary, -wall)
                            .ok_or_else(|| Error::Refused("its wall is too thick for its size".into()))?,
                    ],
                    None => outermost(voids.iter().filter(is_open).map(|(ring, _)| ring.clone()).collect()),
                };
                placed.push((Face { boundary: boundary.clone(), holes }, [foot, top]));
            }
            steps.extend(steps_by_level(site, Operation::Add, placed));
        }
        let is_axial = stock.is_round() && as_circle(&tool).is_some() && layouts[0].description == "centred";
        let noun = if !is_axial {
            "boss"
        } else if stock.is_long() || !sites[0].holds(&tool) {
            "section"
        } else {
            "hub"
        };
        self.part.steps.extend(steps);
        Ok(made(noun, sizes, &layouts))
    }

    /// A gusset in the corner of an L.
    fn rib(&self, stock: &Stock, sizes: &mut Sizes, (corner, legs): (DVec3, [DVec3; 2])) -> Result<(Vec<Step>, Made)> {
        let usual = 0.5 * stock.width(legs[0]).min(stock.width(legs[1]));
        let along_foot = sizes.first_or(&[Length, Side, Size], usual);
        let along_upright = sizes.get(Width).unwrap_or(along_foot);
        let thickness = sizes.first_or(&[Extrude, Wall], 0.1 * stock.base.depth());
        let (top, across) = (stock.top(), Site { is_edge: true, ..Site::facing(&[stock.base], legs[1], stock.up) });
        let layouts = self.lay_out(
            sizes,
            std::slice::from_ref(&across),
            &Loop::rectangle(DVec2::ZERO, DVec2::splat(thickness)),
            &[],
        )?;
        let face = Face::from(Loop::polygon(
            [DVec3::ZERO, legs[0] * along_foot, legs[1] * along_upright].map(|leg| top.to_site(corner + leg)),
        ));
        let levels = |tool: &Loop| tool.bounds().map(|corner| across.to_world(corner).dot(stock.up));
        let steps =
            layouts[0].tools.iter().map(|tool| top.step(Operation::Add, std::slice::from_ref(&face), levels(tool)));
        Ok((steps.collect(), made("rib", sizes, &layouts)))
    }

    pub(super) fn cut(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        let names_face = sizes.step.arguments.iter().any(|(word, _)| (OnBottom..=OnFlanges).contains(word));
        let follows = sizes.has(Around) && !names_face && !self.last_faces.is_empty();
        let mut sites = if follows { self.last_faces.clone() } else { stock.sites(sizes)? };
        let is_blind = sizes.step.any_of(&[Depth, Extrude, Floor, Blind]).is_some();
        // One cut from side to side serves both, unless each has a counterbore or a wall of its own.
        if sites.len() == 2
            && sites[0].normal == -sites[1].normal
            && !is_blind
            && !sizes.has(Counterbore)
            && (!sites[0].one_wall || sites[0].curved)
        {
            sites.truncate(1);
            sites[0].one_wall = false;
        }
        let usual = usual_cut(&stock, sizes, &sites[0]);
        let tool = profile::outline(sizes, usual)?;
        let layouts = self.lay_out(sizes, &sites, &tool, &self.centres(&stock, sizes, &sites[0])?)?;
        let uncut = Part::new(self.part.steps[..self.uncut.unwrap_or(self.part.steps.len())].to_vec());
        let (mut steps, mut openings, mut goes_through) = (Vec::new(), 0, false);
        for (site, layout) in sites.iter().zip(&layouts) {
            let (mut holes, mut counterbores) = (Vec::new(), Vec::new());
            let is_flush =
                sizes.step.any_of(&[AtEnd, AtFarEnd, AtSide, Ends, Corners]).is_some() && as_circle(&tool).is_none();
            for ring in &layout.tools {
                require(!self.verify || site.holds(ring) || is_flush, "it does not fit on its face")?;
                let levels = if is_blind {
                    self.blind(sizes, &uncut, site, ring)?
                } else if sizes.has(BossOnly) {
                    boss_levels(&stock, site)
                } else {
                    through(&self.part, site, ring)
                };
                let below = site.material(&self.part, site::middle(ring));
                let is_through = below.first().is_some_and(|material| levels[0] <= material[1] + 1e-9);
                goes_through |= is_through || !is_blind;
                // A hole where there was one already, only wider, opens nothing new.
                let is_solid = || site.soundings(&self.part, ring).iter().all(|material| !material.is_empty());
                openings += usize::from(
                    self.verify
                        && is_through
                        && !is_flush
                        && (self.is_new || is_solid() || !swallows_a_void(&stock, site, ring)),
                );
                holes.push((Face::from(ring.clone()), levels));
                counterbores.extend(self.counterbore(sizes, &uncut, site, &tool, ring)?);
            }
            steps.extend(steps_by_level(site, Operation::Cut, holes));
            let label = if counterbores.len() == 1 { "Counterbore" } else { "Counterbores" };
            steps.extend(
                steps_by_level(site, Operation::Cut, counterbores).into_iter().map(|step| step.labelled(label)),
            );
        }
        let is_axial = stock.is_round() && !sites[0].curved;
        let noun = match (profile::shape_of(sizes), layouts[0].description) {
            (Circle, "centred") if is_axial => {
                if goes_through {
                    "bore"
                } else {
                    "recess"
                }
            }
            (Circle, "on a circle") => "bolt hole",
            (Circle, _) => "hole",
            (Slot, _) => "slot",
            _ => {
                if goes_through {
                    "window"
                } else {
                    "pocket"
                }
            }
        };
        self.last_cut = layouts[0].tools.iter().map(|ring| sites[0].to_world(site::middle(ring))).collect();
        self.last_faces = sites;
        self.part.steps.extend(steps);
        let mut made = Made { openings: if sizes.has(BossOnly) { 0 } else { openings }, ..made(noun, sizes, &layouts) };
        made.remarks.insert(0, if goes_through { "through" } else { "blind" });
        Ok(made)
    }

    /// The levels of a cut with a floor.
    pub(super) fn blind(&self, sizes: &mut Sizes, uncut: &Part, site: &Site, tool: &Loop) -> Result<[f64; 2]> {
        let soundings = site.soundings(uncut, tool);
        let mut top = surface(&soundings).ok_or_else(off_the_part)?;
        let backs = soundings
            .iter()
            .filter_map(|material| Some(if site.one_wall { material.first() } else { material.last() }?[1]));
        let back = backs.fold(top, f64::min);
        let stated = sizes.first(&[Depth, Extrude]).or_else(|| Some(top - back - sizes.get(Floor)?));
        let depth = stated.unwrap_or_else(|| sizes.assume(Depth, 0.45 * (top - back)));
        // A cut no deeper than the pocket that it lies in starts from the pocket's floor.
        if let Some(floor) = surface(&site.soundings(&self.part, tool)).filter(|floor| top - depth > floor - 1e-9) {
            top = floor;
        }
        require(!self.verify || depth > 0.0 && top - depth > back - 1e-9, "it is deeper than the material")?;
        Ok([top - depth, top + if site.curved { CLEAR } else { 0.0 }])
    }

    fn counterbore(
        &self,
        sizes: &mut Sizes,
        uncut: &Part,
        site: &Site,
        tool: &Loop,
        ring: &Loop,
    ) -> Result<Option<(Face, [f64; 2])>> {
        if sizes.step.any_of(&[Counterbore, CounterboreDepth, Counterbored]).is_none() {
            return Ok(None);
        }
        let width = 2.0 * tool.reach(DVec2::Y);
        let diameter = sizes.or(Counterbore, 1.7 * width);
        let wide = corners::offset(ring, (diameter - width) / 2.0).filter(|_| diameter > width);
        let wide = wide.ok_or_else(|| Error::Refused("its counterbore is no wider than the hole".into()))?;
        require(!self.verify || site.holds(&wide), "its counterbore does not fit on the face")?;
        let soundings = site.soundings(uncut, &wide);
        let top = surface(&soundings).ok_or_else(off_the_part)?;
        let back = soundings.iter().filter_map(|material| Some(material.first()?[1])).fold(top, f64::min);
        let depth = sizes.or(CounterboreDepth, width.min(0.5 * (top - back)));
        require(depth > 0.0 && top - depth > back, "its counterbore is as deep as the material")?;
        Ok(Some((wide.into(), [top - depth, top + if site.curved { CLEAR } else { 0.0 }])))
    }
}

pub(super) fn made(noun: &'static str, sizes: &Sizes, layouts: &[Layout]) -> Made {
    let faces = [
        (OnBottom, "underneath"),
        (OnSide, "on the side"),
        (OnEnd, "on the end"),
        (OnLeft, "on the left"),
        (OnRight, "on the right"),
        (OnFront, "on the front"),
        (OnBack, "on the back"),
        (OnLargeEnd, "in the large end"),
        (OnSmallEnd, "in the small end"),
        (OnFoot, "in the foot"),
        (OnUpright, "in the upright"),
        (OnLongLeg, "in the long leg"),
        (OnShortLeg, "in the short leg"),
        (OnLegs, "in each leg"),
        (OnWeb, "in the web"),
        (OnFlange, "in one flange"),
        (OnFlanges, "in each flange"),
        (Both, "on both sides"),
    ];
    let on = faces.into_iter().filter(|(word, _)| sizes.has(*word)).map(|(_, words)| words);
    let place = if sizes.has(OnBoss) { "on the boss" } else { layouts[0].description };
    Made {
        count: layouts.iter().map(|layout| layout.tools.len()).sum(),
        remarks: on.chain([place]).collect(),
        ..Made::one(noun)
    }
}

/// Where a boss starts, and the level that its height counts from.
fn footing(part: &Part, site: &Site, boundary: &Loop) -> Option<(f64, f64)> {
    let soundings = site.soundings(part, boundary);
    if site.curved {
        let lowest = soundings.iter().filter_map(|material| Some(material.first()?[0])).reduce(f64::min)?;
        return Some((lowest - 0.02 * boundary.perimeter() / 6.0, surface(&soundings)?));
    }
    // A flange wider than its tube meets no material under its middle or its edge.
    let covered = part.steps.iter().filter(|step| {
        let is_covered = |face: &Face| site::encloses(boundary, &site.project(&step.plane, &face.boundary));
        step.operation == Operation::Add
            && site::parallel(step.plane.normal, site.normal)
            && step.faces.iter().any(is_covered)
    });
    covered
        .map(|step| step.extent(site.normal)[1])
        .chain(surface(&soundings))
        .reduce(f64::max)
        .map(|level| (level, level))
}

fn outermost(rings: Vec<Loop>) -> Vec<Loop> {
    let is_inside = |ring: &Loop, other: &Loop| {
        other.signed_area().abs() > ring.signed_area().abs() && other.contains(site::middle(ring))
    };
    rings.iter().filter(|ring| !rings.iter().any(|other| is_inside(ring, other))).cloned().collect()
}

fn boss_levels(stock: &Stock, site: &Site) -> [f64; 2] {
    stock.part.steps.iter().rfind(|step| step.operation == Operation::Add).unwrap_or(stock.base).extent(site.normal)
}

fn swallows_a_void(stock: &Stock, site: &Site, tool: &Loop) -> bool {
    stock.voids(site).iter().any(|(ring, _)| site::encloses(tool, ring))
}

/// A size for a cut that the request gives none.
fn usual_cut(stock: &Stock, sizes: &mut Sizes, site: &Site) -> DVec2 {
    let is_pattern = sizes.count(Count).is_some_and(|count| count > 1)
        || sizes.step.any_of(&[Corners, Ends, Pcd, Circular, Grid, Along, Pitch]).is_some();
    let boss = stock
        .part
        .steps
        .iter()
        .rfind(|step| step.operation == Operation::Add)
        .filter(|step| site::parallel(step.plane.normal, site.normal));
    let narrowest = boss
        .map_or(site.size().min_element(), |step| {
            4.0 * step.faces[0].boundary.signed_area().abs() / step.faces[0].boundary.perimeter()
        })
        .min(site.size().min_element());
    let crowd = sizes.count(Count).unwrap_or(4).max(4) as f64;
    match profile::shape_of(sizes) {
        Circle | Polygon if is_pattern && !sizes.has(OnBoss) => {
            DVec2::splat((0.6 * site.size().x / crowd).min(0.1 * site.size().x).min(0.4 * site.size().y))
        }
        Circle | Polygon => {
            DVec2::splat(narrowest * if sizes.has(Depth) || sizes.has(Blind) || stock.is_round() { 0.5 } else { 0.3 })
        }
        _ if is_pattern => dvec2(0.5 * site.size().y, 0.3 * site.size().x / crowd),
        Slot => dvec2(0.5 * site.size().x, 0.25 * narrowest),
        _ => 0.5 * site.size(),
    }
}
