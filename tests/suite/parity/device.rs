//! What only a GPU does: uploading, presenting, and failing.

use fastrand::Rng;
use gridcast::bench::Poses;
use gridcast::render::gpu::{Gpu, GpuError, Kernel, Presenter, Shaders};
use gridcast::render::{Frame, GpuBackend, Layout, Setup};
use gridcast::wgpu::{self, Adapter, TextureFormat};
use gridcast::world::{Camera, Scene};
use pollster::block_on;

use super::levels::{Mix, random_overlay, random_scene};
use crate::support::{LevelBuilder, ROOM, nearest, pixels_of, render};

type Case = fn(&Adapter);

pub const ALL: [(&str, Case); 6] = [
    ("alternating_scenes_upload_nothing", alternating_scenes_upload_nothing),
    ("a_dropped_encoder_is_mended_by_invalidating", a_dropped_encoder_is_mended_by_invalidating),
    ("a_prepared_level_compiles_nothing_more", a_prepared_level_compiles_nothing_more),
    ("a_frame_uploads_only_what_changed", a_frame_uploads_only_what_changed),
    ("presenting_leaves_colours_unchanged", presenting_leaves_colours_unchanged),
    (
        "a_lost_device_is_an_error_and_can_be_replaced",
        a_lost_device_is_an_error_and_can_be_replaced,
    ),
];

fn open(adapter: &Adapter) -> GpuBackend {
    block_on(GpuBackend::open(adapter, Kernel::Strips, None)).unwrap()
}

fn a_frame_uploads_only_what_changed(adapter: &Adapter) {
    /// The size of the shaders' `View`.
    const VIEW_BYTES: u64 = 160;
    let (mut backend, mut setup) = (open(adapter), Setup::default());
    let mut uploaded = |scene: &Scene, camera: Camera| {
        let (settings, mut frame) = (nearest(320, 180), Frame::default());
        block_on(backend.render(&setup.plan(scene, &camera, &settings, &[]), &mut frame)).unwrap();
        assert!(frame == render(scene, &camera, &settings));
        backend.renderer.uploaded_bytes()
    };
    let mut scene = random_scene(&mut Rng::with_seed(30), [512, 512], Mix::NONE);
    let (start, moved) = (Camera::new(495.5, 500.5, 10.0), Camera::new(496.1, 500.7, 25.0));
    assert!(uploaded(&scene, start) > 512 * 512);
    assert_eq!(uploaded(&scene, start), 0);
    assert!((1..=VIEW_BYTES).contains(&uploaded(&scene, moved)));
    // Head bob and pitch change only the view's own few words.
    let bobbed = moved.with_eye_height(0.51).with_pitch_deg(3.0);
    assert!((1..=VIEW_BYTES).contains(&uploaded(&scene, bobbed)));
    scene.set_door(0, 0.5);
    assert!((1..=4096).contains(&uploaded(&scene, moved)));
    assert_eq!(uploaded(&scene, moved), 0);
}

fn alternating_scenes_upload_nothing(adapter: &Adapter) {
    let mut backend = open(adapter);
    let mut setup = Setup::default();
    let mut rng = Rng::with_seed(31);
    let scenes = [[9, 9], [12, 7]].map(|size| random_scene(&mut rng, size, Mix::FLAT));
    let camera = Camera::new(3.3, 4.4, 20.0);
    let settings = nearest(96, 54);
    let mut frame = Frame::default();
    for round in 0..3 {
        for scene in &scenes {
            block_on(backend.render(&setup.plan(scene, &camera, &settings, &[]), &mut frame))
                .unwrap();
            assert!(frame == render(scene, &camera, &settings));
            assert_eq!(backend.renderer.uploaded_bytes() == 0, round > 0, "in round {round}");
        }
    }
}

fn a_dropped_encoder_is_mended_by_invalidating(adapter: &Adapter) {
    let mut backend = open(adapter);
    let scene = random_scene(&mut Rng::with_seed(32), [9, 9], Mix::NONE);
    let settings = nearest(64, 36);
    let mut setup = Setup::default();
    let mut frame = Frame::default();
    let first = Camera::new(3.3, 4.4, 20.0);
    block_on(backend.render(&setup.plan(&scene, &first, &settings, &[]), &mut frame)).unwrap();

    let turned = first.with_angle_deg(200.0);
    let plan = setup.plan(&scene, &turned, &settings, &[]);
    let mut encoder = backend.gpu.device().create_command_encoder(&Default::default());
    backend.renderer.record(&mut encoder, &plan, Kernel::Strips).unwrap();
    drop(encoder);
    backend.renderer.invalidate();
    block_on(backend.render(&plan, &mut frame)).unwrap();
    assert!(frame == render(&scene, &turned, &settings));
}

/// Nothing is submitted, so the driver is spared its share of the compiling.
fn a_prepared_level_compiles_nothing_more(adapter: &Adapter) {
    let mut backend = open(adapter);
    let mut rng = Rng::with_seed(33);
    let scene = random_scene(&mut rng, [9, 9], Mix { lights: true, ..Mix::NONE });
    let camera = Camera::new(3.3, 4.4, 20.0);
    let mut setup = Setup::default();
    backend.renderer.prepare(&setup.plan(&scene, &camera, &nearest(64, 36), &[]), Kernel::Strips);
    let prepared = backend.renderer.pipeline_count();

    let overlay = random_overlay(&mut rng, scene.level(), nearest(64, 36).size);
    let mut poses = Poses::new(33);
    for layout in [Layout::Scene, Layout::Split, Layout::Map].repeat(100) {
        let settings = poses.next(scene.level(), nearest(64, 36)).settings.with_layout(layout);
        let plan = setup.plan(&scene, &camera, &settings, if rng.bool() { &overlay } else { &[] });
        let mut encoder = backend.gpu.device().create_command_encoder(&Default::default());
        backend.renderer.record(&mut encoder, &plan, Kernel::Strips).unwrap();
    }
    assert_eq!(backend.renderer.pipeline_count(), prepared);
}

fn presenting_leaves_colours_unchanged(adapter: &Adapter) {
    let gpu = block_on(Gpu::open(adapter)).unwrap();
    // Every value of every channel.
    let mut frame =
        render(&LevelBuilder::new().scene(ROOM, &[]), &Camera::new(2.0, 2.0, 0.0), &nearest(64, 4));
    for (pixel, value) in frame.pixels_mut().iter_mut().zip(0..=255u8) {
        *pixel = u32::from_le_bytes([value, !value, value.wrapping_mul(37), 255]);
    }
    for (format, channels) in [
        (TextureFormat::Rgba8Unorm, [0, 1, 2]),
        (TextureFormat::Rgba8UnormSrgb, [0, 1, 2]),
        (TextureFormat::Bgra8Unorm, [2, 1, 0]),
        (TextureFormat::Bgra8UnormSrgb, [2, 1, 0]),
    ] {
        let mut presenter =
            block_on(Presenter::new(gpu.device(), format, &Shaders::default())).unwrap();
        // As it is, and then twice as large between black bars.
        for (zoom, bar_px) in [(1, 0), (2, 3)] {
            let (width, height) = (64 * zoom, 4 * zoom + 2 * bar_px);
            let bytes = present(&gpu, &mut presenter, &frame, format, [width, height]);
            for (x, y) in pixels_of(nearest(width, height).size) {
                let row = y.checked_sub(bar_px).map(|it| it / zoom).filter(|&row| row < 4);
                let shown = channels.map(|channel| bytes[4 * (y * width + x) as usize + channel]);
                assert_eq!(
                    shown,
                    row.map_or([0; 3], |row| frame.colour(x / zoom, row)),
                    "{format:?} at {x},{y}"
                );
            }
        }
    }
}

/// The bytes of a target that a frame was presented on. Its width must be a multiple of 64.
fn present(
    gpu: &Gpu,
    presenter: &mut Presenter,
    frame: &Frame,
    format: TextureFormat,
    [width, height]: [u32; 2],
) -> Vec<u8> {
    let target = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * width * height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let source = presenter.upload(frame).unwrap();
    let record = |encoder: &mut wgpu::CommandEncoder| {
        presenter.record(encoder, &source, &target);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(target.as_image_copy(), copy, target.size());
        Ok(())
    };
    gpu.submit(record).unwrap();
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    block_on(gpu.finish()).unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

fn a_lost_device_is_an_error_and_can_be_replaced(adapter: &Adapter) {
    let (scene, camera) = (LevelBuilder::new().scene(ROOM, &[]), Camera::new(2.3, 2.6, 30.0));
    let (mut setup, mut frame) = (Setup::default(), Frame::default());
    let large_scene = LevelBuilder::new().field([1024, 1024], &[[4, 4]]);
    // The frame after the loss may upload nothing, a little, or a whole level.
    for (next_scene, next_settings) in
        [(&scene, nearest(64, 36)), (&scene, nearest(200, 300)), (&large_scene, nearest(64, 36))]
    {
        let mut backend = open(adapter);
        block_on(backend.render(&setup.plan(&scene, &camera, &nearest(64, 36), &[]), &mut frame))
            .unwrap();
        backend.gpu.device().destroy();
        let plan = setup.plan(next_scene, &camera, &next_settings, &[]);
        for _ in 0..2 {
            let result = block_on(backend.render(&plan, &mut frame));
            assert!(matches!(result, Err(GpuError::Device(_))), "{result:?}");
        }
        frame.pixels_mut().fill(0);
        block_on(open(adapter).render(&plan, &mut frame)).unwrap();
        assert!(frame == render(next_scene, &camera, &next_settings));
    }
}
