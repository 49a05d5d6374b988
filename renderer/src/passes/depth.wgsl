#import moodroom::film::depth_at
#import moodroom::post::scene_depths
#import moodroom::screen::{Screen, enter}

@fragment
fn hand_over(screen: Screen) -> @builtin(frag_depth) f32 {
    let depth = depth_at(scene_depths, enter(screen));
    // The hidden area lies on the near plane, from where a compositor would warp it into view.
    return select(depth, 0.0, depth >= 1.0);
}
