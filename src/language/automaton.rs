//! Decoding under a finite-state automaton, shared by the backbone's steps and the VQ-VAE's sequences.

use super::vocabulary::Token;

/// A state of a grammar over tokens.
pub trait Automaton: Clone {
    /// Whether `token` may come next.
    fn allows(&self, token: Token) -> bool;
    /// Moves past an allowed token.
    fn advance(&mut self, token: Token);
    /// Whether the sequence is complete.
    fn finished(&self) -> bool;
}

/// The allowed tokens with their log-probabilities under the unmasked logits, most probable first.
///
/// The mask does not renormalise, so a sequence that the grammar had to force scores as badly as the network found it.
pub fn ranked(state: &impl Automaton, logits: &[f32]) -> Vec<(Token, f32)> {
    let peak = logits.iter().copied().fold(f32::MIN, f32::max);
    let normaliser = peak + logits.iter().map(|logit| (logit - peak).exp()).sum::<f32>().ln();
    let allowed = (0..).zip(logits).filter(|(token, _)| state.allows(*token));
    let mut choices: Vec<_> = allowed.map(|(token, logit)| (token, logit - normaliser)).collect();
    choices.sort_by(|a, b| b.1.total_cmp(&a.1));
    choices
}
