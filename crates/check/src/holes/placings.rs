//! Units that are put where they cannot be, and objectives that they cannot get to.

use scn_diagnostic::{Code, Diagnostic, join_or};
use scn_ir::*;
use scn_space::grid::DIRECTIONS;

use super::ground::{Ground, Routes};
use crate::scenario::Scenario;
use crate::survey::{Objective, Placing, Spot, Survey};
use crate::values::Values;

/// What one map says of a placing or an objective.
enum Verdict {
    /// The map has no such place.
    Absent,
    Sound,
    Faulty(Diagnostic),
}

/// A finding must hold on each of the maps that may be in use and that have the place.
pub fn check<'a>(
    scenario: &Scenario<'a>,
    survey: &mut Survey<'a>,
    options: &[i64],
    routes: &mut Routes,
) -> Vec<Diagnostic> {
    let (program, facts) = (scenario.program, &mut survey.facts);
    let (placings, mut objectives) =
        (std::mem::take(&mut facts.placings), std::mem::take(&mut facts.objectives));
    objectives.retain(|objective| scenario.owns(objective.span));
    let mut maps = facts.maps.clone();
    if !program.setup.iter().any(|block| lays_a_map(program, block, options)) {
        maps.add(&Values::one(0));
    }
    let muster =
        Muster { scenario, placings: &placings, options, sides_last: !facts.units_change_sides };
    let own: Vec<&Placing> = placings.iter().filter(|it| scenario.owns(it.span)).collect();
    let mut verdicts: Vec<Vec<Verdict>> =
        (0..own.len() + objectives.len()).map(|_| Vec::new()).collect();
    for map in maps.indexes(program.maps.len()).map(MapId::new) {
        let Some(mut ground) = routes.ground(scenario, survey, map) else { continue };
        let (of_placings, of_objectives) = verdicts.split_at_mut(own.len());
        for (placing, verdicts) in own.iter().zip(of_placings) {
            verdicts.push(muster.footing(&mut ground, placing));
        }
        for (objective, verdicts) in objectives.iter().zip(of_objectives) {
            verdicts.push(muster.approach(&mut ground, objective));
        }
    }
    let finding = |(index, verdicts): (usize, Vec<Verdict>)| {
        if verdicts.is_empty() || verdicts.iter().any(|it| matches!(it, Verdict::Sound)) {
            return None;
        }
        let mut faults = verdicts.into_iter().filter_map(|verdict| match verdict {
            Verdict::Faulty(warning) => Some(warning),
            _ => None,
        });
        faults.next().or_else(|| muster.off_map(own.get(index)?, &maps))
    };
    verdicts.into_iter().enumerate().filter_map(finding).collect()
}

/// Whether a block is sure to replace the first map before it puts any unit on that.
fn lays_a_map(program: &Program, block: &[Stmt], options: &[i64]) -> bool {
    block.first().is_some_and(|stmt| match &stmt.act {
        Act::UseMap(_) => true,
        Act::If { branches, otherwise } => {
            let mut open =
                branches.iter().filter(|(it, _)| program.constant(it, options) != Some(0));
            match open.next() {
                Some((condition, body)) => {
                    program.constant(condition, options).is_some()
                        && lays_a_map(program, body, options)
                }
                None => lays_a_map(program, otherwise, options),
            }
        }
        _ => false,
    })
}

struct Muster<'m, 'a> {
    scenario: &'m Scenario<'a>,
    placings: &'m [Placing],
    options: &'m [i64],
    /// No unit ever changes sides.
    sides_last: bool,
}

impl Muster<'_, '_> {
    fn footing(&self, ground: &mut Ground<'_, '_>, placing: &Placing) -> Verdict {
        let Some(spots) =
            placing.spots.as_ref().filter(|it| !it.is_empty() && !it.contains(&Spot::Reached))
        else {
            return Verdict::Sound;
        };
        let positions: Vec<_> = spots.iter().flat_map(|&spot| ground.positions(spot)).collect();
        if positions.is_empty() {
            return Verdict::Absent;
        }
        let mut last = None;
        for kind in self.scenario.kinds(&placing.kinds) {
            for &position in &positions {
                let Some(terrain) = ground.obstacle(kind, position) else { return Verdict::Sound };
                last = Some((kind, terrain));
            }
        }
        let Some((kind, terrain)) = last else { return Verdict::Sound };
        let (unit, terrain) = (self.scenario.kind_name(kind), self.scenario.kind_name(terrain));
        let message = format!("`{unit}` is put in `{terrain}`, which it cannot enter");
        let hint = "put it somewhere else, or change the `blocked` line of its movement";
        Verdict::Faulty(Diagnostic::warning(Code::Impassable, message).at(placing.span).hint(hint))
    }

    fn off_map(&self, placing: &Placing, maps: &Values) -> Option<Diagnostic> {
        let (program, spots) = (self.scenario.program, placing.spots.as_ref()?);
        // A map that is not in use brings no units, and a rule may allow for missing terrain.
        if spots.iter().any(|spot| matches!(spot, Spot::Entry(..) | Spot::Terrain(_))) {
            return None;
        }
        let map = &program.maps[maps.indexes(program.maps.len()).next()?];
        let message = format!("a unit is put at {}, which is off the map", self.names(spots));
        let hint = match &map.layout {
            Layout::Table(TableLayout { width, depth, .. })
                if matches!(spots[0], Spot::Point { .. }) =>
            {
                let [width, depth] =
                    [width, depth].map(|it| scn_engine::show_plain(program, &Type::Length, *it));
                format!("the table is {width} by {depth}, and the unit would be moved to its edge")
            }
            _ => format!(
                "the map in use is `{}`; `use map` lays out another",
                program.name(map.rule)
            ),
        };
        Some(Diagnostic::warning(Code::OffMap, message).at(placing.span).hint(hint))
    }

    fn approach(&self, ground: &mut Ground<'_, '_>, objective: &Objective) -> Verdict {
        let goals: Vec<_> = objective.spots.iter().flat_map(|&it| ground.positions(it)).collect();
        if goals.is_empty() {
            return Verdict::Absent;
        }
        let is_of_side = |it: &&Placing| !self.sides_last || it.sides.meets(&objective.sides);
        let mut start = None;
        for kind in self.scenario.kinds(&objective.kinds) {
            let of_kind = self.placings.iter().filter(|it| it.kinds.contains(kind.0.into()));
            let placings: Vec<&Placing> = of_kind.filter(is_of_side).collect();
            let Some(first) = placings.iter().find(|placing| placing.is_new) else { continue };
            let mut starts = Vec::new();
            for placing in &placings {
                match &placing.spots {
                    Some(spots) if !(placing.is_new && spots.contains(&Spot::Reached)) => {
                        starts.extend(spots.iter().flat_map(|&spot| ground.positions(spot)));
                    }
                    _ => return Verdict::Sound,
                }
            }
            if ground.movements(kind).is_empty() || starts.is_empty() {
                // It may be carried there, or stand there from the start.
                if objective.kinds.single().is_some() || starts.iter().any(|it| goals.contains(it))
                {
                    return Verdict::Sound;
                }
            } else if ground.connects(kind, self.radius(kind), &starts, &goals) {
                return Verdict::Sound;
            } else {
                start = start.or(Some((kind, first.span)));
            }
        }
        let Some((kind, span)) = start else { return Verdict::Absent };
        let message = format!("no path leads to {}", self.names(&objective.spots));
        Verdict::Faulty(
            Diagnostic::warning(Code::NoPath, message)
                .label(objective.span, "a unit is wanted there")
                .label(span, format!("`{}` starts here", self.scenario.kind_name(kind)))
                .hint("open a way on the map, or change the `blocked` line of the movement"),
        )
    }

    fn radius(&self, kind: KindId) -> i64 {
        let program = self.scenario.program;
        let is_base = |(field, _): &&(FieldId, Expr)| Some(*field) == program.base_field();
        let base = program[kind].values.iter().find(is_base);
        base.and_then(|(_, width)| program.constant(width, self.options)).unwrap_or(INCH) / 2
    }

    fn names(&self, spots: &[Spot]) -> String {
        let program = self.scenario.program;
        let length = |length| scn_engine::show_plain(program, &Type::Length, length);
        join_or(spots.iter().take(5).map(|spot| match *spot {
            Spot::Cell(name) => name.to_string(),
            Spot::Named(name) | Spot::Region(name) => format!("`{}`", program[name]),
            Spot::Terrain(terrain) => format!("any `{}`", self.scenario.kind_name(terrain)),
            Spot::Edge(side) => format!("the {} edge", DIRECTIONS[side & 7]),
            Spot::Point { x, y, .. } => format!("({}, {})", length(x), length(y)),
            Spot::Entry(..) | Spot::Reached => "a place".to_owned(),
        }))
    }
}
