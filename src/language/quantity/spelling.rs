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
