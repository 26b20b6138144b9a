//! The symbols on counters: NATO's in their frame, and silhouettes. Each is centred on the origin.

use super::style::INK;
use super::xml::{Element, circle, group, path, text};
use crate::geometry::xy;

const FRAME: &str = "M-5.4-3.5H5.4v7H-5.4z";
const CROSS_BELTS: &str = "M-5.4-3.5L5.4 3.5M-5.4 3.5L5.4-3.5";
const SASH: &str = "M-5.4 3.5L5.4-3.5";
const TRACK: &str = "M-1.9-1.9h3.8a1.9 1.9 0 0 1 0 3.8h-3.8a1.9 1.9 0 0 1 0-3.8z";
const SHOT: &str = "M0-1.1a1.1 1.1 0 0 0 0 2.2 1.1 1.1 0 0 0 0-2.2z";
const ANCHOR: &str = "M0-1.5v4M-1.2-.8h2.4M-2.4.7Q0 4.2 2.4.7M0-1.5a.55.55 0 1 1 .01 0";
const LOB: &str = "M0 1V-2.5M-1.1-1.3L0-2.5l1.1 1.2M0 1a.8.8 0 1 0 .01 0";

/// The height of the frame above its centre.
pub const FRAME_TOP: f64 = 3.5;

/// None if NATO has no symbol for this look. `paper` fills the frame.
pub fn framed(look: &str, paper: &str) -> Option<Element> {
    let (lines, solid): (&[&str], &str) = match look {
        "infantry" | "soldier" => (&[CROSS_BELTS], ""),
        "armour" | "vehicle" => (&[TRACK], ""),
        "cavalry" => (&[SASH], ""),
        "artillery" => (&[], SHOT),
        "mechanised" => (&[CROSS_BELTS, TRACK], ""),
        "motorised" => (&[CROSS_BELTS, "M0-3.5v7"], ""),
        "recon" => (&[SASH, TRACK], ""),
        "self_propelled" => (&[TRACK], SHOT),
        "horse_artillery" => (&[SASH], SHOT),
        "engineers" => (&["M-3 1.3v-2.6h6v2.6M0-1.3v2.6"], ""),
        "airborne" => (&[CROSS_BELTS, "M-1.9 2.7Q-.9 1 0 2.7.9 1 1.9 2.7"], ""),
        "mountain" => (&[CROSS_BELTS], "M-1.4 3.5L0 1.5l1.4 2z"),
        "marines" => (&[ANCHOR], ""),
        "mortar" => (&[LOB], ""),
        "anti_tank" => (&["M-5.4 3.5L0-3.5l5.4 7"], ""),
        "anti_air" => (&["M-5.4 3.5Q0-3.5 5.4 3.5"], ""),
        "supply" => (&["M-5.4 1.6H5.4"], ""),
        "headquarters" => (&[], ""),
        _ => return None,
    };
    let letters = (look == "headquarters").then(|| text(xy(0.0, 1.7), 4.8, "HQ").fill(INK));
    let drawn = group()
        .stroke(INK, 0.55)
        .child(path(FRAME).fill(paper).set("stroke-linejoin", "miter"))
        .children((!lines.is_empty()).then(|| path(&lines.concat()).fill("none").square_ended()))
        .children((!solid.is_empty()).then(|| path(solid).fill(INK)));
    Some(group().child(drawn).children(letters))
}

const SWORD: &str = "M-3.9-.55H5.3L7 0 5.3.55h-9.2v1.2h-.8V.4h-1.5a.7.7 0 1 1 0-.8h1.5v-1.35h.8z";
const MUSKET: &str = "M-7.4-.55l3.1.25.5-.35H5.4l3.1.1-3.1.3V.1H-2.7L-3.9.55-7.2 1.4z";
const SABRE: &str = "M-4.4-.5Q2 .1 7.4-1.9 3 1.3-4.4.5v.9Q-6.6 2.2-7.2.4v-.8h2.2v-.9h.6z\
                     M-6.5.45Q-6.2 1.4-5 1V.45z";
const PIKE: &str = "M-.25 4.6v-6.9L-.8-2.9 0-5.4l.8 2.5-.55.6v6.9z";
const BOW: &str = "M-1.2-4.5Q-.9-3.7.6-3.1 2.5-2.1 2.5 0T.6 3.1Q-.9 3.7-1.2 4.5l-.4-.1\
                   Q-1.4 3.3.1 2.5 1.6 1.6 1.6 0T.1-2.5Q-1.4-3.3-1.6-4.4z";
const ARROW: &str = "M-6.4-1h1.5l.9.75H4.3V-1L6.8 0 4.3 1V.25H-4L-4.9 1h-1.5l.8-1z";
const HORSE: &str = "M3.9 4.2H-2.3Q-2.2 2.1-.6.9.1.3-.1-.4q-.9.8-2.1.8-.6.3-1 .9-.9.2-1.5-.4\
                     -.4-.6 0-1.2l2.2-2.5q.4-.6 1-.8l.1-1.2 1.2.9Q4.6-3.8 3.9 4.2z";
const BARREL: &str = "M-3.2-1.9L6-3.7l.1-.25.55-.1.35 1.7-.55.1-.2-.2L-2.8.2q-.8.1-1.1-.6\
                      a.45.45 0 1 1-.15-.6q0-.7.85-.9z";
const TRAIL: &str = "M0 .3L.4 1.6-6 3.9h-1.3v-.8h1z";
const FLAG: &str = "M-3.9 4.4v-8.2a.55.55 0 1 1 .6 0v.3q2-1 4 0t4.2-.2L3.5-1.1 4.9 1\
                    q-2.2 1.2-4.2.2t-4 0v3.2z";
const FORT: &str = "M-6 4V-1.2h1v.8h1v-.8h1v.8h.6V-4h1.2v.9h.7V-4h1v.9h.7V-4h1.2v3.6H3v-.8h1v.8h1\
                    v-.8h1V4H1.2V2a1.2 1.2 0 0 0-2.4 0v2z";
const WAGON: &str = "M-5.4-3.9q5.4 1 10.8 0L4.5-.7h-9zM-5-.2H5v1h2.6v.45H5v.45H-5z";
const SHIP: &str = "M-6.6.7h2.3l.5.9h8.2L7.6.2 4.2 4H-5.2zM-2.5 1.6v-6h.4v6zM1.8 1.6v-6.6h.4v6.6z\
                    M-4-3.4h3.2q.9 2 0 4H-4q.8-2 0-4zM.3-4h3.4q1 2.4 0 4.8H.3q.9-2.4 0-4.8z";
const TANK: &str = "M-4.9 1h9.6a1.35 1.35 0 0 1 0 2.7h-9.6a1.35 1.35 0 0 1 0-2.7z\
                    M-6 .6l.5-1.4h9L6 .6zM-3.4-1.1l.4-1.8h.9v-.6h1.5v.6H1l.7.5h5.7v.6H2v.7z";
const AIRCRAFT: &str = "M0-4.4q.7.3.75 2L6.4-1.7q.7.7 0 1.3L.7.2.4 2.9l1.9.5v.8h-4.6v-.8l1.9-.5\
                        L-.7.2-6.4-.4q-.7-.6 0-1.3l5.65-.7Q-.7-4.1 0-4.4z";
const STAR: &str = "M0-4.4l1.1 3.2h3.4L1.8.9l1 3.3L0 2.2l-2.8 2 1-3.3-2.7-2.1h3.4z";

/// In `ink`, with details in `ground`. None if this look has no silhouette.
pub fn silhouette(look: &str, ink: &str, ground: &str) -> Option<Element> {
    let placed = |outline, how: &str| path(outline).set("transform", how);
    let crossed = |outline| {
        let blade = |how| placed(outline, how).set("fill-rule", "evenodd");
        let parted = blade("scale(-1 1)rotate(-31)").stroke(ground, 0.5);
        vec![blade("rotate(-31)"), parted.set("paint-order", "stroke")]
    };
    let wheel = |x, y, radius: f64| {
        let spokes = "M-1 0H1M0-1V1M-.7-.7L.7.7M-.7.7L.7-.7";
        group().moved(xy(x, y)).children([
            circle(xy(0.0, 0.0), radius + 0.5).fill(ground),
            circle(xy(0.0, 0.0), radius).fill("none").stroke(ink, 0.55),
            placed(spokes, &format!("scale({radius})")).stroke(ink, 0.3 / radius),
        ])
    };
    let parts = match look {
        "swords" => crossed(SWORD),
        "muskets" => crossed(MUSKET),
        "sabres" => crossed(SABRE),
        "pikes" => [-4, -1, 2, 5]
            .map(|x| placed(PIKE, &format!("translate({} .3)rotate(24)", f64::from(x) - 0.6)))
            .into(),
        "bow" | "shooter" => {
            let string = path("M-1.4-4.4L-4.2 0l2.8 4.4").fill("none").stroke(ink, 0.25);
            vec![path(BOW), string, path(ARROW)]
        }
        "horse" | "rider" => vec![path(HORSE), circle(xy(-1.7, -2.1), 0.35).fill(ground)],
        "cannon" => vec![path(BARREL), path(TRAIL), wheel(0.7, 1.5, 2.3)],
        "flag" => vec![path(FLAG)],
        "fort" => vec![path(FORT)],
        "wagon" => vec![path(WAGON), wheel(-2.9, 2.4, 1.5), wheel(2.9, 2.4, 1.5)],
        "ship" => vec![path(SHIP)],
        "tank" => {
            let wheels = (-2..=2).map(|it| circle(xy(f64::from(it) * 2.3 - 0.1, 2.35), 0.75));
            vec![path(TANK), group().fill(ground).children(wheels)]
        }
        "aircraft" => vec![path(AIRCRAFT)],
        "leader" => vec![path(STAR)],
        _ => return None,
    };
    Some(group().fill(ink).children(parts))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_symbol_of_the_language_has_a_drawing_of_its_own() {
        let framed = scn_ir::NATO_SYMBOLS.map(|look| super::framed(look, "white"));
        let cut_out = scn_ir::PERIOD_SYMBOLS.map(|look| super::silhouette(look, "white", "red"));
        let drawings: std::collections::BTreeSet<String> =
            framed.iter().chain(&cut_out).flatten().map(ToString::to_string).collect();
        assert_eq!(drawings.len(), framed.len() + cut_out.len());
    }
}
