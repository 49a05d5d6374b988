"""Compares our image tower with the one in transformers. It also needs torch and transformers.

It prints the cosine between the two embeddings of each picture, with and without token merging. In SIGLIP it leaves
what moodroom-ml's ignored test needs to make the same comparison in tract, and the published tower as torch exports it.
"""

import argparse
from pathlib import Path

import torch  # type: ignore[import-not-found, unused-ignore]
from PIL import Image
from transformers import AutoImageProcessor, SiglipVisionModel  # type: ignore[import-not-found, unused-ignore]

import towers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("siglip", type=Path, metavar="SIGLIP", help="a copy of google/siglip-base-patch16-224")
    parser.add_argument("pictures", type=Path, nargs="+", metavar="IMAGE")
    arguments = parser.parse_args()
    folder, pictures = arguments.siglip, [Image.open(path).convert("RGB") for path in arguments.pictures]

    tower = SiglipVisionModel.from_pretrained(folder).eval()
    batch = AutoImageProcessor.from_pretrained(folder)(pictures, return_tensors="pt").pixel_values
    with torch.no_grad():
        theirs = torch.nn.functional.normalize(tower(batch).pooler_output).numpy()
    for name, merges in {"unmerged": {}, "merged": towers.MERGES}.items():
        print(name, (towers.embed_pictures(folder, pictures, merges) * theirs).sum(axis=1))

    unmerged = towers.image_tower(folder, {})
    (folder / "unmerged.onnx").write_bytes(unmerged.graph.model(embedding=unmerged).SerializeToString())
    paths = [str(path.resolve()) for path in arguments.pictures]
    lines = (f"{path}\t{' '.join(map(str, row))}\n" for path, row in zip(paths, theirs, strict=True))
    (folder / "reference.tsv").write_text("".join(lines))
    torch.onnx.export(tower, (batch[:1],), folder / "published.onnx", dynamo=False)


if __name__ == "__main__":
    main()
