//! From codes back to tokens, one token at a time, for many code lists at once.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::pair::{CIRCLE, EXTRUSION_END, LINE, PAD, TOKENS, Token};
use super::pooling::MAX_TOKENS;
use super::syntax::{ROLES, State};
use super::{Code, Settings};
use crate::Result;
use crate::language::automaton::{Automaton, ranked};
use crate::language::vocabulary;
use crate::runtime::{Graph, Output, Value};

/// How many rows of the embedding table are summed at each position.
pub const FEATURES: usize = 4;
/// Rows of that table: tokens, roles, positions, and earlier tokens.
pub const DECODER_FEATURES: usize = 2 * TOKENS + ROLES + MAX_TOKENS;
/// Codes in view at each position: the first, and four round the cursor.
pub const WINDOW: usize = 5;
/// After the logits of its next token, the decoder gives those of moving its cursor by 0 to 3 codes.
pub const STRIDES: usize = 4;

/// How the next token is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Search {
    /// The most probable token that the automaton allows: the paper's Algorithm 1.
    #[default]
    Automaton,
    /// Nucleus sampling, with no mask.
    TopP { p: f32, seed: u64 },
    /// Beam search, with no mask.
    Beam { width: usize },
}

/// What the decoder is told of the tokens so far.
#[derive(Clone, Debug, Default)]
pub struct History {
    tokens: Vec<Token>,
    state: State,
    /// The last token in each role, so that a coordinate can be repeated without a search for it.
    last: [Token; ROLES],
}

impl History {
    pub fn features(&self) -> [i64; FEATURES] {
        let role = self.state.role();
        let previous = usize::from(self.tokens.last().copied().unwrap_or(PAD));
        let earlier = TOKENS + ROLES + MAX_TOKENS + usize::from(self.last[role]);
        [previous, TOKENS + role, TOKENS + ROLES + self.tokens.len(), earlier].map(|row| row as i64)
    }

    pub fn push(&mut self, token: Token) {
        self.last[self.state.role()] = token;
        self.state = self.state.after(token);
        self.tokens.push(token);
    }
}

/// The codes in view, with `None` past either end.
pub fn window<T: Copy>(codes: &[T], cursor: usize) -> [Option<T>; WINDOW] {
    [0, cursor.wrapping_sub(1), cursor, cursor + 1, cursor + 2].map(|index| codes.get(index).copied())
}

#[derive(Clone)]
struct Hypothesis<'a> {
    list: usize,
    codes: &'a [Code],
    history: History,
    cursor: usize,
    masked: bool,
    /// The last token broke the grammar.
    broken: bool,
    score: f32,
    /// Its row in the last run's cache.
    row: usize,
}

impl Automaton for Hypothesis<'_> {
    fn allows(&self, token: vocabulary::Token) -> bool {
        let (state, token) = (self.history.state, token as Token);
        let spent = self.cursor >= self.codes.len() && state != State::Init && (LINE..=CIRCLE).contains(&token);
        !self.masked || (state.allows(token) && !spent)
    }

    fn advance(&mut self, token: vocabulary::Token) {
        self.broken = !self.history.state.allows(token as Token);
        self.history.push(token as Token);
    }

    fn finished(&self) -> bool {
        let tokens = &self.history.tokens;
        self.broken || tokens.last() == Some(&EXTRUSION_END) || tokens.len() == MAX_TOKENS
    }
}

pub fn argmax(values: &[f32]) -> usize {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}

/// The tokens of each list. Without the automaton they need not be grammatical.
pub(super) fn decode(graph: &Graph, settings: &Settings, lists: &[&[Code]], search: Search) -> Result<Vec<Vec<Token>>> {
    let masked = search == Search::Automaton;
    let start = |(list, codes)| Hypothesis {
        list,
        codes,
        history: History::default(),
        cursor: settings.pooling.first_cursor(),
        masked,
        broken: false,
        score: 0.0,
        row: 0,
    };
    let mut beams: Vec<Hypothesis> = lists.iter().copied().enumerate().map(start).collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(if let Search::TopP { seed, .. } = search { seed } else { 0 });
    let width = if let Search::Beam { width } = search { width.max(1) } else { 1 };
    let mut cache = Cache::new(settings)?;
    while beams.iter().any(|beam| !beam.finished()) {
        let (mut next, live): (Vec<_>, Vec<_>) = beams.into_iter().partition(Hypothesis::finished);
        let logits = cache.step(graph, &live, settings.codebook.len() / settings.code_size)?;
        for (row, (mut beam, logits)) in live.into_iter().zip(logits.as_slice()?.chunks(TOKENS + STRIDES)).enumerate() {
            let mut choices = ranked(&beam, &logits[..TOKENS]);
            if let Search::TopP { p, .. } = search {
                choices = vec![nucleus(&choices, p, random.random())];
            }
            (beam.row, beam.cursor) = (row, beam.cursor + argmax(&logits[TOKENS..]));
            for (mut child, (token, score)) in std::iter::repeat_n(beam, width).zip(choices) {
                child.advance(token);
                child.score += score;
                next.push(child);
            }
        }
        next.sort_by(|a, b| a.list.cmp(&b.list).then(b.score.total_cmp(&a.score)));
        let mut kept = vec![0; lists.len()];
        next.retain(|beam| {
            kept[beam.list] += 1;
            kept[beam.list] <= width
        });
        beams = next;
    }
    beams.dedup_by_key(|beam| beam.list);
    Ok(beams.into_iter().map(|beam| beam.history.tokens).collect())
}

/// The choice at `draw`, from 0 to 1, among the fewest whose probability reaches `p`.
fn nucleus<T: Copy>(choices: &[(T, f32)], p: f32, draw: f32) -> (T, f32) {
    let running = choices.iter().scan(0.0, |total, (_, score)| {
        *total += score.exp();
        Some(*total)
    });
    let totals: Vec<f32> = running.collect();
    let last = totals.partition_point(|total| *total < p).min(totals.len() - 1);
    choices[totals.partition_point(|total| *total < draw * totals[last]).min(last)]
}

/// The names of the key-value cache's inputs, with `past`, or outputs, with `present`.
pub fn cache_names(tense: &str, layers: usize) -> Vec<String> {
    (0..layers).flat_map(|layer| ["keys", "values"].map(|half| format!("{tense}_{half}_{layer}"))).collect()
}

struct Cache {
    values: Vec<Value>,
    inputs: Vec<String>,
    outputs: Vec<String>,
}

impl Cache {
    fn new(&Settings { layers, heads, head_size, .. }: &Settings) -> Result<Self> {
        let values = (0..2 * layers).map(|_| Value::floats(&[1, heads, 0, head_size], Vec::new()));
        let [inputs, outputs] = ["past", "present"].map(|tense| cache_names(tense, layers));
        Ok(Self { values: values.collect::<Result<_>>()?, inputs, outputs })
    }

    /// The next logits of each hypothesis. Code `blank` stands for none.
    fn step(&mut self, graph: &Graph, live: &[Hypothesis], blank: usize) -> Result<Value> {
        let features = live.iter().flat_map(|beam| beam.history.features()).collect();
        let codes = live.iter().flat_map(|beam| window(beam.codes, beam.cursor));
        let codes = codes.map(|code| code.map_or(blank, usize::from).min(blank) as i64).collect();
        let features = Value::integers(&[live.len(), 1, FEATURES], features)?;
        let codes = Value::integers(&[live.len(), 1, WINDOW], codes)?;
        let rows = Value::integers(&[live.len()], live.iter().map(|beam| beam.row as i64).collect())?;
        let mut inputs = vec![("features", &features), ("window", &codes), ("rows", &rows)];
        inputs.extend(self.inputs.iter().map(String::as_str).zip(&self.values));
        let mut outputs = vec![Output::Host("logits")];
        outputs.extend(self.outputs.iter().map(|name| Output::Device(name)));
        self.values = graph.run(&inputs, &outputs)?;
        Ok(self.values.remove(0))
    }
}
