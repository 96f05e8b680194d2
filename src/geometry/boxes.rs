//! Axis-aligned boxes, and a tree that finds those near a place.

use glam::{DAffine3, DVec2, DVec3};

/// A box in space. One in a sketch has zero for z.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub fn at(point: DVec3) -> Self {
        Self { low: point, high: point }
    }

    pub fn flat(a: DVec2, b: DVec2) -> Self {
        Self { low: a.min(b).extend(0.0), high: a.max(b).extend(0.0) }
    }

    pub fn around(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// The same in x and y, over another range of z.
    pub fn spanning(self, [low, high]: [f64; 2]) -> Self {
        Self { low: self.low.with_z(low), high: self.high.with_z(high) }
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    pub fn centre(&self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    pub fn size(&self) -> DVec3 {
        self.high - self.low
    }

    /// The greatest magnitude of any coordinate.
    pub fn reach(&self) -> f64 {
        self.low.abs().max(self.high.abs()).max_element()
    }

    /// A box around this one after a motion.
    pub fn moved(&self, motion: &DAffine3) -> Self {
        let (centre, half) = (motion.transform_point3(self.centre()), motion.matrix3.abs() * self.size() / 2.0);
        Self { low: centre - half, high: centre + half }
    }
}

const LEAF_ITEMS: usize = 12;

/// A balanced tree of boxes, held as an array: node `n` has children `2n + 1` and `2n + 2`, which halve its items.
pub struct BoxTree {
    items: Vec<(Bounds, usize)>,
    nodes: Vec<Bounds>,
}

impl BoxTree {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut items: Vec<_> = boxes.into_iter().zip(0..).collect();
        let mut nodes = Vec::new();
        if items.len() > LEAF_ITEMS {
            nodes.resize(2 * items.len().div_ceil(LEAF_ITEMS).next_power_of_two(), Bounds::EMPTY);
            Self::divide(&mut items, &mut nodes, 0);
        }
        Self { items, nodes }
    }

    fn divide(items: &mut [(Bounds, usize)], nodes: &mut [Bounds], node: usize) {
        nodes[node] = Bounds::around(items.iter().map(|item| item.0));
        if items.len() > LEAF_ITEMS {
            let axis = Bounds::around(items.iter().map(|item| Bounds::at(item.0.centre()))).size().max_position();
            let middle = items.len() / 2;
            items.select_nth_unstable_by(middle, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
            let (first, second) = items.split_at_mut(middle);
            Self::divide(first, nodes, 2 * node + 1);
            Self::divide(second, nodes, 2 * node + 2);
        }
    }

    /// Visits the index of each box that touches `place`, and returns the number of boxes looked at.
    pub fn search(&self, place: &Bounds, mut visit: impl FnMut(usize)) -> usize {
        self.descend(&self.items, 0, place, &mut visit)
    }

    fn descend(&self, items: &[(Bounds, usize)], node: usize, place: &Bounds, visit: &mut impl FnMut(usize)) -> usize {
        if self.nodes.get(node).is_some_and(|bounds| !bounds.touches(place)) {
            return 1;
        }
        if items.len() <= LEAF_ITEMS {
            items.iter().filter(|item| item.0.touches(place)).for_each(|item| visit(item.1));
            return items.len();
        }
        let (first, second) = items.split_at(items.len() / 2);
        self.descend(first, 2 * node + 1, place, visit) + self.descend(second, 2 * node + 2, place, visit)
    }
}
