//! CAD-Tokenizer's two adapters, which give each VQ-VAE code an id in the backbone's own vocabulary.
//!
//! One adapter takes a code's vector into the frozen logit layer, whose largest logit names an id. The other takes
//! that id's frozen embedding back to the vector. Both learn from the error of this round trip.

use std::path::Path;

use anyhow::{Result, ensure};
use tch::nn::VarStore;
use tch::{Kind, Tensor};

use crate::nn::{self, Linear, Ops, Schedule};

/// Returns, for each code, its row of `embeddings` and `logits`, which hold the reserved ids. No two codes share one.
pub fn align(codebook: &Tensor, embeddings: &Tensor, logits: &Tensor, steps: u64, folder: &Path) -> Result<Vec<i64>> {
    let ((codes, code_width), (reserved, width)) = (codebook.size2()?, embeddings.size2()?);
    ensure!(reserved >= codes, "only {reserved} ids are free for {codes} codes: keep fewer pieces of text");
    let variables = VarStore::new(codebook.device());
    let into_backbone = Linear::new(variables.root() / "into_backbone", code_width, width);
    let out_of_backbone = Linear::new(variables.root() / "out_of_backbone", width, code_width);
    // What all rows share changes no choice of id, and would only slow learning.
    let [embeddings, logits] = [embeddings, logits].map(|rows| rows - rows.mean_dim(0, true, Kind::Float));
    let scores = || into_backbone.forward(codebook).projected(&logits, None).float();
    let error =
        |restored: &Tensor| (restored - codebook).square().sum(Kind::Float) / codebook.square().sum(Kind::Float);

    let mut task = |_| {
        // The choice is hard going forward, and soft going back.
        let soft = scores().probabilities();
        let hard = soft.zeros_like().scatter_value(1, &soft.argmax(1, true), 1.0);
        let choice = hard + &soft - soft.detach();
        Ok(error(&choice.binary(nn::Binary::MatMul, &out_of_backbone.forward(&embeddings))))
    };
    let schedule = Schedule { steps: Some(steps), learning_rate: 1e-2, reports: 4, ..Schedule::default() };
    nn::train(&variables, &mut task, &schedule, folder, false)?;

    let _guard = tch::no_grad_guard();
    let rows = assign(&Vec::<Vec<f32>>::try_from(scores().log_probabilities())?);
    let restored = out_of_backbone.forward(&embeddings.index_select(0, &Tensor::from_slice(&rows)));
    log::info!(
        "with an id each, the round trip loses {:.1}% of the codes' energy",
        100.0 * error(&restored).double_value(&[])
    );
    Ok(rows)
}

/// Gives each row its best column that is still free. The surest rows choose first.
fn assign(scores: &[Vec<f32>]) -> Vec<i64> {
    let best = |row: usize| scores[row].iter().copied().fold(f32::MIN, f32::max);
    let mut order: Vec<(f32, usize)> = (0..scores.len()).map(|row| (best(row), row)).collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut taken, mut columns) = (vec![false; scores[0].len()], vec![0; scores.len()]);
    for (_, row) in order {
        let free = (0..taken.len()).filter(|&column| !taken[column]);
        let column = free.max_by(|&a, &b| scores[row][a].total_cmp(&scores[row][b])).expect("more columns than rows");
        (taken[column], columns[row]) = (true, column as i64);
    }
    columns
}
