//! A tidied part as a function of its dimensions.

use super::form::Form;
use super::model::{Model, Prism, Ring, Round};
use super::{naming, tidy};
use crate::Part;
use crate::part::{Dimension, Tie};

pub struct Design {
    model: Model,
    labels: Vec<String>,
    /// One for each freedom that the model's rules leave. Those with no natural name are not offered to users.
    pub names: Vec<Option<String>>,
    /// How fast each number of the model moves with each dimension.
    rates: Vec<Form>,
    /// The dimensions as drawn.
    pub drawn: Form,
    /// The edges, radii, depths, walls and clearances, in terms of the dimensions. All must stay above zero.
    pub sizes: Vec<Form>,
}

impl Design {
    pub fn new(drawn: &Part) -> Option<Self> {
        let mut model = Model::new(drawn)?;
        let wall = tidy::tidy(&mut model);
        let labels = naming::labels(&model);
        let mut sizes: Vec<_> = model.own_sizes().chain(tidy::gaps(&model)).chain(clearances(&model)).collect();
        sizes.retain(|size| size.at(&model.values) > 1e-6);

        let named = naming::lengths(&model, &labels, wall).into_iter().filter(|named| named.1.at(&model.values) > 1e-6);
        let nameless = sizes.iter().copied().chain((0..model.slots.len()).map(Form::unit));
        let (mut basis, mut rates, mut names, mut drawn) = (model.rules.clone(), Vec::new(), Vec::new(), Form::ZERO);
        for (name, length) in named.map(|(name, form)| (Some(name), form)).chain(nameless.map(|form| (None, form))) {
            // A length that nearly follows from the others would need huge moves to change by itself.
            let Some(freedom) = length.beyond(&basis).filter(|freedom| length.at(freedom) > 0.02) else { continue };
            let rate = freedom * length.at(&freedom).recip();
            rates.iter_mut().for_each(|other: &mut Form| *other = *other - rate * length.at(other));
            drawn.0[rates.len()] = length.at(&model.values);
            let taken: Vec<_> = names.iter().flatten().cloned().collect();
            names.push(name.map(|name| naming::unused(&name, '_', &taken)));
            rates.push(rate);
            basis.push(freedom);
        }
        // Rounding away the arithmetic's noise keeps flush faces at the very same coordinate.
        let rates: Vec<_> =
            rates.iter().map(|rate| Form(rate.0.map(|value| (value * 72e10).round() / 72e10))).collect();
        let in_dimensions =
            |size: &Form| Form(std::array::from_fn(|index| rates.get(index).map_or(0.0, |rate| size.at(rate))));
        let sizes = sizes.iter().map(in_dimensions).collect();
        Some(Self { model, labels, names, rates, drawn, sizes })
    }

    /// The bare geometry.
    pub fn solid(&self, dimensions: &Form) -> Part {
        self.model.part(&self.rates.iter().zip(dimensions.0).map(|(rate, value)| *rate * value).sum())
    }

    /// The geometry, with its labels and named dimensions.
    pub fn part(&self, dimensions: &Form) -> Part {
        let mut part = self.solid(dimensions);
        part.steps.iter_mut().zip(&self.labels).for_each(|(step, label)| step.label.clone_from(label));
        let dimension = |((name, rates), value): ((&Option<String>, &Form), f64)| {
            let ties = self.model.slots.iter().zip(rates.0).filter(|tie| tie.1 != 0.0);
            let ties = ties.map(|(&(step, slot), rate)| Tie { step, slot, rate }).collect();
            Some(Dimension { name: name.clone()?, value, ties })
        };
        part.dimensions = self.names.iter().zip(&self.rates).zip(dimensions.0).filter_map(dimension).collect();
        part
    }

    /// Equal for parts that have the same steps and curves, and so look alike.
    pub fn signature(&self) -> Vec<(String, Vec<usize>)> {
        let curves = |prism: &Prism| {
            let mut counts: Vec<_> = prism.rings.iter().map(|ring| ring.points.len() + ring.lines().count()).collect();
            counts[1..].sort_unstable();
            counts
        };
        self.labels.iter().cloned().zip(self.model.prisms.iter().map(curves)).collect()
    }
}

/// The material, or the air, between each round and what it faces.
fn clearances(model: &Model) -> Vec<Form> {
    let values = &model.values;
    let rounds = |prism: &Prism| prism.rings.iter().flat_map(|ring| ring.rounds(values)).collect::<Vec<_>>();
    let mut clearances = Vec::new();
    for (prism, other) in model.prisms.iter().flat_map(|prism| model.prisms.iter().map(move |other| (prism, other))) {
        for round in rounds(prism) {
            if prism.axes == other.axes {
                clearances.extend(rounds(other).iter().filter_map(|other| between_rounds(&round, other, values)));
                for [start, end] in other.rings.iter().flat_map(Ring::lines) {
                    let (line, spoke) = ((end - start).at(values), (round.centre - start).at(values));
                    let towards = line.perp().normalize_or_zero() * -line.perp_dot(spoke).signum();
                    if (0.0..line.length_squared()).contains(&line.dot(spoke)) && round.faces(towards, values) {
                        clearances.push((start - round.centre).along(towards) - round.radius);
                    }
                }
                continue;
            }
            for (own, sign) in [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)] {
                if round.faces(glam::DVec2::AXES[own] * sign, values) {
                    let side = round.centre.0[own] + round.radius * sign;
                    clearances.extend(other.limits(prism.axes[own], values).map(|limit| limit.coordinate - side));
                }
            }
        }
    }
    clearances.into_iter().map(|clearance| clearance.positive_at(values)).collect()
}

/// Each pair is given once, from its smaller round.
fn between_rounds(small: &Round, large: &Round, values: &Form) -> Option<Form> {
    let apart = small.centre - large.centre;
    let is_inside = apart.at(values).length() < large.radius.at(values);
    if (large.radius - small.radius).at(values) < 0.0 {
        return None;
    }
    if apart.at(values).length() < 1e-9 {
        return Some(large.radius - small.radius);
    }
    let outwards = apart.at(values);
    let face_each_other =
        large.faces(outwards, values) && small.faces(if is_inside { outwards } else { -outwards }, values);
    face_each_other.then(|| (apart.length(values) - large.radius).positive_at(values) - small.radius)
}
