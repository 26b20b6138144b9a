//! The language server. What a name means always comes from the compiler's index.
//! It is handed messages and gives back messages, and has no thread, clock or file of its own.
//!
//! Internal to `scn`: nothing here is a stable API.

mod client;
mod features;
mod glossary;
mod lines;
mod server;
mod uris;
mod workspace;

use scn_compile::Loader;

pub use server::Server;

/// The server's only way to the disk. Names are as a [`Loader`] has them.
pub trait Host {
    fn files(&self) -> &dyn Loader;

    /// Where an editor can open a read-only copy of a bundled file, which is made if need be.
    fn copy_of(&self, bundled: &str) -> Result<String, String>;

    /// The bundled file that `path` is such a copy of.
    fn original_of(&self, path: &str) -> Option<String>;
}
