//! The masks of a TIFF: an alpha band, a later image, or a file of its own. Each hides the cells where it holds 0.

use fewest::Shape;
use fewest::internal::memory;
use tiff::tags::Tag;

use super::{Image, Input, number};
use crate::error::message::Message;
use crate::error::{Result, fail};
use crate::geo::warp::Part;
use crate::text::numbers::{Number, with_numbers};
use crate::{Raster, ReadOptions};

/// The kinds of extra sample that are alpha.
const ALPHAS: [u16; 2] = [1, 2];
/// The bits that tell the kind of a later image.
const OVERVIEW: usize = 1;
const MASK: usize = 4;
/// More than the overviews of any map, and their masks.
const MOST_IMAGES: usize = 200;

impl Image<'_> {
    /// The alpha band's index, from 0.
    pub(super) fn alpha_band(&mut self) -> Result<Option<usize>> {
        let extras = self.tiff.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
        let Some(first_extra @ 1..) = self.bands()?.checked_sub(extras.len()) else { return Ok(None) };
        Ok(extras.iter().rposition(|kind| ALPHAS.contains(kind)).map(|index| first_extra + index))
    }

    pub(super) fn gaps(&mut self, band: usize) -> Result<Vec<bool>> {
        let numbers = self.numbers(band, None)?;
        Ok(with_numbers!(numbers, values => memory::collect(values.iter().map(|value| value.key() == 0)))?)
    }

    /// Goes past any overviews to the mask.
    pub(super) fn apply_later_images(&mut self, shape: Shape, raster: &mut Raster) -> Result<()> {
        for _ in 0..MOST_IMAGES {
            if !self.tiff.more_images() {
                break;
            }
            if self.tiff.next_image().is_err() {
                fail!(
                    "a later image in it, which may be a mask, cannot be read; copy its first, as with gdal_translate"
                );
            }
            let kind = number(&mut self.tiff, Tag::NewSubfileType, 0)?;
            if kind & (OVERVIEW | MASK) == MASK {
                raster.hide(self.gaps_over(shape, 0)?);
            } else if kind & OVERVIEW == 0 {
                raster.info.warnings.push(Message::new("only its first image was read"));
                break;
            }
        }
        Ok(())
    }

    fn gaps_over(&mut self, shape: Shape, band: usize) -> Result<Vec<bool>> {
        let own = self.shape()?;
        if own != shape {
            fail!("the mask has {own} cells, but its raster has {shape}");
        }
        self.gaps(band)
    }
}

/// A `.msk` has one band for all of its raster's, or one for each.
pub(in crate::raster::formats) fn read_mask(
    bytes: &[u8],
    shape: Shape,
    part: Option<Part>,
    options: &ReadOptions,
) -> Result<Vec<bool>> {
    let mut image = Image { part, ..Image::first_of(Input::Bytes(bytes), options)? };
    let bands = image.bands()?;
    image.gaps_over(shape, options.band.filter(|band| (1..=bands).contains(band)).map_or(0, |band| band - 1))
}
