//! A disk in memory, with a folder of the user's and a copy of the bundled files.

use scn_compile::{BUNDLED, Loader};
use scn_diagnostic::Source;
use scn_lsp::Host;
use scn_testing::BUNDLED_SOURCES;

pub const PATH: &str = "/games/";
const COPIES: &str = "/games/cache/";

pub struct Folder(Vec<Source>);

impl Folder {
    pub fn new() -> Self {
        Self(BUNDLED_SOURCES.clone())
    }

    pub fn with(mut self, name: &str, text: &str) -> Self {
        self.0.push(Source::new(format!("{PATH}{name}"), text));
        self
    }

    pub fn read(&self, name: &str) -> String {
        let path = format!("{PATH}{name}");
        self.0.require(&self.original_of(&path).unwrap_or(path)).unwrap()
    }
}

impl Host for Folder {
    fn files(&self) -> &dyn Loader {
        &self.0
    }

    fn copy_of(&self, bundled: &str) -> Result<String, String> {
        Ok(bundled.replacen(BUNDLED, COPIES, 1))
    }

    fn original_of(&self, path: &str) -> Option<String> {
        Some(format!("{BUNDLED}{}", path.strip_prefix(COPIES)?))
    }
}
