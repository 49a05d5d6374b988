//! The keyer against footage whose truth is known, and clips against files that ffmpeg makes.

mod clips;
mod footage;
mod keying;
mod outputs;
mod playing;

use image::RgbaImage;
use moodroom_video::{Controls, Frame, Keyer, Matte, wgpu};
use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
    time::{Duration, Instant},
};

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
});

fn keyer() -> Keyer {
    Keyer::new(&GPU.0, &GPU.1)
}

fn key(keyer: &mut Keyer, frame: impl Into<Frame>, controls: Controls) -> (RgbaImage, Matte) {
    let reading = keyer.read(&frame.into(), &controls).unwrap();
    let matte = reading.matte;
    (reading.into_image().unwrap(), matte)
}

/// Runs ffmpeg in `folder`, to make the file that `arguments` end with.
fn ffmpeg(folder: impl AsRef<Path>, arguments: &str) -> PathBuf {
    let mut command = Command::new("ffmpeg");
    command.current_dir(&folder).args(["-v", "error", "-nostdin", "-y"]).args(arguments.split_whitespace());
    assert!(command.status().expect("these tests need ffmpeg").success(), "ffmpeg {arguments}");
    folder.as_ref().join(arguments.rsplit(' ').next().unwrap())
}

/// Four seconds at 25 frames a second. Frame n has luma 16 + 2n, and a tone starts at 2.4 s, with frame 60.
fn counting_clip(folder: impl AsRef<Path>, options_and_name: &str) -> PathBuf {
    let picture = "-f lavfi -i color=s=64x48:r=25:d=4,format=yuv420p,geq=16+2*N:128:128";
    let sound = "-f lavfi -i aevalsrc='0.5*sin(2*PI*1000*t)*gte(t,2.4)':d=4:s=44100";
    ffmpeg(folder, &format!("{picture} {sound} -qp 4 -g 40 {options_and_name}"))
}

fn number_of(frame: &Frame) -> u32 {
    (f32::from(frame.pixel(9, 9)[1]) * 219.0 / 255.0 / 2.0).round() as u32
}

fn is_near<const N: usize>(one: [u8; N], other: [u8; N], tolerance: u8) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(other) <= tolerance)
}

fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(outcome) = attempt() {
            return outcome;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
