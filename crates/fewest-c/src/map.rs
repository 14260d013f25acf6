//! A map: where it comes from, what it holds, and its index.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Arc, RwLock};

use fewest::Shape;
use fewest::internal::memory;
use fewest_io::internal::{Element, plain_raster};
use fewest_scene::internal::Call;
use fewest_scene::{Disk, Place, Reporter, Scene, Source};

use crate::boundary::{Buffer, array, emptied, need, read, to_edit, utf8, write};
use crate::cell::{Cell, Point, Stacking};
use crate::notices::NoticeSink;
use crate::options::Options;
use crate::status::{Outcome, Status, guard};

/// Costs, and the rules for moving over them. It is checked and packed once, and asked often.
pub struct Map {
    pub(crate) scene: RwLock<Scene>,
    pub(crate) shape: Shape,
    pub(crate) sink: NoticeSink,
}

impl Map {
    #[inline]
    pub(crate) fn stacking(&self) -> Stacking {
        Stacking::of(self.shape)
    }

    fn load(source: Source, options: &Options, stacking: Stacking) -> Outcome<Box<Self>> {
        // One that is cancelled already does not begin. Once begun, it runs to its end.
        options.progress()?;
        let sink = options.sink(NoticeSink::default());
        let scene = sink.collect(|report| load_scene(source, options, stacking, report))?;
        Ok(Box::new(Self { shape: scene.map().shape(), scene: scene.into(), sink }))
    }

    /// The cells in the options of a file with floors depend on the rows of a floor, so that file is read twice.
    fn open(source: impl Fn() -> Outcome<Source>, options: Option<&Options>) -> Outcome<Box<Self>> {
        let options = Options::or_none(options);
        let stacking = match options.has("floors").then(|| options.without_cells()).flatten() {
            Some(others) => Stacking::of(load_scene(source()?, &others, Stacking::FLAT, &mut drop)?.map().shape()),
            None => Stacking::FLAT,
        };
        Self::load(source()?, options, stacking)
    }
}

fn load_scene(source: Source, options: &Options, stacking: Stacking, report: Reporter) -> Outcome<Scene> {
    let checked = options.checked_for(stacking)?;
    checked.check(&[Call::Map])?;
    Ok(Scene::load(source, checked, Arc::new(Disk), report)?)
}

/// # Safety
/// As for [`array`].
unsafe fn of_array<T: Element>(
    [rows, cols]: [usize; 2],
    costs: *const T,
    count: usize,
    options: Option<&Options>,
    map: Option<&mut MaybeUninit<Option<Box<Map>>>>,
) -> Status {
    guard(|| {
        let map = emptied(map, "map")?;
        let options = Options::or_none(options);
        let mut shape = Shape::from((rows, cols)).check()?;
        if options.has("floors") {
            shape = Shape::from((count.div_ceil(shape.cells()), rows, cols)).check()?;
        }
        // SAFETY: the caller's promise.
        let raster = plain_raster(shape, unsafe { array(costs, count, "costs") }?)?;
        *map = Some(Map::load(Source::Array(raster.into()), options, Stacking::of(shape))?);
        Ok(())
    })
}

/// Makes a map from rows * cols costs, row by row. Walls are INFINITY, NAN and the option "wall". With the option
/// "floors", there are that many costs for each floor, one floor after another.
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

/// Opens a map from a file of any format, which is recognised by its content.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_map_read(
    file: *const c_char,
    options: Option<&Options>,
    map: Option<&mut MaybeUninit<Option<Box<Map>>>>,
) -> Status {
    guard(|| {
        let map = emptied(map, "map")?;
        // SAFETY: the rule for pointers.
        let file = unsafe { utf8(file, "file") }?;
        *map = Some(Map::open(|| Ok(Source::File(file.into())), options)?);
        Ok(())
    })
}

/// Opens a map from a file's content, as a game's archive gives it. Files that it refers to are searched for beside
/// `name`.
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
        *map = Some(Map::open(|| Ok(Source::Bytes(name.into(), memory::copy(content)?)), options)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_free(map: Option<Box<Map>>) {
    drop(map);
}

/// The rows are those of all its floors or layers together.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_shape(
    map: Option<&Map>,
    rows: Option<&mut MaybeUninit<usize>>,
    cols: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let shape = need(map, "map")?.shape;
        need(rows, "rows")?.write(shape.cells() / shape.cols());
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
        let place = Place::from(text);
        let find = |report: Reporter| -> Outcome<_> { Ok(read(&map.scene)?.cells(&place, report)?) };
        buffer.list(map.sink.collect(find)?.into_iter().map(|cell| map.stacking().to_c(cell)), count)
    })
}

/// The cell that holds a point, on a map whose file places it in the world.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_cell_at(map: Option<&Map>, point: Point, cell: Option<&mut MaybeUninit<Cell>>) -> Status {
    guard(|| {
        let found = read(&need(map, "map")?.scene)?.info().world()?.cell([point.x, point.y])?;
        need(cell, "cell")?.write(Stacking::FLAT.to_c(found));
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
        let progress = Options::or_none(options).unnamed("`prepare`")?.progress()?;
        Ok(write(&need(map, "map")?.scene)?.prepare(progress)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_map_is_prepared(map: Option<&Map>, is_prepared: Option<&mut MaybeUninit<bool>>) -> Status {
    guard(|| {
        need(is_prepared, "is_prepared")?.write(read(&need(map, "map")?.scene)?.map().is_prepared());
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
        buffer.list(read(&need(map, "map")?.scene)?.index_bytes()?.into_iter(), count)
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
        Ok(write(&need(map, "map")?.scene)?.map_mut().load_index(bytes)?)
    })
}
