//! Bytes as text: UTF-8, what a byte-order mark says, or else the likeliest of Windows's code pages.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// A text file, or a PSF's tags.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes, None)
}

/// A name from a disc or an archive. It is too short to tell by, so Japanese is favoured.
pub fn name_of(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes, Some(b"jp"))
}

fn decode<'a>(bytes: &'a [u8], country: Option<&[u8]>) -> Cow<'a, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(country, Utf8Detection::Allow).decode(bytes).0
}
