//! An independent decoder reads what Spume reads and writes.

use crate::made::{self, sector, with_sync};
use crate::shell::{Shell, pcm, shared_file};

fn ffmpeg(shell: &Shell, input: &[&str], stream: usize) -> Vec<i16> {
    let map = format!("0:a:{stream}");
    let output = shell
        .run("ffmpeg", &[&["-v", "error"], input, &["-map", &map, "-f", "s16le", "-"]].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    pcm(&output.stdout)
}

/// ffmpeg reads only raw sectors, so it is given a copy with their sync patterns.
fn assert_xa_equals_ffmpeg(sectors: &[Vec<u8>], streams: usize) {
    let shell = Shell::with(&[("ours.xa", &sectors.concat()), ("raw.xa", &with_sync(sectors))]);
    for stream in 0..streams {
        shell.spume(&["convert", "ours.xa", "out.wav", "--item", &stream.to_string()]);
        let theirs = ffmpeg(&shell, &["-f", "psxstr", "-i", "raw.xa"], stream);
        assert!(!theirs.is_empty() && shell.wav("out.wav").samples == theirs, "stream {stream}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn xa_equals_ffmpeg_in_every_4_bit_coding() {
    let sectors =
        (0..40).map(|n: u8| sector(n.into(), [1, n % 4, 0x64, [0, 1, 4, 5][usize::from(n % 4)]]));
    assert_xa_equals_ffmpeg(&sectors.collect::<Vec<_>>(), 4);
}

#[test]
#[ignore = "needs ffmpeg, reads ../shared"]
fn a_real_xa_equals_ffmpeg() {
    let file = std::fs::read(shared_file("nolibgs_hello_worlds/inter4.xa")).unwrap();
    assert_xa_equals_ffmpeg(&file.chunks(2336).map(<[u8]>::to_vec).collect::<Vec<_>>(), 2);
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_reads_our_vag_and_our_wav() {
    let mut body = made::adpcm(1, &[vec![0, 6], vec![2; 400], vec![3]].concat());
    // Filter 0 alone, since ffmpeg rounds and clips a prediction otherwise than the console.
    body.chunks_mut(16).for_each(|block| block[0] &= 15);
    let shell = Shell::with(&[("in.vb", &body)]);
    for out in ["out.vag", "out.wav"] {
        shell.spume(&["convert", "in.vb", out, "--source-rate", "32022"]);
        let probe = shell.run(
            "ffprobe",
            &["-v", "error", "-show_entries", "stream=sample_rate,channels", "-of", "csv=p=0", out],
        );
        assert_eq!(String::from_utf8_lossy(&probe.stdout).trim(), "32022,1");
    }
    let ours = shell.wav("out.wav").samples;
    assert!(ffmpeg(&shell, &["-i", "out.wav"], 0) == ours);
    assert!(ffmpeg(&shell, &["-i", "out.vag"], 0) == ours && ours.len() == 403 * 28);
}
