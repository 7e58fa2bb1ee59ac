//! `gridcast report`, which checks and times each adapter and writes down what it found.

mod findings;
mod markdown;

use std::path::{Path, PathBuf};
use std::time::Duration;

use findings::Findings;
use serde_json::json;

use super::args::{DeviceArgs, number};
use super::bench::results::Results;
use super::bench::{plot, warn_of_debug_build};
use super::{Failure, print, save, unwritable};
use crate::adapters::{NO_ADAPTER, headless_instance, select};

#[derive(clap::Args)]
#[command(mut_arg("adapter", |arg| arg.help(
    "Only the adapters with this index, or with this in their name [default: all]"
)))]
pub struct Args {
    /// The folder for report.md, report.json and the plots
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The time to aim for on each adapter
    #[arg(long, value_name = "S", default_value_t = 90.0, value_parser = number(0.1..=3600.0))]
    seconds: f64,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    // Bad input is refused now, so that no adapter is blamed for it.
    args.device.load_shaders()?;
    let machine = Results::new(&[], args.device.simd_level()?);
    let adapters =
        select(&headless_instance(), args.device.adapter.as_deref()).map_err(Failure::Input)?;
    if adapters.is_empty() {
        return Err(Failure::System(NO_ADAPTER.into()));
    }
    expect_writable(&args.output)?;
    warn_of_debug_build();

    let mut all_findings = Vec::new();
    for adapter in &adapters {
        let budget = Duration::from_secs_f64(args.seconds);
        let mut findings = Findings::gather(adapter, &args.device, budget, &args.output);
        if let Some(results) = findings.bench.as_ref().filter(|it| !it.runs.is_empty()) {
            let name = match all_findings.len() {
                0 => "report.svg".into(),
                index => format!("report-{index}.svg"),
            };
            save(&args.output.join(&name), plot::to_svg(results)?.as_bytes())?;
            findings.plot = Some(name);
        }
        print(findings.summary())?;
        all_findings.push(findings);
        // The files are written after each adapter, in case the next one's driver crashes.
        write(&args.output, &machine, &all_findings)?;
    }
    log::info!("wrote {}", args.output.join("report.md").display());

    // A failed device outranks a difference, since it leaves some checks undone.
    let failures = all_findings.into_iter().flat_map(|findings| findings.failures);
    failures.min_by_key(|failure| matches!(failure, Failure::Difference(_))).map_or(Ok(()), Err)
}

fn expect_writable(folder: &Path) -> Result<(), Failure> {
    let probe = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe.map(drop).map_err(|error| unwritable(folder, &error))
}

fn write(folder: &Path, machine: &Results, all_findings: &[Findings]) -> Result<(), Failure> {
    let json = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "os": machine.os,
        "cpu": machine.cpu,
        "cores": machine.cores,
        "simd": machine.simd.to_string(),
        "adapters": all_findings.iter().map(Findings::to_json).collect::<Vec<_>>(),
    });
    save(&folder.join("report.json"), format!("{json:#}\n").as_bytes())?;
    save(&folder.join("report.md"), markdown::document(machine, all_findings).as_bytes())
}
