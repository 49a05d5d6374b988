//! What the shaders are told about a frame. `common.wgsl` has the same struct.

use crate::{Backdrop, Controls, Frame, frame::Layout};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Parameters {
    rgb_from_stored: [[f32; 4]; 3],
    planes: [[f32; 4]; 2],
    key: [f32; 3],
    cell: f32,
    tint: [f32; 3],
    steadying: f32,
    kept: [f32; 4],
    cutoff: f32,
    color_feathering: f32,
    despill: f32,
    despill_luminance: f32,
    shrink: f32,
    mask_feathering: f32,
    sharpening: f32,
    show_matte: f32,
}

impl Parameters {
    /// `follows` says that the last frame keyed came just before this one.
    pub fn new(frame: &Frame, cell: u32, backdrop: Option<Backdrop>, controls: &Controls, follows: bool) -> Self {
        let within = |value: f32, least: f32, most: f32| if value.is_nan() { 0.0 } else { value.clamp(least, most) };
        let share = |value| within(value, 0.0, 1.0);
        let ([left, top, right, bottom], [width, height]) = (controls.crop.map(share), frame.size.map(|it| it as f32));
        Self {
            rgb_from_stored: if let Layout::Nv12(it) = frame.layout { it.rgb_from_stored() } else { [[0.0; 4]; 3] },
            planes: backdrop.map(|it| it.planes().map(|plane| plane.extend(0.0).into())).unwrap_or_default(),
            key: backdrop.map(|it| it.color.into()).unwrap_or_default(),
            cell: cell as f32,
            tint: controls.tint.map(|channel| f32::from(channel) / 255.0),
            steadying: follows.into(),
            kept: [left * width, top * height, (1.0 - right) * width, (1.0 - bottom) * height],
            cutoff: share(controls.cutoff),
            color_feathering: share(controls.color_feathering),
            despill: share(controls.despill),
            despill_luminance: share(controls.despill_luminance),
            shrink: within(controls.shrink, -Controls::WIDEST, Controls::WIDEST),
            mask_feathering: within(controls.mask_feathering, 0.0, Controls::WIDEST),
            sharpening: share(controls.sharpening),
            show_matte: controls.show_matte.into(),
        }
    }
}
