//! Where the tiles of a Tiled map lie. Objects measure in pixels, along the map's own axes if it is isometric.

use fewest::{Cell, Moves, Shape, Stagger};
use serde_json::Value;

use super::shapes::Point;
use crate::Georeference;
use crate::error::message::quoted;
use crate::error::{Result, fail};
use crate::raster::formats::json_tree::{real, text};

/// A tile's column and row.
pub(super) type Tile = [i64; 2];

#[derive(Clone, Copy, PartialEq)]
enum Orientation {
    /// Squares. On an oblique map each row is drawn so many pixels to the right, and each column down.
    Orthogonal {
        skew: Point,
    },
    Isometric,
    /// Diamonds, or with a length for their sides, hexagons.
    Shifted {
        axis: usize,
        shifts_odd: bool,
        side: Option<f64>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    orientation: Orientation,
    /// The width and the height of a tile; 0 if the map does not say.
    pub tile_size: Point,
    /// The map's height in rows, as the map states it.
    height: f64,
}

/// The tiles that are cells of the map.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub first: Tile,
    pub shape: Shape,
}

impl Frame {
    pub fn cell(self, [col, row]: Tile) -> Option<Cell> {
        let row = usize::try_from(row - self.first[1]).ok().filter(|&row| row < self.shape.rows())?;
        let col = usize::try_from(col - self.first[0]).ok().filter(|&col| col < self.shape.cols())?;
        Some(Cell::new(row, col))
    }

    pub fn index(self, tile: Tile) -> Option<usize> {
        self.shape.index(self.cell(tile)?)
    }

    pub fn last(self) -> Tile {
        [self.first[0] + self.shape.cols() as i64 - 1, self.first[1] + self.shape.rows() as i64 - 1]
    }
}

impl Lattice {
    pub fn of(map: &Value) -> Result<Self> {
        let axis = usize::from(map["staggeraxis"] != "x");
        let shifts_odd = map["staggerindex"] != "even";
        let orientation = match &*text(&map["orientation"]) {
            "orthogonal" => Orientation::Orthogonal { skew: [0.0; 2] },
            "oblique" => Orientation::Orthogonal { skew: ["skewx", "skewy"].map(|name| real(&map[name])) },
            "isometric" => Orientation::Isometric,
            "staggered" => Orientation::Shifted { axis, shifts_odd, side: None },
            "hexagonal" => Orientation::Shifted { axis, shifts_odd, side: Some(real(&map["hexsidelength"])) },
            "" => fail!("this is not a Tiled map: it has no orientation"),
            other => fail!("the orientation {} is not supported", quoted(other)),
        };
        let tile_size = ["tilewidth", "tileheight"].map(|side| real(&map[side]).max(0.0));
        Ok(Self { orientation, tile_size, height: real(&map["height"]) })
    }

    /// The lattice's moves, if they differ from a square grid's.
    pub fn moves(self, frame: Frame) -> Option<Moves> {
        let Orientation::Shifted { axis, shifts_odd, side } = self.orientation else { return None };
        let stagger = match (axis, shifts_odd == (frame.first[axis] % 2 == 0)) {
            (0, true) => Stagger::OddCols,
            (0, false) => Stagger::EvenCols,
            (_, true) => Stagger::OddRows,
            (_, false) => Stagger::EvenRows,
        };
        Some(match (side, stagger) {
            (None, _) => Moves::Staggered(stagger),
            (Some(_), Stagger::OddRows) => Moves::Hex,
            (Some(_), _) => Moves::Hexagons(stagger),
        })
    }

    /// World points are the pixels of the picture that Tiled draws.
    pub fn georeference(self, frame: Frame) -> Result<Option<Georeference>> {
        let [wide, tall] = self.tile_size;
        let [col, row] = frame.first.map(|axis| axis as f64);
        let transform = match self.orientation {
            _ if wide == 0.0 || tall == 0.0 => return Ok(None),
            Orientation::Shifted { .. } => return Ok(None),
            Orientation::Orthogonal { skew: [right, down] } => {
                [col * wide + row * right, wide, right, row * tall + col * down, down, tall]
            }
            Orientation::Isometric => {
                [(self.height + col - row) * wide, wide, -wide, (col + row) * tall, tall, tall].map(|term| term / 2.0)
            }
        };
        Georeference::of_pixels(frame.shape, transform).map(Some)
    }

    pub fn is_isometric(self) -> bool {
        self.orientation == Orientation::Isometric
    }

    /// Half of the tiles that share a side with one, so that each pair comes once.
    pub fn later_neighbours(self, tile @ [col, row]: Tile) -> impl Iterator<Item = Tile> {
        let Orientation::Shifted { axis, shifts_odd, side } = self.orientation else {
            return [Some([col + 1, row]), Some([col, row + 1]), None].into_iter().flatten();
        };
        let moved =
            |lines: i64, along: i64| if axis == 0 { [col + lines, row + along] } else { [col + along, row + lines] };
        let aside = if (tile[axis] % 2 != 0) == shifts_odd { 1 } else { -1 };
        [Some(moved(1, 0)), Some(moved(1, aside)), side.map(|_| moved(0, 1))].into_iter().flatten()
    }

    /// An offset on the screen, as objects measure it.
    pub fn unprojected(self, [right, down]: Point) -> Point {
        let [wide, tall] = self.tile_size;
        match self.orientation {
            Orientation::Isometric if wide > 0.0 => [down + right * tall / wide, down - right * tall / wide],
            _ => [right, down],
        }
    }

    /// The pixels from one column to the next, and from one row to the next.
    fn pitch(self) -> Point {
        let mut pitch = self.tile_size.map(|side| side.max(1.0));
        match self.orientation {
            Orientation::Orthogonal { .. } => {}
            Orientation::Isometric => pitch[0] = pitch[1],
            Orientation::Shifted { axis, side, .. } => pitch[axis] = (pitch[axis] + side.unwrap_or(0.0).max(0.0)) / 2.0,
        }
        pitch
    }

    pub fn centre(self, tile: Tile) -> Point {
        let pitch = self.pitch();
        let mut centre = [0, 1].map(|axis| (tile[axis] as f64 + 0.5) * pitch[axis]);
        if let Orientation::Shifted { axis, shifts_odd, .. } = self.orientation {
            centre[axis] += (self.tile_size[axis] - pitch[axis]) / 2.0;
            if (tile[axis] % 2 != 0) == shifts_odd {
                centre[1 - axis] += pitch[1 - axis] / 2.0;
            }
        }
        centre
    }

    pub fn tile_at(self, point: Point) -> Tile {
        let pitch = self.pitch();
        let [col, row] = [0, 1].map(|axis| i64::from((point[axis] / pitch[axis]).floor() as i32));
        let Orientation::Shifted { side, .. } = self.orientation else { return [col, row] };
        let distance = |&tile: &Tile| {
            let [x, y] = [0, 1].map(|axis| (point[axis] - self.centre(tile)[axis]).abs());
            if side.is_some() { x.hypot(y) } else { x * self.tile_size[1] + y * self.tile_size[0] }
        };
        let near = [[col, row], [col - 1, row], [col, row - 1], [col - 1, row - 1]];
        near.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or([col, row])
    }
}
