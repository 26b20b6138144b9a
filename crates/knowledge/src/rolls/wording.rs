//! A roll as a player would say it.

use scn_bytecode::commentary::{Columns, Formula, Label, Roll, Sort};
use scn_ir::*;

use super::dice::{Reported, Thrown};
use crate::amounts::{amount, bound, label_words};
use crate::gate::{KnownState, title_of};

/// What stands for a term that the reader cannot work out.
const SECRET: &str = "a secret number";

/// One roll, for one reader.
pub struct Line<'l> {
    pub state: &'l KnownState<'l>,
    pub roll: &'l Roll,
    pub terms: &'l [Reported],
    /// By term.
    pub is_known: Vec<bool>,
    /// Whether the reader may know more of it than its dice.
    pub is_open: bool,
}

/// A part of a sum, and whether it is taken away.
type Addend<'f> = (&'f Formula, bool);

impl Line<'_> {
    pub fn words(&self) -> Option<String> {
        let throws: Vec<_> = self.terms.iter().flat_map(|term| &term.throws).collect();
        let has_dice = self.roll.terms.iter().any(|term| term.sort == Sort::Dice);
        if throws.is_empty() && (has_dice || self.is_known.contains(&false)) {
            return None;
        }
        let purpose = self.roll.purpose.and_then(|rule| title_of(self.state, rule));
        let name = self.roll.name.as_ref().filter(|_| self.is_open).and_then(|it| self.label(it));
        let heading = match (purpose, name) {
            (Some(purpose), Some(name)) => format!("{purpose} ({name}): "),
            (Some(purpose), None) => format!("{purpose}: "),
            (None, Some(name)) => format!("{}: ", capitalised(&name)),
            (None, None) => String::new(),
        };
        if !self.is_open {
            let faces: Vec<_> = throws.iter().map(|throw| throw.faces()).collect();
            return Some(format!("{heading}{}", faces.join("; ")));
        }
        let column = self.roll.columns.as_ref().and_then(|columns| self.column(columns));
        let result = self.roll.result.filter(|_| !self.is_known.contains(&false)).map(|term| {
            format!(
                ": {}",
                self.state.namer().show(&self.roll.terms[term].ty, self.terms[term].value)
            )
        });
        Some(format!(
            "{heading}{}{}{}",
            column.unwrap_or_default(),
            self.throw(),
            result.unwrap_or_default()
        ))
    }

    /// "odds 3 1/2 gives column 3:1, shifted 1 left to 2:1; ".
    fn column(&self, Columns { by, found, shift, headings }: &Columns) -> Option<String> {
        let known = |term: &usize| self.is_known[*term].then(|| self.terms[*term].value);
        let (found, shift) = (known(found)?, shift.as_ref().map_or(Some(0), known)?);
        let heading =
            |position: i64| &headings[position.clamp(0, headings.len() as i64 - 1) as usize];
        let by = by.filter(|&by| self.is_known[by]).map(|by| format!("{} gives ", self.term(by)));
        let (way, to) =
            (if shift < 0 { "left" } else { "right" }, heading(found.saturating_add(shift)));
        let shifted = match shift.unsigned_abs() {
            0 => String::new(),
            _ if to == heading(found) => format!(", which cannot shift further {way}"),
            steps => format!(", shifted {steps} {way} to {to}"),
        };
        Some(format!("{}column {}{shifted}; ", by.unwrap_or_default(), heading(found)))
    }

    fn throw(&self) -> String {
        let formula = &self.roll.formula;
        let Formula::Compare(how, pair) = formula else {
            return self.contest(formula).unwrap_or_else(|| self.total(formula));
        };
        let (thrown, how, other) = match self.is_rolled(&pair[0]) {
            true => (&pair[0], *how, &pair[1]),
            false => (&pair[1], how.mirrored(), &pair[0]),
        };
        let holds = self.value(formula).map(|it| it != 0);
        let answer = holds.map_or("", |holds| if holds { ": yes" } else { ": no" });
        let test = match self.value(other) {
            _ if self.is_rolled(other) => format!("against {}{answer}", self.total(other)),
            None => format!("against {SECRET}{answer}"),
            Some(target)
                if self.ty(other) != &Type::Fraction
                    && self.ty(other) != &Type::Length
                    && target.saturating_abs() >= OUT_OF_REACH =>
            {
                // A test that holds here asks whether the roll failed.
                format!("with no chance{}", if holds == Some(true) { "" } else { answer })
            }
            Some(target) => {
                let varies = |term: &usize| self.roll.terms[*term].constant.is_none();
                let label = self.term_of(other).filter(varies).and_then(|term| self.label_of(term));
                match (label, holds) {
                    // To be below a named number is as often a failure as a success.
                    (Some(label), Some(holds)) if how == Comparison::Less => format!(
                        "which is {}below {}{label}",
                        if holds { "" } else { "not " },
                        amount(self.state, self.ty(other), target)
                    ),
                    (label, _) => format!(
                        "needing {}{}{answer}",
                        bound(self.state, how, self.ty(other), target),
                        label.unwrap_or_default()
                    ),
                }
            }
        };
        format!("{}, {test}", self.total(thrown))
    }

    /// One throw less another of the same dice is two sides' rolls, set against each other.
    fn contest(&self, formula: &Formula) -> Option<String> {
        let addends = addends(formula);
        let throw_of =
            |it: &Addend<'_>| self.term_of(it.0).and_then(|term| self.terms[term].throws.first());
        let rolled: Vec<_> =
            (0..addends.len()).filter(|&it| self.is_rolled(addends[it].0)).collect();
        let [first, second] = rolled[..] else { return None };
        let are_alike = throw_of(&addends[first])?.is_like(throw_of(&addends[second])?);
        if !are_alike || addends[first].1 || !addends[second].1 || *self.ty(formula) != Type::Int {
            return None;
        }
        let other: Vec<_> = addends[second..].iter().map(|&(it, is_less)| (it, !is_less)).collect();
        let side = |addends: &[Addend<'_>]| {
            let signed = |&(it, is_less): &Addend<'_>| {
                self.value(it).map(|it| if is_less { -it } else { it })
            };
            let total = addends.iter().try_fold(0_i64, |sum, it| sum.checked_add(signed(it)?));
            let shown: Vec<_> = addends.iter().filter(|it| !self.is_nothing(it.0)).collect();
            let is_plain = matches!(shown[..], [only] if self.is_plain(only.0));
            let total = total.filter(|_| !is_plain).map(|total| format!(" = {total}"));
            format!("{}{}", self.sum(addends), total.unwrap_or_default())
        };
        let margin = self.value(formula).map(|margin| match margin {
            0 => ": a tie".to_owned(),
            1.. => format!(": ahead by {margin}"),
            _ => format!(": behind by {}", margin.unsigned_abs()),
        });
        Some(format!(
            "{}, against {}{}",
            side(&addends[..second]),
            side(&other),
            margin.unwrap_or_default()
        ))
    }

    /// The working, and what it comes to unless that is plain.
    fn total(&self, formula: &Formula) -> String {
        let (ty, value) = (self.ty(formula), self.value(formula));
        let mut shown = addends(formula).into_iter().filter(|it| !self.is_nothing(it.0));
        let only = shown.next().filter(|it| !it.1 && shown.next().is_none()).map(|it| it.0);
        match (only.and_then(|it| self.term_of(it)), value) {
            (Some(term), Some(value)) if self.roll.terms[term].sort != Sort::Dice => {
                format!(
                    "{}{}",
                    amount(self.state, ty, value),
                    self.label_of(term).unwrap_or_default()
                )
            }
            (Some(term), Some(_))
                if let [throw] = &self.terms[term].throws[..]
                    && throw.counts()
                    && throw.total == self.terms[term].value
                    && !matches!(self.roll.formula, Formula::Compare(..)) =>
            {
                format!("{}: {}", throw.words(), throw.successes())
            }
            (_, Some(value))
                if !only.is_some_and(|it| self.is_plain(it)) || *ty == Type::Length =>
            {
                format!("{} = {}", self.working(formula), amount(self.state, ty, value))
            }
            _ => self.working(formula),
        }
    }

    fn working(&self, formula: &Formula) -> String {
        let formula = unconverted(self, formula);
        let (math, pair) = match formula {
            Formula::Term(term) => return self.term(*term),
            Formula::Math(math, _, pair) => (*math, pair),
            Formula::Compare(..) => return SECRET.to_owned(),
        };
        let part = |it: &Formula| match unconverted(self, it) {
            Formula::Term(_) => self.working(it),
            _ => format!("({})", self.working(it)),
        };
        let (thrown, other) =
            if self.is_rolled(&pair[0]) { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
        let limited = |limit: &str, which: &str| match self.is_rolled(other) {
            true => format!("the {which} of {} and {}", part(&pair[0]), part(&pair[1])),
            // A limit that made no difference is not worth the words.
            false if self.value(formula).is_some_and(|it| Some(it) == self.value(thrown)) => {
                self.working(thrown)
            }
            false => format!("{}, but {limit} {}", self.working(thrown), part(other)),
        };
        use Math::*;
        match math {
            Add | Subtract | AddFractions | SubtractFractions => self.sum(&addends(formula)),
            Multiply | MultiplyFractions | Scale => {
                format!("{} × {}", part(&pair[0]), part(&pair[1]))
            }
            Quotient | Ratio | DivideFractions => {
                format!("{} ÷ {}", part(&pair[0]), part(&pair[1]))
            }
            Modulo => format!("what is left of {} ÷ {}", part(&pair[0]), part(&pair[1])),
            Min | MinFraction => limited("at most", "lower"),
            Max | MaxFraction => limited("at least", "higher"),
            Abs | AbsFraction | CompareFractions => format!("the size of {}", part(&pair[0])),
            RoundDown => format!("{}, rounded down", self.working(&pair[0])),
            RoundUp => format!("{}, rounded up", self.working(&pair[0])),
            Round => format!("{}, rounded", self.working(&pair[0])),
        }
    }

    fn sum(&self, addends: &[Addend<'_>]) -> String {
        let mut words = String::new();
        for &(addend, is_less) in addends.iter().filter(|it| !self.is_nothing(it.0)) {
            let working = self.working(addend);
            let (is_less, working) = match working.strip_prefix('-') {
                // Even the sign of a secret is one.
                _ if self.value(addend).is_none() && !self.is_rolled(addend) => (false, working),
                Some(rest) if self.term_of(addend).is_some() => (!is_less, rest.to_owned()),
                _ => (is_less, working),
            };
            words += match (words.is_empty(), is_less) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            words += &working;
        }
        words
    }

    fn term(&self, index: usize) -> String {
        let (term, Reported { value, throws }) = (&self.roll.terms[index], &self.terms[index]);
        let joined = |words: &dyn Fn(&Thrown) -> String| {
            throws.iter().map(words).collect::<Vec<_>>().join(" + ")
        };
        if throws.is_empty() {
            let words = format!(
                "{}{}",
                amount(self.state, &term.ty, *value),
                self.label_of(index).unwrap_or_default()
            );
            return if self.is_known[index] { words } else { SECRET.to_owned() };
        }
        if !self.is_known[index] {
            return joined(&Thrown::faces);
        }
        let dice = joined(&|throw| match throw.counts() {
            true => format!("{} ({})", throw.successes(), throw.words()),
            false => throw.words(),
        });
        // Dice that are kept in a value can have a number added to them.
        match value.saturating_sub(throws.iter().map(|throw| throw.total).sum()) {
            _ if term.ty != Type::Int => dice,
            0 => dice,
            more @ 1.. => format!("{dice} + {more}"),
            less => format!("{dice} - {}", less.unsigned_abs()),
        }
    }

    /// None if the reader cannot work it out.
    fn value(&self, formula: &Formula) -> Option<i64> {
        match formula {
            Formula::Term(term) => self.is_known[*term].then(|| self.terms[*term].value),
            Formula::Math(math, _, pair) => {
                math.apply(self.value(&pair[0])?, self.value(&pair[1])?)
            }
            Formula::Compare(how, pair) => {
                let (left, right) = (self.value(&pair[0])?, self.value(&pair[1])?);
                Some(i64::from(match self.ty(&pair[0]) {
                    Type::Fraction => how.holds(Math::CompareFractions.apply(left, right)?, 0),
                    _ => how.holds(left, right),
                }))
            }
        }
    }

    fn ty<'f>(&'f self, formula: &'f Formula) -> &'f Type {
        match formula {
            Formula::Term(term) => &self.roll.terms[*term].ty,
            Formula::Math(_, ty, _) => ty,
            Formula::Compare(..) => &Type::Bool,
        }
    }

    fn is_rolled(&self, formula: &Formula) -> bool {
        formula.terms().into_iter().any(|term| self.roll.terms[term].sort != Sort::Value)
    }

    /// A modifier that the reader knows to be 0.
    fn is_nothing(&self, formula: &Formula) -> bool {
        let zero = if *self.ty(formula) == Type::Fraction { Fraction::ZERO.pack() } else { 0 };
        !self.is_rolled(formula) && self.value(formula) == Some(zero)
    }

    /// Whether it is one throw whose result can be read straight off.
    fn is_plain(&self, formula: &Formula) -> bool {
        self.term_of(formula).is_some_and(|term| match &self.terms[term].throws[..] {
            [throw] => {
                throw.is_plain_to_read()
                    && (throw.total == self.terms[term].value
                        || self.roll.terms[term].ty != Type::Int)
            }
            _ => false,
        })
    }

    fn term_of(&self, formula: &Formula) -> Option<usize> {
        if let Formula::Term(term) = unconverted(self, formula) { Some(*term) } else { None }
    }

    /// " (cover)".
    fn label_of(&self, term: usize) -> Option<String> {
        let label = self.roll.terms[term].label.as_ref().filter(|_| self.is_known[term])?;
        Some(format!(" ({})", self.label(label)?))
    }

    fn label(&self, label: &Label) -> Option<String> {
        label_words(self.state, label)
    }
}

/// Without the steps that only turn a number into a length or a fraction.
fn unconverted<'f>(line: &Line<'_>, formula: &'f Formula) -> &'f Formula {
    let is = |it: &Formula, ty: Type, value: i64| {
        matches!(it, Formula::Term(term) if line.roll.terms[*term].ty == ty
            && line.roll.terms[*term].constant == Some(value) && line.is_known[*term])
    };
    match formula {
        Formula::Math(Math::Multiply, _, pair) if is(&pair[1], Type::Length, INCH) => {
            unconverted(line, &pair[0])
        }
        Formula::Math(Math::Multiply, _, pair) if is(&pair[0], Type::Length, INCH) => {
            unconverted(line, &pair[1])
        }
        Formula::Math(Math::Ratio, _, pair) if is(&pair[1], Type::Int, 1) => {
            unconverted(line, &pair[0])
        }
        _ => formula,
    }
}

fn addends(formula: &Formula) -> Vec<Addend<'_>> {
    use Math::*;
    match formula {
        Formula::Math(math @ (Add | AddFractions | Subtract | SubtractFractions), _, pair) => {
            let takes_away = matches!(math, Subtract | SubtractFractions);
            let right =
                addends(&pair[1]).into_iter().map(|(it, is_less)| (it, is_less != takes_away));
            addends(&pair[0]).into_iter().chain(right).collect()
        }
        _ => vec![(formula, false)],
    }
}
