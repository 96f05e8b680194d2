//! Cuts a byte-level BPE tokenizer down to the pieces that requests need.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tokenizers::Tokenizer;

/// The share of the pieces that the training requests may claim. The rest are for words that they lack.
const SURVEYED_SHARE: f64 = 0.75;
/// How byte-level BPE writes a space.
const SPACE: char = 'Ġ';

#[derive(Deserialize)]
struct Bpe {
    vocab: HashMap<String, u32>,
    merges: Vec<Merge>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Merge {
    Pair(String, String),
    Spaced(String),
}

pub struct Trimmed {
    pub tokenizer: Vec<u8>,
    /// The old id of each new one.
    pub kept: Vec<i64>,
}

/// Keeps every single byte, then the pieces commonest in `texts`, then the commonest lower-case English, each with
/// the pieces that it is merged from. Text made of kept pieces is split as before.
pub fn trim(tokenizer: &Value, texts: &[String], size: usize) -> Result<Trimmed> {
    let Bpe { vocab, merges } = Bpe::deserialize(&tokenizer["model"]).context("the tokenizer is no BPE")?;
    ensure!(vocab.contains_key(&SPACE.to_string()), "the tokenizer is not byte-level");
    let pieces: BTreeMap<u32, &str> = vocab.iter().map(|(piece, &id)| (id, piece.as_str())).collect();
    let ids = |merge: &Merge| {
        let (left, right) = match merge {
            Merge::Pair(left, right) => (left.as_str(), right.as_str()),
            Merge::Spaced(both) => both.split_once(' ')?,
        };
        Some([*vocab.get(left)?, *vocab.get(right)?, *vocab.get(&format!("{left}{right}"))?])
    };
    let merges: Vec<[u32; 3]> = merges.iter().filter_map(ids).collect();
    let parents: HashMap<u32, [u32; 2]> =
        merges.iter().rev().map(|&[left, right, whole]| (whole, [left, right])).collect();

    let mut kept: BTreeSet<u32> =
        pieces.iter().filter(|(_, piece)| piece.chars().count() == 1).map(|(&id, _)| id).collect();
    let surveyed = by_frequency(tokenizer, texts)?.into_iter().filter(|id| pieces.contains_key(id)).collect::<Vec<_>>();
    grow(&mut kept, &surveyed, &parents, (size as f64 * SURVEYED_SHARE) as usize);
    let covered = surveyed.iter().filter(|id| kept.contains(id)).count();
    log::info!("{} pieces hold {covered} of the {} that the requests use", kept.len(), surveyed.len());
    // BPE makes its pieces in order of frequency.
    let is_word = |piece: &str| piece.strip_prefix(SPACE).unwrap_or(piece).chars().all(|c| c.is_ascii_lowercase());
    let english: Vec<u32> = pieces.iter().filter(|(_, piece)| is_word(piece)).map(|(&id, _)| id).collect();
    grow(&mut kept, &english, &parents, size);

    let mut trimmed = tokenizer.clone();
    trimmed["model"]["vocab"] = kept.iter().enumerate().map(|(new, old)| (pieces[old].to_owned(), new)).collect();
    let usable = merges.iter().filter(|merge| merge.iter().all(|id| kept.contains(id)));
    trimmed["model"]["merges"] = usable.map(|[left, right, _]| format!("{} {}", pieces[left], pieces[right])).collect();
    // Without special tokens, whatever a user types stays text.
    trimmed["added_tokens"] = json!([]);
    trimmed["post_processor"] = Value::Null;
    Ok(Trimmed { tokenizer: serde_json::to_vec(&trimmed)?, kept: kept.into_iter().map(i64::from).collect() })
}

/// The pieces that `texts` use, commonest first.
fn by_frequency(tokenizer: &Value, texts: &[String]) -> Result<Vec<u32>> {
    let tokenizer = Tokenizer::from_bytes(serde_json::to_vec(tokenizer)?).map_err(anyhow::Error::from_boxed)?;
    let mut repeats: HashMap<String, usize> = HashMap::new();
    texts.iter().for_each(|text| *repeats.entry(text.to_lowercase()).or_default() += 1);
    let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
    for (text, times) in repeats {
        let encoding = tokenizer.encode_fast(text, false).map_err(anyhow::Error::from_boxed)?;
        encoding.get_ids().iter().for_each(|&id| *counts.entry(id).or_default() += times);
    }
    let mut ids: Vec<u32> = counts.keys().copied().collect();
    ids.sort_by_key(|id| std::cmp::Reverse(counts[id]));
    Ok(ids)
}

/// Adds each candidate, with its ancestors, if they fit in `size`.
fn grow(kept: &mut BTreeSet<u32>, candidates: &[u32], parents: &HashMap<u32, [u32; 2]>, size: usize) {
    for &candidate in candidates {
        let (mut missing, mut pending) = (BTreeSet::new(), vec![candidate]);
        while let Some(id) = pending.pop() {
            if !kept.contains(&id) && missing.insert(id) {
                pending.extend(parents.get(&id).into_iter().flatten());
            }
        }
        if kept.len() + missing.len() <= size {
            kept.extend(missing);
        }
    }
}
