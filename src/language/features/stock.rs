//! Recognises what kind of body a part is from its loops, and finds the faces that a step names.

use glam::{DVec2, DVec3};

use super::corners;
use super::site::{self, Site, extent, parallel, positive};
use super::sizes::Sizes;
use crate::language::directions::FACES;
use crate::language::quantity::MM_PER_INCH;
use crate::language::vocabulary::Word::*;
use crate::part::{Loop, Operation, Part, Step};
use crate::{Error, Result};

pub struct Stock<'a> {
    pub part: &'a Part,
    /// The widest step along the first step's axis.
    pub base: &'a Step,
    /// Its outline.
    pub boundary: &'a Loop,
    /// Along the extrusion, towards the top.
    pub up: DVec3,
    /// The base sketch's longer direction, and its shorter.
    pub long: DVec3,
    pub short: DVec3,
}

/// A straight-sided section, by the outward directions of its arms' outer faces.
enum Section {
    Angle { foot: DVec3, upright: DVec3 },
    Flanged { web: DVec3, flanges: Vec<DVec3> },
}

/// The centre and radius of a loop that is a circle, drawn as one or as arcs.
pub fn as_circle(ring: &Loop) -> Option<(DVec2, f64)> {
    if let Loop::Circle { centre, radius } = ring {
        return Some((*centre, *radius));
    }
    let first = ring.edges().next().filter(|edge| edge.is_arc())?;
    let on_circle =
        |edge: crate::part::Edge| edge.is_arc() && edge.centre().distance(first.centre()) < 1e-6 * first.radius();
    ring.edges().all(on_circle).then(|| (first.centre(), first.radius()))
}

impl<'a> Stock<'a> {
    pub fn of(part: &'a Part) -> Result<Self> {
        let missing = || Error::Refused("there is no body to put it on".into());
        let axis = part.steps.first().ok_or_else(missing)?.plane.normal;
        let solids =
            part.steps.iter().filter(|step| step.operation == Operation::Add && parallel(step.plane.normal, axis));
        let outlines = solids.flat_map(|step| step.faces.iter().map(move |face| (step, &face.boundary)));
        let wider = |new: &Loop, old: &Loop| new.signed_area().abs() > 1.001 * old.signed_area().abs();
        let (base, boundary) =
            outlines.reduce(|best, next| if wider(next.1, best.1) { next } else { best }).ok_or_else(missing)?;
        let [x, y] = [base.plane.x_axis, base.plane.y_axis()].map(positive);
        let width = |direction| extent([base], direction)[1] - extent([base], direction)[0];
        let is_across = width(y) > 1.001 * width(x) || width(y) > 0.999 * width(x) && y.x > 0.9;
        let (long, short) = if is_across { (y, x) } else { (x, y) };
        Ok(Self { part, base, boundary, up: if axis.z < -0.5 { -axis } else { axis }, long, short })
    }

    /// The base's size in a direction.
    pub fn width(&self, direction: DVec3) -> f64 {
        let [low, high] = self.base.extent(direction);
        high - low
    }

    pub fn is_round(&self) -> bool {
        as_circle(self.boundary).is_some()
    }

    /// Whether the extrusion is the part's length, as a rod's is.
    pub fn is_long(&self) -> bool {
        let [low, high] = extent(&self.part.steps, self.up);
        high - low > 1.001 * self.width(self.long)
    }

    /// The loops, on a site, of the voids that run along its normal, each with its levels.
    pub fn voids(&self, site: &Site) -> Vec<(Loop, [f64; 2])> {
        let mut voids = Vec::new();
        for step in self.part.steps.iter().filter(|step| parallel(step.plane.normal, site.normal)) {
            for face in &step.faces {
                let loops =
                    if step.operation == Operation::Cut { std::slice::from_ref(&face.boundary) } else { &face.holes };
                voids.extend(loops.iter().map(|ring| (site.project(&step.plane, ring), step.extent(site.normal))));
            }
        }
        voids
    }

    /// Whether the body is a shell around one large void, and if so whether that has a floor.
    pub fn cavity(&self) -> Option<bool> {
        let (top, [bottom, rim]) = (self.top(), extent(&self.part.steps, self.up));
        let is_large = |ring: &Loop| ring.signed_area().abs() > 0.45 * self.boundary.signed_area().abs();
        let (_, levels) = self
            .voids(&top)
            .into_iter()
            .find(|(ring, levels)| is_large(ring) && levels[1] - levels[0] > 0.5 * (rim - bottom))?;
        Some(levels[0] > bottom + 1e-6 || levels[1] < rim - 1e-6)
    }

    pub fn top(&self) -> Site {
        let mut site = Site::facing(&[self.base], self.up, self.long);
        let outline = site.project(&self.base.plane, self.boundary);
        let sharp = corners::sharpen(&outline).0;
        site.outline = (self.base.faces.len() == 1).then_some(outline);
        // The middle of a triangle or a pentagon is not the middle of its bounds.
        let lengths: Vec<_> = sharp.edges().map(|edge| edge.length()).collect();
        let is_regular = lengths.len() == 3 || lengths.iter().all(|length| (length / lengths[0] - 1.0).abs() < 1e-6);
        if lengths.len() % 2 == 1 && is_regular && sharp.edges().all(|edge| !edge.is_arc()) {
            return site.centred_on(sharp.edges().map(|edge| edge.start).sum::<DVec2>() / lengths.len() as f64);
        }
        site
    }

    /// The face that looks along `normal`.
    fn side(&self, normal: DVec3, sizes: &Sizes) -> Site {
        if parallel(normal, self.up) {
            return Site { normal, ..self.top() };
        }
        let solids: Vec<_> = self
            .part
            .steps
            .iter()
            .filter(|step| step.operation == Operation::Add && parallel(step.plane.normal, self.up))
            .collect();
        let hub = solids.iter().rev().find(|step| !std::ptr::eq(**step, self.base));
        let steps = match hub {
            Some(hub) if sizes.has(OnBoss) || self.is_round() && !self.is_long() => vec![*hub],
            _ if self.is_round() || self.is_long() || self.cavity().is_some() || sizes.has(FromBottom) => solids,
            _ => vec![self.base],
        };
        let (level, floored) = (positive(self.up.cross(normal)), self.cavity() == Some(true));
        let curved = steps.iter().all(|step| step.faces.iter().all(|face| as_circle(&face.boundary).is_some()));
        let runs_up = !floored && (curved || self.width(self.up) > 1.001 * self.width(level));
        let site = Site::facing(&steps, normal, if runs_up { positive(self.up) } else { level });
        Site { one_wall: floored || sizes.has(OneWall), curved, ..site }
    }

    /// The faces that a step's feature goes on.
    pub fn sites(&self, sizes: &mut Sizes) -> Result<Vec<Site>> {
        let mut sites = match self.section_sites(sizes)? {
            Some(sites) if sizes.has(OnBottom) => sites.iter().map(Site::reversed).collect(),
            Some(sites) => sites,
            None => vec![self.side(self.sized_face(sizes)?.unwrap_or_else(|| self.facing(sizes)), sizes)],
        };
        if sizes.has(Both) && sites.len() == 1 {
            sites.push(sites[0].reversed());
        }
        Ok(sites)
    }

    /// The face that a step gives by its two sizes, as its outward direction.
    fn sized_face(&self, sizes: &mut Sizes) -> Result<Option<DVec3>> {
        let stated = sizes.selecting(FaceSize);
        let [first, second] = stated[..] else { return Ok(None) };
        let faces = [
            (self.up, [self.long, self.short]),
            (-self.short, [self.long, self.up]),
            (-self.long, [self.short, self.up]),
        ];
        let has_sizes = |sides: &[DVec3; 2]| {
            let [a, b] = sides.map(|side| self.width(side));
            // The unit is seldom said again.
            let misfit =
                |mm: f64| (a.max(b) - mm * first.max(second)).abs() + (a.min(b) - mm * first.min(second)).abs();
            [1.0, 10.0, MM_PER_INCH].into_iter().any(|mm| misfit(mm) < 0.1)
        };
        let named = self.facing(sizes);
        let mut fitting = faces.into_iter().filter(|(_, sides)| has_sizes(sides)).map(|(normal, _)| normal);
        let face = fitting.clone().find(|normal| parallel(*normal, named)).map(|_| named).or(fitting.next());
        face.map(Some).ok_or_else(|| Error::Refused("the part has no face of those sizes".into()))
    }

    /// The first wall or edge that a step names, as its outward direction.
    pub fn named_side(&self, sizes: &Sizes) -> Option<DVec3> {
        let nearest = |wanted: DVec3| {
            let axes = [self.long, self.short, self.up].into_iter().flat_map(|axis| [axis, -axis]);
            axes.max_by(|a, b| a.dot(wanted).total_cmp(&b.dot(wanted)))
        };
        let named = FACES.iter().find(|(word, _)| sizes.has(*word)).and_then(|(_, direction)| nearest(*direction));
        named.or(sizes.has(OnSide).then_some(-self.short)).or(sizes.has(OnEnd).then_some(-self.long))
    }

    fn facing(&self, sizes: &Sizes) -> DVec3 {
        let is_rectangle = corners::sharpen(self.boundary).0.curve_count() == 4;
        if sizes.has(OnEnd) && (self.is_round() || self.is_long() && self.cavity().is_none()) {
            return self.up;
        }
        if let Some(side) = self.named_side(sizes) {
            return side;
        }
        if sizes.has(OnLargeEnd) || sizes.has(OnSmallEnd) {
            let area_at = |direction: DVec3| {
                let last = self
                    .part
                    .steps
                    .iter()
                    .filter(|step| step.operation == Operation::Add)
                    .max_by(|a, b| a.extent(direction)[1].total_cmp(&b.extent(direction)[1]));
                last.map_or(0.0, |step| step.faces.iter().map(|face| face.boundary.signed_area().abs()).sum())
            };
            return if (area_at(self.up) > area_at(-self.up)) == sizes.has(OnLargeEnd) { self.up } else { -self.up };
        }
        let open_tube = is_rectangle && self.is_long() && self.cavity() == Some(false) && sizes.step.head == Cut;
        // A block drawn on its side still has its top upwards.
        let lies_down = is_rectangle
            && self.up.z.abs() < 1e-6
            && self.width(self.up) > self.width(DVec3::Z)
            && self.voids(&self.top()).is_empty();
        let top = if lies_down {
            DVec3::Z
        } else if open_tube {
            -self.short
        } else {
            self.up
        };
        if sizes.has(OnBottom) { -top } else { top }
    }

    fn section(&self) -> Option<Section> {
        let top = self.top();
        let sharp = corners::sharpen(&top.project(&self.base.plane, self.boundary)).0;
        let is_square = sharp.edges().all(|edge| !edge.is_arc() && edge.direction_at(0.0).abs().min_element() < 1e-6);
        // An arm's outer face is an edge that covers one whole side of the bounds.
        let is_arm = |outward: &DVec2| {
            let covers = |edge: crate::part::Edge| {
                edge.middle().dot(*outward) > top.reach(*outward) - 1e-6
                    && edge.length() > top.size().dot(outward.perp().abs()) - 1e-6
            };
            sharp.edges().any(covers)
        };
        let sides = [DVec2::NEG_Y, DVec2::NEG_X, DVec2::Y, DVec2::X].into_iter().filter(is_arm);
        let mut arms: Vec<_> = sides.map(|side| top.to_world(side) - top.origin).collect();
        arms.sort_by(|a, b| (a.z + a.y / 2.0).total_cmp(&(b.z + b.y / 2.0)));
        let lone = arms.iter().copied().find(|arm| !arms.contains(&-*arm));
        match (is_square.then_some(sharp.curve_count())?, arms.len()) {
            (6, 2) => Some(Section::Angle { foot: arms[0], upright: arms[1] }),
            (8, 3) => Some(Section::Flanged {
                web: -lone?,
                flanges: arms.into_iter().filter(|arm| Some(*arm) != lone).collect(),
            }),
            (8, 1) | (12, 2) => Some(Section::Flanged { web: positive(arms[0].cross(self.up)), flanges: arms }),
            _ => None,
        }
    }

    /// The inside corner of an L, with the directions from it along the foot and along the upright.
    pub fn heel(&self) -> Option<(DVec3, [DVec3; 2])> {
        let Section::Angle { foot, upright } = self.section()? else { return None };
        let inside = corners::corners(&corners::sharpen(self.boundary).0).into_iter().find(|corner| !corner.convex)?;
        Some((self.base.plane.to_world(inside.point, 0.0), [-upright, -foot]))
    }

    /// `None` if the step goes on an ordinary face.
    fn section_sites(&self, sizes: &mut Sizes) -> Result<Option<Vec<Site>>> {
        let named =
            sizes.step.any_of(&[OnFoot, OnUpright, OnLongLeg, OnShortLeg, OnLegs, Leg, OnWeb, OnFlange, OnFlanges]);
        let section =
            self.section().filter(|_| named.is_some() || self.stands_on_edge() && self.named_side(sizes).is_none());
        match (section, named) {
            (Some(Section::Angle { foot, upright }), _) => {
                Ok(Some(self.legs(sizes, [(foot, upright), (upright, foot)])?))
            }
            (Some(Section::Flanged { web, flanges }), _) => {
                let (is_pair, first_flange) = (flanges.len() > 1, flanges[0]);
                let on_flanges = sizes.has(OnFlanges) || sizes.has(OnLegs) || sizes.has(Both) && named != Some(OnWeb);
                let normals = match named {
                    None | Some(OnWeb) if flanges.len() > 1 || named.is_some() => vec![web],
                    Some(OnFoot) if flanges.len() > 1 && !parallel(flanges[0], DVec3::Z) => vec![web],
                    _ if on_flanges => flanges,
                    _ => vec![flanges[0]],
                };
                let site = |normal| {
                    let mut site = self.arm(normal, None);
                    // A U's flanges and a T's stem each have one free edge.
                    let tip = if is_pair { web } else { -first_flange };
                    let has_tip =
                        corners::sharpen(self.boundary).0.curve_count() == 8 && parallel(normal, web) != is_pair;
                    site.tip = has_tip.then(|| site.direction(tip));
                    site
                };
                Ok(Some(normals.into_iter().map(site).collect()))
            }
            // A disc under a hub is a flange too, and a box's base its foot.
            (None, None | Some(OnFlange | OnFoot)) => Ok(None),
            (None, Some(word)) => {
                Err(Error::Refused(format!("the part has no {}", word.prose().trim_start_matches("on "))))
            }
        }
    }

    /// Whether a section is extruded further than its walls are thick, as a bracket is and an L-shaped plate is not.
    fn stands_on_edge(&self) -> bool {
        self.base.depth() > 2.0 * self.boundary.signed_area().abs() / self.boundary.perimeter()
    }

    /// `arms` holds the outward direction of each leg with that of the other.
    fn legs(&self, sizes: &mut Sizes, arms: [(DVec3, DVec3); 2]) -> Result<Vec<Site>> {
        let lengths = arms.map(|(_, other)| self.width(other));
        let longer = usize::from(lengths[1] > 1.001 * lengths[0]);
        let chosen = match sizes.selecting(Leg).first() {
            Some(length) => {
                let nearest = usize::from((lengths[1] - length).abs() < (lengths[0] - length).abs());
                vec![nearest]
            }
            None if sizes.has(OnLegs) || sizes.has(Both) || sizes.has(OnFoot) && sizes.has(OnUpright) => vec![0, 1],
            None if sizes.has(OnLongLeg) => vec![longer],
            None if sizes.has(OnShortLeg) => vec![1 - longer],
            None => vec![usize::from(sizes.has(OnUpright))],
        };
        Ok(chosen.into_iter().map(|index| arms[index]).map(|(outward, other)| self.leg(outward, -other)).collect())
    }

    fn leg(&self, outward: DVec3, tip: DVec3) -> Site {
        if self.stands_on_edge() {
            return self.arm(-outward, Some(tip));
        }
        // The leg of a flat L is a strip of its top face.
        let mut site = Site::facing(&[self.base], self.up, -tip);
        let inner = self.heel().map_or(DVec2::ZERO, |(corner, _)| site.to_site(corner));
        *if site.direction(outward).y > 0.0 { &mut site.low.y } else { &mut site.high.y } = inner.y;
        site.tip = Some(DVec2::NEG_X);
        let middle = site.low.midpoint(site.high);
        site.centred_on(middle)
    }

    fn arm(&self, normal: DVec3, tip: Option<DVec3>) -> Site {
        let across = tip.map_or(positive(self.up.cross(normal)), |tip| -tip);
        // A bracket's leg runs from tip to heel even when the bracket is somewhat wider than that.
        let runs_along = self.base.depth() > self.width(across) * if tip.is_some() { 2.001 } else { 1.001 };
        let mut site = Site::facing(&[self.base], normal, if runs_along { positive(self.up) } else { across });
        site.one_wall = true;
        site.tip = tip.map(|tip| site.direction(tip));
        site
    }

    /// The centre and radius of the round hole that the part is built around.
    pub fn bore(&self, top: &Site) -> Option<(DVec2, f64)> {
        let circles = self.voids(top).into_iter().filter_map(|(ring, _)| as_circle(&ring));
        let circles: Vec<_> = circles.collect();
        let central =
            circles.iter().filter(|(centre, radius)| centre.length() < *radius).min_by(|a, b| a.1.total_cmp(&b.1));
        central.or_else(|| circles.iter().max_by(|a, b| a.1.total_cmp(&b.1))).copied()
    }

    /// The middles of the faces of the last step that stands on the base.
    pub fn boss_centres(&self) -> Vec<DVec3> {
        let boss = self.part.steps.iter().skip(1).rfind(|step| step.operation == Operation::Add);
        boss.map_or(Vec::new(), |step| {
            step.faces.iter().map(|face| step.plane.to_world(site::middle(&face.boundary), 0.0)).collect()
        })
    }
}
