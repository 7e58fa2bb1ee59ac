//! Keeps track of what a scene does that the mandatory rules forbid.
//!
//! The bonus part of the assignment has no standard, so each student adds cells and settings of
//! their own, and drops some of the mandatory ones. A scene that has any addition is therefore read
//! leniently. One that has none is held to the rules, since its author wants to know of a mistake.

use crate::formats::Error;
use crate::formats::source::Source;
use crate::limits;

/// At most this many features are listed, so that the warning stays readable.
const MOST_FEATURES: usize = 12;

#[derive(Default)]
pub struct Bonus {
    /// Each addition, with the byte offset of its first use.
    features: Vec<(usize, String)>,
    /// The faults that are only warnings in a bonus scene.
    faults: Vec<Error>,
}

impl Bonus {
    pub fn note(&mut self, offset: usize, feature: &str) {
        let is_new = self.features.iter().all(|(_, known)| known != feature);
        if self.features.len() < MOST_FEATURES && is_new {
            self.features.push((offset, feature.to_owned()));
        }
    }

    pub fn is_used(&self) -> bool {
        !self.features.is_empty()
    }

    /// Sets a fault aside until it is known whether this is a bonus scene. There is a limit even so.
    pub fn forgive(&mut self, fault: Error) -> Result<(), Error> {
        if self.faults.len() == limits::WARNINGS {
            return Err(fault);
        }
        self.faults.push(fault);
        Ok(())
    }

    /// Returns the warnings of a bonus scene, or the first fault of any other.
    pub fn verdict(self, source: &Source) -> Result<Vec<Error>, Error> {
        let (offsets, features): (Vec<usize>, Vec<String>) = self.features.into_iter().unzip();
        let Some(&offset) = offsets.first() else {
            return self.faults.into_iter().next().map_or(Ok(Vec::new()), Err);
        };
        let cause = format!("the mandatory rules allow none of these: {}", features.join(", "));
        Ok(std::iter::once(source.error(offset, cause)).chain(self.faults).collect())
    }
}
