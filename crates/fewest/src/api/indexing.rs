//! The calls that build, save and load an index.

use std::ops::ControlFlow;

use super::map::Map;
use crate::base::error::Result;
use crate::index::{Index, file};
use crate::plan::head_starts;
use crate::plan::run::{Kernels, Runner, SearchSettings};

impl Map {
    /// Builds an index that makes later point queries faster. They give the same costs as before.
    ///
    /// It takes from milliseconds to seconds, and repays that over thousands of queries.
    ///
    /// ```
    /// use fewest::{Grid, Map};
    /// let grid = Grid::with_wall((3, 3), &[1, 1, 1, 1, 0, 1, 1, 1, 1], 0)?;
    /// let mut map = Map::builder(grid.clone()).build()?;
    /// map.prepare()?;
    /// let saved = map.index_bytes()?.unwrap();
    ///
    /// let mut later = Map::builder(grid).build()?;
    /// later.load_index(&saved)?;
    /// assert!(later.is_prepared());
    /// assert_eq!(later.distance((0, 1), (2, 1))?, Some(4.0));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn prepare(&mut self) -> Result<()> {
        self.prepare_with_progress(|_| ControlFlow::Continue(()))
    }

    /// [`prepare`](Self::prepare) with a callback like that of [`Query::progress`](crate::Query::progress).
    pub fn prepare_with_progress(
        &mut self,
        callback: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<()> {
        let settings = SearchSettings { progress: Some(&callback), ..SearchSettings::default() };
        let index = Runner::new(self.world(), &mut Kernels::default(), settings).prepare()?;
        self.adopt(index)
    }

    /// Whether the map has an index.
    pub fn is_prepared(&self) -> bool {
        self.index.is_some()
    }

    /// The index as the bytes of a file, if there is one. Equal maps give equal bytes, so one that has outlived
    /// edits is built afresh.
    pub fn index_bytes(&self) -> Result<Option<Vec<u8>>> {
        let is_outdated = matches!(&self.index, Some(Index::Landmarks(landmarks)) if landmarks.are_of_earlier_map());
        let afresh = || Runner::new(self.world(), &mut Kernels::default(), SearchSettings::default()).prepare();
        let fresh = is_outdated.then(afresh).transpose()?;
        Ok(fresh.as_ref().or(self.index.as_ref()).map(|index| file::write(&self.terrain, index)).transpose()?)
    }

    /// Takes an index that was saved for an equal map. Anything else is an [`Error::BadIndex`](crate::Error::BadIndex).
    pub fn load_index(&mut self, bytes: &[u8]) -> Result<()> {
        self.adopt(file::read(&self.terrain, &self.views, bytes)?)
    }

    fn adopt(&mut self, mut index: Index) -> Result<()> {
        head_starts::fit(&mut index, &self.terrain, &self.views)?;
        self.index = Some(index);
        Ok(())
    }
}
