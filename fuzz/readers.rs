//! Fuzzes the reader that `READER` names, from its seeds. `docs/architecture.md` has the command.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use gridcast::fuzz::{READERS, read, seeds};

static READER: LazyLock<String> = LazyLock::new(|| {
    env::var("READER").unwrap_or_else(|_| panic!("set READER to one of {READERS:?}"))
});

/// Into the corpus, which is the first folder among the arguments.
fn sow() {
    let Some(corpus) = env::args().skip(1).find(|path| fs::read_dir(path).is_ok()) else { return };
    for (number, seed) in seeds(&READER).iter().enumerate() {
        fs::write(format!("{corpus}/seed-{number}"), seed).expect("the corpus can be written");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| {
    read(&READER, bytes);
});
