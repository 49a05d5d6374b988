//! What the room feels: the readings, steadied, unless the painter says otherwise.

use moodroom_ml::{Emotion, Reading};

/// By how much of the score another emotion must lead to take over at once, and to take over after `PATIENCE` seconds
/// in which it keeps that lead and the brush rests. A near tie does not change the music at every stroke.
const CLEAR_LEAD: f32 = 0.15;
const SLIGHT_LEAD: f32 = 0.03;
const PATIENCE: f32 = 3.0;

/// What the room makes of the painting.
#[derive(Clone, Debug, PartialEq)]
pub struct Mood {
    /// The painter's choice, or else the emotion with the highest score, or the one before it while that is nearly as
    /// high.
    pub emotion: Emotion,
    /// What the model said.
    pub reading: Reading,
}

#[derive(Default)]
pub(crate) struct Temper {
    pub overruled: Option<Emotion>,
    reading: Option<Reading>,
    held: Option<Emotion>,
    /// An emotion with a slight lead, and for how many seconds it has had it.
    rival: Option<(Emotion, f32)>,
}

impl Temper {
    pub fn emotion(&self) -> Option<Emotion> {
        self.overruled.or(self.held)
    }

    pub fn mood(&self) -> Option<Mood> {
        Some(Mood { emotion: self.emotion()?, reading: self.reading.clone()? })
    }

    /// A new model starts afresh, and so does a canvas that has been cleaned.
    pub fn hear(&mut self, reading: Reading) {
        let (best, before) = (reading.emotion(), self.reading.as_ref());
        let is_blank = |reading: &Reading| reading.score(Emotion::Other) == 1.0;
        if is_blank(&reading) && before.is_some_and(|before| !is_blank(before)) {
            self.overruled = None;
        }
        let held =
            self.held.filter(|&held| held != Emotion::Other && before.is_some_and(|it| it.model == reading.model));
        let lead = held.map_or(1.0, |held| reading.score(best) - reading.score(held));
        let waited = self.rival.filter(|&(rival, _)| rival == best).map_or(0.0, |(_, waited)| waited);
        self.held = if lead < CLEAR_LEAD { held } else { Some(best) };
        self.rival = (SLIGHT_LEAD..CLEAR_LEAD).contains(&lead).then_some((best, waited));
        self.reading = Some(reading);
    }

    pub fn pass(&mut self, seconds: f32) {
        self.rival.iter_mut().for_each(|(_, waited)| *waited += seconds);
        self.held = self.rival.take_if(|(_, waited)| *waited >= PATIENCE).map(|(rival, _)| rival).or(self.held);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use moodroom_ml::Emotion::{Awe, Fear, Other, Sadness};
    use moodroom_ml::{Model, Reader};
    use std::sync::LazyLock;

    static BLANK: LazyLock<Reading> =
        LazyLock::new(|| Reader::new(&Model::Builtin).unwrap().read(&image::DynamicImage::new_rgba8(4, 4)).unwrap());

    /// Hears that fear leads awe by this much, and then lets some seconds pass.
    fn after(temper: &mut Temper, lead: f32, seconds: f32) -> Option<Emotion> {
        let mut reading = BLANK.clone();
        reading.scores = Emotion::ALL.map(|emotion| match emotion {
            Awe => 0.5 - lead / 2.0,
            Fear => 0.5 + lead / 2.0,
            _ => 0.0,
        });
        temper.hear(reading);
        temper.pass(seconds);
        temper.emotion()
    }

    #[test]
    fn readings_that_swing_from_stroke_to_stroke_leave_the_mood_alone() {
        let mut temper = Temper::default();
        assert_eq!(after(&mut temper, -0.01, 0.0), Some(Awe));
        for lead in [0.1, -0.1].repeat(10) {
            assert_eq!(after(&mut temper, lead, 2.0), Some(Awe));
        }
        assert_eq!(after(&mut temper, 0.02, 60.0), Some(Awe));
    }

    #[test]
    fn a_clear_lead_wins_at_once_and_a_slight_one_by_lasting() {
        let mut temper = Temper::default();
        after(&mut temper, -0.3, 0.0);
        assert_eq!([after(&mut temper, 0.05, 2.0), after(&mut temper, 0.06, 2.0)], [Some(Awe), Some(Fear)]);
        assert_eq!(after(&mut temper, -0.2, 0.0), Some(Awe));
    }

    #[test]
    fn the_painters_choice_lasts_until_the_canvas_is_cleaned() {
        let mut temper = Temper { overruled: Some(Sadness), ..Temper::default() };
        temper.hear(BLANK.clone());
        assert_eq!(after(&mut temper, 0.9, 9.0), Some(Sadness));
        temper.hear(BLANK.clone());
        assert_eq!(temper.emotion(), Some(Other));
    }
}
