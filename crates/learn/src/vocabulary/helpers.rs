//! The few definitions that learned lines share.

use scn_ir::{MovementId, Program, SideId, builtins};

/// Their names, which are none of the scenario's.
pub struct Helpers {
    pub nearer: String,
    pub gap: String,
    pub spare: String,
    /// By movement: how much nearer by the cheapest way.
    pub shorter: Vec<String>,
}

impl Helpers {
    /// With a side they carry its name, so that a scenario can use files learned for different sides.
    pub fn new(program: &Program, side: Option<SideId>) -> Self {
        let whose = side.map(|side| format!("_for_{}", program.side_name(side).to_lowercase()));
        let name = |wanted: &str| {
            unused_name(program, &format!("{wanted}{}", whose.as_deref().unwrap_or("")), &[])
        };
        let by = program.movements.iter().map(|movement| program.name(movement.rule));
        let shorter = by.map(|movement| name(&format!("nearer_{movement}"))).collect();
        Self { nearer: name("nearer"), gap: name("gap"), spare: name("spare"), shorter }
    }

    /// The definitions of those that a text calls.
    pub fn definitions(&self, program: &Program, text: &str) -> String {
        let Self { nearer, gap, spare, shorter } = self;
        let mut all = if program.is_on_table() {
            vec![
                (
                    nearer,
                    format!(
                        "/// How much nearer to `aim` a unit comes by going so far straight toward `goal`.\n\
                     define {nearer}(mover: point, goal: point, aim: point, step: length) =\n  \
                     if aim is none then 0in\n  else distance(mover, aim)\n    \
                     - distance(toward(mover, goal, min(step, distance(mover, goal))), aim)"
                    ),
                ),
                (
                    gap,
                    format!(
                        "define {gap}(spot: point, aim: point) = if aim is none then 99in else distance(spot, aim)"
                    ),
                ),
            ]
        } else {
            vec![
                (
                    nearer,
                    format!(
                        "/// How many steps nearer to `aim` a move comes.\n\
                     define {nearer}(start: place, goal: place, aim: place) =\n  \
                     if aim is none then 0 else distance(start, aim) - distance(goal, aim)"
                    ),
                ),
                (
                    gap,
                    format!(
                        "define {gap}(spot: place, aim: place) = if aim is none then 99 else distance(spot, aim)"
                    ),
                ),
            ]
        };
        let (site, step) =
            if program.is_on_table() { ("point", "length") } else { ("place", "int") };
        all.push((
            spare,
            format!(
                "/// The turns that are left on reaching `aim`, at a `step` a turn.\n\
             define {spare}(spot: {site}, aim: {site}, step: {step}, last_turn: int) =\n  \
             if aim is none then 99 else last_turn - turn - distance(spot, aim) / step"
            ),
        ));
        all.extend(shorter.iter().enumerate().map(|(id, name)| {
            let by = program.name(program[MovementId::new(id)].rule);
            (name, format!(
                "/// How much of the cheapest way to `aim` a move covers.\n\
                 define {name}(mover: unit, goal: place, aim: place) =\n  if aim is none then 0\n  \
                 else min(99, travel(mover, mover, aim, {by})) - min(99, travel(mover, goal, aim, {by}))"
            ))
        }));
        all.retain(|(name, _)| {
            text.contains(&format!(" {name}(")) || text.contains(&format!("({name}("))
        });
        all.into_iter().map(|(_, definition)| definition + "\n\n").collect()
    }
}

/// `wanted`, with a number after it if the scenario, the language or `taken` has that name.
pub fn unused_name(program: &Program, wanted: &str, taken: &[String]) -> String {
    let picks = program.actions.iter().flat_map(|action| {
        let subject = action.subject.iter().map(|subject| &subject.name);
        subject.chain(action.picks().map(|pick| &pick.parameter.name))
    });
    let names = (program.rules.iter().map(|rule| &rule.name))
        .chain(program.enums.iter().flat_map(|it| it.variants.iter().chain([&it.name])))
        .chain(program.doctrines.iter().map(|doctrine| &doctrine.name))
        .chain(program.teams.iter().map(|team| &team.name))
        .chain(program.secrets.iter().map(|secret| &secret.name))
        .chain(program.place_names.iter().chain(picks).chain(taken));
    let names: Vec<&str> =
        names.map(String::as_str).chain(builtins::all().map(|it| it.name)).collect();
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    let mut tries = [wanted.to_owned()].into_iter().chain(numbered);
    tries.find(|name| !names.contains(&name.as_str())).unwrap_or_default()
}
