//! Sorts that many callers share. Each type and key that the standard sort is given costs 5 KB of code.

use super::memory::{self, Allocated};

/// A stable sort by two numbers, for lists that are short or seldom sorted.
pub(crate) fn sort_by_numbers<T: Copy>(items: &mut [T], key: impl Fn(&T) -> [u64; 2]) -> Allocated<()> {
    if items.is_sorted_by_key(&key) {
        return Ok(());
    }
    let mut order = memory::collect(items.iter().map(key).zip(0usize..))?;
    order.sort_unstable();
    let unsorted = memory::copy(items)?;
    items.iter_mut().zip(order).for_each(|(item, (_, index))| *item = unsorted[index]);
    Ok(())
}

/// Two 32-bit numbers as one part of a key.
pub(crate) fn joined(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// Sorts cells, and the costs of each from the least.
pub(crate) fn sort_by_cell(costs: &mut [(u32, f64)]) {
    costs.sort_unstable_by_key(|&(at, cost)| (at, cost.to_bits()));
}
