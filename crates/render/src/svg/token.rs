//! The marks that stand for units. Colour and letter give the side, and the outline the look.

use scn_engine::{PictureView, UnitView, Visibility};

use super::counter::Counter;
use super::pictures;
use super::style::{INK, WHITE};
use super::xml::{Element, circle, compact, element, group, path, text};
use crate::forces::{Force, NO_SIDE, is_unique};
use crate::geometry::{Xy, xy};

/// The outlines below face north, and are drawn for a base of this radius.
pub const RADIUS: f64 = 10.0;
const DISC: &str = "M0-9a9 9 0 0 0 0 18A9 9 0 0 0 0-9z";
const DISC_WITH_NOSE: &str = "M0-12.5L-4.4-7.8a9 9 0 1 0 8.8 0z";
const STAR: &str = "M0-15L4-9.2l6.6-1.4L9.2-4 14 0 9.2 4l1.4 6.6L4 9.2 0 14-4 9.2\
                    l-6.6 1.4L-9.2 4-14 0l4.8-4-1.4-6.6L-4-9.2z";
const ARROWHEAD: &str = "M0-13L10 7.5Q0 11-10 7.5z";
const HORSE: &str = "M0-13C3-13 3-9 4-8 8-5 8 10 0 10S-8-5-4-8C-3-9-3-13 0-13z";
const EARED: &str = "M-7.5-10.5L-2.5-7h5l5-3.5L8 0A8 9 0 0 1-8 0z";
const CART: &str = "M-7-7L0-11 7-7V9H-7zM-9-5v4m0 4v4M9-5v4m0 4v4";
const LOZENGE: &str = "M0-10L10 0 0 10-10 0z";
const CROSS: &str = "M-9-5l4-4 5 5 5-5 4 4-5 5 5 5-4 4-5-5-5 5-4-4 5-5z";
const BLOCK: &str = "M-10-10h20v20h-20z";
const POINTER: &str = "M0-17l3 4.5h-6z";
const GOLD: &str = "#f5c842";

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub colour: &'static str,
    pub badge: &'a str,
    /// One of the language's looks for units.
    pub look: &'a str,
    pub picture: Option<&'a PictureView>,
    /// It is a square counter, and not a round token.
    pub counter: Option<Counter<'a>>,
    pub visibility: Visibility,
    pub facing: Option<u16>,
    pub is_raised: bool,
    /// It is under a platform, and so drawn faintly.
    pub is_covered: bool,
}

impl<'a> Token<'a> {
    pub const PLAIN: Self = Token {
        colour: NO_SIDE,
        badge: "",
        look: "soldier",
        picture: None,
        counter: None,
        visibility: Visibility::Public,
        facing: None,
        is_raised: false,
        is_covered: false,
    };

    pub fn of_force(force: &'a Force<'_>) -> Self {
        Token { colour: force.colour, badge: &force.badge, ..Self::PLAIN }
    }

    pub fn for_unit(self, unit: &'a UnitView) -> Self {
        Token {
            look: unit.look.as_deref().unwrap_or(if unit.counter.is_some() {
                ""
            } else {
                self.look
            }),
            picture: unit.picture.as_ref(),
            counter: unit.counter.as_ref().map(|print| Counter {
                print,
                picture: unit.picture.as_ref(),
                title: unit.title.as_deref().unwrap_or_default(),
                number: (!is_unique(unit)).then_some(unit.handle),
            }),
            visibility: unit.visibility,
            facing: unit.base.as_ref().map(|base| base.facing),
            is_raised: unit.base.as_ref().is_some_and(|base| base.level > 0),
            ..self
        }
    }

    pub fn draw(self, centre: Xy, radius: f64) -> Element {
        let parts = match self.counter {
            Some(counter) => self.square(counter),
            None => self.round(),
        };
        let placing = format!("translate({centre})scale({})", compact(radius / RADIUS));
        let token = group().set("transform", &placing).children(parts);
        if self.is_covered { token.number("opacity", 0.55) } else { token }
    }

    /// A counter stays upright, to be read, and on a table a pointer gives its facing.
    fn square(self, counter: Counter<'_>) -> Vec<Element> {
        let platform =
            self.is_raised.then(|| circle(Xy::default(), 15.0).fill(WHITE).stroke(INK, 0.8));
        let pointer = self.facing.map(|facing| {
            let pointer = path(POINTER).fill(self.colour).stroke(INK, 0.5);
            pointer.set("transform", &format!("rotate({facing})"))
        });
        let face = counter.draw(self.colour, self.look, self.visibility);
        platform.into_iter().chain(pointer).chain(face).collect()
    }

    fn round(self) -> Vec<Element> {
        let origin = Xy::default();
        let is_hidden = self.visibility == Visibility::Hidden;
        let is_hollow = is_hidden || self.look == "civilian";
        let (outline, turns) = self.outline();
        let turned = |part: Element| match self.facing {
            Some(facing @ 1..) if turns => part.set("transform", &format!("rotate({facing})")),
            _ => part,
        };

        let mut parts = Vec::new();
        if self.is_raised {
            parts.push(circle(xy(2.5, 3.0), 12.0).fill(INK).number("opacity", 0.45));
            parts.push(circle(origin, 12.0).fill(WHITE).stroke(INK, 0.8));
        }
        if self.visibility == Visibility::Masked {
            parts.push(path(BLOCK).fill(self.colour).stroke(INK, 0.8));
        }
        if self.look == "leader" {
            parts.push(turned(path(STAR).fill(GOLD).stroke(INK, 0.7)));
        }
        let body = match (is_hollow, self.visibility) {
            (true, _) => path(outline).fill(WHITE).stroke(self.colour, 2.2),
            (_, Visibility::Masked) => path(outline).fill(self.colour).stroke(WHITE, 0.7),
            _ if self.look == "body" => path(outline).fill(self.colour).stroke(WHITE, 1.2),
            _ => path(outline).fill(self.colour).stroke(INK, 0.8),
        };
        parts.push(turned(if is_hidden { body.square_ended().dashed(3.2, 2.4) } else { body }));
        if let Some(picture) = self.picture {
            parts.push(circle(origin, 7.3).fill(WHITE).stroke(WHITE, 0.6));
            parts.push(circle(origin, 7.3).fill(&pictures::filling(picture)));
        } else if !self.badge.is_empty() && self.look != "body" {
            let is_roomy =
                matches!(outline, DISC | DISC_WITH_NOSE) && self.badge.chars().count() == 1;
            let size = if is_roomy { 11.5 } else { 9.5 };
            let badge = text(xy(0.0, size * 0.36), size, self.badge);
            parts.push(badge.fill(if is_hollow { self.colour } else { WHITE }));
        }
        parts
    }

    /// The outline, and whether it turns to show the facing.
    fn outline(self) -> (&'static str, bool) {
        match if self.picture.is_some() { "soldier" } else { self.look } {
            "shooter" => (ARROWHEAD, true),
            "rider" => (HORSE, true),
            "animal" => (EARED, true),
            "vehicle" => (CART, true),
            "object" => (LOZENGE, false),
            "body" => (CROSS, false),
            _ if self.facing.is_some() => (DISC_WITH_NOSE, true),
            _ => (DISC, false),
        }
    }
}

/// A unit's token where it stands.
pub struct Figure<'a> {
    pub unit: &'a UnitView,
    pub token: Token<'a>,
    pub centre: Xy,
    pub radius: f64,
    /// Another counter lies on it, so that only its factors show.
    pub is_overlapped: bool,
}

impl Figure<'_> {
    /// With the unit's name, which a browser shows under the pointer.
    pub fn draw(&self) -> Element {
        self.token.draw(self.centre, self.radius).child(element("title").words(&self.unit.name))
    }
}

/// Tokens must be drawn inside this, which sets their lettering once for all.
pub fn layer(tokens: impl IntoIterator<Item = Element>) -> Element {
    group().bold().centred().rows(tokens)
}
