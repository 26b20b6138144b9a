use std::io::Write as _;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use crate::*;

const TILESET: &str = r#"<tileset firstgid="1" name="land" tilewidth="32" tileheight="32" tilecount="99">
  <tile id="0" type="Grass"/>
  <tile id="1" class="deep water"/>
  <tile id="2"><image source="art/pine_forest.png"/></tile>
</tileset>"#;
const SQUARES: &str = r#"orientation="orthogonal""#;

fn tmx(attributes: &str, inside: &str) -> String {
    format!(
        r#"<map width="3" height="2" tilewidth="32" tileheight="32" {attributes}>{TILESET}{inside}</map>"#
    )
}

fn layer(form: &str, data: &str) -> String {
    format!(r#"<layer name="ground" width="3" height="2"><data {form}>{data}</data></layer>"#)
}

fn csv(ids: &str) -> String {
    layer(r#"encoding="csv""#, ids)
}

fn cells(imported: &Imported) -> Vec<String> {
    map_of(imported).places.iter().map(|it| format!("{} {}", it.name, it.terrain)).collect()
}

const PLAIN: &str = "\
// Imported from map.

default terrain Grass \"grass\" { drawn as open }
default terrain DeepWater \"deep water\" { drawn as water }
default terrain PineForest \"pine forest\" { drawn as wood }
default terrain Tile6 \"tile 6\"

map Test of squares {
  | . . ~ |
  | p   6 |
  \".\": Grass
  \"~\": DeepWater
  \"p\": PineForest
  \"6\": Tile6
}
";

#[test]
fn every_way_of_saving_a_layer_gives_the_same_source() {
    // Each of the four flags is on one tile.
    let ids: [u32; 6] = [0x8000_0001, 0x4000_0001, 0x2000_0002, 0x1000_0003, 0, 7];
    let bytes = ids.map(u32::to_le_bytes).concat();
    let (mut zlib, mut gzip) = (
        ZlibEncoder::new(vec![], Compression::fast()),
        GzEncoder::new(vec![], Compression::fast()),
    );
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let packed = [
        ("", bytes.clone()),
        ("zlib", zlib.finish().unwrap()),
        ("gzip", gzip.finish().unwrap()),
        ("zstd", compress_to_vec(&bytes[..], CompressionLevel::Fastest)),
    ];
    let tmj = |mut layer: serde_json::Value| {
        (layer["type"], layer["width"], layer["height"]) = ("tilelayer".into(), 3.into(), 2.into());
        let tiles = json!([{"id": 0, "type": "Grass"}, {"id": 1, "class": "deep water"}, {"id": 2, "image": "art/pine_forest.png"}]);
        let tileset = json!({"firstgid": 1, "name": "land", "tilewidth": 32, "tileheight": 32, "tiles": tiles});
        json!({
            "layers": [layer], "tilesets": [tileset], "orientation": "orthogonal", "infinite": false,
            "width": 3, "height": 2, "tilewidth": 32, "tileheight": 32, "type": "map",
        })
        .to_string()
    };
    let mut maps = vec![
        tmx(SQUARES, &csv(&ids.map(|id| id.to_string()).join(",\n"))),
        tmx(SQUARES, &layer("", &ids.map(|id| format!(r#"<tile gid="{id}"/>"#)).concat())),
        tmj(json!({"data": ids})),
        tmj(json!({"data": ids.map(f64::from)})),
    ];
    for (compression, bytes) in packed {
        let data = BASE64_STANDARD.encode(bytes);
        let form = format!(r#"encoding="base64" compression="{compression}""#);
        maps.push(tmx(SQUARES, &layer(&form, &format!("\n  {data}\n"))));
        maps.push(tmj(json!({"data": data, "encoding": "base64", "compression": compression})));
    }
    for map in maps {
        assert_eq!(import(&map).source, PLAIN, "{map}");
    }
}

/// Every cell has a tile of its own, so each pair can be asked about by name.
#[test]
fn cells_keep_their_neighbours_under_every_stagger_however_the_map_is_cropped() {
    let forms =
        ["hexagonal", "staggered"].into_iter().flat_map(|it| ["x", "y"].map(|axis| (it, axis)));
    for ((orientation, axis), parity) in forms.flat_map(|form| [(form, 0), (form, 1)]) {
        for (left, top, first) in [(0, 0, 10), (-3, -1, 10), (1, -2, 0), (-2, 1, 0_i32)] {
            let ids: Vec<String> =
                [first].into_iter().chain(11..19).map(|id| id.to_string()).collect();
            let chunk = format!(
                r#"<chunk x="{left}" y="{top}" width="3" height="3">{}</chunk>"#,
                ids.join(",")
            );
            let index = ["even", "odd"][parity as usize];
            let heading = format!(
                r#"orientation="{orientation}" infinite="1" staggeraxis="{axis}" staggerindex="{index}""#
            );
            let imported = import(&tmx(&heading, &csv(&chunk)));
            // In half cells along the stagger, and whole cells across it.
            let spot = |cell: i32| {
                let (x, y) = (left + cell % 3, top + cell / 3);
                let (along, across) = if axis == "x" { (y, x) } else { (x, y) };
                (2 * along + i32::from(across.rem_euclid(2) == parity), across)
            };
            let cells = i32::from(first == 0)..9;
            let pairs =
                cells.clone().flat_map(|one| (cells.start..one).map(move |other| (one, other)));
            let mistakes = pairs.map(|(one, other)| {
                let apart =
                    (spot(one).0.abs_diff(spot(other).0), spot(one).1.abs_diff(spot(other).1));
                let touch = matches!(apart, (1, 1) | (2, 0))
                    || (orientation, apart) == ("staggered", (0, 2));
                format!(
                    "(1 when (distance(first(Tile{}), first(Tile{})) == 1) != {touch})",
                    one + 9,
                    other + 9
                )
            });
            let mistakes = mistakes.collect::<Vec<_>>().join(", ");
            assert!(
                holds(&imported, "", &format!("sum([{mistakes}]) == 0")),
                "{heading}\n{}",
                imported.source
            );
        }
    }
}

#[test]
fn the_top_tile_that_is_shown_counts_through_any_groups() {
    let hidden = csv("2,2,2,2,2,2");
    let upper = csv("0,3,0,0,0,0");
    let layers = format!(
        r#"{}<group><group>{upper}</group></group><group visible="0">{hidden}</group>"#,
        csv("1,1,0,0,0,0")
    );
    let imported = import(&tmx(SQUARES, &layers));
    assert_eq!(cells(&imported), ["A1 grass", "B1 pine forest"]);
    assert_eq!(imported.notes, ["Left out 1 hidden layer."]);
}

#[test]
fn named_objects_become_places_and_regions() {
    let objects = r#"<objectgroup offsetx="32">
      <object name="Bill &amp; &quot;Ben&quot;" x="40" y="10"><point/></object>
      <object name="B2" x="-32" y="0" width="64" height="64"/>
      <object name="far off" x="900" y="0"><point/></object>
      <object x="0" y="0" width="9" height="9"/>
    </objectgroup>"#;
    let imported = import(&tmx(SQUARES, &(csv("1,1,2,1,1,1") + objects)));
    assert!(holds(&imported, "", "BillBen == C1 and BillBen is DeepWater"));
    assert!(holds(
        &imported,
        "",
        "count(PlaceB2) == 4 and B2 is in PlaceB2 and C2 is not in PlaceB2"
    ));
    assert_eq!(map_of(&imported).places[2].title, "Bill & \"Ben\"");
    assert_eq!(imported.notes.len(), 2);
}

#[test]
fn properties_become_fields_and_tilesets_are_found_beside_the_map() {
    let tileset = r#"{"name": "more", "tilewidth": 8, "tileheight": 8, "tilecount": 9, "tiles": [
      {"id": 0, "type": "Hill", "properties": [{"name": "Move Cost", "type": "int", "value": 2}]},
      {"id": 1, "type": "Hill", "properties": [
        {"name": "Move Cost", "type": "float", "value": 2.5}, {"name": "if", "type": "bool", "value": true},
        {"name": "row", "value": "{a}"}, {"name": "nest", "type": "class", "value": {"a": 1}}]}],
      "wangsets": [{"name": "ground", "colors": [{"name": "Hill", "color": "\u0023ff0000", "tile": -1, "probability": 1}],
        "wangtiles": [{"tileid": 2, "wangid": [0, 1, 0, 1, 0, 1, 0, 0]}]}]}"#;
    let map = tmx(
        SQUARES,
        &format!(
            r#"<tileset firstgid="100" source="sets/more.tsj"/>{}"#,
            csv("100,101,102,103,1,1")
        ),
    );
    let imported = try_import(&[("maps/a.tmx", &map), ("maps/sets/more.tsj", tileset)]).unwrap();
    let claims = r#"A1.move_cost == 2 and B1.move_cost == 5/2 and B1.tile_if and not A1.tile_if
      and B1.tile_row == "\{a\}" and B1 is Hill and C1 is Hill2 and A2 is MoreTile3"#;
    assert!(holds(&imported, "", claims), "{}", imported.source);
    assert!(
        try_import(&[("maps/a.tmx", &map)]).unwrap_err().contains("it needs maps/sets/more.tsj")
    );
}

#[test]
fn what_cannot_be_imported_is_refused_with_its_cause() {
    let mut bomb = ZlibEncoder::new(vec![], Compression::fast());
    bomb.write_all(&[0; 100_000]).unwrap();
    let bomb = layer(
        r#"encoding="base64" compression="zlib""#,
        &BASE64_STANDARD.encode(bomb.finish().unwrap()),
    );
    let chunk = |x: i64| format!(r#"<chunk x="{x}" y="0" width="1" height="1">1</chunk>"#);
    let infinite = |chunks: String| tmx(&format!(r#"{SQUARES} infinite="1""#), &csv(&chunks));
    let whole = tmx(SQUARES, &csv("1,1,1,1,1,1"));
    for (map, cause) in [
        (String::new(), "it is empty"),
        ("scenario \"A\"".to_owned(), "it is not a map"),
        ("{\"a\": 1}".to_owned(), "it is not a map"),
        (TILESET.to_owned(), "it is a tileset"),
        (whole[..whole.len() - 6].to_owned(), "it ends too soon"),
        (whole.replace("</layer>", "</lair>"), "line 5"),
        (tmx(SQUARES, &csv("1,1,1")), "in the layer `ground`: it has fewer tiles than its 6 cells"),
        (tmx(SQUARES, &csv("1,1,1,1,1,x")), "`x` is not a tile's id"),
        (tmx(SQUARES, &csv("0,0,0,0,0,0")), "it has no tiles"),
        (tmx(SQUARES, &bomb), "more tiles than its 6 cells"),
        (whole.replace("width=\"3\"", "width=\"4000000000\""), "more than 4000000 cells"),
        (infinite(chunk(0) + &chunk(200)), "it is 201 by 1 cells"),
        (infinite(chunk(i32::MIN.into())), "makes no sense"),
        (tmx(SQUARES, &"<group>".repeat(100_000)), "nests more than"),
    ] {
        let message = try_import(&[("map", &map)]).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

/// Each attribute in turn is given each awkward value.
#[test]
fn no_damaged_value_gives_a_panic_or_a_source_that_does_not_compile() {
    let objects = r#"<objectgroup offsetx="1"><object name="a" x="1" y="1" width="70" height="9" rotation="5"/></objectgroup>"#;
    let heading = r#"orientation="hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="16" infinite="0""#;
    let map = tmx(heading, &(csv("1,2,3,4,0,1") + objects));
    let parts: Vec<&str> = map.split('"').collect();
    for index in (1..parts.len()).step_by(2) {
        for value in ["", "0", "1", "-1", "4294967295", "NaN", "d6", "\\", "水 2"] {
            let mut parts = parts.clone();
            parts[index] = value;
            if let Ok(imported) = try_import(&[("map", &parts.join("\""))]) {
                assert!(!map_of(&imported).places.is_empty());
            }
        }
    }
}
