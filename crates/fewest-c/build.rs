//! Names the shared library, so that a program that links it records no folder.

fn main() {
    let family = std::env::var("CARGO_CFG_TARGET_FAMILY").unwrap_or_default();
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libfewest_c.dylib");
    } else if family == "unix" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libfewest_c.so");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
