//! Mends the checksums of an Ogg file's pages, since a fuzzer would never get past them.

use std::ops::Range;

const CHECKSUM: Range<usize> = 22..26;
/// A page's header ends with the number of its segments, whose lengths follow.
const HEADER_BYTES: usize = 27;
const POLYNOMIAL: u32 = 0x04c1_1db7;

/// Gives a true checksum to each whole page from the start. Any other file is left as it is.
pub fn with_page_checksums(mut file: Vec<u8>) -> Vec<u8> {
    let mut rest = &mut file[..];
    while let Some((page, after)) = page_length(rest).and_then(|it| rest.split_at_mut_checked(it)) {
        page[CHECKSUM].fill(0);
        let checksum = page.iter().fold(0, |sum, &byte| {
            (0..8)
                .fold(sum ^ u32::from(byte) << 24, |sum, _| (sum << 1) ^ (POLYNOMIAL * (sum >> 31)))
        });
        page[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
        rest = after;
    }
    file
}

fn page_length(bytes: &[u8]) -> Option<usize> {
    let segments =
        usize::from(*bytes.get(HEADER_BYTES - 1).filter(|_| bytes.starts_with(b"OggS"))?);
    let lengths = bytes.get(HEADER_BYTES..HEADER_BYTES + segments)?;
    Some(HEADER_BYTES + segments + lengths.iter().map(|&it| usize::from(it)).sum::<usize>())
}
