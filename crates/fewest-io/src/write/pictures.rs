//! Fields and paths as PNG pictures. Those of ground have shaded relief, contours and a scale of colours.

use std::io::{self, Write};

use fewest::{Cell, Map, Path};
use image::Rgb;

use super::Layer;
use super::canvas::{Canvas, Pixel, shaded};
use super::relief::{Surface, contour_interval};
use super::scale::Scale;
use crate::MapInfo;

const UNREACHED: Rgb<u8> = Rgb([205, 205, 205]);
const MARK: Rgb<u8> = Rgb([230, 40, 40]);
const START: Rgb<u8> = Rgb([0, 160, 70]);
const GOAL: Rgb<u8> = Rgb([30, 90, 230]);
/// The colours of land, from the lowest ground to the highest.
const LAND: [[f64; 3]; 3] = [[150.0, 190.0, 140.0], [226.0, 214.0, 160.0], [200.0, 160.0, 130.0]];
/// More marks than this are drawn no larger than their cells.
const MOST_LARGE_MARKS: usize = 100;
const LEAST_SIDE: usize = 400;
const LEAST_SIDE_OF_GROUND: usize = 640;
/// How much a contour darkens what is under it, and how much of the light and the shade shows.
const CONTOUR_INK: f64 = 0.4;
const RELIEF: f64 = 0.7;

pub(super) struct Picture<'a> {
    map: &'a Map,
    /// The map has a georeference, or heights.
    is_ground: bool,
}

impl<'a> Picture<'a> {
    pub fn new(map: &'a Map, info: &MapInfo) -> Self {
        Self { map, is_ground: info.georeference().is_some() || map.slope().is_some() }
    }

    fn heights(&self) -> io::Result<Option<Vec<f64>>> {
        self.map.elevation().map_err(|error| io::Error::new(io::ErrorKind::OutOfMemory, error))
    }

    fn surface<'b>(&self, values: &'b [f64]) -> Surface<'b> {
        Surface { values, shape: self.map.shape() }
    }

    /// A canvas with the relief of any heights, and the contours of some surface whose values span so much.
    fn canvas(
        &self,
        heights: Option<&[f64]>,
        contoured: Option<(&[f64], f64)>,
        colour: impl Fn(Pixel) -> Rgb<u8>,
    ) -> io::Result<Canvas<'a>> {
        if !self.is_ground {
            return Canvas::new(self.map, LEAST_SIDE, colour);
        }
        let contoured = contoured.map(|(values, span)| (self.surface(values), contour_interval(span)));
        Canvas::new(self.map, LEAST_SIDE_OF_GROUND, |pixel| {
            let light = |heights| {
                Some(self.surface(heights).at(pixel.point?)?.light(self.map.spacing_at(pixel.point?[0] as usize)))
            };
            let contour =
                |(surface, interval): (Surface, f64)| Some(surface.at(pixel.point?)?.contour(interval, pixel.scale));
            let light = 1.0 + (heights.and_then(light).unwrap_or(1.0) - 1.0) * RELIEF;
            shaded(colour(pixel), light * (1.0 - CONTOUR_INK * contoured.and_then(contour).unwrap_or(0.0)))
        })
    }

    /// More expensive cells are darker.
    fn scale_of_costs(&self) -> Scale {
        let shape = self.map.shape();
        let costs = (0..shape.cells()).filter_map(|index| self.map.cost(shape.cell(index)));
        let scale = Scale::new("cost of a cell", costs, |share| [(250.0 - 140.0 * share) as u8; 3]);
        if self.is_ground { scale.favouring_least() } else { scale }
    }

    /// Distances go from yellow (near) to violet (far) in viridis. Labels get distinct colours.
    pub fn write_field(&self, out: &mut impl Write, layer: Layer, marks: &[Cell], is_corridor: bool) -> io::Result<()> {
        let distances = if let Layer::Distances(distances) = layer { distances } else { &[] };
        let title = if is_corridor { "cost of the best path by way of here" } else { "cost distance" };
        let scale = Scale::new(title, distances.iter().copied(), |share| {
            colorous::VIRIDIS.eval_continuous(1.0 - share).into_array()
        });
        let scale = if is_corridor { scale.favouring_least() } else { scale };
        let costs = self.is_ground.then(|| self.scale_of_costs());
        let contoured = (!distances.is_empty()).then_some((distances, scale.span()));
        let mut canvas =
            self.canvas(self.heights()?.as_deref(), contoured, |pixel| match (layer, layer.get(pixel.index)) {
                (_, f64::INFINITY) => costs.as_ref().map_or(UNREACHED, |costs| shaded(costs.colour(pixel.cost), 0.9)),
                (Layer::Labels(_), label) => Rgb(colorous::TABLEAU10[label.abs() as usize % 10].into_array()),
                (_, distance) => scale.colour(distance),
            })?;
        let radius = if marks.len() <= MOST_LARGE_MARKS { canvas.size_of_mark() } else { canvas.scale as f64 * 0.71 };
        marks.iter().for_each(|&cell| canvas.mark(cell, radius, MARK));
        canvas.write(out, Some(&scale).filter(|_| self.is_ground))
    }

    /// Draws paths over the heights, or else the costs.
    pub fn write_paths(&self, out: &mut impl Write, paths: &[&Path], zones: &[Cell]) -> io::Result<()> {
        let heights = self.heights()?;
        let costs = self.scale_of_costs();
        let land = heights.as_ref().map(|heights| Scale::new("height, m", heights.iter().copied(), land_colour));
        let heights = heights.as_deref();
        let mut canvas = self.canvas(heights, heights.zip(land.as_ref().map(Scale::span)), |pixel| {
            let grey = costs.colour(pixel.cost);
            let Some((heights, land)) = heights.zip(land.as_ref()) else { return grey };
            let between_cells = pixel.point.and_then(|point| self.surface(heights).at(point));
            shaded(
                land.colour(between_cells.map_or(heights[pixel.index], |sample| sample.value)),
                f64::from(grey[0]) / 255.0,
            )
        })?;
        zones.iter().for_each(|&cell| canvas.mark(cell, canvas.scale as f64 * 0.71, START));
        for stroke in Vec::from_iter(paths.iter().flat_map(|path| canvas.sketch.strokes(path))) {
            canvas.line(&stroke, canvas.pen(), MARK);
        }
        for path in paths {
            canvas.mark(path.start(), canvas.size_of_mark(), if paths.len() == 1 { START } else { GOAL });
            canvas.mark(path.goal(), canvas.size_of_mark(), GOAL);
        }
        canvas.write(out, Some(land.as_ref().unwrap_or(&costs)).filter(|_| self.is_ground))
    }
}

fn land_colour(share: f64) -> [u8; 3] {
    let (low, high, share) =
        if share < 0.5 { (LAND[0], LAND[1], 2.0 * share) } else { (LAND[1], LAND[2], 2.0 * share - 1.0) };
    [0, 1, 2].map(|channel| (low[channel] + (high[channel] - low[channel]) * share) as u8)
}
