//! Instructions that change who knows what.

use scn_ir::*;

use super::Machine;
use crate::fault::{Fault, nothing_there};
use crate::journal::Tone;
use crate::state::{EVERYONE, Life, Mask, Visibility, bit};

impl Machine<'_> {
    pub(super) fn is_news(&self, unit: i64, to: Mask) -> bool {
        self.world.units.get(unit as usize).is_some_and(|unit| {
            to & self.rules.present & !unit.known != 0
                || (to == EVERYONE && unit.visibility != Visibility::Public)
        })
    }

    /// Call after a unit's side has changed, or who sees or knows it.
    pub(super) fn update_lookouts(&mut self, unit: i64) {
        self.world.update_lookouts(unit as u32);
        self.caches.rosters.forget();
    }

    /// After a reveal to only some sides, nobody else is told, not even the owner.
    pub(super) fn reveal_unit(&mut self, id: i64, to: Mask) -> Result<(), Fault> {
        self.end_walk();
        let unit = self.world.unit_mut(id)?;
        let before = *unit;
        if to == EVERYONE {
            unit.set_visibility(Visibility::Public);
        }
        (unit.seen, unit.known) = (unit.seen | to, unit.known | to);
        self.update_lookouts(id);
        // When all learn of a unit, its owner learns that it has been found.
        self.journal.disclose(if to == EVERYONE { to } else { to & !before.known });
        self.note(to, Tone::Effect, |namer| {
            let (name, title) = (namer.unit(id), &namer.rules.program[before.kind].title);
            let place = if before.at == NONE {
                String::new()
            } else {
                format!(" at {}", namer.position(before.at))
            };
            Some(match namer.eyes {
                eyes if eyes.knows(&before) && to != EVERYONE => {
                    format!("{name}{place} is revealed to {}", namer.sides(to))
                }
                eyes if eyes.sees(&before) && !eyes.knows(&before) => {
                    format!(
                        "{}{place} is revealed: {title}",
                        namer.unit_as(id, eyes.kind_of(namer.rules, &before))
                    )
                }
                _ => format!("{name}{place} is revealed"),
            })
        });
        Ok(())
    }

    pub(super) fn conceal(&mut self, id: i64, wholly: bool) -> Result<(), Fault> {
        let visibility = if wholly { Visibility::Hidden } else { Visibility::Masked };
        let before = *self.world.unit(id)?;
        if before.life == Life::Removed {
            return Ok(());
        }
        self.end_walk();
        if before.visibility != visibility {
            self.note_unit(id, |_, name| {
                format!("{name} is {}", if wholly { "hidden" } else { "masked" })
            })?;
        }
        self.world.unit_mut(id)?.set_visibility(visibility);
        self.update_lookouts(id);
        Ok(())
    }

    /// The cell that says who knows a secret field.
    fn knowledge(&mut self, field: FieldId, owner: i64) -> Result<&mut i64, Fault> {
        self.caches.table.edition += 1;
        let is_secret = self.rules.layout.fields[field.index()].secret_to.is_some();
        let cell = self.world.cell(self.rules, field, owner)?.filter(|_| is_secret);
        Ok(&mut self.world.store.cells[cell.ok_or_else(|| nothing_there("a secret value"))? + 1])
    }

    pub(super) fn reveal_field(
        &mut self,
        field: FieldId,
        owner: i64,
        to: Mask,
    ) -> Result<(), Fault> {
        let knowers = self.knowledge(field, owner)?;
        let newly = to & !(*knowers as Mask);
        *knowers |= i64::from(to);
        if newly & self.rules.present == 0 {
            return Ok(());
        }
        self.journal.disclose(newly);
        self.note_value(field, owner, to, "is revealed:")
    }

    pub(super) fn hide_field(&mut self, id: FieldId, owner: i64) -> Result<(), Fault> {
        let field = &self.rules.layout.fields[id.index()];
        let insiders = match field.owner {
            Owner::Side => bit(owner),
            Owner::Unit => bit(self.world.unit(owner)?.side.into()),
            _ => 0,
        };
        *self.knowledge(id, owner)? = (field.secret_to.unwrap_or(0) | insiders).into();
        Ok(())
    }

    /// Tells those in `audience` who know a field what it is.
    pub(super) fn note_value(
        &mut self,
        field: FieldId,
        owner: i64,
        audience: Mask,
        verb: &str,
    ) -> Result<(), Fault> {
        self.spend(super::changes::LOG_STEPS)?;
        self.note(audience, Tone::Effect, |namer| {
            let (name, value) = namer.field(field, owner)?;
            Some(format!("{name} {verb} {value}"))
        });
        Ok(())
    }

    pub(super) fn reveal_rules(&mut self, secret: SecretId, to: Mask) {
        self.caches.table.edition += 1;
        let knowers = &mut self.world.knowers[secret.index()];
        let newly = to & !*knowers & self.rules.present;
        // A rule that reveals its own secret is heard by the new knowers from here on.
        if *knowers & self.rules.present & !self.context.manner.audience == 0 {
            self.context.manner.audience |= to;
        }
        *knowers |= to;
        if newly != 0 {
            self.journal.disclose(newly);
            let name = self.rules.program[secret].name.replace('_', " ");
            self.note(newly, Tone::Effect, |namer| {
                Some(format!("the secret \"{name}\" is revealed to {}", namer.sides(newly)))
            });
        }
    }

    pub(super) fn insiders(&self, units: i64) -> Mask {
        let units = self
            .context
            .lists
            .get(units)
            .iter()
            .filter_map(|&unit| self.world.units.get(unit as usize));
        units.fold(EVERYONE, |mask, unit| mask & unit.known)
    }

    pub(super) fn deal_handles(&mut self, units: i64) -> Result<(), Fault> {
        self.end_walk();
        let list = self.context.lists.get(units);
        self.world.deal_handles(list);
        self.caches.rosters.forget();
        // Where the units stand apart, everyone sees which number has gone to which spot.
        let spot = |unit: &i64| self.world.units.get(*unit as usize).map(|unit| unit.at);
        if list.windows(2).any(|pair| spot(&pair[0]) != spot(&pair[1])) {
            self.journal.disclose(EVERYONE);
        }
        self.spend((list.len() * self.world.units.len()) as i64 / 16 + super::changes::LOG_STEPS)?;
        self.note(EVERYONE, Tone::Effect, |namer| {
            let handle = |&unit: &i64| Some((namer.world.handle(namer.eyes, unit)?, unit));
            let mut seen: Vec<_> = namer.lists.get(units).iter().filter_map(handle).collect();
            seen.sort_unstable();
            let names = scn_diagnostic::join_and(seen.iter().map(|&(_, unit)| namer.unit(unit)));
            (seen.len() > 1).then(|| format!("after a shuffle there are {names}"))
        });
        Ok(())
    }
}
