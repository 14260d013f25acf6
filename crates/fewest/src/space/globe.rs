//! Maps in longitude and latitude, where a step is as long as the geodesic between the centres of its cells.

use geographiclib_rs::{Geodesic, InverseGeodesic};

use super::distortion::{Distortion, Mesh};
use super::grid::Grid;
use super::layout::{At, Layout};
use super::moves::Moves;
use super::steps::{Step, has_length_of_one};
use super::wrap::Wrap;
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};

/// The least length of a step, in metres. The cells of a row that lies on a pole are one point, but a slope needs a
/// length above 0.
const LEAST_LENGTH: f64 = 1e-9;
/// Files round their origins.
const LATITUDE_SLACK: f64 = 1e-4;
/// Rows of the tables before and after the map's own, so that a tile's window needs no test.
const MARGIN: usize = 64;

/// Where a map in longitude and latitude lies.
///
/// ```
/// use fewest::{Globe, Grid, Map};
/// // One row round the equator, in cells of 1°.
/// let ring = Map::builder(Grid::new((1, 360), &[1; 360])?).globe(Globe::new(0.0, -1.0, 1.0)).build()?;
/// assert_eq!(ring.distance((0, 0), (0, 359))?.map(f64::round), Some(111_319.0));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Globe {
    first_latitude: f64,
    row_degrees: f64,
    col_degrees: f64,
    radius: f64,
    flattening: f64,
}

impl Globe {
    /// The latitude of the centres of the first row, what each row adds to that (less than 0 if north is up), and a
    /// column's width; all in degrees, on the ellipsoid of WGS 84.
    pub fn new(first_latitude: f64, row_degrees: f64, col_degrees: f64) -> Self {
        Self { first_latitude, row_degrees, col_degrees, radius: 6_378_137.0, flattening: 1.0 / 298.257_223_563 }
    }

    /// This globe on another ellipsoid, given by its radius at the equator, in metres, and its flattening.
    #[must_use]
    pub fn ellipsoid(self, radius: f64, flattening: f64) -> Self {
        Self { radius, flattening, ..self }
    }

    /// The globe's numbers, in the order that they are given in.
    #[doc(hidden)]
    pub fn numbers(self) -> [f64; 5] {
        [self.first_latitude, self.row_degrees, self.col_degrees, self.radius, self.flattening]
    }

    /// A globe from what [`numbers`](Self::numbers) gives.
    #[doc(hidden)]
    pub fn of_numbers([first_latitude, row_degrees, col_degrees, radius, flattening]: [f64; 5]) -> Self {
        Self { first_latitude, row_degrees, col_degrees, radius, flattening }
    }

    /// The wrap of a map which has all longitudes. Files round the width of their cells.
    #[doc(hidden)]
    pub fn wrap(self, cols: usize) -> Option<Wrap> {
        ((cols as f64 - 360.0 / self.col_degrees.abs()).abs() < 0.25).then_some(Wrap::Cols)
    }

    /// A row of nothing but walls may lie beyond a pole.
    pub(crate) fn check(self, grid: &Grid, moves: &Moves) -> Result<()> {
        let shape = grid.shape();
        require!(shape.layers().is_none(), "a globe is for flat maps");
        require!(*moves != Moves::Any, "moves any is for a plane; on the globe, moves smooth goes at any angle");
        let sizes = [self.row_degrees, self.col_degrees].map(f64::abs);
        require!(
            sizes.iter().all(|size| (1e-12..=360.0).contains(size)) && self.first_latitude.is_finite(),
            "the cells of a globe must be from 1e-12 to 360 degrees, at a finite latitude"
        );
        require!(
            (1e-3..=1e15).contains(&self.radius) && (0.0..=0.5).contains(&self.flattening),
            "an ellipsoid's radius must be from 1e-3 to 1e15 metres, and its flattening from 0 to 0.5"
        );
        for row in 0..shape.rows() {
            let latitude = self.first_latitude + row as f64 * self.row_degrees;
            require!(
                latitude.abs() <= 90.0 + LATITUDE_SLACK || (0..shape.cols()).all(|col| grid.cost((row, col)).is_none()),
                "row {row} lies at the latitude {latitude}, which is beyond a pole"
            );
        }
        Ok(())
    }

    fn latitude(self, row: f64) -> f64 {
        (self.first_latitude + row * self.row_degrees).clamp(-90.0, 90.0)
    }

    /// The length of a step between a row and one that is so many rows on, and so many columns aside.
    fn length(self, geodesic: &Geodesic, moves: &Moves, row: usize, [rows, cols]: [usize; 2]) -> f64 {
        let [from, to] = [row, row + rows].map(|row| self.latitude(row as f64));
        let between =
            |from, to, cols: usize| -> f64 { geodesic.inverse(from, 0.0, to, cols as f64 * self.col_degrees.abs()) };
        if !has_length_of_one(moves) {
            return between(from, to, cols).max(LEAST_LENGTH);
        }
        // Such a move is as long as one cell, along the longer of the axes that it takes.
        let tall = between(from, to, 0) / rows.max(1) as f64;
        let middle = from.midpoint(to);
        let wide = between(middle, middle, cols.min(1));
        tall.max(wide).max(LEAST_LENGTH)
    }

    /// The metres of a row's height and of a column's width, as they are at one row.
    pub fn spacing_at(self, row: f64) -> [f64; 2] {
        let (sine, cosine) = self.latitude(row).to_radians().sin_cos();
        let squared_eccentricity = self.flattening * (2.0 - self.flattening);
        let squeeze = 1.0 - squared_eccentricity * sine * sine;
        let across = self.radius / squeeze.sqrt();
        let along_meridian = across * (1.0 - squared_eccentricity) / squeeze;
        [along_meridian * self.row_degrees, across * cosine * self.col_degrees]
            .map(|size| size.to_radians().abs().max(LEAST_LENGTH))
    }
}

/// The length of each step from each row. A step and its reverse have the very same.
#[derive(Clone)]
pub(crate) struct Geodesics {
    /// For each step, by the row that it leaves, after the margin.
    lengths: Vec<Vec<f64>>,
    /// For each step, in place of those tables, if lengths vary along a row too.
    meshes: Vec<Mesh>,
    /// The layout's border before the first column.
    cols_before: usize,
    /// What [`Globe::spacing_at`] gives at each row and half way between, from the map's first side on.
    spacings: Vec<[f64; 2]>,
    /// No row has less.
    pub least_spacing: [f64; 2],
    pub longest: f64,
    /// The rows of the layout's border before the first.
    rows_before: usize,
    stride: At,
}

impl Geodesics {
    pub fn on_globe(globe: Globe, layout: &Layout, moves: &Moves, steps: &mut [Step]) -> Allocated<Self> {
        let geodesic = Geodesic::new(globe.radius, globe.flattening);
        let length = |_: &Step, upper, apart| globe.length(&geodesic, moves, upper, apart);
        Self::by_rows(layout, steps, length, |row| globe.spacing_at(row))
    }

    pub fn in_projection(
        distortion: &Distortion,
        layout: &Layout,
        moves: &Moves,
        steps: &mut [Step],
    ) -> Allocated<Self> {
        let mesh = |moves: &Moves, delta| distortion.lengths(layout.shape, moves, delta);
        let meshes =
            steps.iter().map(|step| mesh(moves, [step.delta[1], step.delta[2]])).collect::<Allocated<Vec<_>>>()?;
        let sides = [mesh(&Moves::Four, [1, 0])?, mesh(&Moves::Four, [0, 1])?];
        let middle = (layout.shape.cols() - 1) as f64 / 2.0;
        let length = |step: &Step, upper: usize, [rows, _]: [usize; 2]| {
            meshes[step.number].at([upper as f64 + rows as f64 / 2.0, middle])
        };
        let mut this = Self::by_rows(layout, steps, length, |row| sides.each_ref().map(|side| side.at([row, middle])))?;
        if !distortion.varies_by_row_alone() {
            for (step, mesh) in steps.iter_mut().zip(&meshes) {
                step.length = mesh.range()[0];
                this.longest = this.longest.max(mesh.range()[1]);
            }
            this.least_spacing = sides.map(|side| side.range()[0]);
            this.meshes = meshes;
        }
        Ok(this)
    }

    /// Gives each step the least of its lengths, which is what bounds need. `length_of` takes a step, the upper of its
    /// two rows, and how many rows and columns it spans.
    fn by_rows(
        layout: &Layout,
        steps: &mut [Step],
        length_of: impl Fn(&Step, usize, [usize; 2]) -> f64,
        spacing_at: impl Fn(f64) -> [f64; 2],
    ) -> Allocated<Self> {
        let rows = layout.shape.rows();
        let mut lengths: Vec<Vec<f64>> = Vec::new();
        let mut longest = 0.0_f64;
        for number in 0..steps.len() {
            let [_, down, right] = steps[number].delta;
            let [rows_apart, cols_apart] = [down, right].map(|axis| axis.unsigned_abs() as usize);
            // The rows that the step leaves, by the upper of its two.
            let first = |down: i32| MARGIN + if down < 0 { rows_apart } else { 0 };
            let count = rows.saturating_sub(rows_apart).max(1);
            let alike = steps[..number].iter().find(|step| step.delta.map(i32::abs) == [0, down.abs(), right.abs()]);
            let mut table = memory::filled(rows + 2 * MARGIN + 1, 1.0)?;
            let own = &mut table[first(down)..][..count];
            for (upper, length) in own.iter_mut().enumerate() {
                *length = match alike {
                    Some(alike) => lengths[alike.number][first(alike.delta[1]) + upper],
                    None => length_of(&steps[number], upper, [rows_apart, cols_apart]),
                };
            }
            steps[number].length = own.iter().copied().fold(f64::INFINITY, f64::min);
            longest = own.iter().copied().fold(longest, f64::max);
            lengths.push(table);
        }
        let spacings = memory::collect((0..=2 * rows).map(|half| spacing_at(half as f64 / 2.0 - 0.5)))?;
        let of_rows = || spacings.iter().skip(1).step_by(2);
        let least_spacing = [0, 1].map(|axis| of_rows().map(|sizes| sizes[axis]).fold(f64::INFINITY, f64::min));
        let rows_before = layout.first / layout.stride;
        Ok(Self {
            lengths,
            meshes: Vec::new(),
            cols_before: layout.first % layout.stride,
            spacings,
            least_spacing,
            longest,
            rows_before,
            stride: layout.stride as At,
        })
    }

    /// The cell may lie in the border.
    #[inline]
    pub fn length(&self, from: At, step: &Step) -> f64 {
        let row = (from / self.stride) as usize;
        match self.meshes.get(step.number) {
            None => self.lengths[step.number][MARGIN + row - self.rows_before],
            Some(mesh) => {
                let col = f64::from(from % self.stride) - self.cols_before as f64;
                mesh.of_step([row as f64 - self.rows_before as f64, col], step)
            }
        }
    }

    /// For each step, if lengths vary along a row.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The lengths of a step from some rows in turn, which may lie a little off the map.
    #[inline(always)]
    pub fn lengths_from<const ROWS: usize>(&self, first_row: isize, number: usize) -> &[f64; ROWS] {
        self.lengths[number][MARGIN.wrapping_add_signed(first_row)..].first_chunk().expect("within the margin")
    }

    /// The size of a cell, at any place between the map's first side and its last.
    #[inline]
    pub fn spacing_at(&self, row: f64) -> [f64; 2] {
        let halves = 2.0 * row + 1.0;
        let before = (halves as usize).min(self.spacings.len() - 2);
        let [low, high] = [self.spacings[before], self.spacings[before + 1]];
        [0, 1].map(|axis| low[axis] + (high[axis] - low[axis]) * (halves - before as f64))
    }
}
