//! The command line, run as a user runs it.

mod files;
mod harness;
mod judge;
mod maps;
mod queries;
mod rules;
