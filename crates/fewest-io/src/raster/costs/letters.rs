//! What the letters of a map cost.

use super::Priced;
use crate::error::message::{Message, Setting};
use crate::error::{Error, Result};
use crate::raster::Letters;
use crate::raster::formats::Format;
use crate::raster::legend::{Meaning, WALL};
use crate::{Raster, Wall};

impl Raster {
    pub(super) fn price_letters(&self, letters: &Letters) -> Result<Priced> {
        let mut is_used = [false; 256];
        letters.codes.iter().for_each(|&code| is_used[usize::from(code)] = true);
        let used = || (0..=u8::MAX).filter(|&code| is_used[usize::from(code)]);

        let mut legend = self.options.legend.of_letters()?;
        let mut meanings = [None; 256];
        let mut zero_is_unsaid = false;
        for (code, letter) in used().filter_map(|code| Some((code, letters.letter(code)?))) {
            let plain = self.options.legend.plain.contains(&letter).then_some(Meaning::Cost(1.0));
            let named = legend.find(|range| range.contains(&letter)).or(plain);
            zero_is_unsaid |= letter == '0' && named.is_none() && self.options.wall.is_none();
            meanings[usize::from(code)] = named.or_else(|| self.usual_meaning(letter));
        }
        let first =
            |is_wanted: &dyn Fn(u8) -> bool| letters.codes.iter().position(|&code| is_wanted(code)).unwrap_or(0);
        let is_unknown = |code: u8| meanings[usize::from(code)].is_none();
        if used().any(is_unknown) {
            return Err(self.refuse_letter(letters, first(&is_unknown)));
        }
        if zero_is_unsaid {
            let is_binary = used().filter(u8::is_ascii_digit).eq(*b"01");
            return Err(self.refuse_zero(first(&|code| code == b'0'), is_binary));
        }
        let priced = self.price_codes(&letters.codes, &meanings.map(|meaning| meaning.unwrap_or(WALL)))?;
        Ok(Priced { warnings: legend.unmatched_warning().into_iter().collect(), ..priced })
    }

    fn usual_meaning(&self, letter: char) -> Option<Meaning> {
        if self.info.format == Format::MovingAi {
            return match letter {
                '.' | 'G' | 'S' => Some(Meaning::Cost(1.0)),
                '@' | 'O' | 'T' | 'W' => Some(WALL),
                _ => None,
            };
        }
        match letter {
            '.' | ' ' => Some(Meaning::Cost(1.0)),
            '#' => Some(WALL),
            'x' => Some(Meaning::Cost(2.0)),
            'r' | 'S' => Some(Meaning::Start),
            'a' | 'E' | 'G' => Some(Meaning::Goal),
            _ => {
                let digit = f64::from(letter.to_digit(10)?);
                Some(if self.options.wall == Some(Wall::Value(digit)) { WALL } else { Meaning::Cost(digit) })
            }
        }
    }

    fn refuse_letter(&self, letters: &Letters, index: usize) -> Error {
        let letter = letters.letter(letters.codes[index]).unwrap_or_default();
        let cell = self.shape().cell(index);
        let place = if self.positions.starts.is_empty() { format!(" in cell {cell}") } else { String::new() };
        let cause = Message::new(format_args!("unknown letter '{letter}'{place}; give it a meaning, as in "))
            .hint("legend", Setting::Text(format!("{letter}=wall")))
            .then(format_args!(" or '{letter}=3'"));
        self.locate(cell, cause.into())
    }
}
