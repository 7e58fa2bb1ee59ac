//! Enumerates pipeline variants: each entry point, with every combination of the bool overrides
//! that it uses. Dead code elimination finds those, as the ones that are left.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use naga::back::PipelineConstants;
use naga::back::pipeline_constants::process_overrides;
use naga::compact::{KeepUnused, compact};
use naga::valid::ModuleInfo;
use naga::{EntryPoint, Expression, Module, Override, ScalarKind};

use crate::shaders::validate;

/// The renderer uses the entry points that have one of these words in their name only with these
/// features on.
const IMPLIED: [(&str, &[&str]); 2] = [
    ("trace", &["LAYERS", "FLATS", "HEIGHTS", "LIGHTS"]),
    ("batch", &["LAYERS", "FLATS", "LIGHTS"]),
];

/// The value that the command line gives an override. As in WebGPU, a bool is 0 or 1.
#[derive(Clone)]
pub struct Setting {
    name: String,
    value: f64,
}

impl FromStr for Setting {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, value) = text.split_once('=').context("expected NAME=VALUE")?;
        let value = match value {
            "false" => 0.0,
            "true" => 1.0,
            number => number.parse().context("the value must be true, false or a number")?,
        };
        Ok(Self { name: name.into(), value })
    }
}

/// A valid module that has one entry point, and only what that uses.
pub struct Shader {
    pub module: Module,
    pub info: ModuleInfo,
}

impl Shader {
    pub fn entry_point(&self) -> &EntryPoint {
        &self.module.entry_points[0]
    }
}

/// An entry point, and the values of its overrides.
#[derive(Clone)]
pub struct Variant {
    shader: Rc<Shader>,
    constants: PipelineConstants,
    /// The names of the bool overrides that are true.
    features: Vec<String>,
}

impl Variant {
    /// Returns the shader with constants in place of its overrides.
    pub fn specialise(&self) -> Result<Shader> {
        let (module, info) =
            process_overrides(&self.shader.module, &self.shader.info, None, &self.constants)?;
        Ok(Shader { module: module.into_owned(), info: info.into_owned() })
    }

    fn with(&self, constant: &Override, value: f64) -> Self {
        let mut variant = self.clone();
        // An override that has an `@id` is known only by that.
        let key = constant.id.map_or_else(|| name_of(constant).into(), |id| id.to_string());
        variant.constants.insert(key, value);
        if is_bool(&self.shader.module, constant) && value != 0.0 {
            variant.features.push(name_of(constant).into());
        }
        variant
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}({})", self.shader.entry_point().name, self.features.join(" "))
    }
}

/// Lists the variants that agree with `settings`, of one entry point or of all.
pub fn enumerate(
    modules: &[Module],
    entry_name: Option<&str>,
    settings: &[Setting],
) -> Result<Vec<Variant>> {
    for Setting { name, .. } in settings {
        let mut overrides = modules.iter().flat_map(|module| module.overrides.iter());
        let exists = overrides.any(|(_, constant)| name_of(constant) == name);
        ensure!(exists, "the shaders have no override named {name}");
    }
    let entries =
        modules.iter().flat_map(|it| it.entry_points.iter().map(move |entry| (it, &*entry.name)));
    let names: Vec<&str> = entries.clone().map(|(_, name)| name).collect();
    ensure!(!names.is_empty(), "the shaders have no entry point");
    if let Some(name) = entry_name {
        ensure!(names.contains(&name), "{name} is none of the entry points: {}", names.join(", "));
    }

    let mut variants = Vec::new();
    for (module, name) in entries {
        if entry_name.is_none_or(|wanted| wanted == name) {
            variants.extend(variants_of(module, name, settings)?);
        }
    }
    Ok(variants)
}

fn variants_of(module: &Module, entry_name: &str, settings: &[Setting]) -> Result<Vec<Variant>> {
    let mut module = module.clone();
    module.entry_points.retain(|entry| entry.name == entry_name);
    compact(&mut module, KeepUnused::No);
    let info = validate(&module)?;
    let shader = Rc::new(Shader { module, info });

    let mut variants = vec![Variant {
        shader: Rc::clone(&shader),
        constants: PipelineConstants::default(),
        features: Vec::new(),
    }];
    for (_, constant) in shader.module.overrides.iter() {
        let name = name_of(constant);
        let values = if let Some(setting) = settings.iter().rfind(|setting| setting.name == name) {
            vec![setting.value]
        } else if IMPLIED.iter().any(|(word, on)| entry_name.contains(word) && on.contains(&name)) {
            vec![1.0]
        } else if is_bool(&shader.module, constant) && !is_derived(&shader.module, constant) {
            vec![0.0, 1.0]
        } else {
            ensure!(constant.init.is_some(), "{name} has no default; add --set {name}=VALUE");
            continue;
        };
        variants = variants
            .iter()
            .flat_map(|variant| values.iter().map(|&value| variant.with(constant, value)))
            .collect();
    }
    Ok(variants)
}

fn name_of(constant: &Override) -> &str {
    constant.name.as_deref().unwrap_or_default()
}

fn is_bool(module: &Module, constant: &Override) -> bool {
    module.types[constant.ty].inner.scalar_kind() == Some(ScalarKind::Bool)
}

/// Whether the default is computed from other overrides, so that no pipeline needs to set it.
fn is_derived(module: &Module, constant: &Override) -> bool {
    constant.init.is_some_and(|init| {
        !matches!(
            module.global_expressions[init],
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_)
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "
        override A: bool;
        @id(7) override B: bool = true;
        override EITHER: bool = A || B;
        override UNUSED: bool;
        override SIZE: u32;
        var<workgroup> words: array<u32, SIZE>;
        fn helper() { if EITHER { words[0] = 1; } }
        @compute @workgroup_size(1) fn both() { helper(); }
        @compute @workgroup_size(1) fn neither() {}";

    fn labels(entry_name: Option<&str>, settings: &[&str]) -> Result<Vec<String>> {
        let module = naga::front::wgsl::parse_str(SOURCE).unwrap();
        let settings = settings.iter().map(|text| text.parse()).collect::<Result<Vec<_>>>()?;
        let variants = enumerate(&[module], entry_name, &settings)?;
        for variant in &variants {
            // This fails on an override that has no value.
            crate::translate::spirv(&variant.specialise()?)?;
        }
        Ok(variants.iter().map(Variant::to_string).collect())
    }

    #[test]
    fn only_the_bools_that_an_entry_point_uses_vary() {
        let expected = ["both()", "both(B)", "both(A)", "both(A B)", "neither()"];
        assert_eq!(labels(None, &["SIZE=4"]).unwrap(), expected);
    }

    #[test]
    fn a_setting_pins_a_bool() {
        assert_eq!(labels(Some("both"), &["SIZE=4", "B=true"]).unwrap(), ["both(B)", "both(A B)"]);
    }

    #[test]
    fn an_error_names_what_is_wrong() {
        let error = |entry_name, settings| labels(entry_name, settings).unwrap_err().to_string();
        assert!(error(None, &[]).contains("--set SIZE="));
        assert!(error(None, &["C=1"]).contains("no override named C"));
        assert!(error(None, &["A=yes"]).contains("true, false or a number"));
        assert!(error(Some("other"), &[]).contains("both, neither"));
    }
}
