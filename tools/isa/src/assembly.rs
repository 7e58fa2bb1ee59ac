//! Splits the driver's disassembly into basic blocks, finds loops by their back edges, and sorts
//! instructions by the unit that executes them.

use anyhow::{Context, Result, ensure};

/// These take four times as long as a multiply of 24 bits.
const FULL_MULTIPLIES: [&str; 5] =
    ["v_mul_lo_u32", "v_mul_hi_u32", "v_mul_hi_i32", "v_mad_u64_u32", "v_mad_i64_i32"];

/// Instructions that run one after the other: only the last can be a branch.
#[derive(Default)]
pub struct Block<'a> {
    /// The driver labels only the blocks that a branch leads to.
    pub label: Option<&'a str>,
    pub instructions: Vec<&'a str>,
    /// The index of the block that the last instruction may branch to.
    pub target: Option<usize>,
    pub loop_depth: usize,
}

/// Numbers of instructions, by kind.
#[derive(Debug, Default, PartialEq)]
pub struct Counts {
    pub vector_alu: usize,
    /// Scalar arithmetic, branches and waits.
    pub scalar: usize,
    pub vector_memory: usize,
    pub scalar_memory: usize,
    pub lds: usize,
    /// These count as `vector_alu` too.
    pub full_multiplies: usize,
}

impl Counts {
    pub fn of(blocks: &[Block]) -> Self {
        let mut counts = Self::default();
        for instruction in blocks.iter().flat_map(|block| &block.instructions) {
            let mnemonic = mnemonic(instruction);
            let words: Vec<_> = mnemonic.split('_').collect();
            match words[..] {
                ["v", ..] => counts.vector_alu += 1,
                ["s", "load" | "buffer", ..] => counts.scalar_memory += 1,
                ["s", ..] => counts.scalar += 1,
                ["ds", ..] => counts.lds += 1,
                _ => counts.vector_memory += 1,
            }
            if FULL_MULTIPLIES.contains(&mnemonic.trim_end_matches("_e64")) {
                counts.full_multiplies += 1;
            }
        }
        counts
    }
}

pub fn mnemonic(instruction: &str) -> &str {
    instruction.split_whitespace().next().unwrap_or_default()
}

/// Parses a listing whose lines are labels (`BB3:`) and instructions with their encoding
/// (`s_branch BB3 ; bf82fff0`).
pub fn basic_blocks(listing: &str) -> Result<Vec<Block<'_>>> {
    let mut blocks = vec![Block::default()];
    // Constant data may follow the code, under a comment.
    for line in listing.lines().map(str::trim).take_while(|line| !line.starts_with("/*")) {
        let last = blocks.len() - 1;
        if let Some(label) = line.strip_suffix(':') {
            blocks.push(Block { label: Some(label), ..Default::default() });
        } else if let Some((instruction, _encoding)) = line.split_once(';') {
            blocks[last].instructions.push(instruction.trim_end());
            if branch_label(instruction).is_some() {
                blocks.push(Block::default());
            }
        } else if let Some(count) = repetitions(line) {
            let repeated = *blocks[last].instructions.last().context("nothing to repeat")?;
            blocks[last].instructions.extend(std::iter::repeat_n(repeated, count));
        } else {
            ensure!(line.is_empty(), "the driver's assembly has an unknown line: {line}");
        }
    }
    blocks.retain(|block| block.label.is_some() || !block.instructions.is_empty());
    ensure!(!blocks.is_empty(), "the driver's assembly is empty");

    for index in 0..blocks.len() {
        if let Some(label) = blocks[index].instructions.last().and_then(|last| branch_label(last)) {
            let target = blocks.iter().position(|block| block.label == Some(label));
            blocks[index].target = Some(target.with_context(|| format!("no block is {label}"))?);
        }
    }
    mark_loops(&mut blocks);
    Ok(blocks)
}

fn branch_label(instruction: &str) -> Option<&str> {
    let is_branch = instruction.starts_with("s_branch") || instruction.starts_with("s_cbranch");
    instruction.split_whitespace().nth(1).filter(|_| is_branch)
}

/// The driver shortens a run of equal instructions to the first, and a line that counts the rest.
fn repetitions(line: &str) -> Option<usize> {
    line.strip_prefix("(then repeated ")?.strip_suffix(" times)")?.parse().ok()
}

/// The compiler lays a loop out in one piece, from its header to the last branch back to that.
fn mark_loops(blocks: &mut [Block]) {
    for header in 0..blocks.len() {
        let body = &mut blocks[header..];
        if let Some(latch) = body.iter().rposition(|block| block.target == Some(header)) {
            for block in &mut body[..=latch] {
                block.loop_depth += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LISTING: &str = "
        BB0:
            s_load_dwordx4 s[0:3], s[0:1], null ; f4080000 fa000000
        BB1:
            v_mul_lo_u32 v0, v1, v2 ; d5690000 00020501
            v_mul_hi_u32_u24_e32 v0, v1, v2 ; 18000501
            (then repeated 2 times)
            s_cbranch_execz BB5 ; bf880004
            buffer_load_dword v0, v0, s[0:3], 0 offen ; e0301000 80000000
        BB3:
            ds_read_b32 v0, v0 ; d8d80000 00000000
            s_cbranch_scc1 BB3 ; bf85fffd
            s_branch BB1 ; bf82fff0
        BB5:
            s_endpgm ; bf810000

        /* constant data */
        [000000] 00000001";

    #[test]
    fn blocks_end_at_labels_and_branches_and_loops_nest() {
        let blocks = basic_blocks(LISTING).unwrap();
        let targets: Vec<_> = blocks.iter().map(|block| block.target).collect();
        assert_eq!(targets, [None, Some(5), None, Some(3), Some(1), None]);
        let depths: Vec<_> = blocks.iter().map(|block| block.loop_depth).collect();
        assert_eq!(depths, [0, 1, 1, 2, 1, 0]);
    }

    #[test]
    fn instructions_are_counted_by_kind() {
        let expected = Counts {
            vector_alu: 4,
            scalar: 4,
            vector_memory: 1,
            scalar_memory: 1,
            lds: 1,
            full_multiplies: 1,
        };
        assert_eq!(Counts::of(&basic_blocks(LISTING).unwrap()), expected);
    }

    #[test]
    fn a_listing_of_another_form_is_refused() {
        for listing in ["", "p_startpgm", "s_branch BB9 ; bf820001"] {
            assert!(basic_blocks(listing).is_err(), "{listing}");
        }
    }
}
