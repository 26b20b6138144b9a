//! An author's pictures. A page defines each once, as an image, in which no script can run.

use std::collections::BTreeMap;

use scn_engine::{BackdropView, PictureView};

use super::xml::{Element, element, group};
use crate::geometry::{Rect, Xy, xy};

/// The markup that must be somewhere on any page that shows these pictures. Empty with none.
pub fn picture_definitions<'a>(pictures: impl IntoIterator<Item = &'a PictureView>) -> String {
    definitions(pictures).map(|all| all.to_string()).unwrap_or_default()
}

pub fn definitions<'a>(pictures: impl IntoIterator<Item = &'a PictureView>) -> Option<Element> {
    let distinct: BTreeMap<_, _> = pictures.into_iter().map(|it| (&it.id, it)).collect();
    (!distinct.is_empty()).then(|| element("defs").rows(distinct.into_values().map(definition)))
}

fn definition(picture: &PictureView) -> Element {
    let image = element("image")
        .set("id", &picture.id)
        .sized(size(picture))
        .set("preserveAspectRatio", "none")
        .set("href", &picture.address);
    let filling =
        element("pattern").set("id", &format!("{}-filling", picture.id)).sized(xy(1.0, 1.0));
    group().children([
        image,
        showing(filling, picture, Rect::of_size(size(picture)), "xMidYMid slice"),
    ])
}

/// A paint that fills a shape with the middle of a picture.
pub fn filling(picture: &PictureView) -> String {
    format!("url(#{}-filling)", picture.id)
}

/// The middle of a picture, as large as fills an area.
pub fn cropped(picture: &PictureView, area: Rect) -> Element {
    let frame = element("svg").at(area.low).sized(area.size());
    showing(frame, picture, Rect::of_size(size(picture)), "xMidYMid slice")
}

/// A map's picture, stretched so that its stated part lies on `cells`, and cut off at the map's size.
pub fn backdrop(backdrop: &BackdropView, cells: Rect, map: Xy) -> Element {
    let [left, top, right, bottom] = backdrop.part.map(f64::from);
    let scale = xy((right - left) / cells.size().x, (bottom - top) / cells.size().y);
    let in_pixels =
        |at: Xy| xy(left + (at.x - cells.low.x) * scale.x, top + (at.y - cells.low.y) * scale.y);
    let shown = Rect { low: in_pixels(Xy::default()), high: in_pixels(map) };
    showing(element("svg").sized(map), &backdrop.picture, shown, "none")
}

fn showing(frame: Element, picture: &PictureView, part: Rect, fit: &str) -> Element {
    frame
        .set("viewBox", &format!("{} {}", part.low, part.size()))
        .set("preserveAspectRatio", fit)
        .child(element("use").set("href", &format!("#{}", picture.id)))
}

fn size(picture: &PictureView) -> Xy {
    xy(picture.size.0.into(), picture.size.1.into())
}
