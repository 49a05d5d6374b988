//! Reading pictures. SigLIP is timed only where it has been downloaded.

use crate::stopwatch::{Feature, Stopwatch};
use anyhow::Result;
use image::{DynamicImage, Rgb, RgbImage};
use moodroom_ml::{Emotion, Model, Models, Reader, Stored};
use moodroom_studio::Home;

pub const ALL: &[Feature] = &[
    Feature { name: "mood/read", small: (500_000, "pixels"), time: read },
    Feature { name: "mood/explain", small: (500_000, "pixels"), time: explain },
    Feature { name: "mood/siglip-read", small: (50_000, "pixels"), time: read_with_siglip },
    Feature { name: "mood/siglip-load", small: (1, "model"), time: load_siglip },
];

fn picture(pixels: u32) -> DynamicImage {
    RgbImage::from_fn(pixels.isqrt(), pixels.isqrt(), |x, y| Rgb([x, y, x ^ y].map(|ramp| ramp as u8))).into()
}

fn time_readings(reader: &Reader, pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    let picture = picture(pixels);
    while watch.wants_more() {
        watch.time(|| reader.read(&picture))?;
    }
    Ok(())
}

fn read(pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    time_readings(&Reader::new(&Model::Builtin)?, pixels, watch)
}

fn explain(pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    let (reader, picture) = (Reader::new(&Model::Builtin)?, picture(pixels));
    while watch.wants_more() {
        watch.time(|| reader.explain(&picture, Emotion::Awe, || true))?;
    }
    Ok(())
}

fn downloaded() -> Option<Models> {
    Some(Models::at(Home::find().models())).filter(|models| models.siglip() == Stored::Whole)
}

fn read_with_siglip(pixels: u32, watch: &mut Stopwatch) -> Result<()> {
    downloaded().map_or(Ok(()), |models| time_readings(&models.load(&Model::Siglip)?, pixels, watch))
}

fn load_siglip(_: u32, watch: &mut Stopwatch) -> Result<()> {
    while let Some(models) = downloaded().filter(|_| watch.wants_more()) {
        watch.time(|| models.load(&Model::Siglip))?;
    }
    Ok(())
}
