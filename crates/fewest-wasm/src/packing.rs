//! Results as one run of numbers, since each array that crosses costs as much as a short search.
//! `js/src/unpacking.ts` reads them back.

use fewest::internal::memory;
use fewest::{Cell, Shape};
use fewest_scene::Route;

use crate::notices::Outcome;

const NONE: f64 = -1.0;
/// The numbers beside those of its cells and their costs.
const USUAL_REST_OF_A_ROUTE: usize = 128;

/// A cell is its index in row-major order, and a list has its length before it.
pub struct Packer {
    shape: Shape,
    pub numbers: Vec<f64>,
}

impl Packer {
    pub fn new(shape: Shape) -> Self {
        Self { shape, numbers: Vec::new() }
    }

    pub fn list(&mut self, items: &[f64]) -> Outcome<()> {
        memory::reserve(&mut self.numbers, 1 + items.len())?;
        self.numbers.push(items.len() as f64);
        self.numbers.extend_from_slice(items);
        Ok(())
    }

    #[inline(always)]
    fn mapped<T: Copy>(&mut self, items: &[T], number: impl Fn(T) -> f64) -> Outcome<()> {
        memory::reserve(&mut self.numbers, 1 + items.len())?;
        self.numbers.push(items.len() as f64);
        self.numbers.extend(items.iter().map(|&item| number(item)));
        Ok(())
    }

    pub fn cells(&mut self, cells: &[Cell]) -> Outcome<()> {
        let shape = self.shape;
        self.mapped(cells, |cell| shape.index(cell).map_or(NONE, |index| index as f64))
    }

    pub fn route(&mut self, route: Option<&Route>) -> Outcome<()> {
        let Some(Route { path, is_snapped, start_index, goal_index, order, ids: _ }) = route else {
            return self.list(&[]);
        };
        memory::reserve(&mut self.numbers, 2 * path.cells().len() + USUAL_REST_OF_A_ROUTE)?;
        let goal_index = goal_index.map_or(NONE, |index| index as f64);
        self.list(&[path.cost(), *start_index as f64, goal_index, f64::from(*is_snapped), f64::from(path.reached())])?;
        self.cells(path.cells())?;
        self.list(path.costs())?;
        self.cells(&path.waypoints())?;
        self.list(&path.headings())?;
        self.list(path.points().unwrap_or_default().as_flattened())?;
        for steps in [path.portals(), path.breaks(), path.wraps(), order] {
            self.mapped(steps, |step| step as f64)?;
        }
        let rounded = path.whole_cost().filter(|&cost| cost >= 1 << f64::MANTISSA_DIGITS);
        self.mapped(rounded.map(u128::to_be_bytes).as_slice().as_flattened(), f64::from)
    }
}
