//! Fields and paths as PNG pictures. Small maps are enlarged by a whole factor.

use std::io::{self, Write};

use fewest::internal::memory;
use fewest::{Cell, Map, Path};
use image::codecs::png::PngEncoder;
use image::{Rgb, RgbImage};

use super::Layer;
use super::lines::Line;

const WALL: Rgb<u8> = Rgb([20, 20, 24]);
const UNREACHED: Rgb<u8> = Rgb([205, 205, 205]);
const MARK: Rgb<u8> = Rgb([230, 40, 40]);
const START: Rgb<u8> = Rgb([0, 160, 70]);
const GOAL: Rgb<u8> = Rgb([30, 90, 230]);
const LEAST_SIDE: usize = 400;
/// More marks than this are drawn no larger than their cells.
const MOST_LARGE_MARKS: usize = 100;

struct Canvas {
    picture: RgbImage,
    /// Pixels along a cell's side.
    scale: usize,
}

impl Canvas {
    /// `colour` is asked for each free cell, by its index and cost.
    fn new(map: &Map, colour: impl Fn(usize, f64) -> Rgb<u8>) -> io::Result<Self> {
        let (rows, cols) = (map.shape().rows(), map.shape().cols());
        let scale = LEAST_SIDE.div_ceil(rows.max(cols));
        let bytes = (rows * cols * scale * scale).saturating_mul(size_of::<Rgb<u8>>());
        // The encoder holds the packed picture, and would abort if it had no room for it.
        let room = memory::zeros(bytes).and_then(|pixels| memory::with_capacity::<u8>(bytes).map(|_| pixels));
        let pixels = room.map_err(super::out_of_memory)?;
        let mut picture =
            RgbImage::from_raw((cols * scale) as u32, (rows * scale) as u32, pixels).expect("it has its size");
        for (x, y, pixel) in picture.enumerate_pixels_mut() {
            let (row, col) = (y as usize / scale, x as usize / scale);
            *pixel = map.cost((row, col)).map_or(WALL, |cost| colour(row * cols + col, cost));
        }
        Ok(Self { picture, scale })
    }

    fn longer_side(&self) -> f64 {
        self.picture.width().max(self.picture.height()).into()
    }

    /// The radius of a line that shows at the picture's size.
    fn pen(&self) -> f64 {
        (self.longer_side() / 700.0).max(self.scale as f64 / 6.0).max(0.75)
    }

    fn dot(&mut self, [row, col]: [f64; 2], radius: f64, colour: Rgb<u8>) {
        let [y, x] = [row, col].map(|axis| (axis + 0.5) * self.scale as f64 - 0.5);
        let span = |centre: f64, len: u32| (centre - radius) as u32..((centre + radius) as u32 + 1).min(len);
        for down in span(y, self.picture.height()) {
            for across in span(x, self.picture.width())
                .filter(|&across| (f64::from(across) - x).hypot(f64::from(down) - y) <= radius)
            {
                self.picture.put_pixel(across, down, colour);
            }
        }
    }

    /// A cell's worth, or more where a cell would be too small to see.
    fn mark(&mut self, cell: Cell, colour: Rgb<u8>) {
        self.dot(centre(cell), (self.scale as f64 * 0.45).max(self.longer_side() / 150.0), colour);
    }

    fn write(self, out: &mut impl Write) -> io::Result<()> {
        self.picture.write_with_encoder(PngEncoder::new(out)).map_err(io::Error::other)
    }
}

fn centre(cell: Cell) -> [f64; 2] {
    [cell.row() as f64, cell.col() as f64]
}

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
    for &cell in marks {
        if marks.len() <= MOST_LARGE_MARKS {
            canvas.mark(cell, MARK)
        } else {
            canvas.dot(centre(cell), canvas.scale as f64 * 0.71, MARK)
        }
    }
    canvas.write(out)
}

/// Dearer cells are darker.
pub(super) fn write_path(out: &mut impl Write, map: &Map, path: &Path) -> io::Result<()> {
    let shape = map.shape();
    let share = range((0..shape.cells()).filter_map(|index| map.cost(shape.cell(index))));
    let mut canvas = Canvas::new(map, |_, cost| Rgb([(250.0 - 140.0 * share(cost)) as u8; 3]))?;
    for pair in Line::of(path).positions().windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let dots = ((to[0] - from[0]).hypot(to[1] - from[1]) * canvas.scale as f64).ceil();
        for dot in 0..=dots as usize {
            canvas.dot([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * dot as f64 / dots), canvas.pen(), MARK);
        }
    }
    canvas.mark(path.start(), START);
    canvas.mark(path.goal(), GOAL);
    canvas.write(out)
}
