//! What the room feels.

use moodroom_ml::{Emotion, Reading};

/// The score by which another emotion must lead to take over, so that a near tie does not change the music at every
/// stroke.
const LEAD: f32 = 0.04;

/// What the room makes of the painting.
#[derive(Clone, Debug, PartialEq)]
pub struct Mood {
    /// The emotion with the highest score, or the one before it while that is nearly as high.
    pub emotion: Emotion,
    /// What the model said.
    pub reading: Reading,
}

impl Mood {
    pub(crate) fn after(before: Option<&Self>, reading: Reading) -> Self {
        let emotion = settle(before.map(|mood| mood.emotion), reading.emotion(), |emotion| reading.score(emotion));
        Self { emotion, reading }
    }
}

fn settle(held: Option<Emotion>, best: Emotion, score: impl Fn(Emotion) -> f32) -> Emotion {
    held.filter(|&held| score(best) - score(held) < LEAD).unwrap_or(best)
}

#[test]
fn a_near_tie_keeps_the_mood_and_a_clear_lead_changes_it() {
    use Emotion::{Awe, Fear};
    let with_fear_at = |fear: f32| move |emotion| if emotion == Fear { fear } else { 0.2 };
    assert_eq!(settle(Some(Awe), Fear, with_fear_at(0.21)), Awe);
    assert_eq!(settle(Some(Awe), Fear, with_fear_at(0.3)), Fear);
    assert_eq!(settle(None, Fear, with_fear_at(0.21)), Fear);
}
