//! Shapefiles: the `.shp`, with the `.shx`, `.prj`, `.dbf` and `.cpg` beside it.

use std::io::Cursor;
use std::path::Path;

use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::dbf::Table;
use super::{Kind, Shapes};
use crate::error::{Error, Result, fail};
use crate::files::first_present;
use crate::geo::system::System;
use crate::vector::reprojection::Declared;
use crate::{Resolver, text};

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
        let (records, code_page) = (beside("dbf")?, beside("cpg")?);
        let table = records.as_deref().map(|bytes| Table::new(bytes, code_page.as_deref()));
        let field = match (column, &table) {
            (Some(column), Some(table)) => Some((table, table.field(column)?)),
            (Some(_), None) => fail!("its columns are in a .dbf beside it, and there is none"),
            (None, _) => None,
        };
        let reader = match beside("shx")? {
            Some(index) => ShapeReader::with_shx(Cursor::new(bytes), Cursor::new(index)),
            None => ShapeReader::new(Cursor::new(bytes)),
        };
        for (number, shape) in reader.map_err(damaged)?.iter_shapes().enumerate() {
            let shape = shape.map_err(damaged)?;
            if !table.as_ref().is_some_and(|table| table.is_deleted(number)) {
                self.add_shape(&shape)?;
                self.end_feature(
                    column.map(|column| (column, field.and_then(|(table, field)| table.id(number, field)))),
                )?;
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
