//! Scene files with many instances of a nested prefab.

use crate::stopwatch::Stopwatch;
use anyhow::Result;
use moodroom_assets::{
    LoadOptions,
    scene_file::{Address, Edit, Mirror, SceneFile, Setting, Subject},
};
use tempfile::NamedTempFile;

const PREFABS: &str = "
[materials]
oak = { roughness = 0.6 }
iron = { metal = true }

[prefabs]
leg = [{ name = 'post', cylinder = [0.02, 0.7] }]
table = [
  { name = 'top', box = [1, 0.04, 1], at = [0, 0.7, 0], material = 'oak' },
  { name = 'legs', prefab = 'leg', at = [0.4, 0, 0.4], mirror = ['x', 'z'], material = 'iron' },
]";

/// Every instance overrides a field two prefabs down, each with a value of its own.
fn hall(instances: u32) -> Result<NamedTempFile> {
    let instance = |index: u32| {
        let (x, z) = (index % 100 * 2, index / 100 * 2);
        let change = format!(", overrides.'legs/post'.color = '#{index:06x}'");
        format!(
            "  {{ name = 'table {index}', prefab = 'table', at = [{x}, 0, {z}], turn = [0, {}, 0]{change} }},\n",
            index % 90
        )
    };
    let file = NamedTempFile::new()?;
    std::fs::write(
        &file,
        format!("version = 1\nobjects = [\n{}]\n{PREFABS}", String::from_iter((0..instances).map(instance))),
    )?;
    Ok(file)
}

pub fn load(instances: u32, watch: &mut Stopwatch) -> Result<()> {
    let path = hall(instances)?;
    while watch.wants_more() {
        watch.time(|| SceneFile::open(&path, &LoadOptions::default()))?;
    }
    Ok(())
}

/// From the edit of the text to the change in a running scene.
pub fn move_one(instances: u32, watch: &mut Stopwatch) -> Result<()> {
    let path = hall(instances)?;
    let mut file = SceneFile::open(&path, &LoadOptions::default())?;
    let (mut running, mut mirror, mut height) = (file.scene().clone(), Mirror::new(file.scene()), 0.0);
    while watch.wants_more() {
        height += 1.0;
        let edit = Edit::Set(Subject::Entry(Address::object(0)), "at".into(), Setting::Numbers(vec![0.0, height, 0.0]));
        file = watch.time(|| file.edited(&[edit]).inspect(|file| mirror.follow(file.scene(), &mut running)))?;
    }
    Ok(())
}
