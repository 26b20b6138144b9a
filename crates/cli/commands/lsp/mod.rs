//! `scn lsp`: the language server's way to the editor and to the disk.

mod transport;

use std::path::{MAIN_SEPARATOR, Path};

use crate::internal::{Files, error_about};
use clap::Args;
use scn_compile::{BUNDLED, Loader};
use scn_diagnostic::Code;
use scn_lsp::{Host, Server};

use crate::cli::output::Failure;

#[derive(Args)]
pub struct Lsp {
    /// Accepted because some editors always add it; there is no other transport
    #[arg(long)]
    pub stdio: bool,
}

pub fn run() -> Result<(), Failure> {
    let disk = Disk { copies: copies_folder() };
    let mut server = Server::new(&disk);
    let why = match transport::converse(&mut server) {
        Ok(()) if server.is_shut_down() => return Ok(()),
        Ok(()) => "the editor left without shutting the server down".to_owned(),
        Err(error) => format!("cannot talk to the editor: {error}"),
    };
    Err(error_about(Code::Unreadable, why).into())
}

struct Disk {
    /// Where the bundled files are copied to, ending in `/`.
    copies: Option<String>,
}

fn copies_folder() -> Option<String> {
    let folder = scn_files::cache_folder()?.join(env!("CARGO_PKG_VERSION"));
    Some(format!("{}/", folder.to_str()?.replace(MAIN_SEPARATOR, "/")))
}

impl Host for Disk {
    fn files(&self) -> &dyn Loader {
        &Files
    }

    fn copy_of(&self, bundled: &str) -> Result<String, String> {
        let folder = self.copies.as_ref().ok_or("there is no cache folder; set SCN_CACHE")?;
        let (path, text) = (bundled.replacen(BUNDLED, folder, 1), Files.read(bundled)?);
        if Files.read(&path).ok().flatten() != text {
            scn_files::write_cached_copy(Path::new(&path), &text.unwrap_or_default())
                .map_err(|error| format!("cannot write {path}: {error}"))?;
        }
        Ok(path)
    }

    fn original_of(&self, path: &str) -> Option<String> {
        Some(format!("{BUNDLED}{}", path.strip_prefix(self.copies.as_ref()?)?))
    }
}
