//! Turns a map that was made in another tool into a part of a scenario.
//!
//! Internal to `scn`: nothing here is a stable API.

mod drawing;
mod names;
mod tiled;
mod vtt;
mod walls;

use std::path::Path;

use scn_diagnostic::{Code, Diagnostic};
use serde_json::Value;

/// The largest map file, in bytes. Most of a Universal VTT file is its picture.
const MAX_MAP_SIZE: usize = 128 << 20;

/// Gives the text of a file, none if there is no such file, or why it cannot be read.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> Result<Option<String>, String>;

pub struct Request<'a> {
    pub map: &'a Path,
    /// The name of the part's file without its ending. The map and its picture are named after it.
    pub stem: &'a str,
    pub with_picture: bool,
}

#[derive(Debug)]
pub struct Imported {
    /// In the standard style.
    pub source: String,
    /// What it holds, as in "12 by 9 flat hexes, with 4 terrains".
    pub summary: String,
    /// The name and the bytes of a file that must go beside the part.
    pub picture: Option<(String, Vec<u8>)>,
    /// What was left out or changed, each as a sentence.
    pub notes: Vec<String>,
}

/// Why a file cannot be imported, and what to do about it.
#[derive(Clone, Debug)]
struct Refusal {
    code: Code,
    why: String,
    hint: &'static str,
}

impl Refusal {
    fn damaged(why: impl ToString) -> Self {
        let hint = "open it in the tool that made it, and save or export it again";
        Self { code: Code::Unreadable, why: why.to_string(), hint }
    }

    fn too_big(why: String) -> Self {
        Self { code: Code::TooBig, why, hint: "cut the map down, or import it in parts" }
    }
}

/// The format is told by what the file holds, whatever its name ends in.
pub fn import(request: &Request<'_>, read: ReadFile<'_>) -> Result<Imported, Box<Diagnostic>> {
    let refuse = |Refusal { code, why, hint }| {
        let message = format!("cannot import {}: {why}", request.map.display());
        Box::new(Diagnostic::error(code, message).hint(hint))
    };
    let mut imported = convert(request, read).map_err(refuse)?;
    let file = request.map.file_name().unwrap_or_default().to_string_lossy();
    let source = format!("// Imported from {}.\n\n{}", names::one_line(&file), imported.source);
    imported.source = scn_format::format(&source).map_err(|errors| {
        let why = errors.first().map(|error| error.message.clone()).unwrap_or_default();
        refuse(Refusal::too_big(why))
    })?;
    Ok(imported)
}

fn convert(request: &Request<'_>, read: ReadFile<'_>) -> Result<Imported, Refusal> {
    let unreadable = |why: &str| Refusal {
        code: Code::Unreadable,
        why: why.to_owned(),
        hint: "give a Tiled map (.tmx, .tmj) or a Universal VTT map (.dd2vtt, .df2vtt, .uvtt)",
    };
    let text = read(request.map).map_err(|why| unreadable(&why))?;
    let text = text.ok_or_else(|| unreadable("there is no such file"))?;
    if text.len() > MAX_MAP_SIZE {
        return Err(Refusal::too_big(format!("it is larger than {} MB", MAX_MAP_SIZE >> 20)));
    }
    let document = match text.trim_start().chars().next() {
        Some('<') => tiled::Element::from_xml(&text)?,
        Some('{') => match serde_json::from_str::<Value>(&text).map_err(Refusal::damaged)? {
            json if json.get("resolution").is_some() => return vtt::import(request, &text),
            json => tiled::Element::from_json(&json),
        },
        Some(_) => return Err(unreadable("it is not a map")),
        None => return Err(unreadable("it is empty")),
    };
    match document.name.as_str() {
        "map" => tiled::import(request, document, read),
        "tileset" => Err(unreadable("it is a tileset, and not a map")),
        _ => Err(unreadable("it is not a map")),
    }
}
