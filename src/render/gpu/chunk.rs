//! A chunk: as many pictures of a batch as one submission draws, with the tables of their views. The
//! twin of this file is `shaders/batch.wgsl`.

use bytemuck::{Pod, Zeroable};

use super::arena::ScenePlace;
use super::resources::{GridLayout, WORD, column_records};
use super::schedule::{MOST_WORKGROUPS, SAMPLES_PER_DISPATCH, samples_in_busiest_row};
use crate::render::plan::{Billboard, Features, MAX_COLUMNS, SkyColumn, View};
use crate::render::planes::store_rgb;
use crate::render::setup::{MAX_BILLBOARDS, MAX_BIN_WORDS, for_each_in_parallel};
use crate::render::{Plan, Planes, Size};

/// The tables of a chunk's views take at most this many words, at the front of the arena's buffer.
pub const VIEW_WORDS: usize = 1 << 20;
/// The vectors of a record, which has its id besides those of a frame's.
pub const RECORD_VECTORS: usize = 4;
/// A chunk's planes take about this many bytes. That fills any GPU, and yet a large batch has enough
/// chunks for one to be read back while the next is drawn.
const PLANE_BYTES: usize = 16 << 20;
const VECTOR: usize = 4 * WORD;

// The tables of any one view fit.
const _: () = {
    let sky = MAX_COLUMNS * size_of::<SkyColumn>();
    assert!((sky + MAX_BILLBOARDS * size_of::<Billboard>()) / WORD + MAX_BIN_WORDS < VIEW_WORDS);
};

/// Where the tables of one picture start.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Bases {
    pub level_words: u32,
    pub blocks: u32,
    pub mips: u32,
    pub texels: u32,
    pub sky_columns: u32,
    pub bins: u32,
    pub billboards: u32,
    pub rows: u32,
    pub first_runs: u32,
    pub records: u32,
    pub colours: u32,
    pub ids: u32,
    pub depths: u32,
    pub padding: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BatchView {
    pub view: View,
    pub grid: GridLayout,
    pub bases: Bases,
}

/// What is the same for all pictures of a batch.
#[derive(Clone, Copy, Debug)]
pub struct PictureLayout {
    pub size: Size,
    pub features: Features,
    pub has_colours: bool,
    pub has_surfaces: bool,
}

impl PictureLayout {
    pub fn columns(&self) -> u32 {
        self.size.width() << self.features.sample_shift()
    }

    pub fn rows(&self) -> u32 {
        self.size.height() << self.features.sample_shift()
    }

    /// The vectors of a picture's rows, of the first runs of its bands, and of its records.
    fn cast_vectors(&self) -> [usize; 3] {
        let (columns, height) = (self.columns() as usize, self.size.height());
        let records = RECORD_VECTORS * column_records(self.features.heights, height);
        [self.rows() as usize, height.div_ceil(32) as usize * columns, records * columns]
    }

    pub fn cast_bytes(&self) -> usize {
        VECTOR * self.cast_vectors().iter().sum::<usize>()
    }

    /// The words of a picture's colours, of its ids and of its depths.
    fn plane_words(&self) -> [usize; 3] {
        [self.has_colours, self.has_surfaces, self.has_surfaces]
            .map(|it| usize::from(it) * self.size.pixels())
    }

    pub fn plane_bytes(&self) -> usize {
        WORD * self.plane_words().iter().sum::<usize>()
    }

    /// Takes the planes of a chunk, as they were read back, to the front of the caller's.
    pub fn unpack(&self, bytes: &[u8], planes: &mut Planes) {
        let pictures = bytes.chunks(self.plane_bytes());
        let jobs = pictures.map(|bytes| (bytes, planes.split_off(self.size.pixels()))).collect();
        for_each_in_parallel(jobs, |(bytes, mut picture)| {
            let [colour_words, id_words, _] = self.plane_words();
            let (colours, rest) = bytemuck::cast_slice(bytes).split_at(colour_words);
            let (ids, depths_q16) = rest.split_at(id_words);
            store_rgb(colours, picture.rgb.as_deref_mut().unwrap_or_default());
            picture.store_surfaces(0, ids, depths_q16);
        });
    }
}

#[derive(Debug)]
pub struct Chunk {
    pub layout: PictureLayout,
    pub pictures: Vec<BatchView>,
    /// The sky's columns, the bins and the billboards of the pictures.
    pub view_words: Vec<u32>,
    pub strip_rows: u32,
    /// The most pictures that fit the buffers.
    capacity: usize,
    /// A bound on the samples that the pictures shade.
    samples: u64,
}

impl Chunk {
    /// `binding_bytes` is the most that a buffer may hold.
    pub fn new(layout: PictureLayout, binding_bytes: usize) -> Self {
        let fitting = (binding_bytes / layout.cast_bytes()).min(PLANE_BYTES / layout.plane_bytes());
        Self {
            layout,
            pictures: Vec::new(),
            // A picture with no layers has these as its one bin, whose list is empty.
            view_words: vec![0; 2],
            strip_rows: u32::MAX,
            capacity: fitting.min(MOST_WORKGROUPS as usize),
            samples: 0,
        }
    }

    /// Whether another picture fits. The first always counts as fitting.
    pub fn has_room_for(&self, plan: &Plan) -> bool {
        let words = (size_of_val(&plan.sky_columns[..]) + size_of_val(&plan.billboards[..])) / WORD;
        self.pictures.is_empty()
            || (self.pictures.len() < self.capacity
                && self.view_words.len() + words + plan.bins.len() <= VIEW_WORDS
                && self.samples + samples_of(plan) <= SAMPLES_PER_DISPATCH)
    }

    pub fn push(&mut self, plan: &Plan, place: ScenePlace, strip_rows: u32) {
        let index = self.pictures.len();
        let [rows, first_runs, records] = starts(index, self.layout.cast_vectors());
        let [colours, ids, depths] = starts(index, self.layout.plane_words());
        let mut bases = Bases {
            level_words: VIEW_WORDS as u32 + place.level_words,
            blocks: VIEW_WORDS as u32 + place.blocks,
            mips: VIEW_WORDS as u32 + place.mips,
            texels: place.texels,
            rows,
            first_runs,
            records,
            colours,
            ids,
            depths,
            ..Bases::zeroed()
        };
        let mut view = plan.view;
        if view.sky_mip != u32::MAX {
            bases.sky_columns = self.append(plan.sky_columns);
        }
        if plan.features.layers {
            bases.bins = self.append(plan.bins);
            bases.billboards = self.append(plan.billboards);
        } else {
            // One bin of this size covers any picture.
            view.bin_shift = u16::BITS;
        }
        self.pictures.push(BatchView { view, grid: GridLayout::new(plan.grid), bases });
        self.strip_rows = self.strip_rows.min(strip_rows);
        self.samples += samples_of(plan);
    }

    /// Adds a table to the views' words, and returns the index of its first.
    fn append<T: Pod>(&mut self, table: &[T]) -> u32 {
        let start = self.view_words.len();
        self.view_words.extend_from_slice(bytemuck::cast_slice(table));
        start as u32
    }
}

/// Where the three parts of a picture start, if each picture has parts of these lengths.
fn starts(picture: usize, [first, second, third]: [usize; 3]) -> [u32; 3] {
    let start = picture * (first + second + third);
    [start, start + first, start + first + second].map(|it| it as u32)
}

/// For the watchdog's sake, a step of the DDA counts as a sample.
fn samples_of(plan: &Plan) -> u64 {
    let steps = u64::from(plan.cast_columns()) * u64::from(plan.grid.size.element_sum());
    samples_in_busiest_row(plan) * u64::from(plan.size.height()) + steps
}
