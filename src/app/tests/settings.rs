use super::preferences::{BackendKind, FILE, RenderScale};
use super::*;
use crate::render::{Filter, Lighting};
use crate::world::Difficulty;

fn parse(text: &str) -> Result<Preferences, crate::formats::Error> {
    Preferences::parse(FILE.as_ref(), text.into())
}

#[test]
fn a_version_1_file_keeps_its_meaning() {
    let read = parse(include_str!("../../../tests/fixtures/settings-1.toml")).unwrap();
    let expected = Preferences {
        render_scale: RenderScale::Fixed(0.5),
        fov_deg: Some(100.0),
        filter: Filter::Smooth,
        lighting: Lighting::Baked,
        backend: BackendKind::Cpu,
        vsync: false,
        mouse_speed: 1.5,
        invert_mouse: true,
        volume: 0.25,
        head_bob: false,
        aim_help: true,
        difficulty: Difficulty::Hard,
        keys: read.keys.clone(),
    };
    assert_eq!(read, expected);
    let actions = ["E", "Up", "W", "Space", "Alt", "Ctrl"].map(|key| read.keys.action(key));
    assert_eq!(
        actions,
        [
            Some(Action::Forward),
            Some(Action::Forward),
            None,
            Some(Action::Use),
            Some(Action::Fire),
            None
        ]
    );
}

#[test]
fn a_version_2_file_keeps_its_meaning() {
    let read = parse(include_str!("../../../tests/fixtures/settings-2.toml")).unwrap();
    assert_eq!(
        read,
        Preferences { aim_help: false, keys: read.keys.clone(), ..Default::default() }
    );
    let actions = ["Space", "PadSouth", "Z", "E"].map(|key| read.keys.action(key));
    assert_eq!(actions, [Some(Action::Jump), Some(Action::Jump), None, Some(Action::Use)]);
}

#[test]
fn jumping_takes_no_key_that_an_older_file_has_bound() {
    let keys = parse("version = 1\nkeys.use = 'Z'").unwrap().keys;
    assert_eq!((keys.action("Z"), keys.first_key(Action::Jump)), (Some(Action::Use), "PadNorth"));
}

#[test]
fn turning_aim_help_off_reaches_the_game_and_raises_the_files_version() {
    let shelf = Shelf::default();
    let mut app = shelf.put(FILE, "version = 1 # mine\n").put("a.txt", "E.").play("a.txt");
    app.campaign.record();
    app.tick();
    tap(&mut app, "Escape Up Up Up Enter Up Up Enter");
    assert_shows(&app, "Aim help < off >");
    assert_eq!(shelf.get(FILE).unwrap(), b"version = 2 # mine\naim_help = false\n");
    app.tick();
    let inputs = app.campaign.recording.as_ref().unwrap().inputs();
    assert!(inputs.map(|input| input.free_aim).eq([false, true]));
}

#[test]
fn choosing_traced_lighting_reaches_the_frame_and_raises_the_files_version() {
    let shelf = Shelf::default();
    let mut app = shelf.put(FILE, "version = 1\n").put("a.txt", "E.").play("a.txt");
    tap(&mut app, "Escape Up Up Up Enter Down Down Down Right");
    assert_shows(&app, "Lighting < traced >");
    assert_eq!(shelf.get(FILE).unwrap(), b"version = 2\nlighting = \"traced\"\n");
    assert_eq!(Preferences::load(&shelf).unwrap().lighting, Lighting::Traced);
    app.plan();
    assert_eq!(app.settings.lighting, Lighting::Traced);
}

#[test]
fn the_first_run_leaves_a_file_of_the_defaults_with_every_key_in_it() {
    let shelf = Shelf::default();
    Preferences::load(&shelf).unwrap();
    let text = String::from_utf8(shelf.get(FILE).unwrap()).unwrap();
    let (settings, keys) = text.split_once("[keys]").unwrap();
    assert_eq!(parse(&text).unwrap(), Preferences::default());
    assert_eq!(
        parse(&format!("{settings}[keys]{}", keys.replace("# ", ""))).unwrap(),
        Preferences::default()
    );
}

#[test]
fn a_file_with_no_settings_holds_the_defaults_and_takes_a_change() {
    for text in ["", "\u{feff}\r\n", "# Mine.\n"] {
        let shelf = Shelf::default();
        assert_eq!(Preferences::load(shelf.put(FILE, text)).unwrap(), Preferences::default());
        let changed = Preferences { vsync: false, ..Preferences::default() };
        changed.persist(preferences::Setting::Vsync, &shelf).unwrap();
        assert_eq!(Preferences::load(&shelf).unwrap(), changed);
        assert_eq!(shelf.get(FILE).unwrap().contains(&b'#'), text.contains('#'));
    }
}

#[test]
fn the_manual_shows_the_defaults() {
    let manual = include_str!("../../../docs/playing.md");
    let example =
        parse(manual.split_once("```toml").unwrap().1.split_once("```").unwrap().0).unwrap();
    assert_eq!(example, Preferences { keys: example.keys.clone(), ..Preferences::default() });
}

#[test]
fn a_mistake_is_shown_at_its_place() {
    for (text, message) in [
        ("volum = 1", "2:1: `volum` is not a key here; did you mean `volume`?"),
        ("volume = nan", "2:10: `volume` must be a number from 0 to 1"),
        ("render_scale = 0", "2:16: `render_scale` must be a number from 0.05 to 4, or \"auto\""),
        ("[keys]\nvsync = true", "3:1: `vsync` is not a key here; if it belongs"),
        ("keys.use = ['Spcae']", "2:13: no key has this name; did you mean `Space`?"),
        ("keys = { use = 'z', fire = 'Z' }", "2:28: this key is bound to `use` too"),
    ] {
        let error = parse(&format!("version = 1\n{text}")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{FILE}:{message}")), "{error}");
    }
    assert!(parse("version = 3\nnew = 1").unwrap_err().message().contains("newer gridcast"));
}

#[test]
fn the_menu_changes_one_line_of_the_file_and_none_of_a_broken_one() {
    for (before, after) in [
        (
            "version = 1\nrender_scale = 1 # mine\n[keys]\n",
            "version = 1\nrender_scale = 0.75 # mine\n[keys]\n",
        ),
        ("version = 1\n[keys]\n", "version = 1\nrender_scale = 0.75\n[keys]\n"),
        ("version = 1\nvolum = 1\n", "version = 1\nvolum = 1\n"),
    ] {
        let shelf = Shelf::default();
        let mut app = shelf.put(FILE, before).put("a.txt", "E.").play("a.txt");
        tap(&mut app, "F4 Escape Up Up Up Enter Left");
        assert_shows(&app, "Render scale < 75% >");
        assert_eq!(String::from_utf8(shelf.get(FILE).unwrap()).unwrap(), after);
    }
}
