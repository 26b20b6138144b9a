//! The pictures that `drawn as "FILE"` names.

use scn_diagnostic::Code;
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};
use xxhash_rust::xxh64::xxh64;

use crate::draft::Draft;
use crate::errors::{Checked, Reported};
use crate::picture::examine_picture;

pub fn picture(draft: &mut Draft<'_>, path: &Name) -> Checked<PictureId> {
    // A file that is missing has been reported already.
    let (file, source) = draft.sources.carried(path).ok_or(Reported)?;
    if let Some(known) = draft.program.pictures.iter().position(|it| it.file == file) {
        return Ok(PictureId::new(known));
    }
    let bytes = source.bytes().unwrap_or_default();
    let (format, size) = examine_picture(&bytes).map_err(|why| {
        let message = format!("cannot show {}: {why}", path.text);
        let hint = "open it in a drawing program, and export it as a PNG of a few thousand pixels a side at most";
        draft.errors.error(Code::Unreadable, path.span, &message, hint)
    })?;
    let digest = xxh64(&bytes, 0);
    draft.program.pictures.push(Picture { file, format, size, digest, ..Picture::default() });
    Ok(PictureId::new(draft.program.pictures.len() - 1))
}

pub fn backdrop(draft: &mut Draft<'_>, written: &ast::Backdrop) -> Checked<Backdrop> {
    let picture = picture(draft, &written.path)?;
    let (width, height) = draft.program[picture].size;
    let Some([[left, top], [right, bottom]]) = &written.part else {
        return Ok(Backdrop { picture, part: [0, 0, width, height] });
    };
    let pixel = |written: &ast::Expr, most: u32| match written.kind {
        ExprKind::Whole(pixel) if pixel <= most.into() => Ok(pixel as u32),
        _ => {
            let hint =
                format!("the picture is {width} by {height}, counted from its top left corner");
            let message = "expected a whole number of pixels within the picture";
            draft.errors.refuse(Code::BadMap, written.span, message, &hint)
        }
    };
    let part =
        [pixel(left, width)?, pixel(top, height)?, pixel(right, width)?, pixel(bottom, height)?];
    if part[0] >= part[2] || part[1] >= part[3] {
        let hint = "give its top left corner, and then its bottom right";
        return draft.errors.refuse(
            Code::BadMap,
            left.span.to(bottom.span),
            "this box holds nothing",
            hint,
        );
    }
    Ok(Backdrop { picture, part })
}
