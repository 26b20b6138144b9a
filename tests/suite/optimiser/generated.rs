//! Small scenarios made at random, in which almost any part can be a fault.

use scn_engine::Stream;

/// The source of a scenario. Odd seeds are on an open table, and even ones on a grid.
pub fn scenario(seed: u64) -> String {
    let mut writer = Writer { stream: Stream::new(seed), is_table: seed % 2 == 1 };
    let (map, spot, order) = match writer.is_table {
        true => (
            "map Field of 48in by 48in {}",
            "point(d40 * 1in, d40 * 1in)",
            "move u to u.friend otherwise u by walking up to 6in",
        ),
        false => (
            "terrain Open\nmap Field of squares {\n| . . . .\n| . . . .\n| . . . .\n\".\": Open\n}",
            "random(places)",
            "move u to random(reach(u, 2, walking)) otherwise u.place by walking",
        ),
    };
    let traffic = match writer.is_table {
        true => "movement walking(u, ground) { blocked when u.hp > 99 }".to_owned(),
        false => format!(
            "movement walking(u, from, to) {{ stop when any(v in units at to where {}) }}",
            writer.condition(&["u", "v"], 1)
        ),
    };
    writer.fill(&format!(
        r#"scenario "Generated"
side Red, Blue
var pot: int = 3
unit Man {{ hp: int = 2, armour: int = 1, friend: Man }}
{map}
{traffic}
table bonus(n: int) by n {{
  0: 1
  1..4: 2
}}
define share(u: Man, n: int) = round(12 / n) + u.hp
define pal(u: Man) = u.friend
define others(u: Man) = Man where it.side != u.side
modifier "Grit" for u: Man when u.hp == 1 {{ armour += round(6 / pot) }}
setup {{
  for s in sides {{ repeat 3 times {{ create Man for s at {spot} }} }}
  for u in Man {{
    u.hp = d6 - 1
    if d6 > 1 {{ u.friend = random(Man) }}
  }}
}}
on removed(u) when u is Man {{ say "{{u}} falls, and {{pot}} is left." }}
turn {{ fighting(Red), fighting(Blue) }}
phase fighting(s: side) {{ for u in Man of s {{ s may act with u }} }}
action "Walk" with u: Man {{ {order} }}
action "Strike" with u: Man {{
  pick v from others(u)
  requires <condition>
  <statement>
  <statement>
}}
victory {{
  ending "Dusk" after 3 turns
  ending "Broke" when pot < -20 drawn
}}
"#
    ))
}

struct Writer {
    stream: Stream,
    is_table: bool,
}

impl Writer {
    fn fill(&mut self, template: &str) -> String {
        let mut text = template.replacen("<condition>", &self.condition(&["u", "v"], 1), 1);
        while text.contains("<statement>") {
            text = text.replacen("<statement>", &self.statement(2), 1);
        }
        text
    }

    fn unit(&mut self, units: &[&str]) -> String {
        let unit = units[self.stream.below(units.len())];
        if self.stream.below(8) == 0 { format!("pal({unit})") } else { unit.to_owned() }
    }

    fn number(&mut self, units: &[&str], depth: usize) -> String {
        let choice = self.stream.below(if depth == 0 { 4 } else { 13 });
        let unit = self.unit(units);
        let mut inner = || self.number(units, depth.saturating_sub(1));
        match choice {
            0 => "2".to_owned(),
            1 => "pot".to_owned(),
            2 => format!("{unit}.hp"),
            3 => format!("{unit}.armour"),
            4 | 5 => format!("({} + {})", inner(), inner()),
            6 => format!("({} - {})", inner(), inner()),
            7 => format!("round(12 / (pot * 0 + {}))", inner()),
            8 => format!("bonus({})", inner()),
            9 => format!("share({unit}, {})", inner()),
            10 => format!("item([3, 1, 2, 5], 1 + {})", inner()),
            11 => format!("count(others({unit}))"),
            _ => format!("round((pot + {}) * 3000000000000000000 / 3000000000000000000)", inner()),
        }
    }

    fn condition(&mut self, units: &[&str], depth: usize) -> String {
        let comparison = format!("{} >= {}", self.number(units, depth), self.number(units, 0));
        match self.stream.below(4) {
            0 => format!("({comparison} or {})", self.condition(units, 0)),
            1 => format!("({comparison} and {})", self.condition(units, 0)),
            _ => comparison,
        }
    }

    fn statement(&mut self, depth: usize) -> String {
        let units = ["u", "v"];
        match self.stream.below(if depth == 0 { 7 } else { 10 }) {
            0 => format!("pot = min(9, {}) - d2", self.number(&units, 2)),
            1 => format!("v.hp = max(0, {} - 1)", self.number(&units, 1)),
            2 => format!("say \"It comes to {{{}}}.\"", self.number(&units, 2)),
            3 => format!("award {} to actor for \"Blows\"", self.number(&units, 1)),
            4..7 => {
                let (list, centre) =
                    (self.unit(&units), if self.is_table { "u" } else { "u.place" });
                let depth = self.stream.below(2);
                let filter = self.condition(&["w", "w", "u", "mate"], depth);
                format!(
                    "if true {{\nlet mate = pal(v)\n\
                     u.friend = nearest(w in others({list}) where {filter}, {centre})\n}}"
                )
            }
            7 => format!("if {} {{ remove v }}", self.condition(&units, 2)),
            8 => format!("quietly {{\n{}\n}}", self.statement(depth - 1)),
            _ => format!("repeat d2 times {{\n{}\n}}", self.statement(depth - 1)),
        }
    }
}
