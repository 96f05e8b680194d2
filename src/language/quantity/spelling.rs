//! One spelling for the characters that keyboards, word processors and drawings write in several ways.

/// Lower case, plain punctuation, single spaces and single line breaks.
pub fn normalise(request: &str) -> String {
    let mut plain = String::with_capacity(request.len());
    for character in request.chars().flat_map(char::to_lowercase) {
        match character {
            '“' | '”' | '„' | '″' => plain.push('"'),
            '‘' | '’' | '′' | '´' => plain.push('\''),
            '×' | '✕' | '✖' | '⨯' => plain.push('x'),
            '⌀' | '∅' | 'φ' | 'ϕ' | 'ф' => plain.push('ø'),
            '‐'..='―' | '−' | '•' | '◦' | '▪' => plain.push('-'),
            'º' | '˚' => plain.push('°'),
            '⁄' => plain.push('/'),
            '²' => plain.push('2'),
            '³' => plain.push('3'),
            '\r' | '\u{2028}' | '\u{2029}' => plain.push('\n'),
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {}
            // Full-width forms of ASCII, from East Asian input methods.
            '！'..='～' => plain.extend(char::from_u32(character as u32 - 0xfee0)),
            _ => match vulgar_fraction(character) {
                Some(fraction) if plain.ends_with(|last: char| last.is_ascii_digit()) => plain.extend(["-", fraction]),
                Some(fraction) => plain.push_str(fraction),
                None => plain.push(character),
            },
        }
    }
    let plain = plain.replace("''", "\"");
    let lines = plain.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn vulgar_fraction(character: char) -> Option<&'static str> {
    let fractions = [('½', "1/2"), ('¼', "1/4"), ('¾', "3/4"), ('⅛', "1/8"), ('⅜', "3/8"), ('⅝', "5/8"), ('⅞', "7/8")];
    fractions.into_iter().find(|(symbol, _)| *symbol == character).map(|(_, fraction)| fraction)
}

/// A list numbered "1." or "1)" and so on, with bullets in place of its numbers, which size nothing.
pub fn unnumbered(request: &str) -> String {
    let (mut text, mut rest, mut items) = (String::new(), request, 0);
    loop {
        let number = (items + 1).to_string();
        let is_marker = |(at, _): &(usize, &str)| {
            let (before, after) = (&rest[..*at], &rest[at + number.len()..]);
            let starts_line = before.trim_end_matches(' ').ends_with('\n') || items == 0 && before.trim().is_empty();
            // Within a line, "(hole 2) " is no marker.
            let stands_free = before.ends_with(' ') && before.matches('(').count() <= before.matches(')').count();
            after.starts_with(". ") && starts_line || after.starts_with(") ") && (starts_line || stands_free)
        };
        let Some((at, _)) = rest.match_indices(&number).find(is_marker) else { break };
        text += &format!("{}\n-", rest[..at].trim_end());
        (rest, items) = (&rest[at + number.len() + 1..], items + 1);
    }
    if items < 2 { request.into() } else { text + rest }
}
