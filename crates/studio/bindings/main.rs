//! Takes the studio's WebAssembly file and a folder, and writes `core.js` and `core_bg.wasm` there.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args_os().skip(1);
    let (input, folder) = words.next().zip(words.next()).ok_or("give a .wasm file and a folder")?;
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings
        .input_path(input)
        .out_name("core")
        .web(true)?
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}
