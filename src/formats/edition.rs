//! The editions of the readers.
//!
//! A save or a demo holds a hash of its level, and is refused if the level has changed. A reader
//! that learns to make more of a file changes the level just as an edit would. So a game reads its
//! level in the edition that it was started with, as it plays by the rules that it was started with.

/// How much a reader makes of a file that was made for another program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Edition {
    /// That of the first release. It knows few of a Tiled map's properties and nothing of Spear of
    /// Destiny's bosses, and it faces all of Wolfenstein 3D's bosses south. The spaces of a grid such
    /// as `# # #` are cells to it.
    First,
    #[default]
    Latest,
}
