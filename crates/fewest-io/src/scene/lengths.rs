//! Whether a map is measured on the globe or as a plane.

use fewest::{Globe, Moves};

use super::spec::MapSpec;
use crate::MapInfo;
use crate::message::Message;

impl MapSpec {
    fn has_own_lengths(&self) -> bool {
        self.planar || self.spacing.is_some()
    }

    pub(super) fn globe_of(&self, info: &MapInfo) -> Option<Globe> {
        let is_plane = self.has_own_lengths() || self.moves == Some(Moves::Any);
        self.globe.or_else(|| info.georeference().filter(|_| !is_plane)?.globe())
    }

    /// With the others that the map's file gave rise to.
    pub(super) fn warnings_of_lengths(&self, info: &MapInfo) -> Vec<Message> {
        if self.has_own_lengths() || self.globe_of(info).is_some() {
            return info.messages(self.has_own_lengths());
        }
        info.messages(true)
            .into_iter()
            .chain(info.georeference().and_then(|world| world.distortion_warning()))
            .collect()
    }
}
