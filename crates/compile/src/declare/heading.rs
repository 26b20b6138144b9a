//! What a file says about itself: its language, title, options and types.

use scn_diagnostic::{Code, Span};
use scn_ir::*;
use scn_space::grid::DIRECTIONS;
use scn_syntax::ast::{self, DeclarationKind as D, Name, OptionType};

use crate::LANGUAGE_VERSION;
use crate::checker::{Checked, Checker};
use crate::entries::Entry;
use crate::scope::Global;
use crate::types::Ty;

impl<'a> Checker<'a> {
    pub fn declare_heading(&mut self, entries: &[Entry<'a>]) {
        for entry in entries {
            let span = entry.declaration.span;
            match entry.kind() {
                D::Language(version) if *version != LANGUAGE_VERSION => {
                    let message = format!(
                        "this file is written in language {version}, and this scn reads language {LANGUAGE_VERSION}"
                    );
                    self.error(
                        Code::LanguageVersion,
                        span,
                        &message,
                        "update scn, or correct the number",
                    );
                }
                D::Title { is_pack: false, .. } if self.is_scenario => {
                    self.misplaced(
                        span,
                        "a scenario has one `scenario` line",
                        "a file that others `use` starts with `pack`, or with no heading",
                    );
                }
                D::Title { is_pack: true, title } if span.file != 0 => {
                    self.program.packs.push(Pack { title: title.text.clone(), file: span.file });
                }
                D::Title { is_pack, title } => {
                    self.is_scenario |= !is_pack;
                    self.program.title.clone_from(&title.text);
                    entry.doc.clone_into(&mut self.program.story);
                }
                _ => {}
            }
        }
    }

    pub fn declare_enums(&mut self, entries: &[Entry<'a>]) {
        let directions =
            DIRECTIONS.map(|name| Name { text: name.to_owned(), span: Span::default() });
        self.add_enum("direction", &directions, None);
        for entry in entries {
            if let D::Enum { name, variants } = entry.kind() {
                let id = self.add_enum(&name.text, variants, entry.secret);
                self.declare(name, Global::Enum(id));
            }
        }
    }

    fn add_enum(&mut self, name: &str, variants: &[Name], secret: Option<SecretId>) -> EnumId {
        let id = EnumId::new(self.program.enums.len());
        for (value, variant) in variants.iter().enumerate() {
            let meanings = self.variants.entry(variant.text.clone()).or_default();
            let repeated = meanings.iter().any(|(owner, _)| *owner == id);
            meanings.push((id, value as i64));
            if repeated {
                let message = format!("`{}` is listed twice", variant.text);
                self.error(Code::DuplicateName, variant.span, &message, "remove one");
            }
        }
        let variants = variants.iter().map(|variant| variant.text.clone()).collect();
        self.program.enums.push(Enum { name: name.to_owned(), variants, secret });
        id
    }

    pub fn declare_options(&mut self, entries: &[Entry<'a>]) {
        for (entry, option) in each!(entries, Option) {
            let Ok(ty) = self.option_type(option, entry.secret) else {
                self.declare(&option.name, Global::Broken);
                continue;
            };
            self.declare(&option.name, Global::Option(OptionId::new(self.program.options.len())));
            let rule = self.rule(RuleClass::Option, &option.name, entry);
            self.program.options.push(GameOption { rule, default: ty.blank(), ty, range: None });
        }
    }

    fn option_type(&mut self, option: &ast::OptionDecl, secret: Option<SecretId>) -> Checked<Type> {
        let written = match &option.ty {
            OptionType::OneOf(variants) => {
                return Ok(Type::Enum(self.add_enum(&option.name.text, variants, secret)));
            }
            OptionType::Named(written) => written,
        };
        match self.resolve_type(written)?.base {
            ty @ (Type::Bool
            | Type::Int
            | Type::Target
            | Type::Fraction
            | Type::Length
            | Type::Enum(_)
            | Type::Map) => Ok(ty),
            _ => Err(self.error(
                Code::WrongType,
                written.name.span,
                "an option cannot have this type",
                "an option is a bool, int, target, fraction, length, map, or `one of` some names",
            )),
        }
    }

    pub fn define_options(&mut self, entries: &[Entry<'a>]) {
        for (_, option) in each!(entries, Option) {
            let Some(Global::Option(id)) = self.global(&option.name.text) else { continue };
            if let Some(range) = &option.range {
                self.program.options[id.index()].range = self.option_range(id, range).ok();
            }
            if let Ok(default) = self.option_value(id, &option.default) {
                self.program.options[id.index()].default = default;
            }
        }
    }

    fn option_range(&mut self, id: OptionId, range: &ast::Expr) -> Checked<(i64, i64)> {
        let ty = self.program[id].ty.clone();
        if !matches!(ty, Type::Int | Type::Target | Type::Length) {
            let message = "only whole numbers and lengths can be given a range";
            return Err(self.error(Code::WrongType, range.span, message, "leave out the `in ...`"));
        }
        let (low, high) = self.range_ends(range)?;
        let ty = Ty::from(ty);
        Ok((self.literal(low, &ty)?, self.literal(high, &ty)?))
    }

    pub fn range_ends<'e>(
        &mut self,
        range: &'e ast::Expr,
    ) -> Checked<(&'e ast::Expr, &'e ast::Expr)> {
        match &range.kind {
            ast::ExprKind::Binary(ast::Operator::Range, low, high) => Ok((low, high)),
            _ => Err(self.error(
                Code::WrongType,
                range.span,
                "expected a range",
                "write both ends, as in `1..6`",
            )),
        }
    }

    /// A value for an option, which must be within its range.
    pub fn option_value(&mut self, id: OptionId, written: &ast::Expr) -> Checked<i64> {
        let GameOption { ty, range, rule, .. } = self.program[id].clone();
        let value = self.literal(written, &ty.clone().into())?;
        if range.is_some_and(|(low, high)| !(low..=high).contains(&value))
            || (ty.is_optional() && value == NONE)
        {
            let message =
                format!("the option `{}` cannot have this value", self.program.name(rule));
            return Err(self.error(
                Code::BadOption,
                written.span,
                &message,
                "keep to the option's range, or widen it",
            ));
        }
        Ok(value)
    }

    /// A constant that does not even depend on options.
    pub fn literal(&mut self, written: &ast::Expr, ty: &Ty) -> Checked<i64> {
        let expr = self.constant(written, ty)?;
        self.program.constant(&expr, &[]).ok_or_else(|| {
            self.error(
                Code::NotConstant,
                written.span,
                "this cannot depend on an option",
                "write the value itself",
            )
        })
    }
}
