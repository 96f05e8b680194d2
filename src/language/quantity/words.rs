//! Numbers in words: "twenty-five", "three eighths of an inch", "one and a half", "double".

use super::{Form, Quantity, Unit, suffix};

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// A position between words.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    /// Moves past the next word if `read` makes something of it.
    fn take<T>(&mut self, read: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let rest = &self.text[self.at..];
        let start = rest.strip_prefix([' ', '-']).unwrap_or(rest);
        let length = start.bytes().take_while(u8::is_ascii_alphabetic).count();
        let value = read(&start[..length])?;
        self.at += rest.len() - start.len() + length;
        Some(value)
    }

    fn skip(&mut self, words: &[&str]) -> bool {
        self.take(|word| words.contains(&word).then_some(())).is_some()
    }

    /// Moves only if all of `read` succeeds.
    fn attempt<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    fn small(&mut self, below: usize) -> Option<f64> {
        self.take(|word| SMALL[..below].iter().position(|name| *name == word)).map(|number| number as f64)
    }

    fn below_hundred(&mut self) -> Option<f64> {
        match self.take(|word| TENS.iter().position(|name| *name == word)) {
            Some(index) => Some((index + 2) as f64 * 10.0 + self.small(10).unwrap_or(0.0)),
            None => self.small(20),
        }
    }

    fn whole(&mut self) -> Option<f64> {
        let scale =
            |word| [("dozen", 12.0), ("hundred", 100.0), ("thousand", 1e3)].into_iter().find(|(name, _)| *name == word);
        let lead = self.below_hundred();
        let scaled = self.attempt(|ahead| {
            ahead.skip(if lead.is_none() { &["a"] } else { &[] });
            ahead.take(scale)
        });
        let Some((name, size)) = scaled else { return lead };
        let rest = self.attempt(|ahead| {
            ahead.skip(&["and"]);
            ahead.below_hundred().filter(|_| name != "dozen")
        });
        Some(lead.unwrap_or(1.0) * size + rest.unwrap_or(0.0))
    }

    fn fraction(&mut self) -> Option<f64> {
        self.attempt(|ahead| {
            let top = if ahead.skip(&["a", "an"]) { Some(1.0) } else { ahead.small(16) };
            let parts = [
                ("half", 2.0),
                ("third", 3.0),
                ("quarter", 4.0),
                ("fifth", 5.0),
                ("sixth", 6.0),
                ("eighth", 8.0),
                ("tenth", 10.0),
                ("sixteenth", 16.0),
            ];
            let (name, bottom) = ahead
                .take(|word| parts.into_iter().find(|(name, _)| word.strip_suffix('s').unwrap_or(word) == *name))?;
            // "Two quarter-inch holes" counts holes, while "three-quarter inch" and "three quarters" are fractions.
            let counts = top.is_some_and(|top| top > 1.0 && (top >= bottom || top % 2.0 == 0.0 && bottom % 2.0 == 0.0));
            let ordinal = top.is_none() && matches!(name, "third" | "fifth" | "sixth");
            (!counts && !ordinal).then(|| top.unwrap_or(1.0) / bottom)
        })
    }

    fn and_fraction(&mut self) -> Option<f64> {
        self.attempt(|ahead| ahead.skip(&["and"]).then(|| ahead.fraction())?)
    }

    fn decimals(&mut self) -> Option<f64> {
        self.attempt(|ahead| {
            ahead.skip(&["point"]).then_some(())?;
            let digits = std::iter::from_fn(|| ahead.small(10)).zip(1..8);
            digits.map(|(digit, place)| digit / 10f64.powi(place)).reduce(|sum, digit| sum + digit)
        })
    }

    /// The unit of "half an inch" or "a quarter of a millimetre".
    fn article_unit(&mut self) -> Option<Unit> {
        self.attempt(|ahead| {
            ahead.skip(&["of"]);
            ahead.skip(&["a", "an"]).then_some(())?;
            let (unit, end) = suffix::unit(ahead.text, ahead.at).filter(|(unit, _)| *unit != Unit::InchOrInward)?;
            ahead.at = end;
            Some(unit)
        })
    }
}

/// The number words that start at `start`.
pub fn read(text: &str, start: usize) -> Option<Quantity> {
    if text[..start].ends_with(char::is_alphanumeric)
        || !text[start..].starts_with(|first: char| first.is_ascii_alphabetic())
    {
        return None;
    }
    let mut cursor = Cursor { text, at: start };
    let factor = |word| match word {
        "double" | "doubled" | "twice" => Some(2.0),
        "triple" | "tripled" | "treble" | "thrice" => Some(3.0),
        "quadruple" => Some(4.0),
        "halve" | "halved" => Some(0.5),
        _ => None,
    };
    let (number, unit) = if let Some(part) = cursor.fraction() {
        if cursor.attempt(|ahead| (ahead.skip(&["a"]) && ahead.skip(&["dozen"])).then_some(())).is_some() {
            (part * 12.0, None)
        } else {
            (part, cursor.article_unit())
        }
    } else if let Some(whole) = cursor.whole() {
        (whole + cursor.and_fraction().or_else(|| cursor.decimals()).unwrap_or(0.0), None)
    } else if let Some(number) = cursor.take(factor).or_else(|| cursor.decimals()) {
        (number, None)
    } else if text[start..].starts_with('a') && !is_bracket_foot(&text[start..]) {
        (1.0, Some(cursor.article_unit().filter(|unit| !matches!(unit, Unit::Percent | Unit::Degree))?))
    } else {
        return None;
    };
    // "A m5 hole" and "a 'foot'" have no length in them.
    let is_whole = cursor.at - start > 3 && !text[cursor.at..].starts_with(char::is_alphanumeric);
    let spelled_out = number != 1.0 || unit.is_none() || is_whole;
    spelled_out.then_some(Quantity { range: start..cursor.at, number, unit, prefix: None, form: Form::Words })
}

fn is_bracket_foot(text: &str) -> bool {
    text.strip_prefix("a foot").is_some_and(|rest| {
        ![" of ", " long", " wide", " tall", " square", " and a half"].iter().any(|size| rest.starts_with(size))
    })
}

/// Extends "3/4" over a following "of an inch".
pub fn add_article_unit(text: &str, quantity: &mut Quantity) {
    let mut cursor = Cursor { text, at: quantity.range.end };
    if quantity.unit.is_none()
        && quantity.number < 1.0
        && let Some(unit) = cursor.article_unit()
    {
        (quantity.unit, quantity.range.end) = (Some(unit), cursor.at);
    }
}

/// Extends "an inch" over a following "and a half".
pub fn add_trailing_half(text: &str, quantity: &mut Quantity) {
    let mut cursor = Cursor { text, at: quantity.range.end };
    let Some(part) = cursor.and_fraction().filter(|_| quantity.number.fract() == 0.0) else { return };
    // In "2 inches and a quarter inch thick" the fraction is a size of its own.
    let own_unit = suffix::unit(text, cursor.at).map(|(unit, end)| (Some(unit), end));
    let ahead = { cursor }.article_unit();
    match (quantity.unit, own_unit) {
        (Some(_), None) if ahead.is_none() && quantity.form == Form::Words => quantity.range.end = cursor.at,
        (None, Some((unit, end))) if quantity.form == Form::Decimal && part == 0.5 && quantity.number < 10.0 => {
            (quantity.unit, quantity.range.end) = (unit, end);
        }
        _ => return,
    }
    quantity.number += part;
}
