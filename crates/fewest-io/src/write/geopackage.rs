//! Features as a GeoPackage (OGC 12-128) of one layer, which has the name of its file.

use std::io::{self, Write};
use std::path::Path;

use rusqlite::types::Value as Field;
use rusqlite::{Connection, OpenFlags, params, params_from_iter};
use serde_json::Value;

use super::geometry::{Feature, Geometry, Line};
use crate::error::message::listed;
use crate::geo::system::{LONGITUDE_AND_LATITUDE, System};

/// The header says "GPKG", and version 1.2. The file is a draft, so it needs no journal.
const SCHEMA: &str = "
PRAGMA application_id = 0x47504B47; PRAGMA user_version = 10200; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
BEGIN;
CREATE TABLE gpkg_spatial_ref_sys (srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY,
    organization TEXT NOT NULL, organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
INSERT INTO gpkg_spatial_ref_sys VALUES ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL),
    ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL);
CREATE TABLE gpkg_contents (table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE,
    description TEXT DEFAULT '', last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
    min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER REFERENCES gpkg_spatial_ref_sys(srs_id));
CREATE TABLE gpkg_geometry_columns (table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name),
    column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,
    srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id), z TINYINT NOT NULL, m TINYINT NOT NULL,
    PRIMARY KEY (table_name, column_name));";
/// A fixed time of last change, so that the same features give the same bytes.
const LAST_CHANGE: &str = "1970-01-01T00:00:00.000Z";
const NO_SYSTEM: i32 = -1;
/// The id of a system that has no code, past the codes of EPSG.
const OWN_SYSTEM: i32 = 100_000;

/// The types of well-known binary.
const LINE_STRING: u32 = 2;
const POLYGON: u32 = 3;
const MULTI_LINE_STRING: u32 = 5;
const MULTI_POLYGON: u32 = 6;
const LITTLE_ENDIAN: u8 = 1;
const HAS_ENVELOPE: u8 = 2;

fn layer_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_reserved = ["gpkg", "sqlite_"].iter().any(|prefix| stem.to_lowercase().starts_with(prefix));
    if is_reserved { format!("layer_{stem}") } else { stem.into() }
}

/// Refuses to replace a file that holds other layers, or whose last edits are still in its log.
pub(super) fn check_replaceable(path: &Path) -> io::Result<()> {
    let Ok(file) = path.canonicalize() else { return Ok(()) };
    let mut log = file.clone().into_os_string();
    log.push("-wal");
    if std::fs::metadata(log).is_ok_and(|log| log.len() > 0) {
        return Err(io::Error::other("another program has edits open in it; close it there, or name another file"));
    }
    let others = || {
        let database = Connection::open_with_flags(&file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let mut query = database.prepare("SELECT table_name FROM gpkg_contents WHERE table_name != ?")?;
        query.query_map([layer_name(path)], |row| row.get(0))?.collect::<rusqlite::Result<Vec<String>>>()
    };
    match file.is_file().then(others) {
        Some(Ok(others)) if !others.is_empty() => Err(io::Error::other(format!(
            "it holds other layers ({}), which writing it would lose; name another file, or delete this one",
            listed(others)
        ))),
        _ => Ok(()),
    }
}

/// SQLite writes only to a file of its own, which is then copied.
pub(super) fn write(
    out: &mut impl Write,
    path: &Path,
    features: &[Feature],
    system: Option<&System>,
) -> io::Result<()> {
    let (mut scratch, name) = tempfile::NamedTempFile::new()?.into_parts();
    let database = Connection::open(&name).map_err(io::Error::other)?;
    database.execute_batch(SCHEMA).map_err(io::Error::other)?;
    // Where an open file can do without its name, nothing is then left behind if the process is killed.
    let _name = cfg!(not(unix)).then_some(name);
    fill(&database, &layer_name(path), features, system).map_err(io::Error::other)?;
    drop(database);
    io::copy(&mut scratch, out).map(drop)
}

fn fill(database: &Connection, layer: &str, features: &[Feature], system: Option<&System>) -> rusqlite::Result<()> {
    add_system(database, &System::of_code(LONGITUDE_AND_LATITUDE))?;
    let system = system.map_or(Ok(NO_SYSTEM), |system| add_system(database, system))?;
    let is_any = |test: fn(&Geometry) -> bool| features.iter().any(|feature| test(&feature.geometry));
    let has_multiple_lines = is_any(|geometry| matches!(geometry, Geometry::MultiLineString(_)));
    let kind = match is_any(|geometry| matches!(geometry, Geometry::MultiPolygon(_))) {
        true => "MULTIPOLYGON",
        false if has_multiple_lines => "MULTILINESTRING",
        false if features.is_empty() => "GEOMETRY",
        false => "LINESTRING",
    };
    let bounds = envelope(features.iter().flat_map(|feature| feature.geometry.lines()));
    let [min_x, max_x, min_y, max_y] = [0, 1, 2, 3].map(|index| bounds.map(|bounds| bounds[index]));
    database.execute(
        "INSERT INTO gpkg_contents VALUES (?1, 'features', ?1, '', ?2, ?3, ?4, ?5, ?6, ?7)",
        params![layer, LAST_CHANGE, min_x, min_y, max_x, max_y, system],
    )?;
    database
        .execute("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, ?, 0, 0)", params![layer, kind, system])?;

    let columns = columns(features);
    let table = format!("\"{}\"", layer.replace('"', "\"\""));
    let declared: String = columns.iter().map(|(name, kind)| format!(", \"{name}\" {kind}")).collect();
    database.execute(
        &format!("CREATE TABLE {table} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom {kind}{declared})"),
        [],
    )?;
    let mut insert =
        database.prepare(&format!("INSERT INTO {table} VALUES (NULL, ?{})", ", ?".repeat(columns.len())))?;
    for Feature { properties, geometry } in features {
        // The type of a column turns a number into text, if others in it are text.
        let fields = columns.iter().map(|(name, _)| match &properties[name] {
            Value::String(text) => Field::Text(text.clone()),
            number => number.as_i64().map(Field::Integer).or(number.as_f64().map(Field::Real)).unwrap_or(Field::Null),
        });
        insert.execute(params_from_iter(
            [blob(geometry, has_multiple_lines, system).map_or(Field::Null, Field::Blob)].into_iter().chain(fields),
        ))?;
    }
    database.execute_batch("COMMIT")
}

/// Returns its id.
fn add_system(database: &Connection, system: &System) -> rusqlite::Result<i32> {
    let (authority, id) = match (system.epsg, system.plain_wkt()) {
        (Some(code), _) => ("EPSG", code.into()),
        (None, Some(_)) => ("NONE", OWN_SYSTEM),
        (None, None) => return Ok(NO_SYSTEM),
    };
    database.execute(
        "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?1, ?2, ?3, ?2, ?4, NULL)",
        params![system.name(), id, authority, system.plain_wkt().unwrap_or("undefined")],
    )?;
    Ok(id)
}

/// The names of the properties, which are all our own, and their types.
fn columns(features: &[Feature]) -> Vec<(&'static str, &'static str)> {
    let typed = |name: &'static str| {
        let mut values = features.iter().map(|feature| &feature.properties[name]).filter(|value| !value.is_null());
        let kind = if values.clone().next()?.is_f64() {
            "REAL"
        } else if values.all(Value::is_i64) {
            "INTEGER"
        } else {
            "TEXT"
        };
        Some((name, kind))
    };
    ["id", "from", "to", "cost", "length"].into_iter().filter_map(typed).collect()
}

/// The least and the greatest x, and then y; `None` for no points.
fn envelope<'a>(lines: impl Iterator<Item = &'a Line>) -> Option<[f64; 4]> {
    let boxes = lines.flatten().map(|&[x, y]| [x, x, y, y]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].max(b[3])])
}

/// Well-known binary after the header of a GeoPackage. With `is_multiple`, a line is a list of one. `None`
/// if it has no points.
fn blob(geometry: &Geometry, is_multiple: bool, system: i32) -> Option<Vec<u8>> {
    fn begin(bytes: &mut Vec<u8>, kind: u32) {
        bytes.push(LITTLE_ENDIAN);
        bytes.extend(kind.to_le_bytes());
    }
    fn list<T>(bytes: &mut Vec<u8>, items: &[T], add: impl Fn(&mut Vec<u8>, &T)) {
        bytes.extend((items.len() as u32).to_le_bytes());
        items.iter().for_each(|item| add(bytes, item));
    }
    let points = |bytes: &mut Vec<u8>, line: &Line| {
        list(bytes, line, |bytes, point| bytes.extend_from_slice(point.map(f64::to_le_bytes).as_flattened()));
    };
    let line_string = |bytes: &mut Vec<u8>, line: &Line| {
        begin(bytes, LINE_STRING);
        points(bytes, line);
    };
    let bounds = envelope(geometry.lines())?;
    let mut bytes = vec![b'G', b'P', 0, LITTLE_ENDIAN | HAS_ENVELOPE];
    bytes.extend(system.to_le_bytes());
    bytes.extend(bounds.into_iter().flat_map(f64::to_le_bytes));
    let lines = match geometry {
        Geometry::LineString(line) if !is_multiple => {
            line_string(&mut bytes, line);
            return Some(bytes);
        }
        Geometry::LineString(line) => std::slice::from_ref(line),
        Geometry::MultiLineString(lines) => lines,
        Geometry::MultiPolygon(polygons) => {
            begin(&mut bytes, MULTI_POLYGON);
            list(&mut bytes, polygons, |bytes, rings| {
                begin(bytes, POLYGON);
                list(bytes, rings, points);
            });
            return Some(bytes);
        }
    };
    begin(&mut bytes, MULTI_LINE_STRING);
    list(&mut bytes, lines, line_string);
    Some(bytes)
}
