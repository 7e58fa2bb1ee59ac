//! A snapshot of the public API of version 0.1.0, as code that uses all of it.
//!
//! It names every item that `cargo doc` shows for that version: each function with its signature,
//! each field and constant with its type, each variant, and each trait implementation, `Send` and
//! `Sync` included. It leaves out only `strum`'s own traits, which the manual does not promise.
//!
//! None of it runs. If it stops compiling, a program that was written for that version may stop
//! compiling too. Mend the library then, and leave these files as they are.

#![expect(dead_code, reason = "the compiler is the test")]
#![allow(clippy::all, reason = "the signatures are the library's, spelled out in full")]

use std::panic::{RefUnwindSafe, UnwindSafe};

/// Fails to compile unless a type implements each of the traits.
macro_rules! assert_impl {
    ($type:ty: $($trait:path),+) => {
        const _: () = {
            const fn implements<T: $($trait +)+>() {}
            implements::<$type>();
        };
    };
}

mod formats;
mod game;
mod gpu;
mod limits;
mod render;
mod world;

/// The traits that the compiler implements unasked, which a new private field can take away.
trait AutoTraits {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AutoTraits for T {}
