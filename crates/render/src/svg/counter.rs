//! A square counter, 20 wide and centred on the origin: a name, a symbol and the factors.

use scn_engine::{CounterView, PictureView, Visibility};
use scn_ir::UNIT_SIZES;

use super::pictures;
use super::style::{BOLD_WIDTH, INK, RULE, WHITE, shortened, text_width};
use super::symbols::{FRAME_TOP, framed, silhouette};
use super::xml::{Element, group, path, rectangle, text};
use crate::geometry::{Rect, Xy, xy};

/// The share of a counter's height that holds its factors, and shows from under another.
pub const STRIP: f64 = 0.32;

const CREAM: &str = "#f7f1dc";
const BAND: &str = "M-9.7 3.7H9.7v4.9a1.1 1.1 0 0 1-1.1 1.1H-8.6a1.1 1.1 0 0 1-1.1-1.1z";
const LIT_EDGE: &str = "M-9.4 8.4V-8.5a.9.9 0 0 1 .9-.9H8.4";
const DOG_EAR: &str = "M5.6-10L10-5.6V-8.6A1.4 1.4 0 0 0 8.6-10z";
const NAME_SIZE: f64 = 2.7;
const SMALLEST_NAME: f64 = 2.0;
const WRITING_WIDTH: f64 = 18.0;

#[derive(Clone, Copy)]
pub struct Counter<'a> {
    pub print: &'a CounterView,
    pub title: &'a str,
    /// It takes the place of the symbol.
    pub picture: Option<&'a PictureView>,
    /// What tells it from others of its kind in the log.
    pub number: Option<u32>,
}

impl Counter<'_> {
    /// A hidden one is pale, with a broken edge. A masked one has a corner turned down.
    pub fn draw(self, colour: &str, look: &str, visibility: Visibility) -> Vec<Element> {
        let is_hidden = visibility == Visibility::Hidden;
        let (ground, ink) = if is_hidden { (WHITE, colour) } else { (colour, WHITE) };
        let card = |at: Xy| rectangle(Rect::around(at, xy(20.0, 20.0))).number("rx", 1.4);
        let mut parts = vec![card(xy(0.5, 0.7)).fill(INK).number("opacity", 0.5)];
        let face = card(Xy::default()).fill(ground);
        if is_hidden {
            parts.push(face.stroke(colour, 0.9).square_ended().dashed(2.4, 1.6));
        } else {
            parts.push(face.stroke(INK, 0.4));
            parts.push(path(LIT_EDGE).fill("none").stroke(WHITE, 0.5).number("opacity", 0.35));
        }
        let has_strip = !self.print.factors.is_empty() || self.print.is_reduced;
        let area = Rect { low: xy(-9.0, -9.0), high: xy(9.0, if has_strip { 3.4 } else { 9.0 }) };
        parts.extend(self.picture.map(|picture| pictures::cropped(picture, area)));
        let mut writing = group().fill(ink);
        if self.picture.is_some() {
            writing = writing.stroke(ground, 0.8).set("paint-order", "stroke");
        }
        parts.push(writing.children(self.name()).child(self.middle(look, ink, ground)));
        if self.print.is_reduced {
            parts.push(path(BAND).fill(if is_hidden { RULE } else { CREAM }));
        }
        let factors = fitted(xy(0.0, 8.8), 6.0, &self.print.factors, WRITING_WIDTH);
        parts.extend(factors.map(|it| it.fill(if self.print.is_reduced { colour } else { ink })));
        if visibility == Visibility::Masked {
            parts.push(path(DOG_EAR).fill(CREAM).stroke(INK, 0.4));
        }
        parts
    }

    fn name(self) -> Option<Element> {
        let name = self.print.name.as_deref().or(self.picture.is_none().then_some(self.title))?;
        let name = shortened(name, SMALLEST_NAME, WRITING_WIDTH * 1.15);
        fitted(xy(0.0, -7.0), NAME_SIZE, &name, WRITING_WIDTH)
    }

    /// The symbol, with the mark of its size over it and what is written on either side.
    fn middle(self, look: &str, ink: &str, ground: &str) -> Element {
        let size = UNIT_SIZES.iter().find(|(word, _)| Some(*word) == self.print.size.as_deref());
        let mark = size.map(|(_, mark)| text(xy(0.0, -FRAME_TOP - 0.55), 2.5, mark));
        let symbol = framed(look, CREAM).or_else(|| {
            let cut_out = silhouette(look, ink, ground)?;
            let fit = if mark.is_some() { "translate(0 .1)scale(.8)" } else { "scale(.92)" };
            Some(cut_out.set("transform", fit))
        });
        let symbol = symbol.filter(|_| self.picture.is_none());
        let number = self.number.map(|number| number.to_string());
        let notes = [(-7.7, self.print.left.as_ref()), (7.7, self.print.right.as_ref())];
        let notes = notes.into_iter().filter_map(|(x, words)| fitted(xy(x, 1.3), 3.6, words?, 3.9));
        let number = number.filter(|_| self.print.right.is_none());
        let number = number.and_then(|number| fitted(xy(7.7, 3.3), 2.3, &number, 3.9));
        let down = match (self.print.factors.is_empty() && !self.print.is_reduced, &mark) {
            (true, _) => 1.8,
            (false, Some(_)) => -0.5,
            (false, None) => -1.2,
        };
        let writing = mark.into_iter().chain(notes).chain(number);
        group().moved(xy(0.0, down)).children(symbol).children(writing)
    }
}

/// Words that are made narrower, and then smaller, to fit a width. None if there are none.
fn fitted(at: Xy, size: f64, words: &str, room: f64) -> Option<Element> {
    /// Letters can be squeezed to this share of their width, and still be read.
    const NARROWEST: f64 = 0.72;
    // Unlike letters, digits and signs are no wider in bold.
    let weight = if words.chars().any(char::is_alphabetic) { BOLD_WIDTH } else { 0.92 };
    let width = text_width(words, size) * weight / BOLD_WIDTH.sqrt();
    (!words.trim().is_empty()).then(|| match width > room {
        true => text(at, size.min(size * room / (width * NARROWEST)), words)
            .number("textLength", room)
            .set("lengthAdjust", "spacingAndGlyphs"),
        false => text(at, size, words),
    })
}
