//! How well the VQ-VAE gives real test parts back, and in how few codes: the paper's Table 2 and Figure 3.

use anyhow::{Result, anyhow};
use billet::Part;
use billet::language::primitives::frame::{HALF_CELLS, stock};
use billet::language::primitives::{ASSUMED_SIZE_MM, Frame, Pair, Primitives, part_of};
use rayon::prelude::*;
use tokenizers::models::bpe::{BPE, BpeTrainer};
use tokenizers::{Model, Trainer};

use super::metrics::{Solid, Trial, percent, print_row, table_1};
use crate::Invocation;
use crate::data::{Corpus, Record, Source};

pub fn evaluate_primitives(invocation: &Invocation) -> Result<()> {
    let (runtime, bundle) = invocation.exported()?;
    let primitives = Primitives::load(&runtime, &bundle)?;
    let corpus = Corpus::load(invocation.data_folder()?)?;
    let captioned = corpus.test.par_iter().filter(|record| record.source == Source::CadFusion);
    let rows: Vec<_> = captioned.filter_map(|record| Some((record, Solid::of(&record.part, 0)?))).collect();

    let drawings: Vec<Vec<Pair>> = rows.iter().map(|(record, _)| drawing(record)).collect();
    let codes = drawings.iter().map(|pairs| primitives.encode_pairs(pairs)).collect::<Result<Vec<_>, _>>()?;
    let decoded = primitives.decode(codes.iter().flatten().flatten())?;
    let returned: Vec<Option<Vec<Pair>>> = codes
        .iter()
        .map(|lists| lists.as_ref()?.iter().map(|list| decoded.get(&list[..]).cloned()).collect())
        .collect();
    let trials: Vec<Trial> = rows
        .par_iter()
        .zip(&returned)
        .map(|((record, solid), pairs)| {
            Trial::new(&record.part, solid, pairs.as_ref().and_then(|pairs| in_place_of(&record.part, pairs)))
        })
        .collect();

    let encoded = || drawings.iter().zip(&codes).filter_map(|(pairs, lists)| Some((pairs, lists.as_ref()?)));
    let pairs: Vec<&Pair> = encoded().flat_map(|(pairs, _)| pairs).collect();
    let tokens = pairs.iter().map(|pair| pair.tokens().len()).sum::<usize>() as f64;
    let mut used: Vec<_> = encoded().flat_map(|(_, lists)| lists).flatten().collect();
    let compression = 100.0 * used.len() as f64 / tokens;
    used.sort_unstable();
    used.dedup();
    let settings = primitives.settings();
    let pieces = byte_pair_count(&corpus.training, &pairs, settings.codebook.len() / settings.code_size)?;

    let mut figures = table_1(&trials, true);
    figures.extend([
        ("exact drawings", percent(drawings.iter().zip(&returned).map(|(pairs, back)| Some(pairs) == back.as_ref()))),
        ("codes used", used.len() as f64),
        ("compression", compression),
        ("BPE compression", 100.0 * pieces as f64 / tokens),
    ]);
    print_row(&format!("Pooling by {:?}, {} test parts", settings.pooling, rows.len()), &figures);
    Ok(())
}

fn drawing(record: &Record) -> Vec<Pair> {
    Frame::around(&record.part).draw(&record.part)
}

/// The part that Billet builds from the pairs, at the size and place of the original.
fn in_place_of(original: &Part, pairs: &[Pair]) -> Option<Part> {
    let mut part = part_of(pairs).ok()?;
    part.scale(Frame::around(original).cell(0) * 2.0 * HALF_CELLS / ASSUMED_SIZE_MM);
    let middle = |part: &Part| stock(part)[0].midpoint(stock(part)[1]);
    part.translate(middle(original) - middle(&part));
    Some(part)
}

/// The length of `pairs` under byte-pair encoding with a vocabulary of that size, learnt from the training parts.
fn byte_pair_count(training: &[Record], pairs: &[&Pair], vocabulary: usize) -> Result<usize> {
    let spelt = |pair: &Pair| pair.tokens().into_iter().map(char::from).collect::<String>();
    let count = || -> tokenizers::Result<usize> {
        let mut trainer = BpeTrainer::builder().vocab_size(vocabulary).show_progress(false).build();
        trainer.feed(training.iter().flat_map(drawing).map(|pair| spelt(&pair)), |text| Ok(vec![text.to_owned()]))?;
        let mut model = BPE::default();
        trainer.train(&mut model)?;
        pairs.iter().map(|pair| Ok(model.tokenize(&spelt(pair))?.len())).sum()
    };
    count().map_err(|error| anyhow!(error))
}
