//! The bitmap font: one sheet for ASCII, and one for the other letters.
//!
//! A letter is drawn in `ascii.txt` or `extended.txt`, or borrows the glyph of one that looks like
//! it, or else is put together from the letter and the marks that Unicode decomposes it into.

mod glyph;
mod marks;

use glyph::Glyph;
use unicode_normalization::UnicodeNormalization;

use crate::picture::{Picture, Pose};

/// ASCII 32 to 126.
pub const ASCII_COUNT: usize = 95;
/// The length of [`extended_letters`].
pub const EXTENDED_COUNT: usize = 418;

/// Each letter of a first string has the glyph of the ASCII character at its place in the second.
const LOOK_ALIKES: [(&str, &str); 3] = [
    // Greek
    ("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧνο", "ABEZHIKMNOPTYXvo"),
    // Cyrillic
    ("ЅІЈАВЕМНОРСТХаеорсухѕіј", "SIJABEMHOPCTXaeopcyxsij"),
    // Spaces that do not break, dashes and the minus sign
    ("\u{a0}\u{202f}‒–−", "  ---"),
];

/// The letters of the second sheet, in the order of its frames, which is that of their codes.
pub fn extended_letters() -> impl Iterator<Item = char> {
    let latin = ['\u{a0}'..='¬', '®'..='ſ', 'Ș'..='ț', 'ʼ'..='ʼ'];
    let greek = ['΄'..='Ά', 'Έ'..='Ί', 'Ό'..='Ό', 'Ύ'..='Ρ', 'Σ'..='ώ'];
    let cyrillic = ['Ѐ'..='џ', 'Ґ'..='ґ'];
    let signs = "‐‑‒–—―‘’‚‛“”„•…\u{202f}‹›€№−";
    latin.into_iter().chain(greek).chain(cyrillic).flatten().chain(signs.chars())
}

/// The glyph for ASCII `32 + pose.frame`. It has no accent, so it leaves out the line's top row.
pub fn ascii(pose: Pose) -> Picture {
    glyph_of(char::from(b' ' + pose.frame as u8)).picture(1)
}

/// The glyph for one of [`extended_letters`].
pub fn extended(pose: Pose) -> Picture {
    glyph_of(extended_letters().nth(pose.frame).expect("a test counts the letters")).picture(0)
}

fn glyph_of(letter: char) -> Glyph {
    let mut parts = letter.nfd();
    plain(letter)
        .or_else(|| {
            let base = plain(parts.next()?)?;
            parts.try_fold(base, marks::add)
        })
        .unwrap_or_else(|| panic!("the font lacks {letter} or one of its parts"))
}

/// The glyph that is drawn for a letter, or for one that looks like it.
fn plain(letter: char) -> Option<Glyph> {
    let mut pairs = LOOK_ALIKES.iter().flat_map(|(own, ascii)| own.chars().zip(ascii.chars()));
    match pairs.find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1) {
        ' ' => Some(Glyph::default()),
        shown @ '!'..='~' => Glyph::find(include_str!("ascii.txt"), shown),
        shown => Glyph::find(include_str!("extended.txt"), shown),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letters_are_counted_and_in_order() {
        assert_eq!(extended_letters().count(), EXTENDED_COUNT);
        assert!(extended_letters().is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn no_two_letters_of_an_alphabet_look_the_same() {
        // Icelandic's eth and Croatian's barred D are one shape, in any font.
        let latin = ('A'..='ț').filter(|&letter| letter != 'Đ');
        let alphabets = [latin.collect(), Vec::from_iter('Ά'..='ώ'), Vec::from_iter('Ѐ'..='ґ')];
        for mut letters in alphabets {
            letters.retain(|&it| it.is_ascii() || extended_letters().any(|known| known == it));
            letters.retain(|it| it.is_alphabetic());
            letters.sort_by_cached_key(|&letter| glyph_of(letter));
            for pair in letters.windows(2) {
                assert_ne!(glyph_of(pair[0]), glyph_of(pair[1]), "{pair:?}");
            }
        }
    }
}
