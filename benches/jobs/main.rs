//! Times each job through each interface, each in a process of its own. `benches/run` sets up all of them;
//! `cargo bench` alone times Rust and the command.

mod driver;
mod inputs;

use std::hint::black_box;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use billet::{Part, geometry};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A job, its file of requests, its part, how many candidates it asks for, and how often it runs.
struct Job(&'static str, &'static str, &'static str, usize, usize);

const JOBS: [Job; 17] = [
    Job("generate", "targets", "small", 1, 41),
    Job("generate", "targets", "small", 8, 5),
    Job("generate", "targets", "small", 64, 2),
    Job("text", "sizes", "small", 1, 22),
    Job("text", "sizes", "small", 8, 8),
    Job("text", "sizes", "small", 64, 8),
    Job("text", "shapes", "small", 1, 10),
    Job("text", "shapes", "small", 8, 4),
    Job("text", "shapes", "small", 64, 3),
    Job("edit", "changes", "small", 1, 22),
    Job("edit", "changes", "large", 1, 7),
    Job("measure", "changes", "small", 1, 41),
    Job("measure", "changes", "large", 1, 21),
    Job("convert", "changes", "small", 1, 41),
    Job("convert", "changes", "large", 1, 21),
    Job("mesh", "changes", "small", 1, 21),
    Job("mesh", "changes", "large", 1, 3),
];

/// The standard output of a process, and its peak memory in megabytes.
fn finish(command: &mut Command) -> Outcome<(String, i64)> {
    let (mut child, mut output) = (command.stdout(Stdio::piped()).spawn()?, String::new());
    child.stdout.take().ok_or("no output")?.read_to_string(&mut output)?;
    // SAFETY: `rusage` is plain numbers, and the child is ours and not yet waited for.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    unsafe { libc::wait4(child.id().try_into()?, &mut status, 0, &mut usage) };
    let has_part = libc::WIFEXITED(status) && [0, 3].contains(&libc::WEXITSTATUS(status));
    if has_part { Ok((output, usage.ru_maxrss / 1000)) } else { Err(format!("{command:?} failed").into()) }
}

impl Job {
    fn name(&self) -> String {
        match *self {
            Job("generate", .., count, _) => format!("Generate {count}"),
            Job("text", requests, _, count, _) => format!("Text, {requests}, {count}"),
            Job(job, _, part, ..) => format!("{}{}, {part}", job[..1].to_uppercase(), &job[1..]),
        }
    }

    /// The first run, then the median and 95th percentile of the rest, and the peak memory.
    fn through_driver(&self, driver: &str) -> Outcome<String> {
        let Job(job, requests, part, count, runs) = self;
        let command = format!("{driver} {job} {requests} {part}.json {count} {runs}");
        let (output, memory) = finish(Command::new("bash").args(["-c", &command]))?;
        let times = output.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        Ok(format!("{} / {} / {memory}", shown(times[0]), spread(times[1..].to_vec())))
    }

    /// Every run is a whole process, and so cold.
    fn through_command(&self) -> Outcome<String> {
        let Job(job, requests, part, count, runs) = self;
        let (lines, part) = (std::fs::read_to_string(requests)?, format!("{part}.json"));
        let (mut times, mut memory) = (Vec::new(), 0);
        for (seed, line) in (1..*runs).zip(lines.lines().cycle()) {
            let options = ["--count", &count.to_string(), "--seed", &seed.to_string(), "-o", "out.json"];
            let mut command = Command::new(env!("CARGO_BIN_EXE_billet"));
            match (*job, line.split_once(' ')) {
                ("generate", Some((area, volume))) => {
                    command.args([job, "--area", area, "--volume", volume]).args(options)
                }
                ("text", _) => command.args([job, line]).args(options),
                ("edit", _) => command.args([job, part.as_str(), line]).args(options),
                ("measure", _) => command.args([job, part.as_str()]),
                ("mesh", _) => command.args(["convert", &part, "-o", "out.stl"]),
                _ => command.args(["convert", &part, "-o", "out.json"]),
            };
            let start = Instant::now();
            memory = memory.max(finish(command.stderr(Stdio::null()))?.1);
            times.push(1e3 * start.elapsed().as_secs_f64());
        }
        Ok(format!("{} / {memory}", spread(times)))
    }
}

fn shown(milliseconds: f64) -> String {
    format!("{milliseconds:.0$}", (1.0 - milliseconds.log10().floor()).max(0.0) as usize)
}

fn spread(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    format!("**{}** / {}", shown(times[times.len() / 2]), shown(times[(times.len() * 95).div_ceil(100) - 1]))
}

/// How many times as long geometry takes on a part ten times as intricate.
fn growth() -> Outcome<()> {
    type Scaled = fn(usize) -> Part;
    let parts: [(&str, Scaled); 3] = [
        ("200 to 2,000 holes, in 20 to 200 steps", |scale| inputs::perforated(200 * scale, 20 * scale)),
        ("200 to 2,000 holes, and one from the side", |scale| inputs::cross_drilled(200 * scale)),
        ("A shaft of 20 to 200 different sections", |scale| inputs::shaft(20 * scale)),
    ];
    let jobs: [fn(&Part) -> bool; 2] = [|part| geometry::measure(part).is_ok(), |part| geometry::mesh(part).is_ok()];
    println!("\n| Part | Measure, ms | Mesh, ms |\n|---|---|---|");
    for (name, part) in parts {
        let [measure, mesh] = jobs.map(|job| {
            let [small, large] = [part(1), part(10)].map(|part| {
                let time = |_| {
                    let start = Instant::now();
                    assert!(black_box(job(&part)), "{name}");
                    1e3 * start.elapsed().as_secs_f64()
                };
                (0..3).map(time).fold(f64::MAX, f64::min)
            });
            format!("{} to {}: {:.0} times", shown(small), shown(large), large / small)
        });
        println!("| {name} | {measure} | {mesh} |");
    }
    Ok(())
}

fn main() -> Outcome<()> {
    if let Ok(arguments) = std::env::args().skip(1).collect::<Vec<_>>().try_into() {
        return driver::drive(&arguments);
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("jobs");
    inputs::write(&folder)?;
    std::env::set_current_dir(folder)?;
    // Each line is an interface's name, `=`, and the shell command of its driver.
    let drivers =
        format!("Rust={:?}\n{}", std::env::current_exe()?, std::env::var("BILLET_DRIVERS").unwrap_or_default());
    let (names, drivers): (Vec<_>, Vec<_>) = drivers.lines().filter_map(|line| line.split_once('=')).unzip();
    println!("| Job | {} | Command |\n|{}", names.join(" | "), "---|".repeat(names.len() + 2));
    for job in JOBS {
        let cells = drivers.iter().map(|driver| job.through_driver(driver)).collect::<Outcome<Vec<_>>>()?;
        println!("| {} | {} | {} |", job.name(), cells.join(" | "), job.through_command()?);
    }
    growth()
}
