//! Fields and paths as PNG pictures.

use std::io::{self, Write};

use fewest::{Cell, Map, Path};
use image::Rgb;

use super::Layer;
use super::canvas::Canvas;

const UNREACHED: Rgb<u8> = Rgb([205, 205, 205]);
const MARK: Rgb<u8> = Rgb([230, 40, 40]);
const START: Rgb<u8> = Rgb([0, 160, 70]);
const GOAL: Rgb<u8> = Rgb([30, 90, 230]);
/// More marks than this are drawn no larger than their cells.
const MOST_LARGE_MARKS: usize = 100;

fn range(values: impl Iterator<Item = f64>) -> impl Fn(f64) -> f64 {
    let (least, greatest) = values
        .filter(|value| value.is_finite())
        .fold((f64::MAX, 0.0), |(low, high), value| (value.min(low), value.max(high)));
    move |value| (value - least) / (greatest - least).max(f64::MIN_POSITIVE)
}

/// Distances go from yellow (near) to violet (far) in viridis. Labels get distinct colours.
pub(super) fn write_field(out: &mut impl Write, map: &Map, layer: Layer, marks: &[Cell]) -> io::Result<()> {
    let share = range((0..map.shape().cells()).map(|index| layer.get(index)));
    let palette: Vec<_> = (0..256).map(|level| colorous::VIRIDIS.eval_rational(255 - level, 256)).collect();
    let mut canvas = Canvas::new(map, |index, _| match (layer, layer.get(index)) {
        (_, f64::INFINITY) => UNREACHED,
        (Layer::Labels(_), label) => Rgb(colorous::TABLEAU10[label.abs() as usize % 10].into_array()),
        (_, distance) => Rgb(palette[(share(distance) * 255.0) as usize].into_array()),
    })?;
    let radius = if marks.len() <= MOST_LARGE_MARKS { canvas.size_of_mark() } else { canvas.scale as f64 * 0.71 };
    marks.iter().for_each(|&cell| canvas.mark(cell, radius, MARK));
    canvas.write(out)
}

/// Dearer cells are darker.
pub(super) fn write_path(out: &mut impl Write, map: &Map, path: &Path) -> io::Result<()> {
    let shape = map.shape();
    let share = range((0..shape.cells()).filter_map(|index| map.cost(shape.cell(index))));
    let mut canvas = Canvas::new(map, |_, cost| Rgb([(250.0 - 140.0 * share(cost)) as u8; 3]))?;
    for stroke in canvas.sketch.strokes(path) {
        canvas.line(&stroke, canvas.pen(), MARK);
    }
    canvas.mark(path.start(), canvas.size_of_mark(), START);
    canvas.mark(path.goal(), canvas.size_of_mark(), GOAL);
    canvas.write(out)
}
