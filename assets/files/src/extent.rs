//! How much a document holds, told without parsing it.

use std::io::{self, ErrorKind};

/// The most that a JSON or TOML document may hold. Parsed, its two bytes `{}` can take hundreds.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// Counted by their `{`.
    pub objects: usize,
    /// Counted by the `,` or `[` before each.
    pub values: usize,
}

impl Extent {
    /// Refuses a document that has more. Marks in its strings count too.
    pub fn admit(self, document: &[u8]) -> io::Result<()> {
        let refuse =
            |most, what| Err(io::Error::new(ErrorKind::FileTooLarge, format!("it holds more than {most} {what}")));
        let (mut objects, mut values) = (0, 0);
        // A piece's counts fit a byte, so that they are summed as vectors.
        for piece in document.chunks(128) {
            objects += usize::from(piece.iter().map(|&byte| u8::from(byte == b'{')).sum::<u8>());
            values +=
                usize::from(piece.iter().map(|&byte| u8::from(byte == b',') | u8::from(byte == b'[')).sum::<u8>());
            if objects > self.objects {
                return refuse(self.objects, "objects in braces");
            } else if values > self.values {
                return refuse(self.values, "values");
            }
        }
        Ok(())
    }
}
