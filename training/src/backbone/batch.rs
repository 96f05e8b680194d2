//! Packs examples of all lengths into rows of one length, so that almost nothing is padding.

use anyhow::Result;
use billet::language::backbone::{MASKED, PromptEncoder, horizon};
use tch::{Device, Kind, Tensor};

use super::llama::Inputs;
use super::recipe::Batching;
use super::source::{Example, Ingredient, Rng, Split};
use crate::nn::Ops;
use crate::nn::device::upload;

/// Answer tokens are padded to a multiple of this, so that the GPU meets few different shapes.
const ANSWER_GRAIN: usize = 128;

struct Encoded {
    /// The prompt, then the answer.
    ids: Vec<i64>,
    prompt_length: usize,
    weight: f32,
}

impl Encoded {
    /// The answer's last token is predicted, but never read.
    fn length(&self) -> usize {
        self.ids.len() - 1
    }
}

pub struct Batch {
    /// `[4, rows, length]`: each token's id, its position, and the first and last places in its row that it sees.
    tokens: Tensor,
    /// `[3, answer tokens]`: the place that predicts each, its id, and the number of its example.
    answers: Tensor,
    /// Each answer token's weight in the loss; zero for padding.
    pub weights: Tensor,
    pub examples: usize,
    /// Tokens that are not padding.
    pub used: usize,
}

impl Batch {
    /// Fills a batch, each example from the source that `choose` gives.
    pub fn draw<'a>(
        choose: impl Fn(&mut Rng) -> &'a Ingredient,
        encoder: &PromptEncoder,
        shape: &Batching,
        split: Split,
        rng: &mut Rng,
    ) -> Result<Self> {
        let (mut drawn, mut total) = (Vec::new(), 0);
        loop {
            let ingredient = choose(rng);
            let example = ingredient.draw(rng, split, |Example { prompt, answer }| {
                let mut ids = encoder.encode(&prompt)?;
                let prompt_length = ids.len();
                ids.extend(answer.iter().map(|&token| encoder.cad_id(token)).collect::<Result<Vec<_>, _>>()?);
                let fits = prompt_length > 0 && !answer.is_empty() && ids.len() - 1 <= shape.row_tokens;
                Ok(fits.then_some(Encoded { ids, prompt_length, weight: ingredient.portion.weight }))
            })?;
            total += example.length();
            if total > shape.rows * shape.row_tokens {
                return Ok(Self::pack(drawn, shape));
            }
            drawn.push(example);
        }
    }

    /// First fit, longest first. The few that find no room are left out.
    fn pack(mut drawn: Vec<Encoded>, &Batching { rows, row_tokens, .. }: &Batching) -> Self {
        drawn.sort_by_key(|example| std::cmp::Reverse(example.length()));
        // Padding sees only itself.
        let mut tokens: Vec<[i64; 4]> =
            (0..rows * row_tokens).map(|at| (at % row_tokens) as i64).map(|at| [0, 0, at, at]).collect();
        let (mut answers, mut weights) = (Vec::<[i64; 3]>::new(), Vec::new());
        let (mut filled, mut examples) = (vec![0; rows], 0);
        for example in &drawn {
            let Some(row) = filled.iter().position(|used| used + example.length() <= row_tokens) else { continue };
            let start = filled[row];
            for position in 0..example.length() {
                let (place, last) =
                    (row * row_tokens + start + position, start + horizon(position, example.prompt_length));
                tokens[place] = [example.ids[position], position as i64, start as i64, last as i64];
                if position + 1 >= example.prompt_length {
                    answers.push([place as i64, example.ids[position + 1], examples as i64]);
                    weights.push(example.weight);
                }
            }
            filled[row] += example.length();
            examples += 1;
        }
        answers.resize(answers.len().next_multiple_of(ANSWER_GRAIN), [0; 3]);
        weights.resize(answers.len(), 0.0);
        let tokens =
            Tensor::from_slice(tokens.as_flattened()).view([rows as i64, -1, 4]).permute([2, 0, 1]).contiguous();
        let answers = Tensor::from_slice(answers.as_flattened()).view([-1, 3]).tr().contiguous();
        Self { tokens, answers, weights: Tensor::from_slice(&weights), examples, used: filled.iter().sum() }
    }

    pub fn to(&self, device: Device) -> Self {
        let [tokens, answers, weights] = [&self.tokens, &self.answers, &self.weights].map(|part| upload(part, device));
        Self { tokens, answers, weights, ..*self }
    }

    pub fn inputs(&self) -> Inputs<Tensor> {
        let [first, last] = [2, 3].map(|part| self.tokens.get(part).unsqueeze(-1));
        let places = Tensor::arange(self.tokens.size()[2], (Kind::Int64, self.tokens.device()));
        let hidden = places.lt_tensor(&first).logical_or(&places.gt_tensor(&last));
        Inputs {
            ids: self.tokens.get(0),
            positions: self.tokens.get(1).float(),
            mask: hidden.unsqueeze(1).lowered().scaled(MASKED.into()),
            wanted: self.answers.get(0),
        }
    }

    /// The cross-entropy of each answer token.
    pub fn losses(&self, logits: &Tensor) -> Tensor {
        -logits.log_probabilities().gather(1, &self.answers.get(1).unsqueeze(1), false).squeeze_dim(1)
    }

    /// How many answers greedy decoding would write exactly.
    pub fn exact(&self, logits: &Tensor) -> Tensor {
        let wrong = logits.argmax(1, false).ne_tensor(&self.answers.get(1)).logical_and(&self.weights).float();
        let none = Tensor::zeros(self.examples as i64, (Kind::Float, wrong.device()));
        none.index_add(0, &self.answers.get(2), &wrong).eq(0.0).sum(Kind::Float)
    }
}
