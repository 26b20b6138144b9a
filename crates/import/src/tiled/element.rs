//! A Tiled file as a tree of XML elements, whether it was saved as XML or as JSON.

use std::collections::BTreeMap;
use std::fmt;

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};
use serde_json::Value;

use crate::Refusal;

const MAX_DEPTH: usize = 64;
const MAX_ELEMENTS: usize = 1_000_000;

#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    pub fn set(&mut self, attribute: &str, value: impl ToString) {
        self.attributes.insert(attribute.to_owned(), value.to_string());
    }

    pub fn from_xml(text: &str) -> Result<Self, Refusal> {
        let (mut reader, mut open) = (quick_xml::Reader::from_str(text), vec![Self::default()]);
        let at = |offset: u64, why: &dyn fmt::Display| {
            let line = 1 + text.bytes().take(offset as usize).filter(|&it| it == b'\n').count();
            Refusal::damaged(format!("line {line}: {why}"))
        };
        for _ in 0..4 * MAX_ELEMENTS {
            let event = reader.read_event().map_err(|why| at(reader.error_position(), &why))?;
            let start = |tag| Self::from_tag(tag).map_err(|why| at(reader.buffer_position(), &why));
            let mut finished = None;
            match &event {
                Event::Start(_) if open.len() > MAX_DEPTH => {
                    return Err(Refusal::too_big(format!("it nests more than {MAX_DEPTH} deep")));
                }
                Event::Start(tag) => open.push(start(tag)?),
                Event::Empty(tag) => finished = Some(start(tag)?),
                Event::End(_) => finished = open.pop(),
                Event::Text(words) => open.iter_mut().rev().take(1).for_each(|it| it.text += words),
                Event::CData(words) => {
                    open.iter_mut().rev().take(1).for_each(|it| it.text += words)
                }
                Event::GeneralRef(name) => {
                    let written = format!("&{};", &**name);
                    let words = quick_xml::escape::unescape(&written).unwrap_or_default();
                    open.iter_mut().rev().take(1).for_each(|it| it.text += &words);
                }
                Event::Eof => return Err(Refusal::damaged("it ends too soon")),
                _ => {}
            }
            match (finished, &mut open[..]) {
                (Some(root), [_]) => return Ok(root),
                (Some(child), [.., parent]) => parent.children.push(child),
                _ => {}
            }
        }
        Err(Refusal::too_big(format!("it has more than {MAX_ELEMENTS} elements")))
    }

    fn from_tag(tag: &BytesStart<'_>) -> Result<Self, quick_xml::Error> {
        let mut element = Self::named(tag.name().as_ref());
        for attribute in tag.attributes() {
            let attribute = attribute?;
            element.set(attribute.key.as_ref(), quick_xml::escape::unescape(&attribute.value)?);
        }
        Ok(element)
    }

    /// A map, a tileset or a template. Files from before Tiled 1.0 do not say which they are.
    pub fn from_json(json: &Value) -> Self {
        let sort = match json["type"].as_str() {
            Some(sort @ ("map" | "tileset" | "template")) => sort,
            _ if json["layers"].is_array() && json["tilesets"].is_array() => "map",
            _ if json["tilecount"].is_number() => "tileset",
            _ => "",
        };
        let mut root = Self::from_object(sort, json);
        root.attributes.remove("type");
        root
    }

    /// The JSON format has the same names as the XML, with its lists under plural keys.
    fn from_object(name: &str, json: &Value) -> Self {
        let mut element = Self::named(name);
        for (key, value) in json.as_object().into_iter().flatten() {
            let all = |name: &str| -> Vec<Self> {
                items(value).map(|item| Self::from_object(name, item)).collect()
            };
            let parent = |children| Self { children, ..Self::named(key) };
            match (key.as_str(), value) {
                ("layers", _) => element.children.extend(items(value).map(Self::from_layer)),
                ("tilesets", _) => drop(element.children.splice(..0, all("tileset"))),
                ("tiles" | "objects" | "wangtiles", _) => {
                    element.children.extend(all(key.trim_end_matches('s')));
                }
                ("colors", _) => element.children.extend(all("wangcolor")),
                ("wangsets", _) => element.children.push(parent(all("wangset"))),
                ("properties", _) => element.children.push(parent(all("property"))),
                ("object", _) => element.children.push(Self::from_object(key, value)),
                ("image", Value::String(file)) => {
                    element.children.push(Self::named(key).with("source", file));
                }
                ("polygon" | "polyline", _) => {
                    let points = items(value).map(|point| format!("{},{}", point["x"], point["y"]));
                    let points = points.collect::<Vec<_>>().join(" ");
                    element.children.push(Self::named(key).with("points", &points));
                }
                ("ellipse" | "point" | "capsule", Value::Bool(true))
                | ("text", Value::Object(_)) => {
                    element.children.push(Self::named(key));
                }
                ("wangid", _) => element.set(key, joined(value)),
                ("data", _) => {}
                ("value", Value::Bool(truth)) => element.set(key, truth),
                (_, Value::Bool(truth)) => element.set(key, u8::from(*truth)),
                (_, Value::Number(_)) => element.set(key, written(value)),
                (_, Value::String(text)) => element.set(key, text),
                _ => {}
            }
        }
        element
    }

    fn from_layer(json: &Value) -> Self {
        let name = json["type"].as_str().filter(|&sort| sort != "tilelayer").unwrap_or("layer");
        let mut layer = Self::from_object(name, json);
        layer.attributes.remove("type");
        if name == "layer" {
            let text =
                |json: &Value| json["data"].as_str().map_or(joined(&json["data"]), String::from);
            let chunk =
                |json: &Value| Self { text: text(json), ..Self::from_object("chunk", json) };
            let children = items(&json["chunks"]).map(chunk).collect();
            let data = Self { text: text(json), children, ..Self::named("data") }
                .with("encoding", layer.get("encoding").unwrap_or("csv"))
                .with("compression", layer.get("compression").unwrap_or_default());
            layer.children.push(data);
        }
        layer
    }

    fn with(mut self, attribute: &str, value: &str) -> Self {
        self.set(attribute, value);
        self
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Some programs write a whole number as `2.0`.
fn written(value: &Value) -> String {
    value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string())
}

fn joined(list: &Value) -> String {
    items(list).map(written).collect::<Vec<_>>().join(",")
}

/// As XML. Only names that Tiled could have written are kept, since a key of JSON can be anything.
impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain =
            |name: &str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_lowercase());
        if !is_plain(&self.name) {
            return Ok(());
        }
        write!(f, "<{}", self.name)?;
        for (name, value) in self.attributes.iter().filter(|(name, _)| is_plain(name)) {
            write!(f, " {name}=\"{}\"", escape(value))?;
        }
        // The `tiled` crate loses its place at the end tag of an element that it expects to be empty.
        if self.children.is_empty() && self.text.trim().is_empty() {
            return f.write_str("/>");
        }
        write!(f, ">{}", escape(self.text.trim()))?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "</{}>", self.name)
    }
}
