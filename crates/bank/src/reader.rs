//! A cursor over bytes that never reads past their end.

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

macro_rules! integers {
    ($($name:ident: $type:ident::$from:ident,)*) => {$(
        #[inline]
        pub fn $name(&mut self) -> Result<$type> {
            self.array().map($type::$from)
        }
    )*};
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::at(bytes, 0)
    }

    /// A reader at `position`. If that is past the end, its first read fails.
    pub fn at(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// What has not been read yet.
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let taken = self.rest().get(..count).ok_or_else(|| self.cut_off(count))?;
        self.position += count;
        Ok(taken)
    }

    pub fn skip(&mut self, count: usize) -> Result<()> {
        self.take(count).map(drop)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let array = *self.rest().first_chunk().ok_or_else(|| self.cut_off(N))?;
        self.position += N;
        Ok(array)
    }

    /// A field of `count` bytes whose text ends at the first zero.
    pub fn text(&mut self, count: usize) -> Result<String> {
        let text = self.take(count)?.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(crate::text::name_of(text).trim().to_owned())
    }

    integers! {
        u8: u8::from_le_bytes,
        u16_le: u16::from_le_bytes,
        i16_le: i16::from_le_bytes,
        u32_le: u32::from_le_bytes,
        u16_be: u16::from_be_bytes,
        u32_be: u32::from_be_bytes,
    }

    #[cold]
    fn cut_off(&self, count: usize) -> Error {
        let (has, needs) = (self.bytes.len(), self.position.saturating_add(count));
        Error::malformed(format!("cut off: it has {has} bytes and needs at least {needs}"))
    }
}
