//! Embeds `scenarios/` in the library, so that an installed `scn` needs no files beside it, and
//! names this build, so that it can tell its own compiled files and lessons from others.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use xxhash_rust::xxh64::xxh64;

/// All that decides what IR a source gives. A published package has none of these, but its version
/// pins theirs.
const COMPILER: [&str; 7] = [
    "grammar",
    "crates/compile/src",
    "crates/diagnostic/src",
    "crates/ir/src",
    "crates/sheets/src",
    "crates/space/src",
    "crates/syntax/src",
];

/// All else that decides what bots learn and how their games go.
const PLAY: [&str; 8] = [
    "crates/bytecode/src",
    "crates/engine/src",
    "crates/knowledge/src",
    "crates/lab/src",
    "crates/learn/src",
    "crates/machine/src",
    "crates/playtest/src",
    "crates/report/src",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut table = String::from("&[\n");
    for file in watched_files("scenarios")? {
        if file.file_name().is_some_and(|name| !name.to_string_lossy().starts_with('.')) {
            let parts: Vec<_> = file.iter().skip(1).map(|part| part.to_string_lossy()).collect();
            let file = std::path::absolute(&file)?;
            writeln!(table, "    ({:?}, include_bytes!({file:?})),", parts.join("/"))?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("bundled.rs"), table + "]\n")?;

    let (version, compiler) = (env::var("CARGO_PKG_VERSION")?, digest(&COMPILER, 0)?);
    println!("cargo::rustc-env=SCN_BUILD={version}+{compiler:016x}");
    println!("cargo::rustc-env=SCN_PLAY_BUILD={version}+{:016x}", digest(&PLAY, compiler)?);
    Ok(())
}

fn digest(folders: &[&str], mut digest: u64) -> io::Result<u64> {
    for folder in folders.iter().filter(|folder| Path::new(folder).is_dir()) {
        for file in watched_files(folder)? {
            digest = xxh64(&fs::read(file)?, digest);
        }
    }
    Ok(digest)
}

/// The files in a folder and below it, in order. A change to any runs this script again.
fn watched_files(folder: &str) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={folder}");
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::from(folder)]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() { folders.push(path) } else { files.push(path) }
        }
    }
    files.sort();
    Ok(files)
}
