//! Fields as GeoTIFF: strips of Float64 or Float32 distances, or of Int32 labels.

use std::io::{self, Write};

use fewest::Shape;
use tiff::tags::Tag;

use super::tiff_directory::{Directory, Value};
use super::tiff_strips::{Sample, Strips};
use super::{Encoding, Layer, USUAL_NO_DATA};
use crate::geo::keys::GeoKeys;
use crate::{Georeference, MapInfo};

const UNCOMPRESSED: u16 = 1;
const DEFLATE: u16 = 8;
const BLACK_IS_ZERO: u16 = 1;

pub(super) fn write(
    out: &mut impl Write,
    shape: Shape,
    layer: Layer,
    info: &MapInfo,
    encoding: Encoding,
) -> io::Result<()> {
    let mut tags = Directory::default();
    if let Some(world) = info.georeference() {
        place(&mut tags, world);
    }
    let image = Image { shape, tags, encoding };
    let no_data = layer.no_data(info);
    match layer {
        Layer::Distances(distances) if encoding.is_float32 => {
            let no_data = Some(no_data as f32).filter(|value| value.is_finite()).unwrap_or(USUAL_NO_DATA as f32);
            image.write(
                out,
                distances,
                no_data.into(),
                |distance| if distance.is_finite() { distance as f32 } else { no_data },
            )
        }
        Layer::Distances(distances) => {
            image.write(out, distances, no_data, |distance| if distance.is_finite() { distance } else { no_data })
        }
        Layer::Labels(labels) => image.write(out, labels, no_data, |label| label),
    }
}

struct Image {
    shape: Shape,
    tags: Directory,
    encoding: Encoding,
}

impl Image {
    fn write<T: Copy + Sync, S: Sample>(
        self,
        out: &mut impl Write,
        values: &[T],
        no_data: f64,
        sample: impl Fn(T) -> S + Sync,
    ) -> io::Result<()> {
        let Self { shape, mut tags, encoding } = self;
        let strips = Strips::new(values, shape, sample);
        let short = |number: u16| Value::Shorts(vec![number]);
        tags.set(Tag::ImageWidth, Value::Long(shape.cols() as u32));
        tags.set(Tag::ImageLength, Value::Long(shape.rows() as u32));
        tags.set(Tag::RowsPerStrip, Value::Long(strips.rows() as u32));
        tags.set(Tag::BitsPerSample, short(8 * size_of::<S>() as u16));
        tags.set(Tag::SampleFormat, short(S::FORMAT));
        tags.set(Tag::SamplesPerPixel, short(1));
        tags.set(Tag::PhotometricInterpretation, short(BLACK_IS_ZERO));
        tags.set(Tag::GdalNodata, Value::Text(format!("{no_data:?}")));
        if !encoding.is_compressed {
            tags.set(Tag::Compression, short(UNCOMPRESSED));
            out.write_all(&tags.into_header(&strips.plain_lengths()))?;
            return strips.write_plain(out);
        }
        tags.set(Tag::Compression, short(DEFLATE));
        tags.set(Tag::Predictor, short(S::PREDICTOR));
        // All are packed first, since their lengths come before them.
        let packed = strips.pack(encoding.threads)?;
        let lengths: Vec<u64> = packed.iter().map(|strip| strip.len() as u64).collect();
        out.write_all(&tags.into_header(&lengths))?;
        packed.iter().try_for_each(|strip| out.write_all(strip))
    }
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
