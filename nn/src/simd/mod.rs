//! The instruction sets, and the choice among them at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;
mod vector;

use once_cell::sync::Lazy;

pub use vector::{Block, Blocks, LANES, MAX_WIDTH, Simd, WIDE_LANES};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    Portable(portable::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(simd128::Simd128),
}

impl Isa {
    pub const PORTABLE: Self = Self::Portable(portable::Portable);

    /// All that this processor has, from the portable one to the quickest.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [
            Some(Self::PORTABLE),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Self::Simd128(simd128::Simd128)),
        ];
        all.into_iter().flatten()
    }

    pub fn best() -> Self {
        static BEST: Lazy<Isa> = Lazy::new(|| Isa::available().last().unwrap_or(Isa::PORTABLE));
        *BEST
    }
}

/// `with_simd!(isa, |simd| work)` compiles `work` for every instruction set, and runs it with the
/// [`Simd`] of this [`Isa`].
#[macro_export]
macro_rules! with_simd {
    ($isa:expr, |$simd:ident| $work:expr) => {
        match $isa {
            $crate::Isa::Portable($simd) => $simd.enter(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::Isa::Avx2($simd) => $simd.enter(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::Isa::Avx512($simd) => $simd.enter(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "aarch64")]
            $crate::Isa::Neon($simd) => $simd.enter(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_feature = "simd128")]
            $crate::Isa::Simd128($simd) => $simd.enter(
                #[inline(always)]
                || $work,
            ),
        }
    };
}

/// Runs plain loops, compiled for AVX-512 or AVX2 where the processor has it. Only code that is
/// inlined into `work` gains.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    match Isa::best() {
        Isa::Avx512(avx512) => return avx512.enter(work),
        Isa::Avx2(avx2) => return avx2.enter(work),
        Isa::Portable(_) => {}
    }
    work()
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use trilude_core::job::derive_seed;

    use super::*;

    #[inline(always)]
    fn every_operation<S: Simd>(simd: S, blocks: &[Block; 3]) -> ([Block; 12], u16, i32) {
        let [a, b, c] = blocks.each_ref().map(|block| simd.load(block));
        let vectors = [
            simd.splat(blocks[0].0[0]),
            simd.splat_wide(simd.total(b)),
            simd.add(a, b),
            simd.sub(a, b),
            simd.min(a, b),
            simd.max(a, b),
            simd.mul(a, b),
            simd.mul_high(a, b),
            simd.mul_rounded(a, simd.clamp(b, -i16::MAX, i16::MAX)),
            simd.add_wide(a, b),
            simd.dot(c, a, b),
            simd.narrow(a, b, i32::from(blocks[2].0[0]).rem_euclid(20)),
        ];
        (vectors.map(|vector| simd.store(vector)), simd.nonzero_wide(a), simd.total(a))
    }

    #[test]
    fn every_instruction_set_gives_the_portable_bits() {
        println!("testing {:?}", Isa::available().collect::<Vec<_>>());
        for seed in 0..2000 {
            let lane = |index: usize| {
                let random = derive_seed(seed, index as u64);
                let edges = [0, 0, 0, 1, -1, i16::MIN, i16::MIN, i16::MAX];
                edges.get(random as usize % 12).copied().unwrap_or((random >> 32) as i16)
            };
            let blocks = from_fn(|nth| Block(from_fn(|at| lane(nth * LANES + at))));
            let expected = every_operation(portable::Portable, &blocks);
            for isa in Isa::available() {
                assert_eq!(
                    with_simd!(isa, |simd| every_operation(simd, &blocks)),
                    expected,
                    "{isa:?}"
                );
            }
        }
    }

    #[cfg(target_arch = "aarch64")]
    #[test]
    fn arm_uses_neon() {
        assert!(matches!(Isa::best(), Isa::Neon(_)));
    }

    #[cfg(target_arch = "wasm32")]
    #[test]
    fn webassembly_uses_simd() {
        assert_ne!(Isa::best(), Isa::PORTABLE);
    }
}
