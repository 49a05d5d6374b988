//! Things of the open air, made of ordinary meshes and custom materials. `docs/scenery.md` is the manual.
