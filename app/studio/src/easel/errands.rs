//! What the easel has done on other threads: laying objects out, reading pictures, and exports.

use image::{DynamicImage, ImageFormat, RgbaImage};
use moodroom_assets::{LoadOptions, ObjectId, Scene, write_atomically};
use moodroom_painting::{Picture, Unwrapping};
use std::{
    collections::BTreeMap,
    error::Error,
    fs, io,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread::JoinHandle,
};

/// A larger picture is shrunk to this many pixels a side, which is about as fine as a canvas.
const LARGEST_PICTURE: u32 = 2800;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

pub(super) enum Done {
    Unwrapped(Unwrapping),
    Read { file: PathBuf, picture: RgbaImage, onto: ObjectId },
    Exported(PathBuf),
    Failed(String),
}

pub(super) struct Errands {
    exports: PathBuf,
    reports: Sender<Done>,
    done: Receiver<Done>,
    /// One at a time, so that no two choose one name. Dropping the errands waits for it.
    exporting: Option<JoinHandle<()>>,
}

impl Errands {
    pub fn new(exports: PathBuf) -> Self {
        let (reports, done) = mpsc::channel();
        Self { exports, reports, done, exporting: None }
    }

    pub fn done(&self) -> Vec<Done> {
        self.done.try_iter().collect()
    }

    /// In order.
    pub fn unwrap(&self, work: Vec<Unwrapping>) {
        if work.is_empty() {
            return;
        }
        let reports = self.reports.clone();
        std::thread::spawn(move || work.into_iter().all(|job| reports.send(Done::Unwrapped(job.run())).is_ok()));
    }

    pub fn read_picture(&self, file: &Path, onto: ObjectId) {
        let (reports, file) = (self.reports.clone(), file.to_owned());
        std::thread::spawn(move || {
            _ = reports.send(match moodroom_ml::open_picture(&file) {
                Ok(picture) => Done::Read { file, picture: shrunk(picture), onto },
                Err(problem) => Done::Failed(problem.to_string()),
            });
        });
    }

    pub fn export_picture(&mut self, scene: Scene, canvas: ObjectId, longer_side: u32, stem: String) {
        self.export(stem, "png", move |output| {
            let picture = Picture::fitting(&scene, canvas, longer_side);
            let image = picture.ok_or("the canvas has no surface")?.image;
            Ok(write_atomically(output, |file| image.write_to(file, ImageFormat::Png).map_err(io::Error::other))?)
        });
    }

    /// A glTF `source` keeps all that is in it. A scene that has been rearranged, or is of another kind, is written as it stands.
    pub fn export_scene(&mut self, scene: Scene, source: Option<PathBuf>, trust: LoadOptions, stem: String) {
        self.export(stem, "glb", move |output| {
            if let Some(source) =
                source.filter(|it| Scene::load_with(it, &trust).is_ok_and(|it| are_alike(&it, &scene)))
            {
                return Ok(scene.save_painted(&source, &trust, output)?);
            }
            let bare = tempfile::Builder::new().suffix(".glb").tempfile()?.into_temp_path();
            Ok(scene.export(&bare)?.save_painted(&bare, &trust, output)?)
        });
    }

    fn export(
        &mut self,
        stem: String,
        extension: &'static str,
        write: impl FnOnce(&Path) -> Outcome<()> + Send + 'static,
    ) {
        let (reports, folder, earlier) = (self.reports.clone(), self.exports.clone(), self.exporting.take());
        self.exporting = Some(std::thread::spawn(move || {
            _ = earlier.map(JoinHandle::join);
            let mut output = folder.join(format!("{stem}.{extension}"));
            for copy in 2.. {
                if !output.exists() {
                    break;
                }
                output = folder.join(format!("{stem}-{copy}.{extension}"));
            }
            _ = reports.send(match fs::create_dir_all(&folder).map_err(Into::into).and_then(|()| write(&output)) {
                Ok(()) => Done::Exported(output),
                Err(cause) => Done::Failed(format!("cannot export to {}: {cause}", output.display())),
            });
        }));
    }

    pub fn finish_exports(&mut self) {
        _ = self.exporting.take().map(JoinHandle::join);
    }
}

impl Drop for Errands {
    fn drop(&mut self) {
        self.finish_exports();
    }
}

/// Whether two scenes have the same shapes of one file in the same places, but for a scale and a shift of the whole.
fn are_alike(source: &Scene, scene: &Scene) -> bool {
    const TOLERANCE: f32 = 1e-3;
    let places = |scene: &Scene| {
        let origin = |id| scene.origin(id).map(|it| (it.node, it.primitive, it.instance));
        BTreeMap::from_iter(scene.shapes().map(|placed| (origin(placed.id), placed.world_from_object)))
    };
    let (then, now) = (places(source), places(scene));
    let moves = Vec::from_iter(now.values().zip(then.values()).map(|(now, then)| *now * then.inverse()));
    then.keys().eq(now.keys()) && moves.iter().all(|it| it.abs_diff_eq(moves[0], TOLERANCE))
}

pub(super) fn shrunk(picture: DynamicImage) -> RgbaImage {
    let is_large = picture.width().max(picture.height()) > LARGEST_PICTURE;
    if is_large { picture.thumbnail(LARGEST_PICTURE, LARGEST_PICTURE) } else { picture }.into_rgba8()
}
