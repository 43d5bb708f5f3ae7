//! The chunks of RIFF (WAV, SF2) and IFF (AIFF) files.

pub type Chunk<'a> = (&'a [u8; 4], &'a [u8]);

/// The chunks that follow one another in `bytes`. The last may be cut short.
pub fn chunks(mut bytes: &[u8], size_of: fn([u8; 4]) -> u32) -> impl Iterator<Item = Chunk<'_>> {
    std::iter::from_fn(move || {
        let (id, rest) = bytes.split_first_chunk()?;
        let (size, rest) = rest.split_first_chunk()?;
        let (body, rest) = rest.split_at(rest.len().min(size_of(*size) as usize));
        // Not every writer pads an odd size, but no id begins with a zero.
        bytes = rest.strip_prefix(&[0]).filter(|_| body.len() % 2 == 1).unwrap_or(rest);
        Some((id, body))
    })
}

/// The `N` bytes at `offset`.
pub fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}
