//! What a map's layers come to: the top tile of each cell, and the objects that have names.

use std::collections::BTreeMap;

use scn_diagnostic::plural;
use tiled::{ChunkData, Layer, LayerType, TileLayer};

use super::geometry::{Outline, Pixel};
use super::terrain::TileKey;

#[derive(Default)]
pub struct Layers {
    /// By Tiled's x and y.
    pub tiles: BTreeMap<(i32, i32), TileKey>,
    pub objects: Vec<(String, Outline)>,
    hidden_layers: usize,
    pictures: usize,
    other_objects: usize,
}

impl Layers {
    pub fn of(map: &tiled::Map) -> Self {
        let mut layers = Self::default();
        map.layers().for_each(|layer| layers.add(layer, (0.0, 0.0)));
        layers
    }

    fn add(&mut self, layer: Layer<'_>, outer: Pixel) {
        let offset = (outer.0 + f64::from(layer.offset_x), outer.1 + f64::from(layer.offset_y));
        match layer.layer_type() {
            _ if !layer.visible => self.hidden_layers += 1,
            LayerType::Group(group) => group.layers().for_each(|inner| self.add(inner, offset)),
            LayerType::Image(_) => self.pictures += 1,
            LayerType::Tiles(tiles) => self.paint(&tiles),
            LayerType::Objects(objects) => {
                for object in objects.objects() {
                    let name = object.name.trim();
                    match Outline::of(&object, offset).filter(|_| !name.is_empty()) {
                        Some(outline) => self.objects.push((name.to_owned(), outline)),
                        None => self.other_objects += 1,
                    }
                }
            }
        }
    }

    fn paint(&mut self, layer: &TileLayer<'_>) {
        let chunk = (ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
        let blocks: Vec<_> = match layer {
            TileLayer::Finite(whole) => {
                vec![((0, 0), (whole.width() as i32, whole.height() as i32))]
            }
            TileLayer::Infinite(chunks) => {
                chunks.chunks().map(|((x, y), _)| ((x * chunk.0, y * chunk.1), chunk)).collect()
            }
        };
        for ((left, top), (width, height)) in blocks {
            for (x, y) in
                (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)))
            {
                if let Some(tile) = layer.get_tile(x, y) {
                    self.tiles.insert((x, y), (tile.tileset_index(), tile.id()));
                }
            }
        }
    }

    /// What has been left out.
    pub fn notes(&self) -> Vec<String> {
        let counts = [
            (self.hidden_layers, "hidden layer", ""),
            (self.pictures, "image layer", ""),
            (self.other_objects, "object", ": only points and areas that have a name are kept"),
        ];
        let left_out = counts.into_iter().filter(|(count, ..)| *count > 0);
        left_out
            .map(|(count, what, why)| format!("Left out {}{why}.", plural(count, what)))
            .collect()
    }
}
