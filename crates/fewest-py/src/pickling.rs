//! A scene's snapshot as a dictionary of what Python can pickle.

use fewest::internal::memory;
use fewest_scene::internal::{ExactCosts, Snapshot};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::errors::OrRaise;

type Values<'py, T> = Option<Bound<'py, PyArray1<T>>>;

/// A pickled map, whose costs are in just one of `doubles` and `longs`.
#[derive(IntoPyObject, FromPyObject)]
#[pyo3(from_item_all)]
pub struct State<'py> {
    settings: String,
    doubles: Values<'py, f64>,
    longs: Values<'py, u64>,
    heights: Values<'py, f64>,
    modes: Values<'py, u8>,
    letters: Values<'py, u8>,
    index: Values<'py, u8>,
}

fn array<T: Element>(py: Python<'_>, values: Option<Vec<T>>) -> Values<'_, T> {
    values.map(|values| PyArray1::from_vec(py, values))
}

fn vector<T: Element + Clone>(array: Values<T>) -> PyResult<Option<Vec<T>>> {
    array.map(|array| memory::copy(array.try_readonly()?.as_slice()?).or_raise()).transpose()
}

impl<'py> State<'py> {
    pub fn of(py: Python<'py>, Snapshot { settings, costs, heights, modes, letters, index }: Snapshot) -> Self {
        let (doubles, longs) = match costs {
            ExactCosts::Doubles(costs) => (Some(costs), None),
            ExactCosts::Longs(costs) => (None, Some(costs)),
        };
        Self {
            settings,
            doubles: array(py, doubles),
            longs: array(py, longs),
            heights: array(py, heights),
            modes: array(py, modes),
            letters: array(py, letters),
            index: array(py, index),
        }
    }

    pub fn into_snapshot(self) -> PyResult<Snapshot> {
        let costs = match vector(self.longs)? {
            Some(costs) => ExactCosts::Longs(costs),
            None => ExactCosts::Doubles(vector(self.doubles)?.unwrap_or_default()),
        };
        Ok(Snapshot {
            settings: self.settings,
            costs,
            heights: vector(self.heights)?,
            modes: vector(self.modes)?,
            letters: vector(self.letters)?,
            index: vector(self.index)?,
        })
    }
}
