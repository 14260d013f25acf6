//! A TIFF's strips, plain or packed (TIFF 6.0, section 14; and Technical Note 3 for the predictor of floats).

use std::io::{self, Write};

use fewest::Shape;
use fewest::internal::{memory, threads};
use flate2::Compression;
use flate2::write::ZlibEncoder;

/// A strip has about this many bytes, and at least a row.
const STRIP_BYTES: usize = 1 << 18;

pub(super) trait Sample: Copy {
    /// The values of the tags of these names.
    const FORMAT: u16;
    const PREDICTOR: u16;

    fn little_endian(self) -> impl IntoIterator<Item = u8>;

    /// Appends a row as its predictor has it.
    fn predict(row: &[Self], bytes: &mut Vec<u8>);
}

impl Sample for i32 {
    const FORMAT: u16 = 2;
    const PREDICTOR: u16 = 2;

    fn little_endian(self) -> impl IntoIterator<Item = u8> {
        self.to_le_bytes()
    }

    /// Each sample less the one before.
    fn predict(row: &[Self], bytes: &mut Vec<u8>) {
        let before = std::iter::once(&0).chain(row);
        bytes.extend(row.iter().zip(before).flat_map(|(sample, before)| sample.wrapping_sub(*before).to_le_bytes()));
    }
}

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Sample for $type {
            const FORMAT: u16 = 3;
            const PREDICTOR: u16 = 3;

            fn little_endian(self) -> impl IntoIterator<Item = u8> {
                self.to_le_bytes()
            }

            /// All the highest bytes first, and each byte less the one before.
            fn predict(row: &[Self], bytes: &mut Vec<u8>) {
                let mut last = 0;
                for shift in (0..8 * size_of::<Self>()).step_by(8).rev() {
                    let byte = |sample: &Self| (sample.to_bits() >> shift) as u8;
                    bytes.push(byte(&row[0]).wrapping_sub(last));
                    bytes.extend(row[1..].iter().zip(row).map(|(sample, before)| byte(sample).wrapping_sub(byte(before))));
                    last = byte(&row[row.len() - 1]);
                }
            }
        }
    )*};
}
floats!(f32 f64);

/// Values in row-major order, and the sample that each becomes.
pub(super) struct Strips<'a, T, F> {
    values: &'a [T],
    cols: usize,
    cells_a_strip: usize,
    sample: F,
}

impl<'a, T: Copy + Sync, S: Sample, F: Fn(T) -> S + Sync> Strips<'a, T, F> {
    pub fn new(values: &'a [T], shape: Shape, sample: F) -> Self {
        let rows = (STRIP_BYTES / (shape.cols() * size_of::<S>())).clamp(1, shape.rows());
        Self { values, cols: shape.cols(), cells_a_strip: rows * shape.cols(), sample }
    }

    /// The rows in each strip but the last.
    pub fn rows(&self) -> usize {
        self.cells_a_strip / self.cols
    }

    pub fn plain_lengths(&self) -> Vec<u64> {
        self.values.chunks(self.cells_a_strip).map(|strip| (strip.len() * size_of::<S>()) as u64).collect()
    }

    /// Writes the strips unpacked, on one thread, since the time is the system's, taking the bytes in.
    pub fn write_plain(&self, out: &mut impl Write) -> io::Result<()> {
        let mut bytes = vec![0; STRIP_BYTES];
        self.values.chunks(STRIP_BYTES / size_of::<S>()).try_for_each(|piece| {
            for (slots, &value) in bytes.chunks_exact_mut(size_of::<S>()).zip(piece) {
                slots.iter_mut().zip((self.sample)(value).little_endian()).for_each(|(slot, byte)| *slot = byte);
            }
            out.write_all(&bytes[..piece.len() * size_of::<S>()])
        })
    }

    pub fn pack(&self, threads: Option<usize>) -> io::Result<Vec<Vec<u8>>> {
        let strips = self.values.chunks(self.cells_a_strip);
        let mut packed = vec![Vec::new(); strips.len()];
        let threads = threads::worth_starting(threads, self.values.len());
        threads::try_each(
            threads,
            strips.zip(&mut packed),
            || Ok(()),
            |(), (strip, packed)| {
                let mut predicted = Vec::with_capacity(strip.len() * size_of::<S>());
                for row in strip.chunks(self.cols) {
                    S::predict(&row.iter().copied().map(&self.sample).collect::<Vec<_>>(), &mut predicted);
                }
                let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
                encoder.write_all(&predicted)?;
                *packed = memory::copy(&encoder.finish()?).map_err(super::out_of_memory)?;
                io::Result::Ok(())
            },
        )?;
        Ok(packed)
    }
}
