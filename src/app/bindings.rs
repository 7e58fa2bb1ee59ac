//! Key bindings: the actions, the names of keys, and the table that maps one to the other.

use strum::{Display, VariantArray};

use crate::formats::Error;
use crate::formats::document::{TomlTable, suggestion};

/// Something that a key can be bound to. The settings file calls it by its name in snake case.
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
    Jump,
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
    #[strum(serialize = "weapon_5")]
    Weapon5,
    #[strum(serialize = "weapon_6")]
    Weapon6,
    #[strum(serialize = "weapon_7")]
    Weapon7,
    #[strum(serialize = "weapon_8")]
    Weapon8,
    NextWeapon,
    PreviousWeapon,
    Map,
    ZoomIn,
    ZoomOut,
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
    Fly,
    Invulnerable,
    GiveAll,
}

impl Action {
    /// Returns the index of the weapon that it chooses, if it chooses one.
    pub fn weapon(self) -> Option<usize> {
        let index = (self as usize).checked_sub(Self::Weapon1 as usize)?;
        (self as usize <= Self::Weapon8 as usize).then_some(index)
    }

    /// A player's action on a function key has a second key too, since laptops make those awkward.
    /// That key is far from W, A, S and D if a stray press would change the picture.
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
            Self::Jump => &["Z", "PadNorth"],
            Self::Use => &["E", "Space", "RightClick", "PadSouth"],
            Self::Fire => &["Ctrl", "L", "Click", "PadRightTrigger"],
            Self::Weapon1 => &["1"],
            Self::Weapon2 => &["2"],
            Self::Weapon3 => &["3"],
            Self::Weapon4 => &["4"],
            Self::Weapon5 => &["5"],
            Self::Weapon6 => &["6"],
            Self::Weapon7 => &["7"],
            Self::Weapon8 => &["8"],
            Self::NextWeapon => &["Q", "WheelDown", "PadRightBumper"],
            Self::PreviousWeapon => &["WheelUp", "PadLeftBumper"],
            Self::Map => &["Tab", "PadSelect"],
            Self::ZoomIn => &["=", "NumpadAdd"],
            Self::ZoomOut => &["-", "NumpadSubtract"],
            Self::Menu => &["Esc", "PadStart"],
            Self::QuickSave => &["F5", "["],
            Self::QuickLoad => &["F9", "]"],
            Self::MouseLook => &["M"],
            Self::View => &["P"],
            Self::Shading => &["T"],
            Self::Filter => &["F4", ","],
            Self::Backend => &["B"],
            Self::Help => &["F1", "H"],
            Self::Difference => &["F2", "."],
            Self::Times => &["F3", "I"],
            Self::Fullscreen => &["F11", "\\"],
            Self::Screenshot => &["F12", "O"],
            Self::Fly => &["F6"],
            Self::Invulnerable => &["F7"],
            Self::GiveAll => &["F8"],
        }
    }
}

/// The buttons on a touch screen, which cannot be rebound.
const TOUCH_BUTTONS: [(&str, Action); 8] = [
    ("TouchRun", Action::Run),
    ("TouchFire", Action::Fire),
    ("TouchUse", Action::Use),
    ("TouchJump", Action::Jump),
    ("TouchCrouch", Action::Crouch),
    ("TouchWeapon", Action::NextWeapon),
    ("TouchMap", Action::Map),
    ("TouchMenu", Action::Menu),
];

/// The keys that are named by their sign on an American keyboard, each after its code on the web.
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

/// The names of the keys and buttons that are not a letter, a digit, a sign or numbered.
const OTHER_NAMES: &str = "Up Down Left Right Space Enter Tab Esc Backspace Shift Ctrl Alt CapsLock \
    Insert Delete Home End PageUp PageDown NumpadEnter NumpadAdd NumpadSubtract \
    Click RightClick MiddleClick WheelUp WheelDown PadUp PadDown PadLeft PadRight PadNorth PadEast \
    PadSouth PadWest PadLeftBumper PadRightBumper PadLeftTrigger PadRightTrigger PadSelect PadStart";

/// Returns the settings' name for the key whose `KeyboardEvent.code` is `code`. Anything that is
/// already such a name is returned as it is.
pub fn name_of(code: &str) -> &str {
    match code {
        "ShiftLeft" | "ShiftRight" => "Shift",
        "ControlLeft" | "ControlRight" | "Control" => "Ctrl",
        "AltLeft" | "AltRight" => "Alt",
        "Escape" => "Esc",
        _ => {
            let unprefixed =
                ["Key", "Digit", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix));
            let sign = SIGNS.iter().find(|(known, _)| *known == code).map(|(_, sign)| *sign);
            unprefixed.or(sign).unwrap_or(code)
        }
    }
}

fn all_names() -> Vec<String> {
    let numbered = (1..=12).map(|n| format!("F{n}")).chain((0..=9).map(|n| format!("Numpad{n}")));
    let words = OTHER_NAMES.split(' ').chain(SIGNS.map(|(_, sign)| sign)).map(String::from);
    ('A'..='Z').chain('0'..='9').map(String::from).chain(numbered).chain(words).collect()
}

/// The action of each bound key. A key has one action, and an action may have several keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings(Vec<Binding>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Binding {
    key: String,
    action: Action,
}

impl Default for Bindings {
    fn default() -> Self {
        let mut bindings = Vec::new();
        for &action in Action::VARIANTS {
            for &key in action.default_keys() {
                bindings.push(Binding { key: key.into(), action });
            }
        }
        Self(bindings)
    }
}

impl Bindings {
    /// Reads the `[keys]` table of the settings. An action that it lists loses its default keys,
    /// and a key that it names loses its default action. The other defaults stay.
    pub fn read(table: TomlTable) -> Result<Self, Error> {
        let action_names: Vec<String> = Action::VARIANTS.iter().map(Action::to_string).collect();
        table.allow(&Vec::from_iter(action_names.iter().map(String::as_str)))?;
        let key_names = all_names();
        let mut bindings = Self(Vec::new());
        for (&action, action_name) in Action::VARIANTS.iter().zip(&action_names) {
            let Some(entry) = table.get(action_name) else { continue };
            let values = if entry.raw().is_array() { entry.list()?.collect() } else { vec![entry] };
            for value in values {
                let written = name_of(value.string()?);
                let Some(key) = key_names.iter().find(|name| name.eq_ignore_ascii_case(written))
                else {
                    let advice = suggestion(written, key_names.iter().map(String::as_str))
                        .unwrap_or("keys are named as in W, 7, F5, Up or Shift".into());
                    return Err(value.error(format!("no key has this name; {advice}")));
                };
                if let Some(other) = bindings.action(key).filter(|&other| other != action) {
                    return Err(value.error(format!("this key is bound to `{other}` too")));
                }
                bindings.0.push(Binding { key: key.clone(), action });
            }
        }
        for default in Self::default().0 {
            let is_listed = table.get(&default.action.to_string()).is_some();
            if !is_listed && bindings.action(&default.key).is_none() {
                bindings.0.push(default);
            }
        }
        Ok(bindings)
    }

    pub fn action(&self, key: &str) -> Option<Action> {
        let bound = self.0.iter().map(|binding| (binding.key.as_str(), binding.action));
        bound.chain(TOUCH_BUTTONS).find(|&(name, _)| name == key).map(|(_, action)| action)
    }

    /// Whether the settings file can name this key.
    pub fn is_name(key: &str) -> bool {
        all_names().iter().any(|name| name == key)
    }

    /// Gives an action a key, in place of its first on the same device. Returns the actions that have
    /// changed, among which is any that had the key before.
    pub fn bind(&mut self, action: Action, key: &str) -> Vec<Action> {
        let former = self.action(key);
        self.0.retain(|binding| binding.key != key);
        let is_replaced = |it: &Binding| {
            it.action == action && it.key.starts_with("Pad") == key.starts_with("Pad")
        };
        if let Some(index) = self.0.iter().position(is_replaced).filter(|_| former != Some(action))
        {
            self.0.remove(index);
        }
        self.0.insert(0, Binding { key: key.into(), action });
        former.into_iter().chain([action]).collect()
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = &str> {
        let bound = self.0.iter().filter(move |binding| binding.action == action);
        bound.map(|binding| binding.key.as_str())
    }

    /// Returns the key by which a hint on the screen names an action.
    pub fn first_key(&self, action: Action) -> &str {
        self.keys(action).next().unwrap_or("(no key)")
    }
}
