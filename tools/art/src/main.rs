//! Generates the pictures in `assets/art`: all of them, or those named as arguments.
//!
//! The output is the same on every machine: randomness comes from hashes, and
//! transcendental functions from `libm`.

mod arms;
mod catalog;
mod color;
mod enemies;
mod flame;
mod flare;
mod flats;
mod font;
mod math;
mod model;
mod noise;
mod output;
mod paint;
mod pickups;
mod picture;
mod sky;
mod sprites;
#[cfg(test)]
mod tests;
mod walls;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use catalog::{CATALOG, Entry};

fn main() -> ExitCode {
    let names: Vec<String> = env::args().skip(1).collect();
    match generate(&names, &art_folder()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn art_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/art")
}

fn generate(names: &[String], folder: &Path) -> Result<(), Box<dyn Error>> {
    let entries: Vec<&Entry> = if names.is_empty() {
        CATALOG.iter().collect()
    } else {
        let found = names.iter().map(|name| catalog::find(name));
        found.collect::<Result<_, _>>()?
    };
    fs::create_dir_all(folder)?;
    for entry in entries {
        for (file_name, mut bytes) in output::files(entry)? {
            if file_name.ends_with(".png") {
                bytes = output::recompress(&bytes)?;
            }
            fs::write(folder.join(&file_name), &bytes)?;
            println!("{file_name:24} {:6} bytes", bytes.len());
        }
    }
    fs::write(folder.join("index.toml"), output::index(CATALOG))?;
    fs::write(folder.join("font-extended.txt"), String::from_iter(font::extended_letters()))?;
    Ok(())
}
