//! Where a unit must go to be allowed an action, and what else must hold for the journey to be worth
//! making. Errands one after another make a chain such as "fetch the key, then go to the door".

use scn_ir::*;

use super::quoting::{ACTOR_MARK, Names, Quote, names_given, names_in, quote};
use super::setting::Setting;

/// How many definitions deep to look.
const MOST_DEPTH: u32 = 3;

/// A site, or a list of sites any of which will do.
pub struct Goal {
    pub text: String,
    pub ty: Type,
}

pub struct Errand {
    pub goal: Goal,
    /// That the unit is of the action's kind, if not all of the side's are.
    pub kind: Option<String>,
    pub conditions: Vec<String>,
}

pub fn errand(setting: &Setting<'_>, action: &Action) -> Option<Errand> {
    let (program, mut names) = (setting.program, names_in(action));
    let mut finder = Finder::new(setting, 0);
    let is_some_only =
        |kind: &KindId| setting.own_kinds.iter().any(|&own| !program.is_a(own, *kind));
    let kind = action.subject.as_ref()?.kind.filter(is_some_only);
    let kind = kind.map(|kind| format!("$ is {}", setting.kind_name(kind)));
    for clause in &action.offer {
        match clause {
            Clause::Let(local, value) => {
                names.extend(quote(setting, value, &names).map(|it| (*local, it)))
            }
            Clause::Requires { condition, .. } => finder.condition(condition, &names),
            Clause::Pick(pick) if pick.valid.is_none() => {
                finder.goal =
                    finder.goal.take().or_else(|| finder.around(&pick.candidates, &names));
            }
            Clause::Pick(_) => {}
        }
    }
    let named = |text: &str| text.replace(ACTOR_MARK, "actor");
    let mut goal = finder.goal?;
    if goal.ty == Type::Place.list() && !finder.of_goal.is_empty() {
        goal.text = format!("here in ({}) where {}", goal.text, finder.of_goal.join(" and "));
    }
    goal.text = named(&goal.text);
    Some(Errand { goal, kind, conditions: finder.conditions.iter().map(|it| named(it)).collect() })
}

struct Finder<'a> {
    setting: &'a Setting<'a>,
    depth: u32,
    goal: Option<Goal>,
    conditions: Vec<String>,
    /// What is asked of the place where the unit stands, which they call `here`.
    of_goal: Vec<String>,
}

/// An expression without the conversion of a unit or a place to where it is.
pub fn bare(expr: &Expr) -> &Expr {
    match &expr.op {
        Op::Builtin(
            Builtin::PlaceOf | Builtin::Table(Geometry::Under | Geometry::Centre),
            values,
        ) => bare(&values[0]),
        _ => expr,
    }
}

fn is_called(setting: &Setting<'_>, name: &str, expr: &Expr, names: &Names) -> bool {
    quote(setting, bare(expr), names).is_some_and(|it| it.text == name)
}

impl Goal {
    /// None if the expression is no site, or a doctrine could not work it out.
    pub fn at(setting: &Setting<'_>, site: &Expr, names: &Names) -> Option<Self> {
        let site = bare(site);
        let is_site = Site::of(site.ty.element().unwrap_or(&site.ty)).is_some()
            && !matches!(site.op, Op::Const(_));
        let text = quote(setting, site, names).filter(|_| is_site)?.text;
        Some(Self { text, ty: site.ty.clone() })
    }

    /// The type of the site, or of each.
    pub fn item(&self) -> &Type {
        self.ty.element().unwrap_or(&self.ty)
    }
}

/// Where a condition wants a unit to be. `traveller` is that unit, as `names` make it read.
pub fn place_for(
    setting: &Setting<'_>,
    traveller: &str,
    condition: &Expr,
    names: &Names,
) -> Option<Goal> {
    let is_traveller = |expr: &Expr| is_called(setting, traveller, expr, names);
    let other =
        |pair: &[Expr]| Goal::at(setting, &pair[1 - pair.iter().position(is_traveller)?], names);
    match &condition.op {
        Op::Compare(Comparison::Equal | Comparison::Less | Comparison::LessOrEqual, sides) => {
            match &sides[0].op {
                Op::Builtin(Builtin::Distance | Builtin::Table(Geometry::Gap(..)), ends) => {
                    other(ends)
                }
                _ if sides[0].ty == Type::Place => other(&sides[..]),
                _ => None,
            }
        }
        Op::Builtin(Builtin::Table(Geometry::Inside), pair) => other(pair),
        Op::Contains(pair) if pair[0].ty == Type::Place => other(&pair[..]),
        Op::Is(place, kind) if place.ty == Type::Place && is_traveller(place) => {
            Some(Goal { text: setting.kind_name(*kind).to_owned(), ty: Type::Place.list() })
        }
        _ => None,
    }
}

impl<'a> Finder<'a> {
    fn new(setting: &'a Setting<'a>, depth: u32) -> Self {
        Self { setting, depth, goal: None, conditions: Vec::new(), of_goal: Vec::new() }
    }

    /// Takes each part of a condition as the goal, as a condition that going there does not change, as
    /// one that the goal must meet, or as none of those.
    fn condition(&mut self, expr: &Expr, names: &Names) {
        if let Op::And(parts) = &expr.op {
            parts.iter().for_each(|part| self.condition(part, names));
        } else if !self.depends_on_whereabouts(expr) {
            let is_constant =
                self.setting.program.constant(expr, &self.setting.rules.options).is_some();
            self.conditions.extend(
                quote(self.setting, expr, names).filter(|_| !is_constant).map(|it| it.text),
            );
        } else if let Some((body, names)) = self.inlined(expr, names) {
            self.depth += 1;
            self.condition(body, &names);
            self.depth -= 1;
        } else if let Some(goal) = self.goal_of(expr, names).filter(|_| self.goal.is_none()) {
            self.goal = Some(goal);
        } else {
            let text = quote(self.setting, expr, names).filter(|it| it.text.contains("$.place"));
            let text = text.map(|it| it.text.replace("$.place", "here"));
            self.of_goal.extend(text.filter(|it| !it.contains('$')));
        }
    }

    fn depends_on_whereabouts(&self, expr: &Expr) -> bool {
        let effects = self.setting.rules.analysis.of_expr(self.setting.program, expr);
        effects.intersects(Effects::READS_UNIT | Effects::READS_UNITS | Effects::USES_SIGHT)
    }

    fn looks_for_units(&self, list: &Expr) -> bool {
        self.setting
            .rules
            .analysis
            .of_expr(self.setting.program, list)
            .contains(Effects::READS_UNITS)
    }

    fn inlined(&self, expr: &Expr, names: &Names) -> Option<(&'a Expr, Names)> {
        let Op::Call(function, values) = &expr.op else { return None };
        let FunctionBody::Value(body) = &self.setting.program[*function].body else { return None };
        (self.depth < MOST_DEPTH).then(|| (body, names_given(self.setting, values, names)))
    }

    fn goal_of(&self, condition: &Expr, names: &Names) -> Option<Goal> {
        match &condition.op {
            Op::Reduce(Reduction::Any, list) => self.around(list, names),
            _ => place_for(self.setting, "$", condition, names),
        }
    }

    /// For a selection of what is near the unit: all that it would hold if the unit were near.
    fn around(&self, list: &Expr, names: &Names) -> Option<Goal> {
        let setting = self.setting;
        if let Some((body, names)) = self.inlined(list, names) {
            return Finder::new(setting, self.depth + 1).around(body, &names);
        }
        let selection = match &list.op {
            Op::Builtin(Builtin::Take, values) => return self.around(values.last()?, names),
            Op::Select(selection) if selection.mapped.is_none() => selection,
            _ => return None,
        };
        let (mut filter, mut inner) = (Finder::new(setting, self.depth), names.clone());
        inner.insert(selection.binder, Quote::fixed("it"));
        selection.filter.iter().for_each(|condition| filter.condition(condition, &inner));
        let is_filtered_by_nearness = filter.goal.is_some_and(|goal| goal.text == "it");
        let source = match &selection.source {
            Source::Units(units) => {
                let centre = units.at.as_ref().or(units.within.as_ref().map(|[_, centre]| centre));
                if !is_filtered_by_nearness && !is_called(setting, "$", centre?, names) {
                    return None;
                }
                filter
                    .conditions
                    .push(format!("it != $ and it.{} is not none", setting.whereabouts()));
                let (kind, own) = (units.kind?, &setting.own_kinds);
                let name = setting.kind_name(kind);
                // Most of a side's own kinds are only friends or enemies, which are aims already.
                match own.iter().filter(|&&it| setting.program.is_a(it, kind)).count() {
                    0 => name.to_owned(),
                    some if 2 * some <= own.len() => {
                        format!("{name} of {}", quote(setting, units.side.as_ref()?, names)?.text)
                    }
                    _ => return None,
                }
            }
            Source::Places(kind) if is_filtered_by_nearness => {
                setting.kind_name((*kind)?).to_owned()
            }
            Source::List(all) if is_filtered_by_nearness && !self.looks_for_units(all) => {
                quote(setting, all, names)?.text
            }
            Source::List(near) => format!("({})", self.around(near, names)?.text),
            Source::Places(_) | Source::Range(_) => return None,
        };
        let filter = filter.conditions.join(" and ");
        let text = if filter.is_empty() { source } else { format!("{source} where {filter}") };
        Some(Goal { text, ty: list.ty.clone() })
    }
}
