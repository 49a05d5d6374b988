//! Which part of each kind of controller does what.

use Control::*;

/// Something that the studio reads from a hand, or does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Grip,
    Aim,
    Trigger,
    Squeeze,
    Stick,
    /// It stands in for the stick while it is pressed. A thumb that only rests on it must not teleport.
    Pad,
    PadPress,
    Primary,
    Secondary,
    Menu,
    Vibration,
}

/// A control, and its path below the left hand and below the right.
pub type Binding = (Control, [&'static str; 2]);

pub struct Profile {
    /// Below `/interaction_profiles`.
    pub path: &'static str,
    /// Whether it needs `XR_BD_controller_interaction`.
    pub is_pico: bool,
    pub bindings: &'static [&'static [Binding]],
}

const fn both(control: Control, path: &'static str) -> Binding {
    (control, [path; 2])
}

const HELD: &[Binding] =
    &[both(Grip, "input/grip/pose"), both(Aim, "input/aim/pose"), both(Vibration, "output/haptic")];
const ANALOGUE: &[Binding] =
    &[both(Trigger, "input/trigger/value"), both(Squeeze, "input/squeeze/value"), both(Stick, "input/thumbstick")];
const XY_AND_AB: &[Binding] =
    &[(Primary, ["input/x/click", "input/a/click"]), (Secondary, ["input/y/click", "input/b/click"])];
const MENU_ON_BOTH: &[Binding] = &[both(Menu, "input/menu/click")];
/// The right hand's button in that place is the system's.
const MENU_ON_THE_LEFT: &[Binding] = &[(Menu, ["input/menu/click", "input/thumbstick/click"])];
const INDEX: &[Binding] =
    &[both(Primary, "input/a/click"), both(Secondary, "input/b/click"), both(Menu, "input/thumbstick/click")];
const VIVE: &[Binding] = &[
    both(Trigger, "input/trigger/value"),
    both(Squeeze, "input/squeeze/click"),
    both(Pad, "input/trackpad"),
    both(PadPress, "input/trackpad/click"),
];

pub const PROFILES: [Profile; 6] = [
    Profile {
        path: "khr/simple_controller",
        is_pico: false,
        bindings: &[HELD, &[both(Trigger, "input/select/click")], MENU_ON_BOTH],
    },
    Profile {
        path: "oculus/touch_controller",
        is_pico: false,
        bindings: &[HELD, ANALOGUE, XY_AND_AB, MENU_ON_THE_LEFT],
    },
    Profile { path: "valve/index_controller", is_pico: false, bindings: &[HELD, ANALOGUE, INDEX] },
    Profile { path: "htc/vive_controller", is_pico: false, bindings: &[HELD, VIVE, MENU_ON_BOTH] },
    Profile {
        path: "bytedance/pico_neo3_controller",
        is_pico: true,
        bindings: &[HELD, ANALOGUE, XY_AND_AB, MENU_ON_BOTH],
    },
    Profile {
        path: "bytedance/pico4_controller",
        is_pico: true,
        bindings: &[HELD, ANALOGUE, XY_AND_AB, MENU_ON_THE_LEFT],
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_controller_can_point_paint_and_open_the_menu_and_no_part_does_two_things() {
        for Profile { path, bindings, .. } in PROFILES {
            let bindings = bindings.concat();
            for needed in [Grip, Aim, Trigger, Menu, Vibration] {
                assert!(bindings.iter().any(|&(control, _)| control == needed), "{path} lacks {needed:?}");
            }
            for hand in 0..2 {
                let parts: std::collections::HashSet<_> = bindings.iter().map(|(_, parts)| parts[hand]).collect();
                assert_eq!(parts.len(), bindings.len(), "{path}");
            }
        }
    }
}
