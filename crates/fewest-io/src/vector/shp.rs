//! Shapefiles: the `.shp`, with the `.shx`, `.prj`, `.dbf` and `.cpg` beside it.

use std::io::Cursor;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use shapefile::dbase::encoding::EncodingRs;
use shapefile::dbase::{FieldValue, ReaderBuilder};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::{Kind, Shapes};
use crate::error::{Error, Result, fail};
use crate::files::first_present;
use crate::geo::system::System;
use crate::text::records::column_named;
use crate::vector::reprojection::Declared;
use crate::{Id, Resolver, text};

const DELETED: u8 = b'*';
/// Where a `.dbf` has these two.
const HEADER_LENGTH_AT: usize = 8;
const RECORD_LENGTH_AT: usize = 10;

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format_args!("this Shapefile is cut off or damaged: {error}"))
}

impl Shapes {
    pub(super) fn read_shapefile(
        &mut self,
        path: &Path,
        bytes: &[u8],
        column: Option<&str>,
        resolver: &dyn Resolver,
    ) -> Result<()> {
        let beside = |extension: &str| {
            let found = first_present(
                resolver,
                [extension.into(), extension.to_uppercase()].map(|extension| path.with_extension(extension)),
            )?;
            Ok::<_, Error>(found.map(|(_, bytes)| bytes))
        };
        if let Some(prj) = beside("prj")? {
            self.declared = Declared::System(System::of_text(text::trim(&text::decode(&prj))).into());
        }
        let table = beside("dbf")?;
        let mut ids = match (column, &table) {
            (Some(column), Some(table)) => ids_in(table, column, beside("cpg")?)?,
            (Some(_), None) => fail!("its columns are in a .dbf beside it, and there is none"),
            (None, _) => Vec::new(),
        }
        .into_iter();
        let reader = match beside("shx")? {
            Some(index) => ShapeReader::with_shx(Cursor::new(bytes), Cursor::new(index)),
            None => ShapeReader::new(Cursor::new(bytes)),
        };
        for (number, shape) in reader.map_err(damaged)?.iter_shapes().enumerate() {
            let shape = shape.map_err(damaged)?;
            if !table.as_ref().is_some_and(|table| is_deleted(table, number)) {
                self.add_shape(&shape)?;
                self.end_feature(column.map(|column| (column, ids.next().flatten())))?;
            }
        }
        Ok(())
    }

    fn add_shape(&mut self, shape: &Shape) -> Result<()> {
        match shape {
            Shape::NullShape => Ok(()),
            Shape::Point(point) => self.add_any(Kind::Points, &[*point]),
            Shape::PointM(point) => self.add_any(Kind::Points, &[*point]),
            Shape::PointZ(point) => self.add_any(Kind::Points, &[*point]),
            Shape::Multipoint(shape) => self.add_any(Kind::Points, shape.points()),
            Shape::MultipointM(shape) => self.add_any(Kind::Points, shape.points()),
            Shape::MultipointZ(shape) => self.add_any(Kind::Points, shape.points()),
            Shape::Polyline(shape) => shape.parts().iter().try_for_each(|line| self.add_any(Kind::Line, line)),
            Shape::PolylineM(shape) => shape.parts().iter().try_for_each(|line| self.add_any(Kind::Line, line)),
            Shape::PolylineZ(shape) => shape.parts().iter().try_for_each(|line| self.add_any(Kind::Line, line)),
            Shape::Polygon(shape) => self.add_rings(shape.rings()),
            Shape::PolygonM(shape) => self.add_rings(shape.rings()),
            Shape::PolygonZ(shape) => self.add_rings(shape.rings()),
            Shape::Multipatch(_) => fail!("feature {} is a multipatch, which is not supported", self.number_of_next()),
        }
    }

    fn add_any(&mut self, kind: Kind, points: &[impl HasXY]) -> Result<()> {
        self.add_part(kind, points.iter().map(|point| [point.x(), point.y()]))
    }

    /// Rings may come in any order, so all make one polygon.
    fn add_rings(&mut self, rings: &[PolygonRing<impl HasXY>]) -> Result<()> {
        let kinds = std::iter::once(Kind::Shell).chain(std::iter::repeat(Kind::Ring));
        kinds.zip(rings).try_for_each(|(kind, ring)| self.add_any(kind, ring.points()))
    }
}

/// The library skips such records, and does not tell which they were.
fn is_deleted(table: &[u8], record: usize) -> bool {
    let length = |at: usize| {
        table.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&bytes| usize::from(u16::from_le_bytes(bytes)))
    };
    table.get(length(HEADER_LENGTH_AT) + record * length(RECORD_LENGTH_AT)) == Some(&DELETED)
}

/// With no `.cpg`, text is Latin-1, as GDAL has it.
fn ids_in(table: &[u8], column: &str, code_page: Option<Vec<u8>>) -> Result<Vec<Option<Id>>> {
    let named = |label: Vec<u8>| {
        Encoding::for_label(&label).or(Encoding::for_label(&[b"windows-", label.trim_ascii()].concat()))
    };
    let encoding = code_page.map_or(WINDOWS_1252, |label| named(label).unwrap_or(UTF_8));
    let mut reader =
        ReaderBuilder::new().with_encoding(EncodingRs::from(encoding)).build(Cursor::new(table)).map_err(damaged)?;
    let column = column_named(column, reader.fields().iter().map(|field| field.name()))?.to_owned();
    let id = |value: &FieldValue| match value {
        FieldValue::Character(text) => Id::of_text(text.as_ref()?),
        FieldValue::Numeric(number) => number.map(Id::of_number),
        FieldValue::Float(number) => number.map(|number| Id::of_number(number.into())),
        FieldValue::Integer(number) => Some(Id::Number((*number).into())),
        FieldValue::Double(number) => Some(Id::of_number(*number)),
        other => Id::of_text(&other.to_string()),
    };
    reader.iter_records().map(|record| Ok(record.map_err(damaged)?.get(&column).and_then(id))).collect()
}
