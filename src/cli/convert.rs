//! `gridcast convert`: writes a level of any format as a gridcast level, with its textures as PNG
//! files in a folder beside it.

use std::path::PathBuf;

use super::args::LevelArgs;
use super::{Failure, expect_extension, expect_no_source, save};
use crate::formats;

#[derive(clap::Args)]
#[command(mut_arg("level", |level| level.required(true)))]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// The TOML file to write; its pictures go in a folder beside it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    expect_extension(&args.output, "toml")?;
    let loaded = args.level.load()?;
    expect_no_source(&args.output, &loaded.sources)?;
    let gameplay = &loaded.level.gameplay;
    let has_audio = !gameplay.sounds.is_empty() || gameplay.music.is_some();
    if has_audio || gameplay.next.is_some() || gameplay.secret.is_some() {
        log::warn!("the level's own sounds, and the level that follows it, are not written");
    }
    if gameplay.tables != *formats::game::builtin_tables() {
        log::warn!("the game's own enemies and other kinds are found only from within its folder");
    }
    let stem = args.output.file_stem().unwrap_or_default().to_string_lossy();
    let folder = format!("{}-textures", stem.replace('\\', "-"));
    let formats::Written { text, pictures } = formats::write(&loaded.level, &folder);
    if !pictures.is_empty() {
        // The folder may exist already. After any other failure the writes fail too, and say why.
        _ = std::fs::create_dir(args.output.with_file_name(&folder));
    }
    // The pictures are written first, so that the level never names one that is not there.
    for (path, png) in pictures {
        save(&args.output.with_file_name(path), &png)?;
    }
    save(&args.output, text.as_bytes())
}
