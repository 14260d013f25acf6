//! C's pointers, checked as far as they can be.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::status::{Outcome, invalid};

/// A pointer that may not be null.
#[inline]
pub fn need<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| invalid(format_args!("`{name}` is NULL")))
}

/// The place of a new handle. It holds NULL until the call has succeeded.
#[inline]
pub fn emptied<'a, T>(out: Option<&'a mut MaybeUninit<Option<Box<T>>>>, name: &str) -> Outcome<&'a mut Option<Box<T>>> {
    Ok(need(out, name)?.write(None))
}

/// A handle that a call changes, and so is not `const` in C. Other threads may use it meanwhile, so it is no `&mut`.
///
/// # Safety
/// Unless it is null, it is a handle that is not freed for `'a`.
#[inline]
pub unsafe fn to_edit<'a, T>(handle: *mut T) -> Option<&'a T> {
    // SAFETY: the caller's promise.
    unsafe { handle.as_ref() }
}

fn check_array<T>(items: *const T, count: usize, name: &str) -> Outcome {
    if items.is_null() {
        Err(invalid(format_args!("`{name}` is NULL, but its count is {count}")))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(invalid(format_args!("`{name}` cannot have {count} items; was its count negative?")))
    } else if !items.is_aligned() {
        Err(invalid(format_args!("`{name}` is not aligned for its type")))
    } else {
        Ok(())
    }
}

/// # Safety
/// Unless it is null, it points at so many items, which nothing changes for `'a`.
pub unsafe fn array<'a, T>(items: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(items, count, name)?;
    // SAFETY: it is aligned, not null and of a possible size; the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// # Safety
/// Unless it is null, it points at text that ends in NUL, and that nothing changes for `'a`.
pub unsafe fn utf8<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    need((!text.is_null()).then_some(()), name)?;
    // SAFETY: it is not null; the caller vouches for the rest.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| invalid(format_args!("`{name}` is not UTF-8")))
}

/// The caller's memory for a result, which may hold anything yet.
pub struct Buffer<'a, T> {
    slots: &'a mut [MaybeUninit<T>],
    name: &'static str,
}

impl<T> Buffer<'_, T> {
    /// # Safety
    /// Unless it is null, it points at room for so many items, which nothing else uses while this lives.
    pub unsafe fn new(items: *mut T, count: usize, name: &'static str) -> Outcome<Self> {
        if count == 0 {
            return Ok(Self { slots: &mut [], name });
        }
        check_array(items, count, name)?;
        // SAFETY: as in `array`, and the slots are never read.
        Ok(Self { slots: unsafe { std::slice::from_raw_parts_mut(items.cast(), count) }, name })
    }

    /// Where the caller knows the size, any other shows a mistake, such as another map's buffer.
    pub fn of_exactly(self, count: usize) -> Outcome<Self> {
        if self.slots.len() == count { Ok(self) } else { Err(self.misfit(count)) }
    }

    pub fn fill(self, items: impl IntoIterator<Item = T>) {
        for (slot, item) in self.slots.iter_mut().zip(items) {
            slot.write(item);
        }
    }

    /// Writes a list and its count, by the header's rule for lists.
    pub fn list(self, items: impl ExactSizeIterator<Item = T>, count: Option<&mut MaybeUninit<usize>>) -> Outcome {
        need(count, "count")?.write(items.len());
        if (1..items.len()).contains(&self.slots.len()) {
            return Err(self.misfit(items.len()));
        }
        self.fill(items);
        Ok(())
    }

    fn misfit(&self, count: usize) -> crate::status::Failure {
        invalid(format_args!("`{}` has room for {}, but there are {count}", self.name, self.slots.len()))
    }
}

const HALF_CHANGED: &str = "an earlier fault left this handle half changed; free it";

#[inline]
pub fn read<T>(lock: &RwLock<T>) -> Outcome<RwLockReadGuard<'_, T>> {
    lock.read().map_err(|_| invalid(HALF_CHANGED))
}

#[inline]
pub fn write<T>(lock: &RwLock<T>) -> Outcome<RwLockWriteGuard<'_, T>> {
    lock.write().map_err(|_| invalid(HALF_CHANGED))
}
