//! Which zone each of some places belongs to.
//!
//! Places with one id, or one value in a raster, are a zone. So are the cells of a line or a polygon. Any other place
//! is a zone of its own.

use fewest::internal::memory;
use rustc_hash::FxHashMap;

use fewest_io::Id;
use fewest_io::internal::{Location, Result};

#[derive(Clone, Default)]
pub(crate) struct Zones {
    places: usize,
    /// The zone of each place, and the id of each zone. Both are empty while each place is its own zone, with no id.
    zone_of: Vec<u32>,
    ids: Vec<Option<Id>>,
    by_id: FxHashMap<Id, u32>,
    has_shapes_or_ids: bool,
    /// The value of the last place, if that named its zone.
    last_value: Option<f64>,
}

impl Zones {
    /// Some number of places, each a zone of its own with no id.
    #[inline]
    pub fn plain(places: usize) -> Self {
        Self { places, ..Self::default() }
    }

    /// How many places there are.
    pub fn places(&self) -> usize {
        self.places
    }

    pub fn add(&mut self, location: &Location) -> Result<()> {
        // The cells of a mask, or of one zone of a raster, mostly follow each other.
        if let Some(&zone) =
            self.zone_of.last().filter(|_| location.value.is_some() && location.value == self.last_value)
        {
            self.places += 1;
            return Ok(memory::push(&mut self.zone_of, zone)?);
        }
        let by_value = location.zone();
        self.last_value = location.value.filter(|_| by_value.is_some());
        let id = location.id.or(by_value.as_ref());
        self.has_shapes_or_ids |= location.id.is_some() || location.piece.is_some();
        if id.is_some() || location.piece.is_some() || !self.is_plain() {
            if self.is_plain() {
                self.zone_of = memory::collect(0..self.places as u32)?;
                self.ids = memory::filled(self.places, None)?;
            }
            let known = match (id, location.piece) {
                (_, Some(piece)) if !piece.is_first => self.zone_of.last().copied(),
                (Some(id), _) => self.by_id.get(id).copied(),
                (None, _) => None,
            };
            memory::push(&mut self.zone_of, known.unwrap_or(self.ids.len() as u32))?;
            if known.is_none() {
                self.by_id.extend(id.map(|id| (id.clone(), self.ids.len() as u32)));
                memory::push(&mut self.ids, id.cloned())?;
            }
        }
        self.places += 1;
        Ok(())
    }

    /// Puts the zones of rasters in the order of their values.
    pub fn finish(&mut self) {
        if self.has_shapes_or_ids || self.ids.contains(&None) {
            return;
        }
        let unsorted = self.ids.clone();
        self.ids.sort_unstable();
        let place_of: Vec<usize> = unsorted.iter().map(|id| self.ids.partition_point(|other| other < id)).collect();
        self.zone_of.iter_mut().for_each(|zone| *zone = place_of[*zone as usize] as u32);
    }

    /// Makes its one place so many places of the same zone.
    pub fn repeat(&mut self, count: usize) -> Result<()> {
        self.places = count;
        if !self.is_plain() {
            self.zone_of = memory::zeros(count)?;
        }
        Ok(())
    }

    pub fn is_plain(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn len(&self) -> usize {
        if self.is_plain() { self.places } else { self.ids.len() }
    }

    pub fn zone_of(&self, place: usize) -> usize {
        self.zone_of.get(place).map_or(place, |&zone| zone as usize)
    }

    /// A zone's id, if it has one.
    pub fn id(&self, zone: usize) -> Option<&Id> {
        self.ids.get(zone)?.as_ref()
    }

    /// The id of each zone, or its number if it has none. A number that another zone has as its id is written as `#3`.
    pub fn ids(&self) -> Vec<Id> {
        let numbered = |zone: usize| {
            Some(Id::Number(zone as i64))
                .filter(|id| !self.by_id.contains_key(id))
                .unwrap_or_else(|| Id::Text(format!("#{zone}")))
        };
        (0..self.len()).map(|zone| self.id(zone).cloned().unwrap_or_else(|| numbered(zone))).collect()
    }

    /// Whether every zone has an id that a raster can hold.
    pub fn has_labels(&self) -> bool {
        !self.is_plain() && self.ids.iter().all(|id| id.as_ref().is_some_and(|id| id.label().is_some()))
    }

    /// What a raster of labels holds for a place: its id, or else its zone's number. Without shapes or ids, its own.
    pub fn labels(&self) -> impl Fn(usize) -> i32 {
        let has_labels = self.has_labels();
        move |place| match self.id(self.zone_of(place)).and_then(Id::label) {
            Some(label) if has_labels => label,
            _ if self.has_shapes_or_ids => self.zone_of(place) as i32,
            _ => place as i32,
        }
    }
}
