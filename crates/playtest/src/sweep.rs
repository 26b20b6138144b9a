//! The settings that some options can take together.

use std::sync::Arc;

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::{Fault, Rules, allowed_values, parse_option, parse_plain, show_plain};
use scn_ir::*;

const MAX_VALUES: usize = 1000;

/// One option, and the values to try.
#[derive(Clone, Debug)]
pub struct Axis {
    pub option: OptionId,
    pub values: Vec<i64>,
}

#[derive(Clone, Debug)]
pub struct OptionSpace {
    /// It has the values of all the other options.
    pub base: Arc<Rules>,
    pub axes: Vec<Axis>,
}

/// For each axis, the index of a value.
pub type Setting = Vec<usize>;

impl OptionSpace {
    /// Each request is `OPTION=A..B`, `OPTION=A..B:STEP`, `OPTION=X,Y`, or `OPTION` for all values.
    pub fn new(base: Arc<Rules>, requests: &[String]) -> Result<Self, Fault> {
        let mut axes: Vec<Axis> = Vec::new();
        for request in requests {
            let axis = Axis::parse(&base.program, request)?;
            if axes.iter().any(|other| other.option == axis.option) {
                return Err(refuse(request, "it is varied twice", "list all its values in one"));
            }
            axes.push(axis);
        }
        Ok(Self { base, axes })
    }

    pub fn size(&self) -> u64 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(axis.values.len() as u64))
    }

    /// Every setting made of these indexes on each axis. The last axis changes fastest.
    pub fn grid(&self, indexes: impl Fn(&Axis) -> Vec<usize>) -> Vec<Setting> {
        self.axes.iter().fold(vec![Vec::new()], |settings, axis| {
            let longer = |setting: Setting| {
                indexes(axis).into_iter().map(move |index| [&setting[..], &[index]].concat())
            };
            settings.into_iter().flat_map(longer).collect()
        })
    }

    pub fn rules(&self, setting: &[usize]) -> Result<Arc<Rules>, Fault> {
        Rules::new(self.base.program.clone(), self.options(setting))
    }

    /// The values of all the options.
    pub fn options(&self, setting: &[usize]) -> Vec<i64> {
        let mut options = self.base.options.clone();
        for (axis, &index) in self.axes.iter().zip(setting) {
            options[axis.option.index()] = axis.values[index];
        }
        options
    }

    /// Where a value of an axis lies on a scale, if it is a number or a length.
    pub fn number(&self, axis: &Axis, value: i64) -> Option<f64> {
        match self.base.program[axis.option].ty {
            Type::Int | Type::Target | Type::Length => Some(value as f64),
            Type::Fraction => {
                let (above, below) = Fraction::unpack(value).parts();
                Some(above as f64 / below as f64)
            }
            _ => None,
        }
    }

    /// How unlike two lists of all the options' values are. The whole of an axis counts 1.
    pub fn distance(&self, one: &[i64], other: &[i64]) -> f64 {
        let along = |axis: &Axis| {
            let [one, other] = [one, other].map(|options| options[axis.option.index()]);
            let numbers = || axis.values.iter().filter_map(|&value| self.number(axis, value));
            let span = numbers().fold(f64::MIN, f64::max) - numbers().fold(f64::MAX, f64::min);
            match self.number(axis, one).zip(self.number(axis, other)) {
                Some((one, other)) if span > 0.0 => (one - other).abs() / span,
                _ => f64::from(one != other),
            }
        };
        self.axes.iter().map(along).sum()
    }

    /// Each varied option's name and value, as `--set` takes them.
    pub fn words(&self, setting: &[usize]) -> Vec<(String, String)> {
        let program = &self.base.program;
        let words = |(axis, &index): (&Axis, &usize)| {
            let option = &program[axis.option];
            (
                program.name(option.rule).to_owned(),
                show_plain(program, &option.ty, axis.values[index]),
            )
        };
        self.axes.iter().zip(setting).map(words).collect()
    }
}

impl Axis {
    fn parse(program: &Program, request: &str) -> Result<Self, Fault> {
        let (name, written) =
            request.split_once('=').map_or((request, None), |(a, b)| (a, Some(b)));
        let name = name.trim();
        let Some(index) = program.options.iter().position(|it| program.name(it.rule) == name)
        else {
            // It says what the name could have been.
            return parse_option(program, name, "")
                .map(|(option, _)| Self { option, values: Vec::new() });
        };
        let option = &program.options[index];
        let value = |text: &str| parse_option(program, name, text).map(|(_, value)| value);
        let is_thousands = |part: &str| {
            part.starts_with('0') && part.bytes().take_while(u8::is_ascii_digit).count() == 3
        };
        if written.is_some_and(|list| list.split(',').skip(1).any(is_thousands)) {
            let why = "a comma parts two values here";
            return Err(refuse(request, why, "write a thousand as 1000"));
        }
        let mut values = Vec::new();
        for part in written.map_or(vec![None], |list| list.split(',').map(Some).collect()) {
            let (span, step) = match part.map(|part| (part, part.split_once(".."))) {
                None => (all_values(program, option), None),
                Some((one, None)) => (Some((value(one)?, value(one)?)), None),
                Some((_, Some((low, rest)))) => {
                    let (high, step) =
                        rest.split_once(':').map_or((rest, None), |(a, b)| (a, Some(b)));
                    (Some((value(low)?, value(high)?)), step)
                }
            };
            let hint = format!(
                "it takes {}; write `{name}=A..B` or `{name}=X,Y`",
                allowed_values(program, option)
            );
            let listed = span.and_then(|span| between(program, &option.ty, span, step));
            let listed = listed.ok_or_else(|| {
                refuse(request, &format!("that is not a range of 1 to {MAX_VALUES} values"), &hint)
            })?;
            values.extend(
                listed.into_iter().filter(|value| !values.contains(value)).collect::<Vec<_>>(),
            );
        }
        Ok(Self { option: OptionId::new(index), values })
    }
}

fn all_values(program: &Program, option: &GameOption) -> Option<(i64, i64)> {
    match option.ty {
        Type::Bool => Some((0, 1)),
        Type::Enum(id) => Some((0, program[id].variants.len() as i64 - 1)),
        Type::Map => Some((0, program.maps.len() as i64 - 1)),
        _ => option.range,
    }
}

/// A step is a whole number, or a length, which is in inches unless it says otherwise. Fractions must be listed.
fn between(
    program: &Program,
    ty: &Type,
    (low, high): (i64, i64),
    step: Option<&str>,
) -> Option<Vec<i64>> {
    let step = step.unwrap_or("1").trim();
    let whole = step.parse::<u32>().ok().map(i64::from);
    let step = match ty {
        Type::Fraction if low != high => return None,
        Type::Length => whole.map(|it| it * INCH).or_else(|| parse_plain(program, ty, step))?,
        _ => whole?,
    };
    let steps = high.checked_sub(low).filter(|span| *span >= 0)?.checked_div(step.max(0))?;
    (steps < MAX_VALUES as i64).then(|| (0..=steps).map(|index| low + index * step).collect())
}

fn refuse(request: &str, why: &str, hint: &str) -> Fault {
    Diagnostic::error(Code::BadOption, format!("cannot vary `{request}`: {why}")).hint(hint).into()
}
