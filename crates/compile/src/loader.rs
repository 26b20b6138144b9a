//! Where the compiler gets its files from.

use scn_diagnostic::{Code, Diagnostic, Form, Source};
use scn_sheets::{Sheet, WorkbookFormat};

pub const MAX_FILES: usize = 200;

/// The compiler's only way to the outside world. Names are paths with `/` between folders.
pub trait Loader {
    /// A file's text, none if there is no such file, or why it cannot be read.
    fn read(&self, name: &str) -> Result<Option<String>, String>;

    /// The same for a file that is not text.
    fn read_bytes(&self, name: &str) -> Result<Option<Vec<u8>>, String>;

    /// The same for the sheets of a workbook.
    fn read_sheets(
        &self,
        name: &str,
        format: WorkbookFormat,
    ) -> Result<Option<Vec<Source>>, String> {
        let source = |sheet: Sheet| Source {
            form: Form::Sheet,
            ..Source::new(format!("{name}#{}", sheet.name.replace(['#', '/'], " ")), &sheet.text)
        };
        let sheets = self.read_bytes(name)?.map(|bytes| format.read(&bytes)).transpose()?;
        Ok(sheets.map(|sheets| sheets.into_iter().map(source).collect()))
    }

    /// The text of a file that must be there.
    fn require(&self, name: &str) -> Result<String, Box<Diagnostic>> {
        let text = self.read(name).map_err(|why| cannot_read(name, &why))?;
        text.ok_or_else(|| no_file(name).into())
    }

    /// The names of the files in a folder, without the folder. `folder` is empty or ends in `/`.
    fn list(&self, folder: &str) -> Vec<String>;

    /// The folders that the user keeps rule packs in, each ending in `/`.
    fn libraries(&self) -> Vec<String> {
        Vec::new()
    }

    /// Sources to read after the scenario, though it does not use them.
    fn attached(&self) -> Vec<Source> {
        Vec::new()
    }

    /// Whether links lead from this name to a file that is in none of the folders.
    fn leads_outside(&self, _name: &str, _folders: &[String]) -> bool {
        false
    }
}

/// The sources that a compiled file or a game record carries.
impl Loader for Vec<Source> {
    fn read(&self, name: &str) -> Result<Option<String>, String> {
        Ok(self.iter().find(|source| source.name == name).map(|source| source.text.clone()))
    }

    fn read_bytes(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        let source = self.iter().find(|source| source.name == name);
        source.map(|it| it.bytes().ok_or_else(|| "it is damaged".to_owned())).transpose()
    }

    /// They hold only the cells of the sheets that were used.
    fn read_sheets(&self, name: &str, _: WorkbookFormat) -> Result<Option<Vec<Source>>, String> {
        let sheets = self.iter().filter(|source| source.path() == name).take(MAX_FILES);
        Ok(Some(sheets.cloned().collect::<Vec<_>>()).filter(|sheets| !sheets.is_empty()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inside = self.iter().filter_map(|source| source.name.strip_prefix(folder));
        inside.filter(|name| !name.contains('/')).map(String::from).collect()
    }

    fn attached(&self) -> Vec<Source> {
        self.iter().filter(|source| source.is_attached()).take(MAX_FILES).cloned().collect()
    }

    fn libraries(&self) -> Vec<String> {
        let packs = self.iter().filter(|source| source.from_library).take(MAX_FILES);
        packs.map(|source| folder_of(&source.name).to_owned()).collect()
    }
}

pub fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |slash| slash + 1)]
}

pub fn no_file(name: &str) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, format!("there is no file {name}"))
}

pub fn cannot_read(name: &str, why: &str) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, format!("cannot read {name}: {why}"))
}
