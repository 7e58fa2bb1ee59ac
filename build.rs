//! Tells Cargo what it cannot see for itself.

fn main() {
    // `include_dir!` does not report the files that it embeds.
    println!("cargo::rerun-if-changed=assets");

    // A unit test can be ignored only as it is compiled.
    println!("cargo::rerun-if-env-changed=GRIDCAST_SAMPLES");
    println!("cargo::rustc-check-cfg=cfg(samples)");
    if std::env::var_os("GRIDCAST_SAMPLES").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=samples");
    }
}
