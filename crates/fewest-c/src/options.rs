//! Options by their names, so that new ones change no program that is compiled already.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::{Arc, OnceLock};

use fewest::internal::memory;
use fewest_scene::internal::Declaration;
use fewest_scene::{Frame, Place, Progress, Value};

use crate::boundary::{array, emptied, need, utf8};
use crate::cancelling::Canceller;
use crate::cell::{Cell, Point, Stacking};
use crate::notices::{Listener, NoticeSink};
use crate::status::{Outcome, Status, guard, invalid};

/// The options of a map, or those of a question. Their names are those of docs/options.md, such as "moves" and
/// "snap_within". A name is checked when it is given, and its value when the options are used. They can be used any
/// number of times.
#[derive(Clone, Default)]
pub struct Options {
    values: Vec<(&'static str, Value)>,
    sink: Option<NoticeSink>,
    /// Asks the canceller, if there is one.
    progress: Option<Progress>,
    /// What the values came to on a flat map, when they were first used since their last change.
    checked: OnceLock<fewest_scene::Options>,
}

/// The options of a call that was given NULL.
static NONE: Options = Options { values: Vec::new(), sink: None, progress: None, checked: OnceLock::new() };

impl Options {
    #[inline]
    pub(crate) fn or_none(options: Option<&Self>) -> &Self {
        options.unwrap_or(&NONE)
    }

    /// The checked options, for a flat map.
    #[inline]
    pub(crate) fn checked(&self) -> Outcome<&fewest_scene::Options> {
        self.checked.get().map_or_else(|| self.check_and_keep(), Ok)
    }

    #[cold]
    fn check_and_keep(&self) -> Outcome<&fewest_scene::Options> {
        let options = self.checked_for(Stacking::FLAT)?;
        Ok(self.checked.get_or_init(|| options))
    }

    /// Checks the options anew, with their cells as some map numbers them.
    pub(crate) fn checked_for(&self, stacking: Stacking) -> Outcome<fewest_scene::Options> {
        let mut options = fewest_scene::Options::new();
        for (name, value) in &self.values {
            options.set(name, &*stacking.value(value)?)?;
        }
        Ok(options)
    }

    /// Whether an option has been given, and is not a switch that is off.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.values.iter().any(|(own, value)| *own == name && !matches!(value, Value::Switch(false)))
    }

    /// These options without those that list cells, or `None` if none does.
    pub(crate) fn without_cells(&self) -> Option<Self> {
        let values = Vec::from_iter(self.values.iter().filter(|(_, value)| !lists_cells(value)).cloned());
        (values.len() < self.values.len()).then(|| Self { values, ..Self::default() })
    }

    #[inline]
    pub(crate) fn sink(&self, usual: NoticeSink) -> NoticeSink {
        self.sink.unwrap_or(usual)
    }

    /// What tells a long call whether to go on. A call that is cancelled already does not begin.
    #[inline]
    pub(crate) fn progress(&self) -> Outcome<Option<Progress>> {
        match &self.progress {
            Some(progress) if progress(0).is_break() => Err(fewest::Error::Stopped.into()),
            progress => Ok(progress.clone()),
        }
    }

    /// Refuses any named option, for a call that has no use for them.
    pub(crate) fn unnamed(&self, call: &str) -> Outcome<&Self> {
        match self.values.first() {
            Some((name, _)) => Err(invalid(format_args!("`{name}` is no option of {call}"))),
            None => Ok(self),
        }
    }

    fn take(&mut self, name: &str) -> Outcome<Option<Value>> {
        let option = Declaration::named(name)?.name;
        self.checked = OnceLock::new();
        let place = self.values.iter().position(|&(own, _)| own == option);
        Ok(place.map(|place| self.values.remove(place).1))
    }

    fn set(&mut self, name: &str, value: Value) -> Outcome {
        self.take(name)?;
        self.values.push((Declaration::named(name)?.name, value));
        Ok(())
    }

    fn add(&mut self, name: &str, item: Value) -> Outcome {
        let mut items = match self.take(name)? {
            Some(Value::List(items)) => items,
            single => Vec::from_iter(single),
        };
        let pushed = memory::push(&mut items, item);
        self.set(name, Value::List(items))?;
        Ok(pushed?)
    }
}

fn value_of(cells: &[Cell]) -> Outcome<Value> {
    Stacking::FLAT.places(cells).map(Value::Place)
}

fn lists_cells(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(lists_cells),
        other => matches!(other, Value::Place(Place::Cells(_) | Place::Numbers { .. })),
    }
}

/// Makes options with none set.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_options_new(options: Option<&mut MaybeUninit<Option<Box<Options>>>>) -> Status {
    guard(|| {
        *emptied(options, "options")? = Some(Box::default());
        Ok(())
    })
}

/// Makes a copy of some options.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_options_copy(
    options: Option<&Options>,
    copy: Option<&mut MaybeUninit<Option<Box<Options>>>>,
) -> Status {
    guard(|| {
        let copy = emptied(copy, "copy")?;
        *copy = Some(Box::new(need(options, "options")?.clone()));
        Ok(())
    })
}

/// Whether an option has been given, and is not a switch that is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_has(
    options: Option<&Options>,
    name: *const c_char,
    has: Option<&mut MaybeUninit<bool>>,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let name = Declaration::named(unsafe { utf8(name, "name") }?)?.name;
        need(has, "has")?.write(need(options, "options")?.has(name));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fewest_options_free(options: Option<Box<Options>>) {
    drop(options);
}

/// Sets an option that is on or off, such as "snap". Each `set` replaces what the option had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_set_switch(
    options: Option<&mut Options>,
    name: *const c_char,
    is_on: bool,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let name = unsafe { utf8(name, "name") }?;
        need(options, "options")?.set(name, Value::Switch(is_on))
    })
}

/// Sets an option that takes a number, such as "moves", "wall", "radius" or "limit".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_set_number(
    options: Option<&mut Options>,
    name: *const c_char,
    number: f64,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let name = unsafe { utf8(name, "name") }?;
        need(options, "options")?.set(name, Value::Number(number))
    })
}

/// Sets an option that takes text, such as "corners" or "legend"; the name of a file; or for places, the letters that
/// they hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_set_text(
    options: Option<&mut Options>,
    name: *const c_char,
    text: *const c_char,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (name, text) = unsafe { (utf8(name, "name")?, utf8(text, "text")?) };
        need(options, "options")?.set(name, Value::Text(text.into()))
    })
}

/// Sets an option that takes numbers, such as "clearance", "start_costs" or "elevation". A table, as for "slope" or
/// "moves", goes row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_set_numbers(
    options: Option<&mut Options>,
    name: *const c_char,
    numbers: *const f64,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (name, numbers) = unsafe { (utf8(name, "name")?, array(numbers, count, "numbers")?) };
        need(options, "options")?.set(name, Value::Numbers(memory::copy(numbers)?.into()))
    })
}

/// Removes an option, as if it had never been given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_unset(options: Option<&mut Options>, name: *const c_char) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let name = unsafe { utf8(name, "name") }?;
        need(options, "options")?.take(name).map(drop)
    })
}

/// Adds a text to an option that takes several, such as "layer" or "barrier". Each `add` keeps what the option had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_text(
    options: Option<&mut Options>,
    name: *const c_char,
    text: *const c_char,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (name, text) = unsafe { (utf8(name, "name")?, utf8(text, "text")?) };
        need(options, "options")?.add(name, Value::Text(text.into()))
    })
}

/// Adds cells to "avoid", "no_exit", "via", "collect", "from" or "to".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_cells(
    options: Option<&mut Options>,
    name: *const c_char,
    cells: *const Cell,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (name, cells) = unsafe { (utf8(name, "name")?, array(cells, count, "cells")?) };
        need(options, "options")?.add(name, value_of(cells)?)
    })
}

/// Adds points in the map's own units to an option that takes places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_points(
    options: Option<&mut Options>,
    name: *const c_char,
    points: *const Point,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (name, points) = unsafe { (utf8(name, "name")?, array(points, count, "points")?) };
        let numbers = memory::collect(points.iter().flat_map(|point| [point.x, point.y]))?;
        need(options, "options")?
            .add(name, Place::Numbers { numbers: numbers.into(), each: Some(2), frame: Frame::World }.into())
    })
}

/// Adds the places or zones of a file to an option that takes places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_places(
    options: Option<&mut Options>,
    name: *const c_char,
    file: *const c_char,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (name, file) = unsafe { (utf8(name, "name")?, utf8(file, "file")?) };
        need(options, "options")?.add(name, Place::File(file.into()).into())
    })
}

/// Adds pairs of cells to "fence", "edge" or "portal": each cell of `from` with that at the same place in `to`. `costs`
/// has one for each pair, or is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_pairs(
    options: Option<&mut Options>,
    name: *const c_char,
    from: *const Cell,
    to: *const Cell,
    costs: *const f64,
    count: usize,
) -> Status {
    guard(|| {
        let cost_count = if costs.is_null() { 0 } else { count };
        // SAFETY: the rule for pointers.
        let (name, from, to, costs) = unsafe {
            (
                utf8(name, "name")?,
                array(from, count, "from")?,
                array(to, count, "to")?,
                array(costs, cost_count, "costs")?,
            )
        };
        let pairs = vec![value_of(from)?, value_of(to)?, Value::Numbers(memory::copy(costs)?.into())];
        need(options, "options")?.add(name, Value::List(pairs))
    })
}

/// Adds to "one_way": cells that can be left only to the "north", "east", "south" or "west".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_one_way(
    options: Option<&mut Options>,
    direction: *const c_char,
    cells: *const Cell,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (direction, cells) = unsafe { (utf8(direction, "direction")?, array(cells, count, "cells")?) };
        need(options, "options")?.add("one_way", Value::List(vec![Value::Text(direction.into()), value_of(cells)?]))
    })
}

/// Adds to "penalty": each of these cells costs so much more, for one question.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_penalty(
    options: Option<&mut Options>,
    cells: *const Cell,
    count: usize,
    cost: f64,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let cells = unsafe { array(cells, count, "cells") }?;
        need(options, "options")?.add("penalty", Value::List(vec![value_of(cells)?, Value::Number(cost)]))
    })
}

/// Adds to "door": cells that are closed until any of their keys has been visited.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_door(
    options: Option<&mut Options>,
    cells: *const Cell,
    cell_count: usize,
    keys: *const Cell,
    key_count: usize,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (cells, keys) = unsafe { (array(cells, cell_count, "cells")?, array(keys, key_count, "keys")?) };
        need(options, "options")?.add("door", Value::List(vec![value_of(cells)?, value_of(keys)?]))
    })
}

/// Adds to "burn": the shapes in a file get this cost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_burn(
    options: Option<&mut Options>,
    file: *const c_char,
    cost: f64,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let file = unsafe { utf8(file, "file") }?;
        need(options, "options")?.add("burn", Value::List(vec![Value::Text(file.into()), Value::Number(cost)]))
    })
}

/// Adds to "burn": each shape in a file gets the class or the cost that it has in a column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fewest_options_add_burn_column(
    options: Option<&mut Options>,
    file: *const c_char,
    column: *const c_char,
) -> Status {
    guard(|| {
        // SAFETY: the rule for pointers.
        let (file, column) = unsafe { (utf8(file, "file")?, utf8(column, "column")?) };
        need(options, "options")?.add("burn", (file, column).into())
    })
}

/// Takes warnings and notes, which otherwise go to standard error. A map keeps its own for as long as it lives, for
/// the calls whose options have none. NULL takes it away.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_options_on_notice(
    options: Option<&mut Options>,
    listener: Listener,
    context: *mut c_void,
) -> Status {
    guard(|| {
        need(options, "options")?.sink =
            listener.map(|_| NoticeSink { listener, context: context.expose_provenance() });
        Ok(())
    })
}

/// Lets a search, an edit or `prepare` be cancelled, and so too the repairs of a field. NULL takes it away.
#[unsafe(no_mangle)]
pub extern "C" fn fewest_options_set_canceller(options: Option<&mut Options>, canceller: Option<&Canceller>) -> Status {
    guard(|| {
        need(options, "options")?.progress =
            canceller.cloned().map(|canceller| Arc::new(move |_| canceller.verdict()) as Progress);
        Ok(())
    })
}
