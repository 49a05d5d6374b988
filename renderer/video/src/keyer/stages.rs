//! The keyer's textures, and the order of its passes.
//!
//! The backdrop and the subject are modelled on a coarse grid of *cells*. One pass then reads the frame at full size.
//! It works on *blocks* of 4 × 2 pixels, which share their look-ups, and writes each row of a block as one wide texel.

use super::pass::{Shader, Workshop, buffer};
use crate::{Controls, Error, Frame, frame::Layout};
use std::sync::mpsc::{Receiver, Sender, channel};
use wgpu::{
    BufferUsages, CommandEncoder, TexelCopyBufferInfo, TexelCopyBufferLayout,
    TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb, Rgba16Float, Rgba32Uint},
    TextureView,
};

const SHRINK: Shader = ("shrink", [include_str!("shrink.wgsl"), "", ""]);
const HALVE: Shader = ("halve", SHRINK.1);
const PLATE: Shader = ("plate", [include_str!("plate.wgsl"), "", ""]);
const SUBJECT: Shader = ("subject", [include_str!("subject.wgsl"), "", ""]);
const MODEL: Shader = ("model", [include_str!("model.wgsl"), "", ""]);
const REFINE: [&str; 3] = [include_str!("refine.wgsl"), "", ""];
const BLOCKS: &str = include_str!("blocks.wgsl");
/// About how many cells a frame has, whatever its size, so that the same shot keys alike at any size.
const CELLS: f32 = 180.0 * 135.0;

/// A weighted picture at the cells' size, and blurred to a quarter of that each way, three times over.
struct Pyramid([TextureView; 4]);

impl Pyramid {
    fn new(workshop: &Workshop, cells: [u32; 2]) -> Self {
        Self([1, 4, 16, 64].map(|scale| workshop.texture(cells.map(|side| side.div_ceil(scale)), Rgba16Float)))
    }

    fn spread(&self, workshop: &mut Workshop, encoder: &mut CommandEncoder) {
        self.0.windows(2).for_each(|levels| workshop.run(encoder, SHRINK, &[&levels[0]], &[&levels[1]]));
    }
}

pub struct Stages {
    size: [u32; 2],
    layout: Layout,
    /// The frame: its luma and chroma, or its RGBA and nothing.
    planes: [TextureView; 2],
    /// This frame's, then the last one's.
    cells: [TextureView; 2],
    rough: Pyramid,
    plate: Pyramid,
    cover: Pyramid,
    backdrop: TextureView,
    moments: [Pyramid; 3],
    model: [TextureView; 4],
    /// The keyed frame's even and odd rows, then the last one's.
    rows: [[TextureView; 2]; 2],
    picture: Option<Picture>,
    spare_buffers: (Sender<wgpu::Buffer>, Receiver<wgpu::Buffer>),
}

/// The keyed frame as an ordinary texture.
struct Picture {
    whole: TextureView,
    mips: Vec<TextureView>,
    rows: wgpu::Buffer,
    scratch: Option<TextureView>,
}

impl Stages {
    pub fn new(workshop: &Workshop, frame: &Frame) -> Result<Self, Error> {
        let (size @ [width, height], limits) = (frame.size, workshop.device.limits());
        if width.max(height) > limits.max_texture_dimension_2d || buffer_size(size) > limits.max_buffer_size {
            return Err(Error::TooLarge { size });
        }
        let (cells, blocks) = (size.map(|side| side.div_ceil(cell(size))), [width.div_ceil(4), height.div_ceil(2)]);
        let planes = if frame.layout == Layout::Rgba { [size, [1, 1]] } else { [[blocks[0], height], blocks] };
        let pyramid = || Pyramid::new(workshop, cells);
        Ok(Self {
            size,
            layout: frame.layout,
            planes: planes.map(|size| workshop.texture(size, Rgba8Unorm)),
            cells: [(); 2].map(|()| workshop.texture(cells, Rgba16Float)),
            rough: pyramid(),
            plate: pyramid(),
            cover: pyramid(),
            backdrop: workshop.texture(cells, Rgba16Float),
            moments: [(); 3].map(|()| pyramid()),
            model: [Rgba16Float, Rgba8Unorm, Rgba8Unorm, Rgba8Unorm].map(|format| workshop.texture(cells, format)),
            rows: [(); 2].map(|()| [(); 2].map(|()| workshop.texture(blocks, Rgba32Uint))),
            picture: None,
            spare_buffers: channel(),
        })
    }

    pub fn suit(&self, frame: &Frame) -> bool {
        (self.size, self.layout) == (frame.size, frame.layout)
    }

    pub fn cell(&self) -> u32 {
        cell(self.size)
    }

    pub fn stride(&self) -> u32 {
        stride(self.size)
    }

    pub fn picture(&self) -> Option<&TextureView> {
        Some(&self.picture.as_ref()?.whole)
    }

    /// Takes the uploaded frame as far as `rows`.
    pub fn key(&mut self, workshop: &mut Workshop, encoder: &mut CommandEncoder, has_backdrop: bool) {
        self.cells.swap(0, 1);
        self.rows.swap(0, 1);
        let reader = if self.layout == Layout::Rgba { include_str!("rgba.wgsl") } else { include_str!("nv12.wgsl") };
        let (planes, [rows, old_rows]) = (self.planes.each_ref(), self.rows.each_ref().map(<[_; 2]>::each_ref));
        if !has_backdrop {
            return workshop.run(encoder, ("whole", [reader, BLOCKS, ""]), &planes, &rows);
        }
        let ([cells, old_cells], model) = (&self.cells, self.model.each_ref());
        let ([rough, plate, cover], moments) = ([&self.rough, &self.plate, &self.cover].map(|it| &it.0), &self.moments);

        workshop.run(encoder, ("cells", [reader, include_str!("cells.wgsl"), ""]), &planes, &[cells, &rough[0]]);
        self.rough.spread(workshop, encoder);

        workshop.run(encoder, PLATE, &[cells, &rough[1], &rough[2], &rough[3]], &[&plate[0], &cover[0]]);
        self.plate.spread(workshop, encoder);
        self.cover.spread(workshop, encoder);

        let sources: Vec<_> = [cells].into_iter().chain(plate).chain(&cover[..3]).collect();
        workshop.run(
            encoder,
            SUBJECT,
            &sources,
            &[&self.backdrop, &moments[0].0[0], &moments[1].0[0], &moments[2].0[0]],
        );
        moments.iter().for_each(|pyramid| pyramid.spread(workshop, encoder));

        let sources = [cells, old_cells, &self.backdrop].into_iter().chain(&cover[1..]);
        let sources: Vec<_> = sources.chain(moments.iter().flat_map(|pyramid| &pyramid.0[1..])).collect();
        workshop.run(encoder, MODEL, &sources, &model);

        let sources = [&planes[..], &model, &old_rows].concat();
        workshop.run(encoder, ("matte", [reader, BLOCKS, include_str!("matte.wgsl")]), &sources, &rows);
    }

    pub fn upload(&self, queue: &wgpu::Queue, frame: &Frame) {
        let mut rest = &frame.bytes[..];
        for plane in self.planes.iter().map(TextureView::texture) {
            let Some(bytes) = rest.split_off(..plane.width() as usize * plane.height() as usize * 4) else { break };
            let layout =
                TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(plane.width() * 4), rows_per_image: None };
            queue.write_texture(plane.as_image_copy(), bytes, layout, plane.size());
        }
    }

    /// Copying the even and the odd rows between each other makes an ordinary picture of them.
    fn interleave(&self, encoder: &mut CommandEncoder, buffer: &wgpu::Buffer) {
        for (offset, rows) in [0, self.stride().into()].into_iter().zip(self.rows[0].iter().map(TextureView::texture)) {
            let layout = TexelCopyBufferLayout { offset, bytes_per_row: Some(2 * self.stride()), rows_per_image: None };
            encoder.copy_texture_to_buffer(rows.as_image_copy(), TexelCopyBufferInfo { buffer, layout }, rows.size());
        }
    }

    fn whole_rows<'a>(&self, buffer: &'a wgpu::Buffer) -> TexelCopyBufferInfo<'a> {
        let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(self.stride()), rows_per_image: None };
        TexelCopyBufferInfo { buffer, layout }
    }

    /// Takes `rows` to the picture's first mip, and works on the matte there if the controls ask for that.
    pub fn show(&mut self, workshop: &mut Workshop, encoder: &mut CommandEncoder, controls: &Controls) {
        let mut picture = self.picture.take().unwrap_or_else(|| Picture::new(workshop, self.size));
        let (texture, first) = (picture.whole.texture(), &picture.mips[0]);
        self.interleave(encoder, &picture.rows);
        encoder.copy_buffer_to_texture(self.whole_rows(&picture.rows), texture.as_image_copy(), texture.size());
        for [across, down] in refinements(controls) {
            let scratch = picture.scratch.get_or_insert_with(|| workshop.texture(self.size, Rgba8UnormSrgb));
            workshop.run(encoder, (across, REFINE), &[first], &[scratch]);
            workshop.run(encoder, (down, REFINE), &[scratch], &[first]);
        }
        self.picture = Some(picture);
    }

    pub fn make_mips(&self, workshop: &mut Workshop, encoder: &mut CommandEncoder) {
        for mips in self.picture.iter().flat_map(|picture| picture.mips.windows(2)) {
            workshop.run(encoder, HALVE, &[&mips[0]], &[&mips[1]]);
        }
    }

    /// Takes `rows` to a buffer that can be mapped. Send it back when it is unmapped, to be used again.
    pub fn read(
        &mut self,
        workshop: &mut Workshop,
        encoder: &mut CommandEncoder,
        controls: &Controls,
    ) -> (wgpu::Buffer, Sender<wgpu::Buffer>) {
        let fresh =
            |_| buffer(&workshop.device, buffer_size(self.size), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let buffer = self.spare_buffers.1.try_recv().unwrap_or_else(fresh);
        if refinements(controls).next().is_none() {
            self.interleave(encoder, &buffer);
        } else {
            self.show(workshop, encoder, controls);
            let texture = self.picture().expect("showing made it").texture();
            encoder.copy_texture_to_buffer(texture.as_image_copy(), self.whole_rows(&buffer), texture.size());
        }
        (buffer, self.spare_buffers.0.clone())
    }
}

impl Picture {
    fn new(workshop: &Workshop, size: [u32; 2]) -> Self {
        // The last few mips would cost a pass each, and nobody sees a figure that small.
        let count = (size[0].max(size[1]) / 32).max(1).ilog2() + 1;
        let whole = workshop.texture_with_mips(size, Rgba8UnormSrgb, count);
        let mip = |base_mip_level| wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        };
        let mips = (0..count).map(|level| whole.texture().create_view(&mip(level))).collect();
        let rows = buffer(&workshop.device, buffer_size(size), BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
        Self { whole, mips, rows, scratch: None }
    }
}

/// The pairs of passes in `refine.wgsl` that these controls need.
fn refinements(controls: &Controls) -> impl Iterator<Item = [&'static str; 2]> {
    let shrinks = (controls.shrink != 0.0).then_some(["shrink_across", "shrink_down"]);
    let feathers = controls.mask_feathering > 0.0 || controls.sharpening > 0.0 || controls.show_matte;
    shrinks.into_iter().chain(feathers.then_some(["feather_across", "feather_down"]))
}

/// Pixels along a cell's side: a whole number of blocks.
fn cell([width, height]: [u32; 2]) -> u32 {
    4 * ((width as f32 * height as f32 / CELLS).sqrt() / 4.0).round().max(1.0) as u32
}

fn stride([width, _]: [u32; 2]) -> u32 {
    (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

fn buffer_size(size: [u32; 2]) -> u64 {
    u64::from(stride(size)) * u64::from(size[1].next_multiple_of(2))
}
