//! What each command gives when all is well. Scripts depend on the names in the JSON.

use gridcast::formats::{self, Disk};
use gridcast::render::{Filter, Layout, Lighting, Shading};
use gridcast::world::{Camera, Scene};
use libtest_mimic::Trial;
use serde_json::{Value, json};

use super::{TestDir, assert_has};
use crate::parity::needs_adapter;
use crate::pictures::{open, to_image};
use crate::support::{nearest, render};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        info_describes_a_level,
        cast_lists_each_column,
        render_honours_each_flag,
        the_camera_stands_on_the_ground_unless_its_height_is_given,
        render_writes_depths_and_ids,
        bench_times_the_processor,
        bench_times_batches,
        bench_times_traced_lighting_only_when_asked,
        bench_plots_a_level_whatever_its_name,
        help_lists_the_built_in_levels,
    ];
    trials.extend(trials![needs needs_adapter;
        adapters_lists_what_the_adapter_flag_can_name,
        compare_counts_what_it_checked,
        bench_times_the_gpu,
        report_writes_its_three_files,
    ]);
    trials
}

fn info_describes_a_level() {
    let dir = TestDir::new();
    dir.write(
        "keep.toml",
        r##"version = 1
grid = """
#######
#S.D.tP
#######
"""
legend.D = { door = "#804000" }
legend.P = { pushwall = "#808080" }
legend.t = { thing = "#ffffff" }
"##,
    );
    let expected = json!({
        "width": 7, "height": 3, "walls": 16, "doors": 1, "pushwalls": 1, "sprites": 1, "enemies": 0,
        "heights": null, "start": { "x": 1.5, "y": 1.5, "angle": 90.0 },
    });
    assert_has(&dir.json("info keep.toml"), expected);
    dir.write("tiny.map", "type octile\nheight 2\nwidth 3\nmap\n@.T\n@..\n");
    assert_has(&dir.json("info tiny.map"), json!({ "format": "movingai", "width": 3, "walls": 3 }));
    assert!(dir.run("info keep.toml", 0).stdout.contains("7x3"));

    dir.write("sized.txt", "9 9\n1 1 1\n1 0 1\n1 1 1\n");
    let output = dir.run("info sized.txt --json", 0);
    assert!(output.stderr.contains("warning: sized.txt:1"), "{}", output.stderr);
    assert_has(
        &serde_json::from_str(&output.stdout).unwrap(),
        json!({ "walls": 8, "warnings": 1 }),
    );
}

fn cast_lists_each_column() {
    let dir = TestDir::new();
    let hit = json!({ "hit": true, "cell": [4, 2], "face": "west", "wall": 2, "depth": 2.5, "u": 0.25, "steps": 3 });
    let report = dir.json("cast cellar.txt --pos 1.5,2.25 --size 5x3 --backend reference");
    assert_eq!(report["columns"].as_array().unwrap().len(), 5);
    assert_has(&report["columns"][2], hit);
    let south = dir.json("cast cellar.txt --pos 2.25,2 --angle 90 --size 1x1 --backend cpu");
    assert_has(
        &south["columns"][0],
        json!({ "cell": [2, 4], "face": "north", "wall": 3, "u": 0.75 }),
    );

    dir.write("open.txt", "#E...\n");
    let miss = dir.json("cast open.txt --size 1x1 --backend cpu");
    assert_has(&miss["columns"][0], json!({ "hit": false, "steps": 4 }));
    assert_eq!(
        dir.run("cast cellar.txt --size 5x3 --backend cpu", 0).stdout.lines().count(),
        1 + 5
    );
}

fn render_honours_each_flag() {
    let dir = TestDir::new();
    let level = formats::load(&Disk, &dir.path("cellar.txt"), &Default::default()).unwrap().level;
    let start = level.start;
    let scene = Scene::new(level).unwrap();
    let moved = Camera::new(2.2, 1.4, -300.0).with_pitch_deg(-10.0).with_eye_height(0.3);
    let usual = nearest(97, 55).with_filter(Filter::Mip);
    for (flags, camera, settings) in [
        ("", start, usual),
        (
            "--pos 2.2,1.4 --angle -300 --pitch -10 --eye-height 0.3 --backend cpu --threads 3",
            moved,
            usual,
        ),
        ("--fov 120 --filter nearest", start, nearest(97, 55).with_fov_deg(Some(120.0))),
        ("--lighting traced --backend cpu", start, usual.with_lighting(Lighting::Traced)),
        ("--view-distance 2 --backend reference", start, usual.with_view_distance(Some(2.0))),
        (
            "--shading flat --view split",
            start,
            usual.with_shading(Shading::Flat).with_layout(Layout::Split),
        ),
    ] {
        assert_eq!(
            dir.run(&format!("render cellar.txt --size 97x55 -o out.png {flags}"), 0).stdout,
            ""
        );
        assert!(
            open(&dir.path("out.png")) == to_image(&render(&scene, &camera, &settings)),
            "{flags}"
        );
    }
}

fn the_camera_stands_on_the_ground_unless_its_height_is_given() {
    let dir = TestDir::new();
    dir.write("a.toml", "version = 2\ngrid = 'E.p.#'\nlegend.p.floor_height = -2");
    let level = formats::load(&Disk, &dir.path("a.toml"), &Default::default()).unwrap().level;
    let scene = Scene::new(level).unwrap();
    let mut pictures = Vec::new();
    for (flags, x, z) in [
        ("--pos 2.5,0.5", 2.5, -1.5),
        ("--pos 2.5,0.5 --eye-height 0.25", 2.5, -1.75),
        ("--pos 2.5,0.5 --z -0.25 --eye-height 0.25", 2.5, -0.25),
        ("--z 0.75", 0.5, 0.75),
    ] {
        let fixed = "--size 48x96 --filter nearest --backend reference";
        dir.run(&format!("render a.toml -o out.png {fixed} {flags}"), 0);
        let expected = render(&scene, &Camera::new(x, 0.5, 0.0).with_z(z), &nearest(48, 96));
        let picture = open(&dir.path("out.png"));
        assert!(picture == to_image(&expected) && !pictures.contains(&picture), "{flags}");
        pictures.push(picture);
    }
    dir.assert_fails("render a.toml -o out.png --z 99", 2, "from -64 to 65");
}

fn help_lists_the_built_in_levels() {
    let dir = TestDir::new();
    assert!(dir.run("--help", 0).stdout.contains("builtin:showcase"));
    assert_eq!(dir.json("info"), dir.json("info builtin:gatehouse"));
}

fn adapters_lists_what_the_adapter_flag_can_name() {
    let dir = TestDir::new();
    let report = dir.json("adapters");
    let adapters = report["adapters"].as_array().unwrap();
    let listing = dir.run("adapters", 0).stdout;
    assert!(!adapters.is_empty() && listing.lines().count() == adapters.len());
    let expected = dir.json("cast cellar.txt --size 9x5 --backend reference");
    for (index, (adapter, line)) in adapters.iter().zip(listing.lines()).enumerate() {
        assert!(line.contains(adapter["name"].as_str().unwrap()));
        assert_has(adapter, json!({ "index": index, "software": line.contains("software") }));
        assert_eq!(dir.json(&format!("cast cellar.txt --size 9x5 --adapter {index}")), expected);
    }
    dir.assert_fails("cast --adapter abacus", 2, "no adapter matches");
}

fn compare_counts_what_it_checked() {
    let dir = TestDir::new();
    let report = dir.json(
        "compare cellar.txt --size 64x36 --frames 4 --filter mip --shading textured --view 3d",
    );
    assert_has(
        &report,
        json!({ "frames": 4, "pixels": 4 * 64 * 36, "differing_pixels": 0, "differing_columns": 0 }),
    );
    assert!(report["adapter"].is_string());
    for name in ["gpu", "gpu-column", "cpu"] {
        assert!(report["backends"].as_array().unwrap().contains(&json!(name)), "{report}");
    }
    assert_has(
        &dir.json("compare cellar.txt --size 8x8 --angle 30 --backend cpu"),
        json!({ "frames": 1 }),
    );
}

/// Returns the row of a backend, and asserts that its minimum, median and p99 are in order,
/// and that its rate goes by its throughput.
#[track_caller]
fn row<'a>(report: &'a Value, backend: &str) -> &'a Value {
    let row = report["rows"].as_array().unwrap().iter().find(|row| row["backend"] == backend);
    let row = row.unwrap_or_else(|| panic!("no {backend} in {report}"));
    let [min_ms, median_ms] = ["min_ms", "median_ms"].map(|key| row[key].as_f64().unwrap());
    assert!(0.0 <= min_ms && min_ms <= median_ms, "{row}");
    assert!(row["p99_ms"].as_f64().is_none_or(|p99_ms| p99_ms >= median_ms), "{row}");
    let pipelined_ms = row["pipelined_ms"].as_f64().unwrap();
    let frames_per_second = row["frames_per_second"].as_f64().unwrap();
    assert!((pipelined_ms * frames_per_second - 1e3).abs() < 1e-6, "{row}");
    assert!(row["gpu_ms"].as_f64().is_none_or(|gpu_ms| gpu_ms > 0.0), "{row}");
    row
}

fn bench_times_the_processor() {
    let output = TestDir::without_drivers()
        .run("bench --scene plain --size 64x36 --frames 100 --threads 2 --json", 0);
    assert!(output.stderr.contains("skipped the GPU rows"), "{}", output.stderr);
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    assert!(report["cpu"].is_string() && row(&report, "reference")["p99_ms"].is_number());
    assert_has(
        row(&report, "cpu"),
        json!({ "scene": "plain", "size": "64x36", "threads": 2, "frames": 100 }),
    );
}

fn bench_times_traced_lighting_only_when_asked() {
    let dir = TestDir::without_drivers();
    let scenes = |flags: &str| {
        let report = dir.json(&format!("bench --size 32x18 --frames 3 --threads 1 {flags}"));
        let rows = report["rows"].as_array().unwrap();
        Value::from_iter(rows.iter().map(|row| row["scene"].clone()))
    };
    assert_eq!(scenes("--backend cpu"), json!(["plain", "full"]));
    assert_eq!(scenes("--backend cpu --scene traced"), json!(["traced"]));
    // The textbook caster has no lighting, so it gives no row to set beside a traced one.
    assert_eq!(scenes("--backend textbook --scene plain"), json!(["plain"]));
    assert_eq!(scenes("--backend textbook --scene plain --lighting traced"), json!([]));
}

fn bench_plots_a_level_whatever_its_name() {
    let dir = TestDir::without_drivers();
    dir.write("a.toml", "version = 1\nname = '<b>&'\ngrid = '#E..#'");
    dir.run("bench a.toml --size 64x36 --size 32x18 --frames 3 --plot a.svg", 0);
    let svg = std::fs::read_to_string(dir.path("a.svg")).unwrap();
    for text in ["&lt;b&gt;&amp;", "32x18", "64x36", "cpu, 1 thread", "reference", "processor:"] {
        assert!(svg.contains(text), "{text}");
    }
}

fn bench_times_the_gpu() {
    let report = TestDir::new().json("bench --scene plain --size 64x36 --cameras 5 --frames 3");
    assert!(report["adapter"].is_string() && report["software_adapter"].is_boolean());
    for backend in ["gpu", "gpu-column", "gpu-store", "cpu", "reference"] {
        assert_has(row(&report, backend), json!({ "size": "64x36", "frames": 3, "p99_ms": null }));
    }
    let scans = report["scans"].as_array().unwrap();
    assert_eq!(Vec::from_iter(scans.iter().map(|it| &it["backend"]))[..2], ["gpu", "cpu"]);
    assert_has(&scans[0], json!({ "cameras": 5, "rays": 1280, "frames": 3 }));
    assert!(scans.iter().all(|scan| scan["pipelined_ms"].is_number()));
    assert_has(&report["crossovers"][0], json!({ "work": "pictures", "measured_to": "64x36" }));
    assert_has(&report["crossovers"][1], json!({ "work": "scans", "measured_to": "5 cameras" }));
}

fn report_writes_its_three_files() {
    let dir = TestDir::new();
    dir.assert_fails("report -o cellar.txt/out", 3, "could not be written");
    dir.assert_fails("report -o out --strip-rows 3", 2, "a strip has 1, 2, 4");
    dir.run("report -o out --adapter 0 --seconds 0.1 --kernel strips --strip-rows 8", 0);
    let read = |name: &str| std::fs::read_to_string(dir.path("out").join(name)).unwrap();

    let report: Value = serde_json::from_str(&read("report.json")).unwrap();
    let adapter = &report["adapters"][0];
    assert_has(adapter, json!({ "outcome": "passed", "errors": [], "plot": "report.svg" }));
    assert_has(&adapter["parity"][0], json!({ "strip_rows": 8, "differing_pixels": 0 }));
    assert!(adapter["parity"][0]["traced_frames"].as_u64() > Some(0), "{adapter}");
    let rows = adapter["bench"]["rows"].as_array().unwrap();
    assert!(rows.iter().any(|row| row["scene"] == "traced" && row["backend"] == "gpu"));
    assert_has(row(&adapter["bench"], "gpu"), json!({ "strip_rows": 8, "size": "640x360" }));
    assert_has(
        &adapter["best"][1],
        json!({ "scene": "full", "kernel": "strips", "strip_rows": 8 }),
    );

    let markdown = read("report.md");
    assert!(markdown.contains(adapter["name"].as_str().unwrap()), "{markdown}");
    assert!(markdown.contains("`--kernel strips --strip-rows 8`"), "{markdown}");
    assert_eq!(adapter["software"], markdown.contains("not a GPU"), "{markdown}");
    assert!(read("report.svg").contains("gpu, read back"));
}

fn render_writes_depths_and_ids() {
    let dir = TestDir::new();
    dir.write("hall.txt", "#####\n#E..#\n#####\n");
    let render =
        "render hall.txt --size 3x5 --fov 10 --backend cpu -o a.png --depth d.npy --ids i.npy";
    dir.run(render, 0);
    let middle_of = |name: &str, dtype: &str| {
        let bytes = std::fs::read(dir.path(name)).unwrap();
        let (header, words) = bytes.split_at(128);
        let fields = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': (5, 3)}}");
        assert_eq!(
            header,
            [b"\x93NUMPY\x01\0\x76\0", format!("{fields:117}\n").as_bytes()].concat()
        );
        assert_eq!(words.len(), 4 * 15);
        words.as_chunks::<4>().0[7]
    };
    assert_eq!(f32::from_le_bytes(middle_of("d.npy", "<f4")), 2.5);
    assert_eq!(u32::from_le_bytes(middle_of("i.npy", "<u4")), 1 << 24 | 4096 | 4);
    dir.assert_fails(&format!("{render} --view map"), 2, "need --view 3d");
    dir.assert_fails("render hall.txt -o a.png --depth d.png", 2, "end the name in .npy");
}

fn bench_times_batches() {
    let arguments =
        "bench --scene plain --batch 3 --frames 2 --backend cpu --backend reference --threads 1";
    let report = TestDir::new().json(arguments);
    assert_has(&report, json!({ "rows": [], "scans": [] }));
    for (row, backend) in ["cpu", "reference"].into_iter().enumerate() {
        let row = &report["batches"][row];
        assert_has(row, json!({ "backend": backend, "cameras": 3, "size": "64x64", "frames": 2 }));
        let [rate, ms] =
            ["pictures_per_second", "pipelined_ms"].map(|it| row[it].as_f64().unwrap());
        assert!((rate * ms / 3e3 - 1.0).abs() < 1e-9, "{row}");
    }
}
