//! `fewest-bindgen MODULE FOLDER NAME` writes the JavaScript that a WebAssembly module needs around it.
//!
//! The tool must match the library to the last digit of its version. As a member of the workspace, it always does.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, name] = &arguments[..] else { bail!("usage: fewest-bindgen MODULE FOLDER NAME") };
    let keeps_names = std::env::var_os("FEWEST_KEEP_NAMES").is_some();
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(!keeps_names)
        .generate(folder)
}
