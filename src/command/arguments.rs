//! The command line's grammar. Doc comments here are the help text.

use std::path::PathBuf;

use billet::engine::{Engine, EngineOptions};
use billet::flow::Sampler;
use billet::runtime::{Device, RuntimeOptions};
use billet::units::{self, Kind};
use billet::{Error, Result, limits};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use glam::DVec3;

use crate::output::FileFormat;

const AFTER_HELP: &str = "\
Examples:
  billet generate --area 60cm2 --volume 12cm3 --count 4 -o part.stl
  billet text \"80 x 40 x 6 plate with a 10 mm hole\" -o plate.json
  billet edit plate.json \"make it 8 thick\" -o plate.json
  billet convert plate.json -o plate.step

Exit status: 0, the request was met; 3, a part was written but the request was not wholly met; 1, no part; 2, wrong usage.";

/// Makes editable, dimensionally exact CAD parts from targets or words, on your own machine.
#[derive(Parser)]
#[command(name = "billet", version, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one line of JSON for each part
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make parts that have a target area, volume or both
    Generate {
        /// One draw of the paper's sampler, unfitted; targets and part are in DeepCAD's dimensionless scale
        #[arg(long, conflicts_with_all = ["mass", "density"], help_heading = "Sampler")]
        raw: bool,
        #[command(flatten)]
        options: JobOptions,
        #[command(flatten)]
        sampling: SamplerOptions,
    },
    /// Make a part from a description
    Text {
        /// The part, in plain English
        #[arg(allow_hyphen_values = true, value_parser = words)]
        request: String,
        #[command(flatten)]
        options: JobOptions,
    },
    /// Change a part as a sentence says
    Edit {
        /// A part file in any readable format
        part: PathBuf,
        /// The change, in plain English
        #[arg(allow_hyphen_values = true, value_parser = words)]
        request: String,
        /// A point on the feature that "this" means
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
        at: Option<DVec3>,
        #[command(flatten)]
        options: JobOptions,
    },
    /// Change a part's named dimensions, which `measure` lists
    Set {
        /// A part file in Billet's own format
        part: PathBuf,
        /// Such as thickness=8 or hole_diameter=1/4in
        #[arg(required = true, value_name = "NAME=Q", value_parser = setting)]
        values: Vec<(String, f64)>,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Print the size, area, volume and named dimensions of parts
    Measure {
        /// Part files in any readable format
        #[arg(required = true, value_name = "PART")]
        parts: Vec<PathBuf>,
        /// Also print the mass at this density, such as 2.7g/cm3
        #[arg(long, value_name = "Q", allow_hyphen_values = true, value_parser = density)]
        density: Option<f64>,
    },
    /// Write a part in another format
    Convert {
        /// A part file in any readable format
        part: PathBuf,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Show the runtime, the device and why it was chosen, and the models
    Info {
        #[command(flatten)]
        engine: EngineChoices,
    },
    /// Print a script that completes billet's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct OutputOptions {
    /// The file to write, or - for standard output; its extension names the format
    #[arg(short, long = "output", value_name = "FILE")]
    pub output: PathBuf,
    /// The format, whatever the extension
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(FileFormat::names()).try_map(|name| name.parse::<FileFormat>()))]
    pub format: Option<FileFormat>,
}

#[derive(Args)]
pub struct JobOptions {
    #[command(flatten)]
    pub output: OutputOptions,
    /// How many different parts; above 1, the files are NAME-1.ext and so on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..=limits::CANDIDATES as u64))]
    pub count: usize,
    /// The same seed gives the same parts
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub targets: TargetOptions,
    #[command(flatten)]
    pub engine: EngineChoices,
}

#[derive(Args)]
#[command(next_help_heading = "Targets")]
pub struct TargetOptions {
    /// Surface area, such as 60cm2; a bare number is in mm²
    #[arg(long, value_name = "Q", allow_hyphen_values = true, value_parser = |text: &str| figure(text, Kind::Area))]
    pub area: Option<Figure>,
    /// Volume, such as 12cm3; a bare number is in mm³
    #[arg(long, value_name = "Q", allow_hyphen_values = true, value_parser = |text: &str| figure(text, Kind::Volume))]
    pub volume: Option<Figure>,
    /// Mass, such as 200g, in place of the volume
    #[arg(long, value_name = "Q", allow_hyphen_values = true, value_parser = mass, requires = "density", conflicts_with = "volume")]
    pub mass: Option<f64>,
    /// The material's density, such as 2.7g/cm3
    #[arg(long, value_name = "Q", allow_hyphen_values = true, value_parser = density)]
    pub density: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub value: f64,
    pub has_unit: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineChoices {
    /// Where the networks run; auto is CUDA if it starts, else the CPU
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = PossibleValuesParser::new(["auto", "cpu", "cuda"]).try_map(|name| name.parse::<Device>()))]
    device: Device,
    /// A folder of exported models, in place of the built-in ones
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    /// ONNX Runtime's library, or its folder
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,
    /// Threads for the networks [default: one for each core, up to four]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl EngineChoices {
    pub fn start(&self, sampler: Sampler) -> Result<Engine> {
        let runtime =
            RuntimeOptions { device: self.device, library: self.runtime.clone(), threads: self.threads.unwrap_or(0) };
        Engine::new(EngineOptions { runtime, models: self.models.clone(), sampler, ..Default::default() })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Sampler")]
pub struct SamplerOptions {
    /// Steps of the flow
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
    /// The paper's m: beliefs that each step proposes and averages
    #[arg(short = 'm', long, value_name = "N")]
    pub beliefs: Option<usize>,
    /// The paper's H: tokens drawn for each position of a belief
    #[arg(short = 'H', long, value_name = "N")]
    pub calibration: Option<usize>,
    /// The power of the guidance network's density, which weights the beliefs
    #[arg(long, value_name = "POWER")]
    pub guidance: Option<f64>,
    /// Switch off unbiased inference (m = 1), which leaves guidance nothing to weight
    #[arg(long, conflicts_with_all = ["beliefs", "guidance"])]
    pub no_unbiased: bool,
    /// Switch off calibrated estimation (H = 1)
    #[arg(long, conflicts_with = "calibration")]
    pub no_calibration: bool,
    /// Switch off guided flow
    #[arg(long, conflicts_with = "guidance")]
    pub no_guidance: bool,
}

fn figure(text: &str, kind: Kind) -> Result<Figure> {
    Ok(Figure { value: units::parse(text, kind)?, has_unit: units::number(text).is_err() })
}

fn mass(text: &str) -> Result<f64> {
    units::parse(text, Kind::Mass)
}

fn density(text: &str) -> Result<f64> {
    units::parse(text, Kind::Density)
}

/// A request may begin with a hyphen, so a mistyped option would otherwise be taken for one.
fn words(text: &str) -> Result<String> {
    let is_option = text.starts_with("--") && !text.contains(char::is_whitespace);
    if is_option { Err(Error::Argument("there is no such option".into())) } else { Ok(text.into()) }
}

fn point(text: &str) -> Result<DVec3> {
    match text.split(',').map(|length| units::parse_signed(length, Kind::Length)).collect::<Result<Vec<_>>>()?[..] {
        [x, y, z] => Ok(DVec3::new(x, y, z)),
        _ => Err(Error::Argument("give three lengths, such as 10,-2.5,0".into())),
    }
}

fn setting(text: &str) -> Result<(String, f64)> {
    let missing = || Error::Argument("give a name and a length, such as thickness=8".into());
    let (name, length) = text.split_once('=').ok_or_else(missing)?;
    Ok((name.trim().into(), units::parse_signed(length, Kind::Length)?))
}
