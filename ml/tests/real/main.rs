//! SigLIP itself, from huggingface.co or `HF_ENDPOINT`. The download is kept in the target folder.

#[path = "../reader/easel.rs"]
mod easel;

use moodroom_ml::{Model, Models};
use std::ops::ControlFlow;

#[test]
#[ignore = "downloads 372 MB"]
fn siglip_reads_simple_paintings_as_they_were_meant() {
    let models = Models::at(env!("CARGO_TARGET_TMPDIR"));
    models.download_siglip(|_| ControlFlow::Continue(())).unwrap();
    assert!(easel::misread_by(&models.load(&Model::Siglip).unwrap()).len() <= 6);
}
