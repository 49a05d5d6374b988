//! Times the renderer's passes.
