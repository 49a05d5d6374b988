//! A scene's own grading, under the mood's.

use glam::{FloatExt, Vec3};
use moodroom_assets::Grading;
use moodroom_renderer::{Exposure, Grade, Settings};

/// The same settings with a `share`, from 0 to 1, of a scene's grading added.
pub fn graded(mut settings: Settings, grading: &Grading, share: f32) -> Settings {
    let (grade, own) = (&mut settings.grade, grading.grade);
    grade.temperature *= 1f32.lerp(own.temperature / Grade::default().temperature, share);
    grade.tint += own.tint * share;
    grade.lift += own.lift * share;
    grade.gamma *= Vec3::ONE.lerp(own.gamma, share);
    grade.gain *= Vec3::ONE.lerp(own.gain, share);
    grade.saturation *= 1f32.lerp(own.saturation, share);
    grade.vignette += (1.0 - grade.vignette) * own.vignette * share;
    if let Exposure::Automatic { compensation } = &mut settings.exposure {
        *compensation += grading.exposure * share;
    }
    settings
}
