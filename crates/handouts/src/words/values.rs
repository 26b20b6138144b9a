//! Values as noun phrases.

use scn_ir::*;

use super::{Words, listed, possessive, spaced, unbracketed};

impl Words<'_> {
    pub fn constant(&self, ty: &Type, value: i64) -> String {
        let (program, index) = (self.program, value as usize);
        let title = match ty {
            _ if !self.sheet.program.vocabulary().has_value(ty, value) => {
                Some("something secret".to_owned())
            }
            Type::Bool => Some(if value != 0 { "yes" } else { "no" }.to_owned()),
            Type::Dice => Some(program.show_dice(value)),
            Type::Text => program.texts.get(index).map(|text| format!("“{text}”")),
            Type::Side => program.sides.get(index).map(|side| side.title.clone()),
            Type::Map => program.maps.get(index).map(|map| map.title.clone()),
            Type::Kind => program.kinds.get(index).map(|_| self.kind(KindId::new(index))),
            Type::Enum(id) => program[*id].variants.get(index).map(|name| spaced(name)),
            _ => number(ty, value).map(|digits| digits.replace('-', "−")),
        };
        title.unwrap_or_else(|| "none".to_owned())
    }

    pub(super) fn value(&self, expr: &Expr) -> String {
        if let Some(value) = self.fold(expr) {
            return self.constant(&expr.ty, value);
        }
        match &expr.op {
            Op::Local(id) => self.local(*id, expr),
            Op::Option(id) => {
                self.constant(&expr.ty, self.sheet.program.option_values()[id.index()])
            }
            _ if expr.ty == Type::Bool => format!("whether {}", self.condition(expr, true)),
            Op::Field(slot) | Op::Unmodified(slot) => self.slot(slot),
            Op::KindValue(field, kind) => {
                self.slot(&Slot { field: *field, of: Some(kind.clone()) })
            }
            Op::NamedPlace(id) => self.place(*id),
            Op::Otherwise(both) => {
                format!("{}, or failing that {}", self.value(&both[0]), self.value(&both[1]))
            }
            Op::Math(math, both) => self.sum(*math, both),
            Op::If(parts) => self.alternatives(parts),
            Op::Call(function, arguments) => self
                .inlined(expr, Self::value)
                .unwrap_or_else(|| self.call(self.program[*function].rule, arguments)),
            Op::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
            Op::List(items) if items.is_empty() => "none".to_owned(),
            Op::List(items) => listed(items.iter().map(|item| self.value(item)), "and"),
            Op::Select(selection) => self.selection(expr, selection),
            Op::Reduce(reduction, list) => self.reduction(*reduction, list),
            Op::Viewed(both) => {
                format!("{} as {} knows it", self.value(&both[1]), self.value(&both[0]))
            }
            Op::Quietly(inner) => self.value(inner),
            Op::Dice(dice) => self.dice(dice),
            Op::Throw(dice) => format!("a throw of {}", self.operand(dice)),
            Op::Random(list) => format!("{}, drawn by lot", self.one_of(list)),
            Op::Cards(act, values) => format!("the card, when you {}", self.transfer(*act, values)),
            Op::Shuffled(list) => format!("{}, shuffled", self.value(list)),
            Op::Choose(choose) => {
                let side = possessive(&self.value(&choose.side));
                format!("{side} choice of {}", self.one_of(&choose.from))
            }
            Op::Create(parts) => {
                let [kind, side, place] = &**parts;
                let mut text = match self.fold(kind) {
                    Some(_) => format!("a new {}", self.value(kind)),
                    None => format!("a new unit ({})", self.value(kind)),
                };
                for (joint, part) in [(" for ", side), (" at ", place)] {
                    if self.fold(part) != Some(NONE) {
                        text += &format!("{joint}{}", self.value(part));
                    }
                }
                text
            }
            _ => self.program.source_words(expr.span),
        }
    }

    /// A value that other words can follow.
    pub(super) fn operand(&self, expr: &Expr) -> String {
        let text = self.value(expr);
        let runs_on =
            [" where ", ", ", " if "].iter().any(|joint| unbracketed(&text).contains(joint));
        if runs_on { format!("({text})") } else { text }
    }

    pub(super) fn slot(&self, slot: &Slot) -> String {
        let name = self.term(self.program[slot.field].rule);
        match &slot.of {
            Some(owner) => format!("{} {name}", possessive(&self.operand(owner))),
            None => name,
        }
    }

    pub(super) fn call(&self, rule: RuleId, arguments: &[Expr]) -> String {
        let values: Vec<String> = arguments.iter().map(|it| self.value(it)).collect();
        match values.is_empty() {
            true => self.term(rule),
            false => format!("{} ({})", self.term(rule), values.join(", ")),
        }
    }

    fn place(&self, id: PlaceNameId) -> String {
        let mut entries = self.program.maps.iter().flat_map(|map| &map.legend);
        let title = entries.find(|entry| entry.name == Some(id)).and_then(|it| it.title.clone());
        title.unwrap_or_else(|| spaced(&self.program[id]))
    }

    fn alternatives(&self, [condition, yes, no]: &[Expr; 3]) -> String {
        if let Some(holds) = self.fold(condition) {
            return self.value(if holds != 0 { yes } else { no });
        }
        let first = format!("{} if {}", self.value(yes), self.condition(condition, true));
        match self.fold(no) == Some(0) && matches!(no.ty, Type::Int | Type::Length) {
            true => first,
            false => format!("{first}, otherwise {}", self.value(no)),
        }
    }

    fn sum(&self, math: Math, [left, right]: &[Expr; 2]) -> String {
        use Math::*;
        let is_zero = |part: &Expr| self.fold(part) == Some(part.ty.blank());
        let factor = |part: &Expr| {
            let text = self.operand(part);
            let is_sum = unbracketed(&text).contains(['+', '−']) && self.fold(part).is_none();
            if is_sum { format!("({text})") } else { text }
        };
        let term = |part| self.operand(part);
        match math {
            Ratio if self.fold(right) == Some(1) => self.value(left),
            Add | AddFractions | Subtract | SubtractFractions if is_zero(right) => self.value(left),
            Add | AddFractions if is_zero(left) => self.value(right),
            Subtract | SubtractFractions if is_zero(left) => format!("minus {}", factor(right)),
            Add | AddFractions if matches!(left.op, Op::Math(Add | AddFractions, _)) => {
                format!("{} + {}", self.value(left), term(right))
            }
            Add | AddFractions => format!("{} + {}", term(left), term(right)),
            Subtract | SubtractFractions => format!("{} − {}", term(left), factor(right)),
            Multiply | MultiplyFractions | Scale => format!("{} × {}", factor(left), factor(right)),
            Ratio | DivideFractions | Quotient => format!("{} ÷ {}", factor(left), factor(right)),
            Modulo => format!("the remainder of {} ÷ {}", factor(left), factor(right)),
            Min | MinFraction => format!("the lesser of {} and {}", factor(left), factor(right)),
            Max | MaxFraction => format!("the greater of {} and {}", factor(left), factor(right)),
            Abs | AbsFraction => format!("the size of {}", factor(left)),
            CompareFractions => format!("the sign of ({} − {})", term(left), factor(right)),
            RoundDown => format!("{}, rounded down", self.value(left)),
            RoundUp => format!("{}, rounded up", self.value(left)),
            Round => format!("{}, rounded", self.value(left)),
        }
    }

    fn dice(&self, Dice { count, pool, threshold, rerolled }: &Dice) -> String {
        let mut text = match self.fold(count) {
            _ if pool.die.has_symbols() => {
                let faces: Vec<String> = pool.die.faces().map(|face| pool.die.show(face)).collect();
                let dice = match self.fold(count) {
                    Some(1) => "a die".to_owned(),
                    Some(count) => format!("{count} dice"),
                    None => format!("as many dice as {}", self.operand(count)),
                };
                format!("{dice} marked {}", listed(faces.into_iter(), "and"))
            }
            Some(1) => pool.die.to_string(),
            Some(count) => format!("{count}{}", pool.die),
            None => format!("as many {} as {}", pool.die, self.operand(count)),
        };
        let faces = |comparison, face: &str| match comparison {
            Comparison::Less => format!("less than {face}"),
            Comparison::Equal => face.to_owned(),
            Comparison::LessOrEqual => format!("{face} or less"),
            Comparison::Greater => format!("more than {face}"),
            Comparison::NotEqual => format!("anything but {face}"),
            Comparison::GreaterOrEqual => format!("{} or more", face.trim_end_matches('+')),
        };
        if let Some(Reroll { comparison, face, once }) = pool.reroll {
            let often = if once { " once" } else { "" };
            let face =
                face.map(|it| pool.die.show(it)).or(rerolled.as_ref().map(|it| self.value(it)));
            text += &format!(", rerolling {}{often}", faces(comparison, &face.unwrap_or_default()));
        }
        text.extend(pool.explodes.then_some(", throwing again on the highest face"));
        text.extend(pool.keep.map(|keep| match keep {
            Keep::Highest(count) => format!(", keeping the highest {count}"),
            Keep::Lowest(count) => format!(", keeping the lowest {count}"),
            Keep::AllButHighest(count) => format!(", dropping the highest {count}"),
            Keep::AllButLowest(count) => format!(", dropping the lowest {count}"),
        }));
        if let (Some(test), Some(threshold)) = (pool.successes, threshold) {
            text += &format!(", counting each that shows {}", faces(test, &self.value(threshold)));
        }
        text
    }

    pub(super) fn builtin(&self, builtin: Builtin, arguments: &[Expr]) -> String {
        use {Builtin as B, Geometry as G};
        let owned = |noun: &str| {
            let owner = arguments.first().map(|it| self.operand(it)).unwrap_or_default();
            format!("{} {noun}", possessive(&owner))
        };
        let pattern = match builtin {
            B::Team(id) => return format!("the {}", spaced(&self.program[id].name)),
            B::Rival => return owned("rival"),
            B::Region(name) => return spaced(self.program.place_title(name)),
            B::PileSize(pile) => return format!("the size of {}", self.pile(pile, &arguments[0])),
            B::DrawChance(pile) => {
                let (card, pile) = (self.operand(&arguments[0]), self.pile(pile, &arguments[1]));
                return format!("the chance of drawing {card} from {pile}");
            }
            B::Score => return owned("score"),
            B::GradeOf => return owned("grade"),
            B::PlayerOf => return owned("player"),
            B::SideOf => return owned("side"),
            B::KindOf => return owned("kind"),
            B::TerrainOf => return owned("terrain"),
            B::Column => return owned("column"),
            B::Row => return owned("row"),
            B::Table(G::Level) => return owned("level"),
            B::Table(G::Facing) => return owned("facing"),
            B::Table(G::X) => return owned("distance from the west edge"),
            B::Table(G::Y) => return owned("distance from the north edge"),
            B::PlaceOf | B::Table(G::Centre) | B::Distinct => "#0",
            B::Average => "the average of #0",
            B::Turn => "the turn number",
            B::Sides => "the sides",
            B::Seats => "the players",
            B::Winners => "the winners",
            B::MapInUse => "the map in use",
            B::Distance | B::Table(G::Gap(..)) => "the distance from #0 to #1",
            B::Neighbours => "the places next to #0",
            B::Neighbour => "the place #1 of #0",
            B::Hexside => "the hexside between #0 and #1",
            B::Hexsides => "the hexsides",
            B::Edge => "the places on the #0 edge",
            B::Reach(_) => "the places that #0 can reach with a move of #1",
            B::Path(_) | B::Table(G::Route(_)) => "the shortest way for #0 to #1",
            B::Travel(_) | B::Table(G::Travel(_)) => "the cost for #0 to go from #1 to #2",
            B::Item => "number #1 of #0",
            B::Take => "the first #0 of #1",
            B::Join if arguments.iter().all(|it| matches!(it.op, Op::List(_))) => "#0 and #1",
            B::Join => "#0 together with #1",
            B::Without => "#0 except #1",
            B::Table(G::Width) => "the table’s width",
            B::Table(G::Depth) => "the table’s depth",
            B::Table(G::PartOf) => "what #0 is part of",
            B::Table(G::Under) => "the ground under #0",
            B::Table(G::PlacesAt) => "the terrain at #0",
            B::Table(G::Between) => "the terrain between #0 and #1",
            B::Table(G::Along) => "the units between #0 and #1",
            B::Table(G::Bearing) => "the direction from #0 to #1",
            B::Table(G::Spots) => "the spots in #0",
            B::Table(G::Closest) => "the point of #0 nearest to #1",
            B::Table(G::Straight(_)) => "as near as #0 can get in a straight line to #1",
            B::Table(G::Point) if arguments.last().and_then(|it| self.fold(it)) == Some(0) => {
                "(#0, #1)"
            }
            B::Table(G::Point) => "(#0, #1) on level #2",
            B::Table(G::Toward) => "the point #2 from #0 toward #1",
            B::Table(G::Ahead) => "the point #2 from #0 on a bearing of #1",
            B::Occasion(_) => "what has just happened",
            _ => {
                let values: Vec<String> = arguments.iter().map(|it| self.operand(it)).collect();
                return format!("{}({})", builtin.definition().name, values.join(", "));
            }
        };
        self.filled(pattern, arguments)
    }

    /// Puts the arguments in place of `#0`, `#1` and `#2`.
    pub(super) fn filled(&self, pattern: &str, arguments: &[Expr]) -> String {
        let mut pieces = pattern.split('#');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (digit, rest) = piece.split_at_checked(1).unwrap_or_default();
            match digit.parse().ok().and_then(|index: usize| arguments.get(index)) {
                Some(argument) => text += &(self.operand(argument) + rest),
                None => text += &format!("#{piece}"),
            }
        }
        text
    }
}

fn number(ty: &Type, value: i64) -> Option<String> {
    Some(match ty {
        Type::Int => value.to_string(),
        Type::Target if value >= OUT_OF_REACH => "none".to_owned(),
        Type::Target => format!("{value}+"),
        Type::Fraction => Fraction::unpack(value).to_string(),
        Type::Length if value % (INCH / 100) == 0 => format!("{}in", value as f64 / INCH as f64),
        Type::Length if value % MILLIMETRE == 0 => format!("{}mm", value / MILLIMETRE),
        Type::Length => format!("{}in", Fraction::new(value, INCH)?),
        _ => return None,
    })
}
