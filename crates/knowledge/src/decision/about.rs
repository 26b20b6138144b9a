//! What a player is told of each value that they could choose: its words, its numbers and its price.

use schemars::JsonSchema;
use scn_diagnostic::join_and;
use scn_ir::*;
use serde::Serialize;
use ts_rs::TS;

use crate::cards::CardFace;
use crate::gate::{KnownDecision, KnownState};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub struct About {
    pub doc: String,
    /// Such as "speed 4in".
    pub facts: Vec<String>,
    /// Each amount that choosing it changes, such as "gold 20 → 17".
    pub price: Vec<String>,
}

impl About {
    /// What the rules say of a value. Its price is for whoever can try it out.
    pub fn of(state: &KnownState<'_>, ty: &Type, value: i64) -> Option<Self> {
        matches!(ty, Type::Kind | Type::Enum(_) | Type::Side | Type::Map).then_some(())?;
        let program = &*state.program();
        let (index, doc_of) =
            (usize::try_from(value).ok()?, |rule: RuleId| program[rule].doc.clone());
        let (doc, facts) = match ty {
            Type::Kind => kind(program, KindId::new(index)),
            Type::Enum(id) => {
                let doc = program.variant_rule(*id, value).map(doc_of).filter(|it| !it.is_empty());
                let members = members(program, ty, value);
                let facts = members.into_iter().chain(table_rows(program, ty, value)).collect();
                (doc.unwrap_or_else(|| sentences_on(program, *id, value)), facts)
            }
            Type::Side => (doc_of(program.sides.get(index)?.rule), Vec::new()),
            Type::Map => (doc_of(program.maps.get(index)?.rule), Vec::new()),
            _ => return None,
        };
        let doc = doc.split("\n\n").next().unwrap_or_default().replace('\n', " ");
        Self { doc, facts, price: Vec::new() }.if_any()
    }

    pub fn if_any(self) -> Option<Self> {
        Some(self).filter(|about| *about != Self::default())
    }
}

/// For each option of a question.
pub fn answers(decision: &KnownDecision<'_>) -> Vec<Option<About>> {
    let about = |values: &[(&Type, i64)]| {
        values.first().and_then(|&(ty, it)| About::of(&decision.state, ty, it))
    };
    decision.options().map(|option| about(&option.values)).collect()
}

fn kind(program: &KnownProgram, id: KindId) -> (String, Vec<String>) {
    if let Some((_, face)) = CardFace::all(program).find(|(card, _)| *card == id) {
        let fact = |(name, value): &(String, String)| format!("{name} {value}").trim().to_owned();
        return (face.text, face.values.iter().map(fact).collect());
    }
    let fact = |(field, start): &(FieldId, Expr)| {
        let rule =
            Some(&program[program[*field].rule]).filter(|it| it.is_listed && it.name != "base");
        fact(program, rule?, start)
    };
    (program[program[id].rule].doc.clone(), program[id].values.iter().filter_map(fact).collect())
}

/// A named value, unless it depends on play or says nothing.
fn fact(program: &KnownProgram, name: &Rule, value: &Expr) -> Option<String> {
    let (ty, settled) = (&value.ty, program.settler().settle(value, &Vec::new())?);
    match (settled.items(), ty) {
        _ if name.title.is_empty() => None,
        ([], _) | ([0], Type::Bool | Type::Int | Type::Length) => None,
        ([NONE], _) if ty.is_optional() => None,
        (_, Type::Bool) => Some(name.term()),
        _ => Some(format!("{} {}", name.term(), program.settled_in_words(ty, &settled))),
    }
}

/// The kinds of unit that belong to a value, as they do to an army.
fn members(program: &KnownProgram, ty: &Type, value: i64) -> Option<String> {
    let settler = program.settler();
    let has_it = |start: &Expr| settler.number(start) == Some(value);
    let belongs = |(field, start): &(FieldId, Expr)| {
        let mut all = program.kinds.iter().flat_map(|kind| &kind.values);
        program[*field].ty == *ty
            && program[program[*field].rule].is_listed
            && has_it(start)
            && all.any(|(other, start)| other == field && !has_it(start))
    };
    // What starts out of sight may be meant as a surprise.
    let is_shown = |kind: &&Kind| {
        kind.class == KindClass::Unit && program.knows(kind.rule) && !kind.starts_hidden
    };
    let kinds =
        program.kinds.iter().filter(is_shown).filter(|kind| kind.values.iter().any(belongs));
    let titles: Vec<&str> = kinds.map(|kind| kind.title.as_str()).collect();
    (!titles.is_empty()).then(|| join_and(titles))
}

/// What each table that goes by this type alone gives for a value.
fn table_rows(program: &KnownProgram, ty: &Type, value: i64) -> impl Iterator<Item = String> {
    program.functions.iter().filter_map(move |function| {
        let (FunctionBody::Table(table), [parameter]) = (&function.body, &function.parameters[..])
        else {
            return None;
        };
        let name =
            Some(&program[function.rule]).filter(|it| it.is_listed && parameter.ty == *ty)?;
        table.by.as_ref().filter(|by| matches!(by.op, Op::Local(_)))?;
        let could_match = |pattern: &Pattern| match pattern {
            Pattern::Equal(other) => program.settler().number(other).is_none_or(|it| it == value),
            _ => true,
        };
        let mut rows = table.rows.iter();
        let row =
            rows.find(|row| row.patterns.is_empty() || row.patterns.iter().any(could_match))?;
        let is_sure =
            |pattern: &Pattern| matches!(pattern, Pattern::Equal(Expr { op: Op::Const(_), .. }));
        (row.when.is_none() && row.patterns.iter().all(is_sure)).then_some(())?;
        fact(program, name, &row.result)
    })
}

/// The sentences of a type's doc comment that name one of its values and no other.
fn sentences_on(program: &KnownProgram, id: EnumId, value: i64) -> String {
    let doc = program[id].rule.map(|rule| program[rule].doc.replace('\n', " ")).unwrap_or_default();
    let padded = |text: &str| {
        let words =
            text.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
        format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase())
    };
    let is_only_about_it = |sentence: &&str| {
        let values = 0..program[id].variants.len() as i64;
        let named = |&other: &i64| {
            padded(sentence).contains(&padded(&program.in_words(&Type::Enum(id), other)))
        };
        values.filter(named).eq([value])
    };
    doc.split_inclusive(". ").filter(is_only_about_it).collect::<String>().trim().to_owned()
}

/// The words of the rule that asks a question, if the reader knows them.
/// A reader's copy of the program need not have the code, so that is looked for in the whole.
pub fn question_doc(program: &Program, known: &KnownProgram, id: QuestionId) -> String {
    let mut found = Vec::new();
    let mut look_in = |rule: RuleId, block: &Block| {
        let mut visit = |node: Node<'_>| {
            if matches!(node, Node::Expr(Expr { op: Op::Choose(it), .. }) if it.question == id) {
                found.push(rule);
            }
        };
        block.iter().for_each(|statement| statement.walk(&mut visit));
    };
    program.phases.iter().for_each(|it| look_in(it.rule, &it.body));
    program.actions.iter().for_each(|it| look_in(it.rule, &it.body));
    // With no title of its own, a procedure's words may be meant only for authors.
    let is_titled =
        |rule: RuleId| !program[rule].title.eq_ignore_ascii_case(&spaced(&program[rule].name));
    program.events.iter().filter(|it| is_titled(it.rule)).for_each(|it| look_in(it.rule, &it.body));
    for function in program.functions.iter().filter(|it| is_titled(it.rule)) {
        if let FunctionBody::Block(block) = &function.body {
            look_in(function.rule, block);
        }
    }
    for handler in &program.handlers {
        if let Reaction::Block(block) = &handler.reaction {
            look_in(handler.rule, block);
        }
    }
    // Which of several rules is asking could be a secret, and the words of another would mislead.
    let rule = (found.first().copied())
        .filter(|&rule| found.iter().all(|&other| other == rule))
        .filter(|&rule| known.knows(rule))
        .map(|rule| &known[rule])
        .filter(|rule| rule.is_listed);
    rule.map(|rule| rule.doc.clone()).unwrap_or_default()
}

/// What a seat has that a choice could spend or bring.
pub struct Holdings {
    /// Each by its owner and field, with its name and its value in words.
    amounts: Vec<((i64, FieldId), String, String)>,
    /// The title of each of its units.
    units: Vec<(u32, String)>,
}

impl Holdings {
    pub fn of(state: &KnownState<'_>) -> Self {
        let program = state.program();
        let sides: Vec<SideId> = state.sides().filter(|it| it.is_own).map(|it| it.id).collect();
        let owners =
            sides.iter().map(|side| (Owner::Side, side.0.into())).chain([(Owner::Game, 0)]);
        let fields =
            owners.flat_map(|(of, owner)| state.fields(of, owner).map(move |it| (owner, it)));
        let amount = |(owner, (field, ty)): (i64, (FieldId, &Type))| {
            let rule = &program[program[field].rule];
            (matches!(ty, Type::Int | Type::Fraction) && rule.is_listed).then_some(())?;
            Some(((owner, field), rule.term(), state.namer().field(field, owner)?.1))
        };
        let own = state.units().filter(|unit| unit.side.is_some_and(|side| sides.contains(&side)));
        Self {
            amounts: fields.filter_map(amount).collect(),
            units: own
                .filter_map(|unit| Some((unit.handle, unit.kind?.title.to_owned())))
                .collect(),
        }
    }

    /// As [`About::price`].
    pub fn spent_since(&self, before: &Self) -> Vec<String> {
        let change = |(key, name, now): &((i64, FieldId), String, String)| {
            let (.., was) = before.amounts.iter().find(|(other, ..)| other == key)?;
            (was != now).then(|| format!("{name} {was} → {now}"))
        };
        self.amounts.iter().filter_map(change).collect()
    }

    /// The new units by kind, such as "zombie ×12".
    pub fn gained_since(&self, before: &Self) -> Vec<String> {
        let mut kinds: Vec<(&str, usize)> = Vec::new();
        for (_, title) in
            self.units.iter().filter(|new| before.units.iter().all(|it| it.0 != new.0))
        {
            match kinds.iter_mut().find(|(other, _)| other == title) {
                Some((_, count)) => *count += 1,
                None => kinds.push((title, 1)),
            }
        }
        kinds.into_iter().map(|(title, count)| format!("{title} ×{count}")).collect()
    }
}
