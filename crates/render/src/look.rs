//! Decides how each place is to look, and what is painted over what.

use scn_engine::{BaseView, MapView, PlaceView, ShapeView};

use crate::geometry::{Outline, Xy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Open,
    Crops,
    Wood,
    Rough,
    Marsh,
    Water,
    Sand,
    Road,
    Hill,
    Rock,
    Town,
    Building,
    Wall,
    Hedge,
    Door,
    Platform,
    Object,
    Zone,
    Stairs,
    /// Terrain that does not say how it is drawn.
    Unstated,
}

impl Look {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "open" => Self::Open,
            "crops" => Self::Crops,
            "wood" => Self::Wood,
            "rough" => Self::Rough,
            "marsh" => Self::Marsh,
            "water" => Self::Water,
            "sand" => Self::Sand,
            "road" => Self::Road,
            "hill" => Self::Hill,
            "rock" => Self::Rock,
            "town" => Self::Town,
            "building" => Self::Building,
            "wall" => Self::Wall,
            "hedge" => Self::Hedge,
            "door" => Self::Door,
            "platform" => Self::Platform,
            "object" => Self::Object,
            "zone" => Self::Zone,
            _ => return None,
        })
    }

    /// For terrain that does not say how it is drawn: the look of a word in its title, the last first.
    fn suggested_by(title: &str) -> Option<Self> {
        let title = title.to_lowercase();
        title.rsplit(|letter: char| !letter.is_alphabetic()).find_map(|word| {
            Some(match word.strip_suffix('s').unwrap_or(word) {
                "wood" | "woodland" | "forest" | "jungle" | "orchard" | "copse" | "tree" => {
                    Self::Wood
                }
                "hill" | "ridge" => Self::Hill,
                "mountain" | "rock" | "crag" | "cliff" => Self::Rock,
                "water" | "river" | "stream" | "lake" | "pond" | "sea" => Self::Water,
                "marsh" | "marshe" | "swamp" | "bog" => Self::Marsh,
                "sand" | "desert" | "beach" | "dune" => Self::Sand,
                "town" | "village" | "city" => Self::Town,
                "crop" => Self::Crops,
                "rough" | "rubble" => Self::Rough,
                "road" => Self::Road,
                _ => return None,
            })
        })
    }
}

/// All that decides how a place is painted, apart from its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint {
    pub look: Look,
    /// How many other terrains took this look first. Each gets its own shade.
    pub shade: usize,
    /// It blocks sight, which tells a shut door from an open one and a hedge from a fence.
    pub is_solid: bool,
    pub is_raised: bool,
}

impl Paint {
    /// A map's own picture stands for its terrain, but cannot show zones or whether a door is open.
    pub fn is_drawn_on(self, map: &MapView) -> bool {
        map.backdrop.is_none() || matches!(self.look, Look::Door | Look::Zone)
    }

    /// What a key adds to the terrain's title.
    pub fn state(self) -> &'static str {
        match self.look {
            Look::Door if self.is_solid => " (shut)",
            Look::Door => " (open)",
            Look::Stairs => " (leading up)",
            _ if self.is_raised => " (raised)",
            _ => "",
        }
    }
}

/// The paint of each of the map's places.
pub fn paints(map: &MapView) -> Vec<Paint> {
    let background = background(map);
    let mut claims: Vec<(Look, &str)> = Vec::new();
    let mut paints = Vec::new();
    for place in &map.places {
        let piece = place.piece.as_ref();
        let look = match stated_look(place) {
            _ if piece.is_some_and(|piece| piece.is_stairs) => Look::Stairs,
            Some(look) => look,
            None if piece.is_some_and(|piece| piece.is_opening) => Look::Door,
            None if background == Some(&place.terrain) => Look::Open,
            None => Look::suggested_by(&place.terrain).unwrap_or(Look::Unstated),
        };
        if !claims.contains(&(look, &place.terrain)) {
            claims.push((look, &place.terrain));
        }
        let rivals = claims.iter().filter(|claim| claim.0 == look);
        let is_shut = look == Look::Door && place.fields.get("open").is_some_and(|it| *it == false);
        paints.push(Paint {
            look,
            shade: rivals.take_while(|claim| claim.1 != place.terrain).count(),
            is_solid: matches!(look, Look::Wall | Look::Hedge | Look::Door)
                && (is_shut || piece.is_none_or(|piece| piece.blocks_sight)),
            is_raised: piece.is_some_and(|piece| {
                piece.level > 0 && !piece.is_stairs && !matches!(piece.shape, ShapeView::Line(_))
            }),
        });
    }
    paints
}

fn stated_look(place: &PlaceView) -> Option<Look> {
    place.look.as_deref().and_then(Look::named)
}

/// The terrain that covers most of a grid, which is best left plain.
fn background(map: &MapView) -> Option<&String> {
    let cells = || map.places.iter().filter(|place| place.cells.len() == 1);
    let mut terrains: Vec<&String> = cells().map(|place| &place.terrain).collect();
    terrains.sort();
    let commonest = terrains.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
    commonest.first().copied()
}

/// A piece of terrain on an open table.
pub struct Piece<'a> {
    pub place: &'a PlaceView,
    pub paint: Paint,
    pub outline: Outline,
}

/// A table's pieces in the order of painting, at `scale` to the inch.
pub fn pieces(map: &MapView, scale: f64) -> Vec<Piece<'_>> {
    let mut pieces: Vec<Piece<'_>> = (map.places.iter().zip(paints(map)))
        .filter_map(|(place, paint)| {
            Some(Piece {
                place,
                paint,
                outline: Outline::scaled(&place.piece.as_ref()?.shape, scale),
            })
        })
        .collect();
    // Within a layer the smaller goes on top, so that nothing is wholly covered.
    pieces.sort_by_key(|piece| (piece.layer(), -piece.outline.bounds().area() as i64));
    pieces
}

impl Piece<'_> {
    /// Whether it is a platform over the head of a unit on this base.
    pub fn covers(&self, base: &BaseView, scale: f64) -> bool {
        self.paint.is_raised
            && self.level() > base.level
            && self.outline.contains(Xy::from(base.centre) * scale)
    }

    /// Its title, or if it has only a name such as `NorthRoof`, that name in words.
    pub fn name(&self) -> String {
        let PlaceView { name, title, .. } = self.place;
        if name != title {
            return title.clone();
        }
        let mut words = String::new();
        for letter in name.chars() {
            if !letter.is_lowercase() && words.ends_with(char::is_lowercase) {
                words.push(' ');
            }
            words.push(letter);
        }
        words
    }

    fn level(&self) -> u8 {
        self.place.piece.as_ref().map_or(0, |piece| piece.level)
    }

    fn layer(&self) -> (u8, u8) {
        let level = self.level();
        match (self.paint.look, self.outline.is_line()) {
            (Look::Door, _) => (8, level),
            (Look::Water, true) => (1, 0),
            (Look::Road, _) if level == 0 => (2, 0),
            (Look::Zone, _) => (3, 0),
            (_, true) => (7, level),
            (Look::Stairs, _) => (6, level),
            _ if level > 0 => (5, level),
            (Look::Building | Look::Object | Look::Wall | Look::Platform, _) => (4, 0),
            _ => (0, 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Look;

    #[test]
    fn terrain_is_drawn_as_what_it_is_called() {
        let looks = ["Woods", "light forest", "river road", "Woodshed"].map(Look::suggested_by);
        assert_eq!(looks, [Some(Look::Wood), Some(Look::Wood), Some(Look::Road), None]);
    }

    #[test]
    fn every_look_of_the_language_has_a_picture() {
        for name in scn_ir::TERRAIN_LOOKS {
            assert!(Look::named(name).is_some(), "{name}");
        }
    }
}
