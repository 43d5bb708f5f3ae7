//! Finds the other half of a VH or a VB in its folder: by name, and then by size.

use std::fs;
use std::path::{Path, PathBuf};

use super::Header;
use crate::{Bank, Error, InFile, MAX_BANK_BYTES, Result, file};

/// Files copied from a disc are padded to whole sectors.
const PADDING_BYTES: usize = 2048;

/// Opens a VAB, or a VH with its VB.
pub fn open_header(bytes: &[u8], path: &Path) -> Result<Bank> {
    let (header, name) = (Header::parse(bytes)?, file::stem(path));
    let rest = &bytes[header.header_bytes()..];
    if !lacks_body(&header, rest, path) {
        return header.bank(rest, &name);
    }
    let (namesake, others) = siblings(path, "vb");
    let named =
        namesake.map(|vb| header.bank(&file::read(&vb, MAX_BANK_BYTES)?, &name).in_file(vb));
    if let Some(Ok(bank)) = named {
        return Ok(bank);
    }
    let sized = |vb: &&PathBuf| fs::metadata(vb).is_ok_and(|vb| is_size_of(&header, vb.len()));
    let mut found = others.iter().filter(sized).filter_map(|vb| {
        let body = file::read(vb, MAX_BANK_BYTES).ok().filter(|body| header.fits(body))?;
        Some((vb, header.bank(&body, &name).ok()?))
    });
    let wanted = partner_name(path, "vb");
    match found.next() {
        Some((first, bank)) => match found.find(|(_, other)| *other != bank) {
            Some((second, _)) => Err(ambiguous(first, second, &wanted)),
            None => Ok(bank),
        },
        None => named.unwrap_or_else(|| Err(needs(&wanted, &header))),
    }
}

/// Opens a VB with its VH, if the folder has one.
pub fn open_body(body: &[u8], path: &Path) -> Result<Option<Bank>> {
    let read = |vh: &Path| Header::parse(&file::read(vh, MAX_BANK_BYTES)?).in_file(vh);
    let (namesake, others) = siblings(path, "vh");
    let name = file::stem(path);
    let named = namesake.map(|vh| read(&vh)?.bank(body, &name));
    if let Some(Ok(bank)) = named {
        return Ok(Some(bank));
    }
    let mut found = others.iter().filter_map(|vh| {
        let header = read(vh).ok().filter(|h| is_size_of(h, body.len() as u64) && h.fits(body))?;
        Some((vh, header.bank(body, &name).ok()?))
    });
    match found.next() {
        Some((first, bank)) => match found.find(|(_, other)| *other != bank) {
            Some((second, _)) => Err(ambiguous(first, second, &partner_name(path, "vh"))),
            None => Ok(Some(bank)),
        },
        None => named.transpose(),
    }
}

/// Reads a VAB from memory, where no partner can be looked for.
pub fn read_alone(bytes: &[u8], path: &Path) -> Result<Bank> {
    let header = Header::parse(bytes)?;
    let rest = &bytes[header.header_bytes()..];
    if lacks_body(&header, rest, path) {
        return Err(needs(&partner_name(path, "vb"), &header));
    }
    header.bank(rest, &file::stem(path))
}

/// The name beside `path` with another extension, in the same case as its own.
pub fn partner_name(path: &Path, extension: &str) -> PathBuf {
    let own = path.extension().unwrap_or_default().as_encoded_bytes();
    let upper = own.first().is_some_and(u8::is_ascii_uppercase);
    path.with_extension(if upper { extension.to_uppercase() } else { extension.into() })
}

/// Whether what follows a header is only the padding of a VH, and not a VAB's samples.
fn lacks_body(header: &Header, rest: &[u8], path: &Path) -> bool {
    let is_padding = rest.iter().all(|&byte| byte == rest[0]) && rest.len() < PADDING_BYTES;
    let is_short = rest.len() < header.body_bytes();
    match file::extension(path).as_str() {
        "vh" => is_short || is_padding && header.body_bytes() > 0,
        _ => is_short && is_padding,
    }
}

fn is_size_of(header: &Header, file_bytes: u64) -> bool {
    let padding = file_bytes.checked_sub(header.body_bytes() as u64);
    padding.is_some_and(|padding| padding < PADDING_BYTES as u64)
}

/// The files beside `path` that have `extension`: the one with its stem, and the others.
fn siblings(path: &Path, extension: &str) -> (Option<PathBuf>, Vec<PathBuf>) {
    let entries = fs::read_dir(file::folder_of(path)).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .map(|entry| path.with_file_name(entry.file_name()))
        .filter(|other| file::extension(other) == extension && other.is_file())
        .collect();
    files.sort();
    let stem = file::stem(path).to_lowercase();
    let exact = files.iter().position(|other| other.file_stem() == path.file_stem());
    let named = exact.or_else(|| files.iter().position(|o| file::stem(o).to_lowercase() == stem));
    (named.map(|index| files.remove(index)), files)
}

fn file_name(path: &Path) -> std::ffi::os_str::Display<'_> {
    path.file_name().unwrap_or_default().display()
}

fn needs(wanted: &Path, header: &Header) -> Error {
    let (wanted, bytes) = (file_name(wanted), header.body_bytes());
    Error::malformed(format!("needs {wanted} beside it, with the bank's {bytes} bytes of samples"))
}

fn ambiguous(first: &Path, second: &Path, wanted: &Path) -> Error {
    let [first, second, wanted] = [first, second, wanted].map(file_name);
    Error::malformed(format!("both {first} and {second} fit it; name the right one {wanted}"))
}
