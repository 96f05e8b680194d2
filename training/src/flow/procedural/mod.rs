//! Random mechanical parts for training, composed from outlines, hole patterns and machining features.

mod brackets;
mod drawing;
mod outlines;
mod plates;
mod sections;
mod turned;

use crate::dice::Dice;

use billet::Part;
use billet::part::Step;

/// Gives `None` when its random sizes do not go together.
type Family = fn(&mut Dice) -> Option<Vec<Step>>;

const FAMILIES: &[(u32, Family)] = &[
    (46, plates::plate),
    (7, plates::panel),
    (20, plates::hubbed),
    (24, plates::machined),
    (9, plates::tray),
    (18, sections::rail),
    (4, sections::tube),
    (9, turned::stepped),
    (5, turned::pulley),
    (9, turned::fastener),
    (7, turned::shaft),
    (3, turned::compact),
    (10, brackets::angle),
    (6, brackets::mount),
    (4, brackets::clevis),
    (3, brackets::rod_end),
    (2, brackets::fitting),
];

/// A part that `accept` takes, such as one that fits the flow's tokens. Its family is chosen before any is refused,
/// so that families keep their shares.
pub fn part<T>(dice: &mut Dice, mut accept: impl FnMut(&mut Dice, Part) -> Option<T>) -> Option<T> {
    let family = dice.weighted(FAMILIES);
    (0..50).find_map(|_| family(dice).and_then(|steps| accept(dice, Part::new(steps))))
}
