//! Linear forms in the numbers of a drawn part.

use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use glam::DVec2;

/// More numbers than 64 tokens can give a part: a line, the thriftiest curve, gives two for three.
pub const NUMBERS: usize = 44;

/// A coefficient for each number. The numbers' values are held in one too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Form(pub [f64; NUMBERS]);

impl Form {
    pub const ZERO: Self = Self([0.0; NUMBERS]);

    pub fn unit(index: usize) -> Self {
        Self(std::array::from_fn(|other| f64::from(other == index)))
    }

    pub fn at(&self, values: &Self) -> f64 {
        self.0.iter().zip(&values.0).map(|(a, b)| a * b).sum()
    }

    pub fn largest(&self) -> f64 {
        self.0.iter().fold(0.0, |most, value| value.abs().max(most))
    }

    /// The form or its opposite, whichever is positive at `values`.
    pub fn positive_at(self, values: &Self) -> Self {
        self * self.at(values).signum()
    }

    /// The unit form along what is left after taking away an orthonormal `basis`. `None` if the basis implies it.
    pub fn beyond(&self, basis: &[Self]) -> Option<Self> {
        let rest = basis.iter().fold(*self, |rest, other| rest - *other * rest.at(other));
        let length = rest.at(&rest).sqrt();
        (length > 1e-6).then(|| rest * length.recip())
    }
}

impl Add for Form {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl Sub for Form {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] - other.0[index]))
    }
}

impl Mul<f64> for Form {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|value| value * factor))
    }
}

impl Sum for Form {
    fn sum<I: Iterator<Item = Self>>(forms: I) -> Self {
        forms.fold(Self::ZERO, Add::add)
    }
}

/// A point or vector of a sketch.
#[derive(Clone, Copy, Debug)]
pub struct Point(pub [Form; 2]);

impl Point {
    pub fn mean(points: &[Self]) -> Self {
        Self([0, 1].map(|axis| points.iter().map(|point| point.0[axis]).sum::<Form>() * (points.len() as f64).recip()))
    }

    pub fn at(&self, values: &Form) -> DVec2 {
        self.0.map(|form| form.at(values)).into()
    }

    pub fn along(&self, direction: DVec2) -> Form {
        self.0[0] * direction.x + self.0[1] * direction.y
    }

    /// The length, for as long as the vector keeps the direction that it has at `values`.
    pub fn length(&self, values: &Form) -> Form {
        self.along(self.at(values).normalize_or_zero())
    }

    /// Multiplied by `factor` as complex numbers are.
    pub fn turned(&self, factor: DVec2) -> Self {
        Self([self.along(DVec2::new(factor.x, -factor.y)), self.along(DVec2::new(factor.y, factor.x))])
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }
}
