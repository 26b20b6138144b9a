//! An author's own pictures.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{PictureId, Program};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// The source that holds it.
    pub file: u32,
    pub format: PictureFormat,
    /// In pixels, as it is shown.
    pub size: (u32, u32),
    /// The whole file as a `data:` address. [`Program::load_pictures`] fills it in from the source.
    #[serde(skip)]
    pub address: Arc<str>,
    /// Of the file's contents, so that it says nothing of the file's name or of other pictures.
    pub digest: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PictureFormat {
    #[default]
    Png,
    Jpeg,
    Gif,
    Webp,
    Svg,
}

impl PictureFormat {
    /// That of a file's name.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Gif => "gif",
            Self::Webp => "webp",
            Self::Svg => "svg",
        }
    }

    fn media_type(self) -> &'static str {
        match self {
            Self::Jpeg => "jpeg",
            Self::Svg => "svg+xml",
            _ => self.ending(),
        }
    }
}

/// A picture that is shown in place of a map's terrain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Backdrop {
    pub picture: PictureId,
    /// The left, top, right and bottom of the part that the map covers, in pixels.
    pub part: [u32; 4],
}

impl Program {
    /// Gives each picture its contents. Views share them, however often they are made.
    pub fn load_pictures(&mut self) {
        for picture in &mut self.pictures {
            let encoded = self.sources.get(picture.file as usize).map_or("", |source| &source.text);
            picture.address =
                format!("data:image/{};base64,{encoded}", picture.format.media_type()).into();
        }
    }
}
