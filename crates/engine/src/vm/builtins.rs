//! The built-in functions.

use scn_ir::*;

use super::Machine;
use crate::bytecode::Family;
use crate::fault::{Fault, nothing_there, overflow};
use crate::state::{Lists, Unit, Visibility, sides_in};

impl Machine<'_> {
    #[inline(never)]
    pub(crate) fn builtin(&mut self, builtin: Builtin, [a, b, c]: [i64; 3]) -> Result<i64, Fault> {
        let (rules, world, eyes) = (self.rules, &*self.world, self.context.eyes);
        let (program, lists) = (&*rules.program, &mut self.context.lists);
        let id = |side: SideId| i64::from(side.0);
        let unit_is = |test: fn(&Unit) -> bool| {
            world.units.get(a as usize).is_some_and(|unit| eyes.sees(unit) && test(unit))
        };
        Ok(match builtin {
            Builtin::Turn => world.turn,
            Builtin::MapInUse => world.map,
            Builtin::Sides => lists.add(
                rules.parties().filter(|&side| program[side].role != SideRole::Seat).map(id),
            )?,
            Builtin::Seats => lists.add(rules.players().map(id))?,
            Builtin::Team(team) => lists
                .add(rules.parties().filter(|side| program[team].sides.contains(side)).map(id))?,
            Builtin::Winners => lists.add(sides_in(rules.present & world.winners).map(id))?,
            Builtin::EndedBy(ending) => (world.ending == Some(ending)).into(),
            Builtin::Occasion(index) => {
                self.context.options.occasion.get(usize::from(index)).copied().unwrap_or(NONE)
            }
            Builtin::IsOver => world.ending.is_some().into(),
            Builtin::Score => world.score(world.side(a)?, eyes.mask).ok_or_else(overflow)?.pack(),
            Builtin::GradeOf => world.grade(a),
            Builtin::PlayerOf => world.players[world.side(a)?].into(),
            Builtin::KnowsSecret(secret) => (world.knowers[secret.index()] & eyes.mask != 0).into(),
            Builtin::KindOf => eyes.kind_of(rules, world.unit(a)?),
            Builtin::TerrainOf => self.kind_of(Family::Place, a),
            Builtin::IsMasked => unit_is(|unit| unit.visibility == Visibility::Masked).into(),
            Builtin::IsHidden => unit_is(|unit| unit.visibility == Visibility::Hidden).into(),
            Builtin::IsKnown => world.can_name(eyes, a).into(),
            Builtin::Item => {
                let item = lists.get(a).get((b as usize).wrapping_sub(1));
                *item.ok_or_else(|| nothing_there(&format!("item {b} of the list")))?
            }
            Builtin::Take => {
                let list = Lists::range(b);
                Lists::handle(list.start, list.len().min(a.max(0) as usize))
            }
            Builtin::Join | Builtin::Without | Builtin::Distinct => self.combine(builtin, a, b)?,
            Builtin::Table(operation) => self.geometry(operation, [a, b, c])?,
            _ => self.ask_board(builtin, a, b)?,
        })
    }

    #[inline(never)]
    fn combine(&mut self, builtin: Builtin, a: i64, b: i64) -> Result<i64, Fault> {
        let (first, second) = (Lists::range(a).len() as i64, Lists::range(b).len() as i64);
        let work = match builtin {
            Builtin::Join => first + second,
            Builtin::Without => first.saturating_mul(second),
            _ => first.saturating_mul(first),
        };
        self.spend(work / 16)?;
        let lists = &mut self.context.lists;
        let start = lists.items.len();
        match builtin {
            Builtin::Join => [a, b].into_iter().for_each(|list| lists.append(list, |_, _| true)),
            Builtin::Without => lists.append(a, |lists, item| !lists.get(b).contains(&item)),
            _ => lists.append(a, |lists, item| !lists.items[start..].contains(&item)),
        }
        lists.since(start)
    }
}
