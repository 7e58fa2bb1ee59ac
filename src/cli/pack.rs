//! `gridcast pack`: writes a game's folder as one zip, which every front end opens.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{Failure, save};
use crate::check::check;
use crate::formats::zip::{self, Totals};
use crate::formats::{Disk, Error, Files, Memory, Options};
use crate::limits;

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder, which has its game.toml
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The zip to write
    #[arg(short, long, value_name = "FILE.zip")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if !zip::is_named_as_zip(&args.output) {
        return Err(refusal(&args.output, "a game opens only from a name that ends in .zip"));
    }
    let bytes = pack(&args.folder)?;
    // The zip is checked and not the folder, since a level may name a file that was not packed.
    let packed = Memory::default().with(&args.output, bytes.clone());
    let report = check(&packed, &args.output, &Options::default())?;
    report.faults.iter().for_each(|fault| log::warn!("{fault}"));
    if report.is_broken {
        let cause = "nothing was packed, since the game would not load from the zip";
        return Err(refusal(&args.folder, cause));
    }
    save(&args.output, &bytes)?;
    log::info!("packed {} bytes into {}", bytes.len(), args.output.display());
    Ok(())
}

/// Returns the zip of a game's folder. The same files always give the same bytes.
fn pack(folder: &Path) -> Result<Vec<u8>, Failure> {
    let listing = Disk.list(folder).map_err(|cause| refusal(folder, cause))?;
    let mut names = listing.iter().filter_map(|path| path.file_name());
    if !names.any(|name| name.eq_ignore_ascii_case("game.toml")) {
        return Err(refusal(folder, "this folder has no game.toml; `gridcast new` writes one"));
    }
    let mut files = BTreeMap::new();
    for (name, path) in contents(folder)? {
        files.insert(name, Disk.read(&path).map_err(|cause| refusal(&path, cause))?);
    }
    let bytes = zip::write(&files).map_err(|cause| refusal(folder, cause))?;
    if bytes.len() as u64 > limits::ZIP_BYTES {
        let (length, most_mib) = (bytes.len(), limits::ZIP_BYTES >> 20);
        let cause = format!("the zip would have {length} bytes; the limit is {most_mib} MiB");
        return Err(refusal(folder, cause));
    }
    Ok(bytes)
}

/// Returns the name in the zip and the path of each file to pack. None is read, so a folder that is
/// past a limit is refused at once.
fn contents(folder: &Path) -> Result<Vec<(String, PathBuf)>, Failure> {
    let resolved = |path: &Path| path.canonicalize().map_err(|cause| refusal(path, cause));
    let top = resolved(folder)?;
    let mut totals = Totals::default();
    let mut contents = Vec::new();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !is_left_out(entry.path())) {
        let entry = match entry {
            Ok(entry) => entry,
            // An editor's lock is a hidden link to nothing, which fails before it is filtered.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_left_out) => continue,
            Err(error) => return Err(refusal(folder, error)),
        };
        let path = entry.path();
        if entry.path_is_symlink() && !resolved(path)?.starts_with(&top) {
            return Err(refusal(path, "this links out of the game's folder; put a copy there"));
        }
        if !entry.file_type().is_dir() {
            let bytes = entry.metadata().map_err(|cause| refusal(path, cause))?.len();
            let name = totals.admit(&name_in_zip(&entry)?, bytes);
            contents.push((name.map_err(|cause| refusal(folder, cause))?, entry.into_path()));
        }
    }
    Ok(contents)
}

/// Hidden files are no part of a game. Nor are zips, among which is any earlier output.
fn is_left_out(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    zip::is_hidden(&name) || zip::is_named_as_zip(path) && !path.is_dir()
}

/// Joins the parts of a path below the game's folder with slashes.
fn name_in_zip(entry: &DirEntry) -> Result<String, Failure> {
    let path = entry.path();
    let below_folder = path.iter().skip(path.iter().count() - entry.depth());
    let parts: Option<Vec<&str>> =
        below_folder.map(|part| part.to_str().filter(|part| !part.contains('\\'))).collect();
    let cause = "a name in a zip must be Unicode, with no backslash; rename it";
    Ok(parts.ok_or_else(|| refusal(path, cause))?.join("/"))
}

fn refusal(path: &Path, cause: impl Display) -> Failure {
    Error::in_file(path, cause).into()
}
