//! Builds the page into `target/site`, a folder that any web server can host.

mod order;

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
/// Our own vector loops stay. On those that LLVM 22 makes of pairs of integers, it crashes.
const FLAGS: &str = "-C target-feature=+simd128 -C no-vectorize-slp";

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is tools/web");
    match build(root) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build(root: &Path) -> Result<(), Box<dyn Error>> {
    let build = root.join("target/wasm");
    let site = root.join("target/site");
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["rustc", "--lib", "--locked", "--crate-type", "cdylib", "--profile", "web"])
        .args(["--no-default-features", "--features", "web", "--target", TARGET, "--target-dir"])
        .arg(&build)
        .env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", FLAGS)
        // `WEB_RUSTC` names another compiler, for where only that one has the target.
        .envs(env::var_os("WEB_RUSTC").map(|rustc| ("RUSTC", rustc)))
        .current_dir(root)
        .status()?;
    if !status.success() {
        return Err(format!("the build failed; it needs `rustup target add {TARGET}`").into());
    }
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(build.join(TARGET).join("web/gridcast.wasm"))
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .generate(&site)?;
    let module = site.join("gridcast_bg.wasm");
    fs::write(&module, order::sort_functions(&fs::read(&module)?)?)?;
    for file in fs::read_dir(root.join("web/page"))? {
        let file = file?;
        fs::copy(file.path(), site.join(file.file_name()))?;
    }
    println!("built {}", site.display());
    Ok(())
}
