//! Why there is no headset, or no longer one.

use crate::Format;
use openxr::sys::Result as Code;

/// Why a headset cannot be used, or can no longer be.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The library that finds the runtime is missing.
    #[error("the OpenXR loader is not installed")]
    NoLoader,
    /// None is installed, or its service is not running.
    #[error("no OpenXR runtime answers")]
    NoRuntime,
    /// The runtime of this name has no headset.
    #[error("{0} finds no headset")]
    NoHeadset(String),
    /// The runtime lacks this.
    #[error("the OpenXR runtime does not offer {0}")]
    Unsupported(&'static str),
    /// The runtime lacks the format that was asked for.
    #[error("the OpenXR runtime does not offer the {0} format")]
    NoFormat(Format),
    /// The runtime has ended the session, or has gone away.
    #[error("the OpenXR runtime has quit")]
    Quit,
    /// The runtime refused a call.
    #[error("the OpenXR runtime failed: {0}")]
    Runtime(Code),
    /// Vulkan or wgpu did.
    #[error("the GPU failed: {0}")]
    Gpu(String),
    /// The renderer did.
    #[error(transparent)]
    Renderer(#[from] moodroom_renderer::Error),
}

impl Error {
    /// What to do about it, as a sentence.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::NoLoader if cfg!(windows) => "Put Khronos's openxr_loader.dll beside the program.",
            Self::NoLoader => "Install it. On Debian, it is libopenxr-loader1.",
            Self::NoRuntime | Self::Quit => "Start your headset's software, and make it the active OpenXR runtime.",
            Self::NoHeadset(_) => "Plug the headset in, and wake it.",
            Self::NoFormat(_) => "Leave the format to the program.",
            _ => "Update the headset's software and the graphics card's driver.",
        }
    }

    pub(crate) fn gpu(cause: impl ToString) -> Self {
        Self::Gpu(cause.to_string())
    }
}

impl From<Code> for Error {
    fn from(code: Code) -> Self {
        match code {
            Code::ERROR_INSTANCE_LOST | Code::ERROR_SESSION_LOST => Self::Quit,
            _ => Self::Runtime(code),
        }
    }
}
