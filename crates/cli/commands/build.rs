use scn::Scenario;
use scn::internal::program_of;

use crate::args::Build;
use crate::output::{Failure, save};

pub fn run(args: &Build) -> Result<(), Failure> {
    Ok(save(&args.output, &program_of(Scenario::open(&args.scenario)?).to_json())?)
}
