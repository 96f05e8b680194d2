//! The outlines of the shapes that a program can name. Length runs along x.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, dvec2};

use super::corners::{self, Finish};
use super::sizes::Sizes;
use crate::language::vocabulary::Word::{self, *};
use crate::part::{Loop, Vertex};
use crate::{Error, Result};

const MOST_SIDES: usize = 360;

/// The step's shape, or the one that its sizes imply.
pub fn shape_of(sizes: &Sizes) -> Word {
    let implied = [(Sides, Polygon), (Flats, Polygon), (Centres, Slot), (Length, Rect), (Side, Rect)];
    sizes
        .step
        .shape()
        .or_else(|| implied.into_iter().find(|(key, _)| sizes.has(*key)).map(|(_, shape)| shape))
        .unwrap_or(Circle)
}

/// The outline, about the origin. Sizes that the request leaves open come out near `usual`, a length and a width.
pub fn outline(sizes: &mut Sizes, usual: DVec2) -> Result<Loop> {
    let ring = match shape_of(sizes) {
        Rect | Cube => {
            let size = length_and_width(sizes, usual);
            Loop::rectangle(DVec2::ZERO, if size.y > size.x * 1.001 { dvec2(size.y, size.x) } else { size })
        }
        Slot => slot(sizes, usual)?,
        Dee => dee(sizes, usual)?,
        Semicircle => {
            let radius = diameter(sizes, usual.y) / 2.0;
            Loop::Path(vec![Vertex::new(-radius, -radius / 2.0, 0.0), Vertex::new(radius, -radius / 2.0, 1.0)])
        }
        Polygon => polygon(sizes, usual.y)?,
        shape @ (Triangle | Gusset) => {
            let DVec2 { x, y } = length_and_width(sizes, usual);
            let points = [dvec2(0.0, 0.0), dvec2(x, 0.0), dvec2(if shape == Gusset { 0.0 } else { x / 2.0 }, y)];
            let centroid = points.iter().sum::<DVec2>() / 3.0;
            Loop::polygon(points.map(|point| point - centroid))
        }
        Trapezoid => {
            let DVec2 { x, y } = length_and_width(sizes, usual);
            let top = sizes.or(TopLength, 0.6 * x);
            let left = if sizes.has(SquareEnd) { -x / 2.0 } else { -top / 2.0 };
            polygon_of(&[(-x / 2.0, -y / 2.0), (x / 2.0, -y / 2.0), (left + top, y / 2.0), (left, y / 2.0)])
        }
        Ell | Tee | Channel | Beam | Cross => section(sizes, usual)?,
        _ => Loop::Circle { centre: DVec2::ZERO, radius: diameter(sizes, usual.y) / 2.0 },
    };
    let [low, high] = ring.bounds();
    require((high - low).min_element() > 0.0 && ring.signed_area() > 0.0, "a size is zero")?;
    let ring = match sizes.get(Play) {
        Some(play) => corners::offset(&ring, play / 2.0)
            .ok_or_else(|| Error::Refused("its clearance does not suit its shape".into()))?,
        None => ring,
    };
    match sizes.get(CornerRadius) {
        Some(radius) => corners::finish(&ring, |corner| corner.convex.then_some(Finish::Round(radius))),
        None => Ok(ring),
    }
}

pub fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Refused(otherwise.to_owned())) }
}

fn polygon_of(points: &[(f64, f64)]) -> Loop {
    Loop::polygon(points.iter().copied().map(DVec2::from))
}

fn diameter(sizes: &mut Sizes, usual: f64) -> f64 {
    sizes.diameter(0).or_else(|| sizes.first(&[Size, Width, Side])).unwrap_or_else(|| sizes.assume(Diameter, usual))
}

fn length_and_width(sizes: &mut Sizes, usual: DVec2) -> DVec2 {
    if sizes.has(Side) || sizes.has(Size) || sizes.has(Cube) {
        let side = sizes.first_or(&[Side, Size, Length], usual.y);
        // "20 square, 100 long" may come as a side and a length.
        return dvec2(sizes.get(Length).filter(|_| !sizes.has(Cube)).unwrap_or(side), side);
    }
    let width = sizes.get(Width);
    let length = sizes.or(Length, width.map_or(usual.x, |width| width * usual.x / usual.y));
    dvec2(
        length,
        width.unwrap_or_else(|| sizes.assume(Width, (length * usual.y / usual.x).min(1.5 * usual.y).max(length / 5.0))),
    )
}

fn end_width(sizes: &mut Sizes, usual: DVec2) -> f64 {
    let stated = sizes.get(Width).or_else(|| sizes.diameter(0));
    stated.unwrap_or_else(|| {
        let length = sizes.first(&[Length, Centres]).unwrap_or(usual.x);
        sizes.assume(Width, (length / 4.0).min(usual.y))
    })
}

/// The distance between the centres of the ends, where `beyond` is how far the round ends add to it.
fn centres(sizes: &mut Sizes, beyond: f64, usual: f64) -> Result<f64> {
    let centres = sizes.get(Centres).unwrap_or_else(|| sizes.or(Length, usual.max(2.5 * beyond)) - beyond);
    require(centres > 0.0, "its length is too short for its round ends")?;
    Ok(centres)
}

fn slot(sizes: &mut Sizes, usual: DVec2) -> Result<Loop> {
    let first = end_width(sizes, usual) / 2.0;
    let second = sizes.nth(Width, 1).or_else(|| sizes.diameter(1)).map_or(first, |diameter| diameter / 2.0);
    let centres = centres(sizes, first + second, usual.x)?;
    require((first - second).abs() < centres, "one round end lies inside the other")?;
    let lean = ((first - second) / centres).asin();
    let (left, spoke) = (dvec2(-(centres + second - first) / 2.0, 0.0), dvec2(lean.sin(), lean.cos()));
    let (right, below) = (left + dvec2(centres, 0.0), dvec2(spoke.x, -spoke.y));
    let bulge = |sweep: f64| if lean == 0.0 { 1.0 } else { (sweep / 4.0).tan() };
    Ok(Loop::Path(vec![
        Vertex { point: left + below * first, bulge: 0.0 },
        Vertex { point: right + below * second, bulge: bulge(PI - 2.0 * lean) },
        Vertex { point: right + spoke * second, bulge: 0.0 },
        Vertex { point: left + spoke * first, bulge: bulge(PI + 2.0 * lean) },
    ]))
}

fn dee(sizes: &mut Sizes, usual: DVec2) -> Result<Loop> {
    let radius = end_width(sizes, usual) / 2.0;
    let straight = centres(sizes, radius, usual.x)?;
    let (left, right) = ((radius - straight) / 2.0, (radius + straight) / 2.0);
    let vertices = [(left, -radius, 0.0), (right, -radius, 0.0), (right, radius, 0.0), (left, radius, 1.0)];
    Ok(Loop::Path(vertices.map(|(x, y, bulge)| Vertex::new(x, y, bulge)).into()))
}

fn polygon(sizes: &mut Sizes, usual: f64) -> Result<Loop> {
    let sides = sizes.count(Sides).unwrap_or(6);
    require((3..=MOST_SIDES).contains(&sides), &format!("a polygon has 3 to {MOST_SIDES} sides"))?;
    let half_angle = PI / sides as f64;
    // With an odd number of sides, a flat faces a corner.
    let flats_per_radius = half_angle.cos() + if sides.is_multiple_of(2) { half_angle.cos() } else { 1.0 };
    let stated = (!sizes.states(&[Flats])).then(|| {
        sizes.diameter(0).map(|diameter| diameter / 2.0).or_else(|| Some(sizes.get(Side)? / (2.0 * half_angle.sin())))
    });
    let radius = stated.flatten().unwrap_or_else(|| sizes.first_or(&[Flats, Width, Size], usual) / flats_per_radius);
    let corner = |index: usize| DVec2::from_angle(half_angle - FRAC_PI_2 + TAU * index as f64 / sides as f64);
    let exact = |value: f64| if value.abs() < 1e-15 { 0.0 } else { value };
    Ok(Loop::polygon((0..sides).map(|index| corner(index).map(exact) * radius)))
}

/// L, T, U, I and cross sections.
fn section(sizes: &mut Sizes, usual: DVec2) -> Result<Loop> {
    let shape = shape_of(sizes);
    let [first, second] = match shape {
        Ell => [[Foot, Side, Length], [Upright, Side, Width]],
        Cross => [[Length, Side, Width], [Width, Side, Length]],
        _ => [[Web, Side, Length], [Flange, Side, Width]],
    };
    let other = sizes.first(&second);
    let long = sizes.first_or(&first, other.unwrap_or(usual.x));
    let short = other.unwrap_or_else(|| sizes.assume(second[0], if shape == Channel { 0.5 } else { 0.75 } * long));
    let wall = sizes.first_or(&[Wall, FlangeWall], long.min(short) * if shape == Cross { 0.3 } else { 0.1 });
    let other_wall = sizes.get(FlangeWall).or_else(|| sizes.nth(Wall, 1)).unwrap_or(wall);
    let (half, half_short, half_wall) = (long / 2.0, short / 2.0, wall / 2.0);
    // All but the L are symmetric: these are their right halves, from the bottom up.
    let (right, room) = match shape {
        Ell => {
            require(
                wall < short && other_wall < long && wall.min(other_wall) > 0.0,
                "its wall is as thick as a leg is long",
            )?;
            let points = [(0.0, 0.0), (long, 0.0), (long, wall), (other_wall, wall), (other_wall, short), (0.0, short)];
            return Ok(polygon_of(&points));
        }
        Channel => (
            vec![(half, 0.0), (half, short), (half - other_wall, short), (half - other_wall, wall)],
            (half - other_wall).min(short - wall),
        ),
        Tee => (
            vec![(half_short, 0.0), (half_short, other_wall), (half_wall, other_wall), (half_wall, long)],
            (short - wall).min(long - other_wall),
        ),
        Beam => {
            let inner = long - other_wall;
            let points = vec![
                (half_short, 0.0),
                (half_short, other_wall),
                (half_wall, other_wall),
                (half_wall, inner),
                (half_short, inner),
                (half_short, long),
            ];
            (points, (short - wall).min(inner - other_wall))
        }
        _ => {
            let lower = [(half_wall, -half_short), (half_wall, -half_wall), (half, -half_wall)];
            (lower.into_iter().chain(lower.into_iter().rev().map(|(x, y)| (x, -y))).collect(), long.min(short) - wall)
        }
    };
    require(room > 0.0 && wall.min(other_wall) > 0.0, "its walls are too thick for its size")?;
    Ok(polygon_of(&right.iter().copied().chain(right.iter().rev().map(|(x, y)| (-x, *y))).collect::<Vec<_>>()))
}
