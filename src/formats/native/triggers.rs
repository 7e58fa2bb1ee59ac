//! Reads the items of `triggers`.
//!
//! A tag that names nothing is only a warning, since the level may be half written. The action that
//! has it is left out, and so is a trigger whose cause has it.

use strum::VariantArray;

use super::sounds::Sounds;
use super::textures::Textures;
use crate::formats::Error;
use crate::formats::document::{TomlTable, Value, suggestion};
use crate::formats::error::quoted;
use crate::limits;
use crate::world::gameplay::EntityKind;
use crate::world::triggers::{Action, Cause, Surface, TagId, Trigger, Verb};
use crate::world::{Level, LevelError, Light, Shape, TICKS_PER_SECOND};

type MakeCause = fn(TagId) -> Cause;

/// The causes that name a tag, each with what that must hold.
const CAUSES: [(&str, MakeCause, Holds); 4] = [
    ("use", Cause::Use, Holds::Cell),
    ("enter", Cause::Enter, Holds::Cell),
    ("take", Cause::Take, Holds::Pickup),
    ("kill", Cause::Kill, Holds::Enemy),
];
pub(in crate::formats) const CAUSE_KEYS: [&str; 5] = ["use", "enter", "take", "kill", "start"];
pub(in crate::formats) const CONDITION_KEYS: [&str; 3] = ["needs", "delay", "repeat"];
/// The actions that are no [`Verb`].
const ACTION_KEYS: [&str; 6] = ["light", "texture", "teleport", "message", "sound", "exit"];
/// An hour, in seconds.
const MOST_DELAY_S: f64 = 3600.0;

/// Returns the keys of all actions.
pub(in crate::formats) fn action_keys() -> Vec<&'static str> {
    Verb::VARIANTS.iter().map(<&str>::from).chain(ACTION_KEYS).collect()
}

/// Something that a tag must name, for a cause or an action to make sense.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Holds {
    Cell,
    #[strum(to_string = "wall or pushwall")]
    Wall,
    Floor,
    Ceiling,
    Door,
    #[strum(to_string = "lift (a cell with a `lift_height`)")]
    Lift,
    #[strum(to_string = "door or lift")]
    DoorOrLift,
    Thing,
    Pickup,
    Enemy,
    Light,
}

impl Holds {
    fn for_verb(verb: Verb) -> Self {
        match verb {
            Verb::Unlock | Verb::Lock => Self::DoorOrLift,
            Verb::Open | Verb::Close => Self::Door,
            Verb::Raise | Verb::Lower | Verb::Move => Self::Lift,
            Verb::Spawn => Self::Thing,
            Verb::Wake => Self::Enemy,
        }
    }

    fn for_surface(surface: Surface) -> Self {
        match surface {
            Surface::Wall => Self::Wall,
            Surface::Floor => Self::Floor,
            Surface::Ceiling => Self::Ceiling,
        }
    }

    /// Returns, for each of a level's tags, a bit for each sort of thing that it names.
    fn of_tags(level: &Level) -> Vec<u16> {
        let bits = |held: &[(Self, bool)]| {
            held.iter().fold(0, |bits, &(what, is_held)| bits | u16::from(is_held) << what as u8)
        };
        let of_tags = level.gameplay.tags.iter().map(|(_, tag)| {
            let of_cells = tag.cells().filter_map(|cell| level.tile(cell)).map(|tile| {
                let (is_door, is_lift) =
                    (matches!(tile.shape, Shape::Door(_)), tile.lift_height.is_some());
                bits(&[
                    (Self::Cell, true),
                    (Self::Wall, tile.shape.is_solid()),
                    (Self::Floor, tile.shape != Shape::Wall),
                    (Self::Ceiling, tile.ceiling.is_some()),
                    (Self::Door, is_door),
                    (Self::Lift, is_lift),
                    (Self::DoorOrLift, is_door || is_lift),
                ])
            });
            of_cells.fold(bits(&[(Self::Light, !tag.lights.is_empty())]), |all, it| all | it)
        });
        let mut of_tags: Vec<u16> = of_tags.collect();
        for sprite in &level.sprites {
            let Some(tag) = sprite.tag else { continue };
            of_tags[tag.index()] |= bits(&[
                (Self::Thing, true),
                (Self::Pickup, matches!(sprite.entity, Some(EntityKind::Pickup(_)))),
                (Self::Enemy, matches!(sprite.entity, Some(EntityKind::Enemy(_)))),
            ]);
        }
        of_tags
    }
}

/// Reads triggers for a level whose cells, things, lights and tags are all in place.
pub(in crate::formats) struct TriggerReader<'r, 'a> {
    level: &'r mut Level,
    textures: &'r mut Textures<'a>,
    sounds: &'r mut Sounds<'a>,
    /// What each tag names, as [`Holds::of_tags`] gives it.
    held: Vec<u16>,
    pub warnings: Vec<Error>,
}

impl<'r, 'a> TriggerReader<'r, 'a> {
    pub fn new(
        level: &'r mut Level,
        textures: &'r mut Textures<'a>,
        sounds: &'r mut Sounds<'a>,
    ) -> Self {
        Self { held: Holds::of_tags(level), level, textures, sounds, warnings: Vec::new() }
    }

    /// Reads one trigger, and adds it to the level.
    pub fn add(&mut self, value: Value) -> Result<(), Error> {
        let action_keys = action_keys();
        let table = value.table(&[&CAUSE_KEYS[..], &CONDITION_KEYS, &action_keys].concat())?;
        if action_keys.iter().all(|key| table.get(key).is_none()) {
            let keys = action_keys.join(", ");
            return Err(value.error(format!("this trigger does nothing; give it one of {keys}")));
        }
        let cause = self.cause(value, table)?;
        let can_recur = table.get("use").or(table.get("enter")).is_some();
        let [needs, repeat] =
            ["needs", "repeat"].map(|key| table.only_if(can_recur, key, "`use` or `enter`"));
        let needs = needs?.map(|it| it.row_of(&self.textures.tables.keys, "a key")).transpose()?;
        let repeats = repeat?.map_or(Ok(false), Value::boolean)?;
        let delay_s = table.read("delay", |value| value.number(0.0..=MOST_DELAY_S))?;
        let delay_ticks = (delay_s.unwrap_or(0.0) * f64::from(TICKS_PER_SECOND)).round() as u32;
        let actions = self.actions(table)?;

        let triggers = &mut self.level.gameplay.triggers;
        triggers.extend(cause.map(|cause| Trigger { cause, needs, delay_ticks, repeats, actions }));
        LevelError::at_most(triggers.len(), limits::TRIGGERS, "triggers")
            .map_err(|it| value.error(it))
    }

    fn cause(&mut self, trigger: Value, table: TomlTable) -> Result<Option<Cause>, Error> {
        let mut given = table.values().into_iter().filter(|value| CAUSE_KEYS.contains(&value.key));
        let one_of = || format!("a trigger has one cause: {}", CAUSE_KEYS.join(", "));
        let value = given.next().ok_or_else(|| trigger.error(one_of()))?;
        if let Some(second) = given.next() {
            return Err(second.key_error(one_of() + "; write a trigger for each"));
        }
        match CAUSES.iter().find(|(key, ..)| *key == value.key) {
            Some(&(_, cause, holds)) => Ok(self.tag(value, holds)?.map(cause)),
            None => Ok(value.boolean()?.then_some(Cause::Start)),
        }
    }

    /// The actions have a fixed order, so that it does not matter how an editor sorts their keys.
    fn actions(&mut self, table: TomlTable) -> Result<Vec<Action>, Error> {
        let items = |key: &str| table.get(key).into_iter().flat_map(Value::one_or_many);
        let mut actions = Vec::new();
        for &verb in Verb::VARIANTS {
            for value in items(&verb.to_string()) {
                actions
                    .extend(self.tag(value, Holds::for_verb(verb))?.map(|it| Action::Do(verb, it)));
            }
        }
        for value in items("light") {
            actions.extend(self.light(value)?);
        }
        for value in items("texture") {
            actions.append(&mut self.texture(value)?);
        }
        actions.extend(table.read("teleport", |value| self.teleport(value))?.flatten());
        let message = table.read("message", |value| value.text(limits::MESSAGE_CHARS))?;
        actions.extend(message.map(Action::Message));
        actions.extend(table.read("sound", |value| self.sounds.get(value))?.map(Action::Sound));
        let exit = table.read("exit", super::legend::read_exit)?.flatten();
        actions.extend(exit.map(|is_secret| Action::Exit { is_secret }));
        if actions.len() > limits::ACTIONS {
            return Err(table.error(format!("a trigger has at most {} actions", limits::ACTIONS)));
        }
        Ok(actions)
    }

    fn light(&mut self, value: Value) -> Result<Option<Action>, Error> {
        let usage = || value.expected("a table such as `{ tag = \"lamp\", intensity = 0 }`");
        value.any_table().map_err(|_| usage())?;
        let table = value.table(&["tag", "colour", "intensity"])?;
        let colour = table.read("colour", Value::rgb)?;
        let intensity = table.read("intensity", |value| value.number(Light::INTENSITY))?;
        if colour.is_none() && intensity.is_none() {
            return Err(value.error("give the light a new `colour` or `intensity`"));
        }
        let tag = self.tag(table.require("tag")?, Holds::Light)?;
        Ok(tag.map(|tag| Action::Light { tag, colour, intensity }))
    }

    fn texture(&mut self, value: Value) -> Result<Vec<Action>, Error> {
        let usage =
            || value.expected("a table such as `{ tag = \"lever\", wall = \"switch-on\" }`");
        value.any_table().map_err(|_| usage())?;
        let table = value.table(&["tag", "wall", "floor", "ceiling"])?;
        let tag = table.require("tag")?;
        if table.values().len() == 1 {
            return Err(value.error("give the cells a new `wall`, `floor` or `ceiling`"));
        }
        let mut actions = Vec::new();
        for &surface in Surface::VARIANTS {
            if let Some(texture) = table.read(&surface.to_string(), |it| self.textures.get(it))? {
                let tag = self.tag(tag, Holds::for_surface(surface))?;
                actions.extend(tag.map(|tag| Action::Texture { tag, surface, texture }));
            }
        }
        Ok(actions)
    }

    /// Reads a tag, or a table of `to` and `angle`.
    fn teleport(&mut self, value: Value) -> Result<Option<Action>, Error> {
        let (to, angle_deg) = if value.raw().is_table() {
            let table = value.table(&["to", "angle"])?;
            (table.require("to")?, table.read("angle", Value::angle_deg)?)
        } else {
            (value, None)
        };
        let Some(tag) = self.tag(to, Holds::Cell)? else { return Ok(None) };
        let cells = self.level.gameplay.tags[tag].cells.len();
        if cells > 1 {
            let cause = format!("{cells} cells have this tag; a teleport goes to the westmost");
            self.warnings.push(to.error(cause));
        }
        Ok(Some(Action::Teleport { tag, angle_deg }))
    }

    /// Returns the tag that a value names. If that lacks what it has to hold, this warns instead.
    fn tag(&mut self, value: Value, holds: Holds) -> Result<Option<TagId>, Error> {
        let name = value.raw().as_str().ok_or_else(|| value.expected("a tag, in quotes"))?;
        let tags = &self.level.gameplay.tags;
        let cause = match tags.find(name) {
            Some(tag) if self.held[tag.index()] >> holds as u8 & 1 != 0 => return Ok(Some(tag)),
            // Each warning has to find its line, so a file cannot be allowed any number of them.
            _ if self.warnings.len() >= limits::WARNINGS => return Ok(None),
            Some(_) => format!("no {holds} has the tag {}", quoted(name)),
            None => {
                let advice = suggestion(name, tags.names())
                    .unwrap_or("give it to a legend's entry, a thing, a light or an area".into());
                format!("nothing has the tag {}; {advice}", quoted(name))
            }
        };
        self.warnings.push(value.error(cause).spoiling_play());
        Ok(None)
    }
}
