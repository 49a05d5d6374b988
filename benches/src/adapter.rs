//! Choosing a GPU, and naming it.

use crate::Error;
use moodroom_renderer::{Gpu, wgpu};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The GPU that a run was made on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adapter {
    /// As the driver gives it.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`.
    pub backend: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether it draws on the CPU.
    pub software: bool,
}

impl From<wgpu::AdapterInfo> for Adapter {
    fn from(info: wgpu::AdapterInfo) -> Self {
        Self {
            name: info.name,
            backend: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            software: info.device_type == wgpu::DeviceType::Cpu,
        }
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts: [&str; 4] = [&self.name, &self.backend, &self.driver, if self.software { "software" } else { "" }];
        out.write_str(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "))
    }
}

/// Opens the fastest GPU that fits. `adapter` is its number in the list of all, or a part of its name; `backend` is
/// `vulkan`, `metal` or `dx12`. Letter case does not matter.
pub fn open_gpu(adapter: Option<&str>, backend: Option<&str>) -> Result<Gpu, Error> {
    if adapter.is_none() && backend.is_none() {
        return Ok(Gpu::headless()?);
    }
    let (backends, usual) = (wgpu::Backends::all(), wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..usual });
    let mut all = pollster::block_on(instance.enumerate_adapters(backends));
    all.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    let known: Vec<Adapter> = all.iter().map(|adapter| adapter.get_info().into()).collect();
    Ok(Gpu::open(&all[choose(&known, adapter, backend)?])?)
}

fn choose(known: &[Adapter], adapter: Option<&str>, backend: Option<&str>) -> Result<usize, Error> {
    let fits = |(index, known): (usize, &Adapter)| {
        // A larger number is a model's, such as 4090.
        let is_named = |wanted: &str| match wanted.parse::<usize>() {
            Ok(number @ ..10) => number == index,
            _ => known.name.to_lowercase().contains(&wanted.to_lowercase()),
        };
        adapter.map(str::trim).is_none_or(is_named)
            && backend.is_none_or(|wanted| known.backend.eq_ignore_ascii_case(wanted.trim()))
    };
    known.iter().enumerate().position(fits).ok_or_else(|| Error::NoSuchAdapter {
        wanted: format!(
            "adapter{}{}",
            adapter.map(|name| format!(" {name:?}")).unwrap_or_default(),
            backend.map(|name| format!(" for the backend {name:?}")).unwrap_or_default()
        ),
        known: known.iter().enumerate().map(|(index, adapter)| format!("{index}: {adapter}")).collect(),
    })
}

#[test]
fn an_adapter_is_chosen_by_number_name_or_backend_and_a_miss_lists_them() {
    let known = [("GeForce RTX 4090", "vulkan"), ("GeForce RTX 4090", "dx12"), ("llvmpipe", "vulkan")]
        .map(|(name, backend)| Adapter { name: name.into(), backend: backend.into(), ..Adapter::default() });
    let chosen = |adapter, backend| choose(&known, adapter, backend).ok();
    assert_eq!(chosen(Some("2"), None), Some(2));
    assert_eq!(chosen(Some("LLVM"), None), Some(2));
    assert_eq!(chosen(Some("4090"), Some("DX12")), Some(1));
    assert_eq!(chosen(Some("4"), None), None);
    let miss = choose(&known, Some("llvmpipe"), Some("dx12")).unwrap_err().to_string();
    assert!(miss.contains("1: GeForce RTX 4090, dx12\n  2: llvmpipe, vulkan"), "{miss}");
}
