//! Rewords a request without changing what it asks: synonyms, typos, dropped articles and stray words.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::book::Book;

const DISPENSABLE: [&str; 12] = ["a", "an", "the", "is", "are", "it", "its", "that", "be", "of", "please", "should"];

pub struct Noise {
    synonyms: HashMap<String, Vec<String>>,
    idle_words: Vec<String>,
}

impl Noise {
    pub fn new(book: &Book) -> Self {
        let mut synonyms = HashMap::<_, Vec<_>>::new();
        for rule in book.section("synonyms") {
            let group: Vec<_> = rule.text.split('|').map(|word| word.trim().to_owned()).collect();
            group.iter().for_each(|word| synonyms.entry(word.clone()).or_default().extend(group.clone()));
        }
        Self { synonyms, idle_words: book.words.clone() }
    }

    /// Only plain words change, so marks and numbers stay as they are.
    pub fn apply(&self, text: &str, rng: &mut impl Rng) -> String {
        let mut rate = |share: f64, rate: f64| if rng.random_bool(share) { rate } else { 0.0 };
        let (swap, typo, drop, stray, bare) =
            (rate(0.5, 0.3), rate(0.25, 0.08), rate(0.15, 0.7), rate(0.2, 0.06), rate(0.06, 0.8));
        let mut reworded = Vec::new();
        for token in text.split(' ') {
            let word = token.trim_end_matches([',', '.', ';', ':']);
            let punctuation = if rng.random_bool(bare) { "" } else { &token[word.len()..] };
            if !word.bytes().all(|byte| byte.is_ascii_alphabetic()) || word.is_empty() {
                reworded.push(token.to_owned());
                continue;
            }
            if DISPENSABLE.contains(&word) && rng.random_bool(drop) {
                continue;
            }
            if word.len() > 2 && rng.random_bool(stray) {
                reworded.extend(self.idle_words.choose(rng).cloned());
            }
            let word = self
                .synonyms
                .get(word)
                .filter(|_| rng.random_bool(swap))
                .and_then(|group| group.choose(rng))
                .map_or(word, String::as_str);
            let word = if word.len() > 3 && word.is_ascii() && rng.random_bool(typo) {
                misspell(word, rng)
            } else {
                word.to_owned()
            };
            reworded.push(word + punctuation);
        }
        reworded.join(" ")
    }
}

fn misspell(word: &str, rng: &mut impl Rng) -> String {
    let mut letters: Vec<_> = word.chars().collect();
    let place = rng.random_range(1..letters.len());
    match rng.random_range(0..5) {
        0 | 1 => drop(letters.remove(place)),
        2 => letters.insert(place, letters[place]),
        3 => letters.swap(place, (place - 1).max(1)),
        _ => letters[place] = *['a', 'e', 'i', 'o', 'u', 'r', 't', 's', 'n'].choose(rng).unwrap_or(&'e'),
    }
    letters.into_iter().collect()
}
