//! The command line.

mod adapters;
mod args;
mod art;
mod bench;
mod cast;
mod check;
mod compare;
mod convert;
mod failure;
mod given;
mod info;
mod launcher;
mod new;
mod npy;
mod pack;
mod play;
mod render;
mod replay;
mod report;
pub mod workloads;
mod y4m;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use failure::Failure;

use crate::formats::builtin_names;
use crate::frontend::disk;

/// A grid raycaster whose rays are cast on the GPU, identical to the pixel on every backend.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = after_help())]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Play a level, in a window or the terminal (the default)
    Play(play::Args),
    /// Play a recording back, check it, or turn it into video
    Replay(replay::Args),
    /// Draw one frame, as a PNG or as text
    Render(render::Args),
    /// Print what each column's ray hits
    Cast(cast::Args),
    /// Check each backend against the reference, pixel for pixel
    Compare(compare::Args),
    /// Time the backends
    Bench(bench::Args),
    /// Check and time each GPU adapter, and write a report to share
    Report(report::Args),
    /// Read and check a level, and describe it
    Info(info::Args),
    /// Write a level in gridcast's own format
    Convert(convert::Args),
    /// Write a small game to start from
    New(new::Args),
    /// Find what is missing from a game or a level, or cannot be reached in it
    Check(check::Args),
    /// Draw a labelled sheet of the built-in textures and sprites
    Art(art::Args),
    /// Write a game's folder as one zip, to give to others
    Pack(pack::Args),
    /// List the GPU adapters
    Adapters(adapters::Args),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn after_help() -> String {
    let builtins: Vec<String> =
        builtin_names().iter().map(|name| format!("builtin:{name}")).collect();
    format!(
        "Built-in levels: {}

Examples:
  gridcast
  gridcast maze.txt --terminal
  gridcast play ~/wolf3d --map 2 --record run.demo
  gridcast replay run.demo --frames-to - | ffmpeg -i - -pix_fmt yuv420p -colorspace smpte170m run.mp4
  gridcast render builtin:showcase --size 3840x2160 --filter smooth -o frame.png
  gridcast compare city.map --frames 1000 --adapter all
  gridcast bench --scene plain --size 1920x1080
  gridcast report -o my-gpu
  gridcast new my-game

Exit status: 0 success, 1 a check found a difference or a fault, 2 bad usage or input,
3 a device, display or write failed.",
        builtins.join(", ")
    )
}

/// Runs the `gridcast` program.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("gridcast=info"))
        .format(|out, record| match record.level() {
            log::Level::Error => writeln!(out, "error: {}", record.args()),
            log::Level::Warn => writeln!(out, "warning: {}", record.args()),
            _ => writeln!(out, "{}", record.args()),
        })
        .init();

    let cli = Cli::parse();
    let result = match cli.command.unwrap_or(Command::Play(cli.play)) {
        Command::Play(args) => play::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Cast(args) => cast::run(&args),
        Command::Compare(args) => compare::run(args),
        Command::Bench(args) => bench::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Art(args) => art::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::New(args) => new::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Adapters(args) => adapters::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gridcast", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    };
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn print(text: impl std::fmt::Display) -> Result<(), Failure> {
    to_stdout(writeln!(std::io::stdout(), "{text}")).map(drop)
}

/// Whether a write reached its reader. One that has had enough, as `head` does, is no failure.
fn to_stdout(written: std::io::Result<()>) -> Result<bool, Failure> {
    match written {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::System(format!("standard output: {error}")))
        }
        _ => Ok(written.is_ok()),
    }
}

/// Refuses a name that promises another kind of file than will be written. With no extension it
/// promises none, unless a file has that name already.
fn expect_extension(path: &Path, extension: &str) -> Result<(), Failure> {
    let is_free = || path == "-" || !path.is_file() || path.is_symlink();
    if path.extension().map_or_else(is_free, |own| own.eq_ignore_ascii_case(extension)) {
        return Ok(());
    }
    let path = path.display();
    let kind = extension.to_uppercase();
    Err(Failure::Input(format!("{path}: this is written as {kind}; end the name in .{extension}")))
}

/// Refuses to write over a file that the level was read from.
fn expect_no_source(output: &Path, sources: &[PathBuf]) -> Result<(), Failure> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    if sources.iter().any(|source| source.canonicalize().is_ok_and(|it| it == target)) {
        let path = output.display();
        return Err(Failure::Input(format!(
            "{path} is a part of the level itself; write to another file"
        )));
    }
    Ok(())
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    disk::save(path, bytes).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &std::io::Error) -> Failure {
    Failure::System(disk::describe_write_error(path, error))
}

#[cfg(test)]
#[test]
fn the_arguments_are_consistent() {
    Cli::command().debug_assert();
}
