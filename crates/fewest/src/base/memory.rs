//! Memory whose size follows the input: running out of it is an error, and large arrays go on huge pages.
//!
//! This is the engine's only `unsafe` code.

use std::collections::BinaryHeap;

use bytemuck::Zeroable;

/// Below this many bytes, a huge page would be mostly waste.
const WORTH_ADVISING: usize = 4 << 20;

/// The system refused an allocation. Smaller than an `Error`, so that inner loops can pass it up for nothing.
#[derive(Clone, Copy, Debug)]
pub struct NoMemory {
    pub(crate) bytes: usize,
}

/// What was allocated, if it could be.
pub type Allocated<T> = Result<T, NoMemory>;

impl NoMemory {
    pub(crate) fn of<T>(count: usize) -> Self {
        Self { bytes: count.saturating_mul(size_of::<T>()) }
    }
}

/// An empty vector that will be filled.
pub fn with_capacity<T>(capacity: usize) -> Allocated<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(capacity).map_err(|_| NoMemory::of::<T>(capacity))?;
    advise_huge_pages(&values);
    Ok(values)
}

/// `len` copies of a value.
pub fn filled<T: Clone>(len: usize, value: T) -> Allocated<Vec<T>> {
    let mut values = with_capacity(len)?;
    values.resize(len, value);
    Ok(values)
}

/// A copy of a slice.
pub fn copy<T: Clone>(values: &[T]) -> Allocated<Vec<T>> {
    let mut copy = with_capacity(values.len())?;
    copy.extend_from_slice(values);
    Ok(copy)
}

/// All the items of an iterator.
#[inline]
pub fn collect<T>(items: impl IntoIterator<Item = T>) -> Allocated<Vec<T>> {
    let mut items = items.into_iter();
    let (least, most) = items.size_hint();
    let mut values = with_capacity(least)?;
    if most == Some(least) {
        values.extend(items);
    } else {
        items.try_for_each(|item| push(&mut values, item))?;
    }
    Ok(values)
}

/// Zeros that the system provides a small page at a time, so that a search pays only for what it visits.
pub(crate) fn lazy_zeros<T: Zeroable>(len: usize) -> Allocated<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| NoMemory::of::<T>(len))
}

/// Zeros that the system provides a huge page at a time, as they are first touched.
pub fn zeros<T: Zeroable>(len: usize) -> Allocated<Vec<T>> {
    let values = lazy_zeros(len)?;
    advise_huge_pages(&values);
    Ok(values)
}

/// Makes sure of `len` lazy zeros in scratch memory that is all zeros between searches.
pub(crate) fn ensure_zeros<T: Zeroable>(values: &mut Vec<T>, len: usize) -> Allocated<()> {
    if values.len() < len {
        // Freed first, so that the old and the new are never held together.
        *values = Vec::new();
        *values = lazy_zeros(len)?;
    }
    Ok(())
}

/// Lengthens a vector to at least `len`, without the doubling that `resize` alone would ask for.
pub fn grow<T: Clone>(values: &mut Vec<T>, len: usize, value: T) -> Allocated<()> {
    if values.len() < len {
        values.try_reserve_exact(len - values.len()).map_err(|_| NoMemory::of::<T>(len))?;
        values.resize(len, value);
    }
    Ok(())
}

/// Makes sure that a list which is written past its end, to append without a branch, has the room.
#[inline(always)]
pub(crate) fn make_room<T: Clone + Default>(list: &mut Vec<T>, len: usize) -> Allocated<()> {
    #[cold]
    fn enlarge<T: Clone + Default>(list: &mut Vec<T>, len: usize) -> Allocated<()> {
        grow(list, len + len / 4, T::default())
    }
    if list.len() < len { enlarge(list, len) } else { Ok(()) }
}

/// Makes sure that `more` items can be appended without another allocation.
#[inline(always)]
pub fn reserve<T>(values: &mut Vec<T>, more: usize) -> Allocated<()> {
    #[cold]
    #[inline(never)]
    fn enlarge<T>(values: &mut Vec<T>, more: usize) -> Allocated<()> {
        values.try_reserve(more).map_err(|_| NoMemory::of::<T>(values.len().saturating_add(more)))
    }
    if values.capacity() - values.len() < more { enlarge(values, more) } else { Ok(()) }
}

/// Appends one item.
#[inline(always)]
pub fn push<T>(values: &mut Vec<T>, value: T) -> Allocated<()> {
    reserve(values, 1)?;
    values.push(value);
    Ok(())
}

#[inline(always)]
pub(crate) fn push_to_heap<T: Ord>(heap: &mut BinaryHeap<T>, value: T) -> Allocated<()> {
    if heap.len() == heap.capacity() {
        heap.try_reserve(1).map_err(|_| NoMemory::of::<T>(2 * heap.len()))?;
    }
    heap.push(value);
    Ok(())
}

/// Makes sure that a hash map can take one more entry.
#[inline]
pub(crate) fn reserve_entry<K: Eq + std::hash::Hash, V>(map: &mut rustc_hash::FxHashMap<K, V>) -> Allocated<()> {
    map.try_reserve(1).map_err(|_| NoMemory::of::<(K, V)>(2 * map.len()))
}

/// A search visits a few cells of very many rows in turn, and misses the TLB on each with small pages.
/// Measured: a 3,000² float field takes a fifth less time with this.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn advise_huge_pages<T>(values: &Vec<T>) {
    const PAGE: usize = 4096;
    let start = values.as_ptr().cast::<u8>();
    let bytes = values.capacity() * size_of::<T>();
    if bytes >= WORTH_ADVISING {
        let lead = start.addr() % PAGE;
        // SAFETY: MADV_HUGEPAGE changes neither the contents nor the protection of any page, and every
        // page of the range holds a part of this allocation. If it fails, the pages stay small.
        unsafe { libc::madvise(start.wrapping_sub(lead).cast_mut().cast(), bytes + lead, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages<T>(_: &Vec<T>) {
    let _ = WORTH_ADVISING;
}

/// Asks for the cache line at an address, which need not be one that may be read.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads a value nor faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(std::ptr::without_provenance(address))
    };
    let _ = address;
}
