//! The engine's tests, in one program so that they share the oracle.

mod any_angle;
mod avoiding;
mod bricks;
mod contract;
mod edges;
mod edits;
mod game;
mod integer_tiles;
mod kernels;
mod large;
mod layers;
mod limits;
mod methods;
mod oracle;
mod point_queries;
mod puzzles;
mod rules;
mod sight;
mod small;
mod smooth;
mod steering;
mod stops;
mod tiles;
mod travel_modes;
mod worlds;
mod zones;
