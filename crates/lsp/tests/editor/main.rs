//! The language server, spoken to as an editor would.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod capabilities;
mod completion;
mod diagnostics;
mod editor;
mod folder;
mod hover;
mod navigation;
mod protocol;
mod rename;

use crate::folder::Folder;

const RAID: &str = r#"scenario "Raid"
use "raid/units.scn"

option weather: one of dry, wet = dry
side Red, Blue
var fires: int
track alarm in 0..3

/// A fighter hits on its <b>skill</b>.
roll hits(skill: target) = d6 >= skill
roll charge() = 2d6 >= 8
table injury(wounds: int) by d6 + wounds {
  ..4: 0
  5+: 1
}

event harmed(victim: Fighter) { victim.wounds += 1 }
on harmed when victim.wounds > 1 { alarm += 1 }
on alarm { fires += 1 }

setup { create Archer for Red }
turn { orders(Red), orders(Blue) }
phase orders(army: side) {
  for f in Fighter of army { army may act with f }
}

action "Attack" with f: Fighter in orders {
  pick foe from Fighter where it.side != f.side
  let bonus = injury(2)
  if hits(f.skill) and weather == dry { raise harmed(foe) }
  if choose "Gloat?" { say "{f} gloats {bonus}." }
  if charge() { end "Rout" }
}

victory {
  ending "Rout" when fires > 2 won by Red
  ending "Dusk" after 3 turns won by Blue
}

doctrine Bold {
  prefer "Attack" by 3 - foe.wounds
  prefer "Gloat?" by 1 when choice
}
"#;

const UNITS: &str = "/// Anyone who can fight.
unit Fighter {
  /// What it needs to hit.
  skill: target = 4+
  wounds: int
}
unit Archer: Fighter { skill 3+ }
";

const TESTS: &str = r#"test "An attack" {
  let archer = create Archer for Red
  play orders(Red)
  expect Red cannot "Attack"
}
"#;

fn folder() -> Folder {
    (Folder::new().with("raid.scn", RAID))
        .with("raid/units.scn", UNITS)
        .with("raid.test.scn", TESTS)
}

/// An editor in a folder with the three files above.
fn raid() -> editor::Editor {
    editor::Editor::start(folder())
}
