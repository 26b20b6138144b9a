//! Where sources come from: the disk, and the scenarios and packs built into the program.

use std::fs::{self, File};
use std::io::{self, Read as _};
use std::path::{MAIN_SEPARATOR, Path};

use scn_compile::{BUNDLED, Loader};
use scn_diagnostic::{Code, Diagnostic};

use crate::encoding::Encoding;
use crate::error::{Error, error_in};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// Far above any compiled file or record; it keeps a device or a film out of memory.
const MAX_BYTES: u64 = 256 << 20;

/// The environment variable that lists the folders of the user's own rule packs.
const LIBRARY_PATH: &str = "SCN_PATH";

/// Reads the disk, and serves the bundled files from their own folder.
pub struct Files;

impl Loader for Files {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        self.read_bytes(name)?.map(|bytes| Ok(Encoding::decode(bytes)?.0)).transpose()
    }

    fn read_bytes(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        if let Some(name) = name.strip_prefix(BUNDLED) {
            return Ok(FILES.iter().find(|(known, _)| *known == name).map(|it| it.1.to_vec()));
        }
        // Reading a pipe or a device might never end.
        let path = Path::new(name);
        match fs::metadata(path).map_err(|error| error.kind()) {
            Err(io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Ok(found) if !found.is_file() => Err("it is not a file".to_owned()),
            _ => read_whole(path).map(Some).map_err(|error| error.to_string()),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        if let Some(folder) = folder.strip_prefix(BUNDLED) {
            let inside = FILES.iter().filter_map(|(name, _)| name.strip_prefix(folder));
            return inside.filter(|name| !name.contains('/')).map(String::from).collect();
        }
        let entries = fs::read_dir(on_disk(folder)).into_iter().flatten();
        entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
    }

    fn libraries(&self) -> Vec<String> {
        let Some(listed) = std::env::var_os(LIBRARY_PATH) else { return Vec::new() };
        let folders = std::env::split_paths(&listed).filter_map(|folder| {
            let folder = folder.to_str().filter(|folder| !folder.is_empty())?;
            Some(format!("{}/", folder.replace(MAIN_SEPARATOR, "/").trim_end_matches('/')))
        });
        folders.collect()
    }

    fn leads_outside(&self, name: &str, folders: &[String]) -> bool {
        let mut folders = folders.iter().filter_map(|folder| on_disk(folder).canonicalize().ok());
        fs::canonicalize(name).is_ok_and(|real| !folders.any(|folder| real.starts_with(folder)))
    }
}

fn on_disk(folder: &str) -> &Path {
    Path::new(if folder.is_empty() { "." } else { folder })
}

/// A text file, with `\n` for each line end and no byte order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    read_encoded(path).map(|(text, _)| text)
}

/// As [`read_text`], and how the file was saved.
pub fn read_encoded(path: &Path) -> io::Result<(String, Encoding)> {
    Encoding::decode(read_whole(path)?).map_err(invalid)
}

fn invalid(why: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why)
}

fn read_whole(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe does not know its size.
    let known_size = file.metadata()?.len();
    if known_size > MAX_BYTES
        || file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES
    {
        return Err(invalid(format!("it is larger than {} MB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

/// The name and text of each bundled file that is headed `scenario`, or `pack`.
pub fn bundled(heading: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES
        .iter()
        .filter(|(name, _)| name.ends_with(".scn") && !name.ends_with(scn_compile::TEST_SUFFIX))
        .filter_map(|(name, bytes)| Some((name, str::from_utf8(bytes).ok()?)))
        .filter(move |(_, text)| {
            scn_syntax::heading(text).is_some_and(|it| it.is_pack == (heading == "pack"))
        })
        .map(|(name, text)| (name.trim_end_matches(".scn"), text))
}

/// The loader's name for a path or a bundled name. A file that exists comes first.
pub fn locate(scenario: &str) -> Result<String, Error> {
    let path = scenario.replace(MAIN_SEPARATOR, "/");
    let with_ending = scn_compile::spelt_as_listed(format!("{path}.scn"), &Files);
    if Path::new(&path).is_file() {
        Ok(path)
    } else if FILES.iter().any(|(name, _)| name.strip_suffix(".scn") == Some(&path)) {
        Ok(format!("{BUNDLED}{path}.scn"))
    } else if Path::new(&with_ending).is_file() {
        Ok(with_ending)
    } else {
        let names: Vec<&str> = bundled("scenario").map(|(name, _)| name).collect();
        let in_folder = names.iter().find(|name| name.ends_with(&format!("/{path}")));
        let error = Diagnostic::error(
            Code::Unreadable,
            format!("there is no file or bundled scenario `{scenario}`"),
        );
        let error = match in_folder {
            Some(name) => error.hint(format!("did you mean `{name}`?")),
            None => error.suggest(scenario, names.iter().copied()),
        };
        Err(error_in(&[], [error.or_hint("`scn list` shows the bundled scenarios")]))
    }
}
