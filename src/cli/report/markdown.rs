//! A report as Markdown, ready to be pasted into a bug report.

use super::findings::{Best, Findings, Parity, kernel_of};
use crate::bench::three_figures;
use crate::cli::adapters::driver;
use crate::cli::bench::results::{Results, Row};
use crate::cli::bench::table::{LEGEND, table};
use crate::render::gpu::{describe, is_software};

pub fn document(machine: &Results, all_findings: &[Findings]) -> String {
    let mut blocks = vec![
        "# gridcast report".into(),
        list(machine.machine().into_iter().chain(all_findings.iter().map(Findings::summary))),
    ];
    for findings in all_findings {
        blocks.extend(adapter_section(findings));
    }
    blocks.extend(["## How to read the tables".into(), LEGEND.into()]);
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn adapter_section(findings: &Findings) -> Vec<String> {
    let Findings { info, parity, bench, sweep, plot, failures } = findings;
    let mut blocks = vec![format!("## {}", describe(info)), format!("Driver: {}", driver(info))];
    if is_software(info) {
        blocks.push(
            "**This adapter is not a GPU.** It is software on the processor, and its times say \
             nothing of what a GPU will do."
                .into(),
        );
    }
    if !failures.is_empty() {
        blocks.push("### Errors".into());
        blocks.extend(failures.iter().map(code_block));
    }
    if !parity.is_empty() {
        blocks.extend(["### Parity with the reference".into(), parity_table(parity)]);
    }
    if let Some(sweep) = sweep.as_ref().filter(|it| !it.runs.is_empty()) {
        let label = |row: &Row| format!("{}, {} rows", kernel_of(row), row.strip_rows.unwrap_or(0));
        blocks.extend([
            "### Kernels and strip heights".into(),
            list(findings.best_settings().iter().map(best_setting)),
            tables(sweep, label),
            list(&sweep.notes),
        ]);
    }
    if let Some(bench) = bench.as_ref().filter(|it| !it.runs.is_empty()) {
        blocks.extend([
            "### Benchmark".into(),
            list(bench.crossovers()),
            tables(bench, |row| bench.label(row)),
            list(&bench.notes),
        ]);
    }
    if let Some(plot) = plot {
        blocks.push(format!("![Time against resolution]({plot})"));
    }
    blocks
}

fn parity_table(parity: &[Parity]) -> String {
    let mut lines = vec![
        "| Kernel | Strip rows | Random poses | Traced | Differing pixels | Differing columns |"
            .into(),
        "|---|--:|--:|--:|--:|--:|".into(),
    ];
    for row in parity {
        let Parity { kernel, strip_rows, size, frames, traced_frames, .. } = row;
        let Parity { differing_pixels, differing_columns, .. } = row;
        lines.push(format!(
            "| {kernel} | {strip_rows} | {frames} of {size} | {traced_frames} \
             | {differing_pixels} | {differing_columns} |"
        ));
    }
    lines.join("\n")
}

fn best_setting(Best { scene, size, kernel, strip_rows, pipelined_ms }: &Best) -> String {
    let flags = format!("--kernel {kernel} --strip-rows {strip_rows}");
    format!("The best for {scene} at {size} is `{flags}`, at {} ms.", three_figures(*pipelined_ms))
}

fn tables(results: &Results, label: impl Fn(&Row) -> String) -> String {
    let tables: Vec<String> = results.runs.iter().map(|rows| table(rows, &label)).collect();
    code_block(tables.join("\n\n"))
}

fn code_block(text: impl std::fmt::Display) -> String {
    format!("```text\n{text}\n```")
}

fn list(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let lines: Vec<String> = items.into_iter().map(|item| format!("- {item}")).collect();
    lines.join("\n")
}
