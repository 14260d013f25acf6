//! The C interface. Its rules open `include/fewest.h`, and each `unsafe` here rests on the one about pointers.
//!
//! A handle or a single result crosses as a reference, whose null is `None`. Only arrays and text need `unsafe`.
#![allow(unsafe_code, reason = "this crate is the C boundary")]
#![allow(clippy::missing_safety_doc, reason = "the header states the rules once, for all calls")]

mod boundary;
mod cell;
mod notices;

// The header has their calls in this order.
mod status;

mod map;
mod options;
mod questions;

mod path;

mod field;

mod agents;

mod edits;

mod cancelling;
