//! What the casters should find, worked out in other ways than theirs and with none of their code.
//!
//! Backends that agree may all be wrong alike. These are what they are wrong or right against.

pub mod lens;
pub mod picture;
pub mod ray;
