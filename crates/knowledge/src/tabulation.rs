//! Tables with two axes and schedules, set out in words as one reader knows them.

use schemars::JsonSchema;
use scn_bytecode::show_plain;
use scn_ir::*;
use serde::Serialize;
use ts_rs::TS;

/// The first entry of each row is its heading.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct Tabulation {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How to read it.
    pub note: String,
}

impl Tabulation {
    /// None unless the rule is a table with two axes or a schedule.
    pub fn of(program: &KnownProgram, rule: RuleId) -> Option<Self> {
        let writer = Writer(program);
        match program[rule].class {
            RuleClass::Table => match &program.functions.iter().find(|it| it.rule == rule)?.body {
                FunctionBody::Matrix(matrix) => Some(writer.matrix(matrix)),
                _ => None,
            },
            RuleClass::Schedule => {
                let schedule = program.schedules.iter().find(|it| it.rule == rule)?;
                Some(writer.schedule(schedule)).filter(|it| !it.rows.is_empty())
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Writer<'a>(&'a KnownProgram);

impl Writer<'_> {
    fn matrix(self, matrix: &Matrix) -> Tabulation {
        let axis = |by: &Option<Expr>| by.as_ref().map(|by| self.source(by)).unwrap_or_default();
        let columns = matrix.columns_as_written();
        let heading =
            |it: &&Row<Column>| it.result.odds.clone().unwrap_or_else(|| self.heading(it));
        let row = |row: &Row<Vec<Expr>>| {
            [self.heading(row)]
                .into_iter()
                .chain(row.result.iter().map(|it| self.value(it)))
                .collect()
        };
        let mut note = format!("Find the column by {}", axis(&matrix.columns.by));
        if columns.iter().any(|column| column.result.odds.is_some()) {
            note += ", rounding down; odds beyond the table use its first or last column";
        }
        if let Some(shift) = &matrix.shift {
            note += &format!(
                ". Then move right by {}, or left if that is negative",
                self.source(shift)
            );
        }
        Tabulation {
            headings: [axis(&matrix.rows.by)]
                .into_iter()
                .chain(columns.iter().map(heading))
                .collect(),
            rows: matrix.rows.rows.iter().map(row).collect(),
            note: note + ".",
        }
    }

    fn heading<T>(self, row: &Row<T>) -> String {
        let limit = |limit: &Expr| self.value(limit).trim_end_matches('+').to_owned();
        let pattern = |pattern: &Pattern| match pattern {
            Pattern::Equal(value) => self.value(value),
            Pattern::Between(Some(low), Some(high)) => format!("{} to {}", limit(low), limit(high)),
            Pattern::Between(Some(low), None) => format!("{} or more", limit(low)),
            Pattern::Between(None, high) => {
                format!("{} or less", String::from_iter(high.iter().map(limit)))
            }
            Pattern::Kind(kind) => self.0[*kind].title.clone(),
        };
        let patterns = row.patterns.iter().map(pattern).collect::<Vec<_>>().join(", ");
        match (&row.when, patterns.is_empty()) {
            (None, true) => "any other".to_owned(),
            (None, false) => patterns,
            (Some(when), _) => {
                format!("{patterns} if {}", self.source(when)).trim_start().to_owned()
            }
        }
    }

    fn schedule(self, schedule: &Schedule) -> Tabulation {
        let program = self.0;
        let constant = |value: &Expr| program.constant(value, program.option_values());
        let row = |arrival: &Arrival| {
            let turns: Vec<_> = arrival.turns.iter().map(|turn| self.value(turn)).collect();
            let mut time =
                if turns.is_empty() { "At the start".to_owned() } else { turns.join(", ") };
            match arrival.when.as_ref().map(|when| (when, constant(when))) {
                Some((_, Some(0))) => return None,
                Some((when, None)) => time += &format!(", if {}", self.source(when)),
                _ => {}
            }
            let units = arrival.units.iter().filter_map(|(count, kind)| match constant(count) {
                Some(..=0) => None,
                Some(1) => Some(program[*kind].title.clone()),
                _ => Some(format!("{} × {}", self.value(count), program[*kind].title)),
            });
            let units = Some(units.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty())?;
            Some(vec![
                time,
                units,
                arrival.place.as_ref().map_or("off the map".into(), |it| self.place(it)),
            ])
        };
        Tabulation {
            headings: ["Turn", "Units", "Place"].map(String::from).into(),
            rows: schedule.arrivals.iter().filter_map(row).collect(),
            note: format!("For {}.", program[schedule.side].title),
        }
    }

    fn place(self, place: &Expr) -> String {
        match &place.op {
            Op::List(places) => {
                places.iter().map(|it| self.place(it)).collect::<Vec<_>>().join(" or ")
            }
            _ => self.value(place),
        }
    }

    fn value(self, value: &Expr) -> String {
        let program = self.0;
        if !program.vocabulary().has_all(value) {
            return "?".to_owned();
        }
        match (&value.op, program.constant(value, program.option_values())) {
            _ if program.source_words(value.span) == "-" => "–".to_owned(),
            (_, Some(constant)) => self.constant(&value.ty, constant),
            (Op::Coordinate(name), _) => name.to_string(),
            (Op::NamedPlace(name) | Op::Builtin(Builtin::Region(name), _), _) => {
                program.place_title(*name).to_owned()
            }
            (Op::Builtin(Builtin::Edge, side), _) if let [side] = &side[..] => {
                format!("the {} edge", self.value(side))
            }
            (Op::List(items), _) => {
                items.iter().map(|item| self.value(item)).collect::<Vec<_>>().join(" / ")
            }
            (Op::Select(selection), _) if let Source::Range(ends) = &selection.source => {
                format!("{} to {}", self.value(&ends[0]), self.value(&ends[1]))
            }
            _ => self.source(value),
        }
    }

    fn constant(self, ty: &Type, value: i64) -> String {
        let (program, index) = (self.0, value as usize);
        let title = match ty {
            Type::Bool => return if value == 0 { "no" } else { "yes" }.to_owned(),
            Type::Text => program.texts.get(index),
            Type::Kind => program.kinds.get(index).map(|kind| &kind.title),
            Type::Side => program.sides.get(index).map(|side| &side.title),
            _ => None,
        };
        title.cloned().unwrap_or_else(|| show_plain(program, ty, value).replace('_', " "))
    }

    /// The reader's copy of the source is blank where it names something secret.
    fn source(self, value: &Expr) -> String {
        match self.0.vocabulary().has_all(value) {
            true => self.0.source_words(value.span).replace('_', " "),
            false => "a secret".to_owned(),
        }
    }
}
