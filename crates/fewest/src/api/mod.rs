//! What a program calls: maps, queries, and their answers.

mod avoiding;
mod batch;
pub(crate) mod best_paths;
pub(crate) mod builder;
mod closest;
mod corridors;
mod edges;
mod edits;
pub(crate) mod field;
mod history;
mod indexing;
pub(crate) mod lending;
pub(crate) mod lift;
pub(crate) mod map;
mod matrix;
pub(crate) mod network;
pub(crate) mod path;
mod profile;
pub(crate) mod puzzle;
pub(crate) mod query;
mod question;
pub(crate) mod searcher;
mod steering;
pub(crate) mod workspace;
pub(crate) mod zone;
