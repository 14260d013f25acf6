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
    #[arg(long, requires = "out")]
    float32: bool,
}

impl Encoding {
    /// Refuses flags that no file would use.
    pub fn check<'a>(&self, mut files: impl Iterator<Item = &'a Path>) -> Result<()> {
        let can_be_packed = |path| FieldFile::new(path).and_then(FieldFile::compressed).is_ok();
        ensure!(!self.compress || files.any(can_be_packed), "--compress is for .tif files, and none is written");
        Ok(())
    }

    pub fn of_integers<'a>(&self, path: &'a Path, threads: usize) -> Result<FieldFile<'a>> {
        let plain = || FieldFile::new(path).map(|file| file.threads(threads));
        Ok(if self.compress { plain()?.compressed().or_else(|_| plain())? } else { plain()? })
    }

    pub fn of_distances<'a>(&self, path: &'a Path, threads: usize) -> Result<FieldFile<'a>> {
        let file = self.of_integers(path, threads)?;
        Ok(if self.float32 { file.float32()? } else { file })
    }
}
