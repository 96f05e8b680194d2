//! The paper's tables, in Markdown. Each takes the full sampler, and switches parts of it off or over.

use anyhow::Result;
use billet::flow::{Sampler, Variants};

use super::raw::{COLUMNS, Given, Scorer};

const SWEEP: [usize; 5] = [1, 2, 4, 8, 16];

fn table(scorer: &mut Scorer, title: &str, given: Given, rows: &[(impl AsRef<str>, Sampler)]) -> Result<String> {
    let (count, rule) = (scorer.labels().len(), "---|".repeat(COLUMNS.split('|').count() + 1));
    let mut text = format!("\n## {title}, on {count} test parts\n\n| Sampler | {COLUMNS} |\n|{rule}\n");
    for (name, sampler) in rows {
        text += &format!("| {} | {} |\n", name.as_ref(), scorer.sampled(given, *sampler)?);
    }
    Ok(text)
}

fn stages(full: Sampler) -> [(&'static str, Sampler); 4] {
    [
        ("Plain BFN", Sampler { candidates: 1, calibration: 1, guidance: 0.0, ..full }),
        ("With unbiased inference", Sampler { calibration: 1, guidance: 0.0, ..full }),
        ("And guidance", Sampler { calibration: 1, ..full }),
        ("TGBFN", full),
    ]
}

fn titles(both: u32, alone: u32) -> [(String, Given); 3] {
    [
        (format!("Table {both}: area and volume"), Given::Both),
        (format!("Table {alone}: area alone"), Given::Area),
        (format!("Table {alone}: volume alone"), Given::Volume),
    ]
}

pub fn raw(scorer: &mut Scorer, full: Sampler) -> Result<String> {
    table(scorer, "Raw draws", Given::Both, &[("TGBFN", full)])
}

pub fn errors(scorer: &mut Scorer, full: Sampler) -> Result<String> {
    let [plain, .., full] = stages(full);
    let with_baseline = |(title, given): (String, Given)| {
        Ok(table(scorer, &title, given, &[plain, full])? + &format!("| Nearest labels | {} |\n", scorer.nearest(given)))
    };
    titles(1, 2).into_iter().map(with_baseline).collect()
}

pub fn ablations(scorer: &mut Scorer, full: Sampler) -> Result<String> {
    titles(4, 5).into_iter().map(|(title, given)| table(scorer, &title, given, &stages(full))).collect()
}

pub fn sweeps(scorer: &mut Scorer, full: Sampler) -> Result<String> {
    let by_m = SWEEP.map(|candidates| (format!("m = {candidates}"), Sampler { candidates, ..full }));
    let by_h = SWEEP.map(|calibration| (format!("H = {calibration}"), Sampler { calibration, ..full }));
    Ok(table(scorer, "Table 3 and Figure 4: m, with area alone", Given::Area, &by_m)?
        + &table(scorer, "Figure 4: H, with area alone", Given::Area, &by_h)?)
}

pub fn variants(scorer: &mut Scorer, full: Sampler) -> Result<String> {
    let flipped = |flag: fn(&mut Variants) -> &mut bool, [if_off, if_on]: [&'static str; 2]| {
        let mut sampler = full;
        let flag = flag(&mut sampler.variants);
        *flag = !*flag;
        (if *flag { if_on } else { if_off }, sampler)
    };
    let rows = [
        ("TGBFN", full),
        flipped(|v| &mut v.round_mean_token, ["Mean one-hot vector (code)", "Rounded mean token (paper)"]),
        flipped(|v| &mut v.joint_density, ["Root of the density (code)", "Joint density (paper)"]),
        flipped(|v| &mut v.draw_final_tokens, ["Likeliest final tokens (code)", "Drawn final tokens (paper)"]),
        flipped(|v| &mut v.log_density, ["Density of the figures (both)", "Density of their logarithms"]),
        flipped(|v| &mut v.sizes_last, ["Sizes with the other tokens (both)", "Sizes last"]),
        flipped(|v| &mut v.guide_meanwhile, ["Guidance before the skeleton (both)", "Guidance meanwhile"]),
    ];
    table(scorer, "The paper against its code", Given::Both, &rows)
}
