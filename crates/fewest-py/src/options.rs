//! Keyword arguments as the scene's options, which checks their types.

use std::sync::Arc;

use fewest::internal::memory;
use fewest::{Globe, TravelMode};
use fewest_scene::internal::{Call, Declaration, Elevation};
use fewest_scene::{Error, Options, Value};
use numpy::{PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyString};

use crate::errors::OrRaise;
use crate::grid::Layer;
use crate::places::known_place;

/// No option is nested as deeply, so a value that is must hold itself.
const DEEPEST: usize = 12;

pub fn options(keywords: &Bound<PyDict>) -> PyResult<Options> {
    let mut options = Options::new();
    for (name, given) in keywords {
        match &*name.cast::<PyString>()?.to_cow()? {
            // A chunk's own part of the globe.
            "_globe" => options.globe = given.extract::<Option<_>>()?.map(Globe::of_numbers),
            // The codes of a chunk's modes of travel.
            "_modes" => {
                let codes = given.extract::<PyReadonlyArrayDyn<u8>>()?;
                options.travel_modes = Some(
                    memory::collect(codes.as_slice()?.iter().copied().map(TravelMode::of_code)).or_raise()?.into(),
                );
            }
            name => options.set(name, &value(name, &given, 0)?).or_raise()?,
        }
    }
    Ok(options)
}

/// Refuses the options of questions.
pub fn map_options(keywords: &Bound<PyDict>) -> PyResult<Options> {
    let options = options(keywords)?;
    options.check(&[Call::Map]).or_raise().map(|()| options)
}

/// Refuses what a chunked field does not take, before anything is read.
#[pyfunction]
pub fn check_chunked(names: Vec<String>) -> PyResult<()> {
    let is_given = |other: &Declaration| names.iter().any(|name| name == other.name);
    let check = |name: &String| {
        let option = Declaration::named(name)?;
        option.check_for(Call::ChunkedField).and(option.check_beside(is_given))
    };
    names.iter().try_for_each(check).or_raise()
}

/// `_options.tidy` has turned places, shapes and arrays into what is taken here.
fn value(name: &str, given: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
    let refusal = |cause: String| Err(Error::new(format_args!("{name}= {cause}")).of_type()).or_raise();
    Ok(if given.is_none() {
        Value::Nothing
    } else if given.is_exact_instance_of::<PyInt>() || given.is_exact_instance_of::<PyFloat>() {
        Value::Number(given.extract()?)
    } else if given.is_instance_of::<PyString>() {
        Value::Text(given.extract()?)
    } else if let Ok(is_on) = given.extract() {
        Value::Switch(is_on)
    } else if given.cast::<PyArrayDyn<f64>>().is_ok() {
        // A view, such as one field of a table, may be strided or unaligned.
        let packed = given.py().import("numpy")?.call_method1("require", (given, "f8", "CA"))?;
        Value::Numbers(Arc::new(memory::copy(packed.extract::<PyReadonlyArrayDyn<f64>>()?.as_slice()?).or_raise()?))
    } else if let Some(place) = known_place(given)? {
        Value::Place(place)
    } else if given.is(given.py().Ellipsis()) {
        Value::Elevation(Elevation::Own)
    } else if let Ok(items) = given.try_iter() {
        if depth > DEEPEST {
            return refusal("holds itself, or is nested too deeply".into());
        }
        Value::List(items.map(|item| value(name, &item?, depth + 1)).collect::<PyResult<_>>()?)
    } else if let Ok(number) = given.extract() {
        Value::Number(number)
    } else if let Ok(layer) = given.extract::<Layer>() {
        Value::Elevation(Elevation::Raster(layer.into_raster()?.into()))
    } else {
        return refusal(format!("cannot be a {}", given.get_type().name()?));
    })
}
