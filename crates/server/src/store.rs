//! A saved game: the record, which only grows, and beside it a private file with the links.

use std::fmt::Display;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read as _, Seek as _, SeekFrom, Write as _};
use std::path::{Path, PathBuf};

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::Record;
use serde::{Deserialize, Serialize};

use crate::Problem;
use crate::links::{Links, Token};

/// How every record starts.
const OPENING: &[u8] = br#"{"format":"scn-record""#;
const MAX_BYTES: u64 = 256 << 20;

/// What it takes to serve a record again as before.
#[derive(Serialize, Deserialize)]
pub struct LinksFile {
    /// The record's, which tells its links from those of an earlier game in the same file.
    pub seed: u64,
    pub port: u16,
    pub host: Option<Token>,
    pub bots: Vec<String>,
    pub links: Links,
}

pub struct SavedGame {
    pub record: Record,
    pub links_file: Option<LinksFile>,
}

/// It holds a lock on the record, which the system lets go of however the program ends.
pub struct Store {
    path: PathBuf,
    file: File,
    /// The whole lines that are on disk.
    written: String,
    /// Whether part of a line may follow them.
    is_torn: bool,
}

impl Store {
    /// It makes the file if there is none, and changes nothing in one that is there.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        if path.extension().is_some_and(|extension| extension == "scn") {
            return Err(unwritable(path, "`.scn` is the ending of a source file"));
        }
        if fs::metadata(path).is_ok_and(|found| !found.is_file() || found.len() > MAX_BYTES) {
            return Err(unwritable(path, "it is not a game record"));
        }
        let failed = |error| unwritable(path, error);
        let mut file = private().read(true).create(true).open(path).map_err(failed)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => unwritable(path, "another scn is using it"),
            TryLockError::Error(error) => failed(error),
        })?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed)?;
        let unmarked = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        if !unmarked.starts_with(OPENING) && !OPENING.starts_with(&bytes) {
            return Err(unwritable(path, "it holds something other than a game record"));
        }
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        // An editor may have taken the line end off a last line that is otherwise whole.
        if serde_json::from_slice::<serde::de::IgnoredAny>(&bytes[whole..]).is_ok() {
            file.write_all(b"\n").map_err(failed)?;
            bytes.push(b'\n');
        } else {
            bytes.truncate(whole);
        }
        let written = String::from_utf8(bytes).map_err(|_| {
            Problem::new(
                Code::DamagedFile,
                format!("{} is damaged: it is not text", path.display()),
            )
        })?;
        Ok(Self { path: path.to_owned(), file, written, is_torn: true })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_empty(&self) -> bool {
        self.written.is_empty()
    }

    pub fn record(&self) -> Result<Record, Problem> {
        Record::parse(&self.written)
            .map_err(|fault| fault.hint(format!("the file is {}", self.path.display())).into())
    }

    pub fn saved_game(&self) -> Result<Option<SavedGame>, Problem> {
        if self.is_empty() {
            return Ok(None);
        }
        let record = self.record()?;
        let links_file =
            self.links_file()?.filter(|links_file| links_file.seed == record.header.seed);
        Ok(Some(SavedGame { record, links_file }))
    }

    fn links_file(&self) -> Result<Option<LinksFile>, Problem> {
        let path = links_path(&self.path);
        let read = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        read.map(Some).map_err(|error| {
            Diagnostic::error(Code::DamagedFile, format!("cannot read {}: {error}", path.display()))
                .hint("delete it to go on with the same game and new links")
                .into()
        })
    }

    pub fn write_links(&self, links_file: &LinksFile) -> Result<(), Problem> {
        let path = links_path(&self.path);
        let draft = path.with_added_extension("tmp");
        let write = || {
            // One that is left over could be open to others.
            fs::remove_file(&draft).ok();
            let mut file = private().create_new(true).open(&draft)?;
            file.write_all(&serde_json::to_vec(links_file)?)?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().map_err(|error| unwritable(&path, error))?;
        sync_folder_of(&path);
        Ok(())
    }

    /// When this succeeds the lines are on the disk itself. When it fails none of them count.
    pub fn append(&mut self, lines: &str) -> Result<(), Problem> {
        if let Err(error) = self.write(lines) {
            self.is_torn = true;
            // If this fails too, it is tried again before the next write.
            self.write("").ok();
            return Err(unwritable(&self.path, error));
        }
        self.written += lines;
        Ok(())
    }

    fn write(&mut self, lines: &str) -> io::Result<()> {
        if self.is_torn {
            self.file.set_len(self.written.len() as u64)?;
            self.file.seek(SeekFrom::End(0))?;
        } else if lines.is_empty() {
            return Ok(());
        }
        self.file.write_all(lines.as_bytes())?;
        self.file.sync_data()?;
        self.is_torn = false;
        Ok(())
    }

    /// Moves both files to a free name, such as `raid.1.game` for `raid.game`.
    pub fn set_aside(&mut self) -> Result<(), Problem> {
        let numbered = |number: u32| {
            let path = self.path.with_extension(number.to_string());
            path.with_added_extension(self.path.extension().unwrap_or_default())
        };
        let is_free = |path: &PathBuf| !path.exists() && !links_path(path).exists();
        let free = (1..100_000).map(numbered).find(is_free);
        let free =
            free.ok_or_else(|| unwritable(&self.path, "no name is free for the old game"))?;
        fs::rename(&self.path, &free).map_err(|error| unwritable(&free, error))?;
        let old = std::mem::replace(&mut self.path, free);
        // Without its links file the game is still whole, and gets new links.
        fs::rename(links_path(&old), links_path(&self.path)).ok();
        sync_folder_of(&self.path);
        Ok(())
    }
}

pub fn links_path(record: &Path) -> PathBuf {
    record.with_added_extension("links")
}

/// Both files hold secrets, so other users of the computer cannot read them.
fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Makes new names last through a power cut, on the systems that let a folder be opened.
fn sync_folder_of(path: &Path) {
    File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all()).ok();
}

fn unwritable(path: &Path, why: impl Display) -> Problem {
    Problem::new(Code::Unwritable, format!("cannot save the game in {}: {why}", path.display()))
}
