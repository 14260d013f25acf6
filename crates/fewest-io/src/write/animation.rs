//! A plan for many agents in motion, as a GIF. Each agent is a disc, and its goal a dot of the same colour.

use std::io::{self, Write};

use fewest::internal::memory;
use fewest::{Fleet, Map};
use gif::{Encoder, Frame, Repeat};
use image::Rgb;

use super::canvas::Canvas;
use super::out_of_memory;

const FLOOR: Rgb<u8> = Rgb([246, 245, 240]);
const LEAST_SIDE: usize = 480;
/// A longer plan, or a larger map, gets fewer frames a step.
const FRAMES_A_STEP: usize = 4;
const MOST_FRAMES: usize = 600;
const LEAST_FRAMES: usize = 10;
const MOST_PIXELS: usize = 1 << 28;
/// The time of a frame, in hundredths of a second.
const DELAY: u16 = 5;
const PAUSE_AT_ENDS: u16 = 100;
/// The index of the pixels that keep their colour from the frame before.
const UNCHANGED: u8 = 0;
/// A longer move is a portal, or goes round a side, and takes no time to show.
const LONGEST_STEP: f64 = 1.5;

pub(super) fn write(out: &mut impl Write, fleet: &Fleet, map: &Map) -> io::Result<()> {
    let (Ok(..=8000), Ok(..=8000)) = (u16::try_from(map.shape().rows()), u16::try_from(map.shape().cols())) else {
        return Err(io::Error::other("a GIF shows a map of up to 8000 cells a side; write a .csv"));
    };
    let canvas = Canvas::new(map, LEAST_SIDE, |_| FLOOR)?;
    let (width, height) = canvas.picture.dimensions();
    let mut palette = Vec::from_iter([[0; 3]].into_iter().chain(colorous::TABLEAU10.map(|colour| colour.into_array())));
    let index_of = |&Rgb(colour): &Rgb<u8>| {
        palette.iter().rposition(|&known| known == colour).unwrap_or_else(|| {
            palette.push(colour);
            palette.len() - 1
        }) as u8
    };
    let mut ground = memory::collect(canvas.picture.pixels().map(index_of)).map_err(out_of_memory)?;
    let draw = |pixels: &mut [u8], agent: usize, point: [f64; 2], share: f64| {
        for [x, y] in canvas.disc(point, (share * canvas.scale as f64).max(0.71)) {
            pixels[(y * width + x) as usize] = 1 + (agent % colorous::TABLEAU10.len()) as u8;
        }
    };
    for (agent, goal) in fleet.cells_at(fleet.makespan()).enumerate() {
        draw(&mut ground, agent, canvas.sketch.centre(goal), 0.14);
    }

    let mut encoder = Encoder::new(out, width as u16, height as u16, palette.as_flattened()).map_err(as_io_error)?;
    encoder.set_repeat(Repeat::Infinite).map_err(as_io_error)?;
    let last = (FRAMES_A_STEP * fleet.makespan()).min((MOST_PIXELS / ground.len()).clamp(LEAST_FRAMES, MOST_FRAMES));
    let mut shown = memory::zeros(ground.len()).map_err(out_of_memory)?;
    for number in 0..=last {
        let time = (number * fleet.makespan()) as f64 / last.max(1) as f64;
        let mut pixels = memory::copy(&ground).map_err(out_of_memory)?;
        for (agent, (from, to)) in fleet.cells_at(time as usize).zip(fleet.cells_at(time as usize + 1)).enumerate() {
            let [from, to] = [from, to].map(|cell| canvas.sketch.centre(cell));
            let share = if (to[0] - from[0]).hypot(to[1] - from[1]) > LONGEST_STEP { 0.0 } else { time.fract() };
            draw(&mut pixels, agent, [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])), 0.4);
        }
        for (pixel, shown) in pixels.iter_mut().zip(&mut shown) {
            *pixel = if std::mem::replace(shown, *pixel) == *pixel { UNCHANGED } else { *pixel };
        }
        let delay = if number == 0 || number == last { PAUSE_AT_ENDS } else { DELAY };
        let frame = Frame::from_indexed_pixels(width as u16, height as u16, pixels, Some(UNCHANGED));
        encoder.write_frame(&Frame { delay, ..frame }).map_err(as_io_error)?;
    }
    encoder.into_inner().map(drop).map_err(as_io_error)
}

fn as_io_error(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}
