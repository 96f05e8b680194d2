//! The language model, run a token at a time for several candidate answers at once.
//!
//! The key-value cache is one sequence: the prompt, then every candidate's tokens in the order they came. A mask
//! shows each new token only the prompt and its own ancestors. So the prompt is stored once, and a beam search
//! never has to reorder the cache.

use std::sync::Arc;

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use tokenizers::Tokenizer;

use super::prompt::Piece;
use super::vocabulary::Token;
use crate::runtime::{Bundle, Graph, Output, Runtime, Value};
use crate::threads::Beside;
use crate::{Error, Result, limits};

pub const GRAPH_FILE: &str = "backbone.onnx";
pub const SETTINGS_FILE: &str = "backbone.json";
pub const TOKENIZER_FILE: &str = "tokenizer.json";

/// The attention bias that hides a key. It is finite so that a row with every key hidden gives no NaN.
pub const MASKED: f32 = -1e9;

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Settings {
    pub cad_tokens: u16,
    pub layers: u8,
    pub key_value_heads: u8,
    pub head_size: u16,
}

/// The names of a layer's keys and values in the graph, at the `stage` "past" (inputs) or "present" (outputs).
pub fn cache_names(stage: &str, layer: usize) -> [String; 2] {
    ["keys", "values"].map(|part| format!("{stage}.{layer}.{part}"))
}

/// The last position that a token may attend to. A prompt is read in both directions, except by its first token,
/// where pretrained layers rest the attention that they have no use for.
pub fn horizon(position: usize, prompt_length: usize) -> usize {
    if position == 0 { 0 } else { position.max(prompt_length - 1) }
}

/// Turns prompts into rows of the embedding table, which holds the CAD vocabulary and then the pieces of text.
pub struct PromptEncoder {
    tokenizer: Tokenizer,
    cad_tokens: u16,
}

impl PromptEncoder {
    pub fn new(tokenizer_json: &[u8], cad_tokens: u16) -> Result<Self> {
        Ok(Self { tokenizer: Tokenizer::from_bytes(tokenizer_json).map_err(tokenizer_fault)?, cad_tokens })
    }

    pub fn encode(&self, prompt: &[Piece]) -> Result<Vec<i64>> {
        let mut ids = Vec::new();
        for piece in prompt {
            match piece {
                Piece::Cad(token) => ids.push(self.cad_id(*token)?),
                Piece::Text(text) => {
                    let encoding = self.tokenizer.encode_fast(text.to_lowercase(), false).map_err(tokenizer_fault)?;
                    ids.extend(encoding.get_ids().iter().map(|&id| i64::from(id) + i64::from(self.cad_tokens)));
                }
            }
        }
        Ok(ids)
    }

    pub fn cad_id(&self, token: Token) -> Result<i64> {
        if token < self.cad_tokens {
            return Ok(token.into());
        }
        Err(Error::Bundle(format!("the backbone has no CAD token {token}: it was trained with another vocabulary")))
    }
}

fn tokenizer_fault(error: tokenizers::Error) -> Error {
    Error::Bundle(format!("{TOKENIZER_FILE} does not work: {error}"))
}

/// A prompt and the answers so far. A clone is cheap, and carries on by itself.
#[derive(Clone)]
pub struct State {
    cache: Arc<Vec<Value>>,
    cache_length: usize,
    prompt_length: usize,
    /// For each row, where its answer's tokens are in the cache.
    rows: Vec<Vec<usize>>,
}

pub struct Backbone {
    graph: Graph,
    encoder: PromptEncoder,
    settings: Settings,
    past_names: Vec<String>,
    present_names: Vec<String>,
}

impl Backbone {
    pub fn load(runtime: &Runtime, bundle: &Bundle) -> Result<Self> {
        let settings: Settings = bundle.json(SETTINGS_FILE)?;
        let names = |stage| (0..settings.layers.into()).flat_map(|layer| cache_names(stage, layer)).collect();
        let (graph, encoder) = std::thread::scope(|scope| {
            let encoder =
                Beside::start(scope, || PromptEncoder::new(&bundle.bytes(TOKENIZER_FILE)?, settings.cad_tokens))?;
            Ok::<_, Error>((runtime.graph(bundle, GRAPH_FILE)?, encoder.finish()?))
        })?;
        Ok(Self { graph, encoder, settings, past_names: names("past"), present_names: names("present") })
    }

    /// The size of the CAD vocabulary, and so of a row of logits.
    pub fn cad_tokens(&self) -> usize {
        self.settings.cad_tokens.into()
    }

    /// Reads a prompt. Returns a state with one row, whose answer is empty, and the logits of its first token.
    pub fn start(&self, prompt: &[Piece]) -> Result<(State, Vec<f32>)> {
        let ids = self.encoder.encode(prompt)?;
        let length = ids.len();
        if length == 0 {
            return Err(Error::Argument("the prompt is empty".into()));
        }
        if length > limits::PROMPT_TOKENS {
            let most = limits::PROMPT_TOKENS;
            return Err(Error::Limit(format!(
                "the request makes {length} tokens, past the limit of {most}: shorten it"
            )));
        }
        let empty_shape = [1, self.settings.key_value_heads.into(), 0, self.settings.head_size.into()];
        let empty = self.past_names.iter().map(|_| Value::floats(&empty_shape, Vec::new())).collect::<Result<_>>()?;
        let mut state =
            State { cache: Arc::new(empty), cache_length: 0, prompt_length: length, rows: vec![Vec::new()] };
        let mask = Array2::from_shape_fn(
            (length, length),
            |(query, key)| if key <= horizon(query, length) { 0.0 } else { MASKED },
        );
        let logits = self.feed(&mut state, ids, (0..length).collect(), mask, 1)?;
        Ok((state, logits.into_raw_vec_and_offset().0))
    }

    /// Replaces the state's rows. Each new row continues the old row of the given index with the given token; an old
    /// row may be continued several times, or not at all. Returns the logits of each new row's next token.
    ///
    /// The cache grows by every row, so draw many candidates in groups of up to 16, each from a clone of the state.
    pub fn advance(&self, state: &mut State, rows: &[(usize, Token)]) -> Result<Array2<f32>> {
        let ids = rows.iter().map(|&(_, token)| self.encoder.cad_id(token)).collect::<Result<_>>()?;
        let extended = |(index, &(parent, _)): (usize, &(usize, Token))| {
            Some([state.rows.get(parent)?.as_slice(), &[state.cache_length + index]].concat())
        };
        let answers = rows.iter().enumerate().map(extended).collect::<Option<Vec<_>>>().filter(|rows| !rows.is_empty());
        let answers =
            answers.ok_or_else(|| Error::Argument("each step needs rows that continue those before".into()))?;
        let mut mask = Array2::from_elem((rows.len(), state.cache_length + rows.len()), MASKED);
        for (row, answer) in answers.iter().enumerate() {
            (0..state.prompt_length).chain(answer.iter().copied()).for_each(|key| mask[[row, key]] = 0.0);
        }
        let positions = answers.iter().map(|answer| state.prompt_length + answer.len() - 1).collect();
        let logits = self.feed(state, ids, positions, mask, rows.len())?;
        state.rows = answers;
        Ok(logits)
    }

    /// Adds tokens to the cache, and returns the logits after each of the last `wanted` of them.
    fn feed(
        &self,
        state: &mut State,
        ids: Vec<i64>,
        positions: Vec<usize>,
        mask: Array2<f32>,
        wanted: usize,
    ) -> Result<Array2<f32>> {
        let (count, cache_length) = mask.dim();
        let fresh = [
            ("ids", &Value::integers(&[1, count], ids)?),
            ("positions", &Value::floats(&[1, count], positions.into_iter().map(|at| at as f32).collect())?),
            ("mask", &Value::floats(&[1, 1, count, cache_length], mask.into_raw_vec_and_offset().0)?),
            ("wanted", &Value::integers(&[wanted], (count - wanted..count).map(|at| at as i64).collect())?),
        ];
        let past = self.past_names.iter().map(String::as_str).zip(state.cache.iter());
        let inputs: Vec<_> = fresh.into_iter().chain(past).collect();
        let present = self.present_names.iter().map(|name| Output::Device(name));
        let outputs: Vec<_> = [Output::Host("logits")].into_iter().chain(present).collect();
        let mut values = self.graph.run(&inputs, &outputs)?;
        let logits = Array2::from_shape_vec((wanted, self.cad_tokens()), values.remove(0).as_slice()?.to_vec())
            .map_err(|_| Error::Bundle(format!("{GRAPH_FILE} and {SETTINGS_FILE} do not belong together")))?;
        (state.cache, state.cache_length) = (Arc::new(values), cache_length);
        Ok(logits)
    }
}
