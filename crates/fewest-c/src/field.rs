//! A field, and steering by it.

use std::mem::MaybeUninit;
use std::sync::RwLock;

use fewest::Shape;
use fewest::internal::memory;
use fewest_scene::SceneField;

use crate::boundary::{Buffer, array, emptied, need, read, to_edit, write};
use crate::cell::{Cell, Stacking};
use crate::map::Map;
use crate::path::Path;
use crate::status::{Status, guard};

/// The distance of every cell from its nearest source. Its buffers have rows * cols items, row by row.
pub struct Field {
    found: RwLock<SceneField>,
    shape: Shape,
}

impl Field {
    pub(crate) fn boxed(found: SceneField) -> Box<Self> {
        Box::new(Self { shape: found.field.shape(), found: found.into() })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_field_free(field: Option<Box<Field>>) {
    drop(field);
}

/// INFINITY for walls, and for cells that were not reached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_field_distances(field: Option<&Field>, distances: *mut f64, count: usize) -> Status {
    guard(|| {
        let field = need(field, "field")?;
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(distances, count, "distances") }?.of_exactly(field.shape.cells())?;
        buffer.fill(read(&field.found)?.field.distances().iter().copied());
        Ok(())
    })
}

/// One cell's distance; INFINITY for a wall, or a cell that was not reached.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_field_distance(
    field: Option<&Field>,
    cell: Cell,
    distance: Option<&mut MaybeUninit<f64>>,
) -> Status {
    guard(|| {
        let Field { found, shape, .. } = need(field, "field")?;
        let index = shape.locate(Stacking::of(*shape).cell(cell)?)?;
        need(distance, "distance")?.write(read(found)?.field.distances()[index]);
        Ok(())
    })
}

/// Which source is nearest to each cell; -1 if none was reached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_field_labels(field: Option<&Field>, labels: *mut i32, count: usize) -> Status {
    guard(|| {
        let field = need(field, "field")?;
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(labels, count, "labels") }?.of_exactly(field.shape.cells())?;
        buffer.fill(read(&field.found)?.labels()?.iter().copied());
        Ok(())
    })
}

/// Each cell's next step toward its nearest source, as row * cols + col: its own at a source, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_field_flow(field: Option<&Field>, flow: *mut i32, count: usize) -> Status {
    guard(|| {
        let field = need(field, "field")?;
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(flow, count, "flow") }?.of_exactly(field.shape.cells())?;
        buffer.fill(read(&field.found)?.field.flow()?.iter().copied());
        Ok(())
    })
}

/// Moves each cell of a crowd one step toward its nearest source, in place. One with no next step stays where it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_field_next_steps(field: Option<&Field>, cells: *mut Cell, count: usize) -> Status {
    // SAFETY: the rule for pointers.
    unsafe { steer(field, cells, count, false) }
}

/// Moves a crowd one step, in place, so that no two share a cell or swap cells: some wait, or step aside.
/// No two may start on one cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_field_next_steps_apart(
    field: Option<&Field>,
    cells: *mut Cell,
    count: usize,
) -> Status {
    // SAFETY: the rule for pointers.
    unsafe { steer(field, cells, count, true) }
}

/// # Safety
/// As for [`Buffer::new`], and the cells are initialised.
unsafe fn steer(field: Option<&Field>, cells: *mut Cell, count: usize, apart: bool) -> Status {
    guard(|| {
        let field = need(field, "field")?;
        // SAFETY: the caller's promise.
        let given = unsafe { array(cells, count, "cells") }?;
        let stacking = Stacking::of(field.shape);
        let mut crowd = memory::with_capacity(count)?;
        for &cell in given {
            crowd.push(stacking.cell(cell)?);
        }
        let steps = read(&field.found)?.next_steps(crowd, apart)?;
        // SAFETY: the same, and `given` is no longer used.
        unsafe { Buffer::new(cells, count, "cells") }?.fill(steps.into_iter().map(|cell| stacking.to_c(cell)));
        Ok(())
    })
}

/// A best path between a cell and its nearest source; NULL if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_field_path_to(
    field: Option<&Field>,
    cell: Cell,
    path: Option<&mut MaybeUninit<Option<Box<Path>>>>,
) -> Status {
    guard(|| {
        let path = emptied(path, "path")?;
        let field = need(field, "field")?;
        let stacking = Stacking::of(field.shape);
        *path = read(&field.found)?.route_to(stacking.cell(cell)?)?.map(|route| Path::boxed(route, stacking));
        Ok(())
    })
}

/// A field whose flow leads away from these sources. With a `fear` a little over 1, it leaves dead ends.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_field_flee(
    field: Option<&Field>,
    fear: f64,
    fled: Option<&mut MaybeUninit<Option<Box<Field>>>>,
) -> Status {
    guard(|| {
        let fled = emptied(fled, "fled")?;
        let field = need(field, "field")?;
        *fled = Some(Field::boxed(read(&field.found)?.flee(fear)?));
        Ok(())
    })
}

/// Brings a field up to date with its map's edits, in time for what they change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_field_repair(field: *mut Field, map: Option<&Map>) -> Status {
    // SAFETY: the rule for pointers.
    let field = unsafe { to_edit(field) };
    guard(|| {
        let scene = read(&need(map, "map")?.scene)?;
        Ok(write(&need(field, "field")?.found)?.field.repair(scene.map())?)
    })
}
