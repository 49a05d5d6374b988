//! Each limit, at its edge.

use moodroom_files::{Extent, has_words, look_alike_hint, read, text};
use std::fs;

#[test]
fn a_file_may_be_as_large_as_its_limit_and_no_larger() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, [7; 2048]).unwrap();
    assert_eq!(read(file.path(), 2048).unwrap(), [7; 2048]);
    assert_eq!(read(file.path(), 2047).unwrap_err().to_string(), "it is larger than 1 KiB");
}

#[cfg(unix)]
#[test]
fn pipes_and_devices_are_refused_or_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    let (pipe, endless) = (folder.path().join("pipe"), std::path::Path::new("/dev/zero"));
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    for path in [&pipe, endless, folder.path()] {
        assert_eq!(read(path, 1 << 20).unwrap_err().to_string(), "it is not a regular file");
    }
    assert_eq!(moodroom_files::read_or_drain(endless, 1 << 20).unwrap_err().to_string(), "it is larger than 1 MiB");
    let writer = std::thread::spawn({
        let pipe = pipe.clone();
        move || fs::write(pipe, "piped")
    });
    assert_eq!(moodroom_files::read_or_drain(&pipe, 1 << 20).unwrap(), b"piped");
    writer.join().unwrap().unwrap();
}

#[test]
fn objects_and_values_are_counted() {
    let list = format!("[{}{{}}]", "{},".repeat(999));
    let admits = |objects, values| Extent { objects, values }.admit(list.as_bytes()).is_ok();
    assert_eq!([admits(1000, 1000), admits(999, 1000), admits(1000, 999)], [true, false, false]);
}

#[test]
fn text_follows_its_byte_order_mark_and_a_wrong_byte_is_placed() {
    let marked = "\u{feff}café = 1";
    for bytes in [u16::to_le_bytes, u16::to_be_bytes].map(|order| marked.encode_utf16().flat_map(order).collect()) {
        assert_eq!(text(bytes).unwrap(), marked);
    }
    assert_eq!(text(marked.into()).unwrap(), marked);
    assert!(text(b"a\nb\ncaf\xe9".into()).unwrap_err().to_string().starts_with("line 3 is not UTF-8"));
}

#[test]
fn a_look_alike_is_named_only_on_the_line_at_fault() {
    let text = "a = 1\nb = “two”\nc =\u{a0}3";
    assert_eq!(look_alike_hint(text, 2), "");
    assert_eq!(look_alike_hint(text, 11), "; the line has U+201C, where `\"` may be meant");
    assert!(look_alike_hint(text, usize::MAX).contains("U+00A0"));
}

#[test]
fn a_search_needs_every_word_in_any_order_and_case() {
    let searches = ["DANCE ungar", " études\u{3000}", "", "dance waltz"];
    assert_eq!(searches.map(|words| has_words("Hungarian Dances, Études", words)), [true, true, true, false]);
}

#[cfg(feature = "pictures")]
#[test]
fn a_small_exr_cannot_have_huge_tiles() {
    let file = tempfile::Builder::new().suffix(".exr").tempfile().unwrap();
    image::Rgb32FImage::new(9, 6).save(&file).unwrap();
    let open = || moodroom_files::picture_decoder(file.path(), 54).map(drop);
    open().unwrap();
    let (mut bytes, field) = (fs::read(&file).unwrap(), b"tiledesc\0\x09\0\0\0");
    let width = bytes.windows(field.len()).position(|found| found == field).unwrap() + field.len();
    bytes[width + 2] = 0x7e;
    fs::write(&file, bytes).unwrap();
    assert!(open().unwrap_err().to_string().contains("blocks of 8257600x64"));
}
