//! The results of a benchmark as an SVG: time against resolution, with a panel for each scene.

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::results::Results;
use crate::bench::Work;
use crate::cli::Failure;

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

/// One backend's times in one scene, from the smallest size up.
struct Curve {
    label: String,
    is_limit: bool,
    points: Vec<Point>,
}

#[derive(Clone, Copy)]
struct Point {
    work: Work,
    pixels: f64,
    frame_ms: f64,
}

pub fn to_svg(results: &Results) -> Result<String, Failure> {
    draw(results).map_err(|error| Failure::System(format!("the plot: {error}")))
}

fn curves(results: &Results, scene: &str) -> Vec<Curve> {
    let mut curves: Vec<Curve> = Vec::new();
    let mut add =
        |label: String, is_limit, point| match curves.iter_mut().find(|curve| curve.label == label)
        {
            Some(curve) => curve.points.push(point),
            None => curves.push(Curve { label, is_limit, points: vec![point] }),
        };
    for row in results.runs.iter().flatten().filter(|row| row.scene == scene && row.is_picture()) {
        let label = results.label(row);
        // A logarithmic axis has no zero.
        let frame_ms = row.pipelined_ms.max(1e-6);
        let point = Point { work: row.work, pixels: row.work.amount() as f64, frame_ms };
        add(label.clone(), row.is_limit(), point);
        if let Some(readback_ms) = row.readback_ms.filter(|_| row.backend == "gpu") {
            let point = Point { frame_ms: frame_ms + readback_ms, ..point };
            add(format!("{label}, read back"), false, point);
        }
    }
    for curve in &mut curves {
        curve.points.sort_by_key(|point| point.work.amount());
    }
    curves
}

fn draw(results: &Results) -> Result<String, Box<dyn Error>> {
    let pictures = results.runs.iter().flatten().filter(|row| row.is_picture());
    let mut scenes: Vec<&str> = pictures.map(|row| &*row.scene).collect();
    scenes.dedup();
    let mut notes = results.machine();
    notes.extend(results.crossovers().iter().map(ToString::to_string));

    let mut svg = String::new();
    let size =
        (PANEL_PX.0 * scenes.len().max(2) as u32, PANEL_PX.1 + LINE_PX * (notes.len() as u32 + 1));
    let sheet = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    sheet.fill(&WHITE)?;
    let (panels, foot) = sheet.split_vertically(PANEL_PX.1);
    for (scene, panel) in scenes.iter().zip(panels.split_evenly((1, scenes.len().max(1)))) {
        draw_panel(&panel, scene, &curves(results, scene))?;
    }
    for (note, line) in notes.iter().zip(0..) {
        foot.draw_text(note, &("sans-serif", 15).into(), (20, (LINE_PX * line + 4) as i32))?;
    }
    sheet.present()?;
    drop((sheet, panels, foot));
    Ok(svg)
}

fn draw_panel(
    panel: &DrawingArea<SVGBackend, Shift>,
    scene: &str,
    curves: &[Curve],
) -> Result<(), Box<dyn Error>> {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    // The margins are factors, since the axes are logarithmic. The one on top is for the legend.
    let range = |of: fn(&Point) -> f64, [below, above]: [f64; 2]| {
        let least = points().map(of).fold(f64::MAX, f64::min);
        let most = points().map(of).fold(0.0, f64::max);
        least / below..most * above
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
            range(|it| it.frame_ms, [1.5, 30.0]).log_scale(),
        )?;
    let size_at = |pixels: &f64| {
        points().find(|it| it.pixels == *pixels).map_or(String::new(), |it| it.work.to_string())
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_label_formatter(&size_at)
        .y_label_formatter(&|ms| format!("{}", *ms as f32))
        .y_desc("ms a frame, with many in flight")
        .draw()?;

    let mut colours = COLOURS.iter().cycle();
    for curve in curves {
        let style = if curve.is_limit {
            RGBColor(150, 150, 150).stroke_width(1)
        } else {
            colours.next().unwrap_or(&BLACK).stroke_width(2)
        };
        let mut line = curve.points.iter().map(|point| (point.pixels, point.frame_ms));
        let series =
            chart.draw_series(LineSeries::new(line.clone(), style.filled()).point_size(3))?;
        if !curve.is_limit {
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
