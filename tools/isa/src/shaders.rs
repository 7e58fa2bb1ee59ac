//! Reads a folder of WGSL files as one module. Declarations in WGSL may come in any order.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Span, WithSpan};

struct File {
    path: PathBuf,
    /// Where its text starts in the joined source, in bytes.
    start: usize,
}

/// Joins, parses and validates the files. An error names the file and the line.
pub fn load(folder: &Path) -> Result<Module> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("reading {}", folder.display()))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "wgsl") {
            paths.push(path);
        }
    }
    ensure!(!paths.is_empty(), "{} holds no .wgsl file", folder.display());
    paths.sort();

    let mut source = String::new();
    let mut files = Vec::new();
    for path in paths {
        let start = source.len();
        source +=
            &fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?;
        source.push('\n');
        files.push(File { path, start });
    }
    let place = |span: Option<Span>| {
        span.and_then(|span| file_and_line(&files, &source, span))
            .unwrap_or_else(|| folder.display().to_string())
    };

    let module = naga::front::wgsl::parse_str(&source).map_err(|error| {
        anyhow!("{}: {}", place(error.labels().next().map(|(span, _)| span)), error.message())
    })?;
    validate(&module).map_err(|error| {
        // Spans run from the function inwards.
        let innermost = error.spans().last().map(|(span, _)| *span);
        anyhow!(error.into_inner()).context(place(innermost))
    })?;
    Ok(module)
}

/// Validates a module for a device that has no optional feature.
pub fn validate(
    module: &Module,
) -> Result<ModuleInfo, Box<WithSpan<naga::valid::ValidationError>>> {
    Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module)
}

fn file_and_line(files: &[File], source: &str, span: Span) -> Option<String> {
    let offset = span.to_range()?.start;
    let file = files.iter().rfind(|file| file.start <= offset)?;
    let line = source[file.start..offset].matches('\n').count() + 1;
    Some(format!("{}:{line}", file.path.display()))
}
