//! The header says what the source does. `FEWEST_WRITE=1 cargo test -p fewest-c` writes it anew.

use std::path::Path;

use cbindgen::{Builder, Config};

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings = Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let header = folder.join("include/fewest.h");
    if std::env::var_os("FEWEST_WRITE").is_some() {
        bindings.write_to_file(&header);
    }
    let mut generated = Vec::new();
    bindings.write(&mut generated);
    assert!(std::fs::read(header).unwrap() == generated, "include/fewest.h is stale; see the top of this test");
}
