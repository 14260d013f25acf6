//! The warnings for maps whose lengths are not those on the ground.

use super::projection::{Projection, ground_distance};
use crate::Georeference;
use crate::error::message::{Message, Setting};

const METRES_A_DEGREE: f64 = 111_195.0;
/// National grids, and UTM a zone beyond its own, stay within this share.
const MOST_DISTORTION: f64 = 0.03;

impl Georeference {
    /// For a map that is measured as its file says.
    #[doc(hidden)]
    pub fn length_warning(&self) -> Option<Message> {
        if self.globe().is_none() {
            return self.distortion_warning();
        }
        let degrees = self.spacing[1] * self.degrees_a_unit();
        if self.shape.cols() as f64 > 360.0 / degrees + 0.25 {
            let words =
                "it spans more than 360°, so it does not wrap at the date line; drop the columns that come twice";
            return Some(Message::new(words));
        }
        let guess = Message::new(
            "it names no reference system, and was taken to be in degrees, with steps in metres; for its own units, give ",
        );
        (!self.system.is_stated()).then(|| guess.hint("planar", Setting::On))
    }

    /// For a map that is measured as a plane.
    #[doc(hidden)]
    pub fn distortion_warning(&self) -> Option<Message> {
        let (fault, sizes, unit) = if self.in_degrees() {
            let [_, latitude] = self.point_at(self.middle());
            let [tall, wide] = self.spacing;
            let metres = [tall, wide * latitude.to_radians().cos().abs()].map(|degrees| degrees * METRES_A_DEGREE);
            ("its cells are in degrees".to_owned(), metres, "metres")
        } else {
            let ruler = Ruler::new(self)?;
            let worst = ruler.worst_scale()?;
            let scales = ruler.scales_at(self.middle()).filter(|_| (worst - 1.0).abs() > MOST_DISTORTION)?;
            let fault = format!("its projection shows lengths at up to {worst:.2} times their size");
            (fault, [0, 1].map(|axis| self.spacing[axis] / scales[axis]), "true size")
        };
        let warning = Message::new(format_args!("{fault}, so distances are not ground distances; "))
            .then("reproject it (gdalwarp -t_srs), or give ")
            .hint("spacing", Setting::Numbers(sizes.map(|size| format!("{size:.2}")).into()));
        Some(warning.then(format_args!(", the {unit} at its middle")))
    }
}

/// Measures a projected map against the ground.
struct Ruler<'a> {
    world: &'a Georeference,
    projection: Projection,
    globe: Projection,
    metres_a_unit: f64,
}

impl<'a> Ruler<'a> {
    fn new(world: &'a Georeference) -> Option<Self> {
        Some(Self {
            projection: Projection::of(&world.system)?,
            globe: Projection::of_longitude_and_latitude()?,
            metres_a_unit: world.system.unit.as_ref()?.size,
            world,
        })
    }

    /// A length on the map over that on the ground, down the rows and along them.
    fn scales_at(&self, [row, col]: [f64; 2]) -> Option<[f64; 2]> {
        const METRES: f64 = 100.0;
        let on_globe = |position| self.projection.project(self.world.point_at(position), &self.globe);
        let [rows, cols] = self.world.spacing.map(|size| METRES / (size * self.metres_a_unit));
        let here = on_globe([row, col])?;
        let scales = [on_globe([row + rows, col])?, on_globe([row, col + cols])?];
        Some(scales.map(|there| METRES / ground_distance(here, there)))
    }

    /// At the middle, the corners and between them.
    fn worst_scale(&self) -> Option<f64> {
        let [rows, cols] = self.world.middle().map(|middle| [0.0, middle, 2.0 * middle]);
        let positions = rows.into_iter().flat_map(|row| cols.map(|col| [row, col]));
        let scales = positions.filter_map(|position| self.scales_at(position)).flatten();
        scales.filter(|scale| scale.is_finite()).max_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs()))
    }
}
