//! Follows secrets into the values that are worked out from them.
//!
//! A secret that only decides which statements run is not followed, since that is what the rules
//! of a game do with their secrets.

use scn_ir::*;

use super::*;

impl<'a> Survey<'a> {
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
            Some(sides) => self.scenario.bits(&sides),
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
}
