//! Tables with a place, or a start and a goal, in each row.

use std::path::Path;

use super::{Location, Origin, PlaceReader, Visit};
use crate::error::message::Reporter;
use crate::error::{Result, fail};
use crate::text::records::Records;
use crate::vector::reprojection::{Declared, Reprojection};

const LINES_OF_HEAD: usize = 20;

type Titles = &'static [&'static [&'static str]];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Cells,
    Points,
    Degrees,
}

#[derive(Clone, Copy)]
pub struct Columns {
    kind: Kind,
    pub titles: Titles,
    /// How many of them make one place.
    each: usize,
}

/// The titles that each kind of table has.
struct Choices {
    cells: Titles,
    voxels: Titles,
    points: Titles,
    degrees: Titles,
}

const PLACES: Choices = Choices {
    cells: &[&["row"], &["col", "column"]],
    voxels: &[&["layer"], &["row"], &["col", "column"]],
    points: &[
        &[
            "x",
            "easting",
            "east",
            "point_x",
            "x_coord",
            "x_coordinate",
            "coord_x",
            "utm_x",
            "x_utm",
            "utm_e",
            "utm_easting",
        ],
        &[
            "y",
            "northing",
            "north",
            "point_y",
            "y_coord",
            "y_coordinate",
            "coord_y",
            "utm_y",
            "y_utm",
            "utm_n",
            "utm_northing",
        ],
    ],
    degrees: &[
        &["lon", "long", "lng", "longitude", "decimal_longitude", "location_long", "lon_dd", "long_dd", "stop_lon"],
        &["lat", "latitude", "decimal_latitude", "location_lat", "lat_dd", "stop_lat"],
    ],
};
const MIXED: Titles = &[&["x", "easting", "lon", "long", "lng", "longitude"], &["y", "northing", "lat", "latitude"]];

const PAIRS: Choices = Choices {
    cells: &[&["from_row"], &["from_col", "from_column"], &["to_row"], &["to_col", "to_column"]],
    voxels: &[
        &["from_layer"],
        &["from_row"],
        &["from_col", "from_column"],
        &["to_layer"],
        &["to_row"],
        &["to_col", "to_column"],
    ],
    points: &[&["from_x"], &["from_y"], &["to_x"], &["to_y"]],
    degrees: &[
        &["from_lon", "from_long", "from_lng", "from_longitude"],
        &["from_lat", "from_latitude"],
        &["to_lon", "to_long", "to_lng", "to_longitude"],
        &["to_lat", "to_latitude"],
    ],
};

impl PlaceReader<'_> {
    /// The columns that serve if there are no titles, and then all that titles may choose, the likeliest first.
    fn candidates(self, choices: &Choices) -> (Columns, [Columns; 3]) {
        let cells = match self.info.shape.layers() {
            Some(_) => Columns { kind: Kind::Cells, titles: choices.voxels, each: 3 },
            None => Columns { kind: Kind::Cells, titles: choices.cells, each: 2 },
        };
        let points = Columns { kind: Kind::Points, titles: choices.points, each: 2 };
        let degrees = Columns { kind: Kind::Degrees, titles: choices.degrees, each: 2 };
        let in_degrees = self.info.georeference().is_some_and(|world| world.in_degrees());
        let [first, second] = if in_degrees { [degrees, points] } else { [points, degrees] };
        if self.world { (points, [first, second, cells]) } else { (cells, [cells, first, second]) }
    }

    /// `None` if a file that begins so is no table of places, and so may be a raster.
    pub(super) fn columns_of_places(self, head: &str) -> Option<Columns> {
        let head = head.lines().take(LINES_OF_HEAD).collect::<Vec<_>>().join("\n");
        let (untitled, titled) = self.candidates(&PLACES);
        let mixed = Columns { kind: Kind::Points, titles: MIXED, each: 2 };
        // With the first title alone, the error names the one that is missing.
        let begun = |columns: &Columns| Records::are_titled(&head, &columns.titles[..1]);
        let whole = titled.into_iter().chain([mixed]).find(|columns| Records::are_titled(&head, columns.titles));
        let is_untitled = || Records::parse("", head.as_bytes(), untitled.titles).is_ok();
        whole.or_else(|| titled.into_iter().find(begun)).or_else(|| is_untitled().then_some(untitled))
    }

    /// The rows of a list of points that has three columns and no titles: an id and a point, or a point and something
    /// else. The pair of columns that lies on the map tells which. `None` if it is no such list.
    pub(super) fn list_of_points(self, path: &Path, bytes: &[u8]) -> Result<Option<(Records, Columns)>> {
        let parse = |bytes| Records::parse(path, bytes, &[&[], &[], &[]]).ok();
        let first_line = || bytes.split(|&byte| byte == b'\n').find(|line| !line.trim_ascii().is_empty());
        let records = first_line().and_then(parse).and_then(|_| parse(bytes));
        let (Some(world), Some(records)) = (self.info.georeference(), records) else { return Ok(None) };
        let lands_from = |first: usize| {
            let lands = records.read_each(|numbers, _| Ok(world.cell([numbers[first], numbers[first + 1]]).is_ok()));
            lands.is_ok_and(|lands| lands.contains(&true))
        };
        let could_be_raster = (records.len(), 3) == (self.info.shape.rows(), self.info.shape.cols());
        let first = match [lands_from(0), lands_from(1)] {
            [false, false] => return Ok(None),
            _ if could_be_raster => return Ok(None),
            [true, true] => fail!("its three columns could be id,x,y or x,y and another; add a row of titles"),
            [_, after_id] => usize::from(after_id),
        };
        Ok(Some((records.with_pair_at(first), Columns { kind: Kind::Points, titles: PLACES.points, each: 2 })))
    }

    pub fn columns_of_pairs(self, text: &str) -> Columns {
        let (untitled, titled) = self.candidates(&PAIRS);
        titled.into_iter().find(|columns| Records::are_titled(text, columns.titles)).unwrap_or(untitled)
    }

    /// Row by row, and in each from left to right.
    pub fn visit_table(
        self,
        path: &Path,
        bytes: &[u8],
        columns: Columns,
        report: Reporter,
        visit: Visit,
    ) -> Result<Records> {
        let records = Records::parse(path, bytes, columns.titles)?;
        self.visit_records(path, &records, columns, report, visit).map(|()| records)
    }

    pub fn visit_records(
        self,
        path: &Path,
        records: &Records,
        columns: Columns,
        report: Reporter,
        visit: Visit,
    ) -> Result<()> {
        let mut reprojection = Reprojection::NONE;
        if columns.kind == Kind::Degrees {
            let points = records.read_each(|numbers, _| Ok(numbers.as_chunks().0.to_vec()))?.concat();
            reprojection = Reprojection::choose(self.info.world()?, Declared::Degrees, &points, path, report)
                .map_err(|error| error.in_file(path.display()))?;
        }
        let ids = self.id.map(|column| records.ids(column)).transpose()?.unwrap_or_else(|| records.leading_ids());
        let mut ids = ids.iter();
        records.read_each(|numbers, line| {
            let id = ids.next();
            numbers.chunks(columns.each).try_for_each(|given| {
                let location = if columns.kind == Kind::Cells {
                    self.locate(given, false)?
                } else {
                    reprojection.locate(self, given)?
                };
                visit(Location { origin: Origin::Line(path, line), id, ..location })
            })
        })?;
        Ok(())
    }
}
