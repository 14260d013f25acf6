//! Priority queues, each for one kind of key.

pub(crate) mod buckets;
pub(crate) mod radix;
pub(crate) mod stacks;
