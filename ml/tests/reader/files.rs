use crate::{READER, canvas, read, rgb, stroke};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat, RgbImage, Rgba, RgbaImage};
use moodroom_ml::open_picture;

/// Dark drips down a white page: it reads differently on its side.
fn drips() -> RgbImage {
    let mut picture = canvas(0xffffff);
    [60.0, 130.0, 180.0].into_iter().for_each(|x| stroke(&mut picture, 0x404040, 12.0, &[[x, 20.0], [x, x + 60.0]]));
    picture
}

/// How far a file's scores are from those of [`drips`].
fn difference(bytes: &[u8]) -> f32 {
    let file = tempfile::Builder::new().suffix(".JPG").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let scores = READER.read(&open_picture(&file).unwrap()).unwrap().scores;
    scores.iter().zip(read(&drips()).scores).map(|(a, b)| (a - b).abs()).sum()
}

fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn grey_deep_and_transparent_files_read_alike_whatever_their_names() {
    let (plain, picture) = (drips(), DynamicImage::from(drips()));
    let hiding_red = |x, y| match plain[(x, y)] {
        pixel if pixel == rgb(0xffffff) => Rgba([255, 0, 0, 0]),
        pixel => Rgba([0, 0, 0, 255 - pixel[0]]),
    };
    let transparent = RgbaImage::from_fn(400, 300, hiding_red);
    for bytes in [png(picture.to_luma8()), png(picture.to_luma_alpha16()), png(picture.to_rgb16()), png(transparent)] {
        assert!(difference(&bytes) < 1e-3);
    }
}

#[test]
fn exif_turns_a_picture_upright() {
    let sideways = DynamicImage::from(drips()).rotate270();
    let with_orientation = |orientation: u8| {
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 100);
        let exif = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0".as_slice(), &[orientation], &[0; 6]].concat();
        encoder.set_exif_metadata(exif).unwrap();
        sideways.write_with_encoder(encoder).unwrap();
        difference(&bytes)
    };
    assert!(with_orientation(6) < 0.02 && with_orientation(1) > 0.05);
}

#[test]
fn a_jpeg_may_have_a_thumbnail_and_bytes_after_its_end_but_not_be_cut_short() {
    let mut whole = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut whole, 100);
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\0\0\0\0\0\xff\xd8\xff\xda\xff\xd9".into()).unwrap();
    DynamicImage::from(drips()).write_with_encoder(encoder).unwrap();
    assert!(difference(&[&whole[..], b"a phone's film \xff\xda"].concat()) < 0.02);

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &whole[..whole.len() / 2]).unwrap();
    assert!(open_picture(&file).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn bad_files_are_named() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [("empty.png", &[][..]), ("words.txt", b"a poem"), ("cut.png", &png(drips())[..200])] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    for name in ["empty.png", "words.txt", "cut.png", "missing.png"] {
        assert!(open_picture(folder.path().join(name)).unwrap_err().to_string().contains(name));
    }
}
