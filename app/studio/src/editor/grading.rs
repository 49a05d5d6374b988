//! A scene's own grading, under the mood's.

use glam::{FloatExt, Vec3};
use moodroom_assets::Grading;
use moodroom_renderer::{Exposure, Grade, Settings};

/// The same settings with a `share`, from 0 to 1, of a scene's grading added.
pub fn graded(mut settings: Settings, grading: &Grading, share: f32) -> Settings {
    let grade = &mut settings.grade;
    grade.temperature *= 1f32.lerp(grading.temperature / Grade::default().temperature, share);
    grade.tint += grading.tint * share;
    grade.lift += grading.lift * share;
    grade.gamma *= Vec3::ONE.lerp(grading.gamma, share);
    grade.gain *= Vec3::ONE.lerp(grading.gain, share);
    grade.saturation *= 1f32.lerp(grading.saturation, share);
    grade.vignette += (1.0 - grade.vignette) * grading.vignette * share;
    if let Exposure::Automatic { compensation } = &mut settings.exposure {
        *compensation += grading.exposure * share;
    }
    settings
}
