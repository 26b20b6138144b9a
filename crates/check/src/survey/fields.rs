//! Variables and fields.

use scn_ir::*;

use super::*;

impl<'a> Survey<'a> {
    pub(super) fn read(&mut self, slot: &'a Slot, span: Span) -> Values {
        let owners = slot.of.as_ref().map_or(Values::any(), |owner| self.owner(owner));
        let field = &self.program[slot.field];
        let Some(earlier) = self.earlier else {
            let first = self.facts.read.entry(slot.field).or_insert(span);
            *first = span.min(*first);
            return self.anything(&field.ty);
        };
        self.trace.add(self.secrecy.of_field(slot.field, &owners, span).into());
        if let Some(pile) = &field.pile {
            return self.scenario.family(pile.family).clone().roughly();
        }
        if let Some(track) = &field.track {
            let ends = self.value(&track.low).or(&self.value(&track.high));
            return ends.limits().map_or(ends, |(low, high)| Values::between(low, high)).roughly();
        }
        let start = self.start(slot.field, owners);
        match earlier.written.get(&slot.field) {
            Some(written) => start.or(written).roughly(),
            None => start,
        }
    }

    /// A card is as secret as the pile that it goes to, unless it is played or was seen before.
    pub(super) fn move_cards(
        &mut self,
        act: CardAct,
        values: &'a [Expr; 3],
        expr: &Expr,
    ) -> Values {
        let [from, to, _] = values.each_ref().map(|value| self.known(value).values);
        let secret =
            |pile: Option<FieldId>, owners| self.secrecy.of_field(pile?, owners, expr.span);
        let secret = secret(act.from, &from).and(secret(act.to, &to));
        self.trace.add(secret.filter(|_| act.verb != CardVerb::Play).into());
        self.anything(&expr.ty)
    }

    /// Where a unit was found does not matter to what its fields hold.
    fn owner(&mut self, owner: &'a Expr) -> Values {
        let known = self.known(owner);
        self.trace.add(Trace { is_rolled: false, spot: None, ..known.trace });
        known.values
    }

    /// What a field may start as for these owners, or be taken for by one who does not know it.
    pub fn start(&mut self, id: FieldId, owners: Values) -> Values {
        let key = (id, owners);
        if let Some(values) = self.starts.get(&key) {
            return values.clone();
        }
        let (field, mut values) = (&self.program[id], Values::default());
        let blank = if field.ty.is_list() {
            Values::default()
        } else {
            Values::one(self.program.blank(&field.ty))
        };
        let mut written = starting_values(self.scenario, id, &key.1, self.spots.entry(&key.1));
        if field.secret_to.is_some() || self.program[field.rule].secret.is_some() {
            written.extend([field.default.as_ref(), None]);
        }
        written.dedup_by_key(|value| value.map(|value| value.span));
        for value in written {
            values.add(&value.map_or(blank.clone(), |value| self.known(value).values));
        }
        let values = values.clone().exact_if(values.single().is_some());
        self.starts.insert(key, values.clone());
        values
    }

    pub(super) fn set(&mut self, slot: &'a Slot, value: &'a Expr, span: Span) {
        let owners = slot.of.as_ref().map_or(Values::any(), |owner| self.value(owner));
        let known = self.known(value);
        self.write(slot.field, &known.values);
        if self.context.audience != Audience::Afterwards
            && self.secrecy.is_public(slot.field, &owners)
        {
            self.escape(known.trace, span, Way::Copied(slot.field));
        }
        if let Some(track) = &self.program[slot.field].track {
            self.raise(track.event);
        }
    }

    pub(super) fn write(&mut self, field: FieldId, values: &Values) {
        let ty = &self.program[field].ty;
        // Spots are numbered anew in each survey, and a seat may read a stored unit as none.
        let values = match ty.element().unwrap_or(ty) {
            Type::Place | Type::Point if values.single() != Some(NONE) => Values::any(),
            Type::Unit => values.or(&Values::one(NONE)),
            _ => values.clone(),
        };
        self.facts.written.entry(field).or_default().add(&values);
    }
}

/// What these owners start with, where a place is drawn with `entry`.
/// None stands for zero, false or none.
fn starting_values<'a>(
    scenario: &Scenario<'a>,
    id: FieldId,
    owners: &Values,
    entry: Option<&'a LegendEntry>,
) -> Vec<Option<&'a Expr>> {
    let program = scenario.program;
    let field = &program[id];
    let among = |values: &'a [(FieldId, Expr)]| {
        values.iter().rev().find(|(field, _)| *field == id).map(|(_, value)| value)
    };
    let of_kind = |kind: KindId| among(&program[kind].values);
    let of_entry = |entry: &'a LegendEntry| among(&entry.values).or(of_kind(entry.terrain));
    match (field.owner, entry) {
        (Owner::Game | Owner::Doctrine, _) => vec![field.default.as_ref()],
        (Owner::Side, _) => (scenario.sides(owners))
            .map(|side| among(&program[side].values).or(field.default.as_ref()))
            .collect(),
        (Owner::Unit, _) => (scenario.kinds(owners))
            .flat_map(|kind| [kind].into_iter().chain(program[kind].mask))
            .map(of_kind)
            .chain(owners.contains(NONE).then_some(None))
            .collect(),
        (Owner::Record, _) => scenario.kinds(owners).map(of_kind).collect(),
        (Owner::Place, Some(entry)) => vec![of_entry(entry)],
        (Owner::Place, None) => (program.maps.iter().flat_map(|map| &map.legend))
            .map(of_entry)
            .chain((0..program.kinds.len()).map(KindId::new).map(of_kind))
            .collect(),
    }
}
