//! `prepare language`: cuts the pretrained model down, and gives it the CAD vocabulary.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use billet::language::backbone::PromptEncoder;
use billet::language::primitives;
use billet::language::prompt::Piece;
use billet::language::vocabulary::{self, Meaning, Token, WORDS};
use billet::runtime::Bundle;
use rayon::prelude::*;
use tch::{Kind, Tensor};

use super::llama::{Layer, Llama};
use super::model::Model;
use super::pretrained::Pretrained;
use super::recipe::{self, Recipe};
use super::source::{Mixture, Split, stream};
use super::trim::{Trimmed, trim};
use super::{PREPARED_FILE, adapters, sources};
use crate::Invocation;

/// The adapters choose among this many reserved ids for each code.
const RESERVED_FOR_EACH_CODE: usize = 4;

pub fn prepare(invocation: &Invocation) -> Result<()> {
    let recipe: Recipe = invocation.recipe()?;
    let folder = invocation.run_folder()?;
    let codebook = codebook(invocation)?;
    let texts = survey(&sources::open(&recipe.sources, invocation)?, &recipe)?;
    tch::manual_seed(recipe.schedule.seed as i64);
    adapt(&recipe.backbone, &texts, codebook, &folder)?.save(&folder.join(PREPARED_FILE))
}

pub(super) fn codebook(invocation: &Invocation) -> Result<Tensor> {
    let vqvae: primitives::Settings = Bundle::open(&invocation.models)?.json(primitives::SETTINGS_FILE)?;
    Ok(Tensor::from_slice(&vqvae.codebook).f_view([-1, vqvae.code_size as i64])?)
}

/// The text of many training prompts, the same number from each source so that a rare source's words are found too.
fn survey(mixture: &Mixture, recipe: &Recipe) -> Result<Vec<String>> {
    let count = recipe.backbone.survey.div_ceil(mixture.0.len());
    let mut texts = Vec::new();
    for ingredient in &mixture.0 {
        let start = Instant::now();
        let draw =
            |index| ingredient.draw(&mut stream(recipe.schedule.seed, index), Split::Training, |e| Ok(Some(e.prompt)));
        let prompts: Vec<Vec<Piece>> = (0..count as u64).into_par_iter().map(draw).collect::<Result<_>>()?;
        log::info!("{}: {:.0} examples a second", ingredient.name, count as f64 / start.elapsed().as_secs_f64());
        texts.extend(prompts.into_iter().flatten().filter_map(|piece| match piece {
            Piece::Text(text) => Some(text),
            Piece::Cad(_) => None,
        }));
    }
    Ok(texts)
}

pub(super) fn adapt(recipe: &recipe::Backbone, texts: &[String], codebook: Tensor, folder: &Path) -> Result<Model> {
    let Pretrained { mut llama, tokenizer } = Pretrained::load(&recipe.name, recipe.layers)?;
    if let Some(neurons) = recipe.neurons {
        llama.layers.iter_mut().try_for_each(|layer| keep_strongest(layer, neurons))?;
    }
    let Trimmed { tokenizer, kept } = trim(&tokenizer, texts, recipe.pieces)?;
    let rows = |table: &Tensor, ids: &[i64]| table.index_select(0, &Tensor::from_slice(ids));

    let dropped = (0..llama.embeddings.size()[0]).rev().filter(|id| kept.binary_search(id).is_err());
    let reserved: Vec<i64> = dropped.take(RESERVED_FOR_EACH_CODE * codebook.size()[0] as usize).collect();
    let [embeddings, logits] = [&llama.embeddings, &llama.logits].map(|table| rows(table, &reserved));
    let chosen = adapters::align(&codebook, &embeddings, &logits, recipe.adapter_steps, &folder.join("adapters"))?;

    let text = rows(&llama.embeddings, &kept);
    let words = word_embeddings(&text, &PromptEncoder::new(&tokenizer, 0)?)?;
    // Taking away what the rows share changes no softmax, but stops it from drowning their differences in bf16.
    let logits = Tensor::cat(&[&words, &rows(&logits, &chosen)], 0);
    let logits = &logits - logits.mean_dim(0, true, Kind::Float);
    let llama = Llama {
        embeddings: Tensor::cat(&[words, rows(&embeddings, &chosen), text], 0),
        // The pretrained norm suits the last layer's output, not an earlier one's. This gives logits of unit spread.
        final_norm: llama.final_norm.ones_like() / (logits.std(true) * (logits.size()[1] as f64).sqrt()),
        logits,
        ..llama
    };
    Ok(Model { llama, tokenizer, codebook })
}

/// Narrows a feed-forward block to the neurons whose weights, in and out, are largest.
pub(super) fn keep_strongest(layer: &mut Layer, count: i64) -> Result<()> {
    let [_, _, widen, narrow] = &mut layer.matrices;
    let all = narrow.size()[1];
    ensure!((1..=all).contains(&count), "`backbone.neurons` must be from 1 to {all}");
    let lengths = |matrix: &Tensor, axis: i64| matrix.square().sum_dim_intlist(axis, false, Kind::Float).sqrt();
    let gate_and_up = lengths(&(&*widen * &layer.norms[1]), 1).view([2, all]);
    let strength = gate_and_up.get(0) * gate_and_up.get(1) * lengths(narrow, 0);
    let kept = strength.topk(count, 0, true, false).1.sort(0, false).0;
    *widen = widen.index_select(0, &Tensor::cat(&[&kept, &(&kept + all)], 0));
    *narrow = narrow.index_select(1, &kept);
    Ok(())
}

/// Starts each fixed token as noise that resembles the text's embeddings, drawn towards its name if it has one.
fn word_embeddings(text: &Tensor, encoder: &PromptEncoder) -> Result<Tensor> {
    let (mean, spread) = (text.mean_dim(0, false, Kind::Float), text.std_dim(0, true, false));
    let embed = |token: Token| -> Result<Tensor> {
        let noise = mean.randn_like() * &spread;
        let name = match vocabulary::meaning(token) {
            Some(Meaning::Word(word)) => format!(" {}", word.prose()),
            Some(Meaning::Literal(number)) => number.to_string(),
            _ => return Ok(&mean + noise),
        };
        let ids = Tensor::from_slice(&encoder.encode(&[Piece::Text(name)])?);
        Ok(text.index_select(0, &ids).mean_dim(0, false, Kind::Float) + noise * 0.5)
    };
    Ok(Tensor::stack(&(0..WORDS as Token).map(embed).collect::<Result<Vec<_>>>()?, 0))
}
