use std::path::{Path, PathBuf};

use crate::internal::{Files, error_in};
use clap::Args;
use scn_compile::{Loader as _, source_stem};
use scn_diagnostic::{Code, Diagnostic};
use scn_import::Request;

use crate::cli::output::{Failure, Output, Style, plain};

#[derive(Args)]
pub struct Import {
    /// A Tiled map (.tmx, .tmj) or a Universal VTT map (.dd2vtt, .df2vtt, .uvtt)
    pub map: PathBuf,
    /// The part to write, which must not exist yet
    #[arg(short, long, value_name = "PART.scn")]
    pub output: PathBuf,
    /// Leave out a Universal VTT map's picture, which otherwise goes beside the part
    #[arg(long)]
    pub no_picture: bool,
}

pub fn run(args: &Import, out: &mut Output) -> Result<(), Failure> {
    let name = args.output.file_name().unwrap_or_default().to_string_lossy();
    let stem = match (source_stem(&name), scn_files::unportable(&name)) {
        (Some(stem), None) if !stem.is_empty() => stem,
        (_, why) => {
            let why = why.map_or("must end in `.scn`".to_owned(), |why| why.to_string());
            let error = Diagnostic::error(Code::Unwritable, format!("a part's name {why}"));
            return Err(error_in(&[], [error.hint("for example: -o valley.scn")]).into());
        }
    };
    let request = Request { map: &args.map, stem, with_picture: !args.no_picture };
    let read = |path: &Path| Files.read(&path.to_string_lossy());
    let imported = scn_import::import(&request, &read).map_err(plain)?;

    let picture = imported.picture.map(|(file, bytes)| (args.output.with_file_name(file), bytes));
    let mut files = vec![(args.output.as_path(), imported.source.as_bytes())];
    files.extend(picture.iter().map(|(path, bytes)| (path.as_path(), &bytes[..])));
    scn_files::create_sources(&files).map_err(plain)?;
    out.styled(Style::Good, format!("Wrote {}: {}.", args.output.display(), imported.summary));
    if let Some((path, _)) = &picture {
        out.styled(Style::Good, format!("Wrote {}, its picture.", path.display()));
    }
    imported.notes.iter().for_each(|note| out.line(note));
    out.line(format!("In a scenario beside it, write: use \"{name}\""));
    Ok(())
}
