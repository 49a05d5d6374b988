use image::{Rgb, RgbImage};
use moodroom_ml::{Error, Model, Models, Reader, Stored};
use std::io::{BufRead, BufReader, Write};
use std::ops::ControlFlow;

/// A protobuf field that holds bytes, and one that holds a number.
fn field(number: u8, bytes: &[u8]) -> Vec<u8> {
    let length = if bytes.len() < 128 {
        vec![bytes.len() as u8]
    } else {
        vec![bytes.len() as u8 | 128, (bytes.len() >> 7) as u8]
    };
    [&[number << 3 | 2], &length[..], bytes].concat()
}

fn number(number: u8, value: u8) -> Vec<u8> {
    vec![number << 3, value]
}

/// A model that multiplies a picture's mean colour by a matrix with a row for each channel. A size of 0 is a symbol.
pub fn linear_model(input: &[u8], weights: &[f32]) -> Result<Reader, Error> {
    let node = |operator: &str, inputs: &[&str], output: &str| {
        let inputs: Vec<u8> = inputs.iter().flat_map(|name| field(1, name.as_bytes())).collect();
        field(1, &[inputs, field(2, output.as_bytes()), field(4, operator.as_bytes())].concat())
    };
    let value = |name: &str, shape: &[u8]| {
        let size =
            |(&size, symbol): (&u8, u8)| field(1, &if size == 0 { field(2, &[symbol]) } else { number(1, size) });
        let shape: Vec<u8> = shape.iter().zip(b'A'..).flat_map(size).collect();
        [field(1, name.as_bytes()), field(2, &field(1, &[number(1, 1), field(2, &shape)].concat()))].concat()
    };
    let (classes, data) = (weights.len() as u8 / 3, weights.iter().flat_map(|w| w.to_le_bytes()).collect::<Vec<u8>>());
    let graph = [
        node("GlobalAveragePool", &["x"], "mean"),
        node("Flatten", &["mean"], "row"),
        node("MatMul", &["row", "w"], "y"),
        field(5, &[number(1, 3), number(1, classes), number(2, 1), field(8, b"w"), field(9, &data)].concat()),
        field(11, &value("x", input)),
        field(12, &value("y", &[input[0], classes])),
    ];
    load(&[number(1, 7), field(7, &graph.concat()), field(8, &number(2, 13))].concat())
}

fn load(bytes: &[u8]) -> Result<Reader, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.onnx"), bytes).unwrap();
    Reader::new(&Model::File(folder.path().join("mine.onnx")))
}

fn scores_for_red(reader: &Reader) -> Result<[f32; 9], Error> {
    assert_eq!(reader.name(), "mine.onnx");
    Ok(reader.read(&RgbImage::from_pixel(9, 9, Rgb([255, 0, 0])).into())?.scores)
}

#[test]
fn a_users_model_gets_rgb_from_zero_to_one_and_may_give_logits_or_probabilities() {
    let mut logits = [0.0; 27];
    logits[4] = 8f32.ln();
    for input in [[1, 3, 20, 30], [0, 3, 0, 0]] {
        let scores = scores_for_red(&linear_model(&input, &logits).unwrap()).unwrap();
        assert!((scores[4] - 0.5).abs() < 1e-3 && (scores[8] - 0.0625).abs() < 1e-3, "{scores:?}");
    }
    let mut probabilities = [0.0; 24];
    (probabilities[0], probabilities[7]) = (0.25, 0.75);
    let scores = scores_for_red(&linear_model(&[1, 3, 8, 8], &probabilities).unwrap()).unwrap();
    assert_eq!(scores, [0.25, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.75, 0.0]);
}

#[test]
fn wrong_shapes_are_refused_with_what_was_expected() {
    for (input, classes, found) in
        [(&[1, 8, 8, 3][..], 9, "[1, 8, 8, 3]"), (&[1, 64], 9, "[1, 64]"), (&[1, 3, 8, 8], 10, "[1, 10]")]
    {
        let message = linear_model(input, &vec![0.0; 3 * classes]).err().unwrap().to_string();
        assert!(
            ["mine.onnx", found, "[1, 3, height, width]", "[1, 9]"].iter().all(|part| message.contains(part)),
            "{message}"
        );
    }
}

#[test]
fn models_that_cannot_work_say_so() {
    for bytes in [&b"not a model"[..], &[]] {
        assert!(load(bytes).err().unwrap().to_string().contains("mine.onnx"));
    }
    assert!(scores_for_red(&linear_model(&[1, 3, 8, 8], &[f32::NAN; 27]).unwrap()).is_err());
    assert!(matches!(Reader::new(&"SigLIP".parse().unwrap()), Err(Error::NoSiglip)));
}

#[test]
fn siglip_is_asked_of_the_hub_by_revision_and_range_and_is_never_loaded_unchecked() {
    let hub = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let models = Models::at(folder.path()).with_hub(format!("http://{}/mirror/", hub.local_addr().unwrap()));
    let asked = std::thread::spawn(move || {
        let (mut stream, _) = hub.accept().unwrap();
        let head: Vec<_> =
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
        stream.write_all(b"HTTP/1.1 403 No\r\ncontent-length: 0\r\n\r\n").unwrap();
        head.join("\n")
    });
    let message = models.download_siglip(|_| ControlFlow::Continue(())).unwrap_err().to_string();
    assert!(message.contains("SigLIP") && message.contains("403"), "{message}");
    let asked = asked.join().unwrap();
    let path =
        "/mirror/google/siglip-base-patch16-224/resolve/7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed/model.safetensors";
    assert!(asked.contains(path) && asked.contains("bytes=441135424-"), "{asked}");

    std::fs::write(models.siglip_path(), "not weights").unwrap();
    assert_eq!(models.siglip(), Stored::Damaged);
    assert!(matches!(models.load(&Model::Siglip), Err(Error::NoSiglip)));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_and_not_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe.onnx");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let error = Reader::new(&Model::File(pipe)).err().unwrap().to_string();
    assert!(error.ends_with("pipe.onnx: it is not a regular file"), "{error}");
}
