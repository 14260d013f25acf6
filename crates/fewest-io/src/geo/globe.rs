//! Which maps are measured on the globe, and on which ellipsoid.

use fewest::Globe;

use super::projection::Projection;
use crate::Georeference;

impl Georeference {
    /// The globe that the map lies on, if it is in longitude and latitude, with rows that run along the parallels.
    pub fn globe(&self) -> Option<Globe> {
        let [_, wide, x_row, _, y_col, tall] = self.transform();
        if !self.in_degrees() || x_row != 0.0 || y_col != 0.0 {
            return None;
        }
        let [_, latitude] = self.point_at([0.0; 2]);
        let [latitude, tall, wide] = [latitude, tall, wide.abs()].map(|angle| angle * self.degrees_a_unit());
        let globe = Globe::new(latitude, tall, wide);
        let radii = Projection::of(&self.system).map(|projection| projection.radii);
        Some(radii.map_or(globe, |[major, minor]| globe.ellipsoid(major, (major - minor) / major)))
    }

    /// Whether it names no system, and is a grid that lies within longitudes and latitudes: one of small cells away from
    /// the origin, or one round the world.
    pub(crate) fn could_be_in_degrees(&self) -> bool {
        let [left, wide, x_row, top, y_col, tall] = self.transform();
        let [right, bottom] = self.corner(self.shape.rows() as f64, self.shape.cols() as f64);
        let fits = left >= -180.0 - wide && right <= 360.0 + wide && top.abs().max(bottom.abs()) <= 90.0 + tall.abs();
        let is_at_origin = left.abs() <= wide && top.abs().min(bottom.abs()) <= tall.abs();
        let is_likely =
            (wide < 0.5 && !is_at_origin) || ((right - left - 360.0).abs() <= wide && bottom.min(top) < 0.0);
        !self.system.is_stated() && self.system.unit.is_none() && (x_row, y_col) == (0.0, 0.0) && fits && is_likely
    }

    /// The shorter side of a cell in metres, roughly.
    pub(crate) fn least_cell_in_metres(&self) -> f64 {
        let metres = if self.in_degrees() { 1e5 } else { self.system.unit.as_ref().map_or(1.0, |unit| unit.size) };
        self.spacing[0].min(self.spacing[1]) * metres
    }

    /// How many columns it has past a whole turn of longitudes.
    #[doc(hidden)]
    pub fn repeated_columns(&self) -> usize {
        let in_a_turn = 360.0 / (self.spacing[1] * self.degrees_a_unit());
        // Files round the width of their cells.
        (self.shape.cols() as f64 - in_a_turn - 0.25).ceil() as usize
    }

    /// What may be added to an x and leave it the same place: longitudes may run from -180 or from 0.
    pub(crate) fn turns(&self) -> &'static [f64] {
        if self.in_degrees() { &[0.0, 360.0, -360.0] } else { &[0.0] }
    }

    /// A point with its longitude shifted by 360°, if that puts it on the map.
    pub(crate) fn in_own_longitudes(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let mut alike = self.turns().iter().map(|turn| [x + turn, y]);
        alike.find(|&point| !self.in_degrees() || self.cell(point).is_ok()).unwrap_or([x, y])
    }

    /// A few systems count in grads. Files round the size of a degree.
    pub(crate) fn degrees_a_unit(&self) -> f64 {
        let degrees = self.system.unit.as_ref().map_or(1.0, |unit| unit.size.to_degrees());
        if (degrees - 1.0).abs() < 1e-6 { 1.0 } else { degrees }
    }
}
