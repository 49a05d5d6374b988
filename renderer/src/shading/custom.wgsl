// What a custom material may use besides the structs of `interface.wgsl`.

// Trilinear and repeating.
@group(2) @binding(100) var smooth_sampler: sampler;
