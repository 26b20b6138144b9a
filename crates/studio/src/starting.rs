//! The files that a new scenario starts with, and those that a map from another tool becomes.

use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use scn::internal::{TEMPLATES, Template, bundled, copy_of, program_of};
use scn_compile::Loader as _;
use serde::Serialize;
use ts_rs::TS;

use crate::folder::Folder;
use crate::problem::Answer;

#[derive(Serialize, TS)]
pub struct Gallery {
    templates: Vec<Exhibit>,
    scenarios: Vec<Exhibit>,
}

#[derive(Serialize, TS)]
struct Exhibit {
    name: String,
    title: String,
    about: String,
}

#[derive(Serialize, TS)]
pub struct NewFile {
    name: String,
    base64: String,
}

#[derive(Serialize, TS)]
pub struct ImportedMap {
    /// The part comes first.
    files: Vec<NewFile>,
    notes: Vec<String>,
}

impl NewFile {
    fn new(name: String, bytes: &[u8]) -> Self {
        Self { name, base64: BASE64_STANDARD.encode(bytes) }
    }
}

pub fn gallery() -> Answer<Gallery> {
    let template = |Template { name, about, .. }| Exhibit {
        name: name.to_owned(),
        title: scn::internal::title(name),
        about: format!("{about}."),
    };
    let scenario = |(name, _): (&str, &str)| {
        let program = program_of(scn::Scenario::open(name)?);
        let story = &program.known_to(Default::default(), &program.default_options()).story;
        let about = story.split("\n\n").next().unwrap_or_default().replace('\n', " ");
        Ok(Exhibit { name: name.to_owned(), title: program.title.clone(), about })
    };
    let scenarios = bundled("scenario").map(scenario).collect::<Answer<_>>()?;
    Ok(Gallery { templates: TEMPLATES.map(template).into(), scenarios })
}

/// `from` names a template or a bundled scenario. The scenario's own file comes first.
pub fn start(from: &str, stem: &str) -> Answer<Vec<NewFile>> {
    let drafts = match Template::named(from) {
        Some(template) => template.drafts(stem),
        None => copy_of(from, stem)?,
    };
    Ok(drafts.into_iter().map(|draft| NewFile::new(draft.path, &draft.contents)).collect())
}

pub fn import(folder: &Folder, map: &str, stem: &str) -> Answer<ImportedMap> {
    let request = scn_import::Request { map: Path::new(map), stem, with_picture: true };
    // Files that are dropped together have no folders, whatever the map says of its tilesets.
    let read = |path: &Path| match folder.read(&path.to_string_lossy())? {
        None => folder.read(&path.file_name().unwrap_or_default().to_string_lossy()),
        found => Ok(found),
    };
    let imported = scn_import::import(&request, &read)?;
    let mut files = vec![NewFile::new(format!("{stem}.scn"), imported.source.as_bytes())];
    files.extend(imported.picture.map(|(name, bytes)| NewFile::new(name, &bytes)));
    let summary = format!("It has {}.", imported.summary);
    Ok(ImportedMap { files, notes: [summary].into_iter().chain(imported.notes).collect() })
}
