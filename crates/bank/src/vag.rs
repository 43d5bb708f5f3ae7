//! VAG: one sample, or a channel each of a stereo one, behind a 48-byte header.
//!
//! ```text
//! 00 magic | 04 version | 08 interleave (VAGi) | 0C bytes a channel | 10 rate | 1E channels | 20 name
//! ```

use spume_spu::adpcm::{BLOCK_BYTES, Block};

use crate::sample::{is_end, is_filling, is_plausible, through_first_end};
use crate::{Error, Reader, Result, SAMPLE_RATES_HZ, Sample, raw};

pub const MAGICS: [&[u8; 4]; 5] = [b"VAGp", b"VAGi", b"pGAV", b"VAG1", b"VAG2"];
pub const HEADER_BYTES: usize = 48;

const VAGI_DATA_AT: usize = 0x800;
const VAGI_INTERLEAVE: usize = 0x1000;
const NAME_BYTES: usize = 16;
const PS2_HEADER_BYTES: usize = 64;
const VAG2_INTERLEAVE: usize = 0x800;
const HEVAG_VERSIONS: [u32; 2] = [0x0002_0001, 0x0003_0000];
const MAX_CHANNELS: usize = 8;
/// Size fields miss the end flag by up to this much, in either direction.
const SIZE_SLACK_BYTES: usize = 64;
/// The part of the header that a second channel's repeats: up to and with the rate.
const REPEATED_HEADER_BYTES: usize = 20;

struct Header {
    magic: [u8; 4],
    interleave: usize,
    channel_bytes: usize,
    rate_hz: u32,
    channels: usize,
    name: String,
}

/// Where the channels lie. Each takes `interleave` bytes in turn, from `start`.
struct Layout {
    start: usize,
    channels: usize,
    interleave: usize,
    /// Of header, inside each channel's first chunk.
    skip: usize,
}

/// Whether `bytes` begin with a VAG's magic, or with a blank one and all else in order.
pub fn detect(bytes: &[u8]) -> bool {
    let blank = || bytes.starts_with(&[0; 4]) && parse(bytes, "").is_ok();
    MAGICS.iter().any(|magic| bytes.starts_with(*magic)) || blank()
}

/// Reads a whole file, trusting its length over its size field. Gives a sample a channel.
pub fn read(bytes: &[u8], name: &str) -> Result<Vec<Sample>> {
    let header = Header::parse(bytes)?;
    let channels = header.layout(bytes, bytes.len())?.split(bytes, header.channel_bytes);
    if channels.iter().any(Vec::is_empty) {
        return Err(Error::malformed("the VAG has a header and no sound"));
    }
    if !channels.iter().all(raw::is_mostly_plausible) {
        return Err(Error::malformed("the VAG's data is damaged, or is not SPU-ADPCM"));
    }
    Ok(header.samples(channels, name))
}

/// Reads a VAG at the start of a longer buffer, and counts its bytes. This is strict, so that a
/// scan can tell a VAG from the same letters in program code. An empty `name` takes the header's.
pub fn parse(bytes: &[u8], name: &str) -> Result<(Vec<Sample>, usize)> {
    let header = Header::parse(bytes)?;
    let layout = header.layout(bytes, header.channel_bytes)?;
    let stated_end = layout.end(header.channel_bytes);
    let cut = |end: usize| layout.split(&bytes[..end.min(bytes.len())], header.channel_bytes);
    // Looking at the start first spares copying a false hit's stated size.
    let sound = |channels: &[Vec<Block>]| channels.iter().flatten().all(is_plausible);
    if header.channel_bytes < BLOCK_BYTES || !sound(&cut(stated_end.min(layout.start + 1024))) {
        return Err(Error::malformed("no SPU-ADPCM follows the VAG header"));
    }
    let ends = |blocks: &Vec<Block>| blocks.last().is_some_and(is_end);
    let mut channels = cut(stated_end.saturating_add(SIZE_SLACK_BYTES));
    if !(channels.iter().all(ends) && sound(&channels)) {
        channels = cut(stated_end);
    }
    let blocks = channels.iter().map(Vec::len).min().unwrap_or(0);
    let whole = blocks * BLOCK_BYTES + SIZE_SLACK_BYTES >= header.channel_bytes;
    if blocks == 0 || !sound(&channels) || !(whole || channels.iter().all(ends)) {
        return Err(Error::malformed("the VAG is damaged or cut off"));
    }
    let used = layout.end(blocks * BLOCK_BYTES).min(bytes.len());
    Ok((header.samples(channels, name), used))
}

/// A `VAGp` of one channel, or a `VAGi` of more.
pub fn write(channels: &[Sample], name: &str) -> Vec<u8> {
    let bodies: Vec<_> = channels.iter().map(Sample::for_console).collect();
    let channel_bytes = bodies.iter().map(|body| body.len()).max().unwrap_or(0);
    let rate_hz = channels.first().map_or(0, |first| first.rate_hz);
    let (magic, interleave, count, start) = match channels.len() {
        1 => (b"VAGp", 0, 0, HEADER_BYTES),
        count => (b"VAGi", VAGI_INTERLEAVE, count as u8, VAGI_DATA_AT),
    };
    let header: [&[u8]; 7] = [
        magic,
        &0x20_u32.to_be_bytes(),
        &(interleave as u32).to_le_bytes(),
        &(channel_bytes as u32).to_be_bytes(),
        &rate_hz.to_be_bytes(),
        &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, count, 0],
        &name.as_bytes()[..name.floor_char_boundary(NAME_BYTES - 1)],
    ];
    let mut bytes = header.concat();
    bytes.resize(start, 0);
    if let [only] = &bodies[..] {
        bytes.extend_from_slice(only);
        return bytes;
    }
    for at in (0..channel_bytes).step_by(interleave.max(1)) {
        for body in &bodies {
            let rest = body.get(at..).unwrap_or_default();
            bytes.extend(rest.iter().chain(std::iter::repeat(&0)).take(interleave));
        }
    }
    bytes
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let magic = reader.array()?;
        if magic != [0; 4] && !MAGICS.contains(&&magic) {
            return Err(Error::unrecognised("not a VAG"));
        }
        let (version, interleave) = (reader.u32_be()?, reader.u32_le()?);
        let (size, rate_hz) = (reader.u32_be()?, reader.u32_be()?);
        let reserved: [u8; 12] = reader.array()?;
        let name = reader.text(NAME_BYTES)?;
        // Raw ADPCM begins with zeros too, and has no size.
        if magic == [0; 4] && size == 0 {
            return Err(Error::unrecognised("not a VAG"));
        }
        if HEVAG_VERSIONS.contains(&version) {
            return Err(Error::unsupported(
                "a PS Vita or PS4 VAG, whose codec (HEVAG) is not the PS1's",
            ));
        }
        // Some files are little-endian, whatever their magic says.
        let orders = [(size, rate_hz), (size.swap_bytes(), rate_hz.swap_bytes())];
        let (size, rate_hz) = (orders.into_iter())
            .filter(|(_, rate_hz)| SAMPLE_RATES_HZ.contains(rate_hz))
            .min_by_key(|&(size, rate_hz)| (rate_hz > 192_000, size as usize > bytes.len()))
            .ok_or_else(|| Error::malformed(format!("the VAG's sample rate is {rate_hz} Hz")))?;
        Ok(Self {
            magic,
            interleave: interleave as usize,
            channel_bytes: size as usize,
            rate_hz,
            channels: reserved[10].into(),
            name,
        })
    }

    /// A second header counts only within the first `reach` bytes.
    fn layout(&self, bytes: &[u8], reach: usize) -> Result<Layout> {
        let stated = Some(self.channels).filter(|channels| (1..=MAX_CHANNELS).contains(channels));
        let (start, channels, interleave) = match &self.magic {
            b"VAGi" => (VAGI_DATA_AT, stated.unwrap_or(2), self.interleave),
            b"VAG2" => (PS2_HEADER_BYTES, 2, VAG2_INTERLEAVE),
            b"VAG1" => (PS2_HEADER_BYTES, stated.unwrap_or(1), BLOCK_BYTES),
            _ => match second_header(&bytes[..reach.min(bytes.len())]) {
                Some(at) => {
                    return Ok(Layout {
                        start: 0,
                        channels: 2,
                        interleave: at,
                        skip: HEADER_BYTES,
                    });
                }
                None if self.channels == 2 && self.flags_come_in_pairs(bytes) => {
                    (HEADER_BYTES, 2, BLOCK_BYTES)
                }
                None => (HEADER_BYTES, 1, BLOCK_BYTES),
            },
        };
        if channels > 1 && (interleave == 0 || !interleave.is_multiple_of(BLOCK_BYTES)) {
            return Err(Error::malformed(format!("the VAG's interleave is {interleave} bytes")));
        }
        Ok(Layout { start, channels, interleave: interleave.max(BLOCK_BYTES), skip: 0 })
    }

    /// Tells two channels that alternate by the block from junk in the channel count.
    fn flags_come_in_pairs(&self, bytes: &[u8]) -> bool {
        let data = &bytes[HEADER_BYTES..];
        let (pairs, _) = data.as_chunks::<BLOCK_BYTES>().0.as_chunks();
        match pairs.iter().find(|[left, right]| left[1] != right[1] || is_end(left)) {
            Some([left, right]) => left[1] == right[1],
            None => data.len() / 2 >= self.channel_bytes,
        }
    }

    fn samples(&self, channels: Vec<Vec<Block>>, name: &str) -> Vec<Sample> {
        raw::channel_samples(
            channels,
            if name.is_empty() { &self.name } else { name },
            self.rate_hz,
        )
    }
}

/// No block looks like a header, so the search stops at the first one that is not ADPCM.
fn second_header(bytes: &[u8]) -> Option<usize> {
    let first = bytes.get(..REPEATED_HEADER_BYTES).filter(|first| first[0] != 0)?;
    let (blocks, _) = bytes.get(HEADER_BYTES..)?.as_chunks();
    let at = HEADER_BYTES + BLOCK_BYTES * blocks.iter().position(|block| !is_plausible(block))?;
    bytes[at..].starts_with(first).then_some(at)
}

impl Layout {
    /// Each channel's blocks, up to its end flag.
    fn split(&self, bytes: &[u8], channel_bytes: usize) -> Vec<Vec<Block>> {
        let data = bytes.get(self.start..).unwrap_or_default();
        if self.channels == 1 && self.interleave == BLOCK_BYTES {
            return vec![through_first_end(data).to_vec()];
        }
        let channel = |index: usize| {
            let chunks = data.chunks(self.interleave).skip(index).step_by(self.channels);
            let mut blocks: Vec<Block> =
                chunks.flat_map(|chunk| chunk.as_chunks().0).copied().collect();
            let streamed = self.is_streamed(&blocks);
            blocks.drain(..blocks.len().min(self.skip / BLOCK_BYTES));
            if streamed {
                blocks.iter_mut().for_each(|block| block[1] = 0);
            }
            let mut count = through_first_end(blocks.as_flattened()).len();
            // With no end flag, only the size field tells sound from the last chunk's padding.
            if channel_bytes > 0 && !blocks[..count].last().is_some_and(is_end) {
                count = count.min(channel_bytes / BLOCK_BYTES);
            }
            blocks.truncate(count);
            blocks
        };
        (0..self.channels).map(channel).collect()
    }

    /// Whether its flags only pass a voice from one buffer to the next, as its first chunk's show.
    fn is_streamed(&self, blocks: &[Block]) -> bool {
        blocks.split_at_checked(self.interleave / BLOCK_BYTES).is_some_and(|(first, rest)| {
            first.last().is_some_and(is_end) && !rest.iter().all(is_filling)
        })
    }

    /// Where the file ends if each channel has `channel_bytes`.
    fn end(&self, channel_bytes: usize) -> usize {
        let chunks = channel_bytes.saturating_add(self.skip).div_ceil(self.interleave);
        chunks
            .saturating_mul(self.interleave)
            .saturating_mul(self.channels)
            .saturating_add(self.start)
    }
}
