//! The course of a game as one reader knows it: its points, its timers, and how near its end is.

use scn_bytecode::commentary::{Commentary, ReadingId};
use scn_ir::*;
use scn_machine::Scratch;
use scn_machine::state::{Credit, World};

use super::grounds::{Given, can_work_out};
use super::state::KnownState;

pub struct KnownCourse<'s, 'a> {
    state: &'s KnownState<'a>,
}

/// Some points, and the rule that gave them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KnownPoints {
    pub side: SideId,
    pub rule: RuleId,
    pub points: Fraction,
}

pub struct KnownTimer {
    pub title: Option<RuleId>,
    pub unit: Option<i64>,
    /// It runs out as this turn ends.
    pub due: i64,
}

/// What the end of the game would bring if it came now.
pub struct Prospect {
    world: World,
    /// The points that would be given however it ended.
    pub due: Vec<KnownPoints>,
}

impl<'s, 'a> KnownCourse<'s, 'a> {
    pub fn of(state: &'s KnownState<'a>) -> Self {
        Self { state }
    }

    /// It holds every rule's ids and labels, and none of their values.
    pub fn commentary(&self) -> &'a Commentary {
        &self.state.rules.code.commentary
    }

    /// None if it rests on something that the reader does not know, or has a fault.
    pub fn read(&self, reading: ReadingId, given: i64) -> Option<i64> {
        let state = self.state;
        can_work_out(state, &self.commentary().reading_grounds[reading], &Given(given))
            .then(|| state.ask(state.rules.code.entries.readings[reading], [given]))?
    }

    pub fn is_known(&self, reading: ReadingId, given: i64) -> bool {
        can_work_out(self.state, &self.commentary().reading_grounds[reading], &Given(given))
    }

    /// How many units of a kind the reader has known, in play or not.
    pub fn units_met(&self, kind: KindId) -> usize {
        let KnownState { rules, world, viewpoint, .. } = *self.state;
        world
            .units
            .iter()
            .filter(|it| viewpoint.knows(it) && rules.program.is_a(it.kind, kind))
            .count()
    }

    /// The points so far, in the order in which their rules first gave any.
    pub fn points(&self) -> Vec<KnownPoints> {
        points_in(self.state.world, self.state)
    }

    pub fn timers(&self) -> impl Iterator<Item = KnownTimer> {
        let state = self.state;
        state.world.timers.iter().filter_map(move |timer| {
            let countdown = self.commentary().countdowns[timer.timer.index()]?;
            let unit = Some(timer.owner).filter(|&owner| owner != NONE);
            let knows = |unit: &i64| {
                state.world.can_name(state.viewpoint, *unit) && state.world.is_in_play(*unit)
            };
            state.rule(state.rules.program[timer.timer].rule)?;
            let is_heard = timer.audience & state.viewpoint.mask != 0 || state.is_referee();
            let title = countdown.title.filter(|&rule| state.rule(rule).is_some());
            (is_heard && unit.iter().all(knows)).then_some(KnownTimer {
                title,
                unit,
                due: timer.due,
            })
        })
    }

    /// Whether the end of the game gives any points that the reader knows of.
    pub fn has_reckoning(&self) -> bool {
        let is_known = |rule: RuleId| self.state.rule(rule).is_some();
        !self.state.world.is_over
            && self.commentary().goals.reckonings.iter().any(|it| it.rule.is_some_and(is_known))
    }

    /// None if the last points rest on dice, on a choice or on what the reader does not know.
    pub fn prospect(&self) -> Option<Prospect> {
        let KnownState { rules, world, viewpoint, .. } = *self.state;
        let reckonings = self.commentary().goals.reckonings.iter();
        // A secret handler does not run for a reader who does not know it.
        let mut known =
            reckonings.filter(|it| it.rule.is_none_or(|it| self.state.rule(it).is_some()));
        if world.in_setup || !known.all(|it| can_work_out(self.state, &it.grounds, &Given(NONE))) {
            return None;
        }
        let mut copy = World::default();
        self.state.copy_into(&mut copy);
        let (before, mut prospect) = (self.points(), None::<Prospect>);
        for id in (0..rules.program.endings.len()).map(EndingId::new) {
            copy.ending = Some(id);
            let mut scratch = Scratch::of(&copy);
            scratch.ask(rules, rules.code.entries.reckoning, [], viewpoint)?;
            let due = gains(&before, points_in(scratch.world(), self.state));
            match &mut prospect {
                Some(earlier) => earlier.due.retain(|points| due.contains(points)),
                None => prospect = Some(Prospect { world: copy.clone(), due }),
            }
        }
        let mut prospect = prospect?;
        prospect.world.ending = None;
        for &KnownPoints { side, rule, points } in &prospect.due {
            let credit = Credit { side, rule, audience: viewpoint.mask, kept_by: None };
            prospect.world.credit(credit, points).ok()?;
        }
        Some(prospect)
    }

    /// The game as it stands, with the points that are due counted in.
    pub fn with<'p>(&self, prospect: &'p Prospect) -> KnownState<'p>
    where
        'a: 'p,
    {
        KnownState::new(self.state.rules, &prospect.world, self.state.viewpoint, self.state.lists)
    }
}

fn points_in(world: &World, reader: &KnownState<'_>) -> Vec<KnownPoints> {
    let mut all: Vec<KnownPoints> = Vec::new();
    for (credit, &points) in &world.ledger {
        if !reader.world.is_over && credit.audience & reader.viewpoint.mask == 0 {
            continue;
        }
        let (side, rule, points) = (credit.side, credit.rule, Fraction::unpack(points));
        match all.iter_mut().find(|it| (it.side, it.rule) == (side, rule)) {
            Some(same) => same.points = same.points.checked_add(points).unwrap_or(same.points),
            None => all.push(KnownPoints { side, rule, points }),
        }
    }
    all
}

fn gains(before: &[KnownPoints], after: Vec<KnownPoints>) -> Vec<KnownPoints> {
    let gain = |now: KnownPoints| {
        let had = before.iter().find(|it| (it.side, it.rule) == (now.side, now.rule));
        let had = had.map_or(Fraction::ZERO, |it| it.points).pack();
        let points = Fraction::unpack(Math::SubtractFractions.apply(now.points.pack(), had)?);
        (points != Fraction::ZERO).then_some(KnownPoints { points, ..now })
    };
    after.into_iter().filter_map(gain).collect()
}
