//! Reads Tiled's custom properties. One that was left as a string is read as the type it should be.

use ::tiled::{Properties, PropertyValue};

use crate::world::{Height, Rgb};

/// Finds a custom property in any letter case. Of several spellings the greatest is taken, so that
/// the choice does not depend on the order of a hash map.
pub fn property<'a>(properties: &'a Properties, name: &str) -> Option<&'a PropertyValue> {
    let named = properties.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
    named.max_by_key(|(key, _)| *key).map(|(_, value)| value)
}

pub fn number(properties: &Properties, name: &str) -> Result<Option<f64>, String> {
    let parse = |value: &PropertyValue| match value {
        PropertyValue::FloatValue(number) => Some(f64::from(*number)),
        PropertyValue::IntValue(number) => Some(f64::from(*number)),
        PropertyValue::StringValue(text) => text.trim().parse().ok(),
        _ => None,
    };
    property(properties, name)
        .map(|it| parse(it).ok_or(format!("`{name}` is no number")))
        .transpose()
}

pub fn colour(properties: &Properties, names: &[&str]) -> Result<Option<Rgb>, String> {
    let Some(value) = names.iter().find_map(|name| property(properties, name)) else {
        return Ok(None);
    };
    let colour = match value {
        PropertyValue::ColorValue(colour) => Some(*colour),
        PropertyValue::StringValue(text) => text.trim().parse().ok(),
        _ => None,
    };
    let colour = colour.ok_or(format!("`{}` is no colour", names[0]))?;
    Ok(Some([colour.red, colour.green, colour.blue]))
}

pub fn boolean(properties: &Properties, name: &str) -> Result<Option<bool>, String> {
    match property(properties, name) {
        None => Ok(None),
        Some(PropertyValue::BoolValue(value)) => Ok(Some(*value)),
        Some(PropertyValue::StringValue(text)) if let Ok(value) = text.parse() => Ok(Some(value)),
        Some(_) => Err(format!("`{name}` is neither true nor false")),
    }
}

pub fn height(properties: &Properties, name: &str) -> Result<Option<Height>, String> {
    let height = number(properties, name)?.map(Height::new).transpose();
    height.map_err(|cause| format!("in `{name}`, {cause}"))
}
