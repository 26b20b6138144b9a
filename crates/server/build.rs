//! Embeds the page, so that an installed `scn` needs no files beside it.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=page/src");
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("page/src");
    let mut rows = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let entry = entry?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if path.is_file() && !name.starts_with('.') {
            rows.push(format!("({name:?}, include_bytes!({path:?})),\n"));
        }
    }
    rows.sort();
    let table = format!("&[\n{}]\n", rows.concat());
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("page.rs"), table)?)
}
