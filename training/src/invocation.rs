//! The options that every stage of `billet-train` takes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use billet::runtime::{self, Bundle, Runtime, RuntimeOptions};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

#[derive(Clone, Debug, clap::Args)]
pub struct Invocation {
    /// The TOML file that gives every size and rate
    #[arg(long, value_name = "FILE")]
    pub recipe: PathBuf,
    /// Overrides a value of the recipe, as in `--set schedule.seconds=60`
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The folder of source data
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// The folder for prepared data, checkpoints and curves [default: runs/ and the recipe's name]
    #[arg(long, value_name = "DIR")]
    pub run: Option<PathBuf>,
    /// The bundle to export into, or to evaluate
    #[arg(long, value_name = "DIR", default_value = "onnx")]
    pub models: PathBuf,
    /// auto, cpu or cuda
    #[arg(long, default_value = "auto")]
    pub device: runtime::Device,
    /// Carries on from the run's last checkpoint
    #[arg(long)]
    pub resume: bool,
}

impl Invocation {
    /// Reads the recipe, with the overrides applied.
    pub fn recipe<R: DeserializeOwned>(&self) -> Result<R> {
        let read = || -> Result<R> {
            let mut table: Table = fs::read_to_string(&self.recipe)?.parse()?;
            for assignment in &self.set {
                assign(&mut table, assignment).with_context(|| format!("in `--set {assignment}`"))?;
            }
            Ok(table.try_into()?)
        };
        read().with_context(|| format!("cannot read the recipe {}", self.recipe.display()))
    }

    pub fn data_folder(&self) -> Result<&Path> {
        self.data.as_deref().context("this stage needs `--data DIR`")
    }

    /// The run's folder, made if it is missing.
    pub fn run_folder(&self) -> Result<PathBuf> {
        let named_after_recipe = || Path::new("runs").join(self.recipe.file_stem().unwrap_or_default());
        let folder = self.run.clone().unwrap_or_else(named_after_recipe);
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(folder)
    }

    /// Where libtorch is to work.
    pub fn torch_device(&self) -> Result<tch::Device> {
        if self.device == runtime::Device::Cpu {
            return Ok(tch::Device::Cpu);
        }
        let device = tch::Device::cuda_if_available();
        ensure!(device.is_cuda() || self.device == runtime::Device::Auto, "libtorch finds no CUDA device");
        Ok(device)
    }

    /// ONNX Runtime and the bundle in `--models`.
    pub fn exported(&self) -> Result<(Runtime, Bundle)> {
        Ok((Runtime::new(&RuntimeOptions { device: self.device, ..Default::default() })?, Bundle::open(&self.models)?))
    }
}

fn assign(mut table: &mut Table, assignment: &str) -> Result<()> {
    let (path, text) = assignment.split_once('=').context("expected KEY=VALUE")?;
    let mut keys = path.split('.');
    let last = keys.next_back().unwrap_or_default();
    for key in keys {
        let entry = table.entry(key).or_insert_with(|| Table::new().into());
        table = entry.as_table_mut().with_context(|| format!("`{key}` is no table"))?;
    }
    table.insert(last.into(), text.parse().unwrap_or_else(|_| Value::from(text)));
    Ok(())
}
