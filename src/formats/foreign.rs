//! Recognises level formats that gridcast does not read, so that the error can name the format and
//! say what to do. Otherwise some of their numbers might be taken for a text grid.

use std::path::Path;

use super::Error;

/// A format's signature is looked for in this many bytes at the start of a file.
const HEAD_BYTES: usize = 4096;

/// Refuses a file that is in one of these formats.
pub(super) fn refuse(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]);
    let value_of = |key| head.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
    let is_named = |extensions: &[&str]| {
        path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
    };
    let redraw = "its rooms lie on no grid, so they must be drawn again, as in Tiled";
    let (format, advice) = if is_named(&["ldtk", "ldtkl"]) || head.contains("\"LDtk Project JSON\"")
    {
        ("an LDtk project", "have LDtk export Tiled maps, or an IntGrid layer as CSV".into())
    } else if let Some(image) = value_of("image:").filter(|_| value_of("resolution:").is_some()) {
        // ROS saves free cells in this grey, and unknown ones in another that is light too.
        let how = super::error::advice(", with --open 254", "");
        ("a ROS map's description", format!("open its picture, {image}{how}"))
    } else if head.starts_with("[gd_scene") {
        ("a Godot scene", "have a script print the cells of its tile map as CSV".into())
    } else if is_named(&["xls", "xlsx", "ods"]) {
        ("a spreadsheet", "save the sheet as CSV".into())
    } else if (head.starts_with("IWAD") || head.starts_with("PWAD")) && head.contains('\0') {
        ("a DOOM WAD", redraw.into())
    } else if is_named(&["map", "vmf"]) && head.contains("\"worldspawn\"") {
        ("a map of brushes, as Quake has", redraw.into())
    } else {
        return Ok(());
    };
    Err(Error::in_file(path, format!("this is {format}, which gridcast does not read; {advice}")))
}

#[cfg(test)]
mod tests {
    use crate::formats::testing::{level, try_load};

    #[test]
    fn a_format_that_is_not_read_is_named() {
        let ldtk = r#"{"__header__": {"fileType": "LDtk Project JSON"}, "tilesets": []}"#;
        for (name, text, words) in [
            ("a.json", ldtk, "an LDtk project"),
            ("a.LDTKL", "[[1,1],[1,0]]", "as CSV"),
            ("a.yaml", "resolution: 0.1\r\nimage: hall.pgm\r\n", "picture, hall.pgm, with"),
            ("a.tscn", "[gd_scene format=3]", "Godot"),
            ("a.xlsx", "PK\u{3}\u{4}\0", "spreadsheet"),
            ("a.wad", "PWAD\u{1}\0\0\0", "DOOM"),
            ("a.map", "{\n\"classname\" \"worldspawn\"\n}", "Quake"),
            ("a.lvl", "wall 0 0 4 0\nwall 4 0 4 4\ndoor 2 0", "a project's own format"),
        ] {
            let error = try_load(name, text).unwrap_err();
            assert!(error.message().contains(words), "{error}");
        }
        assert_eq!(level("a.yaml", "image: a.png\nrows: [[1,1],[1,0]]").size().x, 2);
    }
}
