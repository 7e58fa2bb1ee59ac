//! Compiles a compute shader with RADV, Mesa's Vulkan driver for AMD GPUs. `RADV_FORCE_FAMILY`
//! makes it offer a device that is not there, which can run nothing but compiles as the real one
//! does. `VK_KHR_pipeline_executable_properties` then gives the statistics and the assembly.

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

use std::ffi::{CStr, CString};

use anyhow::{Context, Result, bail};
use ash::khr::pipeline_executable_properties;
use ash::vk;
use naga::{AddressSpace, GlobalVariable, ImageClass, Module, TypeInner};

use crate::translate;
use crate::variants::Shader;

/// What the driver says of a compiled shader.
#[derive(Clone, Copy, Default)]
pub struct Statistics {
    pub instructions: u64,
    pub vector_registers: u64,
    pub scalar_registers: u64,
    /// Spilled registers, both vector and scalar.
    pub spills: u64,
    pub scratch_bytes: u64,
    pub lds_bytes: u64,
    pub waves_per_simd: u64,
}

pub struct Executable {
    pub statistics: Statistics,
    pub assembly: String,
}

/// The device. It and its small objects live until the program ends; only pipelines are destroyed.
pub struct Compiler {
    device: ash::Device,
    executables: pipeline_executable_properties::Device,
    /// Dropping this would unload the functions of the other two.
    _loader: ash::Entry,
}

impl Compiler {
    /// Opens a device of a chip family. Call it while the program has one thread.
    pub fn new(family: &str) -> Result<Self> {
        // SAFETY: The program starts no thread, and the driver that may is not loaded yet.
        unsafe { std::env::set_var("RADV_FORCE_FAMILY", family) };
        // SAFETY: The system's Vulkan loader is safe to load, and `Self` keeps it loaded.
        let loader = unsafe { ash::Entry::load() }
            .context("there is no Vulkan loader; on Debian, install libvulkan1")?;

        let missing = "RADV, Mesa's Vulkan 1.3 driver for AMD GPUs, was not found; it needs Linux \
                       (on Debian, install mesa-vulkan-drivers), and VK_ICD_FILENAMES must not hide it";
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance_info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: The description borrows all that it points to.
        let instance = unsafe { loader.create_instance(&instance_info, None) }.context(missing)?;
        // SAFETY: The instance is alive.
        let adapters = unsafe { instance.enumerate_physical_devices() }.context(missing)?;
        let adapter =
            adapters.into_iter().find(|&adapter| is_radv(&instance, adapter)).context(missing)?;

        // wgpu turns robust access on, which changes how the compiler may merge loads.
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut robustness = vk::PhysicalDeviceRobustness2FeaturesEXT::default()
            .robust_buffer_access2(true)
            .robust_image_access2(true);
        let mut capture = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let extensions =
            [pipeline_executable_properties::NAME.as_ptr(), ash::ext::robustness2::NAME.as_ptr()];
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let device_info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut robustness)
            .push_next(&mut capture);
        // SAFETY: The adapter is this instance's, and the names of the extensions are static.
        let device = unsafe { instance.create_device(adapter, &device_info, None) }
            .with_context(|| format!("RADV cannot open a device of the family {family}"))?;
        let executables = pipeline_executable_properties::Device::new(&instance, &device);
        Ok(Self { device, executables, _loader: loader })
    }

    /// Compiles a compute shader that has no overrides left.
    pub fn compile(&self, shader: &Shader) -> Result<Executable> {
        let pipeline = self.create_pipeline(shader)?;
        // A compute pipeline has one executable.
        let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
        let statistics = self.statistics(&executable);
        let assembly = self.assembly(&executable);
        // SAFETY: The pipeline is this device's, and nothing uses it any more.
        unsafe { self.device.destroy_pipeline(pipeline, None) };
        Ok(Executable { statistics: statistics?, assembly: assembly? })
    }

    fn create_pipeline(&self, shader: &Shader) -> Result<vk::Pipeline> {
        let code = translate::spirv(shader)?;
        let module_info = vk::ShaderModuleCreateInfo::default().code(&code);
        // SAFETY: naga made the code from a module that it had validated.
        let module = unsafe { self.device.create_shader_module(&module_info, None) }?;
        let name = CString::new(shader.entry_point().name.as_str())?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(&name);
        let pipeline_info = vk::ComputePipelineCreateInfo::default()
            .flags(
                vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
                    | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR,
            )
            .stage(stage)
            .layout(self.create_layout(&shader.module)?);
        // SAFETY: The module has this entry point, and the layout has each of its bindings.
        let pipelines = unsafe {
            self.device.create_compute_pipelines(vk::PipelineCache::null(), &[pipeline_info], None)
        };
        Ok(pipelines.map_err(|(_, error)| error).context("RADV cannot compile it")?[0])
    }

    fn create_layout(&self, module: &Module) -> Result<vk::PipelineLayout> {
        let mut groups: Vec<Vec<vk::DescriptorSetLayoutBinding>> = Vec::new();
        for (_, variable) in module.global_variables.iter() {
            let Some(resource) = &variable.binding else { continue };
            let group = resource.group as usize;
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(
                vk::DescriptorSetLayoutBinding::default()
                    .binding(resource.binding)
                    .descriptor_type(descriptor_type(module, variable)?)
                    .descriptor_count(1)
                    .stage_flags(vk::ShaderStageFlags::COMPUTE),
            );
        }
        let mut sets = Vec::new();
        for bindings in &groups {
            let set_info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            // SAFETY: naga has checked that no two resources of the entry point share a binding.
            sets.push(unsafe { self.device.create_descriptor_set_layout(&set_info, None) }?);
        }
        let layout_info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        // SAFETY: The layouts of the sets are this device's.
        Ok(unsafe { self.device.create_pipeline_layout(&layout_info, None) }?)
    }

    fn statistics(&self, executable: &vk::PipelineExecutableInfoKHR) -> Result<Statistics> {
        // SAFETY: The pipeline is alive, and was told to capture its statistics.
        let all = unsafe { self.executables.get_pipeline_executable_statistics(executable) }?;
        let get = |name: &CStr| {
            all.iter()
                .filter(|found| found.format == vk::PipelineExecutableStatisticFormatKHR::UINT64)
                .find(|found| found.name_as_c_str() == Ok(name))
                // SAFETY: The format says which field of the union is set.
                .map(|found| unsafe { found.value.u64 })
                .with_context(|| format!("RADV reports no statistic named {name:?}"))
        };
        Ok(Statistics {
            instructions: get(c"Instructions")?,
            vector_registers: get(c"VGPRs")?,
            scalar_registers: get(c"SGPRs")?,
            spills: get(c"Spilled VGPRs")? + get(c"Spilled SGPRs")?,
            scratch_bytes: get(c"Scratch size")?,
            lds_bytes: get(c"LDS size")?,
            waves_per_simd: get(c"Subgroups per SIMD")?,
        })
    }

    fn assembly(&self, executable: &vk::PipelineExecutableInfoKHR) -> Result<String> {
        // SAFETY: The pipeline is alive, and was told to capture its representations. This call
        // fetches their names and sizes, but no text.
        let mut representations = unsafe {
            self.executables.get_pipeline_executable_internal_representations(executable)
        }?;
        let mut count = representations.len() as u32;
        let assembly = representations
            .iter_mut()
            .find(|found| found.name_as_c_str() == Ok(c"Assembly"))
            .context("RADV gives no assembly; it may have been built without LLVM")?;
        let mut text = vec![0u8; assembly.data_size];
        assembly.p_data = text.as_mut_ptr().cast();
        // SAFETY: There are `count` representations. The driver writes text only where `p_data` is
        // not null, and at most `data_size` bytes, which `text` holds.
        unsafe {
            (self.executables.fp().get_pipeline_executable_internal_representations_khr)(
                self.device.handle(),
                executable,
                &mut count,
                representations.as_mut_ptr(),
            )
        }
        .result()?;
        Ok(CStr::from_bytes_until_nul(&text)?.to_str()?.into())
    }
}

fn is_radv(instance: &ash::Instance, adapter: vk::PhysicalDevice) -> bool {
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
    // SAFETY: The adapter is this instance's, whose version has the function.
    unsafe { instance.get_physical_device_properties2(adapter, &mut properties) };
    properties.properties.api_version >= vk::API_VERSION_1_3
        && driver.driver_id == vk::DriverId::MESA_RADV
}

fn descriptor_type(module: &Module, variable: &GlobalVariable) -> Result<vk::DescriptorType> {
    Ok(match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Uniform, _) => vk::DescriptorType::UNIFORM_BUFFER,
        (AddressSpace::Storage { .. }, _) => vk::DescriptorType::STORAGE_BUFFER,
        (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => {
            vk::DescriptorType::STORAGE_IMAGE
        }
        (_, TypeInner::Image { .. }) => vk::DescriptorType::SAMPLED_IMAGE,
        (_, TypeInner::Sampler { .. }) => vk::DescriptorType::SAMPLER,
        (_, other) => bail!("a binding of the type {other:?} is not supported"),
    })
}
