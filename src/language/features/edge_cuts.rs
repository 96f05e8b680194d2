//! Cuts that open to an edge or a bore: notches, grooves, keyways, flats and slits.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3, dvec2};

use super::placement::{Layout, on_face, put};
use super::prisms::{CLEAR, made, steps_by_level, through};
use super::profile::require;
use super::site::{self, Site, extent, positive};
use super::sizes::Sizes;
use super::stock::{Stock, as_circle};
use super::{Bench, Made};
use crate::language::directions::FACES;
use crate::language::vocabulary::Word::*;
use crate::part::{Edge, Face, Loop, Operation, Vertex};
use crate::{Error, Result};

/// A strip about the y axis, between two values of y.
fn strip(width: f64, from: f64, to: f64) -> Loop {
    Loop::rectangle(dvec2(0.0, from.midpoint(to)), dvec2(width, to - from))
}

/// The turn that takes the y axis to the side of a face that a step names, or to its first axis.
fn towards_named_side(sizes: &Sizes, site: &Site) -> f64 {
    let named = FACES.iter().find(|(word, _)| sizes.has(*word)).map(|(_, direction)| on_face(site, *direction));
    named.unwrap_or(DVec2::X).to_angle() - FRAC_PI_2
}

fn no_bore() -> Error {
    Error::Refused("the part has no bore".into())
}

impl Bench<'_> {
    pub(super) fn notch(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        let edges = notched_edges(&stock, sizes)?;
        let size = edges[0].size();
        let shape = sizes.step.shape().unwrap_or(if sizes.states(&[Diameter, Radius]) { Circle } else { Rect });
        let stated = if sizes.has(Corners) { sizes.get(Length) } else { None }
            .or_else(|| sizes.first(&[Width, Side, Size, Length]))
            .or_else(|| sizes.diameter(0));
        let width = stated.unwrap_or_else(|| sizes.assume(Width, 0.2 * size.x));
        let depth = sizes.get(Depth).or_else(|| {
            (sizes.has(Length) && sizes.has(Width))
                .then(|| sizes.get(if sizes.has(Corners) { Width } else { Length }))?
        });
        let depth = match depth {
            Some(depth) => depth,
            None if shape == Circle => width / 2.0,
            None if sizes.has(Side) || sizes.has(Size) => width,
            None => sizes.assume(Depth, (0.2 * size.y).max(if shape == Rect { 0.0 } else { 0.75 * width })),
        };
        require(depth > 0.0 && depth < size.y && width > 0.0 && width < size.x, "it is too large for the edge")?;
        let radius = width / 2.0;
        let tool = if shape == Rect || depth < radius - 1e-9 && shape != Circle {
            strip(width, -depth, CLEAR)
        } else if depth <= radius + 1e-9 {
            Loop::Circle { centre: dvec2(0.0, radius - depth), radius }
        } else {
            let vertices = [
                (-radius, radius - depth, 1.0),
                (radius, radius - depth, 0.0),
                (radius, CLEAR, 0.0),
                (-radius, CLEAR, 0.0),
            ];
            Loop::Path(vertices.map(|(x, y, bulge)| Vertex::new(x, y, bulge)).into())
        };
        let layouts = if sizes.has(Corners) {
            corner_notches(sizes, &edges, &tool, if shape == Circle { 0.0 } else { radius })
        } else if stock.is_round() && !edges[0].curved {
            let count = sizes.count(Count).unwrap_or(edges.len()).clamp(1, 360);
            let at_rim = put(&tool, dvec2(0.0, edges[0].high.y), 0.0);
            vec![Layout {
                tools: (0..count).map(|index| put(&at_rim, DVec2::ZERO, TAU * index as f64 / count as f64)).collect(),
                description: "round the rim",
            }]
        } else {
            let mut layouts = self.lay_out(sizes, &edges, &Loop::rectangle(DVec2::ZERO, dvec2(width, 1e-3)), &[])?;
            for (layout, edge) in layouts.iter_mut().zip(&edges) {
                layout
                    .tools
                    .iter_mut()
                    .for_each(|mark| *mark = put(&tool, dvec2(site::middle(mark).x, edge.high.y), 0.0));
            }
            layouts
        };
        let mut steps = Vec::new();
        for (edge, layout) in edges.iter().zip(&layouts) {
            let placed = layout
                .tools
                .iter()
                .map(|tool| (Face::from(tool.clone()), through(&self.part, edge, &within(edge, tool))));
            steps.extend(steps_by_level(edge, Operation::Cut, placed.collect()));
        }
        self.part.steps.extend(steps);
        Ok(made("notch", sizes, &layouts))
    }

    pub(super) fn groove(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        if stock.is_round()
            && (sizes.has(Around)
                || sizes.has(OnSide)
                || stock.is_long() && sizes.step.any_of(&[FromEnd, FromFarEnd]).is_some())
        {
            return self.ring_groove(sizes);
        }
        let face = stock.sites(sizes)?.swap_remove(0);
        let runs_across = sizes.step.any_of(&[Crosswise, AtEnd, AtFarEnd, Ends, FromEnd, FromFarEnd]).is_some();
        let site = face.along_edge(if runs_across { DVec2::Y } else { DVec2::X });
        let width = sizes.or(Width, 0.25 * site.size().x);
        let layouts = match sizes.first(&[Diameter, Pcd]) {
            Some(mean) => {
                let circle = |radius| Loop::Circle { centre: DVec2::ZERO, radius };
                let mark = Loop::Circle { centre: dvec2(mean / 2.0, 0.0), radius: width / 2.0 };
                let levels = self.blind(sizes, &self.part, &site, &mark)?;
                let ring = Face { boundary: circle((mean + width) / 2.0), holes: vec![circle((mean - width) / 2.0)] };
                self.part.steps.push(site.step(Operation::Cut, &[ring], levels));
                return Ok(Made::one("groove"));
            }
            None => self.lay_out(
                sizes,
                std::slice::from_ref(&site),
                &strip(width, -site.size().y / 2.0, site.size().y / 2.0),
                &[],
            )?,
        };
        let mut tools = layouts[0].tools.clone();
        if sizes.has(Both) && sizes.has(AtSide) {
            tools.push(site::moved(&tools[0], |point| dvec2(-point.x, point.y)));
        }
        let placed =
            tools.iter().map(|tool| Ok((Face::from(tool.clone()), self.blind(sizes, &self.part, &site, tool)?)));
        let steps = steps_by_level(&site, Operation::Cut, placed.collect::<Result<_>>()?);
        self.part.steps.extend(steps);
        Ok(made("groove", sizes, &layouts))
    }

    fn ring_groove(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        let (top, solids) = (stock.top(), self.part.steps.iter().collect::<Vec<_>>());
        let side = Site { is_edge: true, ..Site::facing(&solids, stock.long, positive(stock.up)) };
        let width = sizes.or(Width, 0.1 * top.size().x);
        let layouts =
            self.lay_out(sizes, std::slice::from_ref(&side), &Loop::rectangle(DVec2::ZERO, dvec2(width, 1e-3)), &[])?;
        let mut placed = Vec::new();
        for mark in &layouts[0].tools {
            let surface = side
                .material(&self.part, site::middle(mark))
                .first()
                .map(|material| material[0] - top.origin.dot(side.normal));
            let outer = surface.ok_or_else(|| Error::Refused("it lies beyond the end".into()))?;
            let root =
                sizes.diameter(0).map(|root| root / 2.0).unwrap_or_else(|| outer - sizes.or(Depth, 0.15 * outer));
            require(root > 0.0 && root < outer, "its depth does not fit the shaft")?;
            let circle = |radius| Loop::Circle { centre: DVec2::ZERO, radius };
            placed.push((
                Face { boundary: circle(outer + CLEAR), holes: vec![circle(root)] },
                mark.bounds().map(|corner| side.to_world(corner).dot(stock.up)),
            ));
        }
        self.part.steps.extend(steps_by_level(&top, Operation::Cut, placed));
        Ok(made("groove", sizes, &layouts))
    }

    /// The radius and the levels of a cut along the last `length` of a round body, or along its end section.
    fn shaft_end(&self, sizes: &mut Sizes, top: &Site) -> Result<(f64, [f64; 2])> {
        let solids = self.part.steps.iter().filter(|step| step.operation == Operation::Add);
        let sign = if sizes.has(OnLargeEnd) || sizes.has(OnBottom) { -1.0 } else { 1.0 };
        let end = solids.max_by(|a, b| a.extent(sign * top.normal)[1].total_cmp(&b.extent(sign * top.normal)[1]));
        let round = end.and_then(|step| Some((as_circle(&step.faces[0].boundary)?.1, step.extent(sign * top.normal))));
        let (radius, [low, high]) = round.ok_or_else(|| Error::Refused("the part is not round there".into()))?;
        Ok((radius, [sizes.get(Length).map_or(low, |length| high - length) * sign, high * sign]))
    }

    pub(super) fn keyway(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        let top = stock.top();
        let bore = stock.bore(&top).filter(|_| !sizes.has(OnSide));
        let (centre, tool, levels) = if let Some((centre, radius)) = bore {
            let width = sizes.or(Width, 0.55 * radius);
            let stated = sizes.get(FromAxis).or_else(|| Some(sizes.get(Over)? - radius));
            let floor = stated.unwrap_or_else(|| radius + sizes.or(Depth, 0.45 * width));
            require(floor > radius && width < 2.0 * radius, "its size does not fit the bore")?;
            let [bottom, rim] = extent(&self.part.steps, top.normal);
            (centre, strip(width, 0.0, floor), [sizes.get(Length).map_or(bottom, |length| rim - length), rim])
        } else {
            let (radius, levels) = self.shaft_end(sizes, &top).map_err(|_| no_bore())?;
            let width = sizes.or(Width, 0.55 * radius);
            let stated = sizes.get(FromAxis).or_else(|| Some(sizes.get(Over)? - radius));
            let floor = stated.unwrap_or_else(|| radius - sizes.or(Depth, 0.6 * width));
            require(floor < radius && floor > 0.0 && width < 2.0 * radius, "its size does not fit the shaft")?;
            (DVec2::ZERO, strip(width, floor, radius + CLEAR), levels)
        };
        let tools = evenly_round(sizes, &top, &tool, centre);
        require(
            !self.verify || bore.is_none() || tools.iter().all(|tool| top.holds(&tool.boundary)),
            "it would break through the wall",
        )?;
        self.part.steps.push(top.step(Operation::Cut, &tools, levels));
        Ok(Made { count: tools.len(), ..Made::one("keyway") })
    }

    pub(super) fn flat(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        let top = stock.top();
        let (centre, radius, levels) = if sizes.has(Inside) {
            let (centre, radius) = stock.bore(&top).ok_or_else(no_bore)?;
            let beside = top.material(&self.part, centre + dvec2(1.001 * radius, 0.0));
            (centre, radius, *beside.first().ok_or_else(no_bore)?)
        } else {
            let (radius, levels) = self.shaft_end(sizes, &top)?;
            (DVec2::ZERO, radius, levels)
        };
        let is_pair = sizes.has(Both) || sizes.count(Count).is_some_and(|count| count % 2 == 0);
        let across = sizes.first(&[Over, Flats]).map(|over| if is_pair { over / 2.0 } else { over - radius });
        let flat = across.or_else(|| sizes.get(FromAxis)).unwrap_or_else(|| radius - sizes.or(Depth, 0.2 * radius));
        require(flat.abs() < radius, "its size does not fit the diameter")?;
        let (operation, tool) = if sizes.has(Inside) {
            let half = (radius * radius - flat * flat).sqrt();
            let arc = Edge::through(dvec2(half, flat), dvec2(0.0, radius), dvec2(-half, flat));
            (
                Operation::Add,
                Loop::Path(vec![Vertex { point: arc.start, bulge: arc.bulge }, Vertex { point: arc.end, bulge: 0.0 }]),
            )
        } else {
            (Operation::Cut, strip(2.0 * (radius + CLEAR), flat, radius + CLEAR))
        };
        let tools = evenly_round(sizes, &top, &tool, centre);
        self.part.steps.push(top.step(operation, &tools, levels));
        Ok(Made { count: tools.len(), ..Made::one("flat") })
    }

    pub(super) fn slit(&mut self, sizes: &mut Sizes) -> Result<Made> {
        let stock = Stock::of(&self.part)?;
        let top = stock.top();
        let (centre, radius) = stock.bore(&top).ok_or_else(no_bore)?;
        let width = sizes.or(Width, 0.2 * radius);
        require(width > 0.0 && width < 2.0 * radius, "it is as wide as the bore")?;
        let nearer_end = if centre.x < -1e-6 && !FACES.iter().any(|(word, _)| sizes.has(*word)) {
            FRAC_PI_2
        } else {
            towards_named_side(sizes, &top)
        };
        let outward = DVec2::from_angle(nearer_end + FRAC_PI_2).round();
        let tool = put(&strip(width, 0.0, top.reach(outward) - centre.dot(outward) + CLEAR), centre, nearer_end);
        self.part.steps.push(top.step(Operation::Cut, &[tool.into()], extent(&self.part.steps, top.normal)));
        Ok(Made::one("slit"))
    }
}

/// Copies of a tool that points along y, turned to the named side and spaced evenly from there.
fn evenly_round(sizes: &mut Sizes, site: &Site, tool: &Loop, centre: DVec2) -> Vec<Face> {
    let count = sizes.count(Count).unwrap_or(if sizes.has(Both) { 2 } else { 1 }).clamp(1, 360);
    let first = towards_named_side(sizes, site) + sizes.angle(StartAngle).or_else(|| sizes.angle(Turn)).unwrap_or(0.0);
    let between = sizes.angle(Angle).unwrap_or(TAU / count as f64);
    (0..count).map(|index| put(tool, centre, first + between * index as f64).into()).collect()
}

/// The faces that notches go through, each turned so that the notched edge is at its greatest y.
fn notched_edges(stock: &Stock, sizes: &mut Sizes) -> Result<Vec<Site>> {
    let has_rim = stock.cavity().is_some_and(|floored| floored || stock.is_long()) && !sizes.has(Corners);
    let on_arm = sizes
        .step
        .any_of(&[OnFoot, OnUpright, OnLongLeg, OnShortLeg, OnLegs, Leg, OnWeb, OnFlange, OnFlanges])
        .is_some();
    if on_arm {
        let edge = |site: &Site| site.along_edge(site.tip.unwrap_or(DVec2::NEG_X));
        return Ok(stock.sites(sizes)?.iter().map(edge).collect());
    }
    let side = stock.named_side(sizes).unwrap_or(if sizes.has(Ends) || sizes.has(AtEnd) && stock.is_long() {
        -stock.long
    } else {
        -stock.short
    });
    let is_pair = sizes.has(Both) || sizes.has(Corners) && !sizes.has(Single) || sizes.has(Ends) && !sizes.has(OnSide);
    let edge = |side: DVec3| {
        if has_rim {
            let wall = Site {
                one_wall: true,
                curved: stock.is_round(),
                ..Site::facing(&[stock.base], side, positive(stock.up.cross(side)))
            };
            return wall.along_edge(wall.direction(stock.up));
        }
        let top = stock.top();
        top.along_edge(top.direction(side))
    };
    Ok([side, -side].into_iter().take(if is_pair { 2 } else { 1 }).map(edge).collect())
}

/// `inset` is how far a notch's middle is from the corner, along the edge.
fn corner_notches(sizes: &mut Sizes, edges: &[Site], tool: &Loop, inset: f64) -> Vec<Layout> {
    let count = sizes.count(Count).unwrap_or(4);
    let layout = |(index, edge): (usize, &Site)| {
        let ends = [edge.low.x + inset, edge.high.x - inset];
        let ends = match count {
            _ if sizes.has(Diagonal) => &ends[index..=index],
            2 if sizes.has(OnEnd) => &ends[..if index == 0 { 2 } else { 0 }],
            _ => &ends[..count.saturating_sub(2 * index).min(2)],
        };
        Layout {
            tools: ends.iter().map(|x| put(tool, dvec2(*x, edge.high.y), 0.0)).collect(),
            description: "in the corners",
        }
    };
    edges.iter().enumerate().map(layout).collect()
}

/// The part of a notch's bounds that lies on the face, for soundings.
fn within(edge: &Site, tool: &Loop) -> Loop {
    let [low, high] = tool.bounds().map(|corner| corner.clamp(edge.low, edge.high));
    Loop::rectangle(low.midpoint(high), high - low)
}
