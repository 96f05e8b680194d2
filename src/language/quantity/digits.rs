//! Numbers in digits: 12, .25, 12,5, 3/8, 3-1/2, with the prefixes Ø, R, M and minus.

use super::{Form, Prefix, Quantity};

/// The number that starts at `start`, without its unit.
pub fn read(text: &str, start: usize) -> Option<Quantity> {
    let (before, rest) = text.split_at(start);
    let leading_point = rest.starts_with('.') && digit_run(&rest[1..]) > 0 && point_opens_number(before);
    if digit_run(rest) == 0 && !leading_point || names_dimensionality(before, rest) {
        return None;
    }
    let (number, length, form) = fraction(before, rest).or_else(|| mixed(rest)).or_else(|| decimal(before, rest))?;
    Some(Quantity { range: start..start + length, number, unit: None, prefix: prefix(before), form })
}

fn digit_run(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(|character: char| character.is_ascii_alphabetic()).len()..]
}

/// After a word or a number, a point ends it: "dia.5" is five.
fn point_opens_number(before: &str) -> bool {
    !before.ends_with(|last: char| last.is_ascii_digit() || last == '.') && matches!(last_word(before), "" | "x" | "r")
}

/// "3D" and "2D" are words.
fn names_dimensionality(before: &str, rest: &str) -> bool {
    let after = ["3d", "2d", "3-d"].iter().find_map(|word| rest.strip_prefix(word));
    after.is_some_and(|after| !after.starts_with(char::is_alphanumeric)) && !before.ends_with(char::is_alphanumeric)
}

fn prefix(before: &str) -> Option<Prefix> {
    let word = last_word(before);
    // In "5mx3" and "2m50" the letter belongs to the number before.
    let follows_number = before[..before.len() - word.len()].ends_with(|last: char| last.is_ascii_digit());
    match word {
        _ if before.ends_with('ø') => Some(Prefix::Diameter),
        "r" | "xr" => Some(Prefix::Radius),
        "xm" => Some(Prefix::Screw),
        "m" if !follows_number => Some(Prefix::Screw),
        _ => before.strip_suffix('-').filter(|rest| rest.ends_with([' ', '(', '=', ',', ':'])).map(|_| Prefix::Minus),
    }
}

/// An inch-style fraction in lowest terms. Other slashes, as in 70/40/10, separate sizes.
fn fraction(before: &str, rest: &str) -> Option<(f64, usize, Form)> {
    let top_length = digit_run(rest);
    let below = rest[top_length..].strip_prefix('/')?;
    let bottom_length = digit_run(below);
    let (top, bottom): (u32, u32) = (rest[..top_length].parse().ok()?, below[..bottom_length].parse().ok()?);
    let continues = below[bottom_length..].strip_prefix(['/', '.']).is_some_and(|more| digit_run(more) > 0);
    let inch_style = top % 2 == 1 && bottom.is_power_of_two() && bottom <= 64;
    (top < bottom && (inch_style || bottom == 3) && !continues && !before.ends_with('/'))
        .then(|| (f64::from(top) / f64::from(bottom), top_length + 1 + bottom_length, Form::Fraction))
}

fn mixed(rest: &str) -> Option<(f64, usize, Form)> {
    let whole_length = digit_run(rest);
    let after = rest[whole_length..].strip_prefix([' ', '-'])?;
    let (part, length, form) = fraction("", after)?;
    // In `4 1/4" holes` the four is a count.
    let counts =
        after[length..].split([' ', ',', '.']).take(4).any(|word| matches!(word, "holes" | "bolts" | "screws"));
    let whole: f64 = rest[..whole_length].parse().ok()?;
    (!(counts && whole > 1.0 && rest[whole_length..].starts_with(' '))).then_some((
        whole + part,
        whole_length + 1 + length,
        form,
    ))
}

fn decimal(before: &str, rest: &str) -> Option<(f64, usize, Form)> {
    let whole = digit_run(rest);
    let places = rest[whole..].strip_prefix(['.', ',']).map_or(0, digit_run);
    let (end, comma) = (whole + 1 + places, rest[whole..].starts_with(','));
    if places == 0 || comma && comma_separates(before, &rest[end..], places) {
        return Some((rest[..whole].parse().ok()?, whole, Form::Decimal));
    }
    let grouped = comma && places == 3 && whole <= 3 && !rest.starts_with('0');
    let number = rest[..end].replace(',', if grouped { "" } else { "." }).parse().ok()?;
    Some((number, end, if grouped { Form::CommaGroup } else { Form::Decimal }))
}

/// Whether a comma between digits separates a list, as in 10,20,30 and (10,20).
fn comma_separates(before: &str, after: &str, places: usize) -> bool {
    let list_goes_on = after.strip_prefix([',', '.']).is_some_and(|more| digit_run(more) > 0);
    let list_began = before.strip_suffix(',').is_some_and(|rest| rest.ends_with(|last: char| last.is_ascii_digit()));
    let coordinates = before.trim_end_matches('-').ends_with('(') && after.starts_with(')');
    places > 3 || list_goes_on || list_began || coordinates
}
