//! What a raster's file, the files beside it, or an array's attributes say of its numbers and its place.

use serde::{Deserialize, Serialize};

use crate::error::{Result, fail};
use crate::geo::system::System;
use crate::raster::Values;
use crate::text::numbers::{Number, Numbers, Stored};
use crate::text::trim;
use crate::{Georeference, MapInfo, Raster};

/// The extreme single is declared with any number of digits, and no real value is this large.
const EXTREME: f64 = 3.39e38;

#[derive(Clone, Debug, Default)]
pub(crate) struct Metadata {
    pub transform: Option<[f64; 6]>,
    pub system: Option<System>,
    pub has_control_points: bool,
    pub no_data: Vec<Stored>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// The unit of the values.
    pub unit: Option<String>,
}

/// A cell's value is its stored number × the scale + the offset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scaling {
    pub scale: f64,
    pub offset: f64,
}

impl Scaling {
    pub const NONE: Self = Self { scale: 1.0, offset: 0.0 };

    pub fn apply(self, stored: f64) -> f64 {
        stored * self.scale + self.offset
    }
}

impl Metadata {
    /// This metadata, with what it leaves open from a source of lower rank.
    pub fn or(self, other: Self) -> Self {
        Self {
            transform: self.transform.or(other.transform),
            system: self.system.or(other.system),
            has_control_points: self.has_control_points || other.has_control_points,
            no_data: if self.no_data.is_empty() { other.no_data } else { self.no_data },
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            unit: self.unit.or(other.unit),
        }
    }
}

/// A number as programs in any locale, and C libraries of any age, have printed it.
pub(crate) fn printed_number(text: &str) -> Option<Stored> {
    let text = trim(text).replace(',', ".").to_lowercase();
    match text.split_once(".#") {
        Some((sign, "inf")) => Some(Stored::Real(f64::INFINITY.copysign(sign.parse().ok()?))),
        Some((_, "qnan" | "snan" | "ind")) => Some(Stored::Real(f64::NAN)),
        _ if ["null", "na", "nan(ind)", "-nan(ind)"].contains(&text.as_str()) => Some(Stored::Real(f64::NAN)),
        _ => Stored::parse(&text),
    }
}

impl MapInfo {
    pub(crate) fn apply_place(
        &mut self,
        Metadata { transform, system, has_control_points, .. }: &Metadata,
    ) -> Result<()> {
        self.has_warped_cells = *has_control_points || system.as_ref().is_some_and(System::is_stated);
        if let Some(transform) = *transform {
            self.georeference = Some(Georeference::new(self.shape, transform, system.clone().unwrap_or_default())?);
        }
        Ok(())
    }
}

impl Raster {
    pub(crate) fn apply_metadata(&mut self, metadata: Metadata) -> Result<()> {
        self.info.apply_place(&metadata)?;
        let Metadata { no_data, scale, offset, unit, .. } = metadata;
        let Values::Numbers(numbers) = &mut self.values else { return Ok(()) };
        let scaling = Scaling { scale: scale.unwrap_or(1.0), offset: offset.unwrap_or(0.0) };
        if !(scaling.scale.is_finite() && scaling.offset.is_finite()) || scaling.scale == 0.0 {
            fail!("its values cannot have the scale {} and the offset {}", scaling.scale, scaling.offset);
        }
        for declared in &no_data {
            match numbers {
                Numbers::Singles(values) => respell(values, declared.to_f64()),
                Numbers::Doubles(values) => respell(values, declared.to_f64()),
                _ => {}
            }
        }
        self.info.scaling = scaling;
        self.info.value_unit = unit.filter(|unit| !trim(unit).is_empty());
        self.info.no_data = no_data.first().map(|value| value.to_f64());
        self.missing.extend(no_data);
        Ok(())
    }
}

/// Gives the declared NoData to the cells that hold it with more or fewer digits, as a single does in text.
fn respell<T: Number>(values: &mut [T], declared: f64) {
    let is_short = declared.fract() == 0.0 && declared.abs() <= u32::MAX.into();
    let Some(own) = T::from_f64(declared).filter(|_| !is_short && declared.is_finite()) else { return };
    let single = declared as f32;
    let is_extreme = |number: f64| number.abs() > EXTREME && number.signum() == declared.signum();
    for value in values {
        let number = value.to_f64();
        if (number as f32 == single && single != 0.0) || (is_extreme(number) && is_extreme(declared)) {
            *value = own;
        }
    }
}
