//! Decides how each place is to look.

use scn_engine::{MapView, PlaceView};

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
            None => Look::Unstated,
        };
        if !claims.contains(&(look, &place.terrain)) {
            claims.push((look, &place.terrain));
        }
        let rivals = claims.iter().filter(|claim| claim.0 == look);
        paints.push(Paint {
            look,
            shade: rivals.take_while(|claim| claim.1 != place.terrain).count(),
            is_solid: matches!(look, Look::Wall | Look::Hedge | Look::Door)
                && piece.is_none_or(|piece| piece.blocks_sight),
            is_raised: piece.is_some_and(|piece| piece.level > 0 && !piece.is_stairs),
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

#[cfg(test)]
mod tests {
    #[test]
    fn every_look_of_the_language_has_a_picture() {
        for name in scn_ir::TERRAIN_LOOKS {
            assert!(super::Look::named(name).is_some(), "{name}");
        }
    }
}
