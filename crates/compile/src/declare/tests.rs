//! Tests written in the language.

use scn_ir::{OptionId, Test};

use super::heading;
use crate::draft::Draft;
use crate::entries::Entry;
use crate::scope::Purpose;
use crate::stmt::StmtChecker;

pub fn define_tests(draft: &mut Draft<'_>, entries: &[Entry<'_>]) {
    for (_, test) in each!(entries, Test) {
        draft.errors.report_repeats(test.options.iter().map(|(name, _)| (&*name.text, name.span)));
        let options = (test.options.iter())
            .filter_map(|(name, value)| {
                let rules = draft.program.options.iter().map(|option| option.rule).collect();
                let option = OptionId::new(draft.lookup().find_rule("option", name, rules).ok()?);
                Some((option, heading::option_value(draft, option, value).ok()?))
            })
            .collect();
        let body =
            StmtChecker::in_rule(draft, Purpose::Test, None, &[], |code| code.block(&test.body));
        draft.program.tests.push(Test {
            name: test.name.text.clone(),
            span: test.name.span,
            options,
            body,
        });
    }
}
