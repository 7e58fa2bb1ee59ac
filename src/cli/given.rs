//! Warns of flags that have no effect. They are not refused, since one script may run in a window
//! on one machine and in a terminal on another.

use clap::parser::ValueSource;
use clap::{ArgMatches, Command, FromArgMatches};

/// The flags that only a GPU honours.
pub const GPU_FLAGS: &[&str] = &["adapter", "kernel", "strip_rows", "shaders"];
/// The flags that only the `cpu` backend honours.
pub const CPU_FLAGS: &[&str] = &["threads", "simd"];

/// The fields of all the arguments that the command line has given, as against those that took a
/// default. It must be a command's first field, since clap removes each value that it has read.
pub struct Given(Vec<String>);

impl Given {
    /// Warns of each of the flags, named by their fields, that was given. `circumstance` ends the
    /// sentence "It has no effect".
    pub fn warn_of(&self, fields: &[&str], circumstance: &str) {
        for field in self.0.iter().filter(|field| fields.contains(&field.as_str())) {
            log::warn!("--{} has no effect {circumstance}", field.replace('_', "-"));
        }
    }
}

impl FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_given = |id: &String| matches.value_source(id) == Some(ValueSource::CommandLine);
        Ok(Self(matches.ids().map(ToString::to_string).filter(is_given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl clap::Args for Given {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
