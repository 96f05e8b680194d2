//! Parts drawn from a line of text, and the same solids drawn in other styles.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, dvec2};

use crate::language::features::site;
use crate::part::{Face, Loop, Operation, Part, Plane, Step, Vertex};

pub type Sizes<'a> = HashMap<&'a str, f64>;

/// A sum of products of numbers and sizes, such as `-L/2+10`.
fn evaluate(text: &str, sizes: &Sizes) -> f64 {
    let atom = |text: &str| match text.strip_prefix('√') {
        Some(name) => sizes[name].sqrt(),
        None => text.parse().unwrap_or_else(|_| sizes[text]),
    };
    let product = |text: &str| {
        text.split('*').map(|factor| factor.split('/').map(atom).reduce(|a, b| a / b).unwrap()).product::<f64>()
    };
    let term = |text: &str| text.strip_prefix('-').map_or_else(|| product(text), |rest| -product(rest));
    text.replace('-', "+-").split('+').filter(|text| !text.is_empty()).map(term).sum()
}

/// Loops about the origin; none if the first size is zero.
fn shape(name: &str, numbers: &[f64]) -> Option<Loop> {
    let path = |points: &[(f64, f64, f64)]| {
        Loop::Path(points.iter().map(|(x, y, bulge)| Vertex::new(*x, *y, *bulge)).collect())
    };
    Some(match (name, numbers) {
        ("path", _) => Loop::polygon(numbers.chunks(2).map(DVec2::from_slice)),
        ("arcs", _) => Loop::Path(numbers.chunks(3).map(|at| Vertex::new(at[0], at[1], at[2])).collect()),
        (_, [0.0, ..]) => return None,
        ("circle", [diameter]) => Loop::Circle { centre: DVec2::ZERO, radius: diameter / 2.0 },
        ("rect", [x, y] | [x, y, 0.0]) => Loop::rectangle(DVec2::ZERO, dvec2(*x, *y)),
        ("rect", [x, y, corner]) => {
            let (x, y, leg, bulge) =
                (x / 2.0, y / 2.0, corner.abs(), if *corner > 0.0 { (PI / 8.0).tan() } else { 0.0 });
            let half = [(x - leg, -y, bulge), (x, leg - y, 0.0), (x, y - leg, bulge), (x - leg, y, 0.0)];
            path(&[half, half.map(|(x, y, bulge)| (-x, -y, bulge))].concat())
        }
        ("slot", [length, width]) => {
            let (x, y) = ((length - width) / 2.0, width / 2.0);
            path(&[(-x, -y, 0.0), (x, -y, 1.0), (x, y, 0.0), (-x, y, 1.0)])
        }
        ("hexagon", [flats]) => {
            Loop::polygon((0..6).map(|at| DVec2::from_angle(TAU * f64::from(at) / 6.0) * flats / 3f64.sqrt()))
        }
        // A bore with a keyway towards +y, of that width and reaching that far from the axis.
        ("keyed", [diameter, 0.0, _]) => return shape("circle", &[*diameter]),
        ("keyed", [diameter, width, reach]) => {
            let (x, angle) = (width / 2.0, (width / diameter).asin());
            let y = diameter / 2.0 * angle.cos();
            path(&[(x, y, 0.0), (x, *reach, 0.0), (-x, *reach, 0.0), (-x, y, ((PI - angle) / 2.0).tan())])
        }
        _ => panic!("no shape is {name} {numbers:?}"),
    })
}

/// A shape and its sizes, then any of `turn DEGREES`, `at X Y`, `grid NX NY PX PY` and `polar N PCD`.
fn loops(text: &str, sizes: &Sizes) -> Vec<Loop> {
    let words: Vec<_> = text.split_whitespace().collect();
    let is_name = |word: &str| word.starts_with(|first: char| first.is_ascii_lowercase());
    let mut loops = Vec::new();
    for (index, clause) in words.chunk_by(|_, next| !is_name(next)).enumerate() {
        let numbers: Vec<_> = clause[1..].iter().map(|word| evaluate(word, sizes)).collect();
        let (mut turn, mut places) = (DVec2::X, vec![DVec2::ZERO]);
        match (clause[0], numbers.as_slice()) {
            (name, _) if index == 0 => loops.extend(shape(name, &numbers)),
            ("turn", [degrees]) => turn = DVec2::from_angle(degrees.to_radians()),
            ("at", [x, y]) => places = vec![dvec2(*x, *y)],
            ("grid", [columns, rows, x, y]) => {
                let place = |at: usize| {
                    dvec2(
                        at as f64 % columns - (columns - 1.0) / 2.0,
                        (at as f64 / columns).floor() - (rows - 1.0) / 2.0,
                    )
                };
                places = (0..(columns * rows) as usize).map(|at| place(at) * dvec2(*x, *y)).collect();
            }
            ("polar", [count, pcd]) => {
                places = (0..*count as usize).map(|at| DVec2::from_angle(TAU * at as f64 / count) * pcd / 2.0).collect()
            }
            _ => panic!("cannot read {clause:?}"),
        }
        loops = places
            .iter()
            .flat_map(|place| loops.iter().map(move |ring| site::moved(ring, |point| turn.rotate(point) + place)))
            .collect();
    }
    loops
}

/// Steps such as `+Z 0 T: rect L W, circle D`, separated by `;`. Loops after a comma are the first one's holes.
pub fn draw(text: &str, sizes: &Sizes) -> Part {
    let step = |(index, text): (usize, &str)| {
        let (head, sketch) = text.split_once(':').unwrap();
        let [kind, from, to] = head.split_whitespace().collect::<Vec<_>>()[..] else { panic!("cannot read {head}") };
        let (plane, sign) = match &kind[1..] {
            "X" => (Plane::YZ, 1.0),
            "Y" => (Plane::XZ, -1.0),
            _ => (Plane::XY, 1.0),
        };
        let mut sets = sketch.split(',').map(|text| loops(text, sizes));
        let mut faces: Vec<Face> = sets.next()?.into_iter().map(Face::from).collect();
        for hole in sets.flatten() {
            let face = faces.iter().position(|face| face.boundary.contains(site::middle(&hole))).unwrap_or(0);
            faces.get_mut(face)?.holes.push(hole);
        }
        let operation = if kind.starts_with('+') { Operation::Add } else { Operation::Cut };
        let span = [from, to].map(|level| sign * evaluate(level, sizes));
        (!faces.is_empty()).then(|| Step::new(operation, plane, span, faces).labelled(format!("Step {index}")))
    };
    Part::new(text.split(';').enumerate().filter_map(step).collect())
}

/// The same solid with its holes as cut steps that start and end `beyond` their faces.
fn with_cut_steps(part: &Part, beyond: f64) -> Part {
    let mut part = part.clone();
    if part.steps[1..].iter().any(|step| step.operation == Operation::Add) {
        return part;
    }
    let base = &mut part.steps[0];
    let holes: Vec<_> = base.faces.iter_mut().flat_map(|face| std::mem::take(&mut face.holes)).collect();
    let (plane, span) = (base.plane, [base.span[0] - beyond, base.span[1] + beyond]);
    if beyond > 0.0 {
        part.steps.extend(holes.into_iter().map(|hole| Step::new(Operation::Cut, plane, span, vec![hole.into()])));
    } else if !holes.is_empty() {
        part.steps.push(Step::new(Operation::Cut, plane, span, holes.into_iter().map(Face::from).collect()));
    }
    part
}

/// The same solid, sketched from the other side with its axes swapped, and moved far from the origin.
fn from_behind(part: &Part) -> Part {
    let mut part = part.clone();
    for step in &mut part.steps {
        let old = step.plane;
        let new =
            Plane { origin: old.to_world(dvec2(7.0, -3.0), step.span[1]), x_axis: old.y_axis(), normal: -old.normal };
        step.loops_mut()
            .for_each(|ring| *ring = site::moved(ring, |point| new.to_local(old.to_world(point, 0.0)).truncate()));
        (step.plane, step.span) = (new, [0.0, step.depth()]);
    }
    part.translate(DVec3::new(512.5, -300.0, 77.0));
    part
}

pub fn styles(part: &Part) -> [(&'static str, Part); 4] {
    let long = with_cut_steps(part, 1.0);
    [
        ("as drawn", part.clone()),
        ("cut steps", with_cut_steps(part, 0.0)),
        ("from behind", from_behind(part)),
        ("long cuts from behind", from_behind(&long)),
    ]
}
