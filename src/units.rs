//! Units, and quantities as people type them. Values come out in mm, mm², mm³, grams and grams per mm³.

use std::fmt;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Length,
    Area,
    Volume,
    Mass,
    Density,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub kind: Kind,
    /// How many of the kind's base unit it is.
    pub factor: f64,
}

const fn unit(kind: Kind, factor: f64) -> Unit {
    Unit { kind, factor }
}

/// The simple units, in lower case. [`lookup`] builds powers and ratios from them.
pub const SPELLINGS: &[(Unit, &[&str])] = &[
    (
        unit(Kind::Length, 1e-3),
        &["µm", "μm", "um", "micron", "microns", "micrometre", "micrometres", "micrometer", "micrometers"],
    ),
    (unit(Kind::Length, 1.0), &["mm", "mms", "millimetre", "millimetres", "millimeter", "millimeters"]),
    (unit(Kind::Length, 10.0), &["cm", "cms", "centimetre", "centimetres", "centimeter", "centimeters"]),
    (unit(Kind::Length, 100.0), &["dm", "decimetre", "decimetres", "decimeter", "decimeters"]),
    (unit(Kind::Length, 1e3), &["m", "metre", "metres", "meter", "meters"]),
    // "mil" is left out: it is a thou in America and a millimetre in British workshops.
    (unit(Kind::Length, 0.0254), &["thou", "thous"]),
    (unit(Kind::Length, 25.4), &["in", "ins", "inch", "inches", "\"", "''", "″", "”", "“"]),
    (unit(Kind::Length, 304.8), &["ft", "foot", "feet", "'", "′", "’"]),
    (unit(Kind::Length, 914.4), &["yd", "yard", "yards"]),
    (unit(Kind::Volume, 1e3), &["cc", "ccm", "ml", "millilitre", "millilitres", "milliliter", "milliliters"]),
    (unit(Kind::Volume, 1e4), &["cl", "centilitre", "centilitres", "centiliter", "centiliters"]),
    (unit(Kind::Volume, 1e5), &["dl", "decilitre", "decilitres", "deciliter", "deciliters"]),
    (unit(Kind::Volume, 1e6), &["l", "litre", "litres", "liter", "liters"]),
    (unit(Kind::Mass, 1e-3), &["mg", "milligram", "milligrams"]),
    (unit(Kind::Mass, 1.0), &["g", "gram", "grams", "gramme", "grammes"]),
    (unit(Kind::Mass, 1e3), &["kg", "kgs", "kilo", "kilos", "kilogram", "kilograms"]),
    (unit(Kind::Mass, 1e6), &["tonne", "tonnes"]),
    (unit(Kind::Mass, 28.349_523_125), &["oz", "ounce", "ounces"]),
    (unit(Kind::Mass, 453.592_37), &["lb", "lbs", "pound", "pounds"]),
];

/// For area and then volume: the power, and what marks it before or after a length.
const POWERS: [(Kind, i32, &[&str], &[&str]); 2] = [
    (Kind::Area, 2, &["square", "sq"], &["^2", "**2", "2", "²", "squared"]),
    (Kind::Volume, 3, &["cubic", "cu"], &["^3", "**3", "3", "³", "cubed"]),
];

impl Kind {
    fn example(self) -> &'static str {
        match self {
            Self::Length => "12.5mm or 1/4in",
            Self::Area => "60cm2 or 3.5in^2",
            Self::Volume => "12cm3 or 0.5l",
            Self::Mass => "200g or 1.5lb",
            Self::Density => "2.7g/cm3 or 7850kg/m3",
        }
    }
}

impl fmt::Display for Kind {
    /// With its article: "an area".
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Length => "a length",
            Self::Area => "an area",
            Self::Volume => "a volume",
            Self::Mass => "a mass",
            Self::Density => "a density",
        })
    }
}

/// The unit that the whole of `spelling` names, in any case: `mm`, `Inches`, `cm³`, `sq. in`, `grams per cc`.
pub fn lookup(spelling: &str) -> Option<Unit> {
    let words: String =
        spelling.split_whitespace().map(|word| if word.eq_ignore_ascii_case("per") { "/" } else { word }).collect();
    let compact = words.to_lowercase().replace('.', "");
    let Some((mass, volume)) = compact.split_once('/') else { return simple(&compact).or_else(|| power(&compact)) };
    let (mass, volume) = (simple(mass)?, simple(volume).or_else(|| power(volume))?);
    (mass.kind == Kind::Mass && volume.kind == Kind::Volume).then(|| unit(Kind::Density, mass.factor / volume.factor))
}

fn simple(spelling: &str) -> Option<Unit> {
    SPELLINGS.iter().find(|(_, spellings)| spellings.contains(&spelling)).map(|(unit, _)| *unit)
}

fn power(spelling: &str) -> Option<Unit> {
    POWERS.iter().find_map(|(kind, exponent, before, after)| {
        let bases = before.iter().filter_map(|mark| spelling.strip_prefix(mark));
        let mut bases = bases.chain(after.iter().filter_map(|mark| spelling.strip_suffix(mark))).filter_map(simple);
        bases.find(|base| base.kind == Kind::Length).map(|base| unit(*kind, base.factor.powi(*exponent)))
    })
}

/// A quantity above zero, such as `12cm3`. A bare length, area or volume is in mm, mm² or mm³.
pub fn parse(text: &str, kind: Kind) -> Result<f64> {
    let value = parse_signed(text, kind)?;
    if value > 0.0 {
        Ok(value)
    } else {
        Err(Error::Argument(format!("{kind} must be above zero, and \"{text}\" is not")))
    }
}

/// As [`parse`], but zero and negative values are allowed, as for a coordinate.
pub fn parse_signed(text: &str, kind: Kind) -> Result<f64> {
    let text = text.trim();
    let fail = |cause: String| Err(Error::Argument(format!("{cause}; give {kind} such as {}", kind.example())));
    let (digits, spelling) = text.split_at(number_length(text));
    if !digits.contains(|symbol: char| symbol.is_ascii_digit()) {
        return fail(format!("\"{text}\" does not begin with a number"));
    }
    let factor = match lookup(spelling) {
        Some(unit) if unit.kind == kind => unit.factor,
        Some(unit) => return fail(format!("\"{text}\" is {}", unit.kind)),
        None if !spelling.is_empty() => return fail(format!("the unit \"{spelling}\" is unknown")),
        None if matches!(kind, Kind::Mass | Kind::Density) => return fail(format!("\"{text}\" has no unit")),
        None => 1.0,
    };
    // Fifteen digits hide the product's rounding, so that 1.1 cm is 11 mm exactly.
    let value = format!("{:.14e}", number(digits)? * factor).parse().unwrap_or(f64::NAN);
    if value.is_finite() { Ok(value) } else { fail(format!("\"{text}\" is not finite")) }
}

/// The bytes at the start of `text` that can belong to a number. No unit begins with an e.
fn number_length(text: &str) -> usize {
    let in_number = |symbol: char| symbol.is_ascii_digit() || symbol.is_whitespace() || "+-−.,/eE".contains(symbol);
    text.find(|symbol| !in_number(symbol)).unwrap_or(text.len())
}

/// A number alone: `2.5`, `2,5`, `1e3`, `1,200.5`, `1 200`, `3/8` or `1 1/2`. `1,200` is refused as ambiguous.
pub fn number(text: &str) -> Result<f64> {
    let text = text.trim();
    let (sign, unsigned) = match text.strip_prefix(['-', '−']) {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    if let Some((whole, rest)) = unsigned.split_once(',').filter(|(whole, rest)| is_grouped(&[whole, rest])) {
        return Err(Error::Argument(format!("\"{text}\" is ambiguous: write {whole}{rest} or {whole}.{rest}")));
    }
    let value = if unsigned.contains('/') { fraction(unsigned) } else { decimal(unsigned) };
    value.map(|value| sign * value).ok_or_else(|| Error::Argument(format!("\"{text}\" is not a number")))
}

/// Whether these are the digit groups of a number written with thousands separators.
fn is_grouped(groups: &[&str]) -> bool {
    groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
}

fn fraction(text: &str) -> Option<f64> {
    let (above, below) = text.split_once('/')?;
    let (whole, above) =
        above.trim().split_once(|symbol: char| symbol == '-' || symbol.is_whitespace()).unwrap_or(("0", above));
    let [whole, above, below] = [whole, above, below].map(|digits| digits.trim().parse::<u32>().ok().map(f64::from));
    Some(whole? + above? / below.filter(|below| *below > 0.0)?)
}

fn decimal(text: &str) -> Option<f64> {
    // The last point or comma is the decimal mark, unless it is one of several that group thousands.
    let mark = text.rfind(['.', ',']).filter(|at| !text[..*at].contains(&text[*at..=*at]));
    let (whole, decimals) = mark.map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])));
    let groups: Vec<_> = whole.split(|symbol: char| ".,".contains(symbol) || symbol.is_whitespace()).collect();
    if groups.len() > 1 && !is_grouped(&groups) {
        return None;
    }
    let plain = groups.concat() + &decimals.map(|digits| format!(".{digits}")).unwrap_or_default();
    plain.starts_with(|symbol: char| symbol.is_ascii_digit() || symbol == '.').then(|| plain.parse().ok())?
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Kind::*;
    use super::*;

    #[test]
    fn quantities_come_out_in_base_units() {
        let cases = [
            ("12cm3", Volume, 12_000.0),
            ("12 cubic centimetres", Volume, 12_000.0),
            ("0,125 L", Volume, 125_000.0),
            ("1.2e4", Volume, 12_000.0),
            ("2 cu. in.", Volume, 32_774.128),
            ("3.5 in^2", Area, 2258.06),
            ("60\u{a0}cm²", Area, 6000.0),
            ("1,200.5", Area, 1200.5),
            ("1.200,5", Area, 1200.5),
            ("1,200,000", Area, 1.2e6),
            ("1\u{202f}200 MM2", Area, 1200.0),
            ("1.1cm", Length, 11.0),
            ("2,5", Length, 2.5),
            (".5 m", Length, 500.0),
            ("1 1/2\"", Length, 38.1),
            ("1-1/2in", Length, 38.1),
            ("10 thou", Length, 0.254),
            ("2 lb", Mass, 907.184_74),
            ("2.7g/cm3", Density, 0.0027),
            ("7850 kg per cubic metre", Density, 0.007_85),
        ];
        for (text, kind, value) in cases {
            assert_eq!(parse(text, kind).unwrap(), value, "{text}");
        }
        assert_eq!(parse_signed("−2cm", Length).unwrap(), -20.0);
    }

    #[test]
    fn bad_quantities_name_the_cause() {
        let cases = [
            ("1,200", Area, "write 1200 or 1.200"),
            ("12cm2", Volume, "is an area"),
            ("12cm", Area, "is a length"),
            ("0", Area, "above zero"),
            ("-3cm3", Volume, "above zero"),
            ("1e-999", Volume, "above zero"),
            ("1e999", Volume, "not finite"),
            ("inf", Volume, "does not begin with a number"),
            ("NaN", Volume, "does not begin with a number"),
            ("", Volume, "does not begin with a number"),
            ("3 furlongs", Length, "\"furlongs\" is unknown"),
            ("1.2.3", Length, "not a number"),
            ("12 5", Length, "not a number"),
            ("--5", Length, "not a number"),
            ("1/0", Length, "not a number"),
            ("2.7", Density, "has no unit"),
        ];
        for (text, kind, cause) in cases {
            let message = parse(text, kind).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_refused_or_finite_and_positive(text in "[-−+0-9.,/eE \u{a0}]{0,9}(cm|in|sq|\\^|2|³|/|g|\\PC){0,3}") {
            if let Ok(value) = parse(&text, Area) {
                prop_assert!(value.is_finite() && value > 0.0);
            }
        }

        #[test]
        fn printed_numbers_read_back(value in 1e-9..1e12_f64) {
            for text in [format!("{value}"), format!("{value:e}")] {
                prop_assert_eq!(number(&text).unwrap(), value);
            }
        }
    }
}
