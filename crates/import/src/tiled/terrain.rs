//! The terrain that each tile stands for, with its properties as fields.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tiled::{PropertyValue, TileId, Tileset};

use crate::names::{Names, field_name, in_words, look_for, quoted};

/// A tile: its tileset's place in the map, and its id there.
pub type TileKey = (usize, TileId);

/// By field: its type and its value, both as they are written.
type Values = BTreeMap<String, (&'static str, String)>;

/// What makes tiles one terrain.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Class(String),
    /// The terrain that it is mostly of, in one of Tiled's terrain sets.
    Brush(String),
    Picture(PathBuf),
    Id(TileKey),
}

pub struct Terrain {
    pub name: String,
    title: String,
    pub look: Option<&'static str>,
    /// Those of its first tile, and blanks for the fields that only its other tiles have.
    values: Values,
}

/// What a cell is: a terrain, and the values in which it differs from that, as a legend sets them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ground {
    pub terrain: usize,
    pub settings: String,
}

pub struct Terrains {
    /// Those with a class come first, so that no name which is made up can take theirs.
    pub all: Vec<Terrain>,
    pub of_tile: BTreeMap<TileKey, Ground>,
}

impl Terrains {
    /// `tiles` are those that are on the map, in order.
    pub fn of(map: &tiled::Map, tiles: &[TileKey], names: &mut Names) -> Self {
        let mut families: BTreeMap<Origin, Vec<(TileKey, Values)>> = BTreeMap::new();
        for &key in tiles {
            let tileset = &map.tilesets()[key.0];
            families.entry(origin(tileset, key)).or_default().push((key, values(tileset, key.1)));
        }
        agree_on_types(families.values_mut().flatten().map(|(_, values)| values).collect());
        let mut terrains = Self { all: Vec::new(), of_tile: BTreeMap::new() };
        for (origin, family) in families {
            let written = match origin {
                Origin::Class(name) | Origin::Brush(name) => name,
                Origin::Picture(file) => {
                    file.file_stem().unwrap_or_default().to_string_lossy().into()
                }
                Origin::Id((_, id)) if map.tilesets().len() == 1 => format!("tile {id}"),
                Origin::Id((set, id)) => format!("{} tile {id}", map.tilesets()[set].name),
            };
            terrains.add(&written, &family, names);
        }
        terrains
    }

    fn add(&mut self, written: &str, family: &[(TileKey, Values)], names: &mut Names) {
        let fields = family.iter().flat_map(|(_, values)| values);
        let blanks: Values =
            fields.map(|(name, (ty, _))| (name.clone(), (*ty, blank(ty)))).collect();
        let whole =
            |values: &Values| blanks.clone().into_iter().chain(values.clone()).collect::<Values>();
        let usual = whole(&family[0].1);
        for (key, values) in family {
            let values = whole(values).into_iter().filter(|(name, value)| usual[name] != *value);
            let settings: Vec<String> =
                values.map(|(name, (_, value))| format!("{name} {value}")).collect();
            self.of_tile
                .insert(*key, Ground { terrain: self.all.len(), settings: settings.join(", ") });
        }
        let name = names.claim(written, "Tile");
        let title =
            Some(in_words(written)).filter(|it| !it.is_empty()).unwrap_or(written.to_owned());
        self.all.push(Terrain { name, title, look: look_for(written), values: usual });
    }
}

impl Terrain {
    pub fn declaration(&self) -> String {
        let field = |(name, (ty, value)): (&String, &(&str, String))| match *value == blank(ty) {
            true => format!("{name}: {ty}"),
            false => format!("{name}: {ty} = {value}"),
        };
        let look = self.look.map(|look| format!("drawn as {look}"));
        let members: Vec<String> = look.into_iter().chain(self.values.iter().map(field)).collect();
        format!(
            "default terrain {} {}{}\n",
            self.name,
            quoted(&self.title),
            in_braces(&members.join(", "))
        )
    }
}

pub fn in_braces(members: &str) -> String {
    if members.is_empty() { String::new() } else { format!(" {{ {members} }}") }
}

fn origin(tileset: &Tileset, key @ (_, id): TileKey) -> Origin {
    let tile = tileset.get_tile(id);
    let class = tile
        .as_ref()
        .map(|tile| tile.user_type.trim().to_owned())
        .filter(|class| !class.is_empty());
    let brush = || {
        tileset.wang_sets.iter().find_map(|set| {
            let colours = set.wang_tiles.get(&id)?.wang_id.0;
            let count = |colour: &u8| colours.iter().filter(|it| *it == colour).count();
            let commonest = colours.into_iter().filter(|&colour| colour > 0).max_by_key(count)?;
            let name = &set.wang_colors.get(usize::from(commonest) - 1)?.name;
            (!name.is_empty()).then(|| Origin::Brush(name.clone()))
        })
    };
    // Several tiles may be cut from one picture.
    let picture = || {
        let tile = tile.filter(|tile| tile.image_rect.is_none_or(|it| it.x == 0 && it.y == 0))?;
        let file = &tile.image.as_ref()?.source;
        file.extension().map(|_| Origin::Picture(file.clone()))
    };
    class.map(Origin::Class).or_else(brush).or_else(picture).unwrap_or(Origin::Id(key))
}

fn values(tileset: &Tileset, id: TileId) -> Values {
    let Some(tile) = tileset.get_tile(id) else { return Values::new() };
    let sorted: BTreeMap<_, _> = tile.properties.iter().collect();
    let typed = sorted.into_iter().filter_map(|(name, value)| {
        let value = match value {
            PropertyValue::BoolValue(truth) => ("bool", truth.to_string()),
            PropertyValue::IntValue(whole) => ("int", whole.to_string()),
            PropertyValue::FloatValue(number) if number.abs() < 1e5 => {
                ("fraction", ((f64::from(*number) * 1e4).round() / 1e4 + 0.0).to_string())
            }
            PropertyValue::StringValue(text) => ("text", as_text(text)),
            _ => return None,
        };
        Some((field_name(name), value))
    });
    typed.collect()
}

fn as_text(words: &str) -> String {
    let escaped = words.chars().flat_map(|letter| {
        let escape = "\\\"{}".contains(letter).then_some('\\');
        escape.into_iter().chain([if letter.is_control() { ' ' } else { letter }])
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn blank(ty: &str) -> String {
    match ty {
        "bool" => "false",
        "text" => "none",
        _ => "0",
    }
    .to_owned()
}

/// Fields of one name have one type. Whole numbers go with fractions, and any other mixture is text.
fn agree_on_types(mut tiles: Vec<&mut Values>) {
    let mut types: BTreeMap<String, &'static str> = BTreeMap::new();
    for (name, &(ty, _)) in tiles.iter().flat_map(|values| values.iter()) {
        let agreed = types.entry(name.clone()).or_insert(ty);
        *agreed = match (*agreed, ty) {
            (one, other) if one == other => one,
            ("int", "fraction") | ("fraction", "int") => "fraction",
            _ => "text",
        };
    }
    for (name, (ty, value)) in tiles.iter_mut().flat_map(|values| values.iter_mut()) {
        if types[name] == "text" && *ty != "text" {
            *value = as_text(value);
        }
        *ty = types[name];
    }
}
