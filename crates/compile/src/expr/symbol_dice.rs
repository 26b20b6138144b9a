//! Dice whose faces are the values of a type.

use scn_diagnostic::{Code, Diagnostic, Span, join_and};
use scn_ir::*;
use scn_syntax::ast::{self, ExprKind, Name};

use super::ExprChecker;
use crate::errors::{Checked, Reported};
use crate::types::Ty;

pub fn die(
    exprs: &mut ExprChecker<'_, '_>,
    faces: &[Name],
    want: Option<&Ty>,
    span: Span,
) -> Checked<Die> {
    let of = type_of(exprs, faces, want, span)?;
    let variants = &exprs.draft.program[of].variants;
    let value = |face: &Name| {
        exprs.draft.notes().value(of, &face.text, face.span);
        let value = variants.iter().position(|variant| *variant == face.text).unwrap_or(0);
        (value as i32, face.text.clone())
    };
    let faces = faces.iter().map(value).collect();
    exprs.draft.symbols.face_types.push(of);
    Ok(Die::Symbols { of, faces })
}

/// The type that has all of these values.
fn type_of(
    exprs: &mut ExprChecker<'_, '_>,
    faces: &[Name],
    want: Option<&Ty>,
    span: Span,
) -> Checked<EnumId> {
    let enums = &exprs.draft.program.enums;
    let shared = |id: &EnumId| {
        faces.iter().filter(|face| enums[id.index()].variants.contains(&face.text)).count()
    };
    let types = (0..enums.len()).map(EnumId::new);
    let fitting: Vec<EnumId> = types.clone().filter(|id| shared(id) == faces.len()).collect();
    let wanted = want.map(|ty| ty.base.element().unwrap_or(&ty.base));
    let is_wanted = |id: &&EnumId| wanted == Some(&Type::Enum(**id));
    match (fitting.iter().find(is_wanted), &fitting[..]) {
        (Some(&id), _) | (None, &[id] | &[DIRECTION, id]) => return Ok(id),
        (None, []) => {}
        (None, several) => {
            let types = join_and(several.iter().map(|id| format!("`{}`", enums[id.index()].name)));
            let message = format!("these faces are values of both {types}");
            let hint = "write which type is meant, as in `roll battle(n: int): list of TYPE = ...`";
            return exprs.errors.refuse(Code::WrongType, span, &message, hint);
        }
    }
    let mut symbols: Vec<String> = Vec::new();
    for face in faces.iter().take(MAX_FACES) {
        symbols.extend((!symbols.contains(&face.text)).then(|| face.text.clone()));
    }
    if exprs.scope.is_lone_expression && faces.len() <= MAX_FACES {
        return Ok(declare(exprs, symbols));
    }
    if faces.iter().any(|face| exprs.errors.was_broken(&face.text)) {
        return Err(Reported);
    }
    let nearest = types.filter(|id| shared(id) > 0).max_by_key(shared).map(|id| &enums[id.index()]);
    let stray = nearest.and_then(|ty| faces.iter().find(|face| !ty.variants.contains(&face.text)));
    let Some((ty, Name { text, span })) = nearest.zip(stray) else {
        let hint = format!("declare them with: type Face: one of {}", symbols.join(", "));
        let message = "a die's faces are numbers, or the values of a type";
        return exprs.errors.refuse(Code::UnknownName, span, message, &hint);
    };
    let error = Diagnostic::error(Code::UnknownName, format!("`{text}` is no `{}`", ty.name));
    let error = error.at(*span).suggest(text, ty.variants.iter().map(String::as_str));
    Err(exprs.errors.report(error.or_hint(format!("add it to `type {}`", ty.name))))
}

/// An expression that is asked about from outside has nowhere else to declare its symbols.
fn declare(exprs: &mut ExprChecker<'_, '_>, variants: Vec<String>) -> EnumId {
    let id = EnumId::new(exprs.draft.program.enums.len());
    for (variant, value) in variants.iter().zip(0..) {
        exprs.draft.symbols.variants.entry(variant.clone()).or_default().push((id, value));
    }
    let (name, variant_rules) = ("face".to_owned(), Vec::new());
    exprs.draft.program.enums.push(Enum {
        name,
        variants,
        rule: None,
        variant_rules,
        secret: None,
    });
    id
}

/// A face on a test's `dice` line: a number, or a symbol of one of the scenario's dice.
pub fn face_in_test(exprs: &mut ExprChecker<'_, '_>, written: &ast::Expr) -> Checked<Expr> {
    let symbols = &exprs.draft.symbols;
    let meanings = match &written.kind {
        ExprKind::Name(name) if !exprs.scope.has_local(name) => symbols.variants.get(name),
        _ => None,
    };
    let of = meanings.into_iter().flatten().find(|(id, _)| symbols.face_types.contains(id));
    let want = of.map_or(Type::Int, |(id, _)| Type::Enum(*id));
    let face = exprs.expr(written, Some(&want.into()))?;
    match face.expr.ty {
        Type::Enum(id) if exprs.draft.symbols.face_types.contains(&id) => Ok(face.expr),
        _ => exprs.types().convert(face, Type::Int),
    }
}
