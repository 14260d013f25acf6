//! The well-known text of a system that a GeoTIFF spells out key by key.

use super::keys::{CITATION, GEOGRAPHIC_CODE, GeoKeys};
use super::units::Unit;
use super::wkt::Method;

const DATUM: u16 = 2050;
const ANGULAR_UNIT: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const MAJOR_AXIS: u16 = 2057;
const MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN: u16 = 2061;
const TO_WGS84: u16 = 2062;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const DEGREES: [u16; 2] = [9102, 9122];

/// Each parameter, and the keys that writers put it in.
const FIRST_PARALLEL: &[u16] = &[3078];
const SECOND_PARALLEL: &[u16] = &[3079];
const LONGITUDE: &[u16] = &[3080, 3084, 3088, 3095];
const LATITUDE: &[u16] = &[3081, 3085, 3089];
const EASTING: &[u16] = &[3082, 3086, 3090];
const NORTHING: &[u16] = &[3083, 3087, 3091];
const SCALE: &[u16] = &[3092, 3093];
const AZIMUTH: &[u16] = &[3094];
const GRID_ANGLE: &[u16] = &[3096, 3094];

type Parameters = &'static [(&'static str, &'static [u16])];

const MERIDIAN: Parameters = &[("central_meridian", LONGITUDE)];
const CENTRAL_LINE: Parameters = &[("longitude_of_center", LONGITUDE)];
const ORIGIN: Parameters = &[("latitude_of_origin", LATITUDE), ("central_meridian", LONGITUDE)];
const CENTRE: Parameters = &[("latitude_of_center", LATITUDE), ("longitude_of_center", LONGITUDE)];
const SCALED: Parameters = &[("scale_factor", SCALE)];
const PARALLEL: Parameters = &[("standard_parallel_1", FIRST_PARALLEL)];
const PARALLELS: Parameters = &[("standard_parallel_1", FIRST_PARALLEL), ("standard_parallel_2", SECOND_PARALLEL)];
const OBLIQUE: Parameters = &[("azimuth", AZIMUTH), ("rectified_grid_angle", GRID_ANGLE), ("scale_factor", SCALE)];
const FALSE_ORIGIN: Parameters = &[("false_easting", EASTING), ("false_northing", NORTHING)];

pub(super) fn geographic(keys: &GeoKeys) -> Option<String> {
    if let Some(known) = keys.code(GEOGRAPHIC_CODE).and_then(super::proj::wkt_by_code) {
        return Some(known);
    }
    if keys.code(ANGULAR_UNIT).is_some_and(|unit| !DEGREES.contains(&unit)) {
        return None;
    }
    // EPSG numbers a datum, and an ellipsoid, after the geographic system that stands on it.
    let by_part = |id, above: u16| {
        let code = keys.code(id)?.checked_sub(above).filter(|code| (4000..5000).contains(code))?;
        super::proj::wkt_by_code(code).filter(|wkt| wkt.starts_with("GEOGCS"))
    };
    let meridian = keys.number(&[PRIME_MERIDIAN]).unwrap_or(0.0);
    let by_datum = by_part(DATUM, 2000).filter(|_| meridian == 0.0);
    by_datum.or_else(|| of_ellipsoid(keys, meridian)).or_else(|| by_part(ELLIPSOID, 3000))
}

fn of_ellipsoid(keys: &GeoKeys, meridian: f64) -> Option<String> {
    let major = keys.number(&[MAJOR_AXIS])?;
    let from_minor = |minor: f64| if minor == major { 0.0 } else { major / (major - minor) };
    let flattening = keys.number(&[INVERSE_FLATTENING]).or(keys.number(&[MINOR_AXIS]).map(from_minor))?;
    let terms: Vec<String> = keys.numbers(TO_WGS84).iter().map(f64::to_string).collect();
    let shift = if terms.is_empty() { String::new() } else { format!(",TOWGS84[{}]", terms.join(",")) };
    let datum = format!("DATUM[\"unknown\",SPHEROID[\"unknown\",{major},{flattening}]{shift}]");
    Some(format!("GEOGCS[\"unknown\",{datum},PRIMEM[\"unknown\",{meridian}],UNIT[\"degree\",0.0174532925199433]]"))
}

pub(super) fn projected(keys: &GeoKeys, unit: &Unit) -> Option<String> {
    let method = match keys.code(PROJECTION) {
        Some(code @ (16_001..=16_060 | 16_101..=16_160)) => Method::utm((code % 100).into(), code > 16_100, unit),
        _ => method(keys)?,
    };
    Some(method.over(&geographic(keys)?, keys.words(CITATION).unwrap_or("unknown"), unit))
}

fn method(keys: &GeoKeys) -> Option<Method> {
    let (name, groups): (_, &[Parameters]) = match keys.code(METHOD)? {
        1 => ("Transverse_Mercator", &[ORIGIN, SCALED]),
        3 => ("Hotine_Oblique_Mercator", &[CENTRE, OBLIQUE]),
        7 if keys.number(FIRST_PARALLEL).is_some() => ("Mercator_2SP", &[PARALLEL, MERIDIAN]),
        7 => ("Mercator_1SP", &[MERIDIAN, SCALED]),
        8 => ("Lambert_Conformal_Conic_2SP", &[ORIGIN, PARALLELS]),
        9 => ("Lambert_Conformal_Conic_1SP", &[ORIGIN, SCALED]),
        10 => ("Lambert_Azimuthal_Equal_Area", &[CENTRE]),
        11 => ("Albers_Conic_Equal_Area", &[CENTRE, PARALLELS]),
        12 => ("Azimuthal_Equidistant", &[CENTRE]),
        13 => ("Equidistant_Conic", &[CENTRE, PARALLELS]),
        14 => ("Stereographic", &[ORIGIN, SCALED]),
        15 => ("Polar_Stereographic", &[ORIGIN, SCALED]),
        16 => ("Oblique_Stereographic", &[ORIGIN, SCALED]),
        17 => ("Equirectangular", &[ORIGIN, PARALLEL]),
        18 => ("Cassini_Soldner", &[ORIGIN]),
        19 => ("Gnomonic", &[ORIGIN]),
        20 => ("Miller_Cylindrical", &[CENTRE]),
        21 => ("Orthographic", &[ORIGIN]),
        22 => ("Polyconic", &[ORIGIN]),
        23 => ("Robinson", &[CENTRAL_LINE]),
        24 => ("Sinusoidal", &[CENTRAL_LINE]),
        25 => ("VanDerGrinten", &[MERIDIAN]),
        26 => ("New_Zealand_Map_Grid", &[ORIGIN]),
        27 => ("Transverse_Mercator_South_Orientated", &[ORIGIN, SCALED]),
        28 => ("Cylindrical_Equal_Area", &[PARALLEL, MERIDIAN]),
        9815 => ("Hotine_Oblique_Mercator_Azimuth_Center", &[CENTRE, OBLIQUE]),
        _ => return None,
    };
    let with_value = |&(name, ids): &(&'static str, &[u16])| {
        (name, keys.number(ids).unwrap_or(if ids == SCALE { 1.0 } else { 0.0 }))
    };
    Some(Method { name, parameters: groups.iter().copied().chain([FALSE_ORIGIN]).flatten().map(with_value).collect() })
}
