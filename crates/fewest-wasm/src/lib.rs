//! What `js/` calls. Values come in on a [tape](tape), and results go out as arrays of numbers.

mod agents;
mod field;
mod judge;
mod map;
mod notices;
mod packing;
mod tape;
