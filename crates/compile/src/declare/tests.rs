//! Tests written in the language.

use scn_ir::{OptionId, Test};

use crate::checker::Checker;
use crate::entries::Entry;
use crate::scope::Setting;

impl<'a> Checker<'a> {
    pub fn define_tests(&mut self, entries: &[Entry<'a>]) {
        for (_, test) in each!(entries, Test) {
            let options = (test.options.iter())
                .filter_map(|(name, value)| {
                    let rules = self.program.options.iter().map(|option| option.rule).collect();
                    let option = OptionId::new(self.find_rule("option", name, rules).ok()?);
                    Some((option, self.option_value(option, value).ok()?))
                })
                .collect();
            let body =
                self.in_rule(Setting::Test, None, &Vec::new(), |this| this.block(&test.body));
            self.program.tests.push(Test {
                name: test.name.text.clone(),
                span: test.name.span,
                options,
                body,
            });
        }
    }
}
