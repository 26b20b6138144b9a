//! Scenarios that can be written at any size.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Orders {
    InGroups,
    OneByOne,
}

/// Six turns in which each figure charges the nearest foe.
fn skirmish(orders: Orders, map: &str, setup: &str) -> String {
    let in_groups = orders == Orders::InGroups;
    format!(
        r#"scenario "Pitched battle"
use skirmish
side North, South
unit Soldier "soldier": Figure {{}}
map Field of {map}
setup {{ {setup} }}
turn {{ orders(North), orders(South) }}
override define together(a: Figure, b: Figure) = {in_groups}
victory {{ ending "Dusk" after 6 turns drawn }}
doctrine Charge: Kill for North, South {{}}
"#
    )
}

/// How many across and how many down make `times` in all, in a shape that a table could have.
fn tiling(times: u32) -> (u32, u32) {
    if times.is_multiple_of(2) { (times / 2, 2) } else { (times, 1) }
}

/// Each 24in square of the table holds two lines of 20 figures.
pub fn battle(times: u32, orders: Orders) -> String {
    let (columns, rows) = tiling(times);
    let setup = "for column in 1..round(table_width / 12in) {
      for row in 1..round(table_depth / 24in) {
        muster(Soldier, 10, North, point(column * 12in - 6in, row * 24in - 20in))
        muster(Soldier, 10, South, point(column * 12in - 6in, row * 24in - 4in))
      }
    }";
    skirmish(orders, &format!("{}in by {}in {{}}", 24 * columns, 24 * rows), setup)
}

/// The table stays the same, and two lines 16in apart grow longer by ten figures at a time.
pub fn melee(times: u32, orders: Orders) -> String {
    let setup = format!(
        "for company in 1..{companies} {{
          let x = 36in + (company - {times}) * 3.4in - 1.7in
          muster(Soldier, 10, North, point(x, 16in))
          muster(Soldier, 10, South, point(x, 32in))
        }}",
        companies = 2 * times
    );
    skirmish(orders, "72in by 48in {}", &setup)
}

/// The same 40 figures start at the two ends of the table, and make their way between the houses.
pub fn villages(times: u32) -> String {
    let (columns, rows) = tiling(times);
    let mut pieces = String::new();
    for (column, row) in
        (0..4 * columns).flat_map(|column| (0..3 * rows).map(move |it| (column, it)))
    {
        let (x, y) = (12 * column + 2 + 2 * (row % 2), 12 * row + 2 + 2 * (column % 2));
        pieces += &match (column + row) % 3 {
            0 => format!("Wood circle ({}, {}) radius 3\n", x + 3, y + 3),
            _ => format!(
                "Building box ({x}, {y}) to ({}, {}) walled by Wall with Door at ({}, {y}) width 2.5\n",
                x + 6,
                y + 5,
                x + 3
            ),
        };
    }
    let setup = "for line in 1..2 {
      muster(Soldier, 10, North, point(1in, line * table_depth / 3))
      muster(Soldier, 10, South, point(table_width - 1in, line * table_depth / 3))
    }";
    skirmish(
        Orders::InGroups,
        &format!("{}in by {}in {{\n{pieces}}}", 48 * columns, 36 * rows),
        setup,
    )
}

/// The same 20 regiments march on one corner of a map of hexes.
pub fn campaign(times: u32) -> String {
    let (columns, rows) = tiling(times);
    let line = |row: u32| {
        let ground = |column: u32| {
            [" .", " w", " .", " .", " ~", " .", " ."][((3 * column + 5 * row) % 7) as usize]
        };
        let indent = if row % 2 == 1 { " " } else { "" };
        format!("  |{indent}{}\n", (0..10 * columns).map(ground).collect::<String>())
    };
    format!(
        r#"scenario "Long march"
side North, South
unit Regiment {{}}
terrain Field
terrain Wood
terrain Lake
map Land of hexes {{
{}  ".": Field
  "w": Wood
  "~": Lake
}}
movement marching(regiment, from, to) {{
  blocked when to is Lake
  cost if to is Wood then 2 else 1
  stop when any(Regiment at to where it.side != regiment.side)
}}
setup {{ for army in sides {{ repeat 10 times {{ create Regiment for army at random(Field) }} }} }}
turn {{ orders(North), orders(South) }}
phase orders(army: side) {{ for regiment in Regiment of army {{ army may act with regiment }} }}
action "March" with regiment: Regiment in orders {{
  pick to from reach(regiment, 3, marching)
  move regiment to to by marching
}}
victory {{ ending "Winter" after 6 turns drawn }}
doctrine Advance for North, South {{ prefer "March" by 1000 - travel(regiment, to, A1, marching) }}
"#,
        (0..20 * rows).map(line).collect::<String>()
    )
}

/// A phase with its own action, roll and event. `#` stands for its number.
const PHASE: &str = r#"
var harvest#: int
roll yield#(skill: int) = d6 + skill
event gathered#(worker: Worker, amount: int) { harvest# += amount }
phase season# { for worker in Worker of Guild { Guild may act with worker } }
action "Work #" with worker: Worker in season# {
  pick helper from Worker where it != worker
  raise gathered#(worker, yield#(helper.skill))
}
"#;

/// Rules that all bear on the first phase.
const CLAUSE: &str = r#"
var tithe#: int
on gathered0(worker, amount) when amount + turn == # { tithe# += 1 }
modifier "Weary #" for worker: Worker when tithe# > 2 { skill -= 1 }
"#;

pub fn charter(phases: u32, clauses: u32) -> String {
    let copies = |text: &str, count: u32| -> String {
        (0..count).map(|number| text.replace('#', &number.to_string())).collect()
    };
    format!(
        r#"scenario "Charter"
side Guild
unit Worker {{ skill: int = 2 }}
setup {{ repeat 6 times {{ create Worker for Guild }} }}
turn {{ {} }}
victory {{ ending "Audit" after 6 turns drawn }}
doctrine Busy for Guild {{ prefer passing by -1 }}
{}{}"#,
        copies("season#\n", phases),
        copies(PHASE, phases),
        copies(CLAUSE, clauses)
    )
}
