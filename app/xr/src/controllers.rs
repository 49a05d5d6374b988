//! The hands' controllers, as OpenXR actions.

mod profiles;

use crate::{
    Error,
    space::{Sighting, Stage, known},
};
use glam::Vec2;
use moodroom_studio::{Controller, Pulse};
use openxr::{self as xr, Action, Binding};
use profiles::{Control, PROFILES, Profile};
use std::time::Duration;

const HANDS: [&str; 2] = [xr::USER_HAND_LEFT, xr::USER_HAND_RIGHT];

pub struct Controllers {
    session: xr::Session<xr::Vulkan>,
    set: xr::ActionSet,
    actions: Actions,
    hands: [Hand; 2],
    /// The profiles that the runtime would not take, each with its reason. The others still work.
    pub refused: Vec<String>,
}

struct Hand {
    path: xr::Path,
    grip: xr::Space,
    aim: xr::Space,
    sighting: Sighting,
}

struct Actions {
    grip: Action<xr::Posef>,
    aim: Action<xr::Posef>,
    trigger: Action<f32>,
    squeeze: Action<f32>,
    stick: Action<xr::Vector2f>,
    pad: Action<xr::Vector2f>,
    pad_press: Action<bool>,
    primary: Action<bool>,
    secondary: Action<bool>,
    menu: Action<bool>,
    vibration: Action<xr::Haptic>,
}

impl Controllers {
    pub fn new(session: &xr::Session<xr::Vulkan>) -> Result<Self, Error> {
        let instance = session.instance();
        let paths = [instance.string_to_path(HANDS[0])?, instance.string_to_path(HANDS[1])?];
        let set = instance.create_action_set("studio", "Studio", 0)?;
        let actions = Actions::new(&set, &paths)?;
        let known = PROFILES.iter().filter(|it| !it.is_pico || instance.exts().bd_controller_interaction.is_some());
        let refusal = |it| actions.suggest(instance, it).err().map(|cause| format!("{}: {cause}", it.path));
        let refused = known.filter_map(refusal).collect();
        session.attach_action_sets(&[&set])?;
        let hand = |path| -> xr::Result<Hand> {
            let space = |action: &Action<xr::Posef>| action.create_space(session, path, xr::Posef::IDENTITY);
            Ok(Hand { path, grip: space(&actions.grip)?, aim: space(&actions.aim)?, sighting: Sighting::default() })
        };
        Ok(Self { session: session.clone(), hands: [hand(paths[0])?, hand(paths[1])?], set, actions, refused })
    }

    /// The buttons as they are now, and the poses as they will be at `time`.
    pub fn read(&mut self, stage: &Stage, time: xr::Time) -> Result<[Option<Controller>; 2], Error> {
        self.session.sync_actions(&[(&self.set).into()])?;
        Ok([self.read_hand(0, stage, time)?, self.read_hand(1, stage, time)?])
    }

    fn read_hand(&mut self, side: usize, stage: &Stage, time: xr::Time) -> Result<Option<Controller>, Error> {
        let Hand { grip, aim, sighting, .. } = &mut self.hands[side];
        let poses = sighting.of(grip.locate(&stage.space, time)?).zip(known(aim.locate(&stage.space, time)?));
        let (actions, hand) = (&self.actions, &self.hands[side]);
        let is_active = actions.aim.is_active(&self.session, hand.path)?;
        let Some((grip, aim)) = poses.filter(|_| is_active) else { return Ok(None) };
        let steering = if self.state(&actions.pad_press, hand)? { &actions.pad } else { &actions.stick };
        let stick = self.state(steering, hand)?;
        Ok(Some(Controller {
            grip,
            aim,
            trigger: self.state(&actions.trigger, hand)?,
            squeeze: self.state(&actions.squeeze, hand)?,
            stick: Vec2::new(stick.x, stick.y),
            primary: self.state(&actions.primary, hand)?,
            secondary: self.state(&actions.secondary, hand)?,
            menu: self.state(&actions.menu, hand)?,
        }))
    }

    /// An action that nothing is bound to is at rest.
    fn state<T: xr::ActionInput>(&self, action: &Action<T>, hand: &Hand) -> xr::Result<T> {
        Ok(action.state(&self.session, hand.path)?.current_state)
    }

    /// A controller that cannot vibrate is no reason to stop.
    pub fn vibrate(&self, pulse: &Pulse) {
        let length = Duration::try_from_secs_f32(pulse.seconds).ok().and_then(|it| it.try_into().ok());
        let vibration = xr::HapticVibration::new()
            .amplitude(pulse.strength)
            .frequency(xr::FREQUENCY_UNSPECIFIED)
            .duration(length.unwrap_or(xr::Duration::MIN_HAPTIC));
        _ = self.actions.vibration.apply_feedback(&self.session, self.hands[pulse.side as usize].path, &vibration);
    }
}

impl Actions {
    /// The second names are those that a runtime shows to someone who rebinds them.
    fn new(set: &xr::ActionSet, hands: &[xr::Path]) -> xr::Result<Self> {
        Ok(Self {
            grip: set.create_action("grip", "Hand", hands)?,
            aim: set.create_action("aim", "Pointer", hands)?,
            trigger: set.create_action("trigger", "Paint or press", hands)?,
            squeeze: set.create_action("squeeze", "Grab", hands)?,
            stick: set.create_action("stick", "Teleport and turn", hands)?,
            pad: set.create_action("pad", "Teleport and turn by trackpad", hands)?,
            pad_press: set.create_action("pad_press", "Use the trackpad", hands)?,
            primary: set.create_action("primary", "Undo", hands)?,
            secondary: set.create_action("secondary", "Redo", hands)?,
            menu: set.create_action("menu", "Menu", hands)?,
            vibration: set.create_action("vibration", "Vibration", hands)?,
        })
    }

    fn suggest(&self, instance: &xr::Instance, profile: &Profile) -> xr::Result<()> {
        let mut bindings = Vec::new();
        for (control, parts) in profile.bindings.concat() {
            for (hand, part) in HANDS.into_iter().zip(parts) {
                bindings.push(self.bind(control, instance.string_to_path(&format!("{hand}/{part}"))?));
            }
        }
        let path = instance.string_to_path(&format!("/interaction_profiles/{}", profile.path))?;
        instance.suggest_interaction_profile_bindings(path, &bindings)
    }

    fn bind(&self, control: Control, path: xr::Path) -> Binding<'_> {
        match control {
            Control::Grip => Binding::new(&self.grip, path),
            Control::Aim => Binding::new(&self.aim, path),
            Control::Trigger => Binding::new(&self.trigger, path),
            Control::Squeeze => Binding::new(&self.squeeze, path),
            Control::Stick => Binding::new(&self.stick, path),
            Control::Pad => Binding::new(&self.pad, path),
            Control::PadPress => Binding::new(&self.pad_press, path),
            Control::Primary => Binding::new(&self.primary, path),
            Control::Secondary => Binding::new(&self.secondary, path),
            Control::Menu => Binding::new(&self.menu, path),
            Control::Vibration => Binding::new(&self.vibration, path),
        }
    }
}
