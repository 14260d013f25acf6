//! Every format of map: whatever is read becomes a field or an error, never a panic.
#![no_main]

use fewest_io::internal::{PlaceReader, Records};
use fewest_io::{Raster, ReadOptions, Wall};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = ReadOptions::default();
    options.wall = Some(Wall::None);
    let _ = std::str::from_utf8(bytes).map(str::parse::<fewest_io::Legend>);
    let _ = fewest_io::Legend::parse_table("legend", bytes);
    let placed =
        fewest_io::MapInfo::of_array((9, 9).into()).placed([5e5, 1e4, 0.0, 4e6, 0.0, -1e4], Some(32633)).unwrap();
    let nothing = |_: &std::path::Path| Err(std::io::ErrorKind::NotFound.into());
    let _ = PlaceReader::new(&placed, &nothing).visit_file("places".as_ref(), bytes, &mut drop, &mut |_| Ok(()));
    let _ = fewest_io::ScenarioQuery::parse_all("scen", bytes);
    if let Ok(records) = Records::parse("csv", bytes, &[&["x"], &["y"]])
        && let Ok(sums) = records.read_each(|pair, _| Ok(pair[0] + pair[1]))
    {
        records.write_with(&mut Vec::new(), "sum", &sums).unwrap();
    }
    let Ok(raster) = Raster::parse("no-such-folder/map", bytes, &options) else { return };
    if raster.shape().cells() > 1 << 16 {
        return;
    }
    let Ok((grid, info)) = raster.split() else { return };
    if let Ok(map) = info.builder(grid).build() {
        map.field(info.starts()).unwrap();
    }
});
