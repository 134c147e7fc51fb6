//! The picture of polygons as SVG. Pointing at a cell shows its name.

use deosil_base::Result;
use deosil_base::wording::{counted, markup};
use tiny_skia::{Path, PathSegment};

use super::{Atlas, BORDER, CELL_BORDER, INK, Role};
use crate::formats::picture::svg::append;
use crate::model::Meter;

fn data(path: &Path) -> String {
    let step = |segment| match segment {
        PathSegment::MoveTo(point) => format!("M{:.1} {:.1}", point.x, point.y),
        PathSegment::LineTo(point) => format!(" {:.1} {:.1}", point.x, point.y),
        _ => "z".to_owned(),
    };
    path.segments().map(step).collect()
}

impl Atlas<'_> {
    pub(in crate::formats) fn svg(&self, meter: &mut Meter) -> Result<Vec<u8>> {
        let [width, height] = self.size;
        let mut file = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}' height='{height}' \
             role='img' stroke-linejoin='round'>\n<title>A map in {}</title>\n\
             <rect width='{width}' height='{height}' fill='#fff'/>\n",
            counted(self.layers.len(), "part")
        );
        for (part, layer) in self.layers.iter().enumerate() {
            file += &format!("<path fill='none' stroke='#{INK:06x}' stroke-width='{BORDER}' d='");
            for area in &layer.areas {
                append(&mut file, &data(&area.path), meter)?;
            }
            file += &format!(
                "'/>\n<g fill='#{:06x}' data-part='{part}' stroke='#{:06x}' stroke-width='{CELL_BORDER}'>\n",
                layer.fill, layer.line
            );
            for area in &layer.areas {
                let cell = area.cell.map(|cell| self.map.mention(cell as u32) + ": ").unwrap_or_default();
                let title = markup(&format!("{cell}part {}", self.names.get(part)));
                append(
                    &mut file,
                    &format!("<path d='{}'><title>{title}</title></path>\n", data(&area.path)),
                    meter,
                )?;
            }
            file += "</g>\n";
        }
        file +=
            "<g font-family='DejaVu Sans, Verdana, sans-serif' paint-order='stroke' pointer-events='none'>\n";
        for text in &self.texts {
            let ([x, y], size) = (text.at, text.size);
            let anchor = if text.role == Role::Legend { "" } else { " text-anchor='middle'" };
            let halo =
                text.halo().map(|width| format!(" stroke='#fff' stroke-width='{width}'")).unwrap_or_default();
            let words = markup(&text.words);
            append(
                &mut file,
                &format!("<text x='{x:.1}' y='{y:.1}' font-size='{size}'{anchor}{halo}>{words}</text>\n"),
                meter,
            )?;
        }
        Ok((file + "</g>\n</svg>\n").into_bytes())
    }
}
