//! The compiled file. Its sources are what it promises. The IR in it only saves time, and only
//! for the build that wrote it, so the IR's layout is free to change.

use scn_diagnostic::{Code, Diagnostic, Source};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use xxhash_rust::xxh64::xxh64;

use crate::{Edition, Program};

const FORMAT: &str = "scn-ir";
const VERSION: u32 = 2;

/// What a compiled file holds.
#[derive(Debug)]
pub struct CompiledFile {
    pub edition: Edition,
    /// The scenario first, then every file that it uses.
    pub sources: Vec<Source>,
    /// None if another build wrote the file, or anything in it has changed since.
    pub cached: Option<Program>,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Deserialize)]
struct Version1 {
    program: Version1Program,
}

#[derive(Deserialize)]
struct Version1Program {
    sources: Vec<Source>,
}

#[derive(Serialize, Deserialize)]
struct Version2 {
    format: String,
    version: u32,
    edition: Edition,
    sources: Vec<Source>,
    /// A digest of the build, the edition, the sources and the cache.
    #[serde(default)]
    cache_key: String,
    cache: Option<Box<RawValue>>,
}

/// Whether `text` is meant as a compiled file. No source starts with a brace.
pub fn is_compiled(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

impl CompiledFile {
    /// `build` must differ between any two builds that could compile a source differently.
    pub fn write(program: &Program, build: &str) -> String {
        let mut file = Version2 {
            format: FORMAT.to_owned(),
            version: VERSION,
            edition: program.edition,
            sources: program.sources.clone(),
            cache_key: String::new(),
            cache: to_raw_value(program).ok(),
        };
        file.cache_key = file.key(build);
        // Only maps with keys other than strings can fail, and this has none.
        serde_json::to_string(&file).unwrap_or_default() + "\n"
    }

    pub fn read(text: &str, build: &str) -> Result<Self, Box<Diagnostic>> {
        let heading = serde_json::from_str(text).ok();
        let Some(Heading { version, .. }) = heading.filter(|it: &Heading| it.format == FORMAT)
        else {
            return Err(refusal(
                "this is not a whole compiled scenario",
                "give a `.scn` file saved as plain text, or one made by `scn build`; a saved game opens with `scn replay`",
            ));
        };
        let read = match version {
            1 => serde_json::from_str(text).map(|Version1 { program }| Self {
                edition: Edition::FIRST,
                sources: program.sources,
                cached: None,
            }),
            VERSION => serde_json::from_str(text).map(|file: Version2| Self {
                cached: file.cached(build),
                edition: file.edition,
                sources: file.sources,
            }),
            _ => {
                let message = format!(
                    "this compiled file has format version {version}, and this scn reads up to version {VERSION}"
                );
                return Err(refusal(&message, "update scn"));
            }
        };
        match read {
            Ok(file) if file.edition > Edition::CURRENT => {
                Err(refusal("this compiled file was made by a later release", "update scn"))
            }
            Ok(file) if !file.sources.is_empty() => Ok(file),
            _ => Err(refusal(
                "this compiled file is damaged: its sources cannot be read",
                "make it again with `scn build`",
            )),
        }
    }
}

impl Version2 {
    fn key(&self, build: &str) -> String {
        let stored = serde_json::to_string(&(build, self.edition, &self.sources, &self.cache));
        format!("{:016x}", xxh64(stored.unwrap_or_default().as_bytes(), 0))
    }

    /// Anyone can work a key out, so what it vouches for is still validated.
    fn cached(&self, build: &str) -> Option<Program> {
        let cache = self.cache.as_ref().filter(|_| self.cache_key == self.key(build))?;
        let program: Program = serde_json::from_str(cache.get()).ok()?;
        program.validate().ok()?;
        let mut program =
            Program { edition: self.edition, sources: self.sources.clone(), ..program };
        program.load_pictures();
        Some(program)
    }
}

fn refusal(message: &str, hint: &str) -> Box<Diagnostic> {
    Diagnostic::error(Code::DamagedFile, message).hint(hint).into()
}
