//! The game that `new --tiled` writes.

use glam::DVec2;
use serde_json::Value;

use crate::formats::locate::{Subject, locate};
use crate::formats::{Loaded, Memory, Options, load, tiled_project, write};
use crate::game::start::StartParameters;
use crate::game::{Input, Look, Outcome};

fn files() -> Memory {
    let add = |files: Memory, (path, bytes)| files.with(format!("any/where/{path}"), bytes);
    tiled_project().into_iter().fold(Memory::default(), add)
}

fn text(path: &str) -> String {
    String::from_utf8(tiled_project().into_iter().find(|it| it.0 == path).unwrap().1).unwrap()
}

#[track_caller]
fn clean(files: &Memory, name: &str) -> Loaded {
    let path = format!("any/where/levels/{name}.tmx");
    let loaded =
        load(files, path.as_ref(), &Options::default()).unwrap_or_else(|it| panic!("{it}"));
    assert_eq!(loaded.warnings, []);
    loaded
}

#[test]
fn the_levels_load_anywhere_and_their_tileset_and_pictures_are_watched() {
    let files = files();
    let cellar = clean(&files, "cellar");
    for name in ["game.toml", "cellar.tmx", "art.tsx", "stone.png"] {
        assert!(cellar.sources.iter().any(|path| path.ends_with(name)), "{name}");
    }
    assert!(cellar.level.gameplay.next.unwrap().path.ends_with("garden.tmx"));
    assert!(clean(&files, "garden").level.gameplay.story.closing.is_some());
}

#[test]
fn both_levels_can_be_walked_to_their_exits() {
    // The player heads for each point for two seconds, and then presses the use key and waits.
    let cellar = [
        (3.5, 2.5),
        (3.5, 3.5),
        (6.5, 3.5),
        (8.5, 1.5),
        (8.2, 4.5),
        (8.6, 4.5),
        (11.5, 4.5),
        (11.5, 3.5),
        (11.5, 2.5),
        (12.6, 2.5),
    ];
    let garden = [(2.5, 4.5), (5.5, 4.5), (9.5, 3.5), (10.6, 3.5)];
    for (name, points) in [("cellar", &cellar[..]), ("garden", &garden)] {
        let path = format!("any/where/levels/{name}.tmx");
        let (mut game, _) = StartParameters::new(&path).begin(&files()).unwrap();
        let mut still = Input::default();
        still.cheats.is_invulnerable = true;
        for &point in points {
            for _ in 0..140 {
                let camera = game.camera(1.0, Look::default());
                let offset = DVec2::from(point) - camera.position;
                let turns = (offset.to_angle().to_degrees() - camera.angle_deg) / 360.0;
                let look = Look { right: (turns * 65536.0) as i32 as i16, up: 0 };
                let walking = Input { look, fire: true, ..still.with_forward(80) };
                game.tick(if offset.length() > 0.1 { &walking } else { &still });
            }
            (0..140).for_each(|tick| game.tick(&still.with_activate(tick == 0)));
        }
        let at = game.camera(1.0, Look::default()).position;
        assert_eq!(game.outcome(), Some(Outcome::Left { is_secret: false }), "{name} {at}");
    }
}

#[test]
fn a_part_of_a_level_is_located_at_its_object() {
    let (files, map) = (files(), text("levels/cellar.tmx"));
    let located = |subject| locate(&files, "any/where/levels/cellar.tmx".as_ref(), subject, "why");
    for (subject, element) in [
        (Subject::Cell((4, 3).into()), r#"name="gate""#),
        (Subject::Thing((7.5, 2.5).into()), r#"name="guard""#),
        (Subject::Start((1, 2).into()), r#"x="192" y="320""#),
    ] {
        let (line, _) = located(subject).line_and_column().unwrap();
        assert!(map.lines().nth(line - 1).unwrap().contains(element), "{subject:?}");
    }
    assert_eq!(located(Subject::Cell((9, 4).into())).message(), "in the cell 9,4, why");
}

#[test]
fn every_tile_can_be_painted_or_placed() {
    let tileset = text("art.tsx");
    let classes = tileset.split("<tile id=").skip(1).map(|tile| tile.split('"').nth(3).unwrap());
    let (mut walls, mut objects) = (vec!["0".to_owned()], String::new());
    for (gid, class) in (1..).zip(classes) {
        match class {
            "cell" => walls.push(gid.to_string()),
            _ => objects += &format!(r#"<object gid="{gid}" x="64" y="64"/>"#),
        }
    }
    let size = format!(r#"width="{}" height="1""#, walls.len());
    let map = format!(
        r#"<map version="1" orientation="orthogonal" {size} tilewidth="128" tileheight="128">
        <tileset firstgid="1" source="../art.tsx"/><objectgroup>{objects}</objectgroup>
        <layer name="Walls" {size}><data encoding="csv">{}</data></layer></map>"#,
        walls.join(",")
    );
    let level = clean(&files().with("any/where/levels/all.tmx", map), "all").level;
    assert_eq!((level.sprites.len(), level.enemies().count(), level.lights.len()), (21, 4, 2));
}

/// An export may write out every member of a class.
#[test]
fn the_default_of_each_member_means_what_leaving_it_out_does() {
    let project: Value = serde_json::from_str(&text("game.tiled-project")).unwrap();
    let defaults = |class: &str| {
        let types = project["propertyTypes"].as_array().unwrap();
        let members = types.iter().find(|it| it["name"] == class).unwrap()["members"].as_array();
        let property = |it: &Value| {
            let value = it["value"].to_string().replace('"', "");
            format!(r#"<property name={} type={} value="{value}"/>"#, it["name"], it["type"])
        };
        String::from_iter(members.unwrap().iter().map(property))
    };
    let map = |defaults: &dyn Fn(&str) -> String| {
        let objects = [
            ("start", "angle=0"),
            ("area", "tag=a"),
            ("thing", "texture=urn"),
            ("enemy", "enemy=hound"),
            ("pickup", "pickup=coins"),
            ("light", ""),
            ("trigger", "message=Hello"),
        ];
        let objects = objects.map(|(class, pair)| {
            let own = super::properties(pair).replace("<properties>", "");
            let own = format!("<properties>{}{own}", defaults(class));
            format!(r#"<object type="{class}" width="2" height="2">{own}</object>"#)
        });
        let body = format!(
            "<properties>{}</properties>{}<objectgroup>{}</objectgroup>",
            defaults("level"),
            super::layer("walls", "0,0,2,0,0,0"),
            objects.concat()
        );
        let tile = format!(r#"<tile id="1"><properties>{}</properties></tile>"#, defaults("cell"));
        let map = super::tiled_map(&body).replace("</tileset>", &(tile + "</tileset>"));
        let files = files().with("any/where/levels/a.tmx", map);
        write(&clean(&files.with("any/where/levels/a.pgm", super::TILES), "a").level, "art").text
    };
    assert_eq!(map(&defaults), map(&|_| String::new()));
}
