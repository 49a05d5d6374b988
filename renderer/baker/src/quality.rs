//! The qualities, and what each spends.

/// How much time a bake may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Quality {
    /// For trying out lights.
    Draft,
    /// Clean light in seconds.
    #[default]
    Good,
    /// Finer texels and more rays, for a release.
    Best,
}

/// What a quality spends.
pub(crate) struct Budget {
    /// Texels a metre indoors, unless that would make too few or too many.
    pub density: f32,
    /// The fewest and the most texels that the density is chosen for.
    pub texels: [f32; 2],
    /// For each round, the rays that an average texel gathers.
    pub rounds: &'static [u32],
    /// The rays that a texel sends to each kind of light source.
    pub shadow_rays: u32,
    /// The most light probes.
    pub probes: u32,
    /// The rays for each.
    pub probe_rays: u32,
    /// Texels along the edge of a reflection probe's cube.
    pub reflection_side: usize,
}

/// For the first look at a large scene. Every preview has its probes.
pub(crate) const SKETCH: Budget = Budget {
    density: 8.0,
    texels: [1e4, 4e4],
    rounds: &[8],
    shadow_rays: 4,
    probes: 512,
    probe_rays: 128,
    reflection_side: 64,
};

/// For the layers that a finer bake is relit from: few texels, but smooth ones.
pub(crate) const COARSE: Budget = Budget { texels: [5e3, 5e4], rounds: &[4, 24], probe_rays: 256, ..SKETCH };

impl Quality {
    pub(crate) fn budget(self) -> &'static Budget {
        match self {
            Self::Draft => &Budget {
                density: 16.0,
                texels: [2e4, 3e5],
                rounds: &[4, 16],
                shadow_rays: 8,
                probes: 512,
                probe_rays: 256,
                reflection_side: 64,
            },
            Self::Good => &Budget {
                density: 30.0,
                texels: [8e4, 1.2e6],
                rounds: &[4, 16, 32],
                shadow_rays: 16,
                probes: 2048,
                probe_rays: 512,
                reflection_side: 128,
            },
            Self::Best => &Budget {
                density: 50.0,
                texels: [3e5, 4e6],
                rounds: &[4, 16, 64, 128],
                shadow_rays: 64,
                probes: 8192,
                probe_rays: 1024,
                reflection_side: 256,
            },
        }
    }
}
