//! A TIFF's bytes: in memory, or in a file of which only some blocks are wanted.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fewest::internal::memory;

use crate::error::Result;

#[derive(Clone, Copy)]
pub(in crate::raster::formats) enum Input<'a> {
    Bytes(&'a [u8]),
    /// An open file, with its length.
    File(&'a Mutex<File>, u64),
}

impl<'a> Input<'a> {
    pub fn len(self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(_, len) => len,
        }
    }

    /// The range lies within the file.
    pub fn bytes(self, range: Range<u64>) -> Result<Cow<'a, [u8]>> {
        if let Self::Bytes(bytes) = self {
            return Ok(bytes[range.start as usize..range.end as usize].into());
        }
        let mut bytes = memory::zeros((range.end - range.start) as usize)?;
        Cursor { input: self, position: range.start }.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }

    pub fn cursor(self) -> Cursor<'a> {
        Cursor { input: self, position: 0 }
    }
}

pub(in crate::raster::formats) struct Cursor<'a> {
    input: Input<'a>,
    position: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.input {
            Input::Bytes(bytes) => (&bytes[self.position.min(self.input.len()) as usize..]).read(buffer),
            Input::File(file, _) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(self.position)).and_then(|_| file.read(buffer))
            }
        }?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.input.len().checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
