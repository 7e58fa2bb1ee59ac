//! Finding the adapter that the user means.

use wgpu::Adapter;

use crate::render::gpu::{describe, ranked_adapters};

/// The error for a machine that has no adapter, with its remedy.
pub const NO_ADAPTER: &str = "no GPU adapter was found. Install the GPU's Vulkan driver, or a \
    software one (on Debian and Ubuntu, the package mesa-vulkan-drivers)";

/// A number below this is an adapter's index. A larger one is part of a name, as in "RTX 4070".
const INDEX_LIMIT: usize = 100;

/// An instance for drawing without a window. `WGPU_BACKEND` narrows it.
pub fn headless_instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

/// The adapters that `choice` names, best first: by their index, by a part of their description,
/// or, without a choice, all that there are.
pub fn select(instance: &wgpu::Instance, choice: Option<&str>) -> Result<Vec<Adapter>, String> {
    let adapters = pollster::block_on(ranked_adapters(instance));
    let Some(choice) = choice.filter(|&choice| choice != "all" && !adapters.is_empty()) else {
        return Ok(adapters);
    };
    let descriptions: Vec<String> = adapters.iter().map(|it| describe(&it.get_info())).collect();
    let is_chosen = |index: usize| match choice.parse::<usize>() {
        Ok(number) if number < INDEX_LIMIT => number == index,
        _ => descriptions[index].to_lowercase().contains(&choice.to_lowercase()),
    };
    let chosen: Vec<Adapter> = (0..adapters.len())
        .filter(|&index| is_chosen(index))
        .map(|index| adapters[index].clone())
        .collect();
    if chosen.is_empty() {
        let mut list = String::new();
        for (index, description) in descriptions.iter().enumerate() {
            list += &format!("\n  {index}  {description}");
        }
        return Err(format!("no adapter matches {choice:?}. There are:{list}"));
    }
    Ok(chosen)
}
