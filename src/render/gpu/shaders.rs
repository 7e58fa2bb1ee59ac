//! The WGSL, embedded or handed in, with errors traced back to their file.

use std::sync::Arc;

#[cfg(not(target_arch = "wasm32"))]
use {super::GpuError, std::error::Error};

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../shaders/", $name)))),*] };
}

/// WGSL needs no order and has no imports, so the files are simply joined into one module.
const FILES: [(&str, &str); 35] = embedded![
    "math.wgsl",
    "plan.wgsl",
    "grid.wgsl",
    "solids.wgsl",
    "dda.wgsl",
    "boundaries.wgsl",
    "colour.wgsl",
    "fog.wgsl",
    "sample.wgsl",
    "light.wgsl",
    "span.wgsl",
    "rows.wgsl",
    "edges.wgsl",
    "faces.wgsl",
    "sky.wgsl",
    "runs.wgsl",
    "cast.wgsl",
    "openings.wgsl",
    "deferred.wgsl",
    "strip.wgsl",
    "occlusion.wgsl",
    "layers.wgsl",
    "paint.wgsl",
    "vectors.wgsl",
    "tracing.wgsl",
    "tracer.wgsl",
    "cutouts.wgsl",
    "surface.wgsl",
    "shadows.wgsl",
    "mirrors.wgsl",
    "traced.wgsl",
    "map.wgsl",
    "kernels.wgsl",
    "scan.wgsl",
    "present.wgsl"
];

/// The source of all shaders. The default is what was embedded at build time.
#[derive(Clone, Debug)]
pub struct Shaders {
    source: Arc<str>,
}

impl Default for Shaders {
    fn default() -> Self {
        Self { source: FILES.map(|(_, text)| text).join("\n").into() }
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
        let mut source = String::new();
        let mut first_lines = Vec::new();
        for (name, _) in FILES {
            let (label, text) = read(name)?;
            first_lines.push((source.matches('\n').count() as u32 + 1, label));
            source += &text;
            source.push('\n');
        }
        let shaders = Self { source: source.into() };
        let Err((span, cause)) = shaders.validate() else {
            return Ok(shaders);
        };
        let place = span.filter(naga::Span::is_defined).and_then(|span| {
            let at = span.location(&shaders.source);
            let (first_line, label) =
                first_lines.iter().rfind(|(line, _)| *line <= at.line_number)?;
            Some(format!("{label}:{}:{}: ", at.line_number - first_line + 1, at.line_position))
        });
        Err(GpuError::Shader(place.unwrap_or_default() + &cause).into())
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn validate(&self) -> Result<naga::Module, (Option<naga::Span>, String)> {
        use naga::valid::{Capabilities, ValidationFlags, Validator};
        let module = naga::front::wgsl::parse_str(&self.source).map_err(|error| {
            (error.labels().next().map(|(span, _)| span), error.message().into())
        })?;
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

    /// Whether one of the two is a clone of the other.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    pub(super) fn compile(&self, device: &wgpu::Device) -> wgpu::ShaderModule {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("gridcast"),
            source: wgpu::ShaderSource::Wgsl((*self.source).into()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load_with(file: &str, edit: impl Fn(&str) -> String) -> Result<Shaders, GpuError> {
        Shaders::load(|name| {
            let text = FILES.iter().find(|(known, _)| *known == name).unwrap().1;
            Ok((format!("dir/{name}"), if name == file { edit(text) } else { text.into() }))
        })
    }

    #[test]
    fn every_file_of_the_folder_is_embedded_and_valid() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
        assert_eq!(folder.count(), FILES.len());
        load_with("", str::to_owned).unwrap();
    }

    #[test]
    fn an_error_names_its_own_file_and_line() {
        for mistake in ["fn wrong() { let a = ; }", "fn wrong() { view.shading = 1u; }"] {
            let error = load_with("fog.wgsl", |text| format!("\n\n{mistake}\n{text}")).unwrap_err();
            assert!(error.to_string().starts_with("dir/fog.wgsl:3:"), "{error}");
        }
    }
}
