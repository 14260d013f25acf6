//! Stands in for `proj.rs` where no map has a reference system. In WebAssembly those libraries export calls of their
//! own, so the linker would keep all of them if they were so much as named.

use super::system::System;
use super::units::Unit;
use super::wkt::Node;

pub(super) enum Conversion {}

impl Conversion {
    pub fn to_degrees(_: &System, _: &Node) -> Option<(Self, [f64; 2])> {
        None
    }

    pub fn to_wgs84(_: &str, _: Option<[f64; 2]>) -> impl Iterator<Item = Self> {
        std::iter::empty()
    }

    pub fn forward(&self, _: [f64; 2]) -> Option<[f64; 2]> {
        match *self {}
    }

    pub fn back(&self, _: [f64; 2]) -> Option<[f64; 2]> {
        match *self {}
    }
}

pub(super) fn wkt_by_code(_: u16) -> Option<String> {
    None
}

pub(super) fn vertical_by_code(_: u16) -> Option<(Unit, String)> {
    None
}

pub(super) fn datum_code(_: &str) -> Option<u32> {
    None
}

pub(super) fn parse_wkt(_: &str) -> Option<Node> {
    None
}
