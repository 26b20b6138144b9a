//! The scenario as some sides that learn together know it.

use std::collections::BTreeSet;

use scn_bytecode::Rules;
use scn_bytecode::instr::topic_index;
use scn_ir::*;

use super::burden::Burden;
use super::helpers::Helpers;
use super::mentions::Mentions;
use crate::survey::{Seen, Survey};

pub struct Setting<'a> {
    pub rules: &'a Rules,
    pub program: &'a Program,
    pub survey: &'a Survey,
    pub helpers: &'a Helpers,
    pub sides: &'a [SideId],
    pub mentions: Mentions,
    /// By topic.
    pub seen: Vec<Seen>,
    /// The kinds of unit that these sides have had.
    pub own_kinds: BTreeSet<KindId>,
    pub burden: Option<Burden<'a>>,
}

impl<'a> Setting<'a> {
    pub fn new(
        rules: &'a Rules,
        survey: &'a Survey,
        helpers: &'a Helpers,
        sides: &'a [SideId],
    ) -> Self {
        let program = &*rules.program;
        let mentions =
            Mentions::of(program, &|span| is_known(program, sides, program.secret_at(span)));
        let own_kinds =
            sides.iter().flat_map(|side| &survey.kinds[side.index()]).copied().collect();
        let setting = Self {
            rules,
            program,
            survey,
            helpers,
            sides,
            mentions,
            seen: survey.seen_by(sides),
            own_kinds,
            burden: None,
        };
        Self { burden: Burden::of(&setting), ..setting }
    }

    pub fn knows(&self, rule: RuleId) -> bool {
        is_known(self.program, self.sides, self.program[rule].secret)
    }

    pub fn knows_at(&self, span: scn_diagnostic::Span) -> bool {
        is_known(self.program, self.sides, self.program.secret_at(span))
    }

    pub fn is_on_table(&self) -> bool {
        self.program.is_on_table()
    }

    /// The property that says where a unit is.
    pub fn whereabouts(&self) -> &'static str {
        if self.is_on_table() { "position" } else { "place" }
    }

    /// A long one of these moves, in cells or whole inches.
    pub fn stride(&self, mut steps: Vec<i64>) -> Option<f32> {
        steps.sort_unstable();
        let long = *steps.get(steps.len() * 3 / 4)? as f32;
        Some(if self.is_on_table() { (long / INCH as f32).round().max(1.0) } else { long })
    }

    pub fn team(&self) -> Option<&'a Team> {
        let is_theirs = |team: &&Team| team.sides.contains(&self.sides[0]) && team.secret.is_none();
        self.program.teams.iter().find(is_theirs)
    }

    /// The sides that are not on their team.
    pub fn others(&self) -> impl Iterator<Item = SideId> {
        let team = self.team();
        self.rules.sides().filter(move |side| match team {
            Some(team) => !team.sides.contains(side),
            None => self.sides != [*side],
        })
    }

    /// The condition that a unit is an enemy's.
    pub fn is_enemy(&self, unit: &str) -> String {
        let other = match self.team() {
            Some(team) => format!("{unit}.side is not in {}", team.name),
            None => format!("{unit}.side != actor"),
        };
        let has_strays = self.survey.kinds.last().is_some_and(|kinds| !kinds.is_empty());
        if has_strays { format!("{other} and {unit}.side is not none") } else { other }
    }

    /// The other side, where two play.
    pub fn rival(&self) -> Option<String> {
        let played = self.rules.sides().filter(|&it| self.program[it].role != SideRole::Unplayed);
        let [a, b] = played.collect::<Vec<_>>()[..] else { return None };
        let name = |side| self.program.side_name(side);
        match *self.sides {
            [own] if own == a || own == b => Some(name(if own == a { b } else { a }).to_owned()),
            _ => Some(format!("(if actor == {0} then {1} else {0})", name(a), name(b))),
        }
    }

    /// The fields of one sort of owner that the rules read, each with how much it seems to matter.
    pub fn fields(&self, owner: Owner) -> impl Iterator<Item = (FieldId, f32)> {
        let all = (0..).map(FieldId).zip(self.mentions.fields.iter().copied());
        all.filter(move |&(id, weight)| {
            weight > 0.0 && self.program[id].owner == owner && self.knows(self.program[id].rule)
        })
    }

    /// Those that can differ among things of these kinds.
    pub fn fields_among(&self, owner: Owner, kinds: &BTreeSet<KindId>) -> Vec<(FieldId, f32)> {
        let differs = |&(field, _): &(FieldId, f32)| {
            let has = |kind: &KindId| self.program[*kind].values.iter().any(|it| it.0 == field);
            let start = |kind: &KindId| self.rules.layout.kind_value(kind.0.into(), field);
            let is_drawn = || {
                let legends = self.program.maps.iter().flat_map(|map| &map.legend);
                legends.flat_map(|entry| &entry.values).any(|(id, _)| *id == field)
            };
            kinds.iter().any(has)
                && (self.rules.analysis.is_written(field)
                    || self.rules.analysis.is_modified(field)
                    || is_drawn()
                    || kinds.iter().map(start).collect::<BTreeSet<_>>().len() > 1)
        };
        self.fields(owner).filter(differs).collect()
    }

    /// Kinds that some of these are and some are not, one for each way of parting them.
    pub fn kinds_parting(&self, kinds: &BTreeSet<KindId>) -> Vec<(KindId, f32)> {
        let mut ancestors: Vec<KindId> =
            kinds.iter().flat_map(|it| &self.program[*it].lineage).copied().collect();
        ancestors.retain(|&kind| self.knows(self.program[kind].rule));
        let weight = |kind: KindId| self.mentions.kinds[kind.index()];
        ancestors.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)).then(a.cmp(&b)));
        let mut partings = BTreeSet::new();
        ancestors.retain(|&ancestor| {
            let heirs: Vec<_> =
                kinds.iter().filter(|&&kind| self.program.is_a(kind, ancestor)).collect();
            heirs.len() < kinds.len() && partings.insert(heirs)
        });
        ancestors.into_iter().map(|kind| (kind, weight(kind))).collect()
    }

    pub fn could_come_up(&self, topic: Topic) -> bool {
        let (program, options) = (self.program, &self.rules.options);
        let has_come_up = self.seen[topic_index(program, topic)].decisions > 0;
        match topic {
            // The order of a side's units seldom repays the thought.
            Topic::Answer(id)
                if program[id].quiet
                    && program[id].answer == Type::Unit
                    && program[id].about.is_none() =>
            {
                false
            }
            _ if has_come_up || program[self.sides[0]].role == SideRole::Seat => has_come_up,
            Topic::Action(id) => {
                let action = &program[id];
                let is_theirs = |by: &Expr| match &by.op {
                    Op::List(sides) => sides.iter().any(|side| {
                        let side = program.constant(side, options);
                        side.is_none_or(|side| self.sides.contains(&SideId(side as u32)))
                    }),
                    _ => true,
                };
                let has_unit = |kind| self.own_kinds.iter().any(|&own| program.is_a(own, kind));
                self.knows(action.rule)
                    && !program.is_switched_off(action, options)
                    && action.by.as_ref().is_none_or(is_theirs)
                    && action.subject.as_ref().and_then(|it| it.kind).is_none_or(has_unit)
            }
            Topic::Pass | Topic::Answer(_) => true,
        }
    }

    /// The fields, such as a bearer or an escort, in which play gives a unit of this kind to another.
    pub fn holds_on(&self, kind: KindId) -> Vec<&'a str> {
        let (program, analysis) = (self.program, &self.rules.analysis);
        let fields = self.fields_among(Owner::Unit, &BTreeSet::from([kind])).into_iter();
        let holds =
            fields.filter(|(id, _)| program[*id].ty == Type::Unit && analysis.is_written(*id));
        holds.map(|(id, _)| program.name(program[id].rule)).collect()
    }

    /// Whether a rule is the scenario's own, and so more likely what it is about than a pack's.
    pub fn is_own(&self, rule: RuleId) -> bool {
        self.program.packs.iter().all(|pack| pack.file != self.program[rule].span.file)
    }

    /// The `define`s that the rules use, each with how much it seems to matter.
    pub fn definitions(&self) -> impl Iterator<Item = (&'a str, &'a Function, f32)> {
        let program = self.program;
        let all = (0..).map(FunctionId).zip(self.mentions.functions.iter().copied());
        all.filter(move |&(id, weight)| {
            weight > 0.0
                && program[program[id].rule].class == RuleClass::Definition
                && self.knows(program[id].rule)
                && only_reads(self.rules.analysis.of_function(id))
        })
        .map(move |(id, weight)| (program.name(program[id].rule), &program[id], weight))
    }

    pub fn kind_name(&self, kind: KindId) -> &'a str {
        self.program.name(self.program[kind].rule)
    }

    /// The terrain of any map.
    pub fn terrains(&self) -> BTreeSet<KindId> {
        self.rules
            .boards
            .iter()
            .flat_map(|board| &board.terrain[..board.listed_count()])
            .copied()
            .collect()
    }

    /// The cells of a map so small that each may have a worth of its own.
    pub fn few_cells(&self, most: usize) -> Vec<&'a str> {
        match &self.rules.boards[..] {
            [board] if board.grid.cell_count() <= most => {
                (0..board.grid.cell_count()).filter_map(|cell| board.name(cell as i64)).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn is_known(program: &Program, sides: &[SideId], secret: Option<SecretId>) -> bool {
    secret.is_none_or(|secret| sides.iter().all(|side| program[secret].known_to.contains(side)))
}

/// Whether code is fit for a doctrine. One that looks as another side would could see its secrets.
pub fn only_reads(effects: Effects) -> bool {
    let harmless = Effects::READS | Effects::FAILS | Effects::FAILS_ON_NONE;
    harmless.difference(Effects::READS_KNOWLEDGE).contains(effects)
}
