//! The meaning of each cell, as layer after layer is laid over it.

use std::collections::BTreeSet;

use fewest::internal::memory;
use rustc_hash::FxHashMap;

use super::lattice::{Frame, Lattice};
use super::layers::{Layer, Patch};
use super::properties::{Key, Properties};
use super::shapes::Shape;
use super::tilesets::Tile;
use crate::error::Result;
use crate::error::message::{Message, Setting, listed};
use crate::raster::Values;
use crate::raster::legend::lookup::Lookup;
use crate::raster::legend::{Classes, Meaning, WALL};

/// The four highest bits flip and turn a tile.
const ID_BITS: u32 = 0x0FFF_FFFF;
const NO_TILE: u32 = 0;

pub(super) struct Canvas<'a> {
    lattice: Lattice,
    frame: Frame,
    tiles: FxHashMap<u32, Tile>,
    legend: Lookup<'a, Key<'a>>,
    /// Empty until a layer has proved to be there.
    codes: Vec<u16>,
    classes: Classes,
    has_meaning: bool,
    grazed_tiles: BTreeSet<u32>,
}

impl<'a> Canvas<'a> {
    /// The codes of no tile at all, and of a tile with no meaning.
    const EMPTY: u16 = 0;
    const PLAIN: u16 = 1;

    pub fn new(lattice: Lattice, frame: Frame, tiles: FxHashMap<u32, Tile>, legend: Lookup<'a, Key<'a>>) -> Self {
        // No other meaning equals this, so that code stays the empty cells' own.
        let classes = Classes { meanings: vec![Meaning::Cost(f64::NAN), Meaning::Cost(1.0)] };
        Self {
            lattice,
            frame,
            tiles,
            legend,
            classes,
            codes: Vec::new(),
            has_meaning: false,
            grazed_tiles: BTreeSet::new(),
        }
    }

    pub fn named(&mut self, id: Option<u32>, properties: &Properties) -> Option<Meaning> {
        self.legend.find(|key| key.matches(id, properties))
    }

    /// The legend outranks the file. There a wall outranks a cost, and a tile's cost its layer's.
    fn code_of(&mut self, id: u32, layer: &Layer) -> Result<Option<u16>> {
        let plain = Tile::default();
        let tile = self.tiles.get(&id).unwrap_or(&plain);
        let of_layer = layer.properties.meaning()?;
        let own = of_layer.filter(|&meaning| meaning == WALL).or(tile.meaning).or(of_layer);
        let named = self.legend.find(|key| key.matches(Some(id), &tile.properties));
        let meaning = named.or(self.legend.find(|key| key.matches(None, &layer.properties))).or(own);
        if meaning.is_none() && tile.is_grazed {
            self.grazed_tiles.insert(id);
        }
        self.has_meaning |= meaning.is_some();
        meaning.map(|meaning| self.classes.code(meaning)).transpose()
    }

    pub fn paint_tiles(&mut self, layer: &Layer, patch: &Patch) -> Result<()> {
        let ids = patch.ids()?;
        memory::grow(&mut self.codes, self.frame.shape.cells(), Self::EMPTY)?;
        let offset = self.lattice.unprojected(layer.offset);
        let mut known = FxHashMap::default();
        for (ids, row) in ids.chunks(patch.frame.shape.cols()).zip(patch.frame.first[1]..) {
            for (id, col) in
                ids.iter().map(|id| id & ID_BITS).zip(patch.frame.first[0]..).filter(|&(id, _)| id != NO_TILE)
            {
                let mut tile = [col, row];
                if offset != [0.0; 2] {
                    tile = self.lattice.tile_at([0, 1].map(|axis| self.lattice.centre(tile)[axis] + offset[axis]));
                }
                let Some(index) = self.frame.cell(tile).and_then(|cell| self.frame.shape.index(cell)) else { continue };
                let code = match known.get(&id) {
                    Some(&code) => code,
                    None => *known.entry(id).or_insert(self.code_of(id, layer)?),
                };
                self.codes[index] = code.unwrap_or(self.codes[index].max(Self::PLAIN));
            }
        }
        Ok(())
    }

    /// Tells whether it covers the centre of any cell.
    pub fn paint_shape(&mut self, shape: &Shape, meaning: Meaning) -> Result<bool> {
        memory::grow(&mut self.codes, self.frame.shape.cells(), Self::EMPTY)?;
        let code = self.classes.code(meaning)?;
        let [low, high] = shape.bounds().map(|corner| self.lattice.tile_at(corner));
        let span =
            |axis: usize| (low[axis] - 1).max(self.frame.first[axis])..=(high[axis] + 1).min(self.frame.last()[axis]);
        let tiles = span(1).flat_map(|row| span(0).map(move |col| [col, row]));
        let covered = tiles.filter(|&tile| shape.covers(self.lattice.centre(tile)));
        let mut covers_any = false;
        for index in covered.filter_map(|tile| self.frame.shape.index(self.frame.cell(tile)?)) {
            self.codes[index] = code;
            covers_any = true;
        }
        self.has_meaning |= covers_any;
        Ok(covers_any)
    }

    pub fn into_values(mut self, warnings: &mut Vec<Message>) -> Result<Values> {
        memory::grow(&mut self.codes, self.frame.shape.cells(), Self::EMPTY)?;
        let empty =
            self.codes.contains(&Self::EMPTY).then(|| self.named(Some(NO_TILE), &Properties::default())).flatten();
        self.classes.meanings[usize::from(Self::EMPTY)] = empty.unwrap_or(Meaning::Cost(1.0));
        warnings.extend(self.legend.unmatched_warning());
        if !self.grazed_tiles.is_empty() {
            let words = format!(
                "the collision shapes of the tiles {} miss their centres, and were ignored; ",
                listed(&self.grazed_tiles)
            );
            let first = self.grazed_tiles.first().copied().unwrap_or_default();
            warnings.push(
                Message::new(words)
                    .then("name any that are walls, as in ")
                    .hint("legend", Setting::Text(format!("{first}=wall"))),
            );
        }
        if !self.has_meaning && empty.is_none() {
            let advice = Message::new("no tile is a wall or has a cost; name some, as in ");
            warnings.push(advice.hint("legend", Setting::Text("12=wall,water=5".into())));
        }
        Ok(Values::Classes { codes: self.codes, meanings: self.classes.meanings })
    }
}
