//! The flags that commands share. Each group fills in its part of a spec.

mod edges;
pub mod encoding;
pub mod ends;
pub mod map;
pub mod rules;
pub mod search;
