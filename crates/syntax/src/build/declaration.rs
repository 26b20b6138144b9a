//! Declarations, and among them those that describe things: sides, units, variables and maps.

use scn_diagnostic::Span;
use scn_grammar::Rule;

use super::{Builder, Pair, Parts};
use crate::ast::*;

impl<'a> Builder<'a> {
    pub(super) fn declarations(&mut self, parts: &mut Parts<'a>) -> Vec<Declaration> {
        self.recovering(parts, Rule::lone_declaration, Self::declaration)
    }

    fn declaration(&mut self, pair: Pair<'a>) -> Option<Declaration> {
        let parts = &mut Parts::of(pair);
        let doc = Self::doc(parts);
        let mode = if parts.has(Rule::k_override) {
            Mode::Override
        } else if parts.has(Rule::k_extend) {
            Mode::Extend
        } else {
            Mode::New
        };
        let pair = parts.next()?;
        let start = pair.as_span().start();
        let heading = pair.as_str().split(['\n', '{']).next().unwrap_or("").trim_end();
        let span = Span::new(self.file, start, start + heading.len());
        let extent = self.span(&pair);
        let kind = self.declaration_kind(pair, &doc)?;
        Some(Declaration { doc, mode, kind, span, extent })
    }

    fn declaration_kind(&mut self, pair: Pair<'a>, doc: &str) -> Option<DeclarationKind> {
        use DeclarationKind as D;
        let rule = pair.as_rule();
        let parts = &mut Parts::of(pair);
        let unique = parts.has(Rule::k_unique);
        let keyword = parts.next()?.as_rule();
        Some(match rule {
            Rule::language => D::Language(self.whole(parts)),
            Rule::title => D::Title { is_pack: keyword == Rule::k_pack, title: self.name(parts) },
            Rule::import => {
                D::Use { is_path: parts.peek() == Some(Rule::plain_text), target: self.name(parts) }
            }
            Rule::without => D::Without(
                parts.all(Rule::plain_text).iter().map(|name| self.name_of(name)).collect(),
            ),
            Rule::option => D::Option(self.option(parts)),
            Rule::enumeration => {
                D::Enum { name: self.name(parts), variants: self.one_of(parts.skip())? }
            }
            Rule::seats => D::Seats(self.names(parts)),
            Rule::team => D::Team { name: self.name(parts), sides: self.declarations(parts) },
            Rule::sides => D::Sides(self.sides(parts)),
            Rule::kind => D::Kind(self.kind(parts, keyword, unique)),
            Rule::variable => D::Variable(self.field(parts, doc.to_owned())?),
            Rule::track => D::Track(self.track(parts)),
            Rule::function | Rule::table => D::Function(self.function(parts, keyword)),
            Rule::random_event => D::RandomEvent(self.random_event(parts)),
            Rule::event => D::Event(self.event(parts)),
            Rule::handler => D::Handler(self.handler(parts, keyword == Rule::k_before)),
            Rule::modifier => D::Modifier(self.modifier(parts)?),
            Rule::movement => D::Movement(self.movement(parts)),
            Rule::sight => {
                D::Sight { obstacle: self.parameter(parts)?, blocked: self.when(parts.skip())? }
            }
            Rule::map => D::Map(self.map(parts)),
            Rule::setup => D::Setup(self.block(parts)),
            Rule::turn => D::Turn(self.invocations(parts)),
            Rule::phase => D::Phase(self.phase(parts)),
            Rule::action => D::Action(self.action(parts)),
            Rule::brief => {
                D::Brief { to: self.values_after(parts, Rule::k_for), text: self.prose(parts) }
            }
            Rule::victory => D::Victory(self.declarations(parts)),
            Rule::points => D::Points(self.points(parts)),
            Rule::ending => D::Ending(self.ending(parts)),
            Rule::grades => D::Grades(self.grades(parts)),
            Rule::winner => D::Winner(self.expr(parts)),
            Rule::measure => D::Measure { name: self.name(parts), value: self.expr(parts.skip()) },
            Rule::secret_rules => D::Secret {
                name: self.name(parts),
                to: self.values_after(parts, Rule::k_to).unwrap_or_default(),
                rules: self.declarations(parts),
            },
            Rule::doctrine => D::Doctrine(self.doctrine(parts)),
            Rule::test => D::Test(self.test(parts)),
            _ => return None,
        })
    }

    fn option(&mut self, parts: &mut Parts<'a>) -> OptionDecl {
        OptionDecl {
            name: self.name(parts),
            ty: match self.one_of(parts.skip()) {
                Some(variants) => OptionType::OneOf(variants),
                None => OptionType::Named(self.type_name(parts)),
            },
            range: self.after(parts, Rule::k_in),
            default: self.expr(parts.skip()),
        }
    }

    fn one_of(&self, parts: &mut Parts<'a>) -> Option<Vec<Name>> {
        parts.take(Rule::one_of).map(|pair| self.names(Parts::of(pair).skip().skip()))
    }

    fn sides(&mut self, parts: &mut Parts<'a>) -> Sides {
        Sides {
            names: self.names(parts),
            title: self.optional_name(parts, Rule::plain_text),
            unplayed: parts.has(Rule::k_unplayed),
            played_by: parts.has(Rule::k_played).then(|| self.expr(parts.skip())),
            when: self.when(parts),
            members: self.members(parts),
        }
    }

    fn kind(&mut self, parts: &mut Parts<'a>, keyword: Rule, unique: bool) -> Kind {
        Kind {
            class: match keyword {
                Rule::k_trait => KindClass::Trait,
                Rule::k_terrain => KindClass::Terrain,
                _ => KindClass::Unit,
            },
            unique,
            name: self.name(parts),
            title: self.optional_name(parts, Rule::plain_text),
            parents: self.parents(parts),
            members: self.members(parts),
        }
    }

    pub(super) fn parents(&self, parts: &mut Parts<'a>) -> Vec<Name> {
        parts.has(Rule::p_colon);
        self.names(parts)
    }

    pub(super) fn members(&mut self, parts: &mut Parts<'a>) -> Vec<Member> {
        let members = parts.take(Rule::members).map(|pair| Parts::of(pair).all(Rule::member));
        members.into_iter().flatten().filter_map(|pair| self.member(pair)).collect()
    }

    fn member(&mut self, pair: Pair<'a>) -> Option<Member> {
        let parts = &mut Parts::of(pair);
        let doc = Self::doc(parts);
        if let Some(field) = self.field(parts, doc) {
            return Some(Member::Field(field));
        }
        let parts = &mut Parts::of(parts.next()?);
        Some(if parts.has(Rule::k_masked) {
            Member::MaskedAs(self.name(parts.skip()))
        } else if parts.has(Rule::k_drawn) {
            Member::DrawnAs(self.name(parts.skip()))
        } else {
            Member::Setting(self.name(parts), parts.next().map(|value| self.expr_of(value)))
        })
    }

    pub(super) fn field(&mut self, parts: &mut Parts<'a>, doc: String) -> Option<Field> {
        let parts = &mut Parts::of(parts.take(Rule::field)?);
        Some(Field {
            doc,
            name: self.name(parts),
            ty: self.type_name(parts.skip()),
            default: self.after(parts, Rule::p_equals),
            each_turn: parts.has(Rule::k_each) && parts.has(Rule::k_turn),
            secrecy: self.secrecy(parts),
            shown: parts.has(Rule::k_shown),
        })
    }

    pub(super) fn secrecy(&mut self, parts: &mut Parts<'a>) -> Option<Secrecy> {
        let pair = parts.take(Rule::secrecy)?;
        let span = self.span(&pair);
        Some(Secrecy { to: self.after(Parts::of(pair).skip(), Rule::k_to), span })
    }

    fn track(&mut self, parts: &mut Parts<'a>) -> Track {
        Track {
            name: self.name(parts),
            range: self.expr(parts.skip()),
            start: self.after(parts, Rule::p_equals),
            secrecy: self.secrecy(parts),
            marks: (parts.all(Rule::mark).into_iter().map(Parts::of))
                .map(|mut parts| Threshold {
                    doc: Self::doc(&mut parts),
                    at: self.expr(parts.skip()),
                    body: self.block(&mut parts),
                })
                .collect(),
        }
    }

    fn map(&mut self, parts: &mut Parts<'a>) -> Map {
        let (name, title) = (self.name(parts), self.optional_name(parts, Rule::plain_text));
        let mut legend = Vec::new();
        let ground = match parts.skip().peek() {
            Some(Rule::value) => Ground::Table(self.open_table(parts, &mut legend)),
            Some(Rule::k_areas) => Ground::Areas(self.areas(parts.skip(), &mut legend)),
            _ => Ground::Grid(self.grid(parts, &mut legend)),
        };
        Map { name, title, ground, legend }
    }

    fn grid(&mut self, parts: &mut Parts<'a>, legend: &mut Vec<LegendEntry>) -> Grid {
        let mut grid = Grid {
            hexes: parts.next().is_some_and(|tiling| tiling.as_rule() == Rule::k_hexes),
            with_hexsides: parts.has(Rule::k_with) && parts.has(Rule::k_hexsides),
            drawing: Vec::new(),
        };
        while let Some(pair) = parts.next() {
            if pair.as_rule() == Rule::drawing_row {
                let span = self.span(&pair);
                let text = pair.as_str()[1..].trim_end().to_owned();
                grid.drawing.push(Name { text, span: Span { start: span.start + 1, ..span } });
                continue;
            }
            let span = self.span(&pair);
            let parts = &mut Parts::of(pair);
            legend.push(LegendEntry {
                span,
                symbol: self.name(parts),
                terrain: self.name(parts.skip()),
                name: self.optional_name(parts, Rule::name),
                title: self.optional_name(parts, Rule::plain_text),
                unit: parts.has(Rule::k_with).then(|| (self.name(parts), self.name(parts.skip()))),
                members: self.members(parts),
            });
        }
        grid
    }

    /// A short text, or a long one with each line's indentation removed.
    fn prose(&self, parts: &mut Parts<'a>) -> String {
        let Some(long) = parts.take(Rule::long_text) else { return self.name(parts).text };
        let quoted = crate::normalised(long.as_str());
        quoted[3..quoted.len() - 3].trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
    }
}
