//! Data, training, export and evaluation for the networks that Billet ships.
