//! Which key does what.

use strum::{Display, VariantArray};

use crate::formats::Error;
use crate::formats::document::{TomlTable, suggestion};

/// Its name is its key in the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    Forward,
    Back,
    StepLeft,
    StepRight,
    TurnLeft,
    TurnRight,
    LookUp,
    LookDown,
    Run,
    Crouch,
    Use,
    Fire,
    #[strum(serialize = "weapon_1")]
    Weapon1,
    #[strum(serialize = "weapon_2")]
    Weapon2,
    #[strum(serialize = "weapon_3")]
    Weapon3,
    #[strum(serialize = "weapon_4")]
    Weapon4,
    NextWeapon,
    PreviousWeapon,
    Map,
    Menu,
    QuickSave,
    QuickLoad,
    MouseLook,
    View,
    Shading,
    Filter,
    Backend,
    Help,
    Difference,
    Times,
    Fullscreen,
    Screenshot,
}

impl Action {
    /// Each function key has another key beside it, for laptops.
    fn default_keys(self) -> &'static [&'static str] {
        match self {
            Self::Forward => &["W", "Up", "PadUp"],
            Self::Back => &["S", "Down", "PadDown"],
            Self::StepLeft => &["A"],
            Self::StepRight => &["D"],
            Self::TurnLeft => &["J", "Left", "PadLeft"],
            Self::TurnRight => &["K", "Right", "PadRight"],
            Self::LookUp => &["R", "PageUp"],
            Self::LookDown => &["V", "PageDown"],
            Self::Run => &["Shift", "PadLeftTrigger"],
            Self::Crouch => &["C", "PadEast"],
            Self::Use => &["E", "Space", "RightClick", "PadSouth"],
            Self::Fire => &["Ctrl", "L", "Click", "PadRightTrigger"],
            Self::Weapon1 => &["1"],
            Self::Weapon2 => &["2"],
            Self::Weapon3 => &["3"],
            Self::Weapon4 => &["4"],
            Self::NextWeapon => &["Q", "WheelDown", "PadRightBumper"],
            Self::PreviousWeapon => &["WheelUp", "PadLeftBumper"],
            Self::Map => &["Tab", "PadSelect"],
            Self::Menu => &["Esc", "PadStart"],
            Self::QuickSave => &["F5", "["],
            Self::QuickLoad => &["F9", "]"],
            Self::MouseLook => &["M"],
            Self::View => &["P"],
            Self::Shading => &["T"],
            Self::Filter => &["G"],
            Self::Backend => &["B"],
            Self::Help => &["F1", "H"],
            Self::Difference => &["F2", "X"],
            Self::Times => &["F3", "I"],
            Self::Fullscreen => &["F11", "F"],
            Self::Screenshot => &["F12", "O"],
        }
    }
}

/// The web's codes for the keys that are named by their sign on an American keyboard.
const SIGNS: [(&str, &str); 11] = [
    ("Backquote", "`"),
    ("Minus", "-"),
    ("Equal", "="),
    ("BracketLeft", "["),
    ("BracketRight", "]"),
    ("Backslash", "\\"),
    ("Semicolon", ";"),
    ("Quote", "'"),
    ("Comma", ","),
    ("Period", "."),
    ("Slash", "/"),
];

const OTHER_NAMES: &str = "Up Down Left Right Space Enter Tab Esc Backspace Shift Ctrl Alt CapsLock \
    Insert Delete Home End PageUp PageDown NumpadEnter NumpadAdd NumpadSubtract \
    Click RightClick MiddleClick WheelUp WheelDown PadUp PadDown PadLeft PadRight PadNorth PadEast \
    PadSouth PadWest PadLeftBumper PadRightBumper PadLeftTrigger PadRightTrigger PadSelect PadStart";

/// What the settings call a key that the web calls `code`. A name is its own name.
pub fn name_of(code: &str) -> &str {
    match code {
        "ShiftLeft" | "ShiftRight" => "Shift",
        "ControlLeft" | "ControlRight" | "Control" => "Ctrl",
        "AltLeft" | "AltRight" => "Alt",
        "Escape" => "Esc",
        _ => (["Key", "Digit", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix)))
            .or_else(|| SIGNS.iter().find(|(known, _)| *known == code).map(|(_, sign)| *sign))
            .unwrap_or(code),
    }
}

fn all_names() -> Vec<String> {
    let numbered = (1..=12).map(|n| format!("F{n}")).chain((0..=9).map(|n| format!("Numpad{n}")));
    let words = OTHER_NAMES.split(' ').chain(SIGNS.map(|(_, sign)| sign)).map(String::from);
    ('A'..='Z').chain('0'..='9').map(String::from).chain(numbered).chain(words).collect()
}

/// Each key's name with its action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings(Vec<(String, Action)>);

impl Default for Bindings {
    fn default() -> Self {
        let bound =
            |&action: &Action| action.default_keys().iter().map(move |&it| (it.into(), action));
        Self(Action::VARIANTS.iter().flat_map(bound).collect())
    }
}

impl Bindings {
    /// The defaults, but for the actions that the table lists and the keys that it takes.
    pub fn read(table: TomlTable) -> Result<Self, Error> {
        let actions: Vec<String> = Action::VARIANTS.iter().map(Action::to_string).collect();
        table.allow(&Vec::from_iter(actions.iter().map(String::as_str)))?;
        let (names, mut own) = (all_names(), Self(Vec::new()));
        for (&action, key) in Action::VARIANTS.iter().zip(&actions) {
            let Some(value) = table.get(key) else { continue };
            for value in if value.raw().is_array() { value.list()?.collect() } else { vec![value] }
            {
                let written = name_of(value.string()?);
                let name = names.iter().find(|it| it.eq_ignore_ascii_case(written));
                let name = name.ok_or_else(|| {
                    let near = suggestion(written, names.iter().map(String::as_str));
                    let advice =
                        near.unwrap_or("keys are named as in W, 7, F5, Up or Shift".into());
                    value.error(format!("no key has this name; {advice}"))
                })?;
                if let Some(other) = own.action(name).filter(|&other| other != action) {
                    return Err(value.error(format!("this key is bound to `{other}` too")));
                }
                own.0.push((name.clone(), action));
            }
        }
        let mut kept = Self::default().0;
        kept.retain(|(name, action)| {
            own.action(name).is_none() && table.get(&action.to_string()).is_none()
        });
        Ok(Self([own.0, kept].concat()))
    }

    pub fn action(&self, name: &str) -> Option<Action> {
        self.0.iter().find(|(bound, _)| bound == name).map(|&(_, action)| action)
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(_, bound)| *bound == action).map(|(name, _)| &**name)
    }

    /// For a hint.
    pub fn first_key(&self, action: Action) -> &str {
        self.keys(action).next().unwrap_or("(no key)")
    }

    /// The keyboard's part, in two columns.
    pub fn help(&self) -> Vec<String> {
        use Action::*;
        let entries = Action::VARIANTS.iter().filter_map(|&action| {
            let on_keyboard = self.keys(action).filter(|name| !name.starts_with("Pad"));
            let (keys, what) = match action {
                Weapon1 => {
                    let keys = [Weapon1, Weapon2, Weapon3, Weapon4].map(|it| self.first_key(it));
                    (keys.join(" "), "weapons".into())
                }
                Weapon2 | Weapon3 | Weapon4 | PreviousWeapon => return None,
                _ => (Vec::from_iter(on_keyboard.take(2)).join(" "), action.to_string()),
            };
            Some(format!("{keys:<12}{:<13}", what.replace('_', " ")))
        });
        let entries: Vec<String> = entries.collect();
        let (left, right) = entries.split_at(entries.len() / 2);
        left.iter().zip(right).map(|(left, right)| format!("{left}{right}")).collect()
    }
}
