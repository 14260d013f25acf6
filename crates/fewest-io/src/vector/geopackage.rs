//! The feature tables of a GeoPackage (OGC 12-128), which is an SQLite database.

use std::path::Path;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB};

use super::Shapes;
use crate::error::message::{listed, quoted};
use crate::error::{Error, Result, fail, refuse};
use crate::files::first_present;
use crate::geo::system::System;
use crate::text::records::column_named;
use crate::vector::reprojection::Declared;
use crate::{Id, Resolver};

/// Where a header says that the file has a write-ahead log, which one in memory cannot have; and what it says if not.
const JOURNAL_MODE: std::ops::Range<usize> = 18..20;
const NO_LOG: [u8; 2] = [1, 1];
const LOG_SUFFIX: &str = "-wal";

struct Layer {
    table: String,
    geometry: String,
    authority: String,
    code: i64,
    wkt: String,
}

/// Wraps our error, so that no type of the library's is part of it.
struct Fault(Error);

type Reading<T> = std::result::Result<T, Fault>;

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self(Error::new(format_args!("this is no GeoPackage with features, or is damaged: {error}")))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl Shapes {
    pub(super) fn read_geopackage(
        &mut self,
        path: &Path,
        bytes: &[u8],
        layer: Option<&str>,
        column: Option<&str>,
        resolver: &dyn Resolver,
    ) -> Result<()> {
        if bytes.len() < JOURNAL_MODE.end {
            fail!("this GeoPackage is cut off");
        }
        let mut log = path.as_os_str().to_owned();
        log.push(LOG_SUFFIX);
        let log = first_present(resolver, [log.into()])?.filter(|(_, log)| !log.is_empty());
        // A program that has the file open keeps its saved edits in the log. SQLite applies that to a copy of both.
        let folder = log.is_some().then(tempfile::tempdir).transpose()?;
        let database = match log.zip(folder.as_ref()) {
            Some(((_, log), folder)) => {
                std::fs::write(folder.path().join("copy"), bytes)?;
                std::fs::write(folder.path().join(format!("copy{LOG_SUFFIX}")), log)?;
                Connection::open(folder.path().join("copy"))
            }
            None => in_memory(bytes),
        };
        database
            .map_err(Fault::from)
            .and_then(|database| self.read_database(&database, layer, column))
            .map_err(|Fault(error)| error)
    }

    fn read_database(&mut self, database: &Connection, layer: Option<&str>, column: Option<&str>) -> Reading<()> {
        // A view is a program, which may never end.
        database.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        let layer = choose(layers(database)?, layer)?;
        self.declared = layer.declared();

        let mut statement = database.prepare(&format!("SELECT * FROM \"{}\"", layer.table.replace('"', "\"\"")))?;
        let names: Vec<&str> = statement.column_names().collect();
        let place_of = |name: &str| Ok::<_, Fault>(statement.column_index(column_named(name, names.iter().copied())?)?);
        let geometry = place_of(&layer.geometry)?;
        let id = column.map(place_of).transpose()?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            if let ValueRef::Blob(blob) = row.get_ref(geometry)? {
                self.add_blob(blob).map_err(|error| error.about(format_args!("feature {}", self.number_of_next())))?;
            }
            let id = id.map(|id| row.get_ref(id)).transpose()?.and_then(|value| match value {
                ValueRef::Integer(number) => Some(Id::Number(number)),
                ValueRef::Real(number) => Some(Id::of_number(number)),
                ValueRef::Text(text) => Id::of_bytes(text, encoding_rs::UTF_8),
                ValueRef::Null | ValueRef::Blob(_) => None,
            });
            self.end_feature(column.map(|column| (column, id)))?;
        }
        Ok(())
    }

    /// Well-known binary, after a header whose flags tell the size of its envelope.
    fn add_blob(&mut self, blob: &[u8]) -> Result<()> {
        const ENVELOPE_BYTES: [usize; 5] = [0, 32, 48, 48, 64];
        let [b'G', b'P', _, flags, _, _, _, _, rest @ ..] = blob else { fail!("it is no geometry") };
        let envelope = ENVELOPE_BYTES.get(usize::from(flags >> 1 & 0b111));
        let Some(mut binary) = envelope.and_then(|&bytes| rest.get(bytes..)) else { fail!("its geometry is damaged") };
        self.add_wkb(&mut binary, 0)
    }
}

fn in_memory(bytes: &[u8]) -> rusqlite::Result<Connection> {
    let mut database = Connection::open_in_memory()?;
    let start = [&bytes[..JOURNAL_MODE.start], &NO_LOG].concat();
    let all = std::io::Read::chain(&start[..], &bytes[JOURNAL_MODE.end..]);
    database.deserialize_read_exact(MAIN_DB, all, bytes.len(), true).map(|()| database)
}

fn layers(database: &Connection) -> Reading<Vec<Layer>> {
    let mut statement = database.prepare(
        "SELECT table_name, column_name, organization, organization_coordsys_id, definition \
         FROM gpkg_geometry_columns JOIN gpkg_spatial_ref_sys USING (srs_id) ORDER BY table_name",
    )?;
    let layers = statement.query_map([], |row| {
        Ok(Layer {
            table: row.get(0)?,
            geometry: row.get(1)?,
            authority: row.get(2)?,
            code: row.get(3)?,
            wkt: row.get(4)?,
        })
    })?;
    Ok(layers.collect::<rusqlite::Result<_>>()?)
}

fn choose(mut layers: Vec<Layer>, wanted: Option<&str>) -> Result<Layer> {
    let names = listed(layers.iter().map(|layer| &layer.table));
    layers.retain(|layer| wanted.is_none_or(|wanted| layer.table == wanted));
    match (layers.len(), wanted) {
        (1, _) => Ok(layers.remove(0)),
        (0, None) => fail!("this GeoPackage has no layer of features"),
        (_, Some(wanted)) => refuse!("it has no layer {}, but {names}", quoted(wanted)),
        (_, None) => refuse!("it has the layers {names}; choose one, as in 'FILE|layername={}'", layers[0].table),
    }
}

impl Layer {
    fn declared(&self) -> Declared {
        match u16::try_from(self.code) {
            Ok(code) if self.authority.eq_ignore_ascii_case("EPSG") => Declared::System(System::of_code(code).into()),
            _ if self.wkt == "undefined" || self.wkt.contains("Undefined") => Declared::ByDefault,
            _ => Declared::System(System::of_text(&self.wkt).into()),
        }
    }
}
