//! wgpu says what it needs, the runtime adds its own needs and makes the Vulkan objects, and wgpu adopts them.

use super::{Graphics, Session};
use crate::{Error, runtime::Runtime};
use ash::vk::{self, Handle};
use moodroom_renderer::Gpu;
use openxr as xr;
use std::{ffi::CStr, ptr::from_ref};
use wgpu::hal::{api::Vulkan, vulkan as hal};

/// The newest version that wgpu uses. An older driver still serves.
const API_VERSION: u32 = vk::API_VERSION_1_3;

/// Opens the GPU, and a session that draws with it.
pub fn open(runtime: &Runtime) -> Result<(Graphics, Session), Error> {
    // A runtime refuses a session to whoever has not asked this.
    runtime.instance.graphics_requirements::<xr::Vulkan>(runtime.system)?;
    let instance = create_instance(runtime)?;
    let raw_instance = instance.shared_instance().raw_instance().handle().as_raw() as _;
    // SAFETY: the runtime made this instance, and it is alive.
    let physical_device = unsafe { runtime.instance.vulkan_graphics_device(runtime.system, raw_instance) }?;
    let exposed = instance
        .expose_adapter(vk::PhysicalDevice::from_raw(physical_device as u64))
        .ok_or_else(|| Error::gpu("wgpu cannot use the headset's graphics card"))?;
    let wanted = Gpu::descriptor(exposed.features, exposed.capabilities.limits.clone());
    let opened = create_device(runtime, &exposed.adapter, &wanted)?;
    let binding = xr::vulkan::SessionCreateInfo {
        instance: raw_instance,
        physical_device,
        device: opened.device.raw_device().handle().as_raw() as _,
        queue_family_index: opened.device.queue_family_index(),
        queue_index: opened.device.queue_index(),
    };
    // SAFETY: the adapter comes from this instance, and the device from that adapter with what `wanted` names.
    let (instance, adapter, (device, queue)) = unsafe {
        let instance = wgpu::Instance::from_hal::<Vulkan>(instance);
        let adapter = instance.create_adapter_from_hal(exposed);
        let adopted = adapter.create_device_from_hal(opened, &wanted).map_err(Error::gpu)?;
        (instance, adapter, adopted)
    };
    let gpu = Gpu::new(&device, &queue);
    // SAFETY: the runtime made the binding's objects, and the guard keeps them until the session is destroyed.
    let session =
        unsafe { runtime.instance.create_session_with_guard(runtime.system, &binding, Box::new(gpu.clone())) }?;
    Ok((Graphics { instance, adapter, gpu }, session))
}

/// Wraps an image that wgpu will neither destroy nor free.
///
/// # Safety
///
/// `image` was made on this device as `outer` and `uses` describe it, and lives until the texture is destroyed.
pub unsafe fn adopt(
    device: &wgpu::Device,
    image: u64,
    outer: &wgpu::TextureDescriptor,
    uses: wgpu::TextureUses,
) -> Option<wgpu::Texture> {
    let inner = wgpu::hal::TextureDescriptor {
        label: outer.label,
        size: outer.size,
        mip_level_count: outer.mip_level_count,
        sample_count: outer.sample_count,
        dimension: outer.dimension,
        format: outer.format,
        usage: uses,
        memory_flags: wgpu::hal::MemoryFlags::empty(),
        view_formats: outer.view_formats.to_vec(),
    };
    let (image, keep) = (vk::Image::from_raw(image), Box::new(|| ()));
    // SAFETY: the caller vouches for the image. The callback and the external memory keep wgpu from freeing either.
    unsafe {
        let raw = device.as_hal::<Vulkan>()?.texture_from_raw(image, &inner, Some(keep), hal::TextureMemory::External);
        Some(device.create_texture_from_hal::<Vulkan>(raw, outer, wgpu::TextureUses::UNINITIALIZED))
    }
}

fn create_instance(runtime: &Runtime) -> Result<hal::Instance, Error> {
    // SAFETY: the library of this name is the system's Vulkan loader, and the call takes no arguments.
    let (entry, version) = unsafe {
        let entry = ash::Entry::load().map_err(Error::gpu)?;
        let version = entry.try_enumerate_instance_version().map_err(Error::gpu)?;
        (entry, version.ok_or_else(|| Error::gpu("a headset needs Vulkan 1.1"))?)
    };
    let flags = wgpu::InstanceFlags::default().with_env();
    let extensions = hal::Instance::desired_extensions(&entry, version, flags).map_err(Error::gpu)?;
    let (about, names) = (vk::ApplicationInfo::default().api_version(API_VERSION), pointers(&extensions));
    let info = vk::InstanceCreateInfo::default().application_info(&about).enabled_extension_names(&names);
    // SAFETY: `info` and all that it points to outlive the call. wgpu is told the entry, version, extensions and flags
    // that the instance was made with, and becomes its only owner.
    unsafe {
        let made = runtime.instance.create_vulkan_instance(runtime.system, finder(&entry), from_ref(&info).cast())?;
        let handle = vk::Instance::from_raw(made.map_err(refusal)? as u64);
        let raw = ash::Instance::load(entry.static_fn(), handle);
        hal::Instance::from_raw(entry, raw, version, 0, None, extensions, flags, Default::default(), false, None)
            .map_err(Error::gpu)
    }
}

fn create_device(
    runtime: &Runtime,
    adapter: &hal::Adapter,
    wanted: &wgpu::DeviceDescriptor,
) -> Result<wgpu::hal::OpenDevice<Vulkan>, Error> {
    let wgpu::DeviceDescriptor { required_features, required_limits, memory_hints, .. } = wanted;
    let (entry, instance) = (adapter.shared_instance().entry(), adapter.shared_instance().raw_instance());
    let physical_device = adapter.raw_physical_device();
    // SAFETY: the adapter's physical device belongs to its instance.
    let families = unsafe { instance.get_physical_device_queue_family_properties(physical_device) };
    let family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS));
    let family = family.ok_or_else(|| Error::gpu("the headset's graphics card cannot draw"))? as u32;

    let extensions = adapter.required_device_extensions(*required_features);
    let (mut features, names) =
        (adapter.physical_device_features(&extensions, *required_features), pointers(&extensions));
    let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
    let info = features.add_to_device_create(info);
    // SAFETY: `info` and all that it points to outlive the call. wgpu is told the extensions, features and queue that
    // the device was made with, and becomes its only owner.
    unsafe {
        let (physical_device, info) = (physical_device.as_raw() as _, from_ref(&info).cast());
        let made = runtime.instance.create_vulkan_device(runtime.system, finder(entry), physical_device, info)?;
        let raw = ash::Device::load(instance.fp_v1_0(), vk::Device::from_raw(made.map_err(refusal)? as u64));
        adapter
            .device_from_raw(raw, None, &extensions, *required_features, required_limits, memory_hints, family, 0)
            .map_err(Error::gpu)
    }
}

/// `vkGetInstanceProcAddr`, as the `openxr` crate declares it.
fn finder(entry: &ash::Entry) -> xr::sys::platform::VkGetInstanceProcAddr {
    let function = entry.static_fn().get_instance_proc_addr;
    // SAFETY: both types declare the same C function.
    unsafe { std::mem::transmute::<vk::PFN_vkGetInstanceProcAddr, xr::sys::platform::VkGetInstanceProcAddr>(function) }
}

fn pointers(names: &[&'static CStr]) -> Vec<*const std::ffi::c_char> {
    names.iter().map(|name| name.as_ptr()).collect()
}

fn refusal(code: i32) -> Error {
    Error::gpu(vk::Result::from_raw(code))
}
