//! Declarations, and among them those that describe things: sides, units and variables.

use scn_diagnostic::Span;
use scn_grammar::Rule;

use super::parts::name_of;
use super::{Builder, Parts, doc, map};
use crate::ast::*;
use crate::token::{Token, TokenKind};
use crate::tree::Node;

impl Builder {
    pub(super) fn declarations(&mut self, parts: &mut Parts<'_>) -> Vec<Declaration> {
        self.recovering(parts, Rule::lone_declaration, Self::declaration)
    }

    fn declaration(&mut self, node: Node<'_>) -> Option<Declaration> {
        let parts = &mut Parts::of(node);
        let doc = doc::comment(parts);
        let is_unlisted = parts.has(Rule::k_unlisted);
        let mode = if parts.has(Rule::k_override) {
            Mode::Override
        } else if parts.has(Rule::k_extend) {
            Mode::Extend
        } else {
            Mode::New
        };
        let node = parts.next()?;
        let kind = self.declaration_kind(node)?;
        let title = match &kind {
            DeclarationKind::Variable(field) => field.title.clone(),
            _ => title_of(node),
        };
        let (span, extent) = (heading(node), node.span());
        Some(Declaration { doc, title, is_unlisted, mode, kind, span, extent })
    }

    fn declaration_kind(&mut self, node: Node<'_>) -> Option<DeclarationKind> {
        use DeclarationKind as D;
        let rule = node.rule();
        let parts = &mut Parts::of(node);
        let unique = parts.has(Rule::k_unique);
        let is_default = parts.has(Rule::k_default);
        let keyword = parts.next()?.rule();
        Some(match rule {
            Rule::language => D::Language(self.whole(parts)),
            Rule::title => D::Title {
                is_pack: keyword == Rule::k_pack,
                title: parts.name(),
                base: parts.has(Rule::k_based).then(|| parts.skip().name()),
            },
            Rule::import => {
                D::Use { is_path: parts.peek() == Some(Rule::plain_text), target: parts.name() }
            }
            Rule::sheet_import => D::Sheet(SheetUse {
                path: parts.name(),
                sheet: parts.has(Rule::k_sheet).then(|| parts.name()),
                kind: parts.skip().name(),
            }),
            Rule::without => {
                D::Without(parts.all(Rule::unwanted).into_iter().map(unwanted).collect())
            }
            Rule::option => D::Option(self.option(parts)),
            Rule::enumeration => {
                D::Enum { name: parts.name(), variants: variants(parts.past_title().skip())? }
            }
            Rule::seats => D::Seats(parts.names()),
            Rule::team => D::Team { name: parts.name(), sides: self.declarations(parts) },
            Rule::sides => D::Sides(self.sides(parts)),
            Rule::kind => D::Kind(Kind { is_default, ..self.kind(parts, keyword, unique) }),
            Rule::pile => D::Pile(super::cards::pile(self, node)?),
            Rule::variable => D::Variable(self.field(parts, Doc::default())?),
            Rule::track => D::Track(self.track(parts)),
            Rule::function | Rule::table => D::Function(self.function(parts, keyword)),
            Rule::random_event => D::RandomEvent(self.random_event(parts)),
            Rule::event => D::Event(self.event(parts)),
            Rule::handler => D::Handler(self.handler(parts, keyword == Rule::k_before)),
            Rule::modifier => D::Modifier(self.modifier(parts)?),
            Rule::movement => D::Movement(self.movement(parts)),
            Rule::sight => {
                D::Sight { obstacle: parts.parameter()?, blocked: self.when(parts.skip())? }
            }
            Rule::schedule => D::Schedule(super::schedule::schedule(self, parts)),
            Rule::map => D::Map(map::map(self, parts)),
            Rule::setup => D::Setup(Setup {
                name: parts.optional_name(Rule::plain_text),
                body: self.block(parts),
            }),
            Rule::turn => D::Turn(self.invocations(parts)),
            Rule::phase | Rule::phase_condition => D::Phase(self.phase(parts)),
            Rule::action => D::Action(self.action(parts)),
            Rule::brief => {
                D::Brief { to: self.values_after(parts, Rule::k_for), text: doc::prose(parts) }
            }
            Rule::section => D::Section { name: parts.name(), when: self.when(parts) },
            Rule::victory => D::Victory(self.declarations(parts)),
            Rule::points => D::Points(self.points(parts)),
            Rule::ending => D::Ending(self.ending(parts)),
            Rule::grades => D::Grades(self.grades(parts)),
            Rule::winner => D::Winner(self.expr(parts)),
            Rule::measure => D::Measure { name: parts.name(), value: self.expr(parts.skip()) },
            Rule::secret_rules => D::Secret {
                name: parts.name(),
                to: self.values_after(parts, Rule::k_to).unwrap_or_default(),
                rules: self.declarations(parts),
            },
            Rule::doctrine => D::Doctrine(self.doctrine(parts)),
            Rule::test => D::Test(self.test(parts)),
            _ => return None,
        })
    }

    fn option(&mut self, parts: &mut Parts<'_>) -> OptionDecl {
        OptionDecl {
            name: parts.name(),
            ty: parts.past_title().has(Rule::p_colon).then(|| match variants(parts) {
                Some(variants) => OptionType::OneOf(variants),
                None => OptionType::Named(parts.type_name()),
            }),
            range: self.after(parts, Rule::k_in),
            default: self.expr(parts.skip()),
        }
    }

    fn sides(&mut self, parts: &mut Parts<'_>) -> Sides {
        Sides {
            names: parts.names(),
            title: parts.optional_name(Rule::plain_text),
            numbered: self.after(parts, Rule::k_numbered),
            unplayed: parts.has(Rule::k_unplayed),
            played_by: parts.has(Rule::k_played).then(|| self.expr(parts.skip())),
            when: self.when(parts),
            members: self.members(parts),
        }
    }

    fn kind(&mut self, parts: &mut Parts<'_>, keyword: Rule, unique: bool) -> Kind {
        Kind {
            class: match keyword {
                Rule::k_trait => KindClass::Trait,
                Rule::k_record => KindClass::Record,
                Rule::k_card => KindClass::Card,
                Rule::k_chit => KindClass::Chit,
                Rule::k_terrain => KindClass::Terrain,
                _ => KindClass::Unit,
            },
            unique,
            is_default: false,
            name: parts.name(),
            title: parts.optional_name(Rule::plain_text),
            parents: parts.parents(),
            members: self.members(parts),
        }
    }

    pub(super) fn members(&mut self, parts: &mut Parts<'_>) -> Vec<Member> {
        let members = parts.take(Rule::members).map(|node| Parts::of(node).all(Rule::member));
        members.into_iter().flatten().filter_map(|node| self.member(node)).collect()
    }

    fn member(&mut self, node: Node<'_>) -> Option<Member> {
        let parts = &mut Parts::of(node);
        let doc = doc::comment(parts);
        if let Some(field) = self.field(parts, doc) {
            return Some(Member::Field(Box::new(field)));
        }
        let parts = &mut Parts::of(parts.next()?);
        Some(if parts.has(Rule::k_masked) {
            Member::MaskedAs(parts.skip().name())
        } else if parts.has(Rule::k_drawn) {
            match parts.skip().optional_name(Rule::plain_text) {
                Some(path) => {
                    self.carried.push(path.clone());
                    Member::Picture(path)
                }
                None => Member::DrawnAs(parts.name()),
            }
        } else if let Some(word) = parts.take(Rule::k_counter) {
            let line = |mut parts: Parts<'_>| CounterLine {
                name: parts.name(),
                is_condition: parts.has(Rule::k_when),
                value: self.expr(&mut parts),
            };
            let lines = parts.all(Rule::counter_line).into_iter().map(Parts::of);
            Member::Counter(word.span(), lines.map(line).collect())
        } else {
            Member::Setting(parts.name(), parts.next().map(|value| self.expr_of(value)))
        })
    }

    pub(super) fn field(&mut self, parts: &mut Parts<'_>, doc: Doc) -> Option<Field> {
        let is_unlisted = parts.has(Rule::k_unlisted);
        let parts = &mut Parts::of(parts.take(Rule::field)?);
        Some(Field {
            doc,
            name: parts.name(),
            title: parts.optional_name(Rule::plain_text),
            is_unlisted,
            ty: parts.skip().type_name(),
            default: self.after(parts, Rule::p_equals),
            each_turn: parts.has(Rule::k_each) && parts.has(Rule::k_turn),
            secrecy: self.secrecy(parts),
            shown: parts.has(Rule::k_shown),
        })
    }

    pub(super) fn secrecy(&mut self, parts: &mut Parts<'_>) -> Option<Secrecy> {
        let node = parts.take(Rule::secrecy)?;
        let span = node.span();
        Some(Secrecy { to: self.after(Parts::of(node).skip(), Rule::k_to), span })
    }

    fn track(&mut self, parts: &mut Parts<'_>) -> Track {
        Track {
            name: parts.name(),
            range: self.expr(parts.past_title().skip()),
            start: self.after(parts, Rule::p_equals),
            secrecy: self.secrecy(parts),
            thresholds: (parts.all(Rule::threshold).into_iter().map(Parts::of))
                .map(|mut parts| Threshold {
                    doc: doc::comment(&mut parts),
                    at: self.expr(parts.skip()),
                    body: self.block(&mut parts),
                })
                .collect(),
        }
    }
}

/// Other declarations have their titles among their own parts.
fn title_of(declared: Node<'_>) -> Option<Name> {
    use Rule::{enumeration, event, function, movement, option, table, track};
    let sorts = [option, enumeration, track, function, table, event, movement];
    let title = declared.children().find(|part| part.rule() == Rule::plain_text);
    title.filter(|_| sorts.contains(&declared.rule())).map(name_of)
}

fn variants(parts: &mut Parts<'_>) -> Option<Vec<Variant>> {
    let written = Parts::of(parts.take(Rule::one_of)?).skip().skip().all(Rule::variant);
    let variant = |mut parts: Parts<'_>| Variant {
        doc: doc::comment(&mut parts),
        name: parts.name(),
        title: parts.optional_name(Rule::plain_text),
    };
    Some(written.into_iter().map(Parts::of).map(variant).collect())
}

fn unwanted(node: Node<'_>) -> Unwanted {
    let mut words: Vec<_> = node.children().collect();
    let last = words.pop();
    Unwanted {
        sort: words.first().copied().map(name_of),
        name: last.map(name_of).unwrap_or_default(),
        is_quoted: last.is_some_and(|it| it.rule() == Rule::plain_text),
    }
}

/// A declaration's first line, up to its block.
fn heading(node: Node<'_>) -> Span {
    let ends_it = |token: &Token<'_>| token.text == "{" || token.kind == TokenKind::LineEnd;
    let line = node.tokens().iter().take_while(|token| !ends_it(token));
    let end = line.filter(|token| token.is_code()).last().map_or(0, Token::end);
    let written = node.tree().text().get(node.range().start..end).unwrap_or_default();
    let start = node.range().start;
    // A long text has lines of its own.
    node.tree().span(start..start + written.lines().next().map_or(0, str::len))
}
