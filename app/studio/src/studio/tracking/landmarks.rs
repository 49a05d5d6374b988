//! Where things are in the visitor's real room, for a script that stands in for them.

use crate::{Studio, presence::Control};
use glam::Vec3;
use std::collections::BTreeMap;

/// How far from the canvas or the player one stands to use it, in metres.
const ARMS_LENGTH: f32 = 0.7;

impl Studio {
    /// Where the things that a tracked hand can use are, by name and in stage space. `docs/vr-controls.md` lists the
    /// names. With no headset there are none.
    pub fn landmarks(&self) -> BTreeMap<String, [f32; 3]> {
        let Some(presence) = &self.presence else { return BTreeMap::new() };
        let (site, feet) = (&self.site, presence.stage.feet());
        let mut all = Vec::new();
        let mut mark = |name: &str, at: Vec3, way: Vec3| {
            let before = (at + way.with_y(0.0).normalize_or_zero() * ARMS_LENGTH).with_y(feet.y);
            all.push((name.to_owned(), at));
            all.extend(site.walker.nearest_walk(feet, before).map(|floor| (format!("floor:{name}"), floor)));
        };
        if let Some((middle, normal)) = site.easel.canvas_front(&site.scene) {
            mark("canvas", middle, normal);
        }
        if let Some(player) = site.player_parts.first().and_then(|&player| site.scene.world_from_object(player)) {
            mark("player", player.translation.into(), feet - Vec3::from(player.translation));
        }
        for (index, brush) in site.hand.brushes().enumerate() {
            all.extend(site.hand.middle(&site.scene, index).map(|at| (format!("brush:{}", brush.name), at)));
        }
        let named = |panel: &str, (control, at): (Control, Vec3)| (format!("{panel}:{}", control.name()), at);
        all.extend(site.signs.buttons(&site.scene).map(|(button, at)| named("player", (Control::Music(button), at))));
        all.extend(presence.menu.buttons(&site.scene).into_iter().map(|button| named("menu", button)));
        if let Some(held) = presence.world_from_palette() {
            all.extend(presence.palette.buttons().map(|(it, at)| named("palette", (it, held.transform_point3(at)))));
        }
        let stage_from_world = presence.stage.world_from_stage().inverse();
        all.into_iter().map(|(name, at)| (name, stage_from_world.transform_point3(at).into())).collect()
    }
}
