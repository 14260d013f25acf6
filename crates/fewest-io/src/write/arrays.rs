//! Fields as bare numbers: CSV and NumPy's `.npy`.

use std::io::{self, Write};

use fewest::Shape;
use npyz::WriterBuilder;

use super::{Encoding, Layer};
use crate::text::push_number;

pub(super) fn write_csv(out: &mut impl Write, shape: Shape, layer: Layer) -> io::Result<()> {
    write_rows(
        out,
        shape,
        |index| layer.get(index),
        b',',
        if let Layer::Labels(_) = layer { -1.0 } else { f64::INFINITY },
    )
}

pub(super) fn write_rows(
    out: &mut impl Write,
    shape: Shape,
    value_at: impl Fn(usize) -> f64,
    delimiter: u8,
    unreached: f64,
) -> io::Result<()> {
    let mut text = Vec::new();
    for row in 0..shape.cells() / shape.cols() {
        text.clear();
        text.extend((row > 0 && row % shape.rows() == 0).then_some(b'\n'));
        for value in (0..shape.cols()).map(|col| value_at(row * shape.cols() + col)) {
            push_number(&mut text, if value.is_finite() { value } else { unreached });
            text.push(delimiter);
        }
        text.pop();
        text.push(b'\n');
        out.write_all(&text)?;
    }
    Ok(())
}

pub(super) fn write_npy(out: &mut impl Write, shape: Shape, layer: Layer, encoding: Encoding) -> io::Result<()> {
    fn write<T: npyz::AutoSerialize>(
        out: &mut impl Write,
        shape: Shape,
        values: impl Iterator<Item = T>,
    ) -> io::Result<()> {
        let sides: Vec<u64> =
            shape.layers().into_iter().chain([shape.rows(), shape.cols()]).map(|side| side as u64).collect();
        let mut writer = npyz::WriteOptions::new().default_dtype().shape(&sides).writer(out).begin_nd()?;
        writer.extend(values)?;
        writer.finish()
    }
    match layer {
        Layer::Distances(distances) if encoding.is_float32 => {
            write(out, shape, distances.iter().map(|&distance| distance as f32))
        }
        Layer::Distances(distances) => write(out, shape, distances.iter().copied()),
        Layer::Labels(labels) => write(out, shape, labels.iter().copied()),
    }
}
