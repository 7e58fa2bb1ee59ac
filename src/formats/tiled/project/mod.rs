//! Makes a small game to be edited in Tiled, which depends on no file outside its folder.
//!
//! Its manifest and its maps are in `assets/tiled`. Its [`tileset`] and its property [`types`] are
//! made from the built-in art and rules, so that they cannot fall behind those.

mod tileset;
mod types;

const WRITTEN: [(&str, &str); 3] = [
    ("game.toml", include_str!("../../../../assets/tiled/game.toml")),
    ("levels/cellar.tmx", include_str!("../../../../assets/tiled/levels/cellar.tmx")),
    ("levels/garden.tmx", include_str!("../../../../assets/tiled/levels/garden.tmx")),
];

/// Returns each file of the game, with its path in the game's folder.
pub(crate) fn project() -> Vec<(String, Vec<u8>)> {
    let written = WRITTEN.map(|(path, text)| (path.to_owned(), text.into()));
    written.into_iter().chain(types::files()).chain(tileset::files()).collect()
}
