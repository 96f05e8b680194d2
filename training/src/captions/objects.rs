//! Things that people ask for by name.

use std::f64::consts::{FRAC_PI_2, TAU};

use billet::Part;
use billet::part::{Face, Loop, Operation, Plane, Step, Vertex};
use glam::DVec2;

use super::additions::scatter;
use super::design::Design;
use super::outlines::{box_of, circle, path, placed, polygon, rectangle};
use crate::dice::Dice;

/// The steps, and a template for the name.
type Object = (Vec<Step>, &'static str);
type Maker = fn(&mut Dice) -> Object;

pub fn object(dice: &mut Dice) -> Design {
    let makers: [(f64, Maker); 14] = [
        (3.0, flange),
        (2.0, table),
        (5.0, turned),
        (2.0, vessel),
        (1.0, tiers),
        (1.0, brick),
        (1.5, seat),
        (2.0, rack),
        (1.5, wheel),
        (1.0, pillow_block),
        (1.0, clevis),
        (4.0, tool),
        (1.5, ribbed),
        (2.5, holder),
    ];
    let (steps, likeness) = dice.weighted(&makers)(dice);
    Design { part: Part::new(steps), names: Vec::new(), likeness: Some(likeness) }
}

fn disc(x: f64, y: f64, diameter: f64) -> Loop {
    Loop::Circle { centre: DVec2::new(x, y), radius: diameter / 2.0 }
}

fn oblong(x: f64, y: f64, width: f64, height: f64) -> Loop {
    Loop::rectangle(DVec2::new(x, y), DVec2::new(width, height))
}

fn spokes(count: usize, radius: f64) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |index| DVec2::from_angle(FRAC_PI_2 + TAU * index as f64 / count as f64) * radius)
}

fn hexagon() -> Loop {
    Loop::polygon(spokes(6, 0.5).map(DVec2::perp))
}

fn pierced(boundary: Loop, holes: impl IntoIterator<Item = Loop>) -> Face {
    Face { boundary, holes: holes.into_iter().collect() }
}

fn add<F: Into<Face>>(plane: Plane, span: [f64; 2], faces: impl IntoIterator<Item = F>) -> Step {
    Step::new(Operation::Add, plane, span, faces.into_iter().map(Into::into).collect())
}

fn cut(plane: Plane, span: [f64; 2], ring: Loop) -> Step {
    Step::new(Operation::Cut, plane, span, vec![ring.into()])
}

fn round_or_oblong(dice: &mut Dice) -> Loop {
    if dice.chance(0.4) { circle().ring } else { oblong(0.0, 0.0, 1.0, dice.pick(&[1.0, 0.7, 0.55])) }
}

fn in_corners(post: &Loop, reach: DVec2) -> [Loop; 4] {
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|spot| placed(post, DVec2::ONE, DVec2::from(spot) * reach))
}

fn flange(dice: &mut Dice) -> Object {
    macro_rules! with {
        ($count:literal) => {
            concat!(
                "(round|circular|pipe||) flange with (a (raised|central|) (hub|collar|neck) and ",
                $count,
                " (bolt|mounting|) holes|",
                $count,
                " (bolt|mounting|) holes (around|and) a (raised|central|) (hub|collar|boss))"
            )
        };
    }
    let (count, name) = dice.pick(&[
        (3, with!("three")),
        (4, with!("four")),
        (5, with!("five")),
        (6, with!("six")),
        (6, with!("six")),
        (8, with!("eight")),
    ]);
    let (thickness, hub) = (dice.between(0.08, 0.15), dice.between(0.4, 0.52));
    let (bore, bolt) = (disc(0.0, 0.0, hub * dice.between(0.5, 0.7)), dice.between(0.08, 0.11));
    let holes = spokes(count, 0.25 + hub / 4.0).map(|at| disc(at.x, at.y, bolt)).chain([bore.clone()]);
    let plate = add(Plane::XY, [0.0, thickness], [pierced(circle().ring, holes)]);
    let span = [thickness, thickness + dice.between(0.12, 0.35)];
    (vec![plate, add(Plane::XY, span, [pierced(disc(0.0, 0.0, hub), [bore])])], name)
}

fn table(dice: &mut Dice) -> Object {
    let top = round_or_oblong(dice);
    let round = top.curve_count() == 1;
    let post = if round || dice.chance(0.3) { disc(0.0, 0.0, 0.1) } else { oblong(0.0, 0.0, 0.1, 0.1) };
    let legs = in_corners(&post, box_of(&top).1 / 2.0 - if round { 0.23 } else { dice.pick(&[0.05, 0.1]) });
    let steps = vec![
        add(Plane::XY, [0.0, dice.between(0.04, 0.08)], [top]),
        add(Plane::XY, [-dice.between(0.45, 0.7), 0.0], legs),
    ];
    (
        steps,
        if round {
            "(round table|stool|round table with four legs)"
        } else {
            "(table|table|desk|four-legged table|table with four legs)"
        },
    )
}

fn turned(dice: &mut Dice) -> Object {
    let (thin, narrow, long) = (dice.between(0.06, 0.16), dice.between(0.3, 0.55), dice.ratio(0.5, 2.5));
    let round = |diameter: f64, span: [f64; 2]| add(Plane::XY, span, [disc(0.0, 0.0, diameter)]);
    let bored = |diameter: f64, span: [f64; 2]| {
        add(Plane::XY, span, [pierced(disc(0.0, 0.0, diameter), [disc(0.0, 0.0, 0.2)])])
    };
    match dice.below(8) {
        0 => (
            vec![
                bored(1.0, [0.0, thin]),
                bored(narrow + 0.1, [thin, thin + long]),
                bored(1.0, [thin + long, 2.0 * thin + long]),
            ],
            "(spool|bobbin|reel|cable drum)",
        ),
        1 => (
            vec![bored(1.0, [0.0, 0.06]), bored(0.8, [0.06, 0.1 + thin]), bored(1.0, [0.1 + thin, 0.16 + thin])],
            "(pulley|belt pulley|grooved pulley|sheave)",
        ),
        2 => (
            vec![
                round(1.0, [0.0, 0.5]),
                round(0.33, [0.5, 1.8 + long / 2.0]),
                round(1.0, [1.8 + long / 2.0, 2.3 + long / 2.0]),
            ],
            "(dumbbell|hand weight|barbell|axle with two wheels)",
        ),
        3 => (
            vec![add(Plane::XY, [0.0, narrow], [hexagon()]), round(0.52, [-long - 1.0, 0.0])],
            "(bolt|hex bolt|bolt blank|hex head bolt)",
        ),
        4 => (
            vec![add(Plane::XY, [0.0, narrow], [pierced(hexagon(), [disc(0.0, 0.0, 0.5)])])],
            "(nut|hex nut|nut blank)",
        ),
        5 => (
            vec![round(1.0, [0.0, 1.6 + long / 3.0]), round(narrow, [1.6 + long / 3.0, 2.3 + long / 3.0])],
            "(bottle|flask|canister with a neck)",
        ),
        6 => (
            vec![round(1.0, [0.0, thin / 2.0]), round(0.6, [thin / 2.0, 0.4 + narrow / 2.0])],
            "(top hat|hat|knob with a skirt|push button)",
        ),
        _ => (
            vec![round(1.0, [0.0, 2.0 * thin]), round(narrow, [-long - 0.5, 0.0])],
            "(mushroom|rivet|nail|thumbtack|headed pin|plug)",
        ),
    }
}

fn vessel(dice: &mut Dice) -> Object {
    let (outline, shallow) = (round_or_oblong(dice), dice.chance(0.35));
    let (size, wall) = (box_of(&outline).1, dice.between(0.04, 0.07));
    let height = if shallow { dice.between(0.14, 0.25) } else { dice.between(0.8, 1.3) * size.y };
    let round = outline.curve_count() == 1;
    let inside = placed(&outline, (size - 2.0 * wall) / size, DVec2::ZERO);
    let mut steps = vec![add(Plane::XY, [0.0, height], [outline]), cut(Plane::XY, [wall, height], inside)];
    if round && !shallow && dice.chance(0.5) {
        let (middle, left) = (height / 2.0, 0.5 - wall / 2.0);
        let handle = path(&[
            [left, middle - 0.32, 1.0],
            [left, middle + 0.32, 0.0],
            [left, middle + 0.22, -1.0],
            [left, middle - 0.22, 0.0],
        ]);
        steps.push(add(Plane::XZ, [-0.06, 0.06], [handle]));
        return (steps, "(mug|coffee mug|cup with a handle|mug with a handle|tankard)");
    }
    let name = match (round, shallow) {
        (true, true) => "(round dish|round tray|lid|bottle cap|ashtray|coaster with a rim)",
        (true, false) => "(cup|pot|pen holder|pencil cup|beaker|plant pot|bucket|jar|vase)",
        (false, true) => "(tray|shallow tray|shallow box|soap dish|baking pan)",
        (false, false) => "(open box|bin|storage box|container|crate|planter)",
    };
    (steps, name)
}

fn tiers(dice: &mut Dice) -> Object {
    let (outline, rise) = (round_or_oblong(dice), dice.between(0.1, 0.25));
    let tier = |level: f64| {
        add(
            Plane::XY,
            [level * rise, (level + 1.0) * rise],
            [placed(&outline, DVec2::splat(1.0 - 0.3 * level), DVec2::ZERO)],
        )
    };
    let name = if outline.curve_count() == 1 {
        "(tiered cake|stepped cone|stepped pulley)"
    } else {
        "(stepped pyramid|ziggurat|tiered podium)"
    };
    ([0.0, 1.0, 2.0].map(tier).to_vec(), name)
}

fn brick(dice: &mut Dice) -> Object {
    let brick = Face::from(rectangle(dice).ring);
    let studs = scatter(dice, &brick, &circle(), 0.1)
        .filter(|studs| studs.len() > 1)
        .unwrap_or_else(|| vec![disc(0.0, 0.0, 0.1)]);
    (
        vec![add(Plane::XY, [0.0, 0.3], [brick]), add(Plane::XY, [0.3, 0.37], studs)],
        "(toy brick|building brick|studded brick)",
    )
}

fn seat(dice: &mut Dice) -> Object {
    let (width, name) = dice.pick(&[
        (1.0, "(chair|chair with a backrest|dining chair)"),
        (1.0, "(chair|seat with four legs and a back)"),
        (2.6, "(bench with a backrest|park bench|bench)"),
    ]);
    let legs = in_corners(&oblong(0.0, 0.0, 0.14, 0.14), DVec2::new(width, 1.0) / 2.0 - 0.07);
    let steps = vec![
        add(Plane::XY, [0.0, 0.12], [oblong(0.0, 0.0, width, 1.0)]),
        add(Plane::XY, [-dice.between(0.7, 0.95), 0.0], legs),
        add(Plane::XY, [0.12, dice.between(0.8, 1.15)], [oblong(0.0, 0.43, width, 0.14)]),
    ];
    (steps, name)
}

/// A frame that is divided into cells.
fn rack(dice: &mut Dice) -> Object {
    let (columns, rows, height, depth, name) = dice.pick(&[
        (1, 4, 1.7, 0.4, "(bookshelf|bookcase|shelving unit|shelf unit)"),
        (1, 3, 1.3, 0.4, "(bookshelf|bookcase|rack of shelves)"),
        (1, 5, 2.8, 0.12, "(ladder|ladder frame)"),
        (2, 2, 1.2, 0.08, "(window frame|window with four panes)"),
        (3, 2, 0.7, 0.25, "(grid divider|drawer divider|grille|lattice)"),
    ]);
    let (size, wall) = (DVec2::new(1.0, height * dice.ratio(0.9, 1.1)), 0.05 * f64::max(height, 1.0));
    let pitch = (size - wall) / DVec2::new(f64::from(columns), f64::from(rows));
    let cell = |index: i32| {
        Loop::rectangle(
            pitch * (DVec2::new(f64::from(index % columns), f64::from(index / columns)) + 0.5) + wall / 2.0,
            pitch - wall,
        )
    };
    (
        vec![add(Plane::XZ, [0.0, depth], [pierced(Loop::rectangle(size / 2.0, size), (0..columns * rows).map(cell))])],
        name,
    )
}

fn wheel(dice: &mut Dice) -> Object {
    let (count, name) = dice.pick(&[
        (3, "(wheel with three spokes|steering wheel|handwheel)"),
        (4, "(wheel with four spokes|spoked wheel|handwheel|wheel)"),
        (5, "(wheel with five spokes|spoked wheel|wheel)"),
        (6, "(wheel with six spokes|cartwheel|flywheel with spokes)"),
    ]);
    let (half, inner, outer) = (TAU / (2 * count) as f64, 0.16, dice.between(0.39, 0.43));
    let window = |towards: DVec2| {
        let reach = |radius: f64| half - 0.035 / radius;
        let corner = |radius: f64, side: f64, bulge: f64| Vertex {
            point: DVec2::from_angle(side * reach(radius)).rotate(towards) * radius,
            bulge,
        };
        Loop::Path(vec![
            corner(inner, -1.0, 0.0),
            corner(outer, -1.0, (reach(outer) / 2.0).tan()),
            corner(outer, 1.0, 0.0),
            corner(inner, 1.0, -(reach(inner) / 2.0).tan()),
        ])
    };
    let holes = spokes(count, 1.0).map(window).chain([disc(0.0, 0.0, 0.12)]);
    (vec![add(Plane::XY, [0.0, dice.between(0.06, 0.14)], [pierced(circle().ring, holes)])], name)
}

fn pillow_block(dice: &mut Dice) -> Object {
    let (width, foot, radius) = (dice.between(0.25, 0.36), dice.between(0.07, 0.11), dice.between(0.21, 0.26));
    let base = pierced(oblong(0.0, 0.0, 1.0, width), [-0.38, 0.38].map(|x| disc(x, 0.0, 0.1)));
    let axis = foot + radius * dice.between(0.8, 1.1);
    let housing = path(&[[-radius, foot, 0.0], [radius, foot, 0.0], [radius, axis, 1.0], [-radius, axis, 0.0]]);
    let steps = vec![
        add(Plane::XY, [0.0, foot], [base]),
        add(Plane::XZ, [-width / 2.0, width / 2.0], [pierced(housing, [disc(0.0, axis, 1.15 * radius)])]),
    ];
    (steps, "(pillow block|bearing block|bearing housing|shaft support|plummer block)")
}

fn clevis(dice: &mut Dice) -> Object {
    let (axis, wall, gap) = (dice.between(0.7, 1.2), dice.between(0.15, 0.25), dice.between(0.2, 0.4));
    let cheek = pierced(
        path(&[[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], [0.5, axis, 1.0], [-0.5, axis, 0.0]]),
        [disc(0.0, axis, 0.42)],
    );
    let steps = vec![
        add(Plane::XZ, [-gap - wall, gap + wall], [cheek]),
        cut(Plane::XY, [wall, axis + 0.5], oblong(0.0, 0.0, 1.0, 2.0 * gap)),
    ];
    (steps, "(clevis|clevis bracket|yoke|fork bracket|hinge bracket with two lugs)")
}

/// Flat things with a handle or a stem.
fn tool(dice: &mut Dice) -> Object {
    let (long, thickness) = (dice.between(2.6, 3.6), dice.between(0.14, 0.24));
    let flat = |face: Face| vec![add(Plane::XY, [0.0, thickness], [face])];
    let on_handle = |half: f64| path(&[[0.45, half, 4.3], [0.45, -half, 0.0], [long, -half, 1.0], [long, half, 0.0]]);
    match dice.below(7) {
        0 => {
            let jaws = [[0.45, 0.2, 0.6], [-0.42, 0.25, 0.0], [0.1, 0.25, 0.0], [0.1, -0.25, 0.0], [-0.42, -0.25, 0.6]];
            (
                flat(path(&[&jaws[..], &[[0.45, -0.2, 0.0], [long, -0.2, 1.0], [long, 0.2, 0.0]]].concat()).into()),
                "(wrench|spanner|open-ended spanner|open-end wrench)",
            )
        }
        1 => (
            flat(pierced(on_handle(0.22), [placed(&hexagon(), DVec2::splat(0.62), DVec2::ZERO)])),
            "(ring spanner|box-end wrench|wrench with a hexagonal hole)",
        ),
        2 => (
            flat(pierced(on_handle(0.22), [disc(0.0, 0.0, 0.7)])),
            "(magnifying glass frame|ring with a handle|eye bolt blank|rod end)",
        ),
        3 => {
            let bit = [
                [1.5, -0.15],
                [1.5, -0.45],
                [1.7, -0.45],
                [1.7, -0.15],
                [1.9, -0.15],
                [1.9, -0.45],
                [2.1, -0.45],
                [2.1, 0.15],
            ]
            .map(|[x, y]| [x, y, 0.0]);
            (
                flat(pierced(
                    path(&[&[[0.48, 0.15, 6.3], [0.48, -0.15, 0.0]][..], &bit].concat()),
                    [disc(0.0, 0.0, 0.45)],
                )),
                "(key|door key|old-fashioned key)",
            )
        }
        4 => (
            vec![
                add(Plane::XY, [0.0, 0.6], [oblong(0.0, 0.0, 1.5, 0.6)]),
                add(Plane::XY, [-long, 0.0], [disc(0.0, 0.0, 0.34)]),
            ],
            "(hammer|mallet|sledgehammer)",
        ),
        5 => {
            let hook = path(&[
                [-0.5, 0.0, 1.0],
                [0.5, 0.0, 0.0],
                [0.5, long / 2.0, 0.0],
                [0.28, long / 2.0, 0.0],
                [0.28, 0.0, -1.0],
                [-0.28, 0.0, 0.0],
                [-0.28, 0.3, 0.0],
                [-0.5, 0.3, 0.0],
            ]);
            (vec![add(Plane::XZ, [0.0, 2.0 * thickness], [hook])], "(hook|wall hook|J-shaped hook|coat hook|J hook)")
        }
        _ => (
            flat(pierced(
                polygon(&[[0.0, 0.0], [0.4, -0.5], [2.0, -0.5], [2.0, 0.5], [0.4, 0.5]]),
                [disc(0.42, 0.0, 0.25)],
            )),
            "(luggage tag|key tag|price tag|keychain tag)",
        ),
    }
}

fn ribbed(dice: &mut Dice) -> Object {
    let (count, height, comb) = (4 + dice.below(3), dice.between(0.3, 0.5), dice.chance(0.35));
    let pitch = 1.0 / (count as f64 - 0.6);
    let rib = |index: usize| {
        let left = index as f64 * pitch;
        [[left, 0.1], [left, height], [left + 0.4 * pitch, height], [left + 0.4 * pitch, 0.1]]
    };
    let mut corners: Vec<_> = (0..count).flat_map(rib).collect();
    (corners[0][1], corners[4 * count - 1][1]) = (0.0, 0.0);
    let depth = if comb { 0.04 } else { dice.between(0.7, 1.0) };
    (
        vec![add(Plane::XZ, [0.0, depth], [polygon(&corners)])],
        if comb {
            "(comb|rake head)"
        } else {
            "(heat sink|heatsink|finned heat sink|letter rack|plate with cooling fins)"
        },
    )
}

/// Profiles that hold or stop something.
fn holder(dice: &mut Dice) -> Object {
    let (tall, wide) = (dice.ratio(0.85, 1.2), dice.between(0.55, 0.8));
    let (ring, depth, name) = match dice.below(6) {
        0 | 1 => {
            let corners = [
                [0.0, 0.0],
                [0.9, 0.0],
                [0.9, 0.09],
                [0.42, 0.09],
                [0.72, tall],
                [0.62, tall],
                [0.32, 0.09],
                [0.09, 0.09],
                [0.09, 0.22],
                [0.0, 0.22],
            ];
            (polygon(&corners), wide, "(phone stand|phone holder|tablet stand|book stand|card stand)")
        }
        2 => (
            polygon(&[[0.0, 0.0], [1.0, 0.0], [1.0, 0.3 * tall], [0.0, 0.04]]),
            wide / 2.0,
            "(door stop|doorstop|door wedge|ramp|wheel chock)",
        ),
        3 => (
            polygon(&[[0.0, 0.0], [0.8, 0.0], [0.8, 0.06], [0.06, 0.06], [0.06, tall], [0.0, tall]]),
            wide,
            "(bookend|book end)",
        ),
        4 => {
            let corners = [
                [-0.5, 0.0],
                [-0.4, 0.0],
                [-0.4, 0.22],
                [0.4, 0.22],
                [0.4, 0.0],
                [0.5, 0.0],
                [0.5, 0.32],
                [-0.5, 0.32],
            ];
            (polygon(&corners), wide / 6.0, "(drawer handle|drawer pull|cabinet handle|grab handle|handle)")
        }
        _ => {
            let corners = [
                [-0.5, 0.0, 0.0],
                [-0.22, 0.0, -1.0],
                [0.22, 0.0, 0.0],
                [0.5, 0.0, 0.0],
                [0.5, 0.06, 0.0],
                [0.28, 0.06, 0.8],
                [-0.28, 0.06, 0.0],
                [-0.5, 0.06, 0.0],
            ];
            (path(&corners), wide / 3.0, "(pipe clamp|saddle clamp|cable clip|pipe strap|cable saddle)")
        }
    };
    (vec![add(Plane::XZ, [0.0, depth], [ring])], name)
}
