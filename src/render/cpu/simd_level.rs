//! Choosing the vector instructions at run time, from those that the processor has.

use fearless_simd::Level;
use strum::{Display, EnumString, VariantArray};

/// A set of vector instructions. All draw the same pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SimdLevel {
    /// 16 pixels at a time, on x86 since Ice Lake and Zen 4.
    Avx512,
    /// 8 pixels at a time, on x86.
    Avx2,
    /// 4 pixels at a time, on Arm.
    Neon,
    /// 4 pixels at a time, with what every processor of the build's kind has.
    Portable,
}

impl SimdLevel {
    /// Those that this processor can run, fastest first. `Portable` is always the last.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(|level| level.detect().is_some())
    }

    pub(super) fn detect(self) -> Option<Level> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            Self::Portable => Some(Level::baseline()),
            _ => None,
        }
    }
}
