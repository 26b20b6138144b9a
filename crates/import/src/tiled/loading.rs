//! Hands a map and the files that it names to the `tiled` crate, in the one form that it is safe with.
//!
//! That crate reads only XML, takes the flag that turns a hex for part of its tile's id, unpacks
//! layers of any size, and trusts the sizes that a file states. So each file is read here first, and
//! written again with its layers as plain lists and without what an import does not use.

use std::cell::RefCell;
use std::io::{self, Cursor, Read};
use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use scn_diagnostic::Code;

use super::element::Element;
use crate::{ReadFile, Refusal};

/// The rest of a tile's id says how it is flipped and turned.
const ID_BITS: u32 = 0x0fff_ffff;
/// In all layers together, empty ones included.
const MAX_CELLS: usize = 4_000_000;
/// A chunk takes at least this much room, however small it is.
const CHUNK_CELLS: usize = 256;
/// In all tilesets together.
const MAX_TILES: usize = 200_000;
/// How far from the origin a chunk can lie.
const FARTHEST: i32 = 1_000_000;
/// What stands for the tileset that is built into Tiled, which is in no file.
const NO_TILES: &str = r#"<tileset name="tile" tilewidth="1" tileheight="1" tilecount="0"/>"#;

pub fn load(path: &Path, mut map: Element, read: ReadFile<'_>) -> Result<tiled::Map, Refusal> {
    let room = RefCell::new(Room { cells: MAX_CELLS, tiles: MAX_TILES });
    room.borrow_mut().prepare(&mut map)?;
    let (map, refusal) = (RefCell::new(Some(map.to_string())), RefCell::new(None));
    let reader = |file: &Path| {
        // The map is the first file to be asked for.
        let text = map.take().map_or_else(|| side_file(file, read, &mut room.borrow_mut()), Ok);
        text.map(Cursor::new).map_err(|why| {
            refusal.replace(Some(why));
            io::Error::from(io::ErrorKind::InvalidData)
        })
    };
    let loaded = tiled::Loader::with_reader(reader).load_tmx_map(path);
    loaded.map_err(|error| refusal.take().unwrap_or_else(|| Refusal::damaged(error)))
}

/// A tileset or a template.
fn side_file(file: &Path, read: ReadFile<'_>, room: &mut Room) -> Result<String, Refusal> {
    if file.components().any(|step| step.as_os_str() == ":") {
        return Ok(NO_TILES.to_owned());
    }
    let within = |it: Refusal| Refusal { why: format!("in {}: {}", file.display(), it.why), ..it };
    let text = read(file).map_err(Refusal::damaged).map_err(within)?.ok_or_else(|| Refusal {
        code: Code::Unreadable,
        why: format!("it needs {}, and there is no such file", file.display()),
        hint: "put that file there, or have Tiled embed the tilesets and detach the templates as it exports",
    })?;
    let root = match text.trim_start().starts_with('{') {
        true => {
            serde_json::from_str(&text).map(|it| Element::from_json(&it)).map_err(Refusal::damaged)
        }
        false => Element::from_xml(&text),
    };
    let mut root = root.map_err(within)?;
    if !["tileset", "template"].contains(&root.name.as_str()) {
        return Err(within(Refusal::damaged("it is neither a tileset nor a template")));
    }
    room.prepare(&mut root).map_err(within)?;
    Ok(root.to_string())
}

/// What is left of the limits.
struct Room {
    cells: usize,
    tiles: usize,
}

impl Room {
    fn prepare(&mut self, element: &mut Element) -> Result<(), Refusal> {
        let used: &[&str] = match element.name.as_str() {
            "map" | "group" => &["tileset", "layer", "objectgroup", "imagelayer", "group"],
            "tileset" => &["tile", "wangsets"],
            "tile" => &["image", "properties"],
            "wangsets" => &["wangset"],
            "wangset" => &["wangcolor", "wangtile"],
            "properties" => &["property"],
            "objectgroup" | "template" => &["object"],
            "object" => &["ellipse", "capsule", "point", "polygon", "polyline", "text"],
            "layer" => &["data"],
            _ => &[],
        };
        element.children.retain(|child| used.contains(&child.name.as_str()) && is_simple(child));
        match element.name.as_str() {
            "layer" => return self.unpack_layer(element),
            "map" => fill_in(element, &[("version", "1")]),
            "image" => fill_in(element, &[("source", ""), ("width", "0"), ("height", "0")]),
            "wangset" => fill_in(element, &[("type", "mixed"), ("tile", "-1")]),
            // Tiled wrote these in hexadecimal before its version 1.5.
            "wangtile" if element.get("wangid").is_some_and(|id| id.starts_with("0x")) => {
                element.set("wangid", "0,0,0,0,0,0,0,0");
            }
            "tileset" if element.get("source").is_none() => {
                self.tiles = (self.tiles.checked_sub(element.children.len())).ok_or_else(|| {
                    Refusal::too_big(format!("its tilesets describe more than {MAX_TILES} tiles"))
                })?;
                element.set("tilecount", element.children.len());
                element.set("columns", 0);
            }
            "template" => {
                for object in &mut element.children {
                    object.attributes.retain(|name, _| name != "gid" && name != "template");
                }
            }
            _ => {}
        }
        element.children.iter_mut().try_for_each(|child| self.prepare(child))
    }

    fn unpack_layer(&mut self, layer: &mut Element) -> Result<(), Refusal> {
        let name = layer.get("name").unwrap_or_default().to_owned();
        let within =
            |it: Refusal| Refusal { why: format!("in the layer `{name}`: {}", it.why), ..it };
        let size = size_of(layer);
        for data in &mut layer.children {
            let form = ["encoding", "compression"]
                .map(|it| data.attributes.remove(it).unwrap_or_default());
            data.set("encoding", "csv");
            if data.children.iter().any(|child| child.name == "chunk") {
                data.text.clear();
                for chunk in &mut data.children {
                    let is_near = |axis| {
                        number::<i32>(chunk, axis)
                            .is_some_and(|it| (-FARTHEST..FARTHEST).contains(&it))
                    };
                    let size = size_of(chunk).filter(|_| is_near("x") && is_near("y"));
                    self.unpack(chunk, size, &form).map_err(within)?;
                }
            } else if !data.text.trim().is_empty() || !data.children.is_empty() {
                self.unpack(data, size, &form).map_err(within)?;
            }
        }
        // An infinite map's layer that has never been painted on holds nothing at all.
        layer.children.retain(|data| !data.text.trim().is_empty() || !data.children.is_empty());
        Ok(())
    }

    /// Leaves a layer or a chunk with exactly `size` bare ids, between commas.
    fn unpack(
        &mut self,
        data: &mut Element,
        size: Option<usize>,
        form: &[String; 2],
    ) -> Result<(), Refusal> {
        let size = size.ok_or_else(|| Refusal::damaged("its place or its size makes no sense"))?;
        self.cells = (self.cells.checked_sub(size.max(CHUNK_CELLS))).ok_or_else(|| {
            Refusal::too_big(format!("the layers have more than {MAX_CELLS} cells"))
        })?;
        let id = |written: &str| {
            let written = written.trim();
            written
                .parse()
                .map_err(|_| Refusal::damaged(format!("`{written:.20}` is not a tile's id")))
        };
        let ids: Vec<u32> = match form[0].as_str() {
            "csv" => data
                .text
                .trim()
                .trim_end_matches(',')
                .split(',')
                .take(size + 1)
                .map(id)
                .collect::<Result<_, _>>()?,
            "base64" => unpacked(&data.text, &form[1], size)?,
            "" => data
                .children
                .iter()
                .map(|tile| id(tile.get("gid").unwrap_or("0")))
                .collect::<Result<_, _>>()?,
            other => {
                return Err(Refusal::damaged(format!("`{other}` is not an encoding of Tiled's")));
            }
        };
        if ids.len() != size {
            let how = if ids.len() < size { "fewer" } else { "more" };
            return Err(Refusal::damaged(format!("it has {how} tiles than its {size} cells")));
        }
        data.children.clear();
        data.text = ids.iter().map(|id| (id & ID_BITS).to_string()).collect::<Vec<_>>().join(",");
        Ok(())
    }
}

/// Of properties, only those that hold one plain value can be fields.
fn is_simple(element: &Element) -> bool {
    element.name != "property"
        || element.get("type").is_none_or(|it| ["bool", "int", "float", "string"].contains(&it))
}

/// Gives an element the attributes that Tiled can do without, and the crate cannot.
fn fill_in(element: &mut Element, defaults: &[(&str, &str)]) {
    for (name, value) in defaults {
        element.attributes.entry((*name).to_owned()).or_insert_with(|| (*value).to_owned());
    }
}

fn number<T: std::str::FromStr>(element: &Element, attribute: &str) -> Option<T> {
    element.get(attribute)?.parse().ok()
}

fn size_of(element: &Element) -> Option<usize> {
    number::<usize>(element, "width")?.checked_mul(number(element, "height")?)
}

/// No more is unpacked than it takes to see that there are more than `size` ids.
fn unpacked(text: &str, compression: &str, size: usize) -> Result<Vec<u32>, Refusal> {
    let text: String = text.split_whitespace().collect();
    let packed = &BASE64_STANDARD.decode(text).map_err(Refusal::damaged)?[..];
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed)),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(Refusal::damaged)?)
        }
        other => {
            return Err(Refusal::damaged(format!("`{other}` is not a compression of Tiled's")));
        }
    };
    let mut bytes = Vec::new();
    stream.take(4 * (size as u64 + 1)).read_to_end(&mut bytes).map_err(Refusal::damaged)?;
    Ok(bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect())
}
