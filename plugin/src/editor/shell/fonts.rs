//! Inter for the interface, and the system's fonts for whatever it lacks, such as Japanese.

use std::sync::Arc;

use egui::epaint::text::{
    FallbackRequest, FontInsert, FontPriority, InsertFontFamily, VariationCoords,
};
use egui::{Context, FontData, FontDefinitions, FontFamily, FontTweak};
use nice_plug_egui::RepaintNotifier;
use parking_lot::Mutex;
use skrifa::{FontRef, MetadataProvider};

use crate::editor::lane::Lane;
use crate::editor::look::theme::BOLD;

/// Most names that need another font are Japanese, and Chinese fonts draw its kanji differently.
const JAPANESE_FAMILIES: [&str; 6] =
    ["Sans CJK JP", "Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "Gothic"];

pub struct Fonts {
    /// Characters that were drawn with no glyph, and have not been looked for yet.
    missing: Arc<Mutex<Vec<char>>>,
    search: Lane<Vec<FontInsert>>,
}

impl Fonts {
    /// They are in force from the next pass.
    pub fn install(ctx: &Context, repaint: &RepaintNotifier) -> Self {
        let mut fonts = FontDefinitions::default();
        for (name, family, weight) in
            [("Inter", FontFamily::Proportional, 450.0), ("Inter bold", BOLD.clone(), 620.0)]
        {
            let tweak = FontTweak {
                coords: VariationCoords::new([(b"wght", weight)]),
                ..FontTweak::default()
            };
            let data = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak);
            fonts.font_data.insert(name.into(), Arc::new(data));
            fonts.families.insert(family, vec![name.into()]);
        }
        ctx.set_fonts(fonts);

        let missing = Arc::<Mutex<Vec<char>>>::default();
        let noted = missing.clone();
        // Searching takes long, so the provider only takes note.
        ctx.add_font_provider(Arc::new(move |request: &FallbackRequest<'_>| {
            noted.lock().extend(request.cluster.chars().next().filter(|c| !c.is_control()));
            None
        }));
        Self { missing, search: Lane::new(repaint) }
    }

    /// Adds the fonts that were found, and looks for those that the last pass lacked.
    pub fn follow(&self, ctx: &Context) {
        if let Some(Ok(found)) = self.search.take() {
            for font in found {
                ctx.add_font(font);
                ctx.request_repaint();
            }
        }
        if !self.search.is_busy() {
            let missing = std::mem::take(&mut *self.missing.lock());
            if !missing.is_empty() {
                self.search.run(move || Ok(system_fonts_for(missing)));
            }
        }
    }
}

fn system_fonts_for(mut missing: Vec<char>) -> Vec<FontInsert> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let mut faces: Vec<_> =
        system.faces().filter(|face| face.style == fontdb::Style::Normal).collect();
    faces.sort_by_key(|face| {
        let named = |part: &str| face.families.iter().any(|(family, _)| family.contains(part));
        let japanese = JAPANESE_FAMILIES.iter().position(|family| named(family));
        (japanese.unwrap_or(usize::MAX), face.weight.0.abs_diff(400), !named("Sans"))
    });

    let mut found = Vec::new();
    for face in faces {
        let data = system.with_face_data(face.id, |bytes, index| {
            let font = FontRef::from_index(bytes, index).ok()?;
            // Fonts of bitmaps, such as colour emoji, cannot be drawn.
            font.outline_glyphs().format()?;
            let (glyphs, before) = (font.charmap(), missing.len());
            missing.retain(|wanted| glyphs.map(*wanted).is_none());
            (missing.len() < before).then(|| FontData::from_blob(Arc::new(bytes.to_vec()), index))
        });
        if let Some(data) = data.flatten() {
            let families = [FontFamily::Proportional, FontFamily::Monospace, BOLD.clone()];
            let families =
                families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            found.push(FontInsert::new(&face.post_script_name, data, families.into()));
        }
        if missing.is_empty() {
            break;
        }
    }
    found
}
