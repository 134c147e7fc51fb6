//! Grids, as text or as a picture.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result, Source};
use png::{Decoder, DecodingError, Limits, Transformations};

use super::{Fields, filled_lines};
use crate::model::{MAX_CELLS, Map};

pub(super) fn read_text(source: &Source, fields: &Fields) -> Result<Map> {
    let rows: Vec<&str> = filled_lines(source).collect();
    let width = rows.first().map_or(0, |row| row.len());
    for row in &rows {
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
    fields.admit(width, rows.len())?;
    Map::grid(width, rows.len(), |x, y| rows[y].as_bytes()[x] == b'#')
}

/// Land is what is opaque and dark. If all that is opaque is light, and something is transparent, it is all land.
pub(super) fn read_png(name: &str, bytes: &[u8], fields: &Fields) -> Result<Map> {
    let damaged = |error: DecodingError| {
        let message = format!("{name} is a damaged PNG: {error}");
        if matches!(error, DecodingError::LimitsExceeded) {
            Error::limit(message)
        } else {
            Error::new(message)
        }
    };
    let mut decoder = Decoder::new_with_limits(std::io::Cursor::new(bytes), Limits { bytes: 8 * MAX_CELLS });
    decoder.set_transformations(Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    let (width, height) = (width as usize, height as usize);
    fields.admit(width, height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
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
    Map::grid(width, height, |x, y| {
        let pixel = &pixels[(y * width + x) * channels..][..channels];
        is_opaque(pixel) && (is_silhouette || is_dark(pixel))
    })
}
