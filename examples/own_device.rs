//! Draws into a device and a texture of the caller's, and then a pass of the caller's own over
//! that: a beam across the room, which walls hide by their depth. Saves `own_device.png`.

use gridcast::formats::{Disk, load};
use gridcast::render::gpu::{Kernel, Presenter, Renderer, Shaders};
use gridcast::render::{Settings, Setup, Size};
use gridcast::wgpu;
use gridcast::world::Scene;
use pollster::block_on;

const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;
const BEAM: &str = "
    @group(0) @binding(0) var<storage> columns: array<GridcastColumn>;
    @group(0) @binding(1) var picture: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(64, 2) fn main(@builtin(global_invocation_id) id: vec3u) {
        if gridcast_depth(columns[id.x]) > 6 {
            textureStore(picture, id.xy + vec2(0, 190), vec4(1, 0, 1, 1));
        }
    }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;
    let target = device.create_texture(&wgpu::TextureDescriptor {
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
    });
    let mut encoder = device.create_command_encoder(&Default::default());

    // gridcast's part: it borrows the device, and records into the encoder.
    let scene = Scene::new(load(&Disk, "builtin:showcase".as_ref(), &Default::default())?.level)?;
    let (mut setup, mut renderer) = (Setup::default(), Renderer::new(&device));
    let mut presenter = block_on(Presenter::new(&device, target.format(), &Shaders::default()))?;
    let plan =
        setup.plan(&scene, &scene.level().start, &Settings::new(Size::new(WIDTH, HEIGHT)?), &[]);
    renderer.record(&mut encoder, &plan, Kernel::default())?;
    presenter.record(&mut encoder, renderer.texture(), &target);

    draw_beam(&device, &mut encoder, renderer.columns(), &target);
    let pixels = read_back(&device, &queue, encoder, &target)?;
    let beam = pixels.chunks(4).filter(|pixel| *pixel == [255, 0, 255, 255]).count() / 2;
    println!("the beam shows in {beam} of {WIDTH} columns");
    assert!(beam > 0 && beam < WIDTH as usize);
    Ok(image::save_buffer("own_device.png", &pixels, WIDTH, HEIGHT, image::ColorType::Rgba8)?)
}

fn draw_beam(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    columns: &wgpu::Buffer,
    target: &wgpu::Texture,
) {
    let source = wgpu::ShaderSource::Wgsl([Renderer::COLUMN_WGSL, BEAM].concat().into());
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

fn read_back(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut encoder: wgpu::CommandEncoder,
    target: &wgpu::Texture,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * WIDTH * HEIGHT).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
    let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(target.as_image_copy(), copy, target.size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
