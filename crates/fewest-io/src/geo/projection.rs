//! Taking points from one reference system to another.

use super::proj::{Proj, definitions, transform_xy, wkt_to_projstring};
use super::system::{LONGITUDE_AND_LATITUDE, System};
use super::wkt::Node;

/// Of WGS 84, in metres.
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const SQUARED_ECCENTRICITY: f64 = 0.006_694_379_990_14;

pub(crate) struct Projection {
    proj: Proj,
    /// What a coordinate is multiplied by on its way in: radians for an angle, and else 1.
    factor: f64,
    /// Whether it is known how its datum lies against WGS 84.
    is_tied: bool,
}

impl Projection {
    /// `None` if too little is known of the system, or the library lacks its method.
    pub fn of(system: &System) -> Option<Self> {
        let by_code = system.epsg.and_then(definitions).map(|[text, _]| text.to_owned());
        // The shift from NAD 27 takes a grid, and we carry none.
        let mut definition =
            by_code.or_else(|| definition_of(system.wkt.as_deref()?))?.replace("+datum=NAD27", "+ellps=clrk66");
        let has = |definition: &str, words: &[&str]| words.iter().any(|word| definition.contains(word));
        const SHIFTS: [&str; 3] = ["+datum=", "+towgs84=", "+nadgrids=@null"];
        if !has(&definition, &SHIFTS) && has(&definition, &["+ellps=GRS80", "+ellps=WGS84"]) {
            definition += " +towgs84=0,0,0";
        }
        let proj = Proj::from_proj_string(&definition).ok()?;
        let (major, minor) = proj.ellipse_parameters();
        let radians = system.unit.as_ref().map_or(1f64.to_radians(), |unit| unit.size);
        let factor = if proj.is_latlong() { radians } else { 1.0 };
        Some(Self { is_tied: has(&definition, &SHIFTS) || major == minor, proj, factor })
    }

    pub fn of_longitude_and_latitude() -> Option<Self> {
        Self::of(&System::of_code(LONGITUDE_AND_LATITUDE))
    }

    /// Of its ellipsoid, at the equator and at the poles.
    pub fn radii(&self) -> (f64, f64) {
        self.proj.ellipse_parameters()
    }

    /// `None` where the other has no place for the point.
    pub fn project(&self, [x, y]: [f64; 2], to: &Self) -> Option<[f64; 2]> {
        let (x, y) = transform_xy(&self.proj, &to.proj, x * self.factor, y * self.factor).ok()?;
        (x.is_finite() && y.is_finite()).then_some([x / to.factor, y / to.factor])
    }

    /// Whether [`project`](Self::carry) leaves out a shift between datums, which may be some hundred metres.
    pub fn misses_shift_to(&self, other: &Self) -> bool {
        !(self.is_tied && other.is_tied) && self.proj.ellipse_parameters() != other.proj.ellipse_parameters()
    }
}

/// PROJ's, with the shift that the datum's code tells if the text has none.
fn definition_of(wkt: &str) -> Option<String> {
    let tree = Node::parse(wkt)?;
    let system = tree.horizontal()?;
    let definition = wkt_to_projstring(&system.to_string()).ok()?;
    let base = system.base_epsg().and_then(definitions).filter(|_| !wkt.contains("TOWGS84"));
    let shift = base.and_then(|[text, _]| text.split(' ').find(|term| term.starts_with("+towgs84=")));
    // Of two terms with one name, the first holds.
    Some(format!("{} {definition}", shift.unwrap_or_default()))
}

/// The metres between two longitudes and latitudes that lie close together.
pub(crate) fn ground_distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    let latitude = ((a[1] + b[1]) / 2.0).to_radians();
    let squeeze = 1.0 - SQUARED_ECCENTRICITY * latitude.sin().powi(2);
    let east = ((b[0] - a[0] + 540.0) % 360.0 - 180.0).to_radians() * latitude.cos();
    let north = (b[1] - a[1]).to_radians() * (1.0 - SQUARED_ECCENTRICITY) / squeeze;
    east.hypot(north) * EQUATORIAL_RADIUS / squeeze.sqrt()
}
