//! Whatever is done to a file of any format, reading it gives a map or an error, and never a panic.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use fewest_io::internal::PlaceReader;
use fewest_io::{Disk, Legend, Raster, ReadOptions, Resolver, Shapes};

const NUMBERS: [&str; 8] = ["0", "-1", "65536", "2147483647", "-2147483648", "1e300", "NaN", "99999999999999999999"];
/// Files that describe maps at the limit, which take seconds each.
const VAST: [&str; 2] = ["sparse30000.tif", "far30000.tmx"];

fn mutated(rng: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..bytes.len().max(1)).min(bytes.len());
        let end = (at + rng.usize(1..9)).min(bytes.len());
        let digits = bytes[at..].iter().position(u8::is_ascii_digit).map(|skipped| at + skipped);
        match (rng.u8(..6), digits) {
            (0, _) => drop(bytes.drain(at..end)),
            (1, _) => bytes[at..end].fill(rng.choice([0, 255]).unwrap()),
            (2 | 3, Some(first)) => drop(bytes.splice(first..=first, rng.choice(NUMBERS).unwrap().bytes())),
            _ => bytes[at..end].iter_mut().take(1).for_each(|byte| *byte ^= 1 << rng.u8(..8)),
        }
    }
    bytes
}

/// `FEWEST_MUTATIONS` asks for more of each file.
#[test]
fn damaged_files_are_read_or_refused() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["tests/cases/files", "examples"].map(|folder| root.join(folder).read_dir().unwrap());
    let mut files: Vec<PathBuf> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| !VAST.iter().any(|name| file.ends_with(name)));
    files.sort();
    let (_, placed) =
        Raster::open(root.join("tests/cases/files/flat.tif"), &Default::default()).unwrap().split().unwrap();
    let rounds = std::env::var("FEWEST_MUTATIONS").map_or(60, |rounds| rounds.parse().unwrap());

    let mut outcomes = [0, 0];
    for (file, seed) in files.iter().flat_map(|file| (0..rounds).map(move |seed| (file, seed))) {
        let bytes = mutated(&mut Rng::with_seed(seed), Disk.read(file).unwrap());
        let resolver = |path: &Path| if path == file { Ok(bytes.clone()) } else { std::fs::read(path) };
        // A file that stands beside a map is read by way of that map.
        let stem = file.file_name().unwrap().to_string_lossy().split('.').next().unwrap().to_owned();
        let maps = ["tif", "asc", "yaml", "shp"].map(|extension| file.with_file_name(&stem).with_extension(extension));
        let map = maps.iter().find(|map| map.exists()).unwrap_or(file);
        let read = || {
            drop(PlaceReader::new(&placed, &resolver).visit_file(file, &bytes, &mut drop, &mut |_| Ok(())));
            drop(Legend::parse_table(file, &bytes));
            drop(
                Shapes::parse_with(map, &resolver.read(map)?, Some("name"), &resolver)
                    .and_then(|shapes| shapes.zones(&placed)),
            );
            let raster = Raster::parse_with(map, &resolver.read(map)?, &ReadOptions::default(), &resolver)?;
            if raster.shape().cells() < 1 << 20 { raster.split().map(drop) } else { Ok(()) }
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(read));
        outcomes[usize::from(outcome.unwrap_or_else(|_| panic!("{} with the seed {seed}", file.display())).is_ok())] +=
            1;
    }
    assert!(outcomes.iter().all(|&count| count > files.len()), "{outcomes:?}");
}
