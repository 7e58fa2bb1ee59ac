//! The few operations that differ by instruction set, and the only `unsafe` code in gridcast.
//!
//! Each function is compiled once for each set, so its choice costs nothing at run time.

// Gathers take raw pointers, and one instruction is assembly.
#![cfg_attr(target_arch = "x86_64", expect(unsafe_code))]

use fearless_simd::prelude::*;

/// A word for each of as many neighbouring pixels as a register holds.
pub type U32s<S> = <S as Simd>::u32s;

/// Returns from the function with the AVX-512 or AVX2 version of an operation, if `simd` has it. The
/// arguments before the semicolon are vectors, which it converts to that version's own type.
macro_rules! on_x86 {
    ($simd:ident, $name:ident($($vector:ident),* $(; $($other:expr),*)?)) => {
        #[cfg(not(target_arch = "x86_64"))]
        let _ = $simd;
        #[cfg(target_arch = "x86_64")]
        {
            use fearless_simd::{u32x8, u32x16};
            if let Some(avx512) = $simd.level().as_avx512() {
                $(let $vector = u32x16::from_slice(avx512, $vector.as_slice()).into();)*
                let result: u32x16<_> = avx512::$name(avx512, $($vector),* $($(, $other)*)?).simd_into(avx512);
                return U32s::<S>::from_slice($simd, result.as_slice());
            } else if let Some(avx2) = $simd.level().as_avx2() {
                $(let $vector = u32x8::from_slice(avx2, $vector.as_slice()).into();)*
                let result: u32x8<_> = avx2::$name(avx2, $($vector),* $($(, $other)*)?).simd_into(avx2);
                return U32s::<S>::from_slice($simd, result.as_slice());
            }
        }
    };
}

/// Loads `table[index]` in each lane. An index past the end takes the last word.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, table: &[u32], indices: U32s<S>) -> U32s<S> {
    on_x86!(simd, gather(indices; table));
    U32s::<S>::from_fn(
        simd,
        // The page is optimised for size, and would otherwise make a call for each lane.
        #[inline(always)]
        |lane| table[(indices[lane] as usize).min(table.len() - 1)],
    )
}

/// The words along a row of the window that [`permute`] reads. The window has a word for each lane.
pub const WINDOW_WIDTH: usize = 4;

/// Like [`gather`], but only from a small window, whose rows start `stride` words apart in
/// `table`, and several times as fast. An index counts row by row, modulo the window's size.
#[inline(always)]
pub fn permute<S: Simd>(simd: S, table: &[u32], stride: usize, indices: U32s<S>) -> U32s<S> {
    on_x86!(simd, permute(indices; table, stride));
    U32s::<S>::from_fn(simd, |lane| {
        let index = indices[lane] as usize % U32s::<S>::LEN;
        table[index / WINDOW_WIDTH * stride + index % WINDOW_WIDTH]
    })
}

/// The upper half of the product, for each 16-bit half of each word.
///
/// On x86 this is assembly, since LLVM makes seven instructions of the intrinsic when one factor is
/// the same throughout a loop.
#[inline(always)]
pub fn mul_high_halves<S: Simd>(simd: S, a: U32s<S>, b: U32s<S>) -> U32s<S> {
    on_x86!(simd, mul_high_halves(a, b));
    ((a & 0xffff) * (b & 0xffff)) >> 16 | ((a >> 16) * (b >> 16)) & 0xffff_0000
}

/// Scales the low byte of each 16-bit half by that half's weight, which is at most 256.
#[inline(always)]
pub fn scale_low_bytes<S: Simd>(halves: S::u16s, weight_q8: S::u16s) -> S::u16s {
    #[cfg(target_arch = "x86_64")]
    if halves.token().level().as_avx2().is_some() {
        // The shift drops the high byte and the multiply the fraction, so no mask is needed.
        return mul_high_halves(halves.token(), (halves << 8).bitcast(), weight_q8.bitcast())
            .bitcast();
    }
    ((halves & 0xff) * weight_q8) >> 8
}

/// Starts to fetch the cache line of the item at `index` from `first` on, which need not exist.
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, first: *const T, index: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        avx2::prefetch(avx2, first.wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, first, index);
}

/// The last index of a table, as a gather's signed indices can hold it.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn last_index(table: &[u32]) -> i32 {
    (table.len().checked_sub(1).expect("a table is never empty")).min(i32::MAX as usize) as i32
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn window_row(table: &[u32], start: usize) -> std::arch::x86_64::__m128i {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&table[start..start + WINDOW_WIDTH]))
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::asm;
    use std::arch::x86_64::*;

    use fearless_simd::kernel;

    use super::{last_index, window_row};

    kernel!(
        #[inline(always)]
        pub fn gather(_token: Avx512, indices: __m512i, table: &[u32]) -> __m512i {
            let indices = _mm512_min_epu32(indices, _mm512_set1_epi32(last_index(table)));
            // SAFETY: every index has just been clamped to the table.
            unsafe { _mm512_i32gather_epi32::<4>(indices, table.as_ptr().cast()) }
        }
    );

    kernel!(
        #[inline(always)]
        pub fn permute(_token: Avx512, indices: __m512i, table: &[u32], stride: usize) -> __m512i {
            let window = _mm512_castsi128_si512(window_row(table, 0));
            let window = _mm512_inserti32x4::<1>(window, window_row(table, stride));
            let window = _mm512_inserti32x4::<2>(window, window_row(table, 2 * stride));
            let window = _mm512_inserti32x4::<3>(window, window_row(table, 3 * stride));
            _mm512_permutexvar_epi32(indices, window)
        }
    );

    kernel!(
        #[inline(always)]
        pub fn mul_high_halves(_token: Avx512, a: __m512i, b: __m512i) -> __m512i {
            let product;
            // SAFETY: it touches only these registers, and the token shows that it can run.
            unsafe {
                asm!("vpmulhuw {}, {}, {}", lateout(zmm_reg) product, in(zmm_reg) a, in(zmm_reg) b,
                    options(pure, nomem, nostack, preserves_flags));
            }
            product
        }
    );
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::asm;
    use std::arch::x86_64::*;

    use fearless_simd::kernel;

    use super::{last_index, window_row};

    kernel!(
        #[inline(always)]
        pub fn gather(_token: Avx2, indices: __m256i, table: &[u32]) -> __m256i {
            let indices = _mm256_min_epu32(indices, _mm256_set1_epi32(last_index(table)));
            // SAFETY: every index has just been clamped to the table.
            unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), indices) }
        }
    );

    kernel!(
        #[inline(always)]
        pub fn permute(_token: Avx2, indices: __m256i, table: &[u32], stride: usize) -> __m256i {
            let window = _mm256_set_m128i(window_row(table, stride), window_row(table, 0));
            _mm256_permutevar8x32_epi32(window, indices)
        }
    );

    kernel!(
        #[inline(always)]
        pub fn mul_high_halves(_token: Avx2, a: __m256i, b: __m256i) -> __m256i {
            let product;
            // SAFETY: it touches only these registers, and the token shows that it can run.
            unsafe {
                asm!("vpmulhuw {}, {}, {}", lateout(ymm_reg) product, in(ymm_reg) a, in(ymm_reg) b,
                    options(pure, nomem, nostack, preserves_flags));
            }
            product
        }
    );

    kernel!(
        #[inline(always)]
        pub fn prefetch(_token: Avx2, address: *const u32) {
            _mm_prefetch::<_MM_HINT_T1>(address.cast());
        }
    );
}
