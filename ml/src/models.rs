//! The models that there are, and the folder that the large one is downloaded to.

use crate::classifier::Classifier;
use crate::{Error, Reader, tuning};
use moodroom_net::{Download, DownloadError, Progress, Stored, parse_address};
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use tract_onnx::prelude::*;

/// Made by `model/siglip.py`. It holds none of the tower's weights, and names [`WEIGHTS`] for them.
const GRAPH: &[u8] = include_bytes!("../model/siglip.onnx");
const WEIGHTS: &str = "siglip-base-patch16-224.bin";
const HUB: &str = "https://huggingface.co";
const PUBLISHED: &str =
    "google/siglip-base-patch16-224/resolve/7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed/model.safetensors";
/// The bytes of that file before the image tower's, and the checksum of the rest.
const TEXT_TOWER_BYTES: u64 = 441_135_424;
const SHA256: &str = "89850951e5b57d1446b847d41cc1bbb5290aa0cf75d58d6df26b9ad3245cb632";

/// A model to read with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// The small model inside this crate, which goes by colour, line and texture.
    #[default]
    Builtin,
    /// SigLIP's image tower, which also knows faces and things. [`Models`] downloads and loads it.
    Siglip,
    /// A user's own ONNX classifier. It takes float32 `[1, 3, height, width]`, sRGB from 0 to 1, and gives logits or
    /// probabilities, `[1, 9]` in the order of [`Emotion::ALL`](crate::Emotion::ALL) or `[1, 8]` without `Other`.
    File(PathBuf),
}

/// Reads `builtin` or `siglip`, and takes anything else for a path.
impl FromStr for Model {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.trim().to_lowercase().as_str() {
            "builtin" => Self::Builtin,
            "siglip" => Self::Siglip,
            _ => Self::File(text.into()),
        })
    }
}

/// The folder that keeps SigLIP's weights, and where they come from. Only [`Self::download_siglip`] uses the network.
///
/// ```no_run
/// use moodroom_ml::{Model, Models, open_picture};
/// use std::ops::ControlFlow;
///
/// let models = Models::at("models");
/// models.download_siglip(|_progress| ControlFlow::Continue(()))?;
/// println!("{}", models.load(&Model::Siglip)?.read(&open_picture("sunset.jpg")?)?.emotion());
/// # Ok::<(), moodroom_ml::Error>(())
/// ```
#[derive(Clone)]
pub struct Models {
    folder: PathBuf,
    hub: String,
}

impl Models {
    /// The size of SigLIP's download.
    pub const SIGLIP_BYTES: u64 = 371_536_896;

    /// Downloads come from `HF_ENDPOINT` if that is set, and else from huggingface.co.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let mirror = std::env::var("HF_ENDPOINT").ok().filter(|address| !address.trim().is_empty());
        Self { folder: folder.into(), hub: mirror.unwrap_or_else(|| HUB.into()) }
    }

    /// Downloads come from this mirror of huggingface.co.
    pub fn with_hub(self, address: impl Into<String>) -> Self {
        Self { hub: address.into(), ..self }
    }

    /// The host that downloads come from, for people to read.
    pub fn hub_name(&self) -> String {
        let host = parse_address(&self.hub).ok().and_then(|hub| hub.host_str().map(String::from));
        host.unwrap_or_else(|| "HF_ENDPOINT".into())
    }

    /// Where SigLIP's weights are kept.
    pub fn siglip_path(&self) -> PathBuf {
        self.folder.join(WEIGHTS)
    }

    /// How much of SigLIP is on the disk. Weights that have changed since they were checked are hashed again.
    pub fn siglip(&self) -> Stored {
        self.download().stored()
    }

    /// Fetches what is missing of SigLIP, if anything is. `watch` hears how it goes, and may stop it.
    pub fn download_siglip(&self, watch: impl FnMut(Progress) -> ControlFlow<()>) -> Result<(), Error> {
        let address = parse_address(&format!("{}/{PUBLISHED}", self.hub.trim().trim_end_matches('/')));
        let address = address.map_err(|bad| moodroom_net::Error { server: self.hub_name(), ..bad });
        address.map_err(DownloadError::from).and_then(|url| self.download().fetch(&url, watch)).map_err(Error::Download)
    }

    /// Loads any model. For SigLIP before it is downloaded, the error is [`Error::NoSiglip`].
    pub fn load(&self, model: &Model) -> Result<Reader, Error> {
        if *model != Model::Siglip || self.siglip() != Stored::Whole {
            return Reader::new(model);
        }
        let classifier = Classifier::load("siglip".into(), |onnx| tower(onnx, GRAPH, &self.folder), tuning::tuned)?;
        Ok(Reader::with("siglip".into(), classifier))
    }

    fn download(&self) -> Download {
        let (path, sha256) = (self.siglip_path(), SHA256.into());
        Download { path, skipped: TEXT_TOWER_BYTES, length: Self::SIGLIP_BYTES, sha256 }
    }
}

/// A mirror's address may hold a password.
impl std::fmt::Debug for Models {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Models").field("folder", &self.folder).field("hub", &self.hub_name()).finish()
    }
}

/// The weights stay in their file until [`tuning::tuned`] reads them.
fn tower(onnx: tract_onnx::Onnx, mut graph: &[u8], folder: &Path) -> TractResult<InferenceModel> {
    let folder = folder.to_str().ok_or_else(|| TractError::msg(format!("{} is not UTF-8", folder.display())))?;
    let onnx = onnx.with_lazy_external_data(true);
    Ok(onnx.parse(&onnx.proto_model_for_read(&mut graph)?, Some(folder))?.model)
}

#[test]
fn the_graph_points_inside_the_download() {
    let graph = tract_onnx::onnx().proto_model_for_read(&mut &*GRAPH).unwrap().graph.unwrap();
    let end = |tensor: &tract_onnx::pb::TensorProto| {
        let [file, offset, length] = &tensor.external_data[..] else { return None };
        assert_eq!(file.value, WEIGHTS);
        Some(offset.value.parse::<u64>().unwrap() + length.value.parse::<u64>().unwrap())
    };
    assert_eq!(graph.initializer.iter().filter_map(end).max(), Some(Models::SIGLIP_BYTES));
}

#[test]
#[ignore = "needs the folder that model/reference.py writes, in SIGLIP_REFERENCE"]
fn the_unmerged_tower_matches_the_reference_implementation() -> TractResult<()> {
    let folder = PathBuf::from(std::env::var("SIGLIP_REFERENCE")?);
    let graph = tower(tract_onnx::onnx(), &std::fs::read(folder.join("unmerged.onnx"))?, &folder)?;
    let network = crate::network::Network::new(tuning::tuned(graph.into_typed()?)?)?;
    let (listing, mut cosines) = (std::fs::read_to_string(folder.join("reference.tsv"))?, Vec::<f32>::new());
    for (file, reference) in listing.lines().filter_map(|line| line.split_once('\t')) {
        let picture = crate::open_picture(file)?;
        let ours = network.run(&crate::picture::stretch(&crate::picture::flatten(&picture), [224; 2]))?;
        cosines.push(reference.split(' ').zip(ours).map(|(theirs, ours)| theirs.parse::<f32>().unwrap() * ours).sum());
    }
    println!("cosines: {cosines:?}");
    assert!(!cosines.is_empty() && cosines.iter().all(|&cosine| cosine >= 0.999));
    Ok(())
}
