//! Writes SVG elements. All text goes through here, so none of it can become markup.

use std::fmt;

use quick_xml::escape::escape;
use scn_diagnostic::printable;

use crate::geometry::{Outline, Rect, Xy};

#[derive(Clone)]
#[must_use]
pub struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    content: String,
}

/// A part of the page, drawn from its own top left corner.
pub struct Drawing {
    pub picture: Element,
    pub size: Xy,
}

pub fn element(name: &'static str) -> Element {
    Element { name, attributes: Vec::new(), content: String::new() }
}

pub fn group() -> Element {
    element("g")
}

pub fn path(data: &str) -> Element {
    element("path").set("d", data)
}

pub fn circle(centre: Xy, radius: f64) -> Element {
    element("circle").number("cx", centre.x).number("cy", centre.y).number("r", radius)
}

pub fn rectangle(area: Rect) -> Element {
    element("rect").at(area.low).sized(area.size())
}

pub fn line(corners: &[Xy]) -> Element {
    path(&path_through(corners)).fill("none")
}

pub fn shape(outline: &Outline) -> Element {
    match outline {
        Outline::Polygon(corners) => path(&(path_through(corners) + "z")),
        Outline::Line(corners) => line(corners),
        Outline::Circle(centre, radius) => circle(*centre, *radius),
    }
}

/// `at` is on the baseline.
pub fn text(at: Xy, size: f64, words: &str) -> Element {
    element("text").at(at).number("font-size", size).words(words)
}

impl Element {
    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        self.attributes.retain(|(other, _)| *other != name);
        self.attributes.push((name, escaped(value)));
        self
    }

    pub fn number(self, name: &'static str, value: f64) -> Self {
        self.set(name, &compact(value))
    }

    pub fn at(self, point: Xy) -> Self {
        self.number("x", point.x).number("y", point.y)
    }

    pub fn sized(self, size: Xy) -> Self {
        self.number("width", size.x).number("height", size.y)
    }

    pub fn moved(self, by: Xy) -> Self {
        self.set("transform", &format!("translate({by})"))
    }

    pub fn fill(self, paint: &str) -> Self {
        self.set("fill", paint)
    }

    pub fn stroke(self, colour: &str, width: f64) -> Self {
        self.set("stroke", colour).number("stroke-width", width)
    }

    pub fn dashed(self, dash: f64, gap: f64) -> Self {
        self.set("stroke-dasharray", &format!("{} {}", compact(dash), compact(gap)))
    }

    pub fn square_ended(self) -> Self {
        self.set("stroke-linecap", "butt")
    }

    pub fn bold(self) -> Self {
        self.set("font-weight", "bold")
    }

    pub fn centred(self) -> Self {
        self.set("text-anchor", "middle")
    }

    pub fn words(mut self, words: &str) -> Self {
        self.content += &escaped(words);
        self
    }

    pub fn child(self, child: Element) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.content.extend(children.into_iter().map(|child| child.to_string()));
        self
    }

    /// Each child on a line of its own, so that two pictures can be compared line by line.
    pub fn rows(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.content.extend(children.into_iter().map(|child| format!("\n{child}")));
        self
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.name)?;
        for (name, value) in &self.attributes {
            write!(f, " {name}=\"{value}\"")?;
        }
        match self.content.as_str() {
            "" => f.write_str("/>"),
            content => write!(f, ">{content}</{}>", self.name),
        }
    }
}

impl fmt::Display for Xy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", compact(self.x), compact(self.y))
    }
}

/// XML has no way at all to write most control characters, nor U+FFFE and U+FFFF.
fn escaped(text: &str) -> String {
    escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

/// To a tenth of a pixel, or a hundredth for the small numbers that are factors.
pub fn compact(value: f64) -> String {
    let steps = if value.abs() < 2.0 { 100.0 } else { 10.0 };
    // Adding zero turns -0 into 0.
    ((value * steps).round() / steps + 0.0).to_string()
}

fn path_through(corners: &[Xy]) -> String {
    format!("M{}", corners.iter().map(Xy::to_string).collect::<Vec<_>>().join(" "))
}
