//! Prints the tables and the listing. Their columns use AMD's terms: VALU is vector arithmetic,
//! SALU scalar arithmetic and control, VMEM and SMEM vector and scalar memory access, LDS workgroup
//! memory, and VGPRs and SGPRs vector and scalar registers. `mul32` counts full 32-bit multiplies.

use std::fmt::Display;
use std::io::{self, Write};
use std::slice;

use crate::assembly::{Block, Counts, mnemonic};
use crate::radv::Statistics;
use crate::variants::Variant;

pub fn variant_heading() -> io::Result<()> {
    row(
        &["instrs", "VALU", "mul32", "VGPRs", "SGPRs", "spills", "scratch", "LDS", "waves"],
        "variant",
    )
}

pub fn variant_row(variant: &Variant, statistics: &Statistics, blocks: &[Block]) -> io::Result<()> {
    let counts = Counts::of(blocks);
    let cells = [
        statistics.instructions,
        counts.vector_alu as u64,
        counts.full_multiplies as u64,
        statistics.vector_registers,
        statistics.scalar_registers,
        statistics.spills,
        statistics.scratch_bytes,
        statistics.lds_bytes,
        statistics.waves_per_simd,
    ];
    row(&cells, variant)
}

pub fn block_table(blocks: &[Block]) -> io::Result<()> {
    row(&["block", "depth", "VALU", "mul32", "SALU", "VMEM", "SMEM", "LDS"], "branch")?;
    for (index, block) in blocks.iter().enumerate() {
        let counts = Counts::of(slice::from_ref(block));
        let cells = [
            index,
            block.loop_depth,
            counts.vector_alu,
            counts.full_multiplies,
            counts.scalar,
            counts.vector_memory,
            counts.scalar_memory,
            counts.lds,
        ];
        let branch = match (block.instructions.last(), block.target) {
            (Some(last), Some(target)) => format!("{} {target}", mnemonic(last)),
            _ => String::new(),
        };
        row(&cells, branch)?;
    }
    Ok(())
}

/// Prints the assembly, with the blocks numbered as in [`block_table`].
pub fn listing(blocks: &[Block]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    for (index, block) in blocks.iter().enumerate() {
        let label = block.label.map(|label| format!("{label}: ")).unwrap_or_default();
        writeln!(out, "{label}; block {index}, loop depth {}", block.loop_depth)?;
        for instruction in &block.instructions {
            writeln!(out, "    {instruction}")?;
        }
    }
    Ok(())
}

fn row(cells: &[impl Display], remark: impl Display) -> io::Result<()> {
    let cells: String = cells.iter().map(|cell| format!("{cell:>8}")).collect();
    writeln!(io::stdout(), "{}", format!("{cells}  {remark}").trim_end())
}
