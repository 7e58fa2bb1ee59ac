//! Test oracles: independent answers to what the renderer should find and draw.
//!
//! Backends that agree with each other may all be wrong alike. So these use other algorithms than
//! the renderer does, and none of its code.

pub mod lens;
pub mod picture;
pub mod ray;
