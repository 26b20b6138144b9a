//! Where sources come from: the disk, and the scenarios and packs built into the program.

use std::io::{self, Read as _};
use std::path::Path;

use scn_compile::{BUNDLED, Loader};
use scn_diagnostic::{Code, Diagnostic};

use crate::error::{Error, error_in};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// Far above any source, compiled file or record; it keeps a device or a film out of memory.
const MAX_BYTES: u64 = 256 << 20;

/// Reads the disk, and serves the bundled files from their own folder.
pub struct Files;

impl Loader for Files {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        if let Some(name) = name.strip_prefix(BUNDLED) {
            return Ok(FILES
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, text)| (*text).to_owned()));
        }
        match read_text(Path::new(name)) {
            Ok(text) => Ok(Some(text)),
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(None)
            }
            Err(error) => Err(error.to_string()),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        if let Some(folder) = folder.strip_prefix(BUNDLED) {
            let inside = FILES.iter().filter_map(|(name, _)| name.strip_prefix(folder));
            return inside.filter(|name| !name.contains('/')).map(String::from).collect();
        }
        let entries =
            std::fs::read_dir(if folder.is_empty() { "." } else { folder }).into_iter().flatten();
        entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()
    }
}

/// A text file in UTF-8, or in UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    let invalid = |why: String| io::Error::new(io::ErrorKind::InvalidData, why);
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(invalid(format!("it is larger than {} MB", MAX_BYTES >> 20)));
    }
    let (rest, unit): (_, fn([u8; 2]) -> u16) = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = good.iter().filter(|&&byte| byte == b'\n').count() + 1;
                invalid(format!("line {line} is not UTF-8 text; in your editor, save the file with the encoding UTF-8"))
            });
        }
    };
    let units: Vec<u16> = rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
    String::from_utf16(&units)
        .map_err(|_| invalid("it is not whole UTF-16 text; save it as UTF-8".to_owned()))
}

/// The name and text of each bundled file that has a line starting with `heading`.
pub fn bundled(heading: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let has_heading =
        move |text: &str| text.lines().any(|line| line.split(' ').next() == Some(heading));
    FILES
        .iter()
        .filter(move |(_, text)| has_heading(text))
        .map(|(name, text)| (name.trim_end_matches(".scn"), *text))
}

/// The loader's name for a path or a bundled name. A file that exists comes first.
pub fn locate(scenario: &str) -> Result<String, Error> {
    let path = scenario.replace(std::path::MAIN_SEPARATOR, "/");
    let with_ending = format!("{path}.scn");
    if Path::new(&path).is_file() {
        Ok(path)
    } else if FILES.iter().any(|(name, _)| *name == with_ending) {
        Ok(format!("{BUNDLED}{with_ending}"))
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
