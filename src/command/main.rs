//! The `billet` command.

mod arguments;
mod console;
mod generate;
mod info;
mod measure;
mod output;
mod step;

use std::path::Path;
use std::process::ExitCode;

use billet::formats::{self, Source};
use billet::{Error, Outcome, Part, Report, Request, Result, geometry};
use clap::{CommandFactory, Parser};

use crate::arguments::{Arguments, Command, OutputOptions};
use crate::console::Console;
use crate::output::Output;

/// The exit status.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Met = 0,
    NoPart = 1,
    WrongUsage = 2,
    NotWhollyMet = 3,
}

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).format_target(false).init();
    let arguments = Arguments::try_parse().unwrap_or_else(|error| exit_with_usage(&error));
    let console = Console { json: arguments.json };
    let status = run(arguments.command, console).unwrap_or_else(|error| {
        _ = console.failure(None, &error);
        if matches!(error, Error::Argument(_)) { Status::WrongUsage } else { Status::NoPart }
    });
    ExitCode::from(status as u8)
}

/// Prints help or a usage error. A script that asked for JSON gets its error line even now.
fn exit_with_usage(error: &clap::Error) -> ! {
    if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
        let text = error.to_string();
        let cause: Vec<_> =
            text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
        _ = console::print(format!("{}\n", serde_json::json!({"error": cause.join(" ")})));
    }
    error.exit()
}

fn run(command: Command, console: Console) -> Result<Status> {
    match command {
        Command::Generate { options, raw, sampling } => generate::from_targets(&options, raw, &sampling, console),
        Command::Text { request, options } => generate::from_words(Request::text(request), &options, console),
        Command::Edit { part, request, at, options } => {
            let job = billet::Job::Edit { part: load_input(&part)?, words: request, selection: at };
            generate::from_words(Request::new(job), &options, console)
        }
        Command::Set { part, values, output } => rewrite(&part, &values, &output, console),
        Command::Convert { part, output } => rewrite(&part, &[], &output, console),
        Command::Measure { parts, density } => measure::run(&parts, density, console),
        Command::Info { engine } => info::run(&engine, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "billet", &mut script);
            console::print(script).map(|()| Status::Met)
        }
    }
}

/// Writes a part again, with any named dimensions changed.
fn rewrite(input: &Path, values: &[(String, f64)], options: &OutputOptions, console: Console) -> Result<Status> {
    let output = Output::prepare(options, 1, console)?;
    let mut part = load_input(input)?;
    if !values.is_empty() {
        part = geometry::set_dimensions(&part, values)?;
    }
    let measures = geometry::measure(&part)?;
    let report = Report { area_mm2: measures.area, volume_mm3: measures.volume, ..Report::default() };
    output.deliver(&[Ok(Outcome { part, report })], None)
}

/// Every part that the command reads comes through here.
fn load(path: &Path) -> Result<(Part, Source)> {
    formats::read_with_source(&step::to_readable(formats::read_file(path)?)?)
}

/// The one part that a job starts from.
fn load_input(path: &Path) -> Result<Part> {
    let (part, source) = load(path).map_err(|error| Error::Format(console::describe(Some(path), &error)))?;
    if !source.has_units() {
        console::warn(
            "note",
            format_args!("{} records no size, so its numbers are taken as millimetres", path.display()),
        );
    }
    Ok(part)
}
