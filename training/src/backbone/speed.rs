//! `evaluate language-speed`: the backbone beside a plain loop in libtorch, on the same numbers of tokens.

use anyhow::Result;
use billet::language::backbone::{Backbone, SETTINGS_FILE, Settings};
use billet::language::prompt::Piece;
use billet::language::vocabulary::ANSWER;
use serde::Deserialize;
use tch::kind::{FLOAT_CPU, INT64_CPU};
use tch::{Kind, Tensor};

use super::llama::{Architecture, Inputs, Layer, Llama};
use crate::nn::{Heads, Ops};
use crate::{Invocation, timing};

/// What the bundle does not say of its backbone's size, and the tokens of a typical request.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recipe {
    width: i64,
    neurons: i64,
    prompt: usize,
    answer: usize,
    candidates: Vec<usize>,
}

pub fn evaluate_speed(invocation: &Invocation) -> Result<()> {
    let recipe: Recipe = invocation.recipe()?;
    let (runtime, bundle) = invocation.exported()?;
    let (backbone, llama) = (Backbone::load(&runtime, &bundle)?, untrained(&recipe, bundle.json(SETTINGS_FILE)?));
    tch::set_num_threads(runtime.threads() as i32);
    let weights: usize = llama.layers.iter().flat_map(|layer| &layer.matrices).map(Tensor::numel).sum();
    timing::print_heading("Backbone");
    for &candidates in &recipe.candidates {
        let ours = timing::median(|_| {
            let (mut state, _) = backbone.start(&vec![Piece::Cad(ANSWER); recipe.prompt])?;
            for length in 0..recipe.answer {
                let rows: Vec<_> = (0..candidates).map(|row| (if length == 0 { 0 } else { row }, ANSWER)).collect();
                backbone.advance(&mut state, &rows)?;
            }
            Ok(())
        })?;
        let plain = timing::median(|_| {
            (0..candidates).for_each(|_| sample(&llama, &recipe));
            Ok(())
        })?;
        let name = format!("{} tokens read, {candidates} × {} written", recipe.prompt, recipe.answer);
        timing::print_row(&name, ours, plain, 2.0 * (weights * (recipe.prompt + candidates * recipe.answer)) as f64);
    }
    Ok(())
}

/// One answer, a token at a time, with a key-value cache.
fn sample(llama: &Llama, recipe: &Recipe) {
    let _guard = tch::no_grad_guard();
    let (mut ids, mut cache, mut length) = (Tensor::zeros([1, recipe.prompt as i64], INT64_CPU), Vec::new(), 0);
    for _ in 0..=recipe.answer {
        let fresh = ids.size()[1];
        let inputs = Inputs {
            ids,
            positions: Tensor::arange_start(length, length + fresh, FLOAT_CPU).unsqueeze(0),
            mask: Tensor::zeros([1, 1, fresh, length + fresh], FLOAT_CPU),
            wanted: Tensor::from_slice(&[fresh - 1]),
        };
        let (logits, present) = llama.forward(&inputs, &cache);
        (ids, cache, length) = (logits.probabilities().multinomial(1, true), present, length + fresh);
    }
}

/// The plain loop's time does not depend on its weights, so it needs no checkpoint.
fn untrained(&Recipe { width, neurons, .. }: &Recipe, settings: Settings) -> Llama {
    let size = i64::from(settings.head_size);
    let heads = Heads { query: width / size, key_value: settings.key_value_heads.into(), size };
    let random = |shape: [i64; 2]| Tensor::randn(shape, FLOAT_CPU) * 0.02;
    let ones = || Tensor::ones(width, (Kind::Float, tch::Device::Cpu));
    let shapes = [[width + 2 * heads.key_value * size, width], [width, width], [2 * neurons, width], [width, neurons]];
    let table = || random([settings.cad_tokens.into(), width]);
    Llama {
        architecture: Architecture { heads, rope_theta: 1e5, norm_epsilon: 1e-5 },
        embeddings: table(),
        layers: (0..settings.layers).map(|_| Layer { norms: [ones(), ones()], matrices: shapes.map(random) }).collect(),
        final_norm: ones(),
        logits: table(),
    }
}
