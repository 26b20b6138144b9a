//! Follows secrets into the values that are worked out from them.
//!
//! A secret that only decides which statements run is not followed, since that is what the rules
//! of a game do with their secrets.

use scn_ir::*;

use super::*;

impl<'a> Survey<'a> {
    /// Notes that a field is read, if it is secret and no rule reveals it to all during play.
    pub(super) fn confide(&mut self, id: FieldId, owners: &Values, read_at: Span) {
        let (Some(earlier), field) = (self.earlier, &self.program[id]) else { return };
        let block = self.program[field.rule].secret.filter(|_| field.owner == Owner::Game);
        let declared = field.secret_to.as_ref().or(block.map(|id| &self.program[id].known_to));
        let Some(declared) = declared else { return };
        let told =
            [earlier.revealed.get(&id), block.and_then(|it| earlier.revealed_rules.get(&it))];
        let told = told.into_iter().flatten().fold(0, |all, sides| all | sides);
        let owner = match field.owner {
            Owner::Side => self.bits(owners),
            Owner::Unit => EVERYONE,
            _ => 0,
        };
        if told != EVERYONE {
            let knowers = declared.iter().fold(told | owner, |all, side| all | 1 << side.0);
            let secret = Some(Confidence { rule: field.rule, read_at, knowers });
            self.trace.add(Trace { secret, ..Trace::default() });
        }
    }

    /// Notes a question about where a hidden unit is or what a masked one is, if nothing ever
    /// reveals such a unit.
    pub(super) fn ask_about_unit(&mut self, builtin: Builtin, values: &[Values], read_at: Span) {
        let is_secret: fn(&Kind) -> bool = match builtin {
            Builtin::PlaceOf => |kind| kind.starts_hidden,
            Builtin::KindOf => |kind| kind.starts_hidden || kind.mask.is_some(),
            _ => return,
        };
        let kinds = || self.scenario.kinds(&values[0]).map(|kind| &self.program[kind]);
        if kinds().all(is_secret)
            && let (Some(earlier), Some(first)) = (self.earlier, kinds().next())
            && !earlier.unmasked.meets(&values[0])
        {
            let secret = Some(Confidence { rule: first.rule, read_at, knowers: EVERYONE });
            self.trace.add(Trace { secret, ..Trace::default() });
        }
    }

    /// Whether everyone can see this field of these owners.
    pub(super) fn is_public(&self, id: FieldId, owners: &Values) -> bool {
        let field = &self.program[id];
        let may_be_unseen = |kind: KindId| {
            let is_concealed = self.earlier.is_some_and(|it| it.concealed.contains(kind.0.into()));
            let kind = &self.program[kind];
            kind.starts_hidden || is_concealed || (kind.mask.is_some() && !field.shown)
        };
        field.secret_to.is_none()
            && self.program[field.rule].secret.is_none()
            && !(field.owner == Owner::Unit && self.scenario.kinds(owners).any(may_be_unseen))
    }

    pub(super) fn say(&mut self, to: Option<&'a Expr>, parts: &'a [TextPart]) {
        self.visit(to);
        for value in parts.iter().filter_map(TextPart::value) {
            let trace = self.known(value).trace;
            if to.is_none() && self.context.audience == Audience::Everyone {
                self.escape(trace, value.span, Way::Said);
            }
        }
    }

    pub(super) fn escape(&mut self, trace: Trace, at: Span, way: Way) {
        self.facts.escapes.extend(trace.secret.map(|secret| Escape { secret, at, way }));
    }

    pub(super) fn reveal(&mut self, what: &'a Secreted, to: Option<&'a Expr>) {
        let to = to.map(|to| self.value(to));
        let sides = match to {
            _ if self.context.audience == Audience::Afterwards => 0,
            Some(sides) => self.bits(&sides),
            None => EVERYONE,
        };
        match what {
            Secreted::Value(slot) => *self.facts.revealed.entry(slot.field).or_default() |= sides,
            Secreted::Rules(id) => *self.facts.revealed_rules.entry(*id).or_default() |= sides,
            Secreted::Unit(unit) => {
                let kinds = self.value(unit);
                if sides != 0 {
                    self.facts.unmasked.add(&kinds);
                }
                self.raise(Happening::Revealed.id());
            }
        }
    }

    fn bits(&self, sides: &Values) -> Sides {
        self.scenario.sides(sides).fold(0, |all, side| all | 1 << side.0)
    }
}
