//! The scene, its questions and their answers: one method a question, with its fast path inside.

mod agents;
pub(crate) mod chunked;
pub(crate) mod chunked_layers;
pub(crate) mod edit;
pub(crate) mod field;
mod obstacles;
pub(crate) mod population;
mod question;
pub(crate) mod results;
mod rules;
pub(crate) mod scene;
pub(crate) mod search;
pub(crate) mod writer;
