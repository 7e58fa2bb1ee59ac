//! A report as an SVG: time against resolution, with a panel for each scene.

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::report::{Report, Row, Work};

const PANEL_PX: (u32, u32) = (560, 440);
const LINE_PX: u32 = 18;
/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(213, 94, 0),
    RGBColor(230, 159, 0),
    RGBColor(0, 114, 178),
    RGBColor(86, 180, 233),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(0, 0, 0),
];

/// One backend's medians, from the smallest size up.
struct Curve<'a> {
    label: String,
    backend: &'static str,
    points: Vec<Point<'a>>,
}

#[derive(Clone, Copy)]
struct Point<'a> {
    size: &'a str,
    pixels: f64,
    median_ms: f64,
}

pub fn to_svg(report: &Report) -> Result<String, Box<dyn Error>> {
    let mut scenes: Vec<(&str, Vec<Curve>)> = Vec::new();
    for row in report.trials.iter().flatten() {
        let Row { scene, work: Work::Picture { size, pixels, .. }, backend, .. } = row else {
            continue;
        };
        let curves = &mut entry(&mut scenes, |it| it.0 == scene, (scene, Vec::new())).1;
        let label = report.label(row);
        let new = Curve { label: label.clone(), backend, points: Vec::new() };
        let points = &mut entry(curves, |it| it.label == label, new).points;
        points.push(Point { size, pixels: *pixels as f64, median_ms: row.median_ms.max(1e-6) });
        points.sort_by(|a, b| a.pixels.total_cmp(&b.pixels));
    }
    let mut notes = report.machine();
    notes.extend(
        scenes.iter().filter_map(|(scene, curves)| Some(format!("{scene}: {}", verdict(curves)?))),
    );

    let mut svg = String::new();
    let size =
        (PANEL_PX.0 * scenes.len().max(2) as u32, PANEL_PX.1 + LINE_PX * (notes.len() as u32 + 1));
    let sheet = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    sheet.fill(&WHITE)?;
    let (panels, foot) = sheet.split_vertically(PANEL_PX.1);
    for ((scene, curves), panel) in scenes.iter().zip(panels.split_evenly((1, scenes.len().max(1))))
    {
        draw_panel(&panel, scene, curves)?;
    }
    for (note, line) in notes.iter().zip(0..) {
        foot.draw_text(note, &("sans-serif", 15).into(), (20, (LINE_PX * line + 4) as i32))?;
    }
    sheet.present()?;
    drop((sheet, panels, foot));
    Ok(svg)
}

fn entry<T>(items: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: T) -> &mut T {
    let index = items.iter().position(is_it).unwrap_or(items.len());
    items.extend((index == items.len()).then_some(new));
    &mut items[index]
}

fn draw_panel(
    panel: &DrawingArea<SVGBackend, Shift>,
    scene: &str,
    curves: &[Curve],
) -> Result<(), Box<dyn Error>> {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let range = |of: fn(&Point) -> f64, [below, above]: [f64; 2]| {
        points().map(of).fold(f64::MAX, f64::min) / below
            ..points().map(of).fold(0.0, f64::max) * above
    };
    let longest = curves.iter().map(|curve| &curve.points).max_by_key(|points| points.len());
    let ticks = longest.into_iter().flatten().map(|point| point.pixels).collect();
    let mut chart = ChartBuilder::on(panel)
        .caption(scene, ("sans-serif", 22))
        .margin(14)
        .x_label_area_size(28)
        .y_label_area_size(58)
        .build_cartesian_2d(
            range(|it| it.pixels, [1.4, 1.4]).log_scale().with_key_points(ticks),
            range(|it| it.median_ms, [1.5, 12.0]).log_scale(),
        )?;
    let size_at =
        |pixels: &f64| points().find(|it| it.pixels == *pixels).map_or("", |it| it.size).to_owned();
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_label_formatter(&size_at)
        .y_label_formatter(&|ms| format!("{}", *ms as f32))
        .y_desc("median ms a frame")
        .draw()?;

    let mut colours = COLOURS.iter().cycle();
    for curve in curves {
        let is_limit = matches!(curve.backend, "gpu-store" | "fill");
        let style = match is_limit {
            true => RGBColor(150, 150, 150).stroke_width(1),
            false => colours.next().unwrap_or(&BLACK).stroke_width(2),
        };
        let mut line = curve.points.iter().map(|point| (point.pixels, point.median_ms));
        let series =
            chart.draw_series(LineSeries::new(line.clone(), style.filled()).point_size(3))?;
        if !is_limit {
            series
                .label(&curve.label)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        } else if let Some(end) = line.next_back() {
            let font = ("sans-serif", 13).into_font().color(&RGBColor(110, 110, 110));
            chart.draw_series([
                EmptyElement::at(end) + Text::new(curve.label.clone(), (-50, 6), font)
            ])?;
        }
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).label_font(("sans-serif", 15));
    Ok(legend.background_style(WHITE.mix(0.8)).draw()?)
}

/// Where the fastest `gpu` row overtakes the fastest `cpu` row for good.
fn verdict(curves: &[Curve]) -> Option<String> {
    let points_of =
        |backend| curves.iter().filter(move |it| it.backend == backend).flat_map(|it| &it.points);
    let best_ms = |backend, size: &str| {
        points_of(backend).filter(|it| it.size == size).map(|it| it.median_ms).reduce(f64::min)
    };
    let sizes = &curves.iter().find(|it| it.backend == "gpu")?.points;
    let mut ahead_from = None;
    for Point { size, .. } in sizes {
        let is_ahead = best_ms("gpu", size)? < best_ms("cpu", size)?;
        ahead_from = ahead_from.or(Some(size)).filter(|_| is_ahead);
    }
    Some(match ahead_from {
        Some(size) => format!("gpu is ahead of cpu from {size} on."),
        None => "gpu does not overtake cpu at these sizes.".into(),
    })
}

#[cfg(test)]
#[test]
fn the_verdict_names_the_size_from_which_the_gpu_stays_ahead() {
    let of = |gpu_ms: [f64; 3]| {
        let curve = |backend, times: [f64; 3]| {
            let point = |(size, median_ms)| Point { size, pixels: 0.0, median_ms };
            let points = ["S", "M", "L"].into_iter().zip(times).map(point).collect();
            Curve { label: String::new(), backend, points }
        };
        verdict(&[curve("gpu", gpu_ms), curve("cpu", [9.0; 3]), curve("cpu", [2.0; 3])]).unwrap()
    };
    assert_eq!(of([3.0, 1.0, 1.0]), "gpu is ahead of cpu from M on.");
    assert_eq!(of([1.0, 3.0, 1.0]), "gpu is ahead of cpu from L on.");
    assert_eq!(of([1.0, 1.0, 3.0]), "gpu does not overtake cpu at these sizes.");
}
