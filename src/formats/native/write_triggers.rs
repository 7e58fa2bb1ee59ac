//! Exports a level's triggers, and the marks on its cells as `areas`.

use toml::{Table, Value};

use super::write::{colour, table};
use crate::world::gameplay::Gameplay;
use crate::world::triggers::{Action, Cause, TagId, Trigger};
use crate::world::{Height, Level, TICKS_PER_SECOND, TextureId};

/// Returns the lists `areas` and `triggers`, unless they are empty. `name_of` names a texture.
pub fn lists(
    level: &Level,
    name_of: impl Fn(TextureId) -> Value,
) -> Vec<(&'static str, Vec<Value>)> {
    let gameplay = &level.gameplay;
    let tagged = gameplay.tags.iter().flat_map(|(name, tag)| {
        tag.cells.iter().map(move |(&cell, &z)| area(cell, z, vec![("tag", name.into())]))
    });
    let hazards = gameplay.hazards.iter().map(|(&cell, hazard)| {
        let speed = f64::from(hazard.speed_q8) / 256.0;
        area(cell, hazard.z, vec![("damage", hazard.damage.into()), ("speed", speed.into())])
    });
    let triggers = gameplay.triggers.iter().filter_map(|it| trigger(it, gameplay, &name_of));
    let lists =
        [("areas", Vec::from_iter(tagged.chain(hazards))), ("triggers", triggers.collect())];
    lists.into_iter().filter(|(_, items)| !items.is_empty()).collect()
}

fn area([x, y]: [i32; 2], z: Option<Height>, marks: Vec<(&str, Value)>) -> Value {
    let z = z.map(|z| ("z", z.cells().into()));
    table([("x", x.into()), ("y", y.into())].into_iter().chain(z).chain(marks))
}

/// Returns `None` for a trigger that only plays one of the level's own sounds.
fn trigger(
    trigger: &Trigger,
    gameplay: &Gameplay,
    name_of: impl Fn(TextureId) -> Value,
) -> Option<Value> {
    let name = |tag: TagId| Value::from(gameplay.tags.name(tag));
    let mut keys = Table::new();
    for action in &trigger.actions {
        let mut push = |key: &str, item: Value| {
            let list = keys.entry(key).or_insert(Value::Array(Vec::new()));
            list.as_array_mut().expect("only lists are pushed to").push(item);
        };
        match *action {
            Action::Do(verb, tag) => push(&verb.to_string(), name(tag)),
            Action::Light { tag, colour: new_colour, intensity } => {
                let new_colour = new_colour.map(|it| ("colour", colour(it)));
                let intensity = intensity.map(|it| ("intensity", it.into()));
                push(
                    "light",
                    table([("tag", name(tag))].into_iter().chain(new_colour).chain(intensity)),
                );
            }
            Action::Texture { tag, surface, texture } => {
                push(
                    "texture",
                    table([("tag", name(tag)), (&surface.to_string(), name_of(texture))]),
                );
            }
            Action::Teleport { tag, angle_deg } => {
                let angle = angle_deg.map(|it| ("angle", it.into()));
                keys.insert("teleport".into(), table([("to", name(tag))].into_iter().chain(angle)));
            }
            Action::Message(ref text) => keys.extend([("message".into(), text.as_str().into())]),
            Action::Sound(cue) => {
                keys.extend(cue.name(&gameplay.tables).map(|it| ("sound".into(), it.into())));
            }
            Action::Exit { is_secret } => {
                keys.insert("exit".into(), if is_secret { "secret".into() } else { true.into() });
            }
        }
    }
    if keys.is_empty() {
        return None;
    }
    let cause = match trigger.cause {
        Cause::Start => ("start", true.into()),
        Cause::Use(tag) => ("use", name(tag)),
        Cause::Enter(tag) => ("enter", name(tag)),
        Cause::Take(tag) => ("take", name(tag)),
        Cause::Kill(tag) => ("kill", name(tag)),
    };
    let delay_s = f64::from(trigger.delay_ticks) / f64::from(TICKS_PER_SECOND);
    let conditions = [
        Some(cause),
        trigger.needs.map(|key| ("needs", gameplay.tables.keys.name(key).into())),
        (delay_s > 0.0).then(|| ("delay", delay_s.into())),
        trigger.repeats.then(|| ("repeat", true.into())),
    ];
    keys.extend(conditions.into_iter().flatten().map(|(key, value)| (key.to_owned(), value)));
    Some(Value::Table(keys))
}
