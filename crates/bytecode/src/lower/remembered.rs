//! Which definitions have their answers remembered until something that they read changes.

use scn_ir::*;

use crate::instr::MAX_REMEMBERED_ARGUMENTS;

/// The machine knows of every change to these. Sight and movement have caches of their own.
const WATCHED_READS: Effects = Effects::FIXED_READS
    .union(Effects::READS_UNIT)
    .union(Effects::READS_UNITS)
    .union(Effects::READS_PLACE_FIELDS)
    .union(Effects::READS_FIELDS)
    .union(Effects::READS_KNOWLEDGE);

pub struct Remembered {
    /// By function.
    functions: Vec<bool>,
    /// By field: whether any of those functions may read it.
    fields: Vec<bool>,
}

impl Remembered {
    pub fn new(program: &Program, analysis: &Analysis) -> Self {
        let allowed = WATCHED_READS | Effects::FAILS | Effects::FAILS_ON_NONE;
        let qualifies = |(index, function): (usize, &Function)| {
            allowed.contains(analysis.of_function(FunctionId::new(index)))
                && function.parameters.len() <= MAX_REMEMBERED_ARGUMENTS
                && !function.parameters.iter().any(|parameter| parameter.ty.is_list())
                && is_costly(function)
        };
        let functions: Vec<bool> = program.functions.iter().enumerate().map(qualifies).collect();

        let (mut fields, mut is_reached) = (vec![false; program.fields.len()], functions.clone());
        let (mut waiting, mut reads_modified) = (Vec::new(), false);
        for (function, _) in program.functions.iter().zip(&functions).filter(|(_, is)| **is) {
            function.walk(&mut |node| waiting.push(node));
        }
        while let Some(node) = waiting.pop() {
            match analysis.link(program, node) {
                Some(Link::Calls(id)) if !std::mem::replace(&mut is_reached[id.index()], true) => {
                    program[id].walk(&mut |node| waiting.push(node))
                }
                Some(Link::Reads(field)) => fields[field.index()] = true,
                Some(Link::ReadsModified(field)) => {
                    fields[field.index()] = true;
                    if !std::mem::replace(&mut reads_modified, true) {
                        modifier_code(program)
                            .for_each(|it| it.walk(&mut |node| waiting.push(node)));
                    }
                }
                _ => {}
            }
        }
        Self { functions, fields }
    }

    pub fn has(&self, function: FunctionId) -> bool {
        self.functions[function.index()]
    }

    /// Whether setting a field could change an answer.
    pub fn rests_on(&self, field: FieldId) -> bool {
        self.fields[field.index()]
    }
}

/// Whether its own body works something out for each of many units or places.
fn is_costly(function: &Function) -> bool {
    let mut is_costly = false;
    function.walk(&mut |node| {
        let Node::Expr(Expr { op: Op::Select(selection), .. }) = node else { return };
        let is_long = match &selection.source {
            Source::Units(units) => units.at.is_none(),
            Source::Places(_) => true,
            Source::List(list) => matches!(list.op, Op::Call(..)),
            Source::Range(_) => false,
        };
        let Selection { filter, order, mapped, .. } = &**selection;
        is_costly |= is_long && (filter.is_some() || order.is_some() || mapped.is_some());
    });
    is_costly
}

fn modifier_code(program: &Program) -> impl Iterator<Item = &Expr> {
    let modifiers = program.modifiers.iter();
    modifiers.flat_map(|it| it.when.iter().chain(it.changes.iter().map(|(_, value)| value)))
}
