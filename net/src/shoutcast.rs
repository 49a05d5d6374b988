//! Old SHOUTcast servers answer `ICY 200 OK`. This makes that HTTP on its way in.

use ureq::Error;
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, NextTimeout, Transport};

const THEIRS: &[u8] = b"ICY ";
const OURS: &[u8] = b"HTTP/1.0 ";

#[derive(Debug)]
pub(crate) struct Shoutcast;

impl<Inner: Transport> Connector<Inner> for Shoutcast {
    type Out = Translated<Inner>;

    fn connect(&self, _: &ConnectionDetails, inner: Option<Inner>) -> Result<Option<Self::Out>, Error> {
        Ok(inner.map(|inner| Translated { inner, has_begun: false }))
    }
}

#[derive(Debug)]
pub(crate) struct Translated<Inner> {
    inner: Inner,
    has_begun: bool,
}

impl<Inner: Transport> Transport for Translated<Inner> {
    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let has_input = self.inner.await_input(timeout)?;
        let buffers = self.inner.buffers();
        if !std::mem::replace(&mut self.has_begun, true)
            && let Some(rest) = buffers.input().strip_prefix(THEIRS)
        {
            let translated = [OURS, rest].concat();
            buffers.input_consume(buffers.input().len());
            let room = buffers.input_append_buf().get_mut(..translated.len());
            room.ok_or(Error::ConnectionFailed)?.copy_from_slice(&translated);
            buffers.input_appended(translated.len());
        }
        Ok(has_input)
    }

    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.inner.transmit_output(amount, timeout)
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }

    fn is_tls(&self) -> bool {
        self.inner.is_tls()
    }
}
