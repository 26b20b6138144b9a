//! Tells what a picture's file holds, and whether it is safe to show.

use std::io::Cursor;

use imagesize::ImageType;
use quick_xml::events::{BytesStart, Event};
use scn_ir::PictureFormat;

/// A small file can unpack to more than a phone's browser has room for.
const MAX_PIXELS: u64 = 64_000_000;
const NOT_A_PICTURE: &str = "it is not a PNG, JPEG, GIF, WebP or SVG picture";

/// The format, by what the file holds, and the width and height in pixels; or why it cannot be used.
pub fn examine_picture(bytes: &[u8]) -> Result<(PictureFormat, (u32, u32)), String> {
    let format = match imagesize::image_type(bytes) {
        Ok(ImageType::Png) => PictureFormat::Png,
        Ok(ImageType::Jpeg) => PictureFormat::Jpeg,
        Ok(ImageType::Gif) => PictureFormat::Gif,
        Ok(ImageType::Webp) => PictureFormat::Webp,
        _ => {
            let text = str::from_utf8(bytes).map_err(|_| NOT_A_PICTURE)?;
            return Ok((PictureFormat::Svg, examine_svg(text)?));
        }
    };
    let size = imagesize::blob_size(bytes).ok().filter(|size| size.width.min(size.height) > 0);
    let size = size.ok_or("it is damaged or cut short")?;
    let (width, height) = (size.width as u32, size.height as u32);
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        let most = MAX_PIXELS / 1_000_000;
        return Err(format!("it is {width} by {height} pixels, which is more than {most} million"));
    }
    let is_turned = format == PictureFormat::Jpeg && is_on_its_side(bytes) == Some(true);
    Ok((format, if is_turned { (height, width) } else { (width, height) }))
}

/// A camera that is held upright saves its picture on its side, with a note that says so.
fn is_on_its_side(jpeg: &[u8]) -> Option<bool> {
    let notes = exif::Reader::new().read_from_container(&mut Cursor::new(jpeg)).ok()?;
    Some(notes.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)? >= 5)
}

/// An SVG is only ever shown as an image, in which a browser runs no script and fetches nothing.
/// One that would is refused all the same, since it would not look as its author meant.
fn examine_svg(text: &str) -> Result<(u32, u32), String> {
    let (mut reader, mut size, mut depth) = (quick_xml::Reader::from_str(text), None, 0_usize);
    loop {
        let event = reader.read_event();
        let event = event.map_err(|why| match size {
            Some(_) => format!("it is damaged: {why}"),
            None => NOT_A_PICTURE.to_owned(),
        })?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                size = Some(size.map_or_else(|| size_of_svg(tag), Ok)?);
                check_element(tag)?;
                depth += usize::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => return Err("it is cut short".to_owned()),
            Event::Eof => return size.ok_or(NOT_A_PICTURE.to_owned()),
            _ => {}
        }
    }
}

fn check_element(tag: &BytesStart<'_>) -> Result<(), String> {
    let name = tag.local_name().as_ref().to_lowercase();
    let has_script = || Err("it has a script in it".to_owned());
    if name == "script" {
        return has_script();
    }
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|why| format!("it is damaged: {why}"))?;
        let (key, value) = (attribute.key.local_name(), attribute.value.trim());
        let is_address = key.as_ref() == "href";
        if key.as_ref().starts_with("on")
            || (is_address && value.to_lowercase().starts_with("javascript:"))
        {
            return has_script();
        }
        if is_address && name != "a" && !value.starts_with('#') && !value.starts_with("data:") {
            return Err(format!(
                "it needs another file, `{value:.60}`, which is not embedded in it"
            ));
        }
    }
    Ok(())
}

/// Its own width and height if they are in pixels, or else those of its `viewBox`.
fn size_of_svg(root: &BytesStart<'_>) -> Result<(u32, u32), String> {
    let get = |name: &str| Some(root.try_get_attribute(name).ok()??.value.into_owned());
    if root.local_name().as_ref() != "svg" {
        return Err(NOT_A_PICTURE.to_owned());
    }
    if root.name().prefix().is_none() && get("xmlns").is_none() {
        return Err("its `svg` tag lacks the `xmlns` that a browser needs".to_owned());
    }
    let pixels = |name| get(name)?.trim().trim_end_matches("px").parse::<f64>().ok();
    let in_any_unit =
        |name| get(name)?.trim().trim_end_matches(char::is_alphabetic).parse::<f64>().ok();
    let view = || {
        let view = get("viewBox")?;
        let mut numbers = view.split([' ', ',']).filter_map(|it| it.trim().parse::<f64>().ok());
        numbers.nth(2).zip(numbers.next())
    };
    let size = (pixels("width").zip(pixels("height")))
        .or_else(view)
        .or_else(|| in_any_unit("width").zip(in_any_unit("height")));
    let (width, height) = size.ok_or("it has neither a `viewBox` nor a width and a height")?;
    Ok(((width.round() as u32).max(1), (height.round() as u32).max(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn png(width: u32, height: u32) -> Vec<u8> {
        let start = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
        [&start[..], &width.to_be_bytes(), &height.to_be_bytes(), b"\x08\x02\0\0\0"].concat()
    }

    /// 40 by 30 as it is stored.
    fn jpeg(orientation: u8) -> Vec<u8> {
        let notes =
            b"\xff\xd8\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        let frame = b"\0\0\0\0\0\0\xff\xc0\0\x0b\x08\0\x1e\0\x28\x01\x01\x11\0\xff\xd9";
        [&notes[..], &[orientation], frame].concat()
    }

    fn svg(attributes: &str, inside: &str) -> Vec<u8> {
        format!("<svg xmlns='http://www.w3.org/2000/svg' {attributes}>{inside}</svg>").into()
    }

    #[test]
    fn a_picture_has_the_size_that_it_is_shown_at() {
        let saved = [
            b"\xef\xbb\xbf<?xml version='1.0'?>\r\n<!-- A map -->",
            &svg("width='8px' height='6'", "")[..],
        ];
        for (bytes, format, size) in [
            (png(640, 480), PictureFormat::Png, (640, 480)),
            (jpeg(1), PictureFormat::Jpeg, (40, 30)),
            (jpeg(6), PictureFormat::Jpeg, (30, 40)),
            (saved.concat(), PictureFormat::Svg, (8, 6)),
            (
                svg("width='5cm' height='4cm' viewBox='0,0, 50 40'", "<use href='#a'/>"),
                PictureFormat::Svg,
                (50, 40),
            ),
        ] {
            assert_eq!(examine_picture(&bytes), Ok((format, size)));
        }
    }

    #[test]
    fn what_cannot_be_shown_safely_is_refused_with_its_reason() {
        let sized = |inside| svg("viewBox='0 0 9 9'", inside);
        for (bytes, reason) in [
            (Vec::new(), "not a PNG"),
            (b"<html><body/></html>".into(), "not a PNG"),
            (b"BM\0\0\0\0\0\0\0\0\xff\xfe\0\0".into(), "not a PNG"),
            (png(640, 480)[..18].into(), "cut short"),
            (png(30_000, 30_000), "more than 64 million"),
            (sized("<g><script>alert(1)</script></g>"), "script"),
            (sized("<h:script xmlns:h='http://www.w3.org/1999/xhtml'/>"), "script"),
            (sized("<rect onclick='alert(1)'/>"), "script"),
            (sized("<a href=' JavaScript:alert(1)'/>"), "script"),
            (sized("<image xlink:href='photo.png'/>"), "needs another file, `photo.png`"),
            (sized("<g>"), "damaged"),
            (svg("", ""), "viewBox"),
            (b"<svg viewBox='0 0 9 9'/>".into(), "xmlns"),
        ] {
            let why = examine_picture(&bytes).unwrap_err();
            assert!(why.contains(reason), "{why}");
        }
    }
}
