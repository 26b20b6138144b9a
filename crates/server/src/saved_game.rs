//! A served game on disk: its record, and beside it a private file with the links.

use std::path::Path;
use std::{fs, io};

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Record, Seed};
use scn_files::{RecordFile, links_path};
use serde::{Deserialize, Serialize};

use crate::Problem;
use crate::links::{Links, Token};

/// What it takes to serve a record again as before.
#[derive(Serialize, Deserialize)]
pub struct LinksFile {
    /// The record's, which tells its links from those of an earlier game in the same file.
    pub seed: Seed,
    pub port: u16,
    pub host: Option<Token>,
    pub bots: Vec<String>,
    pub links: Links,
}

pub struct SavedGame {
    pub record: Record,
    pub links_file: Option<LinksFile>,
}

impl SavedGame {
    /// None if the file is empty.
    pub fn read(file: &RecordFile) -> Result<Option<Self>, Problem> {
        if file.text().is_empty() {
            return Ok(None);
        }
        let record = Record::parse(file.text())
            .map_err(|fault| fault.hint(format!("the file is {}", file.path().display())))?;
        let links_file = LinksFile::read(file.path())?.filter(|it| it.seed == record.header.seed);
        Ok(Some(Self { record, links_file }))
    }
}

impl LinksFile {
    fn read(record: &Path) -> Result<Option<Self>, Problem> {
        let path = links_path(record);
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

    pub fn write(&self, record: &Path) -> Result<(), Problem> {
        Ok(scn_files::write_links(record, &serde_json::json!(self).to_string())?)
    }
}
