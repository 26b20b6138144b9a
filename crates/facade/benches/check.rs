//! How long `scn check` takes from start to exit: on each bundled scenario, and on a made-up one
//! as it grows.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::error::Error;
use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use scn::internal::bundled;

const RUNS: usize = 21;

/// This many provinces make a scenario about as long as the longest that is bundled.
const PROVINCES: usize = 40;

const HEADING: &str = r#"scenario "Provinces"
side Red, Blue
option fog: bool = false
unit Soldier { wounds: int }
terrain Field
terrain Lake
map Land of hexes {
  | . . ~ .
  |  . . . M
  ".": Field
  "~": Lake
  "M": Field Mill
}
movement marching(unit, from, to) { blocked when to is Lake }
victory {
  ending "Arrival" when any(Soldier at Mill) won by Red
  ending "Nightfall" after 9 turns
}
"#;

/// Has one of most things, a switch included. `#` stands for its number.
const PROVINCE: &str = r#"
option levy#: bool = true
var alarm#: int
var orders#: int secret to Red

/// The spearmen of one province.
unit Spearman#: Soldier { skill#: target = 4+ }
setup {
  if levy# { create Spearman# for Red at A1 }
  secretly to Red { orders# = d6 }
}

roll hits#(skill: target) = d6 - (1 when fog) >= skill
table injury#(wounds: int) by d6 + wounds {
  ..2: 0
  3, 4: 1
  5+: 2
}

event harmed#(victim: Soldier) { victim.wounds += injury#(victim.wounds) }
on harmed#(victim) when victim.wounds > 2 {
  alarm# += 1
  say "{victim} falls, and the alarm stands at {alarm#}."
  remove victim
}

phase province# when alarm# < 3 {
  for s in Spearman# of Red { Red may act with s }
}
action "March #" with s: Spearman# in province# {
  pick to from reach(s, 2, marching)
  move s to to by marching
}
action "Attack #" with s: Spearman# in province# {
  pick victim from Soldier within 1 of s where it != s
  if hits#(s.skill#) { raise harmed#(victim) }
}
victory { points "Losses #" to Blue on harmed#: 1 }
victory { points "Ground #" to Red on turn_end: count(Spearman#) }
"#;

fn main() -> Result<(), Box<dyn Error>> {
    println!("The median of {RUNS} runs.");
    for (name, _) in bundled("scenario") {
        println!("{name:<28}{:>8.1} ms", milliseconds(name)?);
    }
    let folder = tempfile::tempdir()?;
    for count in [PROVINCES, 10 * PROVINCES] {
        let (path, text) = (folder.path().join("provinces.scn"), provinces(count));
        fs::write(&path, &text)?;
        let name = format!("made up, {} lines", text.lines().count());
        println!("{name:<28}{:>8.1} ms", milliseconds(&path.to_string_lossy())?);
    }
    Ok(())
}

fn provinces(count: usize) -> String {
    let phases: Vec<String> = (0..count).map(|number| format!("province{number}")).collect();
    let rules: String = (0..count).map(|it| PROVINCE.replace('#', &it.to_string())).collect();
    format!("{HEADING}turn {{ {} }}\n{rules}", phases.join(", "))
}

fn milliseconds(scenario: &str) -> Result<f64, Box<dyn Error>> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let (mut command, start) = (Command::new(env!("CARGO_BIN_EXE_scn")), Instant::now());
        command.args(["check", scenario, "--deny-warnings"]).stdout(Stdio::null());
        if !command.status()?.success() {
            return Err(format!("{scenario} does not pass").into());
        }
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}
