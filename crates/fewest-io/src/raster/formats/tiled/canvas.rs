//! The meaning of each cell, and the fences between cells, as layer after layer is laid over them.

use std::collections::hash_map::Entry;

use fewest::Cell;
use fewest::internal::memory;
use rustc_hash::FxHashMap;

use super::lattice::{self, Frame, Lattice};
use super::layers::{Layer, Patch};
use super::properties::{Key, Properties};
use super::shapes::{Point, Shape, blocks, box_around, plus};
use super::tilesets::{ID_BITS, Tilesets};
use crate::error::Result;
use crate::error::message::{Message, Setting};
use crate::raster::Values;
use crate::raster::legend::lookup::Lookup;
use crate::raster::legend::{Classes, Meaning, WALL};

const NO_TILE: u32 = 0;

pub(super) struct Canvas<'a> {
    lattice: Lattice,
    frame: Frame,
    tilesets: &'a Tilesets,
    legend: Lookup<'a, Key<'a>>,
    /// Each cell's code. It is empty until a layer has proved to be there.
    codes: Vec<u16>,
    classes: Classes,
    fences: Vec<[Cell; 2]>,
    has_meaning: bool,
}

/// What one tile does wherever it stands in one layer.
#[derive(Default)]
struct Stamp {
    /// The code that it gives its own cell.
    code: Option<u16>,
    /// The collision shapes that may block more than that cell, measured from the cell's centre.
    shapes: Vec<Shape>,
}

impl<'a> Canvas<'a> {
    /// The codes of no tile at all, and of a tile with no meaning.
    const EMPTY: u16 = 0;
    const PLAIN: u16 = 1;

    pub fn new(lattice: Lattice, frame: Frame, tilesets: &'a Tilesets, legend: Lookup<'a, Key<'a>>) -> Self {
        // No other meaning equals this, so that code stays the empty cells' own.
        let classes = Classes { meanings: vec![Meaning::Cost(f64::NAN), Meaning::Cost(1.0)] };
        Self { lattice, frame, tilesets, legend, classes, codes: Vec::new(), fences: Vec::new(), has_meaning: false }
    }

    pub fn named(&mut self, id: Option<u32>, properties: &Properties) -> Option<Meaning> {
        self.legend.find(|key| key.matches(id, properties))
    }

    /// The legend outranks the file. There a wall outranks a cost, and a tile's cost its layer's.
    fn stamp_of(&mut self, global_id: u32, layer: &Layer) -> Result<Stamp> {
        let (id, tile) = (global_id & ID_BITS, self.tilesets.tile(global_id));
        let mut meaning = self.named(Some(id), &tile.properties).or(self.named(None, &layer.properties));
        let mut shapes = Vec::new();
        if meaning.is_none() {
            let own = tile.properties.meaning().map_err(|error| error.about(format_args!("tile {id}")))?;
            let of_layer = layer.properties.meaning()?;
            meaning = of_layer.filter(|&meaning| meaning == WALL).or(own).or(of_layer);

            // A tile that is larger than its cell stands on the cell's lower left corner.
            let ([_, height], flipped) = tile.flipped(global_id);
            let [wide, tall] = self.lattice.tile_size;
            let top_left = plus([-wide / 2.0, tall / 2.0 - height], tile.offset);
            let on_screen: Vec<Shape> =
                flipped.iter().map(|shape| shape.mapped(|corner| plus(top_left, corner))).collect();
            if on_screen.iter().any(|shape| shape.covers([0.0; 2])) {
                meaning = Some(WALL);
            }
            let leaves_cell =
                |shape: &&Shape| shape.bounds().iter().any(|[x, y]| x.abs() > wide / 2.0 || y.abs() > tall / 2.0);
            let blocks_more = on_screen.iter().filter(|shape| meaning != Some(WALL) || leaves_cell(shape));
            shapes = blocks_more.map(|shape| shape.mapped(|corner| self.lattice.unprojected(corner))).collect();
        }
        self.has_meaning |= meaning.is_some();
        Ok(Stamp { code: meaning.map(|meaning| self.classes.code(meaning)).transpose()?, shapes })
    }

    pub fn paint_tiles(&mut self, layer: &Layer, patches: &[Patch]) -> Result<()> {
        let offset = self.lattice.unprojected(layer.offset);
        let mut stamps: FxHashMap<u32, Stamp> = FxHashMap::default();
        let mut with_shapes = Vec::new();
        for patch in patches {
            let ids = patch.ids()?;
            memory::grow(&mut self.codes, self.frame.shape.cells(), Self::EMPTY)?;
            for (ids, row) in ids.chunks(patch.frame.shape.cols()).zip(patch.frame.first[1]..) {
                for (&id, col) in ids.iter().zip(patch.frame.first[0]..).filter(|&(id, _)| id & ID_BITS != NO_TILE) {
                    let stamp = match stamps.entry(id) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(slot) => slot.insert(self.stamp_of(id, layer)?),
                    };
                    let centre = || plus(self.lattice.centre([col, row]), offset);
                    if !stamp.shapes.is_empty() {
                        memory::push(&mut with_shapes, (id, centre()))?;
                    }
                    let tile = if offset == [0.0; 2] { [col, row] } else { self.lattice.tile_at(centre()) };
                    if let Some(index) = self.frame.index(tile) {
                        self.codes[index] = stamp.code.unwrap_or(self.codes[index].max(Self::PLAIN));
                    }
                }
            }
        }
        // These come last, so that no other tile of the layer is laid over them.
        for (id, centre) in with_shapes {
            for shape in &stamps[&id].shapes {
                self.paint_shape(&shape.mapped(|corner| plus(centre, corner)), WALL)?;
            }
        }
        Ok(())
    }

    /// Gives a meaning to the cells whose centres a shape covers. A wall also fences each step that it lies across.
    pub fn paint_shape(&mut self, shape: &Shape, meaning: Meaning) -> Result<()> {
        memory::grow(&mut self.codes, self.frame.shape.cells(), Self::EMPTY)?;
        let code = self.classes.code(meaning)?;
        for tile in self.tiles_around(shape.bounds()) {
            if let Some(index) = self.frame.index(tile).filter(|_| shape.covers(self.lattice.centre(tile))) {
                self.codes[index] = code;
            }
        }
        self.has_meaning = true;
        if meaning == WALL { shape.sides().try_for_each(|side| self.fence_along(side, code)) } else { Ok(()) }
    }

    fn fence_along(&mut self, side @ [from, to]: [Point; 2], wall: u16) -> Result<()> {
        // A long side goes piece by piece, since its box may be the whole map.
        let [first, last] = side.map(|end| self.lattice.tile_at(end));
        let tiles = first[0].abs_diff(last[0]).max(first[1].abs_diff(last[1])) as usize;
        let pieces = tiles.clamp(1, self.frame.shape.rows() + self.frame.shape.cols());
        let along =
            |piece: usize| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * piece as f64 / pieces as f64);
        for piece in 0..pieces {
            for tile in self.tiles_around(box_around(&[along(piece), along(piece + 1)])) {
                for next in self.lattice.later_neighbours(tile) {
                    let free = |tile| self.frame.index(tile).filter(|&index| self.codes[index] != wall);
                    if let Some(ends) = free(tile).zip(free(next))
                        && blocks(side, [tile, next].map(|tile| self.lattice.centre(tile)))
                    {
                        memory::push(
                            &mut self.fences,
                            <[usize; 2]>::from(ends).map(|index| self.frame.shape.cell(index)),
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The tiles of the map within a box, and one further each way.
    fn tiles_around(&self, corners: [Point; 2]) -> impl Iterator<Item = lattice::Tile> + use<> {
        let [low, high] = corners.map(|corner| self.lattice.tile_at(corner));
        let [cols, rows] = [0, 1]
            .map(|axis| (low[axis] - 1).max(self.frame.first[axis])..=(high[axis] + 1).min(self.frame.last()[axis]));
        rows.flat_map(move |row| cols.clone().map(move |col| [col, row]))
    }

    /// The cells, and the fences between those that are free.
    pub fn finish(mut self, notes: &mut Vec<Message>) -> Result<(Values, Vec<[Cell; 2]>)> {
        memory::grow(&mut self.codes, self.frame.shape.cells(), Self::EMPTY)?;
        let empty =
            self.codes.contains(&Self::EMPTY).then(|| self.named(Some(NO_TILE), &Properties::default())).flatten();
        self.classes.meanings[usize::from(Self::EMPTY)] = empty.unwrap_or(Meaning::Cost(1.0));
        notes.extend(self.legend.unmatched_warning());
        if !self.has_meaning && empty.is_none() {
            let advice = Message::new("no tile is a wall or has a cost; name some, as in ");
            notes.push(advice.hint("legend", Setting::Text("12=wall,water=5".into())));
        }
        let Self { codes, classes: Classes { meanings }, mut fences, frame, .. } = self;
        let is_free =
            |&cell: &Cell| frame.shape.index(cell).is_some_and(|index| meanings[usize::from(codes[index])] != WALL);
        fences.retain(|ends| ends.iter().all(is_free));
        fences.sort_unstable();
        fences.dedup();
        Ok((Values::Classes { codes, meanings }, fences))
    }
}
