//! Removes the words that only removed code used: texts, questions, names of places, and source.

use std::collections::BTreeSet;

use scn_diagnostic::Form;

use super::code::Censor;
use crate::*;

pub(super) fn keep_what_is_used(copy: &mut Program, censor: &Censor<'_>) {
    let whole = censor.whole;
    let grades = copy.grades.iter().flat_map(|grades| &grades.table.rows);
    let mut texts: BTreeSet<usize> = grades.map(|row| row.result.title as usize).collect();
    let mut questions = BTreeSet::new();
    // Spaces stand for the source that is removed, so that spans still fit.
    let length = |it: &scn_diagnostic::Source| match it.form {
        Form::Rules | Form::Sheet => it.text.len(),
        Form::Binary => 0,
    };
    let mut sources: Vec<Vec<u8>> = whole.sources.iter().map(|it| vec![b' '; length(it)]).collect();
    let mut visit = |node: Node<'_>| match node {
        Node::Stmt(Stmt { act: Act::For { order: Some((question, _)), .. }, .. }) => {
            questions.insert(question.index());
        }
        Node::Stmt(_) => {}
        Node::Expr(expr) => {
            match &expr.op {
                Op::Const(text) if expr.ty == Type::Text => drop(texts.insert(*text as usize)),
                Op::Choose(choose) => drop(questions.insert(choose.question.index())),
                _ => {}
            }
            let (file, start) = (expr.span.file as usize, expr.span.start as usize);
            let written = whole.sources.get(file).map_or("", |source| source.slice(expr.span));
            // An expression that the compiler made up can span a block, with secrets in it.
            if !written.is_empty() && !written.contains('{') && censor.vocabulary.has_all(expr) {
                sources[file][start..][..written.len()].copy_from_slice(written.as_bytes());
            }
        }
    };
    copy.walk(&mut visit);
    let legends = || copy.maps.iter().flat_map(|map| &map.legend);
    let values = (copy.kinds.iter().flat_map(|kind| &kind.values))
        .chain(copy.sides.iter().flat_map(|side| &side.values))
        .chain(legends().flat_map(|entry| &entry.values))
        .map(|(_, value)| value)
        .chain(copy.fields.iter().flat_map(|field| &field.default));
    values.for_each(|value| value.walk(&mut visit));
    for arrival in copy.schedules.iter().flat_map(|schedule| &schedule.arrivals) {
        let counts = arrival.units.iter().map(|(count, _)| count);
        let parts = arrival.turns.iter().chain(&arrival.when).chain(&arrival.place).chain(counts);
        parts.for_each(|part| part.walk(&mut visit));
    }
    let regions = copy.maps.iter().flat_map(Map::regions).map(|region| region.name);
    let places =
        legends().filter_map(|it| it.name).chain(regions).map(PlaceNameId::index).collect();

    clear_all_but(&texts, copy.texts.iter_mut());
    clear_all_but(&places, copy.place_names.iter_mut());
    clear_all_but(&questions, copy.questions.iter_mut().map(|question| &mut question.prompt));
    for (source, kept) in copy.sources.iter_mut().zip(sources) {
        source.text = String::from_utf8(kept).unwrap_or_default();
    }
}

fn clear_all_but<'a>(used: &BTreeSet<usize>, all: impl Iterator<Item = &'a mut String>) {
    all.enumerate().filter(|(index, _)| !used.contains(index)).for_each(|(_, words)| words.clear());
}
