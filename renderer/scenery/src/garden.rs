//! Grass, water and swaying foliage in a scene, and the wind and rain on them.

use crate::{meadow, pond, shelter::Shelter};
use glam::{Vec2, Vec3};
use moodroom_assets::{
    CustomShader, Image, ImageId, MaterialId, MeshId, ObjectId, Picker, Scene,
    scene_file::{Cover, Marks},
};

/// Why grass cannot be sown.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GardenError {
    /// The surfaces of the named material span more than so many metres.
    #[error("the grass of {0:?} is left out, as it spans more than {1} m")]
    TooWide(String, f32),
}

/// What was added to a scene for its materials' [`Cover`]s. It follows the shapes as they stood then.
///
/// ```
/// use moodroom_assets::{Material, Mesh, Object, Scene, glam::Vec2, scene_file::{Cover, Grass}};
/// use moodroom_scenery::Garden;
///
/// let mut scene = Scene::new();
/// let (ground, turf) = (scene.add_mesh(Mesh::plane(Vec2::splat(50.0)))?, scene.add_material(Material::default()));
/// scene.add(Object::shape(ground, turf));
///
/// let mut garden = Garden::default();
/// garden.cover(&mut scene, turf, &Cover::Grass(Grass { density: 400.0, ..Grass::default() }))?;
/// garden.blow(&mut scene, Vec2::new(3.0, 1.0), 0.0);
/// assert_eq!(garden.blades(), 1_000_000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Garden {
    added: Added,
    covered: Vec<MaterialId>,
    /// Those whose shaders take the wind, and among them those that take the rain.
    blown: Vec<MaterialId>,
    rained_on: Vec<MaterialId>,
    blades: u64,
    shelter: Shelter,
    problems: Vec<GardenError>,
}

#[derive(Clone, Debug, Default)]
pub struct Added {
    pub objects: Vec<ObjectId>,
    pub meshes: Vec<MeshId>,
    pub materials: Vec<MaterialId>,
    images: Vec<ImageId>,
}

impl Added {
    pub fn image(&mut self, scene: &mut Scene, image: Image) -> ImageId {
        let id = scene.add_image(image);
        self.images.push(id);
        id
    }
}

/// One of this crate's shaders, after the functions that they share.
pub fn shader(own: &str) -> Option<CustomShader> {
    Some(CustomShader::Code([include_str!("breeze.wgsl"), own].concat().into()))
}

impl Garden {
    /// Adds all that a scene file asks for. What cannot be added is among the [`Self::problems`].
    pub fn grow(scene: &mut Scene, marks: &Marks) -> Self {
        let mut garden = Self::default();
        for (name, cover) in &marks.covers {
            let named = Vec::from_iter(scene.materials().filter(|(_, it)| it.name == *name).map(|(id, _)| id));
            for material in named {
                let problem = garden.cover(scene, material, cover).err();
                garden.problems.extend(problem);
            }
        }
        garden
    }

    /// Sows grass on the shapes of a material, or makes them water, or has them sway.
    pub fn cover(&mut self, scene: &mut Scene, material: MaterialId, cover: &Cover) -> Result<(), GardenError> {
        match cover {
            Cover::Grass(grass) => {
                let Some((blade, count)) = meadow::sow(scene, material, grass, &mut self.added)? else { return Ok(()) };
                self.blown.push(blade);
                self.blades += count;
            }
            Cover::Water(water) if pond::fill(scene, material, water, &mut self.added) => {
                self.blown.push(material);
                self.rained_on.push(material);
            }
            Cover::Water(_) => return Ok(()),
            &Cover::Sway(swing) => {
                let shader = shader(include_str!("sway.wgsl"));
                scene.edit_material(material, |it| (it.shader, it.keeps_shadow) = (shader, true));
                scene.set_property(material, "swing", swing);
                self.blown.push(material);
            }
        }
        self.covered.push(material);
        Ok(())
    }

    /// Sets the wind, in metres a second along x and z, and the rain, from 0 to 1. Until then there is a light breeze.
    pub fn blow(&self, scene: &mut Scene, wind: Vec2, rain: f32) {
        self.blown.iter().for_each(|&material| scene.set_property(material, "wind", wind));
        self.rained_on.iter().for_each(|&material| scene.set_property(material, "rain", rain));
    }

    /// Leaves out the grass and trees that lie behind the unbroken walls of the room that the eye is in. Rooms are the
    /// boxes of the scene's reflection probes, and `picker` follows the scene. Call it when the eye or the sun moves.
    /// A camera with parallel rays has no eye.
    pub fn see_from(&mut self, scene: &mut Scene, picker: &Picker, eye: Vec3) {
        if !self.is_bare() {
            self.shelter.follow(scene, picker, eye, &self.added.objects);
        }
    }

    /// Whether what is seen of a material's shapes changes with the renderer's time.
    pub fn moves(&self, material: MaterialId) -> bool {
        self.covered.contains(&material)
    }

    /// Whether it has nothing.
    pub fn is_bare(&self) -> bool {
        self.covered.is_empty()
    }

    /// How many blades of grass it has, near and far.
    pub fn blades(&self) -> u64 {
        self.blades
    }

    /// What [`Self::grow`] left out.
    pub fn problems(&self) -> &[GardenError] {
        &self.problems
    }

    /// Takes it all out of the scene again.
    pub fn remove(mut self, scene: &mut Scene) {
        self.shelter.leave(scene);
        let Added { objects, meshes, materials, images } = self.added;
        for material in self.blown {
            // One that was given another shader meanwhile keeps it.
            if scene.material(material).is_some_and(|it| matches!(it.shader, Some(CustomShader::Code(_)))) {
                scene.edit_material(material, |it| (it.shader, it.properties, it.keeps_shadow) = Default::default());
            }
        }
        objects.into_iter().for_each(|id| scene.remove(id));
        meshes.into_iter().for_each(|id| scene.remove_mesh(id));
        materials.into_iter().for_each(|id| scene.remove_material(id));
        images.into_iter().for_each(|id| scene.remove_image(id));
    }
}
