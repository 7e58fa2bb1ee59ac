//! Uses gridcast inside a program that has its own wgpu device, and saves `own_device.png`.
//!
//! gridcast draws a frame into the program's texture. A compute pass of the program's own then
//! draws a beam across the room, and uses each column's depth to hide the beam behind walls.

use std::error::Error;
use std::path::Path;

use gridcast::formats::{Disk, Options, load};
use gridcast::render::gpu::{Kernel, Presenter, Renderer, Shaders};
use gridcast::render::{Settings, Setup, Size};
use gridcast::wgpu;
use gridcast::world::Scene;
use pollster::block_on;

/// A multiple of 64, so that workgroups fill the width and rows can be copied with no padding.
const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;
const BYTES_PER_PIXEL: u32 = 4;

/// Paints two rows magenta in each column whose wall is more than six cells away.
/// `GridcastColumn` and `gridcast_depth` come from [`Renderer::COLUMN_WGSL`].
const BEAM_WGSL: &str = "
    const BEAM_DEPTH_CELLS = 6.0;
    const BEAM_TOP_ROW = 190u;

    @group(0) @binding(0) var<storage> columns: array<GridcastColumn>;
    @group(0) @binding(1) var picture: texture_storage_2d<rgba8unorm, write>;

    @compute @workgroup_size(64, 2)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        if gridcast_depth(columns[id.x]) > BEAM_DEPTH_CELLS {
            textureStore(picture, vec2(id.x, BEAM_TOP_ROW + id.y), vec4(1, 0, 1, 1));
        }
    }";

fn main() -> Result<(), Box<dyn Error>> {
    // The program owns the device, the target texture and the command encoder.
    let adapter = block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;
    let target = create_target(&device);
    let mut encoder = device.create_command_encoder(&Default::default());

    let level = load(&Disk, Path::new("builtin:showcase"), &Options::default())?.level;
    let camera = level.start;
    let scene = Scene::new(level)?;
    let settings = Settings::new(Size::new(WIDTH, HEIGHT)?);

    // The renderer draws into a texture of its own, and the presenter copies that to the target.
    // Both only record into the encoder, so the program decides when to submit.
    let mut setup = Setup::default();
    let mut renderer = Renderer::new(&device);
    let mut presenter = block_on(Presenter::new(&device, target.format(), &Shaders::default()))?;
    let plan = setup.plan(&scene, &camera, &settings, &[]);
    renderer.record(&mut encoder, &plan, Kernel::default())?;
    presenter.record(&mut encoder, renderer.texture(), &target);

    draw_beam(&device, &mut encoder, renderer.columns(), &target);

    let bytes = submit_and_read_back(&device, &queue, encoder, &target)?;
    let pixels = bytes.chunks(BYTES_PER_PIXEL as usize);
    let beam_columns = pixels.filter(|pixel| *pixel == [255, 0, 255, 255]).count() / 2;
    println!("the beam shows in {beam_columns} of {WIDTH} columns");
    assert!(beam_columns > 0 && beam_columns < WIDTH as usize, "walls should hide a part of it");
    image::save_buffer("own_device.png", &bytes, WIDTH, HEIGHT, image::ColorType::Rgba8)?;
    Ok(())
}

/// Creates a texture that the presenter can draw to, the beam can write to, and a copy can read.
fn create_target(device: &wgpu::Device) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::STORAGE_BINDING
            | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// Records the program's own pass, which reads gridcast's buffer of columns.
fn draw_beam(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    columns: &wgpu::Buffer,
    target: &wgpu::Texture,
) {
    let source = wgpu::ShaderSource::Wgsl([Renderer::COLUMN_WGSL, BEAM_WGSL].concat().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let view = target.create_view(&Default::default());
    let entries = [
        wgpu::BindGroupEntry { binding: 0, resource: columns.as_entire_binding() },
        wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&view) },
    ];
    let layout = &pipeline.get_bind_group_layout(0);
    let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.dispatch_workgroups(WIDTH / 64, 1, 1);
}

/// Submits all that was recorded, waits for it, and returns the target's RGBA bytes.
fn submit_and_read_back(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut encoder: wgpu::CommandEncoder,
    target: &wgpu::Texture,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (BYTES_PER_PIXEL * WIDTH * HEIGHT).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(BYTES_PER_PIXEL * WIDTH),
        ..Default::default()
    };
    let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(target.as_image_copy(), copy, target.size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
