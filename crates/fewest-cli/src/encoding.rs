//! How a field's numbers are written.

use std::path::Path;

use anyhow::{Result, ensure};
use fewest_io::FieldFile;

#[derive(clap::Args)]
pub struct Encoding {
    /// Pack each .tif with Deflate
    #[arg(long)]
    compress: bool,
    /// Round the distances in a .tif or .npy to 32-bit floats
    #[arg(long)]
    float32: bool,
}

impl Encoding {
    /// The files of some distances and of some integers. A flag that none of them would use is refused.
    pub fn files<'a>(
        &self,
        distances: &[&'a Path],
        integers: &[&'a Path],
        threads: usize,
    ) -> Result<[Vec<FieldFile<'a>>; 2]> {
        let takes = |path, encode: fn(FieldFile<'a>) -> Outcome<'a>| FieldFile::new(path).and_then(encode).is_ok();
        let file = |path, is_float32: bool| {
            let file = FieldFile::new(path)?.threads(threads);
            let file = if self.compress && takes(path, FieldFile::compressed) { file.compressed()? } else { file };
            if is_float32 && takes(path, FieldFile::float32) { file.float32() } else { Ok(file) }
        };
        let files = [(distances, self.float32), (integers, false)]
            .map(|(paths, is_float32)| paths.iter().map(|&path| file(path, is_float32)).collect::<Result<Vec<_>, _>>());
        let [of_distances, of_integers] = files;
        let files = [of_distances?, of_integers?];
        let can_be_packed = distances.iter().chain(integers).any(|path| takes(path, FieldFile::compressed));
        ensure!(!self.compress || can_be_packed, "--compress is for .tif files, and none is written");
        let can_be_rounded = distances.iter().any(|path| takes(path, FieldFile::float32));
        ensure!(
            !self.float32 || can_be_rounded,
            "--float32 is for .tif and .npy files of distances, and none is written"
        );
        Ok(files)
    }
}

type Outcome<'a> = Result<FieldFile<'a>, fewest_io::Error>;
