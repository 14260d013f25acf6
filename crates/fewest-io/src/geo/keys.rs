//! A GeoTIFF's keys (OGC GeoTIFF 1.1).

use serde::{Deserialize, Serialize};

pub(super) const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
pub(super) const CITATION: u16 = 1026;
pub(super) const GEOGRAPHIC_CODE: u16 = 2048;
pub(super) const PROJECTED_CODE: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
pub(super) const VERTICAL_CODE: u16 = 4096;

/// Values of keys.
pub(super) const PROJECTED: u16 = 1;
pub(super) const GEOGRAPHIC: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;

/// Where a key's value is.
const IN_KEY: u16 = 0;
const IN_DOUBLES: u16 = 34736;
const IN_TEXT: u16 = 34737;

/// What comes before a WKT in a citation.
const WKT_MARK: &str = "ESRI PE String = ";

/// The keys, and the numbers and the text that they point into.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GeoKeys {
    /// Four numbers of header, and four for each key: its id, the tag that holds it, its length, and its value.
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    /// In ASCII, since the keys count its bytes.
    pub text: String,
}

impl GeoKeys {
    fn with(model: u16, key: [u16; 4], text: String) -> Self {
        let directory = [[1, 1, 0, 3], [MODEL_TYPE, IN_KEY, 1, model], [RASTER_TYPE, IN_KEY, 1, PIXEL_IS_AREA], key];
        Self { directory: directory.concat(), doubles: Vec::new(), text }
    }

    pub(super) fn of_code(code: u16, is_geographic: bool) -> Self {
        let (model, id) = if is_geographic { (GEOGRAPHIC, GEOGRAPHIC_CODE) } else { (PROJECTED, PROJECTED_CODE) };
        Self::with(model, [id, IN_KEY, 1, code], String::new())
    }

    /// A user-defined model whose citation is the WKT: how GDAL and ArcGIS keep what has no code.
    pub(super) fn citing(wkt: &str) -> Option<Self> {
        let text = format!("{WKT_MARK}{wkt}|");
        Some(Self::with(USER_DEFINED, [PROJECTED_CITATION, IN_TEXT, text.len().try_into().ok()?, 0], text))
    }

    pub(super) fn cited_wkt(&self) -> Option<&str> {
        self.text.split_once(WKT_MARK)?.1.split('|').next()
    }

    /// Whether there are more keys than the model and the raster type.
    pub fn name_a_system(&self) -> bool {
        self.entries().any(|&[id, ..]| id > CITATION)
    }

    /// Whether they say how heights are measured.
    pub fn name_heights(&self) -> bool {
        self.entries().any(|&[id, ..]| id == VERTICAL_CODE)
    }

    /// Whether the tie point is a cell's centre. From then on it is the corner, as in all that is written.
    pub fn take_pixel_is_point(&mut self) -> bool {
        let mut entries = self.directory.as_chunks_mut::<4>().0.iter_mut().skip(1);
        let entry = entries.find(|entry| **entry == [RASTER_TYPE, IN_KEY, 1, PIXEL_IS_POINT]);
        entry.map(|[.., value]| *value = PIXEL_IS_AREA).is_some()
    }

    fn entries(&self) -> impl Iterator<Item = &[u16; 4]> {
        self.directory.as_chunks::<4>().0.iter().skip(1)
    }

    fn span(&self, id: u16, place: u16) -> Option<std::ops::Range<usize>> {
        let &[.., len, start] = self.entries().find(|entry| entry[..2] == [id, place])?;
        Some(start.into()..usize::from(start) + usize::from(len))
    }

    /// Unless it is undefined or user-defined.
    pub(super) fn code(&self, id: u16) -> Option<u16> {
        let &[.., code] = self.entries().find(|entry| entry[..2] == [id, IN_KEY])?;
        (1..USER_DEFINED).contains(&code).then_some(code)
    }

    pub(super) fn numbers(&self, id: u16) -> &[f64] {
        self.span(id, IN_DOUBLES).and_then(|span| self.doubles.get(span)).unwrap_or_default()
    }

    /// The number held by the first of some keys that is present.
    pub(super) fn number(&self, ids: &[u16]) -> Option<f64> {
        ids.iter().find_map(|&id| self.numbers(id).first().copied())
    }

    pub(super) fn words(&self, id: u16) -> Option<&str> {
        self.text.get(self.span(id, IN_TEXT)?.start..)?.split('|').next()
    }
}
