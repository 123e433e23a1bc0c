//! `bindgen MODULE FOLDER` writes a module's JavaScript glue. Unlike an installed `wasm-bindgen`,
//! it always has the version that the lock file gives the module.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("give a module and a folder");
    };
    Bindgen::new().input_path(module).web(true)?.remove_name_section(true).generate(folder)
}
