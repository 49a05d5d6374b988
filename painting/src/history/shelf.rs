//! A nameless temporary file for the undo steps that do not fit in memory.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
};

const BLOCK: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Shelf {
    file: Option<File>,
    blocks: u64,
    free: Vec<u64>,
}

/// Where some values lie on the shelf.
pub(super) struct Ticket {
    blocks: Vec<u64>,
    length: usize,
}

impl Shelf {
    pub fn put(&mut self, values: &[u16]) -> io::Result<Ticket> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let mut claim = |_| {
            self.free.pop().unwrap_or_else(|| {
                self.blocks += 1;
                self.blocks - 1
            })
        };
        let ticket = Ticket { blocks: bytes.chunks(BLOCK).map(&mut claim).collect(), length: values.len() };
        let written = bytes.chunks(BLOCK).zip(&ticket.blocks).try_for_each(|(it, &at)| self.at(at)?.write_all(it));
        if written.is_err() {
            self.release(&ticket);
        }
        written.map(|()| ticket)
    }

    pub fn read(&mut self, ticket: &Ticket) -> io::Result<Vec<u16>> {
        let mut values = vec![0; ticket.length];
        let blocks = bytemuck::cast_slice_mut(&mut values).chunks_mut(BLOCK);
        blocks.zip(&ticket.blocks).try_for_each(|(bytes, &block)| self.at(block)?.read_exact(bytes))?;
        Ok(values)
    }

    pub fn release(&mut self, ticket: &Ticket) {
        self.free.extend(&ticket.blocks);
    }

    fn at(&mut self, block: u64) -> io::Result<&mut File> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = self.file.insert(file);
        file.seek(SeekFrom::Start(block * BLOCK as u64))?;
        Ok(file)
    }
}
