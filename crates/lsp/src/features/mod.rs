//! One module for each thing that an editor can ask for.

pub mod colours;
pub mod completion;
mod describe;
pub mod diagnostics;
pub mod fixes;
pub mod formatting;
pub mod hover;
mod imports;
mod markup;
pub mod navigation;
mod odds;
pub mod outline;
pub mod rename;

/// Why a request is not carried out, in words for the author.
pub type Refusal = String;
