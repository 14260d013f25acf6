//! A picture of a map to draw on. Small maps are enlarged by a whole factor.

use std::io::{self, Write};

use fewest::internal::memory;
use fewest::{Cell, Map};
use image::codecs::png::PngEncoder;
use image::{Rgb, RgbImage};

use super::scale::{STRIP, Scale};
use super::sketch::Sketch;

const WALL: Rgb<u8> = Rgb([20, 20, 24]);
/// Floor that has no room for the agent.
const TOO_TIGHT: Rgb<u8> = Rgb([150, 120, 130]);
const PORTAL: Rgb<u8> = Rgb([200, 60, 220]);
const PAPER: Rgb<u8> = Rgb([255; 3]);
/// A scale's letters double in size for each so many pixels of width.
const WIDTH_A_DOT: u32 = 700;
/// Hexagons of fewer pixels than this would be all outline.
const LEAST_OUTLINED: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Pixel {
    /// The index of the cell, in row-major order.
    pub index: usize,
    pub cost: f64,
    /// The pixel's row and column, if the cells are squares.
    pub point: Option<[f64; 2]>,
    /// Pixels along a cell's side.
    pub scale: usize,
}

pub(super) struct Canvas<'a> {
    pub picture: RgbImage,
    pub sketch: Sketch<'a>,
    /// Pixels along a cell's side.
    pub scale: usize,
    /// Where the picture's first corner lies in the sketch.
    corner: [f64; 2],
}

impl<'a> Canvas<'a> {
    /// `colour` is asked for each pixel of a free cell.
    pub fn new(map: &'a Map, least_side: usize, colour: impl Fn(Pixel) -> Rgb<u8>) -> io::Result<Self> {
        let shape = map.shape();
        let sketch = Sketch::of(map);
        let scale = least_side.div_ceil(shape.rows().max(shape.cols()));
        let [corner, far_corner] = sketch.bounds();
        let [height, width] = [0, 1].map(|axis| ((far_corner[axis] - corner[axis]) * scale as f64).ceil() as usize);
        let bytes = (height * width).saturating_mul(size_of::<Rgb<u8>>());
        // The encoder holds the packed picture, and would abort if it had no room for it.
        let room = memory::zeros(bytes).and_then(|pixels| memory::with_capacity::<u8>(bytes).map(|_| pixels));
        let pixels = room.map_err(super::out_of_memory)?;
        let mut picture = RgbImage::from_raw(width as u32, height as u32, pixels).expect("it has its size");
        let of_cell = |cell: Cell, point| match map.cost(cell) {
            Some(cost) => colour(Pixel { index: cell.row() * shape.cols() + cell.col(), cost, point, scale }),
            None if map.is_too_tight(cell) => TOO_TIGHT,
            None => WALL,
        };
        for (x, y, pixel) in picture.enumerate_pixels_mut() {
            let point = [0, 1].map(|axis| corner[axis] + (f64::from([y, x][axis]) + 0.5) / scale as f64);
            if sketch.is_square() {
                *pixel = of_cell(Cell::new(y as usize / scale, x as usize / scale), Some(point));
                continue;
            }
            *pixel = match sketch.cell_at(point) {
                Some((cell, depth)) if scale >= LEAST_OUTLINED && depth * (scale as f64) < 0.6 => {
                    shaded(of_cell(cell, None), 0.7)
                }
                Some((cell, _)) => of_cell(cell, None),
                None => PAPER,
            };
        }
        let mut canvas = Self { picture, sketch, scale, corner };
        canvas.draw_edges();
        Ok(canvas)
    }

    fn draw_edges(&mut self) {
        for ends in self.sketch.fences() {
            self.line(&ends, (self.scale as f64 / 14.0).max(0.6), WALL);
        }
        for centre in self.sketch.portals().into_iter().flatten() {
            self.dot(centre, self.size_of_mark() * 0.9, PORTAL);
        }
    }

    fn longer_side(&self) -> f64 {
        self.picture.width().max(self.picture.height()).into()
    }

    /// The radius of a line that shows at the picture's size.
    pub fn pen(&self) -> f64 {
        (self.longer_side() / 700.0).max(self.scale as f64 / 6.0).max(0.75)
    }

    /// A cell's worth, or more where a cell would be too small to see.
    pub fn size_of_mark(&self) -> f64 {
        (self.scale as f64 * 0.45).max(self.longer_side() / 150.0)
    }

    pub fn dot(&mut self, point: [f64; 2], radius: f64, colour: Rgb<u8>) {
        self.disc(point, radius).for_each(|[x, y]| self.picture.put_pixel(x, y, colour));
    }

    /// The `x,y` of the pixels within a radius of a point.
    pub fn disc(&self, point: [f64; 2], radius: f64) -> impl Iterator<Item = [u32; 2]> + use<> {
        let [y, x] = [0, 1].map(|axis| (point[axis] - self.corner[axis]) * self.scale as f64 - 0.5);
        let span = |centre: f64, len: u32| (centre - radius) as u32..((centre + radius) as u32 + 1).min(len);
        let (rows, cols) = (span(y, self.picture.height()), span(x, self.picture.width()));
        let square = rows.flat_map(move |down| cols.clone().map(move |across| [across, down]));
        square.filter(move |&[across, down]| (f64::from(across) - x).hypot(f64::from(down) - y) <= radius)
    }

    pub fn line(&mut self, points: &[[f64; 2]], radius: f64, colour: Rgb<u8>) {
        for pair in points.windows(2) {
            let from = pair[0];
            let to = pair[1];
            let dots = ((to[0] - from[0]).hypot(to[1] - from[1]) * self.scale as f64).ceil().max(1.0);
            for dot in 0..=dots as usize {
                self.dot([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * dot as f64 / dots), radius, colour);
            }
        }
    }

    pub fn mark(&mut self, cell: Cell, radius: f64, colour: Rgb<u8>) {
        self.dot(self.sketch.centre(cell), radius, colour);
    }

    /// Writes the picture, with any scale in a strip below it.
    pub fn write(mut self, out: &mut impl Write, scale: Option<&Scale>) -> io::Result<()> {
        if let Some(scale) = scale.filter(|scale| scale.span() > 0.0) {
            let (width, height) = self.picture.dimensions();
            let dot = (width / WIDTH_A_DOT).max(1);
            let mut pixels = self.picture.into_raw();
            let len = pixels.len() + (width * STRIP * dot) as usize * size_of::<Rgb<u8>>();
            memory::grow(&mut pixels, len, u8::MAX).map_err(super::out_of_memory)?;
            self.picture = RgbImage::from_raw(width, height + STRIP * dot, pixels).expect("it has its size");
            scale.draw(&mut self.picture, dot);
        }
        self.picture.write_with_encoder(PngEncoder::new(out)).map_err(io::Error::other)
    }
}

pub(super) fn shaded(Rgb(channels): Rgb<u8>, light: f64) -> Rgb<u8> {
    Rgb(channels.map(|channel| (f64::from(channel) * light) as u8))
}
