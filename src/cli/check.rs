//! `gridcast check`: prints the faults of a game or a level, as text or JSON.

use serde_json::{Value, json};

use super::args::LevelArgs;
use super::{Failure, print};
use crate::check::{Report, check};
use crate::formats::{Disk, Error};

#[derive(clap::Args)]
#[command(mut_arg("difficulty", |difficulty| difficulty.hide(true)))]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if args.level.difficulty.is_some() {
        log::warn!("--difficulty has no effect here, since every difficulty is checked");
    }
    let Report { levels, faults, warnings, .. } =
        check(&Disk, args.level.path(), &args.level.options())?;
    let in_levels = format!("in {}", counted(levels, "level"));
    if args.json {
        let [faults, warnings] =
            [&faults, &warnings].map(|all| Vec::from_iter(all.iter().map(to_json)));
        print(json!({ "levels": levels, "faults": faults, "warnings": warnings }))?;
    } else {
        warnings.iter().for_each(|warning| log::warn!("{warning}"));
        faults.iter().try_for_each(print)?;
        if faults.is_empty() {
            print(format!("no faults {in_levels}"))?;
        }
    }
    match faults.len() {
        0 => Ok(()),
        count => Err(Failure::Difference(format!("{} {in_levels}", counted(count, "fault")))),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn to_json(error: &Error) -> Value {
    let (line, column) = error.line_and_column().unzip();
    let file = error.path().to_string_lossy();
    json!({ "file": file, "line": line, "column": column, "message": error.message() })
}
