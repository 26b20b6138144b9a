//! The settings of a scenario's switches that are tried.

use scn_ir::*;

use crate::values::Values;

/// Up to this many combinations, every one is tried.
const MAX_COMBINATIONS: usize = 8;

/// A value for each option.
pub type Setting = Vec<i64>;

pub struct Switches<'a> {
    program: &'a Program,
    /// The defaults, and the values that the user has asked for.
    pub base: Setting,
    fixed: Vec<usize>,
    /// The options that are varied, each with its number of values.
    switches: Vec<(usize, i64)>,
}

impl<'a> Switches<'a> {
    pub fn new(program: &'a Program, fixed: &[(OptionId, i64)]) -> Self {
        let mut base = program.default_options();
        fixed.iter().for_each(|(option, value)| base[option.index()] = *value);
        let fixed: Vec<usize> = fixed.iter().map(|(option, _)| option.index()).collect();
        let count = |option: &GameOption| match option.ty {
            Type::Bool => 2,
            Type::Enum(id) => program[id].variants.len() as i64,
            Type::Map => program.maps.len() as i64,
            _ => 0,
        };
        let counts = program.options.iter().map(count).enumerate();
        let switches = counts.filter(|(index, count)| *count > 1 && !fixed.contains(index));
        Self { program, base, switches: switches.collect(), fixed }
    }

    /// The base, then settings that give each switch each of its values. Where there are too many
    /// combinations for all to be tried, every two switches are still changed together and apart.
    pub fn settings(&self) -> Vec<Setting> {
        let most = self.switches.iter().map(|(_, count)| *count).max().unwrap_or(1);
        let mut all: Vec<Setting> = (0..most).map(|steps| self.turned(|_| steps)).collect();
        let counts = || self.switches.iter().map(|(_, count)| *count as usize);
        let combinations = counts().fold(1, usize::saturating_mul);
        let more: Vec<Setting> = if combinations <= MAX_COMBINATIONS {
            let digit = |number, switch| (number / counts().take(switch).product::<usize>()) as i64;
            (0..combinations).map(|number| self.turned(|switch| digit(number, switch))).collect()
        } else {
            let bits = 0..self.switches.len().next_power_of_two().ilog2();
            let halves = bits.flat_map(|bit| [(bit, 0), (bit, 1)]);
            (halves.flat_map(|half| (1..most).map(move |steps| (half, steps))))
                .map(|((bit, half), steps)| {
                    self.turned(|switch| if switch >> bit & 1 == half { steps } else { 0 })
                })
                .collect()
        };
        for setting in more {
            if !all.contains(&setting) {
                all.push(setting);
            }
        }
        all
    }

    /// The base, with each switch moved on by some steps.
    fn turned(&self, steps: impl Fn(usize) -> i64) -> Setting {
        let mut setting = self.base.clone();
        for (switch, &(option, count)) in self.switches.iter().enumerate() {
            setting[option] = (setting[option] + steps(switch)).rem_euclid(count);
        }
        setting
    }

    /// The switches that have another value under which `holds` fails.
    pub fn deciding(
        &self,
        setting: &Setting,
        mut holds: impl FnMut(&Setting) -> bool,
    ) -> Vec<usize> {
        let mut decides = |option: usize, count: i64| {
            (0..count).filter(|&value| value != setting[option]).any(|value| {
                let mut other = setting.clone();
                other[option] = value;
                !holds(&other)
            })
        };
        let switches = self.switches.iter().filter(|(option, count)| decides(*option, *count));
        switches.map(|(option, _)| *option).collect()
    }

    /// What each option may be. A number that the user has not fixed has its whole range, and with
    /// no setting so has each switch.
    pub fn ranges(&self, setting: Option<&Setting>) -> Vec<Values> {
        let range = |(index, option): (usize, &GameOption)| {
            let is_switch = self.switches.iter().any(|(switch, _)| *switch == index);
            match (setting, option.range) {
                _ if self.fixed.contains(&index) => Values::one(self.base[index]),
                (Some(setting), _) if is_switch => Values::one(setting[index]),
                (_, Some((low, high))) if option.ty != Type::Fraction => Values::between(low, high),
                _ => Values::of_type(self.program, &option.ty),
            }
        };
        self.program.options.iter().enumerate().map(range).collect()
    }

    /// The options that differ from their defaults.
    pub fn changed(&self, setting: &Setting) -> Vec<usize> {
        (0..setting.len()).filter(|&i| setting[i] != self.program.options[i].default).collect()
    }

    /// `weather=wet`, as `--set` takes it.
    pub fn written(&self, setting: &Setting, option: usize) -> String {
        let GameOption { rule, ty, .. } = &self.program.options[option];
        format!(
            "{}={}",
            self.program.name(*rule),
            scn_engine::show_plain(self.program, ty, setting[option])
        )
    }
}
