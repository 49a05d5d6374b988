//! The switches that specialise shaders, so that a feature which is not in use is not in the code.

bitflags::bitflags! {
    /// Each is defined for the shader preprocessor under its own name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Defs: u64 {
        // What a mesh has.
        const NORMALS = 1 << 0;
        const TANGENTS = 1 << 1;
        const UVS = 1 << 2;
        const SECOND_UVS = 1 << 3;
        const COLORS = 1 << 4;
        const LIGHTMAP = 1 << 5;
        const PAINT = 1 << 6;
        const PROBE_GRID = 1 << 7;
        /// The fragment shader needs to know where it is.
        const POSITIONS = 1 << 8;
        /// Each four vertices are one point, to be spread into a square.
        const POINTS = 1 << 9;
        /// Some of its paint is thick.
        const RELIEF = 1 << 60;

        // What a material does.
        const CUTOUT = 1 << 10;
        const BLEND = 1 << 11;
        const UNLIT = 1 << 12;
        const BUMPY = 1 << 13;
        const CLEARCOAT = 1 << 14;
        const SHEEN = 1 << 15;
        const TRANSMISSION = 1 << 16;
        const CUSTOM_VERTEX = 1 << 17;
        const CUSTOM_SURFACE = 1 << 18;
        /// Its samplers have no anisotropic filtering.
        const ISOTROPIC = 1 << 19;
        /// Its metallic and roughness map has two channels.
        const METALLIC_IN_RED = 1 << 58;

        // What lights a view.
        const SUN = 1 << 20;
        const SUN_SHADOWS = 1 << 21;
        const LAMPS = 1 << 22;
        const AIMED_LAMPS = 1 << 23;
        const AREA_LAMPS = 1 << 24;
        const LAMP_SHADOWS = 1 << 25;
        const CUBES = 1 << 26;
        const PROBES = 1 << 27;
        const BAKED = 1 << 28;
        const FOG = 1 << 29;
        const OCCLUSION = 1 << 30;
        const MIP_BIAS = 1 << 31;
        /// The G-buffer has two words, and not four.
        const SLIM = 1 << 39;
        /// The sky is not uniform.
        const PANORAMA = 1 << 51;
        const OPEN_AIR = 1 << 52;

        // Which pass draws a mesh.
        const SHADOW = 1 << 32;
        const GEOMETRY = 1 << 33;
        const FORWARD = 1 << 34;
        const SHOW_ALBEDO = 1 << 35;
        const SHOW_BAKED = 1 << 36;
        const SHOW_NORMAL = 1 << 37;
        const SHOW_DEPTH = 1 << 38;

        // What the final pass does.
        const SMOOTH_EDGES = 1 << 40;
        const BLOOM = 1 << 41;
        const NEUTRAL = 1 << 42;
        const ACES = 1 << 43;
        const AGX = 1 << 44;
        const GRADE = 1 << 45;
        const ENCODE_SRGB = 1 << 46;
        /// The target's steps are even in linear light.
        const LINEAR_STEPS = 1 << 47;

        // How a pair of eyes is drawn.
        /// Each draw call reaches both, and every target has a layer for each.
        const MULTIVIEW = 1 << 48;
        /// See `spacers.rs`.
        const SPACERS = 1 << 49;
        /// Pixels on the near plane cannot be seen through the lenses.
        const HIDDEN_AREA = 1 << 50;
    }
}

impl Defs {
    /// These if `condition` holds, and none if not.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    /// The layers that a pipeline or a pass with these switches draws at once.
    pub fn multiview_mask(self) -> Option<std::num::NonZeroU32> {
        std::num::NonZeroU32::new(0b11).filter(|_| self.contains(Self::MULTIVIEW))
    }
}
