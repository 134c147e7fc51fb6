//! A file with a header in JSON and a body of bytes, each with a checksum:
//!
//! ```text
//! deosil KIND VERSION \n  HEADER \n  CRC-32 of the two lines, as 8 hex digits \n  BODY  length (8)  CRC-32 (4)
//! ```

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::Path;

use crc32fast::Hasher;
use serde::Serialize;
use serde::de::{DeserializeOwned, DeserializeSeed};

use super::replacement::Replacement;

const VERSION: u32 = 1;
const TRAILER_BYTES: u64 = 12;
/// A read is split among threads in parts of at least this size.
const LEAST_PART: usize = 4 << 20;
/// A piece of this size is still in the processor's cache when its checksum is taken.
const PIECE: usize = 256 << 10;

pub(crate) enum Fault {
    Unreadable(io::Error),
    /// It is some other file.
    Foreign,
    Version(u32),
    Damaged,
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::InvalidData { Self::Damaged } else { Self::Unreadable(error) }
    }
}

/// The read that reaches its end fails if the checksum is wrong.
pub(crate) struct Body {
    file: File,
    span: std::ops::Range<u64>,
    at: u64,
    checksum: u32,
    hasher: Hasher,
    threads: usize,
}

pub(crate) fn open<Header: DeserializeOwned>(
    path: &Path,
    kind: &str,
    threads: usize,
) -> Result<(Header, Body), Fault> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::Foreign);
    }
    read(File::open(path)?, kind, threads, PhantomData)
}

/// As [`open`]. A header can be larger than memory, so `seed` reads it as a stream.
pub(crate) fn read<Header>(
    file: File,
    kind: &str,
    threads: usize,
    seed: impl for<'de> DeserializeSeed<'de, Value = Header>,
) -> Result<(Header, Body), Fault> {
    let mut reader = BufReader::new(&file);
    let mut first = Vec::new();
    reader.by_ref().take(64).read_until(b'\n', &mut first)?;
    let version = str::from_utf8(&first).ok().and_then(|line| line.strip_prefix(&format!("deosil {kind} ")));
    match version.map(|version| version.trim_end().parse()) {
        None => return Err(Fault::Foreign),
        Some(Ok(VERSION)) => {}
        Some(Ok(other)) => return Err(Fault::Version(other)),
        Some(Err(_)) => return Err(Fault::Damaged),
    }
    let mut hasher = Hasher::new();
    hasher.update(&first);
    let header_bytes = hash_line(&mut reader, &mut hasher)?;
    let mut checksum = Vec::new();
    reader.by_ref().take(9).read_until(b'\n', &mut checksum)?;
    let start = (first.len() + checksum.len()) as u64 + header_bytes;
    let end = file.metadata()?.len().saturating_sub(TRAILER_BYTES);
    if checksum != checksum_line(hasher).as_bytes() || end < start {
        return Err(Fault::Damaged);
    }
    let mut length = [0; 8];
    let mut checksum = [0; 4];
    read_at(&file, &mut length, end)?;
    read_at(&file, &mut checksum, end + 8)?;
    let checksum = u32::from_le_bytes(checksum);
    if u64::from_le_bytes(length) != end - start || start == end && checksum != 0 {
        return Err(Fault::Damaged);
    }
    (&file).seek(SeekFrom::Start(first.len() as u64))?;
    let mut json = serde_json::Deserializer::from_reader(BufReader::new((&file).take(header_bytes)));
    let header = seed.deserialize(&mut json).and_then(|header| json.end().map(|()| header));
    let header = header
        .map_err(|error| if error.is_io() { Fault::Unreadable(error.into()) } else { Fault::Damaged })?;
    Ok((header, Body { file, span: start..end, at: start, checksum, hasher: Hasher::new(), threads }))
}

/// Passes a line, with its break, and gives its length.
fn hash_line(reader: &mut impl BufRead, hasher: &mut Hasher) -> io::Result<u64> {
    let mut length = 0;
    let mut piece = Vec::new();
    while !piece.ends_with(b"\n") {
        piece.clear();
        if reader.take(PIECE as u64).read_until(b'\n', &mut piece)? == 0 {
            break;
        }
        hasher.update(&piece);
        length += piece.len() as u64;
    }
    Ok(length)
}

fn checksum_line(hasher: Hasher) -> String {
    format!("{:08x}\n", hasher.finalize())
}

impl Body {
    /// Reads it all for the sake of its checksum, and goes back to its start.
    pub(crate) fn verify(&mut self) -> io::Result<()> {
        let mut buffer = vec![0; (self.span.end - self.at).min(2 * LEAST_PART as u64) as usize];
        while self.read(&mut buffer)? > 0 {}
        self.at = self.span.start;
        self.hasher = Hasher::new();
        Ok(())
    }

    fn read_part(&self, part: &mut [u8], start: u64) -> io::Result<Hasher> {
        let mut hasher = Hasher::new();
        for (piece, at) in part.chunks_mut(PIECE).zip((start..).step_by(PIECE)) {
            read_at(&self.file, piece, at)?;
            hasher.update(piece);
        }
        Ok(hasher)
    }
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (self.span.end - self.at).min(buffer.len() as u64) as usize;
        let size = length.div_ceil(self.threads).max(LEAST_PART);
        let hashers = std::thread::scope(|scope| {
            let body = &*self;
            let mut parts = buffer[..length].chunks_mut(size).zip((self.at..).step_by(size));
            let own = parts.next();
            let spawn = |(part, at)| {
                std::thread::Builder::new().spawn_scoped(scope, move || body.read_part(part, at))
            };
            let helpers = parts.map(spawn).collect::<io::Result<Vec<_>>>()?;
            let own = own.map(|(part, at)| body.read_part(part, at));
            let joined = helpers.into_iter().map(|helper| helper.join().expect("reading does not panic"));
            own.into_iter().chain(joined).collect::<io::Result<Vec<Hasher>>>()
        })?;
        for hasher in &hashers {
            self.hasher.combine(hasher);
        }
        self.at += length as u64;
        if self.at == self.span.end && self.hasher.clone().finalize() != self.checksum {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "its checksum is wrong"));
        }
        Ok(length)
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], at: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, at)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], at: u64) -> io::Result<()> {
    let length = std::os::windows::fs::FileExt::seek_read(file, buffer, at)?;
    if length == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

#[cfg(not(any(unix, windows)))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Counts and sums what passes through it.
struct Summing<'a> {
    file: &'a File,
    length: u64,
    hasher: Hasher,
}

impl Write for Summing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.file.write(&bytes[..bytes.len().min(LEAST_PART)])?;
        self.hasher.update(&bytes[..length]);
        self.length += length as u64;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Has `content` write to `file`, and gives the length and the checksum of that.
fn summed(
    file: &File,
    content: impl FnOnce(&mut BufWriter<Summing<'_>>) -> io::Result<()>,
) -> io::Result<(u64, Hasher)> {
    let mut out = BufWriter::with_capacity(PIECE, Summing { file, length: 0, hasher: Hasher::new() });
    content(&mut out)?;
    let Summing { length, hasher, .. } = out.into_inner().map_err(io::IntoInnerError::into_error)?;
    Ok((length, hasher))
}

/// Replaces `path`, whole or not at all, as [`Replacement::finish`] does.
pub(crate) fn write(
    path: &Path,
    kind: &str,
    header: &impl Serialize,
    must_last: bool,
    body: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<File> {
    let replacement = Replacement::begin(path)?;
    let mut file = replacement.file();
    let (_, hasher) = summed(file, |out| {
        writeln!(out, "deosil {kind} {VERSION}")?;
        serde_json::to_writer(&mut *out, header)?;
        writeln!(out)
    })?;
    file.write_all(checksum_line(hasher).as_bytes())?;
    let (length, hasher) = summed(file, |out| body(out))?;
    file.write_all(&[&length.to_le_bytes()[..], &hasher.finalize().to_le_bytes()].concat())?;
    replacement.finish(must_last)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::replacement::{DRAFT_ENDING, sweep_drafts};

    fn read_back(path: &Path) -> Option<(String, Vec<u8>)> {
        let ((header, mut body), mut bytes) = (open(path, "test", 3).ok()?, Vec::new());
        body.verify().and_then(|()| body.read_to_end(&mut bytes)).ok().map(|_| (header, bytes))
    }

    #[test]
    fn any_changed_missing_or_added_byte_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        for body in [&b"some\nbytes"[..], b""] {
            write(&path, "test", &"header", false, |out| out.write_all(body)).unwrap();
            assert_eq!(read_back(&path), Some(("header".to_owned(), body.to_vec())));
            let whole = fs::read(&path).unwrap();
            for at in 0..whole.len() {
                let changed = [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
                for damaged in [changed, whole[..at].to_vec(), [&whole[..at], b"\0", &whole[at..]].concat()] {
                    fs::write(&path, damaged).unwrap();
                    assert_eq!(read_back(&path), None, "at {at}");
                }
            }
        }
    }

    #[test]
    fn threads_read_a_large_body_together() {
        let (folder, mut bytes) = (tempfile::tempdir().unwrap(), vec![0; 3 * LEAST_PART + 5]);
        let (path, mut read) = (folder.path().join("file"), bytes.clone());
        fastrand::Rng::with_seed(1).fill(&mut bytes);
        write(&path, "test", &0, false, |out| out.write_all(&bytes)).unwrap();
        open::<u8>(&path, "test", 3).ok().unwrap().1.read_exact(&mut read).unwrap();
        assert!(read == bytes);
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_a_live_draft_is_not_swept() {
        let folder = tempfile::tempdir().unwrap();
        let (path, count) = (folder.path().join("file"), || fs::read_dir(&folder).unwrap().count());
        write(&path, "test", &"old", true, |_| Ok(())).unwrap();
        fs::write(folder.path().join(format!("dead{DRAFT_ENDING}")), "x").unwrap();
        let full = write(&path, "test", &"new", true, |_| {
            assert_eq!(count(), 3);
            sweep_drafts(folder.path());
            assert_eq!(count(), 2);
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!((full.is_err(), count(), read_back(&path).unwrap().0.as_str()), (true, 1, "old"));
    }
}
