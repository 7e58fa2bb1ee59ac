//! The WGSL, embedded or handed in, with errors traced back to their file.

use std::sync::Arc;

#[cfg(not(target_arch = "wasm32"))]
use {super::GpuError, std::error::Error};

/// The source of all shaders. The default is what was embedded at build time.
#[derive(Clone, Debug)]
pub struct Shaders {
    frame: Arc<str>,
    /// With `None` it is the embedded one, which a program that draws no batch then leaves out.
    batch: Option<Arc<str>>,
}

/// One of the two modules that the files are joined into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Module {
    Frame,
    Batch,
}

/// A file's name and its embedded text.
type File = (&'static str, &'static str);

/// Declares the lists of `modules.rs`, with the text of each file.
macro_rules! files {
    ($($(#[$doc:meta])* $list:ident: $($name:literal)*;)*) => {$(
        $(#[$doc])*
        const $list: &[File] = &[$(($name, include_str!(concat!("../../../shaders/", $name)))),*];
    )*};
}
include!("modules.rs");

fn join_embedded(own: &[File]) -> Arc<str> {
    SHARED.iter().chain(own).map(|(_, text)| *text).collect::<Vec<_>>().join("\n").into()
}

impl Default for Shaders {
    fn default() -> Self {
        Self { frame: join_embedded(FRAME), batch: None }
    }
}

impl Shaders {
    /// Joins and validates an edited copy of the `shaders` folder. `read` is given each file's
    /// name, and returns what to call it in messages, and its text. The files and their bindings
    /// change from version to version, so the copy must be of this one.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load<E: From<GpuError>>(
        mut read: impl FnMut(&str) -> Result<(String, String), E>,
    ) -> Result<Self, E> {
        let mut read_all = |files: &[File]| files.iter().map(|(name, _)| read(name)).collect();
        let [shared, frame, batch]: [Result<Vec<_>, E>; 3] =
            [SHARED, FRAME, BATCH].map(&mut read_all);
        let (shared, frame, batch) = (shared?, frame?, batch?);
        Ok(Self {
            frame: join_and_validate(shared.iter().chain(&frame))?,
            batch: Some(join_and_validate(shared.iter().chain(&batch))?),
        })
    }

    /// Whether one of the two is a clone of the other.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.frame, &other.frame)
    }

    /// It is inlined, so that a caller's choice of module decides which text the program holds.
    #[inline(always)]
    pub(super) fn source(&self, module: Module) -> Arc<str> {
        match module {
            Module::Frame => Arc::clone(&self.frame),
            Module::Batch => self.batch.clone().unwrap_or_else(|| join_embedded(BATCH)),
        }
    }

    #[inline(always)]
    pub(super) fn compile(&self, device: &wgpu::Device, module: Module) -> wgpu::ShaderModule {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("gridcast"),
            source: wgpu::ShaderSource::Wgsl((*self.source(module)).into()),
        })
    }
}

/// Joins the texts of some files, each of which comes after its label.
#[cfg(not(target_arch = "wasm32"))]
fn join_and_validate<'a>(
    files: impl Iterator<Item = &'a (String, String)>,
) -> Result<Arc<str>, GpuError> {
    let mut source = String::new();
    let mut first_lines = Vec::new();
    for (label, text) in files {
        first_lines.push((source.matches('\n').count() as u32 + 1, label));
        source += text;
        source.push('\n');
    }
    let Err((span, cause)) = validate(&source) else {
        return Ok(source.into());
    };
    let place = span.filter(naga::Span::is_defined).and_then(|span| {
        let at = span.location(&source);
        let (first_line, label) = first_lines.iter().rfind(|(line, _)| *line <= at.line_number)?;
        Some(format!("{label}:{}:{}: ", at.line_number - first_line + 1, at.line_position))
    });
    Err(GpuError::Shader(place.unwrap_or_default() + &cause))
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) fn validate(source: &str) -> Result<naga::Module, (Option<naga::Span>, String)> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| (error.labels().next().map(|(span, _)| span), error.message().into()))?;
    match Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module) {
        Ok(_) => Ok(module),
        Err(error) => {
            let outermost: &dyn Error = error.as_inner();
            let causes = std::iter::successors(Some(outermost), |&cause| cause.source());
            let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            // Spans run from the function inwards.
            Err((error.spans().last().map(|(span, _)| *span), message))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load_with(file: &str, edit: impl Fn(&str) -> String) -> Result<Shaders, GpuError> {
        Shaders::load(|name| {
            let text = [SHARED, FRAME, BATCH].concat().iter().find(|it| it.0 == name).unwrap().1;
            Ok((format!("dir/{name}"), if name == file { edit(text) } else { text.into() }))
        })
    }

    #[test]
    fn every_file_of_the_folder_is_embedded_and_valid() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
        assert_eq!(folder.count(), SHARED.len() + FRAME.len() + BATCH.len());
        load_with("", str::to_owned).unwrap();
    }

    #[test]
    fn an_error_names_its_own_file_and_line() {
        for mistake in ["fn wrong() { let a = ; }", "fn wrong() { view.shading = 1u; }"] {
            let file = if mistake.contains("view") { "fog.wgsl" } else { "identify.wgsl" };
            let error = load_with(file, |text| format!("\n\n{mistake}\n{text}")).unwrap_err();
            assert!(error.to_string().starts_with(&format!("dir/{file}:3:")), "{error}");
        }
    }
}
