//! Reads the folder of WGSL files as the renderer's two modules.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Span, WithSpan};

struct File {
    path: PathBuf,
    /// Where its text starts in the joined source, in bytes.
    start: usize,
}

/// Declares the renderer's lists of files.
macro_rules! files {
    ($($(#[$doc:meta])* $list:ident: $($name:literal)*;)*) => {$(
        $(#[$doc])*
        const $list: &[&str] = &[$($name),*];
    )*};
}
include!("../../../src/render/gpu/modules.rs");

/// Returns the module of a frame and that of a batch.
pub fn load(folder: &Path) -> Result<Vec<Module>> {
    let paths = |own: &'static [&str]| SHARED.iter().chain(own).map(|name| folder.join(name));
    [FRAME, BATCH].into_iter().map(|own| join(folder, paths(own))).collect()
}

/// Joins, parses and validates some files. An error names the file and the line.
fn join(folder: &Path, paths: impl Iterator<Item = PathBuf>) -> Result<Module> {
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
