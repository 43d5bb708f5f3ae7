//! Where keys and zones lie. Each of the 128 keys has an equal column, so zones line up with them.

use egui::{Pos2, Rect, lerp};
use spume_bank::{Span, Tone};

const KEYS: f32 = 128.0;
const BLACK_DEPTH: f32 = 0.6;
/// The front of each white key, in columns from its octave's C: three share five, and four seven.
const WHITE_EDGES: [f32; 8] = [0.0, 5.0 / 3.0, 10.0 / 3.0, 5.0, 6.75, 8.5, 10.25, 12.0];
const WHITE_NOTES: [u8; 7] = [0, 2, 4, 5, 7, 9, 11];

pub fn is_black(key: u8) -> bool {
    !WHITE_NOTES.contains(&(key % 12))
}

fn x(rect: Rect, column: f32) -> f32 {
    lerp(rect.x_range(), column.min(KEYS) / KEYS).round()
}

/// The columns of `keys`, over the height of `rect`.
pub fn columns(rect: Rect, keys: Span) -> Rect {
    rect.with_min_x(x(rect, keys.low.into()))
        .with_max_x(x(rect, f32::from(keys.high.max(keys.low)) + 1.0))
}

/// The column under `x`, with its fraction.
pub fn column_at(rect: Rect, x: f32) -> f32 {
    (x - rect.left()) / rect.width() * KEYS
}

pub fn key_rect(keyboard: Rect, key: u8) -> Rect {
    match WHITE_NOTES.iter().position(|note| *note == key % 12) {
        Some(white) => {
            let edge = |white: usize| x(keyboard, f32::from(key - key % 12) + WHITE_EDGES[white]);
            keyboard.with_min_x(edge(white)).with_max_x(edge(white + 1))
        }
        None => columns(keyboard, Span { low: key, high: key })
            .with_max_y(lerp(keyboard.y_range(), BLACK_DEPTH).round()),
    }
}

/// The key under a point, and its velocity, which rises towards the key's front.
pub fn key_at(keyboard: Rect, point: Pos2) -> Option<(u8, u8)> {
    let column = column_at(keyboard, point.x).clamp(0.0, KEYS - 1.0) as u8;
    let near = [column, column.saturating_sub(1), (column + 1).min(127)];
    let key = near.into_iter().find(|key| key_rect(keyboard, *key).contains(point))?;
    let rect = key_rect(keyboard, key);
    Some((key, lerp(50.0..=127.0, (point.y - rect.top()) / rect.height()) as u8))
}

/// All keys, or for a drum kit those that it uses, so that its zones are wide enough to grasp.
pub fn worth_showing(tones: &[Tone]) -> Span {
    let is_kit = tones.iter().all(|tone| tone.keys.high < tone.keys.low + 6);
    let ends = tones.iter().flat_map(|tone| [tone.keys.low, tone.keys.high]).filter(|_| is_kit);
    let (low, high) = (ends.clone().min().unwrap_or(0), ends.max().unwrap_or(127));
    let margin = (36_u8.saturating_sub(high - low) / 2).max(2);
    Span { low: low.saturating_sub(margin), high: (high + margin).min(127) }
}

/// A rectangle for each tone. Tones that share keys lie in different lanes.
pub fn zones(map: Rect, tones: &[Tone]) -> Vec<Rect> {
    let mut lanes: Vec<u128> = Vec::new();
    let mut lane_of = |tone: &Tone| {
        let keys = (u128::MAX << tone.keys.low) & (u128::MAX >> (127 - tone.keys.high));
        let lane = lanes.iter().position(|taken| taken & keys == 0).unwrap_or(lanes.len());
        lanes.resize(lanes.len().max(lane + 1), 0);
        lanes[lane] |= keys;
        lane as f32
    };
    let placed: Vec<f32> = tones.iter().map(&mut lane_of).collect();
    let height = map.height() / lanes.len().max(1) as f32;
    let y = |lane: f32| (map.bottom() - lane * height).round();
    tones
        .iter()
        .zip(placed)
        .map(|(tone, lane)| columns(map, tone.keys).with_min_y(y(lane + 1.0)).with_max_y(y(lane)))
        .collect()
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};
    use spume_bank::{Sound, Tuning};

    use super::*;

    const RECT: Rect = Rect { min: pos2(10.0, 0.0), max: pos2(717.0, 50.0) };

    #[test]
    fn each_key_is_found_where_it_is_drawn() {
        for key in 0..128 {
            let front = key_rect(RECT, key).center_bottom() - vec2(0.0, 1.0);
            assert_eq!(key_at(RECT, front).unwrap().0, key);
        }
    }

    #[test]
    fn splits_share_a_lane_and_layers_do_not() {
        let tone = |low, high| Tone {
            keys: Span { low, high },
            ..Tone::new(Sound::Sample(0), Tuning { centre: 60, shift: 0 })
        };
        let rects = zones(RECT, &[tone(0, 59), tone(60, 127), tone(59, 60), tone(90, 10)]);
        assert_eq!((rects[0].top(), rects[0].right()), (rects[1].top(), rects[1].left()));
        assert_eq!(rects[2].bottom(), rects[0].top());
    }
}
