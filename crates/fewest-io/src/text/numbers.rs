//! A raster's numbers, in a type that holds them exactly.

#[derive(Clone)]
pub(crate) enum Numbers {
    Bytes(Vec<u8>),
    Integers(Vec<i32>),
    Longs(Vec<i64>),
    Unsigned(Vec<u64>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
}

/// Compiles `$body` once for each type of number.
macro_rules! with_numbers {
    ($numbers:expr, $values:ident => $body:expr) => {
        match $numbers {
            $crate::text::numbers::Numbers::Bytes($values) => $body,
            $crate::text::numbers::Numbers::Integers($values) => $body,
            $crate::text::numbers::Numbers::Longs($values) => $body,
            $crate::text::numbers::Numbers::Unsigned($values) => $body,
            $crate::text::numbers::Numbers::Singles($values) => $body,
            $crate::text::numbers::Numbers::Doubles($values) => $body,
        }
    };
}
pub(crate) use with_numbers;

/// A double holds every integer below this.
pub(crate) const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A number that names cells by their value, and that may be an integer which a double would round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stored {
    /// An integer.
    Integer(i128),
    /// Any other.
    Real(f64),
}

impl Stored {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        text.parse().map(Self::Integer).or_else(|_| text.parse().map(Self::Real)).ok()
    }

    pub(crate) fn to_f64(self) -> f64 {
        match self {
            Self::Integer(number) => number as f64,
            Self::Real(number) => number,
        }
    }

    /// `None` for NaN.
    fn rounded(self, round: fn(f64) -> f64) -> Option<i128> {
        match self {
            Self::Integer(number) => Some(number),
            Self::Real(number) => (!number.is_nan()).then(|| round(number) as i128),
        }
    }
}

pub(crate) trait Number:
    fewest::CellCost + bytemuck::Zeroable + std::str::FromStr + PartialOrd + Send + Sync
{
    const IS_INTEGER: bool;

    fn to_f64(self) -> f64;

    /// The value that stands for `number` in this type, if any does.
    fn from_f64(number: f64) -> Option<Self>;

    /// The value that stands for a stored number in this type, without rounding an integer.
    fn from_stored(number: Stored) -> Option<Self>;

    /// The first and the last value of this type from one number to another, if it has any there.
    fn span(low: Stored, high: Stored) -> Option<[Self; 2]>;

    /// Equal for equal numbers, 0 and -0 too. That of an integer from 0 is the integer.
    fn key(self) -> u64;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Number for $type {
            const IS_INTEGER: bool = true;

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(number: f64) -> Option<Self> {
                (number as Self as f64 == number).then_some(number as Self)
            }

            fn from_stored(number: Stored) -> Option<Self> {
                match number {
                    Stored::Integer(number) => number.try_into().ok(),
                    Stored::Real(number) => Self::from_f64(number),
                }
            }

            fn span(low: Stored, high: Stored) -> Option<[Self; 2]> {
                let first = low.rounded(f64::ceil)?.max(Self::MIN.into());
                let last = high.rounded(f64::floor)?.min(Self::MAX.into());
                Some([first.try_into().ok()?, last.try_into().ok()?])
            }

            fn key(self) -> u64 {
                self as u64
            }
        }
    )*};
}
integers!(u8 i32 i64 u64);

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Number for $type {
            const IS_INTEGER: bool = false;

            fn to_f64(self) -> f64 {
                self.into()
            }

            fn from_f64(number: f64) -> Option<Self> {
                Some(number as Self)
            }

            fn from_stored(number: Stored) -> Option<Self> {
                Self::from_f64(number.to_f64())
            }

            fn span(low: Stored, high: Stored) -> Option<[Self; 2]> {
                Some([low, high].map(|end| end.to_f64() as Self))
            }

            fn key(self) -> u64 {
                (self + 0.0).to_bits().into()
            }
        }
    )*};
}
floats!(f32 f64);

/// A size that a file states. One that is too large for this machine stays too large for every limit.
pub fn size(number: impl TryInto<usize>) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}
