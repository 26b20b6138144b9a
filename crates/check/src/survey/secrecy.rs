//! Which values are secret, given what an earlier survey saw revealed.

use scn_diagnostic::Span;
use scn_ir::*;

use super::facts::{Confidence, EVERYONE, Facts};
use crate::scenario::Scenario;
use crate::values::Values;

pub struct Secrecy<'a> {
    pub scenario: &'a Scenario<'a>,
    /// With none, nothing is secret.
    pub earlier: Option<&'a Facts>,
}

impl Secrecy<'_> {
    /// The secret in a field that is read, unless a rule may reveal it to all during play.
    pub fn of_field(&self, id: FieldId, owners: &Values, read_at: Span) -> Option<Confidence> {
        let (earlier, field) = (self.earlier?, &self.scenario.program[id]);
        let block = self.scenario.program[field.rule].secret.filter(|_| field.owner == Owner::Game);
        let declared =
            field.secret_to.as_ref().or(block.map(|id| &self.scenario.program[id].known_to));
        let declared = declared?;
        let told =
            [earlier.revealed.get(&id), block.and_then(|it| earlier.revealed_rules.get(&it))];
        let told = told.into_iter().flatten().fold(0, |all, sides| all | sides);
        let owner = match field.owner {
            Owner::Side => self.scenario.bits(owners),
            Owner::Unit => EVERYONE,
            _ => 0,
        };
        if told != EVERYONE {
            let knowers = declared.iter().fold(told | owner, |all, side| all | 1 << side.0);
            return Some(Confidence { rule: field.rule, read_at, knowers });
        }
        None
    }

    /// The secret in where a hidden unit is or what a masked one is, if nothing ever reveals such
    /// a unit.
    pub fn of_unit(
        &self,
        builtin: Builtin,
        values: &[Values],
        read_at: Span,
    ) -> Option<Confidence> {
        let is_secret: fn(&Kind) -> bool = match builtin {
            Builtin::PlaceOf => |kind| kind.starts_hidden,
            Builtin::KindOf => |kind| kind.starts_hidden || kind.mask.is_some(),
            _ => return None,
        };
        let kinds = || self.scenario.kinds(&values[0]).map(|kind| &self.scenario.program[kind]);
        if kinds().all(is_secret)
            && let (Some(earlier), Some(first)) = (self.earlier, kinds().next())
            && !earlier.unmasked.meets(&values[0])
        {
            return Some(Confidence { rule: first.rule, read_at, knowers: EVERYONE });
        }
        None
    }

    /// Whether everyone can see this field of these owners.
    pub fn is_public(&self, id: FieldId, owners: &Values) -> bool {
        let field = &self.scenario.program[id];
        let may_be_unseen = |kind: KindId| {
            let is_concealed = self.earlier.is_some_and(|it| it.concealed.contains(kind.0.into()));
            let kind = &self.scenario.program[kind];
            kind.starts_hidden || is_concealed || (kind.mask.is_some() && !field.shown)
        };
        field.secret_to.is_none()
            && self.scenario.program[field.rule].secret.is_none()
            && !(field.owner == Owner::Unit && self.scenario.kinds(owners).any(may_be_unseen))
    }
}
