use serde_json::{Value, json};

use crate::*;

const SIGHT: &str =
    "sight(ground) blocked when ground is Wall or (ground is Door and not ground.open)";

fn line(corners: &[(f64, f64)]) -> Value {
    corners.iter().map(|(x, y)| json!({"x": x, "y": y})).collect()
}

fn door(from: (f64, f64), to: (f64, f64), is_closed: bool) -> Value {
    json!({"bounds": line(&[from, to]), "closed": is_closed})
}

/// 10 by 8 squares, from (20, 10).
fn file(walls: &[Value], doors: &[Value]) -> Value {
    let resolution = json!({"map_origin": {"x": 20, "y": 10}, "map_size": {"x": 10, "y": 8}});
    json!({"resolution": resolution, "line_of_sight": walls, "portals": doors})
}

fn sees_across(imported: &Imported, south: f64) -> bool {
    holds(imported, SIGHT, &format!("sees(point(1in, {south}in), point(9in, {south}in))"))
}

#[test]
fn a_door_is_an_opening_whether_the_wall_has_a_gap_for_it_or_not() {
    let doors = [door((25.0, 11.0), (25.0, 12.0), true), door((25.0, 15.5), (25.0, 14.0), false)];
    let stretches = [(10.0, 11.0), (14.0, 12.0), (15.5, 18.0)];
    let gapped = stretches.map(|(from, to)| line(&[(25.0, from), (25.0, to)]));
    let whole = [line(&[(25.0, 2.0), (25.0, 30.0)]), line(&[(0.0, 0.0), (5.0, 5.0)])];
    for walls in [&gapped[..], &whole] {
        let imported = import(&file(walls, &doors).to_string());
        assert_eq!(imported.summary, "a table of 10in by 8in, with 1 wall and 2 doors");
        let sight = [0.5, 1.5, 3.0, 4.1, 5.4, 5.6].map(|south| sees_across(&imported, south));
        assert_eq!(sight, [false, false, false, true, true, false], "{}", imported.source);
        let pieces = map_of(&imported).places.into_iter().filter_map(|place| place.piece);
        assert_eq!(pieces.filter(|piece| piece.is_opening).count(), 2);
    }
}

#[test]
fn a_room_a_double_door_and_a_pillar_all_keep_their_places() {
    let room = line(&[(22.0, 11.0), (28.0, 11.0), (28.0, 14.0), (22.0, 14.0), (22.0, 11.0)]);
    let doors = [
        door((22.0, 12.0), (22.0, 13.0), false),
        door((28.0, 12.0), (28.0, 12.5), false),
        door((28.0, 12.5), (28.0, 13.0), true),
    ];
    let round = (0..=90).map(|step| libm::sincos(f64::from(step * 4).to_radians()));
    let pillar: Vec<_> = round.map(|(sin, cos)| (25.0 + cos / 2.0, 16.0 + sin / 2.0)).collect();
    let mut file = file(&[room], &doors);
    file["objects_line_of_sight"] = json!([line(&pillar)]);
    let imported = import(&file.to_string());
    let sight = [1.5, 2.25, 2.75, 3.5, 5.0, 6.0, 7.0].map(|south| sees_across(&imported, south));
    assert_eq!(sight, [false, true, false, false, true, false, true], "{}", imported.source);
    assert!(imported.source.matches('(').count() < 30, "{}", imported.source);
}

#[test]
fn too_many_corners_are_thinned_and_then_refused() {
    let ripple = |height: f64| {
        let corner = |step: u32| {
            (
                20.0 + f64::from(step % 50) / 5.0,
                11.0 + f64::from(step / 50) / 20.0 + f64::from(step % 2) * height,
            )
        };
        let corners: Vec<_> = (0..5000).map(corner).collect();
        file(&corners.chunks(50).map(line).collect::<Vec<_>>(), &[]).to_string()
    };
    let imported = import(&ripple(0.01));
    assert_eq!(map_of(&imported).places.len(), 100);
    assert!(imported.notes[0].starts_with("Straightened the walls by up to 0.02in"));
    assert!(try_import(&[("map", &ripple(1.0))]).unwrap_err().contains("4000 corners"));
}

#[test]
fn its_picture_goes_beside_the_part_unless_it_is_no_picture() {
    let mut file = file(&[], &[]);
    file["image"] = "R0lGODlhAgACAAAAADsAAAAAAAA=".into();
    let imported = import(&file.to_string());
    assert_eq!(imported.picture.unwrap().0, "test.gif");
    assert!(imported.source.contains("  drawn as \"test.gif\"\n"));
    file["image"] = "AAAA".into();
    let imported = import(&file.to_string());
    assert!(imported.picture.is_none() && imported.notes[0].starts_with("Left out its picture"));
}

#[test]
fn a_missing_or_senseless_size_is_refused() {
    for (size, cause) in
        [(json!({"x": 9}), "missing field `y`"), (json!({"x": 0, "y": 1e9}), "1 to 480 inches")]
    {
        let message =
            try_import(&[("map", &json!({"resolution": {"map_size": size}}).to_string())])
                .unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn walls_and_doors_give_way_to_those_of_the_rules() {
    let walls = [line(&[(25.0, 10.0), (25.0, 18.0)])];
    let imported = import(&file(&walls, &[door((25.0, 11.0), (25.0, 13.0), true)]).to_string());
    let rules = "terrain Wall { opaque: bool = true }
        terrain Door { open: bool = true }
        sight(ground) blocked when ground.opaque";
    assert!(holds(&imported, rules, "not sees(point(1in, 6in), point(9in, 6in))"));
    assert!(holds(&imported, rules, "count(Door where not it.open) == 1"));
}
