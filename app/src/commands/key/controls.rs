//! The keyer's manual controls, as flags.

use crate::options::{number, numbers};
use moodroom_video::{Backdrop, Controls};

#[derive(clap::Args)]
#[command(next_help_heading = "Manual controls, seldom needed")]
pub struct ControlOptions {
    /// The backdrop's colour, roughly. Without it, the backdrop is found.
    #[arg(long, value_name = "#rrggbb", value_parser = backdrop)]
    key: Option<Backdrop>,
    /// A colour that multiplies the subject's.
    #[arg(long, value_name = "#rrggbb", value_parser = color, default_value = "#ffffff")]
    tint: [u8; 3],
    /// From 0 to 1: alpha below it becomes clear, which removes haze and shadows.
    #[arg(long, value_name = "N", value_parser = within(0.0, 1.0), default_value_t = Controls::default().cutoff)]
    cutoff: f32,
    /// From 0 to 1: how gradually colours turn from clear to solid. Less fills holes.
    #[arg(long, alias = "colour-feathering", value_name = "N", value_parser = within(0.0, 1.0))]
    #[arg(default_value_t = Controls::default().color_feathering)]
    color_feathering: f32,
    /// Blur the matte, by up to 32 pixels.
    #[arg(long, value_name = "PIXELS", value_parser = within(0.0, Controls::WIDEST), default_value_t = 0.0)]
    mask_feathering: f32,
    /// From 0 to 1: contrast added to the matte.
    #[arg(long, value_name = "N", value_parser = within(0.0, 1.0), default_value_t = 0.0)]
    sharpening: f32,
    /// From 0 to 1: how much of the backdrop's light is taken off the subject.
    #[arg(long, value_name = "N", value_parser = within(0.0, 1.0), default_value_t = Controls::default().despill)]
    despill: f32,
    /// From 0 to 1: how much of the luminance that despill took is given back.
    #[arg(long, value_name = "N", value_parser = within(0.0, 1.0))]
    #[arg(default_value_t = Controls::default().despill_luminance)]
    despill_luminance: f32,
    /// Take up to 32 pixels off the outline. A negative number adds them.
    #[arg(long, value_name = "PIXELS", allow_negative_numbers = true, default_value_t = 0.0)]
    #[arg(value_parser = within(-Controls::WIDEST, Controls::WIDEST))]
    shrink: f32,
    /// Make these shares of the picture clear, each from 0 to 1. Its size stays.
    #[arg(long, value_name = "LEFT,TOP,RIGHT,BOTTOM", value_parser = crop)]
    crop: Option<[f32; 4]>,
    /// Write the matte, in grey.
    #[arg(long)]
    matte: bool,
}

impl ControlOptions {
    pub fn controls(&self) -> Controls {
        Controls {
            key: self.key,
            tint: self.tint,
            cutoff: self.cutoff,
            color_feathering: self.color_feathering,
            mask_feathering: self.mask_feathering,
            sharpening: self.sharpening,
            despill: self.despill,
            despill_luminance: self.despill_luminance,
            shrink: self.shrink,
            crop: self.crop.unwrap_or_default(),
            show_matte: self.matte,
            ..Controls::default()
        }
    }
}

pub fn color(text: &str) -> Result<[u8; 3], &'static str> {
    let color = egui::Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#'))).ok();
    color.filter(|it| it.is_opaque()).map(|it| [it.r(), it.g(), it.b()]).ok_or("expected a colour such as '#30a040'")
}

fn backdrop(text: &str) -> Result<Backdrop, &'static str> {
    Backdrop::of_color(color(text)?).ok_or("a backdrop needs a hue: white, grey and black cannot be keyed")
}

fn within(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = number(text).ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

fn crop(text: &str) -> Result<[f32; 4], String> {
    let shares @ [left, top, right, bottom] = numbers(text)?;
    let leaves_some = shares.iter().all(|&share| share >= 0.0) && left + right < 1.0 && top + bottom < 1.0;
    leaves_some.then_some(shares).ok_or_else(|| "expected shares such as 0.1,0,0.25,0, that leave some picture".into())
}
