//! Compiles every pipeline variant of the shaders with ACO, the compiler of Mesa's driver for AMD
//! GPUs, and prints what each costs. It needs that driver, but no GPU.

mod assembly;
mod radv;
mod report;
mod shaders;
mod translate;
mod variants;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use naga::ShaderStage;

use radv::{Compiler, Statistics};
use variants::{Setting, Variant};

/// With more, a SIMD holds too few waves to hide the latency of memory.
const MAX_VECTOR_REGISTERS: u64 = 64;

/// The driver aborts on a name that it does not know, so only these are passed to it.
const FAMILIES: [&str; 7] =
    ["polaris10", "vega10", "renoir", "navi10", "navi21", "vangogh", "gfx1100"];

/// Compiles every pipeline variant of the shaders with AMD's compiler, and prints what each costs.
#[derive(Parser)]
struct Args {
    /// The folder of .wgsl files
    #[arg(long, value_name = "DIR")]
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shaders"))]
    shaders: PathBuf,
    /// The chip to compile for; navi21 is a Radeon RX 6800, and vangogh a Steam Deck
    #[arg(long, default_value = "navi21", value_parser = FAMILIES)]
    family: String,
    /// Compile only this entry point
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Give overrides a value, as in MIPS=true,SMOOTH=0; a bool that has none takes both
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    set: Vec<Setting>,
    /// Fail on a spill, on scratch memory, on more than 64 vector registers, or on a variant that
    /// naga cannot translate to HLSL, MSL and GLSL ES
    #[arg(long, group = "mode")]
    check: bool,
    /// Print the assembly of one variant, block by block
    #[arg(long, group = "mode")]
    asm: bool,
    /// List the basic blocks of one variant, with their loop depth, branch and instruction counts
    #[arg(long, group = "mode")]
    blocks: bool,
}

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &Args) -> Result<()> {
    let modules = shaders::load(&args.shaders)?;
    let variants = variants::enumerate(&modules, args.entry.as_deref(), &args.set)?;
    let compiler = Compiler::new(&args.family)?;
    if args.asm || args.blocks {
        return show_one(args, &compiler, &variants);
    }

    let mut failures = Vec::new();
    report::variant_heading()?;
    for variant in &variants {
        let faults = measure(&compiler, variant, args.check).context(variant.to_string())?;
        failures.extend(faults.iter().map(|fault| format!("{variant}: {fault}")));
    }
    ensure!(failures.is_empty(), "the check failed:\n{}", failures.join("\n"));
    Ok(())
}

/// Prints the row of a compute variant. If `check` is set, it returns the variant's faults.
fn measure(compiler: &Compiler, variant: &Variant, check: bool) -> Result<Vec<String>> {
    let shader = variant.specialise()?;
    let mut faults = Vec::new();
    if shader.entry_point().stage == ShaderStage::Compute {
        let executable = compiler.compile(&shader)?;
        let blocks = assembly::basic_blocks(&executable.assembly)?;
        report::variant_row(variant, &executable.statistics, &blocks)?;
        if check {
            faults.extend(broken_limits(&executable.statistics));
        }
    }
    if check {
        faults.extend(translate::errors_in_other_languages(&shader));
    }
    Ok(faults)
}

fn broken_limits(statistics: &Statistics) -> Vec<String> {
    let mut broken = Vec::new();
    if statistics.spills > 0 {
        broken.push(format!("it spills {} registers", statistics.spills));
    }
    if statistics.scratch_bytes > 0 {
        broken.push(format!("it uses {} bytes of scratch memory", statistics.scratch_bytes));
    }
    if statistics.vector_registers > MAX_VECTOR_REGISTERS {
        broken.push(format!(
            "it uses {} vector registers, and the limit is {MAX_VECTOR_REGISTERS}",
            statistics.vector_registers
        ));
    }
    broken
}

fn show_one(args: &Args, compiler: &Compiler, variants: &[Variant]) -> Result<()> {
    let [variant] = variants else {
        bail!("{} variants match; choose one with --entry and --set", variants.len());
    };
    let shader = variant.specialise()?;
    ensure!(shader.entry_point().stage == ShaderStage::Compute, "{variant} is no compute shader");
    let executable = compiler.compile(&shader)?;
    let blocks = assembly::basic_blocks(&executable.assembly)?;
    if args.asm { report::listing(&blocks) } else { report::block_table(&blocks) }?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_is_checked() {
        let fitting = Statistics { vector_registers: 64, ..Default::default() };
        assert!(broken_limits(&fitting).is_empty());
        for statistics in [
            Statistics { vector_registers: 65, ..fitting },
            Statistics { spills: 1, ..fitting },
            Statistics { scratch_bytes: 4, ..fitting },
        ] {
            assert_eq!(broken_limits(&statistics).len(), 1);
        }
    }
}
