//! Which colour stands for which number, and the strip under a picture that shows it.

use std::ops::Range;

use font8x8::legacy::BASIC_LEGACY;
use image::{Rgb, RgbImage};

use super::relief::round_step;
use crate::text::show_number;

/// The size of a letter in dots, each of which is one pixel or several.
const LETTER: u32 = 8;
pub(super) const STRIP: u32 = 44;
const MARGIN: u32 = 12;
/// The rows of the strip, from its top.
const TITLE_ROW: u32 = 4;
const BAR_ROWS: Range<u32> = 15..26;
const TICK_ROWS: Range<u32> = 26..30;
const NUMBERS_ROW: u32 = 32;
const LETTERS_A_TICK: u32 = 12;
const MOST_TICKS: u32 = 100;
const INK: Rgb<u8> = Rgb([30, 30, 30]);
const LEVELS: usize = 256;

pub(super) struct Scale {
    title: &'static str,
    pub least: f64,
    pub greatest: f64,
    palette: Vec<Rgb<u8>>,
    /// Whether half of the colours go to the first quarter of the numbers.
    favours_least: bool,
}

impl Scale {
    /// `colour` takes a share from 0 to 1. Values that are not finite are ignored.
    pub fn new(title: &'static str, values: impl Iterator<Item = f64>, colour: impl Fn(f64) -> [u8; 3]) -> Self {
        let finite = values.filter(|value| value.is_finite());
        let (least, greatest) =
            finite.fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)));
        let palette = (0..LEVELS).map(|level| Rgb(colour(level as f64 / (LEVELS - 1) as f64))).collect();
        Self { title, least, greatest, palette, favours_least: false }
    }

    pub fn favouring_least(self) -> Self {
        Self { favours_least: true, ..self }
    }

    pub fn span(&self) -> f64 {
        self.greatest - self.least
    }

    fn share(&self, value: f64) -> f64 {
        let share = ((value - self.least) / self.span().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        if self.favours_least { share.sqrt() } else { share }
    }

    pub fn colour(&self, value: f64) -> Rgb<u8> {
        self.palette[(self.share(value) * (LEVELS - 1) as f64) as usize]
    }

    /// Into the last rows of a picture, with dots of so many pixels.
    pub fn draw(&self, picture: &mut RgbImage, dot: u32) {
        let width = picture.width() / dot;
        let mut strip = Strip { top: picture.height() - STRIP * dot, picture, dot };
        let length = width.saturating_sub(2 * MARGIN).max(2);
        strip.text(self.title, MARGIN, TITLE_ROW);
        for place in 0..length {
            let colour = self.palette[place as usize * (LEVELS - 1) / (length as usize - 1)];
            BAR_ROWS.for_each(|row| strip.put(MARGIN + place, row, colour));
        }
        let step = round_step(self.span(), f64::from(length / (LETTERS_A_TICK * LETTER)).max(2.0));
        let mut free_from = 0;
        let ticks = (0..MOST_TICKS).map(|tick| ((self.least / step).ceil() + f64::from(tick)) * step);
        for value in ticks.take_while(|&value| value <= self.greatest) {
            let text = show_number(format!("{value:.9e}").parse().unwrap_or(value));
            let place = MARGIN + (self.share(value) * f64::from(length - 1)) as u32;
            let wide = text.len() as u32 * LETTER;
            let left = place.saturating_sub(wide / 2).min(width.saturating_sub(wide));
            if left >= free_from {
                TICK_ROWS.for_each(|row| strip.put(place, row, INK));
                strip.text(&text, left, NUMBERS_ROW);
                free_from = left + wide + LETTER;
            }
        }
    }
}

struct Strip<'a> {
    picture: &'a mut RgbImage,
    top: u32,
    dot: u32,
}

impl Strip<'_> {
    fn put(&mut self, x: u32, y: u32, colour: Rgb<u8>) {
        for pixel in 0..self.dot * self.dot {
            let x = x * self.dot + pixel % self.dot;
            let y = self.top + y * self.dot + pixel / self.dot;
            self.picture.get_pixel_mut_checked(x, y).into_iter().for_each(|pixel| *pixel = colour);
        }
    }

    fn text(&mut self, text: &str, left: u32, top: u32) {
        for (letter, left) in text.bytes().zip((left..).step_by(LETTER as usize)) {
            for (bits, y) in BASIC_LEGACY[usize::from(letter) % BASIC_LEGACY.len()].into_iter().zip(top..) {
                (0..LETTER).filter(|x| bits >> x & 1 == 1).for_each(|x| self.put(left + x, y, INK));
            }
        }
    }
}
