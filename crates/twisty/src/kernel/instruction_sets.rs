//! Forces the kernel onto one path, so that tests and benchmarks can compare them.

use fearless_simd::Level;

use super::Kernel;

#[derive(Clone, Copy)]
pub(crate) struct InstructionSet {
    pub(crate) name: &'static str,
    level: Option<Level>,
}

impl InstructionSet {
    pub(crate) const SCALAR: Self = Self { name: "scalar", level: None };

    /// Every one that this machine can run: the scalar path first, and the best last.
    pub(crate) fn all() -> Vec<Self> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let vectors = [
            Self { name: "sse2", level: best.as_sse2().map(Level::Sse2) },
            Self { name: "sse4.2", level: best.as_sse4_2().map(Level::Sse4_2) },
            Self { name: "avx2", level: best.as_avx2().map(Level::Avx2) },
            Self { name: "avx512", level: best.as_avx512().map(Level::Avx512) },
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let vectors = [Self { name: "vector", level: Some(best) }];
        let mut all = vec![Self::SCALAR];
        all.extend(vectors.into_iter().filter(|set| set.level.is_some()));
        all
    }
}

impl Kernel {
    pub(crate) fn use_instruction_set(&mut self, set: InstructionSet) {
        self.level = set.level;
    }
}
