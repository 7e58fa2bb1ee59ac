use std::io::Write;

use rawzip::ZipArchiveWriter;
use rawzip::path::EntryPath;

use super::*;
use crate::formats::testing::{TILES, tiled_map, try_load, wolf_game, zipped};
use crate::formats::{Loaded, Memory, load};
use crate::limits;

/// Offsets in a file's record in the central directory.
const FLAGS: usize = 8;
const METHOD: usize = 10;
const CHECKSUM: usize = 16;
const PACKED_SIZE: usize = 20;
const UNPACKED_SIZE: usize = 24;
const UNIX_MODE: usize = 40;

const ROOM: &str = "version = 1\ngrid = 'E.'\n";

/// Makes a zip as another program might: not compressed, and with the names just as they are given.
fn stored(files: &[(impl AsRef<[u8]>, &str)]) -> Vec<u8> {
    let mut zip = ZipArchiveWriter::new(Vec::new());
    for (name, text) in files {
        let file = zip.new_file(EntryPath::verbatim(name.as_ref())).unix_permissions(0o644);
        let (mut entry, checksummer) = file.start().unwrap();
        let mut writer = checksummer.wrap(&mut entry);
        writer.write_all(text.as_bytes()).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    zip.finish().unwrap()
}

/// Overwrites a field in the record of every file.
fn patched(mut zip: Vec<u8>, offset: usize, field: &[u8]) -> Vec<u8> {
    for at in 0..zip.len() {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + offset..][..field.len()].copy_from_slice(field);
        }
    }
    zip
}

/// Loads a path beside `game.zip`, and beside files that nothing in it may reach.
fn open(zip: Vec<u8>, path: &str) -> Result<Loaded, Error> {
    let bait = Memory::default().with("a.pgm", TILES).with("/a.pgm", TILES).with("b.toml", ROOM);
    load(&bait.with("game.zip", zip), path.as_ref(), &Options::default())
}

#[track_caller]
fn assert_refused(zip: Vec<u8>, cause: &str) {
    let error = open(zip, "game.zip/a.toml").map(|it| it.format).unwrap_err().to_string();
    assert!(error.starts_with("game.zip") && error.contains(cause), "{error}");
}

#[test]
fn a_level_in_a_zip_finds_its_pictures_and_the_next_level_and_has_the_zip_as_its_source() {
    let first = format!("{ROOM}floor = '../a.pgm'\nnext = 'two.tmx'\nsecret = 'builtin:gatehouse'");
    let second =
        tiled_map(r#"<layer width="3" height="2"><data encoding="csv">1,0,2,0,0,1</data></layer>"#)
            .replace("a.pgm", "../a.pgm");
    let zip = zipped(&[("levels/one.toml", &first), ("levels/two.tmx", &second), ("a.pgm", TILES)]);
    let loaded = open(zip.clone(), "game.zip/levels/one.toml").unwrap();
    assert_eq!((loaded.sources, loaded.warnings), (vec!["game.zip".into()], vec![]));
    let next = loaded.level.gameplay.next.unwrap().path;
    assert_eq!(open(zip, next.to_str().unwrap()).unwrap().format, "tiled");
}

#[test]
fn a_zip_opens_as_its_game_and_never_joins_one_outside() {
    let manifest = "version = 1\n[[episodes]]\nlevels = ['levels/one.toml', 'levels/two.toml']";
    let zip = zipped(&[
        ("top/game.toml", manifest),
        ("top/levels/one.toml", ROOM),
        ("top/levels/two.toml", ROOM),
    ]);
    let loaded = open(zip, "game.zip").unwrap();
    assert_eq!(loaded.sources, [PathBuf::from("game.zip")]);
    assert_eq!(loaded.level.gameplay.next.unwrap().path, Path::new("game.zip/levels/two.toml"));

    let broken_game = Memory::default().with("game.toml", "version = 1\n[[episodes]]\nlevels = 1");
    let files = broken_game.with("a.toml", ROOM).with("game.zip", zipped(&[("a.toml", ROOM)]));
    let opens = |path: &str| load(&files, path.as_ref(), &Options::default()).is_ok();
    assert!(opens("game.zip/a.toml") && !opens("a.toml"));
}

#[test]
fn a_zip_made_by_hand_lists_as_the_folder_that_it_was_made_of() {
    let zip = stored(&[
        (&b"__MACOSX/\x8c\xae\xa9/._a.toml"[..], "?"),
        (b".DS_Store", "?"),
        (b"\x8c\xae\xa9\\", ""),
        (b"\x8c\xae\xa9\\a.toml", ROOM),
        (b"./\x8c\xae\xa9/art/a.pgm", TILES),
        (b"\x8c\xae\xa9/art/b.pgm", TILES),
    ]);
    let (outer, options) = (Memory::default().with("in/A.ZIP", zip), Options::default());
    let top = Path::new("in/A.ZIP");
    let files = LevelFiles::new(&outer, top, &options).unwrap();
    assert_eq!(files.list(top).unwrap(), [top.join("a.toml"), top.join("art")]);
    assert_eq!(files.list(&top.join("art")).unwrap().len(), 2);
    assert_eq!(files.read(&top.join("art/../a.toml")).unwrap(), ROOM.as_bytes());
    assert_eq!(files.read(&top.join("art")).unwrap_err().kind(), ErrorKind::IsADirectory);
    for no_folder in ["a.toml", "ar", ".."] {
        assert!(files.list(&top.join(no_folder)).is_err(), "{no_folder}");
    }
}

#[test]
fn the_top_folder_may_be_spelt_out_and_a_folder_may_be_named_as_a_zip() {
    for path in ["game.zip/a.toml", "game.zip/levels/a.toml"] {
        open(zipped(&[("levels/a.toml", ROOM)]), path).unwrap();
    }
    try_load("folder.zip/a.toml", ROOM).unwrap();
}

#[test]
fn wolfenstein_opens_from_a_zip_with_the_palette_that_the_player_names() {
    let game = wolf_game();
    let paths = game.list("game".as_ref()).unwrap();
    let files = paths.iter().map(|path| (path.display().to_string(), game.read(path).unwrap()));
    let game = game.clone().with("wolf.zip", write(&files.collect()).unwrap());
    let options = Options::default().with_palette("a.pal");
    let loaded = load(&game, "wolf.zip".as_ref(), &options).unwrap();
    assert_eq!(loaded.sources, ["wolf.zip", "a.pal"].map(PathBuf::from));
}

#[test]
fn a_level_reads_nothing_and_leads_nowhere_outside_its_zip() {
    for way in ["../", "art/../../", "..\\", "/", "\\", "C:/", "C:", "../game.zip/../"] {
        for (key, file) in [("floor", "a.pgm"), ("next", "b.toml"), ("secret", "b.toml")] {
            let level = format!("{ROOM}{key} = '{way}{file}'");
            assert_refused(zipped(&[("a.toml", &level)]), "it is outside the zip");
        }
    }
    assert!(open(zipped(&[("a.toml", ROOM)]), "game.zip/../b.toml").is_err());
}

#[test]
fn an_entry_that_is_unsafe_or_cannot_be_unpacked_is_named() {
    for name in ["../b", "a/../../b", "/b", "\\b", "C:\\b"] {
        assert_refused(stored(&[("a.toml", ROOM), (name, "")]), "cannot lead out of it");
    }
    assert_refused(stored(&[("a.toml", ROOM), ("./a.toml", "")]), "is in the zip twice");
    let with =
        |offset, field: u16| patched(stored(&[("a.toml", ROOM)]), offset, &field.to_le_bytes());
    assert_refused(with(UNIX_MODE, 0o120_777), "`a.toml` is a symbolic link");
    assert_refused(with(FLAGS, 1), "`a.toml` is encrypted");
    assert_refused(with(METHOD, 14), "LZMA");
    assert_refused(with(CHECKSUM, 0), "a.toml: the zip is damaged");
    assert_refused(ROOM.into(), "this is not a zip");
}

#[test]
fn sizes_are_held_to_the_limits_and_contents_to_their_sizes() {
    let empty_files =
        |count: usize| stored(&Vec::from_iter((0..count).map(|number| (number.to_string(), ""))));
    let sized = |zip, bytes: u64| patched(zip, UNPACKED_SIZE, &(bytes as u32).to_le_bytes());
    assert_refused(sized(empty_files(1), limits::FILE_BYTES + 1), "the limit is 64 MiB");
    assert_refused(sized(empty_files(9), limits::FILE_BYTES), "512 MiB, unpacked");
    assert_refused(empty_files(limits::ZIP_ENTRIES + 1), "too many files");
    assert_refused(patched(empty_files(9), PACKED_SIZE, &[200]), "overlap");
    for untrue_bytes in [0, ROOM.len() as u64 - 1, limits::FILE_BYTES] {
        assert_refused(sized(zipped(&[("a.toml", ROOM)]), untrue_bytes), "its stated size");
    }
}
