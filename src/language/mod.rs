//! Parts from words, and edits by words: CAD-Tokenizer, with features whose sizes point at the request's numbers.

pub mod answer;
pub mod automaton;
pub mod backbone;
pub mod described;
mod directions;
pub mod edit;
pub mod features;
pub mod grammar;
pub mod primitives;
pub mod program;
pub mod prompt;
pub mod quantity;
pub mod reading;
mod search;
pub mod vocabulary;
