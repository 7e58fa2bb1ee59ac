//! Translates a shader with naga, as wgpu's backends do when they create a pipeline.

use anyhow::Result;
use naga::back::{glsl, hlsl, msl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};

use crate::variants::Shader;

/// Returns the SPIR-V that wgpu makes for a Vulkan 1.3 device that has `VK_EXT_robustness2`.
pub fn spirv(shader: &Shader) -> Result<Vec<u32>> {
    let options = spv::Options {
        lang_version: (1, 6),
        flags: spv::WriterFlags::LABEL_VARYINGS | spv::WriterFlags::FORCE_POINT_SIZE,
        // The device itself checks the bounds of buffers and images.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Unchecked,
            image_load: BoundsCheckPolicy::Unchecked,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        force_loop_bounding: true,
        emit_int_div_checks: true,
        // gridcast's pipelines turn this off.
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    Ok(spv::write_vec(&shader.module, &shader.info, &options, None)?)
}

/// Translates to the languages of Direct3D, Metal and OpenGL ES, and describes each failure.
pub fn errors_in_other_languages(shader: &Shader) -> Vec<String> {
    let mut errors = Vec::new();
    for (language, result) in
        [("HLSL", to_hlsl(shader)), ("MSL", to_msl(shader)), ("GLSL ES", to_glsl_es(shader))]
    {
        if let Err(error) = result {
            errors.push(format!("naga cannot translate it to {language}: {error:#}"));
        }
    }
    errors
}

fn to_hlsl(shader: &Shader) -> Result<()> {
    // Without DXC, wgpu falls back on FXC, which stops at this model.
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
    let pipeline = hlsl::PipelineOptions::default();
    let mut writer = hlsl::Writer::new(String::new(), &options, &pipeline);
    for name in writer.write(&shader.module, &shader.info, None)?.entry_point_names {
        name?;
    }
    Ok(())
}

fn to_msl(shader: &Shader) -> Result<()> {
    // This is the version of macOS 10.13.
    let options = msl::Options { lang_version: (2, 0), ..Default::default() };
    let pipeline = msl::PipelineOptions::default();
    let (_, translation) = msl::write_string(&shader.module, &shader.info, &options, &pipeline)?;
    for name in translation.entry_point_names {
        name?;
    }
    Ok(())
}

fn to_glsl_es(shader: &Shader) -> Result<()> {
    // This is the first version that has compute shaders.
    let options = glsl::Options { version: glsl::Version::new_gles(310), ..Default::default() };
    let pipeline = glsl::PipelineOptions {
        shader_stage: shader.entry_point().stage,
        entry_point: shader.entry_point().name.clone(),
        multiview: None,
    };
    let policies = BoundsCheckPolicies::default();
    glsl::Writer::new(String::new(), &shader.module, &shader.info, &options, &pipeline, policies)?
        .write()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn errors(source: &str) -> Vec<String> {
        let module = naga::front::wgsl::parse_str(source).unwrap();
        let info = crate::shaders::validate(&module).unwrap();
        errors_in_other_languages(&Shader { module, info })
    }

    #[test]
    fn an_error_names_the_language_that_lacks_a_feature() {
        let load_from = |texture: &str| {
            errors(&format!(
                "@group(0) @binding(0) var image: {texture};
                 @fragment fn pixel() -> @location(0) vec4f {{
                     return vec4(textureLoad(image, vec2(0), 0));
                 }}"
            ))
        };
        assert!(load_from("texture_2d<f32>").is_empty());
        let errors = load_from("texture_depth_2d");
        assert!(matches!(&errors[..], [error] if error.contains("GLSL ES")), "{errors:?}");
    }
}
