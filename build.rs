//! Tells Cargo what it cannot see for itself.

fn main() {
    // `include_dir!` does not report the files that it embeds.
    println!("cargo::rerun-if-changed=assets");

    // Sound cards and gamepads cost no extra packages but on Linux, where they are features. A
    // sound server costs none, so there the program has `sound` even without `sound_card`.
    let variable = |name: &str| std::env::var(name).unwrap_or_default();
    let has = |feature| variable("CARGO_CFG_FEATURE").split(',').any(|chosen| chosen == feature);
    for (name, on_linux) in [("sound", "cli"), ("sound_card", "sound"), ("gamepad", "gamepad")] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        let is_on = match &*variable("CARGO_CFG_TARGET_OS") {
            "windows" | "macos" => has("cli"),
            "linux" => has(on_linux),
            _ => false,
        };
        if is_on {
            println!("cargo::rustc-cfg={name}");
        }
    }

    println!("cargo::rustc-check-cfg=cfg(fuzzing)");

    // Whole games, with their saves and demos, are played only by a front end or by the fuzzer.
    println!("cargo::rustc-check-cfg=cfg(front_end)");
    let front_ends = [
        "CARGO_FEATURE_CLI",
        "CARGO_FEATURE_WEB",
        "CARGO_FEATURE_ENVIRONMENTS",
        "CARGO_CFG_FUZZING",
    ];
    if front_ends.iter().any(|name| std::env::var_os(name).is_some()) {
        println!("cargo::rustc-cfg=front_end");
    }

    // A unit test can be ignored only as it is compiled.
    println!("cargo::rerun-if-env-changed=GRIDCAST_SAMPLES");
    println!("cargo::rustc-check-cfg=cfg(samples)");
    if std::env::var_os("GRIDCAST_SAMPLES").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=samples");
    }
}
