//! Fields as GeoTIFF: uncompressed strips of Float64 distances or Int32 labels.

use std::io::{self, Write};

use fewest::Shape;
use tiff::tags::Tag;

use super::Layer;
use super::tiff_directory::{Directory, Value};
use crate::georeference::GeoKeys;
use crate::{Georeference, MapInfo};

/// A strip has about this many bytes, and at least a row.
const STRIP_BYTES: usize = 1 << 20;

const UNCOMPRESSED: u16 = 1;
const BLACK_IS_ZERO: u16 = 1;
const SIGNED: u16 = 2;
const FLOAT: u16 = 3;

pub(super) fn write(out: &mut impl Write, shape: Shape, layer: Layer, info: &MapInfo) -> io::Result<()> {
    let no_data = layer.no_data(info);
    let (format, sample_bytes) = match layer {
        Layer::Distances(_) => (FLOAT, size_of::<f64>()),
        Layer::Labels(_) => (SIGNED, size_of::<i32>()),
    };
    let rows_a_strip = (STRIP_BYTES / (shape.cols() * sample_bytes)).clamp(1, shape.rows());
    let strip_cells = rows_a_strip * shape.cols();

    let mut tags = Directory::default();
    tags.set(Tag::ImageWidth, Value::Long(shape.cols() as u32));
    tags.set(Tag::ImageLength, Value::Long(shape.rows() as u32));
    tags.set(Tag::RowsPerStrip, Value::Long(rows_a_strip as u32));
    tags.set(Tag::BitsPerSample, Value::Shorts(vec![8 * sample_bytes as u16]));
    tags.set(Tag::SampleFormat, Value::Shorts(vec![format]));
    tags.set(Tag::SamplesPerPixel, Value::Shorts(vec![1]));
    tags.set(Tag::Compression, Value::Shorts(vec![UNCOMPRESSED]));
    tags.set(Tag::PhotometricInterpretation, Value::Shorts(vec![BLACK_IS_ZERO]));
    tags.set(Tag::GdalNodata, Value::Text(format!("{no_data:?}")));
    if let Some(world) = info.georeference() {
        place(&mut tags, world);
    }
    let firsts = (0..shape.cells()).step_by(strip_cells);
    let lengths: Vec<u64> =
        firsts.map(|first| (strip_cells.min(shape.cells() - first) * sample_bytes) as u64).collect();
    out.write_all(&tags.into_header(&lengths))?;

    match layer {
        Layer::Distances(distances) => write_samples(out, distances, |distance| {
            if distance.is_finite() { distance } else { no_data }.to_le_bytes()
        }),
        Layer::Labels(labels) => write_samples(out, labels, i32::to_le_bytes),
    }
}

fn write_samples<T: Copy, const BYTES: usize>(
    out: &mut impl Write,
    values: &[T],
    sample: impl Fn(T) -> [u8; BYTES],
) -> io::Result<()> {
    let mut samples = Vec::new();
    values.chunks(STRIP_BYTES / BYTES).try_for_each(|piece| {
        samples.clear();
        samples.extend(piece.iter().map(|&value| sample(value)));
        out.write_all(samples.as_flattened())
    })
}

fn place(tags: &mut Directory, world: &Georeference) {
    let [x, x_col, x_row, y, y_col, y_row] = world.transform();
    if x_row == 0.0 && y_col == 0.0 && y_row < 0.0 {
        tags.set(Tag::ModelPixelScaleTag, Value::Doubles(vec![x_col, -y_row, 0.0]));
        tags.set(Tag::ModelTiepointTag, Value::Doubles(vec![0.0, 0.0, 0.0, x, y, 0.0]));
    } else {
        let matrix = [[x_col, x_row, 0.0, x], [y_col, y_row, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        tags.set(Tag::ModelTransformationTag, Value::Doubles(matrix.concat()));
    }
    let GeoKeys { directory, doubles, text } = world.system.geo_keys();
    if !directory.is_empty() {
        tags.set(Tag::GeoKeyDirectoryTag, Value::Shorts(directory));
    }
    if !doubles.is_empty() {
        tags.set(Tag::GeoDoubleParamsTag, Value::Doubles(doubles));
    }
    if !text.is_empty() {
        tags.set(Tag::GeoAsciiParamsTag, Value::Text(text));
    }
}
