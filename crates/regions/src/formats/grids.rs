//! Grids, as text or as a picture.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result, Source};
use png::{Decoder, DecodingError, Limits, Transformations};

use super::{Fields, filled_lines};
use crate::model::{MAX_CELLS, Map, Meter};

pub(super) fn read_text(source: &Source, fields: &Fields, meter: &mut Meter) -> Result<Map> {
    let width = filled_lines(source).next().map_or(0, str::len);
    let mut rows = Vec::new();
    for row in filled_lines(source) {
        meter.step(size_of::<&str>())?;
        rows.push(row);
        if let Some(stray) = row.matches(|c| !matches!(c, '#' | '.')).next() {
            return Err(
                source.error(stray, format!("expected `#` for land or `.` for sea, found {}", quoted(stray)))
            );
        }
        if row.len() != width {
            let message = format!("this row has {}, but the first has {width}", counted(row.len(), "square"));
            return Err(source.error(row, message).with_help("fill short rows with `.`"));
        }
    }
    fields.admit(width, rows.len(), meter)?;
    let map = Map::metered_grid(width, rows.len(), |x, y| rows[y].as_bytes()[x] == b'#', meter)?;
    Ok(Map { notes: Vec::from_iter(ignored_space(source)), ..map })
}

/// A note if there is space that may be meant as sea: empty lines between the rows, or unequal indents.
fn ignored_space(source: &Source) -> Option<String> {
    let mut lines = source.text().trim_end().lines().skip_while(|line| line.trim().is_empty());
    let indent = |line: &str| line.len() - line.trim_start().len();
    let first = indent(lines.next()?);
    let is_uneven = lines.any(|line| line.trim().is_empty() || indent(line) != first);
    is_uneven.then(|| "indents and empty lines are ignored; sea is `.`".to_owned())
}

/// Land is what is opaque and dark. If all that is opaque is light, and something is transparent, it is all land.
pub(super) fn read_png(name: &str, bytes: &[u8], fields: &Fields, meter: &mut Meter) -> Result<Map> {
    let damaged = |error: DecodingError| {
        let message = format!("{name} is a damaged PNG: {error}");
        if matches!(error, DecodingError::LimitsExceeded) {
            Error::limit(message)
        } else {
            Error::new(message)
        }
    };
    let limits =
        Limits { bytes: (8 * MAX_CELLS).min(fields.allowance.bytes_left().saturating_sub(bytes.len())) };
    let mut decoder = Decoder::new_with_limits(std::io::Cursor::new(bytes), limits);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_transformations(Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    let (width, height) = (width as usize, height as usize);
    fields.admit(width, height, meter)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let length = reader.output_buffer_size().unwrap_or(0);
    meter.step(length)?;
    let mut pixels = vec![0; length];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    if (frame.width as usize, frame.height as usize) != (width, height) {
        return Err(Error::new(format!("{name} is a damaged PNG: its first frame does not fill it")));
    }
    let channels = frame.color_type.samples();
    let is_opaque = |pixel: &[u8]| channels % 2 == 1 || pixel[channels - 1] >= 128;
    // Dark is below half of full brightness, to which red, green and blue add 3, 6 and 1 tenths.
    let is_dark = |pixel: &[u8]| match *pixel {
        [red, green, blue, ..] => 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) < 1280,
        _ => pixel[0] < 128,
    };
    let all = || pixels.chunks_exact(channels).take(width * height);
    let is_silhouette = !all().all(is_opaque) && !all().any(|pixel| is_opaque(pixel) && is_dark(pixel));
    let is_land = |x: usize, y: usize| {
        let pixel = &pixels[(y * width + x) * channels..][..channels];
        is_opaque(pixel) && (is_silhouette || is_dark(pixel))
    };
    Map::metered_grid(width, height, is_land, meter)
}
