//! A test file or a part with no heading means nothing by itself. It is compiled with its owner:
//! `raid.scn` owns `raid.test.scn` and the files in the folder `raid/`.

use crate::file_names::{spelt_as_listed, test_stem};
use crate::loader::Loader;

/// Whether a file is a scenario or a pack.
pub fn has_heading(text: &str) -> bool {
    scn_syntax::heading(text).is_some()
}

/// The file to compile in order to check `file`, which may be `file` itself.
pub fn owner_of(file: &str, loader: &dyn Loader) -> String {
    let text = loader.read(file).ok().flatten();
    if text.is_none_or(|text| has_heading(&text) || scn_ir::is_compiled(&text)) {
        return file.to_owned();
    }
    let folders = file.rmatch_indices('/').map(|(slash, _)| &file[..slash]);
    let mut owners = test_stem(file)
        .into_iter()
        .chain(folders)
        .map(|stem| spelt_as_listed(format!("{stem}.scn"), loader));
    // A test file may share its name with a part, which is no more an owner than it is.
    let is_whole = |owner: &String| match loader.read(owner) {
        Ok(text) => text.is_some_and(|text| has_heading(&text)),
        Err(_) => true,
    };
    let whole = owners.clone().find(is_whole);
    whole
        .or_else(|| owners.find(|owner| loader.read(owner) != Ok(None)))
        .unwrap_or_else(|| file.to_owned())
}
