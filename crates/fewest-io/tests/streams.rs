//! Readers and writers that touch no file system.

use std::io::{self, ErrorKind::NotFound};
use std::path::Path;

use fewest::{Cell, ErrorKind};
use fewest_io::internal::PlaceReader;
use fewest_io::{FieldFile, Layer, PathFile, Raster, ReadOptions};

const GRID: &str = "ncols 3\nnrows 1\nxllcorner 100\nyllcorner 0\ncellsize 10\nnodata_value -7\n1 3 -7\n";
const SYSTEM: &str = "PROJCS[\"somewhere\"]";

fn in_memory(path: &Path) -> io::Result<Vec<u8>> {
    match path.to_str() {
        Some("maps/a.prj") => Ok(SYSTEM.into()),
        Some("maps/rock.tsx") => Ok(
            br#"<tileset><tile id="0"><properties><property name="wall" value="true"/></properties></tile></tileset>"#
                .into(),
        ),
        _ => Err(NotFound.into()),
    }
}

fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<Raster, fewest_io::Error> {
    Raster::parse_with(name, bytes.as_ref(), &ReadOptions::default(), &in_memory)
}

#[test]
fn a_tileset_comes_through_the_resolver() {
    let level = |tileset: &str| {
        let layer = r#"<layer width="2" height="1"><data encoding="csv">0,1</data></layer>"#;
        parse(
            "maps/a.tmx",
            format!(r#"<map orientation="orthogonal"><tileset firstgid="1" source="{tileset}"/>{layer}</map>"#),
        )
    };
    let (grid, _) = level("rock.tsx").unwrap().split().unwrap();
    assert_eq!([grid.cost((0, 0)), grid.cost((0, 1))], [Some(1.0), None]);
    let missing = level("sand.tsx").unwrap_err();
    assert_eq!((missing.kind(), missing.io_kind()), (ErrorKind::Io, Some(NotFound)));
    assert!(missing.to_string().starts_with("maps/sand.tsx: "));
}

#[test]
fn what_is_written_to_a_stream_is_what_a_file_gets_and_reads_back() {
    let (grid, info) = parse("maps/a.asc", GRID).unwrap().split().unwrap();
    let map = info.builder(grid).build().unwrap();
    let mut wells = Vec::new();
    let reader = PlaceReader::new(&info, &in_memory);
    reader
        .visit_file(Path::new("wells.csv"), b"x,y\n115,5\n", &mut drop, &mut |well| {
            wells.push(well.cell);
            Ok(())
        })
        .unwrap();
    assert_eq!(wells, [Cell::new(0, 1)]);
    let field = map.field([(0, 0)]).unwrap();
    let layer = Layer::Distances(field.distances());
    let path = field.path_to((0, 1)).unwrap().unwrap();

    let folder = tempfile::tempdir().unwrap();
    for name in ["a.csv", "a.npy", "a.tif", "a.asc", "a.png", "a.geojson"].map(|name| folder.path().join(name)) {
        let mut bytes = Vec::new();
        if let Ok(file) = FieldFile::new(&name) {
            file.write(layer, &map, &info).and(file.write_to(&mut bytes, layer, &map, &info)).unwrap();
        } else {
            let file = PathFile::new(&name).unwrap();
            file.write(&path, &map, &info).and(file.write_to(&mut bytes, &path, &map, &info)).unwrap();
        }
        assert!(bytes == std::fs::read(&name).unwrap(), "{name:?}");
    }
    let written = Raster::open(folder.path().join("a.tif"), &ReadOptions::default()).unwrap();
    assert_eq!(written.numbers().unwrap()[..2], [0.0, 20.0]);
    assert_eq!(written.split().unwrap().1.world().unwrap().wkt(), Some(SYSTEM));
}
