//! Paints areas and lines of terrain, on a map or in its legend.

use std::collections::BTreeMap;

use super::style::{INK, PAPER};
use super::textures::{self, STEPS_EAST, Texture};
use super::xml::{Element, compact, element, group, line, path, shape};
use crate::geometry::{Outline, Xy, spread_along, xy};
use crate::look::{Look, Paint};

const PEAK: &str = "m-9 6l9-15 9 15zm9-15l2 15";
const KNOLL: &str = "m-7 3q7-12 14 0";
const HOUSES: &str = "M-25 9V-3l8-8 8 8V9zM9 9V-1l8-7 8 7V9zM-7 11v-22l7-12 7 12v22z";
const ROOFS: &str = "M-27-2l10-10 10 10zM7 0l10-9 10 9zM-9-10l9-15 9 15z";

/// Remembers the textures that it has used, so that the picture defines only those.
#[derive(Default)]
pub struct Brush {
    used: BTreeMap<String, &'static Texture>,
}

impl Brush {
    pub fn definitions(&self) -> Element {
        element("defs").rows(self.used.values().map(|texture| texture.definition()))
    }

    pub fn texture(&mut self, texture: &'static Texture) -> String {
        self.used.insert(texture.id(), texture);
        format!("url(#{})", texture.id())
    }

    /// `weight` is the width of a wall, which the widths of other lines go by.
    pub fn paint(&mut self, paint: Paint, outline: &Outline, weight: f64) -> Element {
        match outline {
            Outline::Line(corners) => group().children(strokes(paint, corners, weight)),
            _ => self.area(paint, outline),
        }
    }

    fn area(&mut self, paint: Paint, outline: &Outline) -> Element {
        let (fill, edge, mut texture) = textures::surface(paint);
        if paint.look == Look::Zone {
            let tint = shape(outline).fill(fill).number("fill-opacity", 0.04);
            return tint.stroke(fill, 1.2).number("stroke-opacity", 0.55).dashed(7.0, 5.0);
        }
        let size = outline.bounds().size();
        if paint.look == Look::Stairs && size.x > size.y {
            texture = Some(&STEPS_EAST);
        }
        let mut ground = shape(outline).fill(fill).stroke(edge, 1.0);
        let mut layers = Vec::new();
        if paint.is_raised {
            let shadow = shape(outline).fill(INK).number("opacity", 0.25);
            layers.push(shadow.moved(xy(3.0, 3.0)));
            ground = ground.stroke(edge, 1.6);
        }
        layers.push(ground);
        layers.extend(texture.map(|texture| shape(outline).fill(&self.texture(texture))));
        group().children(layers)
    }
}

/// The sign for a town that fills a cell of a grid. It is about 54 pixels wide at a scale of 1.
pub fn houses(centre: Xy, scale: f64) -> Element {
    group()
        .set("transform", &format!("translate({centre})scale({})", compact(scale)))
        .stroke("#6b5138", 1.2)
        .children([path(HOUSES).fill("#f8f1e1"), path(ROOFS).fill("#b9694a")])
}

/// Stretches of line that meet. All of one paint go on coat by coat, so that no join shows.
pub fn network(stretches: &[(Paint, [Xy; 2])], weight: f64) -> Element {
    let mut paints = Vec::new();
    let mut coats = Vec::new();
    for (paint, ends) in stretches {
        if !paints.contains(&paint) {
            paints.push(paint);
        }
        let rank = paints.iter().position(|known| *known == paint);
        let numbered = strokes(*paint, ends, weight).into_iter().enumerate();
        coats.extend(numbered.map(|(coat, stroke)| ((rank, coat), stroke)));
    }
    coats.sort_by_key(|(order, _)| *order);
    group().rows(coats.into_iter().map(|(_, stroke)| stroke))
}

/// The coats of paint that make a line, lowest first.
fn strokes(paint: Paint, corners: &[Xy], weight: f64) -> Vec<Element> {
    let (fill, edge, _) = textures::surface(paint);
    let band = |colour: &str, width: f64| line(corners).stroke(colour, width * weight);
    let beads = |colour: &str, width: f64, gap: f64| band(colour, width).dashed(0.1, gap * weight);
    let signs = |sign: &str, spacing: f64| {
        let all: String = spread_along(corners, spacing).map(|at| format!("M{at}{sign}")).collect();
        path(&all).fill(fill).stroke(edge, 1.2)
    };
    match paint.look {
        Look::Wall if paint.is_solid => {
            let colours = ["#453f38", "#6b4f3a", "#4d5560"];
            vec![band(colours[paint.shade % colours.len()], 1.0)]
        }
        Look::Wall => vec![band(edge, 0.9), band("#d8d2c6", 0.5)],
        Look::Hedge | Look::Wood if paint.is_solid || paint.look == Look::Wood => {
            vec![beads("#3e6634", 1.9, 1.3), beads("#6c9c58", 1.4, 1.3)]
        }
        Look::Hedge => vec![band("#7d5a34", 0.35), beads("#5a3d20", 0.9, 2.2)],
        Look::Door if paint.is_solid => {
            vec![band("#4a2c12", 1.6).square_ended(), band("#d0802f", 1.05).square_ended()]
        }
        Look::Door => vec![band(PAPER, 0.9).square_ended(), open_leaves(corners, weight)],
        Look::Road => vec![band(edge, 1.9), band(fill, 1.4)],
        Look::Water => vec![band(edge, 2.0), band(fill, 1.4)],
        Look::Rock => vec![band("#8f897e", 1.6), signs(PEAK, 14.0)],
        Look::Hill => vec![band(fill, 1.6), signs(KNOLL, 16.0)],
        Look::Zone => vec![band(fill, 0.3).dashed(7.0, 5.0).number("opacity", 0.6)],
        Look::Unstated => {
            let dash = weight * (1 + paint.shade % 4) as f64;
            let dashes = band(fill, 0.9).square_ended().dashed(dash, weight / 2.0);
            vec![band(edge, 1.4), dashes]
        }
        _ => vec![band(fill, 1.6), beads(edge, 0.6, 1.3)],
    }
}

/// Two leaves that stand ajar, as on a builder's plan.
fn open_leaves(corners: &[Xy], weight: f64) -> Element {
    let [first, .., last] = *corners else { return group() };
    let span = last - first;
    let (inward, outward) = (span * 0.14, span.across() * 0.34);
    let leaves = format!("M{first}l{}M{last}l{}", outward + inward, outward - inward);
    path(&leaves).fill("none").stroke("#a85a1a", weight * 0.55)
}
