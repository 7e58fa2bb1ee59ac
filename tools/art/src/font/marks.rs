//! Accents and other combining marks, and how each is fitted to a letter.

use super::glyph::{BASE_ROW, Glyph, MEAN_ROW, row};

enum Mark {
    Above(&'static [&'static str]),
    Below(&'static [&'static str]),
}

fn mark(character: char) -> Option<Mark> {
    Some(match character {
        '\u{300}' => Mark::Above(&[".#...", "..#.."]), // grave
        '\u{301}' => Mark::Above(&["...#.", "..#.."]), // acute, and the Greek tonos
        '\u{302}' => Mark::Above(&["..#..", ".#.#."]), // circumflex
        '\u{303}' => Mark::Above(&[".##.#", "#..#."]), // tilde
        '\u{304}' => Mark::Above(&[".###."]),          // macron
        '\u{306}' => Mark::Above(&["#...#", ".###."]), // breve
        '\u{307}' => Mark::Above(&["..#.."]),          // dot
        '\u{308}' => Mark::Above(&[".#.#."]),          // diaeresis
        '\u{30a}' => Mark::Above(&["..#..", ".#.#.", "..#.."]), // ring
        '\u{30b}' => Mark::Above(&[".#..#", "#..#."]), // double acute
        '\u{30c}' => Mark::Above(&[".#.#.", "..#.."]), // caron
        '\u{326}' => Mark::Below(&["..#..", ".#..."]), // comma
        '\u{327}' => Mark::Below(&["...#.", ".##.."]), // cedilla
        '\u{328}' => Mark::Below(&["...#.", "...##"]), // ogonek
        _ => return None,
    })
}

/// Adds a combining character to a glyph. Returns `None` if the font has no such mark.
pub fn add(mut glyph: Glyph, character: char) -> Option<Glyph> {
    let (first_row, rows) = match mark(character)? {
        Mark::Below(rows) => (BASE_ROW + 1, rows),
        Mark::Above(rows) => {
            // Only i and j have ink above a blank row here, and an accent takes their dot's place.
            if glyph.0[MEAN_ROW - 1] == 0 {
                glyph.0[..MEAN_ROW].fill(0);
            }
            // A blank row parts the accent from the letter, which gives way if it is too tall.
            while glyph.top() <= rows.len() {
                glyph.shorten();
            }
            (glyph.top() - 1 - rows.len(), rows)
        }
    };
    for (bits, drawing) in glyph.0[first_row..].iter_mut().zip(rows) {
        *bits |= row(drawing);
    }
    Some(glyph)
}
