//! Where a map lies in the world.

use fewest::{Cell, ErrorKind, Shape};

use super::system::System;
use crate::error::{Error, Result, fail};

/// The link between a map's cells and its world coordinates.
///
/// ```
/// let text = b"ncols 2\nnrows 1\nxllcorner 100\nyllcorner 200\ncellsize 10\n1 1\n";
/// let (_, info) = fewest_io::Raster::parse("a.asc", text, &Default::default())?.split()?;
/// let world = info.georeference().unwrap();
/// assert_eq!(world.point((0, 1).into()), [115.0, 205.0]);
/// assert_eq!(world.cell([112.0, 201.0])?, (0, 1).into());
/// assert_eq!(world.transform(), [100.0, 10.0, 0.0, 210.0, 0.0, -10.0]);
/// assert_eq!((world.spacing(), world.epsg(), world.in_degrees()), ([10.0; 2], None, false));
/// # Ok::<(), fewest_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    pub(crate) shape: Shape,
    transform: [f64; 6],
    pub(crate) spacing: [f64; 2],
    pub(crate) system: System,
}

impl Georeference {
    pub(crate) fn new(shape: Shape, transform: [f64; 6], system: System) -> Result<Self> {
        let this = Self::of_any_cells(shape, transform, system)?;
        let [_, x_col, x_row, _, y_col, y_row] = transform;
        // Files and coordinates round the terms of a turn.
        if (x_col * x_row + y_col * y_row).abs() > 1e-6 * this.spacing[0] * this.spacing[1] {
            fail!("sheared cells are not supported; resample the raster, as with gdalwarp");
        }
        Ok(this)
    }

    /// The georeference for a game's level: points are pixels, but a step has length 1, whatever the shape of a cell.
    pub(crate) fn of_pixels(shape: Shape, transform: [f64; 6]) -> Result<Self> {
        Ok(Self { spacing: [1.0; 2], ..Self::of_any_cells(shape, transform, System::default())? })
    }

    pub(crate) fn of_any_cells(shape: Shape, transform: [f64; 6], system: System) -> Result<Self> {
        let [_, x_col, x_row, _, y_col, y_row] = transform;
        let spacing = [x_row.hypot(y_row), x_col.hypot(y_col)];
        if transform.iter().any(|term| !term.is_finite()) || spacing.iter().any(|size| !(1e-30..=1e30).contains(size)) {
            fail!("the origin must be finite and the cell size from 1e-30 to 1e30, but the transform is {transform:?}");
        }
        Ok(Self { shape, transform, spacing, system })
    }

    /// The transform, in GDAL's order: x of the top left corner, what a column and a row add to it, and the same for y.
    pub fn transform(&self) -> [f64; 6] {
        self.transform
    }

    /// The length of a step between rows, and between columns.
    pub fn spacing(&self) -> [f64; 2] {
        self.spacing
    }

    /// The reference system, with its units.
    #[doc(hidden)]
    pub fn system(&self) -> &System {
        &self.system
    }

    /// The code of the reference system, if the file gives one.
    pub fn epsg(&self) -> Option<u16> {
        self.system.epsg
    }

    /// The reference system as well-known text, which is what a `.prj` file holds.
    pub fn wkt(&self) -> Option<&str> {
        self.system.plain_wkt().or(self.system.other_text.as_deref())
    }

    /// The reference system as the option `crs` takes it: its EPSG code, or else its WKT.
    pub fn crs(&self) -> Option<String> {
        self.epsg().map(|code| format!("EPSG:{code}")).or(self.wkt().map(String::from))
    }

    /// The reference system's code, as in `EPSG:32633`, or else its title.
    pub fn system_name(&self) -> Option<String> {
        self.system.name()
    }

    /// The name of the coordinates' unit, if the reference system gives it.
    pub fn unit(&self) -> Option<&str> {
        self.system.unit.as_ref().map(|unit| unit.name.as_str()).or(self.in_degrees().then_some("degree"))
    }

    /// Whether the coordinates are longitude and latitude, in which steps have no true length.
    pub fn in_degrees(&self) -> bool {
        self.system.in_degrees
    }

    /// The `x,y` of any `[row, col]`, where whole numbers are the centres of cells.
    pub fn point_at(&self, [row, col]: [f64; 2]) -> [f64; 2] {
        self.corner(row + 0.5, col + 0.5)
    }

    /// The `x,y` of a cell's centre.
    pub fn point(&self, cell: Cell) -> [f64; 2] {
        self.point_at([cell.row() as f64, cell.col() as f64])
    }

    pub(crate) fn corner(&self, row: f64, col: f64) -> [f64; 2] {
        let [x, x_col, x_row, y, y_col, y_row] = self.transform;
        [x + col * x_col + row * x_row, y + col * y_col + row * y_row]
    }

    /// The cell that holds the point `x,y`. The map's outer edges belong to it.
    pub fn cell(&self, point: [f64; 2]) -> Result<Cell> {
        self.cell_within(point, 1e-9)
    }

    /// The cell that holds the point `x,y`; `None` off the map.
    #[doc(hidden)]
    pub fn cell_if_any(&self, point: [f64; 2]) -> Option<Cell> {
        let [down, across] = self.cells_to(point);
        let cell = Cell::new(down as usize, across as usize);
        (down >= 0.0 && across >= 0.0 && self.shape.index(cell).is_some()).then_some(cell)
    }

    /// A point up to `margin` cells off the map gives the nearest cell on its edge.
    pub(crate) fn cell_within(&self, [x, y]: [f64; 2], margin: f64) -> Result<Cell> {
        let [left, _, _, top, ..] = self.transform;
        let [down, across] = self.cells_to([x, y]);
        let (rows, cols) = (self.shape.rows() as f64, self.shape.cols() as f64);
        let index = |along: f64, len: f64| {
            (-margin..=len + margin).contains(&along).then(|| (along + 1e-9).min(len - 1.0) as usize)
        };
        match (index(down, rows), index(across, cols)) {
            (Some(row), Some(col)) => Ok(Cell::new(row, col)),
            _ => {
                let [far_x, far_y] = self.corner(rows, cols);
                let corners = format!("{left},{top} and {far_x},{far_y}");
                let cause = format!("the point {x},{y} is off the map, whose corners are {corners} in its own units");
                Err(Error::new(cause).of_kind(ErrorKind::OffMap))
            }
        }
    }

    /// The rows and the columns from the map's first corner to a point.
    pub(crate) fn cells_to(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [left, x_col, x_row, top, y_col, y_row] = self.transform;
        let dx = x - left;
        let dy = y - top;
        let area = x_col * y_row - x_row * y_col;
        [(dy * x_col - dx * y_col) / area, (dx * y_row - dy * x_row) / area]
    }

    /// The reverse of [`point_at`](Self::point_at).
    #[doc(hidden)]
    pub fn position_of(&self, point: [f64; 2]) -> [f64; 2] {
        self.cells_to(point).map(|cells| cells - 0.5)
    }

    pub(crate) fn middle(&self) -> [f64; 2] {
        [self.shape.rows(), self.shape.cols()].map(|side| (side as f64 - 1.0) / 2.0)
    }
}

/// The transform that control points, each a column, a row, an x and a y, all fit to a hundredth of a cell.
pub(crate) fn fitted_transform(points: &[[f64; 4]]) -> Option<[f64; 6]> {
    let first = points.first()?;
    let from_first = |point: &[f64; 4]| [0, 1, 2, 3].map(|index| point[index] - first[index]);
    let area = |a: &[f64; 4], b: &[f64; 4]| a[0] * b[1] - a[1] * b[0];
    // The widest triangle from the first point is the least sensitive to rounding.
    let a = points.iter().map(from_first).max_by_key(|a| a[0].hypot(a[1]).to_bits())?;
    let b = points.iter().map(from_first).max_by_key(|b| area(&a, b).abs().to_bits())?;
    let [[x, x_col, x_row], [y, y_col, y_row]] = [2, 3].map(|axis| {
        let per_col = (a[axis] * b[1] - a[1] * b[axis]) / area(&a, &b);
        let per_row = (a[0] * b[axis] - a[axis] * b[0]) / area(&a, &b);
        [first[axis] - per_col * first[0] - per_row * first[1], per_col, per_row]
    });
    let slack = 0.01 * x_col.hypot(y_col).min(x_row.hypot(y_row));
    let fits = |&[col, row, east, north]: &[f64; 4]| {
        (x + col * x_col + row * x_row - east).hypot(y + col * y_col + row * y_row - north) < slack
    };
    points.iter().all(fits).then_some([x, x_col, x_row, y, y_col, y_row])
}
