//! The music browser: sources, searches, playlists and tracks.

use super::{
    page::{BODY, CAPTION, FAINT_INK, INK, ROUNDING, RULE},
    player::clock,
    widgets::note,
    words::tr,
};
use egui::{Align2, Button, CursorIcon, FontId, Id, Key, RichText, Sense, TextEdit, Ui, text::LayoutJob, vec2};
use moodroom_studio::{Action, Browse, Listing, NowPlaying, Shelf};

const ROW_HEIGHT: f32 = 42.0;
const ROW_PADDING: f32 = 6.0;

pub fn show(ui: &mut Ui, music: &NowPlaying, actions: &mut Vec<Action>) {
    let Some(shelf) = &music.shelf else { return };
    let mut choose = |choice: Option<Browse>| actions.extend(choice.map(Action::Browse));
    choose(sources(ui, shelf));
    ui.separator();
    if !shelf.can_search {
        ui.weak(tr("The composer writes new music for whatever the painting feels."));
        ui.weak(tr("For your own music, type a folder or an address above, or drop a folder on the window."));
        ui.weak("netease:127.0.0.1:3000\nsubsonic:https://user:password@host\nhttps://host/radio.mp3");
        return;
    }
    choose(search(ui, shelf));
    if shelf.has_playlists {
        choose(field(ui, "Playlist id or link", "Play").map(Browse::Playlist));
    }
    choose(hot_searches(ui, &shelf.listing));
    choose(if shows_tracks(ui, &shelf.listing) { tracks(ui, &shelf.listing, music) } else { playlists(ui, shelf) });
    match &shelf.listing.problem {
        Some(problem) => _ = ui.colored_label(ui.visuals().error_fg_color, tr(problem)),
        None if shelf.is_searching => _ = ui.weak(tr("Looking…")),
        None if shelf.listing.playlists.is_empty() && shelf.listing.tracks.is_empty() => {
            _ = ui.weak(tr("Nothing found"))
        }
        None => {}
    }
}

fn sources(ui: &mut Ui, shelf: &Shelf) -> Option<Browse> {
    let mut choice = None;
    for (index, name) in shelf.sources.iter().enumerate() {
        let name = if name == "The composer" { tr(name) } else { name.clone() };
        let button = Button::selectable(index == shelf.chosen, name).truncate();
        choice = choice.or(ui.add(button).clicked().then_some(Browse::Source(index)));
    }
    choice.or(field(ui, "A folder or a server's address", "Add").map(Browse::AddSource))
}

fn search(ui: &mut Ui, shelf: &Shelf) -> Option<Browse> {
    let words = field(ui, "Title, artist or playlist", "Search");
    let is_cleared = !shelf.words.is_empty() && ui.add(Button::new(format!("×  {}", shelf.words)).truncate()).clicked();
    words.or(is_cleared.then(String::new)).map(Browse::Search)
}

/// Gives what was typed, once Enter or the button is pressed, and is then empty again.
fn field(ui: &mut Ui, hint: &str, button: &str) -> Option<String> {
    let id = Id::unique(hint);
    let mut draft: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let row = ui.horizontal(|ui| {
        let size = vec2(62.0, 22.0);
        let width = ui.available_width() - size.x - ui.spacing().item_spacing.x;
        let edit = ui.add_sized([width, size.y], TextEdit::singleline(&mut draft).hint_text(tr(hint)));
        ui.add_sized(size, Button::new(tr(button))).clicked()
            || (edit.lost_focus() && ui.input(|keys| keys.key_pressed(Key::Enter)))
    });
    let typed = (row.inner && !draft.trim().is_empty()).then(|| std::mem::take(&mut draft).trim().to_owned());
    ui.data_mut(|data| data.insert_temp(id, draft));
    typed
}

fn hot_searches(ui: &mut Ui, listing: &Listing) -> Option<Browse> {
    if listing.hot_searches.is_empty() {
        return None;
    }
    note(ui, "Hot searches");
    let chips = ui.horizontal_wrapped(|ui| {
        let mut clicked = None;
        for words in &listing.hot_searches {
            let short: String = words.chars().take(18).collect();
            clicked = clicked.or(ui.add(Button::new(RichText::new(short).small()).small()).clicked().then_some(words));
        }
        clicked.cloned()
    });
    chips.inner.map(Browse::Search)
}

/// A tab for each list that has something in it.
fn shows_tracks(ui: &mut Ui, listing: &Listing) -> bool {
    let id = Id::unique("prefers tracks");
    let prefers_tracks = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let shows_tracks = listing.playlists.is_empty() || (prefers_tracks && !listing.tracks.is_empty());
    let tabs = [("Playlists", listing.playlists.len(), false), ("Tracks", listing.tracks.len(), true)];
    ui.horizontal(|ui| {
        for (name, count, is_tracks) in tabs.into_iter().filter(|&(_, count, _)| count > 0) {
            if ui.selectable_label(is_tracks == shows_tracks, format!("{}  {count}", tr(name))).clicked() {
                ui.data_mut(|data| data.insert_temp(id, is_tracks));
                ui.ctx().request_repaint();
            }
        }
    });
    shows_tracks
}

fn playlists(ui: &mut Ui, shelf: &Shelf) -> Option<Browse> {
    let rows = shelf.listing.playlists.iter().map(|playlist| Row {
        name: &playlist.name,
        detail: &playlist.id,
        size: playlist.track_count.map(|count| tr(format!("{count} track{}", if count == 1 { "" } else { "s" }))),
        is_playing: shelf.playlist.as_ref() == Some(&playlist.id),
    });
    list(ui, rows).map(|index| Browse::Playlist(shelf.listing.playlists[index].id.clone()))
}

fn tracks(ui: &mut Ui, listing: &Listing, music: &NowPlaying) -> Option<Browse> {
    let rows = listing.tracks.iter().map(|track| Row {
        name: &track.title,
        detail: track.artist.as_deref().unwrap_or_default(),
        size: track.duration.map(clock),
        is_playing: music.track.as_ref().is_some_and(|playing| playing.id == track.id),
    });
    list(ui, rows).map(Browse::Track)
}

struct Row<'a> {
    name: &'a str,
    detail: &'a str,
    size: Option<String>,
    is_playing: bool,
}

/// Gives the row that was clicked.
fn list<'a>(ui: &mut Ui, rows: impl Iterator<Item = Row<'a>>) -> Option<usize> {
    let clicked = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        rows.enumerate().fold(None, |clicked, (index, row)| clicked.or(row.show(ui).then_some(index)))
    });
    clicked.inner
}

impl Row<'_> {
    fn show(self, ui: &mut Ui) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        if !ui.is_rect_visible(rect) {
            return false;
        }
        let (painter, inside) = (ui.painter(), rect.shrink2(vec2(ROW_PADDING, 5.0)));
        if self.is_playing || response.hovered() {
            painter.rect_filled(
                rect,
                ROUNDING / 2,
                if self.is_playing { ui.visuals().selection.bg_fill } else { RULE },
            );
        }
        let small = FontId::proportional(CAPTION - 1.0);
        let size = painter.text(
            inside.right_bottom(),
            Align2::RIGHT_BOTTOM,
            self.size.unwrap_or_default(),
            small.clone(),
            FAINT_INK,
        );
        let line = |text: &str, font, color, width| {
            let mut job = LayoutJob::simple_singleline(text.into(), font, color);
            job.wrap = egui::text::TextWrapping::truncate_at_width(width);
            painter.layout_job(job)
        };
        painter.galley(inside.min, line(self.name, FontId::proportional(BODY - 1.0), INK, inside.width()), INK);
        let detail = line(self.detail, small, FAINT_INK, size.left() - inside.left() - ROW_PADDING);
        painter.galley(inside.left_bottom() - vec2(0.0, detail.size().y), detail, FAINT_INK);
        response.on_hover_cursor(CursorIcon::PointingHand).clicked()
    }
}
