//! Values between the centres of cells, for shaded relief and contours.

use fewest::Shape;

/// About so many contours show a surface without crowding it.
const CONTOURS: f64 = 9.0;

/// One number a cell, of which those that are not finite are gaps.
#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    pub values: &'a [f64],
    pub shape: Shape,
}

/// A surface at one point.
pub(super) struct Sample {
    pub value: f64,
    /// What it gains in a cell downward, and to the right.
    pub gradient: [f64; 2],
}

impl Surface<'_> {
    /// The surface at a point, from the four cells around a point, unless one of them is a gap.
    pub fn at(self, [row, col]: [f64; 2]) -> Option<Sample> {
        let around = |place: f64, side: usize| {
            let before = (place as usize).min(side.saturating_sub(2));
            ([before, (before + 1).min(side - 1)], (place - before as f64).clamp(0.0, 1.0))
        };
        let (rows, down) = around(row, self.shape.rows());
        let (cols, right) = around(col, self.shape.cols());
        let [[a, b], [c, d]] = rows.map(|row| cols.map(|col| self.values[row * self.shape.cols() + col]));
        let [upper, lower] = [a + (b - a) * right, c + (d - c) * right];
        let value = upper + (lower - upper) * down;
        value
            .is_finite()
            .then_some(Sample { value, gradient: [lower - upper, (b - a) * (1.0 - down) + (d - c) * down] })
    }
}

impl Sample {
    /// How much of a pixel a contour covers, if they are so far apart and a cell has so many pixels.
    pub fn contour(&self, interval: f64, pixels: usize) -> f64 {
        let a_pixel = self.gradient[0].hypot(self.gradient[1]) / pixels as f64;
        let gap = (self.value - (self.value / interval).round() * interval).abs();
        // Lines that would lie closer than three pixels are left out.
        if a_pixel > 0.0 && 3.0 * a_pixel < interval { (1.0 - gap / a_pixel).max(0.0) } else { 0.0 }
    }

    /// 1 on level ground, and more where heights face the light, which is at the top left. `spacing` is in their unit.
    pub fn light(&self, spacing: [f64; 2]) -> f64 {
        let [down, right] = [0, 1].map(|axis| self.gradient[axis] / spacing[axis]);
        ((1.0 + (down + right) * std::f64::consts::FRAC_1_SQRT_2) / down.hypot(right).hypot(1.0)).max(0.0)
    }
}

/// 1, 2 or 5 times a power of ten, near to what parts a span into some pieces.
pub(super) fn round_step(span: f64, pieces: f64) -> f64 {
    let power = 10f64.powf((span / pieces).log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| span / step < pieces * 1.4)
        .unwrap_or(1.0)
}

pub(super) fn contour_interval(span: f64) -> f64 {
    round_step(span, CONTOURS)
}
