//! The gallery's files, on a thread of their own: `7.toml` while canvas 7 hangs, and its picture in `7.jpg`.

use glam::Vec2;
use image::{DynamicImage, RgbImage, RgbaImage, codecs::jpeg::JpegEncoder};
use moodroom_assets::{Image, ObjectId, Scene, write_atomically};
use moodroom_ml::Emotion;
use moodroom_painting::Picture;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    error::Error,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread::JoinHandle,
    time::Duration,
};

/// Along a picture's longer side.
pub(super) const PIXELS: u32 = 800;
/// The pictures that are read at a start have at most the pixels of this many, until one steps up to them.
const WHOLE_PICTURES: f32 = 1.0;
const JPEG_QUALITY: u8 = 92;
/// In bytes.
const LARGEST_ENTRY: u64 = 64 << 10;
/// Between tries to save, as on a full disk.
const RETRY: Duration = Duration::from_secs(1);

type Outcome<T> = Result<T, Box<dyn Error>>;
type Unsaved = BTreeMap<u32, (Entry, RgbImage)>;
type Job = Box<dyn FnOnce(&Path, &mut Unsaved) -> Vec<News> + Send>;

/// What is known of a painting that hangs.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub mood: Option<Emotion>,
    /// The local day on which it was hung, as 2027-01-31.
    pub date: String,
    /// In metres.
    pub size: Vec2,
}

pub(super) enum News {
    Painting(u32, Entry, Image),
    /// The picture of one that hangs, at another size.
    Resized(u32, Image),
    Removed(u32),
    Problem(String),
}

/// Dropping it waits for its last write.
pub(super) struct Archive {
    jobs: Option<Sender<Job>>,
    news: Receiver<News>,
    keeper: Option<JoinHandle<()>>,
}

impl Archive {
    pub fn open(folder: PathBuf) -> Self {
        let ((jobs, queue), (reports, news)) = (mpsc::channel::<Job>(), mpsc::channel());
        let keeper = std::thread::spawn(move || {
            let report = |news| _ = reports.send(news);
            let numbers = numbers_in(&folder);
            let pixels = (PIXELS as f32 * (WHOLE_PICTURES / numbers.len() as f32).sqrt().min(1.0)).ceil() as u32;
            numbers.into_iter().map(|number| read(&folder, number, pixels)).for_each(report);
            let (mut unsaved, mut is_open) = (Unsaved::new(), true);
            while is_open {
                match queue.recv_timeout(if unsaved.is_empty() { Duration::MAX } else { RETRY }) {
                    Ok(job) => job(&folder, &mut unsaved).into_iter().for_each(report),
                    Err(silence) => {
                        unsaved.retain(|&number, (entry, picture)| write(&folder, number, entry, picture).is_err());
                        is_open = silence == RecvTimeoutError::Timeout;
                    }
                }
            }
        });
        Self { jobs: Some(jobs), news, keeper: Some(keeper) }
    }

    pub fn news(&self) -> Vec<News> {
        self.news.try_iter().collect()
    }

    /// A painting that cannot be stored hangs all the same, and is tried again until this is dropped.
    pub fn add(&self, number: u32, mood: Option<Emotion>, scene: Scene, canvas: ObjectId) {
        self.ask(move |folder, unsaved| {
            let Some((picture, placed)) = Picture::fitting(&scene, canvas, PIXELS).zip(scene.placed(canvas)) else {
                return vec![News::Problem("the canvas has no surface".into())];
            };
            let date = jiff::ZonedDateTime::now().date().to_string();
            let entry = Entry { mood, date, size: placed.mesh.bounds().size().truncate() };
            unsaved.remove(&number);
            let problem = write(folder, number, &entry, &picture.image).err().map(|cause| {
                unsaved.insert(number, (entry.clone(), picture.image.clone()));
                let folder = folder.display();
                News::Problem(format!("cannot save the gallery in {folder}, and will keep trying: {cause}"))
            });
            let painting = News::Painting(number, entry, DynamicImage::from(picture.image).into_rgba8().into());
            problem.into_iter().chain([painting]).collect()
        });
    }

    /// If it cannot be read, the picture that hangs serves.
    pub fn read_again(&self, number: u32, pixels: u32) {
        self.ask(move |folder, _| {
            let picture = Image::load(entry_path(folder, number).with_extension("jpg"));
            Vec::from_iter(picture.map(|picture| News::Resized(number, shrunk(picture, pixels))))
        });
    }

    /// The picture stays, in case it is all that is left of the painting.
    pub fn remove(&self, number: u32) {
        self.ask(move |folder, unsaved| {
            unsaved.remove(&number);
            let path = entry_path(folder, number);
            let failure = fs::remove_file(&path).err().filter(|_| path.exists());
            let problem = failure.map(|cause| News::Problem(format!("cannot remove {}: {cause}", path.display())));
            problem.into_iter().chain([News::Removed(number)]).collect()
        });
    }

    fn ask(&self, job: impl FnOnce(&Path, &mut Unsaved) -> Vec<News> + Send + 'static) {
        _ = self.jobs.as_ref().map(|jobs| jobs.send(Box::new(job)));
    }
}

impl Drop for Archive {
    fn drop(&mut self) {
        self.jobs = None;
        _ = self.keeper.take().map(JoinHandle::join);
    }
}

fn entry_path(folder: &Path, number: u32) -> PathBuf {
    folder.join(format!("{number}.toml"))
}

fn numbers_in(folder: &Path) -> Vec<u32> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.file_name());
    let mut numbers = Vec::from_iter(names.filter_map(|name| name.to_str()?.strip_suffix(".toml")?.parse().ok()));
    numbers.sort_unstable();
    numbers
}

/// The picture gets at most so many `pixels` along its longer side.
fn read(folder: &Path, number: u32, pixels: u32) -> News {
    let path = entry_path(folder, number);
    let load = || -> Outcome<News> {
        Ok(News::Painting(number, read_entry(&path)?, shrunk(Image::load(path.with_extension("jpg"))?, pixels)))
    };
    load().unwrap_or_else(|cause| News::Problem(format!("the gallery's {} cannot be shown: {cause}", path.display())))
}

fn read_entry(path: &Path) -> Outcome<Entry> {
    let text = moodroom_files::text(moodroom_files::read(path, LARGEST_ENTRY)?)?;
    let entry: Entry = toml::from_str(&text).map_err(|cause| cause.message().to_owned())?;
    if !(entry.size.is_finite() && entry.size.min_element() > 0.0) {
        return Err("its size must be above 0".into());
    }
    let day: jiff::civil::Date = entry.date.parse().map_err(|_| "its date must be a day, such as 2027-01-31")?;
    Ok(Entry { date: day.to_string(), ..entry })
}

fn shrunk(picture: Image, pixels: u32) -> Image {
    let ([width, height], texels) = (picture.size(), picture.texels().as_flattened().to_vec());
    let large =
        RgbaImage::from_raw(width, height, texels).filter(|_| width.max(height) > pixels).map(DynamicImage::from);
    large.map_or(picture, |large| large.thumbnail(pixels, pixels).into_rgba8().into())
}

/// The entry comes last, so that none is ever without its picture.
fn write(folder: &Path, number: u32, entry: &Entry, picture: &RgbImage) -> Outcome<()> {
    let (path, text) = (entry_path(folder, number), toml::to_string(entry)?);
    fs::create_dir_all(folder)?;
    write_atomically(&path.with_extension("jpg"), |file| {
        picture.write_with_encoder(JpegEncoder::new_with_quality(file, JPEG_QUALITY)).map_err(io::Error::other)
    })?;
    Ok(write_atomically(&path, |file| file.write_all(text.as_bytes()))?)
}
