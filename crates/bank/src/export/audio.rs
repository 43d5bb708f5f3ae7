//! Samples and streams as WAV.

use std::io::{Seek, Write};

use spume_spu::RATE_HZ;

use super::Options;
use crate::wav::{self, Sampler, Writer};
use crate::xa::{Coding, Decoder, Player, SECTOR_AUDIO_BYTES};
use crate::{Result, Sample, Stream};

/// Pieces this small stay in the processor's cache.
const SECTORS_AT_ONCE: usize = 8;
const FRAMES_AT_ONCE: usize = 1 << 14;

/// One pass, with the loop and root of the first channel.
pub fn write_sample(out: impl Write + Seek, channels: &[Sample]) -> Result<()> {
    let first = &channels[0];
    let pcm: Vec<_> = channels.iter().map(Sample::decode).collect();
    let loop_frames = first.loop_start().map(|start| start..first.frames());
    wav::write(out, first.rate_hz, &pcm, Some(&Sampler { root_key: first.root_key(), loop_frames }))
}

pub fn write_stream(out: impl Write + Seek, stream: &Stream, options: Options) -> Result<()> {
    let rate_hz = if options.console_filter { RATE_HZ } else { stream.rate_hz() };
    let mut wav = Writer::new(out, rate_hz, stream.channels() as u16)?;
    if options.console_filter {
        let mut player = Player::new();
        let [mut left, mut right] = [(); 2].map(|()| vec![0; FRAMES_AT_ONCE]);
        while let made @ 1.. = player.render(stream, [&mut left, &mut right]) {
            wav.write(&[&left[..made], &right[..made]][..stream.channels()])?;
        }
    } else {
        let mut decoder = Decoder::default();
        let mut channels = vec![Vec::new(); stream.channels()];
        for groups in stream.sound_groups.chunks(SECTORS_AT_ONCE * SECTOR_AUDIO_BYTES) {
            decoder.decode(groups, Coding(stream.coding), &mut channels);
            wav.write(&channels)?;
        }
    }
    wav.finish(None).map(drop)
}
