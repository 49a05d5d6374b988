//! Reads animations.

use super::{
    error::{Result, invalid, lookup, require},
    file::File,
    import::Imported,
    schema::{self, Keyframes},
};
use crate::{
    Animation,
    animation::{Curve, Driven, Interpolation, Track},
};
use rustc_hash::FxHashMap;
use std::{collections::hash_map::Entry, sync::Arc};

/// What a channel drives, unless an extension says.
pub(super) fn driven(channel: &schema::Channel) -> Option<(usize, Driven)> {
    let driven = match channel.target.path.as_str() {
        "translation" => Driven::Translation,
        "rotation" => Driven::Rotation,
        "scale" => Driven::Scale,
        "weights" => Driven::MorphWeights,
        _ => return None,
    };
    Some((channel.target.node?.0, driven))
}

pub(super) fn read(file: &File, animation: &schema::Animation, imported: &Imported) -> Result<Animation> {
    let (mut tracks, mut curves) = (Vec::new(), FxHashMap::default());
    for channel in &animation.channels {
        let Some((node, driven)) = driven(channel) else { continue };
        let Some(object) = lookup(&imported.nodes, "node", node)? else { continue };
        let curve = match curves.entry(channel.sampler) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Arc::new(curve(file, lookup(&animation.samplers, "sampler", channel.sampler.0)?)?))
            }
        };
        let objects = match driven {
            Driven::MorphWeights => imported.shapes_of(node).iter().map(|&(_, shape)| shape).collect(),
            Driven::Rotation if curve.width() == 4 => vec![*object],
            Driven::Translation | Driven::Scale if curve.width() == 3 => vec![*object],
            _ => return Err(invalid(format!("a {} has {} numbers", channel.target.path, curve.width()))),
        };
        file.spend(objects.len(), size_of::<Track>() + curve.width() * size_of::<f32>())?;
        tracks.extend(
            objects.into_iter().map(|object| (imported.order[node], Track { object, driven, curve: curve.clone() })),
        );
    }
    tracks.sort_by_key(|&(order, _)| order);
    Ok(Animation::new(animation.name.clone().unwrap_or_default(), tracks.into_iter().map(|(_, track)| track).collect()))
}

fn curve(file: &File, keyframes: &Keyframes) -> Result<Curve> {
    let interpolation = match keyframes.interpolation.as_deref().unwrap_or("LINEAR") {
        "STEP" => Interpolation::Step,
        "LINEAR" => Interpolation::Linear,
        "CUBICSPLINE" => Interpolation::CubicSpline,
        other => return Err(invalid(format!("{other:?} is no interpolation"))),
    };
    let times = file.accessor(keyframes.input.0)?.floats::<[f32; 1], 1>()?.into_flattened();
    require!(times.iter().all(|time| time.is_finite()) && times.is_sorted(), "its times are not finite and in order");
    let output = file.accessor(keyframes.output.0)?;
    let values = match output.format.width {
        1 => output.finite::<[f32; 1], 1>()?.into_flattened(),
        3 => output.finite::<[f32; 3], 3>()?.into_flattened(),
        _ => output.finite::<[f32; 4], 4>()?.into_flattened(),
    };
    let mismatch = format!("it has {} values for {} times", output.count, times.len());
    Curve::new(interpolation, times, values).ok_or_else(|| invalid(mismatch))
}
