//! Finds the key that typed a letter of another script, so that its user need not switch layouts.
//!
//! Kitty's keyboard protocol can name the key itself, but crossterm drops that field, and most
//! terminals send only the letter. So each script is taken to have its most common layout.

/// The letters of a layout, over what the same keys type on an American keyboard.
const LAYOUTS: [(&str, &str); 3] = [
    // Russian.
    ("ёйцукенгшщзхъфывапролджэячсмитьбю", "`qwertyuiop[]asdfghjkl;'zxcvbnm,."),
    // Ukrainian and Belarusian, where they differ from Russian.
    ("їієґў", "]s'\\o"),
    // Greek.
    ("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"),
];

/// Returns what the key that typed a character types on an American keyboard, without Shift. A
/// character that is in none of the layouts is returned as it is.
pub fn to_latin(typed: char) -> char {
    let small = typed.to_lowercase().next();
    let mut keys = LAYOUTS.iter().flat_map(|(letters, latin)| letters.chars().zip(latin.chars()));
    keys.find(|&(letter, _)| Some(letter) == small).map_or(typed, |(_, latin)| latin)
}

#[cfg(test)]
#[test]
fn letters_are_found_by_their_keys() {
    for (letters, latin) in LAYOUTS {
        assert_eq!(letters.chars().count(), latin.len(), "{letters}");
    }
    for walking in ["цфывс", "ЦФЫВС", "цфівс", "ςασδψ", "wasdc"] {
        assert_eq!(String::from_iter(walking.chars().map(to_latin)), "wasdc");
    }
}
