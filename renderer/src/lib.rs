//! A deferred wgpu renderer for glTF scenes, made to be embedded.
