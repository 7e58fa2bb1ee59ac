//! `gridcast new`: writes a small game to start from.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Failure, print, save, unwritable};
use crate::formats::tiled_project;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write it in, which must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write its levels as maps for the Tiled editor, with a tileset and a project
    #[arg(long)]
    tiled: bool,
}

const TEMPLATE: [(&str, &str); 3] = [
    ("game.toml", include_str!("../../assets/template/game.toml")),
    ("levels/yard.toml", include_str!("../../assets/template/levels/yard.toml")),
    ("levels/vault.toml", include_str!("../../assets/template/levels/vault.toml")),
];

pub fn run(args: &Args) -> Result<(), Failure> {
    let folder = &args.folder;
    if !is_vacant(folder) {
        let cause = "is in use; name a new folder, so that nothing is overwritten";
        return Err(Failure::Input(format!("{} {cause}", folder.display())));
    }
    let files = if args.tiled {
        tiled_project()
    } else {
        TEMPLATE.map(|(name, text)| (name.to_owned(), text.as_bytes().to_vec())).into()
    };
    for (name, bytes) in files {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|error| unwritable(parent, &error))?;
        save(&path, &bytes)?;
    }
    let name = folder.to_string_lossy();
    let name = shlex::try_quote(&name).unwrap_or(name.clone());
    print(format!(
        "Wrote a game. `gridcast {name}` plays it, and reloads each file as you save it."
    ))
}

/// A hidden file does not count, so that the folder can be a new repository.
fn is_vacant(folder: &Path) -> bool {
    match fs::read_dir(folder) {
        Ok(entries) => {
            entries.flatten().all(|it| it.file_name().as_encoded_bytes().starts_with(b"."))
        }
        Err(_) => !folder.exists(),
    }
}
