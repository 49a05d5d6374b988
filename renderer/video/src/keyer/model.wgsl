// Step 4: all that the matte needs to know about each cell's neighbourhood.

@group(0) @binding(2) var cells: texture_2d<f32>;
@group(0) @binding(3) var last_cells: texture_2d<f32>;
@group(0) @binding(4) var clean_plate: texture_2d<f32>;
@group(0) @binding(5) var cover_near: texture_2d<f32>;
@group(0) @binding(6) var cover_wide: texture_2d<f32>;
@group(0) @binding(7) var cover_far: texture_2d<f32>;
@group(0) @binding(8) var mean_near: texture_2d<f32>;
@group(0) @binding(9) var mean_wide: texture_2d<f32>;
@group(0) @binding(10) var mean_far: texture_2d<f32>;
@group(0) @binding(11) var squares_near: texture_2d<f32>;
@group(0) @binding(12) var squares_wide: texture_2d<f32>;
@group(0) @binding(13) var squares_far: texture_2d<f32>;
@group(0) @binding(14) var products_near: texture_2d<f32>;
@group(0) @binding(15) var products_wide: texture_2d<f32>;
@group(0) @binding(16) var products_far: texture_2d<f32>;

// Added to the subject's variance in Y, Cb and Cr, for noise and for colours that it has not shown.
const UNSEEN = vec3f(0.006, 0.0013, 0.0013);
// Only this much of the mean's square is taken from the moments, which allows for the same colour in other light.
const CENTRING = 0.957;
// The alphas that count as clear, at the least and far from the subject.
const CLEAR = 0.007;
const CLEAR_FAR_OFF = 0.04;
// Those that count as solid, at the outline and well inside it.
const SOLID = 0.94;
const SOLID_INSIDE = 0.8;
// How strongly the backdrop lights the subject's outline.
const SPILL = 0.24;

struct Model {
    // Alpha for each unit of YCC away from the backdrop; and for each unit of fine detail in luma.
    @location(0) axis: vec4f,
    // Its colour; and how much of its light falls on the subject.
    @location(1) backdrop: vec4f,
    // Its mean colour; and how still the picture is.
    @location(2) subject: vec4f,
    // The alphas that are stretched to 0 and 1.
    @location(3) levels: vec4f,
}

fn gather(near: texture_2d<f32>, wide: texture_2d<f32>, far: texture_2d<f32>, at: vec2f) -> vec4f {
    return tap(near, at / 4.0) + 0.5 * tap(wide, at / 16.0) + 0.34 * tap(far, at / 64.0);
}

// Fisher's discriminant: the direction in which the subject differs from the backdrop but varies little itself,
// scaled so that `apart` measures 1. The adjugate stands in for the inverse, whose scale would cancel.
fn discriminant(variances: vec3f, covariances: vec3f, apart: vec3f) -> vec3f {
    let y = vec3f(variances.x, covariances.xy);
    let cb = vec3f(covariances.x, variances.y, covariances.z);
    let cr = vec3f(covariances.yz, variances.z);
    let axis = mat3x3f(cross(cb, cr), cross(cr, y), cross(y, cb)) * apart;
    return axis / max(dot(axis, apart), 1e-3 * length(axis) + 1e-20);
}

@fragment
fn model(@builtin(position) position: vec4f) -> Model {
    let at = position.xy;
    let plate = textureLoad(clean_plate, vec2i(at), 0).rgb;
    let backdrop = plate * TO_YCC;

    // With no subject anywhere, expect a grey one.
    let sums = gather(mean_near, mean_wide, mean_far, at) + TRACE * vec4f(0.4, 0.0, 0.0, 1.0);
    let mean = sums.xyz / sums.w;
    let squares = (gather(squares_near, squares_wide, squares_far, at) + TRACE * vec4f(0.2, 0.0, 0.0, 0.0)) / sums.w;
    let products = gather(products_near, products_wide, products_far, at).xyz / sums.w;
    let luma_variance = squares.x - CENTRING * square(mean.x) + 1.6 * squares.w;
    let variances = vec3f(luma_variance, squares.yz - CENTRING * mean.yz * mean.yz) + UNSEEN * dimness();
    let covariances = products - CENTRING * mean.xxy * mean.yzz;
    let apart = mean - backdrop;
    let axis = discriminant(variances, covariances, apart);
    // Cameras keep less detail in chroma than in luma, so luma supplies the matte's where it tells the two apart.
    let detail = 2.3 * apart.x / (square(apart.x) + 0.022 * dimness() + 3.8 * luma_variance) - 3.1 * axis.x;

    let near = tap(cover_near, at / 4.0).y;
    let wide = tap(cover_wide, at / 16.0).y;
    let far = tap(cover_far, at / 64.0);
    // Faint alpha is noise, all the more far from the subject. Well inside it, high alpha is spill.
    let noise = sqrt(far.z / (far.w + TRACE)) * length(axis);
    let clear = mix(CLEAR_FAR_OFF + 7.0 * noise, CLEAR + 1.3 * noise, saturate(25.0 * wide));
    let solid = mix(SOLID, SOLID_INSIDE, saturate(20.0 * (mix(near, wide, 0.8) - 0.95)));
    let spill = SPILL * saturate(2.0 - near - wide);

    let change = distance(textureLoad(cells, vec2i(at), 0).rgb, textureLoad(last_cells, vec2i(at), 0).rgb);
    let stillness = given.steadying * (1.0 - smoothstep(0.015, 0.05, change));
    let levels = vec4f(min(clear, 0.3), solid, 0.0, 0.0);
    return Model(vec4f(axis, detail), vec4f(plate, spill), vec4f(mean * TO_RGB, stillness), levels);
}
