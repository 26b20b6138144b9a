//! Titles for the rules that their authors have given none.

use scn_ir::*;

pub fn make_up_the_rest(program: &mut Program) {
    let regions = program.maps.iter().flat_map(Map::regions).map(|it| (it.rule, &it.title));
    let own = (program.kinds.iter().map(|it| (it.rule, &it.title)))
        .chain(program.sides.iter().map(|it| (it.rule, &it.title)))
        .chain(program.maps.iter().map(|it| (it.rule, &it.title)))
        .chain(program.phases.iter().map(|it| (it.rule, &it.title)))
        .chain(program.piles().map(|(id, pile)| (program[id].rule, &pile.title)))
        .chain(regions);
    let own = own.map(|(rule, title)| (rule, title.clone())).collect();
    set(program, own);
    for rule in program.rules.iter_mut().filter(|rule| rule.title.is_empty()) {
        use RuleClass::*;
        rule.title = match rule.class {
            Trigger => continue,
            Timer if rule.name.contains(' ') => "A delayed effect".to_owned(),
            Option | Field | Definition | Roll | Table | Event | Timer | Movement | Measure
            | Type => capitalised(&spaced(&rule.name)),
            _ => rule.name.clone(),
        };
    }
    let tracks = program.fields.iter().filter_map(|it| Some((it.track.as_ref()?.event, it.rule)));
    let tracks = tracks.map(|(event, rule)| (program[event].rule, program[rule].title.clone()));
    set(program, tracks.collect());
    let untitled = program.handlers.iter().filter(|it| program[it.rule].title.is_empty());
    set(program, untitled.map(|handler| (handler.rule, occasion(program, handler))).collect());
    set(program, of_rows(program));
}

fn set(program: &mut Program, titles: Vec<(RuleId, String)>) {
    for (rule, title) in titles {
        program.rules[rule.index()].title = title;
    }
}

fn occasion(program: &Program, handler: &Handler) -> String {
    let event = &program[program[handler.event].rule];
    let word = if handler.before { "Before" } else { "When" };
    match Happening::of(handler.event) {
        Some(Happening::TurnStart) => "At the start of a turn".to_owned(),
        Some(Happening::TurnEnd) => "At the end of a turn".to_owned(),
        Some(Happening::GameEnd) => "At the end of the game".to_owned(),
        Some(Happening::Created) => "When a unit enters play".to_owned(),
        Some(Happening::Moved) => format!("{word} a unit moves"),
        Some(Happening::Removed) => format!("{word} a unit is removed"),
        Some(Happening::Revealed) => format!("{word} a unit is revealed"),
        Some(Happening::Won) => "When a side wins".to_owned(),
        Some(Happening::Lost) => "When a side loses".to_owned(),
        None if event.secret.is_some() && event.secret != program[handler.rule].secret => {
            "A special rule".to_owned()
        }
        None => event.title.clone(),
    }
}

/// A row has its table's title, and then what it is for if that is plain to all.
fn of_rows(program: &Program) -> Vec<(RuleId, String)> {
    let mut titles = Vec::new();
    for function in &program.functions {
        match &function.body {
            FunctionBody::Table(table) => add_rows(program, function.rule, table, &mut titles),
            FunctionBody::Matrix(matrix) => {
                add_rows(program, function.rule, &matrix.columns, &mut titles);
                add_rows(program, function.rule, &matrix.rows, &mut titles);
            }
            FunctionBody::Value(_) | FunctionBody::Block(_) => {}
        }
    }
    for Handler { rule, reaction, .. } in &program.handlers {
        match reaction {
            Reaction::RandomEvent(table) => add_rows(program, *rule, table, &mut titles),
            Reaction::Points { table, .. } => add_rows(program, *rule, table, &mut titles),
            Reaction::Block(_) | Reaction::Interrupt(_) => {}
        }
    }
    program.grades.iter().for_each(|it| add_rows(program, it.rule, &it.table, &mut titles));
    titles
}

fn add_rows<T>(program: &Program, of: RuleId, table: &Table<T>, to: &mut Vec<(RuleId, String)>) {
    let is_plain = |pattern: &Pattern| match pattern {
        Pattern::Kind(kind) => {
            [None, program[of].secret].contains(&program[program[*kind].rule].secret)
        }
        Pattern::Equal(value) => matches!(value.op, Op::Const(_)),
        Pattern::Between(low, high) => {
            low.iter().chain(high).all(|it| matches!(it.op, Op::Const(_)))
        }
    };
    let (settler, title) = (Settler::new(program, &[], None), program.title_of(of));
    for row in &table.rows {
        let is_plain = !row.patterns.is_empty() && row.patterns.iter().all(is_plain);
        to.push(match settler.patterns_in_words(&row.patterns).filter(|_| is_plain) {
            Some(heading) => (row.rule, format!("{title}: {heading}")),
            None => (row.rule, title.to_owned()),
        });
    }
}
