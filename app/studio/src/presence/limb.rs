//! One hand: its controller's buttons, what it points at and what it is busy with.

use super::{Contact, Control, Controller, Leap, Stage};
use crate::gallery::Sight;
use glam::Vec3;
use moodroom_assets::ObjectId;

/// The levels under which a control is let go and over which it is pressed. The gap keeps a trembling finger from
/// doing both. The trigger's are low, so that most of its travel is pressure.
const TRIGGER: [f32; 2] = [0.08, 0.15];
const FIRM: [f32; 2] = [0.3, 0.55];

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Switch {
    /// It has not been seen at rest. What was held down in the system's menu must do nothing here.
    #[default]
    Unknown,
    Up,
    Pressed,
    Held,
}

impl Switch {
    fn follow(&mut self, level: f32, [release, press]: [f32; 2]) {
        *self = match *self {
            _ if level < release => Self::Up,
            Self::Up if level > press => Self::Pressed,
            Self::Pressed => Self::Held,
            same => same,
        };
    }

    /// In this very update.
    pub fn is_pressed(self) -> bool {
        self == Self::Pressed
    }

    pub fn is_down(self) -> bool {
        matches!(self, Self::Pressed | Self::Held)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Task {
    #[default]
    Idle,
    /// With the tip, or else with the ray.
    Painting { by_touch: bool },
    /// For a place to jump to, with the stick or else the trigger.
    Aiming { by_stick: bool },
    /// With the trigger, or else the grip.
    Carrying { by_trigger: bool },
}

/// What a hand could use.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aim {
    /// A button, or the plate around it.
    Panel(Option<Control>),
    /// A button of the panel over the player.
    Sign(crate::Transport),
    Brush(usize),
    Player,
    Gallery(Sight),
    Thing(ObjectId),
    Surface(ObjectId),
    Nothing,
}

#[derive(Clone, Copy)]
pub(crate) struct Pointing {
    pub aim: Aim,
    /// Where the beam ends, and the surface's normal there.
    pub at: Vec3,
    pub normal: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Limb {
    /// In world space. There is none while it is lost.
    pub controller: Option<Controller>,
    pub trigger: Switch,
    /// How far the trigger was pulled when it was last down.
    pub pressure: f32,
    pub squeeze: Switch,
    pub stick: Switch,
    pub primary: Switch,
    pub secondary: Switch,
    pub menu: Switch,
    pub task: Task,
    pub pointing: Option<Pointing>,
    /// Where its brush rests on a surface.
    pub contact: Option<Contact>,
    /// What the tip itself has come as far as.
    pub dipped: Option<Aim>,
    /// Whether the easel has turned down the stroke that the trigger asks for.
    pub is_refused: bool,
    pub leap: Option<Leap>,
}

impl Limb {
    /// Takes the controller's place from a stage that may have jumped, and leaves the buttons as they are.
    pub fn go_along(&mut self, controller: Option<Controller>, stage: &Stage) {
        self.controller = controller.and_then(|it| {
            let unit = |level: f32| if level > 0.0 { level.min(1.0) } else { 0.0 };
            Some(Controller {
                grip: stage.in_world(it.grip.sound()?),
                aim: stage.in_world(it.aim.sound()?),
                trigger: unit(it.trigger),
                squeeze: unit(it.squeeze),
                stick: if it.stick.is_finite() { it.stick } else { Default::default() },
                ..it
            })
        });
    }

    /// A controller that is lost leaves nothing of itself but its task, for the caller to end.
    pub fn follow(&mut self, controller: Option<Controller>, stage: &Stage) {
        self.go_along(controller, stage);
        let Some(controller) = self.controller else {
            *self = Self { task: self.task, ..Self::default() };
            return;
        };
        self.trigger.follow(controller.trigger, TRIGGER);
        if self.trigger.is_down() {
            self.pressure = controller.trigger;
        }
        self.squeeze.follow(controller.squeeze, FIRM);
        self.stick.follow(controller.stick.length(), FIRM);
        self.primary.follow(controller.primary.into(), FIRM);
        self.secondary.follow(controller.secondary.into(), FIRM);
        self.menu.follow(controller.menu.into(), FIRM);
    }

    /// Whether the button that began its task is still down.
    pub fn holds_on(&self) -> bool {
        match self.task {
            Task::Aiming { by_stick: true } => self.stick.is_down(),
            Task::Carrying { by_trigger: false } => self.squeeze.is_down(),
            _ => self.trigger.is_down(),
        }
    }
}
