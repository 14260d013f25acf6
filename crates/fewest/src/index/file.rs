//! The index as bytes. `docs/index-format.md` describes the layout.

use xxhash_rust::xxh3::xxh3_64;

use super::Index;
use super::hierarchy::{Hierarchy, Parts, UpwardArc};
use super::landmarks::{COUNT, Landmarks};
use crate::base::error::{Error, Result};
use crate::base::memory::{self, Allocated};
use crate::kernels::jump_points::Floor;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::views::Views;

const MAGIC: &[u8; 8] = b"FEWESTIX";
const VERSION: u32 = 1;
const HIERARCHY: u32 = 1;
const LANDMARKS: u32 = 2;

/// Where each field of the header begins, and then the body.
const VERSION_AT: usize = 8;
const KIND_AT: usize = 12;
const LENGTH_AT: usize = 16;
const FINGERPRINT_AT: usize = 24;
const BODY_AT: usize = 32;
const CHECKSUM_LEN: usize = 8;

type Word = [u8; 4];

fn free_cells(terrain: &Terrain) -> impl Iterator<Item = At> {
    terrain.layout().cells().filter(|&at| terrain.is_free(at))
}

pub(crate) fn write(terrain: &Terrain, index: &Index) -> Allocated<Vec<u8>> {
    let (kind, words) = match index {
        Index::Hierarchy(hierarchy) => {
            (HIERARCHY, 1 + 2 * (hierarchy.parts().cells.len() + hierarchy.parts().links.len()))
        }
        Index::Landmarks(_) => (LANDMARKS, 2 + COUNT * free_cells(terrain).count()),
    };
    let len = words.saturating_mul(size_of::<Word>()).saturating_add(BODY_AT + CHECKSUM_LEN);
    let mut bytes = memory::with_capacity(len)?;
    bytes.extend(MAGIC);
    bytes.extend(VERSION.to_le_bytes());
    bytes.extend(kind.to_le_bytes());
    bytes.extend((len as u64).to_le_bytes());
    bytes.extend(terrain.fingerprint()?.to_le_bytes());
    match index {
        Index::Hierarchy(hierarchy) => {
            let Parts { cells, firsts, links } = hierarchy.parts();
            let mut put = |word: u32| bytes.extend(word.to_le_bytes());
            put(cells.len() as u32);
            cells.iter().for_each(|&at| put(terrain.layout().unpadded(at) as u32));
            firsts[1..].iter().for_each(|&end| put(end));
            links.iter().flat_map(|link| [link.to, link.middle]).for_each(put);
        }
        Index::Landmarks(Landmarks { distances, scale, .. }) => {
            bytes.extend(scale.to_le_bytes());
            for distance in free_cells(terrain).flat_map(|at| &distances[at as usize][..COUNT]) {
                bytes.extend(distance.to_le_bytes());
            }
        }
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    Ok(bytes)
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::BadIndex(cause.into())
}

pub(super) fn damaged() -> Error {
    refusal("the index is damaged; prepare it again")
}

fn u32_at(bytes: &[u8], start: usize) -> Option<u32> {
    bytes.get(start..)?.first_chunk().copied().map(u32::from_le_bytes)
}

fn u64_at(bytes: &[u8], start: usize) -> Option<u64> {
    bytes.get(start..)?.first_chunk().copied().map(u64::from_le_bytes)
}

pub(crate) fn read(terrain: &Terrain, views: &Views, bytes: &[u8]) -> Result<Index> {
    let words = checked_body(bytes)?.as_chunks().0;
    if u64_at(bytes, FINGERPRINT_AT) != Some(terrain.fingerprint()?) {
        return Err(refusal("the index was prepared for another map, or for other moves or costs; prepare it again"));
    }
    match (u32_at(bytes, KIND_AT), terrain.bare_properties().uniform) {
        (Some(HIERARCHY), Some(uniform)) => {
            let floor = Floor::new(terrain, views, uniform)?;
            Ok(Index::Hierarchy(Box::new(Hierarchy::assemble(terrain, floor, read_parts(terrain, words)?)?)))
        }
        (Some(LANDMARKS), _) => read_landmarks(terrain, words).map(Index::Landmarks),
        _ => Err(damaged()),
    }
}

/// What lies between the header and the checksum of a whole, sound file.
fn checked_body(bytes: &[u8]) -> Result<&[u8]> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(refusal("this is not an index of fewest"));
    }
    if let Some(version) = u32_at(bytes, VERSION_AT).filter(|&version| version > VERSION) {
        return Err(refusal(format!("the index has format version {version}, which needs a newer release of fewest")));
    }
    if bytes.len() < BODY_AT + CHECKSUM_LEN || u64_at(bytes, LENGTH_AT) > Some(bytes.len() as u64) {
        return Err(refusal(format!("the index is cut off after {} bytes; prepare it again", bytes.len())));
    }
    let end = bytes.len() - CHECKSUM_LEN;
    if u64_at(bytes, end) == Some(xxh3_64(&bytes[..end])) { Ok(&bytes[BODY_AT..end]) } else { Err(damaged()) }
}

fn read_parts(terrain: &Terrain, words: &[Word]) -> Result<Parts> {
    let number = |word: &Word| u32::from_le_bytes(*word);
    let layout = terrain.layout();
    let (nodes, words) = words.split_first().ok_or_else(damaged)?;
    let (cells, words) = words.split_at_checked(number(nodes) as usize).ok_or_else(damaged)?;
    let (ends, words) = words.split_at_checked(cells.len()).ok_or_else(damaged)?;
    if cells.iter().any(|index| number(index) as usize >= layout.shape.cells()) {
        return Err(damaged());
    }
    let link = |[to, middle]: &[Word; 2]| UpwardArc { length: 0, to: number(to), middle: number(middle) };
    Ok(Parts {
        cells: memory::collect(cells.iter().map(|index| layout.at(layout.shape.cell(number(index) as usize))))?,
        firsts: memory::collect([0].into_iter().chain(ends.iter().map(number)))?,
        links: memory::collect(words.as_chunks().0.iter().map(link))?,
    })
}

fn read_landmarks(terrain: &Terrain, words: &[Word]) -> Result<Landmarks> {
    let scale = u64_at(words.as_flattened(), 0).map(f64::from_bits).ok_or_else(damaged)?;
    let mut landmarks = Landmarks::blank(terrain, scale)?;
    let mut cells = words[2..].as_chunks::<COUNT>().0.iter();
    for at in free_cells(terrain) {
        let distances = cells.next().ok_or_else(damaged)?.map(f32::from_le_bytes);
        landmarks.distances[at as usize][..COUNT].copy_from_slice(&distances);
    }
    Ok(landmarks)
}
