//! Notices a JPEG that has been cut short, whose missing part the decoder would paint grey.

const MARKER: u8 = 0xff;
const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: u8 = 0xd9;

/// Whether the marker for the end of the image comes after the segments at the head of the file.
///
/// Those are skipped because they may hold a thumbnail with an end of its own. The marker need not
/// be the last thing in the file, since a phone may put a film behind it.
pub fn is_whole(file: &[u8]) -> bool {
    // The first two bytes mark the start of the image.
    let mut rest = file.get(2..).unwrap_or_default();
    loop {
        rest = match *rest {
            [] => return false,
            [MARKER, START_OF_SCAN, ..] => break,
            // A segment's length counts its own two bytes, but not its marker.
            [MARKER, kind, high, low, ..] if !matches!(kind, 0 | MARKER) => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            // Decoders pass over stray bytes between segments.
            _ => &rest[1..],
        };
    }
    rest.windows(2).any(|pair| pair == [MARKER, END_OF_IMAGE])
}
