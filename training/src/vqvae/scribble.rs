//! Pairs of random numbers. They are no solids, but they reach the numbers that real parts seldom use.

use billet::language::primitives::Pair;
use billet::language::primitives::frame::MAX_ZOOM;
use billet::language::primitives::pair::{Corner, REACH, Ring};
use billet::part::Operation;
use rand::{Rng, RngExt};

pub fn scribble(random: &mut impl Rng) -> Pair {
    let scale = [1, 1, 1, 2, 3][random.random_range(0..5)];
    let faces = (0..random.random_range(1..=scale + 1))
        .map(|_| (0..random.random_range(1..=scale + 2)).map(|_| ring(random, 3 + 3 * scale)).collect())
        .collect();
    Pair {
        faces,
        operation: [Operation::Add, Operation::Cut, Operation::Intersect][random.random_range(0..3)],
        axis: random.random_range(0..3),
        span: point(random),
        zoom: random.random_range(0..=MAX_ZOOM),
    }
}

fn point(random: &mut impl Rng) -> [i8; 2] {
    [(); 2].map(|()| random.random_range(-REACH..=REACH))
}

fn ring(random: &mut impl Rng, most_corners: usize) -> Ring {
    let mut last = point(random);
    if random.random_bool(0.45) {
        return Ring::Circle { centre: last, radius: random.random_range(1..=63) };
    }
    let corners = (0..random.random_range(2..=most_corners)).map(|_| {
        let [x, y] = point(random);
        last = [[x, y], [x, last[1]], [last[0], y]][random.random_range(0..3)];
        Corner { point: last, sweep: if random.random_bool(0.25) { point(random)[0] } else { 0 } }
    });
    Ring::Path(corners.collect())
}
