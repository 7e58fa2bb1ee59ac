//! Checks a Vorbis setup header for what the codec takes on trust.
//!
//! The codec panics on a codeword of over 32 bits and on two points of a floor at one place, and it
//! allocates whatever the codebooks ask for. A browser cannot recover from either, so the header is
//! walked first, as far as its floors. Section 4.2.4 of the Vorbis I specification gives the layout.

use std::io;

use symphonia_core::io::{BitReaderRtl, ReadBitsRtl};

/// Values in the vectors of all codebooks. The reference encoder needs under a tenth of this.
const MOST_VECTOR_VALUES: u64 = 1 << 22;
/// The packet's type, and the word `vorbis`.
const SIGNATURE_BITS: u32 = 56;

pub(super) fn check(header: &[u8]) -> io::Result<()> {
    let bits = &mut BitReaderRtl::new(header);
    bits.ignore_bits(SIGNATURE_BITS)?;
    let codebooks = bits.read_bits_leq32(8)? + 1;
    let mut vector_values = 0;
    for _ in 0..codebooks {
        let _sync = bits.read_bits_leq32(24)?;
        let dimensions = bits.read_bits_leq32(16)?;
        let entries = bits.read_bits_leq32(24)?;
        vector_values += u64::from(dimensions) * u64::from(entries);
        require(dimensions > 0 && entries > 0, "a codebook is empty")?;
        require(vector_values <= MOST_VECTOR_VALUES, "its codebooks are too large")?;
        check_codeword_lengths(bits, entries)?;
        skip_vectors(bits, entries, dimensions)?;
    }
    let placeholders = bits.read_bits_leq32(6)? + 1;
    bits.ignore_bits(16 * placeholders)?;
    let floors = bits.read_bits_leq32(6)? + 1;
    (0..floors).try_for_each(|_| check_floor(bits))
}

fn check_codeword_lengths(bits: &mut BitReaderRtl, entries: u32) -> io::Result<()> {
    let is_ordered = bits.read_bool()?;
    if is_ordered {
        // Each count is of the codewords that are one bit longer than those before.
        let mut length_bits = bits.read_bits_leq32(5)? + 1;
        let mut entries_left = entries;
        while entries_left > 0 {
            require(length_bits <= 32, "a codeword is too long")?;
            let count = bits.read_bits_leq32(entries_left.ilog2() + 1)?;
            require(count <= entries_left, "a codebook has too many codewords")?;
            entries_left -= count;
            length_bits += 1;
        }
    } else {
        let is_sparse = bits.read_bool()?;
        for _ in 0..entries {
            if !is_sparse || bits.read_bool()? {
                bits.ignore_bits(5)?;
            }
        }
    }
    Ok(())
}

fn skip_vectors(bits: &mut BitReaderRtl, entries: u32, dimensions: u32) -> io::Result<()> {
    let values = match bits.read_bits_leq32(4)? {
        0 => return Ok(()),
        // The vectors are the points of a lattice, which has this many along each side.
        1 => (entries as f32).powf((dimensions as f32).recip()) as u32,
        _ => entries * dimensions,
    };
    let _least_and_step = bits.read_bits_leq64(64)?;
    let value_bits = bits.read_bits_leq32(4)? + 1;
    let _is_cumulative = bits.read_bool()?;
    bits.ignore_bits(values * value_bits)
}

fn check_floor(bits: &mut BitReaderRtl) -> io::Result<()> {
    require(bits.read_bits_leq32(16)? == 1, "it has a floor of an obsolete or unknown type")?;
    let partitions = bits.read_bits_leq32(5)?;
    let classes: Vec<u32> =
        (0..partitions).map(|_| bits.read_bits_leq32(4)).collect::<Result<_, _>>()?;
    let mut points_of_class = Vec::new();
    for _ in 0..classes.iter().max().map_or(0, |last| last + 1) {
        points_of_class.push(bits.read_bits_leq32(3)? + 1);
        let subclass_bits = bits.read_bits_leq32(2)?;
        let books = u32::from(subclass_bits > 0) + (1 << subclass_bits);
        bits.ignore_bits(8 * books)?;
    }
    let _multiplier = bits.read_bits_leq32(2)?;
    let place_bits = bits.read_bits_leq32(4)?;
    for _ in 0..classes.iter().map(|&class| points_of_class[class as usize]).sum() {
        // The codec compares these points with each other, but not with the implied one at zero.
        require(bits.read_bits_leq32(place_bits)? > 0, "a floor has two points at one place")?;
    }
    Ok(())
}

fn require(holds: bool, fault: &'static str) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::Error::other(fault)) }
}
