//! Line and scatter charts as SVG files.

mod axis;
mod graphs;

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use anyhow::{Context, Result};
pub use axis::{Axis, Unit};
pub use graphs::ChartOption;
use itertools::Itertools;

use super::{clipped, escaped, visible};

/// Okabe and Ito's, which colour-blind readers can tell apart.
const COLOURS: [&str; 6] = ["#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"];
/// A marker's outline around its centre, and the dashes of its line.
const SHAPES: [(&str, &str); 4] = [
    ("m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "none"),
    ("m-3.6-3.6h7.2v7.2h-7.2z", "9 4"),
    ("m0-5l4.8 8.4h-9.6z", "2 4"),
    ("m0-5.2l5.2 5.2l-5.2 5.2l-5.2-5.2z", "10 4 2 4"),
];
const WIDTH: f64 = 1000.0;
const MARGIN: f64 = 28.0;
const LEGEND_ROW: f64 = 24.0;
const MOST_MARKERS_ON_A_LINE: usize = 80;

/// Panels that show the same series.
pub struct Chart {
    /// The heading.
    pub title: String,
    /// A line under it.
    pub subtitle: String,
    /// With more than one, there is a legend.
    pub series: Vec<ChartSeries>,
    /// Laid out two in a row.
    pub panels: Vec<Panel>,
}

/// How one set of points looks.
pub struct ChartSeries {
    /// Its name in the legend.
    pub name: String,
    /// Which of the colours it has.
    pub colour: usize,
    /// Which of the markers and dashes.
    pub shape: usize,
    /// Whether a line joins the points.
    pub is_joined: bool,
}

/// One plot. The title of its y axis is its heading.
pub struct Panel {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// For each series, its points.
    pub points: Vec<Vec<(f64, f64)>>,
}

impl Chart {
    /// One series in one panel.
    pub fn single(title: &str, subtitle: String, panel: Panel, is_joined: bool) -> Chart {
        let series = vec![ChartSeries { name: String::new(), colour: 1, shape: 0, is_joined }];
        Chart { title: title.into(), subtitle, series, panels: vec![panel] }
    }

    /// Writes the SVG file.
    pub fn save(&self, path: &Path) -> Result<()> {
        std::fs::write(path, self.to_string()).with_context(|| path.display().to_string())
    }

    /// The legend's columns, one for each colour.
    fn legend(&self) -> Vec<Vec<&ChartSeries>> {
        let columns = self.series.chunk_by(|left, right| left.colour == right.colour);
        columns.filter(|_| self.series.len() > 1).map(Vec::from_iter).collect()
    }
}

impl Display for Chart {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let legend = self.legend();
        let top = 84.0 + LEGEND_ROW * legend.iter().map(Vec::len).max().unwrap_or(0) as f64;
        let columns = self.panels.len().clamp(1, 2);
        let size =
            ((WIDTH - 2.0 * MARGIN) / columns as f64, if columns == 1 { 480.0 } else { 320.0 });
        let height = top + size.1 * self.panels.len().div_ceil(columns) as f64 + 8.0;
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="14" fill="#1f2933">
<title>{title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{MARGIN}" y="40" font-size="22" font-weight="bold">{title}</text>
<text x="{MARGIN}" y="64" fill="#52606d">{subtitle}</text>"##,
            title = text(&self.title, 76),
            subtitle = text(&self.subtitle, 140),
        )?;
        let mut x = MARGIN;
        for column in &legend {
            for (row, series) in column.iter().enumerate() {
                let y = 92.0 + LEGEND_ROW * row as f64;
                series.write(out, &[(x, y), (x + 44.0, y)], &[(x + 22.0, y)])?;
                writeln!(
                    out,
                    r#"<text x="{}" y="{}">{}</text>"#,
                    x + 52.0,
                    y + 5.0,
                    text(&series.name, 60)
                )?;
            }
            let longest = column.iter().map(|series| series.name.len()).max().unwrap_or(0);
            x += 80.0 + 6.6 * longest as f64;
        }
        self.panels.iter().enumerate().try_for_each(|(index, panel)| {
            let (column, row) = ((index % columns) as f64, (index / columns) as f64);
            panel.write(out, &self.series, (MARGIN + column * size.0, top + row * size.1), size)
        })?;
        writeln!(out, "</svg>")
    }
}

impl Panel {
    fn write(
        &self,
        out: &mut Formatter,
        series: &[ChartSeries],
        corner: (f64, f64),
        size: (f64, f64),
    ) -> fmt::Result {
        let (left, right) = (corner.0 + 62.0, corner.0 + size.0 - 30.0);
        let (top, bottom) = (corner.1 + 44.0, corner.1 + size.1 - 56.0);
        let fits = |(x, y): &&(f64, f64)| self.x.has_place_for(*x) && self.y.has_place_for(*y);
        let all = || self.points.iter().flatten().filter(fits);
        let (xs, ys) = (self.x.fit(all().map(|it| it.0)), self.y.fit(all().map(|it| it.1)));
        let across = |x| left + xs.place(x) * (right - left);
        let up = |y| bottom - ys.place(y) * (bottom - top);

        let (heading, caption) = (text(&self.y.title, 100), text(&self.x.title, 100));
        writeln!(
            out,
            r#"<text x="{}" y="{}" font-size="16" font-weight="bold">{heading}</text>"#,
            corner.0,
            top - 20.0
        )?;
        writeln!(out, r##"<g fill="#52606d" font-size="13" text-anchor="middle">"##)?;
        writeln!(
            out,
            r#"<text x="{}" y="{}">{caption}</text>"#,
            (left + right) / 2.0,
            bottom + 40.0
        )?;
        for tick in &ys.ticks {
            let (y, label) = (up(*tick), ys.label(*tick));
            writeln!(out, r##"<path d="M{left} {y:.1}H{right}" stroke="#e4e7eb"/>"##)?;
            writeln!(
                out,
                r#"<text x="{}" y="{:.1}" text-anchor="end">{label}</text>"#,
                left - 9.0,
                y + 4.5
            )?;
        }
        for tick in &xs.ticks {
            let (x, label) = (across(*tick), xs.label(*tick));
            writeln!(out, r##"<path d="M{x:.1} {bottom}v5" stroke="#7b8794"/>"##)?;
            writeln!(out, r#"<text x="{x:.1}" y="{}">{label}</text>"#, bottom + 20.0)?;
        }
        writeln!(out, r##"<path d="M{left} {bottom}H{right}" stroke="#7b8794"/></g>"##)?;
        series.iter().zip(&self.points).try_for_each(|(series, points)| {
            let places =
                points.iter().filter(fits).map(|(x, y)| (across(*x), up(*y))).collect_vec();
            let is_crowded = series.is_joined && places.len() > MOST_MARKERS_ON_A_LINE;
            series.write(
                out,
                if series.is_joined { &places } else { &[] },
                if is_crowded { &[] } else { &places },
            )
        })
    }
}

impl ChartSeries {
    fn write(
        &self,
        out: &mut Formatter,
        line: &[(f64, f64)],
        markers: &[(f64, f64)],
    ) -> fmt::Result {
        let (colour, (marker, dashes)) =
            (COLOURS[self.colour % COLOURS.len()], SHAPES[self.shape % SHAPES.len()]);
        if !line.is_empty() {
            let points = line.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ");
            writeln!(
                out,
                r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/>"#
            )?;
        }
        let opacity = if self.is_joined { 1.0 } else { 0.6 };
        markers.iter().try_for_each(|(x, y)| {
            writeln!(out, r#"<path class="point" d="M{x:.1} {y:.1}{marker}" fill="{colour}" opacity="{opacity}"/>"#)
        })
    }
}

fn text(text: &str, longest: usize) -> String {
    escaped(&clipped(&visible(text.as_bytes()), longest))
}
