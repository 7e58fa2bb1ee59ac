//! The integration tests.
//!
//! | Variable | Effect |
//! |---|---|
//! | `GRIDCAST_REQUIRE=1` | a test that lacks an adapter or a program such as Xvfb fails, and is not ignored |
//! | `GRIDCAST_SAMPLES=DIR` | tests other people's levels, in a folder for each format |
//! | `GRIDCAST_BLESS=1` | writes the pictures in `tests/golden` anew, and any missing demo |
//! | `GRIDCAST_SCENES=N` | makes the tests that sweep through random scenes so many scenes long |
//!
//! A picture that fails a test is written to `target/tmp/failures`.

#[macro_use]
mod harness;

mod casting;
mod cli;
mod features;
mod misuse;
mod oracle;
mod parity;
mod pictures;
mod released;
mod support;
#[cfg(target_os = "linux")]
mod terminal;
mod window;
mod worlds;

use std::process::ExitCode;

fn main() -> ExitCode {
    let groups = [
        casting::trials,
        features::trials,
        misuse::trials,
        parity::trials,
        cli::trials,
        released::trials,
        window::trials,
        #[cfg(target_os = "linux")]
        terminal::trials,
        #[cfg(target_os = "linux")]
        terminal::sound::trials,
    ];
    let trials = groups.into_iter().flat_map(|group| group()).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
