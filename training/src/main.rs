//! `billet-train`: one command for each stage of each network.

use anyhow::{Context, Result};
use billet_training::Invocation;
use billet_training::wording;
use clap::Parser;
use clap::builder::PossibleValuesParser;

type Stage = fn(&Invocation) -> Result<()>;

/// Each stage and network, with the function that does the work.
#[rustfmt::skip]
const STAGES: &[(&str, &str, Stage)] = &[
    // TGBFN
    ("prepare", "flow", billet_training::flow::prepare),
    ("train", "flow", billet_training::flow::train_skeleton),
    ("train", "flow-guidance", billet_training::flow::train_guidance),
    ("export", "flow", billet_training::flow::export),
    ("evaluate", "flow", billet_training::flow::evaluate),
    ("evaluate", "flow-speed", billet_training::flow::evaluate_speed),

    // The primitive VQ-VAE
    ("train", "primitives", billet_training::vqvae::train),
    ("export", "primitives", billet_training::vqvae::export),
    ("evaluate", "primitives", billet_training::shapes::evaluate_primitives),

    // Described shapes
    ("evaluate", "captions", billet_training::shapes::show_captions),
    ("evaluate", "shapes", billet_training::shapes::evaluate_shapes),

    // The language backbone
    ("prepare", "language", billet_training::backbone::prepare),
    ("train", "language", billet_training::backbone::train),
    ("export", "language", billet_training::backbone::export),
    ("evaluate", "language-speed", billet_training::backbone::evaluate_speed),
    ("evaluate", "wording", wording::evaluate),
];

/// Prepares data for, trains, exports and evaluates Billet's networks.
#[derive(Parser)]
#[command(name = "billet-train", version, after_help = format!("Commands:\n{}  evaluate geometry FILE\n  wording check|show", commands()))]
struct Arguments {
    #[arg(value_parser = PossibleValuesParser::new(["prepare", "train", "export", "evaluate"]))]
    stage: String,
    /// One of those listed below
    network: String,
    #[command(flatten)]
    invocation: Invocation,
}

fn commands() -> String {
    STAGES.iter().map(|(stage, network, _)| format!("  {stage} {network}\n")).collect()
}

fn main() -> Result<()> {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("info")).format_target(false).init();
    if std::env::args_os().nth(1).is_some_and(|first| first == "wording") {
        return wording::run(wording::Command::parse_from(std::env::args_os().skip(1)));
    }
    if std::env::args_os().skip(1).take(2).eq(["evaluate", "geometry"]) {
        return billet_training::geometry::Evaluation::parse_from(std::env::args_os().skip(2)).run();
    }
    let Arguments { stage, network, invocation } = Arguments::parse();
    let found = STAGES.iter().find(|entry| entry.0 == stage && entry.1 == network);
    let (_, _, run) =
        found.with_context(|| format!("there is no `{stage} {network}`. Choose from:\n{}", commands()))?;
    run(&invocation)
}
