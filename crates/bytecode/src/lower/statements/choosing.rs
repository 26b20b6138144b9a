//! The condition of `for ... chosen by`, which is asked again before each choice.

use rustc_hash::FxHashSet;
use scn_ir::*;

use crate::instr::*;
use crate::lower::emitter::{Emitter, is_bound_in};

/// Takes the units that no longer meet a condition out of the list in `list`. All the lists from
/// `floor` on may be dropped.
pub fn keep_those_still_due<'a>(
    out: &mut Emitter<'a>,
    list: Reg,
    floor: Reg,
    binder: LocalId,
    condition: &'a Expr,
) {
    let Some(cells) = own_cells(out, binder, condition).filter(|_| out.takes_shortcuts) else {
        return out.keep_where(list, floor, binder, condition);
    };
    let condition_index = out.asm.code.watched_cells.len() as u32;
    out.asm.code.watched_cells.push(cells);
    out.releasing(|out| {
        let changed = out.asm.compute(Read::Changed { list, condition: condition_index });
        out.skipping(|out, done| {
            out.asm.jump_on(Read::Length { list: changed }, false, done);
            let (cursor, mark) = (out.asm.row_of([changed]), out.asm.compute(Instr::BeginList));
            out.for_each_in(cursor, &mut |out, src, next| {
                out.scope.locals.insert(binder, src);
                out.branch(condition, true, next);
                out.asm.emit(Instr::Push { src });
            });
            let failed = out.asm.compute(Instr::EndList { mark });
            out.asm.emit_into(
                list,
                Read::KeepPassed { list, changed, failed, condition: condition_index },
            );
        });
    });
}

/// The cells of a unit's row that a condition reads, if all that it reads is that one unit's.
fn own_cells(out: &Emitter<'_>, binder: LocalId, condition: &Expr) -> Option<Vec<u16>> {
    let (program, analysis) = (out.program, &out.rules.analysis);
    let allowed = Effects::FIXED_READS
        | Effects::READS_UNIT
        | Effects::READS_FIELDS
        | Effects::FAILS
        | Effects::FAILS_ON_NONE;
    let mut is_own = allowed.contains(analysis.of_expr(program, condition));
    condition.walk(&mut |node| {
        if let Node::Expr(Expr { op: Op::Local(local), .. }) = node {
            is_own &= *local == binder || is_bound_in(condition, *local);
        }
    });
    let (mut waiting, mut seen, mut cells) = (vec![condition], FxHashSet::default(), Vec::new());
    while let Some(expr) = waiting.pop().filter(|_| is_own) {
        for (link, _) in analysis.links_of(program, expr) {
            let (Link::Reads(id) | Link::ReadsModified(id)) = link else { continue };
            let field = &out.rules.layout.fields[id.index()];
            if !seen.insert(link) || field.owner == Owner::Place && field.offset.is_none() {
                continue;
            }
            is_own &= field.owner == Owner::Unit
                && field.secret_rules.is_none()
                && !field.is_list
                && program[id].ty != Type::Unit;
            cells.extend(field.offset);
            cells.extend(field.offset.filter(|_| field.secret_to.is_some()).map(|cell| cell + 1));
            for &(modifier, value) in
                out.index.modifiers(id).iter().filter(|_| link == Link::ReadsModified(id))
            {
                is_own &= program[modifier.rule].secret.is_none();
                waiting.extend(modifier.when.iter().chain([value]));
            }
        }
    }
    is_own.then_some(cells)
}
