//! What `_plot` needs to draw a map's shapes, as `[down, right]`.

use fewest::internal::memory;
use fewest_io::Error;
use fewest_scene::{Route, Scene};
use pyo3::prelude::*;

type Point = [f64; 2];

#[derive(IntoPyObject)]
pub struct Sketch {
    /// The centre of every cell in row-major order; none if the cells are squares.
    centres: Vec<Point>,
    outline: Vec<Point>,
    fences: Vec<[Point; 2]>,
    portals: Vec<[Point; 2]>,
    /// The strokes of each path.
    strokes: Vec<Vec<Vec<Point>>>,
    /// The size of a cell on the ground, in the middle row.
    spacing: [f64; 2],
    /// A byte for each cell: 1 if it is floor with no room for the agent.
    too_tight: Vec<u8>,
}

impl Sketch {
    pub fn of(scene: &Scene, routes: &[&Route]) -> Result<Self, Error> {
        let map = scene.map();
        let sketch = fewest_io::internal::Sketch::of(map);
        let cells = (0..map.shape().cells()).map(|index| map.shape().cell(index));
        Ok(Self {
            centres: if sketch.is_square() {
                Vec::new()
            } else {
                memory::collect(cells.clone().map(|cell| sketch.centre(cell)))?
            },
            fences: sketch.fences(),
            portals: sketch.portals(),
            strokes: routes.iter().map(|route| sketch.strokes(&route.path)).collect(),
            too_tight: memory::collect(cells.map(|cell| map.is_too_tight(cell).into()))?,
            spacing: map.spacing_at(map.shape().rows() / 2),
            outline: sketch.outline,
        })
    }
}
