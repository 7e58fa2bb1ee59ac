//! Writing a plane of 32-bit numbers in version 1.0 of NumPy's `.npy` format.

use crate::render::Size;

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The numbers start at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

/// `dtype` is NumPy's name for what the words hold.
pub fn encode(dtype: &str, size: Size, words: &[u32]) -> Vec<u8> {
    let shape = (size.height(), size.width());
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape:?}}}");
    let before = MAGIC.len() + size_of::<u16>();
    let length = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let header = format!("{header:0$}\n", length - 1);
    let mut bytes = [MAGIC, &(length as u16).to_le_bytes(), header.as_bytes()].concat();
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    bytes
}
