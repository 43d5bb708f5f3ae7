//! Mends checksums, or no damage would get past them to the code behind.

const OGG_HEADER_BYTES: usize = 27;
const OGG_CHECKSUM: std::ops::Range<usize> = 22..26;

pub fn mend_bank(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some((head, checked)) = bytes.split_first_chunk_mut::<12>() {
        head[8..].copy_from_slice(&crc32fast::hash(checked).to_le_bytes());
    }
    bytes
}

/// Every page of an Ogg file, and the one frame of a short FLAC.
pub fn mend_audio(mut bytes: Vec<u8>) -> Vec<u8> {
    let mut rest = &mut bytes[..];
    while let Some(page) = ogg_page_bytes(rest).and_then(|length| rest.split_off_mut(..length)) {
        page[OGG_CHECKSUM].fill(0);
        let checksum = crc(page, 0x04C1_1DB7);
        page[OGG_CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    }
    if bytes.starts_with(b"fLaC")
        && let Some((checked, checksum)) = bytes.split_last_chunk_mut()
        && let Some(frame) = checked.windows(2).position(|sync| sync == [0xFF, 0xF8])
    {
        *checksum = ((crc(&checked[frame..], 0x8005 << 16) >> 16) as u16).to_be_bytes();
    }
    bytes
}

fn ogg_page_bytes(bytes: &[u8]) -> Option<usize> {
    let segments = *bytes.get(OGG_HEADER_BYTES - 1).filter(|_| bytes.starts_with(b"OggS"))?;
    let sizes = bytes[OGG_HEADER_BYTES..].get(..segments.into())?;
    Some(sizes.iter().fold(OGG_HEADER_BYTES, |bytes, &size| bytes + 1 + usize::from(size)))
}

/// High bit first. A shorter polynomial, and its result, stand in the high bits.
fn crc(bytes: &[u8], polynomial: u32) -> u32 {
    let shift = |crc: u32, _| (crc << 1) ^ ((crc >> 31) * polynomial);
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ (u32::from(byte) << 24), shift))
}
