//! Taking points from one reference system to another: to degrees, by way of WGS 84 to the other datum, and back.

use super::proj::{Conversion, datum_code};
use super::system::System;
use super::wkt::Node;

type Point = [f64; 2];

/// The radii of WGS 84, in metres. Those of GRS 80 differ by a tenth of a millimetre.
pub(super) const WGS84: Point = [6_378_137.0, 6_356_752.314_245];

/// The greatest shift between datums, in metres. No datum in use lies farther from WGS 84.
pub(crate) const GREATEST_SHIFT: f64 = 2500.0;

/// How a system's coordinates lie on its own datum.
pub(crate) struct Projection {
    conversion: Conversion,
    /// The radii of its ellipsoid, at the equator and at the poles.
    pub radii: Point,
    /// The system's datum as geographic systems in WKT, in the order to try them for a shift.
    datums: Vec<String>,
}

impl Projection {
    /// `None` if too little is known of the system, or the libraries lack its method.
    pub fn of(system: &System) -> Option<Self> {
        let tree = Node::parse(system.plain_wkt()?)?;
        let horizontal = tree.horizontal()?;
        let (conversion, radii) = Conversion::to_degrees(system, horizontal)?;
        let stated = horizontal.datum_from_greenwich()?;
        let mut datums = vec![stated.without(&["TOWGS84"]).to_string(), stated.to_string()];
        // A shift that a text states outranks the registry's, unless the text only spells out a code.
        if system.epsg.is_none() {
            datums.reverse();
        }
        Some(Self { conversion, radii, datums })
    }

    /// A point's longitude and latitude on the system's own datum.
    pub fn degrees_of(&self, point: Point) -> Option<Point> {
        self.conversion.forward(point)
    }

    pub fn point_at(&self, degrees: Point) -> Option<Point> {
        self.conversion.back(degrees)
    }

    fn has_radii(&self, radii: Point) -> bool {
        (0..2).all(|axis| (self.radii[axis] - radii[axis]).abs() < 0.01)
    }

    fn datum_code(&self) -> Option<u32> {
        self.datums.iter().find_map(|datum| datum_code(datum))
    }

    /// `Err` if no shift is known for that place. A datum that has none anywhere needs none, if it is on a sphere or on
    /// the ellipsoid of WGS 84.
    fn shift_to_wgs84(&self, near: Option<Point>) -> Result<Option<Conversion>, ()> {
        let shifts = |near| self.datums.iter().flat_map(move |datum| Conversion::to_wgs84(datum, near));
        // The registry has a few shifts in wrong units, such as the first of CH1903, which move a point by 100 km.
        let is_sound = |shift: &Conversion| {
            near.is_none_or(|near| {
                shift.forward(near).is_some_and(|moved| metres_between(near, moved) < GREATEST_SHIFT)
            })
        };
        if let Some(shift) = shifts(near).find(is_sound) {
            return Ok(Some(shift));
        }
        let moves_nothing =
            |shift: Conversion| shift.forward([0.0; 2]).is_some_and(|moved| metres_between([0.0; 2], moved) < 3.0);
        let is_usual = self.has_radii(WGS84) || self.radii[0] == self.radii[1];
        if is_usual && shifts(None).all(moves_nothing) { Ok(None) } else { Err(()) }
    }
}

/// The way from one system to another.
pub(crate) struct Transformation {
    from: Projection,
    to: Projection,
    /// The conversions from each one's datum to WGS 84.
    shifts: [Option<Conversion>; 2],
    /// Whether a shift between the datums was left out, since it is not known.
    pub misses_shift: bool,
}

impl Transformation {
    /// `near` is a point in the second system, for which the shifts are chosen.
    pub fn between(from: &System, to: &System, near: Point) -> Option<Self> {
        let (from, to) = Projection::of(from).zip(Projection::of(to))?;
        let mut this = Self { from, to, shifts: [None, None], misses_shift: false };
        let codes = [&this.from, &this.to].map(Projection::datum_code);
        if codes[0].is_some() && codes[0] == codes[1] {
            return Some(this);
        }
        let near = this.to.degrees_of(near);
        match [&this.from, &this.to].map(|each| each.shift_to_wgs84(near)) {
            [Ok(from), Ok(to)] => this.shifts = [from, to],
            // A text may give the ellipsoid of the other's datum, and not name that datum.
            _ => this.misses_shift = !(this.from.has_radii(this.to.radii) && codes.contains(&None)),
        }
        Some(this)
    }

    /// `None` where the second system has no place for the point.
    pub fn forward(&self, point: Point) -> Option<Point> {
        self.to.point_at(shifted(self.from.degrees_of(point)?, &self.shifts[0], &self.shifts[1])?)
    }

    pub fn back(&self, point: Point) -> Option<Point> {
        self.from.point_at(shifted(self.to.degrees_of(point)?, &self.shifts[1], &self.shifts[0])?)
    }
}

fn shifted(degrees: Point, from: &Option<Conversion>, to: &Option<Conversion>) -> Option<Point> {
    let on_wgs84 = from.as_ref().map_or(Some(degrees), |shift| shift.forward(degrees))?;
    to.as_ref().map_or(Some(on_wgs84), |shift| shift.back(on_wgs84))
}

/// The metres between two longitudes and latitudes that lie close together, roughly.
fn metres_between(a: Point, b: Point) -> f64 {
    let east = ((b[0] - a[0] + 540.0).rem_euclid(360.0) - 180.0) * a[1].to_radians().cos();
    east.hypot(b[1] - a[1]).to_radians() * WGS84[0]
}
