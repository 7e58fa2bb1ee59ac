use super::{READERS, read, seeds};

/// Pieces of syntax to splice into a text file, with `~` between them.
const TOKENS: &str =
    "\n~\r~ ~\t~,~;~|~#~.~-~0~7~N~é~\u{a0}~\u{1b}~壁~\"~'~\"\"\"~`~\\~[~]~{~}~(~)~//~/*~=~<~>";
const NUMBERS: [&str; 6] = ["nan", "inf", "-inf", "-1", "1e308", "99999999999"];

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let tokens: Vec<&str> = TOKENS.split('~').collect();
    for reader in READERS {
        for seed in seeds(reader) {
            assert!(read(reader, &seed), "{reader} refuses its seed");
            for _ in 0..50 {
                let mut bytes = seed.clone();
                for _ in 0..rng.usize(1..4) {
                    // In a long file, only the two ends hold anything but pixels.
                    let at = (rng.usize(..bytes.len().min(1100)) + bytes.len().saturating_sub(16))
                        % bytes.len();
                    match str::from_utf8(&seed) {
                        Ok(_) => {
                            _ = bytes.splice(
                                at..bytes.len().min(at + rng.usize(..3)),
                                tokens[rng.usize(..tokens.len())].bytes(),
                            )
                        }
                        Err(_) => bytes[at] = rng.u8(..),
                    }
                }
                read(reader, &bytes);
            }
        }
    }
}

#[test]
fn no_field_accepts_a_number_that_is_out_of_range_or_not_finite() {
    for (reader, seed) in [
        ("level", 0),
        ("level", 1),
        ("game", 0),
        ("triggers", 0),
        ("settings", 0),
        ("cub3d", 0),
        ("tiled", 0),
    ] {
        let text = String::from_utf8(seeds(reader).remove(seed)).unwrap();
        let is_digit = |it: char| it.is_ascii_digit() || it == '.';
        let starts = text
            .match_indices(['=', '"', ','])
            .map(|(at, _)| text.len() - text[at + 1..].trim_start().len());
        let fields: Vec<usize> =
            starts.filter(|&at| text[at..].starts_with(|it: char| it.is_ascii_digit())).collect();
        assert!(fields.len() >= 4);
        for (at, number) in fields.into_iter().flat_map(|at| NUMBERS.map(|number| (at, number))) {
            let changed =
                format!("{}{number}{}", &text[..at], text[at..].trim_start_matches(is_digit));
            // Much in a Tiled map means nothing here, and there any value may stand.
            let may_be_taken = number == "-1" || reader == "tiled";
            assert!(!read(reader, changed.as_bytes()) || may_be_taken, "{changed}");
        }
    }
}
