//! Which of a runtime's swapchain formats are drawn into.

use ash::vk;
use std::fmt;
use wgpu::TextureFormat;

/// How a swapchain holds colours. They all look the same, since a runtime takes any format but sRGB for linear light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// 8 bits, sRGB.
    Srgb,
    /// 16-bit floats.
    Float,
    /// 10 or 8 bits, linear. It is coarse in the dark.
    Linear,
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Srgb => "srgb",
            Self::Float => "float",
            Self::Linear => "linear",
        })
    }
}

/// One format, by its name in each of the two APIs.
pub type Named = (vk::Format, TextureFormat);

/// The best comes first.
const COLORS: [(Format, Named); 6] = [
    (Format::Srgb, (vk::Format::R8G8B8A8_SRGB, TextureFormat::Rgba8UnormSrgb)),
    (Format::Srgb, (vk::Format::B8G8R8A8_SRGB, TextureFormat::Bgra8UnormSrgb)),
    (Format::Float, (vk::Format::R16G16B16A16_SFLOAT, TextureFormat::Rgba16Float)),
    (Format::Linear, (vk::Format::A2B10G10R10_UNORM_PACK32, TextureFormat::Rgb10a2Unorm)),
    (Format::Linear, (vk::Format::R8G8B8A8_UNORM, TextureFormat::Rgba8Unorm)),
    (Format::Linear, (vk::Format::B8G8R8A8_UNORM, TextureFormat::Bgra8Unorm)),
];
const DEPTHS: [Named; 2] =
    [(vk::Format::D32_SFLOAT, TextureFormat::Depth32Float), (vk::Format::D16_UNORM, TextureFormat::Depth16Unorm)];

/// The best colour format among those `offered`, of the `wanted` kind if there is one.
pub fn color(offered: &[u32], wanted: Option<Format>) -> Option<Named> {
    let of_kind = COLORS.into_iter().filter(|&(kind, _)| wanted.is_none_or(|wanted| wanted == kind));
    first_offered(of_kind.map(|(_, format)| format), offered)
}

pub fn depth(offered: &[u32]) -> Option<Named> {
    first_offered(DEPTHS.into_iter(), offered)
}

fn first_offered(mut formats: impl Iterator<Item = Named>, offered: &[u32]) -> Option<Named> {
    formats.find(|(format, _)| offered.contains(&format.as_raw().cast_unsigned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn srgb_is_chosen_wherever_the_runtime_lists_it() {
        // R16G16B16A16 unorm and float, R8G8B8A8 unorm, B8G8R8A8 sRGB, and D16.
        let offered = [91, 97, 37, 50, 124];
        let chosen = |offered, wanted| color(offered, wanted).map(|(_, format)| format);
        assert_eq!(chosen(&offered, None), Some(TextureFormat::Bgra8UnormSrgb));
        assert_eq!(chosen(&offered, Some(Format::Linear)), Some(TextureFormat::Rgba8Unorm));
        assert_eq!(chosen(&offered[..3], None), Some(TextureFormat::Rgba16Float));
        assert_eq!(chosen(&offered[..3], Some(Format::Srgb)), None);
        assert_eq!(depth(&offered).map(|(_, format)| format), Some(TextureFormat::Depth16Unorm));
        assert_eq!(depth(&offered[..4]), None);
    }
}
