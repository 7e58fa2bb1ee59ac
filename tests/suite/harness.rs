//! Turning functions into trials, and ignoring those that the machine cannot run.

use libtest_mimic::{Completion, Trial};

/// Makes a trial of each function, named after its path. With `needs CHECK;` in front, the trials
/// run only if `CHECK` returns `Ok`.
macro_rules! trials {
    (needs $need:expr; $($test:ident),+ $(,)?) => {
        vec![$({
            let module = module_path!().trim_start_matches("suite::");
            $crate::harness::trial(format!("{module}::{}", stringify!($test)), $need, $test)
        }),+]
    };
    ($($test:ident),+ $(,)?) => { trials![needs || Ok(()); $($test),+] };
}

/// Something that a test needs and the machine lacks, with how to get it.
#[derive(Clone, Copy, Debug)]
pub enum Missing {
    /// `.ci/run` installs it, so there its absence is a failure.
    Package(&'static str),
    /// It is optional, so its absence is never a failure.
    Option(&'static str),
}

pub fn trial(
    name: String,
    need: fn() -> Result<(), Missing>,
    test: impl FnOnce() + Send + 'static,
) -> Trial {
    Trial::ignorable_test(name, move || match need() {
        Ok(()) => {
            test();
            Ok(Completion::Completed)
        }
        Err(Missing::Package(reason)) if is_set("GRIDCAST_REQUIRE") => Err(reason.into()),
        Err(Missing::Package(reason) | Missing::Option(reason)) => {
            Ok(Completion::ignored_with(reason))
        }
    })
}

pub fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty() && value != "0")
}

/// Returns the number of random scenes that a test goes through, which a long sweep raises.
pub fn scene_count(by_default: u32) -> u32 {
    std::env::var("GRIDCAST_SCENES").map_or(by_default, |count| count.parse().unwrap())
}

/// Keeps a test from passing because its loops had nothing to check.
#[track_caller]
pub fn assert_checked(count: usize, at_least: usize, what: &str) {
    assert!(count >= at_least, "only {count} {what} were checked; there should be {at_least}");
}
