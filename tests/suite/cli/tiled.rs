//! The game that `new --tiled` writes, in the hands of the Tiled editor itself.

use std::fs;
use std::process::Command;

use libtest_mimic::Trial;

use super::TestDir;
use crate::harness::Missing;

pub fn trials() -> Vec<Trial> {
    trials![needs needs_tiled; what_tiled_exports_is_the_same_level]
}

fn tiled() -> Command {
    let mut command = Command::new("tiled");
    command.env("QT_QPA_PLATFORM", "offscreen");
    command
}

fn needs_tiled() -> Result<(), Missing> {
    let output = tiled().arg("--version").output();
    output.map(drop).map_err(|_| Missing::Option("the Tiled editor is not installed"))
}

fn what_tiled_exports_is_the_same_level() {
    let dir = TestDir::new();
    dir.run("new game --tiled", 0);
    for map in ["game/levels/cellar.tmx", "game/levels/garden.tmx"] {
        let converted = || {
            dir.run("check game", 0);
            dir.run(&format!("convert {map} -o level.toml"), 0);
            fs::read_to_string(dir.path("level.toml")).unwrap()
        };
        let (written, expected) = (fs::read_to_string(dir.path(map)).unwrap(), converted());
        assert!(expected.contains("triggers"), "{expected}");
        let (resolve, embed) = ("--resolve-types-and-properties", "--embed-tilesets");
        for flags in [&[][..], &[resolve], &[embed], &[resolve, embed]] {
            let copy = "game/levels/copy.tmx";
            dir.write(copy, &written);
            fs::remove_file(dir.path(map)).unwrap();
            let mut export = tiled();
            export.current_dir(dir.path("")).env("XDG_CONFIG_HOME", dir.path("home"));
            // The editor knows the project's types from the command line only in newer versions.
            if String::from_utf8_lossy(&tiled().arg("--help").output().unwrap().stdout)
                .contains("--project")
            {
                export.args(["--project", "game/game.tiled-project"]);
            }
            let output = export.args(flags).args(["--export-map", "tmx", copy, map]).output();
            assert!(output.as_ref().unwrap().status.success(), "{output:?}");
            assert_eq!(converted(), expected, "{map} {flags:?}");
        }
    }
}
