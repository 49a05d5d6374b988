//! The OpenXR runtime, and the headset that it has found.

use crate::{Error, foreign};
use openxr as xr;

pub const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;
const NAME: &str = "moodroom";

pub struct Runtime {
    pub instance: xr::Instance,
    pub system: xr::SystemId,
}

impl Runtime {
    pub fn find(platform: &impl xr::PlatformInfo) -> Result<Self, Error> {
        let entry = foreign::load(platform)?;
        let offered = entry.enumerate_extensions().map_err(|_| Error::NoRuntime)?;
        if !offered.khr_vulkan_enable2 {
            return Err(Error::Unsupported("XR_KHR_vulkan_enable2"));
        }
        let about = xr::ApplicationInfo { application_name: NAME, engine_name: NAME, ..Default::default() };
        let instance = entry.create_instance(&about, &useful(&offered), &[], platform).map_err(|_| Error::NoRuntime)?;
        match instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY) {
            Ok(system) => Ok(Self { instance, system }),
            Err(_) => Err(Error::NoHeadset(instance.properties()?.runtime_name)),
        }
    }

    /// The pixels that the runtime recommends for an eye.
    pub fn eye_size(&self) -> Result<[u32; 2], Error> {
        let views = self.instance.enumerate_view_configuration_views(self.system, STEREO)?;
        let sizes = views.iter().map(|view| [view.recommended_image_rect_width, view.recommended_image_rect_height]);
        sizes.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]).ok_or(Error::Unsupported("stereo views"))
    }

    /// Opaque, unless the display cannot hide the real room.
    pub fn blend_mode(&self) -> Result<xr::EnvironmentBlendMode, Error> {
        let modes = self.instance.enumerate_environment_blend_modes(self.system, STEREO)?;
        let opaque = xr::EnvironmentBlendMode::OPAQUE;
        Ok(modes.first().copied().filter(|_| !modes.contains(&opaque)).unwrap_or(opaque))
    }
}

/// Names the headset and its runtime, without showing anything in it.
pub fn describe() -> Result<String, Error> {
    let runtime = Runtime::find(&())?;
    let headset = runtime.instance.system_properties(runtime.system)?.system_name;
    let (about, [width, height]) = (runtime.instance.properties()?, runtime.eye_size()?);
    Ok(format!("{headset}, {width}x{height} an eye, through {} {}", about.runtime_name, about.runtime_version))
}

fn useful(offered: &xr::ExtensionSet) -> xr::ExtensionSet {
    let mut wanted = xr::ExtensionSet::default();
    wanted.khr_vulkan_enable2 = true;
    wanted.khr_composition_layer_depth = true;
    wanted.khr_visibility_mask = true;
    wanted.ext_local_floor = true;
    wanted.ext_user_presence = true;
    wanted.fb_color_space = true;
    wanted.bd_controller_interaction = true;
    #[cfg(target_os = "android")]
    {
        wanted.khr_android_create_instance = true;
    }
    wanted.intersection(offered)
}
