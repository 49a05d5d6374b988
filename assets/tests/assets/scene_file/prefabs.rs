//! The rules of prefabs, against a plain model of them. Every leaf is a lamp, with two fields to override.

use super::read;
use moodroom_assets::{
    Content, Scene,
    scene_file::{Address, Edit, Mirror, Override, SceneFile, Setting, Subject},
};
use proptest::{prelude::*, test_runner::RngSeed};
use std::collections::BTreeMap;

const FIELDS: [&str; 2] = ["intensity", "range"];
/// Each lamp's fields, by its object and its path.
type Lamps = BTreeMap<(usize, String), [u32; 2]>;

#[derive(Clone, Debug)]
enum Part {
    Lamp([u32; 2]),
    /// An earlier prefab, and its overrides by path and field.
    Instance(usize, BTreeMap<(String, usize), u32>),
}

#[derive(Clone, Debug)]
struct World {
    prefabs: Vec<Vec<Part>>,
    objects: Vec<Part>,
}

impl World {
    fn random(rng: &mut fastrand::Rng) -> Self {
        let mut world = Self { prefabs: Vec::new(), objects: Vec::new() };
        for level in 0..rng.usize(1..6) {
            let part = |rng: &mut fastrand::Rng| match level > 0 && rng.u8(..3) > 0 {
                true => world.instance(rng),
                false => Part::Lamp([rng.u32(1..100), rng.u32(1..100)]),
            };
            let parts = (0..rng.usize(1..4)).map(|_| part(rng)).collect();
            world.prefabs.push(parts);
        }
        world.objects = (0..rng.usize(1..5)).map(|_| world.instance(rng)).collect();
        world
    }

    fn instance(&self, rng: &mut fastrand::Rng) -> Part {
        let prefab = rng.usize(..self.prefabs.len());
        let paths = Vec::from_iter(self.lamps_of(&Part::Instance(prefab, BTreeMap::new())).into_keys());
        let change =
            |rng: &mut fastrand::Rng| ((rng.choice(&paths).unwrap().clone(), rng.usize(..2)), rng.u32(100..200));
        Part::Instance(prefab, (0..rng.usize(..4)).map(|_| change(rng)).collect())
    }

    fn lamps_of(&self, part: &Part) -> BTreeMap<String, [u32; 2]> {
        let (prefab, overrides) = match part {
            Part::Lamp(fields) => return [(String::new(), *fields)].into(),
            Part::Instance(prefab, overrides) => (prefab, overrides),
        };
        let mut lamps = BTreeMap::new();
        for (index, inner) in self.prefabs[*prefab].iter().enumerate() {
            let path = |rest: String| format!("n{index}/{rest}").trim_end_matches('/').to_owned();
            lamps.extend(self.lamps_of(inner).into_iter().map(|(rest, fields)| (path(rest), fields)));
        }
        overrides.iter().for_each(|((path, field), &value)| lamps.get_mut(path).unwrap()[*field] = value);
        lamps
    }

    fn lamps(&self) -> Lamps {
        let of_object = |(index, object)| self.lamps_of(object).into_iter().map(move |(path, it)| ((index, path), it));
        self.objects.iter().enumerate().flat_map(of_object).collect()
    }

    /// With every other prefab in a second file.
    fn file(&self) -> SceneFile {
        let part = |(index, part): (usize, &Part)| match part {
            Part::Lamp([a, b]) => {
                format!("  {{ name = 'n{index}', light = 'point', intensity = {a}, range = {b} }}, # A lamp.\n")
            }
            Part::Instance(prefab, overrides) => {
                let change = |((path, field), value): (&(String, usize), _)| {
                    format!(", overrides.'{path}'.{} = {value}", FIELDS[*field])
                };
                format!(
                    "  {{ name = 'n{index}', prefab = 'p{prefab}'{} }},\n",
                    String::from_iter(overrides.iter().map(change))
                )
            }
        };
        let list = |parts: &[Part]| format!("[\n{}]\n", String::from_iter(parts.iter().enumerate().map(part)));
        let prefabs = |first| {
            String::from_iter(
                self.prefabs
                    .iter()
                    .enumerate()
                    .skip(first)
                    .step_by(2)
                    .map(|(index, it)| format!("p{index} = {}", list(it))),
            )
        };
        let own =
            format!("version = 1\ninclude = ['more.toml']\nobjects = {}[prefabs]\n{}", list(&self.objects), prefabs(0));
        read(&[("own.toml", &own), ("more.toml", &format!("version = 1\n[prefabs]\n{}", prefabs(1)))]).unwrap()
    }
}

/// As they are in `scene`, to which `mirror` has carried `file`.
fn lamps_in(scene: &Scene, mirror: &Mirror, file: &SceneFile) -> Lamps {
    let lamp = |id| {
        let Content::Light(light) = scene.object(id).unwrap().content else { unreachable!() };
        let address = file.address_of(mirror.original(id).unwrap()).unwrap();
        ((address.object.unwrap(), address.path()), [light.intensity as u32, light.range as u32])
    };
    scene.lights().map(lamp).collect()
}

fn lamps(file: &SceneFile) -> Lamps {
    lamps_in(file.scene(), &Mirror::new(file.scene()), file)
}

/// Overrides one field of one lamp with 500.
fn override_one(file: &SceneFile, rng: &mut fastrand::Rng) -> (SceneFile, Override, usize) {
    let ((object, path), field) = (rng.choice(lamps(file).into_keys()).unwrap(), rng.usize(..2));
    let address = Address::object(object).part(&path);
    let edited =
        file.edited(&[Edit::Set(Subject::Entry(address.clone()), FIELDS[field].into(), Setting::Number(500.0))]);
    let change = edited.as_ref().unwrap().overrides(&address).into_iter().find(|it| it.field == FIELDS[field]).unwrap();
    (edited.unwrap(), change, field)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_outermost_override_of_each_field_wins(seed: u64) {
        let world = World::random(&mut fastrand::Rng::with_seed(seed));
        prop_assert_eq!(lamps(&world.file()), world.lamps());
    }

    #[test]
    fn a_changed_prefab_reaches_every_running_instance_but_for_its_overrides(seed: u64) {
        let mut world = World::random(&mut fastrand::Rng::with_seed(seed));
        let (before, old) = (world.lamps(), world.file());
        let (mut running, mut mirror) = (old.scene().clone(), Mirror::new(old.scene()));
        for part in world.prefabs.iter_mut().flatten() {
            if let Part::Lamp(fields) = part {
                fields[0] += 1000;
            }
        }
        let new = world.file();
        mirror.follow(new.scene(), &mut running);
        // Overrides are the values from 100 to 199.
        let wanted = before.into_iter().map(|(lamp, [a, b])| (lamp, [if a < 100 { a + 1000 } else { a }, b]));
        prop_assert_eq!(lamps_in(&running, &mirror, &new), Lamps::from_iter(wanted));
        prop_assert!(running.objects().map(|(id, _)| id).eq(old.scene().objects().map(|(id, _)| id)));
    }

    #[test]
    fn an_override_changes_one_field_and_reverting_it_gives_the_prefabs(seed: u64) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut world = World::random(rng);
        let (edited, change, field) = override_one(&world.file(), rng);
        let (object, mut wanted) = (change.object.unwrap(), world.lamps());
        wanted.get_mut(&(object, change.path.clone())).unwrap()[field] = 500;
        prop_assert_eq!(lamps(&edited), wanted);

        let original = world.file();
        let Part::Instance(_, overrides) = &mut world.objects[object] else { unreachable!() };
        let was_new = overrides.remove(&(change.path.clone(), field)).is_none();
        let reverted = edited.edited(&[Edit::Revert(change)]).unwrap();
        prop_assert_eq!(lamps(&reverted), world.lamps());
        if was_new {
            prop_assert_eq!(reverted.texts(), original.texts());
        }
    }

    #[test]
    fn an_applied_override_moves_into_the_instances_own_prefab(seed: u64) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut world = World::random(rng);
        let (edited, change, field) = override_one(&world.file(), rng);
        let Part::Instance(prefab, overrides) = &mut world.objects[change.object.unwrap()] else { unreachable!() };
        overrides.remove(&(change.path.clone(), field));
        let (first, rest) = change.path.split_once('/').unwrap_or((&change.path, ""));
        match &mut world.prefabs[*prefab][first[1..].parse::<usize>().unwrap()] {
            Part::Lamp(fields) => fields[field] = 500,
            Part::Instance(_, overrides) => _ = overrides.insert((rest.into(), field), 500),
        }
        let applied = edited.edited(&[Edit::Apply(change.clone())]).unwrap();
        prop_assert_eq!(lamps(&applied), world.lamps());
        prop_assert_eq!(lamps(&applied)[&(change.object.unwrap(), change.path.clone())][field], 500);
        prop_assert!(!applied.overrides(&Address::object(change.object.unwrap())).contains(&change));
    }

    #[test]
    fn a_running_scene_can_follow_any_version_to_any_other(seed: u64) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let first = World::random(rng).file();
        let (mut running, mut mirror) = (first.scene().clone(), Mirror::new(first.scene()));
        for world in [World::random(rng), World::random(rng)] {
            let file = world.file();
            mirror.follow(file.scene(), &mut running);
            prop_assert_eq!(lamps_in(&running, &mirror, &file), world.lamps());
            prop_assert_eq!(running.objects().count(), file.scene().objects().count());
        }
    }
}
