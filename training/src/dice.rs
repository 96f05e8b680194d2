//! Seeded choices, of numbers and of words.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Dice(pub Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Each `stream` of one seed is independent, so that work can be split among threads in any order.
    pub fn stream(seed: u64, stream: u64) -> Self {
        Self(crate::backbone::stream(seed, stream))
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    /// Like `between`, but even in ratio.
    pub fn ratio(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    pub fn sign(&mut self) -> f64 {
        if self.chance(0.5) { 1.0 } else { -1.0 }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn any<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len())])
    }

    pub fn weighted<T: Copy>(&mut self, items: &[(impl Into<f64> + Copy, T)]) -> T {
        let mut left = self.between(0.0, items.iter().map(|&(weight, _)| weight.into()).sum());
        let found = items.iter().find(|&&(weight, _)| {
            left -= weight.into();
            left < 0.0
        });
        found.unwrap_or(&items[0]).1
    }

    /// Expands a template, in which `(a|b|)` picks one alternative and may nest.
    pub fn say(&mut self, template: &str) -> String {
        let mut text = String::with_capacity(template.len() / 2);
        self.expand(template, &mut text);
        text
    }

    fn expand(&mut self, mut template: &str, text: &mut String) {
        while let Some((before, group)) = template.split_once('(') {
            text.push_str(before);
            let (mut depth, mut start, mut seen, mut chosen) = (0, 0, 0, "");
            template = "";
            for (at, byte) in group.bytes().enumerate() {
                if depth == 0 && (byte == b'|' || byte == b')') {
                    seen += 1;
                    if self.below(seen) == 0 {
                        chosen = &group[start..at];
                    }
                    start = at + 1;
                    if byte == b')' {
                        template = &group[start..];
                        break;
                    }
                }
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
            }
            self.expand(chosen, text);
        }
        text.push_str(template);
    }

    /// Expands a template into prose: single spaces, "an" before vowels, and a capital after each full stop.
    pub fn write(&mut self, template: &str) -> String {
        let said = self.say(template);
        let mut words = said.split_whitespace().peekable();
        let mut text = String::new();
        while let Some(word) = words.next() {
            let opens = text.ends_with('.');
            if !text.is_empty() && !word.starts_with([',', '.']) {
                text.push(' ');
            }
            let start = text.len();
            text.push_str(word);
            if opens && let Some(first) = text.get_mut(start..=start) {
                first.make_ascii_uppercase();
            }
            let vowel = |next: &&str| {
                (next.starts_with(['a', 'e', 'i', 'o', 'E', 'F', 'H', 'I', 'L', 'M', 'N', 'S', 'X'])
                    || next.starts_with("up"))
                    && !next.starts_with("one")
            };
            if word.eq_ignore_ascii_case("a") && words.peek().is_some_and(vowel) {
                text.push('n');
            }
        }
        text
    }
}
