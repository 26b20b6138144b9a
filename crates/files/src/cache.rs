//! Results that took long to work out. Losing one costs only time, so nothing here can fail.

use std::fs::{self, File};
use std::io::{self, Read as _};
use std::path::PathBuf;
use std::time::SystemTime;

use etcetera::BaseStrategy as _;
use xxhash_rust::xxh64::xxh64;

use crate::disk::{self, Access};

const MOST_BYTES: u64 = 64 << 20;

/// What even the smallest file takes of a disk.
const BLOCK_BYTES: u64 = 4096;

const ENDING: &str = "cached";

/// The folder that `SCN_CACHE` names, or else `scn` in the user's cache folder.
pub fn cache_folder() -> Option<PathBuf> {
    match std::env::var_os("SCN_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => std::path::absolute(folder).ok(),
        None => Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("scn")),
    }
}

/// Texts by keys of any length. When it is full, those that were used longest ago go.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
    most_bytes: u64,
}

impl Cache {
    /// The one of this name in the [`cache_folder`].
    pub fn named(name: &str) -> Self {
        Self::new(cache_folder().map(|folder| folder.join(name)), MOST_BYTES)
    }

    pub(crate) fn new(folder: Option<PathBuf>, most_bytes: u64) -> Self {
        Self { folder, most_bytes }
    }

    pub fn get(&self, key: &str) -> Option<String> {
        let path = self.path(key).filter(|path| path.is_file())?;
        let mut whole = String::new();
        File::open(&path).ok()?.take(self.most_bytes).read_to_string(&mut whole).ok()?;
        let (_, text) = whole.split_once('\n').filter(|(head, text)| *head == seal(key, text))?;
        let file = File::options().write(true).open(&path);
        file.and_then(|file| file.set_modified(SystemTime::now())).ok();
        Some(text.to_owned())
    }

    pub fn put(&self, key: &str, text: &str) {
        let Some(path) = self.path(key) else { return };
        let whole = format!("{}\n{text}", seal(key, text));
        fs::create_dir_all(disk::folder_of(&path))
            .and_then(|()| disk::replace(&path, whole.as_bytes(), Access::Private))
            .and_then(|()| self.trim())
            .ok();
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{:016x}.{ENDING}", xxh64(key.as_bytes(), 0))))
    }

    fn trim(&self) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let entries = fs::read_dir(folder)?.filter_map(|entry| {
            let path = entry.ok()?.path();
            let found =
                path.metadata().ok().filter(|_| path.extension() == Some(ENDING.as_ref()))?;
            Some((found.modified().ok()?, found.len().next_multiple_of(BLOCK_BYTES), path))
        });
        let (mut entries, mut bytes) = (entries.collect::<Vec<_>>(), 0);
        entries.sort();
        for (_, size, path) in entries.iter().rev() {
            bytes += size;
            if bytes > self.most_bytes {
                fs::remove_file(path).ok();
            }
        }
        Ok(())
    }
}

/// Shows that a text is whole, and is this key's.
fn seal(key: &str, text: &str) -> String {
    format!("{:016x}", xxh64(text.as_bytes(), xxh64(key.as_bytes(), 1)))
}
