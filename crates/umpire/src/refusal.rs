use scn_diagnostic::Code;
use scn_engine::Fault;
use serde::Serialize;

/// Why nothing was done, in words that are fit for whoever asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Refusal {
    pub reason: String,
}

pub(crate) fn refusal(reason: impl Into<String>) -> Refusal {
    Refusal { reason: reason.into() }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match fault.code {
            Code::IllegalMove | Code::UnknownName => refusal(fault.message),
            _ => refusal(format!("the rules cannot work that out: {}", fault.message)),
        }
    }
}
