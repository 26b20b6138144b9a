//! The `scn` command. It is in the library, so that the Python package can hold it too.

use std::process::ExitCode;

fn main() -> ExitCode {
    scn::internal::run_command(std::env::args_os()).into()
}
