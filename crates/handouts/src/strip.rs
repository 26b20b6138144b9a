//! A row of things to cut out, with marks to cut and to fold by. Lengths are in millimetres.

use maud::{Markup, html};

/// With its marks, it fits between the margins of A4.
const WIDEST: f64 = 172.0;
/// The room on each side for the marks.
const RIM: f64 = 3.0;
const MARK: f64 = 2.2;

/// One square piece.
pub struct Cut {
    pub size: f64,
    pub front: Markup,
    pub back: Option<Markup>,
}

/// Pieces of one size share a strip. Backs are upside down above their fronts, so that folding
/// along the line between them puts each behind its own.
pub fn strips(mut cuts: Vec<Cut>) -> Markup {
    cuts.sort_by(|a, b| a.size.total_cmp(&b.size).then(b.back.is_some().cmp(&a.back.is_some())));
    let alike = cuts.chunk_by(|a, b| a.size == b.size && a.back.is_some() == b.back.is_some());
    html! {
        @for strip in alike.flat_map(|run| run.chunks((WIDEST / run[0].size) as usize)) {
            div.strip.folded[strip[0].back.is_some()] style=(format!("--size:{:.2}mm", strip[0].size)) {
                (marks(strip))
                @for cut in strip {
                    "\n" div.cut {
                        div.front { (cut.front) }
                        @if let Some(back) = &cut.back { div.back { (back) } }
                    }
                }
            }
        }
    }
}

fn marks(strip: &[Cut]) -> Markup {
    let (size, is_folded) = (strip[0].size, strip[0].back.is_some());
    let (width, height) = (size * strip.len() as f64, if is_folded { 2.0 * size } else { size });
    let (right, bottom) = (width + RIM, height + RIM);
    let upright = (0..=strip.len()).map(|index| size * index as f64);
    let upright = upright.map(|x| format!("M{x:.2}-{RIM}v{MARK}M{x:.2} {bottom:.2}v-{MARK}"));
    let level = [0.0, height].map(|y| format!("M-{RIM} {y:.2}h{MARK}M{right:.2} {y:.2}h-{MARK}"));
    html! {
        svg.marks viewBox=(format!("-{RIM} -{RIM} {:.2} {:.2}", right + RIM, bottom + RIM)) aria-hidden="true" {
            path d=(upright.chain(level).collect::<String>()) {}
            @if is_folded { path d=(format!("M-{RIM} {size:.2}H{right:.2}")) stroke-dasharray="0.8 0.6" {} }
        }
    }
}
