//! When in a frame a material is drawn.

use super::Look;
use crate::defs::Defs;

/// In the frame's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Into the G-buffer. A shadow map and an inspected channel have this phase alone.
    Solid,
    /// Forward, because the G-buffer cannot hold its material.
    Layered,
    /// Once the exposure is known, which it ignores.
    Unlit,
    /// Last, from far to near.
    SeeThrough,
}

impl Look {
    /// On a mesh that can be lit.
    pub fn phase(&self) -> Phase {
        match self.defs {
            defs if defs.intersects(Defs::BLEND | Defs::TRANSMISSION) => Phase::SeeThrough,
            defs if defs.contains(Defs::UNLIT) => Phase::Unlit,
            defs if defs.intersects(Defs::CLEARCOAT | Defs::SHEEN) || self.has_own_specular => Phase::Layered,
            _ => Phase::Solid,
        }
    }
}
