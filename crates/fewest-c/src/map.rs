//! A map: where it comes from, what it holds, and its index.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Arc, RwLock};

use fewest::Shape;
use fewest::internal::memory;
use fewest_io::scene::{Element, Frame, MapSpec, Place, Scene, Tell, plain_raster, unused_option};
use fewest_io::{Disk, Resolver};

use crate::boundary::{Buffer, array, emptied, need, read, to_edit, utf8, write};
use crate::cell::{Cell, Point};
use crate::options::Options;
use crate::status::{Outcome, Status, guard, invalid};
use crate::telling::Audience;

/// Costs, and the rules for moving over them. It is checked and packed once, and asked often.
pub struct Map {
    pub(crate) scene: RwLock<Scene>,
    pub(crate) shape: Shape,
    pub(crate) audience: Audience,
}

impl Map {
    fn load(options: Option<&Options>, load: impl FnOnce(MapSpec, Tell) -> Outcome<Scene>) -> Outcome<Box<Self>> {
        let options = Options::or_none(options);
        let audience = options.audience(Audience::default());
        let scene = audience.hear(|tell| {
            if options.can_be_cancelled() {
                tell(unused_option("canceller", "the making of a map"));
            }
            load(options.spec()?, tell)
        })?;
        let shape = scene.map.shape();
        if shape.layers().is_some() {
            return Err(scene
                .blame(fewest::Error::Invalid("this is a volume, but C has flat maps alone".into()))
                .into());
        }
        Ok(Box::new(Self { scene: scene.into(), shape, audience }))
    }
}

/// # Safety
/// As for [`array`].
unsafe fn of_array<T: Element>(
    sides: [usize; 2],
    costs: *const T,
    count: usize,
    options: Option<&Options>,
    map: Option<&mut MaybeUninit<Option<Box<Map>>>>,
) -> Status {
    guard(|| {
        let map = emptied(map, "map")?;
        let shape = Shape::from((sides[0], sides[1])).check()?;
        // SAFETY: the caller's promise.
        let raster = plain_raster(shape, unsafe { array(costs, count, "costs") }?)?;
        *map = Some(Map::load(options, |spec, tell| Ok(Scene::of_array(raster, spec, Arc::new(Disk), tell)?))?);
        Ok(())
    })
}

/// From rows * cols costs, row by row. Walls are INFINITY, NAN and the option "wall".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_from_doubles(
    rows: usize,
    cols: usize,
    costs: *const f64,
    count: usize,
    options: Option<&Options>,
    map: Option<&mut MaybeUninit<Option<Box<Map>>>>,
) -> Status {
    // SAFETY: the rule for pointers.
    unsafe { of_array([rows, cols], costs, count, options, map) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_from_floats(
    rows: usize,
    cols: usize,
    costs: *const f32,
    count: usize,
    options: Option<&Options>,
    map: Option<&mut MaybeUninit<Option<Box<Map>>>>,
) -> Status {
    // SAFETY: the rule for pointers.
    unsafe { of_array([rows, cols], costs, count, options, map) }
}

/// Integers that hold 0 need the option "wall", as a number or as "none", or else a "legend".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_from_ints(
    rows: usize,
    cols: usize,
    costs: *const i32,
    count: usize,
    options: Option<&Options>,
    map: Option<&mut MaybeUninit<Option<Box<Map>>>>,
) -> Status {
    // SAFETY: the rule for pointers.
    unsafe { of_array([rows, cols], costs, count, options, map) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_from_bytes(
    rows: usize,
    cols: usize,
    costs: *const u8,
    count: usize,
    options: Option<&Options>,
    map: Option<&mut MaybeUninit<Option<Box<Map>>>>,
) -> Status {
    // SAFETY: the rule for pointers.
    unsafe { of_array([rows, cols], costs, count, options, map) }
}

/// From a file of any format, which is recognised by its content.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_read(
    file: *const c_char,
    options: Option<&Options>,
    map: Option<&mut MaybeUninit<Option<Box<Map>>>>,
) -> Status {
    guard(|| {
        let map = emptied(map, "map")?;
        // SAFETY: the rule for pointers.
        let file = unsafe { utf8(file, "file") }?.as_ref();
        *map = Some(Map::load(options, |spec, tell| {
            Ok(Scene::parse(file, Disk.read(file)?, spec, Arc::new(Disk), tell)?)
        })?);
        Ok(())
    })
}

/// The same from a file's content, as a game's archive gives it. Files that it refers to are sought beside `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_parse(
    name: *const c_char,
    content: *const u8,
    size: usize,
    options: Option<&Options>,
    map: Option<&mut MaybeUninit<Option<Box<Map>>>>,
) -> Status {
    guard(|| {
        let map = emptied(map, "map")?;
        // SAFETY: the rule for pointers.
        let (name, content) = unsafe { (utf8(name, "name")?, array(content, size, "content")?) };
        let parse =
            |spec, tell: Tell| Ok(Scene::parse(name.as_ref(), memory::copy(content)?, spec, Arc::new(Disk), tell)?);
        *map = Some(Map::load(options, parse)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_free(map: Option<Box<Map>>) {
    drop(map);
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_shape(
    map: Option<&Map>,
    rows: Option<&mut MaybeUninit<usize>>,
    cols: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let shape = need(map, "map")?.shape;
        need(rows, "rows")?.write(shape.rows());
        need(cols, "cols")?.write(shape.cols());
        Ok(())
    })
}

/// Each cell's cost as it is now, row by row, with INFINITY for walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_costs(map: Option<&Map>, costs: *mut f64, count: usize) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(costs, count, "costs") }?.of_exactly(map.shape.cells())?;
        buffer.fill(read(&map.scene)?.costs()?);
        Ok(())
    })
}

/// The cells that hold some letters, or the objects of a level that have this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_find(
    map: Option<&Map>,
    text: *const c_char,
    cells: *mut Cell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let map = need(map, "map")?;
        // SAFETY: the rule for pointers.
        let (text, buffer) = unsafe { (utf8(text, "text")?, Buffer::new(cells, capacity, "cells")?) };
        let place = [Place::Letters(text.into())];
        let find = |tell: Tell| -> Outcome<_> { Ok(read(&map.scene)?.cells(&place, Frame::Cells, tell)?) };
        buffer.list(map.audience.hear(find)?.into_iter().map(Cell::from), count)
    })
}

/// The cell that holds a point, on a map whose file places it in the world.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_cell_at(map: Option<&Map>, point: Point, cell: Option<&mut MaybeUninit<Cell>>) -> Status {
    guard(|| {
        let scene = read(&need(map, "map")?.scene)?;
        need(cell, "cell")?.write(scene.info().world()?.cell([point.x, point.y])?.into());
        Ok(())
    })
}

/// The centre of a cell, on such a map.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_point_of(map: Option<&Map>, cell: Cell, point: Option<&mut MaybeUninit<Point>>) -> Status {
    guard(|| {
        let scene = read(&need(map, "map")?.scene)?;
        let [x, y] = scene.info().world()?.point_at(cell.numbers());
        need(point, "point")?.write(Point { x, y });
        Ok(())
    })
}

/// Builds an index that makes paths and distances faster, until the next edit. The options are for a canceller.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_prepare(map: *mut Map, options: Option<&Options>) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| {
        let watch = Options::or_none(options).unnamed("`prepare`")?.watch()?;
        Ok(write(&need(map, "map")?.scene)?.map.prepare_with_progress(watch)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_is_prepared(map: Option<&Map>, is_prepared: Option<&mut MaybeUninit<bool>>) -> Status {
    guard(|| {
        need(is_prepared, "is_prepared")?.write(read(&need(map, "map")?.scene)?.map.is_prepared());
        Ok(())
    })
}

/// The index, as the file that `fewest prepare` writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_index_bytes(
    map: Option<&Map>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let buffer = unsafe { Buffer::new(bytes, capacity, "bytes") }?;
        let index = read(&need(map, "map")?.scene)?.map.try_index_bytes()?;
        buffer.list(index.ok_or_else(|| invalid("the map has no index; prepare it first"))?.into_iter(), count)
    })
}

/// Takes an index that was made for an equal map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_load_index(map: *mut Map, bytes: *const u8, count: usize) -> Status {
    // SAFETY: the rule for pointers.
    let map = unsafe { to_edit(map) };
    guard(|| {
        // SAFETY: the rule for pointers.
        let bytes = unsafe { array(bytes, count, "bytes") }?;
        Ok(write(&need(map, "map")?.scene)?.map.load_index(bytes)?)
    })
}
