//! What a program calls: maps, queries, and their answers.

pub(crate) mod batch;
pub(crate) mod best_paths;
pub(crate) mod builder;
mod closest;
mod corridors;
pub(crate) mod dispatcher;
mod edges;
mod edits;
pub(crate) mod field;
pub(crate) mod fleet;
mod history;
mod indexing;
pub(crate) mod lending;
pub(crate) mod lift;
pub(crate) mod map;
mod matrix;
pub(crate) mod network;
mod overlay;
pub(crate) mod path;
mod profile;
pub(crate) mod puzzle;
pub(crate) mod query;
mod question;
pub(crate) mod searcher;
mod steering;
pub(crate) mod workspace;
pub(crate) mod zone;
