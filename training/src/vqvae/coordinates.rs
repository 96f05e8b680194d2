//! The primitives of pooling by coordinate, which are few enough to list.

use std::collections::BTreeSet;

use billet::language::primitives::Pooling;
use billet::language::primitives::pair::{NUMBER, REACH, TOKENS};
use billet::language::primitives::pooling::EncoderInput;
use billet::language::primitives::syntax::{ROLES, State};
use tch::Tensor;

use super::scribble::scribble;
use crate::dice::Dice;

/// Random pairs enough to hold every primitive many times.
const SURVEY: usize = 5_000;
/// A number is seen through this many overlapping bumps.
const BUMPS: usize = 9;
const DISTANCES: usize = REACH as usize + 2;
const TRAITS: usize = TOKENS + ROLES + DISTANCES + BUMPS + ROLES * BUMPS;

/// Every primitive, in the fixed order of the codes.
pub fn all() -> EncoderInput {
    let mut dice = Dice::new(0);
    let split = |_| Pooling::Coordinate.split(&scribble(&mut dice.0).tokens()).passages;
    let passages: BTreeSet<_> = (0..SURVEY).flat_map(split).collect();
    EncoderInput::new(&passages.iter().collect::<Vec<_>>())
}

/// `[codes, traits]`: what each code says, in terms that codes share. With these a backbone learns once, and not for
/// each code, that near numbers are alike and that opposite sides of a part have opposite coordinates.
pub fn traits() -> Tensor {
    let input = all();
    let mut table = vec![[0.0_f32; TRAITS]; input.padding.nrows()];
    for ((code, position), _) in input.padding.indexed_iter().filter(|(_, hidden)| **hidden == 0.0) {
        let [token, role] = [0, 1].map(|column| input.features[[code, position, column]] as usize);
        let role = role - TOKENS;
        let (tokens, rest) = table[code].split_at_mut(TOKENS);
        let (roles, rest) = rest.split_at_mut(ROLES);
        let (distances, rest) = rest.split_at_mut(DISTANCES);
        let (by_distance, by_role) = rest.split_at_mut(BUMPS);
        tokens[token] += 1.0;
        roles[role] += if token == 0 { -1.0 } else { 1.0 };
        let Some(number) = token.checked_sub(NUMBER.into()) else { continue };
        // A radius is in half cells; any other number is counted from the middle.
        let distance = if role == State::Radius.role() { number / 2 } else { number.abs_diff(REACH as usize) };
        distances[distance] += 1.0;
        add_bumps(by_distance, distance as f32 / f32::from(REACH));
        add_bumps(&mut by_role[role * BUMPS..][..BUMPS], number as f32 / f32::from(2 * REACH));
    }
    Tensor::from_slice(table.as_flattened()).view([-1, TRAITS as i64])
}

fn add_bumps(bumps: &mut [f32], share: f32) {
    for (index, bump) in bumps.iter_mut().enumerate() {
        *bump += (-(share * (BUMPS - 1) as f32 - index as f32).powi(2)).exp();
    }
}
