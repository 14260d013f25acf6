//! Stands in for `proj.rs` where no map has a reference system. In WebAssembly those libraries export calls of their
//! own, so the linker would keep all of them if they were so much as named.

use super::wkt::Node;

pub(super) enum Proj {}

impl Proj {
    pub fn from_proj_string(_: &str) -> Result<Self, ()> {
        Err(())
    }

    pub fn ellipse_parameters(&self) -> (f64, f64) {
        match *self {}
    }

    pub fn is_latlong(&self) -> bool {
        match *self {}
    }
}

pub(super) fn transform_xy(from: &Proj, _: &Proj, _: f64, _: f64) -> Result<(f64, f64), ()> {
    match *from {}
}

pub(super) fn wkt_to_projstring(_: &str) -> Result<String, ()> {
    Err(())
}

pub(super) fn parse_wkt(_: &str) -> Option<Node> {
    None
}

pub(super) fn definitions(_: u16) -> Option<[&'static str; 2]> {
    None
}
