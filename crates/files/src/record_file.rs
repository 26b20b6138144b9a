//! The file of a game in play, which only grows.

use std::fmt::Display;
use std::fs::{self, File, Metadata};
use std::io::{self, Read as _, Seek as _, SeekFrom, Write as _};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use encoding_rs::UTF_8;
use same_file::Handle;
use scn_diagnostic::{Code, Diagnostic};

use crate::contents::Contents;
use crate::disk::{self, Access};
use crate::names::{free_name, is_source_name, links_path};

const MAX_BYTES: u64 = 256 << 20;

type Failure = Box<Diagnostic>;

/// A file's size, and when it was last changed.
type Stamp = (u64, Option<SystemTime>);

/// It keeps the whole record in memory too. If an editor, a sync tool or its owner replaces or
/// deletes the file in the middle of the game, the record is written again.
#[derive(Debug)]
pub struct RecordFile {
    path: PathBuf,
    /// It holds the lock. None if a write has failed.
    handle: Option<Handle>,
    /// The whole lines that count.
    text: String,
    /// What the file was like when it last held exactly `text`, if it has.
    stamp: Option<Stamp>,
    /// Until a game has been found to fit the file, nothing in it is changed.
    is_in_play: bool,
}

impl RecordFile {
    /// It makes the file if there is none, and changes nothing in one that is there.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if is_source_name(path) || is_source_name(&disk::resolved(path)) {
            return Err(unsaved(path, "`.scn` is the ending of a source file"));
        }
        if path.exists() && !path.is_file() {
            return Err(unsaved(path, "it is not a game record"));
        }
        let open = || {
            disk::check_writable(path)?;
            let file = disk::lock(path, true)?;
            let (stamp, bytes) = (stamp_of(&file.metadata()?), read(&file)?);
            let text = whole_lines(&bytes)?;
            // The first write replaces the file, which makes it private.
            let stamp = (!text.is_empty() && text.as_bytes() == bytes).then_some(stamp);
            let handle = Some(Handle::from_file(file)?);
            Ok(Self { path: path.to_owned(), handle, text, stamp, is_in_play: false })
        };
        open().map_err(|why: io::Error| unsaved(path, why))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// When this succeeds, the whole record with these lines is on the disk under its name. When it
    /// fails, none of them count. It may give news for the user, about a file that was in the way.
    pub fn append(&mut self, lines: &str) -> Result<Option<String>, Failure> {
        self.is_in_play = true;
        let moved = self.write(lines).map_err(|why| unsaved(&self.path, why))?;
        self.text += lines;
        Ok(moved.map(|moved| {
            let (path, moved) = (self.path.display(), moved.display());
            format!("Something else was put in {path} during the game. That is now in {moved}.")
        }))
    }

    /// Gives where a file that was in the way has gone.
    fn write(&mut self, lines: &str) -> io::Result<Option<PathBuf>> {
        if lines.is_empty() && (self.text.is_empty() || self.is_as_left()) {
            return Ok(None);
        }
        if self.is_as_left() {
            self.extend(lines)?;
            // It may have been replaced while the disk was busy.
            if self.is_as_left() {
                return Ok(None);
            }
        }
        self.rewrite(&format!("{}{lines}", self.text))
    }

    fn is_as_left(&self) -> bool {
        self.path.metadata().is_ok_and(|now| Some(stamp_of(&now)) == self.stamp)
            && Handle::from_path(&self.path).is_ok_and(|now| Some(now) == self.handle)
    }

    fn extend(&mut self, lines: &str) -> io::Result<()> {
        let mut file = self.handle.as_ref().ok_or(io::ErrorKind::NotFound)?.as_file();
        let end = self.text.len() as u64;
        let written = (file.seek(SeekFrom::Start(end)))
            .and_then(|_| file.write_all(lines.as_bytes()))
            .and_then(|()| file.sync_data());
        let is_whole = written.is_ok() || file.set_len(end).is_ok();
        self.stamp = file.metadata().ok().filter(|_| is_whole).as_ref().map(stamp_of);
        written
    }

    fn rewrite(&mut self, whole: &str) -> io::Result<Option<PathBuf>> {
        (self.handle, self.stamp) = (None, None);
        let path = &self.path;
        fs::create_dir_all(disk::folder_of(path))?;
        disk::check_writable(path)?;
        let is_earlier_copy =
            || path.is_file() && read_lines(path).is_ok_and(|found| whole.starts_with(&found));
        let moved = (path.exists() && !is_earlier_copy()).then(|| free_name(path));
        moved.iter().try_for_each(|moved| fs::rename(path, moved))?;
        disk::replace(path, whole.as_bytes(), Access::Private)?;
        let file = disk::lock(path, false)?;
        self.stamp = Some(stamp_of(&file.metadata()?));
        self.handle = Some(Handle::from_file(file)?);
        Ok(moved)
    }

    /// Moves the game and its links to a free name, such as `raid.1.game` for `raid.game`.
    pub fn set_aside(&mut self) -> Result<(), Failure> {
        let free = free_name(&self.path);
        fs::rename(&self.path, &free).map_err(|why| unsaved(&free, why))?;
        let old = std::mem::replace(&mut self.path, free);
        // Without its links the game is still whole, and gets new ones.
        fs::rename(links_path(&old), links_path(&self.path)).ok();
        disk::sync_folder_of(&self.path);
        Ok(())
    }
}

impl Drop for RecordFile {
    /// The file may have gone since the last move.
    fn drop(&mut self) {
        if self.is_in_play {
            self.write("").ok();
        }
    }
}

/// The lines of a saved game that is not to be changed, and may be in play elsewhere.
pub fn read_record(path: &Path) -> Result<String, Failure> {
    read_lines(path).map_err(|why| {
        Diagnostic::error(Code::Unreadable, format!("cannot read {}: {why}", path.display())).into()
    })
}

fn read_lines(path: &Path) -> io::Result<String> {
    whole_lines(&read(&File::open(path)?)?)
}

fn read(file: &File) -> io::Result<Vec<u8>> {
    if file.metadata()?.len() > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_BYTES >> 20)));
    }
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A record as `scn` writes it, however an editor has saved it since. A last line that a crash cut
/// off is left out, since it was never acknowledged.
fn whole_lines(bytes: &[u8]) -> io::Result<String> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if !text.trim().is_empty() && Contents::of_text(&text) != Contents::Record {
        return Err(io::Error::other("it holds something other than a game record"));
    }
    // A power cut can leave zeros where the last write was to go.
    let text = text.trim_end_matches('\0').trim_start().replace("\r\n", "\n").replace('\r', "\n");
    let (whole, last) = text.split_at(text.rfind('\n').map_or(0, |end| end + 1));
    if is_malformed && !last.ends_with(char::REPLACEMENT_CHARACTER) {
        return Err(io::Error::other("it is a game record, but is not saved as UTF-8"));
    }
    match serde_json::from_str::<&serde_json::value::RawValue>(last) {
        Ok(_) => Ok(text + "\n"),
        Err(error) if error.is_eof() && (last.is_empty() || !whole.is_empty()) => {
            Ok(whole.to_owned())
        }
        Err(_) => Err(io::Error::other("it is a game record whose last line is damaged")),
    }
}

fn stamp_of(file: &Metadata) -> Stamp {
    (file.len(), file.modified().ok())
}

fn unsaved(path: &Path, why: impl Display) -> Failure {
    let message = format!("cannot save the game in {}: {why}", path.display());
    Diagnostic::error(Code::Unwritable, message).into()
}
