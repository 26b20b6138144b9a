//! Locking a file, and replacing one in a single step.

use std::fs::{File, OpenOptions};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Who may read a file that is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Whoever could read the one that it replaces, or any other new file.
    Usual,
    /// Only its owner, since it holds secrets.
    Private,
}

/// Opens a file for writing, and keeps other writers out until it is dropped, however the program
/// ends. Anyone can still read it.
pub fn lock(path: &Path, may_create: bool) -> io::Result<File> {
    let in_use = || io::Error::other("another scn is using it, or another program has locked it");
    if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(may_create);
    // A lock on Windows would keep readers out too, so there the file is shared for all but writing.
    #[cfg(windows)]
    {
        const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
        const SHARING_VIOLATION: Option<i32> = Some(32);
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, SHARE_READ_AND_DELETE);
        let opened = options.open(path);
        opened.map_err(
            |error| if error.raw_os_error() == SHARING_VIOLATION { in_use() } else { error },
        )
    }
    #[cfg(not(windows))]
    {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.open(path)?;
        match file.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => Err(in_use()),
            _ => Ok(file),
        }
    }
}

/// An error if there is no folder for a file, or one is there that may not be changed.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let folder = folder_of(path);
    match path.metadata() {
        Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(found) if found.is_file() => lock(path, false).map(drop),
        _ if folder.is_dir() => Ok(()),
        _ => Err(io::Error::other(format!("there is no folder {}", folder.display()))),
    }
}

/// Writes a file whole or not at all. A link stays a link, and a device or a pipe is written to.
pub fn replace(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    let path = resolved(path);
    check_writable(&path)?;
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    }
    let draft = draft(&path, bytes, if old.is_some() { Access::Private } else { access })?;
    if let (Some(old), Access::Usual) = (old, access) {
        // Not everyone may give a file away; it then belongs to whoever wrote it.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt as _, fchown};
            fchown(draft.as_file(), Some(old.uid()), Some(old.gid())).ok();
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&path)?;
    sync_folder_of(&path);
    Ok(())
}

/// Writes a file whole, unless something has that name.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(folder_of(path))?;
    draft(path, bytes, Access::Usual)?.persist_noclobber(path)?;
    Ok(())
}

/// A file beside `path` with these bytes on the disk itself. It is deleted unless it is renamed.
#[cfg_attr(
    not(unix),
    expect(unused_variables, unused_mut, reason = "the folder decides who may read")
)]
fn draft(path: &Path, bytes: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if access == Access::Usual {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    // The error's own words name the draft, which would mean nothing to anyone.
    let mut draft = builder.tempfile_in(folder_of(path)).map_err(|error| error.kind())?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// The file that links lead to.
pub fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes new names last through a power cut, on the systems that let a folder be opened.
pub fn sync_folder_of(path: &Path) {
    File::open(folder_of(path)).and_then(|folder| folder.sync_all()).ok();
}

/// Puts a read-only copy of a bundled file in the program's own cache, over any older copy.
pub fn write_cached_copy(path: &Path, text: &str) -> io::Result<()> {
    std::fs::create_dir_all(folder_of(path))?;
    let draft = draft(path, text.as_bytes(), Access::Usual)?;
    let mut permissions = draft.as_file().metadata()?.permissions();
    permissions.set_readonly(true);
    draft.persist(path)?.set_permissions(permissions)
}
