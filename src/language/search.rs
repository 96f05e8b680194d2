//! Draws answers from the backbone under the grammar, all candidates as one batch.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::automaton::{Automaton, ranked};
use super::backbone::{Backbone, State};
use super::grammar::Grammar;
use super::program::Program;
use super::prompt::Piece;
use super::vocabulary::{Token, Word};
use crate::{Control, Result};

/// Longer than any answer that the model is taught.
const LONGEST_ANSWER: usize = 200;
const BEAM_WIDTH: usize = 14;
/// A beam this many nats behind the best is dropped, so a clear request costs one row.
const BEAM_MARGIN: f32 = 8.0;
/// Rows drawn at once, which bounds the cache.
const GROUP: usize = 16;

/// A complete answer.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub program: Program,
    pub log_probability: f32,
}

#[derive(Clone)]
struct Row<'a> {
    grammar: Grammar<'a>,
    tokens: Vec<Token>,
    log_probability: f32,
}

/// The backbone after it has read a prompt.
pub struct Search<'a> {
    backbone: &'a Backbone,
    grammar: Grammar<'a>,
    state: State,
    logits: Vec<f32>,
}

/// A row, the token that continues it, and that token's log-probability.
type Pick = (usize, Token, f32);

/// The allowed tokens with their scores, best first.
fn doubted(grammar: &Grammar, logits: &[f32]) -> Vec<(Token, f32)> {
    let mut choices = ranked(grammar, logits);
    choices.iter_mut().for_each(|(token, score)| *score -= grammar.doubt(*token));
    choices.sort_by(|a, b| b.1.total_cmp(&a.1));
    choices
}

fn is_drawing(token: Token) -> bool {
    [Word::Shape, Word::Redraw, Word::Drop].map(Word::token).contains(&token)
}

/// The candidates of two searches, best first, each with the mean of its two probabilities.
pub fn pooled(first: Vec<Candidate>, second: Vec<Candidate>) -> Vec<Candidate> {
    let mut all: Vec<Candidate> = Vec::new();
    for Candidate { program, log_probability } in first.into_iter().chain(second) {
        let probability = log_probability.exp() / 2.0;
        match all.iter_mut().find(|known| known.program == program) {
            Some(known) => known.log_probability = (known.log_probability.exp() + probability).ln(),
            None => all.push(Candidate { program, log_probability: probability.ln() }),
        }
    }
    all.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
    all
}

impl<'a> Search<'a> {
    pub fn start(backbone: &'a Backbone, prompt: &[Piece], grammar: Grammar<'a>) -> Result<Self> {
        let (state, logits) = backbone.start(prompt)?;
        Ok(Self { backbone, grammar, state, logits })
    }

    /// How likely the model is to begin with a drawing, if the grammar lets it.
    pub fn would_draw(&self) -> f32 {
        let most = self.logits.iter().copied().fold(f32::MIN, f32::max);
        let weights = || (0..).zip(&self.logits).map(|(token, logit)| (token, (logit - most).exp()));
        let drawing: f32 = weights().filter(|(token, _)| is_drawing(*token)).map(|(_, weight)| weight).sum();
        drawing / weights().map(|(_, weight)| weight).sum::<f32>()
    }

    /// The most probable programs of features, best first.
    pub fn beam(&self, control: Control) -> Result<Vec<Candidate>> {
        let mut found = self.decode(1, control, |rows, choices, finished| {
            let picks_of = |(row, choices): (usize, &Vec<(Token, f32)>)| {
                let features = choices.iter().filter(|(token, _)| !is_drawing(*token));
                features.take(BEAM_WIDTH).map(|(token, score)| (row, *token, *score)).collect::<Vec<Pick>>()
            };
            let mut picks: Vec<Pick> = choices.iter().enumerate().flat_map(picks_of).collect();
            let total = |pick: &Pick| rows[pick.0].log_probability + pick.2;
            picks.sort_by(|a, b| total(b).total_cmp(&total(a)));
            let best_finished = finished.iter().map(|candidate| candidate.log_probability).fold(f32::MIN, f32::max);
            let floor = picks.first().map_or(0.0, total).max(best_finished) - BEAM_MARGIN;
            picks.into_iter().filter(|pick| total(pick) > floor).take(BEAM_WIDTH).collect()
        })?;
        found.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
        Ok(found)
    }

    /// `count` independent drawings, the most probable first. One of them takes the most probable token each time.
    pub fn draw(&self, count: usize, seed: u64, control: Control) -> Result<Vec<Candidate>> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut found = Vec::new();
        for start in (0..count).step_by(GROUP) {
            let control = control.stage(start as f64 / count as f64, (start + GROUP).min(count) as f64 / count as f64);
            let mut greedy_row_lives = start == 0;
            found.extend(self.decode(GROUP.min(count - start), control, |rows, choices, _| {
                let pick = |(row, choices): (usize, &Vec<(Token, f32)>)| {
                    let is_wanted = |(token, _): &&(Token, f32)| !rows[row].tokens.is_empty() || is_drawing(*token);
                    let choices: Vec<_> = choices.iter().filter(is_wanted).copied().collect();
                    let best = *choices.first()?;
                    let weight = |score: f32| (score - best.1).exp();
                    let mut left = rng.random::<f32>() * choices.iter().map(|(_, score)| weight(*score)).sum::<f32>();
                    let drawn = choices.iter().find(|(_, score)| {
                        left -= weight(*score);
                        left <= 0.0
                    });
                    let (token, score) = drawn.copied().filter(|_| row > 0 || !greedy_row_lives).unwrap_or(best);
                    greedy_row_lives &= row > 0 || token != super::vocabulary::END;
                    Some((row, token, score))
                };
                choices.iter().enumerate().filter_map(pick).collect()
            })?);
        }
        found.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
        Ok(found)
    }

    /// `choose` gets the live rows, the allowed tokens of each, and the finished answers.
    fn decode(
        &self,
        rows: usize,
        control: Control,
        mut choose: impl FnMut(&[Row], &[Vec<(Token, f32)>], &[Candidate]) -> Vec<Pick>,
    ) -> Result<Vec<Candidate>> {
        let mut state = self.state.clone();
        let mut choices = vec![ranked(&self.grammar, &self.logits); rows];
        let mut rows = vec![Row { grammar: self.grammar.clone(), tokens: Vec::new(), log_probability: 0.0 }; rows];
        let mut finished = Vec::new();
        for length in 0..LONGEST_ANSWER {
            // Most answers are about 25 tokens long.
            control.reached(length as f64 / (length + 15) as f64)?;
            let (mut live, mut feed) = (Vec::new(), Vec::new());
            for (parent, token, score) in choose(&rows, &choices, &finished) {
                let mut row = rows[parent].clone();
                row.grammar.advance(token);
                row.tokens.push(token);
                row.log_probability += score;
                if row.grammar.finished() {
                    finished.push(Candidate {
                        program: Program::from_tokens(&row.tokens),
                        log_probability: row.log_probability,
                    });
                } else {
                    live.push(row);
                    feed.push((if length == 0 { 0 } else { parent }, token));
                }
            }
            if live.is_empty() {
                break;
            }
            let logits = self.backbone.advance(&mut state, &feed)?;
            choices =
                live.iter().zip(logits.rows()).map(|(row, logits)| doubted(&row.grammar, &logits.to_vec())).collect();
            rows = live;
        }
        Ok(finished)
    }
}
